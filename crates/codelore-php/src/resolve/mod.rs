//! Binds names as PHP does. Whatever the repository declares is taken to be loaded when it is needed.

mod composer;
mod eloquent;
mod includes;

use std::borrow::Cow;

use codelore_facts::{
    Binder, EdgeRule, EntryKind, EntryPoint, FileId, Found, ImportIndex, ImportTarget, Package,
    Project, Resolver, Scope, Space, SymbolId, Value, paths,
};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::composer::Composer;
use self::includes::Constants;
use crate::STANDARD;
use crate::details::{Details, Imported, Table};

pub(crate) struct PhpResolver<'a> {
    project: &'a Project<'a>,
    files: FxHashMap<FileId, File>,
    /// By the key of a whole name.
    declared: FxHashMap<(Table, String), Vec<SymbolId>>,
    /// In lower case, with those around them.
    namespaces: FxHashSet<String>,
    composer: Composer,
    constants: Constants,
    short_names: eloquent::ShortNames<'a>,
}

struct File {
    details: Details,
    /// By the key of the name that each gives.
    uses: FxHashMap<(Scope, Table, String), ImportIndex>,
}

impl<'a> PhpResolver<'a> {
    pub(crate) fn new(project: &'a Project<'a>, files: &[FileId]) -> PhpResolver<'a> {
        let read: Vec<(FileId, File)> =
            files.par_iter().map(|&file| (file, File::new(project, file))).collect();
        let (mut declared, mut namespaces) =
            (FxHashMap::<_, Vec<SymbolId>>::default(), FxHashSet::default());
        for &(file, File { ref details, .. }) in &read {
            for global in &details.globals {
                let symbols =
                    declared.entry((global.table, key(global.table, &global.name))).or_default();
                symbols.push(SymbolId { file, definition: global.definition });
            }
            for namespace in &details.namespaces {
                let ends = namespace.match_indices('\\').map(|it| it.0).chain([namespace.len()]);
                namespaces.extend(ends.map(|end| namespace[..end].to_lowercase()));
            }
        }
        let (composer, constants) = (Composer::read(project), Constants::default());
        let mut resolver = PhpResolver {
            project,
            files: read.into_iter().collect(),
            declared,
            namespaces,
            composer,
            constants,
            short_names: eloquent::short_names(project, files),
        };
        resolver.work_out_constants(files);
        resolver
    }

    /// The whole names that PHP tries in turn, and whether a `use` gave the first.
    fn candidates<'name>(
        &self,
        file: FileId,
        scope: Scope,
        name: &'name str,
        table: Table,
    ) -> (Vec<Cow<'name, str>>, bool) {
        let (Some(own), None) = (self.files.get(&file), name.strip_prefix('\\')) else {
            return (vec![name.trim_start_matches('\\').into()], false);
        };
        let (facts, namespace) =
            (self.project.facts(file), &own.details.namespaces[scope.0 as usize]);
        let (first, rest) = name.split_at(name.find('\\').unwrap_or(name.len()));
        let first_table = if rest.is_empty() { table } else { Table::Class };
        if let Some(&import) = own.uses.get(&(scope, first_table, key(first_table, first))) {
            return (
                vec![format!("{}{rest}", facts.name(facts.import(import).specifier)).into()],
                true,
            );
        }
        let relative = if first.eq_ignore_ascii_case("namespace") {
            rest.trim_start_matches('\\')
        } else {
            name
        };
        let inside = (!namespace.is_empty()).then(|| format!("{namespace}\\{relative}").into());
        let is_global_too = namespace.is_empty() || rest.is_empty() && table != Table::Class;
        (inside.into_iter().chain(is_global_too.then_some(relative.into())).collect(), false)
    }

    /// Of several classes with one name, the one that Composer would load. Others may each be the one.
    fn declared_as(&self, whole: &str, table: Table, user: FileId) -> Vec<SymbolId> {
        let mut all = self.declared.get(&(table, key(table, whole))).cloned().unwrap_or_default();
        let preferences: [&dyn Fn(&SymbolId) -> bool; 2] = [&|it| it.file == user, &|it| {
            table == Table::Class && self.composer.loads(whole, self.project.path(it.file))
        }];
        if let Some(is_preferred) =
            preferences.iter().find(|it| all.len() > 1 && all.iter().any(it))
        {
            all.retain(is_preferred);
        }
        all
    }

    fn found(
        &self,
        binder: &Binder<'_>,
        file: FileId,
        candidates: &[Cow<'_, str>],
        table: Table,
    ) -> Found {
        let mut all = candidates.iter().map(|whole| self.declared_as(whole, table, file));
        match (all.find(|symbols| !symbols.is_empty()), candidates.last()) {
            (None, Some(whole)) => binder.outside(&whole.replace('\\', ".")),
            (symbols, _) => symbols.into_iter().flatten().map(Value::Symbol).collect(),
        }
    }

    fn import_of(&self, file: FileId, import: ImportIndex) -> Option<(&Imported, &'a str)> {
        let facts = self.project.facts(file);
        let imported = self.files.get(&file)?.details.imports.get(import.0 as usize)?;
        Some((imported, facts.name(facts.import(import).specifier)))
    }
}

