//! The statements of a script.

use codelore_facts::Op;
use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::Writer;
use crate::collect::span_of;

impl Writer<'_> {
    /// Those of a file or a namespace, whose variables are definitions.
    pub(super) fn top_statements(&mut self, statements: &[Statement<'_>]) {
        for statement in hoisted(statements) {
            match (statement, declaration_in(statement)) {
                (_, Some(declaration)) => self.declaration(declaration, true),
                (Statement::ExportDefaultDeclaration(export), _) => self.default_export(export),
                (Statement::TSExportAssignment(export), _) => self.whole_export(&export.expression),
                _ => self.statement(statement),
            }
        }
    }

    /// What follows `if (test) return` is written as the other side of that test.
    pub(super) fn statements(&mut self, statements: &[Statement<'_>]) {
        let mut open = Vec::new();
        for statement in hoisted(statements) {
            match statement {
                Statement::IfStatement(exit)
                    if exit.alternate.is_none() && leaves(&exit.consequent) =>
                {
                    let choice = self.script.mark();
                    self.expression(&exit.test);
                    self.suite(&exit.consequent);
                    open.push((choice, self.script.mark(), span_of(exit.span)));
                }
                _ => self.statement(statement),
            }
        }
        for (choice, rest, span) in open.into_iter().rev() {
            self.script.close(rest, Op::Sequence, span);
            self.script.close(choice, Op::If, span);
        }
    }

    /// Writes exactly one node.
    fn suite(&mut self, statement: &Statement<'_>) {
        match statement {
            Statement::BlockStatement(block) => self.block(block.span, &block.body),
            _ => self.node(Op::Sequence, statement, |this| this.statement(statement)),
        }
    }

    /// A `var` outlives its block, so a block that has one gets no variables of its own.
    fn block(&mut self, span: Span, body: &[Statement<'_>]) {
        let mut kinds = body.iter().filter_map(|statement| match statement {
            Statement::VariableDeclaration(variables) => Some(variables.kind),
            _ => None,
        });
        let is_scope = kinds.clone().next().is_some() && !kinds.any(|kind| kind.is_var());
        let op = if is_scope { Op::Block } else { Op::Sequence };
        self.node(op, &span, |this| this.statements(body));
    }

    fn statement(&mut self, statement: &Statement<'_>) {
        if let Some(declaration) = statement.as_declaration() {
            return self.declaration(declaration, false);
        }
        match statement {
            Statement::ExpressionStatement(statement) => self.expression(&statement.expression),
            Statement::BlockStatement(_) => self.suite(statement),
            Statement::IfStatement(choice) => self.node(Op::If, statement, |this| {
                this.expression(&choice.test);
                this.suite(&choice.consequent);
                choice.alternate.iter().for_each(|otherwise| this.suite(otherwise));
            }),
            Statement::ReturnStatement(exit) => {
                self.node(Op::Return, statement, |this| this.expressions(&exit.argument))
            }
            Statement::ThrowStatement(exit) => {
                self.node(Op::Unknown, statement, |this| this.expression(&exit.argument))
            }
            Statement::ForOfStatement(each) => self.each(&each.left, &each.right, &each.body),
            Statement::ForInStatement(each) => self.each(&each.left, &each.right, &each.body),
            Statement::ForStatement(counted) => self.counted_loop(counted),
            Statement::WhileStatement(repeat) => {
                self.expression(&repeat.test);
                self.suite(&repeat.body);
            }
            Statement::DoWhileStatement(repeat) => {
                self.suite(&repeat.body);
                self.expression(&repeat.test);
            }
            Statement::LabeledStatement(labelled) => self.suite(&labelled.body),
            Statement::WithStatement(with) => self.suite(&with.body),
            Statement::SwitchStatement(choice) => {
                self.expression(&choice.discriminant);
                for case in &choice.cases {
                    let default_end = case.span.start + "default".len() as u32;
                    let end = case.test.as_ref().map_or(default_end, |test| test.span().end);
                    self.clause(Span::new(case.span.start, end), &case.consequent);
                }
            }
            Statement::TryStatement(attempt) => {
                self.block(attempt.block.span, &attempt.block.body);
                if let Some(handler) = &attempt.handler {
                    let header = Span::new(handler.span.start, handler.body.span.start);
                    self.clause(header, &handler.body.body);
                }
                attempt.finalizer.iter().for_each(|last| self.block(last.span, &last.body));
            }
            _ => {}
        }
    }

    /// A `case` or a `catch`, whose header stands for its condition.
    fn clause(&mut self, header: Span, body: &[Statement<'_>]) {
        self.node(Op::If, &header, |this| {
            this.leaf(Op::Unknown, &header, "");
            this.block(header, body);
        });
    }

    fn each(&mut self, left: &ForStatementLeft<'_>, items: &Expression<'_>, body: &Statement<'_>) {
        self.node(Op::Block, left, |this| {
            this.node(Op::Loop, left, |this| {
                match (left, left.as_assignment_target()) {
                    (ForStatementLeft::VariableDeclaration(variables), _)
                        if let Some(variable) = variables.declarations.first() =>
                    {
                        this.pattern(&variable.id)
                    }
                    (_, Some(target)) => this.target(target),
                    _ => this.leaf(Op::Unknown, left, ""),
                }
                this.expression(items);
                this.suite(body);
            })
        });
    }

    fn counted_loop(&mut self, counted: &ForStatement<'_>) {
        self.node(Op::Block, counted, |this| {
            if let Some((counter, list)) = counter_and_list(counted) {
                return this.node(Op::Loop, counted, |this| {
                    this.node(Op::List, counter, |this| this.pattern(counter));
                    this.node(Op::Call, list, |this| {
                        this.implied(Op::Member, list.span(), "entries", |it| it.expression(list))
                    });
                    this.suite(&counted.body);
                });
            }
            match &counted.init {
                Some(ForStatementInit::VariableDeclaration(all)) => this.variables(all, false),
                start => this.expressions(start.as_ref().and_then(|start| start.as_expression())),
            }
            // The step goes first, so that the body does not take the counter for a constant.
            this.expressions(counted.update.iter().chain(&counted.test));
            this.suite(&counted.body);
        });
    }
}

/// Functions come first, as they may be called above their place.
fn hoisted<'tree, 'a>(all: &'tree [Statement<'a>]) -> impl Iterator<Item = &'tree Statement<'a>> {
    let is_function = |statement: &&Statement<'_>| {
        matches!(declaration_in(statement), Some(Declaration::FunctionDeclaration(_)))
    };
    all.iter().filter(is_function).chain(all.iter().filter(move |other| !is_function(other)))
}

fn declaration_in<'tree, 'a>(statement: &'tree Statement<'a>) -> Option<&'tree Declaration<'a>> {
    match statement {
        Statement::ExportDeclaration(export) => Some(&export.declaration),
        _ => statement.as_declaration(),
    }
}

fn leaves(statement: &Statement<'_>) -> bool {
    let last = match statement {
        Statement::BlockStatement(block) => block.body.last(),
        _ => Some(statement),
    };
    matches!(last, Some(Statement::ReturnStatement(_) | Statement::ContinueStatement(_)))
}

/// The parts of `for (let i = 0; i < list.length; i++)`.
fn counter_and_list<'tree, 'a>(
    counted: &'tree ForStatement<'a>,
) -> Option<(&'tree BindingPattern<'a>, &'tree Expression<'a>)> {
    if let Some(ForStatementInit::VariableDeclaration(variables)) = &counted.init
        && let [counter] = &variables.declarations[..]
        && counter.init.as_ref().is_some_and(Expression::is_number_0)
        && let Some(Expression::UpdateExpression(_)) = counted.update
        && let Some(Expression::BinaryExpression(test)) = &counted.test
        && let Expression::StaticMemberExpression(length) = &test.right
        && length.property.name == "length"
    {
        return Some((&counter.id, &length.object));
    }
    None
}
