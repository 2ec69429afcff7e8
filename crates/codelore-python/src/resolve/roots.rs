//! The folders that may be on `sys.path` when a file runs.

use codelore_facts::{FileId, Import, ModuleId, Project, Takes, Term, paths};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::distributions::{Distribution, Distributions};
use super::modules::Modules;
use crate::{standard_library, top_name};

/// What lies beside a project's packages and is not installed with them.
const NOT_INSTALLED: &[&str] = &[
    "benchmarks",
    "bin",
    "build",
    "conftest",
    "doc",
    "docs",
    "example",
    "examples",
    "noxfile",
    "scripts",
    "setup",
    "tasks",
    "test",
    "testing",
    "tests",
    "tools",
];
/// Namespace packages that projects share do not nest deeper.
pub(super) const MOST_NAMESPACE_DEPTH: usize = 5;

pub(super) struct Roots {
    /// What manifests, `conftest.py` and `__init__.py` add for all files below a folder.
    declared: FxHashMap<ModuleId, Vec<ModuleId>>,
    /// The roots whose contents each distribution installs.
    pub(super) installed: Vec<Vec<ModuleId>>,
    /// The roots that offer a dotted name to the whole repository. It lists top-level names, and
    /// those that only have namespaces above them.
    offers: FxHashMap<String, Vec<Offer>>,
    /// The folders that are packages, with or without an `__init__.py`.
    packages: FxHashSet<ModuleId>,
    folders_with_scripts: FxHashSet<ModuleId>,
}

#[derive(Clone, Copy)]
pub(super) struct Root {
    pub(super) folder: ModuleId,
    pub(super) standing: Standing,
}

/// Why a folder is taken to be on the path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    /// A manifest or the code says so.
    Declared,
    /// It holds the file or its top package, so running the file or testing it puts it there.
    Own,
    /// It lies around the file, so commands may be run from it.
    Nearby,
    /// It is a package, and is there only if a file in it is run as a script.
    Doubtful,
}

#[derive(Clone, Copy)]
pub(super) struct Offer {
    pub(super) root: ModuleId,
    /// A position in the list of distributions, if the root is one's.
    pub(super) distribution: Option<usize>,
}

impl Roots {
    pub(super) fn new(
        project: &Project<'_>,
        modules: &mut Modules<'_>,
        distributions: &Distributions,
    ) -> Roots {
        let scripts = modules.sources().iter().filter(|it| modules.details(it.0).has_main_guard);
        let mut roots = Roots {
            declared: FxHashMap::default(),
            installed: Vec::new(),
            offers: FxHashMap::default(),
            packages: find_packages(project, modules),
            folders_with_scripts: scripts.map(|&(_, folder)| folder).collect(),
        };
        for &(file, folder) in modules.sources() {
            if matches!(paths::stem(project.path(file)), "conftest" | "__init__") {
                for root in added_roots(project, modules, file) {
                    roots.declared.entry(folder).or_default().push(root);
                }
            }
        }
        for distribution in &distributions.all {
            roots.declare(modules, distribution);
        }
        if let Some(name) = name_of_root_package(project, modules, distributions) {
            let root = modules.add_root_for(name, Modules::ROOT);
            roots.declared.entry(Modules::ROOT).or_default().push(root);
        }
        roots.gather_offers(modules, distributions);
        roots
    }

    /// The roots that `file` sees without anything being installed, in the order of search.
    pub(super) fn around(
        &self,
        project: &Project<'_>,
        modules: &Modules<'_>,
        file: FileId,
    ) -> SmallVec<[Root; 8]> {
        let Some(home) = modules.folder(paths::parent(project.path(file))) else {
            return SmallVec::new();
        };
        let is_regular = |folder| modules.get(folder).is_regular_package();
        let mut roots: SmallVec<[Root; 8]> = SmallVec::new();
        let mut add = |folder, standing| {
            if roots.iter().all(|root| root.folder != folder) {
                roots.push(Root { folder, standing });
            }
        };
        added_roots(project, modules, file).for_each(|root| add(root, Standing::Declared));
        let base = modules.ancestors(home).find(|&folder| !is_regular(folder));
        for folder in modules.ancestors(home) {
            let declared = self.declared.get(&folder).map_or(&[][..], Vec::as_slice);
            let is_package = self.is_package(folder);
            if Some(folder) == base && !is_package && !declared.contains(&folder) {
                add(folder, Standing::Own);
            }
            declared.iter().for_each(|&root| add(root, Standing::Declared));
            if !is_package {
                add(folder, Standing::Nearby);
            }
            if let Some(source) = source_folder(modules, folder) {
                add(source, Standing::Nearby);
            }
        }
        for folder in modules.ancestors(home) {
            if !is_regular(folder)
                || folder == Modules::ROOT
                || self.folders_with_scripts.contains(&folder)
            {
                add(folder, Standing::Doubtful);
            }
        }
        roots
    }

