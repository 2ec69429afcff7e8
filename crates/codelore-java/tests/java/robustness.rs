use codelore_facts::{Facts, FileId};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::tree;

/// The corners of the grammar, which need not make sense together.
const SYNTAX: &str = r#"
package a.b;
import static c.D.*;
import c.E;;
@Outer(value = {@Inner(1), @Inner(n = 2),}, empty = {,})
public sealed abstract class Ünï<T extends Comparable<? super T> & E, U> permits Ünï.B {
    non-sealed static class B extends Ünï<@Not String, int @Some [] []> { <V> B(V v) { <V>super(); } }
    record R<X>(X x, int... rest) { R { assert x != null : "x"; } }
    enum Empty { ; static int record, sealed, yield, var, when, module; }
    java.util.@Not Map<String, List<List<int[]>>> field[], other = null;
    double numbers = 0x1.8p-3 + 1e+5f + .5 + 0xE-1 + 1_000L + '\'' + '\u0041';
    String block = """
        a "quote" and \""" // more
        """;
    int old(Ünï<T, U> this, final int @Some ... all)[] throws E, c.D {
        outer: for (int i = 0, j[] = {}; i < n >> 1; i++, j[0] >>>= 2) { continue outer; }
        for (;;) break;
        do x = a < b ? c >= d : (int) -e + (f) - g; while (!(o instanceof final R<?> r));
        Object cast = (Runnable & E) () -> { }, made = outer.new <T>Inner<>() { { } };
        f(int[]::new, List<String>::size, Map.Entry<A, B>[]::clone, super::g, this.<T>h(), void.class);
        f((var a, var b) -> a, (int[] a) -> b -> c, a ? b -> c : d -> e, new int[2][], new E[] {});
        try (var in = open(); out;) { } catch (final A | B _) { } finally { }
        synchronized (Ünï.this) { E.super.run(); }
        int n = switch (o) {
            case null, default -> throw new E();
            case R(var x, R<?>(_, int[] y)) when (x) -> { yield (x) + 1; }
            case A _, B _ when x > (y) -> a ? b : c;
            case E.ONE, (int) 'a', -1: yield ++n;
        };
        record Local(int a) { } enum Mode { ON } interface Face { } final class Last { }
        record = yield + when; yield = non - sealed; Thread.yield();
        return new int[] {1}[0];
    }
}
"#;

fn facts_of(source: &str) -> Facts {
    tree(&format!("//- A.java\n{source}")).facts(FileId(0)).clone()
}

#[test]
fn valid_code_has_no_problems() {
    assert_eq!(facts_of(SYNTAX).problems, []);
}

#[test]
fn deep_nesting_is_a_problem_that_spares_the_next_method() {
    for (open, close) in
        [("(", ")"), ("f(", ")"), ("x -> ", ""), ("new A() { Object o = ", "; }"), ("a[", "]")]
    {
        let (open, close) = (open.repeat(10_000), close.repeat(10_000));
        let facts = facts_of(&format!("class A {{ void f() {{ g({open}1{close}); }} int last; }}"));
        assert!(!facts.problems.is_empty());
        assert_eq!(facts.definitions.last().map(|it| facts.name(it.name)), Some("last"));
    }
}

#[test]
fn long_chains_are_no_problem() {
    for link in ["a + ", "a < ", "a ? b : ", "a = ", "!", "(A) ", "get(a).", "a.", "get(x -> x)."] {
        let chain = link.repeat(5_000);
        let facts = facts_of(&format!("class A {{ A a; A get(A a) {{ return {chain}a; }} }}"));
        assert_eq!(facts.problems, [], "{link}");
    }
    let chain = "if (a) b(); else ".repeat(5_000);
    assert_eq!(facts_of(&format!("class A {{ void f() {{ {chain}; }} }}")).problems, []);
}

#[test]
fn loops_of_bases_and_bounds_end() {
    let source = "class A<T extends U, U extends T> extends B.C { T t; int n = t.go(t).x; }
                  class B extends A.C { }";
    assert_eq!(facts_of(source).problems, []);
}

#[test]
fn a_deeply_nested_manifest_is_a_problem() {
    let tree = tree(&format!("//- A.java\n//- pom.xml\n{}", "<a b='/>'>".repeat(50_000)));
    assert_eq!(tree.links.manifest_problems.len(), 1);
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn mangled_code_keeps_its_spans_in_order(
        edits in prop::collection::vec((0..2000_usize, 0..40_usize, 0..2000_usize, 0..12_usize), 1..12),
    ) {
        let original: Vec<char> = SYNTAX.chars().collect();
        let mut text = original.clone();
        for (at, removed, from, added) in edits {
            let at = at.min(text.len());
            let piece = original.iter().cycle().skip(from).take(added).copied();
            text.splice(at..text.len().min(at + removed), piece);
        }
        let source: String = text.into_iter().collect();
        let fixture = format!("//- A.java\n{source}\n//- build.gradle\n{source}");
        let tree = tree(&fixture);
        for (index, definition) in tree.facts(FileId(0)).indexed_definitions() {
            prop_assert!(definition.parent.is_none_or(|parent| parent < index));
            prop_assert!(definition.span.start <= definition.signature.start);
            prop_assert!(definition.signature.end <= definition.span.end);
        }
    }
}

#[test]
fn code_that_is_cut_anywhere_still_has_a_script_with_its_class() {
    let start = SYNTAX.find("non-sealed").unwrap();
    for (cut, _) in SYNTAX.char_indices().filter(|&(at, _)| at > start).step_by(3) {
        let rest = SYNTAX[cut..].split_once('\n').map_or("", |(_, rest)| rest);
        for source in [&SYNTAX[..cut], &format!("{}\n{rest}", &SYNTAX[..cut])] {
            let outline = codelore_java::FRONTEND.script_of("A.java", source).outline();
            assert!(outline.starts_with("Class Ünï\n"), "{source}");
        }
    }
}
