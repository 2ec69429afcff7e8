//! The aliases and roots of bundlers: those that are configured, and those that are built in.

use codelore_facts::{FileId, Project, paths};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::glob::strings;
use super::nuxt::Layers;
use super::packages::{Packages, read_json};
use crate::{Alias, Details};

/// A dependency, and an alias that it brings with its path in the package.
const BUILT_IN: [(&str, &str, &str); 3] = [
    ("@docusaurus/core", "@site", ""),
    ("@sveltejs/kit", "$lib", "src/lib"),
    ("@vue/cli-service", "@", "src"),
];

/// Names and paths, by the folder that they hold in. A root has the empty name.
#[derive(Default)]
pub(super) struct Bundlers<'a> {
    aliases: FxHashMap<&'a str, Vec<(String, String)>>,
}

impl<'a> Bundlers<'a> {
    pub(super) fn new(
        project: &Project<'a>,
        packages: &Packages<'a>,
        layers: &Layers<'a>,
        modules: &[(FileId, &Details)],
    ) -> Bundlers<'a> {
        let mut bundlers = Bundlers::default();
        for &(file, details) in modules.iter().filter(|(_, details)| !details.aliases.is_empty()) {
            let folder = paths::parent(project.path(file));
            let root = packages.around(folder).next().map_or(folder, |package| package.folder);
            bundlers.add(root, folder, &details.aliases);
        }
        let is_babel = |path| {
            matches!(paths::file_name(path), ".babelrc" | ".babelrc.json" | "babel.config.json")
        };
        for (id, file) in project.files().filter(|(_, file)| is_babel(file.path)) {
            let (folder, json) = (paths::parent(file.path), read_json(project, id));
            bundlers.add(folder, folder, &of_babel(&json.unwrap_or_default()));
        }
        for package in &packages.all {
            let built_in = BUILT_IN.iter().filter(|(tool, ..)| package.dependency(tool).is_some());
            let mut aliases = of_babel(&package.json["babel"]);
            aliases.extend(built_in.map(|(_, name, path)| Alias::new(name, path, false)));
            bundlers.add(package.folder, package.folder, &aliases);
        }
        for layer in &layers.all {
            bundlers.aliases.entry(layer.root).or_default().extend(layer.aliases());
        }
        bundlers
    }

    fn add(&mut self, root: &'a str, folder: &str, aliases: &[Alias]) {
        for alias in aliases {
            let path = paths::join(if alias.is_beside_file { folder } else { root }, &alias.path);
            let entry = path.map(|path| (alias.name.clone(), path));
            self.aliases.entry(root).or_default().extend(entry);
        }
    }

    /// What the aliases around `folder` make of a specifier.
    pub(super) fn aliased(&self, folder: &str, specifier: &str) -> Vec<String> {
        let aliases = self.around(folder).filter(|(name, _)| !name.is_empty());
        aliases
            .filter_map(|(name, path)| paths::join(path, paths::below(name, specifier)?))
            .collect()
    }

    /// Where the roots around `folder` would have it.
    pub(super) fn rooted(&self, folder: &str, specifier: &str) -> Vec<String> {
        let roots = self.around(folder).filter(|(name, _)| name.is_empty());
        roots.filter_map(|(_, root)| paths::join(root, specifier)).collect()
    }

    fn around(&self, folder: &str) -> impl Iterator<Item = &(String, String)> {
        paths::ancestors(folder).filter_map(|folder| self.aliases.get(folder)).flatten()
    }
}

/// The options of `babel-plugin-module-resolver`, for any environment.
fn of_babel(config: &Json) -> Vec<Alias> {
    let environments = config["env"].as_object().into_iter().flat_map(|all| all.values());
    let plugins =
        [config].into_iter().chain(environments).filter_map(|it| it["plugins"].as_array());
    let is_resolver =
        |plugin: &&Json| plugin[0].as_str().is_some_and(|it| it.ends_with("module-resolver"));
    let mut aliases = Vec::new();
    for options in plugins.flatten().filter(is_resolver).map(|plugin| &plugin[1]) {
        let named = options["alias"].as_object().into_iter().flatten();
        let named = named.filter_map(|(name, path)| Some((name.as_str(), path.as_str()?)));
        let roots = strings(&options["root"]).map(|root| ("", root));
        aliases.extend(named.chain(roots).map(|(name, path)| Alias::new(name, path, false)));
    }
    aliases
}
