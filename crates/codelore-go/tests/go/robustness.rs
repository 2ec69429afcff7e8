//! No input may panic, hang or overflow the stack.

use codelore_facts::{Facts, FileId};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::tree;

const SAMPLE: &str = r#"//go:build linux && !(arm || tiny)

// Package a is größer.
package a

import (
    "iter"
    . "m/b"
)

type List[T any] struct { *Base; items, more []T `tag` }
type Walker interface { Base; Walk(func(int) bool) iter.Seq[int] }
type Base = List[int]

const ( A Kind = iota; B )

func (l *List[T]) Walk(names ...string) (n int, err error) {
    for i, v := range map[string]Base{"a": {items: nil}} { v.Walk(i[1:]) }
    switch x := l.(type) { case int: goto end /* out */ }
    if f := func() {}; f != nil { return 'x', <-c } else { new(Base).more[0]++ }
end:
}
"#;

const SPLINTERS: &[&str] = &[
    "", "(", ")", "[", "]", "{", "}", "\"", "`", "'", "\\", "/*", "//", "\n", ",", ".", ":", ":=",
    "*", "é", "\0", "\nfunc ", " struct{", " type ", " case ", "_", ";",
];

fn facts_of(source: &str) -> Facts {
    tree(&format!("//- a.go\n{source}")).facts(FileId(0)).clone()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn mangled_source_gives_sound_spans(
        edits in prop::collection::vec(
            (0..SAMPLE.len(), 0..12_usize, prop::sample::select(SPLINTERS)),
            1..8,
        ),
    ) {
        let mut source = SAMPLE.to_owned();
        for (start, length, splinter) in edits {
            let range = source.floor_char_boundary(start)..source.floor_char_boundary(start + length);
            source.replace_range(range, splinter);
        }
        for definition in facts_of(&source).definitions {
            let (span, signature) = (definition.span, definition.signature);
            prop_assert!(span.start <= signature.start && signature.end <= span.end);
            prop_assert!(!signature.of(&source).is_empty());
        }
    }
}

#[test]
fn the_sample_itself_is_valid() {
    assert_eq!(facts_of(SAMPLE).problems, []);
}

#[test]
fn deep_nesting_is_a_problem_and_spares_the_next_declaration() {
    let openers = ["(", "*", "[]", "T{", "f(", "func(){", "func(){if x {", "[]struct{a ", "func("];
    for opener in openers {
        let facts =
            facts_of(&format!("package a\nvar x = {}\nvar kept int", opener.repeat(20_000)));
        let last = facts.definitions.last().unwrap();
        assert_eq!((facts.name(last.name), last.parent), ("kept", None), "{opener}");
        assert!(!facts.problems.is_empty(), "{opener}");
    }
    let closed = format!("package a\nvar x = {}1{}", "(".repeat(100_000), ")".repeat(100_000));
    assert_eq!(facts_of(&closed).problems[0].message, "nested too deeply");
}

#[test]
fn long_chains_are_valid() {
    for (start, link) in [("_ = x", "+x"), ("x", ".f()"), ("if x {}", " else if x {}"), ("x", "é")]
    {
        let source = format!("package a\nfunc f() {{ {start}{} }}", link.repeat(20_000));
        assert_eq!(facts_of(&source).problems, [], "{link}");
    }
}

#[test]
fn loops_and_long_chains_of_types_end() {
    let mut source = "package a\ntype A B\ntype B A\ntype C = C\ntype D []D\nvar v = v.x\n\
        type I interface{ I; M(C) }\ntype S struct{ *S }\n\
        func f(a A, c C, d D, s S, t T0) { a.x(); c.x(); d[0]().x(); s.x(); v().x(); t.x() }\n"
        .to_owned();
    source.extend((0..3000).map(|link| format!("type T{link} T{}\n", link + 1)));
    let tree = tree(&format!("//- a.go\n{source}"));
    assert!(tree.links.uses[0].uses.len() >= 3000);
}
