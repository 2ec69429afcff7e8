//! Divides the project's own files into a tree of groups.

use std::collections::{BTreeMap, BTreeSet};

use codelore_graph::Node;
use codelore_lang::{EntryKind, paths};

use super::affinity::Affinity;
use super::naming::is_bland;
use super::{DomainId, Evidence};
use crate::families::{self, Plugins};

/// A domain before it has a name.
pub(super) struct Group {
    /// Sorted, and with those of its children.
    pub(super) nodes: Vec<Node>,
    pub(super) parent: Option<DomainId>,
    /// The folder that it stands for or, for a cluster, lies in.
    pub(super) folder: String,
    pub(super) shape: Shape,
    /// The folder that was opened to make it, if its name means little without that one's.
    pub(super) context: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    /// A folder, perhaps with small neighbours that joined it.
    Folder,
    /// What is left of a folder once its large parts are groups of their own.
    Rest,
    /// Files and small folders that belong together.
    Cluster,
}

impl Group {
    /// A community of plain Louvain, which is named for where its files lie.
    pub(super) fn of_community(evidence: Evidence<'_>, nodes: Vec<Node>) -> Group {
        let folder = evidence.common_folder(&nodes);
        Group { shape: Shape::Rest, ..Group::cluster(nodes, folder) }
    }

    fn cluster(nodes: Vec<Node>, folder: &str) -> Group {
        Group {
            nodes,
            parent: None,
            folder: folder.to_owned(),
            shape: Shape::Cluster,
            context: None,
        }
    }
}

/// The limits for one division. Shares are of the weight that is divided.
#[derive(Clone, Copy)]
struct Limits {
    /// A folder or cluster with a smaller share, or with fewer files, is no domain.
    least_share: f64,
    fewest_files: usize,
    /// A folder with a larger share says too little to be one domain, and is opened.
    most_share: f64,
    /// This many loose files are clustered, if they hold much of the weight. Fewer are read more
    /// easily as the one folder that they are.
    many_loose_files: usize,
    most_groups: usize,
}

const TOP_LEVEL: Limits = Limits {
    least_share: 0.02,
    fewest_files: 2,
    most_share: 0.5,
    many_loose_files: 14,
    most_groups: 20,
};
const LOWER_LEVEL: Limits = Limits {
    least_share: 0.04,
    fewest_files: 5,
    most_share: 0.7,
    many_loose_files: 70,
    most_groups: 12,
};
/// Small folders that hold up to this share stay together, under the name of their parent.
const LARGEST_REST: f64 = 0.15;
const NEARLY_ALL: f64 = 0.8;
/// However many plugins there are, they count for no more, so that the core keeps its parts.
const MOST_FOR_PLUGINS: f64 = 0.3;
/// Code in another language with this share is another side of the project, such as its front end.
const LEAST_FOR_A_SIDE: f64 = 0.08;
const MOST_WITH_PACKAGES: usize = 30;
const ROOMY_TOP_LEVEL: usize = 15;
/// A domain of fewer files fits on a page. The number grows with each level.
pub(super) const FEWEST_FILES_TO_DIVIDE: usize = 36;
pub(super) const MOST_LEVELS: usize = 3;

/// All groups, each parent before its children and heavier siblings first.
pub(super) fn groups(evidence: Evidence<'_>) -> Vec<Group> {
    let nodes = evidence.deciding_nodes();
    let (plugins, mut weights) = (families::plugins(evidence), weights(evidence, &nodes));
    for family in &plugins {
        let inside = || family.members.iter().flat_map(|(_, nodes)| nodes).map(|&it| it as usize);
        let share: f64 = inside().map(|node| weights[node]).sum();
        let rest = (weights.iter().sum::<f64>() - share).max(f64::EPSILON);
        let factor = (MOST_FOR_PLUGINS / (1.0 - MOST_FOR_PLUGINS) * rest / share).min(1.0);
        inside().for_each(|node| weights[node] *= factor);
    }
    let splitter = Splitter { evidence, weights, plugins, own: nodes.clone() };
    let mut groups = Vec::new();
    splitter.add_level(&nodes, None, 1, &mut groups);
    groups
}

