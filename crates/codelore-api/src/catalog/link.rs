//! Where the links in a page lead.

use codelore_lang::paths;
use codelore_pages::markdown::decoded;
use codelore_pages::page::without_part;

use super::{Catalog, Page};

/// What a link leads to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum LinkTarget<'a> {
    /// A page of the wiki, a spec or an ingested document.
    Page(&'a Page),
    /// A path from the root, at which there need not be anything. A folder's may end in `/`.
    Path(String),
    /// An `http`, `https` or `mailto` URL.
    Web(String),
}

impl Catalog {
    /// Follows a `[[name]]` or a URL from the file at `from`. There is nothing for one that leaves
    /// the root, names no article, or has a scheme such as `javascript`.
    pub fn follow(&self, from: &str, link: &str, is_name: bool) -> Option<LinkTarget<'_>> {
        let page_at = |path: &str| self.pages.iter().find(|page| page.summary.path == path);
        if is_name {
            let article = self.articles.find(without_part(link).trim_end_matches('\\'))?;
            return page_at(&article.path()).map(LinkTarget::Page);
        } else if ["http://", "https://", "mailto:"].iter().any(|it| link.starts_with(it)) {
            return Some(LinkTarget::Web(link.to_owned()));
        }
        let relative =
            link.split(['#', '?']).next().filter(|it| !it.is_empty() && !it.contains(':'))?;
        let folder = if relative.starts_with('/') { "" } else { paths::parent(from) };
        let path = paths::join(folder, decoded(relative).trim_start_matches('/'))?;
        let slash = if relative.ends_with('/') && !path.is_empty() { "/" } else { "" };
        Some(
            page_at(&path)
                .map_or_else(|| LinkTarget::Path(format!("{path}{slash}")), LinkTarget::Page),
        )
    }
}
