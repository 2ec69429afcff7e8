//! From what was typed to files and URLs.

use std::path::Path;

use codelore_index::{FileMap, Filters, Indexer};
use codelore_lang::paths;
use codelore_wiki::sources::Origin;
use codelore_wiki::sources::reading::{Item, Url, is_document, unreadable};

use super::SkippedInput;
use crate::error::from_index;
use crate::{Codelore, Error};

#[derive(Default)]
pub(super) struct Inputs {
    /// Each with the name by which it is reported.
    pub(super) items: Vec<(String, Item)>,
    pub(super) skipped: Vec<SkippedInput>,
    /// How many files in the folders are no documents.
    pub(super) other_files: usize,
}

impl Inputs {
    fn skip(&mut self, source: &str, reason: impl Into<String>) {
        self.skipped.push(SkippedInput { source: source.to_owned(), reason: reason.into() });
    }
}

impl Codelore {
    pub(super) fn gather(&self, typed: &[String]) -> Result<Inputs, Error> {
        let mut inputs = Inputs::default();
        for typed in typed {
            if let Some(url) = Url::parse(typed) {
                inputs.items.push((url.public().to_owned(), Item::Url(url)));
                continue;
            }
            let path = self.root().join(typed);
            let real = dunce::canonicalize(&path).and_then(|real| Ok((real.metadata()?, real)));
            let name = &self.name_of(real.as_ref().map_or(&path, |it| &it.1), typed);
            match real {
                _ if typed.is_empty() => inputs.skip("an empty argument", "it names no file"),
                Err(error) => inputs.skip(name, unreadable(&error)),
                Ok((_, real)) if real.starts_with(self.root().join(".lore")) => {
                    inputs.skip(name, "it is part of the wiki itself");
                }
                Ok((kind, real)) if kind.is_dir() => {
                    self.gather_folder(&real, name, &mut inputs)?
                }
                Ok((kind, real)) if kind.is_file() => {
                    inputs.items.push((name.clone(), Item::File(real, kind.len())))
                }
                Ok(_) => inputs
                    .skip(name, "it is a pipe, a socket or a device; save its content as a file"),
            }
        }
        let mut seen = std::collections::HashSet::new();
        inputs.items.retain(|(name, _)| seen.insert(name.clone()));
        Ok(inputs)
    }

    /// A path from the root, or else what was typed.
    fn name_of(&self, path: &Path, typed: &str) -> String {
        match Origin::of_file(self.root(), path) {
            Origin::Inside(path) if path.is_empty() => ".".to_owned(),
            Origin::Inside(path) => path,
            _ => typed.trim_end_matches('/').to_owned(),
        }
    }

    fn gather_folder(&self, folder: &Path, name: &str, inputs: &mut Inputs) -> Result<(), Error> {
        // What `build` remembers is meant for the map of the code, and would hide documents.
        let (mut filters, remembered) =
            (self.filters()?, self.wiki().filters().unwrap_or_default());
        if filters.include == remembered.include {
            filters.include.clear();
        }
        if filters.exclude == remembered.exclude {
            filters.exclude.clear();
        }
        if let Err(error) = folder.read_dir() {
            inputs.skip(name, unreadable(&error));
            return Ok(());
        }
        let (map, inside) = self.walk(folder, &filters)?;
        let shown = if name == "." { "" } else { name };
        let below = |path: &str| Some(paths::child(shown, paths::below(&inside, path)?));
        let count = inputs.items.len();
        for (_, file) in map.files().filter(|(_, file)| file.is_included) {
            let Some(name) = below(&file.path) else { continue };
            // Jupyter keeps an earlier copy of each notebook there.
            let is_checkpoint = paths::parent(&file.path).ends_with(".ipynb_checkpoints");
            if is_document(paths::file_name(&file.path)) && !is_checkpoint {
                let path = map.root().join(&file.path);
                let size = path.metadata().map_or(0, |metadata| metadata.len());
                inputs.items.push((name, Item::File(path, size)));
            } else {
                inputs.other_files += 1;
            }
        }
        for skipped in map.skipped() {
            let is_relevant =
                skipped.path.ends_with('/') || is_document(paths::file_name(&skipped.path));
            if let Some(name) = below(&skipped.path).filter(|_| is_relevant) {
                inputs.skip(&name, &skipped.reason);
            }
        }
        if inputs.items.len() == count {
            inputs.skip(name, "it holds no document that is not ignored; name a file to ingest it whatever its kind");
        }
        Ok(())
    }

    /// A listing that holds the folder's files, and the folder's path in it.
    fn walk(&self, folder: &Path, filters: &Filters) -> Result<(FileMap, String), Error> {
        let list = |root: &Path, filters: &Filters| {
            Indexer { root, filters, cache_folder: None, on_progress: &|_| {} }
                .map()
                .map_err(from_index)
        };
        if let Origin::Inside(inside) = Origin::of_file(self.root(), folder) {
            let mut filters = filters.clone();
            // The walk parses whatever code it includes, so it gets no more than the folder.
            if filters.include.is_empty()
                && !inside.is_empty()
                && !inside.contains(['\\', '[', '{', '}'])
            {
                filters.include.push(format!("/{inside}/"));
            }
            let map = list(self.root(), &filters)?;
            if map.files().any(|(_, file)| paths::below(&inside, &file.path).is_some()) {
                return Ok((map, inside));
            }
        }
        // The rules above a folder do not count if it is outside, or was named although they hide it.
        Ok((list(folder, filters)?, String::new()))
    }
}
