//! Hands each kind of node to the code that reads it. All other nodes are only passed through.

use std::cell::Cell;

use codelore_facts::{Draft, ScopeKind, Space};
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;
use oxc_syntax::scope::{ScopeFlags, ScopeId};

use super::Collector;

impl<'a> Visit<'a> for Collector<'a, '_, '_> {
    fn enter_scope(&mut self, _: ScopeFlags, _: &Cell<Option<ScopeId>>) {
        self.drafts.scopes.enter(ScopeKind::Block);
    }

    fn leave_scope(&mut self) {
        self.drafts.scopes.leave();
    }

    fn visit_statement(&mut self, statement: &Statement<'a>) {
        let span = statement.span();
        self.read_comments_above(span.start);
        if let Some(declaration) = statement.as_declaration() {
            self.declaration(declaration, self.site(span));
        } else if let Some(declaration) = statement.as_module_declaration() {
            self.module_declaration(declaration);
        } else if statement.is_iteration_statement() {
            self.drafts.scopes.open_branch(true);
            walk::walk_statement(self, statement);
            self.drafts.scopes.close_branch();
        } else {
            walk::walk_statement(self, statement);
        }
        self.read_comments_before(span.end);
    }

    fn visit_expression_statement(&mut self, statement: &ExpressionStatement<'a>) {
        if let Expression::AssignmentExpression(assignment) = &statement.expression {
            self.assignment(assignment, statement.span);
        } else {
            let value = self.expression(&statement.expression);
            self.discard(value);
        }
    }

    fn visit_if_statement(&mut self, statement: &IfStatement<'a>) {
        self.if_statement(statement);
    }

    fn visit_switch_case(&mut self, case: &SwitchCase<'a>) {
        self.drafts.scopes.open_branch(false);
        walk::walk_switch_case(self, case);
        self.drafts.scopes.close_branch();
    }

    fn visit_return_statement(&mut self, statement: &ReturnStatement<'a>) {
        if let Some(value) = &statement.argument {
            self.result(value);
        }
    }

    fn visit_variable_declaration(&mut self, declaration: &VariableDeclaration<'a>) {
        self.loop_variables(declaration, Draft::NOTHING);
    }

    fn visit_for_in_statement(&mut self, statement: &ForInStatement<'a>) {
        self.expression(&statement.right);
        self.iteration(&statement.left, Draft::EXTERNAL, &statement.body);
    }

    fn visit_for_of_statement(&mut self, statement: &ForOfStatement<'a>) {
        let container = self.expression(&statement.right);
        let element = self.element_of(container);
        let element = if statement.r#await { self.awaited(element) } else { element };
        self.iteration(&statement.left, element, &statement.body);
    }

    fn visit_catch_parameter(&mut self, parameter: &CatchParameter<'a>) {
        let declared = self.annotation(parameter.type_annotation.as_deref());
        self.local_pattern(&parameter.pattern, Draft::UNKNOWN, declared);
    }

    fn visit_expression(&mut self, expression: &Expression<'a>) {
        self.expression(expression);
    }

    fn visit_member_expression(&mut self, member: &MemberExpression<'a>) {
        self.member(member);
    }

    /// Expressions and types read their own names, so one that gets here is being written to.
    fn visit_identifier_reference(&mut self, identifier: &IdentifierReference<'a>) {
        self.mention(identifier.name.as_str(), Space::Value, identifier.span.start);
        self.drafts.scopes.assign(identifier.name.as_str(), Draft::UNKNOWN);
    }

    fn visit_jsx_element_name(&mut self, name: &JSXElementName<'a>) {
        self.element_name(name);
    }

    fn visit_jsx_closing_element(&mut self, _: &JSXClosingElement<'a>) {}

    fn visit_ts_type(&mut self, annotation: &TSType<'a>) {
        self.value_of_type(annotation);
    }

    fn visit_ts_type_parameter(&mut self, parameter: &TSTypeParameter<'a>) {
        self.type_parameter(parameter, None);
    }
}
