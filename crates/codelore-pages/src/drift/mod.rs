//! Finds the lines whose code has changed under them, with no model.

mod checker;
mod code;
mod documents;
mod facts;
mod hashes;
mod moves;
mod reanchor;
mod redraft;
mod unseen;

use codelore_index::Repo;
use rayon::prelude::*;

pub use self::checker::{AnchorChecker, Obstacle, State, Verdict};
pub use self::code::CurrentCode;
pub use self::documents::{BrokenLink, anchored_documents, broken_links};
pub use self::facts::Fact;
pub use self::moves::Moves;
pub use self::reanchor::refreshed;
pub use self::redraft::Redraft;
pub use self::unseen::UnseenCode;
use crate::Error;
use crate::anchor::{Anchor, Basis, Target};
use crate::page::{Kind, Owner, Page, Passage};
use crate::store::{AnchoredPage, Change};

/// One anchor of a line that does not hold.
#[derive(Clone, Debug, PartialEq)]
pub struct StaleAnchor {
    pub path: String,
    /// From 1.
    pub line: usize,
    pub text: String,
    pub owner: Owner,
    pub anchor: Anchor,
    pub verdict: Verdict,
    /// Why nothing can be said of the code, if that is so.
    pub obstacle: Option<Obstacle>,
}

/// Which stale lines a person vouches for.
#[derive(Clone, Debug)]
pub struct LineSelector {
    /// The end of a page's path, with or without `.md`.
    pub page: String,
    /// With none, every line on the page that is a person's.
    pub line: Option<usize>,
}

impl<'a> AnchorChecker<'a> {
    /// A checker that knows what the anchors of these pages prove.
    pub fn of<'b>(repo: &'a Repo, pages: impl Iterator<Item = &'b Page>) -> AnchorChecker<'a> {
        let pages: Vec<&Page> = pages.collect();
        let stored = pages
            .iter()
            .flat_map(|page| &page.passages)
            .flat_map(|passage| &passage.provenance.anchors);
        let checker =
            AnchorChecker { unseen: UnseenCode::of(repo, &pages), ..AnchorChecker::new(repo) };
        checker.learn_from(&stored.map(|stored| Anchor::parse(stored)).collect::<Vec<_>>())
    }
}

/// Every anchor that does not hold or cannot be read, by page and line.
pub fn stale(
    checker: &AnchorChecker<'_>,
    pages: &[AnchoredPage],
) -> Result<Vec<StaleAnchor>, Error> {
    stale_where(checker, pages, |_, _, _| true)
}

fn stale_where(
    checker: &AnchorChecker<'_>,
    pages: &[AnchoredPage],
    is_wanted: impl Fn(&str, &Passage, usize) -> bool + Sync,
) -> Result<Vec<StaleAnchor>, Error> {
    let of_page = |AnchoredPage { path, article }: &AnchoredPage| {
        let (mut found, unreadable) = (Vec::new(), article.unreadable_anchors());
        for passage in &article.passages {
            let is_here =
                |(line, _): &&(usize, &str)| (passage.extent[0]..=passage.extent[1]).contains(line);
            let mut anchors = passage.anchors();
            let strays = unreadable.iter().filter(is_here).filter(|&&(line, stored)| {
                passage.raw.contains(stored) && !anchors.contains(&(line, stored))
            });
            anchors.extend(strays.collect::<Vec<_>>());
            for (position, (line, stored)) in anchors.into_iter().enumerate() {
                let (anchor, is_read) =
                    (Anchor::parse(stored), !unreadable.contains(&(line, stored)));
                let verdict = match is_read {
                    _ if !is_wanted(path, passage, line) => None,
                    true => checker.verdict_in(passage, &anchor),
                    false => Some(Verdict { state: State::Unknown, now: None }),
                };
                let Some((anchor, verdict)) = verdict.map(|it| cause(checker, anchor, it)) else {
                    continue;
                };
                let blamed = match verdict.state {
                    State::Unknown => Some(line),
                    _ => checker.redraft.blame(passage, position, line),
                };
                let Some(line) = blamed else { continue };
                let obstacle = (verdict.state == State::Unknown).then(|| {
                    if is_read { checker.obstacle(&anchor) } else { Obstacle::Unreadable }
                });
                let row = passage.lines().find(|row| row.number == line);
                let row = row.filter(|_| passage.kind == Kind::Table || line > passage.line);
                let text = row.map_or(&*passage.text, |row| row.text).to_owned();
                let (path, owner) = (path.clone(), passage.owner);
                found.push(StaleAnchor { path, line, text, owner, anchor, verdict, obstacle });
            }
        }
        found
    };
    let stale = pages.par_iter().flat_map_iter(of_page).collect();
    checker.code.check_is_unchanged().map(|()| stale)
}

