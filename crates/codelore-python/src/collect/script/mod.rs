//! A file's script: its statements and definitions.

mod expressions;

use codelore_facts::{Op, ParameterKind, Script};
use ruff_python_ast::{self as ast, ExceptHandler, Expr, Operator, Stmt};
use ruff_text_size::Ranged;

use super::text::span;

pub(super) fn write(module: &[Stmt], source: &str, script: &mut Script) {
    let mut writer = Writer { script, source, body: Body::Module, outer_names: Vec::new() };
    writer.statements(module);
}

struct Writer<'a> {
    script: &'a mut Script,
    source: &'a str,
    body: Body,
    /// What the function has declared `global` or `nonlocal`.
    outer_names: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Body {
    Module,
    Class,
    Function,
}

impl Writer<'_> {
    fn node(&mut self, op: Op, at: &impl Ranged, children: impl FnOnce(&mut Self)) {
        let mark = self.script.mark();
        children(self);
        self.script.close(mark, op, span(at));
    }

    fn named(
        &mut self,
        op: Op,
        at: &impl Ranged,
        name: &impl Ranged,
        children: impl FnOnce(&mut Self),
    ) {
        let (mark, name) = (self.script.mark(), span(name));
        children(self);
        self.script.close_named(mark, op, span(at), name.of(self.source), name.start);
    }

    fn statements(&mut self, statements: &[Stmt]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn suite(&mut self, at: &impl Ranged, statements: &[Stmt]) {
        self.node(Op::Sequence, at, |this| this.statements(statements));
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::FunctionDef(function) => self.node(Op::Declare, function, |this| {
                this.named(Op::Name, &function.name, &function.name, |_| {});
                this.function(function);
            }),
            Stmt::ClassDef(class) => self.class(class),
            Stmt::Assign(assignment) => match &assignment.targets[..] {
                [target] => self.assignment(statement, target, None, Some(&assignment.value)),
                // Each later target takes what the first has got.
                targets => {
                    let values = [&*assignment.value].into_iter().chain(targets);
                    for (target, value) in targets.iter().zip(values) {
                        self.assignment(statement, target, None, Some(value));
                    }
                }
            },
            Stmt::AnnAssign(ast::StmtAnnAssign { target, annotation, value, .. }) => {
                self.assignment(statement, target, Some(annotation), value.as_deref())
            }
            Stmt::AugAssign(ast::StmtAugAssign { target, op: Operator::Add, value, .. }) => self
                .node(Op::Assign, statement, |this| {
                    this.expression(target);
                    this.node(Op::Add, statement, |this| this.expressions([&**target, value]));
                }),
            Stmt::AugAssign(assignment) => self.expression(&assignment.value),
            Stmt::If(choice) => self.choice(&choice.test, &choice.body, &choice.elif_else_clauses),
            Stmt::For(each) => {
                self.node(Op::Loop, each, |this| {
                    this.expressions([&*each.target, &each.iter]);
                    this.suite(each, &each.body);
                });
                self.statements(&each.orelse);
            }
            Stmt::While(repeat) => {
                self.expression(&repeat.test);
                self.statements(&repeat.body);
            }
            Stmt::With(with) => {
                for item in &with.items {
                    match &item.optional_vars {
                        Some(target) => self.store(item, target, &item.context_expr),
                        None => self.expression(&item.context_expr),
                    }
                }
                self.statements(&with.body);
            }
            Stmt::Try(attempt) => {
                self.statements(&attempt.body);
                self.statements(&attempt.orelse);
                for ExceptHandler::ExceptHandler(handler) in &attempt.handlers {
                    let end = handler.type_.as_ref().map_or(handler.start(), |caught| caught.end());
                    let header = ruff_text_size::TextRange::new(handler.start(), end);
                    self.node(Op::If, handler, |this| {
                        this.node(Op::Unknown, &header, |_| {});
                        this.suite(handler, &handler.body);
                    });
                }
                self.statements(&attempt.finalbody);
            }
            Stmt::Match(choice) => {
                self.expression(&choice.subject);
                for case in &choice.cases {
                    let header = ruff_text_size::TextRange::new(case.start(), case.pattern.end());
                    self.node(Op::If, case, |this| {
                        this.node(Op::Unknown, &header, |_| {});
                        this.suite(case, &case.body);
                    });
                }
            }
            Stmt::Return(exit) => {
                self.node(Op::Return, exit, |this| this.expressions(exit.value.as_deref()))
            }
            Stmt::Global(ast::StmtGlobal { names, .. })
            | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                self.outer_names.extend(names.iter().map(|name| name.to_string()))
            }
            Stmt::Expr(statement) => self.expression(&statement.value),
            Stmt::Assert(assert) => self.expression(&assert.test),
            Stmt::Raise(raise) => self.expressions(raise.exc.as_deref()),
            Stmt::TypeAlias(alias) => self.assignment(alias, &alias.name, None, Some(&alias.value)),
            _ => {}
        }
    }

    fn choice(&mut self, test: &Expr, body: &[Stmt], later: &[ast::ElifElseClause]) {
        // A chain is written from its last clause outward, so that a long one needs no stack.
        let (mut marks, mut last) = (Vec::new(), None);
        let later = later.iter().map(|clause| (clause.test.as_ref(), &clause.body[..]));
        for (own_test, body) in [(Some(test), body)].into_iter().chain(later) {
            marks.extend(own_test.map(|_| self.script.mark()));
            self.expressions(own_test);
            last = own_test.or(last);
            self.suite(last.unwrap_or(test), body);
        }
        marks.into_iter().rev().for_each(|mark| self.script.close(mark, Op::If, span(test)));
    }

    fn assignment(
        &mut self,
        at: &impl Ranged,
        target: &Expr,
        annotation: Option<&Expr>,
        value: Option<&Expr>,
    ) {
        match value {
            _ if target.is_name_expr() && self.body != Body::Function => {
                self.named(Op::Field, at, target, |this| this.type_and_default(annotation, value))
            }
            Some(value) => self.store(at, target, value),
            None => {}
        }
    }

    fn store(&mut self, at: &impl Ranged, target: &Expr, value: &Expr) {
        let is_local = match target {
            Expr::Name(name) => !self.outer_names.iter().any(|outer| *outer == name.id),
            _ => target.is_tuple_expr() || target.is_list_expr(),
        };
        let op = if is_local { Op::Declare } else { Op::Assign };
        self.node(op, at, |this| this.expressions([target, value]));
    }

    fn type_and_default(&mut self, annotation: Option<&Expr>, default: Option<&Expr>) {
        for (op, part) in [(Op::Type, annotation), (Op::Default, default)] {
            part.into_iter().for_each(|part| self.node(op, part, |this| this.expression(part)));
        }
    }

    fn decorators(&mut self, decorators: &[ast::Decorator]) {
        for decorator in decorators {
            self.node(Op::Decorator, decorator, |this| this.expression(&decorator.expression));
        }
    }

    fn function(&mut self, function: &ast::StmtFunctionDef) {
        let is_static = |decorator: &ast::Decorator| {
            super::text::last_name(&decorator.expression) == "staticmethod"
        };
        let has_receiver =
            self.body == Body::Class && !function.decorator_list.iter().any(is_static);
        self.named(Op::Function, function, &function.name, |this| {
            this.decorators(&function.decorator_list);
            this.parameters(&function.parameters, has_receiver);
            this.type_and_default(function.returns.as_deref(), None);
            this.inside(Body::Function, &function.body);
        });
    }

    fn parameters(&mut self, parameters: &ast::Parameters, has_receiver: bool) {
        let keywords = parameters.kwarg.as_ref().map(|parameter| parameter.range);
        for (index, parameter) in parameters.iter().enumerate() {
            let kind = match parameter.default() {
                _ if keywords == Some(parameter.range()) => ParameterKind::Keywords,
                _ if parameter.is_variadic() => ParameterKind::Rest,
                _ if has_receiver && index == 0 => ParameterKind::Receiver,
                Some(_) => ParameterKind::Optional,
                None => ParameterKind::Required,
            };
            self.named(Op::Parameter(kind), &parameter, parameter.name(), |this| {
                this.type_and_default(parameter.annotation(), parameter.default())
            });
        }
    }

    fn class(&mut self, class: &ast::StmtClassDef) {
        self.named(Op::Class, class, &class.name, |this| {
            this.decorators(&class.decorator_list);
            for base in class.bases() {
                this.node(Op::Base, base, |this| this.expression(base));
            }
            for keyword in class.keywords() {
                this.node(Op::Base, keyword, |this| this.keyword(keyword));
            }
            this.inside(Body::Class, &class.body);
        });
    }

    fn inside(&mut self, body: Body, statements: &[Stmt]) {
        let outer =
            (std::mem::replace(&mut self.body, body), std::mem::take(&mut self.outer_names));
        self.statements(statements);
        (self.body, self.outer_names) = outer;
    }
}
