//! What an operation took from the wiki, and what it left alone for want of the code.

use codelore_text::secrets;
use codelore_wiki::deletion::{Cause, Deletion};
use serde::Serialize;

/// A line that a model wrote and that is, or would be, taken off its page.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DeletedLine {
    /// The page, from the root.
    pub file: String,
    /// Where it stood, from 1.
    pub line: usize,
    /// Without its comment.
    pub text: String,
    /// Why it goes.
    pub reason: DeletionReason,
}

/// Why a model's line is taken off its page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DeletionReason {
    /// All the code that it rested on is gone.
    CodeGone,
    /// The document that it rested on was removed.
    SourceRemoved,
    /// A model or an agent took it out, or wrote something else in its place.
    Revised,
    /// Its code is out of sight, and [`crate::BuildQuery::prune`] was set.
    Pruned,
    /// Its whole page is set aside until its code comes back.
    Retired,
}

impl std::fmt::Display for DeletionReason {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            DeletionReason::CodeGone => "its code is gone",
            DeletionReason::SourceRemoved => "its document is gone",
            DeletionReason::Revised => "revised",
            DeletionReason::Pruned => "pruned",
            DeletionReason::Retired => "its page is retired",
        })
    }
}

pub(crate) fn deleted_lines(deletions: Vec<Deletion>) -> Vec<DeletedLine> {
    let describe = |Deletion { path, line, text, cause }| DeletedLine {
        file: path,
        line,
        text: secrets::mask(&text).into_owned(),
        reason: match cause {
            Cause::CodeGone => DeletionReason::CodeGone,
            Cause::SourceRemoved => DeletionReason::SourceRemoved,
            Cause::Revised => DeletionReason::Revised,
            Cause::Pruned => DeletionReason::Pruned,
            Cause::Retired => DeletionReason::Retired,
        },
    };
    deletions.into_iter().map(describe).collect()
}
