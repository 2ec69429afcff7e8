//! Half-written, mangled and extreme input.

use codelore_facts::{FileId, Relation};
use expect_test::expect;
use proptest::collection::vec;
use proptest::prelude::{any, prop_assert};
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::package;
use crate::{check_definitions, check_edges, tree};

#[test]
fn a_missing_operand_keeps_the_modules_around_it() {
    check_edges(
        &package(
            "
//- src/lib.rs
mod first;
fn sum() {
    let it = 1 + ;
}
mod last;
//- src/first.rs
//- src/last.rs
",
        ),
        expect![[r#"
            src/lib.rs -> src/first.rs
            src/lib.rs -> src/last.rs
        "#]],
    );
}

#[test]
fn an_open_bracket_or_string_ends_with_its_item() {
    check_definitions(
        r#"
//- brace.rs
impl Cart {
    fn broken() {
        if open {
    }
    fn method() {}
}
fn last() {}
//- parenthesis.rs
fn broken() {
    call(1,
}
fn last() {}
//- string.rs
fn broken() {
    call("open);
}
fn last() { call("closed") }
"#,
        expect![[r#"
            Cart~impl impl Public 1-6 `impl Cart`
            Cart.broken method Private 2-4 `fn broken()`
            Cart.method method Private 5-5 `fn method()`
            last function Private 7-7 `fn last()`
            brace.rs:3 problem
            broken function Private 1-3 `fn broken()`
            last function Private 4-4 `fn last()`
            parenthesis.rs:2 problem
            broken function Private 1-3 `fn broken()`
            last function Private 4-4 `fn last()`
            string.rs:2 problem
            string.rs:2 problem
        "#]],
    );
}

#[test]
fn both_sides_of_a_merge_conflict_are_read() {
    check_definitions(
        "
//- lib.rs
<<<<<<< HEAD
fn ours() {
=======
fn theirs() {
>>>>>>> branch
}
fn last() {}
",
        expect![[r#"
            ours function Private 2-2 `fn ours()`
            theirs function Private 4-6 `fn theirs()`
            last function Private 7-7 `fn last()`
            lib.rs:1 problem
            lib.rs:2 problem
        "#]],
    );
}

#[test]
fn extreme_nesting_is_a_problem_and_the_rest_is_kept() {
    let shapes = [
        ("(", ")"),
        ("{", "}"),
        ("m!(", ")"),
        ("!", ""),
        ("&", ""),
        ("a = ", ""),
        ("|a, b| ", ""),
        ("|| ", ""),
        ("if a {} else ", ""),
        ("a + ", ""),
        ("a.unwrap().", ""),
        ("return ", ""),
        ("a as A<B, ", ""),
        ("<", ""),
        ("a as fn() -> ", ""),
        (".. ", ""),
    ];
    for (before, after) in shapes {
        let is_read_in_a_loop = matches!(before, "a + " | "a.unwrap().");
        let count = if is_read_in_a_loop { 10_500 } else { 2100 };
        let nested = format!("{}a{}", before.repeat(count), after.repeat(count));
        let tree = tree(&format!("//- lib.rs\nfn deep() {{ {nested} }}\nfn last() {{}}"));
        let facts = tree.facts(FileId(0));
        assert!(!facts.problems.is_empty(), "{before}");
        assert_eq!(
            facts.definitions.last().map(|it| facts.name(it.name)),
            Some("last"),
            "{before}"
        );
    }
}

#[test]
fn commas_hide_no_nesting() {
    let (nots, references) = ("!".repeat(100), "&".repeat(100));
    let steps = [
        ("let a = ", format!("{nots}|S{{}},a|")),
        ("let a: ", format!("{references}A<1,")),
        ("let a: ", format!("{references}A<<B as C>::D,")),
        ("let a: ", format!("{references}A<{{1}},")),
    ];
    for (start, step) in steps {
        let tree = tree(&format!(
            "//- lib.rs\nfn deep() {{ {start}{} a; }}\nfn last() {{}}",
            step.repeat(15_000)
        ));
        let facts = tree.facts(FileId(0));
        assert!(!facts.problems.is_empty(), "{step}");
        assert_eq!(facts.definitions.last().map(|it| facts.name(it.name)), Some("last"), "{step}");
    }
}

#[test]
fn long_flat_code_is_no_problem() {
    let shapes = [
        ("[", "-1 << 2, ", "]"),
        ("[", "|a| a < 1 || b, ", "]"),
        ("match a { ", "'a'..='b' | ", "_ => {} }"),
        ("match a { ", "A => {} ", "}"),
        ("", "if a < b {} ", ""),
        ("m! { ", "a => b ", "}"),
    ];
    for (start, part, end) in shapes {
        let tree = tree(&format!("//- lib.rs\nfn flat() {{ {start}{}{end} }}", part.repeat(2100)));
        assert_eq!(tree.facts(FileId(0)).problems, [], "{part}");
    }
}

#[test]
fn long_chains_of_modules_and_reexports_need_little_stack() {
    let mut modules = String::new();
    let mut renames = String::new();
    for (index, next) in (0..3000).zip(1..) {
        modules +=
            &format!("//- src/{index}.rs\n#[path = \"{next}.rs\"] mod next; pub use next::*;\n");
        renames += &format!("use f{next} as f{index};");
    }
    let root =
        format!("#[path = \"0.rs\"] mod next; {renames} use next::f3000; fn run() {{ f0() }}");
    let fixture =
        package(&format!("{modules}//- src/3000.rs\npub fn f3000() {{}}\n//- src/lib.rs\n{root}"));
    let link = std::thread::Builder::new().stack_size(1 << 20).spawn(move || tree(&fixture).links);
    let links = link.unwrap().join().unwrap();
    let uses = &links.uses.last().unwrap().uses;
    assert!(uses.iter().any(|it| it.relation == Relation::Calls));
}

#[test]
fn types_that_are_made_of_themselves_end() {
    let tree = tree(
        "//- lib.rs
        use std::ops::Deref;
        struct Loop; impl Deref for Loop { type Target = Loop; }
        struct Grows<T>(T); impl<T> Deref for Grows<T> { type Target = Grows<Grows<(T, T)>>; }
        trait Odd<T: T>: T + Odd<Self> { type Next: Odd<Self::Next>; fn next(self) -> Self::Next; }
        impl Iterator for Loop { type Item = Self::Item; }
        fn run(a: Loop, b: Grows<Loop>, c: impl Odd<Loop>) {
            a.lost(); b.lost(); b(); c.next().next().lost(); for it in a { it.lost() } last()
        }
        fn last() {}",
    );
    let calls = tree.links.uses[0].uses.iter().filter(|it| it.relation == Relation::Calls);
    let called = calls.map(|call| tree.facts(FileId(0)).local_id(call.to.definition));
    assert_eq!(called.collect::<Vec<_>>(), ["Odd.next", "last"]);
}

#[test]
fn mangled_source_keeps_its_spans_in_order() {
    let samples = [
        include_str!("../../src/collect/macros.rs"),
        include_str!("../../src/syntax/tree.rs"),
        SAMPLE,
    ];
    let pieces = [
        "(", ")", "{", "}", "[", "\"", "'", "/*", "::", "<", "!", "#", "$", ".0.1", "é", " use ",
        " mod ", " pub ", " impl ", "m!", ";", "",
    ];
    let edit = (any::<Index>(), 0..40_usize, select(pieces.to_vec()));
    let config = Config { cases: 100, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&(select(samples.to_vec()), vec(edit, 1..8)), |(sample, edits)| {
        let mut source = sample.to_owned();
        for (at, length, piece) in edits {
            let start = source.floor_char_boundary(at.index(source.len()));
            source.replace_range(start..source.floor_char_boundary(start + length), piece);
        }
        let tree = tree(&format!("//- lib.rs\n{source}"));
        for (index, definition) in tree.facts(FileId(0)).indexed_definitions() {
            prop_assert!(definition.parent < Some(index));
            prop_assert!(definition.span.start <= definition.signature.start);
            prop_assert!(definition.span.end as usize <= source.len() + 1);
        }
        Ok(())
    });
    outcome.unwrap();
}

const SAMPLE: &str = r#"
macro_rules! id { ($(#[$doc:meta])* $name:ident) => { use $crate::{a::{self, b as c}}; pub struct $name; mod x; } }
id!(Order);
cfg_if! { if #[cfg(any(test, unix))] { #[path = "a.rs"] mod a; } else { pub(crate) use self::{a::*, b}; } }
flags! { #[derive(Debug)] pub struct Rights: u8 { const SELL = 1; } }
impl<T: A + ?Sized> B<T> for &'static C<T> where T: D {
    async fn run(self: Pin<&mut Self>, (a, b): (u8, u8)) -> Result<Self> {
        select! { x = self.0.1.get() => { matches!(x, Some(y) if y > 1); println!("{A:B$}") } }
    }
}
"#;
