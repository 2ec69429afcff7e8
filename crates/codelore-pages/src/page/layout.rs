//! Where a page's code, tables and rules are, as the Markdown parser sees them.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::Kind;
use super::build_record::RECORD_START;
use super::comment::{BLOCK_END, BLOCK_START, Comment, comments};
use crate::lore;

/// Each fence that is left open has the rest of the page parsed again.
const MOST_OPEN_FENCES: usize = 8;

#[derive(Default)]
pub(super) struct Layout {
    /// In order. Headings are among them only if they are underlined.
    pub(super) blocks: Vec<Block>,
    code_spans: Vec<Range<usize>>,
    /// Where a code block starts that is not closed before the next generated line.
    pub(super) open_fence: Option<usize>,
}

/// Whole lines that only make sense together, without the last line end.
#[derive(Clone)]
pub(super) struct Block {
    pub(super) range: Range<usize>,
    pub(super) kind: Kind,
}

impl Layout {
    pub(super) fn of(text: &str) -> Layout {
        let mut layout = Layout::default();
        let mut start = Some(0);
        if let Some(range) = front_matter(text) {
            start = Some(range.end);
            layout.blocks.push(Block { range, kind: Kind::FrontMatter });
        }
        let bare: Cow<'_, str> = lore::without_prefixes(text);
        for round in 0..=MOST_OPEN_FENCES {
            start =
                start.and_then(|start| layout.read(text, &bare, start, round < MOST_OPEN_FENCES));
        }
        layout
    }

    /// The block that holds this byte.
    pub(super) fn block_at(&self, at: usize) -> Option<&Block> {
        let next = self.blocks.partition_point(|block| block.range.end <= at);
        self.blocks.get(next).filter(|block| block.range.start <= at)
    }

    pub(super) fn is_in_code_block(&self, at: usize) -> bool {
        self.block_at(at).is_some_and(|block| block.kind == Kind::Code)
    }

    pub(super) fn is_in_code_span(&self, at: usize) -> bool {
        let next = self.code_spans.partition_point(|span| span.end <= at);
        self.code_spans.get(next).is_some_and(|span| span.start <= at)
    }

    /// Reads from `start` on, and says where to go on if it met a fence that was left open.
    fn read(&mut self, text: &str, bare: &str, start: usize, may_stop: bool) -> Option<usize> {
        let mut depth = 0_usize;
        for (event, range) in
            Parser::new_ext(&bare[start..], Options::ENABLE_TABLES).into_offset_iter()
        {
            let range = range.start + start..range.end + start;
            let lines = || whole_lines(bare, range.clone());
            match event {
                Event::Start(Tag::Item | Tag::BlockQuote(_)) => depth += 1,
                Event::End(TagEnd::Item | TagEnd::BlockQuote(_)) => depth -= 1,
                Event::Code(_) => self.code_spans.push(range),
                Event::Rule if depth == 0 => self.push(lines(), Kind::Rule),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                    let lines = lines();
                    let is_closed = is_closed(&bare[range.clone()]);
                    match overrun(text, lines.clone(), is_closed).filter(|_| may_stop) {
                        Some(end) => {
                            self.open_fence.get_or_insert(lines.start);
                            self.push(whole_lines(bare, lines.start..end), Kind::Code);
                            return Some(end);
                        }
                        None => self.push(lines, Kind::Code),
                    }
                }
                // An item of a list stays one when the item above it is deleted.
                Event::Start(Tag::CodeBlock(_)) if first_comment(&text[lines()]).is_none() => {
                    self.push(lines(), Kind::Code)
                }
                Event::Start(Tag::Table(_)) => {
                    let lines = lines();
                    let rows = bare[lines.clone()].split_inclusive('\n');
                    let length: usize =
                        rows.take_while(|row| row.contains('|')).map(str::len).sum();
                    self.push(whole_lines(bare, lines.start..lines.start + length), Kind::Table);
                }
                Event::Start(Tag::Heading { .. }) if depth == 0 => self.underlined(text, lines()),
                _ => {}
            }
        }
        None
    }

    /// Lore puts a rule directly below a line, which does not make that line a heading.
    fn underlined(&mut self, text: &str, lines: Range<usize>) {
        let Some((words, underline)) = text[lines.clone()].rsplit_once('\n') else { return };
        match words.contains("<!--") {
            // An editor has wrapped an item right after its bullet.
            _ if underline.trim().len() < 2 => {}
            false => self.push(lines, Kind::Heading),
            true if underline.contains('-') => {
                self.push(lines.end - underline.len()..lines.end, Kind::Rule)
            }
            true => {}
        }
    }

    fn push(&mut self, range: Range<usize>, kind: Kind) {
        if !range.is_empty() && self.blocks.last().is_none_or(|last| last.range.end < range.start) {
            self.blocks.push(Block { range, kind });
        }
    }
}

