//! The model's pass over the wiki. It merges the ingested documents into articles, and writes and
//! repairs the prose about the code.
//!
//! A pass prepares a [`draft::Draft`] of the articles that one piece of work touches, and has the
//! [`run::Run`] land it as one transaction.

pub mod code;
mod documents;
mod draft;
mod run;
mod tidy;
pub mod work;

use codelore_context::domains::Evidence;
use codelore_llm::Client;
use codelore_pages::drift::UnseenCode;
use codelore_pages::{Error, Wiki};

use self::run::Run;
use crate::deletion::Deletion;
use crate::sources::{Resolved, Sources};

#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// Whether to read the sources that are compiled already, too.
    pub force: bool,
    /// Whether pages that have no prose get some.
    pub writes_prose: bool,
    /// Whether new and kept prose gets a second look.
    pub reviews: bool,
    /// Absent if no page is about code.
    pub code: Option<Evidence<'a>>,
    pub observer: &'a dyn Fn(Progress<'_>),
}

#[derive(Clone, Copy, Debug)]
pub enum Progress<'a> {
    /// Another process writes the wiki.
    Waiting,
    Stage(&'a str),
    Warning(&'a str),
}

/// What ends a run. All that had landed before it stays.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Wiki(#[from] Error),
    #[error(transparent)]
    Model(#[from] codelore_llm::Error),
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub compiled: Vec<Named>,
    /// How many pages got prose.
    pub described: usize,
    /// How many stale lines were confirmed or rewritten.
    pub repaired: usize,
    pub deleted: Vec<Deletion>,
    /// The sources and pages that are still pending, each with the reason.
    pub skipped: Vec<(Named, String)>,
    /// The removed sources whose lines were taken out.
    pub withdrawn: Vec<Named>,
    /// The compiled sources that no line cites.
    pub uncited: Vec<Named>,
    /// By path.
    pub articles: Vec<(String, Fate)>,
    /// A sentence for each line that a model proposed and that was left out.
    pub declined: Vec<String>,
    /// The path and number of each line of a person's that cites a source which is gone.
    pub stale: Vec<(String, usize)>,
    /// Present if lines and pages were left alone, since their code is out of sight.
    pub gap: Option<UnseenCode>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Named {
    pub id: String,
    /// Where it came from, or else its title.
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Created,
    Updated,
    Deprecated,
}

/// What a compile would do.
#[derive(Clone, Debug, Default)]
pub struct Forecast {
    pub pending: Vec<Named>,
    pub removed: Vec<Named>,
    pub stages: Vec<Stage>,
    /// The lines that would go whatever a model says, and with `force` the prose to be replaced.
    pub deleted: Vec<Deletion>,
    pub gap: Option<UnseenCode>,
}

#[derive(Clone, Debug)]
pub struct Stage {
    pub name: &'static str,
    pub calls: usize,
    pub prompt_tokens: usize,
}

pub fn compile(wiki: &Wiki, client: &Client, options: Options<'_>) -> Result<Report, Failure> {
    let mut run = Run::start(wiki, options)?;
    let mut passes = || -> Result<Sources, Failure> {
        documents::compile(&mut run, client)?;
        let sources = Sources::load(wiki)?;
        code::compile(&mut run, client, &sources)?;
        tidy::unlink_missing_articles(&mut run, &sources)?;
        Ok(sources)
    };
    let sources = passes().inspect_err(|_| {
        // There will be no report, and what has landed stays.
        run.report.deleted.iter().for_each(|deletion| run.warn(&deletion.to_string()));
    })?;
    Ok(run.finish(&sources))
}

/// Measures the prompts ahead. It writes nothing and calls no model.
pub fn forecast(wiki: &Wiki, client: &Client, options: Options<'_>) -> Result<Forecast, Error> {
    let (sources, articles) = (Sources::load(wiki)?, wiki.articles()?);
    let mut forecast = documents::forecast(&sources, &articles, client, options.force);
    code::forecast(wiki, client, (&articles, &sources), options, &mut forecast)?;
    Ok(forecast)
}

impl Named {
    fn of(source: Resolved<'_>) -> Named {
        let origin = match source {
            Resolved::Live(source) => source.origin(),
            Resolved::Retired(retired) => retired.origin(),
        };
        Named {
            id: source.id().to_owned(),
            name: origin.unwrap_or_else(|| source.title().to_owned()),
        }
    }
}
