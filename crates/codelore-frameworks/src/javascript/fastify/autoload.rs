//! `@fastify/autoload`, which registers each file of a folder as a plugin.

use std::collections::BTreeMap;

use codelore_facts::{FileId, paths};

use super::Instances;
use crate::application::{Topic, UNKNOWN_PART};
use crate::codebase::Purpose;
use crate::javascript::shared::{exported_value, option, option_text};
use crate::routers::{Mount, RouterId};
use crate::run::{Call, Value};

/// A plugin may load the folder that it is in.
const MOST_LOADS: u32 = 8;
/// Options that choose files by a pattern or a function.
const FILTERS: &[&str] = &["matchFilter", "ignoreFilter", "scriptPattern", "indexPattern"];

impl<'run, 'a> Instances<'run, 'a> {
    pub(super) fn autoload(&mut self, router: RouterId, call: Call<'run, 'a>) {
        let (options, place) = (call.at(1), call.place());
        // An instance that is known only by its type is read again, as the root.
        if call.path().starts_with("fastify.FastifyInstance") {
            return;
        }
        self.loading.insert(place.file);
        let Some(folder) = option(options, "dir").and_then(|dir| self.folder(dir, place.file))
        else {
            return self.found.not_followed(
                Topic::Routes,
                "a folder of plugins that is not known",
                place,
            );
        };
        if FILTERS.iter().any(|filter| option(options, filter).is_some()) {
            self.found.not_followed(Topic::Routes, "a filter on a folder of plugins", place);
        }
        let is_on = |name| option(options, name).is_some_and(Value::is_true);
        let (mut contexts, has_hooks) = (BTreeMap::<&str, RouterId>::new(), is_on("autoHooks"));
        for (inner, files) in self.plugins_by_folder(&folder, options) {
            let (hooks, plugins): (Vec<FileId>, _) =
                files.into_iter().partition(|&file| is_hooks_file(self.path(file)));
            let mut around = paths::ancestors(inner).filter_map(|outer| contexts.get(outer));
            let mut parent =
                around.next().copied().filter(|_| is_on("cascadeHooks")).unwrap_or(router);
            drop(around);
            if let Some(&file) = hooks.first().filter(|_| has_hooks) {
                let context = self.routers.create(None, false);
                self.routers.mount(parent, None, context, Mount::default());
                self.load(file, |this, plugin| this.run_plugin(plugin, context));
                parent = context;
                contexts.insert(inner, context);
            }
            let index = plugins.iter().find(|&&file| paths::stem(self.path(file)) == "index");
            for file in index.map_or(plugins.clone(), |&index| vec![index]) {
                let mount =
                    Mount { prefixes: vec![self.prefix(file, inner, options)], ..Mount::default() };
                self.load(file, |this, plugin| {
                    let context = this.context_of(plugin, parent, None, mount);
                    match option(Some(plugin), "method") {
                        Some(_) => this.add_described(context, None, plugin),
                        None => this.run_plugin(plugin, context),
                    }
                });
            }
        }
    }

    fn load(&mut self, file: FileId, read: impl FnOnce(&mut Self, Value<'run, 'a>)) {
        let is_off = exported_value(self.run, file, "autoload").is_some_and(Value::is_false);
        if let Some(plugin) = exported_value(self.run, file, "default")
            && !is_off
        {
            let count = self.loads.entry(file).or_default();
            *count += 1;
            match *count <= MOST_LOADS {
                true => read(self, plugin),
                false => self.found.not_followed(
                    Topic::Routes,
                    "a plugin that is loaded too many times",
                    plugin.place(),
                ),
            }
        }
    }

    /// The start that is not known, in `join(__dirname, "routes")`, is the folder of the file.
    fn folder(&self, dir: Value<'_, '_>, file: FileId) -> Option<String> {
        let rest = dir.texts().into_iter().next()?.strip_prefix(UNKNOWN_PART)?.to_owned();
        let folder = paths::join(paths::parent(self.path(file)), rest.trim_start_matches('/'))?;
        self.run.codebase().project.is_folder(&folder).then_some(folder)
    }

    /// The scripts below a folder, by the folder inside it that has them.
    fn plugins_by_folder(
        &self,
        folder: &str,
        options: Option<Value<'_, '_>>,
    ) -> BTreeMap<&'a str, Vec<FileId>> {
        let (codebase, mut all) = (self.run.codebase(), BTreeMap::<_, Vec<_>>::new());
        let ignored = option_text(options, "ignorePattern").and_then(|written| {
            regex::Regex::new(written.strip_prefix('/')?.rsplit_once('/')?.0).ok()
        });
        let depth = option_text(options, "maxDepth").and_then(|depth| depth.parse().ok());
        for file in codebase.project.files_below(folder) {
            let Some(inner) = paths::below(folder, self.path(file)) else { continue };
            if codebase.project.is_source(file)
                && codebase.purpose(file) == Purpose::Application
                && !ignored.as_ref().is_some_and(|pattern| pattern.is_match(inner))
                && depth.is_none_or(|most: usize| inner.matches('/').count() <= most)
            {
                all.entry(paths::parent(inner)).or_default().push(file);
            }
        }
        all
    }

    fn prefix(&self, file: FileId, folder: &str, options: Option<Value<'_, '_>>) -> String {
        let own = |name| exported_value(self.run, file, name)?.texts().into_iter().next();
        let of_folder = match option(options, "dirNameRoutePrefix") {
            Some(choice) if choice.is_false() => "",
            Some(choice) if !choice.is_true() && !folder.is_empty() => UNKNOWN_PART,
            _ => folder,
        };
        let shared = option(option(options, "options"), "prefix").map(Value::texts);
        let shared = shared.and_then(|all| all.into_iter().next()).unwrap_or_default();
        let prefix = own("prefixOverride").unwrap_or_else(|| {
            let own = own("autoPrefix").unwrap_or_else(|| of_folder.to_owned());
            format!("{}/{}", shared.trim_end_matches('/'), own.trim_start_matches('/'))
        });
        let prefix = match option(options, "routeParams").is_some_and(Value::is_true) {
            true if prefix.contains("__") => prefix.replace("__", ":"),
            true => prefix.replace("/_", "/:"),
            false => prefix,
        };
        prefix.trim_end_matches('/').to_owned()
    }

    fn path(&self, file: FileId) -> &'a str {
        self.run.codebase().project.path(file)
    }
}

fn is_hooks_file(path: &str) -> bool {
    let name = paths::file_name(path).to_lowercase().replace('_', "");
    name.trim_start_matches('.').starts_with("autohooks.")
}
