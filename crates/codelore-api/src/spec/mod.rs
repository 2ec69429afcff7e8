//! Specifications in `openspec/`: writing them from the code, and verifying them blind.

mod generate;
mod verify;

use codelore_context::domains::Domains;
use codelore_pages::markdown::listed;
use codelore_spec::{Progress, Project};

pub use self::generate::{
    ChangedSpec, DroppedClaim, SpecPlan, SpecQuery, SpecStage, SpecState, Specs, StaleRequirement,
};
pub use self::verify::{
    FailedCall, Grade, Verification, VerifiedDomain, VerifiedFile, VerifyQuery,
};
use crate::error::{from_index, from_wiki};
use crate::models::from_llm;
use crate::{Codelore, Error, ErrorKind, Event, Snapshot};

impl Codelore {
    fn with_project<T>(
        &self,
        work: impl FnOnce(Project<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.lazy_snapshot()?.with_project(work)
    }
}

impl Snapshot {
    pub(crate) fn with_project<T>(
        &self,
        work: impl FnOnce(Project<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let observer = &|progress: Progress<'_>| {
            (self.codelore.observer)(match progress {
                Progress::Waiting => Event::Note("waiting for another codelore that is writing"),
                Progress::Calls { step, done, total } => {
                    Event::Progress { stage: step, done, total }
                }
            })
        };
        let (wiki, evidence) = (&self.codelore.wiki(), self.evidence()?);
        let stored = Domains::from_plan(
            evidence,
            &codelore_wiki::stored_plan(wiki, evidence.repo).map_err(from_wiki)?,
        );
        let domains = &stored.unwrap_or_else(|| Domains::find(evidence));
        let application = evidence.repo.application().map_err(from_index)?;
        work(Project { wiki, evidence, application, domains, observer })
    }
}

pub(crate) fn from_spec(error: codelore_spec::Error) -> Error {
    use codelore_pages::Error::{Conflict, Settings};
    use codelore_spec::Error::{
        Index, Model, NoSpecs, NoSuchDomain, NothingToPredict, Refused, Review, Stage, Wiki,
    };
    const MOST_DOMAINS: usize = 12;
    let (kind, hint) = match error {
        Wiki(Settings { ref path, .. }) if path == codelore_spec::RECORD => {
            (ErrorKind::Wiki, "mend the file, or restore it from version control".to_owned())
        }
        Wiki(Settings { ref path, .. }) if path.starts_with("openspec/") => {
            (ErrorKind::Wiki, "save it as UTF-8".to_owned())
        }
        Wiki(Conflict { ref path, .. }) if path == codelore_spec::RECORD => {
            (ErrorKind::Wiki, "resolve the conflict, keeping the entries of both sides".to_owned())
        }
        Wiki(error) => return from_wiki(error),
        Index(error) => return from_index(error),
        Model(error) => return from_llm(error),
        Refused(refusal) => return crate::work::refused(refusal),
        Review(ref cause) => {
            (ErrorKind::Model, format!("{}; the next run reviews the rest", cause.hint()))
        }
        Stage { ref cause, .. } if cause.is_of_limit() => {
            (ErrorKind::Model, cause.hint().to_owned())
        }
        Stage { ref cause, .. } => (
            ErrorKind::Model,
            format!("{}; the earlier stages are kept, and the next run resumes here", cause.hint()),
        ),
        NoSuchDomain { ref known, .. } if known.len() <= MOST_DOMAINS => {
            (ErrorKind::Argument, format!("the domains are {}", listed(known)))
        }
        NoSuchDomain { .. } => (ErrorKind::Argument, "`codelore domains` lists them".to_owned()),
        NoSpecs => (ErrorKind::Argument, "write some with `codelore spec generate`".to_owned()),
        NothingToPredict => (
            ErrorKind::Argument,
            "generation sets files aside only where three or more define something".to_owned(),
        ),
    };
    Error::new(kind, error, hint)
}
