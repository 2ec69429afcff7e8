//! Calls and constructions, with their arguments and the types that are wanted for those.

use codelore_facts::{Draft, ReferenceKind, Space, Term};
use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::GetSpan;

use super::Collector;
use super::expressions::dotted_path;
use super::functions::{Call, Callable};
use super::types::Arguments;

/// A later argument is given no type by its place, as each takes a copy of those before it.
const MOST_TYPED_ARGUMENTS: usize = 16;

/// What a call and `new` have in common.
pub(super) struct Invocation<'node, 'a> {
    callee: &'node Expression<'a>,
    type_arguments: Option<&'node TSTypeParameterInstantiation<'a>>,
    arguments: &'node [Argument<'a>],
    is_new: bool,
}

impl<'node, 'a> From<&'node CallExpression<'a>> for Invocation<'node, 'a> {
    fn from(call: &'node CallExpression<'a>) -> Self {
        let (callee, type_arguments) = (&call.callee, call.type_arguments.as_deref());
        Invocation { callee, type_arguments, arguments: &call.arguments, is_new: false }
    }
}

impl<'a> Collector<'a, '_, '_> {
    pub(super) fn call(&mut self, call: &CallExpression<'a>, wanted: Draft) -> Draft {
        let path = dotted_path(&call.callee);
        if let Some(value) =
            self.import_call(&path, call).or_else(|| self.prototype_call(&path, call))
        {
            return value;
        }
        let is_test = matches!(path[..], ["describe" | "it" | "test" | "suite", ..])
            && matches!(call.arguments.first(), Some(Argument::StringLiteral(_)));
        self.nested(|this| {
            this.context.is_test |= is_test;
            this.invocation(call.into(), wanted, &Self::expression_as)
        })
    }

    pub(super) fn construction(&mut self, new: &NewExpression<'a>, wanted: Draft) -> Draft {
        self.url_import(new);
        let (callee, type_arguments) = (&new.callee, new.type_arguments.as_deref());
        let new = Invocation { callee, type_arguments, arguments: &new.arguments, is_new: true };
        self.invocation(new, wanted, &Self::expression_as)
    }

    pub(super) fn tagged_template(&mut self, template: &TaggedTemplateExpression<'a>) -> Draft {
        let (callee, type_arguments) = (&template.tag, template.type_arguments.as_deref());
        let call = Invocation { callee, type_arguments, arguments: &[], is_new: false };
        let value = self.invocation(call, Draft::UNKNOWN, &Self::expression_as);
        self.visit_template_literal(&template.quasi);
        value
    }

    /// `read` reads one argument, given the type that is wanted for it.
    pub(super) fn invocation(
        &mut self,
        invocation: Invocation<'_, 'a>,
        wanted: Draft,
        read: &dyn Fn(&mut Self, &Expression<'a>, Draft) -> Draft,
    ) -> Draft {
        let (named, offset) = self.callee(invocation.callee);
        let type_arguments = self.type_arguments(invocation.type_arguments);
        let callee = self.drafts.specialized(named, &type_arguments);
        let loaded = self.module_handler(invocation.callee);
        let mut values = Arguments::new();
        for argument in invocation.arguments {
            values.push(match argument {
                Argument::SpreadElement(spread) => {
                    let all = self.expression(&spread.argument);
                    self.drafts.add(Term::Spread(all))
                }
                _ => {
                    let argument = argument.to_expression();
                    let wanted = match loaded {
                        Some(handler) if values.is_empty() => handler,
                        _ if values.len() > MOST_TYPED_ARGUMENTS || !may_hold_closure(argument) => {
                            Draft::UNKNOWN
                        }
                        _ => {
                            let count = Callable::of(argument).map(Callable::parameter_count);
                            self.drafts.expected(callee, &values, count, wanted)
                        }
                    };
                    read(self, argument, wanted)
                }
            });
        }
        let call = match invocation.is_new {
            true => self.drafts.construct(callee, &values),
            false => self.drafts.call(callee, &values),
        };
        let Some(offset) = offset else { return call };
        self.refer(call, ReferenceKind::Call, offset);
        let otherwise = match self.drafts.node(named) {
            // Any function can be a constructor.
            _ if invocation.is_new && self.source_type.is_javascript() => {
                self.drafts.instance(named, &[])
            }
            Some(Term::Member { of, name: "bind", .. }) => of,
            Some(Term::Member { of, name: name @ ("call" | "apply"), .. }) => {
                let passed = values.get(1..).filter(|_| name == "call").unwrap_or_default();
                let call = self.drafts.call(of, passed);
                self.refer(call, ReferenceKind::Call, offset)
            }
            _ => return call,
        };
        self.drafts.add(Term::Otherwise(call, otherwise))
    }

    /// Also gives the offset to report the call at, unless the function is written on the spot.
    pub(super) fn callee(&mut self, callee: &Expression<'a>) -> (Draft, Option<u32>) {
        let inner = callee.without_parentheses();
        if let Some(member) = inner.as_member_expression() {
            // `(function () {}).call(this)` runs at once, too.
            if Callable::of(member.object()).is_some()
                && member.static_property_name() != Some("bind")
            {
                return (self.callback(member.object(), Call::AT_ONCE), None);
            }
            let (value, offset) = self.member_value(member);
            return (value, offset.or(Some(inner.span().start)));
        }
        let value = match inner {
            Expression::Identifier(it) => self.name(it.name.as_str(), Space::Value),
            Expression::Super(_) => {
                let bases = self.expression(inner);
                self.drafts.member(bases, "constructor", Space::Value)
            }
            Expression::TSNonNullExpression(it) => return self.callee(&it.expression),
            _ if Callable::of(inner).is_some() => {
                return (self.callback(inner, Call::AT_ONCE), None);
            }
            _ => self.expression(callee),
        };
        (value, Some(inner.span().start))
    }
}

fn may_hold_closure(argument: &Expression<'_>) -> bool {
    !(argument.is_literal()
        || argument.is_identifier_reference()
        || argument.is_member_expression())
}
