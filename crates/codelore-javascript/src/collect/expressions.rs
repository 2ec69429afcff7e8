//! The names in an expression, and the value that it has where that is plain.

use codelore_facts::{Draft, LiteralKind, ReferenceKind, Space, Term};
use oxc_ast::ast::*;
use oxc_ast_visit::walk;
use smallvec::SmallVec;

use super::Collector;
use super::functions::Call;

/// The fields by which the stubs say what a loop and a subscript give.
const ELEMENT: &str = "[element]";
const INDEX: &str = "[index]";
/// The name of a field that stands for all others.
pub(super) const ANY_FIELD: &str = "";
/// A longer array literal is a list, whose entries no one takes by their position.
const LONGEST_TUPLE: usize = 16;

impl<'a> Collector<'a, '_, '_> {
    pub(super) fn expression(&mut self, expression: &Expression<'a>) -> Draft {
        self.expression_as(expression, Draft::UNKNOWN)
    }

    /// `wanted` is the type that its place asks for, from which closures get their parameters.
    pub(super) fn expression_as(&mut self, expression: &Expression<'a>, wanted: Draft) -> Draft {
        if let Some(member) = expression.as_member_expression() {
            return self.member(member);
        } else if let Some(text) = super::modules::literal(expression) {
            return self.drafts.literal(LiteralKind::Text, text);
        }
        let call = Call { wanted, ..Call::LATER };
        match expression {
            Expression::Identifier(it) if it.name == "undefined" => Draft::NOTHING,
            Expression::NullLiteral(_) => Draft::NOTHING,
            Expression::NumericLiteral(it) => {
                self.drafts.literal(LiteralKind::Number, self.text(it.span))
            }
            Expression::BooleanLiteral(it) => {
                self.drafts.literal(LiteralKind::Boolean, self.text(it.span))
            }
            Expression::Identifier(it) => {
                self.mention(it.name.as_str(), Space::Value, it.span.start)
            }
            Expression::ImportMeta(it) => self.mention("import.meta", Space::Value, it.span.start),
            Expression::ThisExpression(_) => self.context.this,
            Expression::Super(_) => self.drafts.add(Term::Super(self.context.this)),
            Expression::CallExpression(call) => self.call(call, wanted),
            Expression::NewExpression(new) => self.construction(new, wanted),
            Expression::ImportExpression(import) => {
                let module = self.dynamic_import(import);
                self.drafts.standard("Promise", &[module])
            }
            Expression::AssignmentExpression(it) => self.assignment(it, it.span),
            Expression::FunctionExpression(_) | Expression::ArrowFunctionExpression(_) => {
                self.callback(expression, call)
            }
            Expression::ClassExpression(class) => self.class_expression(class),
            Expression::ObjectExpression(object) => self.object(object, call, |_| false).0,
            Expression::ArrayExpression(array) => self.array(array, wanted),
            Expression::ChainExpression(chain) => match &chain.expression {
                ChainElement::CallExpression(call) => self.call(call, wanted),
                ChainElement::TSNonNullExpression(it) => self.expression(&it.expression),
                member => self.member(member.to_member_expression()),
            },
            Expression::TaggedTemplateExpression(it) => self.tagged_template(it),
            Expression::AwaitExpression(it) => match it.argument.without_parentheses() {
                Expression::ImportExpression(import) => self.dynamic_import(import),
                _ => {
                    let promise = self.expression(&it.argument);
                    self.awaited(promise)
                }
            },
            Expression::ConditionalExpression(it) => {
                self.expression(&it.test);
                let values =
                    [(true, &it.consequent), (false, &it.alternate)].map(|(holds, value)| {
                        self.branch(&it.test, holds, |this| this.expression_as(value, wanted))
                    });
                self.drafts.union(&values)
            }
            Expression::LogicalExpression(it) => {
                let (left, is_and) = (self.expression(&it.left), it.operator.is_and());
                let right =
                    self.branch(&it.left, is_and, |this| this.expression_as(&it.right, wanted));
                if is_and { right } else { self.drafts.union(&[left, right]) }
            }
            Expression::SequenceExpression(it) => {
                it.expressions.iter().fold(Draft::UNKNOWN, |_, part| self.expression(part))
            }
            Expression::ParenthesizedExpression(it) => {
                let cast = self.cast_before(it.span.start);
                let value = self.expression_as(&it.expression, cast.unwrap_or(wanted));
                cast.unwrap_or(value)
            }
            Expression::TSAsExpression(it) => self.cast(&it.expression, &it.type_annotation),
            Expression::TSTypeAssertion(it) => self.cast(&it.expression, &it.type_annotation),
            Expression::TSSatisfiesExpression(it) => {
                let wanted = self.value_of_type(&it.type_annotation);
                self.expression_as(&it.expression, wanted)
            }
            Expression::TSNonNullExpression(it) => self.expression(&it.expression),
            _ => {
                walk::walk_expression(self, expression);
                match expression {
                    _ if expression.is_void() => Draft::NOTHING,
                    _ if expression.is_literal() => Draft::EXTERNAL,
                    Expression::TemplateLiteral(_) => {
                        self.drafts.literal(LiteralKind::SomeText, "")
                    }
                    Expression::BinaryExpression(_) | Expression::UnaryExpression(_) => {
                        Draft::EXTERNAL
                    }
                    _ => Draft::UNKNOWN,
                }
            }
        }
    }

    pub(super) fn member(&mut self, member: &MemberExpression<'a>) -> Draft {
        let (value, offset) = self.member_value(member);
        offset.map_or(value, |offset| self.refer(value, ReferenceKind::Mention, offset))
    }

