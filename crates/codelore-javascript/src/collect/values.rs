//! Definitions that are made by giving a value a name: constants, fields and object members.

use codelore_facts::{DefinitionIndex, Draft, Kind, Space, Term, Visibility};
use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::GetSpan;

use super::expressions::dotted_path;
use super::functions::{Call, Callable};
use super::{Collector, Site};

/// An object with more fields than this is a table of data, which no one goes through by name.
const MOST_FIELDS: usize = 256;

/// A name that is given a value.
#[derive(Clone, Copy)]
pub(super) struct Named<'node, 'a> {
    pub(super) name: &'a str,
    pub(super) site: Site,
    /// Its kind, unless the value is a function or a class.
    pub(super) kind: Kind,
    pub(super) annotation: Option<&'node TSTypeAnnotation<'a>>,
    pub(super) call: Call,
}

impl<'a> Named<'_, 'a> {
    pub(super) fn new(name: &'a str, kind: Kind, site: Site) -> Self {
        Named { name, site, kind, annotation: None, call: Call::LATER }
    }
}

impl<'a> Collector<'a, '_, '_> {
    /// Defines a name as whatever its value is. `slot` takes the value if that is data.
    pub(super) fn define_value(
        &mut self,
        named: Named<'_, 'a>,
        value: Option<&Expression<'a>>,
        slot: Draft,
    ) -> DefinitionIndex {
        let Named { name, site, kind, annotation, mut call } = named;
        // A function's annotation is read after it, as only then is there a definition to be in.
        if annotation.is_some() {
            call.wanted = self.drafts.slot();
        }
        let callable_kind = if kind == Kind::Field { Kind::Method } else { Kind::Function };
        let inner = value.map(Expression::get_inner_expression);
        let index = match (value, inner, inner.and_then(Callable::of)) {
            (.., Some(function)) => self.define_function(name, callable_kind, site, function, call),
            (_, Some(Expression::ClassExpression(class)), _) => self.class(name, class, site),
            (_, Some(wrapper), _) if is_wrapper(name, wrapper) => {
                self.define_wrapped(named, callable_kind, wrapper)
            }
            _ => {
                let index = self.define(name, kind, site, value.map(GetSpan::span));
                self.inside(index, |this| this.data(index, named, value, slot));
                return index;
            }
        };
        self.inside(index, |this| {
            if let Some(declared) = this.annotation(annotation) {
                this.drafts.declare(call.wanted, declared);
            }
            value.into_iter().for_each(|value| this.casts_around(value));
        });
        index
    }

    fn data(
        &mut self,
        index: DefinitionIndex,
        named: Named<'_, 'a>,
        value: Option<&Expression<'a>>,
        slot: Draft,
    ) {
        let declared =
            self.annotation(named.annotation).or(self.tags(named.site.doc, None).declared);
        declared.into_iter().for_each(|declared| self.drafts.declare(slot, declared));
        self.drafts.typing(index).yields = slot;
        if let Some(value) = value {
            let value = self.owned_value(index, value, declared.unwrap_or(named.call.wanted));
            self.drafts.fill(slot, value);
        }
    }

    /// Reads a value whose object literal, if it has one, gives `owner` its members.
    pub(super) fn owned_value(
        &mut self,
        owner: DefinitionIndex,
        value: &Expression<'a>,
        wanted: Draft,
    ) -> Draft {
        let this = self.drafts.definition(owner);
        let mut result = Draft::UNKNOWN;
        match value.get_inner_expression() {
            Expression::ObjectExpression(object) => {
                let (record, members) =
                    self.object(object, Call { this, wanted, ..Call::LATER }, is_member);
                // One that has members is itself what they are reached through.
                if members.is_empty() {
                    result = record;
                }
            }
            // What such a call makes of its options is not known, but their methods are code of ours.
            Expression::CallExpression(call) if let Some(object) = options_of(call) => {
                self.invocation((&**call).into(), wanted, &|collector, argument, wanted| {
                    match argument.span() == object.span {
                        true => {
                            collector
                                .object(object, Call { this, wanted, ..Call::LATER }, is_member)
                                .0
                        }
                        false => collector.expression_as(argument, wanted),
                    }
                });
            }
            _ => return self.expression_as(value, wanted),
        }
        self.casts_around(value);
        result
    }

