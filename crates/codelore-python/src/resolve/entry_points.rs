//! Where Python programs and libraries start.

use codelore_facts::{EntryKind, EntryPoint, FileId, ModuleId, paths};

use super::distributions::Distribution;
use super::{PythonResolver, roots};
use crate::{is_test_file, manifest, top_name};

impl PythonResolver<'_> {
    pub(super) fn find_entry_points(&self) -> Vec<EntryPoint> {
        let mut entries = Vec::new();
        for (distribution, roots) in self.distributions.all.iter().zip(&self.roots.installed) {
            entries.extend(self.commands(distribution, roots));
            entries.extend(self.libraries(distribution, roots).into_iter().map(|file| {
                EntryPoint {
                    file,
                    kind: EntryKind::Library,
                    name: distribution.manifest.name.clone(),
                }
            }));
        }
        let programs = entries.iter().filter(|entry| entry.kind == EntryKind::Program);
        let mut declared: Vec<FileId> = programs.map(|entry| entry.file).collect();
        declared.sort_unstable();
        for &(file, folder) in self.modules.sources() {
            let path = self.project.path(file);
            if declared.binary_search(&file).is_ok() {
                continue;
            } else if paths::file_name(path) == "__main__.py" {
                let package = self.roots.dotted_name(&self.modules, folder);
                let name = package.map(|package| format!("python -m {package}"));
                entries.push(EntryPoint { file, kind: EntryKind::Program, name });
            } else if let details = self.modules.details(file)
                && (details.has_main_guard || paths::extension(path).is_none())
                && details.setup.is_none()
                && !is_test_file(path)
            {
                entries.push(EntryPoint { file, kind: EntryKind::Script, name: None });
            }
        }
        entries
    }

    fn commands(&self, distribution: &Distribution, roots: &[ModuleId]) -> Vec<EntryPoint> {
        let home = self.modules.folder(&distribution.folder);
        let above = home.and_then(|home| self.modules.get(home).parent);
        let in_modules = distribution.manifest.commands.iter().filter_map(|(name, dotted)| {
            let mut roots = roots.iter().copied().chain(home).chain(above);
            let file =
                roots.find_map(|it| self.modules.get(self.modules.descendant(it, dotted)?).file);
            Some((file?, name.as_str()))
        });
        let in_files = distribution.manifest.script_files.iter().filter_map(|path| {
            let file = self.project.file_at(&paths::join(&distribution.folder, path)?)?;
            Some((file, paths::file_name(path)))
        });
        let commands = in_modules.chain(in_files).filter(|&(file, _)| self.project.is_source(file));
        commands
            .map(|(file, name)| EntryPoint {
                file,
                kind: EntryKind::Program,
                name: Some(name.to_owned()),
            })
            .collect()
    }

    /// The top packages of a distribution. One that has its name stands for them all.
    fn libraries(&self, distribution: &Distribution, roots: &[ModuleId]) -> Vec<FileId> {
        let Some((name, _)) = &distribution.name else { return Vec::new() };
        let tops =
            roots.iter().flat_map(|&it| roots::installed_names(&self.modules, distribution, it));
        let mut tops: Vec<(&str, ModuleId)> = tops.collect();
        let is_listed =
            |top: &str| distribution.manifest.packages.iter().any(|it| top_name(it) == top);
        let is_namesake = |top: &str| manifest::normalized(top) == *name;
        for is_wanted in [&is_namesake as &dyn Fn(&str) -> bool, &is_listed] {
            if tops.iter().any(|(top, _)| is_wanted(top)) {
                tops.retain(|(top, _)| is_wanted(top));
            }
        }
        // A namespace has no code of its own, so the packages nearest below it are the top ones.
        let mut level: Vec<ModuleId> = tops.into_iter().map(|(_, module)| module).collect();
        for depth in 0..roots::MOST_NAMESPACE_DEPTH {
            let is_top = |&&module: &&ModuleId| {
                (!self.modules.is_namespace(module) || self.modules.has_definitions(module))
                    && (depth == 0 || !self.modules.get(module).is_plain_module)
            };
            let files =
                level.iter().filter(is_top).filter_map(|&module| self.modules.get(module).file);
            let files: Vec<FileId> = files.filter(|&file| self.project.is_source(file)).collect();
            if !files.is_empty() {
                return files;
            }
            level = level.iter().flat_map(|&it| self.modules.children(it)).map(|it| it.1).collect();
            level.sort_unstable();
            level.dedup();
        }
        let home = self.modules.folder(&distribution.folder);
        Vec::from_iter(home.and_then(|home| self.modules.get(home).file))
    }
}
