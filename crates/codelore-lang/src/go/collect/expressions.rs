//! Expressions: the names that they use, and the term of their value.

use super::Parser;
use super::scopes::Local;
use crate::go::details::{Derivation, Shape};
use crate::go::lexer::TokenKind::*;
use crate::go::qualified_name;
use crate::term::{ReferenceKind, Term, TermIndex};

/// An expression that has been read. Most are never asked for their value, so the last step to
/// it is left untaken.
#[derive(Clone, Copy)]
pub(super) enum Operand {
    Value(TermIndex),
    /// A name that may be that of a value, a type or a package.
    Named(TermIndex),
    /// A type literal, with a value of it.
    Type(TermIndex),
    /// A call of this term.
    Call(TermIndex),
    /// An element of this term or, if that is generic, an instantiation.
    Indexed(TermIndex),
    /// `x.(type)`, with the value of `x`.
    TypeSwitch(TermIndex),
}

const UNKNOWN: Operand = Operand::Value(TermIndex::UNKNOWN);
const LITERAL: Operand = Operand::Value(TermIndex::EXTERNAL);

impl Parser<'_, '_> {
    /// Precedence does not matter here: any comparison makes the whole a truth value, and the
    /// operands of arithmetic are of one type, apart from literals and the counts of shifts.
    pub(super) fn expression(&mut self) -> Operand {
        let mut result = self.unary();
        let mut is_test = false;
        while let operator @ (Star | Bar | Sign | Arithmetic | Shift | Test) = self.current() {
            self.advance();
            let right = self.unary();
            is_test |= operator == Test;
            if operator != Shift && matches!(result, Operand::Value(TermIndex::EXTERNAL)) {
                result = right;
            }
        }
        if is_test { LITERAL } else { result }
    }

    pub(super) fn value_of(&mut self, operand: Operand) -> TermIndex {
        match operand {
            Operand::Value(term)
            | Operand::Named(term)
            | Operand::Type(term)
            | Operand::TypeSwitch(term) => term,
            Operand::Call(callee) => self.result_of(callee, 0),
            Operand::Indexed(container) => self.element_of(container),
        }
    }

    /// The value that the name at `position` gets in `a, b := operands`.
    pub(super) fn assigned(&mut self, operands: &[Operand], position: usize) -> TermIndex {
        match (operands, operands.get(position)) {
            (_, Some(&operand)) => self.value_of(operand),
            (&[Operand::Call(callee)], None) => self.result_of(callee, position),
            _ => TermIndex::UNKNOWN,
        }
    }

    fn result_of(&mut self, callee: TermIndex, position: usize) -> TermIndex {
        match (self.contents(callee), u8::try_from(position)) {
            (Some((_, Some(Shape::Results(results)))), _) => {
                *results.of(&self.details.results).get(position).unwrap_or(&TermIndex::UNKNOWN)
            }
            (_, Ok(position)) => {
                let qualifier = qualified_name(self.facts.facts(), callee).map(|it| it.0);
                self.derive(callee, Derivation::Result { position, qualifier })
            }
            _ => TermIndex::UNKNOWN,
        }
    }

    /// A value of the type that an operand names.
    fn instance_of(&mut self, operand: Operand) -> TermIndex {
        match operand {
            Operand::Named(named) => self.facts.term(Term::Instance(named)),
            Operand::Indexed(generic) => {
                let value = self.facts.term(Term::Instance(generic));
                self.derive(value, Derivation::Instantiated)
            }
            _ => self.value_of(operand),
        }
    }

    fn unary(&mut self) -> Operand {
        self.nested(UNKNOWN, |parser| match parser.current() {
            Star | Sign | Not => {
                parser.advance();
                parser.unary()
            }
            Arrow if parser.ahead(1) != Chan => {
                parser.advance();
                let channel = parser.unary();
                Operand::Indexed(parser.value_of(channel))
            }
            _ => parser.primary(),
        })
    }

    fn primary(&mut self) -> Operand {
        let first = self.position;
        let mut operand = self.operand();
        loop {
            operand = match (self.current(), operand) {
                (Dot, _) => self.selector(operand),
                (OpenBracket, _) => self.index(operand),
                (OpenParenthesis, _) => self.call(operand, first),
                (OpenBrace, Operand::Type(value)) if self.may_be_literal(first) => {
                    self.composite_literal(value)
                }
                (OpenBrace, Operand::Named(_) | Operand::Indexed(_)) if !self.context.is_header => {
                    let value = self.instance_of(operand);
                    self.composite_literal(value)
                }
                _ => return operand,
            };
        }
    }

    /// In the header of a statement, only a type that cannot be an expression starts a literal.
    fn may_be_literal(&self, first: usize) -> bool {
        !self.context.is_header || matches!(self.kind_at(first), OpenBracket | Map | Struct)
    }

    fn operand(&mut self) -> Operand {
        match self.current() {
            Identifier => self.name(),
            Number | Quoted => {
                self.advance();
                LITERAL
            }
            OpenParenthesis => self.within(self.context.bracketed(), |parser| {
                parser.bracketed(|parser, _, _| parser.expression())
            }),
            Func if self.ahead(1) == OpenParenthesis => {
                self.advance();
                let signature = self.within(self.context.bracketed(), Self::signature);
                let value = self.function_value(&signature);
                if !self.at(OpenBrace) {
                    return Operand::Type(value);
                }
                self.scoped(|parser| parser.function_body(&signature));
                Operand::Value(value)
            }
            OpenBracket | Map | Chan | Arrow | Struct | Interface => {
                Operand::Type(self.type_value())
            }
            _ => {
                self.expected("an expression");
                UNKNOWN
            }
        }
    }

