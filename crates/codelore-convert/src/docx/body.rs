//! The paragraphs, tables and notes of one part, as they read with all tracked changes accepted.

use std::collections::HashMap;

use roxmltree::Node;

use super::runs::{self, RunFormat};
use super::styles::{LEVELS, Look, Styles};
use super::{attribute, child, equation, is, value};
use crate::markup::{self, MOST_COLUMNS};
use crate::scripts::{self, Script};

/// Deleted text, and the copy of a drawing that is there for older programs.
const HIDDEN: [&str; 4] = ["del", "moveFrom", "Fallback", "pPr"];

pub(super) struct Writer<'a> {
    styles: &'a Styles,
    /// Where each relationship leads.
    links: HashMap<String, String>,
    /// For each list, how many items each level has had.
    counts: HashMap<String, [u64; LEVELS]>,
}

enum Block {
    Text(String),
    Item { level: usize, marker: String, text: String },
    Code(String),
    Table(Vec<Vec<String>>),
}

/// A paragraph's text so far.
#[derive(Default)]
struct Inline {
    text: String,
    /// For each field that is open, its instruction and where its text starts.
    fields: Vec<(String, usize)>,
    look: Look,
    /// Of the run that is being read.
    format: RunFormat,
}

impl Inline {
    /// Keeps the formats that change what a text says.
    fn push(&mut self, text: &str) {
        let script = self.format.script().filter(|_| !text.is_empty()).map(Script::delimiters);
        let delimited = script.map(|[open, close]| format!("{open}{text}{close}"));
        let is_struck = self.format.is_struck() && !text.trim().is_empty();
        let text = delimited.as_deref().unwrap_or(text);
        if !is_struck {
            return self.text.push_str(text);
        }
        match self.text.strip_suffix("~~") {
            Some(open) => self.text.truncate(open.len()),
            None => self.text.push_str("~~"),
        }
        self.text.extend([text, "~~"]);
    }
}

