//! One level of the map: the domains, the inside of one, or the neighbours of a file.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};

use codelore_context::domains::DomainId;
use codelore_graph::Node;
use codelore_index::Role;
use serde::Serialize;

use super::Catalog;
use crate::files::{choices, source_named};
use crate::{Cycle, CycleKind, Error, ErrorKind, PageKind};

/// Which part of the map to give.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum MapScope {
    /// The top-level domains.
    #[default]
    Top,
    /// The parts of the domain with this name, and its own files.
    Domain(String),
    /// A source file with its dependencies and dependents.
    File(String),
}

/// Domains or files, and how they depend on each other.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MapView<'a> {
    /// The domains around what is shown, the outermost first.
    pub trail: Vec<String>,
    /// The id of the page of the innermost, or of the overview.
    pub page: Option<String>,
    /// The most important first, but for a file's view, which starts with that file.
    pub nodes: Vec<MapNode>,
    /// A file's view has only its own edges. Tests add nothing to a domain that has other code.
    pub edges: Vec<MapEdge>,
    /// The cycles that reach into what is shown, the most harmful first.
    pub cycles: Vec<&'a Cycle>,
}

/// A domain or a file.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MapNode {
    /// Which of the two it is.
    pub kind: MapNodeKind,
    /// The domain's name, or the file's path.
    pub name: String,
    /// A file's, from 0 to 1. For a domain it is the Euclidean norm of its ten best files'.
    pub importance: f64,
    /// How many files of code it stands for, read or not.
    pub files: usize,
    /// How many lines those have that are read.
    pub lines: u64,
    /// Whether any of them is the project's own code, and no test, example or generated file.
    pub is_main: bool,
    /// How many of them are in a cycle, other than one within a package.
    pub files_in_cycles: usize,
}

/// What a node of the map stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MapNodeKind {
    /// A domain, with all its files.
    Domain,
    /// One source file.
    File,
}

/// The dependencies of one node on another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MapEdge {
    /// The index of the node that depends.
    pub from: usize,
    /// The index of the other.
    pub to: usize,
    /// The sum of the weights of the file edges.
    pub weight: u64,
    /// Whether the two nodes hold files of one cycle, and one of those edges runs inside it.
    pub in_cycle: bool,
}

/// A node with the files that it stands for.
type Group = (Option<DomainId>, Vec<Node>);

