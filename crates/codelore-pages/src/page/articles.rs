//! All the articles of a wiki, by name, and the links between them.

use std::collections::{BTreeMap, BTreeSet};

use super::{Link, Page, Slug};
use crate::lore;

#[derive(Clone, Debug, Default)]
pub struct Articles {
    by_slug: BTreeMap<Slug, Page>,
    /// The articles that each normalized name can mean, by how well it fits them.
    names: BTreeMap<Slug, BTreeSet<(Fit, Slug)>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    FileName,
    Title,
}

/// Who links to whom. Every article is a key of both maps, and none links to itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LinkGraph {
    pub outgoing: BTreeMap<Slug, BTreeSet<Slug>>,
    pub incoming: BTreeMap<Slug, BTreeSet<Slug>>,
}

impl Articles {
    /// By slug.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Page> + Clone {
        self.by_slug.values()
    }

    pub fn len(&self) -> usize {
        self.by_slug.len()
    }

    pub fn is_empty(&self) -> bool {
        self.by_slug.is_empty()
    }

    pub fn get(&self, slug: &Slug) -> Option<&Page> {
        self.by_slug.get(slug)
    }

    /// The article that a slug, a file name or a title means, whatever its case and punctuation.
    pub fn find(&self, name: &str) -> Option<&Page> {
        let name = name.trim();
        let name = name.strip_suffix(".md").unwrap_or(name);
        // "C#" and "C++" have the same words, so for a name with signs the very title goes first.
        let has_signs =
            name.contains(|sign: char| !sign.is_alphanumeric() && !" -_".contains(sign));
        let named = |key: Slug| {
            let mut same_named =
                self.names.get(&key)?.iter().filter_map(|(_, slug)| self.get(slug));
            let exact = same_named
                .clone()
                .find(|page| has_signs && page.title().eq_ignore_ascii_case(name));
            exact.or_else(|| same_named.next())
        };
        let by_lore = || self.in_file(&lore::file_stem(name));
        self.in_file(name).or_else(|| named(Slug::new(name))).or_else(by_lore)
    }

    /// The article that a link leads to.
    pub fn follow(&self, link: &Link) -> Option<&Page> {
        if link.is_wikilink { self.find(&link.target) } else { self.in_file(&link.target) }
    }

    pub fn link_graph(&self) -> LinkGraph {
        let nobody: BTreeMap<_, _> =
            self.iter().map(|page| (page.slug.clone(), BTreeSet::new())).collect();
        let mut graph = LinkGraph { outgoing: nobody.clone(), incoming: nobody };
        for from in self.iter() {
            for link in from.links() {
                match self.follow(&link) {
                    None => {}
                    Some(to) if to.slug == from.slug => {}
                    Some(to) => {
                        graph
                            .outgoing
                            .entry(from.slug.clone())
                            .or_default()
                            .insert(to.slug.clone());
                        graph
                            .incoming
                            .entry(to.slug.clone())
                            .or_default()
                            .insert(from.slug.clone());
                    }
                }
            }
        }
        graph
    }

    /// Adds an article, in place of the one with its slug.
    pub fn insert(&mut self, article: Page) {
        self.remove(&article.slug);
        for (name, fit) in names_of(&article) {
            self.names.entry(name).or_default().insert((fit, article.slug.clone()));
        }
        self.by_slug.insert(article.slug.clone(), article);
    }

    pub fn remove(&mut self, slug: &Slug) -> Option<Page> {
        let article = self.by_slug.remove(slug)?;
        for (name, fit) in names_of(&article) {
            self.names.entry(name).or_default().remove(&(fit, slug.clone()));
        }
        Some(article)
    }

    fn in_file(&self, stem: &str) -> Option<&Page> {
        self.get(&Slug::of_file(&format!("{stem}.md"))?)
    }
}

impl FromIterator<Page> for Articles {
    fn from_iter<I: IntoIterator<Item = Page>>(articles: I) -> Articles {
        let mut all = Articles::default();
        articles.into_iter().for_each(|article| all.insert(article));
        all
    }
}

impl LinkGraph {
    /// The articles that one links to or is linked from.
    pub fn neighbours(&self, slug: &Slug) -> BTreeSet<&Slug> {
        [&self.outgoing, &self.incoming]
            .into_iter()
            .filter_map(|links| links.get(slug))
            .flatten()
            .collect()
    }
}

fn names_of(article: &Page) -> impl Iterator<Item = (Slug, Fit)> + use<> {
    let names = [
        (Slug::new(article.slug.as_str()), Fit::FileName),
        (Slug::new(article.title()), Fit::Title),
    ];
    names.into_iter().filter(|(name, _)| name.has_words())
}
