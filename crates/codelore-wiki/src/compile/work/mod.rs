//! The work of a compile in pieces, for an agent that is its own model.
//!
//! Nothing is remembered between handing a piece out and taking it back. Its id ends in a sum of
//! what the agent was shown, and the piece is made again to check the operations. So any number of
//! processes can share the work, and none lands lines on what has changed meanwhile.

use std::fmt;
use std::time::Duration;

use codelore_context::domains::Evidence;
use codelore_pages::drift::AnchorChecker;
use codelore_pages::page::{Articles, Passage, Slug};
use codelore_pages::store::{Change, Lock};
use codelore_pages::{Error, Wiki, sum};
use codelore_text::secrets;

use super::code::Desk;
use super::draft::Draft;
use super::run::{Landing, Run};
use super::{Options, Report, documents, tidy};
use crate::operations::{Operation, Outcome, Setting};
use crate::sources::{self, Sources};
use crate::{BuildOptions, BuildReport};

pub const REVIEW: &str = include_str!("prompts/review.txt");
/// Agents give up on a call after a minute, and a compile can hold the lock for hours.
const LOCK_TRIES: usize = 200;
const LOCK_PAUSE: Duration = Duration::from_millis(100);

/// What a piece of work is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Task {
    /// What needs no model: the pages of `build`, code that moved, and sources that were removed.
    Build,
    /// A part, from 1, of an ingested document.
    Source(String, usize),
    /// The stale prose of a page.
    Repair(Slug),
    /// The prose of a page that has had no second look.
    Review(Slug),
    /// The first prose of a page.
    Prose(Slug),
    /// Any change to a page, or with none a new page. It is never pending.
    Edit(Option<Slug>),
}

/// A piece of work as it is handed out.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub id: String,
    pub instructions: String,
    pub material: String,
}

/// Why a piece was not handed out or taken back.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Wiki(#[from] Error),
    #[error("{0}")]
    NoSuchWork(String),
    #[error("the page or its material has changed since this work was fetched")]
    Outdated,
    #[error("{0}")]
    Rejected(String),
    #[error("another codelore is writing the wiki")]
    Busy,
}

pub(super) struct Piece<'a> {
    pub(super) material: String,
    /// A sum of all that the operations' meaning depends on.
    pub(super) seal: String,
    pub(super) accept: Accept<'a>,
}

type Accept<'a> = Box<dyn FnOnce(Vec<Operation>) -> Result<Accepted, Refusal> + 'a>;

#[derive(Default)]
pub(super) struct Accepted {
    pub(super) draft: Draft,
    /// What lands along with the articles.
    pub(super) changes: Vec<Change>,
    /// The part of the same source that comes next.
    pub(super) sequel: Option<Task>,
}

/// What is to be done, in a good order, each with a few words on it.
pub fn pending(wiki: &Wiki, code: Option<Evidence<'_>>) -> Result<Vec<(Task, String)>, Error> {
    let (sources, articles) = (Sources::load(wiki)?, wiki.articles()?);
    let mut tasks = documents::agent::pending(&sources);
    let mut needs_build = sources.removed().next().is_some();
    if let Some(evidence) = code {
        let checker = AnchorChecker::of(evidence.repo, articles.iter());
        let desk = Desk::new(wiki, evidence, &checker, Setting { sources: &sources, today: "" })?;
        needs_build |= desk.needs_build(wiki, &articles)?;
        tasks.extend(desk.pending(&articles));
        // New prose and articles change what the generated pages list, which can wait for the rest.
        let is_behind = |report: BuildReport| {
            report.gap.is_none() && report.pages.iter().any(|it| it.shows_change)
        };
        let dry = BuildOptions { is_dry: true, ..BuildOptions::default() };
        needs_build = needs_build
            || tasks.is_empty() && crate::build(wiki, evidence, dry).is_ok_and(is_behind);
    }
    let build = (Task::Build, "bring the generated pages up to date".to_owned());
    Ok(needs_build.then_some(build).into_iter().chain(tasks).collect())
}

pub fn hand_out(
    wiki: &Wiki,
    code: Option<Evidence<'_>>,
    task: &Task,
) -> Result<Assignment, Refusal> {
    let instructions = task.instructions();
    if *task == Task::Build {
        return Ok(Assignment { id: task.to_string(), instructions, material: String::new() });
    }
    with_piece(wiki, code, task, &wiki.articles()?, &Sources::load(wiki)?, |piece| {
        let material = secrets::mask(&piece.material).into_owned();
        Ok(Assignment { id: format!("{task}@{}", piece.seal), instructions, material })
    })
}

/// Lands all of the operations or none. It also gives the task that must follow, if one must.
pub fn take_back(
    wiki: &Wiki,
    options: Options<'_>,
    (task, seal): (&Task, &str),
    operations: Vec<Operation>,
) -> Result<(Report, Option<Task>), Refusal> {
    let mut run = Run::holding(lock_soon(wiki)?, wiki, options)?;
    let sources = Sources::load(wiki)?;
    let accept = |piece: Piece<'_>| match piece.seal == seal {
        true => (piece.accept)(operations),
        false => Err(Refusal::Outdated),
    };
    let accepted = with_piece(wiki, options.code, task, &run.articles, &sources, accept)?;
    if run.land(accepted.draft, &sources, accepted.changes)? == Landing::Outdated {
        return Err(Refusal::Outdated);
    }
    let sources = Sources::load(wiki)?;
    // Until then, a line may link to an article that a later source brings.
    if sources.pending().next().is_none() {
        tidy::unlink_missing_articles(&mut run, &sources)?;
    }
    Ok((run.finish(&sources), accepted.sequel))
}

