//! Python without its layout.
//!
//! Every expression, pattern and statement is a group. So indentation and semicolons are layout,
//! and so are all parentheses but those of a call, a signature and an empty tuple.

use codelore_facts::{CanonicalBuilder, Context, Span, plain_number};
use ruff_python_ast::token::{Token, TokenKind};
use ruff_python_ast::visitor::source_order::{SourceOrderVisitor, TraversalSignal};
use ruff_python_ast::{
    AnyNodeRef, ExceptHandler, Expr, FStringPart, InterpolatedElement, InterpolatedStringElement,
    Stmt, StmtClassDef, StmtFunctionDef,
};
use ruff_text_size::Ranged;
use rustc_hash::FxHashMap;

pub(super) fn canonicalize(path: &str, code: &mut CanonicalBuilder<'_>) {
    let source = &*super::syntax::notebook::code(path, code.source());
    let Some((parsed, text)) = super::syntax::parse(path, source, |_, _| {}) else {
        return code.unparsed(Span::new(0, u32::MAX));
    };
    push_tokens(code, parsed.tokens());
    for (offset, (written, mended)) in (0..).zip(source.bytes().zip(text.bytes())) {
        if written != mended {
            code.unparsed(Span::new(offset, offset));
        }
    }
    for error in parsed.errors() {
        // The parser often notices a mistake only after it.
        let error = span(&error.location);
        let before = code.tokens_in(Span::new(0, error.start)).next_back();
        code.unparsed(Span::new(before.unwrap_or(error).start, error.end));
    }
    if source.starts_with("#!") {
        code.insert(0, source.lines().next().unwrap_or_default().trim_end());
    }
    let body = &parsed.syntax().body;
    note_bindings(code, body, None, &mut FxHashMap::default());
    Rules { code, deleted_tuple: None }.visit_body(body);
}

fn push_tokens(code: &mut CanonicalBuilder<'_>, tokens: &[Token]) {
    use TokenKind::*;
    let is_visible = |token: &&Token| {
        !matches!(token.kind(), Comment | Newline | NonLogicalNewline | Indent | Dedent | EndOfFile)
    };
    let mut tokens = tokens.iter().filter(is_visible).peekable();
    while let Some(token) = tokens.next() {
        let ends_list =
            tokens.peek().is_some_and(|next| matches!(next.kind(), Rpar | Rsqb | Rbrace));
        let span = span(token);
        match token.kind() {
            Lpar | Rpar | Semi | FStringStart | FStringEnd | TStringStart | TStringEnd => {
                code.push_layout(span);
            }
            Comma if ends_list => code.push_layout(span),
            Int | Float | Complex => code.push_as(span, &plain_number(span.of(code.source()))),
            _ => code.push(span),
        }
    }
}