    /// Reads the types that `get_inner_expression` skips.
    pub(super) fn casts_around(&mut self, mut value: &Expression<'a>) {
        loop {
            let (inner, target) = match value {
                Expression::ParenthesizedExpression(it) => (&it.expression, None),
                Expression::TSAsExpression(it) => (&it.expression, Some(&it.type_annotation)),
                Expression::TSSatisfiesExpression(it) => {
                    (&it.expression, Some(&it.type_annotation))
                }
                Expression::TSTypeAssertion(it) => (&it.expression, Some(&it.type_annotation)),
                _ => return,
            };
            target.into_iter().for_each(|target| self.visit_ts_type(target));
            value = inner;
        }
    }

    fn define_wrapped(
        &mut self,
        named: Named<'_, 'a>,
        kind: Kind,
        wrapper: &Expression<'a>,
    ) -> DefinitionIndex {
        let function = wrapped_function(wrapper);
        let body = function.and_then(Callable::body).unwrap_or(wrapper.span());
        let index = self.define(named.name, kind, named.site, Some(body));
        self.inside(index, |this| {
            this.wrapper(wrapper, named, index);
            this.call_lazy_default(wrapper);
        });
        index
    }

    fn wrapper(
        &mut self,
        value: &Expression<'a>,
        named: Named<'_, 'a>,
        index: DefinitionIndex,
    ) -> Draft {
        if let Some(function) = Callable::of(value) {
            let function = self.function(function, named.call, named.site.doc, Some(index));
            // The wrappers of other things than components give what the function gives.
            if !named.name.starts_with(char::is_uppercase) {
                self.drafts.typing(index).yields = function;
            }
            function
        } else if let Expression::CallExpression(call) = value
            && wrapped_function(value).is_some()
        {
            self.invocation((&**call).into(), Draft::UNKNOWN, &|this, argument, wanted| {
                match argument.span() == call.arguments[0].span() {
                    true => this.wrapper(
                        argument,
                        Named { call: Call { wanted, ..named.call }, ..named },
                        index,
                    ),
                    false => this.expression_as(argument, wanted),
                }
            })
        } else {
            self.expression(value)
        }
    }

    /// Reads an object literal. Gives its value, and the members that `is_defined` has chosen.
    pub(super) fn object(
        &mut self,
        object: &ObjectExpression<'a>,
        call: Call,
        is_defined: fn(&Expression<'_>) -> bool,
    ) -> (Draft, Vec<DefinitionIndex>) {
        let (mut fields, mut members) = (Vec::new(), Vec::new());
        for member in &object.properties {
            if let Some((name, property)) = self.named_property(member) {
                let wanted = match call.wanted {
                    Draft::UNKNOWN => Draft::UNKNOWN,
                    whole => self.drafts.member(whole, name, Space::Value),
                };
                let value = if is_defined(&property.value) {
                    let index =
                        self.define_property(name, property, Kind::Field, Call { wanted, ..call });
                    members.push(index);
                    self.drafts.definition(index)
                } else {
                    let value = self.expression_as(&property.value, wanted);
                    if property.kind == PropertyKind::Get {
                        self.drafts.call(value, &[])
                    } else {
                        self.replaceable(value)
                    }
                };
                if property.kind != PropertyKind::Set {
                    fields.push(self.drafts.add(Term::Keyword { name, value }));
                }
            } else if let ObjectPropertyKind::SpreadProperty(spread) = member {
                let other = self.expression(&spread.argument);
                fields.push(self.drafts.add(Term::Spread(other)));
            } else {
                self.visit_object_property_kind(member);
            }
        }
        (self.record(&fields), members)
    }

    pub(super) fn record(&mut self, fields: &[Draft]) -> Draft {
        if (1..=MOST_FIELDS).contains(&fields.len()) {
            self.drafts.record(fields)
        } else {
            Draft::UNKNOWN
        }
    }

    pub(super) fn named_property<'node>(
        &self,
        member: &'node ObjectPropertyKind<'a>,
    ) -> Option<(&'a str, &'node ObjectProperty<'a>)> {
        let property = member.as_property()?;
        Some((self.key_name(&property.key)?, property))
    }

