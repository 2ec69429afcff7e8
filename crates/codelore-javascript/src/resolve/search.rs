//! One search for a module: in a folder, in a package, or behind a file that is not built yet.

use codelore_facts::{FileId, paths};

use super::exports;
use super::files::{Wanted, split_extension};
use super::glob::{self, strings};
use super::packages::Package;
use super::specifiers::Layout;
use super::tsconfig::{Config, Resolution};

#[derive(Clone, Copy)]
pub(super) struct Search<'search, 'a> {
    pub(super) layout: &'search Layout<'a>,
    pub(super) wanted: Wanted,
    pub(super) is_require: bool,

    /// The settings of the importer.
    pub(super) config: &'search Config,
}

/// Bundlers keep their settings in code, so their output is known only by these usual names.
const OUTPUT_FOLDERS: [&str; 12] = [
    "build", "cjs", "commonjs", "dist", "es", "esm", "lib", "mjs", "out", "types", "typings", "umd",
];
const SOURCE_FOLDERS: [&str; 4] = ["src", "source", "lib", ""];

impl<'a> Search<'_, 'a> {
    pub(super) fn path(&self, path: &str) -> Option<FileId> {
        self.file(path).or_else(|| self.folder(path))
    }

    pub(super) fn folder(&self, folder: &str) -> Option<FileId> {
        match self.layout.packages.at(folder) {
            Some(package) => self.main(package),
            None => self.index(folder),
        }
    }

    /// What a package offers at a path inside it, which is empty for its main module.
    pub(super) fn package(&self, package: &Package<'a>, inner: &str) -> Option<FileId> {
        let map = &package.json["exports"];
        let by_map = || {
            let targets = exports::exported(map, inner, &|condition| self.holds(condition));
            targets.iter().find_map(|target| self.entry(package, target))
        };
        let by_layout = || match inner {
            "" => self.main(package),
            _ => (self.versioned(package, inner).or_else(|| self.entry(package, inner)))
                .or_else(|| self.folder(&paths::join(package.folder, inner)?)),
        };
        match self.config.resolution {
            Resolution::Legacy => by_layout().or_else(by_map),
            _ if map.is_null() => by_layout(),
            _ if self.wanted == Wanted::Anything => by_map().or_else(by_layout),
            _ => by_map(),
        }
    }

    /// Whether a condition of an `exports` or `imports` map applies.
    pub(super) fn holds(&self, condition: &str) -> bool {
        match condition {
            _ if self.wanted == Wanted::Anything => true,
            "import" => !self.is_require,
            "require" => self.is_require,
            "types" => self.wanted == Wanted::Types,
            "node" if self.config.resolution != Resolution::Bundler => true,
            _ => self.config.conditions.iter().any(|custom| custom == condition),
        }
    }

    /// The file that a manifest names. Output is traced to its source even where it exists.
    pub(super) fn entry(&self, package: &Package<'a>, relative: &str) -> Option<FileId> {
        let path = paths::join(package.folder, relative)?;
        (self.compiled(&path).or_else(|| self.file(&path)))
            .or_else(|| self.index(&path))
            .or_else(|| self.bundled(&path))
    }

    /// The source that a build would turn into `path`.
    pub(super) fn unbuilt(&self, path: &str) -> Option<FileId> {
        self.compiled(path).or_else(|| self.bundled(path))
    }

    fn main(&self, package: &Package<'a>) -> Option<FileId> {
        let fields: &[&str] = match self.wanted {
            Wanted::Code => &["main"],
            Wanted::Types => &["typings", "types", "main"],
            Wanted::Anything => &["source", "main", "module", "svelte", "browser", "types"],
        };
        let mut entries = fields.iter().filter_map(|field| package.text(field));
        entries
            .find_map(|entry| self.versioned(package, entry).or_else(|| self.entry(package, entry)))
            .or_else(|| self.index(package.folder))
            .or_else(|| {
                // A bundle is often named for its package, whatever its source is called.
                let is_built = !package.json["exports"].is_null() || package.text("main").is_some();
                let is_guess = self.wanted == Wanted::Anything && is_built;
                is_guess.then(|| self.source(&paths::child(package.folder, "src")))?
            })
    }

    /// Follows the entry of `typesVersions` that a recent compiler would take.
    fn versioned(&self, package: &Package<'a>, inner: &str) -> Option<FileId> {
        let mut versions = package.json["typesVersions"].as_object()?.iter();
        let (_, map) = versions.find(|(range, _)| !range.contains('<'))?;
        let (targets, star) = glob::best_match(map.as_object()?, inner.trim_start_matches("./"))?;
        strings(targets).find_map(|target| self.entry(package, &target.replacen('*', star, 1)))
    }

    /// Goes back from an `outDir` to its `rootDir`.
    fn compiled(&self, path: &str) -> Option<FileId> {
        self.layout.configs.writing(path).find_map(|(config, inner)| {
            let sources = config.inputs.iter().filter_map(|input| paths::join(input, inner));
            let code = Search { wanted: Wanted::Code, ..*self };
            let mut found = sources.filter_map(|it| code.file(&it).or_else(|| code.index(&it)));
            found.find(|&file| config.owns(self.layout.files.project.path(file)))
        })
    }

    /// Goes back from `dist/esm/cart.mjs` to `src/cart.ts`, as a last resort.
    fn bundled(&self, path: &str) -> Option<FileId> {
        if self.wanted != Wanted::Anything {
            return None;
        }
        let root = self.layout.packages.around(paths::parent(path)).next()?.folder;
        let mut inner = paths::below(root, path)?;
        if matches!(
            split_extension(inner).1,
            ".js" | ".mjs" | ".cjs" | ".d.ts" | ".d.mts" | ".d.cts"
        ) {
            inner = split_extension(inner).0;
        }
        while let Some((output, rest)) = inner.split_once('/')
            && OUTPUT_FOLDERS.contains(&output)
        {
            inner = rest;
            let mut sources = SOURCE_FOLDERS.iter().filter(|&&source| source != output);
            let found =
                sources.find_map(|it| self.source(&paths::join(&paths::child(root, it), inner)?));
            // A folder that holds code of its own is not output.
            if found.is_some() && !self.layout.files.project.is_folder(&paths::child(root, output))
            {
                return found;
            }
        }
        None
    }

    fn source(&self, path: &str) -> Option<FileId> {
        let searches = [Wanted::Code, Wanted::Anything].map(|wanted| Search { wanted, ..*self });
        searches.iter().find_map(|search| search.file(path).or_else(|| search.index(path)))
    }

    fn file(&self, path: &str) -> Option<FileId> {
        self.layout.files.file(path, self.wanted, &self.config.suffixes)
    }

    fn index(&self, folder: &str) -> Option<FileId> {
        self.file(&paths::child(folder, "index"))
    }
}
