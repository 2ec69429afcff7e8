//! The files that `include_str!` and its like take in, and the templates that strings name.
//!
//! They are sought among the tokens, as they stand in attributes and in other macros too.

use std::ops::Range;

use codelore_facts::LoadForm;
use ra_ap_parser::SyntaxKind::STRING;
use ra_ap_parser::T;

use super::Collector;
use crate::details::MANIFEST_FOLDER;

/// No path is joined from more tokens than this.
const MOST_TOKENS: usize = 64;

impl Collector<'_, '_> {
    pub(super) fn note_loads(&mut self) {
        let (tokens, mut end_of_include) = (self.tokens, 0);
        for token in 0..tokens.len() {
            match tokens.kind(token) {
                STRING if token >= end_of_include => {
                    let text = tokens.string(token).unwrap_or_default();
                    self.facts.load_if_template(text, tokens.span(token).start);
                }
                T![!] if tokens.opens_group(token + 1) => {
                    let name = token.wrapping_sub(1);
                    if matches!(tokens.word(name), "include_str" | "include_bytes" | "include_dir")
                    {
                        let arguments = tokens.inside(token + 1);
                        end_of_include = arguments.end;
                        if arguments.len() <= MOST_TOKENS
                            && let Some(path) = self.included_path(arguments)
                        {
                            self.facts.load(LoadForm::Path, &path, tokens.span(name).start);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    /// The path that the arguments spell. There is none if the environment has a part in it, and it
    /// is empty if a macro's parameter has.
    pub(super) fn included_path(&self, arguments: Range<usize>) -> Option<String> {
        let mut path = String::new();
        for token in arguments {
            let is_variable = self.tokens.word(token.wrapping_sub(3)) == "env";
            match self.tokens.string(token) {
                Some("CARGO_MANIFEST_DIR") if is_variable => path.push_str(MANIFEST_FOLDER),
                Some(part) if !is_variable => path.push_str(part),
                Some(_) => return None,
                None if self.tokens.kind(token) == T![$] => return Some(String::new()),
                None => {}
            }
        }
        Some(path)
    }
}
