//! What a compile would take.

use serde::Serialize;

use super::{CompileQuery, SourceName, names};
use crate::deletion::deleted_lines;
use crate::error::from_wiki;
use crate::{Codelore, DeletedLine, Error};

/// The work ahead of a compile.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CompilePlan {
    /// The sources that it would read.
    pub pending: Vec<SourceName>,
    /// The removed sources whose lines it would take out.
    pub removed: Vec<SourceName>,
    /// The lines of a model's that it would take out whatever a model says. With `force`, these
    /// include the prose that it would replace.
    pub deleted: Vec<DeletedLine>,
    /// Which code of the wiki's is out of sight, if any. What rests on it would be left alone.
    pub out_of_sight: Option<String>,
    /// In order. All but the first depend on the model's replies, and are estimates.
    pub stages: Vec<PlannedStage>,
    /// The calls of all stages.
    pub calls: usize,
    /// The prompt tokens of all stages.
    pub tokens: usize,
}

/// One stage of a compile.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlannedStage {
    /// As in the run's log, such as `concepts`.
    pub name: String,
    /// Without retries, and without the calls whose replies are cached.
    pub calls: usize,
    /// The tokens of their prompts.
    pub tokens: usize,
}

impl Codelore {
    /// Measures what [`Codelore::compile`] would send. It writes nothing, and needs no model.
    pub fn plan_compile(&self, query: &CompileQuery) -> Result<CompilePlan, Error> {
        let client = self.resuming(self.planning_client()?, query.task(), query.force);
        let forecast = self.with_code(|code| {
            codelore_wiki::compile::forecast(&self.wiki(), &client, query.options(code, &|_| {}))
                .map_err(from_wiki)
        })?;
        let stages = forecast.stages.iter();
        let stages: Vec<_> = stages
            .map(|it| PlannedStage {
                name: it.name.to_owned(),
                calls: it.calls,
                tokens: it.prompt_tokens,
            })
            .collect();
        Ok(CompilePlan {
            pending: names(forecast.pending),
            removed: names(forecast.removed),
            deleted: deleted_lines(forecast.deleted),
            out_of_sight: forecast.gap.map(|gap| gap.to_string()),
            calls: stages.iter().map(|stage| stage.calls).sum(),
            tokens: stages.iter().map(|stage| stage.tokens).sum(),
            stages,
        })
    }
}
