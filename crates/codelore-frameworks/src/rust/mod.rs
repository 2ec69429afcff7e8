//! The rules for Rust.

/// The paths of some names in each of some modules, in one slice.
macro_rules! paths {
    ($($module:literal: $($name:literal)+;)+) => { &[$($(concat!($module, ".", $name)),+),+] };
}

mod actix;
mod axum;
mod builders;
mod clap_builder;
mod clap_derive;
mod clients;
mod deserialized;
mod diesel;
mod environment;
mod generated;
mod jobs;
mod programs;
mod rocket;
mod sea_orm;
mod signature;
mod sql;
mod syntax;

use crate::application::Topic::{Entities, Routes, Settings, Tasks};
use crate::rule::Family;
use crate::run::{Idioms, Suppliers};

pub(crate) const FAMILY: Family = Family {
    language: "rust",
    rules: &[
        &actix::RULE,
        &axum::RULE,
        &clap_builder::RULE,
        &clap_derive::RULE,
        &deserialized::RULE,
        &diesel::RULE,
        &environment::RULE,
        &jobs::RULE,
        &rocket::RULE,
        &sea_orm::RULE,
        &sql::CONNECTION_RULE,
        &sql::FUNCTION_RULE,
    ],
    clients: &[&clients::CLIENT_RULE, &clients::REQUEST_RULE],
    idioms: IDIOMS,
    prepare: |_, _| Suppliers::default(),
    unruled: &[
        ("warp", "warp", Routes),
        ("poem", "Poem", Routes),
        ("poem_openapi", "poem-openapi", Routes),
        ("salvo", "Salvo", Routes),
        ("tide", "Tide", Routes),
        ("ntex::web", "ntex", Routes),
        ("gotham", "Gotham", Routes),
        ("iron", "Iron", Routes),
        ("rouille", "Rouille", Routes),
        ("dropshot", "Dropshot", Routes),
        ("routerify", "Routerify", Routes),
        ("viz", "Viz", Routes),
        ("loco_rs", "Loco", Routes),
        ("apistos", "Apistos", Routes),
        ("paperclip::actix", "Paperclip", Routes),
        ("leptos_router", "Leptos", Routes),
        ("hyper::service", "hyper's own services", Routes),
        ("async_graphql", "async-graphql", Routes),
        ("juniper", "Juniper", Routes),
        ("jsonrpsee", "jsonrpsee", Routes),
        ("mongodb", "MongoDB", Entities),
        ("rbatis", "RBatis", Entities),
        ("ormlite", "ormlite", Entities),
        ("toasty", "Toasty", Entities),
        ("surrealdb", "SurrealDB", Entities),
        ("sea_orm_migration", "SeaORM's migrations", Entities),
        ("confique", "Confique", Settings),
        ("envconfig", "envconfig", Settings),
        ("argh", "argh", Settings),
        ("bpaf", "bpaf", Settings),
        ("gumdrop", "gumdrop", Settings),
        ("getopts", "getopts", Settings),
        ("lexopt", "lexopt", Settings),
        ("pico_args", "pico-args", Settings),
        ("apalis", "apalis", Tasks),
        ("clokwerk", "Clokwerk", Tasks),
        ("fang", "Fang", Tasks),
        ("sqlxmq", "sqlxmq", Tasks),
    ],
};

/// The script writes an `Option` or a `Result` as what it holds, so most of their methods keep it.
#[rustfmt::skip]
const IDIOMS: Idioms = Idioms {
    keeping: &[
        "clone", "cloned", "copied", "to_owned", "into_owned", "borrow", "into", "parse",
        "as_ref", "as_deref", "as_mut", "as_str", "as_slice",
        "to_string", "into_string", "to_str", "to_string_lossy",
        "unwrap", "expect", "unwrap_or_default", "ok", "ok_or", "ok_or_else", "map_err",
        "context", "with_context", "wrap_err", "into_iter", "collect", "flatten",
    ],
    falling_back: &["unwrap_or", "unwrap_or_else", "or_else"],
    continuing: &["map", "and_then"],
    converting: &[
        "String.from", "Box.new", "Arc.new", "Guard.Borrowed", "std.path.PathBuf.from",
        "std.path.Path.new", "url.Url.parse", "reqwest.Url.parse", "sqlx.AssertSqlSafe",
    ],
    as_methods: &[("Vec.new", "list")],
    is_typed: true,
    has_plain_wrappers: true,
    ..Idioms::NONE
};
