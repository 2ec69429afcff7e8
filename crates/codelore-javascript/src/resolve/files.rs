//! From a path as it is written to the file that it means.

use codelore_facts::{FileId, Project, paths};

use crate::is_declaration_file;

/// What a search may find. An import makes several searches, each wider than the one before.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    /// What runs.
    Code,
    /// What the compiler takes types from, which may be a declaration file.
    Types,
    /// What only a bundler would find, and assets.
    Anything,
}

#[derive(Clone, Copy)]
pub(super) struct Files<'a> {
    pub(super) project: &'a Project<'a>,
}

const PLAIN: &[&str] = &[".ts", ".tsx", ".d.ts", ".js", ".jsx"];
const OTHER: &[&str] = &[".mjs", ".cjs", ".mts", ".cts", ".vue", ".svelte", ".json", ".node"];

impl Files<'_> {
    /// The file at `path`, with an extension added or exchanged as TypeScript would.
    /// `suffixes` are tried before each extension.
    pub(super) fn file(self, path: &str, wanted: Wanted, suffixes: &[String]) -> Option<FileId> {
        let (stem, extension) = split_extension(path);
        let first = |stem, extensions: &[&str]| {
            let mut usable =
                extensions.iter().filter(|it| wanted != Wanted::Code || !it.starts_with(".d."));
            usable.find_map(|extension| match suffixes {
                [] => self.joined(&[stem, extension]),
                _ => suffixes.iter().find_map(|suffix| self.joined(&[stem, suffix, extension])),
            })
        };
        if wanted == Wanted::Anything {
            return self.project.file_at(path).or_else(|| first(path, OTHER));
        }
        let exchanged: &[&str] = match extension {
            ".js" | ".ts" | ".d.ts" => PLAIN,
            ".jsx" | ".tsx" => &[".tsx", ".ts", ".d.ts", ".jsx", ".js"],
            ".mjs" | ".mts" | ".d.mts" => &[".mts", ".d.mts", ".mjs"],
            ".cjs" | ".cts" | ".d.cts" => &[".cts", ".d.cts", ".cjs"],
            ".vue" if wanted == Wanted::Types => &[".d.vue.ts", ".vue.d.ts", ".vue"],
            ".svelte" if wanted == Wanted::Types => &[".d.svelte.ts", ".svelte.d.ts", ".svelte"],
            ".vue" | ".svelte" => &[extension],
            ".css" => &[".d.css.ts"],
            _ => &[],
        };
        first(stem, exchanged).or_else(|| first(path, PLAIN))
    }

    /// The declaration file beside a JavaScript file.
    pub(super) fn declarations_of(self, file: FileId) -> Option<FileId> {
        let (stem, extension) = split_extension(self.project.path(file));
        let twin = match extension {
            ".js" | ".jsx" => ".d.ts",
            ".mjs" => ".d.mts",
            ".cjs" => ".d.cts",
            _ => return None,
        };
        self.joined(&[stem, twin])
    }

    fn joined(self, parts: &[&str]) -> Option<FileId> {
        self.project.file_at(&parts.concat())
    }
}

/// Splits off the extension with its dot. That of a declaration file has two parts.
pub(super) fn split_extension(path: &str) -> (&str, &str) {
    let last = paths::extension(path).map_or(0, |extension| extension.len() + 1);
    let stem = &path[..path.len() - last];
    let stem = stem.strip_suffix(".d").filter(|_| is_declaration_file(path)).unwrap_or(stem);
    path.split_at(stem.len())
}
