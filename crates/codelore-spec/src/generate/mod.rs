//! Writes the specs in five stages, and on later runs mends what has gone stale.
//!
//! A stage works out its [`work::Work`] from the specs on disk, makes its calls, and lands all that
//! they gave as one transaction. So the specs are the only thing that passes between stages and runs.

pub mod agent;
mod application;
mod ask;
mod claims;
mod completion;
mod declared;
mod draft;
mod endpoint;
mod frame;
mod grounds;
mod landing;
mod members;
mod prompt;
mod proposal;
mod review;
mod wording;
mod work;

use std::collections::{BTreeMap, BTreeSet};

use codelore_context::cycles;
use codelore_index::Repo;
use codelore_lang::FileId;
use codelore_llm::Client;
use codelore_pages::drift::{AnchorChecker, State};
use codelore_pages::markdown::single_spaced;
use codelore_pages::store::{Change, Lock};
use codelore_text::secrets;
use codelore_wiki::deletion::{Cause, Deletion};
use serde_json::json;

use crate::area::Area;
use crate::files::{RECORD, Shelf, Spec};
use crate::{Error, Progress, Project, Stage, held_out};

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// The one domain to write about.
    pub domain: Option<&'a str>,
    /// Whether to write again what is not stale, too.
    pub force: bool,
    /// Whether to leave the second look to a later run.
    pub skips_review: bool,
}

#[derive(Debug, Default)]
pub struct Report {
    /// In the order of [`Stage::ALL`].
    pub stages: Vec<StageReport>,
    pub review: StageReport,
    pub held_out: Vec<String>,
    /// The specs that changed, by path.
    pub specs: BTreeMap<String, Fate>,
    pub written: usize,
    pub repaired: usize,
    pub removed: usize,
    /// The requirements and their lines that were taken out or, in a plan, whose code is gone.
    pub deleted: Vec<Deletion>,
    pub dropped: Vec<Dropped>,
    pub stale: Vec<StaleRequirement>,
}

#[derive(Debug, Default)]
pub struct StageReport {
    /// What its prompts show.
    pub files: Vec<String>,
    /// Without retries.
    pub calls: usize,
    pub tokens: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Created,
    Updated,
    Removed,
}

/// Something that the model proposed and the code does not bear out.
#[derive(Clone, Debug, PartialEq)]
pub struct Dropped {
    pub stage: Stage,
    pub what: String,
    pub reason: String,
}

/// One that is still stale after the run.
#[derive(Debug)]
pub struct StaleRequirement {
    pub path: String,
    pub line: usize,
    pub name: String,
    /// If not, the model failed to mend it.
    pub is_edited: bool,
}

/// What every stage of a run works from.
struct Desk<'a> {
    project: Project<'a>,
    repo: &'a Repo,
    client: &'a Client,
    options: Options<'a>,
    /// The domains to write about.
    areas: Vec<Area>,
    held_out: BTreeSet<FileId>,
    /// The same, in the order of their choice.
    held_out_paths: Vec<String>,
    checker: AnchorChecker<'a>,
    /// For prompts.
    cycles: String,
    is_forecast: bool,
}

/// Runs the stages. Those that landed before an error stay.
pub fn generate(
    project: Project<'_>,
    client: &Client,
    options: Options<'_>,
) -> Result<Report, Error> {
    let wiki = project.wiki;
    let lock = match wiki.try_lock()? {
        Some(lock) => lock,
        None => {
            (project.observer)(Progress::Waiting);
            wiki.lock()?
        }
    };
    lock.apply(&wiki.scaffold()?)?;
    let mut shelf = Shelf::load(wiki, project.evidence.repo)?;
    let desk = Desk::new(project, client, options, &shelf)?;
    let mut report = desk.new_report();
    // A person may have edited a spec while the model was at work.
    let reload = || {
        desk.checker.code.check_is_unchanged()?;
        let shelf = Shelf::load(wiki, project.evidence.repo)?;
        shelf.check_is_writable().map(|()| shelf).map_err(Error::from)
    };
    for stage in Stage::ALL {
        let (mut work, mut sent) = (desk.work(stage, &shelf)?, StageReport::default());
        client.log().event("step_start", stage.name(), json!({"calls": work.jobs.len()}));
        loop {
            desk.measure(&work, &shelf, &mut sent)?;
            let harvests = desk.ask_all(&work, &shelf).map_err(|error| match error {
                Error::Model(cause) => Error::Stage { stage, cause },
                other => other,
            })?;
            shelf = reload()?;
            desk.land(&work, harvests, &mut shelf, &mut report);
            report.store(&shelf, &lock)?;
            client.remember(&work::landed(stage, &shelf), &true);
            work = desk.follow_up(stage, &shelf)?;
            if work.jobs.is_empty() {
                break;
            }
        }
        report.stages.push(sent);
        client.log().event("step_end", stage.name(), json!({}));
    }
    let groups = if options.skips_review { Vec::new() } else { desk.reviews(&shelf)? };
    if !groups.is_empty() {
        for group in &groups {
            desk.count(desk.review_prompt(group)?, &mut report.review);
        }
        let (reviewed, outcome) = desk.review_all(&groups);
        shelf = reload()?;
        desk.land_reviewed(reviewed, &mut shelf, &mut report);
        desk.close_review(&mut shelf, &mut report);
        report.store(&shelf, &lock)?;
        Stage::ALL.iter().for_each(|&it| client.remember(&work::landed(it, &shelf), &true));
        outcome.map_err(|error| match error {
            Error::Model(cause) => Error::Review(cause),
            other => other,
        })?;
    }
    report.stale = desk.still_stale(&shelf);
    Ok(report)
}

