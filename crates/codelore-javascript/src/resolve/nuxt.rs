//! Nuxt's applications and layers, and the names that it gives to their components.

use codelore_facts::{FileId, Project, paths};

use super::packages::{Installed, Packages};
use crate::{ComponentFolder, Details, NuxtConfig};

/// With one of these, `app/` holds the source, as it does since version 4.
const SIGNS_OF_SOURCE: [&str; 8] =
    ["app.vue", "components", "composables", "layouts", "middleware", "pages", "plugins", "utils"];

pub(super) struct Layers<'a> {
    /// Sorted by root.
    pub(super) all: Vec<Layer<'a>>,
}

/// A folder with a `nuxt.config`.
pub(super) struct Layer<'a> {
    pub(super) root: &'a str,
    source: String,
    config: NuxtConfig,
    /// The positions of those that it builds on, the weightiest first.
    bases: Vec<usize>,
}

impl<'a> Layers<'a> {
    pub(super) fn new(
        project: &Project<'a>,
        packages: &Packages<'a>,
        modules: &[(FileId, &Details)],
    ) -> Layers<'a> {
        let configs =
            modules.iter().filter_map(|&(file, details)| Some((file, details.nuxt.as_deref()?)));
        let layer = |(file, config): (FileId, &NuxtConfig)| {
            let root = paths::parent(project.path(file));
            let has = |path: String| project.is_folder(&path) || project.file_at(&path).is_some();
            let app = paths::child(root, "app");
            let source = match config.source_folder.as_ref().and_then(|it| paths::join(root, it)) {
                Some(source) => source,
                None if SIGNS_OF_SOURCE.iter().any(|sign| has(paths::child(&app, sign))) => app,
                None => root.to_owned(),
            };
            let mut config = config.clone();
            if packages.is_dependency(root, "@pinia/nuxt") {
                config.import_folders.push("stores".to_owned());
            }
            Layer { root, source, config, bases: Vec::new() }
        };
        let mut layers = Layers { all: configs.map(layer).collect() };
        layers.all.sort_by_key(|layer| layer.root);
        layers.all.dedup_by_key(|layer| layer.root);
        for index in 0..layers.all.len() {
            layers.all[index].bases = layers.bases_of(&layers.all[index], packages);
        }
        layers
    }

    fn bases_of(&self, layer: &Layer<'a>, packages: &Packages<'a>) -> Vec<usize> {
        let folder = paths::child(layer.root, "layers");
        // Of those that are found by their place, the last in the alphabet wins.
        let found =
            (0..self.all.len()).rev().filter(|&it| paths::parent(self.all[it].root) == folder);
        let named = layer.config.extends.iter().filter_map(|written| {
            match packages.installed(layer.root, written) {
                Installed::Package(package) => self.at(package.folder),
                _ => self.at(&layer.located(written, layer.root)?),
            }
        });
        found.chain(named).collect()
    }

    fn at(&self, root: &str) -> Option<usize> {
        self.all.binary_search_by_key(&root, |layer| layer.root).ok()
    }

    /// The position of the innermost one that holds a file.
    pub(super) fn around(&self, path: &str) -> Option<usize> {
        (!self.all.is_empty()).then(|| paths::ancestors(path).find_map(|root| self.at(root)))?
    }

    /// For each, those whose names its code sees: itself and its bases, and then all of each
    /// application that it is built into.
    pub(super) fn visible(&self) -> Vec<Vec<usize>> {
        let with_bases = |first: usize| {
            let (mut found, mut pending) = (Vec::new(), vec![first]);
            while let Some(layer) = pending.pop() {
                if !found.contains(&layer) {
                    found.push(layer);
                    pending.extend(self.all[layer].bases.iter().rev());
                }
            }
            found
        };
        let own: Vec<Vec<usize>> = (0..self.all.len()).map(with_bases).collect();
        let mut visible = own.clone();
        for host in &own {
            for &base in &host[1..] {
                let more = host.iter().filter(|layer| !visible[base].contains(layer));
                let more: Vec<usize> = more.copied().collect();
                visible[base].extend(more);
            }
        }
        visible
    }
}

