//! The expressions of a script.

use codelore_facts::Op;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};

use super::Writer;
use crate::collect::functions::Callable;
use crate::collect::modules::literal;
use crate::collect::span_of;

impl Writer<'_> {
    pub(super) fn expressions<'tree, 'a: 'tree>(
        &mut self,
        all: impl IntoIterator<Item = &'tree Expression<'a>>,
    ) {
        all.into_iter().for_each(|expression| self.expression(expression));
    }

    /// Writes exactly one node.
    pub(super) fn expression(&mut self, written: &Expression<'_>) {
        let expression = unwrapped(written);
        let (span, source) = (expression.span(), span_of(expression.span()).of(self.code));
        let of = |this: &mut Self, op, parts: &[&Expression<'_>]| {
            this.node(op, &span, |this| this.expressions(parts.iter().copied()))
        };
        if let Some(specifier) = loaded_module(expression) {
            return self.module(span, specifier);
        } else if let Some(member) = expression.as_member_expression() {
            return self.member(member);
        } else if let Some(text) = literal(expression) {
            return self.leaf(Op::Text, &span, text);
        } else if let Some(function) = Callable::of(expression) {
            return self.function(function, span, span.start, &[]);
        }
        match expression {
            _ if expression.is_null_or_undefined() || expression.is_void_0() => {
                self.leaf(Op::Nothing, &span, "")
            }
            _ if expression.is_literal() || is_arithmetic(expression, 4) => {
                self.leaf(Op::Constant, &span, source)
            }
            Expression::Identifier(id) => self.leaf(Op::Name, &span, &id.name),
            Expression::ThisExpression(_) => self.implied(Op::Name, span, "this", |_| {}),
            Expression::ImportMeta(_) => self.leaf(Op::Name, &span, "import.meta"),
            Expression::Super(_) => self.leaf(Op::Super, &span, ""),
            Expression::CallExpression(call) => self.call(span, &call.callee, &call.arguments),
            Expression::NewExpression(new) => self.call(span, &new.callee, &new.arguments),
            Expression::ChainExpression(chain) => match &chain.expression {
                ChainElement::CallExpression(call) => {
                    self.call(span, &call.callee, &call.arguments)
                }
                ChainElement::TSNonNullExpression(sure) => self.expression(&sure.expression),
                member => self.member(member.to_member_expression()),
            },
            Expression::TemplateLiteral(template) => self.template(template),
            Expression::TaggedTemplateExpression(tagged) => self.node(Op::Call, &span, |this| {
                this.expression(&tagged.tag);
                this.template(&tagged.quasi);
            }),
            Expression::ArrayExpression(array) => self.node(Op::List, &span, |this| {
                for element in &array.elements {
                    match (element, element.as_expression()) {
                        (_, Some(item)) => this.expression(item),
                        (ArrayExpressionElement::SpreadElement(all), _) => this.spread(all),
                        _ => this.leaf(Op::Nothing, element, ""),
                    }
                }
            }),
            Expression::ObjectExpression(object) => {
                self.record(object, |this, _, value| this.expression(value))
            }
            Expression::ClassExpression(class) => self.class(class),
            Expression::AssignmentExpression(assignment) => self.assignment(assignment),
            Expression::UpdateExpression(step) => self.node(Op::Assign, &span, |this| {
                this.simple_target(&step.argument);
                this.leaf(Op::Unknown, &span, "");
            }),
            Expression::BinaryExpression(sum) if may_join(sum) => {
                of(self, Op::Add, &[&sum.left, &sum.right])
            }
            Expression::LogicalExpression(both) => {
                let op = if both.operator.is_and() { Op::If } else { Op::Either };
                of(self, op, &[&both.left, &both.right])
            }
            Expression::ConditionalExpression(choice) => {
                of(self, Op::If, &[&choice.test, &choice.consequent, &choice.alternate])
            }
            Expression::SequenceExpression(all) => {
                self.node(Op::Sequence, &span, |this| this.expressions(&all.expressions))
            }
            Expression::YieldExpression(item) => {
                self.node(Op::Return, &span, |this| this.expressions(&item.argument))
            }
            _ => self.node(Op::Unknown, &span, |this| {
                walk::walk_expression(&mut Operands(this), expression)
            }),
        }
    }

    /// The collector has pointed at the import from its specifier. No variable has this name.
    fn module(&mut self, span: Span, specifier: Span) {
        self.named(Op::Name, &span, "import()", specifier.start, |_| {});
    }

    pub(super) fn member(&mut self, member: &MemberExpression<'_>) {
        let (name, offset) = match member {
            MemberExpression::StaticMemberExpression(plain) => {
                (plain.property.name.as_str(), plain.property.span.start)
            }
            MemberExpression::PrivateFieldExpression(private) => {
                (span_of(private.field.span).of(self.code), private.field.span.start)
            }
            MemberExpression::ComputedMemberExpression(computed) => match &computed.expression {
                Expression::StringLiteral(key) => (key.value.as_str(), key.span.start),
                key => {
                    let parts = [member.object(), key];
                    return self.node(Op::Index, member, |this| this.expressions(parts));
                }
            },
        };
        let is_narrowed =
            !matches!(member.object().without_parentheses(), Expression::ImportExpression(_));
        match loaded_module(member.object()) {
            // The import in `require("a").b` takes that one name.
            Some(specifier) if is_narrowed => self.module(member.span(), specifier),
            _ => self.named(Op::Member, member, name, offset, |it| it.expression(member.object())),
        }
    }

    fn call(&mut self, span: Span, callee: &Expression<'_>, arguments: &[Argument<'_>]) {
        self.node(Op::Call, &span, |this| {
            this.expression(callee);
            for argument in arguments {
                match argument {
                    Argument::SpreadElement(all) => this.spread(all),
                    _ => this.expression(argument.to_expression()),
                }
            }
        });
    }

    fn spread(&mut self, all: &SpreadElement<'_>) {
        self.node(Op::Spread, all, |this| this.expression(&all.argument));
    }

    fn template(&mut self, template: &TemplateLiteral<'_>) {
        self.node(Op::Join, template, |this| {
            for (position, text) in template.quasis.iter().enumerate() {
                this.leaf(Op::Text, text, &text.value.cooked.unwrap_or(text.value.raw));
                this.expressions(template.expressions.get(position));
            }
        });
    }

    /// `value` writes the value of a field that has a name.
    pub(super) fn record(
        &mut self,
        object: &ObjectExpression<'_>,
        value: fn(&mut Self, &str, &Expression<'_>),
    ) {
        self.node(Op::Record, object, |this| {
            for property in &object.properties {
                let field = match property {
                    ObjectPropertyKind::ObjectProperty(field) => field,
                    ObjectPropertyKind::SpreadProperty(all) => {
                        this.spread(all);
                        continue;
                    }
                };
                let Some(name) = field.key.static_name() else {
                    let parts = field.key.as_expression().into_iter().chain([&field.value]);
                    this.node(Op::Entry, property, |this| this.expressions(parts));
                    continue;
                };
                let start = field.span.start;
                match field.kind {
                    PropertyKind::Init => this.named(Op::Keyword, property, &name, start, |this| {
                        value(this, &name, &field.value)
                    }),
                    PropertyKind::Get => this.named(Op::Keyword, property, &name, start, |this| {
                        this.node(Op::Call, property, |this| this.expression(&field.value))
                    }),
                    PropertyKind::Set => {}
                }
            }
        });
    }
}

