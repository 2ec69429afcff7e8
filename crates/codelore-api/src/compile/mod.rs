//! Merging the ingested documents into the wiki with a model.

mod plan;

use codelore_context::domains::Evidence;
use codelore_pages::page::Page;
use codelore_wiki::compile::{self, Failure, Fate, Named, Options, Progress, Report};
use codelore_wiki::{BuildOptions, Outcome};
use serde::Serialize;

pub use self::plan::{CompilePlan, PlannedStage};
use crate::deletion::deleted_lines;
use crate::error::from_wiki;
use crate::models::from_llm;
use crate::{Codelore, DeletedLine, Error, ErrorKind, Event, RunSummary};

/// What to compile.
#[derive(Clone, Debug, Default)]
pub struct CompileQuery {
    force: bool,
    skips_prose: bool,
    skips_review: bool,
}

/// What a compile did.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Compile {
    /// The sources that were merged into the wiki.
    pub compiled: Vec<SourceName>,
    /// How many pages got prose, with the guides.
    pub described: usize,
    /// How many stale lines were confirmed or rewritten.
    pub repaired: usize,
    /// The lines of a model's that were taken out.
    pub deleted: Vec<DeletedLine>,
    /// Which code of the wiki's is out of sight, if any. What rests on it was left alone.
    pub out_of_sight: Option<String>,
    /// The sources and pages that failed. The next compile tries them again.
    pub skipped: Vec<SkippedSource>,
    /// The removed sources whose lines were taken out.
    pub withdrawn: Vec<SourceName>,
    /// The sources that count as compiled, from this run or any before, but that no line cites.
    pub uncited: Vec<SourceName>,
    /// The articles that changed, by path.
    pub articles: Vec<CompiledArticle>,
    /// A sentence for each line that the model proposed and its source did not bear out.
    pub declined: Vec<String>,
    /// The lines that a person edited and that cite a source which is gone.
    pub stale: Vec<UnsourcedLine>,
    /// The run's id, log and spending.
    #[serde(flatten)]
    pub run: RunSummary,
}

/// An ingested document.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SourceName {
    /// Its path or URL, or else its title.
    pub source: String,
    /// The name of its folder in `.lore/raw/`.
    pub id: String,
}

/// A source, or a page of the wiki, that a compile left as it was.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SkippedSource {
    /// Its path or URL, or else its title.
    pub source: String,
    /// The name of its folder in `.lore/raw/`, or the slug of a page.
    pub id: String,
    /// What went wrong.
    pub reason: String,
}

/// An article that a compile changed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CompiledArticle {
    /// From the root.
    pub path: String,
    /// What happened to it.
    pub state: ArticleState,
}

/// What a compile did to an article.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ArticleState {
    /// It is new.
    Created,
    /// Some of its lines, or what they cite, changed.
    Updated,
    /// It was moved to `.lore/wiki/deprecated/`.
    Deprecated,
}

/// A line that only a person may change.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct UnsourcedLine {
    /// The article, from the root.
    pub file: String,
    /// From 1.
    pub line: usize,
}

impl CompileQuery {
    /// The sources that are new, changed or removed, the stale lines, and the pages without prose.
    pub fn new() -> CompileQuery {
        CompileQuery::default()
    }

    /// Reads every source and writes all prose again, and uses no cached reply. If such a run
    /// ended early, this one finishes it.
    pub fn force(self, force: bool) -> CompileQuery {
        CompileQuery { force, ..self }
    }

    /// Whether to write prose for the pages of [`Codelore::build`] that have none, which is the
    /// default. Stale prose is repaired either way.
    pub fn prose(self, prose: bool) -> CompileQuery {
        CompileQuery { skips_prose: !prose, ..self }
    }

    /// Whether a second call checks each new or kept sentence against its code, which is the default.
    /// Otherwise the sentence waits for a later compile.
    pub fn review(self, review: bool) -> CompileQuery {
        CompileQuery { skips_review: !review, ..self }
    }

    fn task(&self) -> &'static str {
        if self.skips_prose { "compile --no-prose" } else { "compile" }
    }

    fn options<'a>(
        &self,
        code: Option<Evidence<'a>>,
        observer: &'a dyn Fn(Progress<'_>),
    ) -> Options<'a> {
        Options {
            force: self.force,
            writes_prose: !self.skips_prose,
            reviews: !self.skips_review,
            code,
            observer,
        }
    }
}

