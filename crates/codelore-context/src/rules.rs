//! Which dependencies break a team's rules.

use codelore_index::{Repo, Role};
use codelore_lang::{FileId, Kind, Relation};

/// By file: whether it is one of a set.
pub type FileSet = Vec<bool>;

/// One file's need of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Dependency {
    pub from: FileId,
    pub to: FileId,
    pub line: u32,
}

/// The dependencies from one set to the rest of another, sorted. Tests may use anything, unless
/// `from` is nothing but tests.
pub fn crossing(repo: &Repo, from: &FileSet, to: &FileSet) -> Vec<Dependency> {
    let is_test = |file: FileId| repo.role(file) == Some(Role::Test);
    let files =
        repo.sources().map(|(file, _)| file).filter(|it| from[it.index()] && !to[it.index()]);
    let files: Vec<FileId> = files.collect();
    let with_tests = files.iter().all(|&file| is_test(file));
    let files = files.into_iter().filter(|&file| with_tests || !is_test(file));
    files
        .flat_map(|file| dependencies(repo, file, with_tests))
        .filter(|it| to[it.to.index()])
        .collect()
}

/// A file's edges, and the files that define what it takes through a package's index. Sorted.
pub fn dependencies(repo: &Repo, from: FileId, with_tests: bool) -> Vec<Dependency> {
    let edges = repo.edges_from(from).iter();
    let edges = edges.filter(|it| {
        !it.is_dynamic()
            && it.kind != codelore_lang::EdgeKind::Module
            && (with_tests || !it.is_test_only)
    });
    let facts = repo.facts(from);
    let uses = repo.uses(from).uses.iter().filter(|used| {
        let owner = repo.owner(used.to).map(|owner| repo.definition(owner).kind);
        // A member may come with a value that allowed code has handed over.
        used.to.file != from
            && repo.source(from).is_some_and(|source| source.language.runs_imports())
            && matches!(owner, None | Some(Kind::Module))
            && used.relation != Relation::Implements
            && (with_tests || used.from.is_none_or(|it| !facts.definition(it).is_test))
    });
    let mut all: Vec<Dependency> =
        edges.map(|edge| Dependency { from, to: edge.to, line: edge.line }).collect();
    let mut through_indexes: Vec<_> =
        uses.map(|it| Dependency { from, to: it.to.file, line: it.line }).collect();
    through_indexes.retain(|it| repo.edge(from, it.to).is_none());
    all.extend(through_indexes);
    all.sort_unstable();
    all.dedup_by_key(|dependency| dependency.to);
    all
}
