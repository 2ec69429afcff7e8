//! The files that `//go:embed` takes in, and the templates that strings name.

use codelore_facts::LoadForm;

use super::Parser;
use crate::lexer::TokenKind;

impl Parser<'_, '_> {
    pub(super) fn note_loads(&mut self) {
        for comment in &self.comments.spans {
            let list = comment.of(self.source).strip_prefix("//go:embed");
            for pattern in patterns(list.filter(|it| it.starts_with([' ', '\t'])).unwrap_or("")) {
                self.facts.load(LoadForm::Path, pattern, comment.start);
            }
        }
        for token in self.tokens.iter().filter(|token| token.kind == TokenKind::Quoted) {
            let text = token.span.of(self.source).trim_matches(['"', '`']);
            self.facts.load_if_template(text, token.span.start);
        }
    }
}

/// A pattern that has a space stands in quotes.
fn patterns(mut list: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let rest = list.trim_start();
        let (pattern, after) = match rest.chars().next()? {
            quote @ ('"' | '`') => rest[1..].split_once(quote)?,
            _ => rest.split_once(char::is_whitespace).unwrap_or((rest, "")),
        };
        list = after;
        Some(pattern)
    })
}
