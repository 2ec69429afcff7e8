//! Binds names as rustc does, for every target and under every `cfg` at once.

mod cargo;
mod included;
mod lookup;
mod manifest;
mod members;
mod modules;
mod trees;
mod uses;

use cargo::TargetKind;
use codelore_facts::{
    Binder, EdgeRule, EntryKind, EntryPoint, FileId, Found, ImportIndex, ImportTarget, Kind,
    ModuleId, Package, Project, Resolver, Scope, Space, SymbolId, Term, TermIndex, Value,
};
use lookup::{Lookup, add};
use members::Members;
use modules::{Modules, Placement, Target, Targets};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::details::{Details, Namespace, macro_site};
use super::standard::stub_of;

/// A helper file may be in hundreds of test targets, and its names hardly differ between them.
const MOST_PLACEMENTS: usize = 8;
/// No written path or list of bounds has more parts.
const MOST_PARTS: u32 = 32;
/// A macro call that mentions one of these does not define it.
const PRELUDE: [&str; 7] = ["Option", "Some", "Result", "Ok", "Err", "Vec", "Box"];

pub(super) struct RustResolver<'a> {
    project: &'a Project<'a>,
    files: Vec<FileId>,
    modules: Modules<'a>,
    /// The traits that are implemented for every type that implements another.
    blanket_traits: FxHashMap<SymbolId, Vec<SymbolId>>,
}

impl<'a> RustResolver<'a> {
    pub(super) fn new(project: &'a Project<'a>, files: &[FileId]) -> RustResolver<'a> {
        let decode = |file: u32| match files.binary_search(&FileId(file)) {
            Ok(_) => project.facts(FileId(file)).details(),
            Err(_) => Details::default(),
        };
        let details: Vec<_> =
            (0..project.file_count() as u32).into_par_iter().map(decode).collect();
        let modules = Modules::new(project, files, &details);
        let blanket_traits = FxHashMap::default();
        let mut resolver = RustResolver { project, files: files.to_vec(), modules, blanket_traits };
        resolver.blanket_traits = resolver.find_blanket_traits();
        resolver
    }

    /// Reads each `impl<T: Bound> Trait for T`.
    fn find_blanket_traits(&self) -> FxHashMap<SymbolId, Vec<SymbolId>> {
        let mut traits: FxHashMap<SymbolId, Vec<SymbolId>> = FxHashMap::default();
        for &file in &self.files {
            let facts = self.project.facts(file);
            for block in facts
                .definitions
                .iter()
                .filter(|definition| definition.kind == Kind::Implementation)
            {
                if let Term::TypeParameter { position, .. } = facts.term(block.owner)
                    && let Some(&bound) = facts.list(block.type_parameters).get(position as usize)
                    && let [base] = *facts.list(block.bases)
                {
                    let items =
                        |term| self.trait_named(file, term, 0).into_iter().filter_map(Target::item);
                    items(bound)
                        .for_each(|bound| traits.entry(bound).or_default().extend(items(base)));
                }
            }
        }
        traits
    }

    /// The trait that a path or the first of several bounds names. No binder exists this early.
    fn trait_named(&self, file: FileId, term: TermIndex, depth: u32) -> Targets<'a> {
        let facts = self.project.facts(file);
        let inner = |term| self.trait_named(file, term, depth + 1);
        let mut lookup = Lookup::new(&self.modules, None);
        match facts.term(term) {
            _ if depth >= MOST_PARTS => Targets::new(),
            Term::Name { name, space, scope } => {
                self.in_scope(&mut lookup, file, scope, facts.name(name), space)
            }
            Term::Member { of, name, .. } => (inner(of).into_iter())
                .flat_map(|of| lookup.inside(of, facts.name(name), Namespace::Type, None))
                .collect(),
            Term::Instance(of)
            | Term::Specialized { of, .. }
            | Term::Parameter { value: of, .. } => inner(of),
            Term::Union(bounds) => inner(facts.list(bounds)[0]),
            _ => Targets::new(),
        }
    }

    fn in_scope<'name>(
        &self,
        lookup: &mut Lookup<'_, 'name>,
        file: FileId,
        scope: Scope,
        name: &'name str,
        space: Space,
    ) -> Targets<'name> {
        let (position, is_in_template) =
            if space == Space::Macro { macro_site(scope) } else { (scope.0 as usize, false) };
        let mut targets = Targets::new();
        for Placement { sites, .. } in self.placements(file) {
            let (module, moment) = sites[position];
            let found = match name.strip_prefix("::") {
                Some(name) => {
                    lookup.global(module, name.trim().trim_start_matches("r#"), namespace(space))
                }
                None if is_in_template => {
                    lookup.macro_in_scope(module, sites[sites.len() - 1].1, name)
                }
                None if space == Space::Macro => lookup.macro_in_scope(module, moment, name),
                None => lookup.in_scope(module, name, namespace(space)),
            };
            found.into_iter().for_each(|target| add(&mut targets, target));
        }
        targets
    }

    fn found(&self, binder: &Binder<'_>, targets: &[Target<'_>]) -> Found {
        let found = |&target: &Target<'_>| match target {
            Target::Module(module) => Value::Module(module).into(),
            Target::Item(symbol) => Value::Symbol(symbol).into(),
            _ => self
                .modules
                .outside_path(target)
                .map(|path| binder.outside(path))
                .unwrap_or_default(),
        };
        targets.iter().flat_map(|target| found(target).values).collect()
    }

    fn placements(&self, file: FileId) -> impl Iterator<Item = &Placement> {
        self.modules.placements[file.index()].iter().take(MOST_PLACEMENTS)
    }
}

