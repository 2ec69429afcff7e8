//! Where a Go project starts: its programs, and the root package of each module.

use std::cmp::Reverse;

use codelore_facts::{EntryKind, EntryPoint, FileId, paths};

use super::GoResolver;
use super::imports::last_element;
use super::modules::has_element;

/// The `go` command leaves these two folders out of `./...`.
pub(super) fn is_own_code(path: &str) -> bool {
    !has_element(path, "vendor") && !has_element(path, "testdata")
}

impl GoResolver<'_> {
    pub(super) fn programs(&self) -> impl Iterator<Item = EntryPoint> {
        let packages = self.packages.ids().map(|id| self.packages.get(id));
        let commands = packages.filter(|it| it.name == "main" && is_own_code(it.folder));
        let mains = commands.flat_map(|package| package.items_named("main"));
        mains.filter(|main| !self.packages.file(main.file).is_test).map(|main| {
            let file = self.packages.file(main.file);
            if file.stands_alone {
                return EntryPoint { file: main.file, kind: EntryKind::Script, name: None };
            }
            // `go install` names a program for the end of its import path.
            let name = match self.modules.enclosing(file.folder) {
                Some((root, module)) if root == file.folder => last_element(&module.path),
                _ => last_element(file.folder),
            };
            let name = (!name.is_empty()).then(|| name.to_owned());
            EntryPoint { file: main.file, kind: EntryKind::Program, name }
        })
    }

    /// A package has no main file. The one that is named for it stands in, or else the one with
    /// its documentation, or else the longest.
    pub(super) fn libraries(&self) -> impl Iterator<Item = EntryPoint> {
        self.modules.all().filter(|(folder, _)| is_own_code(folder)).filter_map(
            |(folder, module)| {
                let package = self.packages.get(self.packages.in_folder(folder)?);
                let fitness = |&file: &FileId| {
                    let facts = self.project.facts(file);
                    let is_namesake = paths::stem(self.project.path(file)) == package.name;
                    (is_namesake, facts.doc.is_some(), facts.line_count, Reverse(file))
                };
                let sources = package.files.iter().copied().filter(|&file| {
                    !self.packages.file(file).is_test
                        && !self.project.facts(file).definitions.is_empty()
                });
                let file = sources.max_by_key(fitness).filter(|_| package.name != "main")?;
                Some(EntryPoint { file, kind: EntryKind::Library, name: Some(module.path.clone()) })
            },
        )
    }
}
