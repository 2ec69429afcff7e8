//! Writing specs from the code.

use codelore_spec::Stage;
use codelore_spec::generate::{self, Fate, Options, StageReport};
use codelore_wiki::deletion::Deletion;
use serde::Serialize;

use super::from_spec;
use crate::deletion::{DeletedLine, deleted_lines};
use crate::{Codelore, Error, RunSummary};

/// Which specs to write.
#[derive(Clone, Debug, Default)]
pub struct SpecQuery {
    domain: Option<String>,
    force: bool,
    skips_review: bool,
}

/// What generation reads and sends.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SpecPlan {
    /// All five, in order. One with nothing to do has no files.
    pub stages: Vec<SpecStage>,
    /// The second look at what they write. Ahead of a run, it is taken to cost twice as much as they do.
    pub review: SpecStage,
    /// The source files that no stage sees, for [`Codelore::verify_specs`].
    pub held_out: Vec<String>,
    /// The requirements, and the lines of requirements, that are taken out. Ahead of a run, these are those whose code is gone.
    pub deleted: Vec<DeletedLine>,
}

/// One stage of generation.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SpecStage {
    /// `survey`, `entities`, `services`, `api`, `architecture` or `review`.
    pub name: String,
    /// The files that its prompts show, whole or in part.
    pub files: Vec<String>,
    /// Without retries.
    pub calls: usize,
    /// The tokens of their prompts.
    pub tokens: usize,
}

/// What generation did.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Specs {
    /// What it read and sent.
    #[serde(flatten)]
    pub plan: SpecPlan,
    /// The specs that changed, by path.
    pub specs: Vec<ChangedSpec>,
    /// How many requirements were written anew.
    pub written: usize,
    /// How many stale ones were rewritten, or followed their code to another file.
    pub repaired: usize,
    /// How many were taken out.
    pub removed: usize,
    /// What the model proposed and the code does not bear out.
    pub dropped: Vec<DroppedClaim>,
    /// The requirements that are still stale.
    pub stale: Vec<StaleRequirement>,
    /// The run's id, log and spending.
    #[serde(flatten)]
    pub run: RunSummary,
}

/// A spec that generation changed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ChangedSpec {
    /// From the root.
    pub path: String,
    /// What happened to it.
    pub state: SpecState,
}

/// What generation did to a spec.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SpecState {
    /// It is new.
    Created,
    /// Some of it changed.
    Updated,
    /// It had no requirement left.
    Removed,
}

/// A requirement, or a part of one, that was not written.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DroppedClaim {
    /// The name of the stage.
    pub stage: String,
    /// The symbol that it cited, and which part of it is meant.
    pub claim: String,
    /// The check that it failed.
    pub reason: String,
}

/// A requirement whose code has changed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StaleRequirement {
    /// The spec, from the root.
    pub file: String,
    /// That of its statement, from 1.
    pub line: usize,
    /// As in its heading.
    pub name: String,
    /// Whether a person changed it, so that only they may mend it. If not, the model failed to.
    pub edited: bool,
}

impl SpecQuery {
    /// The files that no stage has read yet, and the stale requirements.
    pub fn new() -> SpecQuery {
        SpecQuery::default()
    }

    /// Only this domain, at any level: its own spec and its share of the API.
    pub fn domain(self, name: impl Into<String>) -> SpecQuery {
        SpecQuery { domain: Some(name.into()), ..self }
    }

    /// Writes again every requirement that no person has changed, and uses no cached reply. If
    /// such a run ended early, this one finishes it.
    pub fn force(self, force: bool) -> SpecQuery {
        SpecQuery { force, ..self }
    }

    /// Whether new and mended requirements get their second look now, as they do by default.
    pub fn review(self, review: bool) -> SpecQuery {
        SpecQuery { skips_review: !review, ..self }
    }

    fn task(&self) -> String {
        format!("spec generate {}", self.domain.as_deref().unwrap_or_default())
    }

    fn options(&self) -> Options<'_> {
        Options {
            domain: self.domain.as_deref(),
            force: self.force,
            skips_review: self.skips_review,
        }
    }
}

impl Codelore {
    /// With a model, writes specs into `openspec/specs/`, and mends their stale requirements. Each
    /// stage lands whole or not at all, and those that landed before an error stay.
    pub fn generate_specs(&self, query: &SpecQuery) -> Result<Specs, Error> {
        let client = self.client(self.required_model("spec generate")?);
        let client = self.resuming(client, &query.task(), query.force);
        let (report, run) = self.with_project(|project| {
            self.run_model("spec-generate", client, |client| {
                generate::generate(project, client, query.options()).map_err(from_spec)
            })
        })?;
        let specs = report.specs.into_iter().map(|(path, fate)| {
            let state = match fate {
                Fate::Created => SpecState::Created,
                Fate::Updated => SpecState::Updated,
                Fate::Removed => SpecState::Removed,
            };
            ChangedSpec { path, state }
        });
        let dropped = report.dropped.into_iter().map(|it| DroppedClaim {
            stage: it.stage.name().to_owned(),
            claim: it.what,
            reason: it.reason,
        });
        let stale = report.stale.into_iter().map(|it| StaleRequirement {
            file: it.path,
            line: it.line,
            name: it.name,
            edited: it.is_edited,
        });
        Ok(Specs {
            removed: report.removed,
            plan: plan(report.stages, report.review, report.held_out, report.deleted),
            specs: specs.collect(),
            written: report.written,
            repaired: report.repaired,
            dropped: dropped.collect(),
            stale: stale.collect(),
            run,
        })
    }

    /// Measures what [`Codelore::generate_specs`] would send, without the results that one stage
    /// has yet to give the next. It writes nothing, and needs no model.
    pub fn plan_specs(&self, query: &SpecQuery) -> Result<SpecPlan, Error> {
        let client = self.resuming(self.planning_client()?, &query.task(), query.force);
        self.with_project(|project| {
            let report = generate::plan(project, &client, query.options()).map_err(from_spec)?;
            Ok(plan(report.stages, report.review, report.held_out, report.deleted))
        })
    }
}

fn plan(
    stages: Vec<StageReport>,
    review: StageReport,
    held_out: Vec<String>,
    deleted: Vec<Deletion>,
) -> SpecPlan {
    let named = |name: &str, StageReport { files, calls, tokens }| SpecStage {
        name: name.to_owned(),
        files,
        calls,
        tokens,
    };
    let stages = Stage::ALL.iter().zip(stages).map(|(stage, sent)| named(stage.name(), sent));
    SpecPlan {
        stages: stages.collect(),
        review: named("review", review),
        held_out,
        deleted: deleted_lines(deleted),
    }
}
