use expect_test::expect;

use crate::check_routes;

#[test]
fn plugins_have_prefixes_unless_they_are_shared() {
    check_routes(
        r#"
//- app.ts
import Fastify from 'fastify';
import cors from '@fastify/cors';
import shared from './shared';
export function build() {
  const app = Fastify().withTypeProvider();
  app.register(cors);
  app.register(shared, { prefix: '/ignored' });
  app.register(async (api) => {
    api.register(import('./users'), { prefix: '/users', extra: '/me' });
  }, { prefix: '/api' });
  return app;
}
//- shared.ts
import fp from 'fastify-plugin';
function trace() {}
export default fp(async (app) => {
  app.addHook('onRequest', trace);
  app.get('/live', { websocket: true }, () => {});
});
//- users.ts
import type { FastifyInstance } from 'fastify';
const NewUser = { type: 'object' };
function add() {}
export default async function (app: FastifyInstance, options) {
  app.get(options.extra, { preHandler: [app.authenticate] }, async () => {});
  app.route({ method: ['POST', 'PUT'], url: '/', schema: { body: NewUser }, handler: add });
}
//- tests/app.test.ts
import { build } from '../app';
const app = build();
app.inject({ method: 'POST', url: '/api/users' });
app.inject().get('/api/users/me');
"#,
        expect![[r#"
            POST /api/users users.ts#add takes NewUser after trace for tests/app.test.ts:3
            PUT /api/users users.ts#add takes NewUser after trace
            GET /api/users/me users.ts:5 after trace, app.authenticate for tests/app.test.ts:4
            WS /live shared.ts:5 after trace
        "#]],
    );
}

#[test]
fn folders_of_plugins_are_loaded() {
    check_routes(
        r#"
//- app.js
const path = require('node:path');
const AutoLoad = require('@fastify/autoload');
module.exports = async function (fastify) {
  fastify.register(AutoLoad, {
    dir: path.join(__dirname, 'routes'),
    autoHooks: true,
    cascadeHooks: true,
    routeParams: true,
    options: { prefix: '/api' },
  });
};
//- routes/root.js
module.exports = async (fastify) => { fastify.get('/', () => {}); };
//- routes/shops/autohooks.js
function signedIn() {}
module.exports = async (fastify) => { fastify.addHook('onRequest', signedIn); };
//- routes/shops/_id/index.ts
import { FastifyInstance } from 'fastify';
export default async (fastify: FastifyInstance) => { fastify.put('/', () => {}); };
//- routes/shops/_id/ignored.js
module.exports = async (fastify) => { fastify.get('/never', () => {}); };
//- routes/old/moved.js
export const autoPrefix = '/new';
export default async (fastify) => { fastify.get('/place', () => {}); };
"#,
        expect![[r#"
            GET /api routes/root.js:1
            GET /api/new/place routes/old/moved.js:2
            PUT /api/shops/:id routes/shops/_id/index.ts:2 after signedIn
        "#]],
    );
}
