//! The pages as `build` reads them, and the grouping that they store.

use std::collections::{BTreeMap, BTreeSet};

use codelore_context::domains::PlannedDomain;
use codelore_index::Repo;
use codelore_lang::paths;
use codelore_pages::drift::AnchorChecker;
use codelore_pages::page::{Page, Scope, Slug};
use codelore_pages::store::{INDEX, check_for_conflict, is_unicode};
use codelore_pages::{Error, Wiki};
use rayon::prelude::*;

/// Holds the pages whose code is gone. As text files, no search or formatter takes them for pages.
const RETIRED: &str = ".lore/wiki/retired";

pub(super) type PagesByPath = BTreeMap<String, Page>;

/// The grouping that the pages store, which is empty before the first build.
pub fn stored_plan(wiki: &Wiki, repo: &Repo) -> Result<Vec<PlannedDomain>, Error> {
    let (pages, checker) = (read_pages(wiki)?, AnchorChecker::new(repo));
    let plan = plan_of(&pages, &checker);
    let is_there = |path: &String| checker.code.has_path(path) || repo.out_of_sight(path).is_some();
    // Looking for moves means hashing all the cited code, so it needs a cause.
    match plan.iter().flat_map(|domain| &domain.paths).all(is_there) {
        true => Ok(plan),
        false => Ok(plan_of(&pages, &AnchorChecker::of(repo, pages.values()))),
    }
}

/// The index and the articles. An article that cannot be read has a defect, which is an error only
/// if it is one of ours.
pub(super) fn read_pages(wiki: &Wiki) -> Result<PagesByPath, Error> {
    pages_at(wiki, [wiki.article_paths()?, vec![INDEX.to_owned()]].concat())
}

pub(super) fn read_retired_pages(wiki: &Wiki) -> Result<PagesByPath, Error> {
    pages_at(wiki, wiki.files(RETIRED)?.iter().map(|name| paths::child(RETIRED, name)).collect())
}

fn pages_at(wiki: &Wiki, paths: Vec<String>) -> Result<PagesByPath, Error> {
    let read = |path: String| {
        let Some(bytes) = wiki.read(&path)? else { return Ok(None) };
        let is_unicode = is_unicode(&bytes);
        let slug = Slug::of_file(paths::file_name(&path)).unwrap_or(Slug::new(paths::stem(&path)));
        let page = Page::decode(slug, bytes);
        if page.is_generated() || path == INDEX {
            // A guessed encoding may be wrong, and rewriting would make the damage last.
            let text = Some(page.stored_text()).filter(|_| is_unicode);
            check_for_conflict(&path, text.ok_or(Error::Encoding { path: path.clone() })?)?;
        }
        Ok(Some((path, page)))
    };
    let pages: Vec<Result<_, Error>> = paths.into_par_iter().map(read).collect();
    pages.into_iter().filter_map(Result::transpose).collect()
}

pub(super) fn retired_path(page: &str) -> String {
    format!("{RETIRED}/{}.txt", paths::stem(page))
}

pub(super) fn domain_of(page: &Page) -> Option<PlannedDomain> {
    let Scope { name, parent, paths } = page.scope()?.clone();
    Some(PlannedDomain { name, parent, paths })
}

pub(super) fn scope_of(PlannedDomain { name, parent, paths }: PlannedDomain) -> Scope {
    Scope { name, parent, paths }
}

/// A domain follows its files and folders, unless they went where the plan has something already.
pub(super) fn plan_of(pages: &PagesByPath, checker: &AnchorChecker<'_>) -> Vec<PlannedDomain> {
    let mut plan: Vec<PlannedDomain> = Vec::new();
    for domain in pages.values().filter_map(domain_of) {
        // A second page with the same domain is a copy that a person made.
        if plan.iter().all(|earlier| earlier.name != domain.name) {
            plan.push(domain);
        }
    }
    if !checker.moves.is_empty() {
        let planned: BTreeSet<String> =
            plan.iter().flat_map(|domain| domain.paths.clone()).collect();
        for path in plan.iter_mut().flat_map(|domain| &mut domain.paths) {
            if let Some(new) = checker.destination(path).filter(|new| !planned.contains(new)) {
                *path = new;
            }
        }
    }
    plan
}
