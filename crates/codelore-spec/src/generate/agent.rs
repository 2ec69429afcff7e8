//! The work of `spec generate` one call at a time, for an agent that is its own model.
//!
//! As with the wiki's work, nothing is remembered: the piece is made again to check its operations.

use codelore_llm::Client;
use codelore_pages::sum;
use codelore_text::secrets;
use codelore_wiki::compile::code::measurer;
use codelore_wiki::compile::work::{Assignment, REVIEW, Refusal, lock_soon};
use codelore_wiki::operations::Operation;
use serde_json::{Map, Value};

use super::prompt::{self, Prompt};
use super::proposal::Reply;
use super::review::Waiting;
use super::work::Work;
use super::{Desk, Dropped, Options, Report};
use crate::files::Shelf;
use crate::{Error, Project, Stage};

/// The id of whatever comes next.
pub const ID: &str = "spec";

/// What an agent submits: a line operation for a review, and else the fields of a reply.
pub struct Submission {
    pub operation: Operation,
    pub fields: Map<String, Value>,
}

enum Piece<'a> {
    /// With one job, or with none if no model is needed.
    Stage(Work, Option<Prompt<'a>>),
    Review(Vec<Waiting>, Prompt<'a>),
}

/// A few words on the next piece, once specs have been begun.
pub fn pending(project: Project<'_>) -> Result<Option<String>, Error> {
    let (shelf, client) = (Shelf::load(project.wiki, project.evidence.repo)?, measurer());
    if shelf.record.read.is_empty() || shelf.check_is_writable().is_err() {
        return Ok(None);
    }
    let desk = desk(project, &client, &shelf)?;
    Ok(desk.next_piece(&shelf)?.map(|piece| match piece {
        Piece::Stage(_, None) => "bring the specs up to date".to_owned(),
        Piece::Stage(work, _) if work.jobs[0].stale.is_some() => {
            "mend a stale requirement".to_owned()
        }
        Piece::Stage(work, _) => format!("write requirements of the stage {}", work.stage.name()),
        Piece::Review(..) => "take a second look at requirements".to_owned(),
    }))
}

pub fn hand_out(project: Project<'_>) -> Result<Assignment, Error> {
    let (shelf, client) = (Shelf::load(project.wiki, project.evidence.repo)?, measurer());
    let desk = desk(project, &client, &shelf)?;
    let piece = desk.next_piece(&shelf)?.ok_or_else(nothing_to_do)?;
    let instructions = match &piece {
        Piece::Stage(_, None) => {
            "Submit this work with no operations. It follows code that has moved, \
            takes out requirements whose code is gone, and adds those that need no model."
                .to_owned()
        }
        Piece::Stage(work, _) => {
            prompt::instructions(work.stage) + include_str!("prompts/agent.txt")
        }
        Piece::Review(..) => REVIEW.to_owned(),
    };
    let (id, material) = (format!("{ID}@{}", sum(piece.material())), piece.material());
    Ok(Assignment { id, instructions, material: secrets::mask(material).into_owned() })
}

/// Lands all that was submitted, or nothing.
pub fn take_back(
    project: Project<'_>,
    seal: &str,
    submitted: Vec<Submission>,
) -> Result<Report, Error> {
    let (lock, client) = (lock_soon(project.wiki)?, measurer());
    let mut shelf = Shelf::load(project.wiki, project.evidence.repo)?;
    let desk = desk(project, &client, &shelf)?;
    let piece = desk.next_piece(&shelf)?.filter(|it| sum(it.material()) == seal);
    let mut report = desk.new_report();
    match piece.ok_or(Refusal::Outdated)? {
        Piece::Stage(_, None) if !submitted.is_empty() => {
            return Err(rejected("this work takes no operations"));
        }
        Piece::Stage(work, None) => {
            let harvests = work.jobs.iter().map(|_| Default::default()).collect();
            desk.land(&work, harvests, &mut shelf, &mut report)
        }
        Piece::Stage(work, Some(prompt)) => {
            let mut harvest = desk.harvest(&work.jobs[0], &prompt, &reply(submitted)?);
            check_none(&harvest.dropped)?;
            harvest.read = work.jobs[0].picks.iter().map(|pick| pick.file).collect();
            desk.land(&work, vec![harvest], &mut shelf, &mut report);
        }
        Piece::Review(group, prompt) => {
            let operations = Vec::from_iter(submitted.into_iter().map(|it| it.operation));
            let reviewed = desk.judge(&group, &prompt, &operations).map_err(Refusal::Rejected)?;
            reviewed.iter().try_for_each(|it| check_none(&it.dropped))?;
            desk.land_reviewed(reviewed, &mut shelf, &mut report);
            desk.close_review(&mut shelf, &mut report);
        }
    }
    desk.checker.code.check_is_unchanged()?;
    lock.apply(&project.wiki.scaffold()?)?;
    report.store(&shelf, &lock)?;
    Ok(report)
}

fn desk<'a>(project: Project<'a>, client: &'a Client, shelf: &Shelf) -> Result<Desk<'a>, Error> {
    Desk::new(project, client, Options::default(), shelf)
}

impl Desk<'_> {
    fn next_piece(&self, shelf: &Shelf) -> Result<Option<Piece<'_>>, Error> {
        for stage in Stage::ALL {
            for mut work in [self.work(stage, shelf)?, self.follow_up(stage, shelf)?] {
                let mut prompts = work.jobs.iter().map(|job| self.prompt(job, shelf)).enumerate();
                if let Some((at, prompt)) = prompts.find(|it| !matches!(it.1, Ok(None))) {
                    let (prompt, job) = (prompt?, work.jobs.remove(at));
                    let later = std::mem::replace(&mut work.jobs, vec![job]);
                    work.later = later.iter().flat_map(|it| &it.picks).map(|it| it.file).collect();
                    return Ok(Some(Piece::Stage(work, prompt)));
                }
                let mut landed = shelf.clone();
                let harvests = work.jobs.iter().map(|_| Default::default()).collect();
                self.land(&work, harvests, &mut landed, &mut Report::default());
                if landed.specs != shelf.specs {
                    return Ok(Some(Piece::Stage(work, None)));
                }
            }
        }
        for group in self.reviews(shelf)? {
            if let Some(prompt) = self.review_prompt(&group)? {
                return Ok(Some(Piece::Review(group, prompt)));
            }
        }
        Ok(None)
    }
}

