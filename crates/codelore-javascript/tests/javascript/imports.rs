use expect_test::expect;

use crate::{check_edge_details, check_edges, check_project};

#[test]
fn every_form_of_import_has_its_flags() {
    check_edge_details(
        r#"
//- main.tsx
/// <reference path="ambient.d.ts" />
import "./setup";
import type { Price } from "./price";
import { Cart } from "./cart";
import { add, remove } from "./actions";
import * as tax from "./tax";
import legacy = require("./legacy");
export * from "./all";
export { type Size } from "./size";
type Coupon = import("./coupon").Coupon;
const page = () => import(`./page`);
const worker = new URL("worker.ts", import.meta.url);
function report(cart: Cart) { return require("./report"); }
(function () { require("./eager"); })();
add(remove, tax.rate, tax.round, tax.rate);
//- actions.ts
//- all.ts
//- ambient.d.ts
//- cart.ts
//- coupon.ts
//- eager.ts
//- legacy.ts
//- page.ts
//- price.ts
//- report.ts
//- setup.ts
//- size.ts
//- tax.ts
//- worker.ts
"#,
        expect![[r#"
            main.tsx:5 -> actions.ts import 2
            main.tsx:8 -> all.ts import 1
            main.tsx:1 -> ambient.d.ts import 1 type
            main.tsx:4 -> cart.ts import 1 type
            main.tsx:10 -> coupon.ts import 1 type
            main.tsx:14 -> eager.ts import 1
            main.tsx:7 -> legacy.ts import 1
            main.tsx:11 -> page.ts import 1 lazy
            main.tsx:3 -> price.ts import 1 type
            main.tsx:13 -> report.ts import 1 lazy
            main.tsx:2 -> setup.ts import 1
            main.tsx:9 -> size.ts import 1 type
            main.tsx:6 -> tax.ts import 2
            main.tsx:12 -> worker.ts import 1 lazy
        "#]],
    );
}

#[test]
fn text_that_looks_like_an_import_is_none() {
    check_edges(
        r#"
//- main.js
// import "./no";
const pattern = /['`]require("./no")/, text = 'import "./no"';
const page = `import "./no"; ${require("./yes")}`;
const help = <code>import x from "./no"; don't</code>;
loader.require("./no");
//- no.js
//- yes.js
"#,
        expect![[r#"
            main.js -> yes.js
        "#]],
    );
}

#[test]
fn an_extension_is_exchanged_as_the_compiler_does() {
    check_edges(
        r#"
//- main.ts
import "./a.js"; import "./b.js"; import "./c.mjs"; import "./d.cjs"; import "./e.old.js";
import "./f/"; import "./g"; import "./h.ts?worker"; import "raw!./i";
//- a.ts
//- b.tsx
//- c.mts
//- c.ts
//- d.cts
//- e.old.js
//- e.ts
//- f.ts
//- f/index.js
//- g/package.json
{ "main": "start" }
//- g/index.js
//- g/start.js
//- h.ts
//- i.mjs
"#,
        expect![[r#"
            main.ts -> a.ts
            main.ts -> b.tsx
            main.ts -> c.mts
            main.ts -> d.cts
            main.ts -> e.old.js
            main.ts -> f/index.js
            main.ts -> g/start.js
            main.ts -> h.ts
            main.ts -> i.mjs
        "#]],
    );
}

#[test]
fn values_come_from_code_and_types_from_its_declarations() {
    check_edges(
        r#"
//- runs.ts
import { chart } from "./chart";
import Pie from "./Pie.svelte";
//- types.ts
import type { Chart } from "./chart";
import type Pie from "./Pie.svelte";
//- Pie.svelte
//- Pie.svelte.d.ts
//- chart.js
//- chart.d.ts
"#,
        expect![[r#"
            runs.ts -> Pie.svelte
            runs.ts -> chart.js
            types.ts -> Pie.svelte.d.ts
            types.ts -> chart.d.ts
        "#]],
    );
}

#[test]
fn paths_are_inherited_and_start_where_they_are_declared() {
    check_edges(
        r#"
//- tsconfig.json
{ "extends": ["./missing.json", "./settings/old", "./settings/strict"], /* all of it */ "include": ["app/**/*"], }
//- settings/old.json
{ "compilerOptions": { "paths": { "~/*": ["../wrong/*"] } } }
//- settings/strict.json
{ "extends": "./aliases.json" }
//- settings/aliases.json
{ "compilerOptions": { "paths": {
  "~/*": ["../nowhere/*", "../app/*"], // In order.
  "~/ui/*": ["${configDir}/app/parts/*"],
  "env": ["../app/env/index.ts"],
} } }
//- app/main.ts
import "~/cart"; import "~/ui/button"; import "env";
//- app/cart.ts
//- app/env/index.ts
//- app/parts/button.ts
//- app/ui/button.ts
//- wrong/cart.ts
"#,
        expect![[r#"
            app/main.ts -> app/cart.ts
            app/main.ts -> app/env/index.ts
            app/main.ts -> app/parts/button.ts
        "#]],
    );
}

#[test]
fn each_referenced_project_has_its_own_aliases() {
    check_edges(
        r#"
//- tsconfig.json
{ "files": [], "references": [{ "path": "./web.json" }, { "path": "./api.json" }] }
//- web.json
{ "compilerOptions": { "baseUrl": "web", "rootDirs": ["web", "generated"] }, "include": ["web"] }
//- api.json
{ "compilerOptions": { "baseUrl": "api" }, "include": ["api"] }
//- api/main.ts
import "state";
//- api/state.ts
//- generated/schema.ts
//- web/main.ts
import "state"; import "./schema";
//- web/state.ts
"#,
        expect![[r#"
            api/main.ts -> api/state.ts
            web/main.ts -> generated/schema.ts
            web/main.ts -> web/state.ts
        "#]],
    );
}

#[test]
fn module_suffixes_choose_a_platform() {
    check_edges(
        r#"
//- tsconfig.json
{ "compilerOptions": { "moduleSuffixes": [".ios", ""] } }
//- main.ts
import "./button"; import "./label";
//- button.ios.ts
//- button.ts
//- label.ts
"#,
        expect![[r#"
            main.ts -> button.ios.ts
            main.ts -> label.ts
        "#]],
    );
}

#[test]
fn plain_aliases_of_bundlers_are_read() {
    check_edges(
        r#"
//- new/vite.config.ts
export default defineConfig({ resolve: { alias: [
  { find: "@", replacement: fileURLToPath(new URL("./src", import.meta.url)) },
] } });
//- new/src/main.js
import "@/cart";
//- new/src/cart.js
//- old/package.json
{}
//- old/build/webpack.base.js
const source = path.resolve(__dirname, "..", "src");
module.exports = { resolve: { alias: { parts: `${source}/parts`, state$: path.resolve("src/store") } } };
//- old/src/main.js
import "parts/menu"; import "state"; import "@/cart";
//- old/src/parts/menu.vue
//- old/src/store.js
"#,
        expect![[r#"
            new/src/main.js -> new/src/cart.js
            old/src/main.js -> old/src/parts/menu.vue
            old/src/main.js -> old/src/store.js
        "#]],
    );
}

#[test]
fn both_scripts_of_a_vue_file_count_and_its_template_does_not() {
    check_edges(
        r#"
//- jsconfig.json
{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }
//- Shop.vue
<template><p>import "./no" {{ a < b }}</p></template>
<!-- <script>import "./no"</script> -->
<script src="./options.js" />
<script>import "./first"</script>
<script setup lang="ts" generic="T extends Set<string>">
import Cart from "@/Cart.vue"
</script>
//- Cart.vue
//- first.js
//- no.js
//- options.js
"#,
        expect![[r#"
            Shop.vue -> Cart.vue
            Shop.vue -> first.js
            Shop.vue -> options.js
        "#]],
    );
}

#[test]
fn sveltekit_needs_none_of_its_generated_files() {
    let fixture = r#"
//- package.json
{ "devDependencies": { "@sveltejs/kit": "2" } }
//- tsconfig.json
{ "extends": "./.svelte-kit/tsconfig.json" }
//- svelte.config.js
export default { kit: { alias: { $parts: "src/parts" } } };
//- src/routes/+page.svelte
<script lang="ts">
  import "$lib"; import "$lib/Cart.svelte"; import "$lib/state.svelte"; import "$parts/menu";
  import "$app/stores"; import type { PageData } from "./$types";
</script>
//- src/lib/Cart.svelte
//- src/lib/index.ts
//- src/lib/state.svelte.ts
//- src/parts/menu.ts
"#;
    check_edges(
        fixture,
        expect![[r#"
        src/routes/+page.svelte -> src/lib/Cart.svelte
        src/routes/+page.svelte -> src/lib/index.ts
        src/routes/+page.svelte -> src/lib/state.svelte.ts
        src/routes/+page.svelte -> src/parts/menu.ts
    "#]],
    );
    check_project(
        fixture,
        expect![[r#"
        src/routes/+page.svelte external @sveltejs/kit
        src/routes/+page.svelte external @sveltejs/kit
    "#]],
    );
}

#[test]
fn every_import_is_internal_external_or_unresolved() {
    let fixture = r##"
//- tsconfig.json
{ "compilerOptions": { "paths": { "app/*": ["./src/*"] } } }
//- src/main.ts
import "events"; import "node:fs/promises"; import "@shop/sdk/cart"; import "npm:chalk@5";
import "./style.css"; import "./prices.json";
import "./gone";
import "app/gone";
import "@/cart";
import "#cart";
import "../../above";
import(`./locale/${name}`);
//- src/cart.ts
//- src/events.ts
//- src/prices.json
//- src/style.css
"##;
    check_edges(fixture, expect![[""]]);
    check_project(
        fixture,
        expect![[r#"
        src/main.ts external node:events
        src/main.ts external node:fs
        src/main.ts external @shop/sdk
        src/main.ts external chalk
        src/main.ts:3 unresolved ./gone: no file matches `src/gone`
        src/main.ts:4 unresolved app/gone: no file matches `src/gone`
        src/main.ts:5 unresolved @/cart: it looks like an alias, but no tsconfig, package.json or bundler declares it
        src/main.ts:6 unresolved #cart: it looks like an alias, but no tsconfig, package.json or bundler declares it
        src/main.ts:7 unresolved ../../above: the path leads out of the folder that is being read
        src/main.ts:8 unresolved `./locale/${name}`: the path is computed when the code runs or is bundled
    "#]],
    );
}
