//! Text to tokens, and runs of tokens to flat trees.

mod nesting;
mod repair;
mod tokens;
mod tree;

use ra_ap_parser::TopEntryPoint;
pub(super) use tokens::{Tokens, is_segment};
pub(super) use tree::{Node, Tree};

/// A file's tokens and tree, with the offset and cause of each problem.
pub(super) struct Parsed<'source> {
    pub(super) tokens: Tokens<'source>,
    pub(super) tree: Tree,
    pub(super) problems: Vec<(u32, String)>,
}

pub(super) fn parse(source: &str) -> Parsed<'_> {
    let mut problems = Vec::new();
    let mut lexed = tokens::lex(source);
    if lexed.unterminated.is_some() || !repair::is_balanced(&lexed.tokens) {
        lexed = repair::mend(source, lexed, &mut problems);
    }
    let mut parsed = parse_tokens(source, lexed, problems);
    if !parsed.problems.is_empty()
        && let Some(marker) = repair::conflict_markers(source).next()
    {
        let mut problems = vec![(marker.start as u32, "unresolved merge conflict".to_owned())];
        let text = repair::without_conflict_markers(source);
        let lexed = repair::mend(&text, tokens::lex(&text), &mut problems);
        parsed = parse_tokens(source, lexed, problems);
    }
    parsed
}

/// Whether a text holds more than white space and comments.
pub(super) fn has_code(text: &str) -> bool {
    let lexed = tokens::lex(text);
    !lexed.tokens.is_empty() || lexed.unterminated.is_some()
}

fn parse_tokens(
    source: &str,
    mut lexed: tokens::Lexed,
    mut problems: Vec<(u32, String)>,
) -> Parsed<'_> {
    if let Some(offset) = nesting::limit(&mut lexed.tokens) {
        problems.push((offset, "the code is nested too deeply".to_owned()));
    }
    let tokens = Tokens::new(source, lexed);
    let mut tree = Tree::parse(&tokens, 0..tokens.len(), TopEntryPoint::SourceFile);
    // A file that is made for `include!` may hold one expression.
    if tree.error.is_some()
        && let Some(expression) = Tree::parse_exactly(&tokens, 0..tokens.len(), TopEntryPoint::Expr)
    {
        tree = expression;
    }
    problems.extend(tree.error.take());
    Parsed { tokens, tree, problems }
}
