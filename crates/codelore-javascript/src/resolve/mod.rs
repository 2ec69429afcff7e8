//! Binds imports to files, and imported names to their definitions.

mod auto_imports;
mod bundlers;
mod entry_points;
mod exports;
mod files;
mod glob;
mod import_maps;
mod nuxt;
mod outside;
mod packages;
mod patterns;
mod search;
mod specifiers;
mod tsconfig;

use std::sync::OnceLock;

use codelore_facts::{
    Binder, EdgeRule, EntryPoint, FileId, Found, ImportIndex, ImportTarget, Kind, LoadForm,
    ModuleId, Package, Project, Resolver, Scope, Space, SymbolId, Takes, Term, TermIndex, Value,
    paths,
};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use self::auto_imports::Offers;
use self::specifiers::Layout;
use super::{Details, Form};

/// The commonest of the globals that no script declares.
const STANDARD_GLOBALS: &str = "Buffer Date Error JSON Math Object Reflect RegExp Symbol URL \
    WeakSet console document fetch localStorage location \
    module navigator performance process require sessionStorage setTimeout";

pub(super) struct Modules<'a> {
    project: &'a Project<'a>,
    layout: Layout<'a>,
    modules: FxHashMap<FileId, Module<'a>>,
    /// What declaration files make global, by the folder of their package and by name.
    globals: FxHashMap<(&'a str, &'a str), SmallVec<[SymbolId; 1]>>,
    /// One for each layer of Nuxt.
    offers: Vec<Offers<'a>>,
}

struct Module<'a> {
    details: Details,
    /// One for each import.
    targets: Vec<ImportTarget>,
    /// The files that its patterns match, each with the line of the pattern.
    matched: Vec<(FileId, u32)>,
    /// Sorted by name.
    exports: Vec<(&'a str, TermIndex)>,
    /// The folder of the package that the file is in.
    package: &'a str,
    starred: OnceLock<Starred<'a>>,
}

/// What a module gets from its `export *` statements, at any depth.
#[derive(Default)]
struct Starred<'a> {
    providers: FxHashMap<&'a str, FileId>,
    /// The specifiers of those that are from outside.
    external: Vec<&'a str>,
}

