//! Which folders are compiled together, and which others each of them sees.

use std::cmp::Reverse;
use std::sync::OnceLock;

use codelore_facts::{FileId, Project, paths};
use rustc_hash::FxHashMap;

use super::Build;

/// A module's further dependencies still count, but only as undeclared ones do.
const MOST_DEPENDENCIES: usize = 1024;

pub(crate) struct SourceSets<'a> {
    sets: Vec<SourceSet<'a>>,
    /// Indexed by [`FileId`].
    set_of_file: Vec<u32>,
    /// Those of the build, and then one for each group of source sets that no manifest covers.
    modules: Vec<Unit>,
}

struct SourceSet<'a> {
    /// The folder of the unnamed package.
    root: &'a str,
    module: usize,
    purpose: Purpose,
    /// Whether it lies among resources, as templates and the inputs of tests do.
    is_resource: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Purpose {
    Main,
    Test,
    /// Benchmarks, examples and the like, which may build on the tests.
    Other,
}

/// A module, as a node of the graph of dependencies.
#[derive(Default)]
struct Unit {
    name: Option<String>,
    dependencies: Vec<usize>,
    outside_groups: Vec<String>,
    /// The place of each direct or indirect dependency, the direct ones first.
    reach: OnceLock<FxHashMap<usize, usize>>,
}

/// How far a class is from the code that names it. The least wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Distance {
    SameSet,
    /// With the place of its module among the dependencies, which is 0 for the code's own.
    Declared {
        is_test: bool,
        place: usize,
        shared_folder: Reverse<usize>,
    },
    Undeclared {
        shared_folder: Reverse<usize>,
        is_test: bool,
    },
}

impl Distance {
    pub(crate) fn is_declared(self) -> bool {
        !matches!(self, Distance::Undeclared { .. })
    }
}

impl<'a> SourceSets<'a> {
    pub(crate) fn new(project: &Project<'a>, files: &[FileId], build: &Build<'a>) -> Self {
        let units = build.modules.iter().zip(build.resolve_dependencies());
        let units = units.map(|(module, (dependencies, outside_groups))| Unit {
            name: Some(module.name.clone()).filter(|name| !name.is_empty()),
            dependencies,
            outside_groups,
            ..Unit::default()
        });
        let mut modules: Vec<Unit> = units.collect();
        let declared: FxHashMap<&str, usize> =
            build.modules.iter().map(|it| it.folder).zip(0..).collect();
        let mut by_folder = declared.clone();
        let mut by_root = FxHashMap::default();
        let (mut sets, mut set_of_file) = (Vec::new(), vec![0; project.file_count()]);
        for &file in files {
            let facts = project.facts(file);
            let root = source_root(project.path(file), facts.package.map(|name| facts.name(name)));
            set_of_file[file.index()] = *by_root.entry(root).or_insert_with(|| {
                let around = paths::ancestors(root).find(|folder| declared.contains_key(folder));
                let folders = around.into_iter().chain(conventional_module(root));
                let folder = folders.max_by_key(|folder| folder.len()).unwrap_or(root);
                let module = *by_folder.entry(folder).or_insert_with(|| {
                    modules.push(Unit::default());
                    modules.len() - 1
                });
                let is_resource =
                    root.contains("src/") && root.split('/').any(|it| it == "resources");
                sets.push(SourceSet { root, module, purpose: purpose(root), is_resource });
                sets.len() as u32 - 1
            });
        }
        SourceSets { sets, set_of_file, modules }
    }

    /// Makes the module of `file` depend on that of `other`, as `requires` does.
    pub(crate) fn add_dependency(&mut self, file: FileId, other: FileId) {
        let (module, other) = (self.set(file).module, self.set(other).module);
        self.modules[module].dependencies.push(other);
    }