/// Ties each name of a module or class to the condition that it is bound under, and to the later
/// statements that assign to it or to a part of it. `first_bound` has the offset of each definition.
fn note_bindings<'tree>(
    code: &mut CanonicalBuilder<'_>,
    body: &'tree [Stmt],
    condition: Option<(Span, usize)>,
    first_bound: &mut FxHashMap<&'tree str, u32>,
) {
    for statement in body {
        let mut bearers = vec![span(statement).start];
        let targets = match statement {
            Stmt::Assign(assignment) => &assignment.targets[..],
            Stmt::AugAssign(assignment) => std::slice::from_ref(&*assignment.target),
            Stmt::AnnAssign(assignment) => std::slice::from_ref(&*assignment.target),
            _ => &[],
        };
        if let Stmt::FunctionDef(StmtFunctionDef { name, .. })
        | Stmt::ClassDef(StmtClassDef { name, .. }) = statement
        {
            first_bound.insert(name.as_str(), span(statement).start);
        }
        for &first in targets.iter().filter_map(|target| first_bound.get(holder(target)?)) {
            code.context(Context::value(first, span(statement), 0));
        }
        for name in targets.iter().filter_map(Expr::as_name_expr) {
            let first = *first_bound.entry(name.id.as_str()).or_insert(span(name).start);
            code.context(Context::value(first, span(statement), 0));
            bearers.push(first);
        }
        if let Some((test, branch)) = condition {
            bearers
                .into_iter()
                .for_each(|offset| code.context(Context::value(offset, test, branch)));
        }
        match statement {
            Stmt::If(choice) => {
                let mut test = span(&*choice.test);
                note_bindings(code, &choice.body, Some((test, 0)), first_bound);
                for (branch, clause) in (1..).zip(&choice.elif_else_clauses) {
                    test = clause.test.as_ref().map_or(test, span);
                    note_bindings(code, &clause.body, Some((test, branch)), first_bound);
                }
            }
            Stmt::Try(attempt) => {
                let handlers = attempt.handlers.iter().filter_map(ExceptHandler::as_except_handler);
                let bodies = handlers.map(|handler| &handler.body[..]);
                let ends = [&attempt.orelse[..], &attempt.finalbody[..]];
                for body in [&attempt.body[..]].into_iter().chain(bodies).chain(ends) {
                    note_bindings(code, body, condition, first_bound);
                }
            }
            Stmt::With(block) => note_bindings(code, &block.body, condition, first_bound),
            _ => {}
        }
    }
}

/// The `a` of `a.b[c]`.
fn holder(target: &Expr) -> Option<&str> {
    let outward = std::iter::successors(Some(target), |part| match part {
        Expr::Attribute(attribute) => Some(&*attribute.value),
        Expr::Subscript(subscript) => Some(&*subscript.value),
        _ => None,
    });
    Some(outward.skip(1).last()?.as_name_expr()?.id.as_str())
}

struct Rules<'a, 'source> {
    code: &'a mut CanonicalBuilder<'source>,
    /// `del (a, b)` is `del a, b`.
    deleted_tuple: Option<Span>,
}

