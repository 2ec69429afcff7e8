//! The parts of the repository.

use codelore_context::domains::{self, DomainId, Evidence};
use codelore_graph::Node;
use codelore_index::Role;
use serde::Serialize;

use crate::{Codelore, Error, Snapshot};

/// How files are grouped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grouping {
    /// As the wiki stores it or, before the first build, by folders, names and dependencies.
    #[default]
    Architecture,
    /// By plain Louvain on the file graph.
    EdgesOnly,
}

/// The tree of domains.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Domains {
    /// The top level, which holds each source file once. Those that matter most come first.
    pub domains: Vec<Domain>,
    /// Whether the grouping is the one that the wiki stores.
    pub stored: bool,
}

/// One part of the repository.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Domain {
    /// Unique in the tree.
    pub name: String,
    /// All of its files with those of its children, sorted.
    pub files: Vec<String>,
    /// How many of them are the project's own code, and no tests, examples or generated files.
    pub main_files: usize,
    /// The project's own files in it that are in languages which are not read, sorted.
    pub unread_files: Vec<String>,
    /// Its three most important files.
    pub key_files: Vec<String>,
    /// The domains that a large one is divided into. Some files may be in none of them.
    pub children: Vec<Domain>,
}

impl Codelore {
    /// Groups the source files into domains.
    pub fn domains(&self, grouping: Grouping) -> Result<Domains, Error> {
        self.with_snapshot(|snapshot| snapshot.domains(grouping))
    }
}

impl Snapshot {
    /// See [`Codelore::domains`].
    pub fn domains(&self, grouping: Grouping) -> Result<Domains, Error> {
        Ok(self.group(self.evidence()?, grouping))
    }

    pub(crate) fn group(&self, evidence: Evidence<'_>, grouping: Grouping) -> Domains {
        if grouping == Grouping::EdgesOnly {
            let domains = domains::Domains::by_edges_alone(evidence);
            return Domains { domains: describe(evidence, &domains), stored: false };
        }
        let (domains, stored) = architecture(evidence, |warning| self.codelore.warn(&warning));
        Domains { domains: describe(evidence, &domains), stored }
    }
}

/// The domains, and whether they are those that the wiki stores.
pub(crate) fn architecture(
    evidence: Evidence<'_>,
    warn: impl FnOnce(String),
) -> (domains::Domains, bool) {
    let wiki = codelore_pages::Wiki::at(evidence.repo.root());
    let read = codelore_wiki::stored_plan(&wiki, evidence.repo).and_then(|plan| {
        Ok((plan, codelore_wiki::project_file::declared_domains(&wiki, evidence.repo)?))
    });
    let (plan, declared) = read.unwrap_or_else(|error| {
        warn(format!("the wiki's grouping is not used: {error}"));
        Default::default()
    });
    let stored = domains::Domains::from_plan(evidence, &plan);
    let is_stored = stored.is_some();
    let found = stored.unwrap_or_else(|| domains::Domains::find(evidence));
    (found.with_declared(evidence, &declared), is_stored)
}

/// Whether there is code to group, even if none of it is read.
pub(crate) fn has_code(repo: &codelore_index::Repo) -> bool {
    repo.source_count() > 0 || !repo.unread_languages().is_empty()
}

fn describe(evidence: Evidence<'_>, domains: &domains::Domains) -> Vec<Domain> {
    below(None, evidence, domains, &domains.members())
}

fn below(
    parent: Option<DomainId>,
    evidence: Evidence<'_>,
    domains: &domains::Domains,
    members: &[Vec<Node>],
) -> Vec<Domain> {
    let path = |&node: &Node| evidence.path(node).to_owned();
    let is_main =
        |&&node: &&Node| evidence.repo.role(evidence.repo.file_of(node)) == Some(Role::Main);
    let describe = |id: DomainId| {
        let mut ranked = members[id].clone();
        ranked.sort_by(|&a, &b| {
            evidence.importance[b as usize].total_cmp(&evidence.importance[a as usize])
        });
        Domain {
            name: domains.list[id].name.clone(),
            files: members[id].iter().map(path).collect(),
            main_files: members[id].iter().filter(is_main).count(),
            unread_files: domains
                .unread_members(id)
                .map(|it| evidence.repo.path(it).to_owned())
                .collect(),
            key_files: ranked.iter().take(3).map(path).collect(),
            children: below(Some(id), evidence, domains, members),
        }
    };
    domains.ranked_children(parent, members, evidence).into_iter().map(describe).collect()
}
