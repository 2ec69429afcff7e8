//! Statements, and the scopes of the variables that they declare.

use codelore_facts::{Draft, Op, ScopeKind, Space};
use smallvec::SmallVec;

use super::expressions::Operand;
use super::{Context, Parser};
use crate::lexer::TokenKind::*;

/// The head of a type switch: `name := subject.(type)`.
#[derive(Clone, Copy)]
struct Guard {
    name: Option<usize>,
    subject: Draft,
}

impl Parser<'_, '_> {
    pub(super) fn statement(&mut self) {
        // Labels have a scope of their own, which nothing outside the function can see.
        while self.at(Identifier) && self.ahead(1) == Colon {
            self.position += 2;
        }
        let start = self.start();
        self.nested((), |parser| match parser.current() {
            Semicolon | CloseBrace => {}
            Var | Const | Type => parser.declaration(),
            OpenBrace => parser.block(),
            If => parser.scoped(Self::if_statement),
            For => parser.scoped(|parser| {
                parser.header();
                parser.block();
                parser.script(|parser| parser.write_loop(start));
            }),
            SwitchOrSelect => {
                parser.scoped(Self::switch_statement);
                parser.close(start, Op::Block);
            }
            Jump => {
                parser.advance();
                parser.eat(Identifier);
            }
            keyword @ (GoOrDefer | Return) => {
                parser.advance();
                if !matches!(parser.current(), Semicolon | CloseBrace) {
                    parser.expressions();
                }
                if keyword == Return {
                    parser.script(|parser| parser.write_return(start));
                }
            }
            _ => {
                parser.simple_statement();
            }
        });
    }

    fn block(&mut self) {
        if self.at(OpenBrace) {
            let start = self.start();
            self.scoped(|parser| parser.list(Semicolon, Self::statement));
            self.close(start, Op::Block);
        } else {
            self.expected("`{`");
        }
    }

    /// A chain of `else if` is read in a loop, as generated code makes very long ones.
    fn if_statement(&mut self) {
        let mut branches = Vec::new();
        while self.at(If) {
            let start = self.start();
            self.header();
            self.script(|parser| parser.open_branch(start, &mut branches));
            self.block();
            if !self.eat(Else) {
                break;
            } else if !self.at(If) {
                self.block();
                break;
            }
        }
        self.close_branches(branches);
    }

    /// Reads a keyword, and the statements between it and its block.
    fn header(&mut self) -> Option<Guard> {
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
        self.drafts.scopes.enter(ScopeKind::Block);
        let mut clause = None;
        self.list(Semicolon, |parser| {
            while matches!(parser.current(), Case | Default) {
                parser.drafts.scopes.leave();
                parser.drafts.scopes.enter(ScopeKind::Block);
                parser.close_case(clause);
                let start = parser.start();
                parser.case(guard);
                parser.script(|parser| clause = Some(parser.open_case(start)));
            }
            parser.statement();
        });
        self.close_case(clause);
        self.drafts.scopes.leave();
    }

    fn case(&mut self, guard: Option<Guard>) {
        let is_default = self.at(Default);
        self.advance();
        if let Some(Guard { name, subject }) = guard {
            let mut value = if is_default { subject } else { self.type_value() };
            while self.eat(Comma) {
                self.type_value();
                value = subject;
            }
            if let Some(name) = name {
                self.declare(name, value);
            }
        } else if !is_default {
            self.simple_statement();
        }
        if !self.eat(Colon) {
            self.expected("`:`");
        }
    }

    fn simple_statement(&mut self) -> Option<Guard> {
        let (first, last) = (self.position, self.last_listed_name());
        match last.map(|last| (last, self.kind_at(last + 1))) {
            Some((_, Define)) => return self.short_declaration(),
            Some((last, Assign | Update | Step)) => {
                (first..=last).step_by(2).for_each(|name| self.forget_literal(name))
            }
            _ => {}
        }
        let start = self.start();
        self.eat(Range);
        if let [Operand::TypeSwitch(subject)] = self.expressions()[..] {
            return Some(Guard { name: None, subject });
        }
        let operator = self.position;
        if self.eat(Assign) || self.eat(Update) || self.eat(Arrow) {
            self.eat(Range);
            self.expressions();
        } else if !self.eat(Step) {
            return None;
        }
        self.script(|parser| parser.write_assignment(start, operator));
        None
    }

    /// A variable that is assigned to keeps its type, but not the literal that it started as.
    fn forget_literal(&mut self, name: usize) {
        let name = self.text_at(name);
        if let Some((value, scope)) = self.drafts.scopes.latest(name, Space::Value)
            && self.is_untyped(value)
        {
            self.drafts.scopes.bind_in(scope, name, Space::Value, Draft::EXTERNAL, false);
        }
    }

    fn short_declaration(&mut self) -> Option<Guard> {
        let (start, mut names, operator) = (self.start(), self.names(), self.position);
        self.script(|parser| names.clone().for_each(|name| parser.write_name(name)));
        self.advance();
        let is_range = self.eat(Range);
        let (operands, count) = (self.expressions(), names.len());
        self.script(|parser| parser.write_assignment(start, operator));
        if let [Operand::TypeSwitch(subject)] = operands[..] {
            return Some(Guard { name: names.next(), subject });
        }
        for (position, name) in names.enumerate() {
            // The headers of an `else if` chain share a scope here, but each declares anew.
            let scopes = &self.drafts.scopes;
            let earlier = scopes.latest_in(scopes.current(), self.text_at(name), Space::Value);
            if earlier.is_some() && !self.context.is_header {
                self.forget_literal(name);
                continue;
            }
            let value = match is_range {
                true => self.ranged(operands[0].value(), position == 0),
                false => self.assigned(&operands, position, count),
            };
            self.declare(name, value);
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