/// Each file's share of the whole: mostly by size, and partly by use, so that a small core is not
/// lost beside a mass of plug-ins.
fn weights(evidence: Evidence<'_>, nodes: &[Node]) -> Vec<f64> {
    let (mut sizes, mut uses) =
        (vec![0.0; evidence.importance.len()], vec![0.0; evidence.importance.len()]);
    for &node in nodes {
        let lines = evidence.repo.source(evidence.repo.file_of(node)).map_or(0, |it| it.line_count);
        sizes[node as usize] = f64::from(lines.clamp(1, 2000)).powf(0.7);
        for &used in evidence.usage.graph.successors(node) {
            uses[used as usize] += 1.0;
        }
    }
    let total =
        |values: &[f64]| nodes.iter().map(|&node| values[node as usize]).sum::<f64>().max(1.0);
    let (all_sizes, all_uses) = (total(&sizes), total(&uses));
    sizes
        .iter()
        .zip(uses)
        .map(|(size, uses)| 0.75 * size / all_sizes + 0.25 * uses / all_uses)
        .collect()
}

struct Splitter<'a> {
    evidence: Evidence<'a>,
    weights: Vec<f64>,
    plugins: Vec<Plugins<'a>>,
    /// All that is divided, sorted.
    own: Vec<Node>,
}

/// The weight that is being divided, and its limits.
#[derive(Clone, Copy)]
struct Scale {
    total: f64,
    limits: Limits,
}

impl Scale {
    fn is_top(self) -> bool {
        self.limits.most_groups == TOP_LEVEL.most_groups
    }
}

/// A subfolder or a loose file, which is never taken apart by clustering.
pub(super) struct Unit<'a> {
    pub(super) path: &'a str,
    pub(super) is_folder: bool,
    pub(super) nodes: Vec<Node>,
}

impl<'a> Splitter<'a> {
    fn add_level(
        &self,
        nodes: &[Node],
        parent: Option<DomainId>,
        level: usize,
        all: &mut Vec<Group>,
    ) {
        let limits = if parent.is_none() { TOP_LEVEL } else { LOWER_LEVEL };
        let scale = Scale { total: self.weight(nodes), limits };
        if let Some(family) = parent.and_then(|parent| self.plugins_in(&all[parent].folder)) {
            let part = |(folder, nodes): &(&str, Vec<Node>)| Group {
                parent,
                shape: Shape::Folder,
                ..Group::cluster(nodes.clone(), folder)
            };
            return all.extend(self.foundations(family).into_iter().map(part));
        }
        let mut groups = self.divide(nodes, scale, parent.is_none());
        self.absorb_light_groups(&mut groups, scale);
        if parent.is_some() {
            // The files that no child takes are the parent's own.
            let weight = |group: &Group| self.weight(&group.nodes);
            groups.retain(|it| it.shape != Shape::Rest && weight(it) < 0.9 * scale.total);
        }
        groups.sort_by(|a, b| self.weight(&b.nodes).total_cmp(&self.weight(&a.nodes)));
        for group in groups {
            let nodes = group.nodes.clone();
            let reluctance = level + usize::from(group.shape == Shape::Cluster);
            all.push(Group { parent, ..group });
            if level < MOST_LEVELS && nodes.len() >= FEWEST_FILES_TO_DIVIDE * reluctance {
                self.add_level(&nodes, Some(all.len() - 1), level + 1, all);
            }
        }
    }

