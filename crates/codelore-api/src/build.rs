//! Writing the wiki.

use codelore_wiki::{BuildOptions, Outcome};
use serde::Serialize;

use crate::analyze::unread_languages;
use crate::deletion::deleted_lines;
use crate::error::from_wiki;
use crate::rank::top_files;
use crate::{Codelore, DeletedLine, Error, Snapshot, UnreadLanguage};

/// How to build.
#[derive(Clone, Copy, Debug, Default)]
pub struct BuildQuery(pub(crate) BuildOptions);

/// What a build wrote.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Build {
    /// The code that is in no language that codelore reads, by language.
    pub unread_languages: Vec<UnreadLanguage>,
    /// How many source files were mapped.
    pub files: usize,
    /// How many edges there are between them.
    pub edges: usize,
    /// The names of the top-level domains, those that matter most first.
    pub domains: Vec<String>,
    /// How many of the project's own files were in no stored domain, and joined the nearest.
    pub new_files: usize,
    /// The most important source file.
    pub top_file: String,
    /// The page to read first.
    pub overview: String,
    /// The index, the overview, the domains' pages, and pages whose domain is gone.
    pub pages: Vec<BuiltPage>,
    /// The lines of a model's that were taken off their pages.
    pub deleted: Vec<DeletedLine>,
    /// Which code of the wiki's is out of sight, if any. Then only stale lines were written.
    pub out_of_sight: Option<String>,
}

/// One page of the wiki.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BuiltPage {
    /// From the root.
    pub path: String,
    /// What happened to it.
    pub state: PageState,
    /// How many generated lines were left as a person had changed them.
    pub edited_lines: usize,
    /// The page that has its prose and its notes now.
    pub notes_to: Option<String>,
    /// Where it is kept until its code comes back.
    pub retired_to: Option<String>,
}

/// What a build did to a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PageState {
    /// It is new.
    Created,
    /// Some of its generated lines changed.
    Updated,
    /// It was not written.
    Unchanged,
    /// Its domain is gone, and what it held is on another page or set aside.
    Removed,
}

impl BuildQuery {
    /// With the stored domains, and with all kept that rests on code which is out of sight.
    pub fn new() -> BuildQuery {
        BuildQuery::default()
    }

    /// Replaces the stored domains by fresh ones. Prose and notes go where most of their files go.
    pub fn regroup(self, regroups: bool) -> BuildQuery {
        BuildQuery(BuildOptions { regroups, ..self.0 })
    }

    /// Drops the pages and the generated lines about code that is out of sight.
    pub fn prune(self, prunes: bool) -> BuildQuery {
        BuildQuery(BuildOptions { prunes, ..self.0 })
    }
}

impl Codelore {
    /// Writes or updates the wiki in `.lore/`, with no model. Lines that a person wrote, changed
    /// or deleted stay that way. With `regroup`, the stored domains are replaced by fresh ones.
    pub fn build(&self, regroup: bool) -> Result<Build, Error> {
        self.build_with(&BuildQuery::new().regroup(regroup))
    }

    /// The same, with all of its choices.
    pub fn build_with(&self, query: &BuildQuery) -> Result<Build, Error> {
        self.with_snapshot(|snapshot| snapshot.build(query.0))
    }
}

impl Snapshot {
    pub(crate) fn build(&self, options: BuildOptions) -> Result<Build, Error> {
        let evidence = self.evidence()?;
        self.codelore.begin("writing the wiki");
        let report =
            codelore_wiki::build(&self.codelore.wiki(), evidence, options).map_err(from_wiki)?;
        let top_level = report.domains.ranked_children(None, &report.domains.members(), evidence);
        let pages = report.pages.into_iter().map(|page| BuiltPage {
            path: page.path,
            state: match page.outcome {
                Outcome::Created => PageState::Created,
                Outcome::Updated => PageState::Updated,
                Outcome::Unchanged => PageState::Unchanged,
                Outcome::Removed => PageState::Removed,
            },
            edited_lines: page.edited_lines,
            notes_to: page.heir,
            retired_to: page.retired_to,
        });
        let top_file = top_files(evidence.repo, evidence.importance, &[], 1).pop();
        Ok(Build {
            unread_languages: unread_languages(evidence.repo),
            files: evidence.repo.source_count(),
            edges: evidence.repo.edges().len(),
            domains: top_level.into_iter().map(|id| report.domains.list[id].name.clone()).collect(),
            top_file: top_file.map(|file| file.path).unwrap_or_default(),
            overview: report.overview,
            new_files: report.newcomers,
            pages: pages.collect(),
            deleted: deleted_lines(report.deleted),
            out_of_sight: report.gap.map(|gap| gap.to_string()),
        })
    }
}