impl<'a> Modules<'a> {
    pub(super) fn new(project: &'a Project<'a>, files: &[FileId]) -> Modules<'a> {
        let details: Vec<Details> = files.iter().map(|&it| project.facts(it).details()).collect();
        let layout = Layout::new(project, &files.iter().copied().zip(&details).collect::<Vec<_>>());
        let module = |(&file, details): (&FileId, Details)| {
            let facts = project.facts(file);
            let mut exports: Vec<_> =
                facts.exports.iter().map(|export| (facts.name(export.name), export.term)).collect();
            exports.sort_unstable();
            let package = layout.packages.around(paths::parent(project.path(file))).next();
            let package = package.map_or("", |package| package.folder);
            let mut targets = layout.targets(file, &details.forms);
            let matched = patterns::settle(&layout, file, &details.patterns, &mut targets);
            (file, Module { details, targets, matched, exports, package, starred: OnceLock::new() })
        };
        let modules: FxHashMap<_, _> = files.par_iter().zip(details).map(module).collect();
        let mut globals: FxHashMap<_, SmallVec<_>> = FxHashMap::default();
        for (&file, module) in files.iter().map(|file| (file, &modules[file])) {
            for &definition in &module.details.globals {
                let symbol = SymbolId { file, definition };
                globals.entry((module.package, project.name_of(symbol))).or_default().push(symbol);
            }
        }
        let mut modules = Modules { project, layout, modules, globals, offers: Vec::new() };
        modules.offers = modules.find_offers();
        modules
    }

    /// What a module offers under a name, in any of the ways that it can.
    fn export(&self, binder: &Binder<'_>, file: FileId, name: &str, space: Space) -> Found {
        // An asset has no definitions, and none of its methods are ours.
        let Some(module) = self.modules.get(&file) else { return Value::External.into() };
        let found = if !module.own(name).is_empty() {
            self.own_export(binder, file, name)
        } else if name == "default" {
            // The default of a CommonJS module is its `exports` object.
            Value::Module(ModuleId(file.0)).into()
        } else {
            let starred = module.starred.get_or_init(|| self.starred(file));
            match starred.providers.get(name) {
                Some(&provider) => self.own_export(binder, provider, name),
                None if let [only] = starred.external[..] => outside(binder, only, name),
                None if !starred.external.is_empty() => Value::External.into(),
                None => binder.bounded(|| {
                    self.assigned(binder, file).and_then(|it| binder.member(file, it, name, space))
                }),
            }
        };
        let found = found.or_else(|| match self.layout.files.declarations_of(file) {
            Some(twin) => self.export(binder, twin, name, space),
            None => Found::default(),
        });
        self.in_space(found, space)
    }

    fn own_export(&self, binder: &Binder<'_>, file: FileId, name: &str) -> Found {
        let exports = self.modules.get(&file).map_or(&[][..], |module| module.own(name));
        // `export { name }` is tried as a type and as a value, and the file may declare only one.
        let is_declared =
            |&term: &TermIndex| !matches!(self.project.facts(file).term(term), Term::Name { .. });
        let terms = exports.iter().map(|export| export.1).filter(is_declared);
        terms.flat_map(|term| binder.evaluate(file, term).values).collect()
    }

    /// The value of `module.exports`, if the file replaces it.
    fn assigned(&self, binder: &Binder<'_>, file: FileId) -> Found {
        match self.modules.get(&file) {
            Some(module) if module.details.is_assigned => self.own_export(binder, file, "default"),
            _ => Found::default(),
        }
    }

    /// Visits nearer modules first, as their names hide those behind them.
    fn starred(&self, file: FileId) -> Starred<'a> {
        let mut starred = Starred::default();
        let (mut order, mut seen, mut next) = (vec![file], FxHashSet::from_iter([file]), 0);
        while let Some(&current) = order.get(next) {
            next += 1;
            let Some(module) = self.modules.get(&current) else { continue };
            for &(name, _) in module.exports.iter().filter(|_| current != file) {
                starred.providers.entry(name).or_insert(current);
            }
            let facts = self.project.facts(current);
            for (import, target) in facts.imports.iter().zip(&module.targets) {
                match (import.takes, target) {
                    (Takes::Everything, ImportTarget::Files(files)) => {
                        order.extend(files.iter().filter(|&&file| seen.insert(file)));
                    }
                    (Takes::Everything, ImportTarget::External(_)) => {
                        starred.external.push(facts.name(import.specifier))
                    }
                    _ => {}
                }
            }
        }
        starred
    }

    /// Chooses between a type and a value of one name.
    fn in_space(&self, found: Found, space: Space) -> Found {
        if found.values.len() < 2 {
            return found;
        }
        let fits = |symbol: SymbolId| match (space, self.project.definition(symbol).kind) {
            (Space::Type, kind) => kind.is_type() || kind == Kind::Module,
            (Space::Value, kind) => !matches!(kind, Kind::Interface | Kind::Alias | Kind::Type),
            _ => true,
        };
        found.clone().filter(|value| value.symbol().is_some_and(fits)).or_else(|| found)
    }

    /// In `const api = { load }`, the member is only another name for the function.
    fn seen_through(&self, binder: &Binder<'_>, member: Value) -> Found {
        let Value::Symbol(symbol) = member else { return member.into() };
        let (facts, definition) =
            (self.project.facts(symbol.file), self.project.definition(symbol));
        let is_in_class = definition.parent.is_some_and(|it| facts.definition(it).kind.is_type());
        let names_another = matches!(
            facts.term(definition.yields),
            Term::Definition(_) | Term::Import { .. } | Term::Name { .. }
        );
        if definition.kind != Kind::Field || is_in_class || !names_another {
            return member.into();
        }
        let named = binder.evaluate(symbol.file, definition.yields);
        named.symbols().map(Value::Symbol).collect::<Found>().or_else(|| member.into())
    }
}

/// What a package from outside exports. Its default export has the path of the package itself.
fn outside(binder: &Binder<'_>, specifier: &str, name: &str) -> Found {
    let module = specifier.strip_prefix("node:").unwrap_or(specifier);
    if name == "default" {
        binder.outside(module)
    } else {
        binder.outside(&format!("{module}.{name}"))
    }
}

impl<'a> Module<'a> {
    fn own(&self, name: &str) -> &[(&'a str, TermIndex)] {
        let rest = &self.exports[self.exports.partition_point(|export| export.0 < name)..];
        &rest[..rest.iter().take_while(|export| export.0 == name).count()]
    }
}

impl Resolver for Modules<'_> {
    fn edge_rule(&self) -> EdgeRule {
        EdgeRule::Imports
    }

    fn import_target(&self, _: &Binder<'_>, file: FileId, import: ImportIndex) -> ImportTarget {
        self.modules[&file].targets[import.0 as usize].clone()
    }

