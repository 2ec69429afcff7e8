use expect_test::expect;

use crate::{check_definitions, check_edges, check_project, check_uses};

#[test]
fn a_deno_workspace_has_members_maps_and_scopes() {
    check_edges(
        r#"
//- deno.jsonc
{"workspace": ["./libs/*"], "importMap": "./maps/all.json"} // The root.
//- maps/all.json
{"imports": {"log": "../log.ts", "sums": "jsr:@shop/sums@^1"}, "scopes": {"../old/": {"log": "../old/log.ts"}}}
//- libs/sums/deno.json
{"name": "@shop/sums", "exports": {".": "./mod.ts", "./tax": "./tax.ts"}, "imports": {"~/": "./"}}
//- libs/sums/mod.ts
import "~/tax.ts";
import "log";
//- libs/sums/tax.ts
//- log.ts
//- main.ts
import "@shop/sums";
import "sums/tax";
//- old/log.ts
//- old/run.ts
import "log";
"#,
        expect![[r#"
            libs/sums/mod.ts -> libs/sums/tax.ts
            libs/sums/mod.ts -> log.ts
            main.ts -> libs/sums/mod.ts
            main.ts -> libs/sums/tax.ts
            old/run.ts -> old/log.ts
        "#]],
    );
}

#[test]
fn what_an_import_map_takes_from_outside_keeps_its_name() {
    check_project(
        r#"
//- deno.json
{"imports": {"$fresh/": "https://example.com/fresh@1/"}}
//- main.ts
import "$fresh/server.ts";
"#,
        expect![[r#"
            main.ts external $fresh
        "#]],
    );
}

#[test]
fn a_babelrc_has_roots_and_aliases_that_yield_to_dependencies() {
    check_edges(
        r#"
//- .babelrc
{"plugins": [["module-resolver", {"root": ["./src"], "alias": {"^@ui/(.+)": "./src/parts/\\1"}}]]}
//- package.json
{"dependencies": {"history": "5"}}
//- src/app.js
import "@ui/dial";
import "units";
import "history";
//- src/history.js
//- src/parts/dial.js
//- src/units/index.js
"#,
        expect![[r#"
            src/app.js -> src/parts/dial.js
            src/app.js -> src/units/index.js
        "#]],
    );
}

#[test]
fn an_astro_file_is_a_component_with_typed_front_matter() {
    let fixture = "
//- Bed.astro
---
interface Props { name: string }
---
<h2>It's {Astro.props.name}</h2>
//- page.astro
---
import Bed from './Bed.astro';
if (closed) return Astro.redirect('/');
---
{beds.map((name) => <Bed name={name} />)}
";
    check_definitions(
        fixture,
        expect![[r#"
        Bed class Public 1-4 `---`
        Bed.Props interface Private 2-2 `interface Props`
        Bed.Props.name field Public 2-2 `name: string`
        page class Public 1-5 `---`
    "#]],
    );
    check_uses(
        fixture,
        expect![[r#"
        page.astro#page calls Bed.astro#Bed
        page.astro#page imports Bed.astro#Bed
    "#]],
    );
}
