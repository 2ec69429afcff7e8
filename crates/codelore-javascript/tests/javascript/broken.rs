use codelore_facts::Facts;
use expect_test::expect;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::{check_definitions, check_edges, tree};
use codelore_javascript::FRONTEND;

fn collect(path: &str, source: &str) -> Facts {
    FRONTEND.facts_of(path, source)
}

fn specifiers(facts: &Facts) -> Vec<&str> {
    facts.imports.iter().map(|import| facts.name(import.specifier)).collect()
}

#[test]
fn an_error_costs_only_its_own_statement() {
    for error in [
        "const x = ;",
        "const x =",
        "call(1,",
        "if (x) {",
        "const x = [1, 2;",
        "const x = 'open;",
        "const x = `open;",
        "x = ) 1;",
        "return <div>",
        "cart.",
        "<<<<<<< ours\n  one();\n=======\n  two();\n>>>>>>> theirs",
    ] {
        let source = format!(
            "import './a';\nexport function first() {{}}\nclass Cart {{\n  add() {{\n    {}\n  }}\n  \
             clear() {{}}\n}}\nexport function last() {{ `done` }}\nexport * from './b';\n",
            error.replace("<<<<<<<", "\n<<<<<<<")
        );
        let facts = collect("a.tsx", &source);
        let names = facts.indexed_definitions().map(|(index, _)| facts.qualified_name(index));
        assert_eq!(
            Vec::from_iter(names),
            ["first", "Cart", "Cart.add", "Cart.clear", "last"],
            "{error}"
        );
        assert_eq!(specifiers(&facts), ["./a", "./b"], "{error}");
        assert_eq!(facts.problems.len(), 1, "{error}");
    }
}

#[test]
fn several_errors_are_each_reported() {
    check_definitions(
        "
//- a.js
const first = ;
function unclosed() {
  work();

function kept() {}
}}
const last = 1;
",
        expect![[r#"
            kept function Private 5-5 `function kept()`
            last constant Private 7-7 `const last`
            a.js:1 problem
            a.js:2 problem
            a.js:6 problem
        "#]],
    );
}

#[test]
fn imports_in_what_does_not_parse_are_kept() {
    check_edges(
        r#"
//- main.js
import { a, , b } from "./a";
<<<<<<< ours
import "./b";
=======
import "./c";
>>>>>>> theirs
const d = require("./d") + ; // require("./no")
//- a.js
//- b.js
//- c.js
//- d.js
//- no.js
"#,
        expect![[r#"
            main.js -> a.js
            main.js -> b.js
            main.js -> c.js
            main.js -> d.js
        "#]],
    );
}

#[test]
fn flow_is_read_where_it_is_like_typescript() {
    let fixture = r#"
//- main.js
// @flow
import typeof Cart from "./cart";
import { type Price } from "./price";
type Props = {| +price: ?Price, name: string, ... |};
export function total<T: Props>(props: T): number {
  return (require("./tax"): any);
}
//- cart.js
//- price.js
//- price.d.ts
//- tax.js
"#;
    check_edges(
        fixture,
        expect![[r#"
        main.js -> cart.js
        main.js -> price.js
        main.js -> tax.js
    "#]],
    );
    check_definitions(
        fixture,
        expect![[r#"
            Props type Private 4-4 `type Props`
            Props.price field Public 4-4 `price: ?Price`
            Props.name field Public 4-4 `name: string`
            total function Public 5-7 `export function total<T: Props>(props: T): number`
        "#]],
    );
}

#[test]
fn endless_nesting_is_a_problem_and_no_crash() {
    for part in ["(", "[", "{", "a+", "!", "a=>", "a.", "a<", "<a>", "`${", "if(a);else ", "new "] {
        let source = format!("import './a';\n{}a\nimport './b';\n", part.repeat(100_000));
        let facts = collect("a.tsx", &source);
        assert_eq!(specifiers(&facts)[0], "./a", "{part}");
        assert!(!facts.problems.is_empty(), "{part}");
    }
}

#[test]
fn long_chains_that_parse_are_read() {
    for part in ["a+", "!", "a=>", "a.", "a().", "a?a:", "a="] {
        let facts = collect("a.ts", &format!("{}require('./a')", part.repeat(5_000)));
        assert_eq!(facts.problems, [], "{part}");
    }
    assert_eq!(collect("a.js", &" ".repeat(1 << 20)).problems, []);
}

const SAMPLE: &str = r#"<script setup lang="ts">
/** @typedef {import("./é").Row<A[]>} Row @property {?B} [b] @import { C as D } from "./a" */
import a, { b as c } from "./a";
export class Cart<T> extends c {
  /** @param {Row} row */
  add(row, { x = `é${a}` }) { this.rows = require("./a").b; return { row, go() {} }; }
}
Cart.prototype.go = memo(() => <a.B x={/['é]/} />);
module.exports = { alias: { "@": path.join(__dirname, "é") } };
</script>
<template><my-cart v-for="x in a" :y="x">{{ c }}</my-cart></template>
"#;

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn mangled_source_yields_sound_spans(
        path in select(&["vite.config.js", "a.tsx", "a.d.ts", "a.vue", "a.svelte"][..]),
        edits in prop::collection::vec((any::<Index>(), 0..12_usize, any::<Index>(), 0..12_usize), 0..6),
    ) {
        let script = SAMPLE.split_once('\n').unwrap().1.split_once("</script>").unwrap().0;
        let whole = if path.ends_with('e') { SAMPLE } else { script };
        let mut letters: Vec<char> = whole.chars().collect();
        for (at, removed, from, copied) in edits {
            let copy: Vec<char> = letters.iter().skip(from.index(letters.len())).take(copied).copied().collect();
            let at = at.index(letters.len());
            letters.splice(at..letters.len().min(at + removed), copy);
        }
        let source: String = letters.into_iter().collect();
        tree(&format!("//- {path}\n{source}"));
        for (index, it) in collect(path, &source).indexed_definitions() {
            prop_assert!(it.parent.is_none_or(|parent| parent < index));
            for span in [Some(it.signature), it.doc, it.body].into_iter().flatten() {
                prop_assert!(source.get(span.start as usize..span.end as usize).is_some());
                prop_assert!(it.span.start <= span.start && span.end <= it.span.end);
            }
        }
    }
}
