//! Calls of methods and constructors, references to them, and lambdas.
//!
//! The types of a lambda's parameters come from where it stands, which is read only after it. So it
//! leaves a slot open, and so does a call that takes it. Whatever takes their value fills that in.

use codelore_facts::{Draft, LiteralKind, Op, ParameterKind, ReferenceKind, Space, Term};

use super::script::Begun;
use super::{OpenClass, Parser, Values};
use crate::lexer::Token;
use crate::primitives::Primitive;

#[derive(Default)]
pub(super) struct Arguments {
    values: Values,
    /// The position of each that waits for the type that is wanted of it, and the slot for that.
    untyped: Vec<(usize, Draft)>,
}

impl Arguments {
    fn space(&self) -> Space {
        Space::Method(u8::try_from(self.values.len()).unwrap_or(u8::MAX))
    }
}

impl<'source> Parser<'_, 'source> {
    /// Reads `name(arguments)`. The call starts at `begun`, with its receiver.
    pub(super) fn call(
        &mut self,
        receiver: Option<Draft>,
        type_arguments: &[Draft],
        begun: Begun,
    ) -> Draft {
        let offset = self.offset();
        let name = self.bump();
        self.end_named(begun, receiver.map_or(Op::Name, |_| Op::Member), self.position - 1);
        let arguments = self.arguments();
        self.end(begun, Op::Call);
        let overloads = match receiver {
            Some(receiver) => self.drafts.member(receiver, name, arguments.space()),
            None => self.free_name(name, arguments.space()),
        };
        let callee = self.drafts.specialized(overloads, type_arguments);
        let call = self.call_of(callee, &arguments, offset);
        // Every value has these, even one of which nothing else is known.
        match (name, arguments.values.len()) {
            ("toString", 0) => self.drafts.literal(LiteralKind::SomeText, ""),
            ("getClass", 0) => self.drafts.standard("Class", &[]),
            ("hashCode", 0) => self.primitive(Primitive::Int),
            ("equals", 1) => self.primitive(Primitive::Boolean),
            _ => call,
        }
    }

    fn call_of(&mut self, callee: Draft, arguments: &Arguments, offset: u32) -> Draft {
        let call = self.drafts.call(callee, &arguments.values);
        self.drafts.refer(self.from, call, ReferenceKind::Call, offset);
        if !arguments.untyped.is_empty() {
            let result = self.drafts.slot();
            for &(position, slot) in &arguments.untyped {
                let count = match self.drafts.node(arguments.values[position]) {
                    Some(Term::Function { parameters, .. }) => {
                        Some(self.drafts.items(parameters).len())
                    }
                    _ => None,
                };
                let wanted =
                    self.drafts.expected(callee, &arguments.values[..position], count, result);
                self.drafts.declare(slot, wanted);
            }
            self.untyped = Some((call, result));
        }
        call
    }

    pub(super) fn arguments(&mut self) -> Arguments {
        let mut arguments = Arguments::default();
        self.parenthesized_list(|parser| {
            let value = parser.scoped(Self::expression);
            if let Some(slot) = parser.slot_of(value) {
                arguments.untyped.push((arguments.values.len(), slot));
            }
            arguments.values.push(value);
        });
        arguments
    }

    fn slot_of(&mut self, value: Draft) -> Option<Draft> {
        self.untyped.take_if(|(untyped, _)| *untyped == value).map(|(_, slot)| slot)
    }

    /// Says which type is wanted of the expression that was just read.
    pub(super) fn want(&mut self, value: Draft, wanted: Draft) {
        if let Some(slot) = self.slot_of(value) {
            self.drafts.declare(slot, wanted);
        }
    }

    pub(super) fn lambda(&mut self) -> Draft {
        let (function, mut parameters) = (self.drafts.slot(), Values::new());
        let (result, begun) = (self.drafts.slot(), self.begin());
        let outer = std::mem::replace(&mut self.result, result);
        self.scoped(|parser| {
            let mut parameter = |parser: &mut Self| {
                parameters.push(parser.lambda_parameter(function, parameters.len()))
            };
            if parser.at(Token::Name) {
                parameter(parser);
            } else {
                parser.parenthesized_list(parameter);
            }
            parser.expect(Token::Arrow, "`->`");
            if parser.at(Token::OpenBrace) {
                parser.block();
            } else {
                let value = parser.node(Op::Return, Self::expression);
                parser.drafts.fill(result, value);
            }
        });
        self.end(begun, Op::Function);
        self.result = outer;
        let lambda = self.drafts.function(&parameters, result);
        self.untyped = parameters.contains(&Draft::UNKNOWN).then_some((lambda, function));
        lambda
    }

    /// Declares the parameter that is next, and gives its type if that is written.
    fn lambda_parameter(&mut self, function: Draft, position: usize) -> Draft {
        if self.peek(1) == Token::Name {
            self.eat_word("var");
        }
        if matches!(self.peek(1), Token::Comma | Token::CloseParenthesis | Token::Arrow) {
            let position = u8::try_from(position).unwrap_or(u8::MAX);
            let value = self.drafts.add(Term::ParameterOf { function, position });
            self.expect_name().into_iter().for_each(|name| self.declare(name, value));
            self.leaf(Op::Parameter(ParameterKind::Required));
            return Draft::UNKNOWN;
        }
        let parameter = self.parameter();
        parameter.name.into_iter().for_each(|name| self.declare(name, parameter.written.value));
        parameter.written.value
    }

    /// A constructor is the member that has the name of its class.
    pub(super) fn call_constructor(
        &mut self,
        class: Draft,
        name: &'source str,
        arguments: &Arguments,
        offset: u32,
    ) {
        let overloads = self.drafts.member(class, name, arguments.space());
        self.call_of(overloads, arguments, offset);
    }

    /// Reads `this` or `super`, as a value or as the call of a constructor.
    pub(super) fn this_or_super(&mut self) -> Draft {
        let (begun, first) = (self.begin(), self.position);
        let (offset, is_this) = (self.offset(), self.eat(Token::This));
        if !is_this && !self.expect(Token::Super, "`this` or `super`") {
            return Draft::UNKNOWN;
        }
        let Some(&class) = self.classes.last() else { return Draft::UNKNOWN };
        self.leaf(if is_this { Op::Name } else { Op::Super });
        if !self.at(Token::OpenParenthesis) {
            return if is_this { self.type_of(class).value } else { self.superclass_of(class) };
        }
        if is_this {
            self.end_as(begun, Op::Member, class.name, first);
        }
        let arguments = self.arguments();
        self.end(begun, Op::Call);
        let target =
            if is_this { Some((self.type_of(class).class, class.name)) } else { class.superclass };
        if let Some((class, name)) = target {
            self.call_constructor(class, name, &arguments, offset);
        }
        Draft::UNKNOWN
    }

    pub(super) fn superclass_of(&mut self, class: OpenClass<'_>) -> Draft {
        self.drafts.instance(class.superclass.map_or(Draft::EXTERNAL, |(class, _)| class), &[])
    }

    /// Reads `new …`. After `outer.`, the class is a member of that value's.
    pub(super) fn creation(&mut self, outer: Option<Draft>) -> Draft {
        let (first, offset, begun) = (self.position, self.offset(), self.begin());
        self.bump();
        self.type_arguments();
        self.annotations();
        let name = self.begin();
        let mut written = match outer {
            Some(outer) if self.at(Token::Name) => {
                let name = self.bump();
                let class = self.drafts.member(outer, name, Space::Type);
                self.rest_of_class_type(name, class)
            }
            _ => self.element_type(),
        };
        self.annotations();
        if self.at(Token::OpenBracket) {
            while self.eat(Token::OpenBracket) {
                if !self.at(Token::CloseBracket) {
                    self.expression();
                }
                self.expect(Token::CloseBracket, "`]`");
                self.annotations();
                written = self.array_of(written);
            }
            if self.at(Token::OpenBrace) {
                self.initializer();
            } else {
                self.end(begun, Op::Unknown);
            }
            return written.value;
        }
        self.end_class_name(name);
        let has_diamond = self.token(self.position.saturating_sub(2)) == Token::Less;
        let arguments = self.arguments();
        let creation = self.drafts.construct(written.specialized, &arguments.values);
        self.drafts.refer(self.from, creation, ReferenceKind::Call, offset);
        self.call_constructor(written.specialized, written.name, &arguments, offset);
        let mut value = if has_diamond { creation } else { written.value };
        if self.at(Token::OpenBrace) {
            value = self.anonymous_class(written, first);
            self.swap_in_class(begun);
        }
        self.end(begun, Op::Call);
        value
    }

    /// What follows `of::`. It gives no arguments, so it names every overload.
    pub(super) fn method_reference(&mut self, of: Draft, begun: Begun) -> Draft {
        let class_name = self.text(self.position.saturating_sub(2));
        self.type_arguments();
        let (offset, is_creation) = (self.offset(), self.eat(Token::New));
        let name = if is_creation { Some(class_name) } else { self.expect_name() };
        let Some(name) = name else { return Draft::UNKNOWN };
        if !is_creation {
            self.end_named(begun, Op::Member, self.position - 1);
        }
        let overloads = self.drafts.member(of, name, Space::Any);
        self.drafts.refer(self.from, overloads, ReferenceKind::Call, offset);
        let arguments = self.drafts.add(Term::Spread(Draft::UNKNOWN));
        let result = self.drafts.call(if is_creation { of } else { overloads }, &[arguments]);
        let parameters = self.drafts.parameter("", ParameterKind::Rest, Draft::UNKNOWN);
        self.drafts.function(&[parameters], result)
    }
}
