use expect_test::expect;

use crate::{check_edges, check_project};

#[test]
fn a_package_reaches_itself_through_its_maps() {
    check_edges(
        r##"
//- package.json
{ "name": "till", "imports": { "#tax": "./src/money/tax.js", "#ui/*": "./src/ui/*.js" },
  "exports": { ".": { "require": "./src/old.cjs", "import": "./src/new.js" }, "./print": "./src/receipt.js" } }
//- demo/a.js
import "till"; import "till/print";
//- demo/b.cjs
require("till");
//- print.js
//- src/money/tax.js
//- src/new.js
import "#tax"; import "#ui/keys";
//- src/old.cjs
//- src/receipt.js
//- src/tax.js
//- src/ui/keys.js
"##,
        expect![[r#"
            demo/a.js -> src/new.js
            demo/a.js -> src/receipt.js
            demo/b.cjs -> src/old.cjs
            src/new.js -> src/money/tax.js
            src/new.js -> src/ui/keys.js
        "#]],
    );
}

#[test]
fn unbuilt_output_is_traced_to_its_source() {
    check_edges(
        r#"
//- pnpm-workspace.yaml
packages:
  - 'libs/**' # All but one.
  - "!libs/retired"
  - app
//- app/package.json
{ "name": "app" }
//- app/main.ts
import "compiled"; import "compiled/out/extra"; import "bundled/server"; import "retired";
import "versioned/tools";
//- libs/base/package.json
{ "name": "@shop/base" }
//- libs/base/library.json
{ "compilerOptions": { "outDir": "${configDir}/out", "rootDir": "${configDir}/code" } }
//- libs/bundled/package.json
{ "name": "bundled", "exports": { "./*": { "import": "./dist/esm/*.mjs" } } }
//- libs/bundled/src/server/index.ts
//- libs/compiled/package.json
{ "name": "compiled", "main": "out/start.js" }
//- libs/compiled/tsconfig.json
{ "extends": "@shop/base/library.json" }
//- libs/compiled/code/extra.ts
//- libs/compiled/code/index.ts
//- libs/compiled/code/start.ts
//- libs/retired/package.json
{ "name": "retired" }
//- libs/retired/index.js
//- libs/versioned/package.json
{ "name": "versioned", "typesVersions": { "<4": { "*": ["old/*"] }, "*": { "*": ["new/*"] } } }
//- libs/versioned/new/tools.ts
//- libs/versioned/old/tools.ts
"#,
        expect![[r#"
            app/main.ts -> libs/bundled/src/server/index.ts
            app/main.ts -> libs/compiled/code/extra.ts
            app/main.ts -> libs/compiled/code/start.ts
            app/main.ts -> libs/retired/index.js
            app/main.ts -> libs/versioned/new/tools.ts
        "#]],
    );
}

#[test]
fn a_dependency_says_whether_it_is_local() {
    let fixture = r#"
//- app/package.json
{ "dependencies": { "a": "file:../first", "b": "link:../second", "c": "workspace:third@*",
  "fourth": "^2.0.0", "fifth": "^1.0.0", "gone": "workspace:*" } }
//- app/main.js
import "a"; import "b/part"; import "c"; import "fourth"; import "fifth"; import "gone";
//- fifth/package.json
{ "name": "fifth", "version": "0.0.1" }
//- fifth/index.js
//- first/index.js
//- fourth/package.json
{ "name": "fourth", "version": "2.0.0" }
//- fourth/index.js
//- second/part.js
//- third/package.json
{ "name": "third" }
//- third/index.js
"#;
    check_edges(
        fixture,
        expect![[r#"
        app/main.js -> first/index.js
        app/main.js -> fourth/index.js
        app/main.js -> second/part.js
        app/main.js -> third/index.js
    "#]],
    );
    check_project(
        fixture,
        expect![[r#"
        app/main.js external fifth
        app/main.js:1 unresolved gone: `gone` is declared as local, but is not in this folder
        fifth/package.json package fifth None
        fourth/package.json package fourth None
        third/package.json package third None
        fifth/index.js library Some("fifth")
        fourth/index.js library Some("fourth")
        third/index.js library Some("third")
    "#]],
    );
}

#[test]
fn an_undeclared_sibling_counts_only_where_no_root_is_in_view() {
    let siblings = r#"
//- core/package.json
{ "name": "core" }
//- core/index.js
//- web/package.json
{}
//- web/index.js
require("core");
"#;
    check_edges(
        siblings,
        expect![[r#"
        web/index.js -> core/index.js
    "#]],
    );
    check_edges(&format!("{siblings}//- package.json\n{{}}"), expect![[""]]);
}

#[test]
fn copies_of_a_workspace_bind_to_themselves() {
    let copy = r#"
//- COPY/package.json
{ "workspaces": { "packages": ["./packages/*"] } }
//- COPY/packages/core/package.json
{ "name": "core" }
//- COPY/packages/core/index.js
//- COPY/packages/web/package.json
{ "name": "web", "dependencies": { "core": "^1" } }
//- COPY/packages/web/index.js
require("core");"#;
    check_edges(
        &["one", "two"].map(|name| copy.replace("COPY", name)).concat(),
        expect![[r#"
        one/packages/web/index.js -> one/packages/core/index.js
        two/packages/web/index.js -> two/packages/core/index.js
    "#]],
    );
}

#[test]
fn entry_points_are_sources() {
    check_project(
        r#"
//- package.json
{ "name": "@shop/till", "description": "Rings things up.", "bin": "dist/cli.js",
  "exports": { ".": "./dist/index.js", "./tax": "./dist/tax.js", "./package.json": "./package.json" } }
//- src/tsconfig.json
{ "compilerOptions": { "outDir": "../dist" } }
//- dist/index.js
//- src/cli.ts
#!/usr/bin/env node
//- src/index.ts
//- src/tax.ts
//- tools/release.js
#!/usr/bin/env node
//- web/index.html
<script src="old.js"></script><script type=module src='/app/main.tsx'></script>
//- web/app/main.tsx
//- web/old.js
"#,
        expect![[r#"
            package.json package @shop/till Some("Rings things up.")
            src/cli.ts program Some("till")
            src/index.ts library Some("@shop/till")
            src/tax.ts library Some("@shop/till/tax")
            tools/release.js script None
            web/app/main.tsx program None
        "#]],
    );
}

#[test]
fn a_broken_manifest_is_reported_and_stops_nothing() {
    let fixture = r#"
//- package.json
{ "name":
//- tsconfig.json
{ "extends": "./tsconfig.json", "compilerOptions": { "paths": 3, "baseUrl": [] }, "references": [1] }
//- web/tsconfig.json
{ "compilerOptions" }
//- web/a.ts
import "./b";
//- web/b.ts
"#;
    check_edges(
        fixture,
        expect![[r#"
        web/a.ts -> web/b.ts
    "#]],
    );
    check_project(
        fixture,
        expect![[r#"
        package.json problem: it is not JSON: EOF while parsing a value at line 2 column 0
        web/tsconfig.json problem: it is not JSON: expected `:` at line 1 column 21
    "#]],
    );
}
