//! The fields of structs and the methods of interfaces.
//!
//! In a declared type, field or package-level variable they are definitions. Elsewhere, as in a
//! test's table of cases, they make a record that only this file can use.

use super::{Context, Parser};
use crate::facts::Kind;
use crate::go::details::{Mark, Piece, Shape};
use crate::go::lexer::TokenKind::*;
use crate::term::TermIndex;

impl Parser<'_, '_> {
    /// Reads `struct {…}` or `interface {…}`, and gives a value of it.
    pub(super) fn members(&mut self) -> TermIndex {
        let is_struct = self.at(Struct);
        let record = self.position as u32;
        self.mark(if is_struct { Mark::Struct } else { Mark::Interface });
        let is_empty = self.ahead(1) == CloseBrace;
        self.list(Semicolon, |parser| {
            if is_struct { parser.field(record) } else { parser.interface_element(record) }
        });
        self.spelling.push(Piece::Mark(Mark::End));
        match self.context.owner {
            _ if is_empty => TermIndex::EXTERNAL,
            Some(owner) => self.shape(Shape::Anonymous(owner)),
            None => self.container(Shape::Record(record)),
        }
    }

    fn field(&mut self, record: u32) {
        let opening = self.context.owner.map(|_| self.opening());
        let is_embedded =
            self.ahead(1) != Comma && !self.is_followed_by_type(self.position) || self.at(Star);
        let names = if is_embedded {
            let first = self.position + usize::from(self.at(Star));
            let name = if self.kind_at(first + 1) == Dot { first + 2 } else { first };
            (name..name + usize::from(self.kind_at(name) == Identifier)).step_by(2)
        } else {
            self.names()
        };
        for name in names.clone() {
            let word = self.name_at(name);
            self.spelling.push(Piece::Word(word));
        }
        let declared = opening.map(|it| self.define_all(names.clone(), Kind::Field, &it));
        let declared = declared.unwrap_or_default();
        let context = match declared.first() {
            Some(&Some(field)) => Context::inside(Some(field)),
            _ => Context { owner: None, ..self.context },
        };
        let (first_reference, first_token) = (self.reference_count(), self.position);
        let value = self.within(context, Self::type_value);
        self.share_references(&declared, first_reference);
        for &field in declared.iter().flatten() {
            self.facts.definition_mut(field).yields = value;
            self.end_signature(field, self.final_members(first_token));
        }
        self.eat(Quoted);
        for &field in declared.iter().flatten() {
            self.end_definition(field);
        }
        match self.context.owner {
            Some(owner) if is_embedded => self.facts.definition_mut(owner).bases.push(value),
            Some(_) => {}
            None => {
                for name in names {
                    self.record_members.insert((record, self.text_at(name)), value);
                }
            }
        }
    }

    fn interface_element(&mut self, record: u32) {
        if !self.at(Identifier) || self.ahead(1) != OpenParenthesis {
            let is_named = self.at(Identifier);
            let context = Context { owner: None, ..self.context };
            let embedded = self.within(context, Self::type_union).filter(|_| is_named);
            match (self.context.owner, embedded) {
                (Some(owner), Some(base)) => self.facts.definition_mut(owner).bases.push(base),
                (Some(owner), None) => self.details.type_sets.push(owner),
                (None, _) => {}
            }
            return;
        }
        let name = self.position;
        let word = self.name_at(name);
        self.spelling.push(Piece::Word(word));
        let method = self.context.owner.map(|_| self.define(name, Kind::Method, &self.opening()));
        self.advance();
        if let Some(method) = method {
            self.within(Context::inside(Some(method)), |parser| parser.declared_signature(method));
            self.end_signature(method, None);
            self.end_definition(method);
        } else {
            let signature = self.signature();
            let value = self.function_value(&signature);
            self.record_members.insert((record, self.text_at(name)), value);
        }
    }

    /// The brace of the members that end the type just read, which started at `first`.
    pub(super) fn final_members(&self, first: usize) -> Option<usize> {
        let tokens = std::iter::successors(Some(first), |&it| Some(self.after(it)));
        let last = tokens.take_while(|&it| it < self.position).last()?;
        (self.kind_at(last) == OpenBrace && self.kind_at(last + 1) != CloseBrace).then_some(last)
    }
}