    /// Also gives the offset of the member's name, if it has one.
    pub(super) fn member_value(&mut self, member: &MemberExpression<'a>) -> (Draft, Option<u32>) {
        let of = self.expression(member.object());
        let (name, offset) = match member {
            MemberExpression::StaticMemberExpression(it) => {
                (it.property.name.as_str(), it.property.span.start)
            }
            MemberExpression::PrivateFieldExpression(it) => {
                (self.text(it.field.span), it.field.span.start)
            }
            MemberExpression::ComputedMemberExpression(it) => match &it.expression {
                Expression::StringLiteral(key) => (key.value.as_str(), key.span.start),
                Expression::NumericLiteral(key) => {
                    return (
                        self.drafts.add(Term::Position { of, position: key.value as u8 }),
                        None,
                    );
                }
                key => {
                    self.expression(key);
                    return (self.subscript(of), None);
                }
            },
        };
        match self.whole_module(of) {
            _ if name == "prototype" => (self.drafts.instance(of, &[]), None),
            Some(import) => (self.take_name(import, name, true), Some(offset)),
            None => (self.drafts.member(of, name, Space::Value), Some(offset)),
        }
    }

    pub(super) fn text(&self, span: oxc_span::Span) -> &'a str {
        super::span_of(span).of(self.code)
    }

    pub(super) fn subscript(&mut self, container: Draft) -> Draft {
        self.drafts.member(container, INDEX, Space::Value)
    }

    /// What a loop takes out of a value.
    pub(super) fn element_of(&mut self, container: Draft) -> Draft {
        let iterator = self.drafts.method_result(container, "[Symbol.iterator]");
        let [standard, own] =
            [container, iterator].map(|of| self.drafts.member(of, ELEMENT, Space::Value));
        self.drafts.add(Term::Otherwise(standard, own))
    }

    pub(super) fn awaited(&mut self, promise: Draft) -> Draft {
        let awaited = self.drafts.add(Term::Standard("awaited"));
        let then = self.drafts.call(awaited, &[promise]);
        if promise == Draft::UNKNOWN { promise } else { then }
    }

    fn array(&mut self, array: &ArrayExpression<'a>, wanted: Draft) -> Draft {
        let wanted = self.subscript(wanted);
        let (mut entries, mut is_tuple) = (Vec::new(), array.elements.len() <= LONGEST_TUPLE);
        for element in &array.elements {
            entries.push(match element {
                ArrayExpressionElement::Elision(_) => Draft::NOTHING,
                ArrayExpressionElement::SpreadElement(spread) => {
                    is_tuple = false;
                    let container = self.expression(&spread.argument);
                    self.element_of(container)
                }
                _ => self.expression_as(element.to_expression(), wanted),
            });
        }
        entries.iter_mut().for_each(|entry| *entry = self.replaceable(*entry));
        self.sequence(&entries, is_tuple)
    }

    /// Without types, what an array or an object starts with does not say what it will hold.
    pub(super) fn replaceable(&mut self, value: Draft) -> Draft {
        let is_new =
            matches!(self.drafts.node(value), Some(Term::Literal { .. } | Term::Construct { .. }));
        if is_new && !self.source_type.is_typescript() {
            self.drafts.union(&[value, Draft::UNKNOWN])
        } else {
            value
        }
    }

    pub(super) fn sequence(&mut self, entries: &[Draft], is_tuple: bool) -> Draft {
        if is_tuple && entries.len() > 1 {
            return self.drafts.tuple(entries);
        }
        let element = self.drafts.union(entries);
        self.drafts.standard("Array", &[element])
    }

    fn cast(&mut self, expression: &Expression<'a>, target: &TSType<'a>) -> Draft {
        let wanted = self.value_of_type(target);
        let value = self.expression_as(expression, wanted);
        if target.is_const_type_reference() { value } else { wanted }
    }

    /// A tag that starts in lower case is an element of the page, and never a name.
    pub(super) fn element_name(&mut self, name: &JSXElementName<'a>) {
        let (component, span) = match name {
            JSXElementName::IdentifierReference(it) => {
                (self.name(it.name.as_str(), Space::Value), it.span)
            }
            JSXElementName::MemberExpression(it) => (self.element_member(it), it.span),
            _ => return,
        };
        self.refer(component, ReferenceKind::Call, span.start);
    }

    fn element_member(&mut self, member: &JSXMemberExpression<'a>) -> Draft {
        let of = match &member.object {
            JSXMemberExpressionObject::IdentifierReference(it) => {
                self.mention(it.name.as_str(), Space::Value, it.span.start)
            }
            JSXMemberExpressionObject::MemberExpression(it) => {
                let inner = self.element_member(it);
                self.refer(inner, ReferenceKind::Mention, it.span.start)
            }
            JSXMemberExpressionObject::ThisExpression(_) => self.context.this,
        };
        let name = member.property.name.as_str();
        self.drafts.member(of, name, Space::Value)
    }
}

pub(super) type DottedPath<'a> = SmallVec<[&'a str; 4]>;

/// The words of a short chain such as `module.exports.name`, and none for any other expression.
pub(super) fn dotted_path<'a>(mut expression: &Expression<'a>) -> DottedPath<'a> {
    let mut path = DottedPath::new();
    while path.len() < path.inline_size() {
        match expression {
            Expression::StaticMemberExpression(member) => {
                path.push(member.property.name.as_str());
                expression = &member.object;
                continue;
            }
            Expression::Identifier(it) => path.push(it.name.as_str()),
            Expression::ThisExpression(_) => path.push("this"),
            Expression::ImportMeta(_) => path.push("import.meta"),
            _ => break,
        }
        path.reverse();
        return path;
    }
    DottedPath::new()
}
