//! The frameworks whose routes are files.

mod next;
mod nuxt;
mod sveltekit;

use std::collections::BTreeMap;

use codelore_facts::{FileId, paths};

pub(super) use self::sveltekit::supply_events;
use super::shared::{exported, exported_value, option};
use crate::application::{Handler, Place, Route};
use crate::codebase::Purpose;
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Run, Value, Watch};

/// The names that a file exports its handlers under.
const METHODS: &[&str] = &["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
const SCRIPTS: &[&str] = &["ts", "tsx", "js", "jsx", "mjs", "mts", "cjs"];

struct Framework {
    name: &'static str,
    /// The package that an application depends on.
    package: &'static str,
    /// Its configuration file, without the extension.
    config: &'static str,
    /// Whether that file alone shows that a folder is such an application.
    owns_config: bool,
    read: fn(&mut Site<'_, '_>),
}

const FRAMEWORKS: &[Framework] = &[next::FRAMEWORK, nuxt::FRAMEWORK, sveltekit::FRAMEWORK];

pub(super) const RULE: Rule = Rule { watch: Watch { has_file, ..Watch::NOTHING }, apply };

/// Next.js needs no configuration, but has one of these files.
fn has_file(path: &str) -> bool {
    let (folder, stem) = (paths::file_name(paths::parent(path)), paths::stem(path));
    matches!((folder, stem), ("app", "layout" | "page") | ("pages", "index" | "_app"))
        || FRAMEWORKS.iter().any(|framework| is_config(framework, path))
}

fn is_config(framework: &Framework, path: &str) -> bool {
    let name = paths::file_name(path).rsplit_once('.');
    name.is_some_and(|(stem, extension)| stem == framework.config && SCRIPTS.contains(&extension))
}

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    for framework in FRAMEWORKS {
        for (folder, config) in applications(run, framework) {
            let config = config.and_then(|file| exported_value(run, file, "default"));
            let (framework_name, base, routes) = (framework.name, None, Vec::new());
            let mut site = Site { run, framework: framework_name, folder, config, base, routes };
            (framework.read)(&mut site);
            found.routes.append(&mut site.routes);
        }
    }
}

/// The folder of each application, with its configuration file.
fn applications<'a>(run: &Run<'a>, framework: &Framework) -> BTreeMap<&'a str, Option<FileId>> {
    let (codebase, mut all) = (run.codebase(), BTreeMap::new());
    let depends = |manifest: FileId| {
        let text = codebase.project.read(manifest).filter(|text| text.contains(framework.package));
        let json = text.and_then(|text| {
            serde_json::from_str::<serde_json::Value>(text.trim_start_matches('\u{feff}')).ok()
        });
        let lists = ["dependencies", "devDependencies"];
        json.is_some_and(|json| lists.iter().any(|list| json[list][framework.package].is_string()))
    };
    for manifest in codebase.project.files_named("package.json") {
        if codebase.purpose(manifest) == Purpose::Application && depends(manifest) {
            all.insert(paths::parent(codebase.project.path(manifest)), None);
        }
    }
    for (file, path) in codebase.own_files().filter(|(_, path)| is_config(framework, path)) {
        let folder = paths::parent(path);
        if framework.owns_config || paths::ancestors(folder).any(|outer| all.contains_key(outer)) {
            all.insert(folder, Some(file).filter(|&file| codebase.project.is_source(file)));
        }
    }
    all
}

/// One application.
struct Site<'run, 'a> {
    run: &'run Run<'a>,
    framework: &'static str,
    folder: &'a str,
    config: Option<Value<'run, 'a>>,
    /// What stands before each URL, if anything does.
    base: Option<Value<'run, 'a>>,
    routes: Vec<Route>,
}

impl<'run, 'a> Site<'run, 'a> {
    /// An option of the configuration, by its keys from the outermost on.
    fn setting(&self, keys: &[&str]) -> Option<Value<'run, 'a>> {
        let (first, inner) = keys.split_first()?;
        let top = wrapped_option(self.config?, first, 8);
        inner.iter().fold(top, |outer, key| option(outer, key))
    }

