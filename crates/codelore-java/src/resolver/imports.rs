//! Where imports lead, and which names they bring into a file.

use codelore_facts::{
    DefinitionIndex, FileId, Found, ImportIndex, ImportTarget, ModuleId, Space, SymbolId, Takes,
    Value,
};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::missing::MAY_GENERATE;
use super::packages::ROOT;
use super::{JavaResolver, Lookup};
use crate::details::ImportKind;

/// Each name of a file is looked up in each of its wildcard imports.
const MOST_WILDCARDS: usize = 256;
/// A name that only a library can have is taken to be in any of this many of them.
const MOST_CANDIDATES: usize = 16;

/// The names that one file's top level declares.
#[derive(Default)]
pub(super) struct Imports<'a> {
    /// One for each import.
    starts: Vec<Start<'a>>,
    single: FxHashMap<&'a str, SmallVec<[ImportIndex; 1]>>,
    /// The wildcard imports of the members of one of the repository's types.
    of_members: Vec<ImportIndex>,
    /// The repository's packages that are imported whole, by a wildcard or by default.
    pub(super) packages: Vec<ModuleId>,
    /// The packages of imported modules, whose names a wildcard shadows.
    pub(super) module_packages: Vec<ModuleId>,
    /// The paths of wildcard imports from outside the repository, and whether each is static.
    libraries: Vec<(&'a str, bool)>,
    /// The fields and methods of a compact source file.
    pub(super) loose: FxHashMap<&'a str, SmallVec<[DefinitionIndex; 1]>>,
}

