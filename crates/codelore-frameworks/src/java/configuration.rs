//! What the configuration files say, as the code of each module sees them.

use codelore_facts::{EntryKind, FileId, Project, paths};
use codelore_text::secrets::MASK;
use rustc_hash::FxHashMap;

use crate::application::{Place, Setting, SettingKind, UNKNOWN_PART};
use crate::findings::{Findings, sorted};
use crate::run::Run;

const CONTEXT_KEYS: [&str; 3] =
    ["server.servlet.context-path", "server.context-path", "quarkus.http.root-path"];
pub(super) const DISPATCHER_KEYS: [&str; 3] =
    ["spring.mvc.servlet.path", "server.servlet-path", "spring.webflux.base-path"];
/// A value may name itself, or many others that do the same.
const MOST_PLACEHOLDERS: u32 = 32;

pub(super) struct Configuration<'run> {
    project: &'run Project<'run>,
    /// By their names without case and dashes, which Spring ignores.
    keys: FxHashMap<String, Vec<&'run Setting>>,
    /// The folders of the modules that are started as programs, sorted.
    applications: Vec<&'run str>,
}

impl<'run> Configuration<'run> {
    pub(super) fn new(run: &'run Run<'_>, in_files: &'run Findings) -> Self {
        let (codebase, mut keys) = (run.codebase(), FxHashMap::<_, Vec<_>>::default());
        for setting in in_files.settings.iter().filter(|it| it.kind == SettingKind::Config) {
            keys.entry(relaxed(&setting.name)).or_default().push(setting);
        }
        let programs = codebase.entry_points.iter().filter(|it| it.kind == EntryKind::Program);
        let paths = programs.map(|program| codebase.project.path(program.file));
        let applications = paths.filter(|path| path.ends_with(".java")).map(module_of).collect();
        Configuration { project: codebase.project, keys, applications: sorted(applications) }
    }

    /// Whether the code of `user` may run together with `other`: two programs never do.
    pub(super) fn sees(&self, user: FileId, other: FileId) -> bool {
        let modules = [user, other].map(|file| self.module(file));
        modules[0] == modules[1]
            || modules.iter().any(|it| self.applications.binary_search(it).is_err())
    }

    fn module(&self, file: FileId) -> &'run str {
        module_of(self.project.path(file))
    }

    /// Of things that are declared in files, those of the module of `user`, or else all that it sees.
    pub(super) fn nearest<T>(
        &self,
        user: FileId,
        all: impl IntoIterator<Item = (FileId, T)>,
    ) -> Vec<T> {
        let seen = all.into_iter().filter(|(file, _)| self.sees(user, *file));
        let (own, others): (Vec<_>, Vec<_>) =
            seen.partition(|it| self.module(it.0) == self.module(user));
        if own.is_empty() { others } else { own }.into_iter().map(|(_, thing)| thing).collect()
    }

    /// How the files spell a key, if they have it.
    pub(super) fn spelling(&self, name: &str) -> Option<&'run str> {
        Some(&self.keys.get(&relaxed(name))?.first()?.name)
    }

    /// A key's value where no profile is active.
    pub(super) fn value(&self, user: FileId, name: &str) -> Option<String> {
        self.raw(user, name).map(|value| self.expand(user, value))
    }

    /// Fills in each `${key:default}`. What is not known becomes `{?}`.
    pub(super) fn expand(&self, user: FileId, text: &str) -> String {
        let mut text = text.to_owned();
        for _ in 0..MOST_PLACEHOLDERS {
            let Some((start, end)) = first_placeholder(&text) else { return text };
            let inside = &text[start + 2..end];
            let (name, default) =
                inside.split_once(':').map_or((inside, None), |it| (it.0, Some(it.1)));
            let is_expression = text[start..].starts_with('#');
            let value = self.raw(user, name.trim()).or(default).filter(|_| !is_expression);
            text =
                format!("{}{}{}", &text[..start], value.unwrap_or(UNKNOWN_PART), &text[end + 1..]);
        }
        UNKNOWN_PART.to_owned()
    }

    fn raw(&self, user: FileId, name: &str) -> Option<&'run str> {
        // A key has a note only where it is set under a profile.
        let plain = self.keys.get(&relaxed(name))?.iter().filter(|setting| setting.about.is_none());
        let values = plain.filter_map(|it| Some((it.place.file, it.default.as_deref()?)));
        match sorted(self.nearest(user, values))[..] {
            [] => None,
            // Maven fills in what stands between two `@`.
            [only] if !only.contains(MASK) && only.matches('@').count() < 2 => Some(only),
            _ => Some(UNKNOWN_PART),
        }
    }

    /// What the server puts before every URL.
    pub(super) fn context_path(&self, user: FileId) -> String {
        self.first_value(user, &CONTEXT_KEYS)
    }

    /// The same, with the path of Spring's own dispatcher.
    pub(super) fn spring_prefix(&self, user: FileId) -> String {
        let parts = [self.context_path(user), self.first_value(user, &DISPATCHER_KEYS)];
        joined(&[&parts[0], &parts[1]]).trim_end_matches('/').to_owned()
    }

    /// Where some keys and the context path are set, under any profile.
    pub(super) fn prefix_places(&self, user: FileId, keys: &[&str]) -> Vec<Place> {
        let settings =
            keys.iter().chain(&CONTEXT_KEYS).filter_map(|key| self.keys.get(&relaxed(key)));
        self.nearest(user, settings.flatten().map(|setting| (setting.place.file, setting.place)))
    }

    pub(super) fn first_value(&self, user: FileId, keys: &[&str]) -> String {
        keys.iter().find_map(|key| self.value(user, key)).unwrap_or_default()
    }
}

/// Some parts of a URL with one slash before each that is not empty.
pub(super) fn joined(parts: &[&str]) -> String {
    let mut url = String::new();
    for part in parts.iter().filter(|part| !part.is_empty()) {
        // A servlet's or a controller's `/*` stands for what follows it.
        let start = url.strip_suffix("/*").unwrap_or(&url).trim_end_matches('/');
        url = match start.is_empty() && part.starts_with(UNKNOWN_PART) {
            true => (*part).to_owned(),
            false => format!("{start}/{}", part.trim_start_matches('/')),
        };
    }
    if url.is_empty() { "/".to_owned() } else { url }
}

/// The folder of a file's module, which is empty for that of the repository.
fn module_of(path: &str) -> &str {
    let source = ["src/main/", "src/test/"].iter().find_map(|marker| path.rfind(marker));
    match source.or_else(|| path.find("src/")) {
        Some(end) => path[..end].trim_end_matches('/'),
        None if path.ends_with(".java") => "",
        // Spring also reads the files beside the manifest, and in a folder `config` there.
        None => match paths::parent(path) {
            folder if paths::file_name(folder) == "config" => paths::parent(folder),
            folder => folder,
        },
    }
}

fn relaxed(name: &str) -> String {
    name.replace(['-', '_'], "").to_lowercase()
}

/// Where the first `${` or `#{` is, and the brace that closes it.
fn first_placeholder(text: &str) -> Option<(usize, usize)> {
    let start = ["${", "#{"].iter().filter_map(|opening| text.find(opening)).min()?;
    let mut depth = 0;
    let end = text[start..].find(|letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        letter == '}' && depth == 0
    })?;
    Some((start, start + end))
}