    /// The first of some folders of the application that exists.
    fn first_folder(&self, candidates: &[&str]) -> Option<String> {
        let mut folders = candidates.iter().filter_map(|inner| paths::join(self.folder, inner));
        folders.find(|folder| self.run.codebase().project.is_folder(folder))
    }

    /// The files below a folder, with their paths inside it. A folder that is named like one of tests
    /// is served as any other.
    fn files(&self, folder: Option<String>) -> Vec<(FileId, &'a str)> {
        let (codebase, Some(folder)) = (self.run.codebase(), folder) else { return Vec::new() };
        let files = codebase.project.files_below(&folder);
        let files = files.filter(|&file| codebase.purpose(file) != Purpose::Ignored);
        let inside =
            files.filter_map(|it| Some((it, paths::below(&folder, codebase.project.path(it))?)));
        let is_served = |path: &str| {
            ![".test.", ".spec.", ".d.ts", ".stories.", "__tests__"]
                .iter()
                .any(|it| path.contains(it))
        };
        inside.filter(|(_, path)| is_served(path)).collect()
    }

    fn export(&self, file: FileId, name: &str) -> Option<Handler> {
        self.run.codebase().project.is_source(file).then(|| exported(self.run, file, name))?
    }

    /// A file's default export, or else all of the file.
    fn page(&self, file: FileId) -> Handler {
        self.export(file, "default").unwrap_or_else(|| {
            let text = self.run.codebase().project.read(file).unwrap_or_default();
            Handler::Inline { file, lines: [1, text.lines().count().max(1) as u32] }
        })
    }

    /// Adds a route for each method that a file exports a handler for.
    fn add_exported(&mut self, file: FileId, segments: &[&str]) {
        for method in METHODS {
            if let Some(handler) = self.export(file, method) {
                self.add(file, method, segments, handler);
            }
        }
    }

    fn add(&mut self, file: FileId, method: &str, segments: &[&str], handler: Handler) {
        let place = match handler {
            Handler::Definition(symbol) if symbol.file == file => {
                self.run.declaration(symbol).map(|declared| declared.place())
            }
            _ => None,
        };
        let mut route = Route::new(handler, place.unwrap_or(Place::line_of(file, 1)));
        route.prefixed_at.extend(self.base.map(Value::place));
        let is_group = |segment: &str| segment.starts_with('(') && segment.ends_with(')');
        let named = segments.iter().filter(|segment| !segment.is_empty() && !is_group(segment));
        let path: String = named.map(|segment| format!("/{segment}")).collect();
        for base in self.base.map_or(vec![String::new()], Value::texts) {
            let url = format!("{}{path}", base.trim_end_matches('/'));
            self.routes.push(Route {
                url: if url.is_empty() { "/".to_owned() } else { url },
                method: method.to_uppercase(),
                framework: self.framework.to_owned(),
                ..route.clone()
            });
        }
    }
}

/// Plugins wrap a configuration in their calls, and it may be a function.
fn wrapped_option<'run, 'a>(
    config: Value<'run, 'a>,
    key: &str,
    depth: u32,
) -> Option<Value<'run, 'a>> {
    option(Some(config), key).or_else(|| {
        let depth = depth.checked_sub(1)?;
        let inner = config.alternatives().into_iter().take(2).flat_map(|one| match one.call() {
            Some(call) => call.at(0),
            None => one.result(),
        });
        { inner }.find_map(|inner| wrapped_option(inner, key, depth))
    })
}

/// The segments of a file's URL, where `index` stands for its folder.
fn segments_of(path_without_extension: &str) -> Vec<&str> {
    let mut segments: Vec<&str> = path_without_extension.split('/').collect();
    segments.pop_if(|last| *last == "index");
    segments
}
