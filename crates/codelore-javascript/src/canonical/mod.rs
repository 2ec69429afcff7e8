//! JavaScript and TypeScript without their layout.
//!
//! Every expression, type, statement and member is a group, so semicolons and the parentheses
//! around an operand are layout.

mod jsx;
mod markup;
mod rules;

use codelore_facts::{CanonicalBuilder, Span};
use oxc_allocator::Allocator;
use oxc_ast_visit::Visit;
use oxc_parser::{Kind, Token};

use super::syntax::markup::Markup;
use super::syntax::tokens::Tokens;
use super::syntax::{self, Output};

/// A comment with one of these speaks to a compiler or a bundler.
const PRAGMAS: &[&str] = &[
    "/// <reference",
    "@jsx",
    "@vite-ignore",
    "__NO_SIDE_EFFECTS__",
    "__PURE__",
    "webpackChunkName:",
    "webpackExclude:",
    "webpackExports:",
    "webpackIgnore:",
    "webpackInclude:",
    "webpackMode:",
    "webpackPrefetch:",
    "webpackPreload:",
];

pub(super) fn canonicalize(path: &str, code: &mut CanonicalBuilder<'_>) {
    let source = code.source();
    let allocator = Allocator::default();
    let (script, source_type) = match Markup::of_component(path, source) {
        Some(component) => {
            markup::insert(code, &component);
            (allocator.alloc_str(&component.code(source)), component.source_type())
        }
        None => (source, syntax::source_type_of(path)),
    };
    let parsed = syntax::parse(&allocator, script, source_type, Output::TreeAndTokens);
    for gap in parsed.gaps {
        code.unparsed(Span::new(gap.start as u32, gap.end as u32));
    }
    for error in parsed.errors {
        code.unparsed(Span::new(error.offset as u32, error.offset as u32));
    }
    push_tokens(code, script, &parsed.tokens);
    for comment in &parsed.program.comments {
        let text = span(comment.span).of(script);
        if PRAGMAS.iter().any(|pragma| text.contains(pragma)) {
            let words: Vec<&str> = text.split_whitespace().collect();
            code.insert(comment.span.start, &words.join(" "));
        }
    }
    rules::Rules::new(code).visit_program(&parsed.program);
}

fn push_tokens(code: &mut CanonicalBuilder<'_>, script: &str, tokens: &[Token]) {
    let kind_at = |index: usize| tokens.get(index).map_or(Kind::Eof, Token::kind);
    let mut end = 0;
    for (index, token) in tokens.iter().enumerate() {
        push_skipped(code, script, Span::new(end, token.start()));
        end = end.max(token.end());
        let is_layout = match (kind_at(index.wrapping_sub(1)), token.kind(), kind_at(index + 1)) {
            (_, Kind::Semicolon | Kind::Eof, _) => true,
            // A comma that follows no item stands for a hole.
            (Kind::Comma | Kind::LBrack, Kind::Comma, _) => false,
            (_, Kind::Comma, Kind::RParen | Kind::RBrack | Kind::RCurly | Kind::RAngle) => true,
            _ => false,
        };
        match is_layout {
            true => code.push_layout(span(token.span())),
            false => code.push(span(token.span())),
        }
    }
    push_skipped(code, script, Span::new(end, script.len() as u32));
}

/// Adds what the parser was not shown, which is the syntax that only Flow has.
fn push_skipped(code: &mut CanonicalBuilder<'_>, script: &str, gap: Span) {
    for token in Tokens::new(gap.of(script)).filter(|token| !token.text.trim().is_empty()) {
        let span = Span::new(gap.start + token.start as u32, gap.start + token.end() as u32);
        match token.string() {
            Some(text) => code.push_as(span, &format!("\"{text}")),
            None => code.push(span),
        }
    }
}

fn span(span: oxc_span::Span) -> Span {
    Span::new(span.start, span.end)
}
