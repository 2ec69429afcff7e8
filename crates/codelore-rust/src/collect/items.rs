//! Definitions: functions, types, traits, `impl` blocks, constants and inline modules.

use std::ops::Range;

use codelore_facts::{
    Definition, DefinitionIndex, Draft, Kind, Name, ParameterKind, ScopeKind, Space, Span, Term,
    Visibility,
};
use ra_ap_parser::SyntaxKind::*;
use ra_ap_parser::T;

use super::attributes::{Attributes, ProceduralMacro};
use super::paths::is_passed_on;
use super::types::is_type;
use super::{Collector, Context, Place, Values};
use crate::details::{Declaration, Namespace, Reach};
use crate::syntax::Node;

/// A `cfg` may list dozens of systems, and its start is enough to tell twins apart in an id.
const MOST_TAG_TOKENS: usize = 12;

/// What all items have, whether they come from a tree or from a macro's tokens.
pub(super) struct Header {
    pub(super) attributes: Attributes,
    pub(super) reach: Reach,
    pub(super) tokens: Range<usize>,
}

impl Collector<'_, '_> {
    pub(super) fn item(&mut self, node: Node<'_>) {
        let header = self.header(node.tokens());
        let sees_generics = self.context.is_in_type();
        self.drafts.scopes.enter(if sees_generics {
            ScopeKind::Block
        } else {
            ScopeKind::Isolated
        });
        let implementation =
            if sees_generics { self.context.implementation } else { Draft::UNKNOWN };
        let context = Context { implementation, ..self.context_under(&header.attributes) };
        self.within(context, |this| match node.kind() {
            USE => this.use_item(node, &header),
            EXTERN_CRATE => this.extern_crate(node, &header),
            IMPL => this.implementation(node, &header),
            EXTERN_BLOCK => _ = this.walk_optional(node.child(EXTERN_ITEM_LIST)),
            _ => match node.child(NAME) {
                Some(name) => this.named_item(node, &header, name.start()),
                // `const _: () = ..` has no name, and neither has a half-written item.
                None => _ = this.in_body(|this| this.walk_children(node)),
            },
        });
        self.drafts.scopes.leave();
    }

    pub(super) fn header(&mut self, tokens: Range<usize>) -> Header {
        let attributes = self.outer_attributes(tokens.start);
        Header { reach: self.reach_at(attributes.end), attributes, tokens }
    }

    /// Adds a definition whose `body` is the tokens that its signature stops before.
    pub(super) fn define(
        &mut self,
        header: &Header,
        name: Name,
        kind: Kind,
        body: Option<Range<usize>>,
    ) -> DefinitionIndex {
        let (tokens, attributes) = (self.tokens, &header.attributes);
        let whole = tokens.span_of(header.tokens.clone());
        let mut signature_end = body.as_ref().map_or(header.tokens.end, |body| body.start);
        if matches!(tokens.kind(signature_end.saturating_sub(1)), T![;] | T![=] | T![,]) {
            signature_end -= 1;
        }
        let tag = attributes.condition.clone().map(|condition| {
            let words = condition.take(MOST_TAG_TOKENS).map(|token| tokens.word(token));
            self.facts.name(&words.collect::<String>())
        });
        let start = attributes.doc.map_or(whole.start, |doc| doc.start.min(whole.start));
        let definition = self.facts.define(Definition {
            parent: self.context.definition,
            visibility: match header.reach {
                Reach::Module => Visibility::Private,
                Reach::Parent | Reach::Crate => Visibility::Internal,
                Reach::Everywhere => Visibility::Public,
            },
            is_test: self.context.is_test || attributes.is_test,
            signature: tokens.span_of(attributes.end..signature_end),
            doc: attributes.doc,
            body: body.map(|body| tokens.span_of(body)),
            tag,
            ..Definition::new(name, kind, Span::new(start, whole.end))
        });
        let decorators = self.inside(definition, |this| this.attribute_macros(attributes));
        self.drafts.typing(definition).decorators = self.drafts.list(&decorators);
        definition
    }

