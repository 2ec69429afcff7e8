//! The rules for JavaScript and TypeScript.

mod clients;
mod configuration;
mod environment;
mod express;
mod fastify;
mod file_routes;
mod hono;
mod injection;
mod jobs;
mod koa;
mod middleware;
mod nest;
mod programs;
mod shared;
mod storage;
mod unruled;
mod written;

use codelore_facts::FileId;
use codelore_lang::Language;

use crate::codebase::{Codebase, Purpose};
use crate::findings::Findings;
use crate::rule::Family;
use crate::run::{Idioms, Suppliers};

pub(crate) const FAMILY: Family = Family {
    language: "javascript",
    rules: &[
        &configuration::RULE,
        &environment::RULE,
        &express::RULE,
        &fastify::RULE,
        &file_routes::RULE,
        &hono::RULE,
        &injection::RULE,
        &jobs::RULE,
        &koa::RULE,
        &nest::RULE,
        &programs::commander::RULE,
        &programs::yargs::RULE,
        &storage::drizzle::RULE,
        &storage::mongoose::RULE,
        &storage::prisma::RULE,
        &storage::sequelize::RULE,
        &storage::sql::RULE,
        &storage::typeorm::RULE,
    ],
    clients: &[&clients::RULE, &clients::INSTANCES],
    idioms: IDIOMS,
    prepare,
    unruled: unruled::ALL,
};

const IDIOMS: Idioms = Idioms {
    keeping: &["bind", "toString", "trim", "finally", "flat"],
    continuing: &["then"],
    converting: &[
        "String",
        "Number",
        "parseInt",
        "parseFloat",
        "Number.parseInt",
        "Number.parseFloat",
        "encodeURI",
        "encodeURIComponent",
        "Object.freeze",
        "Array.from",
        "Set",
        "Proxy",
        "Promise.resolve",
        "react.useCallback",
        "@nestjs/common.mixin",
    ],
    defaulting: &[
        ("fastify-plugin", 0, ""),
        ("fastify-plugin.fastifyPlugin", 0, ""),
        ("@nestjs/config.ConfigService().get", 1, ""),
    ],
    as_methods: &[
        ("Object.keys", "keys"),
        ("Object.values", "values"),
        ("Object.entries", "entries"),
        ("Object.assign", "assign"),
        ("path.join", "join_path"),
        ("path.resolve", "join_path"),
        ("path.posix.join", "join_path"),
        ("path/posix.join", "join_path"),
        ("desm.join", "join_path"),
        ("url-join", "join_path"),
    ],
    ..Idioms::NONE
};

fn prepare(codebase: Codebase<'_>, _: &mut Findings) -> Suppliers {
    let mut suppliers = Suppliers::default();
    storage::sequelize::supply_models(codebase, &mut suppliers);
    file_routes::supply_events(codebase, &mut suppliers);
    suppliers
}

/// Whether a file is one that these rules read.
fn is_script(codebase: Codebase<'_>, file: FileId) -> bool {
    let family = |path| Language::of(path).map(Language::family);
    codebase.project.is_source(file)
        && codebase.purpose(file) != Purpose::Ignored
        && family(codebase.project.path(file)) == family("index.js")
}
