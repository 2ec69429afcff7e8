//! Lines by their words.

use codelore_context::search;
use codelore_index::Repo;
use codelore_index::text::TextIndex;
use codelore_pages::drift::AnchorChecker;
use serde::Serialize;

use crate::error::from_index;
use crate::{Codelore, Error, ErrorKind, Snapshot};

/// The arguments of [`Codelore::search`].
#[derive(Clone, Debug)]
pub struct SearchQuery {
    text: String,
    top: usize,
}

impl SearchQuery {
    /// The 20 best hits for some words. No character has a special meaning.
    pub fn new(text: impl Into<String>) -> SearchQuery {
        SearchQuery { text: text.into(), top: 20 }
    }

    /// How many hits to give, with 0 for all. A file gives three at most.
    pub fn top(self, top: usize) -> SearchQuery {
        SearchQuery { top, ..self }
    }
}

/// The lines that fit some words.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Hits {
    /// The best first.
    pub hits: Vec<Hit>,
    /// How many files have any of the words.
    pub matching_files: usize,
}

/// The best line of a passage.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Hit {
    /// From the root.
    pub path: String,
    /// From 1.
    pub line: u32,
    /// In a notebook, the cell, from 1. The line is then where the notebook's JSON has the snippet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<u32>,
    /// The line, or the part of a long one around the match, with secrets masked.
    pub snippet: String,
    /// The qualified name of the definition that the line is in.
    pub symbol: Option<String>,
    /// Higher is better. It compares only the hits of one search.
    pub score: f64,
    /// Whether it is a line of the wiki or a spec whose code has changed, so that it may be untrue.
    pub stale: bool,
}

impl Codelore {
    /// Searches code, documents, any other text and the wiki. A word matches in any of its forms,
    /// with or without accents, and also as a part of an identifier.
    ///
    /// ```
    /// # use codelore_api::{Codelore, SearchQuery};
    /// # let folder = tempfile::tempdir()?;
    /// # let write = |name, text| std::fs::write(folder.path().join(name), text);
    /// write("tax.py", "RATE = 0.2\n\ndef roundPrice(price): ...")?;
    /// # let codelore = Codelore::open(folder.path())?.cache_folder(None);
    /// let found = codelore.search(&SearchQuery::new("rounding prices"))?;
    /// assert_eq!((found.hits[0].path.as_str(), found.hits[0].line), ("tax.py", 3));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn search(&self, query: &SearchQuery) -> Result<Hits, Error> {
        self.with_snapshot(|snapshot| snapshot.search(query))
    }
}

impl Snapshot {
    /// See [`Codelore::search`].
    pub fn search(&self, query: &SearchQuery) -> Result<Hits, Error> {
        if query.text.trim().is_empty() {
            let hint = "give some words, a name or a message";
            return Err(Error::new(ErrorKind::Argument, "there is nothing to search for", hint));
        }
        let repo = self.any_repo()?;
        let limit = if query.top == 0 { usize::MAX } else { query.top };
        let found = search::search(repo, &self.text_index(repo)?, &query.text, limit);
        let found = found.map_err(from_index)?;
        self.warn_of_withheld(found.withheld.iter().map(String::as_str));
        let (wiki, judge) = (self.codelore.wiki(), AnchorChecker::new(repo));
        let is_stale = |hit: &search::Hit| {
            let page = repo.file_at(&hit.path).is_none().then(|| wiki.anchored_page(&hit.path));
            let passages =
                page.and_then(|it| it.ok()?).map(|it| it.article.passages).unwrap_or_default();
            let line = hit.line as usize;
            let mut there =
                passages.iter().filter(|it| (it.extent[0]..=it.extent[1]).contains(&line));
            there.any(|passage| judge.is_stale(passage))
        };
        let hits = found.hits.into_iter().map(|hit| Hit {
            stale: is_stale(&hit),
            path: hit.path,
            line: hit.line,
            cell: hit.cell,
            snippet: hit.snippet,
            symbol: hit.symbol.map(|symbol| repo.qualified_name(symbol)),
            score: (hit.score * 1e3).round() / 1e3,
        });
        Ok(Hits { hits: hits.collect(), matching_files: found.matching_files })
    }

    pub(crate) fn text_index<'a>(&self, repo: &'a Repo) -> Result<TextIndex<'a>, Error> {
        self.codelore.begin("indexing text");
        TextIndex::new(repo).map_err(from_index)
    }

    pub(crate) fn warn_of_withheld<'a>(&self, mut paths: impl Iterator<Item = &'a str>) {
        let Some(first) = paths.next() else { return };
        self.codelore.warn(&match paths.count() {
            0 => format!("left out {first}, since such a file holds secrets"),
            more => format!("left out {first} and {more} more, since such files hold secrets"),
        });
    }
}
