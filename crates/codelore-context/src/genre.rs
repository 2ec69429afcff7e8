//! Tells the project's own work from prose, support and bulk.

use codelore_index::{Repo, Role};
use codelore_lang::{FileId, Language, paths};
use codelore_text::tool_output;

/// What a document is to the project.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Genre {
    /// Its own work, in any language.
    Code,
    Prose,
    /// Tests, examples, settings and data.
    Support,
    /// What nobody edits: generated and vendored files, translations and lock files.
    Bulk,
}

impl Genre {
    pub(crate) fn of(repo: &Repo, path: &str, file: Option<FileId>) -> Genre {
        const PROSE: &str = "md mdx markdown rst txt adoc org tex";
        const BULK: &str = "po pot sum map svg snap csv tsv log";
        const CODE: &str = "c h cc cpp cxx hpp hh m mm cs fs kt kts scala groovy swift dart rb php pl pm \
            lua r jl ex exs erl hs ml clj elm zig nim sol sh bash ps1 sql proto graphql pyx vue svelte astro css scss less tf ipynb";
        let name = paths::stem(path);
        let is_source = file.is_some_and(|file| repo.source(file).is_some());
        let ends_in = |list: &str| list.split(' ').any(|it| paths::extension(path) == Some(it));
        match file.map(|file| repo.role(file).unwrap_or_else(|| Role::of_path(path))) {
            Some(Role::Generated | Role::Vendored) => Genre::Bulk,
            _ if ends_in(BULK) || tool_output::is_named_so(path) || is_versioned(name) => {
                Genre::Bulk
            }
            Some(Role::Test) => Genre::Support,
            _ if ends_in(PROSE) || paths::extension(path).is_none() && !is_source => Genre::Prose,
            Some(Role::Main) if ends_in(CODE) || is_source || Language::of(path).is_some() => {
                Genre::Code
            }
            _ => Genre::Support,
        }
    }
}

/// A name such as `jquery-3.5.1` is that of a library that was copied in.
fn is_versioned(name: &str) -> bool {
    let version = name.rsplit_once('-').map_or("", |(_, version)| version);
    version.contains('.') && version.split('.').all(|part| part.parse::<u32>().is_ok())
}
