//! Statements that declare names: variables with their patterns, enums and namespaces.

use codelore_facts::{DefinitionIndex, Draft, Kind, ScopeId, ScopeKind, Space, Term, Visibility};
use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::GetSpan;

use super::functions::{Call, Callable};
use super::modules::is_import;
use super::values::{Named, is_code, is_wrapper, wrapped_function};
use super::{Collector, Site, VALUE, VALUE_AND_TYPE, span_of};

/// Where the names of a pattern go.
#[derive(Clone, Copy)]
struct Target {
    scope: ScopeId,
    /// Present if they are definitions, and not local variables.
    definition: Option<(Kind, Site)>,
}

impl<'a> Collector<'a, '_, '_> {
    pub(super) fn declaration(&mut self, declaration: &Declaration<'a>, mut site: Site) {
        if self.context.is_ambient && self.context.namespace.is_some() {
            site.visibility = Visibility::Public;
        }
        match declaration {
            Declaration::VariableDeclaration(it) => self.variables(it, site),
            Declaration::FunctionDeclaration(it) => _ = self.function_declaration(it, site),
            Declaration::ClassDeclaration(it) => _ = self.class_declaration(it, site),
            Declaration::TSInterfaceDeclaration(it) => _ = self.interface(it, site),
            Declaration::TSTypeAliasDeclaration(it) => self.type_alias(it, site),
            Declaration::TSEnumDeclaration(it) => self.enumeration(it, site),
            Declaration::TSNamespaceDeclaration(it) => self.namespace(it, site),
            Declaration::TSImportEqualsDeclaration(it) => self.import_equals(it),
            Declaration::TSExternalModuleDeclaration(it) => {
                let body = it.body.as_deref();
                let index = self.define(&it.id.value, Kind::Module, site, body.map(|it| it.span));
                body.into_iter().for_each(|body| self.module_block(index, body, true));
            }
            Declaration::TSGlobalDeclaration(it) => {
                let index = self.define("global", Kind::Module, site, Some(it.body.span));
                self.module_block(index, &it.body, true);
                let globals = self.children(Some(index));
                self.details.globals.extend(globals);
            }
        }
    }

    /// The definitions so far that stand directly in `parent`, or at the top of the file.
    pub(super) fn children(&self, parent: Option<DefinitionIndex>) -> Vec<DefinitionIndex> {
        let facts = self.facts.facts();
        let later =
            (parent.map_or(0, |it| it.0)..facts.definitions.len() as u32).map(DefinitionIndex);
        later.filter(|&index| facts.definition(index).parent == parent).collect()
    }

    pub(super) fn function_declaration(
        &mut self,
        function: &Function<'a>,
        site: Site,
    ) -> DefinitionIndex {
        let name = function.id.as_ref().map_or("default", |id| id.name.as_str());
        let function = Callable::Function(function);
        let index = self.define_function(name, Kind::Function, site, function, Call::LATER);
        self.bind(name, index, VALUE);
        index
    }

    fn variables(&mut self, declaration: &VariableDeclaration<'a>, statement: Site) {
        let scope = self.scope_of(declaration);
        let kind = if declaration.kind.is_const() { Kind::Constant } else { Kind::Variable };
        let last = declaration.declarations.len().saturating_sub(1);
        for (position, declarator) in declaration.declarations.iter().enumerate() {
            let mut site = match position {
                0 => statement,
                _ => Site { visibility: statement.visibility, ..self.site(declarator.span) },
            };
            site.span.end = if position == last { statement.span.end } else { declarator.span.end };
            let value = declarator.init.as_ref();
            let is_exported = site.visibility == Visibility::Public;
            let is_definition =
                is_exported || scope == self.context.module_scope && !value.is_some_and(is_import);
            match &declarator.id {
                BindingPattern::BindingIdentifier(id)
                    if is_definition || value.is_some_and(|it| is_local_code(&id.name, it)) =>
                {
                    let (name, slot) = (id.name.as_str(), self.drafts.slot());
                    let annotation = declarator.type_annotation.as_deref();
                    let named = Named { annotation, ..Named::new(name, kind, site) };
                    let index = self.define_value(named, value, slot);
                    self.bind_variable(scope, name, index, slot);
                    self.export_if_assigned(value, index);
                }
                _ => {
                    let definition = is_definition.then_some((kind, site));
                    self.declarator(
                        declarator,
                        Draft::NOTHING,
                        Target { scope, definition },
                        Some(site),
                    );
                }
            }
        }
    }

