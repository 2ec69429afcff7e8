//! Gets a syntax tree out of any text.

pub(super) mod notebook;
mod repair;

use std::borrow::Cow;

use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{ModModule, PySourceType};
use ruff_python_parser::{Mode, Parsed, lexer, parse_unchecked_source};

/// A text up to this long gets enough stack however it nests.
const LONGEST_UNCHECKED: usize = 96 << 10;
/// Python's own compiler gives up far sooner.
const MOST_NESTING: usize = 20_000;
const TOO_DEEP: &str = "the code is nested too deeply to be read";

/// The tree of the file, and the text that it is of. If that was mended, every offset is still true.
pub(super) fn parse<'source>(
    path: &str,
    source: &'source str,
    mut report: impl FnMut(u32, String),
) -> Option<(Parsed<ModModule>, Cow<'source, str>)> {
    // In a notebook, a line may also be a magic or a command of the shell.
    let kind = if notebook::is_notebook(path) { PySourceType::Ipynb } else { PySourceType::Python };
    let parse_text = |text: &str| parse_unchecked_source(text, kind);
    let mut text = Cow::Borrowed(source);
    if nests_too_deeply(source) {
        let (shallow, first_removed) = repair::without_statements(source, nests_too_deeply);
        report(first_removed as u32, TOO_DEEP.to_owned());
        text = Cow::Owned(shallow);
        if nests_too_deeply(&text) {
            return None;
        }
    }
    let parsed = parse_text(&text);
    let Some(error) = parsed.errors().iter().min_by_key(|error| error.location.start()) else {
        return Some((parsed, text));
    };
    // What follows the first error is mostly its echo.
    report(error.location.start().into(), format!("syntax error: {}", error.error));
    let mended = repair::mend(&text);
    let is_worth_trying = mended != text && !nests_too_deeply(&mended);
    Some(if is_worth_trying { (parse_text(&mended), Cow::Owned(mended)) } else { (parsed, text) })
}

/// Whether the tree might be too deep to walk and to drop. An operator counts as a level, as a
/// chain of them makes a tree as deep as it is long.
fn nests_too_deeply(text: &str) -> bool {
    if text.len() <= LONGEST_UNCHECKED {
        return false;
    }
    let mut lexer = lexer::lex(text, Mode::Module);
    // Each open bracket has its closer, the depth outside it, and the floor outside it.
    let mut open: Vec<(TokenKind, usize, usize)> = Vec::new();
    // The floor is the depth that a comma goes back to.
    let (mut depth, mut floor) = (0, 0);
    while depth <= MOST_NESTING {
        let token = lexer.next_token();
        let closer = match token {
            TokenKind::Lpar => Some(TokenKind::Rpar),
            TokenKind::Lsqb => Some(TokenKind::Rsqb),
            TokenKind::Lbrace => Some(TokenKind::Rbrace),
            _ => None,
        };
        if let Some(closer) = closer {
            open.push((closer, depth + 1, floor));
            (depth, floor) = (depth + 1, depth + 1);
        } else if let Some((_, outer, outer_floor)) = open.pop_if(|it| it.0 == token) {
            (depth, floor) = (outer, outer_floor);
        } else {
            match token {
                TokenKind::EndOfFile => return false,
                TokenKind::Newline if open.is_empty() => (depth, floor) = (0, 0),
                TokenKind::Comma | TokenKind::Semi => depth = floor,
                TokenKind::Lambda => (depth, floor) = (depth + 1, depth + 1),
                _ => depth += usize::from(token.is_operator() || token.is_keyword()),
            }
        }
    }
    true
}
