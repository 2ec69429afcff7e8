//! Rust without its layout.
//!
//! Every operand and match arm is a group, so parentheses around an expression, and the braces
//! around the only expression of a closure or an arm, are layout. Semicolons are not.

mod macros;
mod rules;

use codelore_facts::{CanonicalBuilder, Span, plain_number};
use ra_ap_parser::{SyntaxKind, T};

use super::syntax::{self, Tokens};

pub(super) fn canonicalize(code: &mut CanonicalBuilder<'_>) {
    let source = code.source();
    let syntax::Parsed { tokens, tree, problems } = syntax::parse(source);
    let mut end = 0;
    for index in 0..=tokens.len() {
        let token = tokens.span(index);
        let gap = Span::new(end, token.start);
        end = token.end;
        // Macros read doc comments, and make help texts, messages and tests of them.
        if gap.of(source).contains('/') {
            let docs = [tokens.inner_doc(index..index), tokens.outer_doc(index..index)];
            docs.into_iter().flatten().for_each(|doc| code.insert_doc(doc));
        }
        if !problems.is_empty() && syntax::has_code(gap.of(source)) {
            let text = gap.of(source);
            let start = gap.end - text.trim_start().len() as u32;
            code.unparsed(Span::new(start, gap.start + text.trim_end().len() as u32));
        }
        if index < tokens.len() {
            push_token(code, &tokens, index);
        }
    }
    problems.iter().for_each(|&(offset, _)| code.unparsed(Span::new(offset, offset)));
    tree.broken_tokens.iter().for_each(|&index| code.unparsed(tokens.span(index)));
    let mut rules = rules::Rules { code, tokens: &tokens, macro_depth: 0 };
    rules.apply(tree.root());
    rules.attributes();
}

fn push_token(code: &mut CanonicalBuilder<'_>, tokens: &Tokens<'_>, index: usize) {
    let span = tokens.span(index);
    let text = span.of(code.source());
    match tokens.kind(index) {
        // In `pair.0.10`, the digits are two fields.
        SyntaxKind::INT_NUMBER | SyntaxKind::FLOAT_NUMBER
            if tokens.kind(index.wrapping_sub(1)) != T![.] =>
        {
            code.push_as(span, &plain_number(text));
        }
        SyntaxKind::STRING | SyntaxKind::BYTE_STRING | SyntaxKind::C_STRING
            if !text.trim_start_matches(['b', 'c']).starts_with('r') =>
        {
            code.push_as(span, &without_continuations(text));
        }
        // It is a bracket that was made up to close another.
        _ if text.is_empty() => code.unparsed(Span::new(span.start.saturating_sub(1), span.end)),
        _ => code.push(span),
    }
}

/// A backslash at the end of a line stands for nothing, and so does the white space after it.
fn without_continuations(mut literal: &str) -> String {
    let mut joined = String::with_capacity(literal.len());
    while let Some((before, escaped)) = literal.split_once('\\') {
        joined += before;
        literal = escaped.trim_start_matches([' ', '\t', '\r', '\n']);
        if !escaped.starts_with(['\r', '\n']) {
            let length = escaped.chars().next().map_or(0, char::len_utf8);
            joined.extend(["\\", &escaped[..length]]);
            literal = &escaped[length..];
        }
    }
    joined + literal
}
