//! From an import path to a folder, by `go.mod`, `go.work` and `vendor/`.

use codelore_facts::{FileId, ModuleId, Project, paths};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::manifest::Manifest;
use super::packages::Packages;
use super::standard::{first_element, is_standard};

/// Where an import path leads.
pub(super) enum Target {
    Package(ModuleId),
    External(String),
    Unresolved(String),
}

pub(super) struct Modules<'a> {
    project: &'a Project<'a>,
    /// Keyed by folder.
    modules: FxHashMap<&'a str, Module>,
    workspaces: FxHashMap<&'a str, Workspace>,
    /// The folders of the modules that have each path.
    by_path: FxHashMap<String, Vec<&'a str>>,
    /// The folders that hold a `vendor/`.
    vendoring: FxHashSet<&'a str>,
    /// For a folder with no `go.mod` above it, a root and that root's import path.
    inferred: FxHashMap<&'a str, (&'a str, &'a str)>,
    pub(super) problems: Vec<(FileId, String)>,
}

pub(super) struct Module {
    pub(super) manifest: FileId,
    pub(super) path: String,
    required: Vec<String>,
    replaced: Replacements,
}

struct Workspace {
    members: FxHashSet<String>,
    replaced: Replacements,
}

/// For each replaced module its folder, or none if that is outside the repository.
type Replacements = FxHashMap<String, Option<String>>;

impl<'a> Modules<'a> {
    pub(super) fn new(project: &'a Project<'a>, packages: &Packages<'a>) -> Modules<'a> {
        let is_manifest = |path| matches!(paths::file_name(path), "go.mod" | "go.work");
        let files: Vec<_> = project.files().filter(|(_, file)| is_manifest(file.path)).collect();
        let read = |id| Manifest::parse(&project.read(id).unwrap_or_default());
        let manifests: Vec<Manifest> = files.par_iter().map(|&(id, _)| read(id)).collect();
        let folders = packages.ids().flat_map(|id| paths::ancestors(packages.get(id).folder));
        let mut result = Modules {
            project,
            modules: FxHashMap::default(),
            workspaces: FxHashMap::default(),
            by_path: FxHashMap::default(),
            vendoring: folders
                .filter(|it| paths::file_name(it) == "vendor")
                .map(paths::parent)
                .collect(),
            inferred: FxHashMap::default(),
            problems: Vec::new(),
        };
        for ((id, file), manifest) in files.into_iter().zip(manifests) {
            result.add(id, file.path, manifest);
        }
        result.inferred =
            super::roots::infer_roots(project, packages, |it| result.enclosing(it).is_none());
        result
    }

    fn add(&mut self, id: FileId, path: &'a str, manifest: Manifest) {
        let Manifest { module, required, replaced, used, mut problem } = manifest;
        let folder = paths::parent(path);
        let follow =
            |to: &str| Some(self.project.real_path(&paths::join(folder, to)?).into_owned());
        let replaced = replaced.into_iter().map(|(it, to)| (it, to.and_then(|to| follow(&to))));
        if path.ends_with(".work") {
            let members = used.iter().filter_map(|it| follow(it)).collect();
            self.workspaces.insert(folder, Workspace { members, replaced: replaced.collect() });
        } else if let Some(name) = module {
            // Some tools leave a dependency's manifest in `vendor/`, where it has no effect.
            if !has_element(folder, "vendor") {
                self.by_path.entry(name.clone()).or_default().push(folder);
                let replaced = replaced.collect();
                self.modules
                    .insert(folder, Module { manifest: id, path: name, required, replaced });
            }
        } else if !required.is_empty() {
            // An empty `go.mod` is the usual way to keep a folder out of a module's archive.
            problem.get_or_insert_with(|| "there is no `module` line".to_owned());
        }
        self.problems.extend(problem.map(|problem| (id, problem)));
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (&'a str, &Module)> {
        self.modules.iter().map(|(&folder, module)| (folder, module))
    }

    /// The module that a folder is part of, with its own folder.
    pub(super) fn enclosing(&self, folder: &str) -> Option<(&'a str, &Module)> {
        let (root, module) =
            paths::ancestors(folder).find_map(|it| self.modules.get_key_value(it))?;
        Some((root, module))
    }

    /// The folder of the module, declared or inferred, that a folder is part of.
    pub(super) fn root_of(&self, folder: &str) -> &'a str {
        let inferred = || self.inferred.get(folder).map_or("", |&(root, _)| root);
        self.enclosing(folder).map_or_else(inferred, |(root, _)| root)
    }

    /// Where `import` leads from a file in `folder`.
    pub(super) fn resolve(&self, packages: &Packages<'_>, folder: &str, import: &str) -> Target {
        let search =
            Search { modules: self, packages, folder, import, own: self.enclosing(folder) };
        if matches!(first_element(import), "." | "..") {
            return match paths::join(folder, import) {
                Some(target) => {
                    search.at(&target).map_or_else(|| missing(&target), Target::Package)
                }
                None => Target::Unresolved("it leads out of the repository".to_owned()),
            };
        }
        let found = search.in_standard_source().or_else(|| search.in_vendor_or_build_list());
        match found.or_else(|| search.in_nearest_module()) {
            Some(package) => Target::Package(package),
            None => search.elsewhere(),
        }
    }
}

/// The search for one import of one folder.
struct Search<'s, 'a> {
    modules: &'s Modules<'a>,
    packages: &'s Packages<'s>,
    folder: &'s str,
    import: &'s str,
    own: Option<(&'a str, &'s Module)>,
}

impl<'s> Search<'s, '_> {
    /// The standard library's own source is a module whose name is no part of its import paths.
    fn in_standard_source(&self) -> Option<ModuleId> {
        let root = paths::ancestors(self.folder)
            .take_while(|_| self.modules.by_path.contains_key("std"))
            .find(|&it| self.modules.modules.get(it).is_some_and(|module| module.path == "std"))?;
        self.in_module(root, self.import)
    }

