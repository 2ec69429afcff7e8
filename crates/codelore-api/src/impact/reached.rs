//! The routes and the stored entities that a change reaches.

use codelore_context::application;
use codelore_frameworks::{GapCause, Handler, Route, Topic};
use codelore_index::Repo;
use serde::Serialize;

use crate::Error;
use crate::error::from_index;

/// A route that runs changed or affected code.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ReachedRoute {
    /// As in [`Route`](crate::Route).
    pub method: String,
    /// With every prefix.
    pub url: String,
    /// The id of the definition that answers it, if that has a name.
    pub handler: Option<String>,
    /// The file that declares it.
    pub path: String,
    /// From 1.
    pub line: u32,
}

/// A stored entity that changed or affected code declares, writes or reads.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ReachedEntity {
    /// As the code or the schema calls it.
    pub name: String,
    /// As the database calls it.
    pub table: Option<String>,
    /// The closest of the ways in which it is reached.
    pub touch: Touch,
    /// The file that declares it.
    pub path: String,
    /// From 1.
    pub line: u32,
}

/// How a change reaches a stored entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Touch {
    /// Its declaration is among what has changed.
    Changed,
    /// Changed or affected code writes it.
    Written,
    /// Such code only reads it.
    Read,
}

impl ReachedRoute {
    pub(super) fn new(repo: &Repo, route: &Route) -> ReachedRoute {
        ReachedRoute {
            method: route.method.clone(),
            url: route.url.clone(),
            handler: match route.handler {
                Handler::Definition(symbol) => Some(repo.id(symbol)),
                _ => None,
            },
            path: repo.path(route.place.file).to_owned(),
            line: route.place.line,
        }
    }
}

impl ReachedEntity {
    pub(super) fn new(repo: &Repo, reached: &application::ReachedEntity<'_>) -> ReachedEntity {
        let entity = reached.entity;
        ReachedEntity {
            name: entity.name.clone(),
            table: entity.table.clone(),
            touch: match reached.touch {
                application::Touch::Declares => Touch::Changed,
                application::Touch::Writes => Touch::Written,
                application::Touch::Reads => Touch::Read,
            },
            path: repo.path(entity.place.file).to_owned(),
            line: entity.place.line,
        }
    }
}

pub(super) fn frameworks_without_rule(repo: &Repo) -> Result<Vec<String>, Error> {
    let gaps = repo.application().map_err(from_index)?.gaps.iter();
    let names = gaps.filter_map(|gap| match &gap.cause {
        GapCause::NoRule(name) if gap.topic == Topic::Routes => Some(name.clone()),
        _ => None,
    });
    let mut names: Vec<String> = names.collect();
    names.dedup();
    Ok(names)
}
