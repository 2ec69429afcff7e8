//! What frameworks load for a file: the modules that its strings name, and pytest's `conftest.py`.

use codelore_facts::{FileId, LoadForm, ModuleId, paths};
use rustc_hash::FxHashSet;

use super::PythonResolver;
use super::imports::{Finder, Location};
use crate::is_test_file;

/// Django imports these from each application that is installed, the last by way of its admin site.
const APPLICATION_MODULES: [&str; 3] = ["apps", "models", "admin"];

impl PythonResolver<'_> {
    pub(super) fn find_loaded(&self, file: FileId) -> Vec<(FileId, u32)> {
        let facts = self.project.facts(file);
        let mut loaded: Vec<_> = self.conftests(file).map(|conftest| (conftest, 1)).collect();
        let (mut finder, mut seen) = (None, FxHashSet::default());
        for load in &facts.loads {
            if load.form == LoadForm::Path {
                let path =
                    paths::join(paths::parent(self.project.path(file)), facts.name(load.text));
                loaded
                    .extend(path.and_then(|path| self.project.file_at(&path)).zip(Some(load.line)));
            }
            if !matches!(load.form, LoadForm::Name | LoadForm::Application)
                || !seen.insert((load.form, load.text))
            {
                continue;
            }
            let finder = finder.get_or_insert_with(|| Finder::new(self, file));
            let modules = match (load.form, facts.name(load.text)) {
                (_, name) if !finder.may_be_local(name) => continue,
                (LoadForm::Application, name) => self.application(finder, name),
                (_, name) if name.contains('*') => self.matching(finder, name),
                (_, name) => self.named(finder, name).into_iter().collect(),
            };
            let files = modules.into_iter().filter_map(|module| self.modules.get(module).file);
            loaded.extend(files.map(|to| (to, load.line)));
        }
        loaded
    }

    fn conftests(&self, file: FileId) -> impl Iterator<Item = FileId> {
        let path = self.project.path(file);
        let home = is_test_file(path).then(|| self.modules.folder(paths::parent(path))).flatten();
        let folders = home.into_iter().flat_map(|home| self.modules.ancestors(home));
        folders.filter_map(|folder| self.modules.get(self.modules.child(folder, "conftest")?).file)
    }

    /// The module that `a.b` is, or that has the `name` of `a.b.name.more` or `a.b:name`.
    fn named(&self, finder: &Finder<'_, '_>, dotted: &str) -> Option<ModuleId> {
        if let Some((module, inner)) = dotted.split_once(':') {
            let name = crate::top_name(inner);
            let module = finder.locate(module, Some(name)).module()?;
            return self.has_attribute(module, name).then_some(module);
        } else if !dotted.contains('.') {
            return finder.locate(dotted, None).module();
        }
        let mut end = dotted.len();
        while let Some((outer, name)) = dotted[..end].rsplit_once('.') {
            if let Location::Module { module, submodule } = finder.locate(outer, Some(name)) {
                let is_there = self.has_attribute(module, name)
                    || outer.contains('.') && self.modules.has_hidden_names(module);
                return match submodule {
                    Some(_) => submodule.filter(|_| end == dotted.len()),
                    None => is_there.then_some(module),
                };
            }
            end = outer.len();
        }
        None
    }

    /// An entry of `INSTALLED_APPS` names a package, or a class in that package's `apps.py`.
    fn application(&self, finder: &Finder<'_, '_>, name: &str) -> Vec<ModuleId> {
        let Some(named) = self.named(finder, name) else { return Vec::new() };
        let module = self.modules.get(named);
        let package = module.parent.filter(|_| module.name == "apps").unwrap_or(named);
        let parts = APPLICATION_MODULES.iter().filter_map(|part| self.modules.child(package, part));
        parts.chain([named]).collect()
    }

    /// The modules of `plugins.*`, `plugins.extra_*` or `plugins.*.hooks`.
    fn matching(&self, finder: &Finder<'_, '_>, pattern: &str) -> Vec<ModuleId> {
        let found = || {
            let (head, tail) = pattern.split_once('*')?;
            let (package, prefix) = head.rsplit_once('.')?;
            let (suffix, inner) = tail.split_once('.').unwrap_or((tail, ""));
            let children = self.modules.children(finder.locate(package, None).module()?);
            let fitting =
                children.filter(|(name, _)| name.starts_with(prefix) && name.ends_with(suffix));
            let modules = fitting.filter_map(|(_, child)| match inner {
                "" => Some(child),
                _ => self.modules.descendant(child, inner),
            });
            Some(modules.collect())
        };
        found().unwrap_or_default()
    }
}
