//! Reads pages from their files.

use codelore_lang::paths;
use rayon::prelude::*;

use super::{ARTICLES, Change, INDEX, SPECS, Wiki};
use crate::Error;
use crate::page::{Articles, Page, Slug};

/// A page of the wiki or a spec.
pub struct AnchoredPage {
    /// From the root.
    pub path: String,
    pub article: Page,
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

    pub fn article(&self, slug: &Slug) -> Result<Option<Page>, Error> {
        Ok(self.read(&slug.path())?.map(|bytes| Page::decode(slug.clone(), bytes)))
    }

    pub fn article_paths(&self) -> Result<Vec<String>, Error> {
        let names = self.files(ARTICLES)?.into_iter().filter(|name| name.ends_with(".md"));
        Ok(names.map(|name| paths::child(ARTICLES, &name)).collect())
    }

    /// The articles and the specs, and the index if it has anchors, by path.
    pub fn anchored_pages(&self) -> Result<Vec<AnchoredPage>, Error> {
        self.check_is_checked_out(".lore")?;
        self.check_format()?;
        let mut pages = self.anchored_pages_at(self.article_paths()?)?;
        pages.extend(self.other_anchored_pages()?);
        pages.extend(
            self.anchored_page(INDEX)?
                .filter(|index| index.article.stored_text().contains("code:")),
        );
        pages.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(pages)
    }

    /// The specs, and the Markdown files that lie beside, among or below the articles.
    pub fn other_anchored_pages(&self) -> Result<Vec<AnchoredPage>, Error> {
        let mut found = [self.files_below(ARTICLES)?, self.files_below(SPECS)?].concat();
        let beside = paths::parent(INDEX);
        found.extend(self.files(beside)?.iter().map(|name| paths::child(beside, name)));
        let is_article = |path: &str| path.ends_with(".md") && paths::parent(path) == ARTICLES;
        found.retain(|path| {
            let extension = paths::extension(path).unwrap_or_default().to_ascii_lowercase();
            matches!(&*extension, "md" | "markdown" | "mdx") && !is_article(path) && path != INDEX
        });
        self.anchored_pages_at(found)
    }

    fn anchored_pages_at(&self, paths: Vec<String>) -> Result<Vec<AnchoredPage>, Error> {
        let pages = paths.par_iter().map(|path| self.anchored_page(path));
        Ok(pages.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    /// Writes to a document of the repository's, and keeps its line ends and its byte order mark.
    pub fn rewrite_document(&self, change: &Change) -> Result<(), Error> {
        let path = self.root().join(&change.path);
        let failed = |cause| Error::Io { action: "write", path: path.clone(), cause };
        let old = std::fs::read(&path).map_err(failed)?;
        if std::str::from_utf8(&old).is_err() {
            return Err(Error::Encoding { path: change.path.clone() });
        }
        let mark = if old.starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
        let text = String::from_utf8_lossy(change.content.as_deref().unwrap_or_default());
        let text = if super::has_crlf(&old) { text.replace('\n', "\r\n").into() } else { text };
        std::fs::write(&path, format!("{mark}{text}")).map_err(failed)
    }

    /// Any Markdown file of ours.
    pub fn anchored_page(&self, path: &str) -> Result<Option<AnchoredPage>, Error> {
        let decode = |bytes| Page::decode(Slug::new(paths::stem(path)), bytes);
        Ok(self
            .read(path)?
            .map(|bytes| AnchoredPage { path: path.to_owned(), article: decode(bytes) }))
    }
}