    fn scope_of(&self, declaration: &VariableDeclaration<'a>) -> ScopeId {
        if declaration.kind.is_var() { self.context.function_scope } else { self.scope() }
    }

    fn bind_variable(
        &mut self,
        scope: ScopeId,
        name: &'a str,
        index: DefinitionIndex,
        slot: Draft,
    ) {
        let value = self.drafts.definition(index);
        if self.declare_variable(scope, name, value, true) {
            self.drafts.scopes.store_in(scope, name, slot);
        }
    }

    /// Says whether the name is new. A second `var` of one name is an assignment to the first.
    fn declare_variable(
        &mut self,
        scope: ScopeId,
        name: &'a str,
        value: Draft,
        is_item: bool,
    ) -> bool {
        let scopes = &mut self.drafts.scopes;
        let is_new = scopes.latest_in(scope, name, Space::Value).is_none();
        if is_new {
            scopes.bind_in(scope, name, Space::Value, value, is_item);
        } else if value != Draft::NOTHING {
            scopes.assign(name, value);
        }
        is_new
    }

    fn declarator(
        &mut self,
        declarator: &VariableDeclarator<'a>,
        default: Draft,
        target: Target,
        site: Option<Site>,
    ) {
        let declared = (self.annotation(declarator.type_annotation.as_deref()))
            .or(self.tags(site.and_then(|site| site.doc), None).declared);
        let wanted = declared.unwrap_or_default();
        let value =
            declarator.init.as_ref().map_or(default, |value| self.expression_as(value, wanted));
        self.pattern(&declarator.id, value, declared, target);
    }

    /// Declares the variables of a loop's head, which get `element` unless they have a value.
    pub(super) fn loop_variables(&mut self, declaration: &VariableDeclaration<'a>, element: Draft) {
        let target = Target { scope: self.scope_of(declaration), definition: None };
        for declarator in &declaration.declarations {
            self.declarator(declarator, element, target, None);
        }
    }

    pub(super) fn iteration(
        &mut self,
        left: &ForStatementLeft<'a>,
        element: Draft,
        body: &Statement<'a>,
    ) {
        self.scoped(ScopeKind::Block, |this| {
            match left {
                ForStatementLeft::VariableDeclaration(it) => this.loop_variables(it, element),
                _ => this.visit_for_statement_left(left),
            }
            this.visit_statement(body);
        });
    }

    pub(super) fn local_pattern(
        &mut self,
        pattern: &BindingPattern<'a>,
        value: Draft,
        declared: Option<Draft>,
    ) {
        self.pattern(pattern, value, declared, Target { scope: self.scope(), definition: None });
    }

    fn pattern(
        &mut self,
        pattern: &BindingPattern<'a>,
        value: Draft,
        declared: Option<Draft>,
        target: Target,
    ) {
        let whole = declared.unwrap_or(value);
        let rest = match pattern {
            BindingPattern::BindingIdentifier(id) => {
                return self.variable(id, value, declared, target);
            }
            BindingPattern::AssignmentPattern(it) => {
                let default = self.expression_as(&it.right, whole);
                let is_import = matches!(self.drafts.node(value), Some(Term::Import { .. }));
                let value = if is_import { value } else { self.drafts.union(&[value, default]) };
                return self.pattern(&it.left, value, declared, target);
            }
            BindingPattern::ObjectPattern(object) => {
                let module = self.whole_module(value);
                for (position, property) in object.properties.iter().enumerate() {
                    let member = match (self.key_name(&property.key), module) {
                        (Some(name), Some(import)) => self.take_name(import, name, position == 0),
                        (Some(name), None) => {
                            self.mention_member(whole, name, Space::Value, property.span.start)
                        }
                        (None, _) => {
                            self.visit_property_key(&property.key);
                            Draft::UNKNOWN
                        }
                    };
                    self.pattern(&property.value, member, None, target);
                }
                &object.rest
            }
            BindingPattern::ArrayPattern(array) => {
                for (position, inner) in array.elements.iter().enumerate() {
                    let position = u8::try_from(position).unwrap_or(u8::MAX);
                    let entry = self.drafts.add(Term::Position { of: whole, position });
                    inner.iter().for_each(|inner| self.pattern(inner, entry, None, target));
                }
                &array.rest
            }
        };
        if let Some(rest) = rest {
            self.pattern(&rest.argument, Draft::UNKNOWN, None, target);
        }
    }

