use expect_test::expect;

use crate::check_routes;

#[test]
fn applications_are_chained_and_nested() {
    check_routes(
        r#"
//- index.ts
import { Hono } from 'hono';
import { books } from './books';
import { described } from './described';
const app = new Hono().basePath('/api');
function signedIn() {}
function exact() {}
app.use('/shelf/*', signedIn);
app.use('/shelf/books', exact);
app.route('/shelf', books).route('/', described);
app.on(['PUT', 'PURGE'], '/cache', (c) => c.text(''));
export default app;
//- books.ts
import { Hono } from 'hono';
export const books = new Hono()
  .basePath('/books')
  .get('/', (c) => c.json([]))
  .get('/:id', (c) => c.json({}))
  .delete((c) => c.json({}));
//- described.ts
import { OpenAPIHono, createRoute, z } from '@hono/zod-openapi';
const Note = z.object({});
const add = createRoute({
  method: 'post',
  path: '/notes/{id}',
  request: { body: { content: { 'application/json': { schema: Note } } } },
  responses: { 201: { content: { 'application/json': { schema: Note } } } },
});
export const described = new OpenAPIHono();
described.openapi(add, (c) => c.json({}));
//- tests/books.test.ts
import { hc } from 'hono/client';
import app from '../index';
app.request('/api/shelf/books/7', { method: 'DELETE' });
hc('/').api.shelf.books[':id'].$get();
"#,
        expect![[r#"
            PURGE /api/cache index.ts:10
            PUT /api/cache index.ts:10
            POST /api/notes/{id} described.ts:10 takes Note gives Note
            GET /api/shelf/books books.ts:4 after signedIn, exact
            DELETE /api/shelf/books/:id books.ts:6 after signedIn for tests/books.test.ts:3
            GET /api/shelf/books/:id books.ts:5 after signedIn for tests/books.test.ts:4
        "#]],
    );
}

#[test]
fn deno_names_the_registry_and_the_version() {
    check_routes(
        r#"
//- main.ts
import { Hono } from 'jsr:@hono/hono@^4.6';
import express from 'npm:express@4.19';
new Hono().get('/of-hono', () => {});
express().get('/of-express', () => {});
"#,
        expect![[r#"
            GET /of-express main.ts:4
            GET /of-hono main.ts:3
        "#]],
    );
}