impl Layer<'_> {
    pub(super) fn aliases(&self) -> [(String, String); 6] {
        let (root, source) = (|| self.root.to_owned(), || self.source.clone());
        let inside = |name| paths::child(self.root, name);
        [
            ("~", source()),
            ("@", source()),
            ("~~", root()),
            ("@@", root()),
            ("#shared", inside("shared")),
            ("#server", inside("server")),
        ]
        .map(|(name, path)| (name.to_owned(), path))
    }

    /// Follows a path of the configuration, from `start` unless it begins with an alias.
    fn located(&self, written: &str, start: &str) -> Option<String> {
        let aliased =
            |(name, path): (String, String)| paths::join(&path, paths::below(&name, written)?);
        self.aliases().into_iter().find_map(aliased).or_else(|| paths::join(start, written))
    }

    pub(super) fn is_on_server(&self, path: &str) -> bool {
        paths::below(&paths::child(self.root, "server"), path).is_some()
    }

    /// The folders, files and globs whose exports need no import.
    pub(super) fn import_places(&self, is_on_server: bool) -> Vec<String> {
        let usual: &[&str] = match (is_on_server, self.config.scans_imports) {
            (true, _) => &["~~/server/utils/**", "~~/shared/utils", "~~/shared/types"],
            (false, true) => &["composables", "utils", "~~/shared/utils", "~~/shared/types"],
            (false, false) => return Vec::new(),
        };
        let added = self.config.import_folders.iter().filter(|_| !is_on_server);
        let all = usual.iter().copied().chain(added.map(String::as_str));
        all.filter_map(|written| self.located(written, &self.source)).collect()
    }

    /// Each component with its name. A file counts only for the innermost folder that has it.
    pub(super) fn components(&self, project: &Project<'_>) -> Vec<(String, FileId)> {
        let plain = |path: &str| ComponentFolder {
            path: path.to_owned(),
            prefix: String::new(),
            has_path_prefix: true,
        };
        let usual = ["components/islands", "components/global", "components"].map(plain);
        let folders = self.config.component_folders.as_deref().unwrap_or(&usual).iter();
        let mut folders: Vec<_> =
            folders.filter_map(|it| Some((self.located(&it.path, &self.source)?, it))).collect();
        folders.sort_by_key(|(path, _)| std::cmp::Reverse(path.len()));
        let mut components = Vec::new();
        for (position, (root, folder)) in folders.iter().enumerate() {
            for file in project.files_below(root).filter(|&file| is_scanned(project, file)) {
                let path = project.path(file);
                if !folders[..position].iter().any(|(inner, _)| paths::below(inner, path).is_some())
                {
                    let inner = paths::below(root, path).unwrap_or(path);
                    components.push((component_name(folder, inner), file));
                }
            }
        }
        components
    }
}

/// Nuxt leaves out tests, stories, declarations and what starts with `-`.
pub(super) fn is_scanned(project: &Project<'_>, file: FileId) -> bool {
    let path = project.path(file);
    project.is_source(file)
        && crate::FRONTEND.reads(path)
        && !paths::file_name(path).starts_with('-')
        && !paths::has_test_part(path)
        && !paths::stem(path).ends_with(".stories")
        && !crate::is_declaration_file(path)
}

/// The folders make a prefix, less what the file's name repeats of it: `base/form/FormRow.vue`
/// is `BaseFormRow`.
fn component_name(folder: &ComponentFolder, inner: &str) -> String {
    let is_mode = |part: &&str| matches!(*part, "client" | "server" | "global" | "island");
    let mut own: Vec<&str> =
        paths::stem(inner).split('.').filter(|it| !is_mode(it)).flat_map(words).collect();
    if matches!(own[..], [only] if only.eq_ignore_ascii_case("index")) {
        let name = paths::file_name(paths::parent(inner));
        own = if folder.has_path_prefix { Vec::new() } else { words(name) };
    }
    let folders =
        paths::parent(inner).split('/').filter(|it| folder.has_path_prefix && !it.starts_with('('));
    let prefix: Vec<&str> =
        [folder.prefix.as_str()].into_iter().chain(folders).flat_map(words).collect();
    let is_repeated = |&start: &usize| {
        prefix.len() - start <= own.len()
            && prefix[start..].iter().zip(&own).all(|(a, b)| a.eq_ignore_ascii_case(b))
    };
    let kept = (0..prefix.len()).find(is_repeated).unwrap_or(prefix.len());
    prefix[..kept].iter().chain(&own).map(|word| crate::capitalized(word)).collect()
}

/// Splits at marks and where a capital starts a word, as in `my-HTMLView`.
pub(super) fn words(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for part in name.split(['-', '_', '.', '/']).filter(|part| !part.is_empty()) {
        let (bytes, mut start) = (part.as_bytes(), 0);
        for at in (1..bytes.len()).filter(|&at| bytes[at].is_ascii_uppercase()) {
            if !bytes[at - 1].is_ascii_uppercase()
                || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase)
            {
                words.push(&part[start..at]);
                start = at;
            }
        }
        words.push(&part[start..]);
    }
    words
}