/// The share of [`Task::Build`] that is not `build` itself.
pub fn mend(wiki: &Wiki, options: Options<'_>) -> Result<Report, Refusal> {
    let mut run = Run::holding(lock_soon(wiki)?, wiki, options)?;
    documents::withdraw_removed(&mut run, &Sources::load(wiki)?)?;
    let sources = Sources::load(wiki)?;
    if let Some(evidence) = options.code {
        let checker = AnchorChecker::of(evidence.repo, run.articles.iter());
        let setting = Setting { sources: &sources, today: &sources::today() };
        Desk::new(wiki, evidence, &checker, setting)?.mend_without_a_model(&mut run)?;
    }
    Ok(run.finish(&sources))
}

/// Waits for the lock as long as a quick writer would need.
pub fn lock_soon(wiki: &Wiki) -> Result<Lock, Refusal> {
    for _ in 0..LOCK_TRIES {
        match wiki.try_lock()? {
            Some(lock) => return Ok(lock),
            None => std::thread::sleep(LOCK_PAUSE),
        }
    }
    Err(Refusal::Busy)
}

fn with_piece<T>(
    wiki: &Wiki,
    code: Option<Evidence<'_>>,
    task: &Task,
    articles: &Articles,
    sources: &Sources,
    work: impl FnOnce(Piece<'_>) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    let setting = Setting { sources, today: &sources::today() };
    if let Task::Source(id, part) = task {
        return documents::agent::with_piece(wiki, id, *part, articles, setting, work);
    }
    let evidence = code.ok_or(Refusal::NoSuchWork(
        "there is no code to write about; a line from a document changes through source:ID"
            .to_owned(),
    ))?;
    let checker = AnchorChecker::of(evidence.repo, articles.iter());
    work(Desk::new(wiki, evidence, &checker, setting)?.piece(task, articles)?)
}

impl<'a> Piece<'a> {
    pub(super) fn new(
        material: String,
        accept: impl FnOnce(Vec<Operation>) -> Result<Accepted, Refusal> + 'a,
    ) -> Piece<'a> {
        Piece { seal: sum(&material), material, accept: Box::new(accept) }
    }
}

/// A model's lines without grounds are left out, since asking again is dear. An agent is there to
/// mend them, and could not tell what is missing from a page that took only some.
pub(super) fn whole(outcome: Result<Outcome, String>) -> Result<Outcome, Refusal> {
    let outcome = outcome.map_err(Refusal::Rejected)?;
    let faults = [&outcome.declined[..], &outcome.unconfirmed].concat();
    if faults.is_empty() { Ok(outcome) } else { Err(Refusal::Rejected(faults.join("\n"))) }
}

/// A line about code changes only with that code, and one from a document only with that document.
pub(super) fn check_locks(
    draft: &Draft,
    is_locked: impl Fn(&Passage) -> bool,
) -> Result<(), Refusal> {
    let after = || draft.articles.iter().flat_map(|it| &it.passages);
    let mut locked = draft.base.iter().flat_map(|it| &it.passages).filter(|it| is_locked(it));
    match locked.find(|old| after().all(|new| new.text != old.text)) {
        Some(lost) => Err(Refusal::Rejected(format!("{:?} is locked", lost.text))),
        None => Ok(()),
    }
}

impl Task {
    /// Reads an id, and gives its seal too, which is empty if it has none.
    pub fn parse(id: &str) -> Option<(Task, &str)> {
        let (name, seal) = id.trim().rsplit_once('@').unwrap_or((id.trim(), ""));
        let (kind, subject) = name.split_once(':').unwrap_or((name, ""));
        let page = || Slug::of_file(&format!("{}.md", subject.trim_end_matches(".md")));
        let task = match (kind, subject) {
            ("build", "") => Task::Build,
            ("new", "") => Task::Edit(None),
            ("edit", _) => Task::Edit(Some(page()?)),
            ("prose", _) => Task::Prose(page()?),
            ("review", _) => Task::Review(page()?),
            ("repair", _) => Task::Repair(page()?),
            ("source", _) => {
                let (id, part) = subject.split_once('/').unwrap_or((subject, "1"));
                Task::Source(id.to_owned(), part.parse().ok().filter(|&it| it > 0)?)
            }
            _ => return None,
        };
        Some((task, seal))
    }

    fn instructions(&self) -> String {
        const SENTENCES: &str = include_str!("prompts/sentences.txt");
        match self {
            Task::Build => include_str!("prompts/build.txt").to_owned(),
            Task::Source(..) => [include_str!("prompts/source.txt"), documents::LINES].concat(),
            Task::Repair(_) => [include_str!("prompts/repair.txt"), SENTENCES].concat(),
            Task::Review(_) => [REVIEW, SENTENCES].concat(),
            Task::Prose(_) => [include_str!("prompts/prose.txt"), SENTENCES].concat(),
            Task::Edit(_) => [include_str!("prompts/edit.txt"), SENTENCES].concat(),
        }
    }
}

impl fmt::Display for Task {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Task::Build => write!(formatter, "build"),
            Task::Source(id, 1) => write!(formatter, "source:{id}"),
            Task::Source(id, part) => write!(formatter, "source:{id}/{part}"),
            Task::Repair(page) => write!(formatter, "repair:{page}"),
            Task::Review(page) => write!(formatter, "review:{page}"),
            Task::Prose(page) => write!(formatter, "prose:{page}"),
            Task::Edit(Some(page)) => write!(formatter, "edit:{page}"),
            Task::Edit(None) => write!(formatter, "new"),
        }
    }
}
