//! Binds Python's imports and names.
//!
//! Nothing says what `sys.path` will be, so [`roots`] works out which folders a file can import
//! from and how sure that is, and [`imports`] asks for more evidence from the less sure ones.

mod distributions;
mod entry_points;
mod imports;
mod loads;
mod modules;
mod names;
mod roots;

use codelore_facts::{
    Binder, EdgeRule, EntryPoint, FileId, Fit, Found, ImportIndex, ImportTarget, ModuleId, Package,
    Project, Resolver, Scope, Space, SymbolId, Value,
};
use rayon::prelude::*;
use smallvec::smallvec;

use self::distributions::Distributions;
use self::imports::{Finder, Location};
use self::modules::Modules;
use self::roots::Roots;

pub(super) struct PythonResolver<'a> {
    project: &'a Project<'a>,
    modules: Modules<'a>,
    distributions: Distributions,
    roots: Roots,
    /// Where each import leads, indexed by file and then by import.
    locations: Vec<Vec<Location<'a>>>,
}

impl<'a> PythonResolver<'a> {
    pub(super) fn new(project: &'a Project<'a>, files: &[FileId]) -> Self {
        let mut modules = Modules::new(project, files);
        let distributions = Distributions::new(project, &modules);
        let roots = Roots::new(project, &mut modules, &distributions);
        let mut resolver =
            PythonResolver { project, modules, distributions, roots, locations: Vec::new() };
        let locate_all = |file| match files.binary_search(&FileId(file)) {
            Ok(_) => Finder::new(&resolver, FileId(file)).locate_all(),
            Err(_) => Vec::new(),
        };
        let locations = (0..project.file_count() as u32).into_par_iter().map(locate_all).collect();
        resolver.locations = locations;
        resolver
    }

    fn location(&self, file: FileId, import: ImportIndex) -> &Location<'a> {
        &self.locations[file.index()][import.0 as usize]
    }
}

impl Resolver for PythonResolver<'_> {
    fn edge_rule(&self) -> EdgeRule {
        EdgeRule::Imports
    }

    fn import_target(&self, _: &Binder<'_>, file: FileId, import: ImportIndex) -> ImportTarget {
        match self.location(file, import) {
            Location::Module { module, submodule } => {
                match self.modules.get(submodule.unwrap_or(*module)).file {
                    Some(target) => ImportTarget::Files(smallvec![target]),
                    None => ImportTarget::Internal,
                }
            }
            Location::Data => ImportTarget::Internal,
            Location::External(package) => ImportTarget::External(package.to_string()),
            Location::Missing(reason) => ImportTarget::Unresolved(reason.clone()),
        }
    }

    fn loaded(&self, file: FileId) -> Vec<(FileId, u32)> {
        self.find_loaded(file)
    }

    fn imported(&self, binder: &Binder<'_>, file: FileId, import: ImportIndex, _: Space) -> Found {
        self.imported_value(binder, file, import)
    }

    fn name(&self, binder: &Binder<'_>, file: FileId, scope: Scope, name: &str, _: Space) -> Found {
        match scope.0.checked_sub(1) {
            Some(import) => self.top_package(binder, file, ImportIndex(import)),
            None => self.starred_or_built_in(binder, file, name),
        }
    }

    fn module_member(
        &self,
        binder: &Binder<'_>,
        file: FileId,
        module: ModuleId,
        name: &str,
        _: Space,
    ) -> Found {
        self.attribute(binder, module, name, self.submodule(file, module, name))
    }

    fn type_member(
        &self,
        binder: &Binder<'_>,
        _: FileId,
        owner: SymbolId,
        name: &str,
        _: Space,
    ) -> Found {
        self.class_member(binder, owner, name)
    }

    /// A class is no instance, so overloads for `str` and for `type[T]` can be told apart.
    fn fit(&self, _: &Binder<'_>, argument: Value, parameter: Value) -> Option<Fit> {
        let is_class = |symbol| self.project.definition(symbol).kind.is_type();
        match (argument, parameter) {
            (Value::Symbol(class), Value::Instance(..)) if is_class(class) => Some(Fit::No),
            (Value::Class(_), Value::Instance(..)) | (Value::Instance(..), Value::Class(_)) => {
                Some(Fit::No)
            }
            _ => None,
        }
    }

    fn packages(&self) -> Vec<Package> {
        self.distributions.packages()
    }

    fn entry_points(&self) -> Vec<EntryPoint> {
        self.find_entry_points()
    }

    fn manifest_problems(&self) -> Vec<(FileId, String)> {
        self.distributions.problems.clone()
    }
}
