//! Functions of every spelling: their parameters, their scope and their result.

use codelore_facts::{DefinitionIndex, Draft, Kind, ParameterKind, ScopeKind, Space, Term};
use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::comments::Doc;
use super::types::Arguments;
use super::{Collector, Site, span_of};

#[derive(Clone, Copy)]
pub(super) enum Callable<'node, 'a> {
    Function(&'node Function<'a>),
    Arrow(&'node ArrowFunctionExpression<'a>),
}

impl<'node, 'a> Callable<'node, 'a> {
    pub(super) fn of(expression: &'node Expression<'a>) -> Option<Self> {
        match expression.without_parentheses() {
            Expression::FunctionExpression(function) => Some(Callable::Function(function)),
            Expression::ArrowFunctionExpression(arrow) => Some(Callable::Arrow(arrow)),
            _ => None,
        }
    }

    pub(super) fn parameter_count(self) -> usize {
        match self {
            Callable::Function(function) => function.params.items.len(),
            Callable::Arrow(arrow) => arrow.params.items.len(),
        }
    }

    pub(super) fn body(self) -> Option<Span> {
        match self {
            Callable::Function(function) => function.body.as_ref().map(|body| body.span),
            Callable::Arrow(arrow) => Some(arrow.body.span()),
        }
    }
}

/// How a function is called, as far as its surroundings tell.
#[derive(Clone, Copy)]
pub(super) struct Call {
    pub(super) is_lazy: bool,
    /// The type that its place asks for.
    pub(super) wanted: Draft,
    /// What `this` is, unless the function is an arrow.
    pub(super) this: Draft,
    pub(super) class: Option<DefinitionIndex>,
}

impl Call {
    pub(super) const LATER: Call =
        Call { is_lazy: true, wanted: Draft::UNKNOWN, this: Draft::UNKNOWN, class: None };
    pub(super) const AT_ONCE: Call = Call { is_lazy: false, ..Call::LATER };
}

impl<'a> Collector<'a, '_, '_> {
    /// Defines a function or method. Overloads make one definition with their implementation.
    pub(super) fn define_function(
        &mut self,
        name: &str,
        kind: Kind,
        site: Site,
        function: Callable<'_, 'a>,
        mut call: Call,
    ) -> DefinitionIndex {
        let (index, yields) = self.define_signature(name, kind, site, function.body());
        // By convention, a function with a capital that uses `this` is a constructor.
        if kind == Kind::Function && name.starts_with(char::is_uppercase) {
            (call.this, call.class) = (self.drafts.add(Term::SelfType(index)), Some(index));
        }
        let value = self.nested(|this| {
            this.context.definition = Some(index);
            this.function(function, call, site.doc, Some(index))
        });
        self.add_signature(yields, kind, value);
        index
    }

    /// Returns the definition, and the slot for the signature unless overloads hide that.
    pub(super) fn define_signature(
        &mut self,
        name: &str,
        kind: Kind,
        site: Site,
        body: Option<Span>,
    ) -> (DefinitionIndex, Draft) {
        let earlier = self.overload.take().filter(|&index| {
            let facts = self.facts.facts();
            let earlier = facts.definition(index);
            let next = site.doc.map_or(site.span.start, |doc| doc.span.start);
            (earlier.parent, earlier.kind) == (self.context.definition, kind)
                && facts.name(earlier.name) == name
                && self.comments.skip_trivia(earlier.span.end) >= next
        });
        let index = earlier.unwrap_or_else(|| self.define(name, kind, site, body));
        self.overload = (body.is_none() && kind != Kind::Property).then_some(index);
        if earlier.is_none() {
            self.drafts.typing(index).yields = self.drafts.slot();
            return (index, self.drafts.typing(index).yields);
        }
        let (signature, doc) = (self.signature(site, body), site.doc.map(|doc| doc.span));
        let definition = self.facts.definition_mut(index);
        definition.span.end = site.span.end;
        let Some(body) = body else {
            definition.doc = definition.doc.or(doc);
            return (index, self.drafts.typing(index).yields);
        };
        (definition.signature, definition.body) = (signature, Some(span_of(body)));
        definition.doc = doc.or(definition.doc);
        (index, Draft::UNKNOWN)
    }

