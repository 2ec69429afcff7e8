//! The projects of a repository: each folder that has a manifest.

use std::collections::BTreeMap;

use codelore_facts::{FileId, Package, Project, paths};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::modules::Modules;
use crate::manifest::{self, Manifest};
use crate::top_name;

/// A `setup.py` that imports none of these is an ordinary module.
const SETUP_LIBRARIES: &[&str] = &["setuptools", "distutils", "skbuild", "numpy", "cx_Freeze"];

pub(super) struct Distributions {
    /// Sorted by folder.
    pub(super) all: Vec<Distribution>,
    pub(super) problems: Vec<(FileId, String)>,
    /// What any manifest or requirements file needs and none provides.
    dependencies: FxHashSet<String>,
}

pub(super) struct Distribution {
    pub(super) folder: String,
    pub(super) manifest: Manifest,
    /// The normalized name, and the file that gives it.
    pub(super) name: Option<(String, FileId)>,
}

impl Distributions {
    pub(super) fn new(project: &Project<'_>, modules: &Modules<'_>) -> Distributions {
        let mut by_folder: BTreeMap<&str, Vec<FileId>> = BTreeMap::new();
        let mut requirement_files = Vec::new();
        for (file, entry) in project.files() {
            if manifest::reader(paths::file_name(entry.path)).is_some()
                || is_setup_script(project, modules, file)
            {
                by_folder.entry(paths::parent(entry.path)).or_default().push(file);
            } else if is_requirements_file(entry.path) {
                requirement_files.push(file);
            }
        }
        let (all, problems): (Vec<_>, Vec<_>) = (by_folder.into_par_iter())
            .map(|(folder, files)| Distribution::read(project, modules, folder, &files))
            .unzip();
        let mut dependencies: FxHashSet<String> = (requirement_files.into_par_iter())
            .filter_map(|file| project.read(file))
            .flat_map_iter(|text| Vec::from_iter(text.lines().filter_map(manifest::required_name)))
            .collect();
        dependencies.extend(all.iter().flat_map(|it| it.manifest.requirements.iter().cloned()));
        for (name, _) in all.iter().filter_map(|it| it.name.as_ref()) {
            dependencies.remove(name);
        }
        Distributions { all, problems: problems.concat(), dependencies }
    }

    /// Whether a top-level name is that of something which is to be installed from elsewhere.
    pub(super) fn is_dependency(&self, name: &str) -> bool {
        let name = manifest::normalized(name);
        // PyYAML is imported as `yaml`, and python-dotenv as `dotenv`.
        ["", "py", "python_"].iter().any(|it| self.dependencies.contains(&format!("{it}{name}")))
    }

    /// Whether a dependency may add `part` to a package, as `acme-cloud-sdk` adds `acme.sdk`.
    pub(super) fn may_provide(&self, part: &str) -> bool {
        self.dependencies.is_empty() || self.dependencies.iter().any(|name| name.contains(part))
    }

    pub(super) fn packages(&self) -> Vec<Package> {
        let package = |it: &Distribution| {
            Some(Package {
                manifest: it.name.as_ref()?.1,
                name: it.manifest.name.clone()?,
                description: it.manifest.description.clone(),
            })
        };
        self.all.iter().filter_map(package).collect()
    }
}

impl Distribution {
    /// `files` are sorted, which puts `pyproject.toml` before `setup.cfg` and `setup.py`.
    fn read(
        project: &Project<'_>,
        modules: &Modules<'_>,
        folder: &str,
        files: &[FileId],
    ) -> (Distribution, Vec<(FileId, String)>) {
        let (mut manifest, mut name, mut problems) = (Manifest::default(), None, Vec::new());
        for &file in files {
            if let Some(setup) = &modules.details(file).setup {
                manifest.absorb(Manifest::clone(setup));
            } else if let Some(read) = manifest::reader(paths::file_name(project.path(file)))
                && let Err(problem) = read(&mut manifest, &project.read(file).unwrap_or_default())
            {
                problems.push((file, problem));
            }
            name = name.or(manifest.name.as_deref().map(|it| (manifest::normalized(it), file)));
        }
        (Distribution { folder: folder.to_owned(), manifest, name }, problems)
    }
}

fn is_setup_script(project: &Project<'_>, modules: &Modules<'_>, file: FileId) -> bool {
    let facts = project.facts(file);
    let mut imported = facts.imports.iter().map(|import| top_name(facts.name(import.specifier)));
    modules.details(file).setup.is_some() && imported.any(|name| SETUP_LIBRARIES.contains(&name))
}

fn is_requirements_file(path: &str) -> bool {
    matches!(paths::extension(path), Some("txt" | "in"))
        && (paths::stem(path).contains("requirements")
            || paths::parent(path).split('/').any(|folder| folder == "requirements"))
}
