//! Finds the lines of a model's that a change takes away, so that none goes unreported.

use codelore_pages::page::{Owner, Page, Passage};
use rustc_hash::FxHashSet;

use crate::operations::words::Words;

/// Below this likeness a new line is not the old one reworded.
pub(crate) const SAME_SUBJECT: f64 = 0.5;

#[derive(Clone, Debug, PartialEq)]
pub struct Deletion {
    /// The page, from the root.
    pub path: String,
    /// Where it stood, from 1.
    pub line: usize,
    pub text: String,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cause {
    /// All the code that it rested on is gone.
    CodeGone,
    /// The document that it rested on was removed.
    SourceRemoved,
    /// A model or an agent took it out, or wrote something else in its place.
    #[default]
    Revised,
    /// Its code is out of sight, and the user asked for that to be dropped.
    Pruned,
    /// Its whole page was set aside.
    Retired,
}

/// The statements of `before` that `after` has neither as they were nor reworded.
pub(crate) fn between<'a>(
    before: impl IntoIterator<Item = &'a Page>,
    after: impl IntoIterator<Item = &'a Page>,
    cause: Cause,
) -> Vec<Deletion> {
    let statements = |article: &'a Page| {
        let is_statement = |it: &&Passage| it.owner == Owner::Model && it.kind.is_statement();
        article.passages.iter().filter(is_statement).map(move |passage| (article, passage))
    };
    let old: Vec<_> = before.into_iter().flat_map(statements).collect();
    let new: Vec<_> = after.into_iter().flat_map(statements).map(|it| it.1.text.as_str()).collect();
    let (had, has): (FxHashSet<&str>, FxHashSet<&str>) =
        (old.iter().map(|it| it.1.text.as_str()).collect(), new.iter().copied().collect());
    let mut added: Vec<Words> =
        new.into_iter().filter(|it| !had.contains(it)).map(Words::of).collect();
    let mut deleted = Vec::new();
    for (article, passage) in old.into_iter().filter(|it| !has.contains(it.1.text.as_str())) {
        let words = Words::of(&passage.text);
        match added.iter().position(|new| new.likeness(&words) >= SAME_SUBJECT) {
            Some(reworded) => drop(added.remove(reworded)),
            None => {
                let (path, line, text) = (article.path(), passage.line, passage.text.clone());
                deleted.push(Deletion { path, line, text, cause });
            }
        }
    }
    deleted
}

impl std::fmt::Display for Deletion {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Deletion { path, line, text, .. } = self;
        write!(formatter, "deleted {path}:{line}: {}", codelore_text::secrets::mask(text))
    }
}
