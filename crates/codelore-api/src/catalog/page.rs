//! The pages of the wiki and the specs, with what each line rests on.

use codelore_pages::page::Page as Article;
use serde::Serialize;

use super::Catalog;
use crate::files::choices;
use crate::{DriftState, Error, ErrorKind, LineOwner};

/// A table of contents.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pages {
    /// The overview, each domain before its parts, then articles, specs and ingested documents.
    pub pages: Vec<PageSummary>,
}

/// What is known of a page without reading it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PageSummary {
    /// An article's slug, `specs/NAME` or `documents/ID`.
    pub id: String,
    /// From the root.
    pub path: String,
    /// As plain text.
    pub title: String,
    /// What it is about.
    pub kind: PageKind,
    /// The domain that it describes.
    pub domain: Option<String>,
    /// The id of the page of the domain around that one.
    pub parent: Option<String>,
    /// Its first statement that is not stale, as Markdown without links.
    pub about: Option<String>,
    /// How many of its lines may no longer be true.
    pub stale_lines: usize,
    /// Why it may be misread, such as a merge conflict in it.
    pub defect: Option<String>,
}

/// The sorts of page, in the order of a table of contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PageKind {
    /// The page of the whole repository.
    Overview,
    /// A page on one side of the whole repository, such as its endpoints or its settings.
    Topic,
    /// The page of a domain.
    Domain,
    /// Any other page of the wiki.
    Article,
    /// A spec in `openspec/`.
    Spec,
    /// An ingested document.
    Document,
}

/// A page of the wiki, a spec or an ingested document.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Page {
    /// Its place and its state.
    #[serde(flatten)]
    pub summary: PageSummary,
    /// All that it shows, in order.
    pub lines: Vec<PageLine>,
}

/// One line, or a code block or a table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PageLine {
    /// In the file, from 1.
    pub line: usize,
    /// Markdown, without the comment.
    pub text: String,
    /// Whether a blank line goes before it.
    pub follows_gap: bool,
    /// Whose line it is.
    pub owner: LineOwner,
    /// Whether code that it rests on has changed or is gone.
    pub stale: bool,
    /// The code that it rests on.
    pub code: Vec<CodeCitation>,
    /// The documents that it rests on.
    pub documents: Vec<DocumentCitation>,
}

/// A definition, a file or a folder that a line rests on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CodeCitation {
    /// The symbol id, or the path, as the line has it.
    pub anchor: String,
    /// Where that code is now, unless it is gone. A folder's path ends in `/`.
    pub path: Option<String>,
    /// The first and the last line of a definition.
    pub lines: Option<[u32; 2]>,
    /// A definition's signature, on one line.
    pub signature: Option<String>,
    /// What has become of it, unless it is as it was.
    pub state: Option<DriftState>,
}

/// An ingested document that a line rests on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DocumentCitation {
    /// Its title, or else the id that the line has.
    pub title: String,
    /// The id of its page, unless it was replaced or removed.
    pub page: Option<String>,
    /// `extracted`, `inferred` or `ambiguous`, if it is known.
    pub confidence: Option<&'static str>,
}

impl Page {
    /// The page as Markdown, in which `after` may add something to the end of each line.
    pub fn to_markdown(&self, after: impl Fn(&PageLine) -> String) -> String {
        let mut text = String::new();
        for line in &self.lines {
            text.extend((line.follows_gap && !text.is_empty()).then_some('\n'));
            let added = after(line);
            // After a fence or a row, it would become part of the block.
            let is_apart = line.text.contains('\n') && !added.is_empty();
            text += &match is_apart {
                true => format!("{}\n\n{}\n\n", line.text, added.trim_start()),
                false => format!("{}{added}\n", line.text),
            };
        }
        text
    }
}

impl Catalog {
    /// Every page, without its lines.
    pub fn pages(&self) -> Pages {
        Pages { pages: self.pages.iter().map(|page| page.summary.clone()).collect() }
    }

    /// The page with this id, path, title or domain.
    pub fn page(&self, name: &str) -> Result<&Page, Error> {
        let with =
            |is_it: &dyn Fn(&PageSummary) -> bool| self.pages.iter().find(|it| is_it(&it.summary));
        let article = || self.articles.find(name).map(Article::path);
        let found = with(&|it| it.id == name || it.path == name)
            .or_else(|| article().and_then(|path| with(&|it| it.path == path)))
            .or_else(|| with(&|it| it.domain.as_deref() == Some(name) || it.title == name));
        found.ok_or_else(|| {
            let mut ids: Vec<&str> = self.pages.iter().map(|it| it.summary.id.as_str()).collect();
            let start = &name[..name.floor_char_boundary(100)];
            ids.sort_by_cached_key(|id| (!id.contains(start), strsim::levenshtein(start, id)));
            let hint = match ids.is_empty() {
                true => "write the wiki with `codelore build`".to_owned(),
                false => choices("these are the closest", ids.into_iter().take(5)),
            };
            Error::new(ErrorKind::Argument, format!("there is no page {name}"), hint)
        })
    }

    pub(super) fn page_of(&self, domain: &str) -> Option<String> {
        let page = self.pages.iter().find(|it| it.summary.domain.as_deref() == Some(domain));
        page.map(|page| page.summary.id.clone())
    }
}
