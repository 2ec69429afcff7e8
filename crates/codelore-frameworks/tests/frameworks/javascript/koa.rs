use expect_test::expect;

use crate::check_routes;

#[test]
fn routers_are_nested_and_mounted() {
    check_routes(
        r#"
//- app.js
import Koa from 'koa';
import mount from 'koa-mount';
import Router from '@koa/router';
import pets from './pets.js';
const api = new Koa();
const root = new Router({ prefix: '/v1' });
function logged() {}
root.use('/pets', logged, pets.routes(), pets.allowedMethods());
api.use(root.routes());
new Koa().use(mount('/api', api));
//- pets.js
const router = require('koa-router')();
function show() {}
router.get('pet', '/:id', show).del('/:id', owner(), (ctx) => {});
router.post('/', show);
module.exports = router;
"#,
        expect![[r#"
            POST /api/v1/pets pets.js#show after logged
            DELETE /api/v1/pets/:id pets.js:3 after logged, owner()
            GET /api/v1/pets/:id pets.js#show after logged
        "#]],
    );
}

#[test]
fn composed_routers_are_served() {
    check_routes(
        r#"
//- app.js
const Koa = require('koa');
const Router = require('@koa/router');
const compose = require('koa-compose');
const mount = require('koa-mount');
function signedIn() {}
function list() {}
const books = new Router().get('/books', list);
const pens = new Router().get('/pens', list);
new Koa().use(mount('/api', compose([books.routes(), signedIn, pens.routes()])));
"#,
        expect![[r#"
            GET /api/books app.js#list
            GET /api/pens app.js#list after signedIn
        "#]],
    );
}
