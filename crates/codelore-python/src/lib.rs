//! Python.

mod canonical;
mod collect;
mod details;
mod manifest;
mod resolve;
mod standard_library;
mod stubs;
mod syntax;
mod unwritten;

use codelore_facts::{
    Customs, Dialect, Frontend, Overloads, Stubs, Syntax, TestPlace, TypeRules, paths,
};

pub static FRONTEND: Frontend = Frontend {
    dialects: &[Dialect {
        name: "python",
        title: "Python",
        extensions: &["py", "pyi", "pyw", "ipynb"],
    }],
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
        index_stems: &["__init__"],
        built_in_names: "True False None bool int float str bytes list tuple dict set frozenset object type len \
            iter next repr isinstance getattr super Exception BaseException ArithmeticError \
            AssertionError AttributeError ConnectionError EOFError FileExistsError \
            FileNotFoundError GeneratorExit ImportError IndexError IsADirectoryError KeyError \
            KeyboardInterrupt LookupError MemoryError ModuleNotFoundError NameError NotImplemented \
            NotImplementedError OSError OverflowError PermissionError RecursionError RuntimeError \
            StopAsyncIteration StopIteration SyntaxError SystemExit TimeoutError TypeError \
            UnboundLocalError UnicodeDecodeError UnicodeEncodeError ValueError ZeroDivisionError \
            DeprecationWarning",
        is_standard: standard_library::contains,
        package_marker: Some("__init__.py"),
        is_test_file: |path, _| {
            let stem = paths::stem(path);
            stem.starts_with("test_")
                || stem.ends_with("_test")
                || matches!(stem, "tests" | "conftest")
        },
        test_place: TestPlace::InOwnFolders,
        interpreters: &[("pypy", "py"), ("python", "py"), ("uv", "py")],
        is_tool_file: |path| path == "setup.py" || paths::file_name(path) == "noxfile.py",
        heading_statements: &["__all__"],
        own_field_prefixes: &["self.", "cls."],
        unwritten: unwritten::UNWRITTEN,
        ..Customs::PLAIN
    },
    types: TypeRules {
        overloads: Overloads::FirstMatch,
        is_structural: true,
        calls_accessors: false,
        constructor: Some("__init__"),
        call_member: Some("__call__"),
        sequence: "FixedTuple",
        literals: ["str", "int", "bool"],
        stub_of: stubs::item_at,
    },
    stubs: Stubs::new("standard.pyi", include_str!("../stubs/standard.pyi.txt")),
    collect: collect::collect,
    canonicalize: canonical::canonicalize,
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
