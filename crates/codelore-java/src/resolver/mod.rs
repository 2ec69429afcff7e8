//! Binds Java names as the language specification does.

mod conversions;
mod entry_points;
mod imports;
mod lombok;
mod members;
mod missing;
mod names;
mod packages;
mod signatures;

use codelore_facts::{
    Binder, EdgeRule, EntryPoint, FileId, Fit, Found, ImportIndex, ImportTarget, Kind, ModuleId,
    Package, Project, Resolver, Scope, Space, SymbolId, Value,
};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::build::{Build, SourceSets};
use super::details::Details;
use imports::Imports;
use lombok::{Configuration, Made};
use packages::Packages;

pub(super) struct JavaResolver<'a> {
    project: &'a Project<'a>,
    files: Vec<FileId>,
    build: Build<'a>,
    sets: SourceSets<'a>,
    packages: Packages<'a>,
    foreign_sources: FxHashMap<&'a str, Vec<&'a str>>,
    /// Indexed by [`FileId`], as are `imports` and `made`.
    details: Vec<Details>,
    imports: Vec<Imports<'a>>,
    made: Vec<Made>,
    made_names: FxHashSet<String>,
}

/// What is needed to look a name up as one file sees it.
struct Lookup<'a> {
    java: &'a JavaResolver<'a>,
    project: &'a Project<'a>,
    binder: &'a Binder<'a>,
    file: FileId,
}

impl<'a> JavaResolver<'a> {
    pub(super) fn new(project: &'a Project<'a>, files: &[FileId]) -> Self {
        let details = for_each_file(project, files, |file| project.facts(file).details());
        let (build, packages) =
            rayon::join(|| Build::read(project), || Packages::new(project, files, &details));
        let sets = SourceSets::new(project, files, &build);
        let (files, imports) = (files.to_vec(), Vec::new());
        let foreign_sources = missing::foreign_sources(project);
        let mut resolver = JavaResolver {
            project,
            files,
            build,
            sets,
            packages,
            foreign_sources,
            details,
            imports,
            made: Vec::new(),
            made_names: FxHashSet::default(),
        };
        for (file, required) in resolver.required_modules() {
            resolver.sets.add_dependency(file, required);
        }
        resolver.imports = for_each_file(project, &resolver.files, |it| resolver.read_imports(it));
        let lombok = Configuration::read(project);
        resolver.made =
            for_each_file(project, &resolver.files, |it| resolver.read_lombok(it, &lombok));
        let names: FxHashSet<&str> = resolver.made.iter().flat_map(Made::names).collect();
        resolver.made_names = names.into_iter().map(str::to_owned).collect();
        resolver
    }

    fn seen_from<'b>(&'b self, binder: &'b Binder<'b>, file: FileId) -> Lookup<'b> {
        Lookup { java: self, project: self.project, binder, file }
    }

    fn details(&self, file: FileId) -> &Details {
        &self.details[file.index()]
    }
}

/// A table over all files of the project, filled in for `files`.
fn for_each_file<T: Default + Send>(
    project: &Project<'_>,
    files: &[FileId],
    make: impl Fn(FileId) -> T + Sync,
) -> Vec<T> {
    let all = (0..project.file_count() as u32).into_par_iter().map(FileId);
    all.map(|file| files.binary_search(&file).map(|_| make(file)).unwrap_or_default()).collect()
}

impl Resolver for JavaResolver<'_> {
    fn edge_rule(&self) -> EdgeRule {
        EdgeRule::ItemsAndMembers
    }

    fn import_target(
        &self,
        binder: &Binder<'_>,
        file: FileId,
        import: ImportIndex,
    ) -> ImportTarget {
        self.seen_from(binder, file).target_of_import(import)
    }

    fn imported(&self, binder: &Binder<'_>, file: FileId, import: ImportIndex, _: Space) -> Found {
        self.seen_from(binder, file).named_by_import(import)
    }

    fn name(
        &self,
        binder: &Binder<'_>,
        file: FileId,
        scope: Scope,
        name: &str,
        space: Space,
    ) -> Found {
        self.seen_from(binder, file).simple_name(scope, name, space)
    }

    fn module_member(
        &self,
        binder: &Binder<'_>,
        file: FileId,
        package: ModuleId,
        name: &str,
        _: Space,
    ) -> Found {
        let class = self.nearest_class(file, package, name).map(|it| Value::Symbol(it.1));
        let subpackage = || self.packages.child(package, name).map(Value::Module);
        let outside = || binder.outside(&format!("{}.{name}", self.packages.name(package)));
        class.or_else(subpackage).map_or_else(outside, Found::from)
    }

    fn type_member(
        &self,
        binder: &Binder<'_>,
        file: FileId,
        owner: SymbolId,
        name: &str,
        space: Space,
    ) -> Found {
        self.seen_from(binder, file).qualified_member(owner, name, space)
    }

    /// A functional interface is a function besides, which lends it no members.
    fn delegate(&self, _: &Binder<'_>, _: FileId, _: Value, _: &str, _: Space) -> Found {
        Found::default()
    }

    fn fit(&self, binder: &Binder<'_>, argument: Value, parameter: Value) -> Option<Fit> {
        self.conversion(binder, argument, parameter)
    }

    fn has_unseen_overloads(&self, binder: &Binder<'_>, methods: &Found) -> bool {
        // They may come from a library's base class, a static import or Lombok.
        methods.symbols().filter(|method| !method.file.is_stub()).any(|method| {
            let class = self.project.parent_of(method);
            match self.project.definition(method).kind {
                Kind::Method => {
                    methods.is_imported && self.details(method.file).is_static(method.definition)
                        || self.project.name_of(method) == "equals"
                        || class.is_some_and(|class| members::has_library_base(binder, class))
                }
                Kind::Constructor => class.is_some_and(|class| self.has_made_constructor(class)),
                _ => false,
            }
        })
    }

    fn makes_member(&self, name: &str) -> bool {
        self.made_names.contains(name)
    }

    fn overridden(&self, binder: &Binder<'_>, method: SymbolId, base: SymbolId) -> Option<Found> {
        Some(self.seen_from(binder, method.file).overridden_in(method, base))
    }

    fn test_files(&self) -> Vec<FileId> {
        self.files.iter().copied().filter(|&file| self.sets.is_test(file)).collect()
    }

    fn packages(&self) -> Vec<Package> {
        self.build.packages()
    }

    fn entry_points(&self) -> Vec<EntryPoint> {
        self.files.iter().filter_map(|&file| self.entry_point(file)).collect()
    }

    fn manifest_problems(&self) -> Vec<(FileId, String)> {
        self.build.problems.clone()
    }
}
