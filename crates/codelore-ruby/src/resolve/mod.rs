//! Binds names as Ruby does. Whatever the repository defines is taken to be loaded when it is needed.

mod constants;
mod gems;

use codelore_facts::{
    Binder, EdgeRule, EntryKind, EntryPoint, FileId, Found, ImportIndex, ImportTarget, Package,
    Project, Resolver, Scope, Space, SymbolId, Value, paths,
};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::constants::{Constants, Id, OBJECT};
use self::gems::Gems;
use crate::details::{Details, OF_CLASS};

pub(crate) struct RubyResolver<'a> {
    project: &'a Project<'a>,
    constants: Constants<'a>,
    required: FxHashMap<FileId, Vec<Option<String>>>,
    gems: Gems<'a>,
}

impl<'a> RubyResolver<'a> {
    pub(crate) fn new(project: &'a Project<'a>, files: &[FileId]) -> RubyResolver<'a> {
        let read: Vec<(FileId, Details)> =
            files.par_iter().map(|&file| (file, project.facts(file).details())).collect();
        let (constants, gems) = (Constants::new(project, &read), Gems::read(project, files));
        let required = read.into_iter().map(|(file, details)| (file, details.required)).collect();
        RubyResolver { project, constants, required, gems }
    }

    fn method_in(&self, id: Id, name: &str) -> Option<&[SymbolId]> {
        let mut ancestors = self.constants.ancestors(id).iter();
        ancestors.find_map(|&it| self.constants.all[it].methods[0].get(name)).map(Vec::as_slice)
    }

    /// By custom, a module hands its `ClassMethods` to the class that includes it.
    fn class_method_in(&self, id: Id, name: &str) -> Option<&[SymbolId]> {
        self.constants.ancestors(id).iter().find_map(|&ancestor| {
            let constant = &self.constants.all[ancestor];
            let mut extended = constant
                .extended
                .iter()
                .copied()
                .chain(self.constants.inner(ancestor, "ClassMethods"));
            let own = constant.methods[1].get(name).map(Vec::as_slice);
            own.or_else(|| extended.find_map(|module| self.method_in(module, name)))
        })
    }
}

/// A file's own definition wins over its namesakes.
fn as_seen_from(file: FileId, own: &[SymbolId], others: &[SymbolId]) -> Found {
    match own.iter().rfind(|it| it.file == file) {
        Some(&own) => Value::Symbol(own).into(),
        None => others.iter().copied().map(Value::Symbol).collect(),
    }
}

impl Resolver for RubyResolver<'_> {
    fn edge_rule(&self) -> EdgeRule {
        EdgeRule::ItemsAndSoleMembers
    }

    fn import_target(&self, _: &Binder<'_>, file: FileId, import: ImportIndex) -> ImportTarget {
        match self.required.get(&file).and_then(|all| all.get(import.0 as usize)?.as_deref()) {
            Some(path) => self.gems.required(self.project, file, path),
            None => ImportTarget::Unresolved("its path is computed".to_owned()),
        }
    }

    fn name(
        &self,
        binder: &Binder<'_>,
        file: FileId,
        scope: Scope,
        name: &str,
        space: Space,
    ) -> Found {
        if space != Space::Type {
            // A block at the top of a file is often run on some other object.
            let methods = self.method_in(OBJECT, name).unwrap_or_default();
            let is_shared = |it: &&SymbolId| !crate::is_named_test(self.project.path(it.file));
            return as_seen_from(
                file,
                methods,
                &Vec::from_iter(methods.iter().filter(is_shared).copied()),
            );
        }
        let constant = self.constants.find(file, scope, name).map(|id| &self.constants.all[id]);
        match constant.filter(|it| !it.homes.is_empty()) {
            Some(constant) => as_seen_from(file, &constant.definitions, &constant.homes),
            None => binder.outside(&name.trim_start_matches(':').replace("::", ".")),
        }
    }

    fn type_member(
        &self,
        binder: &Binder<'_>,
        file: FileId,
        owner: SymbolId,
        name: &str,
        space: Space,
    ) -> Found {
        let Some(&id) = self.constants.by_definition.get(&owner) else {
            return binder.inherited_member(owner, name, space);
        };
        let find = |name| {
            if space == OF_CLASS {
                self.class_method_in(id, name)
            } else {
                self.method_in(id, name)
            }
        };
        // `attr_accessor` and an association are one definition for both ways.
        let is_made = |methods: &&[SymbolId]| {
            methods.iter().all(|&it| self.project.definition(it).body.is_none())
        };
        let methods = find(name).or_else(|| find(name.strip_suffix('=')?).filter(is_made));
        methods.map(|methods| as_seen_from(file, methods, methods)).unwrap_or_default()
    }

    fn packages(&self) -> Vec<Package> {
        self.gems.packages.clone()
    }

    fn entry_points(&self) -> Vec<EntryPoint> {
        let mut all = Vec::from_iter(self.required.keys().filter_map(|&file| {
            let path = self.project.path(file);
            let (folder, name) = (paths::file_name(paths::parent(path)), paths::file_name(path));
            let top = paths::parent(paths::parent(path));
            let is_in_gem = || {
                self.gems
                    .packages
                    .iter()
                    .any(|gem| paths::parent(self.project.path(gem.manifest)) == top)
            };
            let kind = match folder {
                _ if name == "config.ru" => EntryKind::Program,
                // An application's `bin` has only the stubs of its tools.
                "exe" | "bin"
                    if paths::extension(path).is_none() && !crate::is_stub(path) && is_in_gem() =>
                {
                    EntryKind::Program
                }
                "lib" if self.gems.packages.iter().any(|gem| gem.name == paths::stem(path)) => {
                    EntryKind::Library
                }
                _ => return None,
            };
            Some(EntryPoint {
                file,
                kind,
                name: (kind == EntryKind::Program && name != "config.ru").then(|| name.to_owned()),
            })
        }));
        all.sort();
        all
    }
}
