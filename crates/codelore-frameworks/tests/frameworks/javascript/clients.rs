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
