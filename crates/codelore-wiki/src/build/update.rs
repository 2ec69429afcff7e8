//! The pages as a build leaves them, and the changes that this takes.

use codelore_lang::paths;
use codelore_pages::drift::{AnchorChecker, Redraft};
use codelore_pages::page::{Owner, Page, Slug};
use codelore_pages::store::{Change, INDEX};
use codelore_pages::{Error, Wiki};

use super::notes::{self, Note};
use super::stored::{PagesByPath, retired_path};
use crate::deletion::{self, Cause, Deletion};
use crate::operations::{Revision, Setting};
use crate::sources::{self, Sources};

#[derive(Clone, Debug, PartialEq)]
pub struct PageReport {
    pub path: String,
    pub outcome: Outcome,
    /// How many generated lines were left as a person had changed them.
    pub edited_lines: usize,
    /// Whether more than its comments changed.
    pub shows_change: bool,
    /// The page that has its prose and its notes now.
    pub heir: Option<String>,
    /// Where it is kept until its code comes back.
    pub retired_to: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Created,
    Updated,
    Unchanged,
    Removed,
}

pub(super) struct Update {
    /// As they are on disk.
    old: PagesByPath,
    /// In the order of the report, and with no page for one that is removed.
    pages: Vec<(PageReport, Option<Page>)>,
    /// To the folder of retired pages.
    changes: Vec<Change>,
    deleted: Vec<Deletion>,
}

impl Update {
    pub(super) fn of(stored: &PagesByPath) -> Update {
        Update { old: stored.clone(), pages: Vec::new(), changes: Vec::new(), deleted: Vec::new() }
    }

    pub(super) fn had(&self, path: &str) -> bool {
        self.old.contains_key(path)
    }

    pub(super) fn has(&self, path: &str) -> bool {
        self.pages.iter().any(|(report, _)| report.path == path)
    }

    pub(super) fn has_topic(&self, name: &str) -> bool {
        self.pages.iter().any(|(_, page)| page.as_ref().is_some_and(|it| it.topic() == Some(name)))
    }

    pub(super) fn redraft(&self) -> Redraft {
        let mut redraft = Redraft::default();
        for (report, page) in &self.pages {
            self.old
                .get(&report.path)
                .zip(page.as_ref())
                .into_iter()
                .for_each(|(old, new)| redraft.note(old, new));
        }
        redraft
    }

    pub(super) fn put(&mut self, path: &str, page: Page) {
        self.add(path, Some(page));
    }

    pub(super) fn put_first(&mut self, path: &str, page: Page) {
        self.put(path, page);
        self.pages.rotate_right(1);
    }

    /// Keeps a page only if something is left on it.
    pub(super) fn put_rest(&mut self, path: &str, page: Page) {
        self.add(path, Some(page).filter(|page| !page.passages.is_empty()));
    }

    /// Sets aside the page of a domain whose code is gone, whole, since the code may come back.
    pub(super) fn retire(&mut self, path: &str) {
        let Some(old) = self.old.get(path) else { return };
        let place = retired_path(path);
        self.changes.push(Change::write(&place, old.to_bytes()));
        self.deleted.extend(deletion::between([old], [], Cause::Retired));
        self.add(path, None).retired_to = Some(place);
    }

    /// Starts a domain's new page from the one that it had before.
    pub(super) fn bring_back(
        &mut self,
        domain: &str,
        path: &str,
        retired: &PagesByPath,
        stored: &mut PagesByPath,
    ) {
        let is_its_page = |old: &Page| old.scope().is_some_and(|it| it.name == domain);
        if let Some((place, old)) = retired.iter().find(|it| !self.had(path) && is_its_page(it.1)) {
            stored.insert(path.to_owned(), old.clone());
            self.changes.push(Change::remove(place));
        }
    }

    pub(super) fn carry(&mut self, from: &str, to: &str, notes: Vec<Note>) {
        let mut notes = Some(notes).filter(|notes| !notes.is_empty());
        let heir = notes.as_ref().map(|_| to.to_owned());
        for (report, page) in &mut self.pages {
            if report.path == from {
                report.heir.clone_from(&heir);
            } else if let Some(page) = page.as_mut().filter(|_| report.path == to) {
                page.edit(|passages, _| notes::put(passages, notes.take().unwrap_or_default()));
            }
        }
    }

