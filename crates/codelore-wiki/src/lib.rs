//! What is written in the wiki, with and without a model, and the answers that are read from it.
//!
//! `codelore-pages` reads and stores the pages. Nothing here knows of terminals or HTTP.

pub mod answer;
mod build;
pub mod compile;
pub mod deletion;
mod fact_lines;
pub mod operations;
pub mod project_file;
pub mod sources;
pub mod upkeep;

pub use build::{
    BuildOptions, BuildReport, Outcome, PageReport, Uncovered, build, judge, stored_plan,
    topic_rank, uncovered,
};
