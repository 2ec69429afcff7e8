//! What gofumpt rewrites in a function: parameters of one type, and a bare `return`.

use std::ops::Range;

use super::Rules;
use crate::lexer::TokenKind::{
    Arrow, Chan, CloseBrace, Comma, Dot, Func, Identifier, Interface, Map, OpenBrace, OpenBracket,
    OpenParenthesis, Return, Semicolon, Star, Struct,
};

/// A body is sought among this many tokens and brackets after `func`.
const LONGEST_HEADER: usize = 32;

impl<'source> Rules<'_, 'source> {
    pub(super) fn functions(&mut self) {
        // Where the body of each open function ends, and the names of its results.
        let mut open: Vec<(usize, Vec<&str>)> = Vec::new();
        for index in 0..self.tokens.len() {
            while open.pop_if(|(end, _)| *end < index).is_some() {}
            match self.kind(index) {
                Func => open.extend(self.header(index + 1)),
                Interface => {
                    let members = index + 2..self.closer(index + 1).unwrap_or(0);
                    for member in self.split(members, Semicolon) {
                        self.header(member.start);
                    }
                }
                Return => open
                    .last()
                    .into_iter()
                    .for_each(|(_, results)| self.bare_return(index, results)),
                _ => {}
            }
        }
    }

    /// Reads a signature. If a body follows, gives its end and the names of the results.
    fn header(&mut self, start: usize) -> Option<(usize, Vec<&'source str>)> {
        let (mut index, mut previous, mut results) = (start, Func, Vec::new());
        for _ in 0..LONGEST_HEADER {
            match self.kind(index) {
                OpenParenthesis => {
                    let names = self.parameters(index);
                    if previous == OpenParenthesis && self.kind(self.after(index)) == OpenBrace {
                        results = names;
                    }
                }
                OpenBrace if !matches!(previous, Struct | Interface) => {
                    // The results of a function type that it returns are not its own.
                    let is_own =
                        !self.outermost(start..index).any(|inner| self.kind(inner) == Func);
                    return Some((self.closer(index)?, if is_own { results } else { Vec::new() }));
                }
                Identifier | Dot | Star | Arrow | OpenBracket | OpenBrace | Func | Map | Chan
                | Struct | Interface => {}
                _ => break,
            }
            (previous, index) = (self.kind(index), self.after(index));
        }
        None
    }

    /// Makes `(a T, b T)` the same as `(a, b T)`, and gives the names, if there are any.
    fn parameters(&mut self, opener: usize) -> Vec<&'source str> {
        let items = self.split(opener + 1..self.closer(opener).unwrap_or(0), Comma);
        let is_named = |item: &Range<usize>| {
            let is_generic_type =
                self.kind(item.start + 1) == OpenBracket && self.after(item.start + 1) == item.end;
            item.len() > 1
                && self.kind(item.start) == Identifier
                && self.kind(item.start + 1) != Dot
                && !is_generic_type
        };
        if !items.iter().any(is_named) {
            return Vec::new();
        }
        let typed: Vec<Range<usize>> = items
            .iter()
            .map(|item| item.start + 1..item.end)
            .filter(|rest| !rest.is_empty())
            .collect();
        for pair in typed.windows(2) {
            let [first, next] = [0, 1].map(|side| pair[side].clone().map(|index| self.text(index)));
            if first.eq(next) {
                self.code.remove(self.span(pair[0].clone()));
            }
        }
        items.iter().map(|item| self.text(item.start)).collect()
    }

    /// Naming the results is the same as a bare `return`, which does not compile if one is shadowed.
    fn bare_return(&mut self, keyword: usize, results: &[&str]) {
        let end = keyword + 2 * results.len();
        let is_named = |(position, name): (usize, &&str)| {
            let index = keyword + 1 + 2 * position;
            self.text(index) == *name && (index + 1 == end || self.kind(index + 1) == Comma)
        };
        if matches!(self.kind(end), Semicolon | CloseBrace)
            && results.iter().enumerate().all(is_named)
        {
            self.code.remove(self.span(keyword + 1..end));
        }
    }
}
