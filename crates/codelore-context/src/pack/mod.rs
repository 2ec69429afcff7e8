//! Fills a budget of tokens with the code that a reader needs.
//!
//! A policy ([`task`], [`wanted`], [`diff`] or [`overview`]) offers lines to a `Packer`, the most valuable
//! first, and the packer takes each offer that still fits.

mod diff;
mod format;
mod mentions;
mod outline;
mod overview;
mod packer;
mod relevance;
mod report;
mod sheet;
mod task;
#[cfg(test)]
mod tests;
mod wanted;

use codelore_lang::FileId;

pub use diff::diff;
pub use overview::overview;
pub use task::task;
pub use wanted::{Want, definitions, entities, wanted};

/// The size and the syntax of a pack.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// The most tokens that the text may have.
    pub budget: usize,
    pub format: Format,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Markdown,
    Xml,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pack {
    pub text: String,
    pub tokens: usize,
    /// Every file that the text shows or names, the most relevant first.
    pub files: Vec<PackedFile>,
    /// Files that were left out because they exist to hold secrets.
    pub withheld: Vec<FileId>,
}

impl Pack {
    /// Two packs of different files as one.
    pub fn followed_by(mut self, next: Pack) -> Pack {
        self.text += &next.text;
        self.tokens += next.tokens;
        self.files.extend(next.files);
        self
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct PackedFile {
    pub file: FileId,
    pub reason: String,
    pub rung: Rung,
    /// The first and last line, from 1, of each stretch that is shown exactly as it is written.
    /// An outline has none, and nor has a notebook.
    pub lines: Vec<[u32; 2]>,
    /// Every line that is shown in any form, from 1.
    pub shown: Vec<std::ops::Range<u32>>,
    /// The shown lines in which a secret was masked.
    pub masked_lines: Vec<u32>,
}

/// How much of a file is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rung {
    Name,
    Outline,
    /// Chosen definitions or passages.
    Excerpts,
    Whole,
}

impl Rung {
    pub fn name(self) -> &'static str {
        match self {
            Rung::Name => "name",
            Rung::Outline => "outline",
            Rung::Excerpts => "excerpts",
            Rung::Whole => "whole",
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("a budget of {budget} tokens is too small for anything")]
    Budget { budget: usize, needed: usize },
    #[error("no file matches the task")]
    NoMatch { withheld: Vec<FileId> },
    #[error("there is no text to pack")]
    NoText { withheld: Vec<FileId> },
    #[error(transparent)]
    Index(#[from] codelore_index::Error),
}
