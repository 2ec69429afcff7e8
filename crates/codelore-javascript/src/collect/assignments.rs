//! Assignments that declare something: CommonJS exports, fields of `this` and prototypes.

use codelore_facts::{
    DefinitionIndex, Draft, ImportIndex, Kind, ReferenceKind, Space, Takes, Term,
};
use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::expressions::{DottedPath, dotted_path};
use super::functions::{Call, Callable};
use super::modules::is_import;
use super::values::{Named, is_code, is_member, visibility_of};
use super::{Collector, Site};

impl<'a> Collector<'a, '_, '_> {
    /// `span` is that of the statement, if the assignment is one.
    pub(super) fn assignment(
        &mut self,
        assignment: &AssignmentExpression<'a>,
        span: Span,
    ) -> Draft {
        let (left, right) = (&assignment.left, &assignment.right);
        let is_plain = assignment.operator.is_assign();
        let is_loading = !self.context.is_lazy && is_plain;
        match self.target_path(left)[..] {
            ["module", "exports"] if is_loading => self.assign_module(right, self.site(span)),
            ["module", "exports", name] | ["exports", name] if is_loading => {
                self.export_value(name, right, self.site(span))
            }
            [variable] => {
                let old = self.mention(variable, Space::Value, span.start);
                let value = self.assigned_value(right, old);
                let value = match assignment.operator.is_logical() {
                    true => self.drafts.union(&[old, value]),
                    false => {
                        if is_plain {
                            value
                        } else {
                            Draft::EXTERNAL
                        }
                    }
                };
                self.drafts.scopes.assign(variable, value);
                value
            }
            ["this", name] if let Some(class) = self.context.class => {
                let field = self.target(left);
                self.assign_field(class, name, right, field, span)
            }
            [class, "prototype"] if is_plain => self.assign_prototype(class, right, span),
            [class, "prototype", name] if is_plain && (is_loading || is_code(right)) => {
                self.pending.constructors.push((self.scope(), class, None));
                let owner = self.mention(class, Space::Value, span.start);
                let this = self.drafts.instance(owner, &[]);
                self.assign_member(class, this, name, right, span)
            }
            [owner, name]
                if is_loading
                    && owner != "this"
                    && (is_code(right) || right.is_identifier_reference()) =>
            {
                let this = self.mention(owner, Space::Value, span.start);
                if let Some(Term::Definition(index)) =
                    self.declared(self.scope(), owner, Space::Value)
                {
                    // An object that has members is itself what they are reached through.
                    let definition = self.facts.facts().definition(index);
                    if definition.kind.is_data()
                        && definition.body.is_some_and(|body| body.of(self.code).starts_with('{'))
                    {
                        self.drafts.typing(index).yields = Draft::UNKNOWN;
                    }
                } else if !is_code(right) {
                    return self.expression(right);
                }
                self.assign_member(owner, this, name, right, span)
            }
            _ => {
                let target = self.target(left);
                self.assigned_value(right, target)
            }
        }
    }

    fn target(&mut self, target: &AssignmentTarget<'a>) -> Draft {
        if let Some(member) = target.as_member_expression() {
            return self.member(member);
        }
        self.visit_assignment_target(target);
        Draft::UNKNOWN
    }

    /// Only a function takes its type from the target, which any other value may itself decide.
    fn assigned_value(&mut self, value: &Expression<'a>, target: Draft) -> Draft {
        self.expression_as(value, Callable::of(value).map_or(Draft::UNKNOWN, |_| target))
    }

