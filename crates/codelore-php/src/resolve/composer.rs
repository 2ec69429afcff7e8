//! What the `composer.json` files declare.

use codelore_facts::{EntryKind, EntryPoint, FileId, Package, Project, paths};
use serde_json::Value;

#[derive(Default)]
pub(super) struct Composer {
    pub(super) packages: Vec<Package>,
    pub(super) entry_points: Vec<EntryPoint>,
    pub(super) problems: Vec<(FileId, String)>,
    /// Each namespace of `psr-4`, with its final backslash, and a folder that holds it.
    roots: Vec<(String, String)>,
}

impl Composer {
    pub(super) fn read(project: &Project<'_>) -> Composer {
        let mut composer = Composer::default();
        for manifest in project.files_named("composer.json") {
            match serde_json::from_str(&project.read(manifest).unwrap_or_default()) {
                Ok(json) => composer.add(project, manifest, &json),
                Err(error) => composer.problems.push((manifest, error.to_string())),
            }
        }
        composer
    }

    /// Whether the autoloader looks for a class at this path.
    pub(super) fn loads(&self, class: &str, path: &str) -> bool {
        self.places(class).any(|place| place == path)
    }

    /// Whether the folder is there in which the autoloader would look. Other packages may share a namespace.
    pub(super) fn should_have(&self, project: &Project<'_>, class: &str) -> bool {
        class.contains('\\')
            && self.places(class).any(|place| project.is_folder(paths::parent(&place)))
    }

    fn places(&self, class: &str) -> impl Iterator<Item = String> {
        self.roots.iter().filter_map(move |(namespace, folder)| {
            Some(paths::child(
                folder,
                &format!("{}.php", class.strip_prefix(namespace)?.replace('\\', "/")),
            ))
        })
    }

    fn add(&mut self, project: &Project<'_>, manifest: FileId, json: &Value) {
        let text = |key: &str| json[key].as_str().map(str::to_owned);
        let paths_in = |value: &Value| -> Vec<String> {
            let listed = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            let folder = paths::parent(project.path(manifest));
            listed
                .iter()
                .filter_map(|it| paths::join(folder, it.as_str()?.trim_end_matches('/')))
                .collect()
        };
        self.packages.extend(text("name").map(|name| Package {
            manifest,
            name,
            description: text("description"),
        }));
        for (namespace, folders) in ["autoload", "autoload-dev"]
            .iter()
            .filter_map(|it| json[it]["psr-4"].as_object())
            .flatten()
        {
            self.roots
                .extend(paths_in(folders).into_iter().map(|folder| (namespace.clone(), folder)));
        }
        for path in paths_in(&json["bin"]) {
            let name = Some(paths::stem(&path).to_owned());
            let file = project.file_at(&path).filter(|&file| project.is_source(file));
            self.entry_points.extend(file.map(|file| EntryPoint {
                file,
                kind: EntryKind::Program,
                name,
            }));
        }
    }
}