/// What [`generate`] would read and send. It writes nothing and calls no model.
pub fn plan(project: Project<'_>, client: &Client, options: Options<'_>) -> Result<Report, Error> {
    let shelf = Shelf::load(project.wiki, project.evidence.repo)?;
    let desk = Desk { is_forecast: true, ..Desk::new(project, client, options, &shelf)? };
    let mut report = desk.new_report();
    for stage in Stage::ALL {
        let (work, mut sent) = (desk.work(stage, &shelf)?, StageReport::default());
        desk.measure(&work, &shelf, &mut sent)?;
        desk.measure(&desk.follow_up(stage, &shelf)?, &shelf, &mut sent)?;
        report.stages.push(sent);
        report.deleted.extend(
            work.gone.iter().filter_map(|key| landing::deletion(&shelf, key, Cause::CodeGone)),
        );
    }
    if !options.skips_review {
        for group in desk.reviews(&shelf)? {
            desk.count(desk.review_prompt(&group)?, &mut report.review);
        }
        // What is not written yet is reviewed with the code that it is written from, and what that uses.
        report.review.calls += 2 * report.stages.iter().map(|it| it.calls).sum::<usize>();
        report.review.tokens += 2 * report.stages.iter().map(|it| it.tokens).sum::<usize>();
    }
    Ok(report)
}

impl Report {
    /// Writes what has changed on the shelf as one transaction.
    fn store(&mut self, shelf: &Shelf, lock: &Lock) -> Result<(), Error> {
        let changes = shelf.changes();
        lock.apply(&changes)?;
        for Change { path, content } in changes.into_iter().filter(|it| it.path != RECORD) {
            let is_new = !shelf.was_stored(&path) || self.specs.get(&path) == Some(&Fate::Created);
            let written = if is_new { Fate::Created } else { Fate::Updated };
            self.specs.insert(path, content.map_or(Fate::Removed, |_| written));
        }
        Ok(())
    }

    fn note_removal(&mut self, deletion: Option<Deletion>) {
        self.removed += deletion.iter().len();
        self.deleted.extend(deletion);
    }
}

impl<'a> Desk<'a> {
    fn new(
        project: Project<'a>,
        client: &'a Client,
        options: Options<'a>,
        shelf: &Shelf,
    ) -> Result<Desk<'a>, Error> {
        shelf.check_is_writable()?;
        let (repo, mut areas) = (project.evidence.repo, project.areas());
        let chosen = held_out::for_generation(project, &areas, shelf);
        if let Some(name) = options.domain {
            areas = vec![project.area_named(name)?];
        }
        let held_out: BTreeSet<FileId> = chosen.iter().copied().collect();
        Ok(Desk {
            project,
            repo,
            client,
            options,
            areas,
            held_out_paths: chosen.iter().map(|&file| repo.path(file).to_owned()).collect(),
            checker: AnchorChecker::of(
                repo,
                shelf.specs.values().map(Spec::article).chain(project.wiki.articles()?.iter()),
            ),
            cycles: prompt::describe_cycles(repo, &cycles(repo), &held_out),
            held_out,
            is_forecast: false,
        })
    }

    fn new_report(&self) -> Report {
        Report { held_out: self.held_out_paths.clone(), ..Report::default() }
    }

    fn still_stale(&self, shelf: &Shelf) -> Vec<StaleRequirement> {
        let stale = shelf.generated().filter(|(_, _, stamp)| {
            let mut verdicts = stamp.anchors.iter().filter_map(|it| self.checker.verdict(it));
            self.is_in_scope(stamp) && verdicts.any(|it| it.state != State::Unknown)
        });
        let describe = stale.map(|(path, requirement, _)| StaleRequirement {
            path: path.to_owned(),
            line: requirement.line,
            name: requirement.name.clone(),
            is_edited: !requirement.is_ours,
        });
        describe.collect()
    }
}

impl Dropped {
    fn new(stage: Stage, what: &str, reason: &str) -> Dropped {
        const LONGEST: usize = 160;
        let brief = |text| {
            let line = single_spaced(&secrets::mask(text));
            line[..line.floor_char_boundary(LONGEST)].to_owned()
        };
        Dropped { stage, what: brief(what), reason: brief(reason) }
    }
}
