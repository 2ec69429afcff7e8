//! The rules for JavaScript and TypeScript.

mod clients;
mod express;
mod fastify;
mod file_routes;
mod hono;
mod koa;
mod nest;
mod programs;
mod settings;
mod storage;