    fn name(&mut self) -> Operand {
        let position = self.position;
        self.advance();
        let text = self.text_at(position);
        let term = match self.scopes.get(text) {
            _ if text == "_" => return UNKNOWN,
            Some(Local::Value(value)) => return Operand::Value(value),
            Some(Local::TypeParameter(constraint)) => return Operand::Type(constraint),
            Some(Local::Type(definition)) => self.facts.term(Term::Definition(definition)),
            None => self.outer_name(position),
        };
        self.refer(term, self.reference_kind(), position);
        Operand::Named(term)
    }

    /// How the name that was just read is used.
    fn reference_kind(&self) -> ReferenceKind {
        let next = if self.at(OpenBracket) { self.after(self.position) } else { self.position };
        match self.kind_at(next) {
            OpenParenthesis => ReferenceKind::Call,
            OpenBrace if !self.context.is_header => ReferenceKind::Call,
            _ => ReferenceKind::Mention,
        }
    }

    fn selector(&mut self, operand: Operand) -> Operand {
        self.advance();
        if self.at(OpenParenthesis) {
            return self.bracketed(|parser, _, _| {
                if parser.eat(Type) {
                    Operand::TypeSwitch(parser.value_of(operand))
                } else {
                    Operand::Value(parser.within(parser.context.bracketed(), Self::type_value))
                }
            });
        }
        let Some(name) = self.identifier() else { return UNKNOWN };
        let kind = self.reference_kind();
        let mut of = self.value_of(operand);
        if let Some((_, Some(Shape::Record(record)))) = self.contents(of) {
            match self.record_members.get(&(record, self.text_at(name))) {
                // A method of an interface without a name may be any of ours.
                Some(&value) if self.kind_at(record as usize) == Struct => {
                    return Operand::Value(value);
                }
                Some(&value) => {
                    let unbound = self.member(TermIndex::UNKNOWN, name);
                    self.refer(unbound, kind, name);
                    return Operand::Value(value);
                }
                None => of = TermIndex::UNKNOWN,
            }
        }
        if of == TermIndex::UNKNOWN && kind == ReferenceKind::Mention {
            return UNKNOWN;
        }
        let member = self.member(of, name);
        self.refer(member, kind, name);
        Operand::Named(if of == TermIndex::UNKNOWN { of } else { member })
    }

    fn index(&mut self, operand: Operand) -> Operand {
        let mut is_slice = false;
        self.within(self.context.bracketed(), |parser| {
            parser.list(Comma, |parser| {
                if !parser.at(Colon) {
                    parser.expression();
                }
                while parser.eat(Colon) {
                    is_slice = true;
                    if !matches!(parser.current(), Colon | CloseBracket) {
                        parser.expression();
                    }
                }
            });
        });
        if is_slice { operand } else { Operand::Indexed(self.value_of(operand)) }
    }

    /// `first` is the position at which the callee starts.
    fn call(&mut self, callee: Operand, first: usize) -> Operand {
        let is_builtin =
            first + 1 == self.position && matches!(self.text_at(first), "new" | "make" | "append");
        let mut first_argument = None;
        self.within(self.context.bracketed(), |parser| {
            parser.list(Comma, |parser| {
                let argument = parser.expression();
                first_argument.get_or_insert(argument);
                parser.eat(Ellipsis);
            });
        });
        match (callee, first_argument) {
            (Operand::Type(value), _) => Operand::Value(value),
            (Operand::Named(callee), Some(argument)) if is_builtin => {
                let result = match self.text_at(first) {
                    "append" => self.value_of(argument),
                    _ => self.instance_of(argument),
                };
                Operand::Value(self.derive(callee, Derivation::Builtin { result }))
            }
            (Operand::Indexed(callee), _) => Operand::Call(callee),
            _ => Operand::Call(self.value_of(callee)),
        }
    }

    fn composite_literal(&mut self, literal: TermIndex) -> Operand {
        self.nested((), |parser| {
            parser.within(parser.context.bracketed(), |parser| {
                parser.list(Comma, |parser| parser.literal_element(literal));
            });
        });
        Operand::Value(literal)
    }

    fn literal_element(&mut self, literal: TermIndex) {
        if self.at(Identifier) && self.ahead(1) == Colon {
            self.literal_key(literal);
        } else if self.at(OpenBrace) && self.kind_at(self.after(self.position)) == Colon {
            let key = self.ranged(literal, true);
            self.composite_literal(key);
        } else {
            self.literal_value(literal);
        }
        if self.eat(Colon) {
            self.literal_value(literal);
        }
    }

    fn literal_value(&mut self, literal: TermIndex) {
        if self.at(OpenBrace) {
            let element = self.element_of(literal);
            self.composite_literal(element);
        } else {
            self.expression();
        }
    }

    /// Only the literal's type tells whether `name:` is a field or an expression.
    fn literal_key(&mut self, literal: TermIndex) {
        match self.contents(literal) {
            Some((_, Some(Shape::Record(_)))) => {}
            Some(_) => {
                self.name();
                return;
            }
            None => {
                let name = self.name_at(self.position);
                let is_local = self.scopes.get(self.text_at(self.position)).is_some();
                let key = self.derive(literal, Derivation::LiteralKey { name, is_local });
                self.refer(key, ReferenceKind::Mention, self.position);
            }
        }
        self.advance();
    }
}
