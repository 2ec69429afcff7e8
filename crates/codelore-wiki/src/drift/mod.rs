//! Finds the lines whose code has changed under them, with no model.

mod code;
mod judge;
mod moves;
mod reanchor;

use codelore_index::Repo;
use codelore_lang::paths;
use rayon::prelude::*;

pub use self::code::Code;
pub use self::judge::{Judge, State, Verdict};
pub(crate) use self::moves::Moves;
pub(crate) use self::reanchor::follow_moves;
use crate::anchor::{Anchor, Basis};
use crate::article::{Article, Owner, Passage, Slug};
use crate::store::{Change, SPECS, has_crlf, is_unicode};
use crate::{Error, Wiki};

/// A page of the wiki or a spec.
pub struct AnchoredPage {
    /// From the root.
    pub path: String,
    pub article: Article,
    has_crlf: bool,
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
    /// The articles and the specs, by path.
    pub fn anchored_pages(&self) -> Result<Vec<AnchoredPage>, Error> {
        self.check_format()?;
        let mut paths = self.article_paths()?;
        paths.extend(self.files_below(SPECS)?.into_iter().filter(|it| it.ends_with(".md")));
        paths.sort();
        let pages = paths.par_iter().map(|path| self.anchored_page(path));
        Ok(pages.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    /// Any Markdown file of ours, unless it is no text.
    pub fn anchored_page(&self, path: &str) -> Result<Option<AnchoredPage>, Error> {
        let Some(bytes) = self.read(path)? else { return Ok(None) };
        let (has_crlf, is_unicode) = (has_crlf(&bytes), is_unicode(&bytes));
        Ok(codelore_text::decode(bytes).map(|text| {
            let mut article = Article::parse(Slug::new(paths::stem(path)), &text);
            if !is_unicode {
                article.defect = Some(Error::Encoding { path: "it".into() }.to_string());
            }
            AnchoredPage { path: path.to_owned(), article, has_crlf }
        }))
    }
}

impl<'a> Judge<'a> {
    /// A judge that knows what the anchors of these articles prove.
    pub fn of<'b>(repo: &'a Repo, articles: impl Iterator<Item = &'b Article>) -> Judge<'a> {
        let stored = articles.flat_map(|it| &it.passages).flat_map(|it| &it.provenance.anchors);
        Judge::new(repo).learn_from(&stored.map(|it| Anchor::parse(it)).collect::<Vec<_>>())
    }
}

/// Every anchor that does not hold, by page and line.
pub fn stale(judge: &Judge<'_>, pages: &[AnchoredPage]) -> Result<Vec<Stale>, Error> {
    let of_page = |page: &AnchoredPage| {
        let of_passage = |passage: &Passage| {
            let Passage { line, text, owner, .. } = passage.clone();
            let path = &page.path;
            judge.verdicts(passage).into_iter().map(move |(anchor, verdict)| Stale {
                path: path.clone(),
                line,
                text: text.clone(),
                owner,
                anchor,
                verdict,
            })
        };
        let anchored = page.article.passages.iter().filter(|it| !it.provenance.anchors.is_empty());
        anchored.flat_map(of_passage).collect::<Vec<_>>()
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
    let (mut accepted, mut changes) = (stale(judge, pages)?, Vec::new());
    let is_chosen = |path: &str, line: usize, text: &str, owner: Owner| {
        let lines = line..line + text.lines().count().max(1);
        let holds = |place: &Place| {
            place.is_on(path) && place.line.map_or(owner == Owner::Person, |it| lines.contains(&it))
        };
        places.iter().any(holds) || places.is_empty() && owner == Owner::Person
    };
    for AnchoredPage { path, article, has_crlf } in pages {
        let text =
            reanchor::accept(judge, article, |it| is_chosen(path, it.line, &it.text, it.owner));
        let text = text.map(|text| if *has_crlf { text.replace('\n', "\r\n") } else { text });
        changes.extend(text.map(|text| Change::write(path, text)));
    }
    accepted.retain(|it| {
        it.verdict.state != State::Unknown
            && is_chosen(&it.path, it.line, &it.text, it.owner)
            && changes.iter().any(|change| change.path == it.path)
    });
    Ok((accepted, changes))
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
