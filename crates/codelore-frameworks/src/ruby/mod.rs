//! The rules for Ruby.

mod environment;
mod models;
mod routes;

use crate::application::Topic::{Entities, Routes, Settings, Tasks};
use crate::application::{Gap, GapCause, Place};
use crate::codebase::Codebase;
use crate::findings::Findings;
use crate::rule::Family;
use crate::run::{Idioms, Suppliers};

pub(crate) const FAMILY: Family = Family {
    language: "ruby",
    rules: &[&environment::RULE, &models::RULE, &routes::RULE],
    clients: &[],
    idioms: Idioms::NONE,
    prepare,
    unruled: &[],
};

/// Bundler loads most libraries with no `require`, so those that have no rule are known by their constants.
fn prepare(codebase: Codebase<'_>, found: &mut Findings) -> Suppliers {
    let mut left = vec![
        ("ActiveAdmin", "Active Admin", Routes),
        ("Grape", "Grape", Routes),
        ("GraphQL", "GraphQL", Routes),
        ("Hanami", "Hanami", Routes),
        ("Roda", "Roda", Routes),
        ("Sinatra", "Sinatra", Routes),
        ("sinatra", "Sinatra", Routes),
        ("Mongoid", "Mongoid", Entities),
        ("ROM", "ROM", Entities),
        ("Sequel", "Sequel", Entities),
        ("OptionParser", "OptionParser", Settings),
        ("ActiveJob", "Active Job", Tasks),
        ("Rake", "Rake", Tasks),
        ("Sidekiq", "Sidekiq", Tasks),
        ("Thor", "Thor", Tasks),
    ];
    for (file, path) in codebase
        .own_files()
        .filter(|&(file, path)| is_ruby(path) && codebase.project.is_source(file))
    {
        let names = || {
            codebase.project.facts(file).names().chain(path.ends_with(".rake").then_some("Rake"))
        };
        let has = |constant: &str| {
            names().any(|it| {
                it.strip_prefix(constant)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
            })
        };
        found.gaps.extend(left.extract_if(.., |(constant, ..)| has(constant)).map(
            |(_, name, topic)| Gap {
                topic,
                cause: GapCause::NoRule(name.to_owned()),
                place: Place::line_of(file, 1),
            },
        ));
    }
    environment::read_templates(codebase, found);
    Suppliers::default()
}

fn is_ruby(path: &str) -> bool {
    path.ends_with(".rb") || path.ends_with(".rake")
}
