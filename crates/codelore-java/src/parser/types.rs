//! Types, type parameters and annotations.

use codelore_facts::{DefinitionIndex, Draft, DraftList, Op, ParameterKind, Space, Term};

use super::{Parser, Values};
use crate::lexer::Token;
use crate::primitives::{ARRAY, Primitive};

/// A type as it is written.
#[derive(Clone, Copy)]
pub(super) struct Type<'source> {
    /// Its last name, without arguments.
    pub(super) name: &'source str,
    /// The class that it names, if it names one.
    pub(super) class: Draft,
    /// The same with its type arguments.
    pub(super) specialized: Draft,
    /// A value of it.
    pub(super) value: Draft,
    pub(super) dimensions: usize,
}

impl Type<'_> {
    const UNKNOWN: Type<'static> = Type {
        name: "",
        class: Draft::UNKNOWN,
        specialized: Draft::UNKNOWN,
        value: Draft::UNKNOWN,
        dimensions: 0,
    };

    /// `val` is Lombok's.
    pub(super) fn is_inferred(&self) -> bool {
        matches!(self.name, "var" | "val")
    }
}

impl<'source> Parser<'_, 'source> {
    pub(super) fn type_use(&mut self) -> Type<'source> {
        let element = self.element_type();
        self.dimensions(element)
    }

    /// Reads `A, B`, of which only the names matter.
    pub(super) fn type_list(&mut self) {
        self.separated(Token::Comma, |parser| {
            parser.type_use();
        });
    }

    /// A type without its `[]`.
    pub(super) fn element_type(&mut self) -> Type<'source> {
        self.annotations();
        match self.current() {
            Token::Name if !(self.at_word("var") && self.peek(1) != Token::Dot) => {
                self.nested(Self::class_type).unwrap_or(Type::UNKNOWN)
            }
            Token::Name | Token::Primitive | Token::Void => {
                let name = self.bump();
                let value =
                    Primitive::named(name).map_or(Draft::UNKNOWN, |known| self.primitive(known));
                Type { name, value, ..Type::UNKNOWN }
            }
            _ => {
                self.expected("a type");
                Type::UNKNOWN
            }
        }
    }

    fn class_type(&mut self) -> Type<'source> {
        let name = self.bump();
        let class = match self.drafts.scopes.latest(name, Space::Type) {
            Some((class, _)) if self.is_local_class(class) => class,
            Some((parameter, _)) => return Type { name, value: parameter, ..Type::UNKNOWN },
            None => self.free_name(name, Space::Type),
        };
        self.rest_of_class_type(name, class)
    }

    /// Any other local type is a type parameter.
    pub(super) fn is_local_class(&self, local: Draft) -> bool {
        matches!(self.drafts.node(local), Some(Term::Definition(_)))
    }

    /// Goes on after a class's first name.
    pub(super) fn rest_of_class_type(
        &mut self,
        mut name: &'source str,
        mut class: Draft,
    ) -> Type<'source> {
        loop {
            self.mention(class);
            let arguments = self.type_arguments();
            if self.next_segment(self.position).is_none() {
                return self.class_with(name, class, &arguments);
            }
            self.bump();
            self.annotations();
            name = self.bump();
            class = self.drafts.member(class, name, Space::Type);
        }
    }

    pub(super) fn class_with(
        &mut self,
        name: &'source str,
        class: Draft,
        arguments: &[Draft],
    ) -> Type<'source> {
        let specialized = self.drafts.specialized(class, arguments);
        let value = self.drafts.add(Term::Instance(specialized));
        Type { name, class, specialized, value, dimensions: 0 }
    }

    /// Reads `A & B` or `A | B`, and gives a value that has the members of each.
    pub(super) fn joined_types(&mut self, separator: Token) -> Draft {
        let mut values = Values::new();
        self.separated(separator, |parser| values.push(parser.type_use().value));
        self.drafts.union(&values)
    }

    /// A value of each argument, if a list of them is next.
    pub(super) fn type_arguments(&mut self) -> Values {
        let mut arguments = Values::new();
        if self.eat(Token::Less) && !self.eat(Token::Greater) {
            self.separated(Token::Comma, |parser| arguments.push(parser.type_argument()));
            self.expect(Token::Greater, "`>`");
        }
        arguments
    }

    fn type_argument(&mut self) -> Draft {
        self.annotations();
        let is_named =
            !self.eat(Token::Question) || self.eat(Token::Extends) || self.eat(Token::Super);
        if is_named { self.type_use().value } else { Draft::UNKNOWN }
    }

    /// Adds the `[]` that are next.
    pub(super) fn dimensions(&mut self, mut written: Type<'source>) -> Type<'source> {
        let end = self.after_dimensions(self.position);
        while self.position < end {
            self.annotations();
            self.bump();
            self.bump();
            written = self.array_of(written);
        }
        written
    }

    pub(super) fn array_of(&mut self, element: Type<'source>) -> Type<'source> {
        let value = self.drafts.standard(ARRAY, &[element.value]);
        Type { value, dimensions: element.dimensions + 1, ..element }
    }

    /// Reads `<T extends A & B, U>` if it is next, and declares its names.
    pub(super) fn type_parameters(&mut self, owner: DefinitionIndex) {
        if !self.at(Token::Less) {
            return;
        }
        self.declare_type_parameters(owner);
        self.bump();
        let mut parameters = Values::new();
        self.separated(Token::Comma, |parser| {
            parser.annotations();
            let name = parser.expect_name().unwrap_or_default();
            let bounds = parser.eat(Token::Extends).then(|| parser.joined_types(Token::Ampersand));
            let bounds = bounds.unwrap_or_default();
            parameters.push(parser.drafts.parameter(name, ParameterKind::Type, bounds));
        });
        self.drafts.typing(owner).type_parameters = self.drafts.list(&parameters);
        self.expect(Token::Greater, "`>`");
    }

    /// A bound may name a later parameter, so all are declared before any is read.
    fn declare_type_parameters(&mut self, owner: DefinitionIndex) {
        let end = self.after_angles(self.position).unwrap_or_default();
        let (mut at, mut depth, mut positions) = (self.position, 0, 0..=u8::MAX);
        while at < end {
            let token = self.token(at);
            depth += i32::from(token == Token::Less) - i32::from(token == Token::Greater);
            at = self.after_annotations(at + 1);
            if depth == 1 && matches!(token, Token::Less | Token::Comma) {
                let term = positions.next().map(|position| Term::TypeParameter { owner, position });
                let (name, value) = (self.text(at), self.drafts.add(term.unwrap_or(Term::Unknown)));
                self.drafts.scopes.bind(name, Space::Type, value);
            }
        }
    }

    /// Reads annotations that are on no definition.
    pub(super) fn annotations(&mut self) {
        let begun = self.begin();
        self.decorators();
        self.discard(begun);
    }

    pub(super) fn decorators(&mut self) -> DraftList {
        let mut annotations = Vec::new();
        while self.at_annotation() {
            annotations.push(self.node(Op::Decorator, Self::annotation).1);
        }
        self.drafts.list(&annotations)
    }

    /// Gives the annotation's simple name, and its class or the call of that.
    pub(super) fn annotation(&mut self) -> (&'source str, Draft) {
        self.bump();
        let begun = self.begin();
        let mut name = self.bump();
        let mut class = self.free_name(name, Space::Type);
        self.mention(class);
        while self.peek(1) == Token::Name && self.eat(Token::Dot) {
            name = self.bump();
            class = self.drafts.member(class, name, Space::Type);
            self.mention(class);
        }
        self.end_class_name(begun);
        if !self.at(Token::OpenParenthesis) {
            return (name, class);
        }
        let mut arguments = Values::new();
        self.parenthesized_list(|parser| {
            if !parser.at(Token::Name) || parser.peek(1) != Token::Assign {
                return arguments.push(parser.initializer());
            }
            let (keyword, first) = (parser.begin(), parser.position);
            let name = parser.bump();
            let element = parser.drafts.member(class, name, Space::Method(0));
            parser.mention(element);
            parser.bump();
            let value = parser.initializer();
            arguments.push(parser.drafts.add(Term::Keyword { name, value }));
            parser.end_named(keyword, Op::Keyword, first);
        });
        self.end(begun, Op::Call);
        (name, self.drafts.construct(class, &arguments))
    }
}
