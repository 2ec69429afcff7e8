//! Code that is half typed, mangled or made to hurt.

use codelore_facts::FileId;
use expect_test::expect;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{check_definitions, check_edges, tree};

#[test]
fn a_bracket_left_open_in_an_import_or_a_header() {
    let fixture = "
//- edit.py
from kit import (saw,  # sharp
    drill
LIMIT = 1
def cut(wood,:
    from kit import glue
def last(): ...
//- kit/drill.py
//- kit/glue.py
//- kit/saw.py
";
    check_edges(
        fixture,
        expect![[r#"
        edit.py -> kit/drill.py
        edit.py -> kit/glue.py
        edit.py -> kit/saw.py
    "#]],
    );
    check_definitions(
        fixture,
        expect![[r#"
        LIMIT constant Public 3-3 `LIMIT`
        cut function Public 4-5 `def cut(wood,`
        last function Public 6-6 `def last()`
        edit.py:3 problem
    "#]],
    );
}

/// The names that a file defines and imports, and whether it has a problem.
fn outline(source: &str) -> (String, bool) {
    let facts = codelore_python::FRONTEND.facts_of("a.py", source);
    let defined = facts.indexed_definitions().map(|(index, _)| facts.local_id(index));
    let imported = facts.imports.iter().map(|import| facts.name(import.specifier).to_owned());
    (defined.chain(imported).collect::<Vec<_>>().join(" "), !facts.problems.is_empty())
}

fn around(statement: &str) -> String {
    format!(
        "import before\nclass Box:\n    def first(self):\n        '''One.'''\n    def second(self):\n        \
         {statement}\n    def third(self):\n        '''Three.'''\nimport after\n"
    )
}

const OUTLINE: &str = "Box Box.first Box.second Box.third before after";

#[test]
fn a_mistake_spoils_only_its_own_statement() {
    assert_eq!(outline(&around("pass")), (OUTLINE.to_owned(), false));
    for mistake in [
        "total = = 3",
        "total = 1 +",
        "total = add(1,",
        "total = {1: [2,\n            3",
        "total = 1)",
        "total = 'open",
        "total = f'{open",
        "'''Open.",
        "print 'old'",
        "if ready",
        "pass\n<<<<<<< ours\n        a = 1\n=======\n        a = 2\n>>>>>>> theirs",
    ] {
        assert_eq!(outline(&around(mistake)), (OUTLINE.to_owned(), true), "{mistake}");
    }
}

#[test]
fn endless_nesting_is_a_problem_and_no_more() {
    for level in ["(", "[", "-", "a+", "a.", "f'{", "lambda a,b:"] {
        let statement = format!("x = {}a", level.repeat(100_000));
        assert_eq!(outline(&around(&statement)), (OUTLINE.to_owned(), true), "{level}");
    }
}

#[test]
fn nesting_below_the_limit_fits_the_stack() {
    for (before, after) in [("[", "]"), ("-", ""), ("", "+a"), ("", ".a()"), ("lambda:", "")] {
        let nested = format!("{}a{}", before.repeat(9_000), after.repeat(9_000));
        let statement = format!("x: {nested}\n        x = {nested}");
        assert_eq!(outline(&around(&statement)), (OUTLINE.to_owned(), false), "{before}{after}");
    }
}

#[test]
fn a_long_table_is_not_taken_for_nesting() {
    let table = format!("x = [{}]", "(-1, a.b), ".repeat(25_000));
    assert_eq!(outline(&around(&table)), (OUTLINE.to_owned(), false));
}

#[test]
fn long_chains_of_modules_are_linked_on_a_small_stack() {
    let mut fixture = String::from("//- m1500.py\nclass Named: ...\nclass Starred: ...\n");
    for index in 0..1500 {
        let next = index + 1;
        fixture += &format!("//- m{index}.py\nfrom m{next} import *\nfrom m{next} import Named\n");
    }
    fixture += "//- use.py\nfrom m0 import Named, Starred\n";
    assert_eq!(tree(&fixture).links.edges.len(), 1501);
}

const SAMPLE: &str = "\
\"\"\"Café.\"\"\"
import a.b, sys
from . import (c as d, e)
__all__ = ['Box'] + d.__all__
sys.path.append(__file__ + '/..')
#: Größe.
LIMIT: 'list[Box]' = ([1], {2: f'{d!r:>{e}}'})
@d.wrap
class Box[T: int](a.b.Base, key=1):
    async def run(self, *rest: 'Box') -> (T):
        global LIMIT
        self.x, *y = [z for z in rest if (w := z)]
        match y:
            case [Box(x=1) as v, *_]: return lambda: super().run()
type Alias = Box | None
";

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn mangled_code_gives_spans_inside_it(
        edits in prop::collection::vec((any::<usize>(), any::<usize>(), 0..12_usize), 1..6),
    ) {
        let mut characters: Vec<char> = SAMPLE.chars().collect();
        for (target, origin, length) in edits {
            let (target, origin) = (target % characters.len(), origin % characters.len());
            let copied: Vec<char> = characters[origin..].iter().take(length / 2).copied().collect();
            characters.splice(target..characters.len().min(target + length % 4), copied);
        }
        let source = String::from_iter(characters) + "\n";
        let tree = tree(&format!("//- a.py\n{source}"));
        let source = source + "\n";
        for definition in &tree.facts(FileId(0)).definitions {
            let parts = [Some(definition.span), Some(definition.signature), definition.doc, definition.body];
            for part in parts.into_iter().flatten() {
                prop_assert!(source.get(part.start as usize..part.end as usize).is_some());
            }
        }
    }
}
