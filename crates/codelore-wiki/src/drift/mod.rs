//! Finds the lines whose code has changed under them, with no model.

mod code;
mod gap;
mod hashes;
mod judge;
mod moves;
mod reanchor;

use codelore_index::Repo;
use codelore_lang::paths;
use rayon::prelude::*;

pub use self::code::Code;
pub use self::gap::Gap;
pub(crate) use self::gap::left_out_by_checkout;
pub use self::judge::{Judge, Obstacle, State, Verdict};
pub(crate) use self::moves::Moves;
pub(crate) use self::reanchor::refreshed;
use crate::anchor::{Anchor, Basis};
use crate::article::{Article, Kind, Owner, Passage, Slug};
use crate::store::{ARTICLES, Change, INDEX, SPECS};
use crate::{Error, Wiki};

/// A page of the wiki or a spec.
pub struct AnchoredPage {
    /// From the root.
    pub path: String,
    pub article: Article,
}

/// One anchor of a line that does not hold.
#[derive(Clone, Debug, PartialEq)]
pub struct Stale {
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
pub struct Place {
    /// The end of a page's path, with or without `.md`.
    pub page: String,
    /// With none, every line on the page that is a person's.
    pub line: Option<usize>,
}

impl Wiki {
    /// The articles and the specs, and the index if it has anchors, by path.
    pub fn anchored_pages(&self) -> Result<Vec<AnchoredPage>, Error> {
        self.check_is_checked_out(".lore")?;
        self.check_format()?;
        let mut pages = self.anchored_pages_at(self.article_paths()?)?;
        pages.extend(self.other_anchored_pages()?);
        pages.extend(
            self.anchored_page(INDEX)?.filter(|it| it.article.stored_text().contains("code:")),
        );
        pages.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(pages)
    }

    /// The specs, and the Markdown files that lie beside, among or below the articles.
    pub(crate) fn other_anchored_pages(&self) -> Result<Vec<AnchoredPage>, Error> {
        let mut found = [self.files_below(ARTICLES)?, self.files_below(SPECS)?].concat();
        let beside = paths::parent(INDEX);
        found.extend(self.files(beside)?.iter().map(|name| paths::child(beside, name)));
        let is_article = |path: &str| path.ends_with(".md") && paths::parent(path) == ARTICLES;
        found.retain(|path| {
            let extension = paths::extension(path).unwrap_or_default().to_ascii_lowercase();
            matches!(&*extension, "md" | "markdown" | "mdx") && !is_article(path) && path != INDEX
        });
        self.anchored_pages_at(found)
    }