/// How far an import's path leads without looking into a type.
#[derive(Clone, Copy)]
enum Start<'a> {
    /// A top-level class, and the rest of the path.
    Class(SymbolId, &'a str),
    /// The innermost package that the repository has, and the rest of the path.
    Package(ModuleId, &'a str),
    Module(Option<FileId>),
}

impl<'a> JavaResolver<'a> {
    pub(super) fn read_imports(&self, file: FileId) -> Imports<'a> {
        let facts = self.project.facts(file);
        let mut imports = Imports::default();
        for (index, import) in facts.indexed_imports() {
            let path = facts.name(import.specifier);
            let start = match self.kind_of_import(file, index) {
                ImportKind::Module => Start::Module(self.nearest_descriptor(file, path)),
                _ => self.start_of(file, path),
            };
            match (import.takes, start) {
                (Takes::Name(name), _) => {
                    imports.single.entry(facts.name(name)).or_default().push(index);
                }
                (Takes::Everything, Start::Class(..)) => imports.of_members.push(index),
                (Takes::Everything, Start::Package(package, "")) => imports.packages.push(package),
                (Takes::Everything, Start::Package(..)) => {
                    let is_static = self.kind_of_import(file, index) == ImportKind::Static;
                    imports.libraries.push((path, is_static));
                }
                (Takes::Everything, Start::Module(Some(descriptor))) => {
                    let names = self.details(descriptor).exported_packages.iter();
                    let names = names.map(|&name| self.project.facts(descriptor).name(name));
                    imports.module_packages.extend(names.filter_map(|it| self.packages.named(it)));
                }
                _ => {}
            }
            imports.starts.push(start);
        }
        for packages in [&mut imports.packages, &mut imports.module_packages] {
            packages.sort_unstable();
            packages.dedup();
            packages.truncate(MOST_WILDCARDS);
        }
        imports.libraries.truncate(MOST_CANDIDATES);
        imports.libraries.push(("java.lang", false));
        imports.of_members.truncate(MOST_WILDCARDS);
        imports.packages.extend(self.packages.named("java.lang"));
        for (index, definition) in facts.indexed_definitions() {
            if definition.parent.is_none() && !definition.kind.is_type() {
                imports.loose.entry(facts.name(definition.name)).or_default().push(index);
            }
        }
        imports
    }

    pub(super) fn kind_of_import(&self, file: FileId, import: ImportIndex) -> ImportKind {
        self.details(file).import_kinds[import.0 as usize]
    }

    fn start_of(&self, file: FileId, mut path: &'a str) -> Start<'a> {
        let mut package = ROOT;
        while !path.is_empty() {
            let (segment, rest) = path.split_once('.').unwrap_or((path, ""));
            if package != ROOT
                && let Some((_, class)) = self.nearest_class(file, package, segment)
            {
                return Start::Class(class, rest);
            }
            let Some(child) = self.packages.child(package, segment) else { break };
            (package, path) = (child, rest);
        }
        Start::Package(package, path)
    }
}

impl Lookup<'_> {
    pub(super) fn imports(&self) -> &Imports<'_> {
        &self.java.imports[self.file.index()]
    }

    fn path_of(&self, import: ImportIndex) -> &str {
        let facts = self.project.facts(self.file);
        facts.name(facts.import(import).specifier)
    }

    /// What an import's path names. Its last name is looked up in `space`.
    fn follow(&self, import: ImportIndex, space: Space) -> Found {
        let Start::Class(class, rest) = self.imports().starts[import.0 as usize] else {
            let (owner, name) = self.path_of(import).rsplit_once('.').unwrap_or_default();
            return self
                .binder
                .outside(owner)
                .and_then(|owner| self.binder.member(self.file, owner, name, space));
        };
        let mut found = Found::from(Value::Symbol(class));
        let mut segments = rest.split_terminator('.').peekable();
        while let Some(segment) = segments.next() {
            let space = if segments.peek().is_some() { Space::Type } else { space };
            let Some(owner) = found.symbols().next() else { return Found::default() };
            found = self.members(owner, segment, space);
        }
        found
    }

    /// What an import names, or else its class, on which the file depends all the same.
    pub(super) fn named_by_import(&self, import: ImportIndex) -> Found {
        let Start::Class(class, _) = self.imports().starts[import.0 as usize] else {
            return Value::External.into();
        };
        let is_ours = |value: Value| value.symbol().is_some_and(|symbol| !symbol.file.is_stub());
        self.taken_by(import).filter(is_ours).or_else(|| Value::Symbol(class).into())
    }

    /// A static import takes every field, method and type of that name.
    fn taken_by(&self, import: ImportIndex) -> Found {
        let takes_members = self.java.kind_of_import(self.file, import) == ImportKind::Static
            && self.project.facts(self.file).import(import).takes != Takes::Everything;
        let spaces = [Space::Type, Space::Field, Space::Any];
        let spaces = if takes_members { &spaces[..] } else { &spaces[..1] };
        spaces.iter().flat_map(|&space| self.follow(import, space).values).collect()
    }

    /// What the single imports of `name` bring into `space`.
    pub(super) fn singly_imported(&self, name: &str, space: Space) -> Found {
        let imports = self.imports().single.get(name).into_iter().flatten();
        self.imported_by(imports, space, |import| self.follow(import, space))
    }

    /// What wildcard imports from the repository's types bring into `space`.
    pub(super) fn imported_member(&self, name: &str, space: Space) -> Found {
        self.imported_by(self.imports().of_members.iter(), space, |import| {
            let owner = self.follow(import, Space::Type).symbols().next();
            let members = owner.map(|owner| self.members(owner, name, space));
            let is_seen = |member| self.java.is_accessible(member, self.file);
            members.unwrap_or_default().filter(|member| member.symbol().is_some_and(is_seen))
        })
    }

    /// A type or method that the repository lacks, as each wildcard import that may bring it would.
    pub(super) fn wildcard_candidates(&self, name: &str, space: Space) -> Found {
        let is_method = matches!(space, Space::Method(_));
        let libraries = self.imports().libraries.iter();
        let owners = libraries.filter(|&&(_, is_static)| is_static == is_method);
        let owners: Found = owners.flat_map(|(path, _)| self.binder.outside(path).values).collect();
        owners.and_then(|owner| self.binder.member(self.file, owner, name, space))
    }

    fn imported_by<'imports>(
        &self,
        imports: impl Iterator<Item = &'imports ImportIndex>,
        space: Space,
        lookup: impl Fn(ImportIndex) -> Found,
    ) -> Found {
        let fitting = imports.filter(|&&import| {
            space == Space::Type
                || self.java.kind_of_import(self.file, import) == ImportKind::Static
        });
        let merge = |mut all: Found, more: Found| {
            all.extend(more.values);
            all
        };
        let found = fitting.map(|&import| lookup(import)).filter(|found| !found.is_unknown());
        found.reduce(merge).unwrap_or_default().through_import()
    }

    pub(super) fn target_of_import(&self, import: ImportIndex) -> ImportTarget {
        let is_seen = |&other: &FileId| self.java.distance(self.file, other).is_some();
        match self.imports().starts[import.0 as usize] {
            Start::Module(Some(descriptor)) => ImportTarget::Files(smallvec![descriptor]),
            Start::Module(None) => ImportTarget::External(self.path_of(import).to_owned()),
            // A base from outside may have any member.
            Start::Class(class, rest)
                if self.taken_by(import).is_unknown()
                    && !self.binder.hierarchy().has_external_base(class) =>
            {
                let class = self.project.name_of(class);
                ImportTarget::Unresolved(format!("{class} has no member {rest}; {MAY_GENERATE}"))
            }
            Start::Class(class, _) => ImportTarget::Files(smallvec![class.file]),
            Start::Package(package, "")
                if self.java.packages.samples(package).iter().any(is_seen) =>
            {
                ImportTarget::Internal
            }
            Start::Package(package, rest) => {
                self.java.missing_import(self.file, import, package, rest)
            }
        }
    }
}