    /// A getter stands for its result.
    pub(super) fn add_signature(&mut self, slot: Draft, kind: Kind, function: Draft) {
        match (kind, self.drafts.node(function)) {
            (Kind::Property, Some(Term::Function { result, .. })) => self.drafts.fill(slot, result),
            _ => self.drafts.fill(slot, function),
        }
    }

    /// Reads a function in the middle of an expression. It is a definition only if it has a name.
    pub(super) fn callback(&mut self, expression: &Expression<'a>, call: Call) -> Draft {
        let Some(function) = Callable::of(expression) else { return Draft::UNKNOWN };
        let site = self.site(expression.span());
        if let Callable::Function(Function { id: Some(id), .. }) = function {
            let index = self.define_function(&id.name, Kind::Function, site, function, call);
            return self.drafts.definition(index);
        }
        self.function(function, call, site.doc, None)
    }

    /// Reads a function's parameters and body, and returns it as a value.
    pub(super) fn function(
        &mut self,
        function: Callable<'_, 'a>,
        call: Call,
        doc: Option<Doc>,
        index: Option<DefinitionIndex>,
    ) -> Draft {
        self.scoped(ScopeKind::Function, |this| {
            if let Callable::Function(it) = function {
                (this.context.this, this.context.class) = (call.this, call.class);
                if let Some((id, index)) = it.id.as_ref().filter(|_| it.is_expression()).zip(index)
                {
                    this.bind(id.name.as_str(), index, &[Space::Value]);
                    return this.scoped(ScopeKind::Block, |this| {
                        this.function_inside(function, call, doc, Some(index))
                    });
                }
            }
            this.function_inside(function, call, doc, index)
        })
    }

