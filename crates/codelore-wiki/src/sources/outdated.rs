//! The ingested files of the repository that have changed since.

use codelore_lang::paths;
use codelore_pages::Wiki;

use super::reading::Item;
use super::{Origin, Source, Sources};

impl Sources {
    /// Each with the path of its file. One whose file is gone is not among them, since people
    /// ingest a download and delete it.
    pub fn outdated(&self, wiki: &Wiki) -> Vec<(&Source, &str)> {
        let changed = self.live.iter().filter_map(|source| {
            let mut inside = source.origins.iter().filter_map(|origin| match origin {
                Origin::Inside(path) => Some(path.as_str()),
                _ => None,
            });
            Some((source, inside.find(|path| has_changed(wiki, source, path).unwrap_or(false))?))
        });
        changed.collect()
    }
}

fn has_changed(wiki: &Wiki, source: &Source, path: &str) -> Option<bool> {
    // A cloned repository chooses the stored path, and where its links lead.
    let path = paths::join("", path)?;
    let file = wiki.root().join(&path);
    let is_linked =
        paths::ancestors(&path).any(|it| !it.is_empty() && wiki.root().join(it).is_symlink());
    let size = file.metadata().ok().filter(|it| it.is_file() && !is_linked)?.len();
    let item = Item::File(file, size);
    if item.file_hash()? == source.id {
        return Some(false);
    }
    let (arrival, _) = item.convert(wiki.root()).ok()?;
    Some(!source.has_text_of(&arrival) && arrival.text != source.text)
}
