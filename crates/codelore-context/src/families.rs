//! The things that a project has many of: plugins in folders, heirs of a base, and files in a list.

use std::collections::BTreeMap;

use codelore_graph::Node;
use codelore_index::{Repo, Role};
use codelore_lang::{FileId, Kind, Relation, SymbolId, paths};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::domains::Evidence;

/// Many folders side by side that are laid out alike, and none of which is much of the whole.
pub struct Plugins<'a> {
    pub folder: &'a str,
    /// Each with the project's own files in it.
    pub members: Vec<(&'a str, Vec<Node>)>,
    /// The names of the files that many members have, the commonest first.
    pub usual_files: Vec<&'a str>,
}

/// Types that extend or implement one base, each in a file of its own.
pub struct Heirs {
    pub base: SymbolId,
    pub members: Vec<SymbolId>,
}

/// The files of one folder, which one file takes together and few others use.
pub struct Listed<'a> {
    pub folder: &'a str,
    pub list: FileId,
    pub members: Vec<FileId>,
}

const FEWEST_PLUGINS: usize = 20;
const FEWEST_MEMBERS: usize = 5;

/// None lies inside another.
pub fn plugins(evidence: Evidence<'_>) -> Vec<Plugins<'_>> {
    let mut by_parent: BTreeMap<&str, BTreeMap<&str, Vec<Node>>> = BTreeMap::new();
    for node in evidence.deciding_nodes() {
        for folder in
            paths::ancestors(paths::parent(evidence.path(node))).filter(|it| !it.is_empty())
        {
            by_parent
                .entry(paths::parent(folder))
                .or_default()
                .entry(folder)
                .or_default()
                .push(node);
        }
    }
    let mut found: Vec<Plugins<'_>> = Vec::new();
    for (folder, members) in by_parent {
        let total: usize = members.values().map(Vec::len).sum();
        if folder.is_empty()
            || members.len() < FEWEST_PLUGINS
            || members.values().any(|nodes| 7 * nodes.len() > total)
            || found.iter().any(|outer| paths::below(outer.folder, folder).is_some())
        {
            continue;
        }
        let (counts, members) = (names_in(evidence.repo, folder), Vec::from_iter(members));
        // Every package has an index, so that says nothing of what they are.
        let is_mark = |&(name, count): &(&str, usize)| {
            3 * count >= 2 * members.len()
                && !matches!(paths::stem(name), "__init__" | "index" | "mod")
        };
        if counts.iter().any(is_mark) {
            let usual = counts.into_iter().filter(|&(_, count)| 5 * count >= 2 * members.len());
            found.push(Plugins { folder, usual_files: usual.map(|it| it.0).collect(), members });
        }
    }
    found
}

/// The names of the files in a folder's subfolders, each with its count, the commonest first.
fn names_in<'a>(repo: &'a Repo, folder: &str) -> Vec<(&'a str, usize)> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for file in repo.files_in(folder).filter(|it| paths::parent(paths::parent(&it.path)) == folder)
    {
        *counts.entry(paths::file_name(&file.path)).or_default() += 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts
}

/// By base. Errors and mixins are left out, as nobody adds a feature by one.
pub fn heirs(repo: &Repo) -> Vec<Heirs> {
    let mut by_base: BTreeMap<SymbolId, Vec<SymbolId>> = BTreeMap::new();
    for (file, _) in repo.sources().filter(|(_, source)| source.role == Role::Main) {
        for used in &repo.uses(file).uses {
            let is_heir = matches!(used.relation, Relation::Extends | Relation::Implements);
            let Some(heir) = used.from.filter(|_| is_heir && used.to.file != file) else {
                continue;
            };
            let heir = SymbolId { file, definition: heir };
            // In Rust it is the `impl` block that has the base.
            let heir =
                repo.owner(heir).filter(|_| !repo.definition(heir).kind.is_type()).unwrap_or(heir);
            let is_type =
                |symbol| repo.definition(symbol).kind.is_type() && !repo.definition(symbol).is_test;
            if is_type(heir) && is_type(used.to) {
                by_base.entry(used.to).or_default().push(heir);
            }
        }
    }
    let families = by_base.into_iter().filter_map(|(base, mut members)| {
        members.dedup_by_key(|member| member.file);
        let is_aside =
            ["Error", "Exception", "Mixin"].iter().any(|it| repo.name(base).ends_with(it));
        // Types that only share some fields are no family.
        let has_behaviour = repo.definition(base).kind != Kind::Interface
            || repo
                .symbols_of(base.file)
                .any(|(_, it)| it.parent == Some(base.definition) && it.kind.is_callable());
        (members.len() >= FEWEST_MEMBERS
            && has_behaviour
            && !is_aside
            && repo.role(base.file) == Some(Role::Main))
        .then_some(Heirs { base, members })
    });
    families.collect()
}

/// By folder.
pub fn listed(evidence: Evidence<'_>) -> Vec<Listed<'_>> {
    let (repo, own) = (evidence.repo, evidence.deciding_nodes());
    let is_own: FxHashSet<Node> = own.iter().copied().collect();
    let mut by_folder: BTreeMap<&str, Vec<Node>> = BTreeMap::new();
    for &node in own.iter().filter(|&&node| !repo.is_folder_index(repo.file_of(node))) {
        by_folder.entry(paths::parent(evidence.path(node))).or_default().push(node);
    }
    let family = |(folder, nodes): (_, Vec<Node>)| {
        let mut taken: FxHashMap<Node, Vec<Node>> = FxHashMap::default();
        for &node in &nodes {
            let uses_it = |&&user: &&Node| {
                is_own.contains(&user)
                    && evidence.usage.used_by(user).iter().any(|it| it.file == repo.file_of(node))
            };
            let users: Vec<_> =
                evidence.usage.graph.predecessors(node).iter().filter(uses_it).take(2).collect();
            if let [&only] = users[..] {
                taken.entry(only).or_default().push(node);
            }
        }
        let (list, members) =
            taken.into_iter().max_by_key(|(list, members)| (members.len(), *list))?;
        // A page is made of its components, and a package of its modules, but neither is a list.
        let path = evidence.path(list);
        let is_list = !path.ends_with("sx")
            && !(repo.source(repo.file_of(list))?.language.customs().unwritten.has_markup)(path)
            && !matches!(paths::file_name(folder), "src" | "lib" | "");
        (is_list && members.len() >= FEWEST_MEMBERS && 2 * members.len() > nodes.len()).then(|| {
            Listed {
                folder,
                list: repo.file_of(list),
                members: members.into_iter().map(|node| repo.file_of(node)).collect(),
            }
        })
    };
    by_folder.into_iter().filter_map(family).collect()
}
