//! What the syntax tree says of the tokens.

use codelore_facts::{CanonicalBuilder, Context, Span};
use oxc_ast::AstKind;
use oxc_ast::ast::{
    ArrowFunctionExpression, ClassElement, Expression, ForStatement, ImportDeclaration,
    ImportDeclarationSpecifier, LogicalExpression, PropertyKey, Statement, StringLiteral,
    TSEnumMemberName, TSSignature, TSType, VariableDeclaration,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;
use rustc_hash::FxHashSet;

use super::{jsx, span};

pub(super) struct Rules<'a, 'source> {
    code: &'a mut CanonicalBuilder<'source>,
    /// The operands that are no group: `a && (b && c)` is `a && b && c`.
    flattened: FxHashSet<oxc_span::Span>,
    /// From the last `export` up to its declaration.
    export: Span,
}

impl<'tree> Visit<'tree> for Rules<'_, '_> {
    fn visit_statement(&mut self, statement: &Statement<'tree>) {
        self.code.group(span(statement.span()));
        walk::walk_statement(self, statement);
    }

    fn visit_expression(&mut self, expression: &Expression<'tree>) {
        if !self.flattened.remove(&expression.span()) && !is_parenthesized(expression) {
            self.code.group(span(expression.span()));
        }
        // Without their parentheses, these would read as a block or a declaration.
        if let Expression::ObjectExpression(_)
        | Expression::FunctionExpression(_)
        | Expression::ClassExpression(_) = expression
        {
            self.code.insert(expression.span().start, "(value)");
        }
        walk::walk_expression(self, expression);
    }

    fn visit_ts_type(&mut self, written: &TSType<'tree>) {
        self.code.group(span(written.span()));
        walk::walk_ts_type(self, written);
    }

    fn visit_class_element(&mut self, element: &ClassElement<'tree>) {
        self.code.group(span(element.span()));
        walk::walk_class_element(self, element);
    }

    fn visit_ts_signature(&mut self, member: &TSSignature<'tree>) {
        let whole = span(member.span());
        self.code.group(whole);
        self.remove_mark(whole.end.saturating_sub(1), ",");
        walk::walk_ts_signature(self, member);
    }

    fn enter_node(&mut self, node: AstKind<'tree>) {
        match node {
            AstKind::LogicalExpression(logical) => self.flatten(logical),
            AstKind::ExportDeclaration(export) => {
                self.export = Span::new(export.span.start, export.declaration.span().start);
            }
            AstKind::VariableDeclaration(declaration) => self.declarators(declaration),
            _ => {}
        }
    }

    /// A rule for a node overrides those for what is inside it.
    fn leave_node(&mut self, node: AstKind<'tree>) {
        let whole = span(node.span());
        match node {
            AstKind::ParenthesizedExpression(_) | AstKind::TSParenthesizedType(_) => {
                self.remove_parentheses(whole);
            }
            AstKind::StaticMemberExpression(member) if !member.optional => {
                self.end_chain(&member.object);
            }
            AstKind::ComputedMemberExpression(member) if !member.optional => {
                self.end_chain(&member.object);
            }
            AstKind::PrivateFieldExpression(member) if !member.optional => {
                self.end_chain(&member.object);
            }
            AstKind::CallExpression(call) if !call.optional => self.end_chain(&call.callee),
            AstKind::NewExpression(new) if new.arguments.is_empty() => {
                let types = new.type_arguments.as_ref().map(|types| types.span);
                self.code.remove(Span::new(types.unwrap_or(new.callee.span()).end, whole.end));
            }
            AstKind::ArrowFunctionExpression(arrow) => self.arrow(arrow),
            AstKind::ForStatement(statement) => self.for_header(statement),
            AstKind::TSUnionType(_) => self.remove_mark(whole.start, "|"),
            AstKind::TSIntersectionType(_) => self.remove_mark(whole.start, "&"),
            AstKind::ImportDeclaration(import) => self.import(import),
            AstKind::TSEnumBody(body) => {
                let members = body.members.iter().map(|member| {
                    (member.span.start, member.initializer.as_ref().map(|value| span(value.span())))
                });
                self.code.count_members(Span::new(whole.start, whole.start + 1), members);
            }

            AstKind::StringLiteral(string) => {
                let prefix = if string.lone_surrogates { "u" } else { "" };
                self.code.replace(whole, format!("{prefix}\"{}", string.value));
            }
            // An escape keeps `"use strict"` from working.
            AstKind::Directive(directive) => {
                self.code.replace(whole, format!("directive\"{}", directive.directive));
            }
            AstKind::NumericLiteral(number) => self.code.replace(whole, number.value.to_string()),
            AstKind::BigIntLiteral(number) => {
                self.code.replace(whole, format!("{}n", number.value))
            }
            AstKind::RegExpLiteral(_) => {
                let (pattern, flags) =
                    whole.of(self.code.source()).rsplit_once('/').unwrap_or_default();
                let mut flags = flags.as_bytes().to_vec();
                flags.sort_unstable();
                self.code.replace(whole, [pattern.as_bytes(), &flags].join(&b'/'));
            }

            AstKind::ObjectProperty(member) if !member.computed => self.key(&member.key),
            AstKind::BindingProperty(member) if !member.computed => self.key(&member.key),
            AstKind::MethodDefinition(member) if !member.computed => self.key(&member.key),
            AstKind::PropertyDefinition(member) if !member.computed => self.key(&member.key),
            AstKind::TSPropertySignature(member) if !member.computed => self.key(&member.key),
            // `"new"(): T` is a method, and `new(): T` is not.
            AstKind::TSMethodSignature(member)
                if !member.computed && !member.key.is_specific_static_name("new") =>
            {
                self.key(&member.key);
            }
            AstKind::TSEnumMember(member) => {
                if let TSEnumMemberName::String(name) = &member.id {
                    self.unquote(name);
                }
            }

            AstKind::JSXElement(element) => jsx::children(self.code, &element.children),
            AstKind::JSXFragment(fragment) => jsx::children(self.code, &fragment.children),
            AstKind::JSXAttribute(attribute) => jsx::attribute(self.code, attribute),
            _ => {}
        }
    }
}

impl<'a, 'source> Rules<'a, 'source> {
    pub(super) fn new(code: &'a mut CanonicalBuilder<'source>) -> Self {
        Rules { code, flattened: FxHashSet::default(), export: Span::default() }
    }

    fn remove_mark(&mut self, offset: u32, mark: &str) {
        if let Some(mark) = self.code.find(Span::new(offset, offset + 1), mark) {
            self.code.remove(mark);
        }
    }

    fn remove_parentheses(&mut self, whole: Span) {
        self.remove_mark(whole.start, "(");
        self.remove_mark(whole.end.saturating_sub(1), ")");
    }

    fn flatten(&mut self, outer: &LogicalExpression<'_>) {
        for operand in [&outer.left, &outer.right] {
            if let Expression::LogicalExpression(inner) = operand.without_parentheses()
                && inner.operator == outer.operator
            {
                self.flattened.insert(inner.span);
            }
        }
    }

    /// `(a?.b).c` throws where `a?.b.c` does not. Only parentheses make a chain an operand.
    fn end_chain(&mut self, mut operand: &Expression<'_>) {
        loop {
            operand = match operand {
                Expression::ParenthesizedExpression(inner) => &inner.expression,
                Expression::TSNonNullExpression(inner) => &inner.expression,
                Expression::ChainExpression(chain) => {
                    return self.code.insert(chain.span.start, "(chain)");
                }
                _ => return,
            };
        }
    }

    fn arrow(&mut self, arrow: &ArrowFunctionExpression<'_>) {
        let parameters = &arrow.params;
        if let [only] = &parameters.items[..]
            && parameters.rest.is_none()
            && only.pattern.is_binding_identifier()
            && only.span == only.pattern.span()
        {
            self.remove_parentheses(span(parameters.span));
        }
    }

    /// Only its semicolons tell which of a header's three parts are there.
    fn for_header(&mut self, statement: &ForStatement<'_>) {
        let mut start = statement.span.start;
        let (first, test) = (statement.init.as_ref(), statement.test.as_ref());
        for part in [first.map(GetSpan::span), test.map(GetSpan::span)] {
            let rest = Span::new(part.map_or(start, |part| part.end), statement.span.end);
            if let Some(semicolon) = self.code.find(rest, ";") {
                self.code.keep(semicolon);
                start = semicolon.end;
            }
        }
    }

    /// Modules run in the order of their imports, but the names taken from one have no order.
    fn import(&mut self, import: &ImportDeclaration<'_>) {
        let names: Vec<Span> = (import.specifiers.iter().flatten())
            .filter(|name| matches!(name, ImportDeclarationSpecifier::ImportSpecifier(_)))
            .map(|name| span(name.span()))
            .collect();
        self.code.unordered(&names);
    }

    /// The span of a later or destructured name has neither its keywords nor, maybe, its value.
    fn declarators(&mut self, declaration: &VariableDeclaration<'_>) {
        let Some(first) = declaration.declarations.first() else { return };
        let is_exported = self.export.end == declaration.span.start;
        let start = if is_exported { self.export.start } else { declaration.span.start };
        for declarator in &declaration.declarations {
            for name in declarator.id.get_binding_identifiers() {
                let offset = name.span.start;
                self.code.context(Context::header(offset, Span::new(start, first.span.start)));
                if !declarator.id.is_binding_identifier() {
                    self.code.context(Context::value(offset, span(declarator.span), 0));
                }
            }
        }
    }

    fn key(&mut self, key: &PropertyKey<'_>) {
        if let PropertyKey::StringLiteral(name) = key {
            self.unquote(name);
        }
    }

    fn unquote(&mut self, key: &StringLiteral<'_>) {
        let name = key.value.as_str();
        let is_number = name.starts_with(|first: char| first.is_ascii_digit());
        let needs_no_quotes = match is_number {
            // Beyond this length, JavaScript spells a number with an exponent.
            true => {
                name.len() < 8 && name.parse().is_ok_and(|value: f64| value.to_string() == name)
            }
            false => oxc_syntax::identifier::is_identifier_name(name),
        };
        if needs_no_quotes {
            self.code.replace(span(key.span), name);
        }
    }
}

fn is_parenthesized(expression: &Expression<'_>) -> bool {
    matches!(expression, Expression::ParenthesizedExpression(_))
}
