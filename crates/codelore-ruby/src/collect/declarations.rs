//! Classes, modules, methods and constants.

use codelore_facts::{
    Definition, DefinitionIndex, Draft, Kind, ParameterKind, ReferenceKind, Scope, ScopeKind,
    Space, Span, Visibility,
};

use super::{Collector, Node, Position, arguments, is_constant, word};
use crate::details::{Part, Tie};

/// The comments that speak to tools.
const DIRECTIVES: [&str; 7] =
    ["frozen_string_literal", "rubocop:", "typed:", "encoding:", "coding:", "!", "-*-"];

impl<'source> Collector<'_, '_, 'source> {
    pub(super) fn class(&mut self, node: Node<'_, 'source>) {
        let Some(name) = node.field("name") else { return };
        let superclass = node.field("superclass").and_then(|it| it.children().next());
        let body = || node.field("body").into_iter().flat_map(Node::children);
        let only_nests = superclass.is_none()
            && body().next().is_some()
            && body().all(|it| matches!(it.kind(), "class" | "module"));
        let kind = match node.kind() {
            "class" => Kind::Class,
            _ if body().any(|it| it.kind() == "method") => Kind::Trait,
            _ => Kind::Module,
        };
        let last = name.field("name").unwrap_or(name).text();
        let index = (!only_nests)
            .then(|| self.define(node, last, kind, node.field("superclass").or(Some(name))));
        let mut part = Part::new(name.text(), self.at.scope, index);
        part.ties.extend(
            superclass
                .filter(|it| is_constant(*it))
                .map(|it| (Tie::Superclass, it.text().to_owned())),
        );
        let inside = index.or(self.at.inside);
        let outer = std::mem::replace(&mut self.at.inside, inside);
        let parent = superclass.map(|it| self.value(it));
        self.at.inside = outer;
        let scope = Scope(self.details.parts.len() as u32);
        self.details.parts.push(part);
        let at = Position {
            scope,
            inside,
            is_class_side: true,
            defines_own: false,
            visibility: Visibility::Public,
            method: None,
            result: None,
        };
        self.within(at, ScopeKind::Isolated, |this| this.value_of(node.field("body")));
        // What is included last is looked at first.
        let includes = body().filter(|it| {
            it.field("method").is_some_and(|it| matches!(it.text(), "include" | "prepend"))
        });
        let mut bases = Vec::from_iter(
            includes
                .flat_map(arguments)
                .filter(|it| is_constant(*it))
                .map(|it| self.drafts.name(it.text(), Space::Type, scope)),
        );
        bases.reverse();
        bases.extend(parent);
        index
            .into_iter()
            .for_each(|index| self.drafts.typing(index).bases = self.drafts.list(&bases));
    }

    /// The body of `class << self` or of `class_methods do`.
    pub(super) fn own_methods(&mut self, body: Option<Node<'_, 'source>>) {
        let at = Position { defines_own: true, visibility: Visibility::Public, ..self.at };
        self.within(at, ScopeKind::Isolated, |this| this.value_of(body));
    }

    pub(super) fn method(&mut self, node: Node<'_, 'source>, visibility: Visibility) {
        let Some(name) = node.field("name") else { return };
        let (object, text) = (node.field("object"), name.text());
        let is_own = object.is_some() || self.at.defines_own;
        let kind = match self.at.scope {
            Scope::FILE => Kind::Function,
            _ if text == "initialize" => Kind::Constructor,
            _ => Kind::Method,
        };
        let index = self.define(node, text, kind, node.field("parameters").or(Some(name)));
        let is_test = text.starts_with("test_") && crate::is_named_test(self.path);
        let tag = is_own.then(|| self.facts.name("self"));
        let definition = self.facts.definition_mut(index);
        (definition.is_test, definition.tag) = (is_test, tag);
        definition.visibility = if object.is_some() { Visibility::Public } else { visibility };
        // One that is given to a single object is not its class's.
        object.into_iter().for_each(|it| _ = self.value(it));
        if object.is_none_or(|it| it.kind() == "self" || it.text() == self.part().name) {
            self.part().methods.push((index, is_own));
        }
        let result = self.drafts.slot();
        let at = Position {
            inside: Some(index),
            is_class_side: is_own,
            method: Some(text),
            result: Some(result),
            ..self.at
        };
        self.drafts.typing(index).yields =
            self.within(at, ScopeKind::Isolated, |this| this.callable(node, result));
    }

    pub(super) fn callable(&mut self, node: Node<'_, 'source>, result: Draft) -> Draft {
        let written = node.field("parameters").into_iter().flat_map(Node::children);
        let parameters = Vec::from_iter(written.map(|parameter| {
            let (name, default) =
                (parameter.field("name").unwrap_or(parameter), parameter.field("value"));
            self.value_of(default);
            match name.kind() {
                "identifier" => self.drafts.scopes.bind(name.text(), Space::Value, Draft::UNKNOWN),
                _ => self.assign(name, Draft::UNKNOWN),
            }
            let kind = match parameter.kind() {
                "identifier" | "destructured_parameter" => ParameterKind::Required,
                "splat_parameter" | "forward_parameter" => ParameterKind::Rest,
                _ => ParameterKind::Optional,
            };
            self.drafts.parameter(name.text(), kind, Draft::UNKNOWN)
        }));
        let last = self.value_of(node.field("body"));
        self.drafts.fill(result, last);
        self.drafts.function(&parameters, result)
    }

