//! Walks, decodes and caches a repository, and yields an immutable snapshot of it.
//!
//! [`Indexer::map`] gives the files and their edges. [`Indexer::repo`] adds every definition and
//! the symbol graph, which cost more to load. Both first bring the cache up to date, and neither
//! writes into the repository.

mod application;
mod cache;
mod data;
pub mod forge;
pub mod git;
mod indexer;
mod repo;
mod revision;
mod role;
mod sight;
mod source;
mod survey;
pub mod text;
mod unread;
mod version;
mod walk;

use std::path::PathBuf;

pub use application::{NamedApplication, SymbolName};
pub use cache::default_cache_folder;
pub use indexer::{Indexer, MapOrRepo, Progress};
pub use repo::{EXPORT_SEAL, File, FileMap, Repo, Skipped, Source};
pub use role::Role;
pub use sight::Unseen;
pub use survey::Survey;
pub use unread::UnreadLanguage;
pub use version::TreeVersion;
pub use walk::{EXPORT_LIST, Filters, Patterns, is_own_output};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot open the folder {}: {cause}", path.display())]
    Root { path: PathBuf, cause: std::io::Error },
    #[error("`{pattern}` is not a valid pattern: {cause}")]
    Pattern { pattern: String, cause: String },
    #[error("{path} changed while it was being read")]
    Changed { path: String },
}
