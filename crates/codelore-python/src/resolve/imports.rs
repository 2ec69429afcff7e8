//! Finds the module that an import names.

use std::borrow::Cow;
use std::cmp::Reverse;

use codelore_facts::{FileId, Import, ModuleId, paths};
use smallvec::SmallVec;

use super::PythonResolver;
use super::modules::Modules;
use super::roots::{self, Offer, Root, Standing};
use crate::{is_test_file, standard_library, top_name};

/// What lies below one of these folders is a stand-in or a sample, and is installed for nobody.
const PRIVATE_FOLDERS: &[&str] =
    &["fixtures", "test", "test_data", "testdata", "testing", "tests", "typeshed"];
const SAMPLE_FOLDERS: &[&str] = &["benchmarks", "demos", "docs", "examples", "samples"];

pub(super) enum Location<'a> {
    /// The module that is written, and the submodule that `from module import name` takes.
    Module {
        module: ModuleId,
        submodule: Option<ModuleId>,
    },
    /// A folder with no Python file, which is imported to read its data.
    Data,
    External(Cow<'a, str>),
    /// Why it leads nowhere.
    Missing(String),
}

impl Location<'_> {
    pub(super) fn module(&self) -> Option<ModuleId> {
        match *self {
            Location::Module { module, .. } => Some(module),
            _ => None,
        }
    }
}

/// An absolute import, or the part of a relative one after its dots.
#[derive(Clone, Copy)]
struct Request<'a> {
    dotted: &'a str,
    taken: Option<&'a str>,
}

/// How far a request got below one root.
#[derive(Clone, Copy)]
struct Attempt<'a> {
    /// The last module that was found.
    module: ModuleId,
    /// How many names led there.
    depth: usize,
    submodule: Option<ModuleId>,
    /// The name at which it got stuck.
    missing: Option<&'a str>,
    evidence: Evidence,
}

/// How well a root fits a request.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// Something that is asked for is not there.
    Lacking,
    /// One name matches, which could be chance.
    Weak,
    /// A name matches, and so does one inside it.
    Strong,
}

/// Resolves the imports of one file.
pub(super) struct Finder<'resolver, 'a> {
    resolver: &'resolver PythonResolver<'a>,
    modules: &'resolver Modules<'a>,
    file: FileId,
    folder: &'a str,
    roots: SmallVec<[Root; 8]>,
}

impl<'resolver, 'a> Finder<'resolver, 'a> {
    pub(super) fn new(resolver: &'resolver PythonResolver<'a>, file: FileId) -> Self {
        let PythonResolver { project, modules, .. } = resolver;
        let roots = resolver.roots.around(project, modules, file);
        Finder { resolver, modules, file, folder: paths::parent(project.path(file)), roots }
    }

