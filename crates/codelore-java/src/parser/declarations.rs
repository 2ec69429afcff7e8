//! Classes, interfaces, enums and records, and what all declarations share.

use codelore_facts::{
    Definition, DefinitionIndex, Draft, DraftList, Kind, Op, ScopeKind, Space, Span, Term,
    Visibility,
};

use super::calls::Arguments;
use super::types::Type;
use super::{OpenClass, Parser, Values};
use crate::lexer::Token;

#[derive(Clone, Copy, Default)]
pub(super) struct Modifiers {
    pub(super) access: Option<Token>,
    pub(super) is_static: bool,
    pub(super) is_final: bool,
    pub(super) marks_test: bool,
    pub(super) annotations: DraftList,
    /// Where the first thing that is no annotation starts.
    pub(super) start: u32,
}

impl<'source> Parser<'_, 'source> {
    /// Adds the definition that starts at the next token, so that its header can refer from it.
    pub(super) fn define(&mut self, name: &str, kind: Kind) -> DefinitionIndex {
        let doc = self.doc_before(self.position);
        let start = doc.map_or(self.offset(), |doc| doc.start);
        let definition = Definition::new(self.facts.name(name), kind, Span::new(start, start));
        self.facts.define(Definition { parent: self.from, doc, ..definition })
    }

    /// Ends a definition with the last token that was read.
    pub(super) fn finish(&mut self, index: DefinitionIndex) {
        let span = self.span_from(self.facts.facts().definition(index).span.start);
        self.facts.definition_mut(index).span = span;
    }

    pub(super) fn end_signature(&mut self, index: DefinitionIndex, start: u32) {
        self.facts.definition_mut(index).signature = self.span_from(start);
    }

    /// Runs `rule`, and makes what it reads the body of a definition.
    pub(super) fn body(&mut self, index: DefinitionIndex, rule: impl FnOnce(&mut Self)) {
        let (first, start) = (self.position, self.offset());
        rule(self);
        if self.position > first {
            self.facts.definition_mut(index).body = Some(self.span_from(start));
        }
    }

    pub(super) fn modifiers(&mut self) -> Modifiers {
        let mut modifiers = Modifiers::default();
        let (mut start, mut annotations) = (None, Vec::new());
        loop {
            if self.at_annotation() {
                let (name, annotation) = self.node(Op::Decorator, Self::annotation);
                annotations.push(annotation);
                match name {
                    "TestFactory" | "TestTemplate" | "Theory" => modifiers.marks_test = true,
                    // Projects make their own from JUnit's, and name them alike.
                    _ if name.ends_with("Test") => modifiers.marks_test = true,
                    "SpringBootApplication" => self.details.is_spring_application = true,
                    _ => {}
                }
                continue;
            }
            modifiers.start = *start.get_or_insert(self.offset());
            let Some(length) = self.modifier_length(self.position) else {
                return Modifiers { annotations: self.drafts.list(&annotations), ..modifiers };
            };
            match self.current() {
                Token::Public | Token::Protected | Token::Private => {
                    modifiers.access = Some(self.current());
                }
                Token::Static => modifiers.is_static = true,
                Token::Final => modifiers.is_final = true,
                _ => {}
            }
            self.write_modifier();
            self.position += length;
        }
    }

    pub(super) fn kind_of(&self, index: DefinitionIndex) -> Kind {
        self.facts.facts().definition(index).kind
    }

    pub(super) fn apply_modifiers(&mut self, index: DefinitionIndex, modifiers: Modifiers) {
        let parent = self.facts.facts().definition(index).parent;
        let class = self.classes.last().map(|class| class.definition);
        let is_constructor = self.kind_of(index) == Kind::Constructor;
        let visibility = match (modifiers.access, parent.map(|parent| self.kind_of(parent))) {
            (Some(Token::Public), _) => Visibility::Public,
            (Some(Token::Protected), _) => {
                self.details.protected.push(index);
                Visibility::Internal
            }
            (Some(_), _) => Visibility::Private,
            _ if parent != class => Visibility::Private,
            (_, Some(Kind::Interface)) => Visibility::Public,
            (_, Some(Kind::Enum)) if is_constructor => Visibility::Private,
            _ => Visibility::Internal,
        };
        self.facts.definition_mut(index).visibility = visibility;
        self.drafts.typing(index).decorators = modifiers.annotations;
    }

    /// Reads a type's declaration, whose name is at `name_position`.
    pub(super) fn type_declaration(&mut self, kind: Kind, name_position: usize, is_local: bool) {
        let (first, name) = (self.position, self.text(name_position));
        let (definition, begun) = (self.define(name, kind), self.begin());
        if is_local {
            let class = self.drafts.definition(definition);
            self.drafts.scopes.bind(name, Space::Type, class);
        }
        self.inside(definition, |parser| {
            let modifiers = parser.modifiers();
            parser.apply_modifiers(definition, modifiers);
            parser.position = parser.position.max(name_position + 1);
            parser.type_parameters(definition);
            let mut class =
                OpenClass { definition, name, superclass: None, components: DraftList::default() };
            if parser.at(Token::OpenParenthesis) {
                let mut components = Values::new();
                parser.classes.push(class);
                parser.parenthesized_list(|parser| components.extend(parser.record_component()));
                parser.classes.pop();
                class.components = parser.drafts.list(&components);
            }
            let mut bases = Values::new();
            while matches!(parser.current(), Token::Extends | Token::Implements) {
                let is_superclass = parser.bump() == "extends" && kind == Kind::Class;
                parser.separated(Token::Comma, |parser| {
                    let begun = parser.begin();
                    let base = parser.type_use();
                    parser.end_class_name(begun);
                    parser.end(begun, Op::Base);
                    bases.push(base.specialized);
                    if is_superclass {
                        class.superclass = Some((base.specialized, base.name));
                    }
                });
            }
            if kind == Kind::Enum {
                let (base, own) =
                    (parser.drafts.add(Term::Standard("Enum")), parser.type_of(class));
                bases.push(parser.drafts.specialized(base, &[own.value]));
            }
            parser.drafts.typing(definition).bases = parser.drafts.list(&bases);
            if parser.eat_word("permits") {
                parser.type_list();
            }
            parser.end_signature(definition, modifiers.start);
            parser.class_body(class, first);
        });
        self.end_named(begun, Op::Class, name_position);
    }

    pub(super) fn type_of(&mut self, class: OpenClass<'source>) -> Type<'source> {
        let definition = self.drafts.definition(class.definition);
        self.class_with(class.name, definition, &[])
    }

    /// A component is one definition that stands for both its field and its accessor.
    fn record_component(&mut self) -> Option<Draft> {
        let name = self.after_type(self.position).map(|at| self.after_annotations(at));
        let name = name.map(|at| at + usize::from(self.token(at) == Token::Ellipsis));
        let Some(name) = name.filter(|&name| self.token(name) == Token::Name) else {
            self.expected("a component");
            return None;
        };
        let (definition, begun) = (self.define(self.text(name), Kind::Property), self.begin());
        let parameter = self.inside(definition, |parser| {
            parser.drafts.typing(definition).decorators = parser.decorators();
            let start = parser.offset();
            let parameter = parser.typed_name();
            parser.end_signature(definition, start);
            parameter
        });
        self.drafts.typing(definition).yields = parameter.written.value;
        self.facts.definition_mut(definition).arity = Some([0, 0]);
        self.end_named(begun, Op::InstanceField, name);
        self.finish(definition);
        Some(parameter.draft)
    }

    /// Reads the body after `new Base(…)`, which starts at `first`. The hyphen keeps the name
    /// that it is given from ever being looked up.
    pub(super) fn anonymous_class(&mut self, base: Type<'source>, first: usize) -> Draft {
        let signature = self.span_from(self.lexeme(first).span.start);
        let (text, begun, brace) = (format!("new-{}", base.name), self.begin(), self.position);
        let name = self.facts.name(&text);
        let definition = self.facts.define(Definition {
            parent: self.from,
            visibility: Visibility::Private,
            ..Definition::new(name, Kind::Class, signature)
        });
        self.drafts.typing(definition).bases = self.drafts.list(&[base.specialized]);
        let superclass = Some((base.specialized, base.name));
        let class =
            OpenClass { definition, name: "", superclass, components: DraftList::default() };
        self.inside(definition, |parser| parser.class_body(class, first));
        self.end_as(begun, Op::Class, &text, brace);
        self.type_of(class).value
    }

    fn class_body(&mut self, class: OpenClass<'source>, first: usize) {
        self.classes.push(class);
        self.drafts.scopes.enter(ScopeKind::Class);
        self.body(class.definition, |parser| {
            parser.nested(|parser| parser.members(class, first));
        });
        self.drafts.scopes.leave();
        self.classes.pop();
        self.finish(class.definition);
        if self.kind_of(class.definition) == Kind::Interface {
            self.note_function_type(class.definition);
        }
    }

    /// A value of an interface with one abstract method is also a function with that signature.
    fn note_function_type(&mut self, interface: DefinitionIndex) {
        let facts = self.facts.facts();
        let later = (interface.0..).zip(&facts.definitions[interface.0 as usize..]);
        let methods = later.filter(|(_, member)| {
            (member.parent, member.kind, member.body) == (Some(interface), Kind::Method, None)
                && !matches!(facts.name(member.name), "equals" | "hashCode" | "toString")
        });
        if let [(only, _)] = methods.take(2).collect::<Vec<_>>()[..] {
            self.drafts.typing(interface).yields = self.drafts.typing(DefinitionIndex(only)).yields;
        }
    }

    fn members(&mut self, class: OpenClass<'source>, first: usize) {
        if !self.expect(Token::OpenBrace, "`{`") && !self.skip_to_body() {
            return;
        }
        if self.kind_of(class.definition) == Kind::Enum {
            self.enum_constants(class);
        }
        loop {
            match self.current() {
                Token::CloseBrace if self.is_stray_brace(first) => {
                    self.expected("a member");
                    self.unclosed_braces += 1;
                    self.bump();
                }
                Token::CloseBrace | Token::End => break,
                _ => self.member(),
            }
        }
        self.expect(Token::CloseBrace, "`}`");
    }

    /// Skips the rest of a broken header, and tells whether a `{` ends it.
    pub(super) fn skip_to_body(&mut self) -> bool {
        use Token::{CloseBrace, End, OpenBrace, Private, Protected, Public, Semicolon};
        while !matches!(
            self.current(),
            OpenBrace | CloseBrace | Semicolon | Public | Protected | Private | End
        ) {
            self.bump();
        }
        self.eat(OpenBrace)
    }

    /// Where there are too many `}`, one that is indented deeper than its class does not end it.
    fn is_stray_brace(&self, first_of_class: usize) -> bool {
        self.unclosed_braces < 0
            && self.indentation(first_of_class).is_some_and(|class| {
                self.indentation(self.position).is_none_or(|brace| brace > class)
            })
    }

    fn enum_constants(&mut self, class: OpenClass<'source>) {
        let enumeration = self.type_of(class);
        loop {
            let name = self.after_annotations(self.position);
            if self.token(name) == Token::Name {
                self.enum_constant(self.text(name), enumeration);
            }
            if !self.eat(Token::Comma) {
                break;
            }
        }
        if !self.at(Token::CloseBrace) {
            self.semicolon();
        }
    }

    fn enum_constant(&mut self, name: &str, enumeration: Type<'source>) {
        let (definition, begun) = (self.define(name, Kind::Variant), self.begin());
        self.drafts.typing(definition).yields = enumeration.value;
        self.inside(definition, |parser| {
            parser.drafts.typing(definition).decorators = parser.decorators();
            let (first, start) = (parser.position, parser.offset());
            parser.bump();
            parser.end_signature(definition, start);
            parser.body(definition, |parser| {
                let has_arguments = parser.at(Token::OpenParenthesis);
                let arguments = if has_arguments {
                    parser.constant_arguments(enumeration)
                } else {
                    Arguments::default()
                };
                parser.call_constructor(enumeration.class, enumeration.name, &arguments, start);
                if parser.at(Token::OpenBrace) {
                    parser.anonymous_class(enumeration, first);
                }
            });
            parser.end_named(begun, Op::Field, first);
        });
        self.finish(definition);
    }

    fn constant_arguments(&mut self, enumeration: Type<'source>) -> Arguments {
        let begun = self.begin();
        self.write_unnamed_class(enumeration.class, enumeration.name, self.position);
        let arguments = self.arguments();
        self.end(begun, Op::Call);
        self.end(begun, Op::Default);
        arguments
    }
}
