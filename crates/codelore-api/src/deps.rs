//! What a file reaches, what reaches it, and the way from one file to another.

use codelore_context::application::RouteName;
use codelore_graph::{Direction, Node, Reached};
use codelore_index::FileMap;
use codelore_lang::Language;
use serde::Serialize;

use crate::analyze::{external_packages, possible_importers, unresolved_imports};
use crate::files::{inside_root, source_named};
use crate::{ArticleLink, Codelore, Error, FileEdge, PathStep, Snapshot, UnresolvedImport};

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

    /// Whether to give what depends on the file instead, which may then be a template or a data file.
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
    /// The templates and other data files that the file itself loads. Empty for dependents.
    pub data: Vec<FileEdge>,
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

/// A shortest chain of dependencies between two files, of uses between other entities, or of
/// links between two articles.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FilePath {
    /// The files with both ends, or none if the first does not depend on the second. For
    /// articles it has their slugs, and for other entities their ids.
    pub path: Vec<String>,
    /// The edges between the files.
    pub edges: Vec<FileEdge>,
    /// Whether the second file depends on the first.
    pub reverse_exists: bool,
    /// Present for articles: the link that joins each to the next, in whichever direction.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub links: Option<Vec<ArticleLink>>,
    /// Present for definitions, routes and tables: the use that leads from each to the next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<Vec<PathStep>>,
}

impl Codelore {
    /// What a file depends on, or what depends on it.
    pub fn deps(&self, query: &DepsQuery) -> Result<Deps, Error> {
        self.with_snapshot(|snapshot| snapshot.deps(query))
    }

    /// How the file `from` depends on the file `to`. Both are named as in [`DepsQuery::new`].
    ///
    /// If they name two articles instead, each by its slug, title or path, it is the shortest
    /// chain of links between those, followed in either direction. If one is a definition, a route or
    /// a table, it is the shortest chain of uses.
    pub fn path(&self, from: &str, to: &str) -> Result<FilePath, Error> {
        self.with_snapshot(|snapshot| snapshot.path(from, to))
    }
}

impl Snapshot {
    /// See [`Codelore::deps`].
    pub fn deps(&self, query: &DepsQuery) -> Result<Deps, Error> {
        let map = self.file_map()?;
        let named = source_named(map, &query.file);
        if named.is_err()
            && query.reverse
            && let Some(loaders) = loaders_of_data(map, query)
        {
            return Ok(loaders);
        }
        let (file, node) = named?;
        let (files, beyond) = within_depth(reached_from(map, &[node], query.reverse), query.depth);
        let data = if query.reverse { &[] } else { map.data_loaded_by(file) };
        let external = external_packages(map, (!query.reverse).then_some(file).into_iter());
        let importers = if query.reverse { possible_importers(map, &[file]) } else { vec![file] };
        Ok(Deps {
            file: map.path(file).to_owned(),
            files,
            beyond,
            data: data.iter().map(|edge| FileEdge::new(map, edge)).collect(),
            external: external.into_iter().map(|package| package.name).collect(),
            unresolved: unresolved_imports(map, importers.into_iter()),
        })
    }

    /// See [`Codelore::path`].
    pub fn path(&self, from: &str, to: &str) -> Result<FilePath, Error> {
        let is_file =
            |typed: &str| Language::of(typed).is_some() || self.root().join(typed).is_file();
        let is_route = |typed: &str| RouteName::parse(typed).is_some_and(|name| name.has_method());
        if is_route(from) || is_route(to) {
            return self.flow(from, to);
        } else if is_file(from) && is_file(to) {
            return self.file_or_article_path(from, to);
        }
        match self.codelore.article_path(from, to) {
            Ok(Some(path)) => Ok(path),
            Ok(None) => self.flow(from, to),
            Err(error) => Error::unless_outdated(self.flow(from, to))?.or(Err(error)),
        }
    }

    fn file_or_article_path(&self, from: &str, to: &str) -> Result<FilePath, Error> {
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
            steps: None,
        })
    }
}

/// What depends on a template or another data file, if any code is known to load it.
fn loaders_of_data(map: &FileMap, query: &DepsQuery) -> Option<Deps> {
    let path = inside_root(map.root(), &query.file);
    let ending = format!("/{path}");
    let mut by_ending = map.files().filter(|(_, file)| file.path.ends_with(&ending));
    let sole = || Some(by_ending.next().filter(|_| by_ending.next().is_none())?.0);
    let file = map.file_at(&path).or_else(sole)?;
    let edges = Some(map.loaders_of(file)).filter(|edges| !edges.is_empty())?;
    let nodes: Vec<Node> = edges.iter().filter_map(|edge| map.node_of(edge.from)).collect();
    let loaders = edges.iter().map(|edge| Dependency {
        path: map.path(edge.from).to_owned(),
        depth: 1,
        edge: FileEdge::new(map, edge),
    });
    let further = reached_from(map, &nodes, true).into_iter();
    let further = further.map(|file| Dependency { depth: file.depth + 1, ..file });
    let (files, beyond) = within_depth(loaders.chain(further).collect(), query.depth);
    let (data, external, unresolved) = Default::default();
    Some(Deps { file: map.path(file).to_owned(), files, beyond, data, external, unresolved })
}

/// By depth, then by path.
fn reached_from(map: &FileMap, nodes: &[Node], reverse: bool) -> Vec<Dependency> {
    let direction = if reverse { Direction::Backward } else { Direction::Forward };
    let describe = |Reached { node, via, depth, .. }| {
        let edge = if reverse { edge(map, node, via) } else { edge(map, via, node) };
        Some(Dependency { path: map.path(map.file_of(node)).to_owned(), depth, edge: edge? })
    };
    map.graph().reachable(nodes, direction, None).into_iter().filter_map(describe).collect()
}

/// Those within `depth`, and how many lie beyond it.
fn within_depth(mut files: Vec<Dependency>, depth: u32) -> (Vec<Dependency>, usize) {
    let beyond = files.split_off(files.partition_point(|file| depth == 0 || file.depth <= depth));
    (files, beyond.len())
}

fn edge(map: &FileMap, from: Node, to: Node) -> Option<FileEdge> {
    Some(FileEdge::new(map, map.edge(map.file_of(from), map.file_of(to))?))
}
