//! The files that a diff changes, and the two states that it is between.

use codelore_context::domains::Evidence;
use codelore_context::impact::{self, Past, Status};
use codelore_context::{Usage, importance};
use codelore_index::git;
use serde::Serialize;

use crate::error::{from_git, from_index};
use crate::{Error, Snapshot};

/// A file that differs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// From the root.
    pub path: String,
    /// How it differs.
    pub status: ChangeStatus,
    /// What sort of file it is.
    pub kind: ChangeKind,
    /// The earlier path of a renamed file.
    pub from: Option<String>,
    /// Whether it is source code.
    pub is_source: bool,
    /// Why what it affects is not known, such as `not source` or `not checked out`.
    pub unknown: Option<String>,
    /// The definitions that are new or differ, by what follows `#` in their ids.
    pub changed: Vec<String>,
    /// The definitions that are gone.
    pub removed: Vec<String>,
}

/// How a file differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ChangeStatus {
    /// It is new.
    Added,
    /// Its content differs.
    Modified,
    /// It is gone.
    Deleted,
    /// It had another path.
    Renamed,
}

/// What sort of file has changed, in the order in which a reviewer wants them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ChangeKind {
    /// It changes a database.
    Migration,
    /// The project's own source.
    Code,
    /// A manifest, settings, data, or code in a language that is not read.
    Other,
    /// A test, or its data.
    Test,
    /// Prose and its pictures.
    Documentation,
    /// A generated or vendored file, or a lock file.
    Generated,
}

impl Change {
    pub(super) fn new(change: &impact::ChangedFile) -> Change {
        let (status, from) = match &change.status {
            Status::Added => (ChangeStatus::Added, None),
            Status::Modified => (ChangeStatus::Modified, None),
            Status::Deleted => (ChangeStatus::Deleted, None),
            Status::Renamed { from } => (ChangeStatus::Renamed, Some(from.clone())),
        };
        Change {
            path: change.path.clone(),
            status,
            kind: match change.kind {
                impact::ChangeKind::Migration => ChangeKind::Migration,
                impact::ChangeKind::Code => ChangeKind::Code,
                impact::ChangeKind::Other => ChangeKind::Other,
                impact::ChangeKind::Test => ChangeKind::Test,
                impact::ChangeKind::Documentation => ChangeKind::Documentation,
                impact::ChangeKind::Generated => ChangeKind::Generated,
            },
            from,
            is_source: codelore_lang::Language::of(&change.path).is_some()
                || !change.changed.is_empty(),
            unknown: change.unknown.map(|why| why.to_string()),
            changed: change.changed.clone(),
            removed: change.removed.clone(),
        }
    }
}

/// A diff that has been followed.
pub(crate) struct Diff<'a> {
    /// Of the later state.
    pub(crate) evidence: Evidence<'a>,
    pub(crate) past: &'a Past<'a>,
    /// The commit of the earlier state.
    pub(crate) base: Option<&'a str>,
    pub(crate) changes: &'a [impact::ChangedFile],
    pub(crate) impact: &'a impact::Impact<'a>,
}

impl Snapshot {
    pub(crate) fn with_diff<T>(
        &self,
        revisions: Option<&str>,
        depth: u32,
        work: impl FnOnce(Diff<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let on_disk = self.evidence()?;
        let git::Comparison { changes, to_later, base } =
            git::compare(on_disk.repo, revisions).map_err(from_git)?;
        let later = (!to_later.is_empty()).then(|| {
            let repo = on_disk.repo.with_old_versions(&to_later);
            let usage = Usage::new(&repo);
            (importance(&repo, &usage), usage, repo)
        });
        let evidence = later.as_ref().map_or(on_disk, |(importance, usage, repo)| Evidence {
            repo,
            usage,
            importance,
        });
        let past = &Past::new(evidence.repo, &changes);
        self.codelore.begin("following the change");
        let (changes, impact) =
            &impact::of_changes(evidence.repo, evidence.importance, past, depth)
                .map_err(from_index)?;
        work(Diff { evidence, past, base: base.as_deref(), changes, impact })
    }
}
