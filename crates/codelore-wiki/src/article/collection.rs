//! All the articles of a wiki, by name, and the links between them.

use std::collections::{BTreeMap, BTreeSet};

use codelore_lang::paths;
use rayon::prelude::*;

use super::{Article, Link, Slug};
use crate::store::{has_crlf, is_unicode};
use crate::{Error, Wiki};

#[derive(Clone, Debug, Default)]
pub struct Articles {
    by_slug: BTreeMap<Slug, Article>,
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

impl Wiki {
    /// Every article. One that cannot be understood is there too, with its `defect`.
    pub fn articles(&self) -> Result<Articles, Error> {
        self.check_format()?;
        let paths = self.article_paths()?;
        let slugs = paths.par_iter().filter_map(|path| Slug::of_file(paths::file_name(path)));
        let articles: Result<Vec<_>, _> = slugs.map(|slug| self.article(&slug)).collect();
        Ok(articles?.into_iter().flatten().collect())
    }

    pub fn article(&self, slug: &Slug) -> Result<Option<Article>, Error> {
        Ok(self.read(&slug.path())?.map(|bytes| Article::decode(slug.clone(), bytes)))
    }
}

impl Article {
    /// The content of a file, in whichever encoding it was saved.
    pub(crate) fn decode(slug: Slug, bytes: Vec<u8>) -> Article {
        let (has_crlf, is_unicode) = (has_crlf(&bytes), is_unicode(&bytes));
        let text = codelore_text::decode(bytes);
        let mut article = Article::parse(slug, text.as_deref().unwrap_or_default());
        article.has_crlf = has_crlf;
        if !is_unicode || text.is_none() {
            article.defect = Some(Error::Encoding { path: "it".into() }.to_string());
        }
        article
    }
}

impl Articles {
    /// By slug.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Article> + Clone {
        self.by_slug.values()
    }

    pub fn len(&self) -> usize {
        self.by_slug.len()
    }

    pub fn is_empty(&self) -> bool {
        self.by_slug.is_empty()
    }

    pub fn get(&self, slug: &Slug) -> Option<&Article> {
        self.by_slug.get(slug)
    }

    /// The article that a slug, a file name or a title means, whatever its case and punctuation.
    pub fn find(&self, name: &str) -> Option<&Article> {
        let name = name.trim();
        let name = name.strip_suffix(".md").unwrap_or(name);
        // "C#" and "C++" have the same words, so for a name with signs the very title goes first.
        let has_signs = name.contains(|it: char| !it.is_alphanumeric() && !" -_".contains(it));
        let named = |key: Slug| {
            let mut namesakes = self.names.get(&key)?.iter().filter_map(|it| self.get(&it.1));
            let exact =
                namesakes.clone().find(|it| has_signs && it.title().eq_ignore_ascii_case(name));
            exact.or_else(|| namesakes.next())
        };
        let by_lore = || {
            let lower = name.to_lowercase().replace(char::is_whitespace, "-");
            let kept = lower.replace(|it: char| !it.is_ascii_alphanumeric() && it != '-', "");
            self.in_file(&kept)
        };
        self.in_file(name).or_else(|| named(Slug::new(name))).or_else(by_lore)
    }

    /// The article that a link leads to.
    pub fn follow(&self, link: &Link) -> Option<&Article> {
        if link.is_wikilink { self.find(&link.target) } else { self.in_file(&link.target) }
    }

    pub fn link_graph(&self) -> LinkGraph {
        let nobody: BTreeMap<_, _> =
            self.iter().map(|it| (it.slug.clone(), BTreeSet::new())).collect();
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
    pub fn insert(&mut self, article: Article) {
        self.remove(&article.slug);
        for (name, fit) in names_of(&article) {
            self.names.entry(name).or_default().insert((fit, article.slug.clone()));
        }
        self.by_slug.insert(article.slug.clone(), article);
    }

    pub fn remove(&mut self, slug: &Slug) -> Option<Article> {
        let article = self.by_slug.remove(slug)?;
        for (name, fit) in names_of(&article) {
            self.names.entry(name).or_default().remove(&(fit, slug.clone()));
        }
        Some(article)
    }

    fn in_file(&self, stem: &str) -> Option<&Article> {
        self.get(&Slug::of_file(&format!("{stem}.md"))?)
    }
}

impl FromIterator<Article> for Articles {
    fn from_iter<I: IntoIterator<Item = Article>>(articles: I) -> Articles {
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
            .filter_map(|it| it.get(slug))
            .flatten()
            .collect()
    }
}

fn names_of(article: &Article) -> impl Iterator<Item = (Slug, Fit)> + use<> {
    let names = [
        (Slug::new(article.slug.as_str()), Fit::FileName),
        (Slug::new(article.title()), Fit::Title),
    ];
    names.into_iter().filter(|(name, _)| name.has_words())
}
