//! One tree with lines for YAML, JSON, TOML, INI and XML.

mod json;
mod yaml;

use std::rc::Rc;

pub use json::json;
use toml::de::{DeTable, DeValue};
pub use yaml::yaml;

use crate::tokens::line_ends;
use crate::{Parsed, Problem};

/// Trees are walked and dropped by recursion, so deeper ones are refused.
const MOST_DEPTH: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct Node {
    /// That of its key, if it has one.
    pub line: u32,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub enum Value {
    /// Also a number or a boolean as it is written. Null is empty.
    Text(Rc<str>),
    List(Rc<[Node]>),
    /// In the file's order. Of entries with one key, the last counts.
    Table(Rc<[(String, Node)]>),
}

impl Default for Value {
    fn default() -> Value {
        Value::Table(Rc::default())
    }
}

impl Node {
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().rev().find(|(own, _)| *own == key).map(|(_, node)| node)
    }

    /// The node below keys that are joined by dots.
    pub fn at(&self, keys: &str) -> Option<&Node> {
        keys.split('.').try_fold(self, Node::get)
    }

    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn text_at(&self, keys: &str) -> Option<&str> {
        self.at(keys)?.text()
    }

    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = (&str, &Node)> {
        let entries = match &self.value {
            Value::Table(entries) => &entries[..],
            _ => &[],
        };
        entries.iter().map(|(key, node)| (key.as_str(), node))
    }

    pub fn entries_at(&self, keys: &str) -> impl Iterator<Item = (&str, &Node)> {
        self.at(keys).into_iter().flat_map(Node::entries)
    }
}

/// Finds the line of an offset.
struct Lines(Vec<usize>);

impl Lines {
    fn new(text: &str) -> Lines {
        Lines(text.match_indices('\n').map(|(at, _)| at).collect())
    }

    fn of(&self, offset: usize) -> u32 {
        self.0.partition_point(|&end| end < offset) as u32 + 1
    }
}

pub fn toml(text: &str) -> Parsed<Node> {
    let (lines, (table, errors)) = (Lines::new(text), DeTable::parse_recoverable(text));
    // Later errors mostly follow from the first.
    let problems = errors.first().map(|error| {
        Problem::new(lines.of(error.span().map_or(0, |span| span.start)), error.message())
    });
    let value = of_toml(&DeValue::Table(table.into_inner()), 1, &lines);
    Parsed { value, problems: problems.into_iter().collect() }
}

fn of_toml(value: &DeValue, line: u32, lines: &Lines) -> Node {
    let value = match value {
        DeValue::String(text) => Value::Text(text.as_ref().into()),
        DeValue::Integer(number) => Value::Text(number.as_str().into()),
        DeValue::Float(number) => Value::Text(number.as_str().into()),
        DeValue::Boolean(truth) => Value::Text(truth.to_string().into()),
        DeValue::Datetime(time) => Value::Text(time.to_string().into()),
        DeValue::Array(items) => Value::List(
            items
                .iter()
                .map(|item| of_toml(item.get_ref(), lines.of(item.span().start), lines))
                .collect(),
        ),
        DeValue::Table(table) => {
            let entries = table.iter().map(|(key, inner)| {
                (
                    key.get_ref().to_string(),
                    of_toml(inner.get_ref(), lines.of(key.span().start), lines),
                )
            });
            let mut entries: Vec<(String, Node)> = entries.collect();
            entries.sort_by_key(|(_, node)| node.line);
            Value::Table(entries.into())
        }
    };
    Node { line, value }
}

/// A table of sections. As in Python, an indented line goes on with the value above it.
pub fn ini(text: &str) -> Node {
    type Entries = Vec<(String, u32, String)>;
    let mut sections: Vec<(String, u32, Entries)> = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let bare = line.trim();
        if let Some((name, _)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            sections.push((name.to_owned(), number, Vec::new()));
        } else if let Some((.., entries)) = sections.last_mut()
            && !bare.is_empty()
            && !bare.starts_with(['#', ';'])
        {
            match (entries.last_mut(), bare.split_once(['=', ':'])) {
                (Some((.., value)), _) if line.starts_with([' ', '\t']) => {
                    value.extend(["\n", bare])
                }
                (_, Some((key, value))) => entries.push((key.trim().into(), number, value.into())),
                _ => {}
            }
        }
    }
    let sections = sections.into_iter().map(|(name, line, entries)| {
        let entries = entries.into_iter().map(|(key, line, value)| {
            (key, Node { line, value: Value::Text(value.trim().into()) })
        });
        (name, Node { line, value: Value::Table(entries.collect()) })
    });
    Node { line: 1, value: Value::Table(sections.collect()) }
}

/// The root element. An element is a table of its attributes and children, or else its text.
pub fn xml(text: &str) -> Parsed<Node> {
    let refused = |problem| Parsed { value: Node::default(), problems: vec![problem] };
    // The parser recurses into each element.
    let mut depth = 0_usize;
    for (at, _) in text.match_indices('<') {
        let tag = text[at + 1..].split(['<', '>']).next().unwrap_or_default();
        let opens = tag.starts_with(char::is_alphabetic) && !tag.ends_with('/');
        depth = (depth + usize::from(opens)).saturating_sub(usize::from(tag.starts_with('/')));
        if depth > MOST_DEPTH {
            return refused(Problem::new(line_ends(&text[..at]) + 1, "it is nested too deeply"));
        }
    }
    match roxmltree::Document::parse(text) {
        Ok(document) => Parsed {
            value: of_xml(document.root_element(), &Lines::new(text)),
            problems: Vec::new(),
        },
        Err(error) => refused(Problem::new(error.pos().row, error.to_string())),
    }
}

fn of_xml(element: roxmltree::Node, lines: &Lines) -> Node {
    let line = lines.of(element.range().start);
    let text = |text: &str| Node { line, value: Value::Text(text.trim().into()) };
    let attributes = element.attributes().map(|pair| (pair.name().to_owned(), text(pair.value())));
    let children = element.children().filter(roxmltree::Node::is_element);
    let children = children.map(|child| (child.tag_name().name().to_owned(), of_xml(child, lines)));
    match attributes.chain(children).collect::<Rc<[_]>>() {
        entries if entries.is_empty() => text(element.text().unwrap_or_default()),
        entries => Node { line, value: Value::Table(entries) },
    }
}
