//! The repository's packages, and which of their top-level classes a file sees.

use codelore_facts::{FileId, ModuleId, Project, SymbolId, Visibility, paths};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::JavaResolver;
use crate::build::Distance;
use crate::details::Details;

/// The unnamed package, which is also where the names of the others start.
pub(super) const ROOT: ModuleId = ModuleId(0);

#[derive(Default)]
pub(super) struct Packages<'a> {
    children: FxHashMap<(ModuleId, &'a str), ModuleId>,
    names: FxHashMap<ModuleId, &'a str>,
    classes: FxHashMap<(ModuleId, &'a str), SmallVec<[SymbolId; 1]>>,
    /// For each package, one file from each of the folders that add to it.
    samples: FxHashMap<ModuleId, SmallVec<[FileId; 2]>>,
    /// Indexed by [`FileId`].
    package_of_file: Vec<ModuleId>,
    /// The `module-info.java` files that declare each name.
    descriptors: FxHashMap<&'a str, SmallVec<[FileId; 1]>>,
}

impl<'a> Packages<'a> {
    pub(super) fn new(project: &'a Project<'a>, files: &[FileId], details: &[Details]) -> Self {
        let package_of_file = vec![ROOT; project.file_count()];
        let mut packages = Packages { package_of_file, ..Packages::default() };
        for &file in files {
            let facts = project.facts(file);
            let (mut package, mut start) = (ROOT, 0);
            let name = facts.package.map_or("", |name| facts.name(name));
            for segment in name.split_terminator('.') {
                let next = ModuleId(packages.children.len() as u32 + 1);
                package = *packages.children.entry((package, segment)).or_insert(next);
                packages.names.insert(package, &name[..start + segment.len()]);
                start += segment.len() + 1;
            }
            packages.package_of_file[file.index()] = package;
            let samples = packages.samples.entry(package).or_default();
            let folder = |file| paths::parent(project.path(file));
            if samples.last().is_none_or(|&last| folder(last) != folder(file)) {
                samples.push(file);
            }
            for (definition, it) in facts.indexed_definitions() {
                if it.parent.is_none() && it.kind.is_type() {
                    let namesakes = packages.classes.entry((package, facts.name(it.name)));
                    namesakes.or_default().push(SymbolId { file, definition });
                }
            }
            if let Some(module) = details[file.index()].module {
                packages.descriptors.entry(facts.name(module)).or_default().push(file);
            }
        }
        packages
    }

    pub(super) fn child(&self, package: ModuleId, name: &str) -> Option<ModuleId> {
        self.children.get(&(package, name)).copied()
    }

    pub(super) fn named(&self, name: &str) -> Option<ModuleId> {
        name.split('.').try_fold(ROOT, |package, segment| self.child(package, segment))
    }

    pub(super) fn name(&self, package: ModuleId) -> &'a str {
        self.names.get(&package).copied().unwrap_or_default()
    }

    pub(super) fn of_file(&self, file: FileId) -> ModuleId {
        self.package_of_file[file.index()]
    }

    pub(super) fn classes_named(&self, package: ModuleId, name: &'a str) -> &[SymbolId] {
        self.classes.get(&(package, name)).map_or(&[], |classes| classes)
    }

    /// One file from each folder that adds to the package.
    pub(super) fn samples(&self, package: ModuleId) -> &[FileId] {
        self.samples.get(&package).map_or(&[], |samples| samples)
    }
}

impl JavaResolver<'_> {
    /// The top-level class that `file` means by that name in that package.
    pub(super) fn nearest_class(
        &self,
        file: FileId,
        package: ModuleId,
        name: &str,
    ) -> Option<(Distance, SymbolId)> {
        let is_own_package = package == self.packages.of_file(file);
        let ranked = self.packages.classes_named(package, name).iter().filter_map(|&class| {
            let is_public = self.project.definition(class).visibility == Visibility::Public;
            let distance =
                self.distance(file, class.file).filter(|_| is_public || is_own_package)?;
            let is_secondary = paths::stem(self.project.path(class.file)) != name;
            Some((distance, class.file != file, is_secondary, class))
        });
        ranked.min().map(|(distance, _, _, class)| (distance, class))
    }

    /// None if code in `from` cannot see the classes of `to`.
    pub(super) fn distance(&self, from: FileId, to: FileId) -> Option<Distance> {
        let distance = self.sets.distance(from, to)?;
        if distance == Distance::SameSet {
            return Some(distance);
        }
        let facts = self.project.facts(to);
        let is_seen = match facts.package.map(|name| facts.name(name)) {
            // Folders of loose programs have nothing to do with each other.
            None => distance.is_declared(),
            // A stand-in for a standard class loses to the real one, unless this is the platform.
            Some(package) if package.starts_with("java.") => {
                self.packages.descriptors.contains_key("java.base")
            }
            Some(_) => true,
        };
        is_seen.then_some(distance)
    }

    /// The `module-info.java` that `file` means by a module's name.
    pub(super) fn nearest_descriptor(&self, file: FileId, name: &str) -> Option<FileId> {
        let descriptors = self.packages.descriptors.get(name)?.iter();
        let shared = |&other: &FileId| {
            paths::common_folder(self.project.path(file), self.project.path(other)).len()
        };
        descriptors.rev().copied().max_by_key(shared)
    }

    /// Each `module-info.java` with one that it requires.
    pub(super) fn required_modules(&self) -> Vec<(FileId, FileId)> {
        let descriptors = self.files.iter().filter(|&&file| self.details(file).module.is_some());
        let required = descriptors.flat_map(|&file| {
            let facts = self.project.facts(file);
            let names = facts.imports.iter().map(|import| facts.name(import.specifier));
            names.filter_map(move |name| Some((file, self.nearest_descriptor(file, name)?)))
        });
        required.collect()
    }
}
