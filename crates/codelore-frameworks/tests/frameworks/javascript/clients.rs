use expect_test::expect;

use crate::check_routes;

#[test]
fn clients_and_wrappers_request_routes() {
    check_routes(
        r#"
//- server.js
const app = require('express')();
app.get('/api/cats', () => {});
app.post('/api/cats', () => {});
app.put('/api/cats/:id', () => {});
app.delete('/api/cats/:id', () => {});
app.get('/api/dogs/:id', () => {});
app.patch('/api/dogs/:id', () => {});
module.exports = app;
//- web/http.ts
import axios from 'axios';
export const http = axios.create({ baseURL: '/api' });
export const send = (method: string, path: string) => fetch(`/api${path}`, { method });
//- web/cats.ts
import { http, send } from './http';
export const list = () => http.get('/cats?all=1');
export const add = (cat) => http({ method: 'post', url: 'cats', data: cat });
export const remove = (id) => send('DELETE', `/cats/${id}`);
export const elsewhere = () => fetch('https://example.org/api/cats');
export const namesake = (cache) => cache.get('/api/cats');
//- web/dogs.ts
import { HttpClient } from '@angular/common/http';
import { inject } from '@angular/core';
export class Dogs {
  other = inject(HttpClient);
  constructor(private http: HttpClient) {}
  one(id) { return this.http.get<Dog>(`/api/dogs/${id}`); }
  change(id) { return this.other.patch('/api/dogs/' + id, {}); }
}
//- web/sdk.gen.ts
import { client } from './client.gen';
export const changeCat = (options) => (options.client ?? client).put({ url: '/api/cats/{id}', ...options });
//- web/DogsService.ts
import { request } from './core';
export const getDog = (id) => request({}, { method: 'GET', url: '/api/dogs/{id}', path: { id } });
//- web/core.ts
export function request(config, options) {}
//- tests/cats.test.js
const request = require('supertest');
const app = require('../server');
it('adds', () => request(app).post('/api/cats').send({}).expect(201));
"#,
        expect![[r#"
            GET /api/cats server.js:2 for web/cats.ts:2
            POST /api/cats server.js:3 for tests/cats.test.js:3, web/cats.ts:3
            DELETE /api/cats/:id server.js:5 for web/cats.ts:4
            PUT /api/cats/:id server.js:4 for web/sdk.gen.ts:2
            GET /api/dogs/:id server.js:6 for web/DogsService.ts:2, web/dogs.ts:6
            PATCH /api/dogs/:id server.js:7 for web/dogs.ts:7
        "#]],
    );
}

#[test]
fn a_wrapper_may_be_handed_out_by_a_hook() {
    check_routes(
        r#"
//- server.js
require('express')().get('/api/cats', () => {});
//- api.js
import { useCallback } from 'react';
export function useApi() {
  const full = (url) => (url.startsWith('http') ? url : `/api${url}`);
  return { get: useCallback((url) => fetch(full(url)), []) };
}
//- page.js
import { useApi } from './api';
export function Cats() {
  const { get } = useApi();
  return useQuery({ run: () => get('/cats') });
}
"#,
        expect![[r#"
            GET /api/cats server.js:1 for page.js:4
        "#]],
    );
}

#[test]
fn ky_got_superagent_and_openapi_fetch_reach_routes() {
    check_routes(
        r#"
//- server.js
const app = require('express')();
app.get('/api/books', function list() {});
app.post('/api/books', function add() {});
app.delete('/api/books/:id', function drop() {});
app.listen(80);
//- api.ts
import ky from 'ky';
import createClient from 'openapi-fetch';
export const api = ky.create({ prefixUrl: '/api' });
export const typed = createClient<paths>({ baseUrl: '/api/' });
//- ky.ts
import ky from 'ky';
import { api } from './api';
api.get('books').json();
api('books', { method: 'post' });
ky.post('books', { prefixUrl: '/api', json: {} });
api.extend(() => ({ prefixUrl: '/api/books' })).delete('7');
//- got.ts
import got from 'got';
got('http://localhost/api/books');
got.extend({ prefixUrl: 'http://localhost/api' }).post('books', { json: {} });
got.stream('http://localhost/api/books');
got.stream.post('http://localhost/api/books');
//- superagent.js
const superagent = require('superagent');
superagent.post('/api/books').send({});
superagent('DELETE', '/api/books/7');
superagent.agent().get('/api/books');
//- typed.ts
import { typed } from './api';
typed.GET('/books');
typed.DELETE('/books/{id}', { params: { path: { id: 7 } } });
typed.request('post', '/books');
"#,
        expect![[r#"
            GET /api/books server.js#list for got.ts:2, got.ts:4, ky.ts:3, superagent.js:4, typed.ts:2
            POST /api/books server.js#add for got.ts:3, got.ts:5, ky.ts:4, ky.ts:5, superagent.js:2, typed.ts:4
            DELETE /api/books/:id server.js#drop for ky.ts:6, superagent.js:3, typed.ts:3
        "#]],
    );
}
