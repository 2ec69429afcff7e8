//! Files that depend on each other.

use codelore_index::FileMap;
use serde::Serialize;

use crate::{Codelore, Error, FileEdge, Snapshot};

/// All cycles, the most harmful kind first and then the largest.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cycles {
    /// One for each strongly connected component of more than one file.
    pub cycles: Vec<Cycle>,
}

/// Files of which each reaches all the others.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cycle {
    /// Sorted.
    pub files: Vec<String>,
    /// The worst kind of loop among them.
    pub kind: CycleKind,
    /// A shortest loop of that kind.
    #[serde(rename = "loop")]
    pub shortest_loop: Vec<FileEdge>,
}

/// The kinds of loop, from the most harmful to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum CycleKind {
    /// Each import runs while its file loads.
    Runtime,
    /// It joins packages, of which none can be built alone.
    CrossPackage,
    /// It passes through an import that runs only when a function is called.
    Lazy,
    /// It passes through an import that is gone at run time.
    TypeOnly,
    /// It stays in one package or crate.
    WithinPackage,
}

impl Codelore {
    /// Finds the cycles of the file graph.
    pub fn cycles(&self) -> Result<Cycles, Error> {
        self.with_snapshot(|snapshot| snapshot.cycles())
    }
}

impl Snapshot {
    /// See [`Codelore::cycles`].
    pub fn cycles(&self) -> Result<Cycles, Error> {
        Ok(Cycles { cycles: cycles_of(self.file_map()?) })
    }
}

pub(crate) fn cycles_of(map: &FileMap) -> Vec<Cycle> {
    let cycles = codelore_context::cycles(map).into_iter().map(|cycle| Cycle {
        files: cycle.files.iter().map(|&file| map.path(file).to_owned()).collect(),
        kind: match cycle.kind {
            codelore_context::CycleKind::Runtime => CycleKind::Runtime,
            codelore_context::CycleKind::CrossPackage => CycleKind::CrossPackage,
            codelore_context::CycleKind::Lazy => CycleKind::Lazy,
            codelore_context::CycleKind::TypeOnly => CycleKind::TypeOnly,
            codelore_context::CycleKind::WithinPackage => CycleKind::WithinPackage,
        },
        shortest_loop: cycle.steps.iter().map(|edge| FileEdge::new(map, edge)).collect(),
    });
    cycles.collect()
}