pub(crate) fn line_start(text: &str, at: usize) -> usize {
    memchr::memrchr(b'\n', &text.as_bytes()[..at]).map_or(0, |end| end + 1)
}

pub(super) fn line_end(text: &str, at: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |end| at + end)
}

/// The lines that a range touches, without blank ones at its end.
fn whole_lines(text: &str, range: Range<usize>) -> Range<usize> {
    let end = range.start + text[range.clone()].trim_end().len();
    line_start(text, range.start)..line_end(text, end)
}

/// It need not be valid YAML, so the Markdown parser cannot be asked.
fn front_matter(text: &str) -> Option<Range<usize>> {
    let start = line_start(text, text.len() - text.trim_start().len());
    let mut lines = text[start..].split_inclusive('\n');
    let mut end = start + lines.next().filter(|line| line.trim_end() == "---")?.len();
    let mut has_key = false;
    for line in lines {
        if matches!(line.trim_end(), "---" | "...") {
            return Some(start..line_end(text, end));
        } else if !has_key && !line.trim().is_empty() && !line.starts_with('#') {
            // A rule that opens a text has no keys below it.
            has_key = Some(line)
                .filter(|line| line.contains(':') && !line.contains("<!--"))
                .map(|_| true)?;
        }
        end += line.len();
    }
    None
}

fn is_closed(code: &str) -> bool {
    let opening = code.lines().next().and_then(|line| {
        super::fence(line.trim_start_matches(|first| !matches!(first, '`' | '~')))
    });
    let last = code
        .trim_end()
        .rsplit_once('\n')
        .map(|(_, last)| last.trim_start_matches(['>', ' ', '\t']));
    opening.zip(last).is_some_and(|(opening, last)| {
        // Where a second block opens inside it, the last fence is that block's.
        let opens_another = |line: &str| {
            line.starts_with(opening)
                && super::fence(line).is_some_and(|run| run != line.trim_end())
        };
        last.starts_with(opening)
            && super::fence(last) == Some(last)
            && !code.lines().skip(1).any(opens_another)
    })
}

/// Where a fenced block runs into lines of ours, since its closing fence is missing.
fn overrun(text: &str, lines: Range<usize>, is_closed: bool) -> Option<usize> {
    let code = &text[lines.clone()];
    let above = text[..lines.start].trim_end();
    let is_marked = above.ends_with("-->")
        && above.rfind("<!--").is_some_and(|start| above[start..].starts_with(BLOCK_START));
    let found = match is_closed {
        _ if is_marked => code.find(&format!("\n{BLOCK_END}")).map(|at| at + 1),
        true => None,
        false => first_comment(code).or_else(|| code.find(RECORD_START)),
    };
    Some(line_start(text, lines.start + found?)).filter(|&end| end > lines.start)
}

/// Where the first comment with provenance starts, Lore's aside.
fn first_comment(text: &str) -> Option<usize> {
    let is_ours = |range: &Range<usize>| {
        Comment::parse(&text[range.clone()]).is_some() && !lore::is_prefix(text, range)
    };
    comments(text).find(is_ours).map(|range| range.start)
}
