//! Fields, methods, constructors and initializers.

use codelore_facts::{DefinitionIndex, Draft, Kind, Op, ParameterKind, Term, Visibility};

use super::declarations::Modifiers;
use super::script::Begun;
use super::types::Type;
use super::{Parser, Values};
use crate::lexer::Token;

pub(super) struct Parameter<'source> {
    /// None for the receiver, `this`.
    pub(super) name: Option<&'source str>,
    pub(super) written: Type<'source>,
    pub(super) draft: Draft,
    kind: ParameterKind,
    /// That of its name.
    position: usize,
}

impl<'source> Parser<'_, 'source> {
    /// Reads a member of a class or of a compact source file, or at least one token.
    pub(super) fn member(&mut self) {
        if self.eat(Token::Semicolon) {
            return;
        }
        let mut at = self.after_modifiers(self.position);
        if let Some((kind, name)) = self.type_declaration_at(at) {
            return self.type_declaration(kind, name, false);
        }
        if self.token(at) == Token::OpenBrace {
            self.position = at;
            self.block();
            return;
        }
        if self.token(at) == Token::Less {
            at = self.after_angles(at).map_or(at, |after| self.after_annotations(after));
        }
        let class = self.classes.last();
        if matches!(self.token(at + 1), Token::OpenParenthesis | Token::OpenBrace)
            && class.is_some_and(|class| class.name == self.text(at))
        {
            return self.method(self.text(at), Kind::Constructor);
        }
        let kind = if class.is_some() { Kind::Method } else { Kind::Function };
        match self.after_type(at) {
            Some(name) if self.token(name) == Token::Name => match self.token(name + 1) {
                Token::OpenParenthesis => self.method(self.text(name), kind),
                _ => self.fields(self.text(name)),
            },
            after => {
                self.expected("a declaration");
                self.position = after.unwrap_or(at).max(self.position + 1) - 1;
                self.bump();
                self.last_error = Some(self.position);
            }
        }
    }

    fn method(&mut self, name: &str, kind: Kind) {
        let (definition, begun) = (self.define(name, kind), self.begin());
        self.inside(definition, |parser| {
            let modifiers = parser.modifiers();
            parser.apply_modifiers(definition, modifiers);
            parser.facts.definition_mut(definition).is_test = modifiers.marks_test;
            if modifiers.is_static {
                parser.details.static_methods.push(definition);
            }
            parser.type_parameters(definition);
            parser.annotations();
            let result = (kind != Kind::Constructor).then(|| parser.node(Op::Type, Self::type_use));
            let name_position = parser.position;
            parser.bump();
            let parameters = parser.parameters(definition);
            let result = result.map(|result| parser.dimensions(result));
            let value = result.map_or(Draft::UNKNOWN, |result| result.value);
            parser.set_signature(definition, &parameters, value);
            let is_void = result.is_some_and(|result| result.name == "void");
            if name == "main" && is_void && parser.can_launch(definition) {
                parser.details.main_methods.push(definition);
            }
            if parser.eat(Token::Throws) {
                parser.type_list();
            }
            if parser.eat(Token::Default) {
                parser.node(Op::Default, Self::initializer);
            }
            parser.end_signature(definition, modifiers.start);
            let outer = std::mem::replace(&mut parser.result, value);
            parser.method_body(definition);
            parser.result = outer;
            parser.end_as(begun, Op::Function, name, name_position);
        });
        self.finish(definition);
    }

    fn method_body(&mut self, definition: DefinitionIndex) {
        if !self.at(Token::OpenBrace) {
            if self.expect(Token::Semicolon, "`{` or `;`") || !self.skip_to_body() {
                return;
            }
            self.position -= 1;
        }
        self.body(definition, |parser| {
            parser.block();
        });
    }

    fn can_launch(&self, method: DefinitionIndex) -> bool {
        let facts = self.facts.facts();
        let method = facts.definition(method);
        let tag = method.tag.map(|tag| facts.name(tag));
        method.visibility != Visibility::Private
            && matches!(tag, Some("" | "String[]" | "String..."))
            && self.classes.iter().all(|class| !class.name.is_empty())
    }

    fn parameters(&mut self, method: DefinitionIndex) -> Values {
        // A record's compact constructor takes its components.
        if let Some(record) = self.classes.last().filter(|_| self.at(Token::OpenBrace)) {
            let components = self.drafts.items(record.components).iter();
            return components.copied().take(usize::from(u8::MAX)).collect();
        }
        let (mut parameters, mut tag) = (Values::new(), String::new());
        self.parenthesized_list(|parser| {
            let Parameter { name, written, draft, kind, .. } = parser.parameter();
            let is_variadic = kind == ParameterKind::Rest;
            let Some(name) = name else { return };
            parser.declare(name, written.value);
            tag.extend([if parameters.is_empty() { "" } else { "," }, written.name]);
            tag.extend((usize::from(is_variadic)..written.dimensions).map(|_| "[]"));
            tag.push_str(if is_variadic { "..." } else { "" });
            parameters.push(draft);
        });
        self.facts.definition_mut(method).tag = Some(self.facts.name(&tag));
        parameters
    }

    fn set_signature(&mut self, method: DefinitionIndex, parameters: &[Draft], result: Draft) {
        let count = u8::try_from(parameters.len()).unwrap_or(u8::MAX);
        let arity = match parameters.last().and_then(|&last| self.drafts.node(last)) {
            Some(Term::Parameter { kind: ParameterKind::Rest, .. }) => [count - 1, u8::MAX],
            _ => [count, count],
        };
        self.facts.definition_mut(method).arity = Some(arity);
        self.drafts.typing(method).yields = self.drafts.function(parameters, result);
    }

    pub(super) fn parameter(&mut self) -> Parameter<'source> {
        let begun = self.begin();
        let parameter = self.typed_name();
        match parameter.name {
            Some(_) => self.end_named(begun, Op::Parameter(parameter.kind), parameter.position),
            None => self.discard(begun),
        }
        parameter
    }

    /// Reads a parameter or a record's component.
    pub(super) fn typed_name(&mut self) -> Parameter<'source> {
        self.modifiers();
        let written = self.node(Op::Type, Self::type_use);
        self.annotations();
        let is_variadic = self.eat(Token::Ellipsis);
        while self.at(Token::Name) && self.peek(1) == Token::Dot {
            self.position += 2;
        }
        let position = self.position;
        let name = if self.eat(Token::This) { None } else { self.expect_name() };
        let written = self.dimensions(written);
        let kind = if is_variadic { ParameterKind::Rest } else { ParameterKind::Required };
        let draft = self.drafts.parameter(name.unwrap_or_default(), kind, written.value);
        let written = if is_variadic { self.array_of(written) } else { written };
        Parameter { name, written, draft, kind, position }
    }

    /// In `int a, b;` the first field has the modifiers and the type in its span and signature.
    fn fields(&mut self, first_name: &str) {
        let (mut definition, begun) = (self.define(first_name, Kind::Field), self.begin());
        let (modifiers, written) = self.inside(definition, |parser| {
            (parser.modifiers(), parser.node(Op::Type, Self::type_use))
        });
        let shared = self.written_since(begun);
        self.field(definition, modifiers, written, begun);
        while self.peek(1) == Token::Name && self.eat(Token::Comma) {
            definition = self.define(self.text(self.position), Kind::Field);
            let begun = self.begin();
            self.write_again(&shared);
            self.field(definition, Modifiers { start: self.offset(), ..modifiers }, written, begun);
        }
        self.semicolon();
        self.finish(definition);
    }

    fn field(
        &mut self,
        definition: DefinitionIndex,
        modifiers: Modifiers,
        written: Type<'source>,
        begun: Begun,
    ) {
        let name_position = self.position;
        let kind = match self.from.map(|class| self.kind_of(class)) {
            Some(Kind::Interface) => Kind::Constant,
            _ if modifiers.is_static && modifiers.is_final => Kind::Constant,
            Some(_) => Kind::Field,
            None => Kind::Variable,
        };
        self.apply_modifiers(definition, modifiers);
        self.inside(definition, |parser| {
            parser.mention(written.class);
            parser.bump();
            let declared = parser.dimensions(written).value;
            parser.drafts.typing(definition).yields = declared;
            parser.facts.definition_mut(definition).kind = kind;
            parser.end_signature(definition, modifiers.start);
            if parser.eat(Token::Assign) {
                parser.body(definition, |parser| {
                    let value = parser.node(Op::Default, Self::initializer);
                    parser.want(value, declared);
                    // A path or a key is often named by a constant, whose text tells its type too.
                    if kind == Kind::Constant && written.name == "String" && parser.is_text(value) {
                        parser.drafts.typing(definition).yields = value;
                    }
                });
            }
        });
        let is_of_instance = kind == Kind::Field && !modifiers.is_static;
        self.end_named(
            begun,
            if is_of_instance { Op::InstanceField } else { Op::Field },
            name_position,
        );
        self.finish(definition);
    }
}
