//! Gives each group a distinct name that the code itself uses.

use std::collections::BTreeMap;

use codelore_lang::paths;
use rustc_hash::FxHashSet;

use super::Evidence;
use super::split::{Group, Shape};
use crate::words;

/// Whether a folder only says where code is kept.
pub(super) fn is_bland(folder: &str) -> bool {
    const NAMES: &[&str] =
        &["", "src", "source", "sources", "lib", "pkg", "packages", "crates", "apps"];
    // Inside of `src`, a `lib` is one part among others.
    NAMES.contains(&paths::file_name(folder))
        && !(folder == "src/lib" || folder.ends_with("/src/lib"))
        || ["src/main", "main/java"].iter().any(|it| folder.ends_with(it))
}

/// One name for each group. A child's name starts with its parent's, as in `db/models`.
pub(super) fn names(evidence: Evidence<'_>, groups: &[Group]) -> Vec<String> {
    let level =
        |group: &Group| std::iter::successors(group.parent, |&it| groups[it].parent).count();
    let mut order: Vec<usize> = (0..groups.len()).collect();
    // A folder has the first claim to its own name.
    order.sort_by_key(|&index| (level(&groups[index]), groups[index].shape != Shape::Folder));
    let mut taken = FxHashSet::default();
    let mut names = vec![String::new(); groups.len()];
    for index in order {
        let context = groups[index].context.as_deref().filter(|_| groups[index].parent.is_none());
        let context = context.filter(|it| !is_bland(it)).map(paths::file_name);
        let parent = groups[index].parent.map_or(context.unwrap_or(""), |parent| &names[parent]);
        let own = candidates(evidence, &groups[index]).into_iter();
        let repeats_parent =
            |name: &str| words::normalized(name).eq(words::normalized(paths::file_name(parent)));
        let own = own.filter(|name| !repeats_parent(name));
        let candidates: Vec<String> = own.map(|name| paths::child(parent, &name)).collect();
        let first = candidates.first().map_or(parent, String::as_str).to_owned();
        let mut all = candidates.into_iter().chain((2..).map(|number| format!("{first} {number}")));
        names[index] = all.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
    }
    names
}

/// The first of `wishes` that is not taken, or else the first with a number.
pub(super) fn free_name<'a, const N: usize>(
    wishes: [String; N],
    taken: impl Iterator<Item = &'a str> + Clone,
) -> String {
    let numbered = (2..).map(|number| format!("{} {number}", wishes[0]));
    let mut names = wishes.iter().filter(|name| !name.is_empty()).cloned().chain(numbered);
    names.find(|name| !taken.clone().any(|it| it.eq_ignore_ascii_case(name))).unwrap_or_default()
}

/// Names for a group, the best first.
fn candidates(evidence: Evidence<'_>, group: &Group) -> Vec<String> {
    let parts = parts_by_importance(evidence, group);
    let is_one_subfolder = group.shape == Shape::Rest && parts.len() == 1 && parts[0].is_folder;
    let mut names = match group.shape {
        Shape::Cluster => common_word(&parts).into_iter().collect(),
        _ if is_one_subfolder => Vec::new(),
        Shape::Rest if paths::file_name(&group.folder) == "internal" => {
            folder_names(evidence, paths::parent(&group.folder))
        }
        _ => folder_names(evidence, &group.folder),
    };
    for part in parts.iter().take(8) {
        let source = evidence.repo.file_at(part.path).and_then(|file| evidence.repo.source(file));
        if part.is_folder {
            names.extend(folder_names(evidence, part.path));
        } else if !source.is_some_and(|source| source.language.is_folder_index(part.path)) {
            names.extend(qualified(part.name_path()));
        }
    }
    names.extend(parts.first().map(|part| paths::stem(part.path).to_owned()));
    names
}

/// A folder's name, and then longer ones with the folders around it. A bland folder goes by the
/// name of its package.
fn folder_names(evidence: Evidence<'_>, folder: &str) -> Vec<String> {
    let repo = evidence.repo;
    for outer in paths::ancestors(folder) {
        if !is_bland(outer) {
            return qualified(outer);
        }
        let mut packages = repo.packages().iter();
        if let Some(package) = packages.find(|it| paths::parent(repo.path(it.manifest)) == outer) {
            return vec![package.short_name().to_owned()];
        }
    }
    Vec::new()
}

/// `c`, `b/c` and `a/b/c`, for `a/src/b/c`.
fn qualified(path: &str) -> Vec<String> {
    let (outer, name) = (paths::parent(path), paths::file_name(path));
    let mut names = vec![name.to_owned()];
    for part in paths::ancestors(outer).filter(|it| !is_bland(it)).map(paths::file_name) {
        names.push(format!("{part}/{}", names[names.len() - 1]));
    }
    names
}

/// A subfolder or loose file of a group's folder.
struct Part<'a> {
    path: &'a str,
    is_folder: bool,
    importance: f64,
}

impl Part<'_> {
    /// The path without any extension.
    fn name_path(&self) -> &str {
        let name = paths::file_name(self.path);
        let dot = name.char_indices().skip(1).find(|it| it.1 == '.').filter(|_| !self.is_folder);
        dot.map_or(self.path, |(dot, _)| &self.path[..self.path.len() - name.len() + dot])
    }
}

fn parts_by_importance<'a>(evidence: Evidence<'a>, group: &Group) -> Vec<Part<'a>> {
    let mut parts: BTreeMap<&str, Part<'a>> = BTreeMap::new();
    for &node in &group.nodes {
        let whole = evidence.path(node);
        let path =
            paths::ancestors(whole).find(|it| paths::parent(it) == group.folder).unwrap_or(whole);
        let part =
            parts.entry(path).or_insert(Part { path, is_folder: path != whole, importance: 0.0 });
        part.importance += evidence.prominence(node);
    }
    let mut parts: Vec<Part<'a>> = parts.into_values().collect();
    parts.sort_by(|a, b| b.importance.total_cmp(&a.importance));
    parts
}

/// A word, or two in a row, that most of the parts have in their names.
fn common_word(parts: &[Part<'_>]) -> Option<String> {
    let mut holders: BTreeMap<&str, (usize, f64)> = BTreeMap::new();
    for part in parts {
        let name = paths::file_name(part.name_path());
        let single: Vec<&str> = words::split(name).collect();
        let joined = single.windows(2).filter_map(|pair| {
            let start = name.find(&pair.concat())?;
            name.get(start..start + pair[0].len() + pair[1].len())
        });
        for word in single.iter().copied().chain(joined) {
            let (count, importance) = holders.entry(word).or_default();
            (*count, *importance) = (*count + 1, *importance + part.importance);
        }
    }
    let total: f64 = parts.iter().map(|part| part.importance).sum();
    let frequent = holders.into_iter().filter(|&(word, (count, importance))| {
        word.len() > 2 && count >= 3 && 2 * count >= parts.len() && importance >= 0.5 * total
    });
    let best = frequent.max_by(|a, b| a.1.1.total_cmp(&b.1.1).then(a.0.len().cmp(&b.0.len())));
    best.map(|(word, _)| word.to_owned())
}
