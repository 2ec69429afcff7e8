//! Go, read by a one-pass parser of our own and bound as the `go` command and `go/types` would.

mod canonical;
mod collect;
mod constraint;
mod details;
mod lexer;
mod resolve;
#[cfg(test)]
mod tests;

use crate::facts::{Facts, Name};
use crate::language::{Customs, Dialect, Frontend};
use crate::scanner::Syntax;
use crate::term::{Term, TermIndex};

pub(crate) static FRONTEND: Frontend = Frontend {
    dialects: &[Dialect { name: "go", title: "Go", extensions: &["go"] }],
    syntax: Syntax {
        line_comment: "//",
        quotes: b"\"'`",
        raw_string: |code| {
            Some(code.strip_prefix('`')?.find('`').map_or(code.len(), |end| end + 2))
        },
        has_significant_indentation: false,
        keywords: "break case chan const continue default defer else fallthrough false for func \
            go goto if import interface iota map nil package range return select struct \
            switch true type var",
    },
    customs: Customs {
        runs_imports: false,
        has_folder_packages: true,
        index_stems: &["doc"],
        is_standard: resolve::is_standard,
    },
    collect: collect::collect,
    canonicalize: |_, code| canonical::canonicalize(code),
    resolver: |project, files| Box::new(resolve::GoResolver::new(project, files)),
};

fn is_test_file(path: &str) -> bool {
    path.ends_with("_test.go")
}

/// The two names of a term such as `io.Reader`.
fn qualified_name(facts: &Facts, term: TermIndex) -> Option<(Name, Name)> {
    let Term::Member { of, name, .. } = facts.term(term) else { return None };
    let Term::Name { name: qualifier, .. } = facts.term(of) else { return None };
    Some((qualifier, name))
}

fn is_exported(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}