    fn target_path(&self, target: &AssignmentTarget<'a>) -> DottedPath<'a> {
        let (object, name) = match target {
            AssignmentTarget::AssignmentTargetIdentifier(it) => {
                return DottedPath::from_slice(&[it.name.as_str()]);
            }
            AssignmentTarget::StaticMemberExpression(it) => (&it.object, it.property.name.as_str()),
            AssignmentTarget::PrivateFieldExpression(it) => (&it.object, self.text(it.field.span)),
            _ => return DottedPath::new(),
        };
        let mut path = dotted_path(object);
        if !path.is_empty() {
            path.push(name);
        }
        path
    }

    /// Reads `module.exports = value` or `export = value`.
    pub(super) fn assign_module(&mut self, value: &Expression<'a>, site: Site) -> Draft {
        self.is_module = true;
        let Expression::ObjectExpression(object) = value.get_inner_expression() else {
            self.details.is_assigned = true;
            return self.export_value("default", value, site);
        };
        for member in &object.properties {
            if let Some((name, property)) = self.named_property(member) {
                let value = if is_reference(&property.value) {
                    self.expression(&property.value)
                } else {
                    let index = self.define_property(name, property, Kind::Constant, Call::LATER);
                    self.drafts.definition(index)
                };
                self.export(name, value);
            } else if let ObjectPropertyKind::SpreadProperty(spread) = member {
                let value = self.expression(&spread.argument);
                self.export_everything(value);
            } else {
                self.visit_object_property_kind(member);
            }
        }
        Draft::UNKNOWN
    }

    pub(super) fn export_everything(&mut self, module: Draft) {
        if let Some(import) = self.whole_module(module) {
            self.facts.import_mut(import).takes = Takes::Everything;
        }
    }

    /// Exports a value, which becomes a definition unless it only names one.
    pub(super) fn export_value(
        &mut self,
        name: &'a str,
        value: &Expression<'a>,
        site: Site,
    ) -> Draft {
        self.is_module = true;
        let inner = value.get_inner_expression();
        let exported = if let Expression::Identifier(it) = inner {
            self.casts_around(value);
            self.export_name(name, it.name.as_str(), it.span.start);
            return self.name(it.name.as_str(), Space::Value);
        } else if is_reference(inner)
            || matches!(inner, Expression::AssignmentExpression(_))
            || inner.is_void()
        {
            self.expression(value)
        } else {
            let own_name = match inner {
                Expression::FunctionExpression(it) => it.id.as_ref(),
                Expression::ClassExpression(it) => it.id.as_ref(),
                _ => None,
            };
            let defined =
                own_name.filter(|_| name == "default").map_or(name, |id| id.name.as_str());
            let slot = self.drafts.slot();
            let index =
                self.define_value(Named::new(defined, Kind::Constant, site), Some(value), slot);
            self.drafts.definition(index)
        };
        if exported != Draft::NOTHING && name != "__esModule" {
            self.export(name, exported);
        }
        exported
    }

    /// In `var app = module.exports = {}`, the variable is the module.
    pub(super) fn export_if_assigned(
        &mut self,
        mut value: Option<&Expression<'a>>,
        index: DefinitionIndex,
    ) {
        let mut is_exported = false;
        while let Some(Expression::AssignmentExpression(assignment)) = value {
            is_exported |= self.target_path(&assignment.left)[..] == ["module", "exports"];
            value = Some(&assignment.right);
        }
        if is_exported && matches!(value, Some(Expression::ObjectExpression(_))) {
            let variable = self.drafts.definition(index);
            self.export("default", variable);
            self.details.is_assigned = true;
        }
    }

    fn assign_field(
        &mut self,
        class: DefinitionIndex,
        name: &'a str,
        value: &Expression<'a>,
        field: Draft,
        span: Span,
    ) -> Draft {
        let site = Site { visibility: visibility_of(name, None), ..self.site(span) };
        let mut slot = self.fields.get(&(class, name)).copied();
        // TypeScript declares every field, so there an unknown one is inherited.
        if slot.is_none() && self.source_type.is_javascript() {
            let new = *slot.insert(self.drafts.slot());
            self.fields.insert((class, name), new);
            self.make_class(class);
            let (call, function) = (self.method_call(), Callable::of(value));
            let index = self.nested(|this| {
                this.context.definition = Some(class);
                match function {
                    Some(function) => {
                        this.define_function(name, Kind::Method, site, function, call)
                    }
                    None => this.define(name, Kind::Field, site, Some(value.span())),
                }
            });
            if function.is_some() {
                return self.drafts.definition(index);
            }
            self.drafts.typing(index).yields = new;
        }
        let (slot, declared) = (slot.unwrap_or_default(), self.tags(site.doc, None).declared);
        declared.into_iter().for_each(|declared| self.drafts.declare(slot, declared));
        let value = self.assigned_value(value, field);
        self.drafts.fill(slot, value);
        value
    }

    fn assign_member(
        &mut self,
        owner: &'a str,
        this: Draft,
        name: &'a str,
        value: &Expression<'a>,
        span: Span,
    ) -> Draft {
        if name == "constructor" {
            return self.expression(value);
        }
        let site = Site { visibility: visibility_of(name, None), ..self.site(span) };
        let named =
            Named { call: Call { this, ..Call::LATER }, ..Named::new(name, Kind::Field, site) };
        let slot = self.drafts.slot();
        let index = self.define_value(named, Some(value), slot);
        self.add_member(owner, index);
        self.drafts.definition(index)
    }

    fn add_member(&mut self, owner: &'a str, member: DefinitionIndex) {
        self.facts.definition_mut(member).receiver = Some(self.facts.name(owner));
        self.drafts.typing(member).owner = self.drafts.read(owner, Space::Value);
    }

    fn assign_prototype(&mut self, class: &'a str, value: &Expression<'a>, span: Span) -> Draft {
        let owner = self.mention(class, Space::Value, span.start);
        let this = self.drafts.instance(owner, &[]);
        let base = match value {
            Expression::ObjectExpression(object) => {
                let (_, members) = self.object(object, Call { this, ..Call::LATER }, is_member);
                members.into_iter().for_each(|member| self.add_member(class, member));
                None
            }
            Expression::CallExpression(call)
                if dotted_path(&call.callee)[..] == ["Object", "create"]
                    && let Some(first) =
                        call.arguments.first().and_then(Argument::as_expression) =>
            {
                call.arguments[1..].iter().for_each(|argument| self.visit_argument(argument));
                Some(self.expression(first))
            }
            _ => Some(self.expression(value)),
        };
        self.pending.constructors.push((self.scope(), class, base));
        this
    }

    /// The value of a call, if it sets up a prototype.
    pub(super) fn prototype_call(
        &mut self,
        callee: &[&'a str],
        call: &CallExpression<'a>,
    ) -> Option<Draft> {
        let [first, second] = &call.arguments[..] else { return None };
        let (first, second) = (first.as_expression()?, second.as_expression()?);
        let class = match (callee, &dotted_path(first)[..], second) {
            (["inherits"] | ["util", "inherits"], &[class], _)
            | (["Object", "setPrototypeOf"], &[class, "prototype"], _)
            | (["Object", "assign"], &[class, "prototype"], Expression::ObjectExpression(_)) => {
                class
            }
            _ => return None,
        };
        let (callee, _) = self.callee(&call.callee);
        self.refer(callee, ReferenceKind::Call, call.span.start);
        Some(self.assign_prototype(class, second, call.span))
    }

    /// `lazy(() => import("./Page"))` uses the default export without naming it.
    pub(super) fn call_lazy_default(&mut self, wrapper: &Expression<'a>) {
        if let Expression::CallExpression(call) = wrapper
            && matches!(dotted_path(&call.callee)[..], [.., "lazy" | "defineAsyncComponent"])
            && let Some(Argument::ArrowFunctionExpression(loader)) = call.arguments.first()
            && let ArrowFunctionBody::ImportExpression(_) = loader.body
            && let Some(last) = self.details.forms.len().checked_sub(1)
        {
            let default = self.take_name(ImportIndex(last as u32), "default", true);
            self.refer(default, ReferenceKind::Call, call.span.start);
        }
    }
}

/// Whether a value only names something that is defined elsewhere.
fn is_reference(value: &Expression<'_>) -> bool {
    value.is_identifier_reference() || is_import(value)
}
