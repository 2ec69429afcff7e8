//! Rust.

mod canonical;
mod collect;
mod details;
mod resolve;
mod standard;
mod syntax;
mod unwritten;

use codelore_facts::{Customs, Dialect, Frontend, Stubs, Syntax, TypeRules, paths};

pub static FRONTEND: Frontend = Frontend {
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
        index_stems: &["mod", "lib"],
        built_in_names: "true false Option Some None Result Ok Err Vec Box String Rc Arc Weak Cell RefCell \
            Mutex RwLock Pin Future Poll Send Sync Sized Unpin Copy Clone Drop Default Debug \
            Display Eq PartialEq Ord PartialOrd Hash From Into Iterator Fn FnMut FnOnce panic \
            unwrap expect drop unsafe await usize isize u8 u16 u32 u64 i32 i64 f64 str bool MAX \
            MIN",
        is_standard: |package| matches!(package, "std" | "core" | "alloc" | "proc_macro" | "test"),
        is_test_file: |path, _| paths::stem(path) == "tests",
        unwritten: unwritten::UNWRITTEN,
        ..Customs::PLAIN
    },
    types: TypeRules {
        sequence: "Slice",
        literals: ["Literal"; 3],
        stub_of: standard::stub_of,
        ..TypeRules::PLAIN
    },
    stubs: Stubs::new("standard.rs", include_str!("../stubs/standard.rs.txt")),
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