    fn variable(
        &mut self,
        id: &BindingIdentifier<'a>,
        value: Draft,
        declared: Option<Draft>,
        target: Target,
    ) {
        let (name, scope, node) = (id.name.as_str(), target.scope, self.drafts.node(value));
        if let Some(Term::Import { import, .. }) = node {
            self.facts.import_mut(import).local = Some(self.facts.name(name));
        }
        if let Some((kind, site)) = target.definition {
            let site =
                Site { signature_start: id.span.start, span: span_of(id.span), doc: None, ..site };
            let (index, slot) = (self.define(name, kind, site, None), self.drafts.slot());
            self.drafts.fill(slot, value);
            declared.into_iter().for_each(|declared| self.drafts.declare(slot, declared));
            self.drafts.typing(index).yields = slot;
            return self.bind_variable(scope, name, index, slot);
        }
        // The variables of a module that are no definitions name what it imports.
        let is_item =
            matches!(node, Some(Term::Import { .. })) || scope == self.context.module_scope;
        // A variable that holds a definition is not declared as that.
        let value = match node {
            Some(Term::Definition(_)) => self.drafts.add(Term::Otherwise(value, Draft::UNKNOWN)),
            _ => value,
        };
        if self.declare_variable(scope, name, value, is_item)
            && let Some(declared) = declared
        {
            self.drafts.scopes.declare(scope, name, declared);
        }
    }

    fn enumeration(&mut self, enumeration: &TSEnumDeclaration<'a>, site: Site) {
        let name = enumeration.id.name.as_str();
        let index = self.define(name, Kind::Enum, site, Some(enumeration.body.span));
        self.bind(name, index, VALUE_AND_TYPE);
        self.inside(index, |this| {
            for member in &enumeration.body.members {
                let name = member.id.static_name().as_str();
                let site = Site { visibility: Visibility::Public, ..this.site(member.span) };
                let value = member.initializer.as_ref();
                let variant = this.define(name, Kind::Variant, site, value.map(GetSpan::span));
                this.bind(name, variant, VALUE);
                this.inside(variant, |this| value.map(|value| this.expression(value)));
            }
        });
    }

    fn namespace(&mut self, namespace: &TSNamespaceDeclaration<'a>, site: Site) {
        let name = namespace.id.name.as_str();
        let index = self.define(name, Kind::Module, site, Some(namespace.body.span()));
        self.bind(name, index, VALUE_AND_TYPE);
        match &namespace.body {
            TSNamespaceDeclarationBody::TSModuleBlock(block) => {
                self.module_block(index, block, namespace.declare);
            }
            TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => {
                let definition = self.facts.definition_mut(index);
                (definition.signature.end, definition.body) = (namespace.id.span.end, None);
                self.inside(index, |this| {
                    this.context.is_ambient |= namespace.declare;
                    this.namespace(
                        inner,
                        Site { doc: None, visibility: Visibility::Public, ..site },
                    );
                });
            }
        }
    }

    fn module_block(
        &mut self,
        index: DefinitionIndex,
        block: &TSModuleBlock<'a>,
        is_ambient: bool,
    ) {
        self.inside(index, |this| {
            let (scope, context) = (this.scope(), &mut this.context);
            (context.function_scope, context.module_scope) = (scope, scope);
            context.namespace = Some(index);
            context.is_ambient |= is_ambient;
            this.visit_statements(&block.body);
        });
    }
}

/// Whether a local variable with this value is worth a definition.
fn is_local_code(name: &str, value: &Expression<'_>) -> bool {
    is_code(value) || is_wrapper(name, value) && wrapped_function(value).is_some()
}
