//! The way from one article to another.

use codelore_lang::{Language, paths};
use codelore_pages::page::{Articles, Page, Slug};
use codelore_pages::store::ARTICLES;
use codelore_wiki::upkeep;
use serde::Serialize;

use crate::error::from_wiki;
use crate::files::{choices, inside_root};
use crate::{Codelore, Error, ErrorKind, FilePath};

/// A link from one article to another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ArticleLink {
    /// The article that holds the link, from the root.
    pub from: String,
    /// The link's line in it, from 1.
    pub line: usize,
    /// The article that it leads to, from the root.
    pub to: String,
}

impl Codelore {
    /// The way between two articles, or nothing if files are more likely meant.
    pub(crate) fn article_path(&self, from: &str, to: &str) -> Result<Option<FilePath>, Error> {
        let articles = self.wiki().articles().map_err(from_wiki)?;
        let find = |typed: &str| {
            let path = inside_root(self.root(), typed);
            articles.find(paths::below(ARTICLES, &path).unwrap_or(typed))
        };
        let is_file = |typed: &str| Language::of(typed).is_some();
        let (start, end) = match (find(from), find(to)) {
            (Some(start), Some(end)) => (start, end),
            (Some(_), None) if is_file(to) && !is_file(from) => return Err(mixed(from, to)),
            (None, Some(_)) if is_file(from) && !is_file(to) => return Err(mixed(to, from)),
            _ if articles.is_empty() || is_file(from) || is_file(to) => return Ok(None),
            (None, _) => return Err(unknown(&articles, from)),
            (_, None) => return Err(unknown(&articles, to)),
        };
        let (slugs, steps) = upkeep::way(&articles, &start.slug, &end.slug).unwrap_or_default();
        let links = steps.into_iter().map(|it| ArticleLink {
            from: it.from.path(),
            line: it.line,
            to: it.to.path(),
        });
        Ok(Some(FilePath {
            steps: None,
            reverse_exists: !slugs.is_empty(),
            path: slugs.iter().map(Slug::to_string).collect(),
            edges: Vec::new(),
            links: Some(links.collect()),
        }))
    }
}

fn mixed(article: &str, file: &str) -> Error {
    let message = format!("{article} is an article, and {file} is a file");
    Error::new(ErrorKind::Argument, message, "name two files or two articles")
}

fn unknown(articles: &Articles, typed: &str) -> Error {
    let wanted = Slug::new(typed).to_string();
    let is_near = |article: &&Page| {
        let slug = article.slug.as_str();
        slug.contains(&wanted) || strsim::normalized_damerau_levenshtein(slug, &wanted) >= 0.6
    };
    let mut near = articles.iter().filter(is_near).map(|article| article.slug.as_str()).peekable();
    let hint = match near.peek() {
        Some(_) => choices("these articles are close", near),
        None => "name two source files, or two of the articles in .lore/wiki/index.md".to_owned(),
    };
    Error::new(ErrorKind::Argument, format!("there is no article or source file {typed}"), hint)
}
