//! The path of each page. A page keeps the name that it has, and a new one never takes the name of a
//! person's article.

use codelore_context::domains::PlannedDomain;
use codelore_lang::paths;
use codelore_pages::Wiki;
use codelore_pages::page::{Page, Slug};
use codelore_pages::store::{ARTICLES, INDEX};

use super::stored::PagesByPath;

pub(super) struct PageNames<'a> {
    wiki: &'a Wiki,
    stored: &'a PagesByPath,
    taken: Vec<String>,
}

impl<'a> PageNames<'a> {
    pub(super) fn new(
        wiki: &'a Wiki,
        stored: &'a PagesByPath,
        taken: Vec<String>,
    ) -> PageNames<'a> {
        PageNames { wiki, stored, taken }
    }

    /// Those of the overview and of each domain.
    pub(super) fn of_plan(mut self, plan: &[PlannedDomain]) -> (String, Vec<String>) {
        let overview = self.path("overview", |page| page.subject() == Some(None));
        let of_domain = |domain: &PlannedDomain| {
            self.path(&domain.name, |page| page.scope().is_some_and(|it| it.name == domain.name))
        };
        (overview, plan.iter().map(of_domain).collect())
    }

    pub(super) fn of_topic(&mut self, name: &str) -> String {
        self.path(name, |page| page.topic() == Some(name))
    }

    fn path(&mut self, name: &str, is_it: impl Fn(&Page) -> bool) -> String {
        let (slug, stored) = (Slug::new(name), self.stored);
        let existing = stored.iter().filter(|(path, page)| *path != INDEX && is_it(page));
        // Of a page and its copies, the one with the usual name is the original.
        let existing =
            existing.min_by_key(|(path, _)| (paths::stem(path) != slug.as_str(), path.len()));
        if let Some((path, _)) = existing {
            return path.clone();
        }
        let endings =
            ["".to_owned(), "-code".to_owned()].into_iter().chain((2..).map(|it| format!("-{it}")));
        let is_free = |path: &String| {
            // An empty page, or one of ours that lost its record, is taken up again.
            let is_orphan = |page: &Page| {
                page.record().is_none() && (page.is_generated() || page.passages.is_empty())
            };
            let differs_by_case =
                stored.keys().any(|other| other != path && other.to_lowercase() == *path);
            !self.taken.contains(path)
                && !differs_by_case
                && (!self.wiki.is_taken(path) || stored.get(path).is_some_and(is_orphan))
        };
        let path =
            endings.map(|it| format!("{ARTICLES}/{slug}{it}.md")).find(is_free).unwrap_or_default();
        self.taken.push(path.clone());
        path
    }
}