impl Piece<'_> {
    fn material(&self) -> &str {
        match self {
            Piece::Stage(_, None) => "",
            Piece::Stage(_, Some(prompt)) | Piece::Review(_, prompt) => &prompt.request.user,
        }
    }
}

fn reply(submitted: Vec<Submission>) -> Result<Reply, Error> {
    let (mut whole, mut requirements) = (Map::new(), Vec::new());
    for Submission { operation, fields } in submitted {
        match operation.op.as_str() {
            "add" => requirements.push(Value::Object(fields)),
            "profile" => whole.extend(fields),
            other => {
                return Err(rejected(&format!(
                    "this work takes \"add\" and \"profile\", not {other:?}"
                )));
            }
        }
    }
    whole.insert("requirements".to_owned(), requirements.into());
    serde_json::from_value(whole.into()).map_err(|error| rejected(&error.to_string()))
}

/// An agent is there to mend what is refused, so nothing is left out behind its back.
fn check_none(dropped: &[Dropped]) -> Result<(), Error> {
    let reasons =
        Vec::from_iter(dropped.iter().map(|it| format!("{}: {}", it.what.trim(), it.reason)));
    if reasons.is_empty() { Ok(()) } else { Err(rejected(&reasons.join("\n"))) }
}

fn rejected(reason: &str) -> Error {
    Refusal::Rejected(reason.to_owned()).into()
}

fn nothing_to_do() -> Refusal {
    Refusal::NoSuchWork("the specs are up to date".to_owned())
}