    /// Takes out a model's lines about code that is out of sight.
    pub(super) fn prune_prose(
        &mut self,
        wiki: &Wiki,
        checker: &AnchorChecker<'_>,
        stored: &PagesByPath,
    ) -> Result<(), Error> {
        let setting = Setting { sources: &Sources::load(wiki)?, today: &sources::today() };
        for (path, old) in stored.iter().filter(|(path, _)| *path != INDEX) {
            let at = self.pages.iter().position(|(report, _)| report.path == *path);
            let Some(page) = at.map_or(Some(old), |at| self.pages[at].1.as_ref()) else {
                continue;
            };
            let article = old.with_text(page.clone().with_record_last().stored_text());
            let mut revision = Revision::of(&article);
            let unseen =
                article.passages.iter().enumerate().filter(|it| checker.is_out_of_sight(it.1));
            unseen.for_each(|(index, _)| drop(revision.remove(index)));
            let Ok(Some(pruned)) = revision.finish(setting) else { continue };
            self.deleted.extend(deletion::between([&article], [&pruned], Cause::Pruned));
            match at {
                Some(at) => self.pages[at].1 = Some(pruned.with_record_last()),
                None => self.put(path, pruned.with_record_last()),
            }
        }
        Ok(())
    }

    /// The paths and titles of the pages that are not `listed` in other parts of the index.
    pub(super) fn other_articles<'a>(
        &self,
        stored: &'a PagesByPath,
        listed: &[&String],
        checker: &AnchorChecker<'_>,
    ) -> Vec<(&'a str, String)> {
        let title = |(path, old): (&'a String, &Page)| {
            let slug = Slug::of_file(paths::file_name(path))?;
            let is_listed = path == INDEX || listed.contains(&path);
            let title = match self.pages.iter().find(|(report, _)| report.path == *path) {
                _ if is_listed => return None,
                // Its code is out of sight, and the index keeps the line that it has for it.
                _ if checker.unseen.is_some()
                    && old.scope().is_some()
                    && old.passages.iter().any(|it| it.owner == Owner::Build) =>
                {
                    return None;
                }
                Some((_, page)) => {
                    Page::parse(slug, page.as_ref()?.stored_text()).title().to_owned()
                }
                None => self.old.get(path)?.title().to_owned(),
            };
            Some((path.as_str(), title))
        };
        stored.iter().filter_map(title).collect()
    }

    pub(super) fn finish(self, changes: &mut Vec<Change>) -> (Vec<PageReport>, Vec<Deletion>) {
        changes.extend(self.changes);
        let mut reports = Vec::new();
        for (mut report, page) in self.pages {
            let (old, text) = (self.old.get(&report.path), page.as_ref().map(Page::stored_text));
            let passages = page.iter().flat_map(|page| &page.passages);
            report.edited_lines =
                passages.filter(|it| it.id.is_some() && it.owner != Owner::Build).count();
            report.outcome = match (old, text) {
                (None, _) => Outcome::Created,
                (_, None) => Outcome::Removed,
                (Some(old), Some(text)) if old.stored_text() == text => Outcome::Unchanged,
                _ => Outcome::Updated,
            };
            if report.outcome != Outcome::Unchanged {
                report.shows_change = old.map(Page::body) != page.as_ref().map(Page::body);
                let content = text.map(|text| old.map_or(text.into(), |old| old.encoded(text)));
                changes.push(Change { path: report.path.clone(), content });
            }
            reports.push(report);
        }
        (reports, self.deleted)
    }

    fn add(&mut self, path: &str, page: Option<Page>) -> &mut PageReport {
        let (path, outcome) = (path.to_owned(), Outcome::Unchanged);
        let report = PageReport {
            path,
            outcome,
            edited_lines: 0,
            shows_change: false,
            heir: None,
            retired_to: None,
        };
        let at = self.pages.len();
        self.pages.push((report, page));
        &mut self.pages[at].0
    }
}