    fn function_inside(
        &mut self,
        function: Callable<'_, 'a>,
        call: Call,
        doc: Option<Doc>,
        index: Option<DefinitionIndex>,
    ) -> Draft {
        let (generics, this, parameters, returns, is_async) = match function {
            Callable::Function(it) => (
                &it.type_parameters,
                it.this_param.as_deref(),
                &it.params,
                &it.return_type,
                it.r#async,
            ),
            Callable::Arrow(it) => {
                (&it.type_parameters, None, &it.params, &it.return_type, it.r#async)
            }
        };
        let result = self.drafts.slot();
        self.context.function_scope = self.scope();
        (self.context.result, self.context.function) = (result, index);
        self.context.is_lazy |= call.is_lazy;
        self.type_parameters(generics.as_deref(), index);
        let this = self.annotation(this.and_then(|this| this.type_annotation.as_deref()));
        let tags = self.tags(doc, index);
        self.context.this = tags.this.or(this).unwrap_or(self.context.this);
        let wanted = tags.declared.unwrap_or(call.wanted);
        let values = self.parameters(parameters, wanted, &tags.parameters);
        let declared = self.annotation(returns.as_deref()).or(tags.returns);
        self.context.wanted_result = declared.unwrap_or_else(|| self.drafts.call(wanted, &[]));
        match function {
            Callable::Function(it) => it.body.iter().for_each(|it| self.visit_function_body(it)),
            Callable::Arrow(it) => match &it.body {
                ArrowFunctionBody::FunctionBody(body) => self.visit_function_body(body),
                body => self.result(body.to_expression()),
            },
        }
        let result = match (declared, function) {
            (Some(declared), _) => declared,
            (None, Callable::Function(Function { generator: true, .. })) => Draft::EXTERNAL,
            _ if is_async => {
                let value = self.awaited(result);
                self.drafts.standard("Promise", &[value])
            }
            _ => result,
        };
        self.function_value(&values, result)
    }

    /// Reads a signature inside a type. `owner` is its definition, if it has one.
    pub(super) fn function_type(
        &mut self,
        generics: Option<&TSTypeParameterDeclaration<'a>>,
        this: Option<&TSThisParameter<'a>>,
        parameters: &FormalParameters<'a>,
        returns: Option<&TSTypeAnnotation<'a>>,
        owner: Option<DefinitionIndex>,
    ) -> Draft {
        self.scoped(ScopeKind::Block, |collector| {
            collector.type_parameters(generics, owner);
            collector.annotation(this.and_then(|this| this.type_annotation.as_deref()));
            let values = collector.parameters(parameters, Draft::UNKNOWN, &[]);
            let result = collector.annotation(returns).unwrap_or_default();
            collector.function_value(&values, result)
        })
    }

    /// `wanted` is the type of function that their function is taken for.
    fn parameters(
        &mut self,
        all: &FormalParameters<'a>,
        wanted: Draft,
        tags: &[(&'a str, Draft)],
    ) -> Arguments {
        let name_of = |pattern: &BindingPattern<'a>| {
            pattern.get_binding_identifier().map(|id| id.name.as_str())
        };
        let mut values = Arguments::new();
        for (position, parameter) in all.items.iter().enumerate() {
            self.visit_decorators(&parameter.decorators);
            let name = name_of(&parameter.pattern);
            let tag = match name {
                // Tags are nearly always in order, which keeps a long list from being searched.
                Some(name) => (tags.iter().skip(position).take(1).chain(tags.iter().take(32)))
                    .find(|tag| name == tag.0),
                None => tags.get(position),
            };
            let declared = (self.annotation(parameter.type_annotation.as_deref()))
                .or(tag.map(|tag| tag.1))
                .or_else(|| self.cast_before(parameter.span.start));
            let value = declared.unwrap_or_default();
            let default =
                parameter.initializer.as_ref().map(|default| self.expression_as(default, value));
            let given = match (self.drafts.node(wanted), u8::try_from(position)) {
                (Some(Term::Unknown), _) | (_, Err(_)) => Draft::UNKNOWN,
                (Some(Term::Function { parameters, .. }), _) => {
                    self.drafts.items(parameters).get(position).copied().unwrap_or_default()
                }
                (_, Ok(position)) => {
                    self.drafts.add(Term::ParameterOf { function: wanted, position })
                }
            };
            let given = default.map_or(given, |default| self.drafts.union(&[given, default]));
            self.local_pattern(&parameter.pattern, given, declared);
            if parameter.has_modifier() {
                self.parameter_property(parameter, declared.unwrap_or(given));
            }
            let is_optional = parameter.optional || default.is_some();
            let kind = if is_optional { ParameterKind::Optional } else { ParameterKind::Required };
            let (name, default) = (name.unwrap_or_default(), default.unwrap_or_default());
            values.push(self.drafts.add(Term::Parameter { name, kind, value, default }));
        }
        if let Some(rest) = &all.rest {
            let declared = self.annotation(rest.type_annotation.as_deref());
            let (pattern, array) = (&rest.rest.argument, self.sequence(&[], false));
            self.local_pattern(pattern, array, declared);
            let (name, each) = (name_of(pattern), self.element_of(declared.unwrap_or_default()));
            values.push(self.drafts.parameter(name.unwrap_or_default(), ParameterKind::Rest, each));
        }
        values
    }

    /// Reads a returned value. The methods of a returned object are defined inside the function.
    pub(super) fn result(&mut self, value: &Expression<'a>) {
        let wanted = self.context.wanted_result;
        let value = match (self.context.function, value.without_parentheses()) {
            (Some(_), Expression::ObjectExpression(object)) => {
                let this = self.drafts.slot();
                let call = Call { this, wanted, ..Call::LATER };
                let (record, _) = self.object(object, call, |value| Callable::of(value).is_some());
                self.drafts.fill(this, record);
                record
            }
            _ => self.expression_as(value, wanted),
        };
        self.drafts.fill(self.context.result, value);
    }
}
