//! The comments that the toolchain reads: directives, C code and the output of an example.

use codelore_facts::Span;

use super::Rules;
use crate::lexer::TokenKind::{CloseBrace, Import, OpenParenthesis};

impl Rules<'_, '_> {
    pub(super) fn directives(&mut self, comments: &[Span]) {
        // The token that follows an example's expected output.
        let mut after_output = None;
        for comment in comments {
            let text = comment.of(self.code.source()).trim_end();
            let next = self.tokens.partition_point(|token| token.span.start < comment.end);
            let words = text.trim_start_matches(['/', '*', ' ', '\t']);
            let opening = words.get(..17).unwrap_or(words).to_ascii_lowercase();
            if self.kind(next) == CloseBrace
                && (opening.starts_with("output:") || opening == "unordered output:")
            {
                after_output = Some(next);
            }
            let path = next + usize::from(self.kind(next) == Import);
            let path = path + usize::from(self.kind(path) == OpenParenthesis);
            let is_c_code = self.text(path) == "\"C\"";
            let starts_with = |starts: &[&str]| starts.iter().any(|start| text.starts_with(start));
            if starts_with(&["//go:build", "//go:generate", "// +build", "//line "]) {
                self.code.insert(comment.start, text);
            } else if starts_with(&["//go:", "//export ", "//extern "]) {
                // It bears on the next declaration even across blank lines.
                self.code.insert(self.span(next..next + 1).start, text);
            } else if is_c_code || after_output == Some(next) {
                self.code.insert(comment.start, text);
            }
        }
    }
}