/// Leaves out what does not change a value as far as a script knows: casts, `await` and a plus sign.
fn unwrapped<'tree, 'a>(mut expression: &'tree Expression<'a>) -> &'tree Expression<'a> {
    loop {
        expression = match expression.get_inner_expression() {
            Expression::AwaitExpression(wait) => &wait.argument,
            Expression::UnaryExpression(sign) if sign.operator == UnaryOperator::UnaryPlus => {
                &sign.argument
            }
            inner => return inner,
        };
    }
}

/// Where the specifier is, if the value is `require("a")` or `import("a")`.
pub(super) fn loaded_module(value: &Expression<'_>) -> Option<Span> {
    let specifier = match unwrapped(value) {
        Expression::ImportExpression(import) => &import.source,
        Expression::CallExpression(call) => match (&call.callee, &call.arguments[..]) {
            (Expression::Identifier(callee), [only]) if callee.name == "require" => {
                only.as_expression()?
            }
            _ => return None,
        },
        _ => return None,
    };
    literal(specifier).map(|_| specifier.span())
}

/// Whether it is made of numbers alone, as `60 * 1000` is.
fn is_arithmetic(expression: &Expression<'_>, depth: u32) -> bool {
    match expression.without_parentheses() {
        Expression::NumericLiteral(_) => true,
        _ if depth == 0 => false,
        Expression::UnaryExpression(sign) => {
            sign.operator.is_arithmetic() && is_arithmetic(&sign.argument, depth - 1)
        }
        Expression::BinaryExpression(both) => {
            both.operator.is_arithmetic()
                && is_arithmetic(&both.left, depth - 1)
                && is_arithmetic(&both.right, depth - 1)
        }
        _ => false,
    }
}

/// `port + 1` adds, and must not be taken to join.
fn may_join(sum: &BinaryExpression<'_>) -> bool {
    let sides = [&sum.left, &sum.right];
    sum.operator == BinaryOperator::Addition
        && (sides.iter().any(|side| side.is_string_literal())
            || !sides.iter().any(|side| is_arithmetic(side, 4)))
}

/// Writes the expressions directly inside one that has no rule of its own.
struct Operands<'outer, 'w>(&'outer mut Writer<'w>);

impl<'a> Visit<'a> for Operands<'_, '_> {
    fn visit_expression(&mut self, expression: &Expression<'a>) {
        self.0.expression(expression);
    }

    fn visit_jsx_element(&mut self, element: &JSXElement<'a>) {
        self.0.node(Op::Unknown, element, |it| walk::walk_jsx_element(&mut Operands(it), element));
    }
}