    pub(super) fn define_property(
        &mut self,
        name: &'a str,
        property: &ObjectProperty<'a>,
        kind: Kind,
        call: Call,
    ) -> DefinitionIndex {
        let site = Site { visibility: visibility_of(name, None), ..self.site(property.span) };
        match Callable::of(&property.value) {
            Some(function) if property.kind != PropertyKind::Init => {
                let index = self.define_function(name, Kind::Property, site, function, call);
                self.tag(index, if property.kind == PropertyKind::Set { "set" } else { "" });
                index
            }
            _ => {
                let (named, slot) =
                    (Named { call, ..Named::new(name, kind, site) }, self.drafts.slot());
                let index = self.define_value(named, Some(&property.value), slot);
                if property.shorthand {
                    let definition = self.facts.definition_mut(index);
                    (definition.signature, definition.body) = (site.span, None);
                }
                index
            }
        }
    }

    /// The name of a member, where the key is not computed.
    pub(super) fn key_name(&self, key: &PropertyKey<'a>) -> Option<&'a str> {
        match key {
            PropertyKey::StaticIdentifier(it) => Some(it.name.as_str()),
            PropertyKey::PrivateIdentifier(it) => Some(self.text(it.span)),
            PropertyKey::StringLiteral(it) => Some(it.value.as_str()).filter(|it| !it.is_empty()),
            _ => None,
        }
    }
}

pub(super) fn visibility_of(name: &str, modifier: Option<TSAccessibility>) -> Visibility {
    match modifier {
        Some(TSAccessibility::Private) => Visibility::Private,
        Some(TSAccessibility::Protected) => Visibility::Internal,
        None if name.starts_with(['#', '_']) => Visibility::Private,
        _ => Visibility::Public,
    }
}

/// Whether a field of a named object is code or stands for it. Data is only read.
pub(super) fn is_member(value: &Expression<'_>) -> bool {
    is_code(value) || value.is_identifier_reference() && !value.is_undefined()
}

/// Whether a value is a function or a class, or an object that holds one.
pub(super) fn is_code(value: &Expression<'_>) -> bool {
    holds_code(value, 3)
}

fn holds_code(value: &Expression<'_>, depth: u32) -> bool {
    match value.get_inner_expression() {
        Expression::ClassExpression(_) => true,
        Expression::ObjectExpression(object) if depth > 0 => {
            let mut properties = object.properties.iter().filter_map(|it| it.as_property());
            properties.any(|property| holds_code(&property.value, depth - 1))
        }
        inner => Callable::of(inner).is_some(),
    }
}

/// The object of methods that ends a call such as `defineStore("cart", { ... })`.
fn options_of<'node, 'a>(call: &'node CallExpression<'a>) -> Option<&'node ObjectExpression<'a>> {
    let last = call.arguments.last()?.as_expression()?;
    match last {
        Expression::ObjectExpression(object)
            if is_code(last) || dotted_path(&call.callee)[..] == ["Object", "freeze"] =>
        {
            Some(object)
        }
        _ => None,
    }
}

/// Whether a value is a call that makes a function or a component, such as `memo(Card)`.
pub(super) fn is_wrapper(name: &str, value: &Expression<'_>) -> bool {
    let mut callee = match value {
        Expression::CallExpression(call) => &call.callee,
        Expression::TaggedTemplateExpression(template) => &template.tag,
        _ => return false,
    };
    if let Expression::CallExpression(curried) = callee {
        callee = &curried.callee;
    }
    let is_component = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
    match dotted_path(callee)[..] {
        ["styled", ..] => true,
        [wrapper] | ["React" | "_", wrapper] => {
            let adds_feature =
                wrapper.strip_prefix("with").is_some_and(|it| it.starts_with(char::is_uppercase));
            matches!(
                wrapper,
                "debounce"
                    | "defineAsyncComponent"
                    | "forwardRef"
                    | "lazy"
                    | "memo"
                    | "memoize"
                    | "observer"
                    | "throttle"
                    | "useCallback"
            ) || is_component
                && (adds_feature || wrapper == "connect" || wrapped_function(value).is_some())
        }
        _ => false,
    }
}

/// The function that is written out as the first argument of a wrapper, or of a few nested ones.
pub(super) fn wrapped_function<'node, 'a>(
    value: &'node Expression<'a>,
) -> Option<Callable<'node, 'a>> {
    let arguments = std::iter::successors(Some(value), |value| match value {
        Expression::CallExpression(call) => call.arguments.first()?.as_expression(),
        _ => None,
    });
    arguments.take(5).find_map(Callable::of)
}
