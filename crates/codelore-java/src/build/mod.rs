//! The modules that Maven and Gradle declare, and the source sets in them.

mod gradle;
mod maven;
mod source_sets;

use codelore_facts::{FileId, Package, Project, paths};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub(super) use source_sets::{Distance, SourceSets};

/// What the manifests of a repository say.
#[derive(Default)]
pub(super) struct Build<'a> {
    modules: Vec<Module<'a>>,
    /// Each class that a manifest starts, with the folder that it must lie in.
    main_classes: Vec<(&'a str, String)>,
    pub(super) problems: Vec<(FileId, String)>,
}

/// A Maven module or a Gradle project.
#[derive(Default)]
struct Module<'a> {
    folder: &'a str,
    manifest: Option<FileId>,
    name: String,
    description: Option<String>,
    group: Option<String>,
    /// What other modules call it besides `name`: its Gradle path.
    alias: Option<String>,
    /// Its dependencies and its parent, from the repository or not.
    dependencies: Vec<Dependency>,
    main_classes: Vec<String>,
}

struct Dependency {
    group: Option<String>,
    name: String,
}

impl<'a> Build<'a> {
    pub(super) fn read(project: &Project<'a>) -> Build<'a> {
        let is_manifest = |path: &str| {
            matches!(paths::file_name(path), "pom.xml" | "MANIFEST.MF") || gradle::is_script(path)
        };
        let files: Vec<_> = project.files().filter(|(_, file)| is_manifest(file.path)).collect();
        let read = |&(id, _): &(FileId, _)| {
            Some(Manifest::parse(id, project.path(id), &project.read(id)?))
        };
        let mut build = Build::default();
        let mut scripts = Vec::new();
        for manifest in files.par_iter().filter_map(read).collect::<Vec<_>>() {
            match manifest {
                Manifest::Maven(module) => build.modules.push(module),
                Manifest::Gradle(script) => scripts.push(script),
                Manifest::Jar(main_class) => build.main_classes.extend(main_class),
                Manifest::Broken(file, problem) => build.problems.push((file, problem)),
            }
        }
        build.modules.extend(gradle::modules(project, scripts));
        build.merge_modules_of_one_folder();
        build
    }

    /// Where a folder has both builds, Maven's names it and both give its dependencies.
    fn merge_modules_of_one_folder(&mut self) {
        self.modules.sort_by_key(|module| module.folder);
        self.modules.dedup_by(|later, kept| {
            let is_same = later.folder == kept.folder;
            if is_same {
                kept.alias = later.alias.take();
                kept.dependencies.append(&mut later.dependencies);
                kept.main_classes.append(&mut later.main_classes);
            }
            is_same
        });
        for module in &mut self.modules {
            self.main_classes.extend(module.main_classes.drain(..).map(|it| (module.folder, it)));
        }
    }

    pub(super) fn packages(&self) -> Vec<Package> {
        let package = |module: &Module<'_>| {
            let name = module.name.clone();
            // Text with a variable in it is not what its author meant people to read.
            let description = module.description.clone().filter(|text| !text.contains("${"));
            let manifest = module.manifest.filter(|_| !name.is_empty())?;
            Some(Package { manifest, name, description })
        };
        self.modules.iter().filter_map(package).collect()
    }

    /// The folders and names of the classes that manifests start.
    pub(super) fn main_classes(&self) -> &[(&'a str, String)] {
        &self.main_classes
    }

    /// For each module, the modules that it depends on and the groups of its other dependencies.
    fn resolve_dependencies(&self) -> Vec<(Vec<usize>, Vec<String>)> {
        let mut by_name: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (index, module) in self.modules.iter().enumerate() {
            for name in module.alias.iter().chain([&module.name]) {
                by_name.entry(plain(name)).or_default().push(index);
            }
        }
        let resolve = |module: &Module<'_>| {
            let (mut inside, mut outside) = (Vec::new(), Vec::new());
            for Dependency { group, name } in &module.dependencies {
                let namesakes = by_name.get(&plain(name)).into_iter().flatten().copied();
                let fitting = namesakes.filter(|&other| {
                    let theirs = &self.modules[other].group;
                    group.is_none() || theirs.is_none() || group == theirs
                });
                let shared = |&other: &usize| {
                    paths::common_folder(module.folder, self.modules[other].folder).len()
                };
                match fitting.rev().max_by_key(shared) {
                    Some(other) => inside.push(other),
                    None => outside.extend(group.clone()),
                }
            }
            (inside, outside)
        };
        self.modules.par_iter().map(resolve).collect()
    }
}

enum Manifest<'a> {
    Maven(Module<'a>),
    Gradle(gradle::Script<'a>),
    Jar(Option<(&'a str, String)>),
    Broken(FileId, String),
}

impl<'a> Manifest<'a> {
    fn parse(file: FileId, path: &'a str, text: &str) -> Manifest<'a> {
        match paths::file_name(path) {
            "pom.xml" => match maven::module(text) {
                Ok(module) => Manifest::Maven(Module {
                    folder: paths::parent(path),
                    manifest: Some(file),
                    ..module
                }),
                Err(problem) => Manifest::Broken(file, problem),
            },
            "MANIFEST.MF" => {
                // A line that starts with a space continues the one before it.
                let text = text.replace("\n ", "");
                let class = text.lines().find_map(|line| line.strip_prefix("Main-Class:"));
                let folder = source_sets::conventional_module(path);
                let folder = folder.unwrap_or_else(|| paths::parent(paths::parent(path)));
                Manifest::Jar(class.map(|class| (folder, class.trim().to_owned())))
            }
            _ => Manifest::Gradle(gradle::Script::parse(file, path, text)),
        }
    }
}

/// Gradle calls one project both `:data:user-store` and `projects.data.userStore`.
fn plain(name: &str) -> String {
    name.chars().filter(|it| it.is_alphanumeric()).map(|it| it.to_ascii_lowercase()).collect()
}