    fn plugins_in(&self, folder: &str) -> Option<&Plugins<'a>> {
        self.plugins.iter().find(|family| family.folder == folder)
    }

    /// The few plugins that many others build on.
    fn foundations<'b>(&self, family: &'b Plugins<'a>) -> Vec<&'b (&'a str, Vec<Node>)> {
        const FEWEST_USERS: usize = 20;
        let users = |(_, nodes): &(&str, Vec<Node>)| {
            let users = nodes.iter().flat_map(|&node| self.evidence.usage.graph.predecessors(node));
            let others = users.filter(|it| {
                nodes.binary_search(it).is_err() && self.own.binary_search(it).is_ok()
            });
            others.collect::<BTreeSet<_>>().len()
        };
        let mut used: Vec<_> =
            family.members.iter().map(|member| (users(member), member)).collect();
        used.sort_by_key(|&(users, _)| std::cmp::Reverse(users));
        let enough = used.into_iter().take_while(|&(users, _)| users >= FEWEST_USERS);
        enough.take(LOWER_LEVEL.most_groups).map(|(_, member)| member).collect()
    }

    /// Divides the files by the innermost folder that holds them all. At the outermost, the rest
    /// would have no name but the project's, so small folders are clustered however light they are.
    fn divide(&self, nodes: &[Node], scale: Scale, is_outermost: bool) -> Vec<Group> {
        let folder = self.evidence.common_folder(nodes);
        let (mut groups, mut units, mut loose) = (Vec::new(), Vec::new(), Vec::new());
        let mut wrapped = None;
        for unit in self.units(nodes, folder) {
            let share = self.share(&unit.nodes, scale);
            if !unit.is_folder {
                loose.push(unit);
            } else if self.should_open(&unit, share, scale) {
                let mut inner = self.divide(&unit.nodes, scale, is_outermost && share > NEARLY_ALL);
                if share <= NEARLY_ALL && self.packages_below(unit.path).all(str::is_empty) {
                    let parts = inner
                        .iter_mut()
                        .filter(|it| it.shape != Shape::Rest && it.context.is_none());
                    parts.for_each(|part| part.context = Some(unit.path.to_owned()));
                }
                groups.extend(inner);
                let is_rest = groups.last().is_some_and(|it: &Group| it.shape == Shape::Rest);
                wrapped = wrapped.or((share > NEARLY_ALL && is_rest).then(|| groups.len() - 1));
            } else {
                units.push(unit);
            }
        }
        let own = nodes_of(&loose);
        if loose.len() >= scale.limits.many_loose_files && self.share(&own, scale) > 0.45 {
            units.append(&mut loose);
        }
        let mut is_anchor: Vec<bool> =
            units.iter().map(|unit| self.is_anchor(unit, scale)).collect();
        let small = nodes_of(units.iter().zip(&is_anchor).filter(|it| !it.1).map(|it| it.0));
        let small_share = self.share(&small, scale);
        // Loose files that stay together are the start of the rest, which others can join.
        units.push(Unit { path: folder, is_folder: true, nodes: nodes_of(&loose) });
        is_anchor.push(true);
        let clusters = match is_outermost || small_share > LARGEST_REST {
            true => Affinity::new(self.evidence, &units).clusters(&units, &is_anchor, small_share),
            false => (0..units.len()).map(|unit| vec![unit]).collect(),
        };
        let (mut rest, mut light) = (Vec::new(), Vec::new());
        for cluster in clusters {
            let nodes = nodes_of(cluster.iter().map(|&unit| &units[unit]));
            match cluster.iter().find(|&&unit| is_anchor[unit]).map(|&unit| units[unit].path) {
                Some(path) if path == folder => rest.extend(nodes),
                Some(path) => {
                    let mut packages = self.packages_below(path);
                    let only =
                        packages.next().filter(|_| is_bland(path) && packages.next().is_none());
                    let path = only
                        .filter(|it| !it.is_empty())
                        .map_or(path.to_owned(), |it| paths::child(path, it));
                    groups.push(Group { shape: Shape::Folder, ..Group::cluster(nodes, &path) })
                }
                None if cluster.iter().any(|&unit| self.is_head(&units[unit])) => {
                    rest.extend(nodes)
                }
                None if self.is_enough(&nodes, scale) => groups.push(Group::cluster(nodes, folder)),
                None => light.push(nodes),
            }
        }
        // While the top level has room, what is nearly enough is not hidden in the rest.
        light.sort_by(|a, b| self.weight(b).total_cmp(&self.weight(a)));
        for nodes in light {
            let has_room = is_outermost && groups.len() < ROOMY_TOP_LEVEL && nodes.len() > 1;
            match has_room && self.share(&nodes, scale) >= scale.limits.least_share / 2.0 {
                true => groups.push(Group::cluster(nodes, folder)),
                false => rest.extend(nodes),
            }
        }
        rest.sort_unstable();
        // What lies around the folder that holds nearly everything is part of that folder's rest.
        if let Some(inner) = wrapped {
            groups[inner].nodes.extend(rest);
            groups[inner].nodes.sort_unstable();
        } else if !rest.is_empty() {
            groups.push(Group { shape: Shape::Rest, ..Group::cluster(rest, folder) });
        }
        groups
    }

    /// Whether a unit is a domain as it stands. A package is one even if it is light.
    fn is_anchor(&self, unit: &Unit<'a>, scale: Scale) -> bool {
        let share = self.share(&unit.nodes, scale);
        let is_package = || self.packages_below(unit.path).next().is_some();
        unit.is_folder
            && (self.is_enough(&unit.nodes, scale)
                || self.plugins_in(unit.path).is_some()
                || share >= 5.0 * scale.limits.least_share
                || share >= scale.limits.least_share / 6.0 && is_package())
    }

    /// Whether a unit is the file that stands for its folder, whose cluster is the folder's own.
    fn is_head(&self, unit: &Unit<'a>) -> bool {
        let repo = self.evidence.repo;
        let file = repo.file_at(unit.path).filter(|&file| !repo.facts(file).definitions.is_empty());
        file.and_then(|file| repo.source(file))
            .is_some_and(|it| it.language.is_folder_index(unit.path))
    }

    fn is_enough(&self, nodes: &[Node], scale: Scale) -> bool {
        nodes.len() >= scale.limits.fewest_files
            && self.share(nodes, scale) >= scale.limits.least_share
    }

    /// The folders of the packages in `folder`, relative to it.
    fn packages_below(&self, folder: &str) -> impl Iterator<Item = &'a str> {
        let repo = self.evidence.repo;
        repo.packages()
            .iter()
            .filter_map(move |it| paths::below(folder, paths::parent(repo.path(it.manifest))))
    }

    fn units(&self, nodes: &[Node], folder: &str) -> Vec<Unit<'a>> {
        let mut units: BTreeMap<&str, Unit<'a>> = BTreeMap::new();
        for &node in nodes {
            let whole = self.evidence.path(node);
            let below = paths::below(folder, whole).unwrap_or(whole);
            let cut = below.find('/').map(|slash| whole.len() - below.len() + slash);
            let path = &whole[..cut.unwrap_or(whole.len())];
            // `net.rs` is the head of `net/`, and sorts just before the files in it.
            let own_folder = whole.strip_suffix(".rs").filter(|_| cut.is_none()).filter(|stem| {
                let later = nodes[nodes.partition_point(|&other| other <= node)..].first();
                later.is_some_and(|&next| paths::below(stem, self.evidence.path(next)).is_some())
            });
            let (path, is_folder) = own_folder.map_or((path, cut.is_some()), |stem| (stem, true));
            let unit = units.entry(path).or_insert(Unit { path, is_folder, nodes: Vec::new() });
            unit.nodes.push(node);
        }
        units.into_values().collect()
    }

    /// Whether a folder is a mere container: of most of the code, of several packages, or of large
    /// parts that have little to do with each other.
    fn should_open(&self, unit: &Unit<'a>, share: f64, scale: Scale) -> bool {
        let inside = |node: &Node| paths::below(unit.path, self.evidence.path(*node)).is_some();
        let packages: Vec<&str> = self.packages_below(unit.path).collect();
        // A flat folder is one thing however large it is, and is clustered a level further down.
        let is_loose = |node: &&Node| paths::parent(self.evidence.path(**node)) == unit.path;
        let is_flat = 2 * unit.nodes.iter().filter(is_loose).count() > unit.nodes.len();
        let is_dominant = share > if is_flat { NEARLY_ALL } else { scale.limits.most_share };
        let is_one_package = packages.contains(&"") || packages.is_empty();
        if !unit.nodes.iter().all(inside)
            || self.plugins_in(unit.path).is_some()
            || scale.is_top() && is_one_package && self.has_another_side(unit, scale)
        {
            false
        } else if packages.contains(&"") {
            share > NEARLY_ALL
        } else {
            is_dominant
                || packages.len() > 1 && share > 2.0 * scale.limits.least_share
                || share > 0.2 && self.is_loose_collection(unit, scale)
        }
    }

    /// Whether much code outside of a folder is in other languages than most of that in it.
    fn has_another_side(&self, unit: &Unit<'a>, scale: Scale) -> bool {
        let repo = self.evidence.repo;
        let family = |node: Node| repo.source(repo.file_of(node)).map(|it| it.language.family());
        let mut weights: BTreeMap<Option<usize>, f64> = BTreeMap::new();
        unit.nodes
            .iter()
            .for_each(|&it| *weights.entry(family(it)).or_default() += self.weights[it as usize]);
        let main = weights.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).and_then(|it| it.0);
        let outside =
            self.own.iter().copied().filter(|node| unit.nodes.binary_search(node).is_err());
        let foreign: Vec<Node> = outside.filter(|&node| family(node) != main).collect();
        self.share(&foreign, scale) >= LEAST_FOR_A_SIDE
    }

    /// Whether a folder has hardly any code of its own, and large parts that rarely use each other.
    fn is_loose_collection(&self, unit: &Unit<'a>, scale: Scale) -> bool {
        let parts = self.units(&unit.nodes, unit.path);
        let own = nodes_of(parts.iter().filter(|part| !part.is_folder));
        let (mut between_parts, mut leaving) = (0.0, 0.0);
        for part in &parts {
            let targets =
                part.nodes.iter().flat_map(|&node| self.evidence.usage.graph.successors(node));
            for target in targets.filter(|target| part.nodes.binary_search(target).is_err()) {
                leaving += 1.0;
                between_parts += f64::from(unit.nodes.binary_search(target).is_ok());
            }
        }
        self.weight(&own) < 0.03 * self.weight(&unit.nodes)
            && parts.iter().filter(|part| self.is_anchor(part, scale)).count() >= 2
            && between_parts < 0.2 * leaving
    }

    /// Whether a group at the top is a package, or is where the project's program starts.
    fn stands_alone(&self, group: &Group, scale: Scale) -> bool {
        let repo = self.evidence.repo;
        let mut programs = repo.entry_points().iter().filter(|it| it.kind == EntryKind::Program);
        let has =
            |file| repo.node_of(file).is_some_and(|it| group.nodes.binary_search(&it).is_ok());
        scale.is_top()
            && group.nodes.len() > 1
            && match group.shape {
                Shape::Folder => self.packages_below(&group.folder).any(str::is_empty),
                Shape::Rest => programs.any(|it| has(it.file)),
                Shape::Cluster => false,
            }
    }

    /// Merges the lightest group into its nearest, until none is too light or too many.
    fn absorb_light_groups(&self, groups: &mut Vec<Group>, scale: Scale) {
        while groups.len() > 1 {
            // Files that define nothing, such as a lone `__init__.py`, make no domain.
            let repo = self.evidence.repo;
            let defines = |node: &Node| !repo.facts(repo.file_of(*node)).definitions.is_empty();
            let weigh =
                |it: &Group| self.weight(&it.nodes) * f64::from(it.nodes.iter().any(defines));
            let weights: Vec<f64> = groups.iter().map(weigh).collect();
            let may_go = |&at: &usize| {
                groups.len() > MOST_WITH_PACKAGES || !self.stands_alone(&groups[at], scale)
            };
            let lightest =
                (0..groups.len()).filter(may_go).min_by(|&a, &b| weights[a].total_cmp(&weights[b]));
            let Some(lightest) = lightest.filter(|&it| {
                weights[it] < scale.limits.least_share * scale.total / 3.0
                    || groups.len() > scale.limits.most_groups
            }) else {
                return;
            };
            let light = groups.remove(lightest);
            let nearness = |group: &Group| {
                let graph = &self.evidence.usage.graph;
                let ends = light
                    .nodes
                    .iter()
                    .flat_map(|&it| [graph.successors(it), graph.predecessors(it)]);
                let ties =
                    ends.flatten().filter(|end| group.nodes.binary_search(end).is_ok()).count();
                let is_around = paths::below(&group.folder, &light.folder).is_some();
                (is_around && group.shape == Shape::Rest, ties)
            };
            if let Some(nearest) = groups.iter_mut().rev().max_by_key(|group| nearness(group)) {
                nearest.nodes.extend(light.nodes);
                nearest.nodes.sort_unstable();
            }
        }
    }

    fn share(&self, nodes: &[Node], scale: Scale) -> f64 {
        self.weight(nodes) / scale.total
    }

    fn weight(&self, nodes: &[Node]) -> f64 {
        nodes.iter().map(|&node| self.weights[node as usize]).sum()
    }
}

fn nodes_of<'a>(units: impl IntoIterator<Item = &'a Unit<'a>>) -> Vec<Node> {
    let mut nodes: Vec<Node> = units.into_iter().flat_map(|unit| &unit.nodes).copied().collect();
    nodes.sort_unstable();
    nodes
}
