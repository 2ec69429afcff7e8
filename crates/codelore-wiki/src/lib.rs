//! The wiki in `.lore/`: its pages, the provenance of their lines, and who owns each line.
//!
//! `docs/wiki-format.md` specifies what is written. Nothing here knows of terminals or HTTP.

pub mod anchor;
pub mod answer;
pub mod article;
mod build;
pub mod compile;
pub mod deletion;
pub mod drift;
pub mod markdown;
mod merge;
pub mod operations;
mod page;
mod provenance;
pub mod relink;
pub mod sources;
pub mod store;
pub mod upkeep;

use std::path::PathBuf;

pub use build::{BuildOptions, BuildReport, Outcome, PageReport, Uncovered, build, uncovered};
pub use provenance::{sum, text_sum};
pub use store::Wiki;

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
    #[error("the wiki has format {found}, and this codelore knows formats up to {known}")]
    NewerFormat { found: u64, known: u64 },
    #[error("the wiki describes code that is out of sight: {0}")]
    OutOfSight(drift::Gap),
    #[error("the sparse checkout leaves out files of {folder}/")]
    NotCheckedOut { folder: &'static str },
    #[error("git is changing the files")]
    Interrupted,
    #[error(transparent)]
    Index(#[from] codelore_index::Error),
}
