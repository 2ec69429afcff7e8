//! Java, up to release 25.
//!
//! The [`parser`] writes facts in one pass over the tokens and builds no tree. The [`resolver`]
//! binds them by the rules of the language specification, among the source sets that [`build`]
//! finds.

mod build;
mod canonical;
mod details;
mod lexer;
mod literals;
mod parser;
mod primitives;
mod resolver;
mod unwritten;

use codelore_facts::{Customs, Dialect, Frontend, Overloads, Stubs, Syntax, TypeRules};

pub static FRONTEND: Frontend = Frontend {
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
        has_folder_packages: true,
        index_stems: &["package-info"],
        built_in_names: "true false null Object String Integer Long Double Boolean List Map Set Optional Thread \
            Throwable Error Exception RuntimeException ArithmeticException \
            ArrayIndexOutOfBoundsException ClassCastException ConcurrentModificationException \
            IllegalArgumentException IllegalStateException IndexOutOfBoundsException \
            InterruptedException IOException NoSuchElementException NullPointerException \
            NumberFormatException OutOfMemoryError StackOverflowError \
            UnsupportedOperationException equals hashCode toString MAX_VALUE MIN_VALUE",
        is_standard: |package| {
            ["java.", "javax.", "jdk.", "sun."].iter().any(|it| package.starts_with(it))
        },
        spells_packages_in_folders: true,
        is_test_file: |path, defines_tests| defines_tests && !path.contains("src/main/"),
        heading_statements: &["package "],
        unwritten: unwritten::UNWRITTEN,
        ..Customs::PLAIN
    },
    types: TypeRules {
        overloads: Overloads::MostSpecific,
        calls_accessors: true,
        sequence: primitives::ARRAY,
        literals: ["String", "$int", "$boolean"],
        stub_of: |path| {
            let rest = path.strip_prefix("java.util.").or_else(|| path.strip_prefix("java.lang."));
            rest?.rsplit('.').next()
        },
        ..TypeRules::PLAIN
    },
    stubs: Stubs::new("standard.java", include_str!("../stubs/standard.java.txt")),
    collect: parser::collect,
    canonicalize: |_, code| canonical::canonicalize(code),
    resolver: |project, files| Box::new(resolver::JavaResolver::new(project, files)),
};
