//! The pages in `.lore/` and `openspec/`: what each line rests on, who owns it, whether it still
//! holds, and how changes reach the disk.
//!
//! `docs/wiki-format.md` specifies what is stored. Nothing here knows of models or domains, and
//! [`page`] knows nothing of [`store`] or [`drift`].

pub mod anchor;
pub mod drift;
pub mod escape;
pub mod lore;
pub mod markdown;
pub mod merge;
pub mod page;
pub mod quote;
pub mod relink;
pub mod store;
mod sum;
mod text_file;

use std::path::PathBuf;

pub use store::Wiki;
pub use sum::{sum, text_sum};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: std::io::Error },
    #[error("{path} is a link, and the wiki is never read or written through one")]
    Link { path: String },
    #[error("{path} is not a path inside .lore/ or openspec/")]
    Outside { path: String },
    #[error("{path} is not text in UTF-8 or UTF-16")]
    Encoding { path: String },
    #[error("{path} has a merge conflict at line {line}")]
    Conflict { path: String, line: usize },
    #[error("{path} cannot be understood: {cause}")]
    Settings { path: String, cause: String },
    #[error("{cause}")]
    Project { cause: String, hint: String },
    #[error("the wiki has format {found}, and this codelore knows formats up to {known}")]
    NewerFormat { found: u64, known: u64 },
    #[error("the wiki describes code that is out of sight: {0}")]
    OutOfSight(drift::UnseenCode),
    #[error("the sparse checkout leaves out files of {folder}/")]
    NotCheckedOut { folder: &'static str },
    #[error("git is changing the files")]
    Interrupted,
    #[error(transparent)]
    Index(#[from] codelore_index::Error),
}
