//! Moving through the tokens, and going on after an error.
//!
//! Brackets are paired before parsing, so whatever goes wrong between two of them stays there.

use std::iter::StepBy;
use std::ops::Range;

use codelore_facts::Span;

use super::Parser;
use crate::lexer::TokenKind::{self, Comma, End, Identifier, Semicolon};

/// Far more than people or generators write, and far less than the stack allows.
const MOST_DEPTH: u32 = 1000;

/// The positions of names with commas between them.
pub(super) type Names = StepBy<Range<usize>>;

impl<'source> Parser<'_, 'source> {
    pub(super) fn kind_at(&self, position: usize) -> TokenKind {
        self.tokens.get(position).map_or(End, |token| token.kind)
    }

    pub(super) fn text_at(&self, position: usize) -> &'source str {
        self.tokens.get(position).map_or("", |token| token.span.of(self.source))
    }

    pub(super) fn current(&self) -> TokenKind {
        self.tokens[self.position].kind
    }

    pub(super) fn ahead(&self, distance: usize) -> TokenKind {
        self.kind_at(self.position + distance)
    }

    pub(super) fn at(&self, kind: TokenKind) -> bool {
        self.current() == kind
    }

    /// Whether the declaration that is being read is surely over.
    pub(super) fn at_top_level(&self) -> bool {
        self.at(End) || self.tokens[self.position].starts_top_level(self.source)
    }

    pub(super) fn offset(&self) -> u32 {
        self.tokens[self.position].span.start
    }

    /// From `start` to the end of the last token that was read.
    pub(super) fn span_from(&self, start: u32) -> Span {
        Span::new(start, self.tokens[self.position.saturating_sub(1)].span.end)
    }

    /// The position after the token at `position`, and after all that it holds if it is a bracket.
    pub(super) fn after(&self, position: usize) -> usize {
        let Some(closer) = self.kind_at(position).closer() else { return position + 1 };
        let partner = self.tokens[position].partner as usize;
        partner + usize::from(self.kind_at(partner) == closer)
    }

    /// The positions between a bracket and its partner, without those in inner brackets.
    pub(super) fn directly_inside(&self, open: usize) -> impl Iterator<Item = usize> {
        let end = self.tokens[open].partner as usize;
        std::iter::successors(Some(open + 1), |&it| Some(self.after(it)))
            .take_while(move |&it| it < end)
    }

    pub(super) fn advance(&mut self) {
        self.position += usize::from(!self.at(End));
    }

    pub(super) fn skip(&mut self) {
        if !self.at(End) {
            self.position = self.after(self.position);
        }
    }

    pub(super) fn eat(&mut self, kind: TokenKind) -> bool {
        let is_there = self.at(kind);
        // Rust 1.95 miscompiles `+= usize::from(is_there)` where the caller branches on the result.
        if is_there {
            self.position += 1;
        }
        is_there
    }

    /// Reads an identifier, and gives its position.
    pub(super) fn identifier(&mut self) -> Option<usize> {
        if self.eat(Identifier) {
            return Some(self.position - 1);
        }
        self.expected("a name");
        None
    }

    /// The position of the last name in `a, b, c`, if such a list starts here.
    pub(super) fn last_listed_name(&self) -> Option<usize> {
        let mut last = self.at(Identifier).then_some(self.position)?;
        while self.kind_at(last + 1) == Comma && self.kind_at(last + 2) == Identifier {
            last += 2;
        }
        Some(last)
    }

    /// Reads `a, b, c`, and gives the position of each name.
    pub(super) fn names(&mut self) -> Names {
        let first = self.position;
        match self.last_listed_name() {
            Some(last) => self.position = last + 1,
            None => self.expected("a name"),
        }
        (first..self.position).step_by(2)
    }

    pub(super) fn expected(&mut self, what: &str) {
        self.problem(self.offset(), || format!("expected {what}"));
    }

    fn problem(&mut self, offset: u32, message: impl FnOnce() -> String) {
        let last = self.last_problem.replace(offset.max(self.last_problem.unwrap_or(0)));
        if last.is_none_or(|last| Span::new(last, offset).of(self.source).contains('\n')) {
            self.facts.problem(offset, message());
        }
    }

    /// Reads a construct that can hold itself, unless it lies too deep.
    pub(super) fn nested<T>(&mut self, otherwise: T, read: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= MOST_DEPTH {
            self.problem(self.offset(), || "nested too deeply".to_owned());
            while !(self.at_top_level() || self.at(Semicolon) || self.current().is_closer()) {
                self.skip();
            }
            return otherwise;
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Reads the bracket that starts here, and each item in it.
    pub(super) fn list(&mut self, separator: TokenKind, mut item: impl FnMut(&mut Self)) {
        self.bracketed(|parser, end, is_closed| {
            // A list that is left open most likely ends with its line.
            let is_cut = |parser: &Self| !is_closed && separator == Comma && parser.at(Semicolon);
            while parser.position < end && !is_cut(parser) {
                if separator == Semicolon && parser.eat(Semicolon) {
                    continue;
                }
                let start = parser.position;
                item(parser);
                if parser.position < end && !is_cut(parser) && !parser.eat(separator) {
                    parser.expected(if separator == Comma { "`,`" } else { "a new line or `;`" });
                    if parser.position == start {
                        parser.skip();
                    }
                }
            }
        });
    }

    /// Reads the bracket that starts here. `read` learns where it ends, and whether it is closed.
    pub(super) fn bracketed<T>(&mut self, read: impl FnOnce(&mut Self, usize, bool) -> T) -> T {
        let open = self.position;
        let end = self.tokens[open].partner as usize;
        let is_closed = self.after(open) > end;
        self.advance();
        let result = read(self, end, is_closed);
        if !is_closed {
            let bracket = self.text_at(open);
            self.problem(self.tokens[open].span.start, || format!("`{bracket}` is never closed"));
        } else {
            if self.position < end {
                self.expected(&format!("`{}`", self.text_at(end)));
            }
            self.position = self.position.max(end + 1);
        }
        result
    }
}
