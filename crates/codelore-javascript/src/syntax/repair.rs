//! Blanks what keeps a text from parsing, and as little else as it can.
//!
//! Brackets cannot be trusted in broken code, but indentation mostly can. So the unit that is
//! blanked is a line with the lines indented below it and the lines that close it.

use std::borrow::Cow;
use std::ops::Range;

use super::nesting::too_deep;
use super::tokens::{TokenKind, Tokens};
use super::{SyntaxError, flow, push_blank};

const MOST_PARSES: usize = 200;
const MOST_PARSED_BYTES: usize = 24 << 20;
const MOST_DEEP_PARTS: usize = 4;

pub(super) struct Text<'a> {
    pub(super) text: Cow<'a, str>,
    pub(super) gaps: Vec<Range<usize>>,
    pub(super) errors: Vec<SyntaxError>,
}

impl<'a> Text<'a> {
    pub(super) fn new(text: &'a str) -> Text<'a> {
        Text { text: Cow::Borrowed(text), gaps: Vec::new(), errors: Vec::new() }
    }

    pub(super) fn remove_deep_nesting(&mut self) {
        while let Some(offset) = too_deep(&self.text) {
            let mut gap = outermost_unit(&self.text, offset);
            if self.gaps.len() >= MOST_DEEP_PARTS || !gap.contains(&offset) {
                gap.end = self.text.len();
            }
            self.remove(gap);
            self.errors.push(SyntaxError { offset, message: "Nested too deeply".to_owned() });
        }
    }

    pub(super) fn respell_flow(&mut self) {
        self.text = Cow::Owned(flow::respelled(&self.text));
    }

    /// Keeps the first side of each merge conflict.
    pub(super) fn remove_conflicts(&mut self) {
        let mut kept = String::with_capacity(self.text.len());
        let (mut is_in_conflict, mut other_side) = (false, None);
        for line in self.text.split_inclusive('\n') {
            let offset = kept.len();
            let opens = line.starts_with("<<<<<<<");
            if opens {
                self.errors.push(SyntaxError { offset, message: "Merge conflict".to_owned() });
                is_in_conflict = true;
            } else if is_in_conflict && (line.starts_with("=======") || line.starts_with("|||||||"))
            {
                other_side.get_or_insert(offset);
            }
            if opens || other_side.is_some() {
                push_blank(&mut kept, line);
            } else {
                kept.push_str(line);
            }
            if line.starts_with(">>>>>>>") {
                self.gaps.extend(other_side.take().map(|start| start..offset));
                is_in_conflict = false;
            }
        }
        self.gaps.extend(other_side.map(|start| start..kept.len()));
        self.text = Cow::Owned(kept);
    }

    /// Blanks units until `fatal_error` finds none.
    pub(super) fn remove_errors(&mut self, fatal_error: impl Fn(&str) -> Option<SyntaxError>) {
        let mut parses = (MOST_PARSED_BYTES / self.text.len().max(1)).min(MOST_PARSES);
        let mut pending = fatal_error(&self.text);
        while let Some(error) = pending {
            let offset = self.text.floor_char_boundary(error.offset);
            let is_at_end = self.text[offset..].trim().is_empty();
            let is_open_literal = error.message.starts_with("Unterminated");
            let repair =
                suspects(&self.text, offset, is_open_literal).into_iter().find_map(|gap| {
                    parses = parses.checked_sub(1)?;
                    let next = fatal_error(&blanked(&self.text, gap.clone()));
                    let is_later = |next: &SyntaxError| {
                        next.offset >= gap.end && (next.offset > offset || is_at_end)
                    };
                    next.as_ref().is_none_or(is_later).then_some((gap, next))
                });
            let Some((gap, next)) = repair else {
                self.remove(outermost_unit(&self.text, offset).start..self.text.len());
                if fatal_error(&self.text).is_some() {
                    self.remove(0..self.text.len());
                }
                return self.errors.push(error);
            };
            let offset = if gap.contains(&offset) { offset } else { gap.start };
            self.errors.push(SyntaxError { offset, ..error });
            self.remove(gap);
            pending = next;
        }
    }

    fn remove(&mut self, gap: Range<usize>) {
        self.text = Cow::Owned(blanked(&self.text, gap.clone()));
        self.gaps.retain(|inner| inner.start < gap.start || gap.end < inner.end);
        self.gaps.push(gap);
    }
}

fn blanked(text: &str, gap: Range<usize>) -> String {
    let mut result = String::with_capacity(text.len());
    result.push_str(&text[..gap.start]);
    push_blank(&mut result, &text[gap.clone()]);
    result + &text[gap.end..]
}

/// The units that may have caused an error at `offset`, the likeliest first.
fn suspects(text: &str, offset: usize, is_open_literal: bool) -> Vec<Range<usize>> {
    let own = line_start(text, offset);
    let previous = lines_before(text, own).next().map(|(start, _)| start);
    // An error at the start of a line usually means that the line before is unfinished.
    let starts_line = text[own..offset].trim().is_empty();
    let near = if starts_line { [previous, Some(own)] } else { [Some(own), previous] };
    // A template that is not closed runs on to the next one, and the error shows only there.
    let mut tokens = Tokens::new(text).skip_while(|token| token.end() <= own);
    let template = tokens.next().map(|token| token.start).filter(|&start| start < own);
    let bracket = unclosed_bracket(text).filter(|&start| start < offset && !is_open_literal);
    let far = template.into_iter().chain(bracket).map(|start| line_start(text, start));
    let starts = far.chain(near.into_iter().flatten());
    let mut units = Vec::new();
    for start in starts.chain(enclosing_lines(text, own).take(16)) {
        let unit = unit_at(text, start);
        if !text[unit.clone()].trim().is_empty() && !units.contains(&unit) {
            units.push(unit);
        }
    }
    units
}

/// The first bracket that is closed by another kind, by a line further left, or not at all.
fn unclosed_bracket(text: &str) -> Option<usize> {
    let mut open: Vec<(usize, &str, usize)> = Vec::new();
    let (mut indent, mut end) = (0, 0);
    for token in Tokens::new(text) {
        let line = text[end..token.start].rsplit_once('\n').map(|(_, line)| line);
        indent = line.map_or(indent, str::len);
        end = token.end();
        match token.text {
            _ if token.kind != TokenKind::Mark => {}
            "(" => open.push((token.start, ")", indent)),
            "[" => open.push((token.start, "]", indent)),
            "{" => open.push((token.start, "}", indent)),
            ")" | "]" | "}" => {
                let (start, closer, opened_at) = open.pop()?;
                if closer != token.text || line.is_some() && indent < opened_at {
                    // In the middle of a line, it is more likely the closer that is wrong.
                    return line.map(|_| start);
                }
            }
            _ => {}
        }
    }
    open.pop().map(|(start, ..)| start)
}

/// The line that starts at `start`, the lines indented below it, and those that close it.
fn unit_at(text: &str, start: usize) -> Range<usize> {
    let mut lines = text[start..].split_inclusive('\n');
    let first = lines.next().unwrap_or_default();
    let is_inner = |line: &&str| {
        line.trim().is_empty()
            || indent_of(line) > indent_of(first)
            || indent_of(line) == indent_of(first) && continues(line)
    };
    start..start + first.len() + lines.take_while(is_inner).map(str::len).sum::<usize>()
}

fn outermost_unit(text: &str, offset: usize) -> Range<usize> {
    let own = line_start(text, offset);
    unit_at(text, enclosing_lines(text, own).last().unwrap_or(own))
}

/// The starts of the lines whose units hold the line at `start`, innermost first.
fn enclosing_lines(text: &str, start: usize) -> impl Iterator<Item = usize> {
    let own = text[start..].lines().next().unwrap_or_default();
    let mut limit = indent_of(own) + usize::from(continues(own));
    lines_before(text, start).filter_map(move |(start, line)| {
        let encloses = indent_of(line) < limit && !continues(line);
        encloses.then(|| limit = indent_of(line)).map(|()| start)
    })
}

/// The lines of code above the one at `start`, nearest first, each with its start.
fn lines_before(text: &str, mut start: usize) -> impl Iterator<Item = (usize, &str)> {
    let lines = text[..start].split_inclusive('\n').rev().map(move |line| {
        start -= line.len();
        (start, line)
    });
    lines.filter(|(_, line)| {
        let code = line.trim();
        !code.is_empty() && !["//", "/*", "* ", "*/"].iter().any(|mark| code.starts_with(mark))
    })
}

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |end| end + 1)
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

fn continues(line: &str) -> bool {
    let code = line.trim();
    code.starts_with([')', ']', '}', '>']) || code.starts_with("</") || code == "{"
}
