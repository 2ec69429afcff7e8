//! What a stage has to do: the files that it has not read, and its stale requirements.

use std::collections::BTreeSet;

use codelore_lang::{FileId, SymbolId};
use codelore_pages::anchor::{Anchor, Basis};
use codelore_pages::drift::State;

use super::{Desk, endpoint};
use crate::area::area_of;
use crate::files::{Requirement, Shelf, Stamp, Standing};
use crate::select::{Pick, Selector};
use crate::{Error, Stage};

/// More files than this get too few requirements each from one reply.
const MOST_FILES: usize = 10;
/// A longer file is worth only this many tokens, and is shown in part.
const LARGEST_SHARE: usize = 3_000;
/// With less than this, a file would be little more than its name.
const LEAST_SHARE: usize = 200;

pub(super) struct Work {
    pub(super) stage: Stage,
    pub(super) jobs: Vec<Job>,
    /// The keys of requirements whose code is gone, and of stale ones that came from the index alone.
    pub(super) gone: Vec<String>,
    /// The keys of those whose code has only moved.
    pub(super) moved: Vec<String>,
    /// Files that were read under another name.
    pub(super) renamed: BTreeSet<String>,
    /// The files of the stage's other jobs, if only some are done now.
    pub(super) later: BTreeSet<FileId>,
}

/// One call.
#[derive(Clone)]
pub(super) struct Job {
    pub(super) stage: Stage,
    pub(super) picks: Vec<Pick>,
    /// The most tokens of code.
    pub(super) budget: usize,
    /// The most requirements.
    pub(super) most: usize,
    /// The stale requirement that it is to mend.
    pub(super) stale: Option<Requirement>,
    /// The keys of the routes or entities that it is for, if their files have been read before.
    pub(super) only: Option<BTreeSet<String>>,
}

impl Work {
    fn new(stage: Stage) -> Work {
        let (jobs, gone, moved, renamed, later) = Default::default();
        Work { stage, jobs, gone, moved, renamed, later }
    }
}

