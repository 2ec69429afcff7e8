//! The line operations, through which every change by a model reaches an article.
//!
//! A [`Sheet`] shows articles with numbered lines. [`Plan::check`] turns a model's [`Operation`]s
//! into edits that cannot be wrong, or into a reason that the model can act on, and
//! [`Plan::apply`] gives the new articles. Nothing here touches the disk.

mod check;
mod content;
mod plan;
pub(crate) mod quantities;
mod request;
mod revision;
mod sections;
mod sheet;
#[cfg(test)]
mod tests;
pub mod words;

use codelore_pages::page::{Confidence, Kind, Passage, Provenance};

pub(crate) use self::content::plain_words;
pub use self::plan::{Outcome, Plan, join};
pub use self::request::{NewLine, Operation, Operations};
pub use self::revision::Revision;
pub use self::sheet::Sheet;
use crate::sources::Sources;

/// What a line may cite, and how that is checked.
pub trait Grounds {
    /// What a line rests on, or why it may not be written.
    fn ground(&self, claim: &Claim<'_>) -> Result<Provenance, String>;

    /// What a replaced line's provenance is worth for `text`, which takes its place. Only what no
    /// longer exists may be left out.
    fn carry(&self, old: &Passage, text: &str) -> Provenance;

    /// Whether there is cause to remove a line, or the article with this title.
    fn may_remove(&self, text: &str, provenance: &Provenance) -> bool;
}

/// A line that a model wants to write or to confirm.
#[derive(Clone, Copy, Debug)]
pub struct Claim<'a> {
    pub text: &'a str,
    pub kind: Kind,
    /// What the model cited, in its own words. It may be empty.
    pub cited: &'a [String],
    pub confidence: Confidence,
    /// Words that need no source: the article's title, and the text that is being replaced.
    pub context: &'a str,
}

/// What writing an article needs to know of the world.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    /// For References.
    pub sources: &'a Sources,
    /// Such as `2026-03-02`, for front matter that has the key `updated`.
    pub today: &'a str,
}
