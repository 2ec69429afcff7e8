//! The commands that read the map.

mod unread;

use expect_test::expect;
use serde_json::json;

use crate::{Project, SHOP};

#[test]
fn analyze_sums_up_and_owns_up() {
    let project = Project::new(SHOP);
    project.write("shop/broken.py", "total = = 3\n");
    project.write("shop/movie.ts", [0, 1, 2, 3].repeat(50));
    project.check(
        &["analyze"],
        expect![[r#"
            9 source files (1 test), 10 definitions, 5 edges

            Languages
              python  9 files  43 lines

            Entry points
              shop/orders/cart.py  program  shop
              shop/__init__.py     library  shop

            Most important files
              0.67  shop/orders/cart.py
              0.56  shop/pricing/tax.py
              0.45  shop/pricing/rounding.py
              0.21  shop/orders/checkout.py
              0.10  shop/__init__.py
              0.00  tests/test_cart.py
              0.00  shop/broken.py
              0.00  shop/orders/__init__.py
              0.00  shop/pricing/__init__.py

            Domains
              orders   3 files  +1 other  shop/orders/cart.py
              pricing  3 files            shop/pricing/tax.py
              shop     2 files            shop/__init__.py

            Cycles
              2 files looping only through lazy imports  shop/pricing/rounding.py

            Imports
              5  internal
              1  external    requests
              1  unresolved  `codelore analyze --unresolved` lists them

            Skipped
              shop/movie.ts  it is binary, or in UTF-32 or unmarked UTF-16

            Only partly understood
              shop/broken.py:1  syntax error: Expected an expression
            --- stderr
            warning: could not fully read shop/broken.py and 1 more; `codelore analyze` says why
        "#]],
    );
    project.check(&["analyze", "--unresolved"], expect![[r#"
        shop/orders/cart.py:4  .missing  there is no `shop/orders/missing.py` or `shop/orders/missing/`; a build may have to make it
        --- stderr
        warning: could not fully read shop/broken.py and 1 more; `codelore analyze` says why
    "#]]);
    let analysis = project.json(&["analyze"]);
    assert_eq!(
        analysis["skipped"],
        json!([{"path": "shop/movie.ts", "reason": "it is binary, or in UTF-32 or unmarked UTF-16"}])
    );
}

#[test]
fn graph_comes_in_every_format() {
    let project = Project::new("//- a \"<b>\".js\nimport './c'; import('./d')\n//- c.js\n//- d.js");
    project.check(
        &["graph"],
        expect![[r#"
        a "<b>".js
          -> c.js  line 1
          -> d.js  line 1  lazy
        --- stderr
        note: 3 files, 2 edges
    "#]],
    );
    project.check(&["graph", "--json"], expect![[r#"
        {"nodes":[{"path":"a \"<b>\".js","language":"javascript","role":"main","lines":1},{"path":"c.js","language":"javascript","role":"main","lines":1},{"path":"d.js","language":"javascript","role":"main","lines":1}],"edges":[{"from":"a \"<b>\".js","to":"c.js","kind":"import","weight":1,"line":1,"type_only":false,"lazy":false},{"from":"a \"<b>\".js","to":"d.js","kind":"import","weight":1,"line":1,"type_only":false,"lazy":true}]}
    "#]]);
    project.check(
        &["graph", "--format", "dot"],
        expect![[r#"
        digraph files {
          rankdir=LR;
          node [shape=box];
          "a \"<b>\".js";
          "c.js";
          "d.js";
          "a \"<b>\".js" -> "c.js" [weight=1];
          "a \"<b>\".js" -> "d.js" [weight=1, style=dashed];
        }
    "#]],
    );
    project.check(
        &["graph", "--format", "mermaid"],
        expect![[r#"
        flowchart LR
          n0["a #34;#60;b#62;#34;.js"]
          n1["c.js"]
          n2["d.js"]
          n0 --> n1
          n0 -.-> n2
    "#]],
    );
    project.check(&["graph", "--format", "graphml"], expect![[r#"
        <?xml version="1.0" encoding="UTF-8"?>
        <graphml xmlns="http://graphml.graphdrawing.org/xmlns">
          <key id="path" for="node" attr.name="path" attr.type="string"/>
          <key id="language" for="node" attr.name="language" attr.type="string"/>
          <key id="role" for="node" attr.name="role" attr.type="string"/>
          <key id="title" for="node" attr.name="title" attr.type="string"/>
          <key id="kind" for="edge" attr.name="kind" attr.type="string"/>
          <key id="weight" for="edge" attr.name="weight" attr.type="int"/>
          <graph edgedefault="directed">
            <node id="n0"><data key="path">a "&lt;b&gt;".js</data><data key="language">javascript</data><data key="role">main</data></node>
            <node id="n1"><data key="path">c.js</data><data key="language">javascript</data><data key="role">main</data></node>
            <node id="n2"><data key="path">d.js</data><data key="language">javascript</data><data key="role">main</data></node>
            <edge source="n0" target="n1"><data key="kind">import</data><data key="weight">1</data></edge>
            <edge source="n0" target="n2"><data key="kind">import</data><data key="weight">1</data></edge>
          </graph>
        </graphml>
    "#]]);
}

#[test]
fn rank_shows_scores_and_their_parts() {
    let project = Project::new(SHOP);
    project.check(
        &["rank", "--top", "3"],
        expect![[r#"
        0.666  shop/orders/cart.py
        0.556  shop/pricing/tax.py
        0.450  shop/pricing/rounding.py
        --- stderr
        note: 3 of 8 files; --top 0 lists all
    "#]],
    );
    project.check(
        &["rank", "--by", "significance", "--top", "2"],
        expect![[r#"
        13  shop/orders/cart.py  name  0, path  0, structure  7, connectivity  6
        13  shop/pricing/tax.py  name  0, path  0, structure  7, connectivity  6
        --- stderr
        note: 2 of 8 files; --top 0 lists all
    "#]],
    );
    let files = &project.json(&["rank", "--by", "pagerank", "--top", "0"])["files"];
    let sum: f64 = files.as_array().unwrap().iter().map(|it| it["score"].as_f64().unwrap()).sum();
    assert!((sum - 1.0).abs() < 1e-9);
}

#[test]
fn domains_cycles_and_metrics() {
    let project = Project::new(SHOP);
    project.check(
        &["domains", "--files"],
        expect![[r#"
            orders
              shop/__init__.py
              shop/orders/__init__.py
              shop/orders/cart.py
              shop/orders/checkout.py
              tests/test_cart.py

            pricing
              shop/pricing/__init__.py
              shop/pricing/rounding.py
              shop/pricing/tax.py
        "#]],
    );
    project.check(
        &["cycles"],
        expect![[r#"
        2 files looping only through lazy imports
          shop/pricing/rounding.py:2  -> shop/pricing/tax.py       lazy
          shop/pricing/tax.py:1       -> shop/pricing/rounding.py
    "#]],
    );
    project.check(
        &["metrics"],
        expect![[r#"
        files             8
        edges             5
        density     0.08929  the share of ordered pairs of files with an edge
        diameter          3  the most steps on any shortest chain
        clustering  0.00000  how often a file's neighbours are neighbours too
    "#]],
    );
}

#[test]
fn cycles_that_can_hurt_come_first() {
    let project = Project::new(
        "
//- a1.ts
import type { B } from './a2'; export type A = 1
//- a2.ts
import type { A } from './a1'; export type B = 1
//- go.mod
module shop
//- b1.go
package shop
var a = b
//- b2.go
package shop
var b = a
//- c1.js
import './c2'
//- c2.js
import './c3'; import('./c1')
//- c3.js
import './c1'
//- j/a/A.java
package a; public class A { b.B b; }
//- j/b/B.java
package b; public class B { a.A a; }",
    );
    project.check(
        &["cycles"],
        expect![[r#"
        3 files with a loop that runs at load time
          c1.js:1  -> c2.js
          c2.js:1  -> c3.js
          c3.js:1  -> c1.js

        2 files with a loop across packages
          j/a/A.java:1  -> j/b/B.java  no import
          j/b/B.java:1  -> j/a/A.java  no import

        2 files looping only through type imports
          a1.ts:1  -> a2.ts  type-only
          a2.ts:1  -> a1.ts  type-only

        2 files looping within one package
          b1.go:2  -> b2.go  no import
          b2.go:2  -> b1.go  no import
    "#]],
    );
}

#[test]
fn deps_and_path_follow_edges() {
    let project = Project::new(SHOP);
    project.check(&["deps", "cart.py"], expect![[r#"
        shop/pricing/tax.py  line 3  2 names

        External
          requests

        Unresolved
          shop/orders/cart.py:4  .missing  there is no `shop/orders/missing.py` or `shop/orders/missing/`; a build may have to make it
        --- stderr
        note: 1 file further away; --depth 0 lists all
    "#]]);
    project.check(&["deps", "shop/pricing/rounding.py", "--reverse", "--depth", "0"], expect![[r#"
        1 step away
          shop/pricing/tax.py:1

        2 steps away
          shop/orders/cart.py:3  uses shop/pricing/tax.py  2 names

        3 steps away
          shop/orders/checkout.py:1  uses shop/orders/cart.py
          tests/test_cart.py:1       uses shop/orders/cart.py
        --- stderr
        note: the repository has 1 unresolved import, which could hide more; `codelore analyze --unresolved` lists them
    "#]]);
    project.check(
        &["path", "checkout.py", "rounding.py"],
        expect![[r#"
        shop/orders/checkout.py:1  -> shop/orders/cart.py
        shop/orders/cart.py:3      -> shop/pricing/tax.py       2 names
        shop/pricing/tax.py:1      -> shop/pricing/rounding.py
    "#]],
    );
    project.check(&["path", "rounding.py", "checkout.py"], expect![[r#"
        --- stderr
        note: rounding.py does not depend on checkout.py, but the reverse holds: swap them to see how
    "#]]);
}

#[test]
fn a_wrong_file_gets_a_way_forward() {
    let project = Project::new(SHOP);
    project.check(
        &["deps", "shop/carts.py"],
        expect![[r#"
        --- stderr
        error: there is no file shop/carts.py
        hint: these are close:
          shop/orders/cart.py
        --- status 2
    "#]],
    );
    project.check(
        &["deps", "__init__.py"],
        expect![[r#"
        --- stderr
        error: 3 files are called __init__.py
        hint: name one of them:
          shop/__init__.py
          shop/orders/__init__.py
          shop/pricing/__init__.py
        --- status 2
    "#]],
    );
    project.check(
        &["deps", "shop/pricing"],
        expect![[r#"
        --- stderr
        error: shop/pricing is a folder
        hint: name a file in it:
          shop/pricing/__init__.py
          shop/pricing/rounding.py
          shop/pricing/tax.py
        --- status 2
    "#]],
    );
    project.check(
        &["deps", "README.md"],
        expect![[r#"
            --- stderr
            error: README.md is not a source file of the map
            hint: it is outside the root, or no program code
            --- status 2
        "#]],
    );
    project.check(
        &["graph", "--exclude", "a["],
        expect![[r#"
        --- stderr
        error: `a[` is not a valid pattern: unclosed character class; missing ']'
        hint: write it as in .gitignore, such as `docs/` or `*.min.js`
        --- status 2
    "#]],
    );
}

#[test]
fn the_root_is_found_from_a_subfolder() {
    let project = Project::new(&format!("{SHOP}\n//- .git/HEAD"));
    let run = project.run_in("shop/pricing", &["deps", "__init__.py", "--json"]);
    assert!(run.stdout.starts_with(r#"{"file":"shop/pricing/__init__.py""#), "{}", run.stderr);
}

#[test]
fn a_tree_without_source_says_what_it_holds() {
    let project = Project::new("");
    project.check(&["build"], expect![[r#"
        --- stderr
        error: ROOT is empty
        hint: point -C at a repository's root, and check its .gitignore and .loreignore; codelore reads Go, Java, JavaScript, TypeScript, Vue, Svelte, Astro, PHP, Python, Ruby and Rust
        --- status 2
    "#]]);
    project.write("rows.csv", "");
    project.write("Makefile", "");
    project.check(&["build"], expect![[r#"
        --- stderr
        error: no source files in ROOT, only 1 .csv and 1 Makefile
        hint: point -C at a repository's root, and check its .gitignore and .loreignore; codelore reads Go, Java, JavaScript, TypeScript, Vue, Svelte, Astro, PHP, Python, Ruby and Rust
        --- status 2
    "#]]);
    assert!(!project.root().join(".lore").exists());
    let run = project.run_in("", &["-C", "nowhere", "build"]);
    assert_eq!(run.status, 2);
    assert!(run.stderr.starts_with("error: cannot open the folder nowhere: "), "{}", run.stderr);
}

#[cfg(unix)]
#[test]
fn a_file_name_cannot_drive_the_terminal() {
    let project = Project::new("//- a\x1b[2J.py\nx = = 1");
    let run = project.run(&["rank"]);
    assert!(run.stdout.contains(r"a\u{1b}[2J.py") && run.stderr.contains(r"a\u{1b}[2J.py"));
}
