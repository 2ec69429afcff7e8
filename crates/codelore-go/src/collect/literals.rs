//! Strings, numbers and composite literals.

use codelore_facts::{Draft, LiteralKind, Op, ReferenceKind, Space, Term};

use super::Parser;
use super::script::Start;
use super::types::{ELEMENT, KEY};
use crate::is_exported;
use crate::lexer::TokenKind::*;

impl Parser<'_, '_> {
    /// Reads a string, a rune or a number.
    pub(super) fn basic_literal(&mut self) -> Draft {
        let text = self.text_at(self.position);
        self.advance();
        let inner = text.get(1..text.len().saturating_sub(1)).unwrap_or_default();
        match text.bytes().next() {
            Some(b'"') if inner.contains('\\') => self.drafts.literal(LiteralKind::SomeText, ""),
            Some(b'"' | b'`') => self.drafts.literal(LiteralKind::Text, inner),
            _ => self.drafts.literal(LiteralKind::Number, text),
        }
    }

    /// Reads the braces of a value of `literal`, and gives their entries as arguments. `written` is
    /// the position of its type, if that is known.
    pub(super) fn composite_literal(
        &mut self,
        start: Start,
        literal: Draft,
        written: Option<usize>,
    ) -> Vec<Draft> {
        let mut entries = Vec::new();
        self.nested((), |parser| {
            parser.within(parser.context.bracketed(), |parser| {
                parser.list(Comma, |parser| entries.push(parser.entry(literal, written)));
            });
        });
        self.script(|parser| parser.write_literal(start, written));
        entries
    }

    fn entry(&mut self, literal: Draft, written: Option<usize>) -> Draft {
        let start = self.start();
        if self.at(Identifier) && self.ahead(1) == Colon {
            let name = self.text_at(self.position);
            self.named_key(literal);
            self.position += 2;
            let value = self.entry_part(literal, ELEMENT, written);
            self.script(|parser| parser.write_named_entry(start, written));
            return self.drafts.add(Term::Keyword { name, value });
        }
        let is_key = self.kind_at(self.after(self.position)) == Colon;
        let (part, owner) = if is_key { (KEY, None) } else { (ELEMENT, written) };
        let first = self.entry_part(literal, part, owner);
        if !self.eat(Colon) {
            return first;
        }
        let value = self.entry_part(literal, ELEMENT, written);
        self.close(start, Op::Entry);
        self.drafts.tuple(&[first, value])
    }

    fn entry_part(&mut self, literal: Draft, part: &'static str, owner: Option<usize>) -> Draft {
        if !self.at(OpenBrace) {
            return self.value();
        }
        let elided = self.contents(literal, part);
        let (start, written) = (self.start(), self.element_type(owner));
        self.script(|parser| parser.write_type_name(written));
        self.composite_literal(start, elided, written);
        elided
    }

    /// Only the literal's type tells whether `name:` is a field or an expression.
    fn named_key(&mut self, literal: Draft) {
        let name = self.text_at(self.position);
        let mut key = self.drafts.member(literal, name, Space::Field);
        if self.local(self.position).is_none() {
            let then = self.outer_name(self.position);
            let class = match self.drafts.node(literal) {
                Some(Term::Instance(class)) => class,
                _ => Draft::UNKNOWN,
            };
            // A struct from outside has no unexported field that could be set here, unless it is C's.
            let condition = if is_exported(name) || self.generic_packages.contains("C") {
                self.drafts.member(literal, ELEMENT, Space::Field)
            } else if self.qualifier(class).is_some() {
                then
            } else {
                self.drafts.add(Term::ClassOf(literal))
            };
            let expression = self.drafts.add(Term::When { condition, then });
            key = self.drafts.add(Term::Otherwise(key, expression));
        }
        self.refer(key, ReferenceKind::Mention, self.position);
    }
}
