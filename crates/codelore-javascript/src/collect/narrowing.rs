//! What a test proves of a variable: `instanceof`, and the functions that return `value is Type`.

use codelore_facts::{Draft, Space, Term};
use oxc_ast::ast::*;
use oxc_ast_visit::Visit;

use super::Collector;
use super::expressions::dotted_path;

/// The field of a type guard's result that has the type which it proves of its first argument.
const PROVES: &str = "[proves]";
/// Each part of a chain of `&&` looks at those before it, and so looks only this far.
const MOST_DEPTH: u32 = 4;

impl<'a> Collector<'a, '_, '_> {
    pub(super) fn if_statement(&mut self, statement: &IfStatement<'a>) {
        let IfStatement { test, consequent, alternate, .. } = statement;
        self.expression(test);
        self.branch(test, true, |this| this.visit_statement(consequent));
        if let Some(alternate) = alternate {
            self.branch(test, false, |this| this.visit_statement(alternate));
        }
        if leaves(consequent) {
            self.narrow(test, false, 0);
        } else if alternate.as_ref().is_some_and(leaves) {
            self.narrow(test, true, 0);
        }
    }

    /// A function as a value. The result `name is Type` is given as a keyword.
    pub(super) fn function_value(&mut self, parameters: &[Draft], mut result: Draft) -> Draft {
        if let Some(Term::Keyword { name: subject, value }) = self.drafts.node(result) {
            result = match parameters.first().and_then(|&first| self.drafts.node(first)) {
                Some(Term::Parameter { name, .. } | Term::Keyword { name, .. })
                    if name == subject =>
                {
                    let proves = self.drafts.add(Term::Keyword { name: PROVES, value });
                    self.drafts.record(&[proves])
                }
                _ => Draft::EXTERNAL,
            };
        }
        self.drafts.function(parameters, result)
    }

    /// Reads code that runs only if `test` has come out as `holds`.
    pub(super) fn branch<T>(
        &mut self,
        test: &Expression<'a>,
        holds: bool,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.drafts.scopes.open_branch(false);
        self.narrow(test, holds, 0);
        let result = read(self);
        self.drafts.scopes.close_branch();
        result
    }

    fn narrow(&mut self, test: &Expression<'a>, holds: bool, depth: u32) -> Option<()> {
        let (subject, judge, is_guard) = match test.without_parentheses() {
            _ if depth > MOST_DEPTH => return None,
            Expression::UnaryExpression(it) if it.operator.is_not() => {
                return self.narrow(&it.argument, !holds, depth + 1);
            }
            Expression::LogicalExpression(it) if it.operator.is_and() == holds => {
                self.narrow(&it.left, holds, depth + 1);
                return self.narrow(&it.right, holds, depth + 1);
            }
            Expression::BinaryExpression(it) if it.operator.is_instance_of() => {
                (&it.left, &it.right, false)
            }
            Expression::CallExpression(it) => {
                (it.arguments.first()?.as_expression()?, &it.callee, true)
            }
            _ => return None,
        };
        let (name, path) = (subject.get_identifier_reference()?.name.as_str(), dotted_path(judge));
        let (&first, members) = path.split_first()?;
        // A call of it must go on naming the definition.
        if let Some(Term::Definition(_) | Term::Import { .. }) =
            self.declared(self.scope(), name, Space::Value)
        {
            return None;
        }
        let first =
            if first == "this" { self.context.this } else { self.drafts.read(first, Space::Value) };
        let judge =
            members.iter().fold(first, |of, name| self.drafts.member(of, name, Space::Value));
        let value = self.drafts.read(name, Space::Value);
        let to = if is_guard {
            let verdict = self.drafts.call(judge, &[value]);
            self.drafts.member(verdict, PROVES, Space::Type)
        } else {
            self.drafts.instance(judge, &[])
        };
        // Of a type from outside, we cannot tell which of our own are among it.
        let to = self.drafts.add(Term::When { condition: to, then: to });
        let narrowed = self.drafts.add(Term::Narrowed { value, to, holds });
        self.drafts.scopes.narrow(name, narrowed);
        Some(())
    }
}

/// Whether the code after a statement is never reached from it.
fn leaves(statement: &Statement<'_>) -> bool {
    match statement {
        Statement::BlockStatement(block) => block.body.last().is_some_and(leaves),
        Statement::ReturnStatement(_) | Statement::ThrowStatement(_) => true,
        _ => matches!(statement, Statement::BreakStatement(_) | Statement::ContinueStatement(_)),
    }
}
