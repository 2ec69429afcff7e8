//! Starting a wiki, and keeping its index.

use codelore_wiki::upkeep;
use serde::Serialize;

use crate::error::from_wiki;
use crate::{Codelore, Error};

/// What [`Codelore::init`] did.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Init {
    /// Whether there was no `.lore/` folder before.
    pub created: bool,
    /// The files that were missing, from the root.
    pub written: Vec<String>,
}

/// What [`Codelore::reindex`] did.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reindex {
    /// How many articles there are.
    pub articles: usize,
    /// The files that changed, from the root.
    pub written: Vec<String>,
    /// A sentence for each thing that was repaired.
    pub repaired: Vec<String>,
}

impl Codelore {
    /// Makes an empty wiki in `.lore/`. In an existing one it only adds what is missing.
    pub fn init(&self) -> Result<Init, Error> {
        let created = !self.has_wiki();
        let done = upkeep::init(&self.wiki()).map_err(from_wiki)?;
        Ok(Init { created, written: done.written })
    }

    /// Makes `wiki/index.md` and `wiki/concepts.json` fit the articles. With `repair`, it also
    /// mends the manifest and the sources, and settles merge conflicts in that and in the index.
    pub fn reindex(&self, repair: bool) -> Result<Reindex, Error> {
        let wiki = self.existing_wiki()?;
        let mut done = upkeep::reindex(&wiki, repair).map_err(from_wiki)?;
        // What was removed has its sentence among the repairs.
        done.written.retain(|path| wiki.is_taken(path));
        Ok(Reindex { articles: done.articles, written: done.written, repaired: done.mended })
    }
}
