//! The import path of a tree that has no `go.mod`: a GOPATH, or a folder inside a project.
//!
//! An import is evidence that a root has some path if the rest of it names a folder below that
//! root, and the package there declares every name that the file takes from the import.

use std::cmp::Reverse;

use codelore_facts::{FileId, ModuleId, Project, Term, paths};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::modules::{has_element, is_code_host, splits};
use super::packages::Packages;
use super::standard::{first_element, is_standard};

/// A root, its import path, and the package that an import reaches that way.
type Evidence<'a> = (&'a str, &'a str, ModuleId);

/// For each folder that `lacks_module`, the root and import path that explain the most packages.
pub(super) fn infer_roots<'a>(
    project: &'a Project<'a>,
    packages: &Packages<'a>,
    lacks_module: impl Fn(&str) -> bool,
) -> FxHashMap<&'a str, (&'a str, &'a str)> {
    let loose = packages.ids().map(|id| packages.get(id)).filter(|it| lacks_module(it.folder));
    let loose: Vec<_> = loose.collect();
    let files = loose.par_iter().filter(|it| !has_element(it.folder, "vendor"));
    let mut evidence: Vec<Evidence<'a>> = (files.flat_map_iter(|package| &package.files))
        .flat_map_iter(|&file| evidence_in(project, packages, file))
        .collect();
    evidence.par_sort_unstable();
    evidence.dedup();
    let mut best: FxHashMap<&str, (usize, &str)> = FxHashMap::default();
    for group in evidence.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (root, path, _) = group[0];
        let known = best.entry(root).or_default();
        *known = (*known).max((group.len(), path));
    }
    let root_of = |folder: &'a str| {
        let roots = paths::ancestors(folder).filter_map(|root| Some((root, *best.get(root)?)));
        let (root, (_, path)) =
            roots.max_by_key(|&(root, (count, _))| (count, Reverse(root.len())))?;
        Some((folder, (root, path)))
    };
    loose.iter().filter_map(|package| root_of(package.folder)).collect()
}

fn evidence_in<'a>(
    project: &'a Project<'a>,
    packages: &Packages<'a>,
    file: FileId,
) -> Vec<Evidence<'a>> {
    let facts = project.facts(file);
    let mut taken: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    for term in facts.terms() {
        if let Term::Member { of, name, .. } = term
            && let Term::Name { name: qualifier, .. } = facts.term(of)
        {
            taken.entry(facts.name(qualifier)).or_default().push(facts.name(name));
        }
    }
    let own = packages.file(file);
    let mut evidence = Vec::new();
    let imports: FxHashSet<_> = facts.imports.iter().map(|it| (it.specifier, it.local)).collect();
    for (specifier, local) in imports {
        let written = facts.name(specifier);
        if is_standard(written) || written.starts_with('.') {
            continue;
        }
        for (path, rest) in splits(written).filter(|&(path, _)| may_be_root(path)) {
            for root in paths::ancestors(own.folder) {
                let folder = paths::join(root, rest);
                let Some(id) = folder.and_then(|it| packages.in_folder(&it)) else { continue };
                let package = packages.get(id);
                let local = local.map_or(package.name, |local| facts.name(local));
                let has_all = |names: &Vec<&str>| {
                    names.iter().all(|name| !package.items_named(name).is_empty())
                };
                if id != own.package && taken.get(local).is_some_and(has_all) {
                    evidence.push((root, path, id));
                }
            }
        }
    }
    evidence
}

/// A host alone, or an owner on a code host, is no project: `github.com/pkg/errors` says nothing
/// about a folder named `errors`.
fn may_be_root(path: &str) -> bool {
    let elements = path.split('/').count();
    match first_element(path) {
        host if is_code_host(host) => elements >= 3,
        host => elements >= 2 || !host.contains('.'),
    }
}
