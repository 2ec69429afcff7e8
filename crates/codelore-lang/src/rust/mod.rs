//! Rust.

mod canonical;
mod collect;
mod details;
mod resolve;
mod syntax;
#[cfg(test)]
mod tests;

use crate::language::{Customs, Dialect, Frontend};
use crate::scanner::Syntax;

pub(crate) static FRONTEND: Frontend = Frontend {
    dialects: &[Dialect { name: "rust", title: "Rust", extensions: &["rs"] }],
    syntax: Syntax {
        line_comment: "//",
        quotes: b"\"",
        raw_string,
        has_significant_indentation: false,
        keywords: "Self as async await break const continue crate dyn else enum extern false fn \
            for if impl in let loop match mod move mut pub ref return self static struct \
            super trait true type unsafe use where while",
    },
    customs: Customs {
        runs_imports: false,
        has_folder_packages: false,
        index_stems: &["mod", "lib"],
        is_standard: |package| matches!(package, "std" | "core" | "alloc" | "proc_macro" | "test"),
    },
    collect: |_, facts| collect::collect(facts),
    canonicalize: |_, code| canonical::canonicalize(code),
    resolver: |project, files| Box::new(resolve::RustResolver::new(project, files)),
};

fn raw_string(code: &str) -> Option<usize> {
    let marked = code.strip_prefix(['b', 'c']).unwrap_or(code).strip_prefix('r')?;
    let inside = marked.trim_start_matches('#').strip_prefix('"')?;
    let closing = format!("\"{}", "#".repeat(marked.len() - inside.len() - 1));
    Some(code.len() - inside.split_once(&closing).map_or(0, |(_, rest)| rest.len()))
}
