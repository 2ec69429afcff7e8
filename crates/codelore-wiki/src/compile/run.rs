//! The wiki while a compile holds its lock, and the one way in which a pass writes to it.

use std::collections::{BTreeMap, BTreeSet};

use codelore_pages::page::{Articles, Owner, Page, Slug};
use codelore_pages::store::{Change, DEPRECATED, Lock};
use codelore_pages::{Error, Wiki};

use super::draft::{self, Draft};
use super::{Fate, Named, Options, Progress, Report};
use crate::operations::Setting;
use crate::sources::{self, Resolved, Sources};
use crate::upkeep;

pub(super) struct Run<'a> {
    pub(super) wiki: &'a Wiki,
    pub(super) options: Options<'a>,
    pub(super) articles: Articles,
    pub(super) report: Report,
    pub(super) today: String,
    fates: BTreeMap<String, Fate>,
    lock: Lock,
}

#[must_use]
#[derive(PartialEq)]
pub(super) enum Landing {
    Done,
    /// An article changed since the draft was begun, so nothing was written.
    Outdated,
}

impl<'a> Run<'a> {
    pub(super) fn start(wiki: &'a Wiki, options: Options<'a>) -> Result<Run<'a>, Error> {
        let lock = match wiki.try_lock()? {
            Some(lock) => lock,
            None => {
                (options.observer)(Progress::Waiting);
                wiki.lock()?
            }
        };
        Run::holding(lock, wiki, options)
    }

    pub(super) fn holding(
        lock: Lock,
        wiki: &'a Wiki,
        options: Options<'a>,
    ) -> Result<Run<'a>, Error> {
        // What would stop the first landing should do so before a model is paid.
        let (mut articles, sources) = (wiki.articles()?, Sources::load(wiki)?);
        upkeep::index_changes(wiki, &articles)?;
        let (scaffold, mending) = (wiki.scaffold()?, sources::mend(wiki)?);
        lock.apply(&[&scaffold[..], &mending.changes].concat())?;
        if !scaffold.is_empty() {
            articles = wiki.articles()?;
        }
        let run = Run {
            wiki,
            options,
            articles,
            report: Report::default(),
            today: sources::today(),
            fates: BTreeMap::new(),
            lock,
        };
        mending.notes.iter().for_each(|note| run.warn(note));
        for problem in &sources.problems {
            run.warn(&format!("{} cannot be used: {}", problem.path, problem.cause));
        }
        for article in run.articles.iter() {
            article
                .defect
                .iter()
                .for_each(|it| run.warn(&format!("{} is left alone: {it}", article.path())));
        }
        Ok(run)
    }

    pub(super) fn begin(&self, stage: &str) {
        (self.options.observer)(Progress::Stage(stage));
    }

    pub(super) fn warn(&self, warning: &str) {
        (self.options.observer)(Progress::Warning(warning));
    }

    /// Writes a draft, the index and `changes` as one transaction.
    pub(super) fn land(
        &mut self,
        draft: Draft,
        sources: &Sources,
        mut changes: Vec<Change>,
    ) -> Result<Landing, Error> {
        // The lock keeps other runs out, but not a person's editor.
        let mut is_current = true;
        for old in draft.base.iter().filter(|old| draft.articles.get(&old.slug) != Some(old)) {
            is_current &= self.reread(&old.slug)?.as_ref() == Some(old);
        }
        if !is_current {
            return Ok(Landing::Outdated);
        }
        let mut shelved = BTreeSet::new();
        for article in &draft.deprecated {
            let path = |slug: &Slug| format!("{DEPRECATED}/{slug}.md");
            let slug =
                article.slug.first_free(|it| shelved.contains(it) || self.wiki.is_taken(&path(it)));
            changes.push(Change::write(path(&slug), article.to_bytes()));
            shelved.insert(slug);
        }
        for old in draft.base.iter() {
            match draft.articles.get(&old.slug) {
                Some(new) if new == old => {}
                Some(new) => changes.push(self.put(new.clone())),
                None => {
                    self.articles.remove(&old.slug);
                    self.fates.insert(old.path(), Fate::Deprecated);
                    changes.push(Change::remove(old.path()));
                }
            }
        }
        for new in draft.created() {
            let namesake =
                draft::namesake(&self.articles, new).map_or(&new.slug, |it| &it.slug).clone();
            if changes.iter().all(|change| change.path != namesake.path()) {
                self.reread(&namesake)?;
            }
            // Two names that differ only in case are one file on some systems.
            let is_taken = |slug: &Slug| {
                self.wiki.is_taken(&slug.path())
                    || self
                        .articles
                        .iter()
                        .any(|it| it.slug.as_str().to_lowercase() == slug.as_str())
            };
            let setting = Setting { sources, today: &self.today };
            let placed = draft::place(new.clone(), self.articles.get(&namesake), is_taken, setting);
            if self.articles.get(&placed.slug) != Some(&placed) {
                changes.push(self.put(placed));
            }
        }
        changes.extend(upkeep::index_changes(self.wiki, &self.articles)?);
        self.lock.apply(&changes)?;
        self.report.deleted.extend(draft.deletions());
        self.report.declined.extend(draft.declined);
        Ok(Landing::Done)
    }

    pub(super) fn finish(self, sources: &Sources) -> Report {
        let mut report = self.report;
        report.articles = self.fates.into_iter().collect();
        report.uncited = sources
            .uncited(&self.articles)
            .into_iter()
            .map(|it| Named::of(Resolved::Live(it)))
            .collect();
        for article in self.articles.iter() {
            for passage in article.passages.iter().filter(|it| it.owner == Owner::Person) {
                let mut cited = passage.provenance.sources.iter().map(|it| sources.resolve(&it.id));
                if cited.any(|source| !matches!(source, Some(Resolved::Live(_)))) {
                    report.stale.push((article.path(), passage.line));
                }
            }
        }
        report
    }

    fn reread(&mut self, slug: &Slug) -> Result<Option<Page>, Error> {
        let now = self.wiki.article(slug)?;
        match now.clone() {
            Some(article) => self.articles.insert(article),
            None => drop(self.articles.remove(slug)),
        }
        Ok(now)
    }

    fn put(&mut self, article: Page) -> Change {
        let change = Change::write(article.path(), article.to_bytes());
        let fate = self.articles.get(&article.slug).map_or(Fate::Created, |_| Fate::Updated);
        let known = self.fates.entry(article.path()).or_insert(fate);
        if *known == Fate::Deprecated {
            *known = Fate::Updated;
        }
        self.articles.insert(article);
        change
    }
}
