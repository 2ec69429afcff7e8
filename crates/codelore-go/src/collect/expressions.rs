//! Expressions: the names that they use, and the draft of their value.

use codelore_facts::{Draft, Kind, Kinds, LiteralKind, Op, ReferenceKind, Space, Term};
use smallvec::SmallVec;

use super::Parser;
use super::script::Start;
use super::types::ELEMENT;
use crate::lexer::TokenKind::*;

/// An expression that has been read. What follows it may show that it is a type.
#[derive(Clone, Copy)]
pub(super) enum Operand {
    Value(Draft),
    /// A name that may be that of a value, a type or a package.
    Named(Draft),
    /// A type literal, with a value of it.
    Type(Draft),
    /// `name[…]`, with what it is as a type and as a value.
    Indexed {
        name: Draft,
        class: Draft,
        value: Draft,
    },
    /// `x.(type)`, with the value of `x`.
    TypeSwitch(Draft),
}

const UNKNOWN: Operand = Operand::Value(Draft::UNKNOWN);

impl Operand {
    pub(super) fn value(self) -> Draft {
        let (Operand::Value(value)
        | Operand::Named(value)
        | Operand::Type(value)
        | Operand::Indexed { value, .. }
        | Operand::TypeSwitch(value)) = self;
        value
    }
}

