//! Binds Go's names: to the file's imports, its package, its dot imports, or the universe.

mod embedded;
mod entry_points;
mod implementations;
mod imports;
mod manifest;
mod modules;
mod packages;
mod roots;
mod selectors;
mod signatures;
mod standard;

use codelore_facts::{
    Binder, EdgeRule, EntryPoint, FileId, Found, ImportIndex, ImportTarget, ModuleId, Package,
    Project, Resolver, Scope, Space, SymbolId, Takes, Value, Variable,
};
use rayon::prelude::*;
use smallvec::SmallVec;

pub(super) use self::imports::usual_name;
pub(super) use self::standard::{is_standard, may_be_generic, stub_of};
use super::is_exported;
use imports::FileScope;
use modules::{Modules, Target};
use packages::Packages;

pub(super) struct GoResolver<'a> {
    project: &'a Project<'a>,
    files: Vec<FileId>,
    packages: Packages<'a>,
    modules: Modules<'a>,
    /// Indexed by [`FileId`].
    scopes: Vec<FileScope<'a>>,
}

impl<'a> GoResolver<'a> {
    pub(super) fn new(project: &'a Project<'a>, files: &[FileId]) -> GoResolver<'a> {
        let packages = Packages::new(project, files);
        let modules = Modules::new(project, &packages);
        let scope_of = |file: FileId| match files.binary_search(&file) {
            Ok(_) => {
                FileScope::new(project.facts(file), packages.file(file).folder, &packages, &modules)
            }
            Err(_) => FileScope::default(),
        };
        let scopes = (0..project.file_count() as u32).into_par_iter().map(FileId).map(scope_of);
        GoResolver { project, files: files.to_vec(), scopes: scopes.collect(), packages, modules }
    }

    /// A name in the file's own package, or in one that it imports with a dot.
    fn unqualified(&self, file: FileId, name: &str) -> Found {
        self.packages.item(file, self.packages.file(file).package, name).or_else(|| {
            let merged = self.scopes[file.index()].merged.iter().filter(|_| is_exported(name));
            let mut found = merged.map(|&package| self.packages.item(file, package, name));
            found.find(|found| !found.is_unknown()).map(Found::through_import).unwrap_or_default()
        })
    }

    /// A blank import runs a package's `init` functions or, failing those, its initializers.
    fn files_run_by(&self, file: FileId, package: ModuleId) -> ImportTarget {
        let package = self.packages.get(package);
        let is_built =
            |&it: &FileId| !self.packages.file(it).is_test && self.packages.can_see(file, it);
        let initializing = package.items_named("init").iter().map(|function| function.file);
        let mut files: SmallVec<_> = initializing.filter(is_built).collect();
        if files.is_empty() {
            files.extend(package.files.iter().copied().filter(is_built));
        }
        files.dedup();
        ImportTarget::Files(files)
    }
}

impl Resolver for GoResolver<'_> {
    fn edge_rule(&self) -> EdgeRule {
        EdgeRule::ItemsAndMembers
    }

    fn import_target(&self, _: &Binder<'_>, file: FileId, import: ImportIndex) -> ImportTarget {
        let is_blank = self.project.facts(file).import(import).takes == Takes::Nothing;
        match &self.scopes[file.index()].targets[import.0 as usize] {
            &Target::Package(package) if is_blank => self.files_run_by(file, package),
            Target::Package(_) => ImportTarget::Internal,
            Target::External(module) => ImportTarget::External(module.clone()),
            Target::Unresolved(reason) => ImportTarget::Unresolved(reason.clone()),
        }
    }

    fn loaded(&self, file: FileId) -> Vec<(FileId, u32)> {
        embedded::by(self.project, file)
    }

    fn imported(&self, binder: &Binder<'_>, file: FileId, import: ImportIndex, _: Space) -> Found {
        let facts = self.project.facts(file);
        match self.scopes[file.index()].targets[import.0 as usize] {
            Target::Package(package) => Found::from(Value::Module(package)).through_import(),
            Target::External(_) => binder.outside(facts.name(facts.import(import).specifier)),
            Target::Unresolved(_) => Found::default(),
        }
    }

    fn name(&self, binder: &Binder<'_>, file: FileId, _: Scope, name: &str, space: Space) -> Found {
        match self.scopes[file.index()].qualifier(name) {
            Some(qualifier) if !qualifier.is_presumed => {
                self.imported(binder, file, qualifier.import, space)
            }
            presumed => self.unqualified(file, name).or_else(|| match presumed {
                Some(qualifier) => self.imported(binder, file, qualifier.import, space),
                None if standard::is_predeclared(name) => binder.outside(name),
                None => Found::default(),
            }),
        }
    }

    fn module_member(
        &self,
        _: &Binder<'_>,
        file: FileId,
        module: ModuleId,
        name: &str,
        _: Space,
    ) -> Found {
        if is_exported(name) { self.packages.item(file, module, name) } else { Found::default() }
    }

    /// The only types in a type are its parameters, which receivers ask for by number.
    fn type_member(
        &self,
        binder: &Binder<'_>,
        file: FileId,
        owner: SymbolId,
        name: &str,
        space: Space,
    ) -> Found {
        match space {
            Space::Type => Value::Variable(Variable { owner, position: name.parse().ok() }).into(),
            _ => self.select(binder, file, owner, name, space),
        }
    }

    /// `type_member` has looked everywhere, and `type A B` must not lend the methods of B.
    fn delegate(&self, _: &Binder<'_>, _: FileId, _: Value, _: &str, _: Space) -> Found {
        Found::default()
    }

    fn implied_implementations(&self, binder: &Binder<'_>) -> Vec<(SymbolId, SymbolId)> {
        implementations::find(self, binder)
    }

    fn test_files(&self) -> Vec<FileId> {
        self.files.iter().copied().filter(|&file| self.packages.file(file).is_test).collect()
    }

    fn packages(&self) -> Vec<Package> {
        let modules = self.modules.all().filter(|(folder, _)| entry_points::is_own_code(folder));
        modules
            .map(|(_, it)| Package {
                manifest: it.manifest,
                name: it.path.clone(),
                description: None,
            })
            .collect()
    }

    fn entry_points(&self) -> Vec<EntryPoint> {
        self.programs().chain(self.libraries()).collect()
    }

    fn manifest_problems(&self) -> Vec<(FileId, String)> {
        let is_own = |(file, _): &&(FileId, _)| entry_points::is_own_code(self.project.path(*file));
        self.modules.problems.iter().filter(is_own).cloned().collect()
    }
}
