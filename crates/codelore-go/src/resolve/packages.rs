//! Which files make a package, and what each package declares.

use codelore_facts::{FileId, Found, Kind, ModuleId, Project, SymbolId, Value, paths};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::constraint::Constraint;
use crate::is_test_file;

/// Twins number a few dozen at most. More namesakes are unrelated programs in one folder.
const MOST_TWINS: usize = 64;

pub(super) struct Packages<'a> {
    packages: Vec<GoPackage<'a>>,
    /// Indexed by [`FileId`], and empty for the files of other languages.
    files: Vec<Option<Box<GoFile<'a>>>>,
    /// The package that importing a folder gives.
    importable: FxHashMap<&'a str, ModuleId>,
}

/// The files of one folder that have the same package clause.
pub(super) struct GoPackage<'a> {
    pub(super) folder: &'a str,
    pub(super) name: &'a str,
    pub(super) files: Vec<FileId>,
    /// The package-level definitions of each name, sorted.
    items: FxHashMap<&'a str, SmallVec<[SymbolId; 1]>>,
}

pub(super) struct GoFile<'a> {
    pub(super) package: ModuleId,
    pub(super) folder: &'a str,
    pub(super) is_test: bool,
    /// Whether the `go` command passes it over, so that it can only be run by its own name.
    pub(super) stands_alone: bool,
    pub(super) constraint: Constraint,
}

impl<'a> Packages<'a> {
    pub(super) fn new(project: &'a Project<'a>, ids: &[FileId]) -> Packages<'a> {
        let read: Vec<_> = ids.par_iter().map(|&id| GoFile::new(project, id)).collect();
        let mut files = Vec::from_iter((0..project.file_count()).map(|_| None));
        let mut packages: Vec<GoPackage<'a>> = Vec::new();
        let mut known = FxHashMap::default();
        for (&id, mut file) in ids.iter().zip(read) {
            let facts = project.facts(id);
            let (folder, name) = (file.folder, facts.package.map_or("", |name| facts.name(name)));
            file.package = *known
                .entry((folder, name, file.stands_alone.then_some(id)))
                .or_insert_with(|| {
                    let items = FxHashMap::default();
                    packages.push(GoPackage { folder, name, files: Vec::new(), items });
                    ModuleId(packages.len() as u32 - 1)
                });
            packages[file.package.0 as usize].files.push(id);
            files[id.index()] = Some(file);
        }
        packages.par_iter_mut().for_each(|package| package.list_items(project));
        let mut result = Packages { packages, files, importable: FxHashMap::default() };
        let mut ranked: Vec<_> =
            result.ids().filter_map(|id| Some((result.rank(id)?, id))).collect();
        ranked.sort_unstable();
        result.importable = ranked.iter().map(|&(_, id)| (result.get(id).folder, id)).collect();
        result
    }

    /// How well a package stands for its folder, where a folder has several.
    fn rank(&self, id: ModuleId) -> Option<(bool, bool, usize)> {
        let package = self.get(id);
        let files = || package.files.iter().map(|&it| self.file(it)).filter(|it| !it.stands_alone);
        let sources = files().filter(|file| !file.is_test).count();
        let is_always_built =
            files().any(|file| !file.is_test && file.constraint.is_unconditional());
        let is_outside_test = sources == 0 && package.name.ends_with("_test");
        (files().next().is_some() && !is_outside_test).then_some((
            sources > 0 && package.name != "main",
            is_always_built,
            sources,
        ))
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = ModuleId> + use<> {
        (0..self.packages.len() as u32).map(ModuleId)
    }

    pub(super) fn get(&self, id: ModuleId) -> &GoPackage<'a> {
        &self.packages[id.0 as usize]
    }

    pub(super) fn file(&self, id: FileId) -> &GoFile<'a> {
        self.files[id.index()].as_ref().expect("a Go name is only ever bound to a Go file")
    }

    pub(super) fn in_folder(&self, folder: &str) -> Option<ModuleId> {
        self.importable.get(folder).copied()
    }

    /// Whether some build that has `from` has `to` as well.
    pub(super) fn can_see(&self, from: FileId, to: FileId) -> bool {
        let (ours, theirs) = (self.file(from), self.file(to));
        from == to
            || (!theirs.is_test || ours.is_test && ours.folder == theirs.folder)
                && (ours.stands_alone || ours.constraint.overlaps(&theirs.constraint))
    }

    /// The twins that `from` can be built with. One of its own rules out the others.
    pub(super) fn visible(&self, from: FileId, twins: &[SymbolId]) -> Found {
        let own = twins.get(twins.partition_point(|twin| twin.file < from));
        match own.filter(|twin| twin.file == from) {
            Some(&own) => Value::Symbol(own).into(),
            None if twins.len() > MOST_TWINS => Found::default(),
            None => (twins.iter().filter(|twin| self.can_see(from, twin.file)))
                .map(|&twin| Value::Symbol(twin))
                .collect(),
        }
    }

    pub(super) fn item(&self, from: FileId, package: ModuleId, name: &str) -> Found {
        self.visible(from, self.get(package).items_named(name))
    }
}

impl<'a> GoPackage<'a> {
    pub(super) fn items_named(&self, name: &str) -> &[SymbolId] {
        self.items.get(name).map_or(&[], |items| items)
    }

    fn list_items(&mut self, project: &'a Project<'a>) {
        for &file in &self.files {
            let facts = project.facts(file);
            for (definition, it) in facts.indexed_definitions() {
                if it.parent.is_none() && it.kind != Kind::Method {
                    let twins = self.items.entry(facts.name(it.name)).or_default();
                    twins.push(SymbolId { file, definition });
                }
            }
        }
    }
}

impl<'a> GoFile<'a> {
    fn new(project: &'a Project<'a>, id: FileId) -> Box<GoFile<'a>> {
        let path = project.path(id);
        let constraint: Constraint = project.facts(id).details();
        Box::new(GoFile {
            package: ModuleId(0),
            folder: paths::parent(path),
            is_test: is_test_file(path),
            stands_alone: constraint.is_ignored() || paths::file_name(path).starts_with(['_', '.']),
            constraint,
        })
    }
}
