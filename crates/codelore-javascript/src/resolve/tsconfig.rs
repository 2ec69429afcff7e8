//! `tsconfig.json` and `jsconfig.json`: what each says after `extends`, and which one owns a file.

use std::rc::Rc;
use std::sync::OnceLock;

use codelore_facts::{FileId, Project, paths};
use globset::GlobSet;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::exports;
use super::glob::{self, strings};
use super::packages::{Installed, Packages, read_json, split_specifier};

pub(super) struct Configs<'a> {
    pub(super) problems: Vec<(FileId, String)>,
    /// A folder's main configuration, then those that it refers to, then its others.
    by_folder: FxHashMap<&'a str, Vec<Config>>,
    /// For each output folder, where in `by_folder` the configurations that write to it are.
    by_output: FxHashMap<String, Vec<(&'a str, usize)>>,
}

/// All paths start at the root of the repository.
#[derive(Default)]
pub(super) struct Config {
    pub(super) base_url: Option<String>,
    pub(super) paths: Vec<(String, Vec<String>)>,
    pub(super) root_dirs: Vec<String>,
    pub(super) conditions: Vec<String>,
    pub(super) suffixes: Vec<String>,
    pub(super) resolution: Resolution,
    /// Where the compiler writes.
    outputs: Vec<String>,
    /// The folders whose layout the output may mirror, the likeliest first.
    pub(super) inputs: Vec<String>,
    allows_javascript: bool,
    files: Vec<String>,
    include: Vec<String>,
    exclude: Vec<String>,
    /// Those two, compiled once a file is tried against them.
    matchers: OnceLock<[GlobSet; 2]>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Resolution {
    #[default]
    Bundler,
    /// Node's rules from before `exports`.
    Legacy,
    Node,
}

impl<'a> Configs<'a> {
    pub(super) fn new(project: &Project<'a>, packages: &Packages<'a>) -> Configs<'a> {
        let mut loader =
            Loader { project, packages, settings: FxHashMap::default(), problems: Vec::new() };
        let mut files: Vec<_> = project.files().filter(|(_, file)| is_config(file.path)).collect();
        files.sort_by_key(|(_, file)| (paths::parent(file.path), file.path.len()));
        let mut by_folder = FxHashMap::default();
        let mut by_output: FxHashMap<String, Vec<_>> = FxHashMap::default();
        for group in files.chunk_by(|a, b| paths::parent(a.1.path) == paths::parent(b.1.path)) {
            let (main, folder) = (group[0].0, paths::parent(group[0].1.path));
            let settings = loader.settings(main, 0);
            let references = settings.get("references").and_then(|it| it.value.as_array());
            let referred = references.into_iter().flatten().filter_map(|reference| {
                loader.config_at(&paths::join(folder, reference["path"].as_str()?)?)
            });
            let order: Vec<FileId> = [main]
                .into_iter()
                .chain(referred)
                .chain(group[1..].iter().map(|it| it.0))
                .collect();
            let load = |file| Config::new(project.path(file), &loader.settings(file, 0));
            let configs: Vec<Config> = order.into_iter().map(load).collect();
            for (position, config) in configs.iter().enumerate() {
                for output in &config.outputs {
                    by_output.entry(output.clone()).or_default().push((folder, position));
                }
            }
            by_folder.insert(folder, configs);
        }
        Configs { problems: loader.problems, by_folder, by_output }
    }

    /// The configurations whose output would hold `path`, each with the path inside that output.
    pub(super) fn writing<'path>(
        &self,
        path: &'path str,
    ) -> impl Iterator<Item = (&Config, &'path str)> {
        paths::ancestors(path).flat_map(move |output| {
            let inner = paths::below(output, path).unwrap_or_default();
            let writers = self.by_output.get(output).into_iter().flatten();
            writers.map(move |&(folder, position)| (&self.by_folder[folder][position], inner))
        })
    }

    /// The configurations that may apply in `folder`, nearest first.
    pub(super) fn around(&self, folder: &str) -> impl Iterator<Item = &Config> {
        let groups = paths::ancestors(folder).filter_map(|folder| self.by_folder.get(folder));
        groups.flatten()
    }
}