/// A use ends with the file that made it, and then it is that file which has changed.
fn cause(checker: &AnchorChecker<'_>, anchor: Anchor, verdict: Verdict) -> (Anchor, Verdict) {
    match &anchor.basis {
        Basis::UsedBy(user) if verdict.state == State::Changed && !checker.code.has_path(user) => {
            (Target::file(user).anchor(Basis::Presence), Verdict { state: State::Gone, now: None })
        }
        _ => (anchor, verdict),
    }
}

/// Rests stale lines on the code as it is now: those at `places`, or with none every line that is a
/// person's. Gives what was stale about them, and the changes that mend it.
pub fn accept(
    checker: &AnchorChecker<'_>,
    pages: &[AnchoredPage],
    places: &[LineSelector],
) -> Result<(Vec<StaleAnchor>, Vec<Change>), Error> {
    let is_chosen = |path: &str, passage: &Passage, line: usize| {
        let is_row = passage.kind == Kind::Table && passage.sum.is_none();
        let [first, last] = if is_row { [line, line] } else { passage.extent };
        let is_own = passage.owner == Owner::Person;
        let holds = |place: &LineSelector| {
            place.is_on(path)
                && place.line.map_or(is_own, |chosen| (first..=last).contains(&chosen))
        };
        places.iter().any(holds) || places.is_empty() && is_own
    };
    let (mut accepted, mut changes) = (stale_where(checker, pages, is_chosen)?, Vec::new());
    for AnchoredPage { path, article } in pages {
        let text =
            reanchor::accept(checker, article, |passage, line| is_chosen(path, passage, line));
        changes.extend(text.map(|text| Change::write(path, article.encoded(&text))));
    }
    accepted.retain(|stale| {
        stale.verdict.state != State::Unknown
            && changes.iter().any(|change| change.path == stale.path)
    });
    Ok((accepted, changes))
}

/// The change that moves the anchors of a page which hold to their newest version.
pub fn upgraded(checker: &AnchorChecker<'_>, page: &AnchoredPage) -> Option<Change> {
    let text = reanchor::upgraded(checker, &page.article)?;
    Some(Change::write(&page.path, page.article.encoded(&text)))
}

impl StaleAnchor {
    /// Whether its anchor was typed with no hash, and names nothing.
    pub fn is_mistyped(&self) -> bool {
        matches!(self.anchor.basis, Basis::Hash(_, None)) && self.verdict.now.is_none()
    }
}

impl LineSelector {
    /// Reads `PAGE` or `PAGE:LINE`.
    pub fn parse(text: &str) -> LineSelector {
        let numbered =
            text.rsplit_once(':').and_then(|(page, line)| Some((page, line.parse().ok()?)));
        let page =
            numbered.map_or(text, |(page, _)| page).trim_start_matches("./").replace('\\', "/");
        LineSelector { page, line: numbered.map(|(_, line)| line) }
    }

    pub fn is_on(&self, path: &str) -> bool {
        let (path, page) = (path.trim_end_matches(".md"), self.page.trim_end_matches(".md"));
        path.strip_suffix(page).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
    }
}