impl<'source> Parser<'_, 'source> {
    /// Precedence does not matter here: any comparison makes the whole a truth value, and the
    /// operands of arithmetic are of one type, apart from literals and the counts of shifts.
    pub(super) fn expression(&mut self) -> Operand {
        let (start, first) = (self.start(), self.unary());
        let (end, mut typed, mut is_test) = (self.position, first.value(), false);
        while let operator @ (Star | Bar | Sign | Arithmetic | Shift | Test) = self.current() {
            self.advance();
            let right = self.unary();
            is_test |= operator == Test;
            if operator != Shift && self.is_untyped(typed) {
                typed = right.value();
            }
        }
        if self.position == end {
            return first;
        }
        self.script(|parser| parser.write_operation(start));
        if is_test { Operand::Value(Draft::EXTERNAL) } else { self.another(typed) }
    }

    pub(super) fn value(&mut self) -> Draft {
        self.expression().value()
    }

    pub(super) fn is_untyped(&self, value: Draft) -> bool {
        matches!(self.drafts.node(value), Some(Term::Literal { .. } | Term::External))
    }

    /// Some other value of the same type.
    fn another(&mut self, value: Draft) -> Operand {
        let is_untyped = self.is_untyped(value);
        Operand::Value(if is_untyped { Draft::EXTERNAL } else { self.drafts.instance(value, &[]) })
    }

    /// The value that the name at `position`, of `count` names, gets in `a, b := operands`.
    pub(super) fn assigned(
        &mut self,
        operands: &[Operand],
        position: usize,
        count: usize,
    ) -> Draft {
        if let (&[Operand::Value(of)], Ok(position), 2..) =
            (operands, u8::try_from(position), count)
            && let Some(Term::Call { .. } | Term::Construct { .. }) = self.drafts.node(of)
        {
            return self.drafts.add(Term::Position { of, position });
        }
        operands.get(position).map_or(Draft::UNKNOWN, |operand| operand.value())
    }

    /// A value of the type that an operand names.
    fn instance_of(&mut self, operand: Operand) -> Draft {
        match operand {
            Operand::Named(class) | Operand::Indexed { class, .. } => {
                self.drafts.instance(class, &[])
            }
            _ => operand.value(),
        }
    }

    /// The `a` of `a.b`, if it is no local name.
    pub(super) fn qualifier(&self, member: Draft) -> Option<&'source str> {
        let Term::Member { of, .. } = self.drafts.node(member)? else { return None };
        let Term::Name { name, .. } = self.drafts.node(of)? else { return None };
        Some(name)
    }

    fn unary(&mut self) -> Operand {
        let start = self.start();
        self.nested(UNKNOWN, |parser| match parser.current() {
            Star | Sign | Not => {
                let is_pointer = matches!(parser.text_at(parser.position), "*" | "&");
                parser.advance();
                let operand = parser.unary();
                if is_pointer {
                    return operand;
                }
                parser.script(|parser| parser.write_unary_operation(start));
                parser.another(operand.value())
            }
            Arrow if parser.ahead(1) != Chan => {
                parser.advance();
                let channel = parser.unary().value();
                parser.close(start, Op::Unknown);
                Operand::Value(parser.contents(channel, ELEMENT))
            }
            _ => parser.primary(),
        })
    }

    fn primary(&mut self) -> Operand {
        let (start, first) = (self.start(), self.position);
        let mut operand = self.operand();
        loop {
            operand = match (self.current(), operand) {
                (Dot, _) => self.selector(operand.value(), start),
                (OpenBracket, _) => self.index(operand, start),
                (OpenParenthesis, _) => self.call(operand, start),
                (OpenBrace, Operand::Type(value)) if self.may_be_literal(first) => {
                    self.composite_literal(start, value, Some(first));
                    Operand::Value(value)
                }
                (OpenBrace, Operand::Named(class) | Operand::Indexed { class, .. })
                    if !self.context.is_header =>
                {
                    let (name, literal) = (self.position - 1, self.instance_of(operand));
                    let entries = self.composite_literal(start, literal, Some(first));
                    let value = self.drafts.construct(class, &entries);
                    self.refer(value, ReferenceKind::Call, name);
                    Operand::Value(value)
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
        let start = self.start();
        match self.current() {
            Identifier => self.name(),
            Number | Quoted => {
                self.script(|parser| parser.write_basic_literal(start.position));
                Operand::Value(self.basic_literal())
            }
            OpenParenthesis => self.within(self.context.bracketed(), |parser| {
                parser.bracketed(|parser, _, _| parser.expression())
            }),
            Func if self.ahead(1) == OpenParenthesis => {
                self.advance();
                let signature = self.within(self.context.bracketed(), Self::signature);
                if !self.at(OpenBrace) {
                    self.write_type(start);
                    return Operand::Type(signature.function);
                }
                self.scoped(|parser| parser.function_body(&signature));
                self.close(start, Op::Function);
                Operand::Value(signature.function)
            }
            OpenBracket | Map | Chan | Arrow | Struct | Interface => {
                let value = self.type_value();
                self.write_type(start);
                Operand::Type(value)
            }
            _ => {
                self.expected("an expression");
                self.close(start, Op::Unknown);
                UNKNOWN
            }
        }
    }

    fn name(&mut self) -> Operand {
        let position = self.position;
        self.advance();
        self.script(|parser| parser.write_name(position));
        let named = match (self.text_at(position), self.local(position)) {
            ("_", _) => return UNKNOWN,
            (_, Some(local)) => match self.drafts.node(local) {
                Some(Term::Definition(_)) => local,
                Some(Term::ClassOf(parameter)) => return Operand::Type(parameter),
                _ => return Operand::Value(local),
            },
            ("nil", _) => return Operand::Value(Draft::NOTHING),
            (text @ ("true" | "false"), _) => {
                return Operand::Value(self.drafts.literal(LiteralKind::Boolean, text));
            }
            _ => self.outer_name(position),
        };
        self.mention(named)
    }

    /// Notes the name that was just read, unless a call or a literal of it follows and does that.
    fn mention(&mut self, named: Draft) -> Operand {
        let next = if self.at(OpenBracket) { self.after(self.position) } else { self.position };
        if next > self.position {
            // The call of `name[…]` is noted at its bracket, where no node looks for it.
            let offset = self.tokens[self.position - 1].span.start;
            self.script(|parser| parser.drafts.point_at(offset, named));
        }
        match self.kind_at(next) {
            OpenParenthesis => {}
            OpenBrace if !self.context.is_header => {}
            _ => self.refer(named, ReferenceKind::Mention, self.position - 1),
        }
        Operand::Named(named)
    }

    fn selector(&mut self, of: Draft, start: Start) -> Operand {
        self.advance();
        if self.at(OpenParenthesis) {
            let asserted = self.bracketed(|parser, _, _| {
                if parser.eat(Type) {
                    Operand::TypeSwitch(of)
                } else {
                    Operand::Value(parser.within(parser.context.bracketed(), Self::type_value))
                }
            });
            self.close(start, Op::Sequence);
            return asserted;
        }
        let Some(name) = self.identifier() else { return UNKNOWN };
        self.close_named(start, Op::Member, name);
        let member = self.drafts.member(of, self.text_at(name), Space::Any);
        self.mention(member)
    }

    fn index(&mut self, operand: Operand, start: Start) -> Operand {
        let (mut indices, mut is_slice) = (SmallVec::<[Operand; 2]>::new(), false);
        self.within(self.context.bracketed(), |parser| {
            parser.list(Comma, |parser| {
                if !parser.at(Colon) {
                    indices.push(parser.expression());
                }
                while parser.eat(Colon) {
                    is_slice = true;
                    if !matches!(parser.current(), Colon | CloseBracket) {
                        parser.expression();
                    }
                }
            });
        });
        self.close(start, if is_slice { Op::Unknown } else { Op::Index });
        if is_slice {
            return self.another(operand.value());
        }
        let element = self.contents(operand.value(), ELEMENT);
        let Operand::Named(name) = operand else { return Operand::Value(element) };
        let is_member = matches!(self.drafts.node(name), Some(Term::Member { .. }));
        if is_member && self.qualifier(name).is_none() {
            return Operand::Indexed { name, class: name, value: element };
        }
        // Only the definition tells `handlers[name]` from `Generic[Type]`.
        let arguments: Vec<Draft> = indices.iter().map(|&index| self.instance_of(index)).collect();
        let class = self.drafts.specialized(name, &arguments);
        let kinds =
            Kinds::of(&[Kind::Function, Kind::Struct, Kind::Interface, Kind::Type, Kind::Alias]);
        let generic = self.drafts.add(Term::Only { of: class, kinds });
        Operand::Indexed { name, class, value: self.drafts.add(Term::Otherwise(generic, element)) }
    }

    /// `start` is that of the callee.
    fn call(&mut self, callee: Operand, start: Start) -> Operand {
        let (first, last) = (start.position, self.position - 1);
        let takes_type = first == last && matches!(self.text_at(first), "new" | "make");
        let mut arguments: SmallVec<[Draft; 4]> = SmallVec::new();
        self.within(self.context.bracketed(), |parser| {
            parser.list(Comma, |parser| {
                let (start, argument) = (parser.start(), parser.expression());
                arguments.push(match argument.value() {
                    _ if takes_type && arguments.is_empty() => parser.instance_of(argument),
                    value if parser.eat(Ellipsis) => {
                        parser.close(start, Op::Spread);
                        parser.drafts.add(Term::Spread(value))
                    }
                    value => value,
                });
            });
        });
        self.script(|parser| match callee {
            _ if takes_type => parser.write_allocation(start),
            Operand::Type(_) => parser.close(start, Op::Sequence),
            _ => parser.close(start, Op::Call),
        });
        let named = match callee {
            Operand::Type(value) => return Operand::Value(value),
            Operand::Indexed { name, .. } => name,
            _ => callee.value(),
        };
        // Of the functions from outside, only a generic one can return a type of ours.
        let result = match self.qualifier(named) {
            Some(package) if self.generic_packages.contains(package) => {
                self.drafts.call(callee.value(), &arguments)
            }
            _ => self.drafts.construct(callee.value(), &arguments),
        };
        match callee {
            Operand::Indexed { name, .. } => {
                let call = self.drafts.call(name, &arguments);
                self.refer(call, ReferenceKind::Call, last);
            }
            _ if self.kind_at(last) == Identifier => self.refer(result, ReferenceKind::Call, last),
            _ => {}
        }
        Operand::Value(result)
    }
}
