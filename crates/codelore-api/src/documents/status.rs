//! What the wiki holds, and what the next compile has to do.

use codelore_text::secrets::mask;
use codelore_wiki::sources::{Sources, State};
use serde::Serialize;

use crate::error::from_wiki;
use crate::{Codelore, Error};

/// The state of the wiki.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// Whether there is a `.lore/` folder.
    pub exists: bool,
    /// How many articles there are, with the pages of `build`.
    pub articles: usize,
    /// How many of them `build` keeps.
    pub built_pages: usize,
    /// How many sources the next compile has to read or to withdraw.
    pub pending: usize,
    /// Oldest first, and then those that are to be withdrawn.
    pub sources: Vec<SourceStatus>,
}

/// One ingested document.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SourceStatus {
    /// Names its folder in `.lore/raw/`.
    pub id: String,
    /// What it calls itself, or else its file's name.
    pub title: String,
    /// A path from the root, a URL, or the name of a file outside the root.
    pub origin: Option<String>,
    /// Where it stands.
    pub state: SourceState,
    /// The ids of earlier versions on which lines may still rest.
    pub replaces: Vec<String>,
    /// Whether it came from a file of the repository that has other words now.
    pub outdated: bool,
}

/// Where a source stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SourceState {
    /// It is new or changed, and the next compile reads it.
    Pending,
    /// It is compiled, and lines cite it.
    Compiled,
    /// It is marked as compiled, but no line cites it.
    Uncited,
    /// The next compile withdraws the lines that rest on it.
    Removed,
}

impl Codelore {
    /// Counts the articles and lists the sources. It writes nothing, and needs no wiki.
    pub fn status(&self) -> Result<Status, Error> {
        let wiki = self.wiki();
        let articles = wiki.articles().map_err(from_wiki)?;
        let sources = Sources::load(&wiki).map_err(from_wiki)?;
        sources.problems.iter().for_each(|it| self.warn(&format!("{}: {}", it.path, it.cause)));
        let uncited = sources.uncited(&articles);
        let outdated = sources.outdated(&wiki);
        let describe =
            |id: &str, title: &str, origin: Option<String>, state, replaces: &[String]| {
                SourceStatus {
                    id: id.to_owned(),
                    title: mask(title).into_owned(),
                    origin: origin.map(|origin| mask(&origin).into_owned()),
                    state,
                    replaces: replaces.to_vec(),
                    outdated: outdated.iter().any(|it| it.0.id == id),
                }
            };
        let live = sources.live.iter().map(|source| {
            let state = match source.state {
                State::Pending | State::Edited => SourceState::Pending,
                State::Compiled if uncited.iter().any(|it| it.id == source.id) => {
                    SourceState::Uncited
                }
                State::Compiled => SourceState::Compiled,
            };
            describe(&source.id, &source.title, source.origin(), state, &source.replaces)
        });
        let removed = sources
            .removed()
            .map(|it| describe(&it.id, &it.title, it.origin(), SourceState::Removed, &[]));
        Ok(Status {
            exists: self.has_wiki(),
            articles: articles.len(),
            built_pages: articles.iter().filter(|article| article.is_built()).count(),
            pending: sources.pending().count() + sources.removed().count(),
            sources: live.chain(removed).collect(),
        })
    }
}
