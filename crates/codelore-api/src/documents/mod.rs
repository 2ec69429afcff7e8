//! Documents in the wiki, and the wiki's upkeep. None of it needs a model.

mod article_path;
mod ingest;
mod inputs;
mod lint;
mod remove;
mod status;
mod upkeep;

use codelore_pages::Wiki;

pub use self::article_path::ArticleLink;
pub use self::ingest::{Ingest, IngestOutcome, IngestQuery, IngestedSource, SkippedInput};
pub use self::lint::{Diagnostic, Lint, Severity};
pub use self::status::{SourceState, SourceStatus, Status};
pub use self::upkeep::{Init, Reindex};
use crate::{Codelore, Error, ErrorKind};

impl Codelore {
    fn has_wiki(&self) -> bool {
        self.wiki().is_taken(".lore")
    }

    /// For operations that must not make a wiki, nor pass an absent one as sound.
    fn existing_wiki(&self) -> Result<Wiki, Error> {
        let hint = "start one with `codelore build`, `codelore ingest` or `codelore init`";
        let absent = || {
            Error::new(
                ErrorKind::Wiki,
                format!("there is no wiki in {}", self.root().display()),
                hint,
            )
        };
        self.has_wiki().then(|| self.wiki()).ok_or_else(absent)
    }
}
