use expect_test::expect;

use crate::check_routes;

#[test]
fn next_has_two_routers() {
    check_routes(
        r#"
//- web/package.json
{ "dependencies": { "next": "15" } }
//- web/next.config.js
const withPlugin = require('a-plugin')({});
module.exports = withPlugin({ basePath: process.env.BASE || '/shop' });
//- web/src/app/page.tsx
export default function Home() { return <a onClick={() => fetch('/shop/api/carts/1', { method: 'DELETE' })} />; }
//- web/src/app/(store)/goods/[...slug]/page.tsx
export default () => null;
//- web/src/app/@side/page.tsx
export default function Side() {}
//- web/src/app/@side/(.)goods/page.tsx
export default function Peek() {}
//- web/src/app/_parts/page.tsx
export default function Private() {}
//- web/src/app/sitemap.ts
export default function sitemap() {}
//- web/src/app/api/carts/[id]/route.ts
export async function GET() {}
const remove = () => {};
export { remove as DELETE };
export const dynamic = 'force-dynamic';
//- web/src/pages/_app.tsx
export default function App() {}
//- web/src/pages/old/index.tsx
export default function Old() {}
//- web/src/pages/api/ping.js
export default function ping() {}
//- other/package.json
{ "dependencies": { "react": "19" } }
//- other/pages/index.tsx
export default function NoRoute() {}
"#,
        expect![[r#"
            GET /shop web/src/app/page.tsx#Home
            DELETE /shop/api/carts/[id] web/src/app/api/carts/[id]/route.ts#remove for web/src/app/page.tsx:1
            GET /shop/api/carts/[id] web/src/app/api/carts/[id]/route.ts#GET
            ANY /shop/api/ping web/src/pages/api/ping.js#ping
            GET /shop/goods/[...slug] web/src/app/(store)/goods/[...slug]/page.tsx#default
            GET /shop/old web/src/pages/old/index.tsx#Old
            GET /shop/sitemap.xml web/src/app/sitemap.ts#sitemap
        "#]],
    );
}

#[test]
fn sveltekit_has_pages_actions_and_endpoints() {
    check_routes(
        r#"
//- package.json
{ "devDependencies": { "@sveltejs/kit": "2" } }
//- svelte.config.js
const config = { kit: { paths: { base: '/docs' } } };
export default config;
//- src/routes/+page.svelte
<h1>Home</h1>
//- src/routes/+page.ts
export const load = async ({ fetch }) => fetch('/docs/api/7');
//- src/routes/(account)/login/+page.svelte
<form></form>
//- src/routes/(account)/login/+page.server.ts
export function load() {}
export const actions = { enter: async () => {}, leave: async () => {} };
//- src/routes/api/[id]/+server.ts
export const GET = async () => {};
//- src/routes/api/other/+server.js
export function fallback() {}
//- src/routes/api/Widget.svelte
<p></p>
"#,
        expect![[r#"
            GET /docs src/routes/+page.svelte#+page
            GET /docs/api/[id] src/routes/api/[id]/+server.ts#GET for src/routes/+page.ts:1
            ANY /docs/api/other src/routes/api/other/+server.js#fallback
            GET /docs/login src/routes/(account)/login/+page.server.ts#load
            POST /docs/login?/enter src/routes/(account)/login/+page.server.ts#actions.enter
            POST /docs/login?/leave src/routes/(account)/login/+page.server.ts#actions.leave
        "#]],
    );
}

#[test]
fn nuxt_has_pages_and_server_routes() {
    check_routes(
        r#"
//- nuxt.config.ts
export default defineNuxtConfig({ app: { baseURL: '/' } });
//- app/pages/index.vue
<script setup>
const { data } = await useFetch('/api/links');
const add = () => $fetch(`/api/links/${data.id}`, { method: 'put' });
</script>
//- app/pages/links.vue
<template><NuxtPage /></template>
//- app/pages/links/index.vue
<template><p /></template>
//- server/api/links/index.get.ts
export default defineEventHandler(() => []);
//- server/api/links/[id].put.ts
export default defineEventHandler(() => {});
//- server/routes/feed.xml.ts
export default defineEventHandler(() => '');
//- server/middleware/auth.ts
export default defineEventHandler(() => {});
//- server/utils/store.ts
export default {};
"#,
        expect![[r#"
            GET / app/pages/index.vue#index
            GET /api/links server/api/links/index.get.ts#default after auth for app/pages/index.vue:2
            PUT /api/links/[id] server/api/links/[id].put.ts#default after auth for app/pages/index.vue:3
            ANY /feed.xml server/routes/feed.xml.ts#default after auth
            GET /links app/pages/links/index.vue#index
        "#]],
    );
}
