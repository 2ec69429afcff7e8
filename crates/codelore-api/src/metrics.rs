//! Measures of the file graph as a whole.

use serde::Serialize;

use crate::rank::accuracy;
use crate::{Codelore, Error, Snapshot};

/// The shape of the file graph.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Metrics {
    /// How many source files there are.
    pub files: usize,
    /// How many edges there are.
    pub edges: usize,
    /// The share of all ordered pairs of files that have an edge.
    pub density: f64,
    /// The most steps on any shortest chain of dependencies.
    pub diameter: u32,
    /// How often two neighbours of a file are neighbours too, averaged over all files.
    pub clustering: f64,
    /// How many files the diameter was searched from, if not all. It is then a lower bound.
    pub samples: Option<usize>,
}

impl Codelore {
    /// Measures the file graph. Above 5,000 files the diameter is sampled unless `exact` is set.
    pub fn metrics(&self, exact: bool) -> Result<Metrics, Error> {
        self.with_snapshot(|snapshot| snapshot.metrics(exact))
    }
}

impl Snapshot {
    /// See [`Codelore::metrics`].
    pub fn metrics(&self, exact: bool) -> Result<Metrics, Error> {
        let map = self.file_map()?;
        self.codelore.begin("measuring");
        let (density, diameter, clustering, samples) = map.cached(("metrics", exact), || {
            let diameter = map.graph().diameter(accuracy(exact));
            (map.graph().density(), diameter.value, map.graph().clustering(), diameter.samples)
        });
        Ok(Metrics {
            files: map.source_count(),
            edges: map.edges().len(),
            density,
            diameter,
            clustering,
            samples,
        })
    }
}
