//! A grouping written down as paths, so that it outlasts changes to the code.

use codelore_graph::Node;
use codelore_lang::{FileId, paths};
use rustc_hash::FxHashMap;

use super::naming::free_name;
use super::{Domain, DomainId, Domains, Evidence, attach};

/// One domain of a stored grouping.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct PlannedDomain {
    pub name: String,
    pub parent: Option<String>,
    /// Files, and folders with a final `/`. The longest path that covers a file decides.
    pub paths: Vec<String>,
}

impl Domains {
    /// The stored grouping, in which new files have joined the nearest domain and domains without
    /// files are gone. There is none if the plan covers none of the project's own files.
    pub fn from_plan(evidence: Evidence<'_>, plan: &[PlannedDomain]) -> Option<Domains> {
        let (cover, parents) = (Cover::of(plan), parents_of(plan));
        let assigned = cover.assignment(evidence);
        let own: Vec<DomainId> =
            evidence.deciding_nodes().into_iter().filter_map(|it| assigned[it as usize]).collect();
        let (mut unread, mut ungrouped) = (Vec::<(FileId, DomainId)>::new(), Vec::new());
        for file in evidence.unread_files() {
            // A few scripts that stand for the whole root say nothing of the code around them.
            let found = cover.find(evidence.repo.path(file));
            match found.filter(|(path, _)| !path.is_empty() || own.is_empty()) {
                Some((_, domain)) => unread.push((file, domain)),
                None => ungrouped.push(file),
            }
        }
        let mut is_alive = vec![false; plan.len()];
        for innermost in own.iter().copied().chain(unread.iter().map(|&(_, domain)| domain)) {
            std::iter::successors(Some(innermost), |&id| parents[id])
                .for_each(|id| is_alive[id] = true);
        }
        let mut order: Vec<DomainId> = (0..plan.len()).filter(|&id| is_alive[id]).collect();
        order.first()?;
        let level = |id| std::iter::successors(Some(id), |&id| parents[id]).count();
        order.sort_by_key(|&id| (level(id), &plan[id].name));
        let new_id = |old: Option<DomainId>| order.iter().position(|&id| Some(id) == old);
        let list = order
            .iter()
            .map(|&id| Domain { name: plan[id].name.clone(), parent: new_id(parents[id]) });
        let assigned = assigned.into_iter().map(new_id).collect();
        let mut domains = attach::complete(evidence, list.collect(), assigned);
        domains
            .unread
            .extend(unread.iter().filter_map(|&(file, id)| Some((file, new_id(Some(id))?))));
        domains.group_unread(evidence, ungrouped);
        Some(domains)
    }

    /// The grouping in few paths: a folder stands for its files where they are all one domain's.
    pub fn plan(&self, evidence: Evidence<'_>) -> Vec<PlannedDomain> {
        let repo = evidence.repo;
        let read = (0..).zip(&self.domain_of).map(|(node, &domain)| (repo.file_of(node), domain));
        let mut files: Vec<(FileId, DomainId)> = read.chain(self.unread.iter().copied()).collect();
        files.sort_unstable();
        let mut sole_domain: FxHashMap<&str, Option<DomainId>> = FxHashMap::default();
        for &(file, domain) in &files {
            for folder in paths::ancestors(paths::parent(repo.path(file))) {
                sole_domain.entry(folder).or_insert(Some(domain)).take_if(|sole| *sole != domain);
            }
        }
        let outermost = |&(file, _): &(FileId, DomainId)| {
            let folders = paths::ancestors(paths::parent(repo.path(file)));
            folders.take_while(|folder| sole_domain[folder].is_some()).last()
        };
        let planned = |domain: &Domain| PlannedDomain {
            name: domain.name.clone(),
            parent: domain.parent.map(|parent| self.list[parent].name.clone()),
            paths: Vec::new(),
        };
        let mut plan: Vec<PlannedDomain> = self.list.iter().map(planned).collect();
        for run in files.chunk_by(|a, b| outermost(a).is_some() && outermost(a) == outermost(b)) {
            let (first, domain) = run[0];
            let folders = run.iter().map(|&(file, _)| paths::parent(repo.path(file)));
            let innermost = folders.reduce(paths::common_folder).unwrap_or_default();
            // No domain may claim code that was out of sight when it was found.
            let hides_code = |folder: &str| {
                folder != innermost && repo.out_of_sight(&paths::child(folder, "")).is_some()
            };
            plan[domain].paths.push(match outermost(&run[0]) {
                Some(folder) if hides_code(folder) => format!("{innermost}/"),
                Some(folder) => format!("{folder}/"),
                None => repo.path(first).to_owned(),
            });
        }
        plan
    }
}

