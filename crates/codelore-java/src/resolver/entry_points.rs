//! The files that can be run.

use codelore_facts::{DefinitionIndex, EntryKind, EntryPoint, FileId, paths};

use super::JavaResolver;

impl JavaResolver<'_> {
    pub(super) fn entry_point(&self, file: FileId) -> Option<EntryPoint> {
        let details = self.details(file);
        if details.main_methods.is_empty() {
            return None;
        }
        let is_declared = details.is_spring_application && !self.sets.is_test(file)
            || details.main_methods.iter().any(|&method| self.is_started(file, method));
        Some(if is_declared {
            let name = self.sets.module_name(file).map(str::to_owned);
            EntryPoint { file, kind: EntryKind::Program, name }
        } else {
            EntryPoint { file, kind: EntryKind::Script, name: None }
        })
    }

    /// Whether a manifest names the class of a `main` method, and no namesake lies nearer to it.
    fn is_started(&self, file: FileId, method: DefinitionIndex) -> bool {
        let (facts, path) = (self.project.facts(file), self.project.path(file));
        let class = facts.definition(method).parent.map(|class| facts.qualified_name(class));
        let class = class.unwrap_or_else(|| paths::stem(path).to_owned());
        let package = facts.package.map(|name| format!("{}.", facts.name(name)));
        let full_name = package.unwrap_or_default() + &class;
        let outermost = class.split('.').next().unwrap_or_default();
        let namesakes = self.packages.classes_named(self.packages.of_file(file), outermost);
        self.build.main_classes().iter().any(|(folder, name)| {
            let shared = |file| paths::common_folder(folder, self.project.path(file)).len();
            let name = name.rsplit('/').next().unwrap_or_default();
            name.bytes().map(|it| if it == b'$' { b'.' } else { it }).eq(full_name.bytes())
                && namesakes.iter().all(|other| shared(other.file) <= shared(file))
        })
    }
}