impl Config {
    fn new(path: &str, settings: &Settings) -> Config {
        let folder = paths::parent(path);
        let text = |key| settings.get(key).and_then(|it| it.value.as_str()).map(str::to_lowercase);
        let located = |key| settings.get(key).map(|it| locate(&it.value, &it.folder, folder));
        let list = |key| located(key).unwrap_or_default();
        let base_url = list("baseUrl").pop();
        let mut aliases = Vec::new();
        if let Some(setting) = settings.get("paths") {
            let base = base_url.as_ref().unwrap_or(&setting.folder);
            let entries = setting.value.as_object().into_iter().flatten();
            aliases.extend(entries.map(|(key, it)| (key.clone(), locate(it, base, folder))));
        }
        let outputs = [list("outDir"), list("declarationDir")].concat();
        let files = list("files");
        let everything = || settings.get("files").map_or(vec![folder.to_owned()], |_| Vec::new());
        let include = located("include").unwrap_or_else(everything);
        let sources = include.iter().map(|glob| fixed_folder(glob));
        let sources = sources.chain(files.iter().map(|file| paths::parent(file)));
        let common = sources.reduce(|first, second| paths::common_folder(first, second));
        let guesses = || {
            let usual = [folder.to_owned(), paths::child(folder, "src")];
            common.map(str::to_owned).into_iter().chain(usual).collect()
        };
        let resolution = match (text("moduleResolution").as_deref(), text("module").as_deref()) {
            (Some("node" | "node10"), _) | (None, Some("commonjs")) => Resolution::Legacy,
            (Some(name), _) | (None, Some(name)) if name.starts_with("node") => Resolution::Node,
            _ => Resolution::Bundler,
        };
        let words = |key| {
            let words = settings.get(key).into_iter().flat_map(|it| strings(&it.value));
            words.map(str::to_owned).collect()
        };
        let flag = |key| settings.get(key).and_then(|it| it.value.as_bool());
        Config {
            base_url,
            paths: aliases,
            root_dirs: list("rootDirs"),
            conditions: words("customConditions"),
            suffixes: words("moduleSuffixes"),
            resolution,
            inputs: located("rootDir").unwrap_or_else(guesses),
            allows_javascript: (flag("allowJs").or(flag("checkJs")))
                .unwrap_or(paths::file_name(path).starts_with('j')),
            exclude: located("exclude").unwrap_or_else(|| outputs.clone()),
            outputs,
            files,
            include,
            matchers: OnceLock::new(),
        }
    }

    pub(super) fn owns(&self, path: &str) -> bool {
        let is_javascript = matches!(paths::extension(path), Some("js" | "jsx" | "mjs" | "cjs"));
        // A pattern that names a folder takes all that is below it.
        let with_contents = |glob: &String| {
            [glob.clone()]
                .into_iter()
                .chain((!glob.ends_with("/*")).then(|| paths::child(glob, "**")))
        };
        let [include, exclude] = self.matchers.get_or_init(|| {
            [&self.include, &self.exclude]
                .map(|globs| glob::set_of(globs.iter().flat_map(with_contents)))
        });
        self.files.iter().any(|file| file == path)
            || (self.allows_javascript || !is_javascript)
                && include.is_match(path)
                && !exclude.is_match(path)
    }
}

fn is_config(path: &str) -> bool {
    let name = paths::file_name(path);
    name.ends_with(".json") && (name.starts_with("tsconfig.") || name.starts_with("jsconfig."))
}

/// The folder that holds all that a pattern of `include` matches.
fn fixed_folder(glob: &str) -> &str {
    match glob.find(['*', '?']) {
        Some(wildcard) => paths::parent(&glob[..wildcard]),
        None if paths::extension(glob).is_some() => paths::parent(glob),
        None => glob,
    }
}

