//! The code, the map and the wiki at one moment, for showing many things at once.

mod file;
mod forge;
mod link;
mod map;
mod page;
mod reading;

use std::collections::HashMap;
use std::sync::OnceLock;

use codelore_context::domains::{Domains, Evidence};
use codelore_context::{Usage, importance};
use codelore_graph::Node;
use codelore_index::{Repo, Survey};
use codelore_wiki::article::Articles;

pub use self::file::{Definition, Highlight, SourceFile};
pub use self::forge::ForgeLinks;
pub use self::link::LinkTarget;
pub use self::map::{MapEdge, MapNode, MapScope, MapView};
pub use self::page::{CodeCitation, DocumentCitation, Page, PageLine, PageSummary, Pages};
use crate::cycles::cycles_of;
use crate::error::from_index;
use crate::{Codelore, Cycle, Error};

/// A repository as it was when [`Codelore::snapshot`] was called. Secrets are masked in all that it
/// gives.
pub struct Snapshot {
    codelore: Codelore,
    survey: Survey,
    repo: Repo,
    usage: Usage,
    importance: Vec<f64>,
    domains: Domains,
    /// By domain, with the files of those below it.
    members: Vec<Vec<Node>>,
    cycles: Vec<Cycle>,
    /// The index of the cycle that each file is in.
    cycle_of: OnceLock<HashMap<Node, usize>>,
    articles: Articles,
    /// In the order of a table of contents.
    pages: Vec<Page>,
}

impl Codelore {
    /// Reads the code and the wiki, and compares them.
    ///
    /// ```
    /// # use codelore_api::Codelore;
    /// # let folder = tempfile::tempdir()?;
    /// # std::fs::write(folder.path().join("tax.py"), "def add_tax(price): ...")?;
    /// # let codelore = Codelore::open(folder.path())?.cache_folder(None);
    /// codelore.build(false)?;
    /// let snapshot = codelore.snapshot()?;
    /// assert_eq!(snapshot.page("overview")?.summary.stale_lines, 0);
    /// assert_eq!(snapshot.file("tax.py")?.definitions[0].id, "tax.py#add_tax");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn snapshot(&self) -> Result<Snapshot, Error> {
        self.steadily(|| self.try_snapshot())
    }

    fn try_snapshot(&self) -> Result<Snapshot, Error> {
        // Taken first, so that a change during the reading makes the snapshot outdated.
        let survey = self.survey()?;
        let repo = self.any_repo()?;
        let usage = Usage::new(&repo);
        let importance = importance(&repo, &usage);
        let evidence = Evidence { repo: &repo, usage: &usage, importance: &importance };
        let domains = match repo.source_count() {
            0 => Domains::default(),
            _ => self.architecture(evidence).0,
        };
        let mut snapshot = Snapshot {
            codelore: self.clone(),
            members: domains.members(),
            cycles: cycles_of(&repo),
            cycle_of: OnceLock::new(),
            articles: Articles::default(),
            pages: Vec::new(),
            survey,
            repo,
            usage,
            importance,
            domains,
        };
        (snapshot.pages, snapshot.articles) = snapshot.read_pages()?;
        Ok(snapshot)
    }

    pub(crate) fn survey(&self) -> Result<Survey, Error> {
        Survey::of(self.root(), &self.filters()?).map_err(from_index)
    }
}

impl Snapshot {
    /// Whether no file has changed since. Asking is much quicker than taking a new snapshot.
    pub fn is_current(&self) -> bool {
        let Survey { files, pages, is_settled, .. } = self.survey;
        is_settled
            && self.codelore.survey().is_ok_and(|now| (now.files, now.pages) == (files, pages))
    }

    /// What the project is called: as its overview has it, or else after its folder.
    pub fn name(&self) -> String {
        let overview = self.pages.first().filter(|page| page.summary.kind == "overview");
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
