//! The copies of ingested files that version 0.1 and Lore kept beside their text.
//!
//! Any of them may hold secrets that its text does not show, in a script, a comment or its metadata.
//! So none is stored any more, and those that are there leave the folders that git commits.

use codelore_lang::paths;
use codelore_pages::store::Change;
use codelore_pages::{Error, Wiki};

use super::{Origin, Source, file_of};

/// It has an ignore file of its own, which works whatever `.lore/.gitignore` says.
pub(super) const UNCOMMITTED: &str = ".lore/uncommitted";

/// The names of the originals in a source's folder. There is one at most, unless a person added some.
pub(super) fn names(wiki: &Wiki, id: &str) -> Result<Vec<String>, Error> {
    let names = wiki.files(&format!("{}/{id}", super::RAW))?;
    Ok(names.into_iter().filter(|name| paths::stem(name) == "original").collect())
}

/// The changes that take a folder's originals away. One that may be the last copy is set aside.
pub(super) fn removal(
    wiki: &Wiki,
    id: &str,
    source: Option<&Source>,
) -> Result<Vec<Change>, Error> {
    let is_in_root = |origin: &Origin| match origin {
        Origin::Inside(path) => paths::join("", path).is_some_and(|path| wiki.is_taken(&path)),
        _ => false,
    };
    let is_spare = source.is_some_and(|source| source.origins.iter().any(is_in_root));
    let mut changes = Vec::new();
    for name in names(wiki, id)? {
        let path = file_of(id, &name);
        if !is_spare {
            changes.extend(set_aside(id, &name, wiki.read(&path)?.unwrap_or_default()));
        }
        changes.push(Change::remove(path));
    }
    Ok(changes)
}

/// Keeps a file on this machine only. Its suffix hides it from `search` and from formatters.
pub(super) fn set_aside(id: &str, name: &str, content: impl Into<Vec<u8>>) -> [Change; 2] {
    [
        Change::write(format!("{UNCOMMITTED}/.gitignore"), "*\n"),
        Change::write(format!("{UNCOMMITTED}/{id}/{name}.bak"), content),
    ]
}