impl Codelore {
    /// With a model, merges the pending sources into articles, repairs stale prose, and writes prose
    /// for the pages that have none. Each source or page lands whole or not at all, and those that
    /// landed before an error stay.
    pub fn compile(&self, query: &CompileQuery) -> Result<Compile, Error> {
        let client = self.client(self.required_model("compile")?);
        let client = self.resuming(client, query.task(), query.force);
        let wiki = self.wiki();
        if !wiki.is_taken(".lore") {
            let hint = "write the wiki with `codelore build`, or add documents with `codelore ingest PATH`";
            return Err(Error::new(ErrorKind::Argument, "there is nothing to compile", hint));
        }
        wiki.check_format().map_err(from_wiki)?;
        let observer = &|progress: Progress<'_>| match progress {
            Progress::Waiting => {
                (self.observer)(Event::Note("waiting for another codelore that writes the wiki"))
            }
            Progress::Stage(stage) => self.begin(stage),
            Progress::Warning(warning) => self.warn(warning),
        };
        let (mut report, run) = self.with_code(|code| {
            self.run_model("compile", client, |client| {
                compile::compile(&wiki, client, query.options(code, observer)).map_err(
                    |it| match it {
                        Failure::Wiki(error) => from_wiki(error),
                        Failure::Model(error) => from_llm(error),
                    },
                )
            })
        })?;
        self.relink(&mut report)?;
        let skipped = |(Named { id, name }, reason)| SkippedSource { source: name, id, reason };
        let article = |(path, fate)| {
            let state = match fate {
                Fate::Created => ArticleState::Created,
                Fate::Updated => ArticleState::Updated,
                Fate::Deprecated => ArticleState::Deprecated,
            };
            CompiledArticle { path, state }
        };
        Ok(Compile {
            compiled: names(report.compiled),
            described: report.described,
            repaired: report.repaired,
            deleted: deleted_lines(report.deleted),
            out_of_sight: report.gap.map(|gap| gap.to_string()),
            skipped: report.skipped.into_iter().map(skipped).collect(),
            withdrawn: names(report.withdrawn),
            uncited: names(report.uncited),
            articles: report.articles.into_iter().map(article).collect(),
            declined: report.declined,
            stale: report
                .stale
                .into_iter()
                .map(|(file, line)| UnsourcedLine { file, line })
                .collect(),
            run,
        })
    }
}

impl Codelore {
    /// The generated pages quote the prose and list the articles, so a build follows.
    fn relink(&self, report: &mut Report) -> Result<(), Error> {
        let wiki = self.wiki();
        let is_built = wiki.articles().is_ok_and(|all| all.iter().any(Page::is_built));
        if !is_built || report.gap.is_some() || self.has_own_filters() {
            return Ok(());
        }
        let options = BuildOptions { yields_to_git: true, ..BuildOptions::default() };
        let build =
            self.with_evidence(|evidence| match codelore_wiki::build(&wiki, evidence, options) {
                Err(codelore_pages::Error::Interrupted) => Ok(None),
                other => other.map(Some).map_err(from_wiki),
            });
        // There will be no report, and what has landed stays.
        let tell = |_: &Error| report.deleted.iter().for_each(|it| self.warn(&it.to_string()));
        let Some(build) = build.inspect_err(tell)? else { return Ok(()) };
        report.deleted.extend(build.deleted);
        let changed = build.pages.into_iter().filter(|it| it.outcome == Outcome::Updated);
        report.articles.extend(changed.map(|it| (it.path, Fate::Updated)));
        report.articles.sort_by(|a, b| a.0.cmp(&b.0));
        report.articles.dedup_by(|a, b| a.0 == b.0);
        Ok(())
    }

    /// A wiki of documents alone needs no index, and its folder may hold no code.
    fn with_code<T>(
        &self,
        work: impl FnOnce(Option<Evidence<'_>>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        match compile::code::is_needed(&self.wiki().articles().map_err(from_wiki)?) {
            true => self.with_evidence(|evidence| work(Some(evidence))),
            false => work(None),
        }
    }
}

fn names(sources: Vec<Named>) -> Vec<SourceName> {
    sources.into_iter().map(|Named { id, name }| SourceName { source: name, id }).collect()
}
