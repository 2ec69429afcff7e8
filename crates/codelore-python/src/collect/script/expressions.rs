//! The expressions of a script.

use codelore_facts::Op;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, BoolOp, CmpOp, Expr, Operator};

use super::Writer;
use crate::collect::text::{self, span};

impl Writer<'_> {
    pub(super) fn expressions<'tree>(&mut self, all: impl IntoIterator<Item = &'tree Expr>) {
        all.into_iter().for_each(|expression| self.expression(expression));
    }

    /// Writes exactly one node.
    pub(super) fn expression(&mut self, expression: &Expr) {
        let whole = span(expression);
        let of = |this: &mut Self, op, parts: &[&Expr]| {
            this.node(op, expression, |this| this.expressions(parts.iter().copied()))
        };
        match expression {
            Expr::Name(name) => self.named(Op::Name, name, name, |_| {}),
            Expr::Attribute(member) => {
                self.named(Op::Member, member, &member.attr, |this| this.expression(&member.value))
            }
            Expr::Call(call) if call.func.as_name_expr().is_some_and(|name| name.id == "super") => {
                self.script.leaf(Op::Super, whole, "")
            }
            Expr::Call(call) => self.node(Op::Call, call, |this| {
                this.expression(&call.func);
                this.expressions(&call.arguments.args);
                call.arguments.keywords.iter().for_each(|keyword| this.keyword(keyword));
            }),
            Expr::Subscript(subscript) => self.node(Op::Index, subscript, |this| {
                this.expression(&subscript.value);
                this.expressions(text::type_arguments(subscript));
            }),
            Expr::NoneLiteral(_) => self.script.leaf(Op::Nothing, whole, ""),
            Expr::StringLiteral(string) => self.script.leaf(Op::Text, whole, string.value.to_str()),
            Expr::NumberLiteral(_) | Expr::BooleanLiteral(_) => {
                self.script.leaf(Op::Constant, whole, whole.of(self.source))
            }
            Expr::UnaryOp(signed) if signed.operand.is_number_literal_expr() => {
                self.script.leaf(Op::Constant, whole, whole.of(self.source))
            }
            Expr::FString(string) => self.node(Op::Join, string, |this| this.parts(string)),
            Expr::Tuple(ast::ExprTuple { elts, .. })
            | Expr::List(ast::ExprList { elts, .. })
            | Expr::Set(ast::ExprSet { elts, .. }) => {
                self.node(Op::List, expression, |this| this.expressions(elts))
            }
            Expr::Dict(dict) => self.node(Op::Record, dict, |this| {
                for item in &dict.items {
                    let op = if item.key.is_some() { Op::Entry } else { Op::Spread };
                    this.node(op, item, |this| {
                        this.expressions(item.key.iter().chain([&item.value]))
                    });
                }
            }),
            Expr::ListComp(ast::ExprListComp { elt, generators, .. })
            | Expr::SetComp(ast::ExprSetComp { elt, generators, .. })
            | Expr::Generator(ast::ExprGenerator { elt, generators, .. }) => {
                self.comprehension(generators, expression, &|this| this.expression(elt))
            }
            Expr::DictComp(dict) => self.node(Op::Record, dict, |this| {
                this.node(Op::Spread, dict, |this| {
                    let pair = |this: &mut Self| {
                        let parts = dict.key.as_deref().into_iter().chain([&*dict.value]);
                        this.node(Op::List, dict, |this| this.expressions(parts))
                    };
                    this.comprehension(&dict.generators, expression, &pair)
                })
            }),
            Expr::Lambda(lambda) => self.node(Op::Function, lambda, |this| {
                lambda.parameters.iter().for_each(|written| this.parameters(written, false));
                of(this, Op::Return, &[&lambda.body]);
            }),
            Expr::BoolOp(chain) => {
                let op = if chain.op == BoolOp::Or { Op::Either } else { Op::Sequence };
                self.node(op, chain, |this| this.expressions(&chain.values))
            }
            Expr::BinOp(ast::ExprBinOp { left, op, right, .. }) => match op {
                Operator::Add => of(self, Op::Add, &[left, right]),
                Operator::BitOr => of(self, Op::Either, &[left, right]),
                Operator::Mod if left.is_string_literal_expr() => {
                    self.node(Op::Call, expression, |this| {
                        let mark = this.script.mark();
                        this.expression(left);
                        this.script.close_named(mark, Op::Member, whole, "formatted", whole.end);
                        this.expressions(text::items(right).unwrap_or(std::slice::from_ref(right)));
                    })
                }
                _ => of(self, Op::Unknown, &[left, right]),
            },
            // To ask whether a key is there is to read it.
            Expr::Compare(test)
                if let ([CmpOp::In | CmpOp::NotIn], [table]) =
                    (&test.ops[..], &test.comparators[..]) =>
            {
                self.node(Op::Unknown, test, |this| of(this, Op::Index, &[table, &test.left]))
            }
            Expr::Starred(all) => of(self, Op::Spread, &[&all.value]),
            Expr::Await(wait) => self.expression(&wait.value),
            Expr::Named(walrus) => of(self, Op::Declare, &[&walrus.target, &walrus.value]),
            Expr::If(choice) => of(self, Op::If, &[&choice.test, &choice.body, &choice.orelse]),
            Expr::Yield(item) => {
                self.node(Op::Return, item, |this| this.expressions(item.value.as_deref()))
            }
            _ => self.node(Op::Unknown, expression, |this| {
                visitor::walk_expr(&mut Operands(this), expression)
            }),
        }
    }

    pub(super) fn keyword(&mut self, keyword: &ast::Keyword) {
        let value = |this: &mut Self| this.expression(&keyword.value);
        match &keyword.arg {
            Some(name) => self.named(Op::Keyword, keyword, name, value),
            None => self.node(Op::Spread, keyword, value),
        }
    }

    fn parts(&mut self, string: &ast::ExprFString) {
        for part in string.value.iter() {
            match part {
                ast::FStringPart::Literal(text) => {
                    self.script.leaf(Op::Text, span(text), text.as_str())
                }
                ast::FStringPart::FString(formatted) => {
                    for element in &formatted.elements {
                        match element {
                            ast::InterpolatedStringElement::Literal(text) => {
                                self.script.leaf(Op::Text, span(text), &text.value)
                            }
                            ast::InterpolatedStringElement::Interpolation(hole) => {
                                self.expression(&hole.expression)
                            }
                        }
                    }
                }
            }
        }
    }

    /// A loop gives the list of what its body gave.
    fn comprehension(
        &mut self,
        clauses: &[ast::Comprehension],
        at: &Expr,
        item: &dyn Fn(&mut Self),
    ) {
        let Some((clause, inner)) = clauses.split_first() else { return item(self) };
        self.node(Op::Block, at, |this| {
            this.node(Op::Loop, at, |this| {
                this.expressions([&clause.target, &clause.iter]);
                let op = if inner.is_empty() { Op::Sequence } else { Op::Spread };
                this.node(op, at, |this| this.comprehension(inner, at, item));
            })
        });
    }
}

/// Writes the expressions directly inside one that has no rule of its own.
struct Operands<'a, 'writer>(&'a mut Writer<'writer>);

impl<'tree> Visitor<'tree> for Operands<'_, '_> {
    fn visit_expr(&mut self, expression: &'tree Expr) {
        self.0.expression(expression);
    }
}
