//! Classes and their members.

use codelore_facts::{DefinitionIndex, Draft, Kind, Term};
use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::functions::{Call, Callable};
use super::values::{Named, visibility_of};
use super::{Collector, Site, VALUE_AND_TYPE};

impl<'a> Collector<'a, '_, '_> {
    pub(super) fn class_declaration(&mut self, class: &Class<'a>, site: Site) -> DefinitionIndex {
        let name = class.id.as_ref().map_or("default", |id| id.name.as_str());
        let index = self.class(name, class, site);
        self.bind(name, index, VALUE_AND_TYPE);
        index
    }

    pub(super) fn class_expression(&mut self, class: &Class<'a>) -> Draft {
        let name = class.id.as_ref().map_or("class", |id| id.name.as_str());
        let index = self.class(name, class, self.site(class.span));
        self.drafts.definition(index)
    }

    pub(super) fn class(&mut self, name: &str, class: &Class<'a>, site: Site) -> DefinitionIndex {
        let site =
            if class.is_declaration() { self.decorated(site, &class.decorators) } else { site };
        let index = self.define(name, Kind::Class, site, Some(class.body.span));
        self.decorators(index, &class.decorators);
        self.inside(index, |this| {
            if let Some(id) = &class.id {
                this.bind(id.name.as_str(), index, VALUE_AND_TYPE);
            }
            this.type_parameters(class.type_parameters.as_deref(), Some(index));
            this.heritage(index, class, site);
            // A field that a method assigns may be declared further down.
            for key in class.body.body.iter().filter_map(ClassElement::property_key) {
                if let Some(name) = this.key_name(key) {
                    this.fields.insert((index, name), this.drafts.slot());
                }
            }
            for element in &class.body.body {
                this.nested(|this| this.class_element(index, element));
            }
        });
        index
    }

    fn heritage(&mut self, index: DefinitionIndex, class: &Class<'a>, site: Site) {
        let extended = class.heritage.as_ref().map(|heritage| {
            let base = self.expression(&heritage.expression);
            let arguments = self.type_arguments(heritage.type_arguments.as_deref());
            self.drafts.specialized(base, &arguments)
        });
        let tags = self.tags(site.doc, Some(index));
        // Only the comment can give the base its type arguments.
        let extended = extended.map(|base| self.drafts.add(Term::Otherwise(tags.extends, base)));
        self.add_bases(index, extended.into_iter().chain(tags.implements));
        for interface in &class.implements {
            let name = self.type_name(&interface.expression);
            let arguments = self.type_arguments(interface.type_arguments.as_deref());
            let base = self.drafts.specialized(name, &arguments);
            self.add_bases(index, [base]);
        }
    }

    pub(super) fn add_bases(
        &mut self,
        index: DefinitionIndex,
        bases: impl IntoIterator<Item = Draft>,
    ) {
        let first = self.pending.merged.get(&index).copied().unwrap_or(index);
        self.pending.bases.entry(first).or_default().extend(bases);
    }

    pub(super) fn make_class(&mut self, index: DefinitionIndex) {
        let definition = self.facts.definition_mut(index);
        if definition.kind == Kind::Function {
            definition.kind = Kind::Class;
        }
    }