    pub(super) fn locate_all(&self) -> Vec<Location<'a>> {
        let project = self.resolver.project;
        let facts = project.facts(self.file);
        let locate = |import: &Import| {
            self.locate(facts.name(import.specifier), roots::taken_name(project, self.file, import))
        };
        facts.imports.iter().map(locate).collect()
    }

    pub(super) fn locate<'name>(
        &self,
        specifier: &'name str,
        taken: Option<&'name str>,
    ) -> Location<'name> {
        let dotted = specifier.trim_start_matches('.');
        let request = Request { dotted, taken };
        match (specifier.len() - dotted.len()).checked_sub(1) {
            Some(levels_up) => self.relative(levels_up, request),
            None if standard_library::contains(top_name(dotted)) => self.standard(request),
            None => self.absolute(request),
        }
    }

    /// A quick test, which most strings that only look like a module's name fail.
    pub(super) fn may_be_local(&self, dotted: &str) -> bool {
        let top = dotted.split(['.', ':']).next().unwrap_or_default();
        self.roots.iter().any(|root| self.modules.child(root.folder, top).is_some())
            || !self.resolver.roots.offers(top).is_empty()
    }

    /// The submodule that another root adds to a namespace package.
    pub(super) fn portion(&self, namespace: ModuleId, name: &str) -> Option<ModuleId> {
        let dotted = self.resolver.roots.dotted_name(self.modules, namespace)?;
        match self.absolute(Request { dotted: &dotted, taken: Some(name) }) {
            Location::Module { submodule, .. } => submodule,
            _ => None,
        }
    }

    fn relative<'name>(&self, levels_up: usize, request: Request<'name>) -> Location<'name> {
        let start = paths::ancestors(self.folder).nth(levels_up);
        let Some(start) = start.and_then(|folder| self.modules.folder(folder)) else {
            return Location::Missing("it leads above the root folder".to_owned());
        };
        let attempt = self.attempt(start, request);
        if attempt.evidence == Evidence::Lacking
            && self.modules.is_namespace(attempt.module)
            && let Some(package) = self.resolver.roots.dotted_name(self.modules, start)
        {
            let dotted = format!("{package}.{}", request.dotted);
            match self.absolute(Request { dotted: dotted.trim_end_matches('.'), ..request }) {
                Location::Module { module, submodule } => {
                    return Location::Module { module, submodule };
                }
                Location::External(package) if self.modules.get(attempt.module).file.is_some() => {
                    return Location::External(package.into_owned().into());
                }
                _ => {}
            }
        }
        self.conclude(attempt)
    }

    /// A script's folder comes before the standard library, so a file there can hide a module.
    fn standard<'name>(&self, request: Request<'name>) -> Location<'name> {
        let top = top_name(request.dotted);
        let hides = |root: &Root| {
            let module = self.modules.get(self.top_module(root.folder, top)?);
            let attempt = self.attempt(root.folder, request);
            let is_beside_script = module.is_plain_module
                && self.modules.get(root.folder).folder == Some(self.folder)
                && !self.resolver.roots.is_package(root.folder)
                && !is_test_file(self.resolver.project.path(self.file));
            let needed = if is_beside_script { Evidence::Weak } else { Evidence::Strong };
            let is_code =
                module.file.is_some_and(|it| !self.resolver.project.path(it).ends_with(".pyi"));
            (is_code && attempt.evidence >= needed && !standard_library::is_preloaded(top))
                .then_some(attempt)
        };
        let mut roots = self.roots.iter().filter(|root| root.standing != Standing::Doubtful);
        roots.find_map(hides).map_or(Location::External(top.into()), |it| self.conclude(it))
    }

    fn absolute<'name>(&self, request: Request<'name>) -> Location<'name> {
        let top = top_name(request.dotted);
        let mut nearest: Option<Attempt<'name>> = None;
        for root in &self.roots {
            let Some(module) = self.top_module(root.folder, top) else { continue };
            let attempt = self.attempt(root.folder, request);
            let is_closed = !self.modules.is_namespace(attempt.module);
            if !self.is_believed(root, module, attempt) {
                continue;
            } else if attempt.evidence > Evidence::Lacking
                || root.standing == Standing::Declared && is_closed
            {
                return self.conclude(attempt);
            } else if nearest.is_none_or(|it| self.progress(attempt) > self.progress(it)) {
                nearest = Some(attempt);
            }
        }
        match nearest {
            Some(attempt) if !self.modules.is_namespace(attempt.module) => self.conclude(attempt),
            _ => self.installed(request, nearest),
        }
    }

    /// Whether `top` in `root` is what an import means, and not a namesake of some other package.
    fn is_believed(&self, root: &Root, top: ModuleId, attempt: Attempt<'_>) -> bool {
        let module = self.modules.get(top);
        let is_dependency = || self.resolver.distributions.is_dependency(module.name);
        // A folder of examples is often named for the library that it shows.
        let may_be_namesake = attempt.depth == 1
            && !module.is_plain_module
            && (SAMPLE_FOLDERS.contains(&self.modules.get(root.folder).name)
                || !self.resolver.roots.is_package(top));
        match (root.standing, attempt.evidence) {
            (Standing::Doubtful, Evidence::Lacking) => attempt.depth > 1 && !is_dependency(),
            (Standing::Doubtful, Evidence::Weak) => module.is_plain_module && !is_dependency(),
            (Standing::Doubtful, Evidence::Strong) => !is_dependency(),
            (_, Evidence::Strong) | (Standing::Declared, Evidence::Weak) => true,
            (Standing::Own, Evidence::Weak) if module.is_plain_module => true,
            (Standing::Declared, _) => !is_dependency(),
            _ => !may_be_namesake && !is_dependency(),
        }
    }

    /// Looks in the other projects of the repository, which may be installed beside this one.
    fn installed<'name>(
        &self,
        request: Request<'name>,
        nearest: Option<Attempt<'name>>,
    ) -> Location<'name> {
        let top = top_name(request.dotted);
        let mut offers = self.resolver.roots.offers(request.dotted);
        if let Some(taken) = request.taken.filter(|_| !offers.is_empty()) {
            offers = self.resolver.roots.offers(&format!("{}.{taken}", request.dotted));
        }
        let mut fitting: Vec<_> = (offers.iter().filter(|offer| self.may_use(offer)))
            .map(|offer| (offer, self.attempt(offer.root, request)))
            .filter(|(offer, attempt)| self.is_convincing(offer, attempt, top))
            .map(|(offer, attempt)| (Reverse(self.preference(offer, attempt)), offer, attempt))
            .collect();
        fitting.sort_by_key(|&(preference, _, attempt)| (preference, attempt.module));
        fitting.dedup_by_key(|(_, _, attempt)| attempt.module);
        let attempt = match fitting[..] {
            [(best, first, attempt), (next, second, _), ..]
                if best == next
                    && !self.modules.is_namespace(attempt.submodule.unwrap_or(attempt.module)) =>
            {
                let (first, second) = (self.place_of(first), self.place_of(second));
                return Location::Missing(format!(
                    "both `{first}` and `{second}` have it, and no manifest chooses one"
                ));
            }
            [(_, _, attempt), ..] => nearest
                .filter(|&it| {
                    attempt.evidence == Evidence::Lacking
                        && self.progress(it) >= self.progress(attempt)
                })
                .or(Some(attempt)),
            [] => nearest,
        };
        attempt.map_or(Location::External(top.into()), |it| self.conclude_in_namespace(it, request))
    }

    /// A second copy of the file's own project never fills in for it, and nor does a fixture.
    fn may_use(&self, offer: &Offer) -> bool {
        let place = self.place_of(offer);
        let unshared = paths::below(paths::common_folder(place, self.folder), place);
        let name_of = |index: usize| Some(&self.resolver.distributions.all[index].name.as_ref()?.0);
        let is_copy = offer.distribution.is_some_and(|other| {
            let mut own = self.own_distributions();
            name_of(other).is_some()
                && own.any(|own| own != other && name_of(own) == name_of(other))
        });
        !is_copy && !unshared.unwrap_or(place).split('/').any(|it| PRIVATE_FOLDERS.contains(&it))
    }

    fn is_convincing(&self, offer: &Offer, attempt: &Attempt<'_>, top: &str) -> bool {
        let is_declared = offer
            .distribution
            .is_some_and(|index| self.resolver.distributions.all[index].name.is_some());
        let is_dependency = || self.resolver.distributions.is_dependency(top);
        match attempt.evidence {
            _ if self.top_module(offer.root, top).is_none() => false,
            Evidence::Strong => is_declared || !is_dependency(),
            Evidence::Weak => {
                let is_sample = SAMPLE_FOLDERS.contains(&self.modules.get(offer.root).name);
                !is_sample && !is_dependency()
            }
            Evidence::Lacking => {
                is_declared && self.modules.get(attempt.module).file.is_some() && !is_dependency()
            }
        }
    }

    /// The best offer has what is asked for, is required by the file's project, and lies near.
    fn preference(&self, offer: &Offer, attempt: Attempt<'_>) -> impl Ord + Copy + use<> {
        let all = &self.resolver.distributions.all;
        let name = offer.distribution.and_then(|index| all[index].name.as_ref());
        let is_required = name.is_some_and(|(name, _)| {
            self.own_distributions().any(|own| all[own].manifest.requirements.contains(name))
        });
        let nearness = paths::common_folder(self.place_of(offer), self.folder).len();
        (
            attempt.evidence > Evidence::Lacking,
            is_required,
            nearness,
            name.is_some(),
            attempt.evidence,
        )
    }

    /// The positions of the distributions whose folders hold the file.
    fn own_distributions(&self) -> impl Iterator<Item = usize> {
        let all = &self.resolver.distributions.all;
        let position = |folder| all.binary_search_by_key(&folder, |it| it.folder.as_str()).ok();
        paths::ancestors(self.folder).filter_map(position)
    }

    fn place_of(&self, offer: &Offer) -> &'resolver str {
        match offer.distribution {
            Some(index) => &self.resolver.distributions.all[index].folder,
            None => self.modules.get(offer.root).folder.unwrap_or_default(),
        }
    }

    /// A `yaml.py` that imports `yaml` wraps a module from elsewhere, and so is not that module.
    fn top_module(&self, root: ModuleId, name: &str) -> Option<ModuleId> {
        self.modules.child(root, name).filter(|&found| {
            let module = self.modules.get(found);
            let wraps = |file| self.modules.details(file).imports_namesake;
            !(module.is_plain_module && module.file.is_some_and(wraps))
        })
    }

    fn attempt<'name>(&self, root: ModuleId, request: Request<'name>) -> Attempt<'name> {
        let evidence = Evidence::Lacking;
        let mut attempt =
            Attempt { module: root, depth: 0, submodule: None, missing: None, evidence };
        for name in request.dotted.split_terminator('.') {
            match self.modules.child(attempt.module, name) {
                Some(child) => (attempt.module, attempt.depth) = (child, attempt.depth + 1),
                None => return Attempt { missing: Some(name), ..attempt },
            }
        }
        let module = attempt.module;
        let has_code = |module| self.modules.get(module).file.is_some();
        let by_path = if attempt.depth > 1 { Evidence::Strong } else { Evidence::Weak };
        let Some(name) = request.taken else {
            let is_whole =
                !self.modules.is_namespace(module) || self.modules.has_definitions(module);
            let is_evident = is_whole || attempt.depth > 1 && !has_code(module);
            return Attempt { evidence: if is_evident { by_path } else { evidence }, ..attempt };
        };
        let is_bound = self.modules.binding(module, name).is_some();
        attempt.submodule =
            self.modules.child(module, name).filter(|&it| has_code(it) || !is_bound);
        if is_bound || attempt.submodule.is_some() {
            attempt.evidence = Evidence::Strong;
        } else if self.modules.has_hidden_names(module) {
            attempt.evidence = by_path;
        } else if !has_code(module) {
            attempt.missing = Some(name);
        }
        attempt
    }

    /// Which of two failed attempts tells more. As in Python, code counts before a bare folder.
    fn progress(&self, attempt: Attempt<'_>) -> (bool, usize) {
        (self.modules.get(attempt.module).file.is_some(), attempt.depth)
    }

    /// What a namespace package lacks is in another distribution. That is not so if it is only a
    /// package with no `__init__.py`, as modules directly inside it show, or if it is the project's
    /// own package and no dependency is named for the missing part.
    fn conclude_in_namespace<'name>(
        &self,
        attempt: Attempt<'name>,
        request: Request<'name>,
    ) -> Location<'name> {
        let location = self.conclude(attempt);
        let (Location::Missing(_), Some(missing)) = (&location, attempt.missing) else {
            return location;
        };
        let mut children = self.modules.children(attempt.module);
        let is_shared = match self.modules.get(attempt.module).file {
            Some(_) if !self.modules.is_namespace(attempt.module) => false,
            Some(_) => {
                !self.modules.has_definitions(attempt.module)
                    || self.resolver.distributions.may_provide(missing)
            }
            None => !children.any(|(_, child)| self.modules.get(child).is_plain_module),
        };
        if !is_shared {
            return location;
        }
        let names: Vec<_> =
            request.dotted.split('.').take(attempt.depth).chain([missing]).collect();
        Location::External(names.join(".").into())
    }

    fn conclude<'name>(&self, attempt: Attempt<'_>) -> Location<'name> {
        let Attempt { module, missing: Some(name), .. } = attempt else {
            return Location::Module { module: attempt.module, submodule: attempt.submodule };
        };
        let (project, module) = (self.resolver.project, self.modules.get(module));
        Location::Missing(match (module.folder, module.file) {
            (Some(folder), _) if project.is_folder(&paths::child(folder, name)) => {
                return Location::Data;
            }
            (Some(folder), _) => {
                let path = paths::child(folder, name);
                format!("there is no `{path}.py` or `{path}/`; a build may have to make it")
            }
            (None, Some(file)) => {
                format!("`{}` is no package, so it has no module `{name}`", project.path(file))
            }
            (None, None) => format!("no manifest places a package `{name}` there"),
        })
    }
}
