use expect_test::expect;

use crate::check_routes;

#[test]
fn commonjs_routers_are_mounted_with_their_middleware() {
    check_routes(
        r#"
//- app.js
const express = require('express');
const { guard } = require('./guard');
const config = require('./config');
const app = module.exports = express();
app.set('title', 'Shop').use(express.json());
app.get('title');
app.use(config.api.prefix, guard, require('./routes'));
if (process.env.DEBUG) app.all(['/debug', /^\/trace/], (req, res) => res.end());
require('./health')(app);
app.use('/plugins', require(process.env.PLUGINS));
require(process.env.MORE)(app);
//- config.js
module.exports = { api: { prefix: process.env.PREFIX || '/api/' } };
//- guard.js
exports.guard = function (req, res, next) { next(); };
//- health.js
module.exports = (app) => { app.get('/health', alive); function alive() {} };
//- routes/index.js
const router = require('express').Router();
const parts = [{ path: '/carts', router: require('./carts') }];
for (let i = 0; i < parts.length; i++) router.use(parts[i].path, parts[i].router);
module.exports = router;
//- routes/carts.js
const { Router } = require('express');
const wrap = (handler) => (req, res, next) => handler(req, res).catch(next);
const router = Router();
exports.list = () => {};
function remove() {}
router.route('/').get(exports.list).post([limit(5)], (req, res) => {});
router.delete('/:id', wrap(remove));
new Map().get('/not-a-route', remove);
module.exports = router;
//- late.js
const app = require('./app');
app.get('/late', () => {});
"#,
        expect![[r#"
            ANY /^\/trace/ app.js:8 if process.env.DEBUG after express.json()
            GET /api/carts routes/carts.js#list after express.json(), guard
            POST /api/carts routes/carts.js:6 after express.json(), guard, limit(5)
            DELETE /api/carts/:id routes/carts.js#remove after express.json(), guard
            ANY /debug app.js:8 if process.env.DEBUG after express.json()
            GET /health health.js#default.alive after express.json()
            GET /late late.js:2 after express.json()
            app.js:11 not followed: a module whose path is computed
            app.js:10 not followed: a router or middleware that is not known
        "#]],
    );
}

#[test]
fn classes_and_typed_parameters_hold_routers() {
    check_routes(
        r#"
//- server.ts
import express, { Application, Router } from 'express';
import { Orders } from './orders';
import * as sections from './sections';
enum Paths { Base = '/v2' }
class Server {
  app: Application;
  constructor(private parts: { router: Router }[]) { this.app = express(); this.mount(); }
  private mount() { this.parts.forEach((part) => this.app.use(Paths.Base, part.router)); }
}
const server = new Server([new Orders()]);
for (const [name, router] of Object.entries(sections)) server.app.use(`/${name}`, router);
export function unused(router: Router, enabled: boolean) {
  if (!enabled) return;
  router.get('/lost', () => {});
}
//- orders.ts
import { Router } from 'express';
export class Orders {
  path = '/orders';
  router = Router();
  constructor() {
    this.router.get(this.path, this.list);
    this.router.put(`${this.path}/:id`, this.change.bind(this));
  }
  list = async () => {};
  change() {}
}
//- sections.ts
import { Router } from 'express';
export const news = Router().get('/', () => {}).post('/', () => {});
"#,
        expect![[r#"
            GET /news sections.ts:2
            POST /news sections.ts:2
            GET /v2/orders orders.ts#Orders.list
            PUT /v2/orders/:id orders.ts#Orders.change
            GET {?}/lost server.ts:14 if enabled
        "#]],
    );
}
