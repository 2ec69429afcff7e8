//! Files in order of a measure.

use codelore_context::{Significance, significance};
use codelore_graph::{Accuracy, Estimate, Graph, Node, PageRankOptions};
use codelore_index::FileMap;
use serde::Serialize;

use crate::{Codelore, Error, FileRole, Snapshot};

/// Closeness makes 64 searches at once, so it can stay exact for far more files than betweenness.
const EXACT_CLOSENESS: usize = 50_000;

/// What files can be ranked by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Measure {
    /// What to read first: significance, centrality and entry points together, from 0 to 1.
    #[default]
    Importance,
    /// Points for name, path, structure and connectivity, from 0 to 100.
    Significance,
    /// Weighted PageRank, which flows from importer to imported and sums to 1.
    Pagerank,
    /// The share of shortest paths that pass through a file.
    Betweenness,
    /// How few steps the files that depend on a file are from it.
    Closeness,
    /// Being connected, in either direction, to well-connected files.
    Eigenvector,
    /// How many files depend on it.
    InDegree,
    /// How many files it depends on.
    OutDegree,
}

/// The arguments of [`Codelore::rank`].
#[derive(Clone, Debug)]
pub struct RankQuery {
    by: Measure,
    top: usize,
    exact: bool,
}

impl RankQuery {
    /// The first 20 files by a measure.
    pub fn new(by: Measure) -> RankQuery {
        RankQuery { by, top: 20, exact: false }
    }

    /// How many files to give, with 0 for all.
    pub fn top(self, top: usize) -> RankQuery {
        RankQuery { top, ..self }
    }

    /// Whether to search from every file where a sample is the default: above 5,000 for betweenness,
    /// and above 50,000 for closeness.
    pub fn exact(self, exact: bool) -> RankQuery {
        RankQuery { exact, ..self }
    }
}

/// Files, highest score first, and by path among equals.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Ranking {
    /// The measure.
    pub by: Measure,
    /// How many source files there are in all.
    pub total: usize,
    /// How many files the estimate was made from, if the scores are not exact.
    pub samples: Option<usize>,
    /// The first files.
    pub files: Vec<RankedFile>,
}

/// A file with its score.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RankedFile {
    /// From the root.
    pub path: String,
    /// On the measure's own scale.
    pub score: f64,
    /// What it is to the project.
    pub role: FileRole,
    /// Present when ranking by significance.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parts: Option<SignificanceParts>,
}

/// The points that a file's significance is the sum of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SignificanceParts {
    /// For words in the file's name, up to 30.
    pub name: u8,
    /// For the folders that it is in, up to 25.
    pub path: u8,
    /// For the types and functions that it defines, up to 25.
    pub structure: u8,
    /// For its edges, up to 20.
    pub connectivity: u8,
}

impl Codelore {
    /// Ranks the source files.
    pub fn rank(&self, query: &RankQuery) -> Result<Ranking, Error> {
        self.with_snapshot(|snapshot| snapshot.rank(query))
    }
}

impl Snapshot {
    /// See [`Codelore::rank`].
    pub fn rank(&self, query: &RankQuery) -> Result<Ranking, Error> {
        let ranking = |map: &FileMap, scores: &[f64], parts: &[Significance], samples| Ranking {
            by: query.by,
            total: map.source_count(),
            samples,
            files: top_files(map, scores, parts, query.top),
        };
        if query.by == Measure::Importance {
            let repo = self.repo()?;
            Ok(ranking(repo, self.weigh(repo).importance, &[], None))
        } else if query.by == Measure::Significance {
            let repo = self.repo()?;
            let parts = significance(repo);
            let totals: Vec<f64> = parts.iter().map(|it| f64::from(it.total())).collect();
            Ok(ranking(repo, &totals, &parts, None))
        } else {
            let map = self.file_map()?;
            self.codelore.begin("ranking");
            let (scores, samples) =
                map.cached((query.by, query.exact), || centrality(map.graph(), query));
            Ok(ranking(map, &scores, &[], samples))
        }
    }
}

fn centrality(graph: &Graph, query: &RankQuery) -> (Vec<f64>, Option<usize>) {
    let degrees = |degree: fn(&Graph, Node) -> usize| {
        (0..graph.node_count() as Node).map(|node| degree(graph, node) as f64).collect()
    };
    let split = |Estimate { value, samples }| (value, samples);
    match query.by {
        Measure::Betweenness => split(graph.betweenness(accuracy(query.exact))),
        Measure::Closeness => {
            split(graph.closeness(accuracy(query.exact || graph.node_count() <= EXACT_CLOSENESS)))
        }
        Measure::Eigenvector => (graph.eigenvector(), None),
        Measure::InDegree => (degrees(Graph::in_degree), None),
        Measure::OutDegree => (degrees(Graph::out_degree), None),
        _ => (
            graph.pagerank(&PageRankOptions::default()).map(|it| it.scores).unwrap_or_default(),
            None,
        ),
    }
}

pub(crate) fn accuracy(exact: bool) -> Accuracy {
    if exact { Accuracy::Exact } else { Accuracy::Auto }
}

/// `scores` and `parts` are by node, and `top` is 0 for all.
pub(crate) fn top_files(
    map: &FileMap,
    scores: &[f64],
    parts: &[Significance],
    top: usize,
) -> Vec<RankedFile> {
    let mut ranked: Vec<_> = map.sources().zip(scores).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(a.1));
    ranked.truncate(if top == 0 { usize::MAX } else { top });
    let files = ranked.into_iter().map(|((file, source), &score)| RankedFile {
        path: map.path(file).to_owned(),
        score,
        role: FileRole::of(source.role),
        parts: parts.get(source.node as usize).map(
            |&Significance { name, path, structure, connectivity }| SignificanceParts {
                name,
                path,
                structure,
                connectivity,
            },
        ),
    });
    files.collect()
}
