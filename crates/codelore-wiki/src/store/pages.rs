//! The pages as `build` reads them.

use std::collections::{BTreeMap, BTreeSet};

use codelore_context::domains::PlannedDomain;
use codelore_index::Repo;

use super::{INDEX, Wiki, check_for_conflict, has_crlf, is_unicode};
use crate::Error;
use crate::article::Article;
use crate::drift::Judge;
use crate::page::Page;

/// A page with what is needed to write it back the way that it was saved.
pub(crate) struct StoredPage {
    pub(crate) page: Page,
    /// With `\n` line ends.
    pub(crate) text: String,
    pub(crate) has_crlf: bool,
    /// Whether its encoding is known, so that it can be written back.
    pub(crate) is_unicode: bool,
}

impl Article {
    /// For a page that `build` keeps: the name of its domain, or none for the overview.
    pub fn subject(&self) -> Option<Option<String>> {
        Some(Page::parse(self.stored_text()).record?.domain.map(|domain| domain.name))
    }
}

impl Wiki {
    /// The grouping that the pages store, which is empty before the first build.
    pub fn plan(&self, repo: &Repo) -> Result<Vec<PlannedDomain>, Error> {
        let (pages, judge) = (self.pages()?, Judge::new(repo));
        let plan = plan_of(&pages, &judge);
        // Looking for moves means hashing all the cited code, so it needs a cause.
        match plan.iter().flat_map(|it| &it.paths).all(|path| judge.code.has_path(path)) {
            true => Ok(plan),
            false => Ok(plan_of(&pages, &Judge::of(repo, self.articles()?.iter()))),
        }
    }

    /// The index and the articles, by path. An article that cannot be read is left out unless it
    /// is one of ours, since nothing else needs it.
    pub(crate) fn pages(&self) -> Result<BTreeMap<String, StoredPage>, Error> {
        let articles = self.article_paths()?.into_iter();
        let mut pages = BTreeMap::new();
        for path in articles.chain([INDEX.to_owned()]) {
            let Some(bytes) = self.read(&path)? else { continue };
            let (has_crlf, is_unicode) = (has_crlf(&bytes), is_unicode(&bytes));
            let text = codelore_text::decode(bytes);
            let page = Page::parse(text.as_deref().unwrap_or_default());
            if page.is_generated() || path == INDEX {
                // A guessed encoding may be wrong, and rewriting would make the damage last.
                let text = text.as_deref().filter(|_| is_unicode);
                check_for_conflict(&path, text.ok_or(Error::Encoding { path: path.clone() })?)?;
            }
            pages.insert(
                path,
                StoredPage { page, text: text.unwrap_or_default(), has_crlf, is_unicode },
            );
        }
        Ok(pages)
    }
}

/// A domain follows its files and folders, unless they went where the plan has something already.
pub(crate) fn plan_of(
    pages: &BTreeMap<String, StoredPage>,
    judge: &Judge<'_>,
) -> Vec<PlannedDomain> {
    let mut plan: Vec<PlannedDomain> = Vec::new();
    for domain in pages.values().filter_map(|stored| stored.page.record.as_ref()?.domain.as_ref()) {
        // A second page with the same domain is a copy that a person made.
        if plan.iter().all(|earlier| earlier.name != domain.name) {
            plan.push(domain.clone());
        }
    }
    if !judge.moves.is_empty() {
        let planned: BTreeSet<String> = plan.iter().flat_map(|it| it.paths.clone()).collect();
        for path in plan.iter_mut().flat_map(|it| &mut it.paths) {
            if let Some(new) = judge.destination(path).filter(|it| !planned.contains(it)) {
                *path = new;
            }
        }
    }
    plan
}
