//! The parts of a definition that the syntax tree has no range for.

use codelore_facts::Span;
use ruff_python_ast::{Expr, ExprSubscript, Stmt};
use ruff_text_size::Ranged;

pub(super) fn span(node: &impl Ranged) -> Span {
    Span::new(node.start().into(), node.end().into())
}

/// The string that `statements` start with.
pub(super) fn docstring(statements: &[Stmt]) -> Option<Span> {
    let value = &*statements.first()?.as_expr_stmt()?.value;
    value.is_string_literal_expr().then(|| span(value))
}

pub(super) fn is_licence(docstring: &str) -> bool {
    let start = docstring.trim_start_matches(['r', 'u']);
    let start = start.trim_start_matches(|character: char| !character.is_alphabetic());
    ["copyright", "spdx-", "licensed ", "mit license", "the mit license", "c) "]
        .iter()
        .any(|mark| start.get(..mark.len()).is_some_and(|start| start.eq_ignore_ascii_case(mark)))
}

/// The `#:` lines right above `offset`, with which Sphinx documents a variable.
pub(super) fn doc_comment(source: &str, offset: u32) -> Option<Span> {
    let above = Span::new(0, offset).of(source).trim_end_matches([' ', '\t']).strip_suffix('\n')?;
    let (mut start, mut line_end) = (None, above.len());
    for line in above.rsplit('\n').take_while(|line| line.trim_start().starts_with("#:")) {
        start = Some(line_end - line.trim_start().len());
        line_end = line_end.saturating_sub(line.len() + 1);
    }
    Some(Span::new(start? as u32, above.len() as u32))
}

/// Where the keywords before a definition's name start.
pub(super) fn keywords_start(source: &str, name_start: u32) -> u32 {
    let mut start = Span::new(0, name_start).of(source);
    for keyword in ["class", "def", "async"] {
        if let Some(before) = start.trim_end_matches([' ', '\t']).strip_suffix(keyword) {
            start = before;
        }
    }
    start.len() as u32
}

/// Moves `offset` past the parentheses that close around the expression which ends there.
pub(super) fn past_parentheses(source: &str, offset: u32, limit: u32) -> u32 {
    let (mut end, mut is_in_comment) = (offset, false);
    for (after, byte) in (offset + 1..).zip(Span::new(offset, limit).of(source).bytes()) {
        match byte {
            b'\n' => is_in_comment = false,
            b'#' => is_in_comment = true,
            _ if is_in_comment || byte.is_ascii_whitespace() => {}
            b')' => end = after,
            _ => break,
        }
    }
    end
}

/// What follows the `=` after `signature_end`, with any parentheses around `value`.
pub(super) fn initializer(source: &str, signature_end: u32, value: &Expr, end: u32) -> Span {
    let between = Span::new(signature_end, value.start().into()).of(source);
    let opening = between.split_once('=').map_or("", |(_, after)| after.trim_start());
    Span::new(u32::from(value.start()) - opening.len() as u32, end)
}

/// The last name of `a.b.name`, `name(...)` or `name[...]`.
pub(super) fn last_name(expression: &Expr) -> &str {
    let named = match expression {
        Expr::Call(call) => &call.func,
        Expr::Subscript(subscript) => &subscript.value,
        _ => expression,
    };
    match named {
        Expr::Name(name) => &name.id,
        Expr::Attribute(attribute) => &attribute.attr,
        _ => "",
    }
}

/// Where the name of an attribute starts, or else the expression.
pub(super) fn last_name_start(expression: &Expr) -> u32 {
    expression.as_attribute_expr().map_or(expression.start(), |member| member.attr.start()).into()
}

/// Whether it is named like a class.
pub(super) fn is_capitalized(expression: &Expr) -> bool {
    last_name(expression).trim_start_matches('_').starts_with(char::is_uppercase)
}

pub(super) fn string(expression: &Expr) -> Option<&str> {
    Some(expression.as_string_literal_expr()?.value.to_str())
}

/// The items of a list, tuple or set that is written out.
pub(super) fn items(expression: &Expr) -> Option<&[Expr]> {
    match expression {
        Expr::List(list) => Some(&list.elts),
        Expr::Tuple(tuple) => Some(&tuple.elts),
        Expr::Set(set) => Some(&set.elts),
        _ => None,
    }
}

/// What stands between the brackets of `Type[first, second]`.
pub(super) fn type_arguments(subscript: &ExprSubscript) -> &[Expr] {
    match &*subscript.slice {
        Expr::Tuple(tuple) => &tuple.elts,
        only => std::slice::from_ref(only),
    }
}

/// The value of a small whole number.
pub(super) fn small_number(expression: &Expr) -> Option<u8> {
    expression.as_number_literal_expr()?.value.as_int()?.as_u8()
}
