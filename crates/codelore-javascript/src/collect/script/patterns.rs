//! What takes a value: the patterns of declarations, and the targets of assignments.

use codelore_facts::Op;
use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::Writer;
use super::expressions::loaded_module;
use crate::collect::expressions::dotted_path;

impl Writer<'_> {
    pub(super) fn variables(&mut self, variables: &VariableDeclaration<'_>, is_top: bool) {
        for variable in variables.declarations.iter().filter(|_| !variables.declare) {
            let value = |this: &mut Self| match &variable.init {
                Some(value) => this.expression(value),
                None => this.leaf(Op::Nothing, variable, ""),
            };
            match &variable.id {
                BindingPattern::BindingIdentifier(id) if is_top => {
                    self.named(Op::Field, variable, &id.name, id.span.start, |this| {
                        this.written_type(variable.type_annotation.as_deref());
                        this.node(Op::Default, variable, value);
                    })
                }
                // Each of its names is an import, which the binder knows.
                BindingPattern::ObjectPattern(_)
                    if variable.init.as_ref().and_then(loaded_module).is_some() => {}
                pattern => self.node(Op::Declare, variable, |this| {
                    this.pattern(pattern);
                    value(this);
                }),
            }
        }
    }

    pub(super) fn pattern(&mut self, pattern: &BindingPattern<'_>) {
        match pattern {
            BindingPattern::BindingIdentifier(id) => self.leaf(Op::Name, pattern, &id.name),
            BindingPattern::AssignmentPattern(both) => self.node(Op::Either, pattern, |this| {
                this.pattern(&both.left);
                this.expression(&both.right);
            }),
            BindingPattern::ArrayPattern(array) => self.node(Op::List, pattern, |this| {
                for item in &array.elements {
                    match item {
                        Some(item) => this.pattern(item),
                        None => this.leaf(Op::Unknown, pattern, ""),
                    }
                }
            }),
            BindingPattern::ObjectPattern(object) => self.node(Op::Record, pattern, |this| {
                for field in &object.properties {
                    this.field_pattern(&field.key, |this| this.pattern(&field.value));
                }
                if let Some(rest) = &object.rest {
                    this.node(Op::Spread, &rest.span, |this| this.pattern(&rest.argument));
                }
            }),
        }
    }

    fn field_pattern(&mut self, key: &PropertyKey<'_>, pattern: impl FnOnce(&mut Self)) {
        match key.static_name() {
            Some(name) => self.named(Op::Keyword, key, &name, key.span().start, pattern),
            None => self.node(Op::Entry, key, |this| {
                this.expressions(key.as_expression());
                pattern(this);
            }),
        }
    }

    pub(super) fn target(&mut self, target: &AssignmentTarget<'_>) {
        match (target, target.as_simple_assignment_target()) {
            (_, Some(simple)) => self.simple_target(simple),
            (AssignmentTarget::ObjectAssignmentTarget(object), _) => {
                self.node(Op::Record, target, |this| {
                    object.properties.iter().for_each(|field| this.field_target(field))
                })
            }
            (AssignmentTarget::ArrayAssignmentTarget(array), _) => {
                self.node(Op::List, target, |this| {
                    for item in &array.elements {
                        this.inner_target(item.as_ref(), array.span);
                    }
                })
            }
            _ => self.leaf(Op::Unknown, target, ""),
        }
    }

    pub(super) fn simple_target(&mut self, target: &SimpleAssignmentTarget<'_>) {
        match (target, target.as_member_expression(), target.get_expression()) {
            (SimpleAssignmentTarget::AssignmentTargetIdentifier(id), ..) => {
                self.leaf(Op::Name, target, &id.name)
            }
            (_, Some(member), _) => self.member(member),
            (.., Some(cast)) => self.expression(cast),
            _ => self.leaf(Op::Unknown, target, ""),
        }
    }

    fn field_target(&mut self, field: &AssignmentTargetProperty<'_>) {
        match field {
            AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(short) => {
                let name = &short.binding.name;
                self.named(Op::Keyword, field, name, short.span.start, |this| {
                    this.leaf(Op::Name, &short.binding, name)
                })
            }
            AssignmentTargetProperty::AssignmentTargetPropertyProperty(long) => self
                .field_pattern(&long.name, |this| {
                    this.inner_target(Some(&long.binding), long.span)
                }),
        }
    }

    fn inner_target(&mut self, target: Option<&AssignmentTargetMaybeDefault<'_>>, around: Span) {
        match target {
            Some(AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(both)) => {
                self.node(Op::Either, &both.span, |this| {
                    this.target(&both.binding);
                    this.expression(&both.init);
                })
            }
            Some(plain) => self.target(plain.to_assignment_target()),
            None => self.leaf(Op::Unknown, &around, ""),
        }
    }

    pub(super) fn assignment(&mut self, assignment: &AssignmentExpression<'_>) {
        let AssignmentExpression { left, right, operator, .. } = assignment;
        self.node(Op::Assign, assignment, |this| {
            this.target(left);
            let op = match operator {
                AssignmentOperator::Assign => return this.assigned_value(left, right),
                AssignmentOperator::Addition => Op::Add,
                AssignmentOperator::LogicalOr | AssignmentOperator::LogicalNullish => Op::Either,
                _ => Op::Unknown,
            };
            this.node(op, assignment, |this| {
                this.target(left);
                this.expression(right);
            });
        });
    }

    fn assigned_value(&mut self, target: &AssignmentTarget<'_>, value: &Expression<'_>) {
        let AssignmentTarget::StaticMemberExpression(member) = target else {
            return self.expression(value);
        };
        match (&dotted_path(&member.object)[..], member.property.name.as_str()) {
            _ if self.is_lazy => self.expression(value),
            (["module"], "exports") => self.whole_export(value),
            (["module", "exports"] | ["exports"], name) => self.exported(name, value),
            _ => self.expression(value),
        }
    }
}
