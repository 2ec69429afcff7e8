//! Statements, and the scopes of the variables that they declare.

use smallvec::SmallVec;

use super::expressions::Operand;
use super::scopes::Local;
use super::{Context, Parser};
use crate::go::lexer::TokenKind::*;
use crate::term::TermIndex;

/// The head of a type switch: `name := subject.(type)`.
#[derive(Clone, Copy)]
struct Guard<'source> {
    name: Option<&'source str>,
    subject: TermIndex,
}

impl<'source> Parser<'_, 'source> {
    pub(super) fn statement(&mut self) {
        // Labels have a scope of their own, which nothing outside the function can see.
        while self.at(Identifier) && self.ahead(1) == Colon {
            self.position += 2;
        }
        self.nested((), |parser| match parser.current() {
            Semicolon | CloseBrace => {}
            Var | Const | Type => parser.declaration(),
            OpenBrace => parser.block(),
            If => parser.scoped(Self::if_statement),
            For => parser.scoped(|parser| {
                parser.header();
                parser.block();
            }),
            SwitchOrSelect => parser.scoped(Self::switch_statement),
            Jump => {
                parser.advance();
                parser.eat(Identifier);
            }
            GoOrDefer | Return => {
                parser.advance();
                if !matches!(parser.current(), Semicolon | CloseBrace) {
                    parser.expressions();
                }
            }
            _ => {
                parser.simple_statement();
            }
        });
    }

    fn block(&mut self) {
        if self.at(OpenBrace) {
            self.scoped(|parser| parser.list(Semicolon, Self::statement));
        } else {
            self.expected("`{`");
        }
    }

    /// A chain of `else if` is read in a loop, as generated code makes very long ones.
    fn if_statement(&mut self) {
        let mut opened = 0;
        while self.at(If) {
            self.scopes.open();
            opened += 1;
            self.header();
            self.block();
            if !self.eat(Else) {
                break;
            } else if !self.at(If) {
                self.block();
                break;
            }
        }
        (0..opened).for_each(|_| self.scopes.close());
    }

    /// Reads a keyword, and the statements between it and its block.
    fn header(&mut self) -> Option<Guard<'source>> {
        let most_parts = if self.at(For) { 3 } else { 2 };
        self.advance();
        self.within(Context { is_header: true, ..self.context }, |parser| {
            let mut guard = None;
            for part in 1..=most_parts {
                if !matches!(parser.current(), Semicolon | OpenBrace) {
                    guard = parser.simple_statement();
                }
                if part == most_parts || !parser.eat(Semicolon) {
                    break;
                }
            }
            guard
        })
    }

    fn switch_statement(&mut self) {
        let guard = self.header();
        if !self.at(OpenBrace) {
            return self.expected("`{`");
        }
        self.scopes.open();
        self.list(Semicolon, |parser| {
            while matches!(parser.current(), Case | Default) {
                parser.scopes.close();
                parser.scopes.open();
                parser.case(guard);
            }
            parser.statement();
        });
        self.scopes.close();
    }

    fn case(&mut self, guard: Option<Guard<'source>>) {
        let is_default = self.at(Default);
        self.advance();
        if let Some(Guard { name, subject }) = guard {
            let mut value = if is_default { subject } else { self.type_value() };
            while self.eat(Comma) {
                self.type_value();
                value = subject;
            }
            if let Some(name) = name {
                self.scopes.declare(name, Local::Value(value));
            }
        } else if !is_default {
            self.simple_statement();
        }
        if !self.eat(Colon) {
            self.expected("`:`");
        }
    }

    fn simple_statement(&mut self) -> Option<Guard<'source>> {
        if self.last_listed_name().is_some_and(|last| self.kind_at(last + 1) == Define) {
            return self.short_declaration();
        }
        self.eat(Range);
        if let [Operand::TypeSwitch(subject)] = self.expressions()[..] {
            return Some(Guard { name: None, subject });
        }
        if self.eat(Assign) || self.eat(Update) || self.eat(Arrow) {
            self.eat(Range);
            self.expressions();
        } else {
            self.eat(Step);
        }
        None
    }

    fn short_declaration(&mut self) -> Option<Guard<'source>> {
        let mut names = self.names();
        self.advance();
        let is_range = self.eat(Range);
        let operands = self.expressions();
        if let [Operand::TypeSwitch(subject)] = operands[..] {
            return Some(Guard { name: names.next().map(|name| self.text_at(name)), subject });
        }
        for (position, name) in names.enumerate() {
            let name = self.text_at(name);
            if name == "_" {
                continue;
            }
            let value = self.assigned(&operands, if is_range { 0 } else { position });
            let value = if is_range { self.ranged(value, position == 0) } else { value };
            self.scopes.declare_if_new(name, value);
        }
        None
    }

    fn expressions(&mut self) -> SmallVec<[Operand; 4]> {
        let mut operands = SmallVec::new();
        while operands.is_empty() || self.eat(Comma) {
            operands.push(self.expression());
        }
        operands
    }
}
