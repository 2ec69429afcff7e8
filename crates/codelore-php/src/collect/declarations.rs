//! Classes and their members, functions and constants.

use codelore_facts::{
    Definition, DefinitionIndex, Draft, Kind, ParameterKind, ReferenceKind, ScopeKind, Space, Span,
    Term, Visibility,
};

use super::docs::Doc;
use super::{Class, Collector, Node, is_name};
use crate::details::{Global, Table};

impl<'source> Collector<'_, 'source> {
    /// Gives the class. One with no name goes by that of what it extends.
    pub(super) fn class(&mut self, node: Node<'_, 'source>, kind: Kind) -> Draft {
        let clauses =
            ["base_clause", "class_interface_clause"].into_iter().filter_map(|it| node.part(it));
        let members = || node.field("body").into_iter().flat_map(Node::children);
        // A trait's member comes before the parent's.
        let traits = members().filter(|member| member.kind() == "use_declaration");
        let bases = Vec::from_iter(
            traits.chain(clauses).flat_map(Node::children).filter(|it| is_name(*it)),
        );
        let name = node.field("name").map(Node::text);
        let index = self.define(node, name.unwrap_or("class"), kind, node.field("body"));
        match name {
            Some(name) => self.declare_global(index, Table::Class, name),
            None => self.facts.definition_mut(index).visibility = Visibility::Private,
        }
        let is_test_case = name.is_some_and(|it| it.ends_with("Test")) && !bases.is_empty()
            || bases.iter().any(|base| base.text().ends_with("TestCase"));
        let class = Class { index, is_test_case, properties: Default::default() };
        let outer = (self.inside.replace(index), self.class.replace(class));
        let bases = Vec::from_iter(bases.into_iter().map(|base| self.class_named(base)));
        self.drafts.typing(index).bases = self.drafts.list(&bases);
        self.attributes(node, index);
        members().for_each(|member| self.open_properties(member));
        members().for_each(|member| self.member(member));
        (self.inside, self.class) = outer;
        self.drafts.definition(index)
    }

    /// A method may assign to a property that is declared below it.
    fn open_properties(&mut self, member: Node<'_, 'source>) {
        for element in member.children().filter(|it| it.kind() == "property_element") {
            let (name, slot) = (bare_name(element), self.drafts.slot());
            self.class.iter_mut().for_each(|class| _ = class.properties.insert(name, slot));
        }
    }

    fn member(&mut self, node: Node<'_, 'source>) {
        match node.kind() {
            "method_declaration" => self.function(node),
            "const_declaration" => self.constants(node),
            "property_declaration" => self.properties(node),
            "enum_case" => {
                let index = self.define(node, bare_name(node), Kind::Variant, None);
                self.drafts.typing(index).yields = self.this();
                self.within(index, |this| this.value_of(node.field("value")));
            }
            "use_declaration" => {}
            _ => self.statement(node),
        }
    }

    fn properties(&mut self, node: Node<'_, 'source>) {
        let documented = Doc::before(node).tagged("@var").next().map(|it| it.0);
        for element in node.children().filter(|it| it.kind() == "property_element") {
            let (name, default) = (bare_name(element), element.field("default_value"));
            let index =
                self.define(node, name, Kind::Field, default.or(node.part("property_hook_list")));
            let slot = self
                .class
                .as_ref()
                .and_then(|it| it.properties.get(name).copied())
                .unwrap_or_default();
            self.attributes(node, index);
            self.within(index, |this| {
                let stated = this.stated_type(node.field("type"), documented);
                stated.into_iter().for_each(|stated| this.drafts.declare(slot, stated));
                let default = default.map_or(Draft::NOTHING, |value| this.value(value));
                this.drafts.fill(slot, default);
                // Other files may put anything there.
                if !matches!(visibility(node), Visibility::Private) {
                    this.drafts.fill(slot, Draft::UNKNOWN);
                }
                let hooks = node.part("property_hook_list").into_iter().flat_map(Node::children);
                hooks.for_each(|hook| _ = this.closure(hook));
            });
            self.drafts.typing(index).yields = slot;
        }
    }

    pub(super) fn constants(&mut self, node: Node<'_, 'source>) {
        let is_global =
            self.inside != self.class.as_ref().map(|it| it.index) || self.inside.is_none();
        for element in node.children().filter(|it| it.kind() == "const_element") {
            let (Some(name), value) = (element.children().next(), element.children().nth(1)) else {
                continue;
            };
            let index = self.define(node, name.text(), Kind::Constant, value);
            if is_global {
                self.declare_global(index, Table::Constant, name.text());
                self.note_value(value);
            }
            self.drafts.typing(index).yields = self.within(index, |this| this.value_of(value));
        }
    }

    /// `define('NAME', value)`, whose name is in no namespace but the one that it spells.
    pub(super) fn defined_constant(
        &mut self,
        call: Node<'_, 'source>,
        name: &'source str,
        value: Option<Node<'_, 'source>>,
    ) {
        let index =
            self.define(call, name.rsplit('\\').next().unwrap_or(name), Kind::Constant, None);
        let name = name.replace("\\\\", "\\").trim_start_matches('\\').to_owned();
        self.details.globals.push(Global {
            definition: index,
            table: Table::Constant,
            name,
            value: Vec::new(),
        });
        self.note_value(value);
        self.drafts.typing(index).yields = self.within(index, |this| this.value_of(value));
    }

    fn note_value(&mut self, value: Option<Node<'_, 'source>>) {
        let pieces = value.map(|it| self.pieces(it)).unwrap_or_default();
        self.details.globals.last_mut().into_iter().for_each(|it| it.value.clone_from(&pieces));
    }

    pub(super) fn function(&mut self, node: Node<'_, 'source>) {
        let (name, is_method) = (bare_name(node), node.kind() == "method_declaration");
        let kind = match () {
            _ if !is_method => Kind::Function,
            _ if name.eq_ignore_ascii_case("__construct") => Kind::Constructor,
            _ => Kind::Method,
        };
        let index = self.define(node, name, kind, node.field("body"));
        let is_marked = Doc::before(node).has("@test")
            || attributes(node).any(|it| {
                it.children().next().is_some_and(|it| it.text().rsplit('\\').next() == Some("Test"))
            });
        let is_in_test_case = is_method && self.class.as_ref().is_some_and(|it| it.is_test_case);
        self.facts.definition_mut(index).is_test =
            is_in_test_case && (is_marked || name.starts_with("test"));
        self.attributes(node, index);
        let class = if is_method { None } else { self.class.take() };
        if !is_method {
            self.declare_global(index, Table::Function, name);
        }
        self.drafts.typing(index).yields =
            self.within(index, |this| this.callable(node, ScopeKind::Isolated));
        self.class = class.or(self.class.take());
    }

    pub(super) fn closure(&mut self, node: Node<'_, 'source>) -> Draft {
        self.callable(node, ScopeKind::Function)
    }

    fn callable(&mut self, node: Node<'_, 'source>, scope: ScopeKind) -> Draft {
        let (doc, result) = (Doc::before(node), self.drafts.slot());
        self.drafts.scopes.enter(scope);
        let written = node.field("parameters").into_iter().flat_map(Node::children);
        let parameters = Vec::from_iter(written.map(|parameter| self.parameter(parameter, doc)));
        for (written, name) in doc.tagged("@global") {
            let stated = self.stated_type(None, Some(written)).unwrap_or_default();
            self.drafts.scopes.bind(name, Space::Value, stated);
        }
        let stated = self
            .stated_type(node.field("return_type"), doc.tagged("@return").next().map(|it| it.0));
        stated.into_iter().for_each(|stated| self.drafts.declare(result, stated));
        let outer = self.result.replace(result);
        match node.field("body") {
            Some(body) if body.kind() == "compound_statement" => self.statement(body),
            body => {
                let value = self.value_of(body);
                self.drafts.fill(result, value);
            }
        }
        self.result = outer;
        self.drafts.scopes.leave();
        self.drafts.function(&parameters, result)
    }

    fn parameter(&mut self, node: Node<'_, 'source>, doc: Doc<'source>) -> Draft {
        let name = node.field("name").map_or("", Node::text).trim_start_matches(['&', ' ']);
        let value =
            self.stated_type(node.field("type"), doc.type_of("@param", name)).unwrap_or_default();
        let default = self.value_of(node.field("default_value"));
        attributes(node).for_each(|attribute| _ = self.attribute(attribute));
        let kind = match node.kind() {
            "variadic_parameter" => ParameterKind::Rest,
            _ if node.field("default_value").is_some() => ParameterKind::Optional,
            _ => ParameterKind::Required,
        };
        let held = if kind == ParameterKind::Rest { self.array_of(value) } else { value };
        self.drafts.scopes.bind(name, Space::Value, held);
        let name = name.trim_start_matches('$');
        if let Some(class) =
            self.class.as_ref().filter(|_| node.kind() == "property_promotion_parameter")
        {
            let constructor = self.inside.replace(class.index);
            let index = self.define(node, name, Kind::Field, None);
            (self.inside, self.drafts.typing(index).yields) = (constructor, value);
        }
        self.drafts.add(Term::Parameter { name, kind, value, default })
    }

    fn attributes(&mut self, node: Node<'_, 'source>, index: DefinitionIndex) {
        let all = self
            .within(index, |this| Vec::from_iter(attributes(node).map(|it| this.attribute(it))));
        self.drafts.typing(index).decorators = self.drafts.list(&all);
    }

    fn attribute(&mut self, node: Node<'_, 'source>) -> Draft {
        let Some(name) = node.children().next() else { return Draft::UNKNOWN };
        let (class, arguments) = (self.class_named(name), self.arguments(node.field("parameters")));
        let made = self.drafts.construct(class, &arguments);
        self.refer(made, ReferenceKind::Call, name)
    }

    fn within<T>(&mut self, index: DefinitionIndex, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.inside.replace(index);
        let result = work(self);
        self.inside = outer;
        result
    }

    fn define(
        &mut self,
        node: Node<'_, 'source>,
        name: &str,
        kind: Kind,
        body: Option<Node<'_, 'source>>,
    ) -> DefinitionIndex {
        let (doc, whole, body) = (Doc::before(node).span, node.span(), body.map(Node::span));
        let start = node.parts().find(|it| it.kind() != "attribute_list" && !it.is_comment());
        let start = start.map_or(whole.start, |it| it.span().start);
        let head =
            Span::new(start, body.map_or(whole.end, |body| body.start)).of(self.facts.source());
        let signature =
            Span::new(start, start + head.trim_end().trim_end_matches('=').trim_end().len() as u32);
        let span = Span::new(doc.map_or(whole.start, |doc| doc.start), whole.end);
        let definition = Definition::new(self.facts.name(name), kind, span);
        let (parent, visibility) = (self.inside, visibility(node));
        self.facts.define(Definition { parent, visibility, signature, doc, body, ..definition })
    }

    fn declare_global(&mut self, definition: DefinitionIndex, table: Table, name: &str) {
        let name = match &*self.details.namespaces[self.scope.0 as usize] {
            "" => name.to_owned(),
            namespace => format!("{namespace}\\{name}"),
        };
        self.details.globals.push(Global { definition, table, name, value: Vec::new() });
    }
}

pub(crate) fn attributes<'tree, 'source>(
    node: Node<'tree, 'source>,
) -> impl Iterator<Item = Node<'tree, 'source>> {
    node.field("attributes").into_iter().flat_map(Node::children).flat_map(Node::children)
}

pub(crate) fn bare_name<'source>(node: Node<'_, 'source>) -> &'source str {
    node.field("name").map_or("", Node::text).trim_start_matches('$')
}

/// `private(set)` says only who may write.
fn visibility(node: Node<'_, '_>) -> Visibility {
    match &*node.part("visibility_modifier").map_or("", Node::text).to_ascii_lowercase() {
        "private" => Visibility::Private,
        "protected" => Visibility::Internal,
        _ => Visibility::Public,
    }
}