impl Catalog {
    /// One level of the map, in full.
    pub fn map(&self, scope: &MapScope) -> Result<MapView<'_>, Error> {
        let (domain, focus) = match scope {
            MapScope::Top => (None, None),
            MapScope::Domain(name) => (Some(self.domain_named(name)?), None),
            MapScope::File(path) => {
                let (_, node) = source_named(&self.repo, path)?;
                (Some(self.domains.domain_of[node as usize]), Some(node))
            }
        };
        let cycle_of = self.cycle_of.get_or_init(|| self.find_cycles());
        let groups = focus.map_or_else(|| self.inside(domain), |node| self.around(node));
        let mut nodes: Vec<_> =
            groups.into_iter().map(|it| (self.node(&it, cycle_of), it.1)).collect();
        // What is not read has no importance, and goes by its size.
        let unread = |(node, read): &(MapNode, Vec<Node>)| {
            (node.files - read.len()).saturating_sub(read.len())
        };
        let is_mostly_unread = self.domains.unread.len() > self.repo.source_count();
        nodes[usize::from(focus.is_some())..].sort_by(|first, second| {
            let (a, b) = (&first.0, &second.0);
            let by_size =
                if is_mostly_unread { unread(second).cmp(&unread(first)) } else { Ordering::Equal };
            b.is_main.cmp(&a.is_main).then(by_size).then(b.importance.total_cmp(&a.importance))
        });
        let mut edges = self.edges(&nodes, cycle_of);
        edges.retain(|edge| focus.is_none() || edge.from == 0 || edge.to == 0);
        let shown = nodes.iter().take(if focus.is_some() { 1 } else { usize::MAX });
        let mut cycles: Vec<usize> =
            shown.flat_map(|it| &it.1).filter_map(|it| cycle_of.get(it)).copied().collect();
        cycles.sort_unstable();
        cycles.dedup();
        let around = domain.into_iter().flat_map(|it| self.domains.ancestry(it));
        let mut trail: Vec<String> = around.map(|it| self.domains.list[it].name.clone()).collect();
        let overview = || self.pages.first().filter(|it| it.summary.kind == PageKind::Overview);
        let page = trail
            .first()
            .map_or_else(|| Some(overview()?.summary.id.clone()), |it| self.page_of(it));
        trail.reverse();
        Ok(MapView {
            trail,
            page,
            nodes: nodes.into_iter().map(|it| it.0).collect(),
            edges,
            cycles: cycles.into_iter().map(|it| &self.cycles[it]).collect(),
        })
    }

    fn domain_named(&self, name: &str) -> Result<DomainId, Error> {
        let names = || self.domains.list.iter().map(|it| it.name.as_str());
        names().position(|it| it == name).ok_or_else(|| {
            let hint = choices("the domains are", names());
            Error::new(ErrorKind::Argument, format!("there is no domain {name}"), hint)
        })
    }

    fn inside(&self, domain: Option<DomainId>) -> Vec<Group> {
        let parts = self.domains.children(domain).map(|it| (Some(it), self.members[it].clone()));
        let all = domain.iter().flat_map(|&it| &self.members[it]);
        let own = all.filter(|&&node| Some(self.domains.domain_of[node as usize]) == domain);
        parts.chain(own.map(|&node| (None, vec![node]))).collect()
    }

    fn around(&self, node: Node) -> Vec<Group> {
        let file = self.repo.file_of(node);
        let own = self.repo.edges().iter().filter(|edge| edge.from == file || edge.to == file);
        let ends = own.flat_map(|edge| [edge.from, edge.to]).filter(|&end| end != file);
        let mut others: Vec<Node> = ends.filter_map(|end| self.repo.node_of(end)).collect();
        others.sort_unstable();
        others.dedup();
        std::iter::once(node).chain(others).map(|node| (None, vec![node])).collect()
    }

    /// Files of one package that name each other are how some languages are written.
    fn find_cycles(&self) -> HashMap<Node, usize> {
        let harmful =
            self.cycles.iter().enumerate().filter(|it| it.1.kind != CycleKind::WithinPackage);
        let files = harmful.flat_map(|(index, it)| it.files.iter().map(move |path| (path, index)));
        files
            .filter_map(|(path, index)| Some((self.repo.node_of(self.repo.file_at(path)?)?, index)))
            .collect()
    }

    fn is_main(&self, node: Node) -> bool {
        self.repo.role(self.repo.file_of(node)) == Some(Role::Main)
    }

    fn node(&self, (domain, files): &Group, cycle_of: &HashMap<Node, usize>) -> MapNode {
        let sources = files.iter().filter_map(|&node| self.repo.source(self.repo.file_of(node)));
        // With all its files, a heap of plug-ins would outweigh the core that they rest on.
        let mut squares: Vec<f64> =
            files.iter().map(|&node| self.importance[node as usize].powi(2)).collect();
        squares.sort_by(|a, b| b.total_cmp(a));
        let unread = domain.map_or(0, |domain| self.domains.unread_members(domain).count());
        MapNode {
            kind: if domain.is_some() { MapNodeKind::Domain } else { MapNodeKind::File },
            name: match domain {
                Some(domain) => self.domains.list[*domain].name.clone(),
                None => self.evidence().path(files[0]).to_owned(),
            },
            importance: (squares.iter().take(10).sum::<f64>().sqrt() * 1e4).round() / 1e4,
            files: files.len() + unread,
            lines: sources.map(|source| u64::from(source.line_count)).sum(),
            is_main: unread > 0 || files.iter().any(|&node| self.is_main(node)),
            files_in_cycles: files.iter().filter(|node| cycle_of.contains_key(node)).count(),
        }
    }

    fn edges(
        &self,
        nodes: &[(MapNode, Vec<Node>)],
        cycle_of: &HashMap<Node, usize>,
    ) -> Vec<MapEdge> {
        let places =
            nodes.iter().enumerate().flat_map(|(at, it)| it.1.iter().map(move |&node| (node, at)));
        let place_of: HashMap<Node, usize> = places.collect();
        let mut edges = BTreeMap::new();
        let files = place_of.keys().map(|&node| self.repo.file_of(node));
        for edge in files.flat_map(|file| self.repo.edges_from(file)) {
            let placed =
                |file| self.repo.node_of(file).and_then(|it| Some((it, *place_of.get(&it)?)));
            let Some(((user, from), (used, to))) = placed(edge.from).zip(placed(edge.to)) else {
                continue;
            };
            let is_aside = nodes[from].0.kind == MapNodeKind::Domain
                && nodes[from].0.is_main
                && (edge.is_test_only || !self.is_main(user));
            if from != to && !is_aside {
                let sum = edges.entry((from, to)).or_insert(MapEdge {
                    from,
                    to,
                    weight: 0,
                    in_cycle: false,
                });
                sum.weight += u64::from(edge.weight);
                sum.in_cycle |=
                    cycle_of.get(&user).is_some_and(|it| cycle_of.get(&used) == Some(it));
            }
        }
        edges.into_values().collect()
    }
}
