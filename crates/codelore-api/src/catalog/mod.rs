//! The pages, the files and the map of a snapshot, for showing many things at once.

mod file;
mod forge;
mod link;
mod map;
mod page;
mod reading;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use codelore_context::Usage;
use codelore_context::domains::{Domains, Evidence};
use codelore_graph::Node;
use codelore_index::Repo;
use codelore_pages::page::Articles;

pub use self::file::{Definition, Highlight, HighlightKind, SourceFile};
pub use self::forge::ForgeLinks;
pub use self::link::LinkTarget;
pub use self::map::{MapEdge, MapNode, MapNodeKind, MapScope, MapView};
pub use self::page::{
    CodeCitation, DocumentCitation, Page, PageKind, PageLine, PageSummary, Pages,
};
use crate::cycles::cycles_of;
use crate::domains::architecture;
use crate::{Cycle, Error};

/// What a reader can browse in a [`Snapshot`](crate::Snapshot). Secrets are masked in all that it
/// gives.
pub struct Catalog {
    repo: Arc<Repo>,
    usage: Arc<Usage>,
    importance: Arc<[f64]>,
    domains: Domains,
    /// By domain, with the files of those below it.
    members: Vec<Vec<Node>>,
    cycles: Vec<Cycle>,
    /// The index of the cycle that each file is in.
    cycle_of: OnceLock<HashMap<Node, usize>>,
    articles: Articles,
    /// In the order of a table of contents.
    pages: Vec<Page>,
    /// Each call that uses the catalog gets it, and not only the one that made it.
    pub(crate) warning: Option<String>,
}

impl Catalog {
    pub(crate) fn read(
        repo: Arc<Repo>,
        usage: Arc<Usage>,
        importance: Arc<[f64]>,
    ) -> Result<Catalog, Error> {
        let evidence = Evidence { repo: &repo, usage: &usage, importance: &importance };
        let mut warning = None;
        let domains = match repo.source_count() {
            0 => Domains::default(),
            _ => architecture(evidence, |text| warning = Some(text)).0,
        };
        let mut catalog = Catalog {
            members: domains.members(),
            cycles: cycles_of(&repo),
            cycle_of: OnceLock::new(),
            articles: Articles::default(),
            pages: Vec::new(),
            repo,
            usage,
            importance,
            domains,
            warning,
        };
        (catalog.pages, catalog.articles) = catalog.read_pages()?;
        Ok(catalog)
    }

    /// What the project is called: as its overview has it, or else after its folder.
    pub fn name(&self) -> String {
        let overview = self.pages.first().filter(|page| page.summary.kind == PageKind::Overview);
        let titled = overview.and_then(|page| page.summary.title.strip_prefix("Overview of "));
        let folder = || self.repo.root().file_name().unwrap_or_default().to_string_lossy();
        titled
            .filter(|it| *it != "the repository")
            .map_or_else(|| folder().into_owned(), str::to_owned)
    }

    /// Whether `path` is a source file, and so has a place on the map.
    pub fn is_source(&self, path: &str) -> bool {
        self.repo.file_at(path).is_some_and(|file| self.repo.source(file).is_some())
    }

    fn evidence(&self) -> Evidence<'_> {
        Evidence { repo: &self.repo, usage: &self.usage, importance: &self.importance }
    }
}