    fn decorators(&mut self, index: DefinitionIndex, decorators: &[Decorator<'a>]) {
        if !decorators.is_empty() {
            let values: Vec<Draft> = self.inside(index, |this| {
                decorators.iter().map(|decorator| this.expression(&decorator.expression)).collect()
            });
            self.drafts.typing(index).decorators = self.drafts.list(&values);
        }
    }

    /// Makes the span hold the decorators, and the signature leave them out.
    fn decorated(&self, mut site: Site, decorators: &[Decorator<'a>]) -> Site {
        if let (Some(first), Some(last)) = (decorators.first(), decorators.last()) {
            site.signature_start = site.span.start.max(self.comments.skip_trivia(last.span.end));
            site.span.start = site.span.start.min(first.span.start);
            site.doc = self.comments.doc_before(site.span.start).or(site.doc);
        }
        site
    }

    fn class_element(&mut self, class: DefinitionIndex, element: &ClassElement<'a>) {
        self.read_comments_above(element.span().start);
        let is_static = element.r#static() || matches!(element, ClassElement::StaticBlock(_));
        self.context.this = self.drafts.add(if is_static {
            Term::Definition(class)
        } else {
            Term::SelfType(class)
        });
        self.context.class = Some(class);
        self.context.is_lazy |= !is_static;
        let (key, decorators, accessibility, annotation, value) = match element {
            ClassElement::MethodDefinition(it) => {
                (&it.key, &it.decorators, it.accessibility, None, None)
            }
            ClassElement::PropertyDefinition(it) => (
                &it.key,
                &it.decorators,
                it.accessibility,
                it.type_annotation.as_deref(),
                it.value.as_ref(),
            ),
            ClassElement::AccessorProperty(it) => (
                &it.key,
                &it.decorators,
                it.accessibility,
                it.type_annotation.as_deref(),
                it.value.as_ref(),
            ),
            _ => return self.visit_class_element(element),
        };
        let (name, call) = (self.member_name(key), self.method_call());
        let site = self.member_site(name, element.span(), decorators, accessibility);
        let index = if let ClassElement::MethodDefinition(method) = element {
            let kind = match method.kind {
                MethodDefinitionKind::Constructor => Kind::Constructor,
                MethodDefinitionKind::Method => Kind::Method,
                MethodDefinitionKind::Get | MethodDefinitionKind::Set => Kind::Property,
            };
            let index =
                self.define_function(name, kind, site, Callable::Function(&method.value), call);
            if method.kind == MethodDefinitionKind::Set {
                self.tag(index, "set");
            }
            index
        } else {
            let slot = self.fields.get(&(class, name)).copied().unwrap_or_default();
            self.define_value(
                Named { name, site, kind: Kind::Field, annotation, call },
                value,
                slot,
            )
        };
        self.decorators(index, decorators);
        if is_static && self.facts.facts().definition(index).tag.is_none() {
            self.tag(index, "static");
        }
    }

    pub(super) fn method_call(&self) -> Call {
        Call { this: self.context.this, class: self.context.class, ..Call::LATER }
    }

    /// A computed key, such as `[Symbol.iterator]`, is named as it is written.
    pub(super) fn member_name(&mut self, key: &PropertyKey<'a>) -> &'a str {
        self.key_name(key).unwrap_or_else(|| {
            self.visit_property_key(key);
            let span = key.span();
            let bracketed = self.text(Span::new(span.start.saturating_sub(1), span.end + 1));
            match bracketed.starts_with('[') && bracketed.ends_with(']') {
                _ if span.size() > 60 || bracketed.contains('\n') => "[computed]",
                true => bracketed,
                false => self.text(span),
            }
        })
    }

    pub(super) fn member_site(
        &self,
        name: &str,
        span: Span,
        decorators: &[Decorator<'a>],
        accessibility: Option<TSAccessibility>,
    ) -> Site {
        let site = self.decorated(self.site(span), decorators);
        Site { visibility: visibility_of(name, accessibility), ..site }
    }

    /// Defines the field that `constructor(private cart: Cart)` declares.
    pub(super) fn parameter_property(&mut self, parameter: &FormalParameter<'a>, value: Draft) {
        let (Some(class), Some(id)) =
            (self.context.class, parameter.pattern.get_binding_identifier())
        else {
            return;
        };
        let name = id.name.as_str();
        let site =
            self.member_site(name, parameter.span, &parameter.decorators, parameter.accessibility);
        let default = parameter.initializer.as_ref().map(|value| value.span());
        let index = self.define(name, Kind::Field, site, default);
        self.facts.definition_mut(index).parent = Some(class);
        self.fields.insert((class, name), Draft::UNKNOWN);
        self.drafts.typing(index).yields = value;
    }
}
