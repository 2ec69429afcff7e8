//! What git knows of a tree. [`compare`], [`recent_commits`], [`versions`] and [`recent_versions`] run
//! the program; the rest reads its files.

mod changes;
mod checkout;
mod config;
mod history;
mod operation;
pub(crate) mod program;
mod revisions;
mod tracked;
mod versions;

use std::path::PathBuf;

pub use changes::FileChange;
pub(crate) use checkout::Checkout;
pub use checkout::path_in_checkout;
pub(crate) use config::IgnoreSettings;
pub use history::recent_commits;
pub use operation::{Operation, operation_in_progress};
pub use revisions::{Comparison, compare};
pub use tracked::is_left_out_by_checkout;
pub(crate) use tracked::{Tracked, declared_submodules};
pub use versions::{recent_versions, versions};

/// Each `folder` is where git was run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot run git: {0}")]
    Missing(std::io::Error),
    #[error("no git repository tracks {}", folder.display())]
    NoRepository { folder: PathBuf },
    #[error("git does not trust {}, which another user owns", top.display())]
    Untrusted { top: PathBuf },
    #[error("git failed in {}: {cause}", folder.display())]
    Failed { folder: PathBuf, cause: String },
    #[error("git knows no revision `{revision}` in {}", folder.display())]
    Revision { folder: PathBuf, revision: String },
    #[error("the shallow clone {} lacks `{revision}`, or the history back to it", folder.display())]
    Shallow { folder: PathBuf, revision: String },
    #[error("the submodule {} lacks the commit {commit}, which it was at before", folder.display())]
    SubmoduleCommit { folder: PathBuf, commit: String },
    #[error("the partial clone {} lacks the earlier text of the changed files", folder.display())]
    Partial { folder: PathBuf, commit: String },
}
