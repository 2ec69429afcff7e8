//! The few articles that one piece of work changes, before any of it is written.

use codelore_pages::page::{Articles, Page, Slug};

use crate::deletion::{self, Cause, Deletion};
use crate::operations::{self, Outcome, Revision, Setting};

#[derive(Clone, Debug, Default)]
pub(super) struct Draft {
    /// The articles that the work began from.
    pub(super) base: Articles,
    /// Those articles and the new ones, as they are to be.
    pub(super) articles: Articles,
    pub(super) deprecated: Vec<Page>,
    pub(super) declined: Vec<String>,
    /// Why lines go, if any do.
    pub(super) cause: Cause,
}

impl Draft {
    pub(super) fn of<'a>(articles: impl IntoIterator<Item = &'a Page>) -> Draft {
        let base: Articles = articles.into_iter().cloned().collect();
        Draft { articles: base.clone(), base, ..Draft::default() }
    }

    pub(super) fn absorb(&mut self, outcome: Outcome, setting: Setting<'_>) {
        outcome.edited.into_iter().for_each(|article| self.articles.insert(article));
        outcome.deprecated.into_iter().for_each(|article| self.deprecate(article));
        for new in outcome.created {
            let namesake = namesake(&self.articles, &new);
            let is_taken = |slug: &Slug| self.articles.get(slug).is_some();
            let placed = place(new, namesake, is_taken, setting);
            self.articles.insert(placed);
        }
        self.declined.extend(outcome.declined);
    }

    /// Lets `revise` change each article.
    pub(super) fn revise(
        &mut self,
        setting: Setting<'_>,
        mut revise: impl FnMut(&Page, &mut Revision<'_>),
    ) -> Result<(), String> {
        let mut changed = Vec::new();
        for article in self.articles.iter() {
            let mut revision = Revision::of(article);
            revise(article, &mut revision);
            changed.extend(revision.finish(setting)?);
        }
        for article in changed {
            if Revision::is_hollow(&article) {
                self.deprecate(article)
            } else {
                self.articles.insert(article)
            }
        }
        Ok(())
    }

    pub(super) fn deletions(&self) -> Vec<Deletion> {
        let changed = self.base.iter().filter(|old| self.articles.get(&old.slug) != Some(old));
        let new = self.articles.iter().filter(|new| self.base.get(&new.slug) != Some(new));
        deletion::between(changed, new, self.cause)
    }

    pub(super) fn created(&self) -> impl Iterator<Item = &Page> {
        self.articles.iter().filter(|article| self.base.get(&article.slug).is_none())
    }

    fn deprecate(&mut self, article: Page) {
        self.articles.remove(&article.slug);
        self.deprecated.push(article);
    }
}

/// The article with the same title, to which the lines of `new` can be added.
pub(super) fn namesake<'a>(articles: &'a Articles, new: &Page) -> Option<&'a Page> {
    let title = new.title().to_lowercase();
    articles.iter().find(|it| it.title().to_lowercase() == title && !it.is_built())
}

/// A new article never takes the place of another: it joins its namesake, or gets a free slug.
pub(super) fn place(
    mut new: Page,
    namesake: Option<&Page>,
    is_taken: impl Fn(&Slug) -> bool,
    setting: Setting<'_>,
) -> Page {
    namesake.and_then(|it| operations::join(it, &new, setting)).unwrap_or_else(|| {
        new.slug = new.slug.first_free(is_taken);
        new
    })
}