    /// None if code in `from` cannot see `to`.
    pub(crate) fn distance(&self, from: FileId, to: FileId) -> Option<Distance> {
        if self.set_of_file[from.index()] == self.set_of_file[to.index()] {
            return Some(Distance::SameSet);
        }
        let (from, to) = (self.set(from), self.set(to));
        let is_test = to.purpose != Purpose::Main;
        if from.purpose == Purpose::Main && to.purpose == Purpose::Test
            || to.is_resource && !from.is_resource
        {
            return None;
        }
        let shared_folder = Reverse(paths::common_folder(from.root, to.root).len());
        Some(match self.reach(from.module).get(&to.module) {
            Some(&place) => {
                Distance::Declared { is_test: is_test && place > 0, place, shared_folder }
            }
            None => Distance::Undeclared { shared_folder, is_test },
        })
    }

    pub(crate) fn is_test(&self, file: FileId) -> bool {
        self.set(file).purpose == Purpose::Test
    }

    pub(crate) fn share_module(&self, file: FileId, other: FileId) -> bool {
        self.set(file).module == self.set(other).module
    }

    pub(crate) fn module_name(&self, file: FileId) -> Option<&str> {
        self.modules[self.set(file).module].name.as_deref()
    }

    /// The groups of the libraries that the module of `file` depends on.
    pub(crate) fn outside_groups(&self, file: FileId) -> impl Iterator<Item = &str> {
        let modules = self.reach(self.set(file).module).keys();
        modules.flat_map(|&module| &self.modules[module].outside_groups).map(String::as_str)
    }

    fn set(&self, file: FileId) -> &SourceSet<'a> {
        &self.sets[self.set_of_file[file.index()] as usize]
    }

    fn reach(&self, module: usize) -> &FxHashMap<usize, usize> {
        self.modules[module].reach.get_or_init(|| {
            let mut order = vec![module];
            let mut places = FxHashMap::from_iter([(module, 0)]);
            let mut next = 0;
            while next < order.len() && order.len() < MOST_DEPENDENCIES {
                for &dependency in &self.modules[order[next]].dependencies {
                    places.entry(dependency).or_insert_with(|| {
                        order.push(dependency);
                        order.len() - 1
                    });
                }
                next += 1;
            }
            places
        })
    }
}

/// The file's folder without those of its package. The two need not agree.
fn source_root<'a>(path: &'a str, package: Option<&str>) -> &'a str {
    let folder = paths::parent(path);
    let mut segments = package.into_iter().flat_map(|package| package.rsplit('.'));
    let by_package = segments.try_fold(folder, |folder, segment| {
        (paths::file_name(folder) == segment || folder.is_empty()).then(|| paths::parent(folder))
    });
    let by_convention = || paths::ancestors(folder).find(|folder| is_conventional_root(folder));
    by_package.or_else(by_convention).unwrap_or(folder)
}

/// Whether it is `src/main/java`, `src/test/java11` or the like.
fn is_conventional_root(folder: &str) -> bool {
    paths::file_name(folder).starts_with("java")
        && paths::file_name(paths::parent(paths::parent(folder))) == "src"
}

/// The folder that holds the last `src` of `path`.
pub(super) fn conventional_module(path: &str) -> Option<&str> {
    paths::ancestors(path).find(|folder| paths::file_name(folder) == "src").map(paths::parent)
}

/// A module may be called `test`, so where there is a `src/set` only the set's name counts.
fn purpose(root: &str) -> Purpose {
    let is_test = |name: &str| {
        matches!(name, "it" | "javatests")
            || name.starts_with("test")
            || ["Test", "Tests", "-test", "-tests"].iter().any(|end| name.ends_with(end))
    };
    let folders: Vec<&str> = root.split('/').collect();
    let sets = || folders.windows(2).filter(|pair| pair[0] == "src").map(|pair| pair[1]);
    if sets().any(is_test) {
        Purpose::Test
    } else if sets().any(|set| set == "main") {
        Purpose::Main
    } else if folders.iter().any(|&folder| matches!(folder, "test" | "tests" | "javatests")) {
        Purpose::Test
    } else if is_conventional_root(root) {
        Purpose::Other
    } else {
        Purpose::Main
    }
}