/// A piece of a string with interpolations.
enum Piece<'tree> {
    Text(&'tree str),
    Hole(&'tree InterpolatedElement),
}

impl<'tree> SourceOrderVisitor<'tree> for Rules<'_, '_> {
    fn enter_node(&mut self, node: AnyNodeRef<'tree>) -> TraversalSignal {
        let whole = span(&node);
        let is_group = node.is_expression() || node.is_statement() || node.is_pattern();
        if is_group && self.deleted_tuple != Some(whole) {
            self.code.group(whole);
        }
        match node {
            AnyNodeRef::StmtExpr(statement) if statement.value.is_string_literal_expr() => {
                self.code.replace(whole, "docstring");
                self.code.insert_doc(span(&*statement.value));
                return TraversalSignal::Skip;
            }
            AnyNodeRef::StmtDelete(statement) => {
                if let [Expr::Tuple(tuple)] = &statement.targets[..] {
                    self.deleted_tuple = Some(span(tuple));
                }
            }
            // `(a): int` records no annotation.
            AnyNodeRef::StmtAnnAssign(statement) if !statement.simple => {
                self.code.insert(span(&*statement.target).start, "(target)");
            }
            AnyNodeRef::Arguments(_) | AnyNodeRef::PatternArguments(_) => self.keep_ends(whole),
            AnyNodeRef::Parameters(_) if whole.of(self.code.source()).starts_with('(') => {
                self.keep_ends(whole);
            }
            AnyNodeRef::ExprTuple(tuple) => self.tuple(whole, &tuple.elts),
            AnyNodeRef::PatternMatchSequence(sequence) => self.tuple(whole, &sequence.patterns),
            AnyNodeRef::ExprStringLiteral(string) => self.text(whole, "", string.value.to_str()),
            AnyNodeRef::ExprBytesLiteral(bytes) => {
                let spelling: Vec<u8> = b"b\"".iter().copied().chain(bytes.value.bytes()).collect();
                self.code.replace(whole, spelling);
            }
            AnyNodeRef::ExprFString(string) => {
                let mut pieces = Vec::new();
                for part in string.value.iter() {
                    match part {
                        FStringPart::Literal(text) => pieces.push(Piece::Text(text)),
                        FStringPart::FString(part) => {
                            pieces.extend(part.elements.iter().map(piece))
                        }
                    }
                }
                self.interpolated(whole, "", &pieces);
            }
            AnyNodeRef::ExprTString(string) => {
                let pieces: Vec<Piece<'_>> = string.value.elements().map(piece).collect();
                self.interpolated(whole, "t", &pieces);
            }
            // `{a = }` prints its own text, spaces included.
            AnyNodeRef::InterpolatedElement(InterpolatedElement {
                debug_text: Some(text), ..
            }) => self.code.insert(whole.start, &format!("={}", text.as_str())),
            _ => {}
        }
        TraversalSignal::Traverse
    }

    fn leave_node(&mut self, node: AnyNodeRef<'tree>) {
        let AnyNodeRef::StmtClassDef(class) = node else { return };
        if let Some(bases) = class.arguments.as_deref().filter(|bases| bases.is_empty()) {
            self.code.remove(span(bases));
        }
        note_bindings(self.code, &class.body, None, &mut FxHashMap::default());
        let members = class.body.iter().filter_map(Stmt::as_assign_stmt).map(|member| {
            (span(member).start, (!is_auto(&member.value)).then(|| span(&*member.value)))
        });
        let name = span(&class.name);
        let keyword = self.code.tokens_in(Span::new(0, name.start)).next_back();
        self.code.count_members(keyword.unwrap_or(name), members);
    }
}

impl Rules<'_, '_> {
    fn keep_ends(&mut self, whole: Span) {
        self.code.keep(Span::new(whole.start, whole.start + 1));
        self.code.keep(Span::new(whole.end.saturating_sub(1), whole.end));
    }

    fn tuple(&mut self, whole: Span, items: &[impl Ranged]) {
        let Some(last) = items.last() else { return self.keep_ends(whole) };
        let is_list =
            whole.start < span(last).start && whole.of(self.code.source()).starts_with('[');
        match self.code.find(Span::new(span(last).end, whole.end), ",") {
            Some(comma) if items.len() == 1 && !is_list => self.code.keep(comma),
            Some(comma) => self.code.remove(comma),
            None => {}
        }
    }

    fn text(&mut self, whole: Span, prefix: &str, value: &str) {
        let mut spelling = format!("{prefix}\"{value}");
        // The parser gives this for every lone surrogate.
        if value.contains(char::REPLACEMENT_CHARACTER) {
            spelling += &whole.of(self.code.source()).replace(['"', '\''], "").to_lowercase();
        }
        self.code.replace(whole, spelling);
    }

    fn interpolated(&mut self, whole: Span, prefix: &str, pieces: &[Piece<'_>]) {
        let (mut start, mut value) = (whole.start, String::new());
        for piece in pieces {
            match piece {
                Piece::Text(text) => value += text,
                Piece::Hole(hole) => {
                    let hole = span(hole);
                    self.text(Span::new(start, hole.start), prefix, &std::mem::take(&mut value));
                    self.code.replace(Span::new(hole.start, hole.start + 1), "{hole");
                    start = hole.end;
                }
            }
        }
        self.text(Span::new(start, whole.end), prefix, &value);
    }
}

fn piece(element: &InterpolatedStringElement) -> Piece<'_> {
    match element {
        InterpolatedStringElement::Literal(text) => Piece::Text(text),
        InterpolatedStringElement::Interpolation(hole) => Piece::Hole(hole),
    }
}

/// Whether it looks like `enum.auto()`, whose value is its place.
fn is_auto(value: &Expr) -> bool {
    value.as_call_expr().is_some_and(|call| match &*call.func {
        Expr::Name(name) => name.id.as_str() == "auto",
        Expr::Attribute(attribute) => attribute.attr.as_str() == "auto",
        _ => false,
    })
}

fn span(node: &impl Ranged) -> Span {
    Span::new(node.start().into(), node.end().into())
}
