//! Java, up to release 25.
//!
//! The [`parser`] writes facts in one pass over the tokens and builds no tree. The [`resolver`]
//! binds them by the rules of the language specification, among the source sets that [`build`]
//! finds.

mod build;
mod canonical;
mod details;
mod lexer;
mod parser;
mod resolver;
#[cfg(test)]
mod tests;

use crate::language::{Customs, Dialect, Frontend};
use crate::scanner::Syntax;

pub(crate) static FRONTEND: Frontend = Frontend {
    dialects: &[Dialect { name: "java", title: "Java", extensions: &["java"] }],
    syntax: Syntax {
        line_comment: "//",
        quotes: b"\"'",
        raw_string: |_| None,
        has_significant_indentation: false,
        keywords: "abstract assert boolean break byte case catch char class continue default do \
            double else enum extends false final finally float for if implements import \
            instanceof int interface long native new null package permits private \
            protected public record return sealed short static super switch synchronized \
            this throw throws transient true try var void volatile while yield",
    },
    customs: Customs {
        runs_imports: false,
        has_folder_packages: true,
        index_stems: &["package-info"],
        is_standard: |package| {
            ["java.", "javax.", "jdk.", "sun."].iter().any(|it| package.starts_with(it))
        },
    },
    collect: parser::collect,
    canonicalize: |_, code| canonical::canonicalize(code),
    resolver: |project, files| Box::new(resolver::JavaResolver::new(project, files)),
};
