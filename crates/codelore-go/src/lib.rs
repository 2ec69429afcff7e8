//! Go, read by a one-pass parser of our own and bound as the `go` command and `go/types` would.

mod canonical;
mod collect;
mod constraint;
mod lexer;
mod resolve;
mod unwritten;

use codelore_facts::{Customs, Dialect, Frontend, Stubs, Syntax, TestPlace, TypeRules, paths};

pub static FRONTEND: Frontend = Frontend {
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
        has_folder_packages: true,
        index_stems: &["doc"],
        built_in_names: "true false nil iota error any panic recover defer go chan map make new len cap append \
            copy delete close select string byte rune int int32 int64 uint64 float64 bool",
        is_standard: resolve::is_standard,
        is_test_file: |path, _| is_test_file(path),
        test_place: TestPlace::BesideTheCode,
        is_tool_file: |path| paths::file_name(path) == "magefile.go",
        heading_statements: &["package ", "import ("],
        unwritten: unwritten::UNWRITTEN,
        ..Customs::PLAIN
    },
    types: TypeRules {
        is_structural: true,
        sequence: "slice",
        literals: ["string", "int", "bool"],
        stub_of: resolve::stub_of,
        ..TypeRules::PLAIN
    },
    stubs: Stubs::new("standard.go", include_str!("../stubs/standard.go.txt")),
    collect: collect::collect,
    canonicalize: |_, code| canonical::canonicalize(code),
    resolver: |project, files| Box::new(resolve::GoResolver::new(project, files)),
};

fn is_test_file(path: &str) -> bool {
    path.ends_with("_test.go")
}

fn is_exported(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}