    pub(super) fn is_package(&self, folder: ModuleId) -> bool {
        self.packages.contains(&folder)
    }

    /// The roots that have the longest part of a dotted name that any has.
    pub(super) fn offers(&self, dotted: &str) -> &[Offer] {
        let ends = dotted.match_indices('.').map(|(end, _)| end).chain([dotted.len()]);
        ends.map_while(|end| self.offers.get(&dotted[..end])).last().map_or(&[], Vec::as_slice)
    }

    /// The name under which a module is installed, if it lies below an installed root.
    pub(super) fn dotted_name(&self, modules: &Modules<'_>, module: ModuleId) -> Option<String> {
        let mut dotted = String::new();
        for inner in modules.ancestors(module) {
            let inner = modules.get(inner);
            dotted = [inner.name, &dotted].join(if dotted.is_empty() { "" } else { "." });
            let mut offers = self.offers.get(inner.name).into_iter().flatten();
            if offers.any(|offer| Some(offer.root) == inner.parent) {
                return Some(dotted);
            }
        }
        None
    }

    fn declare(&mut self, modules: &mut Modules<'_>, distribution: &Distribution) {
        let manifest = &distribution.manifest;
        let folder_at = |modules: &Modules<'_>, path: &str| {
            modules.folder(&paths::join(&distribution.folder, path)?)
        };
        let mut installed = Vec::new();
        for (name, path) in &manifest.placed_packages {
            installed.extend(folder_at(modules, path).map(|it| modules.add_root_for(name, it)));
        }
        installed.extend(manifest.roots.iter().filter_map(|path| folder_at(modules, path)));
        if let Some(home) = modules.folder(&distribution.folder) {
            if installed.is_empty() {
                installed.extend(source_folder(modules, home));
                let has_own_package = modules.children(home).any(|(name, child)| {
                    modules.get(child).is_regular_package() && !NOT_INSTALLED.contains(&name)
                });
                if !modules.get(home).is_regular_package()
                    && (installed.is_empty() || has_own_package)
                {
                    installed.push(home);
                }
            }
            let local = manifest.local_roots.iter().filter_map(|path| folder_at(modules, path));
            self.declared.entry(home).or_default().extend(installed.iter().copied().chain(local));
        }
        let mut seen = FxHashSet::default();
        installed.retain(|&root| seen.insert(root));
        self.installed.push(installed);
    }

    fn gather_offers(&mut self, modules: &Modules<'_>, distributions: &Distributions) {
        let mut pending = Vec::new();
        for (index, roots) in self.installed.iter().enumerate() {
            for &root in roots {
                let offer = Offer { root, distribution: Some(index) };
                let tops = installed_names(modules, &distributions.all[index], root);
                pending.extend(tops.map(|(name, top)| (name.to_owned(), top, offer)));
            }
        }
        let claimed: FxHashSet<ModuleId> = self.installed.iter().flatten().copied().collect();
        for (top, module) in modules.iter().filter(|(_, module)| module.is_regular_package()) {
            let is_free =
                |root: &ModuleId| !self.packages.contains(root) && !claimed.contains(root);
            if let Some(root) = module.parent.filter(is_free)
                && !NOT_INSTALLED.contains(&module.name)
            {
                pending.push((module.name.to_owned(), top, Offer { root, distribution: None }));
            }
        }
        // Links can lead to one folder in countless ways.
        let mut opened = FxHashSet::default();
        while let Some((dotted, module, offer)) = pending.pop() {
            if modules.is_namespace(module)
                && dotted.split('.').count() <= MOST_NAMESPACE_DEPTH
                && opened.insert((module, offer.root, offer.distribution))
            {
                let children = modules.children(module);
                pending.extend(children.map(|(name, it)| (format!("{dotted}.{name}"), it, offer)));
            }
            self.offers.entry(dotted).or_default().push(offer);
        }
    }
}

/// The top-level packages and modules that a distribution installs from one of its roots.
pub(super) fn installed_names<'a>(
    modules: &'a Modules<'_>,
    distribution: &'a Distribution,
    root: ModuleId,
) -> impl Iterator<Item = (&'a str, ModuleId)> {
    let is_flat = modules.get(root).folder == Some(&distribution.folder);
    modules.children(root).filter(move |&(name, module)| {
        let is_named = distribution.name.as_ref().is_some_and(|(own, _)| own == name)
            || distribution.manifest.packages.iter().any(|listed| top_name(listed) == name);
        let is_loose_script = is_flat && modules.get(module).is_plain_module;
        is_named || !(is_loose_script || NOT_INSTALLED.contains(&name))
    })
}

fn source_folder(modules: &Modules<'_>, folder: ModuleId) -> Option<ModuleId> {
    modules.child(folder, "src").filter(|&source| modules.get(source).file.is_none())
}

