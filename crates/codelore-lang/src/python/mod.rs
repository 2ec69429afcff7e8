//! Python.

mod canonical;
mod collect;
mod details;
mod manifest;
mod resolve;
mod standard_library;
mod syntax;
#[cfg(test)]
mod tests;

use crate::language::{Customs, Dialect, Frontend};
use crate::paths;
use crate::scanner::Syntax;

pub(crate) static FRONTEND: Frontend = Frontend {
    dialects: &[Dialect { name: "python", title: "Python", extensions: &["py", "pyi", "pyw"] }],
    syntax: Syntax {
        line_comment: "#",
        quotes: b"\"'",
        raw_string: |_| None,
        has_significant_indentation: true,
        keywords: "False None True and as assert async await break class continue def del elif \
            else except finally for from global if import in is lambda nonlocal not or \
            pass raise return self try while with yield",
    },
    customs: Customs {
        runs_imports: true,
        has_folder_packages: false,
        index_stems: &["__init__"],
        is_standard: standard_library::contains,
    },
    collect: collect::collect,
    canonicalize: |_, code| canonical::canonicalize(code),
    resolver: |project, files| Box::new(resolve::PythonResolver::new(project, files)),
};

/// Whether pytest or unittest looks for tests in a file of this name.
fn is_test_file(path: &str) -> bool {
    let stem = paths::stem(path);
    stem.starts_with("test_")
        || stem.ends_with("_test")
        || matches!(stem, "test" | "tests" | "conftest")
}

/// The first name of a dotted one.
fn top_name(dotted: &str) -> &str {
    dotted.split_once('.').map_or(dotted, |(top, _)| top)
}
