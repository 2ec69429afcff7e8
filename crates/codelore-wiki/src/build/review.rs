//! How the stored lines stand, before anything is drafted.

use std::collections::BTreeMap;

use codelore_pages::anchor::{Anchor, Basis};
use codelore_pages::drift::{AnchorChecker, State, refreshed};
use codelore_pages::merge::MergeLimits;
use codelore_pages::page::{Owner, Page};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::stored::PagesByPath;

/// The generated lines of one page, by id.
#[derive(Clone, Default)]
pub(super) struct Review {
    /// Those that rest on code, and still hold.
    pub(super) holding: FxHashSet<String>,
    /// Those that rest on something out of sight or unreadable.
    unknown: FxHashSet<String>,
    stale: FxHashSet<String>,
    /// How many of its anchors have the hash of a definition.
    pub(super) hashed: usize,
    /// For each of those whose code has moved, the file that it went to.
    pub(super) destinations: Vec<String>,
    /// Whether the page has been given newer anchors than it has on disk.
    pub(super) is_refreshed: bool,
}

/// Also brings the anchors of each page up to date, as far as that changes no line's meaning.
pub(super) fn review(
    checker: &AnchorChecker<'_>,
    stored: &mut PagesByPath,
) -> BTreeMap<String, Review> {
    let of_page = |(path, page): (&String, &mut Page)| {
        let mut review = Review::of(checker, page);
        if let Some(text) = refreshed(checker, page) {
            *page = page.with_text(&text);
            review.is_refreshed = true;
        }
        (path.clone(), review)
    };
    stored.par_iter_mut().map(of_page).collect()
}

impl Review {
    fn of(checker: &AnchorChecker<'_>, page: &Page) -> Review {
        let mut review = Review::default();
        let generated = page.passages.iter().filter(|passage| passage.owner == Owner::Build);
        for passage in generated.filter(|passage| !passage.provenance.anchors.is_empty()) {
            let is_hashed = |anchor: &Anchor| {
                matches!(anchor.basis, Basis::Hash(..)) && anchor.target.symbol.is_some()
            };
            let anchors = passage.provenance.anchors.iter().map(|stored| Anchor::parse(stored));
            review.hashed += anchors.filter(is_hashed).count();
            let verdicts = checker.verdicts(passage);
            let moved = verdicts.iter().filter(|it| is_hashed(&it.0) && it.1.state == State::Moved);
            review.destinations.extend(moved.filter_map(|it| Some(it.1.now.clone()?.target.path)));
            let list = match verdicts.iter().map(|(_, verdict)| verdict.state).min() {
                None => &mut review.holding,
                Some(State::Unknown) => &mut review.unknown,
                Some(_) => &mut review.stale,
            };
            list.extend(passage.id.clone());
        }
        review
    }

    /// For a draft that was made from all of the code. With `prunes`, what is out of sight may go.
    pub(super) fn full_limits(
        &self,
        checker: &AnchorChecker<'_>,
        page: &Page,
        prunes: bool,
    ) -> MergeLimits {
        let mut kept = self.unknown.clone();
        for passage in page.passages.iter().filter(|it| prunes && checker.is_out_of_sight(it)) {
            passage.id.iter().for_each(|id| _ = kept.remove(id));
        }
        MergeLimits { kept, adds_nothing: false }
    }

    /// For one that was not: only what is known to be stale changes, and a page with nothing of
    /// that sort gains no line, since it would be chosen by the ranks of a part.
    pub(super) fn partial_limits(&self, page: &Page, has_news: bool) -> MergeLimits {
        let ids = page.passages.iter().filter_map(|passage| passage.id.clone());
        MergeLimits {
            kept: ids.filter(|id| !self.stale.contains(id)).collect(),
            adds_nothing: page.record().is_some() && self.stale.is_empty() && !has_news,
        }
    }
}
