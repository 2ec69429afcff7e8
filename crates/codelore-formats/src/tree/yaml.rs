//! YAML, with its aliases and merge keys.

use std::collections::{HashMap, HashSet};

use saphyr_parser::{Event, Parser, ScalarStyle};

use super::{MOST_DEPTH, Node, Value};
use crate::{Parsed, Problem};

/// Maven fills in `@version@` before the file is parsed, and YAML lets no value start with `@`.
const AT_SIGN: &str = "\u{e000}";
/// How many nodes aliases may add, since each can double the tree.
const MOST_COPIES: usize = 100_000;

/// The documents of a file. After an error, what stood before it is kept.
pub fn yaml(text: &str) -> Parsed<Vec<Node>> {
    const MOST_MENDINGS: usize = 64;
    let mut text = text.replace('@', AT_SIGN);
    let strict = documents(&text);
    // Most parsers let what is in brackets or quotes go on at any indentation, and files rely on
    // it.
    let mut problem = strict.problems.first().cloned();
    for _ in 0..MOST_MENDINGS {
        let Some(Problem { line, .. }) =
            problem.filter(|problem| problem.message.starts_with("invalid indentation"))
        else {
            break;
        };
        let start: usize =
            text.split_inclusive('\n').take(line.saturating_sub(1) as usize).map(str::len).sum();
        text.insert_str(start, &" ".repeat(MOST_DEPTH));
        let mended = documents(&text);
        if mended.problems.is_empty() {
            return mended;
        }
        problem = mended.problems.into_iter().next();
    }
    strict
}

fn documents(text: &str) -> Parsed<Vec<Node>> {
    let mut builder = Builder::default();
    let outcome = Parser::new_from_str(text).try_for_each(|event| {
        let (event, span) =
            event.map_err(|error| Problem::new(error.marker().line() as u32, error.info()))?;
        builder.take(event, span.start.line() as u32)
    });
    while !builder.open.is_empty() {
        builder.close();
    }
    Parsed { value: builder.documents, problems: outcome.err().into_iter().collect() }
}

#[derive(Default)]
struct Builder {
    documents: Vec<Node>,
    open: Vec<Collection>,
    anchors: HashMap<usize, (Node, Extent)>,
    copies: usize,
}

struct Collection {
    is_table: bool,
    anchor: usize,
    line: u32,
    /// For a table, keys and values in turn.
    nodes: Vec<Node>,
    extent: Extent,
}

#[derive(Clone, Copy)]
struct Extent {
    nodes: usize,
    depth: usize,
}

const LEAF: Extent = Extent { nodes: 1, depth: 1 };

impl Builder {
    fn take(&mut self, event: Event, line: u32) -> Result<(), Problem> {
        let mut depth = self.open.len();
        match event {
            Event::Scalar(text, style, anchor, _) => {
                let is_null = style == ScalarStyle::Plain && matches!(&*text, "~" | "null");
                let text = if is_null { String::new() } else { text.replace(AT_SIGN, "@") };
                self.add(Node { line, value: Value::Text(text.into()) }, anchor, LEAF);
            }
            Event::Alias(anchor) => {
                let unknown = || Problem::new(line, "an alias is inside its own anchor");
                let (node, extent) = self.anchors.get(&anchor).cloned().ok_or_else(unknown)?;
                self.copies += extent.nodes;
                if self.copies > MOST_COPIES {
                    return Err(Problem::new(line, "its aliases repeat too much"));
                }
                depth += extent.depth;
                self.add(node, 0, extent);
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                let is_table = matches!(event, Event::MappingStart(..));
                self.open.push(Collection {
                    is_table,
                    anchor,
                    line,
                    nodes: Vec::new(),
                    extent: LEAF,
                });
            }
            Event::SequenceEnd | Event::MappingEnd => self.close(),
            _ => {}
        }
        if depth > MOST_DEPTH { Err(Problem::new(line, "it is nested too deeply")) } else { Ok(()) }
    }

    fn close(&mut self) {
        let Some(Collection { is_table, anchor, line, nodes, extent }) = self.open.pop() else {
            return;
        };
        let value = if is_table { table(&nodes) } else { Value::List(nodes.into()) };
        self.add(Node { line, value }, anchor, extent);
    }

    fn add(&mut self, node: Node, anchor: usize, extent: Extent) {
        if anchor != 0 {
            self.anchors.insert(anchor, (node.clone(), extent));
        }
        let Some(outer) = self.open.last_mut() else { return self.documents.push(node) };
        outer.nodes.push(node);
        outer.extent.nodes += extent.nodes;
        outer.extent.depth = outer.extent.depth.max(extent.depth + 1);
    }
}

fn table(keys_and_values: &[Node]) -> Value {
    let (mut entries, mut merged) = (Vec::new(), Vec::new());
    for [key, value] in keys_and_values.as_chunks().0 {
        match key.text() {
            Some("<<") => {
                merged.extend(value.items().iter().chain([value]).flat_map(Node::entries))
            }
            Some(name) => entries.push((name.to_owned(), Node { line: key.line, ..value.clone() })),
            None => {}
        }
    }
    if !merged.is_empty() {
        let mut taken: HashSet<String> = entries.iter().map(|(key, _)| key.clone()).collect();
        merged.retain(|(key, _)| taken.insert((*key).to_owned()));
        entries.extend(merged.into_iter().map(|(key, node)| (key.to_owned(), node.clone())));
    }
    Value::Table(entries.into())
}
