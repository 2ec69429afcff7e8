//! Each result, as people read it.

mod analysis;
mod annotations;
mod build;
mod callers;
mod check;
mod context;
mod deletions;
mod drift;
mod impact;
mod map;
mod symbols;

pub(crate) use analysis::{analysis, unresolved};
pub(crate) use annotations::{check_annotations, review_annotations};
pub(crate) use build::build;
pub(crate) use callers::{callers, outline};
pub(crate) use check::check;
pub(crate) use context::{hits, pack};
pub(crate) use deletions::deletions;
pub(crate) use drift::{accepted, drift, drift_annotations};
pub(crate) use impact::impact;
pub(crate) use map::{cycles, deps, domains, graph, metrics, path, ranking};
pub(crate) use symbols::{cover, found};