    /// Those that `attr_reader`, `scope` and their kin make. Gives whether the call is one of these.
    pub(super) fn made_methods(&mut self, call: Node<'_, 'source>, maker: &str) -> bool {
        let count = match maker {
            "attr_reader" | "attr_writer" | "attr_accessor" | "delegate" => usize::MAX,
            "alias_method" => {
                self.alias(call, arguments(call).next(), arguments(call).nth(1));
                return false;
            }
            "define_method"
            | "scope"
            | "belongs_to"
            | "has_one"
            | "has_many"
            | "has_and_belongs_to_many" => 1,
            _ => return false,
        };
        let is_own = self.at.defines_own || maker == "scope";
        for name in
            arguments(call).take(count).filter(|it| it.kind() == "simple_symbol").filter_map(word)
        {
            let own_name = if maker == "attr_writer" { self.setter_name(name) } else { name };
            let index = self.define(call, own_name, Kind::Method, call.field("arguments"));
            self.facts.definition_mut(index).visibility = self.at.visibility;
            self.part().methods.push((index, is_own));
            let result =
                if maker == "attr_reader" { self.variable(name, is_own) } else { Draft::UNKNOWN };
            self.drafts.typing(index).yields = self.drafts.function(&[], result);
            if maker == "attr_accessor" || maker == "attr_writer" {
                let slot = self.variable(name, is_own);
                self.drafts.fill(slot, Draft::UNKNOWN);
            } else if count == 1 {
                let at = Position { inside: Some(index), is_class_side: is_own, ..self.at };
                self.within(at, ScopeKind::Block, |this| this.given(call));
            }
        }
        count == 1 && arguments(call).next().is_some_and(|it| it.kind() == "simple_symbol")
    }

    /// A method that calls the old one.
    pub(super) fn alias(
        &mut self,
        node: Node<'_, 'source>,
        new: Option<Node<'_, 'source>>,
        old: Option<Node<'_, 'source>>,
    ) {
        let name =
            |it: Node<'_, 'source>| word(it).or(Some(it.text()).filter(|_| node.kind() == "alias"));
        let Some((new, old)) = new.and_then(name).zip(old.and_then(name)) else { return };
        let (index, is_own) = (self.define(node, new, Kind::Method, None), self.at.defines_own);
        self.part().methods.push((index, is_own));
        let at = Position { inside: Some(index), is_class_side: is_own, ..self.at };
        let result = self.within(at, ScopeKind::Block, |this| {
            let (of, space) = this.receiver(None);
            let method = this.drafts.member(of, old, space);
            let call = this.drafts.call(method, &[]);
            this.refer(call, ReferenceKind::Call, node)
        });
        self.drafts.typing(index).yields = self.drafts.function(&[], result);
    }

    pub(super) fn variable(&mut self, name: &'source str, is_own: bool) -> Draft {
        *self
            .variables
            .entry((self.at.scope, is_own, name.trim_start_matches('@')))
            .or_insert_with(|| self.drafts.slot())
    }

    pub(super) fn assign_constant(
        &mut self,
        node: Node<'_, 'source>,
        name: Node<'_, 'source>,
        value: Option<Node<'_, 'source>>,
    ) {
        let index = self.define(
            node,
            name.field("name").unwrap_or(name).text(),
            Kind::Constant,
            Some(name),
        );
        self.facts.definition_mut(index).body = value.map(Node::span);
        let mut part = Part::new(name.text(), self.at.scope, Some(index));
        part.ties
            .extend(value.filter(|it| is_constant(*it)).map(|it| (Tie::Is, it.text().to_owned())));
        self.details.parts.push(part);
        let at = Position { inside: Some(index), ..self.at };
        self.drafts.typing(index).yields =
            self.within(at, ScopeKind::Block, |this| this.value_of(value));
    }

    /// `head` is the last node of its signature.
    fn define(
        &mut self,
        node: Node<'_, 'source>,
        name: &str,
        kind: Kind,
        head: Option<Node<'_, 'source>>,
    ) -> DefinitionIndex {
        let (doc, whole) = (self.doc_before(node.span().start), node.span());
        let signature = Span::new(whole.start, head.map_or(whole.end, |it| it.span().end));
        let span = Span::new(doc.map_or(whole.start, |doc| doc.start), whole.end);
        let definition = Definition::new(self.facts.name(name), kind, span);
        let body = node.field("body").map(Node::span);
        self.facts.define(Definition { parent: self.at.inside, signature, doc, body, ..definition })
    }

    /// The lines of comment directly above a definition that starts its line.
    fn doc_before(&self, offset: u32) -> Option<Span> {
        let before = self.facts.source()[..offset as usize]
            .trim_end_matches([' ', '\t'])
            .strip_suffix('\n')?;
        let is_doc = |line: &&str| {
            line.trim_start()
                .strip_prefix('#')
                .is_some_and(|text| !DIRECTIVES.iter().any(|it| text.trim_start().starts_with(it)))
        };
        let (length, first) = before
            .rsplit('\n')
            .take_while(is_doc)
            .fold((0, ""), |(length, _), line| (length + line.len() + 1, line));
        let start = (before.len() + 1 - length) + (first.len() - first.trim_start().len());
        (length > 0).then(|| Span::new(start as u32, before.trim_end().len() as u32))
    }
}