impl File {
    fn new(project: &Project<'_>, file: FileId) -> File {
        let facts = project.facts(file);
        let details: Details = facts.details();
        let uses = facts.indexed_imports().zip(&details.imports).filter_map(
            |((index, import), imported)| {
                let &Imported::Use(table) = imported else { return None };
                Some(((import.scope, table, key(table, facts.name(import.local?))), index))
            },
        );
        File { uses: uses.collect(), details }
    }
}

/// Only the last part of a constant's name has a case.
fn key(table: Table, name: &str) -> String {
    let end = if table == Table::Constant { name.rfind('\\').unwrap_or(0) } else { name.len() };
    name[..end].to_ascii_lowercase() + &name[end..]
}

impl Resolver for PhpResolver<'_> {
    fn edge_rule(&self) -> EdgeRule {
        EdgeRule::ItemsAndMembers
    }

    fn import_target(&self, _: &Binder<'_>, file: FileId, import: ImportIndex) -> ImportTarget {
        let (table, whole) = match self.import_of(file, import) {
            Some((&Imported::Use(table), whole)) => (table, whole),
            Some((Imported::Include(path), _)) => return self.included(file, path),
            None => return ImportTarget::Internal,
        };
        let symbols = self.declared_as(whole, table, file);
        match whole.split_once('\\') {
            _ if !symbols.is_empty() => {
                ImportTarget::Files(symbols.iter().map(|it| it.file).collect())
            }
            _ if self.namespaces.contains(&whole.to_lowercase()) => ImportTarget::Internal,
            _ if table == Table::Class && self.composer.should_have(self.project, whole) => {
                ImportTarget::Unresolved(
                    "the folder that composer.json names has no such class".to_owned(),
                )
            }
            Some((vendor, _)) => ImportTarget::External(vendor.to_owned()),
            None => ImportTarget::External(STANDARD.to_owned()),
        }
    }

    fn imported(&self, binder: &Binder<'_>, file: FileId, import: ImportIndex, _: Space) -> Found {
        let Some((&Imported::Use(table), whole)) = self.import_of(file, import) else {
            return Found::default();
        };
        self.found(binder, file, &[whole.into()], table).through_import()
    }

    fn name(
        &self,
        binder: &Binder<'_>,
        file: FileId,
        scope: Scope,
        name: &str,
        space: Space,
    ) -> Found {
        // A variable that its function never assigns comes from `global`, `extract` or an including file.
        let Some(table) = Table::of(space).filter(|_| !name.starts_with('$')) else {
            return Value::Unknown.into();
        };
        let (candidates, is_imported) = self.candidates(file, scope, name, table);
        Found { is_imported, ..self.found(binder, file, &candidates, table) }
    }

    fn type_member(
        &self,
        binder: &Binder<'_>,
        _: FileId,
        owner: SymbolId,
        name: &str,
        space: Space,
    ) -> Found {
        let (found, is_known) = (binder.inherited_member(owner, name, space), |it: &Found| {
            it.symbols().next().is_some()
        });
        let long = self.short_names.get(name).and_then(|it| it[usize::from(space == Space::Field)]);
        let made = long
            .filter(|_| !is_known(&found))
            .map(|long| binder.inherited_member(owner, long, Space::Method(0)));
        made.filter(is_known).unwrap_or(found)
    }

    fn makes_member(&self, name: &str) -> bool {
        self.short_names.contains_key(name)
    }

    fn packages(&self) -> Vec<Package> {
        self.composer.packages.clone()
    }

    fn entry_points(&self) -> Vec<EntryPoint> {
        let mut all = self.composer.entry_points.clone();
        for (&file, File { details, .. }) in &self.files {
            let path = self.project.path(file);
            let is_served = ["", "public", "web", "www", "html"]
                .contains(&paths::file_name(paths::parent(path)));
            let is_program = paths::extension(path).is_none()
                || is_served && paths::file_name(path) == "index.php";
            if is_program && details.runs_code && all.iter().all(|it| it.file != file) {
                all.push(EntryPoint { file, kind: EntryKind::Program, name: None });
            }
        }
        all.sort();
        all
    }

    fn manifest_problems(&self) -> Vec<(FileId, String)> {
        self.composer.problems.clone()
    }
}