/// Compiler options and top-level fields alike, by name.
type Settings = FxHashMap<&'static str, Rc<Setting>>;

struct Setting {
    value: Json,
    /// The folder of the file that has it, which its paths start at.
    folder: String,
}

/// The paths in a setting. `${configDir}` is `heir`, the folder of the configuration that is in use.
fn locate(value: &Json, base: &str, heir: &str) -> Vec<String> {
    let locate = |path: &str| match path.strip_prefix("${configDir}") {
        Some(rest) => paths::join(heir, rest.trim_start_matches('/')),
        None => paths::join(base, path),
    };
    strings(value).filter_map(locate).collect()
}

const FIELDS: [&str; 4] = ["exclude", "files", "include", "references"];
const OPTIONS: [&str; 12] = [
    "allowJs",
    "baseUrl",
    "checkJs",
    "customConditions",
    "declarationDir",
    "module",
    "moduleResolution",
    "moduleSuffixes",
    "outDir",
    "paths",
    "rootDir",
    "rootDirs",
];
const MOST_EXTENDS: u32 = 32;

struct Loader<'load, 'a> {
    project: &'load Project<'a>,
    packages: &'load Packages<'a>,
    settings: FxHashMap<FileId, Settings>,
    problems: Vec<(FileId, String)>,
}

impl Loader<'_, '_> {
    fn settings(&mut self, file: FileId, depth: u32) -> Settings {
        if let Some(known) = self.settings.get(&file) {
            return known.clone();
        }
        // A configuration that extends itself meets this.
        self.settings.insert(file, Settings::default());
        let json = read_json(self.project, file).unwrap_or_else(|problem| {
            self.problems.push((file, problem));
            Json::Null
        });
        let folder = paths::parent(self.project.path(file));
        let mut settings = Settings::default();
        for base in strings(&json["extends"]).filter(|_| depth < MOST_EXTENDS) {
            if let Some(base) = self.extended(folder, base) {
                settings.extend(self.settings(base, depth + 1));
            }
        }
        settings.remove("references");
        let fields = FIELDS.map(|key| (key, json.get(key)));
        let options = OPTIONS.map(|key| (key, json["compilerOptions"].get(key)));
        for (key, value) in fields.into_iter().chain(options) {
            match value.cloned() {
                None => None,
                Some(Json::Null) => settings.remove(key),
                Some(value) => {
                    settings.insert(key, Rc::new(Setting { value, folder: folder.to_owned() }))
                }
            };
        }
        self.settings.insert(file, settings.clone());
        settings
    }

    /// A base that is missing is no problem: it is usually installed or generated.
    fn extended(&self, folder: &str, mut specifier: &str) -> Option<FileId> {
        if let Some((_, installed)) = specifier.rsplit_once("node_modules/") {
            specifier = installed;
        } else if specifier.starts_with('.') {
            return self.config_at(&paths::join(folder, specifier)?);
        }
        let (name, inner) = split_specifier(specifier);
        match self.packages.installed(folder, name) {
            Installed::Package(package) => {
                let exported = exports::exported(&package.json["exports"], inner, &|_| true);
                let plain = package.text("tsconfig").filter(|_| inner.is_empty()).unwrap_or(inner);
                let mut candidates = exported.iter().map(String::as_str).chain([plain]);
                candidates.find_map(|path| self.config_at(&paths::join(package.folder, path)?))
            }
            Installed::Folder(folder) => self.config_at(&paths::join(&folder, inner)?),
            Installed::Missing | Installed::External => None,
        }
    }

    fn config_at(&self, path: &str) -> Option<FileId> {
        let candidates =
            [path.to_owned(), format!("{path}.json"), paths::child(path, "tsconfig.json")];
        candidates
            .iter()
            .filter(|it| it.ends_with("json") || it.ends_with("jsonc"))
            .find_map(|it| self.project.file_at(it))
    }
}
