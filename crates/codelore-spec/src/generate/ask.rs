//! Makes a stage's calls, and keeps what the code bears out.

use codelore_lang::FileId;
use codelore_wiki::compile::code::proof::Proof;
use serde_json::json;

use super::draft::{Draft, draft};
use super::prompt::Prompt;
use super::proposal::Reply;
use super::work::{Job, Work};
use super::{Desk, Dropped, frame};
use crate::files::{Part, Shelf};
use crate::{Error, Progress, Stage};

/// How often a call is halved for a model that cannot take it in, or cannot finish its reply.
const MOST_HALVINGS: usize = 2;

/// What one job gave.
#[derive(Default)]
pub(super) struct Harvest {
    pub(super) drafts: Vec<Draft>,
    pub(super) dropped: Vec<Dropped>,
    /// The files that need not be read again. If all that was proposed fails, there are none.
    pub(super) read: Vec<FileId>,
    pub(super) profile: Option<Part>,
}

impl Desk<'_> {
    /// A harvest for each job. The calls go on after a failure, so that a rerun finds them cached.
    pub(super) fn ask_all(&self, work: &Work, shelf: &Shelf) -> Result<Vec<Harvest>, Error> {
        let (step, total, mut results) = (work.stage.name(), work.jobs.len(), Vec::new());
        let show = |done| (self.project.observer)(Progress::Calls { step, done, total });
        show(0);
        let ask = |job: &Job| self.ask(job, shelf, MOST_HALVINGS);
        self.client.each_in_order(&work.jobs, ask, |_, result| {
            results.push(result);
            show(results.len());
            Ok::<(), Error>(())
        })?;
        results.into_iter().collect()
    }

    fn ask(&self, job: &Job, shelf: &Shelf, halvings: usize) -> Result<Harvest, Error> {
        let Some(prompt) = self.prompt(job, shelf)? else { return Ok(Harvest::default()) };
        let error = match self.call(job, &prompt) {
            Err(error) if error.wants_less_input() && halvings > 0 => error,
            result => return Ok(result?),
        };
        self.client.log().event("retry", job.stage.name(), json!({"halved": error.message}));
        let most = job.most.div_ceil(2);
        if job.picks.len() < 2 || job.stage.is_global() || job.stale.is_some() {
            let budget = job.budget.min(prompt.request.tokens()) / 2;
            return self.ask(&Job { budget, most, ..job.clone() }, shelf, halvings - 1);
        }
        let mut whole = Harvest::default();
        for picks in job.picks.chunks(job.picks.len().div_ceil(2)) {
            let half = Job { picks: picks.to_vec(), most, budget: job.budget / 2, ..job.clone() };
            let Harvest { drafts, dropped, read, .. } = self.ask(&half, shelf, halvings - 1)?;
            whole.drafts.extend(drafts);
            whole.dropped.extend(dropped);
            whole.read.extend(read);
        }
        Ok(whole)
    }

    fn call(&self, job: &Job, prompt: &Prompt<'_>) -> Result<Harvest, codelore_llm::Error> {
        let mut is_retry = false;
        let harvest = self.client.typed(&prompt.request, |reply: Reply| {
            let harvest = self.harvest(job, prompt, &reply);
            if harvest.read.is_empty() && !std::mem::replace(&mut is_retry, true) {
                let reasons =
                    harvest.dropped.iter().map(|it| format!("{}: {}", it.what, it.reason));
                return Err(format!(
                    "no requirement holds. {}",
                    reasons.collect::<Vec<_>>().join("; ")
                ));
            }
            Ok(harvest)
        })?;
        for Dropped { what, reason, .. } in &harvest.dropped {
            self.client.log().info(job.stage.name(), json!({"dropped": what, "reason": reason}));
        }
        Ok(harvest)
    }

    pub(super) fn harvest(&self, job: &Job, prompt: &Prompt<'_>, reply: &Reply) -> Harvest {
        let (exhibit, documents) = (&prompt.exhibit, [(String::new(), prompt.application.clone())]);
        let shown = &self.shown(exhibit, &prompt.files, Proof::new(exhibit, &documents));
        let mut harvest = Harvest::default();
        for proposal in &reply.requirements {
            match draft(job.stage, shown, proposal, &mut harvest.dropped) {
                Ok(new) if harvest.drafts.iter().any(|it| it.stamp.key == new.stamp.key) => {}
                Ok(new) => harvest.drafts.push(new),
                Err(reason) => {
                    let what = format!("{} {}", proposal.symbol, proposal.route);
                    harvest.dropped.push(Dropped::new(job.stage, &what, &reason));
                }
            }
        }
        // Some files have nothing for a stage, but every project has a purpose and a shape.
        let may_be_empty = job.stale.is_some() || !job.stage.is_global();
        if !harvest.drafts.is_empty() || reply.requirements.is_empty() && may_be_empty {
            harvest.read = job.picks.iter().map(|pick| pick.file).collect();
        }
        if job.stage == Stage::Survey && job.stale.is_none() {
            harvest.profile =
                Some(frame::profile(self, shown, &reply.profile, &mut harvest.dropped));
        }
        harvest
    }
}
