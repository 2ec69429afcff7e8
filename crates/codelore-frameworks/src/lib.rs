//! Finds what an application serves, stores and reads, by one small rule for each framework.
//!
//! A rule matches resolved paths and the values of arguments, which `run` works out for it. It never
//! looks at lines of text. Each language's folder lists its rules, and `files` has those for
//! schemas, task files and configuration.

mod accesses;
mod application;
mod classes;
mod codebase;
mod entities;
mod files;
mod findings;
mod go;
mod java;
mod javascript;
pub mod listing;
mod php;
mod plurals;
mod python;
mod requests;
mod routers;
mod ruby;
mod rule;
mod run;
mod rust;
mod settings;
pub mod stack;
pub mod testing;

pub use application::*;
pub use codebase::{Codebase, Purpose};
use rayon::prelude::*;
pub use requests::{is_parameter, segments};

use crate::findings::Findings;
use crate::rule::Family;

const FAMILIES: [&Family; 7] = [
    &go::FAMILY,
    &java::FAMILY,
    &javascript::FAMILY,
    &php::FAMILY,
    &python::FAMILY,
    &ruby::FAMILY,
    &rust::FAMILY,
];

pub fn describe(codebase: Codebase<'_>) -> Application {
    let mut in_files = Findings::default();
    files::read(codebase, &mut in_files);
    let read = |seeks_clients| -> Vec<Findings> {
        FAMILIES.par_iter().map(|family| family.read(codebase, &in_files, seeks_clients)).collect()
    };
    let seems_to_serve = !in_files.routes.is_empty() || imports_a_server(codebase);
    let mut in_code = read(seems_to_serve);
    if !seems_to_serve && in_code.iter().any(|found| !found.routes.is_empty()) {
        in_code = read(true);
    }
    in_code.into_iter().fold(in_files, Findings::and).finish(codebase)
}

/// Seeking clients is most of the work in many a project that has no routes. A framework that this
/// list lacks only costs a second pass.
fn imports_a_server(codebase: Codebase<'_>) -> bool {
    const SERVERS: &str = "django flask quart fastapi starlette express fastify koa hono \
        @nestjs/common next @sveltejs/kit nuxt net/http github.com/gin-gonic github.com/labstack \
        github.com/gofiber org.springframework jakarta.ws javax.ws axum actix rocket";
    let imports =
        codebase.own_files().flat_map(|(file, _)| &codebase.imports[file.index()].external);
    let packages: rustc_hash::FxHashSet<&String> = imports.collect();
    let is_of = |package: &str, server| {
        package.strip_prefix(server).is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
    };
    SERVERS.split(' ').any(|server| packages.iter().any(|package| is_of(package, server)))
}
