//! Ruby, up to release 3.3.
//!
//! [`collect`] walks tree-sitter's tree. [`resolve`] puts the parts of each class together, and
//! looks constants and methods up as Ruby does.

mod canonical;
mod collect;
mod details;
mod resolve;
mod script;

use codelore_facts::{
    Customs, Dialect, Frontend, Stubs, Syntax, TestPlace, TypeRules, Unwritten, has_word, paths,
};
use codelore_tree::Grammar;

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_ruby::LANGUAGE.into());

/// A file that adds to one of these is not where it comes from.
const BUILT_IN: &str = "ArgumentError Array BasicObject Class Comparable Date DateTime Dir ENV Enumerable Exception \
    FalseClass File Float Hash IO Integer Kernel Module NilClass Numeric Object Pathname Proc Range Regexp \
    RuntimeError Set StandardError String Struct Symbol Thread Time TrueClass";
const STANDARD: &str = "English base64 benchmark bigdecimal cgi csv date delegate digest erb etc fileutils find \
    forwardable io ipaddr json logger monitor net open3 open-uri openssl optparse ostruct pathname pp rbconfig ripper \
    rubygems securerandom set shellwords singleton socket stringio strscan tempfile time timeout tmpdir uri yaml zlib";
const PROTOCOLS: &str = "call coerce each eql? hash inspect method_missing respond_to_missing? included extended \
    inherited prepended initialize_copy perform";

pub static FRONTEND: Frontend = Frontend {
    dialects: &[Dialect { name: "ruby", title: "Ruby", extensions: &["rb", "rake", "ru"] }],
    syntax: Syntax {
        line_comment: "#",
        quotes: b"\"'",
        raw_string: |_| None,
        // No brace closes a body, and people indent as if it counted.
        has_significant_indentation: true,
        keywords: "alias and begin break case class def do else elsif end ensure false for if in module next nil \
            not or redo rescue retry return self super then true undef unless until when while yield",
    },
    customs: Customs {
        is_standard: |package| has_word(STANDARD, package),
        is_test_file: |path, defines_tests| {
            is_named_test(path) && (defines_tests || paths::has_test_part(path) || is_spec(path))
        },
        test_place: TestPlace::InOwnFolders,
        interpreters: &[("ruby", "rb")],
        is_tool_file: |path| path.ends_with(".rake") || is_stub(path),
        built_in_names: BUILT_IN,
        unwritten: Unwritten {
            holds_tests: |path, _| is_named_test(path) && !path.ends_with("_helper.rb"),
            is_protocol_method: |name, _| {
                name.starts_with("to_")
                    || !name.starts_with(char::is_alphabetic)
                    || has_word(PROTOCOLS, name)
            },
            prepares_tests: |path| {
                // Helpers load such folders whole, and tests name what is in them by strings and symbols.
                let is_support = |part: &str| {
                    has_word("support factories fabricators", part) || part.starts_with("shared")
                };
                let is_below_tests = path.split('/').any(|part| part == "spec" || part == "test");
                has_word("test_helper.rb spec_helper.rb rails_helper.rb", paths::file_name(path))
                    || is_below_tests && path.split('/').any(is_support)
            },
            is_reflective: true,
            computes_calls: true,
            ..Unwritten::NOTHING
        },
        ..Customs::PLAIN
    },
    types: TypeRules { constructor: Some("initialize"), ..TypeRules::PLAIN },
    stubs: Stubs::new("standard.rb", ""),
    collect: collect::collect,
    canonicalize: |_, code| canonical::canonicalize(code),
    resolver: |project, files| Box::new(resolve::RubyResolver::new(project, files)),
};

fn is_stub(path: &str) -> bool {
    const TOOLS: &str =
        "about brakeman bundle console dev importmap rails rake rspec rubocop setup spring update";
    paths::file_name(paths::parent(path)) == "bin" && has_word(TOOLS, paths::file_name(path))
}

fn is_spec(path: &str) -> bool {
    path.ends_with("_spec.rb") && path.split('/').any(|part| part == "spec")
}

fn is_named_test(path: &str) -> bool {
    path.ends_with("_test.rb") || is_spec(path) || paths::file_name(path).starts_with("test_")
}
