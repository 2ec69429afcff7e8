//! The parts of a repository, as someone who knows it would draw them.
//!
//! People think of a codebase by its folders, so a folder of some weight is a domain as it stands.
//! Louvain settles what the folders leave open: where the small ones and the loose files belong,
//! and how a large flat folder divides. Only the project's own code takes part, and tests, examples
//! and generated files then join the domain that they are about.

mod affinity;
mod attach;
mod declared;
mod naming;
mod plan;
mod split;
mod unread;

use codelore_graph::{LouvainOptions, Node};
use codelore_index::{Repo, Role};
use codelore_lang::{FileId, paths};
use serde::{Deserialize, Serialize};

pub use declared::DeclaredDomain;
pub use plan::{PlannedDomain, covered, for_newcomers, unplanned};

use crate::Usage;

/// A tree of domains, in which each source file belongs directly to one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Domains {
    /// A parent comes before its children.
    pub list: Vec<Domain>,
    /// By node: the innermost domain.
    pub domain_of: Vec<DomainId>,
    /// The same for the project's own files in languages that are not read, sorted. A stray
    /// script may have none.
    pub unread: Vec<(FileId, DomainId)>,
}

/// A position in [`Domains::list`].
pub type DomainId = usize;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Domain {
    /// Unique in the tree, and taken from the code.
    pub name: String,
    pub parent: Option<DomainId>,
}

/// What grouping works from.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub repo: &'a Repo,
    pub usage: &'a Usage,
    /// By node.
    pub importance: &'a [f64],
}

impl<'a> Evidence<'a> {
    pub fn path(self, node: Node) -> &'a str {
        self.repo.path(self.repo.file_of(node))
    }

    /// The innermost folder that holds all of the files.
    pub fn common_folder(self, nodes: &[Node]) -> &'a str {
        let folders = nodes.iter().map(|&node| paths::parent(self.path(node)));
        folders.reduce(paths::common_folder).unwrap_or_default()
    }

    /// Importance cubed, so that in a sum one central file outweighs a folder of minor ones.
    fn prominence(self, node: Node) -> f64 {
        self.importance[node as usize].powi(3)
    }

    /// The files that decide the grouping: the project's own, or all if it has none.
    pub fn deciding_nodes(self) -> Vec<Node> {
        let has_main = self.repo.sources().any(|(_, source)| source.role == Role::Main);
        let sources = self.repo.sources().map(|(_, source)| source);
        sources.filter(|it| it.role == Role::Main || !has_main).map(|it| it.node).collect()
    }
}

impl Domains {
    /// Groups the files afresh.
    pub fn find(evidence: Evidence<'_>) -> Domains {
        let has_sources = evidence.repo.source_count() > 0;
        let groups = if has_sources { split::groups(evidence) } else { Vec::new() };
        let mut assigned = vec![None; evidence.repo.source_count()];
        // Children come later, and take their files from their parent.
        for (id, group) in groups.iter().enumerate() {
            group.nodes.iter().for_each(|&node| assigned[node as usize] = Some(id));
        }
        let names = naming::names(evidence, &groups);
        let list =
            names.into_iter().zip(&groups).map(|(name, it)| Domain { name, parent: it.parent });
        let mut domains = attach::complete(evidence, list.collect(), assigned);
        domains.group_unread(evidence, evidence.unread_files());
        domains
    }

    /// Plain Louvain on the file graph, with no affinities and every file counted.
    pub fn by_edges_alone(evidence: Evidence<'_>) -> Domains {
        let partition = evidence.repo.graph().louvain(&LouvainOptions::default());
        let communities = partition.communities().into_iter();
        let groups: Vec<_> =
            communities.map(|nodes| split::Group::of_community(evidence, nodes)).collect();
        let names = naming::names(evidence, &groups);
        Domains {
            list: names.into_iter().map(|name| Domain { name, parent: None }).collect(),
            domain_of: partition.community_of.iter().map(|&id| id as DomainId).collect(),
            unread: Vec::new(),
        }
    }

    /// The domains directly below `parent`, or the top level.
    pub fn children(&self, parent: Option<DomainId>) -> impl Iterator<Item = DomainId> {
        (0..self.list.len()).filter(move |&id| self.list[id].parent == parent)
    }

    /// The same, with those that hold the most important files first. `members` is
    /// [`Domains::members`].
    pub fn ranked_children(
        &self,
        parent: Option<DomainId>,
        members: &[Vec<Node>],
        evidence: Evidence<'_>,
    ) -> Vec<DomainId> {
        let prominence =
            |nodes: &[Node]| nodes.iter().map(|&it| evidence.prominence(it)).sum::<f64>();
        // A file that is not read has no rank, and counts as an average one.
        let own = if self.unread.is_empty() { Vec::new() } else { evidence.deciding_nodes() };
        let average = (prominence(&own) / own.len() as f64).max(f64::EPSILON);
        let weigh = |id: DomainId| {
            (id, prominence(&members[id]) + average * self.unread_members(id).count() as f64)
        };
        let mut children: Vec<(DomainId, f64)> = self.children(parent).map(weigh).collect();
        children.sort_by(|a, b| b.1.total_cmp(&a.1));
        children.into_iter().map(|(id, _)| id).collect()
    }

    /// The domain and those around it, innermost first.
    pub fn ancestry(&self, domain: DomainId) -> impl Iterator<Item = DomainId> {
        std::iter::successors(Some(domain), |&inner| self.list[inner].parent)
    }

    /// The files of a domain and its descendants that are in languages which are not read.
    pub fn unread_members(&self, domain: DomainId) -> impl Iterator<Item = FileId> {
        let is_inside = move |innermost| self.ancestry(innermost).any(|it| it == domain);
        self.unread.iter().filter(move |it| is_inside(it.1)).map(|&(file, _)| file)
    }

    /// By domain: its files and those of its descendants, sorted.
    pub fn members(&self) -> Vec<Vec<Node>> {
        let mut members = vec![Vec::new(); self.list.len()];
        for (node, &innermost) in (0..).zip(&self.domain_of) {
            self.ancestry(innermost).for_each(|domain| members[domain].push(node));
        }
        members
    }
}
