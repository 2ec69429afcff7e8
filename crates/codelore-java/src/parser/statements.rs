//! Statements, switches and patterns.
//!
//! A rule for a statement tells whether control can reach its end, because the variable of
//! `if (!(o instanceof Cat cat)) return;` stays in scope only if it cannot.

use codelore_facts::{Draft, Kind, Kinds, Op, ScopeKind, Space, Term};

use super::Parser;
use crate::lexer::Token;

pub(super) struct PatternVariable<'source> {
    name: &'source str,
    value: Draft,
    /// It is in scope where its condition has this outcome.
    pub(super) outcome: bool,
}

impl<'source> Parser<'_, 'source> {
    pub(super) fn block(&mut self) -> bool {
        let mut completes = true;
        self.node(Op::Block, |parser| parser.braced(|parser| completes = parser.statement()));
        completes
    }

    /// Reads `{ item… }` as a scope.
    fn braced(&mut self, mut item: impl FnMut(&mut Self)) {
        if !self.expect(Token::OpenBrace, "`{`") {
            return;
        }
        self.drafts.scopes.enter(ScopeKind::Block);
        while !matches!(self.current(), Token::CloseBrace | Token::End) {
            // Where a `}` is missing, the next member of the class shows where it belongs.
            if self.unclosed_braces > 0 && self.at_member() {
                self.unclosed_braces -= 1;
                break;
            }
            let first = self.position;
            item(self);
            if self.position == first {
                self.bump();
            }
        }
        self.drafts.scopes.leave();
        self.expect(Token::CloseBrace, "`}`");
    }

    fn statement(&mut self) -> bool {
        while self.at(Token::Name) && self.peek(1) == Token::Colon {
            self.position += 2;
        }
        self.nested(Self::unlabelled_statement).unwrap_or(true)
    }

    fn unlabelled_statement(&mut self) -> bool {
        match self.current() {
            Token::OpenBrace => return self.block(),
            Token::If => return self.if_statement(),
            Token::Name if self.at_yield() => return self.jump(),
            Token::Return | Token::Throw | Token::Break | Token::Continue => return self.jump(),
            Token::Semicolon => self.semicolon(),
            Token::While => {
                self.bump();
                let bindings = self.condition();
                self.branch(&bindings, true);
                self.assume(&bindings, false);
            }
            Token::Do => {
                self.bump();
                self.scoped(Self::statement);
                self.expect(Token::While, "`while`");
                let bindings = self.condition();
                self.assume(&bindings, false);
                self.semicolon();
            }
            Token::For => self.node(Op::Block, |parser| parser.scoped(Self::for_statement)),
            Token::Try => self.try_statement(),
            Token::Switch => self.switch(),
            Token::Synchronized => {
                self.bump();
                self.condition();
                return self.block();
            }
            Token::Assert => {
                self.bump();
                self.separated(Token::Colon, Self::effect);
                self.semicolon();
            }
            _ => match self.type_declaration_at(self.after_modifiers(self.position)) {
                Some((kind, name)) => self.type_declaration(kind, name, true),
                None => {
                    let count = self.postponed.len();
                    self.variables_or_effect();
                    self.end_postponed(count);
                    self.semicolon();
                }
            },
        }
        true
    }

    fn jump(&mut self) -> bool {
        let (begun, keyword) = (self.begin(), self.bump());
        if matches!(keyword, "break" | "continue") {
            self.eat(Token::Name);
        } else if !self.at(Token::Semicolon) {
            let value = self.scoped(Self::expression);
            match self.drafts.node(self.result) {
                _ if keyword != "return" => {}
                Some(_) => self.want(value, self.result),
                None => self.drafts.fill(self.result, value),
            }
        }
        match keyword {
            "return" => self.end(begun, Op::Return),
            "throw" => self.end(begun, Op::Unknown),
            _ => {}
        }
        self.semicolon();
        false
    }

    /// An expression whose value is of no interest.
    fn effect(&mut self) {
        self.scoped(Self::expression);
    }

    /// Reads `(condition)`, and gives the variables of its patterns.
    fn condition(&mut self) -> Vec<PatternVariable<'source>> {
        self.matched_by(|parser| {
            let begun = parser.begin();
            parser.parenthesized(Self::expression);
            parser.end_as_one(begun, Op::Unknown);
        })
    }

    /// Runs `rule`, and takes the variables of its patterns out of scope.
    fn matched_by(&mut self, rule: impl FnOnce(&mut Self)) -> Vec<PatternVariable<'source>> {
        let count = self.patterns.len();
        self.scoped(|parser| {
            rule(parser);
            parser.patterns.split_off(count)
        })
    }

    /// Declares those of a condition's variables that hold when it has this outcome.
    fn assume(&mut self, bindings: &[PatternVariable<'source>], outcome: bool) {
        for binding in bindings.iter().filter(|binding| binding.outcome == outcome) {
            self.declare(binding.name, binding.value);
        }
    }

    fn branch(&mut self, bindings: &[PatternVariable<'source>], outcome: bool) -> bool {
        self.scoped(|parser| {
            let begun = parser.begin();
            parser.assume(bindings, outcome);
            let completes = parser.statement();
            parser.end_as_one(begun, Op::Sequence);
            completes
        })
    }

    /// A chain of `else if` is read in a loop, since it can be of any length.
    fn if_statement(&mut self) -> bool {
        let (mut any_completes, count) = (false, self.postponed.len());
        let completes = loop {
            self.postpone(self.begin(), Op::If);
            self.bump();
            let bindings = self.condition();
            let then_completes = self.branch(&bindings, true);
            let has_else = self.eat(Token::Else);
            if has_else && !self.at(Token::If) {
                let else_completes = self.branch(&bindings, false);
                if then_completes != else_completes {
                    self.assume(&bindings, then_completes);
                }
                break then_completes || else_completes;
            }
            // What is declared from here on holds only in some of the branches that complete.
            if then_completes && !std::mem::replace(&mut any_completes, true) {
                self.drafts.scopes.enter(ScopeKind::Block);
            }
            self.assume(&bindings, false);
            if !has_else {
                break true;
            }
        };
        self.end_postponed(count);
        if any_completes {
            self.drafts.scopes.leave();
        }
        completes || any_completes
    }

    fn for_statement(&mut self) {
        let count = self.postponed.len();
        self.bump();
        self.parenthesized(|parser| {
            if !parser.at(Token::Semicolon) {
                parser.separated(Token::Comma, Self::variables_or_effect);
            }
            if parser.eat(Token::Semicolon) {
                if !parser.at(Token::Semicolon) {
                    parser.expression();
                }
                parser.semicolon();
                if !parser.at(Token::CloseParenthesis) {
                    parser.separated(Token::Comma, Self::effect);
                }
            }
        });
        self.statement();
        self.end_postponed(count);
    }

    fn variables_or_effect(&mut self) {
        if self.declared_name().is_none() && self.after_modifiers(self.position) == self.position {
            return self.effect();
        }
        self.local_modifiers();
        let shared = self.type_use();
        self.separated(Token::Comma, |parser| {
            let begun = parser.begin();
            let Some(name) = parser.expect_name() else { return };
            parser.leaf(Op::Name);
            let written = parser.dimensions(shared);
            if parser.eat(Token::Colon) {
                parser.postpone(begun, Op::Loop);
                let (all, mut value) = (parser.scoped(Self::expression), written.value);
                if written.is_inferred() {
                    let iterator = parser.drafts.method_result(all, "iterator");
                    value = parser.drafts.method_result(iterator, "next");
                }
                return parser.declare(name, value);
            }
            parser.declare(name, written.value);
            if parser.eat(Token::Assign) {
                let value = parser.scoped(Self::initializer);
                parser.want(value, written.value);
                if written.is_inferred() {
                    parser.declare(name, value);
                }
            } else {
                parser.end(parser.begin(), Op::Nothing);
            }
            parser.end(begun, Op::Declare);
        });
    }

    /// Those of a local variable, which the script has no use for.
    fn local_modifiers(&mut self) {
        let begun = self.begin();
        self.modifiers();
        self.discard(begun);
    }

    fn try_statement(&mut self) {
        self.bump();
        self.scoped(|parser| {
            if parser.at(Token::OpenParenthesis) {
                parser.parenthesized(|parser| {
                    parser.separated(Token::Semicolon, |parser| {
                        if !parser.at(Token::CloseParenthesis) {
                            let count = parser.postponed.len();
                            parser.variables_or_effect();
                            parser.end_postponed(count);
                        }
                    });
                });
            }
            parser.block();
        });
        while self.at(Token::Catch) {
            let begun = self.begin();
            self.scoped(|parser| {
                parser.bump();
                parser.parenthesized(Self::catch_parameter);
                parser.end(begun, Op::Unknown);
                parser.block();
            });
            self.end(begun, Op::If);
        }
        if self.eat(Token::Finally) {
            self.block();
        }
    }

    fn catch_parameter(&mut self) {
        self.local_modifiers();
        let value = self.joined_types(Token::Bar);
        if let Some(name) = self.expect_name() {
            self.declare(name, value);
        }
    }

    /// A switch statement or expression.
    pub(super) fn switch(&mut self) {
        let (whole, count) = (self.begin(), self.postponed.len());
        self.bump();
        let selector = self.parenthesized(|parser| parser.scoped(Self::expression));
        self.end(whole, Op::Unknown);
        self.braced(|parser| {
            if !matches!(parser.current(), Token::Case | Token::Default) {
                parser.statement();
                return;
            }
            parser.end_postponed(count);
            let case = parser.begin();
            let bindings = parser.matched_by(|parser| {
                if parser.bump() == "case" {
                    parser.separated(Token::Comma, |parser| parser.case_label(selector));
                    if parser.eat_word("when") {
                        parser.operation(false);
                    }
                }
            });
            parser.end(case, Op::Unknown);
            parser.postpone(case, Op::If);
            parser.postpone(parser.begin(), Op::Sequence);
            if !parser.eat(Token::Arrow) {
                parser.expect(Token::Colon, "`:` or `->`");
                return parser.assume(&bindings, true);
            }
            parser.scoped(|parser| {
                parser.assume(&bindings, true);
                if matches!(parser.current(), Token::OpenBrace | Token::Throw) {
                    parser.statement();
                } else {
                    parser.expression();
                    parser.semicolon();
                }
            });
        });
        self.end_postponed(count);
        self.end(whole, Op::Either);
    }

    fn case_label(&mut self, selector: Draft) {
        let is_lone_name = self.at(Token::Name)
            && matches!(self.peek(1), Token::Comma | Token::Colon | Token::Arrow);
        let name = self.text(self.position);
        if is_lone_name && self.drafts.scopes.latest(name, Space::Value).is_none() {
            self.bump();
            // In a switch on an enum, a label is one of its constants and needs no import.
            let of = self.drafts.member(selector, name, Space::Field);
            let constant = self.drafts.add(Term::Only { of, kinds: Kinds::of(&[Kind::Variant]) });
            let field = self.free_name(name, Space::Field);
            let label = self.drafts.add(Term::Otherwise(constant, field));
            self.mention(label);
        } else if self.at_pattern() {
            self.pattern();
        } else if !self.eat(Token::Default) {
            self.operation(false);
        }
    }

    /// A type or record pattern, or the plain type after an `instanceof`.
    pub(super) fn pattern(&mut self) {
        if self.eat_word("_") {
            return;
        }
        self.local_modifiers();
        let written = self.type_use();
        if self.at(Token::OpenParenthesis) {
            self.nested(|parser| parser.parenthesized_list(Self::pattern));
        } else if self.at(Token::Name) {
            let name = self.bump();
            self.declare(name, written.value);
            self.patterns.push(PatternVariable { name, value: written.value, outcome: true });
        }
    }
}
