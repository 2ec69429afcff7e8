//! Keeps a wiki in order with no model: its index and concepts, its lint, and ways through it.

mod concepts;
mod index;
mod lint;
mod way;

use codelore_pages::page::Articles;
use codelore_pages::store::{Change, INDEX};
use codelore_pages::{Error, Wiki};

pub(crate) use self::index::{is_about_domains, keys as index_keys};
pub use self::lint::{Diagnostic, Severity, lint};
pub use self::way::{Step, way};
use crate::sources::{self, MANIFEST, Sources};

/// What [`init`] or [`reindex`] did.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Upkeep {
    pub articles: usize,
    /// The files that changed.
    pub written: Vec<String>,
    /// A sentence for each thing that was repaired.
    pub mended: Vec<String>,
}

/// The changes that make `wiki/index.md` and `wiki/concepts.json` fit `articles`, which are all the
/// articles as they will be once the same transaction is applied. There are none if both fit.
pub fn index_changes(wiki: &Wiki, articles: &Articles) -> Result<Vec<Change>, Error> {
    let index = index::change(wiki, articles, false)?;
    Ok(index.into_iter().chain(concepts::change(wiki, articles)?).collect())
}

/// Writes whichever files of an empty wiki are missing, and changes no other.
pub fn init(wiki: &Wiki) -> Result<Upkeep, Error> {
    let lock = wiki.lock()?;
    let (articles, mut changes) = (wiki.articles()?, wiki.scaffold()?);
    if !wiki.is_taken(MANIFEST) {
        changes.push(Change::write(MANIFEST, "{}\n"));
    }
    if !wiki.is_taken(INDEX) {
        changes.extend(index::change(wiki, &articles, false)?);
    }
    lock.apply(&changes)?;
    Ok(report(&articles, changes, Vec::new()))
}

/// Brings the index and the concepts up to date. With `repair`, it also mends the manifest, and
/// settles merge conflicts in it and in the index.
pub fn reindex(wiki: &Wiki, repair: bool) -> Result<Upkeep, Error> {
    let lock = wiki.lock()?;
    let articles = wiki.articles()?;
    let (mut changes, mut mended) = match repair {
        true => sources::repair_manifest(wiki)?,
        false => Sources::load(wiki).map(|_| Default::default())?,
    };
    if repair && matches!(index::change(wiki, &articles, false), Err(Error::Conflict { .. })) {
        mended.push("joined both sides of the merge conflict in the index".to_owned());
    }
    changes.extend(wiki.scaffold()?);
    changes.extend(index::change(wiki, &articles, repair)?);
    changes.extend(concepts::change(wiki, &articles)?);
    lock.apply(&changes)?;
    Ok(report(&articles, changes, mended))
}

fn report(articles: &Articles, changes: Vec<Change>, mended: Vec<String>) -> Upkeep {
    let mut written: Vec<String> = changes.into_iter().map(|change| change.path).collect();
    written.sort();
    Upkeep { articles: articles.len(), written, mended }
}
