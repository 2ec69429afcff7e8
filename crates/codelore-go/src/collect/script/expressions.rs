//! The nodes of operators, calls and literals.

use std::borrow::Cow;

use codelore_facts::{NodeId, Op, PARTS_IN_BRACES};

use super::Start;
use crate::collect::Parser;
use crate::lexer::TokenKind::*;

impl Parser<'_, '_> {
    pub(in crate::collect) fn write_name(&mut self, position: usize) {
        let op = match self.text_at(position) {
            "_" => Op::Unknown,
            "nil" => Op::Nothing,
            "true" | "false" => Op::Constant,
            _ => Op::Name,
        };
        self.leaf(op, position);
    }

    pub(in crate::collect) fn write_basic_literal(&mut self, position: usize) {
        let (span, written) = (self.span_at(position), self.text_at(position));
        let inner = written.get(1..written.len().saturating_sub(1)).unwrap_or_default();
        let text = match written.bytes().next() {
            Some(b'`') => Some(Cow::Owned(inner.replace('\r', ""))),
            Some(b'"') => unescaped(inner),
            _ => return self.leaf(Op::Constant, position),
        };
        let op = if text.is_some() { Op::Text } else { Op::Unknown };
        self.facts.script.leaf(op, span, &text.unwrap_or_default());
    }

    /// Of all binary operations, only the joining of strings is worked out.
    pub(in crate::collect) fn write_operation(&mut self, start: Start) {
        let is_arithmetic = |position: usize| match self.kind_at(position) {
            Bar | Arithmetic | Shift | Test | Number => true,
            Sign => self.text_at(position) != "+",
            Star => position > start.position && self.kind_at(position - 1) != Sign,
            _ => false,
        };
        let joins = !self.outermost_since(start).any(is_arithmetic);
        self.close(start, if joins { Op::Join } else { Op::Unknown });
    }

    pub(in crate::collect) fn write_unary_operation(&mut self, start: Start) {
        let written = self.span_since(start).of(self.source);
        match written.starts_with('-') && self.kind_at(start.position + 1) == Number {
            true => self.close_with(start, Op::Constant, written, start.position),
            false => self.close(start, Op::Unknown),
        }
    }

    /// `new(T)` and `make(T)` give what `T{}` gives.
    pub(in crate::collect) fn write_allocation(&mut self, start: Start) {
        let Some(&written) = self.take(start).get(1) else { return self.close(start, Op::Unknown) };
        self.put(&[written]);
        if matches!(self.op_of(written), Op::Name | Op::Member | Op::Index | Op::Type) {
            self.write_literal(start, Some(start.position + 2));
        }
    }

    /// The value that a variable of the type at a position starts with.
    pub(super) fn write_zero(&mut self, type_position: usize) {
        let start = Start { position: type_position, ..self.start() };
        if matches!(self.kind_at(type_position), Identifier | OpenBracket | Map | Struct) {
            self.write_type_name(Some(type_position));
            self.write_literal(start, Some(type_position));
        } else {
            self.leaf(Op::Nothing, type_position);
        }
    }

    /// Names a type that was read elsewhere. The reference to `a.B` was noted at its `a`.
    pub(in crate::collect) fn write_type_name(&mut self, position: Option<usize>) {
        match position.filter(|&position| self.kind_at(position) == Identifier) {
            Some(first) if self.kind_at(first + 1) == Dot => {
                let name = format!("{}.{}", self.text_at(first), self.text_at(first + 2));
                let span = self.span_at(first);
                self.facts.script.leaf(Op::Name, span, &name);
            }
            Some(name) => self.leaf(Op::Name, name),
            None => self.close(self.start(), Op::Type),
        }
    }

    /// Where the type of the elements is written, in the type at a position.
    pub(in crate::collect) fn element_type(&self, container: Option<usize>) -> Option<usize> {
        let element = match self.kind_at(container?) {
            OpenBracket => self.after(container?),
            Map => self.after(container? + 1),
            _ => return None,
        };
        Some(element + usize::from(self.kind_at(element) == Star))
    }

    /// Ends `name: value`. In a map, the name is an expression.
    pub(in crate::collect) fn write_named_entry(&mut self, start: Start, owner: Option<usize>) {
        if owner.is_none_or(|owner| self.kind_at(owner) != Map) {
            return self.close_named(start, Op::Keyword, start.position);
        }
        let value = self.take(start);
        self.write_name(start.position);
        self.put(&value);
        self.close(start, Op::Entry);
    }

    /// Ends a composite literal, whose first node is its type.
    pub(in crate::collect) fn write_literal(&mut self, start: Start, type_position: Option<usize>) {
        let nodes = self.take(start);
        let entries = nodes.get(1..).unwrap_or_default();
        let has = |op| entries.iter().any(|&entry| self.op_of(entry) == op);
        match type_position.map(|position| (self.kind_at(position), position)) {
            Some((OpenBracket, _)) => self.put_in(Op::List, entries, start),
            Some((Identifier, _)) if !has(Op::Entry) => {
                self.put(&nodes);
                self.close_with(start, Op::Call, PARTS_IN_BRACES, start.position);
            }
            Some((Map, _)) => self.put_in(Op::Record, entries, start),
            _ if has(Op::Entry) || has(Op::Keyword) => self.put_in(Op::Record, entries, start),
            Some((Struct, keyword)) => self.write_fields_in_order(start, keyword + 1, entries),
            _ => self.put_in(Op::List, entries, start),
        }
    }

    /// Names the values of `struct{ a, b T }{1, 2}`.
    fn write_fields_in_order(&mut self, start: Start, brace: usize, values: &[NodeId]) {
        if self.kind_at(brace) == OpenBrace {
            let starts_field = |&name: &usize| {
                name == brace + 1 || matches!(self.kind_at(name - 1), Comma | Semicolon)
            };
            let names = self.directly_inside(brace).filter(starts_field);
            for (name, &value) in names.zip(values).collect::<Vec<_>>() {
                let field = self.start_inside(start);
                self.put(&[value]);
                self.close_named(field, Op::Keyword, name);
            }
        }
        self.close(start, Op::Record);
    }
}

/// There is none for a string with an escape by number, which names and URLs do not have.
fn unescaped(written: &str) -> Option<Cow<'_, str>> {
    if !written.contains('\\') {
        return Some(Cow::Borrowed(written));
    }
    let (mut text, mut letters) = (String::new(), written.chars());
    while let Some(letter) = letters.next() {
        text.push(match letter {
            '\\' => match letters.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                same @ ('\\' | '"') => same,
                _ => return None,
            },
            _ => letter,
        });
    }
    Some(Cow::Owned(text))
}
