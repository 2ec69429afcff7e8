//! Each result, as people read it.

mod analysis;
mod build;
mod context;
mod deletions;
mod drift;
mod map;
mod symbols;

pub(crate) use analysis::{analysis, unresolved};
pub(crate) use build::build;
pub(crate) use context::{hits, pack};
pub(crate) use deletions::deletions;
pub(crate) use drift::{accepted, drift, drift_annotations};
pub(crate) use map::{cycles, deps, domains, graph, metrics, path, ranking};
pub(crate) use symbols::{cover, found, impact};