impl Desk<'_> {
    pub(super) fn work(&self, stage: Stage, shelf: &Shelf) -> Result<Work, Error> {
        let (mut work, budget) = (Work::new(stage), self.code_budget(stage)?);
        let own = shelf.generated().filter(|it| it.2.stage == stage && self.is_in_scope(it.2));
        for (_, requirement, stamp) in own {
            self.triage(requirement, stamp, budget, &mut work);
        }
        let picks = self.unread(&work, shelf);
        if self.options.force && !picks.is_empty() {
            let is_read_anyway = |file| stage.is_global() || picks.iter().any(|it| it.file == file);
            work.jobs.retain(|job| !job.picks.first().is_some_and(|it| is_read_anyway(it.file)));
        }
        work.jobs.extend(self.jobs(stage, picks, budget, None));
        Ok(work)
    }

    /// Asks for the routes or the stored entities that are new in a file, or that a reply left out.
    pub(super) fn follow_up(&self, stage: Stage, shelf: &Shelf) -> Result<Work, Error> {
        let lacking = self.lacking(stage, shelf).into_iter();
        let only = lacking.map(|it| it.fact(self.repo).key().to_owned()).collect();
        let jobs =
            self.jobs(stage, self.left_over(stage, shelf), self.code_budget(stage)?, Some(only));
        Ok(Work { jobs, ..Work::new(stage) })
    }

    fn jobs(
        &self,
        stage: Stage,
        picks: Vec<Pick>,
        budget: usize,
        only: Option<BTreeSet<String>>,
    ) -> Vec<Job> {
        let mut jobs = Vec::new();
        let batches = match stage.is_global() {
            true => vec![picks.into_iter().take((budget / LEAST_SHARE).max(1)).collect()],
            false => self.batches(stage, picks, budget),
        };
        for picks in batches.into_iter().filter(|picks| !picks.is_empty()) {
            let wanted = match stage {
                Stage::Survey => 4,
                Stage::Architecture => 10,
                Stage::Api => {
                    picks.iter().map(|it| self.route_count(it.file).max(6)).sum::<usize>() + 6
                }
                _ => {
                    picks.iter().map(|it| self.entity_count(stage, it.file).max(2)).sum::<usize>()
                        + 4
                }
            };
            let most = wanted.min(self.most_in_a_reply());
            jobs.push(Job { stage, picks, budget, most, stale: None, only: only.clone() });
        }
        jobs
    }

    fn most_in_a_reply(&self) -> usize {
        /// As JSON.
        const TOKENS_OF_A_REQUIREMENT: usize = 250;
        (self.client.reply_limit() / TOKENS_OF_A_REQUIREMENT).max(1)
    }

    /// With one domain named, the rest are left alone. So is code that is out of sight.
    pub(super) fn is_in_scope(&self, stamp: &Stamp) -> bool {
        let is_in_domain = |anchor: &Anchor| match self.repo.file_at(&anchor.target.path) {
            Some(file) => area_of(&self.areas, file).is_some(),
            None => self.areas.iter().any(|it| anchor.target.path.starts_with(&it.folder)),
        };
        self.can_judge(stamp)
            && (self.options.domain.is_none()
                || !stamp.stage.is_global() && stamp.anchors.first().is_some_and(is_in_domain))
    }

    pub(super) fn can_judge(&self, stamp: &Stamp) -> bool {
        let mut verdicts = stamp.anchors.iter().filter_map(|anchor| self.checker.verdict(anchor));
        verdicts.all(|verdict| verdict.state != State::Unknown)
    }

    /// The anchor for the same code as it is now, unless that is gone or may not be seen.
    pub(super) fn follow(&self, anchor: &Anchor) -> Option<Anchor> {
        let now = match self.checker.verdict(anchor) {
            Some(verdict) if verdict.state == State::Gone => verdict.now?,
            verdict => verdict.and_then(|it| it.now).unwrap_or_else(|| anchor.clone()),
        };
        let file = self.repo.file_at(&now.target.path)?;
        (!self.held_out.contains(&file)).then_some(now)
    }

    fn triage(&self, requirement: &Requirement, stamp: &Stamp, budget: usize, work: &mut Work) {
        let verdicts = stamp.anchors.iter().filter_map(|anchor| self.checker.verdict(anchor));
        let states: Vec<State> = verdicts.map(|verdict| verdict.state).collect();
        let now: Vec<Option<Anchor>> = stamp.anchors.iter().map(|it| self.follow(it)).collect();
        if let (Some(old), Some(Some(new))) = (stamp.anchors.first(), now.first())
            && self.repo.file_at(&old.target.path).is_none()
        {
            work.renamed.insert(new.target.path.clone());
        }
        let subject = now
            .first()
            .and_then(Option::as_ref)
            .filter(|_| stamp.stage == Stage::Api && stamp.declared().is_none());
        let has_other_url = subject.is_some_and(|anchor| self.has_other_url(requirement, anchor));
        if !requirement.is_ours || states.is_empty() && !has_other_url {
            return;
        }
        let has_only_moved = !has_other_url
            && states.iter().all(|&it| it == State::Moved)
            && now.iter().all(Option::is_some);
        if now[0].is_none() || stamp.standing == Standing::FromIndex && !has_only_moved {
            work.gone.push(stamp.key.clone());
        } else if has_only_moved {
            work.moved.push(stamp.key.clone());
        } else {
            let code = now.iter().flatten().filter(|it| !matches!(it.basis, Basis::Fact(..)));
            let picks: Vec<Pick> = code.filter_map(|it| self.pick_of(it)).collect();
            let budget = budget.min(self.room_for(&picks));
            let stale = Some(requirement.clone());
            work.jobs.push(Job { stage: stamp.stage, picks, budget, most: 1, stale, only: None });
        }
    }

    pub(super) fn pick_of(&self, anchor: &Anchor) -> Option<Pick> {
        let symbols = self.checker.symbol(&anchor.target).into_iter().collect();
        Some(Pick { file: self.repo.file_at(&anchor.target.path)?, symbols, reason: "cited" })
    }

    fn has_other_url(&self, requirement: &Requirement, subject: &Anchor) -> bool {
        let Some(file) = self.repo.file_at(&subject.target.path) else { return false };
        let symbol = self.checker.symbol(&subject.target);
        let served = endpoint::served_by(self.repo, self.project.application, file, symbol);
        endpoint::has_moved(&requirement.name, &served)
    }

    fn unread(&self, work: &Work, shelf: &Shelf) -> Vec<Pick> {
        let (stage, force) = (work.stage, self.options.force);
        let has_run =
            shelf.record.has_run(stage) || shelf.generated().any(|it| it.2.stage == stage);
        // What is said of the whole is not written again from a part.
        let sees_all = || shelf.generated().all(|it| it.2.stage != stage || self.can_judge(it.2));
        let starts_over = force && self.checker.unseen.is_none() && sees_all();
        if stage.is_global() && (self.options.domain.is_some() || has_run && !starts_over) {
            return Vec::new();
        }
        // The forced run that this one takes up has done the stage.
        if force && self.client.recall(&landed(stage, shelf)).unwrap_or(false) {
            return Vec::new();
        }
        let is_read = |file: FileId| {
            let path = self.repo.path(file);
            !force && (shelf.record.has_read(stage, path) || work.renamed.contains(path))
        };
        let selector = Selector::new(self.project, &self.checker.code, &self.areas, &self.held_out);
        let mut picks = selector.picks(stage, is_read);
        // What a broken file says now may be only a part of it.
        picks.retain(|pick| {
            (stage.is_global() || self.repo.facts(pick.file).problems.is_empty())
                && !shelf.was_deleted(&shelf.path_for(stage, self.domain_of(pick.file)))
        });
        picks
    }

    pub(super) fn domain_of(&self, file: FileId) -> &str {
        let area = area_of(&self.areas, file).map(|it| &self.areas[it]).or(self.areas.first());
        area.map_or("", |area| &area.name)
    }

    /// Whole domains share a call while they fit, and one that does not fit alone is divided.
    fn batches(&self, stage: Stage, mut picks: Vec<Pick>, budget: usize) -> Vec<Vec<Pick>> {
        picks.sort_by_cached_key(|pick| area_of(&self.areas, pick.file));
        let need = |pick: &Pick| self.size(pick).min(LARGEST_SHARE).min(budget / 2);
        let fits = |parts: [&[Pick]; 2]| {
            let all = || parts.into_iter().flatten();
            let routes =
                all().filter(|_| stage == Stage::Api).map(|pick| self.route_count(pick.file));
            routes.sum::<usize>() <= self.most_in_a_reply()
                && all().count() <= MOST_FILES
                && all().map(need).sum::<usize>() <= budget
        };
        let mut batches: Vec<Vec<Pick>> = Vec::new();
        for domain in picks.chunk_by(|a, b| self.domain_of(a.file) == self.domain_of(b.file)) {
            if !batches.last().is_some_and(|last| fits([last, domain])) {
                batches.push(Vec::new());
            }
            for pick in domain {
                match batches.last_mut().filter(|it| fits([it, std::slice::from_ref(pick)])) {
                    Some(last) => last.push(pick.clone()),
                    None => batches.push(vec![pick.clone()]),
                }
            }
        }
        batches
    }

    /// A pack fills its budget, so one that is to show just these gets no more.
    pub(super) fn room_for(&self, picks: &[Pick]) -> usize {
        picks.iter().map(|it| self.size(it)).sum::<usize>() * 3 / 2 + LEAST_SHARE
    }

    /// Roughly, in tokens.
    pub(super) fn size(&self, pick: &Pick) -> usize {
        let length = |&symbol: &SymbolId| {
            let span = self.repo.definition(symbol).span;
            (span.end - span.start) as usize
        };
        let bytes = match pick.symbols.is_empty() {
            true => self.checker.code.text(pick.file).map_or(0, str::len),
            false => pick.symbols.iter().map(length).sum(),
        };
        40 + bytes / 4
    }
}

/// Names a stage by what it has written, so that one whose result was undone is not taken for done.
pub(super) fn landed(stage: Stage, shelf: &Shelf) -> (&'static str, Vec<String>) {
    let own = shelf.generated().filter(|(_, _, stamp)| stamp.stage == stage);
    (stage.name(), own.map(|(_, requirement, _)| requirement.statement().to_string()).collect())
}