impl<'a> Writer<'a> {
    pub(super) fn new(styles: &'a Styles, relationships: Node<'_, '_>) -> Writer<'a> {
        let link =
            |it| Some((attribute(it, "Id")?.to_owned(), attribute(it, "Target")?.to_owned()));
        Writer {
            styles,
            links: relationships.descendants().filter_map(link).collect(),
            counts: HashMap::new(),
        }
    }

    /// Each block follows a blank line.
    pub(super) fn write(mut self, part: Node<'_, '_>) -> String {
        let blocks = self.blocks(part);
        let is_alike = |a: &Block, b: &Block| {
            !matches!(a, Block::Text(_) | Block::Table(_))
                && std::mem::discriminant(a) == std::mem::discriminant(b)
        };
        let mut markdown = String::new();
        for run in blocks.chunk_by(is_alike) {
            // The levels that are open, each with the width of its marker.
            let mut open: Vec<(usize, usize)> = Vec::new();
            let lines = run.iter().map(|block| match block {
                Block::Text(text) | Block::Code(text) => text.clone(),
                Block::Table(rows) => markup::table(rows),
                Block::Item { level, marker, text } => {
                    open.retain(|outer| outer.0 < *level);
                    let indent = " ".repeat(open.iter().map(|outer| outer.1).sum());
                    open.push((*level, marker.len()));
                    format!("{indent}{marker}{}", markup::one_line(text))
                }
            });
            let text = lines.collect::<Vec<_>>().join("\n");
            let text =
                if matches!(run[0], Block::Code(_)) { markup::fenced("", &text) } else { text };
            markdown.extend(["\n\n", text.trim_end()]);
        }
        markdown
    }

    fn blocks(&mut self, parent: Node<'_, '_>) -> Vec<Block> {
        let mut blocks = Vec::new();
        for node in parent.children().filter(is_shown) {
            match node.tag_name().name() {
                "p" => self.paragraph(node, &mut blocks),
                "tbl" => blocks.extend(self.table(node).map(Block::Table)),
                "oMath" => blocks.push(Block::Text(equation::markdown(node))),
                "footnote" | "endnote" => {
                    let text = self.flat(node);
                    blocks.extend(
                        (!text.is_empty()).then(|| Block::Text(format!("{}: {text}", note(node)))),
                    );
                }
                _ => blocks.extend(self.blocks(node)),
            }
        }
        blocks
    }

    fn paragraph(&mut self, paragraph: Node<'_, '_>, blocks: &mut Vec<Block>) {
        let mut inline = Inline { look: self.styles.look_of(paragraph), ..Inline::default() };
        let mut boxes = Vec::new();
        self.inline(paragraph, &mut inline, &mut boxes);
        let (look, whole) = (inline.look, scripts::written_out(&scripts::joined(&inline.text)));
        let text = whole.trim().to_owned();
        if look.is_code {
            blocks.push(Block::Code(whole));
        } else if text.is_empty() {
        } else if let Some(level) = look.heading.filter(|&level| level > 0) {
            blocks.push(Block::Text(format!(
                "{} {}",
                "#".repeat(level.min(6)),
                markup::one_line(&text)
            )));
        } else if let Some(list) = look.list.filter(|list| list != "0") {
            let level = look.level.unwrap_or(0);
            let first = self.styles.first_number(&list, level);
            let counts = self.counts.entry(list).or_default();
            let marker = first
                .map_or("- ".to_owned(), |it| format!("{}. ", it.saturating_add(counts[level])));
            counts[level] += 1;
            counts[level + 1..].fill(0);
            blocks.push(Block::Item { level, marker, text });
        } else {
            let start = if look.is_quote { "> " } else { "" };
            let lines =
                text.lines().map(|line| format!("{start}{}", markup::plain_line(line.trim())));
            blocks.push(Block::Text(lines.collect::<Vec<_>>().join("\n")));
        }
        blocks.extend(boxes);
    }

    fn inline(&mut self, parent: Node<'_, '_>, inline: &mut Inline, boxes: &mut Vec<Block>) {
        for node in parent.children().filter(is_shown) {
            let start = inline.text.len();
            match (node.tag_name().name(), attribute(node, "fldCharType")) {
                ("r", _) => {
                    inline.format = self.styles.format_of(node, &inline.look);
                    if !inline.format.is_hidden() {
                        self.inline(node, inline, boxes);
                    }
                }
                ("t", _) => {
                    let stored = node.text().unwrap_or_default();
                    let seen = inline.format.font().map(|font| font.read(stored));
                    inline.push(seen.as_deref().unwrap_or(stored));
                }
                ("sym" | "symEx", _) => inline.push(&runs::symbol(node).unwrap_or_default()),
                ("oMath", _) => {
                    inline.text.extend(inline.text.ends_with('$').then_some(' '));
                    inline.text.push_str(&equation::markdown(node));
                }
                ("tab" | "ptab", _) => inline.text.push('\t'),
                ("br" | "cr", _) => inline.text.push('\n'),
                ("noBreakHyphen", _) => inline.push("-"),
                ("footnoteReference" | "endnoteReference", _) => inline.text.push_str(&note(node)),
                ("txbxContent", _) => boxes.extend(self.blocks(node)),
                ("fldChar", Some("begin")) => {
                    inline.fields.push((String::new(), start));
                    inline.text.extend(runs::check_box(node));
                }
                ("instrText", _) => {
                    if let Some((instruction, _)) = inline.fields.last_mut() {
                        instruction.push_str(node.text().unwrap_or_default());
                    }
                }
                ("fldChar", Some("end")) => {
                    if let Some((instruction, start)) = inline.fields.pop() {
                        link(&mut inline.text, start, field_target(&instruction));
                    }
                }
                (name, _) => {
                    self.inline(node, inline, boxes);
                    let related = attribute(node, "id").filter(|_| name == "hyperlink");
                    let related = related.and_then(|id| self.links.get(id)).map(String::as_str);
                    link(
                        &mut inline.text,
                        start,
                        related.or(attribute(node, "instr").and_then(field_target)),
                    );
                }
            }
        }
    }

    fn table(&mut self, table: Node<'_, '_>) -> Option<Vec<Vec<String>>> {
        let mut rows = Vec::new();
        for row in
            wrapped(table, "tr").into_iter().filter(|row| child(*row, &["trPr", "del"]).is_none())
        {
            let columns = |owner, path| value(owner, path).and_then(|it| it.parse::<usize>().ok());
            let skipped = columns(row, &["trPr", "gridBefore"]).unwrap_or(0);
            let mut cells = vec![String::new(); skipped.min(MOST_COLUMNS)];
            for cell in wrapped(row, "tc") {
                let span = columns(cell, &["tcPr", "gridSpan"]).unwrap_or(1);
                cells.push(self.flat(cell));
                cells.resize(cells.len() - 1 + span.clamp(1, MOST_COLUMNS), String::new());
            }
            rows.push(cells);
        }
        rows.iter().flatten().any(|cell| !cell.is_empty()).then_some(rows)
    }

    /// The text of a cell or a note, on one line.
    fn flat(&mut self, parent: Node<'_, '_>) -> String {
        let texts = self.blocks(parent).into_iter().map(|block| match block {
            Block::Text(text) | Block::Code(text) => text,
            Block::Item { marker, text, .. } => marker + &text,
            Block::Table(rows) => {
                let cells = rows.iter().enumerate().flat_map(|(row, cells)| {
                    let numbered = cells.iter().enumerate();
                    numbered.flat_map(move |(column, cell)| {
                        [markup::inner_separator(row, column), cell]
                    })
                });
                cells.collect()
            }
        });
        markup::one_line(&texts.collect::<Vec<_>>().join(" "))
    }
}

pub(super) fn is_shown(node: &Node<'_, '_>) -> bool {
    node.is_element() && !HIDDEN.contains(&node.tag_name().name()) && !is_set(*node, "vanish")
}

fn is_set(run: Node<'_, '_>, property: &str) -> bool {
    child(run, &["rPr", property])
        .is_some_and(|it| !matches!(attribute(it, "val"), Some("0" | "false")))
}

/// The children of this name, also those inside a content control.
fn wrapped<'a, 'input>(parent: Node<'a, 'input>, name: &str) -> Vec<Node<'a, 'input>> {
    let found = |node| if is(node, name) { vec![node] } else { wrapped(node, name) };
    parent.children().filter(is_shown).flat_map(found).collect()
}

/// The label of a note, or of a reference to it.
fn note(node: Node<'_, '_>) -> String {
    let kind = if node.tag_name().name().starts_with("endnote") { "end" } else { "" };
    format!("[^{kind}{}]", attribute(node, "id").unwrap_or_default())
}

fn field_target(instruction: &str) -> Option<&str> {
    instruction
        .trim_start()
        .strip_prefix("HYPERLINK")?
        .trim_start()
        .strip_prefix('"')?
        .split('"')
        .next()
}

/// Makes a link of the text from `start` on.
fn link(text: &mut String, start: usize, target: Option<&str>) {
    let label = text.get(start..).filter(|label| !label.trim().is_empty());
    if let Some((target, _)) = target.zip(label).filter(|(target, label)| target != label) {
        text.insert(start, '[');
        let target = target.replace(' ', "%20").replace('(', "%28").replace(')', "%29");
        text.extend(["](", &target, ")"]);
    }
}