/// The project's own files that a plan does not cover.
pub fn unplanned(evidence: Evidence<'_>, plan: &[PlannedDomain]) -> Vec<Node> {
    let assigned = Cover::of(plan).assignment(evidence);
    let nodes = evidence.deciding_nodes().into_iter();
    nodes.filter(|&node| assigned[node as usize].is_none()).collect()
}

/// Whether a path of the plan covers a file.
pub fn covered(plan: &[PlannedDomain]) -> impl Fn(&str) -> bool {
    let cover = Cover::of(plan);
    move |path| cover.find(path).is_some()
}

/// The domains of a fresh grouping whose files are mostly, and at least `fewest`, new to the plan.
pub fn for_newcomers(
    evidence: Evidence<'_>,
    plan: &[PlannedDomain],
    fewest: usize,
) -> Vec<PlannedDomain> {
    let newcomers = unplanned(evidence, plan);
    if newcomers.len() < fewest {
        return Vec::new();
    }
    let (fresh, own, is_covered) =
        (Domains::find(evidence), evidence.deciding_nodes(), covered(plan));
    let paths = evidence.repo.sources().map(|(file, _)| evidence.repo.path(file));
    let new_paths: Vec<&str> = paths.filter(|path| !is_covered(path)).collect();
    let (mut added, mut names) =
        (Vec::<PlannedDomain>::new(), FxHashMap::<DomainId, String>::default());
    for (id, (mut domain, members)) in
        fresh.plan(evidence).into_iter().zip(fresh.members()).enumerate()
    {
        let count =
            |among: &[Node]| members.iter().filter(|it| among.binary_search(it).is_ok()).count();
        if count(&newcomers) < fewest || 2 * count(&newcomers) <= count(&own) {
            continue;
        }
        domain.paths.retain(|path| {
            let first = new_paths.get(new_paths.partition_point(|new| new < &path.as_str()));
            path == "/"
                || first.is_some_and(|new| paths::below(path.trim_end_matches('/'), new).is_some())
        });
        let is_stored = |name: &String| plan.iter().any(|stored| stored.name == *name);
        let new_parent = fresh.list[id].parent.and_then(|parent| names.get(&parent)).cloned();
        domain.parent = new_parent.or(domain.parent.filter(is_stored));
        domain.name =
            free_name([domain.name], plan.iter().chain(&added).map(|it| it.name.as_str()));
        names.insert(id, domain.name.clone());
        added.push(domain);
    }
    added
}

/// The position in a plan of the domain that each path is given to.
struct Cover<'a>(FxHashMap<&'a str, DomainId>);

impl<'a> Cover<'a> {
    fn of(plan: &'a [PlannedDomain]) -> Cover<'a> {
        let paths = plan.iter().enumerate().flat_map(|(id, domain)| {
            domain.paths.iter().map(move |path| (path.trim_end_matches('/'), id))
        });
        Cover(paths.collect())
    }

    /// The longest path that covers a file, and its domain.
    fn find<'path>(&self, path: &'path str) -> Option<(&'path str, DomainId)> {
        paths::ancestors(path).find_map(|outer| Some((outer, *self.0.get(outer)?)))
    }

    /// By node.
    fn assignment(&self, evidence: Evidence<'_>) -> Vec<Option<DomainId>> {
        let nodes = 0..evidence.repo.source_count() as Node;
        nodes.map(|node| Some(self.find(evidence.path(node))?.1)).collect()
    }
}

/// Each domain's parent. People can edit the plan, so a parent may be missing or form a loop.
fn parents_of(plan: &[PlannedDomain]) -> Vec<Option<DomainId>> {
    let mut parents = vec![None; plan.len()];
    for (id, domain) in plan.iter().enumerate() {
        let parent = plan.iter().position(|other| Some(&other.name) == domain.parent.as_ref());
        if std::iter::successors(parent, |&it| parents[it]).all(|ancestor| ancestor != id) {
            parents[id] = parent;
        }
    }
    parents
}