fn added_roots(
    project: &Project<'_>,
    modules: &Modules<'_>,
    file: FileId,
) -> impl Iterator<Item = ModuleId> {
    let added = modules.details(file).added_roots.iter();
    added.filter_map(move |path| {
        modules.folder(&paths::join(paths::parent(project.path(file)), path)?)
    })
}

/// A folder with no `__init__.py` is a package if it lies in one, if a file in it has a relative
/// import, or if an import names it and then something in it.
fn find_packages(project: &Project<'_>, modules: &Modules<'_>) -> FxHashSet<ModuleId> {
    let bare = || modules.iter().filter(|(_, module)| module.file.is_none());
    let bare_names: FxHashSet<&str> = bare().map(|(_, module)| module.name).collect();
    let steps_of = |&(file, _): &(FileId, ModuleId)| {
        let facts = project.facts(file);
        let steps = facts.imports.iter().flat_map(move |import| {
            let names = facts.name(import.specifier).split('.');
            let following = names.clone().skip(1).chain(taken_name(project, file, import));
            names.zip(following)
        });
        steps.filter(|(folder, _)| !folder.is_empty() && bare_names.contains(folder))
    };
    let steps: FxHashSet<(&str, &str)> =
        modules.sources().par_iter().flat_map_iter(steps_of).collect();
    let has_relative_import = |&&(file, folder): &&(FileId, ModuleId)| {
        let facts = project.facts(file);
        modules.get(folder).file.is_none()
            && facts.imports.iter().any(|import| facts.name(import.specifier).starts_with('.'))
    };
    let mut packages: FxHashSet<ModuleId> =
        modules.sources().iter().filter(has_relative_import).map(|&(_, folder)| folder).collect();
    for (id, module) in modules.iter().filter(|(_, module)| !module.is_plain_module) {
        if module.is_regular_package()
            || module.parent.is_some_and(|parent| modules.get(parent).is_regular_package())
            || modules.children(id).any(|(child, _)| steps.contains(&(module.name, child)))
        {
            packages.insert(id);
        }
    }
    packages
}

/// The dotted name of a repository that is itself a package, or a part of one. Its folder's name
/// is no guide, so this is the prefix after which most imports lead to a name that is really here.
fn name_of_root_package<'a>(
    project: &'a Project<'_>,
    modules: &Modules<'_>,
    distributions: &Distributions,
) -> Option<&'a str> {
    modules.get(Modules::ROOT).file?;
    let mut requests = FxHashSet::default();
    for &(file, _) in modules.sources() {
        let facts = project.facts(file);
        let imports = facts.imports.iter();
        requests
            .extend(imports.map(|it| (facts.name(it.specifier), taken_name(project, file, it))));
    }
    requests.retain(|(dotted, _)| {
        !dotted.starts_with('.') && !standard_library::contains(top_name(dotted))
    });
    // For each prefix, how many imports it explains and how many it does not.
    let mut tallies: FxHashMap<&str, (usize, usize)> = FxHashMap::default();
    for (dotted, taken) in requests {
        let ends = dotted.match_indices('.').map(|(end, _)| end).take(MOST_NAMESPACE_DEPTH);
        for end in ends.chain(taken.and(Some(dotted.len()))) {
            let (hits, misses) = tallies.entry(&dotted[..end]).or_default();
            let fits = is_below_root(project, modules, dotted.get(end + 1..), taken);
            *if fits { hits } else { misses } += 1;
        }
    }
    let likely = tallies
        .into_iter()
        .filter(|&(prefix, (hits, misses))| hits > misses && !distributions.is_dependency(prefix));
    likely.max_by_key(|&(prefix, (hits, _))| (hits, prefix)).map(|(prefix, _)| prefix)
}

/// Whether the root package has that module, and the module has that name. It does not count if
/// the module takes the name from its own namesake, as a wrapper of another package does.
fn is_below_root(
    project: &Project<'_>,
    modules: &Modules<'_>,
    dotted: Option<&str>,
    taken: Option<&str>,
) -> bool {
    let module = dotted.map_or(Some(Modules::ROOT), |it| modules.descendant(Modules::ROOT, it));
    let (Some(module), Some(name)) = (module, taken) else { return module.is_some() };
    let is_own = |(file, term)| {
        let facts = project.facts(file);
        let Term::Import { import, .. } = facts.term(term) else { return true };
        let origin = facts.name(facts.import(import).specifier);
        match dotted {
            Some(dotted) => origin.starts_with('.') || !origin.ends_with(dotted),
            None => origin.contains('.'),
        }
    };
    modules.child(module, name).is_some() || modules.binding(module, name).is_some_and(is_own)
}

/// The `name` of `from module import name`.
pub(super) fn taken_name<'a>(
    project: &'a Project<'_>,
    file: FileId,
    import: &Import,
) -> Option<&'a str> {
    match import.takes {
        Takes::Name(name) => Some(project.facts(file).name(name)),
        _ => None,
    }
}
