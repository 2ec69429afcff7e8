//! Specifications in OpenSpec's format: a model writes them from the code in five stages, and is
//! then asked to predict, from them alone, files that no stage has seen.
//!
//! `docs/specs.md` specifies what is written. Nothing here knows of terminals or HTTP.

mod area;
mod files;
pub mod generate;
mod held_out;
mod select;
mod stage;
pub mod verify;

use codelore_context::domains::{Domains, Evidence};
use codelore_frameworks::Application;
use codelore_llm::ErrorKind;
use codelore_pages::Wiki;

pub use files::{RECORD, mark_edited};
pub use stage::Stage;

/// What both commands work from.
#[derive(Clone, Copy)]
pub struct Project<'a> {
    pub wiki: &'a Wiki,
    pub evidence: Evidence<'a>,
    pub application: &'a Application,
    pub domains: &'a Domains,
    pub observer: &'a (dyn Fn(Progress<'_>) + Sync),
}

#[derive(Clone, Copy, Debug)]
pub enum Progress<'a> {
    /// Another process is writing.
    Waiting,
    Calls {
        step: &'a str,
        done: usize,
        total: usize,
    },
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Wiki(#[from] codelore_pages::Error),
    #[error(transparent)]
    Index(#[from] codelore_index::Error),
    #[error(transparent)]
    Model(#[from] codelore_llm::Error),
    #[error(transparent)]
    Refused(#[from] codelore_wiki::compile::work::Refusal),
    #[error("the specs are written, but not all of them had their second look: {0}")]
    Review(codelore_llm::Error),
    #[error("the stage `{}` failed, and wrote nothing: {cause}", stage.name())]
    Stage { stage: Stage, cause: codelore_llm::Error },
    #[error("there is no domain `{name}`")]
    NoSuchDomain { name: String, known: Vec<String> },
    #[error("there are no specs in openspec/specs/")]
    NoSpecs,
    #[error("no source file is left that the specs were written without")]
    NothingToPredict,
}

/// The error for a window that the instructions alone nearly fill.
fn window_is_too_small(client: &codelore_llm::Client) -> Error {
    let window = client.context_window();
    let message = format!("a context of {window} tokens has too little room for code and a reply");
    Error::Model(codelore_llm::Error { kind: ErrorKind::Overflow, message })
}