    fn in_vendor_or_build_list(&self) -> Option<ModuleId> {
        let listed = splits(self.import).find_map(|(module, rest)| {
            // The folders of a GOPATH come after the standard library.
            let is_hidden = module.is_empty() && is_standard(self.import);
            let root = self.listed_folder(module).filter(|_| !is_hidden)?;
            self.in_module(root, rest)
        });
        listed.or_else(|| {
            let top = self.workspace().map(|it| it.0).or(self.own.map(|it| it.0)).unwrap_or("");
            paths::ancestors(self.folder)
                .take_while(|it| it.len() >= top.len())
                .filter(|it| self.modules.vendoring.contains(it))
                .find_map(|it| self.at(&paths::child(it, &format!("vendor/{}", self.import))))
        })
    }

    /// A module that the build does not list is still the same project's code: its `go.work` is
    /// often left uncommitted, or it is required by its last release.
    fn in_nearest_module(&self) -> Option<ModuleId> {
        if is_standard(self.import) {
            return None;
        }
        splits(self.import).find_map(|(module, rest)| {
            if self.listed_folder(module).is_some() || self.replacement(module).is_some() {
                return None;
            }
            let shared = |root: &str| paths::common_folder(self.folder, root).len();
            let roots = self.modules.by_path.get(module)?.iter().copied();
            let roots = roots.filter(|root| !has_element(&root[shared(root)..], "testdata"));
            let nearest = roots.clone().map(shared).max()?;
            let mut roots = roots.filter(|root| shared(root) == nearest);
            self.in_module(roots.next().filter(|_| roots.next().is_none())?, rest)
        })
    }

    /// What an import is, once it is known not to be in the repository.
    fn elsewhere(&self) -> Target {
        let import = self.import;
        if import == "C" || is_standard(import) {
            return Target::External(import.to_owned());
        }
        for (module, rest) in splits(import) {
            if let Some(root) = self.listed_folder(module).filter(|_| !module.is_empty()) {
                return missing(&paths::join(root, rest).unwrap_or_default());
            }
            let requires = |own: &Module| own.required.binary_search_by(|it| (**it).cmp(module));
            if self.own.is_some_and(|(_, own)| requires(own).is_ok())
                || self.replacement(module).is_some()
            {
                return Target::External(module.to_owned());
            }
        }
        if first_element(import).contains('.') {
            return Target::External(likely_module(import).to_owned());
        }
        Target::Unresolved(
            "it is not a standard package, and no go.mod here declares it".to_owned(),
        )
    }

    /// The folder of a module that the build takes from the repository.
    fn listed_folder(&self, module: &str) -> Option<&'s str> {
        let Some((root, own)) = self.own else {
            let &(root, path) = self.modules.inferred.get(self.folder)?;
            return (path == module).then_some(root);
        };
        if own.path == module {
            return Some(root);
        }
        let member = self.modules.by_path.get(module).and_then(|roots| {
            let (_, workspace) = self.workspace()?;
            roots.iter().copied().find(|&root| workspace.members.contains(root))
        });
        member.or_else(|| self.replacement(module)?.as_deref())
    }

    fn replacement(&self, module: &str) -> Option<&'s Option<String>> {
        let shared = self.workspace().and_then(|(_, workspace)| workspace.replaced.get(module));
        shared.or_else(|| self.own?.1.replaced.get(module))
    }

    /// The nearest workspace above the importing module, if it uses that module.
    fn workspace(&self) -> Option<(&'s str, &'s Workspace)> {
        let workspaces = &self.modules.workspaces;
        let (root, _) = self.own.filter(|_| !workspaces.is_empty())?;
        let (folder, workspace) =
            paths::ancestors(root).find_map(|it| workspaces.get_key_value(it))?;
        workspace.members.contains(root).then_some((folder, workspace))
    }

    /// The package at `rest` below a module's folder, unless a nested module has it.
    fn in_module(&self, root: &str, rest: &str) -> Option<ModuleId> {
        let folder = paths::join(root, rest)?;
        let package = self.at(&folder)?;
        let owner = self.modules.enclosing(&folder);
        owner.is_none_or(|(owner, _)| owner.len() <= root.len()).then_some(package)
    }

    fn at(&self, folder: &str) -> Option<ModuleId> {
        self.packages.in_folder(&self.modules.project.real_path(folder))
    }
}

fn missing(folder: &str) -> Target {
    let folder = if folder.is_empty() { "." } else { folder };
    Target::Unresolved(format!("its module has no Go package in {folder}; is it generated?"))
}

/// Each way to read an import path as a module and a folder in it, the longest module first.
pub(super) fn splits(import: &str) -> impl Iterator<Item = (&str, &str)> {
    /// No folder lies deeper, and each split of a longer path would be hashed.
    const MOST_ELEMENTS: usize = 64;
    let modules = paths::ancestors(import).take(MOST_ELEMENTS);
    modules.map(|module| (module, paths::below(module, import).unwrap_or_default()))
}

/// The module of a package that no manifest lists. Code hosts name one by owner and project.
fn likely_module(import: &str) -> &str {
    let end = import.match_indices('/').nth(2).filter(|_| is_code_host(first_element(import)));
    end.map_or(import, |(end, _)| &import[..end])
}

pub(super) fn is_code_host(host: &str) -> bool {
    ["github.com", "gitlab.com", "bitbucket.org", "codeberg.org", "golang.org"].contains(&host)
}

pub(super) fn has_element(path: &str, element: &str) -> bool {
    path.split('/').any(|it| it == element)
}