impl Resolver for RustResolver<'_> {
    fn edge_rule(&self) -> EdgeRule {
        EdgeRule::ItemsAndSoleMembers
    }

    fn import_target(&self, _: &Binder<'_>, file: FileId, import: ImportIndex) -> ImportTarget {
        self.modules.import_targets.get(&(file, import)).cloned().unwrap_or(ImportTarget::Internal)
    }

    fn imported(&self, binder: &Binder<'_>, file: FileId, import: ImportIndex, _: Space) -> Found {
        let uses = self.placements(file).filter_map(|placement| placement.uses[import.0 as usize]);
        let targets = uses.filter_map(|index| self.modules.uses[index].targets.as_ref()).flatten();
        targets.flat_map(|targets| self.found(binder, targets).values).collect()
    }

    fn name(
        &self,
        binder: &Binder<'_>,
        file: FileId,
        scope: Scope,
        name: &str,
        space: Space,
    ) -> Found {
        let mut lookup = Lookup::new(&self.modules, None);
        let targets = self.in_scope(&mut lookup, file, scope, name, space);
        // What no scope declares comes from the prelude, unless a macro made it.
        let is_made = matches!(lookup.last_resort, Some(Target::Generated(_) | Target::Unknown));
        let found = match space {
            _ if !targets.is_empty() => self.found(binder, &targets),
            Space::Value if !name.starts_with(char::is_uppercase) => Found::default(),
            _ if is_made && !PRELUDE.contains(&name) => Found::default(),
            Space::Macro => binder.outside(name),
            _ => binder.standard(stub_of(&format!("std.{name}")).unwrap_or(name), space),
        };
        Found { is_imported: lookup.is_imported, ..found }
    }

    fn outside_wildcards(&self, file: FileId, scope: Scope, space: Space) -> Vec<&str> {
        let position = if space == Space::Macro { macro_site(scope).0 } else { scope.0 as usize };
        let module = self.placements(file).next().map(|placement| placement.sites[position].0);
        module.map(|module| self.modules.outside_globs(module, space)).unwrap_or_default()
    }

    fn module_member(
        &self,
        binder: &Binder<'_>,
        _: FileId,
        module: ModuleId,
        name: &str,
        space: Space,
    ) -> Found {
        if matches!(space, Space::Field | Space::Method(_) | Space::Any) {
            return Found::default();
        }
        let mut lookup = Lookup::new(&self.modules, None);
        let targets = lookup.inside(Target::Module(module), name, namespace(space), None);
        match lookup.last_resort.and_then(|glob| self.modules.outside_path(glob)) {
            Some(path) if targets.is_empty() => binder.outside(&format!("{path}.{name}")),
            _ => self.found(binder, &targets),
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
        Members { resolver: self, binder, name, space }.of_type(file, owner)
    }

    fn delegate(
        &self,
        binder: &Binder<'_>,
        _: FileId,
        value: Value,
        name: &str,
        space: Space,
    ) -> Found {
        Members { resolver: self, binder, name, space }.delegate(value)
    }

    fn loaded(&self, file: FileId) -> Vec<(FileId, u32)> {
        included::by(self.project, &self.modules.cargo, file)
    }

    fn test_files(&self) -> Vec<FileId> {
        let is_test =
            |file: &FileId| self.modules.placements[file.index()].iter().all(|it| it.is_test);
        self.files.iter().copied().filter(is_test).collect()
    }

    fn packages(&self) -> Vec<Package> {
        let named = self.modules.cargo.packages.iter().filter(|package| !package.name.is_empty());
        let packages = named.map(|package| Package {
            manifest: package.manifest,
            name: package.name.clone(),
            description: package.description.clone(),
        });
        packages.collect()
    }

    fn entry_points(&self) -> Vec<EntryPoint> {
        let targets = || self.modules.cargo.packages.iter().flat_map(|package| &package.targets);
        let declared = targets().filter_map(|target| {
            let kind = match target.kind {
                TargetKind::Library => EntryKind::Library,
                TargetKind::Binary => EntryKind::Program,
                TargetKind::Example => EntryKind::Script,
                _ => return None,
            };
            Some(EntryPoint { file: target.root, kind, name: Some(target.name.clone()) })
        });
        let roots: FxHashSet<FileId> = targets().map(|target| target.root).collect();
        let undeclared = self.modules.crates.iter().filter_map(|crate_| {
            let file = self.modules.module(crate_.root).file;
            let kind = match codelore_facts::paths::stem(self.project.path(file)) {
                _ if roots.contains(&file) => return None,
                "lib" => EntryKind::Library,
                "main" if crate_.package.is_none() => EntryKind::Program,
                _ if trees::has_main(self.project.facts(file)) => EntryKind::Script,
                _ => return None,
            };
            Some(EntryPoint { file, kind, name: None })
        });
        declared.chain(undeclared).filter(|entry| self.project.is_source(entry.file)).collect()
    }

    fn manifest_problems(&self) -> Vec<(FileId, String)> {
        self.modules.cargo.problems.clone()
    }
}

fn namespace(space: Space) -> Namespace {
    match space {
        Space::Type => Namespace::Type,
        Space::Macro => Namespace::Macro,
        _ => Namespace::Value,
    }
}