    fn anchored_pages_at(&self, paths: Vec<String>) -> Result<Vec<AnchoredPage>, Error> {
        let pages = paths.par_iter().map(|path| self.anchored_page(path));
        Ok(pages.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    /// Any Markdown file of ours.
    pub fn anchored_page(&self, path: &str) -> Result<Option<AnchoredPage>, Error> {
        let decode = |bytes| Article::decode(Slug::new(paths::stem(path)), bytes);
        Ok(self
            .read(path)?
            .map(|bytes| AnchoredPage { path: path.to_owned(), article: decode(bytes) }))
    }
}

impl<'a> Judge<'a> {
    /// A judge that knows what the anchors of these articles prove.
    pub fn of<'b>(repo: &'a Repo, articles: impl Iterator<Item = &'b Article>) -> Judge<'a> {
        let articles: Vec<&Article> = articles.collect();
        let stored =
            articles.iter().flat_map(|it| &it.passages).flat_map(|it| &it.provenance.anchors);
        let judge = Judge { gap: Gap::of(repo, &articles), ..Judge::new(repo) };
        judge.learn_from(&stored.map(|it| Anchor::parse(it)).collect::<Vec<_>>())
    }
}

/// Every anchor that does not hold or cannot be read, by page and line.
pub fn stale(judge: &Judge<'_>, pages: &[AnchoredPage]) -> Result<Vec<Stale>, Error> {
    stale_where(judge, pages, |_, _, _| true)
}

fn stale_where(
    judge: &Judge<'_>,
    pages: &[AnchoredPage],
    is_wanted: impl Fn(&str, &Passage, usize) -> bool + Sync,
) -> Result<Vec<Stale>, Error> {
    let of_page = |AnchoredPage { path, article }: &AnchoredPage| {
        let (mut found, unreadable) = (Vec::new(), article.unreadable_anchors());
        for passage in &article.passages {
            let is_here =
                |it: &&(usize, &str)| (passage.extent[0]..=passage.extent[1]).contains(&it.0);
            let mut anchors = passage.anchors();
            let strays = unreadable
                .iter()
                .filter(is_here)
                .filter(|it| passage.raw.contains(it.1) && !anchors.contains(it));
            anchors.extend(strays.collect::<Vec<_>>());
            for (line, stored) in anchors.into_iter().filter(|it| is_wanted(path, passage, it.0)) {
                let (anchor, is_read) =
                    (Anchor::parse(stored), !unreadable.contains(&(line, stored)));
                let unknown = Verdict { state: State::Unknown, now: None };
                let Some(verdict) = (if is_read { judge.verdict(&anchor) } else { Some(unknown) })
                else {
                    continue;
                };
                let obstacle = (verdict.state == State::Unknown)
                    .then(|| if is_read { judge.obstacle(&anchor) } else { Obstacle::Unreadable });
                let row = passage.lines().find(|it| it.number == line && it.kind == Kind::Table);
                let text = row.map_or(&*passage.text, |row| row.text).to_owned();
                let (path, owner) = (path.clone(), passage.owner);
                found.push(Stale { path, line, text, owner, anchor, verdict, obstacle });
            }
        }
        found
    };
    let stale = pages.par_iter().flat_map_iter(of_page).collect();
    judge.code.check_is_unchanged().map(|()| stale)
}

/// Rests stale lines on the code as it is now: those at `places`, or with none every line that is a
/// person's. Gives what was stale about them, and the changes that mend it.
pub fn accept(
    judge: &Judge<'_>,
    pages: &[AnchoredPage],
    places: &[Place],
) -> Result<(Vec<Stale>, Vec<Change>), Error> {
    let is_chosen = |path: &str, passage: &Passage, line: usize| {
        let is_row = passage.kind == Kind::Table && passage.sum.is_none();
        let [first, last] = if is_row { [line, line] } else { passage.extent };
        let is_own = passage.owner == Owner::Person;
        let holds = |place: &Place| {
            place.is_on(path) && place.line.map_or(is_own, |it| (first..=last).contains(&it))
        };
        places.iter().any(holds) || places.is_empty() && is_own
    };
    let (mut accepted, mut changes) = (stale_where(judge, pages, is_chosen)?, Vec::new());
    for AnchoredPage { path, article } in pages {
        let text = reanchor::accept(judge, article, |passage, line| is_chosen(path, passage, line));
        changes.extend(text.map(|text| Change::write(path, article.encoded(&text))));
    }
    accepted.retain(|it| {
        it.verdict.state != State::Unknown && changes.iter().any(|change| change.path == it.path)
    });
    Ok((accepted, changes))
}

/// The change that moves the anchors of a page which hold to their newest version.
pub(crate) fn upgraded(judge: &Judge<'_>, page: &AnchoredPage) -> Option<Change> {
    let text = reanchor::upgraded(judge, &page.article)?;
    Some(Change::write(&page.path, page.article.encoded(&text)))
}

impl Stale {
    /// Whether its anchor was typed with no hash, and names nothing.
    pub fn is_mistyped(&self) -> bool {
        matches!(self.anchor.basis, Basis::Hash(_, None)) && self.verdict.now.is_none()
    }
}

impl Place {
    /// Reads `PAGE` or `PAGE:LINE`.
    pub fn parse(text: &str) -> Place {
        let numbered =
            text.rsplit_once(':').and_then(|(page, line)| Some((page, line.parse().ok()?)));
        let page = numbered.map_or(text, |it| it.0).trim_start_matches("./").replace('\\', "/");
        Place { page, line: numbered.map(|it| it.1) }
    }

    pub fn is_on(&self, path: &str) -> bool {
        let (path, page) = (path.trim_end_matches(".md"), self.page.trim_end_matches(".md"));
        path.strip_suffix(page).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
    }
}
