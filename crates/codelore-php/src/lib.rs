//! PHP, up to release 8.4.
//!
//! [`collect`] walks tree-sitter's tree, and takes types from declarations and doc comments.
//! [`resolve`] looks names up as PHP does, among all that the repository declares.

mod canonical;
mod collect;
mod details;
mod resolve;
mod script;

use codelore_facts::{
    Customs, Dialect, Frontend, Stubs, Syntax, TestPlace, TypeRules, Unwritten, has_word, paths,
};
use codelore_tree::Grammar;

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_php::LANGUAGE_PHP.into());

/// The package of a class or a function that is in no namespace.
const STANDARD: &str = "php";
/// What PHP calls through its own interfaces, and frameworks by their conventions.
const PROTOCOLS: &str = "count current key next rewind valid getIterator jsonSerialize offsetExists offsetGet \
    offsetSet offsetUnset serialize unserialize handle boot register";

pub static FRONTEND: Frontend = Frontend {
    dialects: &[Dialect { name: "php", title: "PHP", extensions: &["php", "phtml"] }],
    syntax: Syntax {
        line_comment: "//",
        quotes: b"\"'",
        raw_string: |_| None,
        has_significant_indentation: false,
        keywords: "abstract and array as break callable case catch class clone const continue declare default do \
            echo else elseif empty enum extends false final finally fn for foreach function global if implements \
            include include_once instanceof insteadof interface isset list match namespace new null or print \
            private protected public readonly require require_once return static switch throw trait true try \
            unset use var while xor yield",
    },
    customs: Customs {
        is_standard: |package| package == STANDARD,
        is_test_file: |path, defines_tests| {
            is_named_test(path) && (defines_tests || paths::has_test_part(path))
        },
        test_place: TestPlace::InOwnFolders,
        interpreters: &[("php", "php")],
        is_tool_file: |path| {
            let name = paths::file_name(path);
            name.starts_with(".php") || ["rector.php", "ecs.php", "scoper.inc.php"].contains(&name)
        },
        heading_statements: &["namespace "],
        own_field_prefixes: &["$this->"],
        built_in_names: "true false null array string int float bool callable iterable mixed self static stdClass \
            Closure Generator Throwable Error TypeError ValueError Exception RuntimeException LogicException \
            InvalidArgumentException BadMethodCallException ArrayAccess Countable Iterator JsonSerializable",
        unwritten: Unwritten {
            holds_tests: |path, facts| {
                is_named_test(path) || facts.definitions.iter().any(|it| it.is_test)
            },
            is_protocol_method: |name, _| {
                let is_of_eloquent = name.starts_with("scope") || name.ends_with("Attribute");
                name.starts_with("__") && name != "__construct"
                    || is_of_eloquent
                    || has_word(PROTOCOLS, name)
            },
            plain_marks: "Override Deprecated AllowDynamicProperties ReturnTypeWillChange SensitiveParameter stdClass",
            prepares_tests: |path| ["bootstrap.php", "Pest.php"].contains(&paths::file_name(path)),
            is_reflective: true,
            ..Unwritten::NOTHING
        },
        ..Customs::PLAIN
    },
    types: TypeRules {
        constructor: Some("__construct"),
        call_member: Some("__invoke"),
        ..TypeRules::PLAIN
    },
    // An array is a tuple of one part, which stands for any of its values, so no type passes values on.
    stubs: Stubs::new("standard.php", ""),
    collect: collect::collect,
    canonicalize: |_, code| canonical::canonicalize(code),
    resolver: |project, files| Box::new(resolve::PhpResolver::new(project, files)),
};

fn is_named_test(path: &str) -> bool {
    path.ends_with("Test.php")
}
