//! What a reviewer asks of a diff, besides its impact.

mod habits;
mod interface;

use std::collections::BTreeMap;

use codelore_index::{Repo, Role};
use codelore_lang::{Edge, FileId};
use rustc_hash::FxHashSet;

pub use self::habits::{Habit, broken_habits};
pub use self::interface::{Difference, Topic, Verb, differences};
use crate::cycles::{edges_in_load_time_loops, load_time_loops};
use crate::domains::{DomainId, Domains};
use crate::impact::{ChangedFile, Status};
use crate::rules::{Dependency, dependencies};

/// The two states of a diff.
#[derive(Clone, Copy)]
pub struct Sides<'a> {
    pub earlier: &'a Repo,
    pub later: &'a Repo,
    pub changes: &'a [ChangedFile],
}

impl Sides<'_> {
    /// By file of the later state: what it was in the earlier.
    fn origins(self) -> Vec<Option<FileId>> {
        let mut origins: Vec<_> =
            self.later.all_files().map(|(_, it)| self.earlier.file_at(&it.path)).collect();
        for change in self.changes {
            if let (Status::Renamed { from }, Some(file)) =
                (&change.status, self.later.file_at(&change.path))
            {
                origins[file.index()] = self.earlier.file_at(from);
            }
        }
        origins
    }

    /// The pairs of top-level domains that had no dependency in this direction, each with a first one.
    pub fn new_dependencies(self, domains: &Domains) -> Vec<([DomainId; 2], Dependency)> {
        let domain_of = |file: FileId| {
            let source = self.later.source(file).filter(|source| source.role == Role::Main)?;
            domains.ancestry(domains.domain_of[source.node as usize]).last()
        };
        let mut old_domains = vec![None; self.earlier.all_files().count()];
        for (file, origin) in (0..).map(FileId).zip(self.origins()) {
            origin.into_iter().for_each(|origin| old_domains[origin.index()] = domain_of(file));
        }
        let old = all_dependencies(self.earlier)
            .filter_map(|it| Some([old_domains[it.from.index()]?, old_domains[it.to.index()]?]));
        let (old, mut new): (FxHashSet<[DomainId; 2]>, _) = (old.collect(), BTreeMap::new());
        for dependency in all_dependencies(self.later) {
            if let Some((from, to)) = domain_of(dependency.from).zip(domain_of(dependency.to))
                && from != to
                && !old.contains(&[from, to])
            {
                new.entry([from, to]).or_insert(dependency);
            }
        }
        new.into_iter().collect()
    }

    /// Loops that run at load time, each from an import that is new. One more file in an old tangle,
    /// as behind a package's index, is no news.
    pub fn new_loops(self) -> Vec<Vec<Edge>> {
        let origins = self.origins();
        let before =
            |edge: &Edge| self.earlier.edge(origins[edge.from.index()]?, origins[edge.to.index()]?);
        let mut loops =
            load_time_loops(self.later, |edge| before(edge).is_none_or(|old| !old.runs_at_load()));
        if !loops.is_empty() {
            let old =
                edges_in_load_time_loops(self.earlier).into_iter().map(|edge| (edge.from, edge.to));
            let old: FxHashSet<(FileId, FileId)> = old.collect();
            loops.retain(|steps| {
                !steps.iter().filter_map(before).any(|it| old.contains(&(it.from, it.to)))
            });
        }
        loops
    }
}

fn all_dependencies(repo: &Repo) -> impl Iterator<Item = Dependency> {
    repo.sources().flat_map(|(file, _)| dependencies(repo, file, false))
}
