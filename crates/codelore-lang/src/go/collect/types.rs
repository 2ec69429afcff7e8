//! Type expressions: the term of a value of each, and its spelling.

use smallvec::SmallVec;

use super::Parser;
use super::scopes::Local;
use crate::go::details::{Derivation, Mark, Piece, Shape};
use crate::go::lexer::TokenKind::*;
use crate::term::{ReferenceKind, Term, TermIndex};

/// A longer spelling is not kept, so a method that has one implements nothing.
const MOST_PIECES: usize = 256;

impl Parser<'_, '_> {
    /// Reads a type, and gives the term of a value of it.
    pub(super) fn type_value(&mut self) -> TermIndex {
        self.nested(TermIndex::UNKNOWN, |parser| match parser.current() {
            Identifier => parser.named_type(),
            Star => {
                parser.mark(Mark::Pointer);
                parser.type_value()
            }
            OpenParenthesis => parser.bracketed(|parser, _, _| parser.type_value()),
            OpenBracket => parser.array_type(),
            Map if parser.ahead(1) == OpenBracket => {
                parser.mark(Mark::Map);
                let key = parser.bracketed(|parser, _, _| parser.type_value());
                let element = parser.type_value();
                parser.container(Shape::Pair { key, element })
            }
            Chan => parser.channel_type(),
            Arrow if parser.ahead(1) == Chan => {
                parser.mark(Mark::Receiving);
                parser.channel_type()
            }
            Func if parser.ahead(1) == OpenParenthesis => {
                parser.advance();
                let signature = parser.signature();
                parser.function_value(&signature)
            }
            Struct | Interface if parser.ahead(1) == OpenBrace => parser.members(),
            _ => {
                parser.expected("a type");
                TermIndex::UNKNOWN
            }
        })
    }

    /// Reads `~int | string`, and gives a value of it if it is one plain type.
    pub(super) fn type_union(&mut self) -> Option<TermIndex> {
        let mut is_plain = !self.eat(Tilde);
        let first = self.type_value();
        while self.eat(Bar) {
            is_plain = false;
            self.eat(Tilde);
            self.type_value();
        }
        is_plain.then_some(first)
    }

    fn named_type(&mut self) -> TermIndex {
        let first = self.position;
        self.advance();
        let is_qualified = self.at(Dot) && self.ahead(1) == Identifier;
        let named = match self.scopes.get(self.text_at(first)) {
            _ if is_qualified => {
                self.position += 2;
                let package = self.outer_name(first);
                self.member(package, first + 2)
            }
            Some(Local::TypeParameter(constraint)) => {
                self.spelling.push(Piece::Mark(Mark::TypeParameter));
                return if self.context.is_seen_outside { TermIndex::UNKNOWN } else { constraint };
            }
            Some(Local::Type(definition)) => self.facts.term(Term::Definition(definition)),
            Some(Local::Value(_)) => TermIndex::UNKNOWN,
            None => self.outer_name(first),
        };
        self.refer(named, ReferenceKind::Mention, first);
        self.spelling.push(Piece::Named(named));
        let value = self.facts.term(Term::Instance(named));
        if !self.at(OpenBracket) {
            return value;
        }
        let mut arguments: SmallVec<[TermIndex; 2]> = SmallVec::new();
        self.spelling.push(Piece::Mark(Mark::Arguments));
        self.list(Comma, |parser| arguments.push(parser.type_value()));
        self.spelling.push(Piece::Mark(Mark::End));
        match arguments[..] {
            _ if !is_qualified => value,
            [key @ element] | [key, element] if self.iter_import == Some(self.text_at(first)) => {
                self.container(Shape::Pair { key, element })
            }
            _ => self.derive(value, Derivation::Instantiated),
        }
    }

    fn array_type(&mut self) -> TermIndex {
        self.spelling.push(Piece::Mark(Mark::Slice));
        self.bracketed(|parser, end, _| {
            if parser.position < end && !parser.eat(Ellipsis) {
                parser.within(parser.context.bracketed(), Self::expression);
                let length = parser.name_at(parser.position - 1);
                parser.spelling.push(Piece::Word(length));
            }
        });
        let element = self.type_value();
        self.facts.term(Term::Container(element))
    }

    fn channel_type(&mut self) -> TermIndex {
        self.mark(Mark::Channel);
        if self.at(Arrow) {
            self.mark(Mark::Sending);
        }
        let element = self.type_value();
        self.container(Shape::Pair { key: element, element })
    }

    /// Reads one token, and spells it.
    pub(super) fn mark(&mut self, mark: Mark) {
        self.advance();
        self.spelling.push(Piece::Mark(mark));
    }

    pub(super) fn short_spelling(spelling: &[Piece], first: usize) -> Option<&[Piece]> {
        Some(&spelling[first..]).filter(|pieces| pieces.len() <= MOST_PIECES)
    }

    /// Spells `a, b T` as `T, T`.
    pub(super) fn repeat_spelling(&mut self, first: usize, count: usize) {
        let once = first..self.spelling.len();
        for _ in 1..count {
            if Self::short_spelling(&self.spelling, first).is_some() {
                self.spelling.extend_from_within(once.clone());
            }
        }
    }
}
