//! The pages as `build` reads them.

use std::collections::{BTreeMap, BTreeSet};

use codelore_context::domains::PlannedDomain;
use codelore_index::Repo;
use codelore_lang::paths;
use rayon::prelude::*;

use super::{INDEX, Wiki, check_for_conflict, is_unicode};
use crate::Error;
use crate::article::{Article, Slug};
use crate::drift::Judge;
use crate::page::Page;

/// Holds the pages whose code is gone. As text files, no search or formatter takes them for pages.
const RETIRED: &str = ".lore/wiki/retired";

#[derive(Clone)]
pub(crate) struct StoredPage {
    /// As it is on disk.
    pub(crate) article: Article,
    pub(crate) page: Page,
    /// Whether `page` has newer anchors than `article`.
    pub(crate) is_refreshed: bool,
}

impl Wiki {
    /// The grouping that the pages store, which is empty before the first build.
    pub fn plan(&self, repo: &Repo) -> Result<Vec<PlannedDomain>, Error> {
        let (pages, judge) = (self.pages()?, Judge::new(repo));
        let plan = plan_of(&pages, &judge);
        let is_there =
            |path: &String| judge.code.has_path(path) || repo.out_of_sight(path).is_some();
        // Looking for moves means hashing all the cited code, so it needs a cause.
        match plan.iter().flat_map(|it| &it.paths).all(is_there) {
            true => Ok(plan),
            false => Ok(plan_of(&pages, &Judge::of(repo, pages.values().map(|it| &it.article)))),
        }
    }

    /// The index and the articles, by path. An article that cannot be read has a defect, which is
    /// an error only if it is one of ours.
    pub(crate) fn pages(&self) -> Result<BTreeMap<String, StoredPage>, Error> {
        self.pages_at([self.article_paths()?, vec![INDEX.to_owned()]].concat())
    }

    pub(crate) fn retired_pages(&self) -> Result<BTreeMap<String, StoredPage>, Error> {
        self.pages_at(self.files(RETIRED)?.iter().map(|name| paths::child(RETIRED, name)).collect())
    }

    fn pages_at(&self, paths: Vec<String>) -> Result<BTreeMap<String, StoredPage>, Error> {
        let read = |path: String| {
            let Some(bytes) = self.read(&path)? else { return Ok(None) };
            let is_unicode = is_unicode(&bytes);
            let slug =
                Slug::of_file(paths::file_name(&path)).unwrap_or(Slug::new(paths::stem(&path)));
            let article = Article::decode(slug, bytes);
            let page = Page::of(&article);
            if page.is_generated() || path == INDEX {
                // A guessed encoding may be wrong, and rewriting would make the damage last.
                let text = Some(article.stored_text()).filter(|_| is_unicode);
                check_for_conflict(&path, text.ok_or(Error::Encoding { path: path.clone() })?)?;
            }
            Ok(Some((path, StoredPage { article, page, is_refreshed: false })))
        };
        let pages: Vec<Result<_, Error>> = paths.into_par_iter().map(read).collect();
        pages.into_iter().filter_map(Result::transpose).collect()
    }
}

pub(crate) fn retired_path(page: &str) -> String {
    format!("{RETIRED}/{}.txt", paths::stem(page))
}

/// A domain follows its files and folders, unless they went where the plan has something already.
pub(crate) fn plan_of(
    pages: &BTreeMap<String, StoredPage>,
    judge: &Judge<'_>,
) -> Vec<PlannedDomain> {
    let mut plan: Vec<PlannedDomain> = Vec::new();
    for domain in pages.values().filter_map(|stored| stored.page.domain()) {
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
