//! The templates that strings name.

use codelore_facts::LoadForm;

use super::Parser;
use crate::lexer::Token;

impl Parser<'_, '_> {
    /// A controller of Spring returns the name of its view, which may come from a constant. With a
    /// `/` in front, a string is a URL.
    pub(super) fn note_loads(&mut self) {
        let has_views = self.source.contains("@Controller");
        let mut before = "";
        for lexeme in &self.lexemes {
            let written = lexeme.span.of(self.source);
            if lexeme.token == Token::Text {
                let text = written.trim_matches('"');
                let is_view = has_views
                    && (matches!(before, "return" | "=") || text.contains('/'))
                    && !text.starts_with('/')
                    && !text.contains(char::is_whitespace);
                if !self.facts.load_if_template(text, lexeme.span.start) && is_view {
                    self.facts.load(LoadForm::View, text, lexeme.span.start);
                }
            }
            before = written;
        }
    }
}
