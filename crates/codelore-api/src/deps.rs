//! What a file reaches, what reaches it, and the way from one file to another.

use codelore_graph::{Direction, Node, Reached};
use codelore_index::FileMap;
use codelore_lang::Language;
use serde::Serialize;

use crate::analyze::{external_packages, possible_importers, unresolved_imports};
use crate::files::source_named;
use crate::{ArticleLink, Codelore, Error, FileEdge, Snapshot, UnresolvedImport};

/// The arguments of [`Codelore::deps`].
#[derive(Clone, Debug)]
pub struct DepsQuery {
    file: String,
    reverse: bool,
    depth: u32,
}

impl DepsQuery {
    /// The direct dependencies of a file: a path from the root, an absolute path, or the end of a
    /// path that only one file has.
    pub fn new(file: impl Into<String>) -> DepsQuery {
        DepsQuery { file: file.into(), reverse: false, depth: 1 }
    }

    /// Whether to give what depends on the file instead.
    pub fn reverse(self, reverse: bool) -> DepsQuery {
        DepsQuery { reverse, ..self }
    }

    /// How many steps to follow, with 0 for no limit.
    pub fn depth(self, depth: u32) -> DepsQuery {
        DepsQuery { depth, ..self }
    }
}

/// The dependencies or dependents of a file.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Deps {
    /// The file that was asked about.
    pub file: String,
    /// By depth, then by path.
    pub files: Vec<Dependency>,
    /// How many more files lie beyond the depth limit.
    pub beyond: usize,
    /// The outside packages that the file itself imports. Empty for dependents.
    pub external: Vec<String>,
    /// The imports that could hide more files: the file's own or, for dependents, those of every file
    /// in its language that is not vendored.
    pub unresolved: Vec<UnresolvedImport>,
}

/// A file that was reached.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Dependency {
    /// From the root.
    pub path: String,
    /// How many steps away it is, from 1.
    pub depth: u32,
    /// The last step.
    pub edge: FileEdge,
}

/// A shortest chain of dependencies between two files, or of links between two articles.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FilePath {
    /// The files with both ends, or none if the first does not depend on the second. For
    /// articles it has their slugs.
    pub path: Vec<String>,
    /// The edges between the files.
    pub edges: Vec<FileEdge>,
    /// Whether the second file depends on the first.
    pub reverse_exists: bool,
    /// Present for articles: the link that joins each to the next, in whichever direction.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub links: Option<Vec<ArticleLink>>,
}

impl Codelore {
    /// What a file depends on, or what depends on it.
    pub fn deps(&self, query: &DepsQuery) -> Result<Deps, Error> {
        self.with_snapshot(|snapshot| snapshot.deps(query))
    }

    /// How the file `from` depends on the file `to`. Both are named as in [`DepsQuery::new`].
    ///
    /// If they name two articles instead, each by its slug, title or path, it is the shortest
    /// chain of links between those, followed in either direction.
    pub fn path(&self, from: &str, to: &str) -> Result<FilePath, Error> {
        self.with_snapshot(|snapshot| snapshot.path(from, to))
    }
}

impl Snapshot {
    /// See [`Codelore::deps`].
    pub fn deps(&self, query: &DepsQuery) -> Result<Deps, Error> {
        let map = self.file_map()?;
        let (file, node) = source_named(map, &query.file)?;
        let direction = if query.reverse { Direction::Backward } else { Direction::Forward };
        let reached = map.graph().reachable(&[node], direction, None);
        let count = reached.partition_point(|it| query.depth == 0 || it.depth <= query.depth);
        let describe = |it: &Reached| {
            let edge =
                if query.reverse { edge(map, it.node, it.via) } else { edge(map, it.via, it.node) };
            Some(Dependency {
                path: map.path(map.file_of(it.node)).to_owned(),
                depth: it.depth,
                edge: edge?,
            })
        };
        let external = external_packages(map, (!query.reverse).then_some(file).into_iter());
        let importers = if query.reverse { possible_importers(map, &[file]) } else { vec![file] };
        Ok(Deps {
            file: map.path(file).to_owned(),
            files: reached[..count].iter().filter_map(describe).collect(),
            beyond: reached.len() - count,
            external: external.into_iter().map(|package| package.name).collect(),
            unresolved: unresolved_imports(map, importers.into_iter()),
        })
    }

    /// See [`Codelore::path`].
    pub fn path(&self, from: &str, to: &str) -> Result<FilePath, Error> {
        if Language::of(from).is_some() && Language::of(to).is_some() {
            // An article can be called `Node.js`.
            let or_articles =
                |error| self.codelore.article_path(from, to).ok().flatten().ok_or(error);
            return self.file_path(from, to).or_else(or_articles);
        }
        self.codelore.article_path(from, to)?.map_or_else(|| self.file_path(from, to), Ok)
    }

    fn file_path(&self, from: &str, to: &str) -> Result<FilePath, Error> {
        let map = self.file_map()?;
        let ((_, from), (_, to)) = (source_named(map, from)?, source_named(map, to)?);
        let nodes = map.graph().shortest_path(from, to).unwrap_or_default();
        Ok(FilePath {
            path: nodes.iter().map(|&node| map.path(map.file_of(node)).to_owned()).collect(),
            edges: nodes.windows(2).filter_map(|pair| edge(map, pair[0], pair[1])).collect(),
            reverse_exists: map.graph().shortest_path(to, from).is_some(),
            links: None,
        })
    }
}

fn edge(map: &FileMap, from: Node, to: Node) -> Option<FileEdge> {
    Some(FileEdge::new(map, map.edge(map.file_of(from), map.file_of(to))?))
}
