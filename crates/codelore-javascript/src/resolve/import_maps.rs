//! Deno's import maps.

use codelore_facts::{FileId, Project, paths};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::packages::{is_deno_manifest, read_json};

/// By the folder of the `deno.json` that has or names each.
#[derive(Default)]
pub(super) struct ImportMaps<'a> {
    by_folder: FxHashMap<&'a str, ImportMap<'a>>,
    pub(super) problems: Vec<(FileId, String)>,
}

struct ImportMap<'a> {
    /// What its paths start at.
    folder: &'a str,
    json: Json,
}

pub(super) enum Mapped {
    /// In the repository.
    Path(String),
    /// Such as `jsr:@std/path@1/join`.
    Address(String),
}

impl<'a> ImportMaps<'a> {
    pub(super) fn new(project: &Project<'a>) -> ImportMaps<'a> {
        let mut maps = ImportMaps::default();
        for (manifest, file) in project.files().filter(|(_, file)| is_deno_manifest(file.path)) {
            // What is wrong with the manifest itself is told with the packages.
            let Ok(json) = read_json(project, manifest) else { continue };
            let home = paths::parent(file.path);
            let named = json["importMap"].as_str().filter(|_| json["imports"].is_null());
            let map = match named.and_then(|path| project.file_at(&paths::join(home, path)?)) {
                Some(other) => read_json(project, other)
                    .map(|json| ImportMap { folder: paths::parent(project.path(other)), json })
                    .map_err(|problem| maps.problems.push((other, problem)))
                    .ok(),
                None => Some(ImportMap { folder: home, json }),
            };
            maps.by_folder.extend(map.map(|map| (home, map)));
        }
        maps
    }

    /// A member of a workspace has its own map, and then that of the root.
    pub(super) fn find(&self, importer: &str, specifier: &str) -> Option<Mapped> {
        if self.by_folder.is_empty() {
            return None;
        }
        let mut maps = paths::ancestors(importer).filter_map(|folder| self.by_folder.get(folder));
        maps.find_map(|map| map.find(importer, specifier))
    }
}

impl ImportMap<'_> {
    fn find(&self, importer: &str, specifier: &str) -> Option<Mapped> {
        let holds_importer = |(scope, _): &(&String, &Json)| {
            paths::join(self.folder, scope).is_some_and(|it| paths::below(&it, importer).is_some())
        };
        let scopes = self.json["scopes"].as_object().into_iter().flatten();
        let mut scopes: Vec<_> = scopes.filter(holds_importer).collect();
        scopes.sort_by_key(|(scope, _)| std::cmp::Reverse(scope.len()));
        let mut tables = scopes.into_iter().map(|(_, table)| table).chain([&self.json["imports"]]);
        let target = tables.find_map(|table| replaced(table, specifier))?;
        match target.starts_with(['.', '/']) {
            true => paths::join(self.folder, &target).map(Mapped::Path),
            false => Some(Mapped::Address(target)),
        }
    }
}

/// The longest key wins. One that ends in `/` is a prefix, and so is the name of a package.
fn replaced(table: &Json, specifier: &str) -> Option<String> {
    let fitting = table.as_object()?.iter().filter_map(|(key, target)| {
        let (rest, target) = (specifier.strip_prefix(key.as_str())?, target.as_str()?);
        let is_package = target.starts_with("npm:") || target.starts_with("jsr:");
        let fits = rest.is_empty() || key.ends_with('/') || is_package && rest.starts_with('/');
        fits.then_some((target, rest))
    });
    fitting.min_by_key(|(_, rest)| rest.len()).map(|(target, rest)| format!("{target}{rest}"))
}