    fn loaded(&self, file: FileId) -> Vec<(FileId, u32)> {
        let (facts, folder) = (self.project.facts(file), paths::parent(self.project.path(file)));
        let assets = facts.loads.iter().filter(|load| load.form == LoadForm::Path);
        let assets = assets.filter_map(|load| {
            Some((self.project.file_at(&paths::join(folder, facts.name(load.text))?)?, load.line))
        });
        let matched = self.modules[&file].matched.iter().copied();
        assets.chain(matched).chain(self.auto_imported_files(file)).collect()
    }

    fn imported(
        &self,
        binder: &Binder<'_>,
        file: FileId,
        index: ImportIndex,
        space: Space,
    ) -> Found {
        let (module, facts) = (&self.modules[&file], self.project.facts(file));
        let import = facts.import(index);
        let target = match &module.targets[index.0 as usize] {
            ImportTarget::Files(files) => files[0],
            ImportTarget::External(_) => {
                let name =
                    if let Takes::Name(name) = import.takes { facts.name(name) } else { "default" };
                let specifier = facts.name(import.specifier);
                let own = self.auto_imported(binder, (file, Some(specifier)), name, space);
                return own.or_else(|| outside(binder, specifier, name));
            }
            ImportTarget::Internal | ImportTarget::Unresolved(_) => return Found::default(),
        };
        let whole = || Value::Module(ModuleId(target.0)).into();
        match (import.takes, module.details.forms[index.0 as usize]) {
            (Takes::Name(name), _) => self.export(binder, target, facts.name(name), space),
            (Takes::Module, Form::Require | Form::Type) => {
                self.assigned(binder, target).or_else(whole)
            }
            (Takes::Module, _) => whole(),
            (Takes::Nothing | Takes::Everything, _) => Found::default(),
        }
    }

    /// The collector binds every name that its file declares, so only globals are left to look up.
    fn name(&self, binder: &Binder<'_>, file: FileId, _: Scope, name: &str, space: Space) -> Found {
        let declared = self.globals.get(&(self.modules[&file].package, name));
        let symbols = declared.into_iter().flatten().copied();
        let admitted = symbols.filter(|&it| space.admits(self.project.definition(it)));
        let facts = self.project.facts(file);
        let found: Found = admitted.map(Value::Symbol).collect();
        found.or_else(|| self.auto_imported(binder, (file, None), name, space)).or_else(|| {
            let found = binder.outside(name);
            // A plain script may use what another script of its page declares.
            let is_script = facts.imports.is_empty() && facts.exports.is_empty();
            let is_sure = !is_script || STANDARD_GLOBALS.split(' ').any(|global| global == name);
            found.filter(|value| is_sure || value.symbol().is_some())
        })
    }

    fn module_member(
        &self,
        binder: &Binder<'_>,
        _: FileId,
        module: ModuleId,
        name: &str,
        space: Space,
    ) -> Found {
        self.export(binder, FileId(module.0), name, space)
    }

    fn type_member(
        &self,
        binder: &Binder<'_>,
        _: FileId,
        owner: SymbolId,
        name: &str,
        space: Space,
    ) -> Found {
        let found = binder.inherited_member(owner, name, space);
        if found.symbols().next().is_some() {
            return self.in_space(found, space).and_then(|it| self.seen_through(binder, it));
        }
        // After `module.exports = Cart`, `module.exports.Item = Item` adds to the class.
        let Some(module) = self.modules.get(&owner.file) else { return found };
        let facts = self.project.facts(owner.file);
        let is_owner = |export: &(_, _)| facts.term(export.1) == Term::Definition(owner.definition);
        if module.details.is_assigned && module.own("default").iter().any(is_owner) {
            return self.own_export(binder, owner.file, name).or_else(|| found);
        }
        found
    }

    fn packages(&self) -> Vec<Package> {
        let named = self.layout.packages.all.iter().filter_map(|package| {
            let description = package.text("description").filter(|text| !text.is_empty());
            let (name, description) = (package.name()?.to_owned(), description.map(str::to_owned));
            Some(Package { manifest: package.manifest, name, description })
        });
        named.collect()
    }

    fn entry_points(&self) -> Vec<EntryPoint> {
        let executables = self.modules.iter().filter(|(_, module)| module.details.is_executable);
        entry_points::find(self.project, &self.layout, executables.map(|(&file, _)| file))
    }

    fn manifest_problems(&self) -> Vec<(FileId, String)> {
        let Layout { packages, configs, import_maps, .. } = &self.layout;
        [&packages.problems[..], &configs.problems, &import_maps.problems].concat()
    }
}