    /// Makes a definition nameable in the current module or block.
    pub(super) fn bind(&mut self, definition: DefinitionIndex, namespace: Namespace, reach: Reach) {
        if !self.context.is_in_type() {
            let name = self.facts.facts().definition(definition).name;
            self.declare(Declaration::Item { name, definition, namespace }, reach);
        }
    }

    pub(super) fn inside<T>(
        &mut self,
        definition: DefinitionIndex,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.within(Context { definition: Some(definition), ..self.context }, read)
    }

    /// Reads code in which a macro call is an expression or a type, and an item is no member.
    fn in_body<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.within(Context { place: Place::Block, ..self.context }, read)
    }

    fn named_item(&mut self, node: Node<'_>, header: &Header, name_token: usize) {
        let name = self.name_at(name_token);
        match node.kind() {
            FN => self.function(node, header, name),
            STRUCT | UNION | ENUM => self.data_type(node, header, name),
            TRAIT => self.trait_(node, header, name),
            MODULE => self.module(node, header, name),
            MACRO_RULES | MACRO_DEF => self.macro_definition(node, header, name),
            _ => self.constant_or_alias(node, header, name),
        }
    }

    fn function(&mut self, node: Node<'_>, header: &Header, name: Name) {
        let kind = if self.context.is_in_type() { Kind::Method } else { Kind::Function };
        let body = node.child(BLOCK_EXPR);
        let definition = self.define(header, name, kind, body.map(Node::tokens));
        match header.attributes.procedural_macro {
            None => self.bind(definition, Namespace::Value, header.reach),
            Some(ProceduralMacro::NamedAsFunction) => {
                self.bind(definition, Namespace::Macro, header.reach);
            }
            Some(ProceduralMacro::Derive(name)) => {
                let namespace = Namespace::Macro;
                self.declare(Declaration::Item { name, definition, namespace }, header.reach);
            }
        }
        let modifiers = header.attributes.end..node.child(NAME).map_or(0, Node::start);
        let is_async = modifiers.into_iter().any(|token| self.tokens.kind(token) == T![async]);
        let context = Context { definition: Some(definition), place: Place::Block, ..self.context };
        self.within(context, |this| {
            this.declare_generics(definition, node);
            // A caller must not see the bounds that `where` adds to the parameters of the `impl`.
            let result = this.walk_optional(node.child(RET_TYPE));
            let result = this.future_if(is_async, result);
            this.bound_generics(definition, node);
            let parameters = this.parameters(node, Draft::UNKNOWN);
            this.drafts.typing(definition).yields = this.drafts.function(&parameters, result);
            this.walk_optional(body);
        });
    }

    fn data_type(&mut self, node: Node<'_>, header: &Header, name: Name) {
        let kind = if node.kind() == ENUM { Kind::Enum } else { Kind::Struct };
        let body = node.child(VARIANT_LIST).or(node.child(RECORD_FIELD_LIST));
        let definition = self.define(header, name, kind, body.map(Node::tokens));
        self.bind(definition, Namespace::Type, header.reach);
        if body.is_none() {
            self.bind(definition, Namespace::Value, header.reach);
        }
        let context = Context { definition: Some(definition), place: Place::Block, ..self.context };
        self.within(context, |this| {
            let (itself, parameters) =
                (this.drafts.definition(definition), this.declare_generics(definition, node));
            this.context.self_type = this.drafts.instance(itself, &parameters);
            this.bound_generics(definition, node);
            this.fields(node, None);
            for variant in body.iter().flat_map(|list| list.children_of(VARIANT)) {
                this.variant(variant, header.reach);
            }
        });
    }

    fn variant(&mut self, node: Node<'_>, reach: Reach) {
        let Some(name) = node.child(NAME).map(|name| self.name_at(name.start())) else { return };
        let header = Header { reach, ..self.header(node.tokens()) };
        let body =
            node.children().last().filter(|it| !matches!(it.kind(), NAME | TUPLE_FIELD_LIST));
        let definition = self.define(&header, name, Kind::Variant, body.map(Node::tokens));
        self.inside(definition, |this| {
            let (fields, made) = (this.fields(node, Some(reach)), this.context.self_type);
            this.drafts.typing(definition).yields =
                if fields.is_empty() { made } else { this.drafts.function(&fields, made) };
            this.walk_optional(body.filter(|body| body.kind() != RECORD_FIELD_LIST));
        });
    }

    /// Returns them as parameters. The fields of a variant share the reach of their enum.
    fn fields(&mut self, owner: Node<'_>, shared_reach: Option<Reach>) -> Values {
        let mut parameters = Values::new();
        let list = owner.child(RECORD_FIELD_LIST).or(owner.child(TUPLE_FIELD_LIST));
        let fields = list.into_iter().flat_map(Node::children);
        for (position, field) in fields.filter(|field| field.kind() != ERROR).enumerate() {
            let mut header = self.header(field.tokens());
            header.reach = shared_reach.unwrap_or(header.reach);
            let name = match field.child(NAME) {
                Some(name) => self.name_at(name.start()),
                None => self.facts.name(&position.to_string()),
            };
            let definition = self.define(&header, name, Kind::Field, None);
            self.read_declared_type(definition, field);
            let name = field.child(NAME).map_or("_", |name| self.tokens.word(name.start()));
            let value = self.drafts.typing(definition).yields;
            parameters.push(self.drafts.parameter(name, ParameterKind::Required, value));
        }
        parameters
    }

    fn trait_(&mut self, node: Node<'_>, header: &Header, name: Name) {
        let members = node.child(ASSOC_ITEM_LIST);
        let definition = self.define(header, name, Kind::Trait, members.map(Node::tokens));
        self.bind(definition, Namespace::Type, header.reach);
        let (place, self_type) =
            (Place::Trait(header.reach), self.drafts.add(Term::SelfType(definition)));
        self.within(
            Context { definition: Some(definition), place, self_type, ..self.context },
            |this| {
                this.generics(definition, node);
                this.supertraits(definition, node);
                this.walk_optional(members);
            },
        );
    }

    fn implementation(&mut self, node: Node<'_>, header: &Header) {
        let tokens = self.tokens;
        let mut types = node.children().filter(|child| is_type(child.kind()));
        let (trait_node, type_node) = match (types.next(), types.next()) {
            (Some(trait_node), Some(type_node)) => (Some(trait_node), type_node),
            (Some(type_node), None) => (None, type_node),
            _ => return,
        };
        let members = node.child(ASSOC_ITEM_LIST);
        let name = self.implemented_type_name(type_node);
        let block = self.define(header, name, Kind::Implementation, members.map(Node::tokens));
        let place =
            trait_node.map_or(Place::InherentImplementation, |_| Place::Trait(Reach::Everywhere));
        self.within(Context { definition: Some(block), place, ..self.context }, |this| {
            this.declare_generics(block, node);
            let self_type = this.walk(type_node);
            this.context.self_type = self_type;
            this.bound_generics(block, node);
            let tag = trait_node.map(|node| this.facts.name(tokens.text_of(node.tokens())));
            let definition = this.facts.definition_mut(block);
            definition.visibility = Visibility::Public;
            definition.tag = tag.or(definition.tag);
            match trait_node {
                Some(trait_node) => {
                    this.trait_implementation(block, trait_node, type_node, members)
                }
                None => {
                    this.drafts.typing(block).owner = self_type;
                    this.walk_optional(members);
                }
            }
        });
    }

    fn trait_implementation(
        &mut self,
        block: DefinitionIndex,
        trait_node: Node<'_>,
        type_node: Node<'_>,
        members: Option<Node<'_>>,
    ) {
        let (tokens, mut owner) = (self.tokens, self.context.self_type);
        let mut base = self.path(trait_node, Space::Type);
        let name = self.facts.facts().name(self.facts.facts().definition(block).name);
        if type_node.tokens().any(|token| tokens.kind(token) == T![dyn]) {
            owner = Draft::UNKNOWN;
        } else if matches!(name, "Box" | "Arc" | "Rc" | "Pin" | "Cow") && base.last.name != "Deref"
        {
            // Its methods are called on what it points to, as far as a reader can tell.
            let pointee = self.drafts.member(owner, "__pointee", Space::Field);
            owner = self.first_known(&[pointee, owner]);
        } else if matches!(
            self.drafts.node(owner),
            Some(Term::TypeParameter { .. } | Term::Tuple(_))
        ) {
            let implemented = self.drafts.instance(base.last.term, &base.arguments);
            self.context.self_type = self.drafts.union(&[owner, implemented]);
        }
        self.drafts.typing(block).owner = owner;
        self.context.implementation = self.drafts.definition(block);
        self.walk_optional(members);
        let facts = self.facts.facts();
        let passed_on = facts.definitions[block.0 as usize..].iter().position(|member| {
            member.parent == Some(block) && is_passed_on(facts.name(member.name))
        });
        let passed_on = passed_on.map(|distance| DefinitionIndex(block.0 + distance as u32));
        base.arguments.extend(passed_on.map(|alias| self.drafts.definition(alias)));
        if base.last.is_item && tokens.kind(trait_node.start() - 1) != T![!] {
            let base = self.specialized(&base);
            self.drafts.typing(block).bases = self.drafts.list(&[base]);
        }
    }

    /// `Cart` for `&'a shop::Cart<T>`, and the text without spaces for a type with no name.
    fn implemented_type_name(&mut self, mut node: Node<'_>) -> Name {
        let whole = node.tokens();
        while let REF_TYPE | PTR_TYPE | PAREN_TYPE | DYN_TRAIT_TYPE | PATH_TYPE | PATH
        | TYPE_BOUND_LIST | TYPE_BOUND = node.kind()
        {
            let is_inner = |child: &Node<'_>| !matches!(child.kind(), LIFETIME);
            let inner = node.child(PATH_SEGMENT).or(node.children().find(is_inner));
            let Some(inner) = inner else { break };
            node = inner;
        }
        match node.child(NAME_REF) {
            Some(name) => self.name_at(name.start()),
            None => self.facts.name(&whole.map(|it| self.tokens.word(it)).collect::<String>()),
        }
    }

    fn constant_or_alias(&mut self, node: Node<'_>, header: &Header, name: Name) {
        let (kind, namespace) = match node.kind() {
            TYPE_ALIAS => (Kind::Alias, Namespace::Type),
            CONST => (Kind::Constant, Namespace::Value),
            _ => (Kind::Variable, Namespace::Value),
        };
        let last = node.children().last().filter(|_| kind != Kind::Alias);
        let value = last.filter(|last| self.tokens.kind(last.start().wrapping_sub(1)) == T![=]);
        let definition = self.define(header, name, kind, value.map(Node::tokens));
        self.bind(definition, namespace, header.reach);
        self.read_declared_type(definition, node);
    }

    /// Reads the children of `node`, and makes the definition stand for the type among them.
    fn read_declared_type(&mut self, definition: DefinitionIndex, node: Node<'_>) {
        let context = Context { definition: Some(definition), place: Place::Block, ..self.context };
        self.within(context, |this| {
            this.generics(definition, node);
            this.supertraits(definition, node);
            for child in node.children() {
                match child.kind() {
                    GENERIC_PARAM_LIST | WHERE_CLAUSE | TYPE_BOUND_LIST => {}
                    kind if is_type(kind) => {
                        this.drafts.typing(definition).yields = this.walk(child)
                    }
                    _ => _ = this.walk(child),
                }
            }
        });
    }

    fn module(&mut self, node: Node<'_>, header: &Header, name: Name) {
        let Some(items) = node.child(ITEM_LIST) else {
            return self.file_module(header, name, false);
        };
        let inner = self.inner_attributes(items.start() + 1);
        self.context = self.context_under(&inner);
        let definition = self.define(header, name, Kind::Module, Some(items.tokens()));
        self.facts.definition_mut(definition).doc = header.attributes.doc.or(inner.doc);
        let path = header.attributes.paths.first().map(|attribute| attribute.path);
        let keeps_macros = header.attributes.has_macro_use || inner.has_macro_use;
        self.declare(Declaration::InlineModule { name, path, keeps_macros }, header.reach);
        let context =
            Context { definition: Some(definition), place: Place::Module, ..self.context };
        self.in_new_scope(context, |this| this.walk_children(items));
    }
}
