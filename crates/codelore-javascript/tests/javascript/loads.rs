use expect_test::expect;

use crate::{check_loads, check_project, check_uses};

#[test]
fn a_glob_loads_what_it_matches() {
    check_loads(
        r#"
//- package.json
{}
//- tsconfig.json
{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}
//- src/main.ts
import.meta.glob(["./pages/**/*.{ts,vue}", "!./pages/old/*", "!**/draft.ts"]);
import.meta.glob("@/icons/*.(svg|png)");
import.meta.glob("/docs/*.md");
import.meta.glob("./*.ts", { base: "./jobs" });
//- docs/start.md
//- src/icons/owl.svg
//- src/jobs/mail.ts
//- src/pages/.hidden/a.ts
//- src/pages/birds/owl.vue
//- src/pages/draft.ts
//- src/pages/old/home.ts
"#,
        expect![[r#"
            src/main.ts:4 -> src/jobs/mail.ts
            src/main.ts:1 -> src/pages/birds/owl.vue
            src/main.ts:3 -> docs/start.md
            src/main.ts:2 -> src/icons/owl.svg
        "#]],
    );
}

const HALF_COMPUTED: &str = r#"
//- main.js
require.context("./parts", false, /^\.\/[A-Z]\w+\.js$/);
import(`./words/${code}.json`);
require("./plugins/" + name);
require(`./${anything}`);
import(`./nothing/${name}.js`);
//- parts/Dial.js
//- parts/helper.js
//- parts/old/Knob.js
//- plugins/mail/index.js
//- words/de.json
//- words/index.js
"#;

#[test]
fn a_context_and_a_half_computed_path_load_what_they_can_name() {
    check_loads(
        HALF_COMPUTED,
        expect![[r#"
            main.js:1 -> parts/Dial.js
            main.js:3 -> plugins/mail/index.js
            main.js:2 -> words/de.json
        "#]],
    );
}

#[test]
fn a_pattern_that_says_too_little_or_matches_nothing_stays_unresolved() {
    check_project(
        HALF_COMPUTED,
        expect![[r#"
            main.js:4 unresolved `./${anything}`: the path is computed when the code runs or is bundled
            main.js:5 unresolved `./nothing/${name}.js`: the path is computed when the code runs or is bundled
        "#]],
    );
}

#[test]
fn assets_and_templates_are_data() {
    check_loads(
        r#"
//- app.ts
import "./app.css";
new URL("./logo.png", import.meta.url);
response.status(404).render("errors/missing");
@Component({ templateUrl: "card.html", styleUrls: ["./card.scss"] })
class Card {}
//- app.css
//- card.html
//- card.scss
//- logo.png
//- views/errors/missing.pug
//- views/missing.pug
"#,
        expect![[r#"
            app.ts:1 -> app.css
            app.ts:4 -> card.html
            app.ts:4 -> card.scss
            app.ts:2 -> logo.png
            app.ts:3 -> views/errors/missing.pug
        "#]],
    );
}

#[test]
fn nuxt_names_a_component_for_its_folders() {
    check_loads(
        r#"
//- nuxt.config.ts
export default defineNuxtConfig({
  components: [{ path: "~/widgets", pathPrefix: false, prefix: "w" }, "~/components"],
});
//- app/app.vue
<script setup>new Image()</script>
<template>
  <base-form-row />
  <LazyMap />
  <WClock />
  <Row />
</template>
//- app/components/Image.vue
//- app/components/base/form/FormRow.vue
//- app/components/map/index.client.vue
//- app/widgets/time/Clock.vue
"#,
        expect![[r#"
            app/app.vue:3 -> app/components/base/form/FormRow.vue
            app/app.vue:4 -> app/components/map/index.client.vue
            app/app.vue:5 -> app/widgets/time/Clock.vue
        "#]],
    );
}

#[test]
fn nuxt_imports_from_the_folders_of_each_side_and_layer() {
    check_uses(
        r##"
//- nuxt.config.ts
export default defineNuxtConfig({ extends: ["./base"], imports: { dirs: ["stores/**"] } });
//- base/nuxt.config.ts
export default {};
//- base/utils/format.ts
export function price() {}
export function weight() {}
//- composables/deep/hidden.ts
export function hidden() {}
//- composables/use-cart.ts
export default function () {}
//- pages/shop.ts
import { weight } from "#imports";
useCart(); price(); weight(); hidden(); connect(); useUser();
//- server/api/cart.ts
connect(); useCart();
//- server/utils/db/pool.ts
export function connect() {}
//- stores/people/user.ts
export function useUser() {}
//- utils/price.ts
export function price() {}
"##,
        expect![[r#"
            pages/shop.ts calls base/utils/format.ts#weight
            pages/shop.ts imports base/utils/format.ts#weight
            pages/shop.ts calls composables/use-cart.ts#default
            pages/shop.ts calls stores/people/user.ts#useUser
            pages/shop.ts calls utils/price.ts#price
            server/api/cart.ts calls server/utils/db/pool.ts#connect
        "#]],
    );
}

#[test]
fn layers_and_composables_that_form_loops_end() {
    check_loads(
        r##"
//- a/nuxt.config.ts
export default { extends: ["../b", "."] };
//- a/utils/one.ts
export { two as one } from "#imports";
//- b/nuxt.config.ts
export default { extends: "../a" };
//- b/utils/two.ts
export { one as two } from "#imports";
one().go();
"##,
        expect![[r#"
            a/utils/one.ts:1 -> b/utils/two.ts
            b/utils/two.ts:1 -> a/utils/one.ts
        "#]],
    );
}

#[test]
fn the_module_for_pinia_adds_its_stores() {
    check_loads(
        r#"
//- package.json
{"dependencies": {"@pinia/nuxt": "1"}}
//- nuxt.config.ts
//- app.vue
<template>{{ useCart().total }}</template>
//- stores/cart.ts
export const useCart = defineStore("cart", {});
"#,
        expect![[r#"
            app.vue:1 -> stores/cart.ts
        "#]],
    );
}
