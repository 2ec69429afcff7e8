//! The second look: a call of its own sees new and mended requirements with just the code that they
//! rest on, and keeps, corrects or deletes each of the model's lines.

use std::collections::BTreeSet;

use codelore_pages::anchor::{Anchor, Basis};
use codelore_wiki::compile::code::exhibit::element;
use codelore_wiki::compile::code::proof::Proof;
use codelore_wiki::compile::code::verdicts::{self, Verdict};
use codelore_wiki::deletion::{Cause, Deletion};
use codelore_wiki::operations::{Operation, Operations};

use super::claims::{self, Claim, Kind};
use super::grounds::{Shown, Subject};
use super::prompt::Prompt;
use super::wording::{inline, normative, sentence};
use super::{Desk, Dropped, Report, landing};
use crate::files::{Requirement, Shelf, Stamp, Standing};
use crate::select::Pick;
use crate::{Error, Progress, Stage};

const MOST_CLAIMS: usize = 40;
const TOKENS_OF_A_VERDICT: usize = 60;

/// A requirement that waits for its review.
pub(super) struct Waiting {
    requirement: Requirement,
    stamp: Stamp,
}

/// What a review made of one.
pub(super) struct Reviewed {
    old: Requirement,
    stamp: Stamp,
    /// None if nothing that is needed is left.
    body: Option<String>,
    deleted: Vec<String>,
    pub(super) dropped: Vec<Dropped>,
}

impl Desk<'_> {
    /// In groups that fit in one call each. A stale requirement waits for its repair first.
    pub(super) fn reviews(&self, shelf: &Shelf) -> Result<Vec<Vec<Waiting>>, Error> {
        let waiting = shelf.generated().filter(|(_, requirement, stamp)| {
            requirement.is_ours
                && stamp.standing == Standing::Unreviewed
                && self.is_in_scope(stamp)
                && stamp.anchors.iter().all(|it| self.checker.verdict(it).is_none())
        });
        // Those about one file share most of their code.
        let mut waiting = Vec::from_iter(waiting);
        waiting.sort_by_key(|it| it.2.anchors.first().map(|it| &it.target));
        let most_claims = MOST_CLAIMS.min(self.client.reply_limit() / TOKENS_OF_A_VERDICT);
        let (mut groups, budget) = (Vec::<Vec<Waiting>>::new(), self.code_budget(Stage::Services)?);
        for (_, requirement, stamp) in waiting {
            let mut group = groups.pop().unwrap_or_default();
            group.push(Waiting { requirement: requirement.clone(), stamp: stamp.clone() });
            let size: usize = self.cited(&group).iter().map(|it| self.size(it)).sum();
            let fits =
                group.len() == 1 || size <= budget * 2 / 3 && claim_count(&group) <= most_claims;
            let overflow = group.split_off(group.len() - usize::from(!fits));
            groups.extend([group, overflow].into_iter().filter(|it| !it.is_empty()));
        }
        Ok(groups)
    }

    fn cited(&self, group: &[Waiting]) -> Vec<Pick> {
        let (mut seen, anchors) = (BTreeSet::new(), group.iter().flat_map(|it| &it.stamp.anchors));
        let hashed =
            anchors.filter(|it| matches!(it.basis, Basis::Hash(..)) && seen.insert(&it.target));
        hashed.filter_map(|it| self.pick_of(it)).collect()
    }

    pub(super) fn review_prompt(&self, group: &[Waiting]) -> Result<Option<Prompt<'_>>, Error> {
        let (mut sheet, mut count) = (String::new(), 0);
        for Waiting { requirement, .. } in group {
            let mut text = String::new();
            for (line, claim) in
                claims::lines(&requirement.body).iter().filter(|it| !it.0.is_empty())
            {
                count += usize::from(claim.is_some());
                text +=
                    &claim.as_ref().map_or(line.to_string(), |_| verdicts::to_check(count, line));
                text.push('\n');
            }
            sheet += &element("article", &format!(" title={:?}", requirement.name), &text);
        }
        let (picks, note) = (self.cited(group), include_str!("prompts/review.txt"));
        let needed = self.room_for(&picks);
        self.fitted(&picks, needed.min(self.code_budget(Stage::Services)?), |exhibit, _| {
            let code = element("code", "", &exhibit.text);
            Some((verdicts::request(format!("{sheet}{code}{note}"), count), String::new()))
        })
    }

    /// What each group came to. The calls go on after a failure, so that the others can land.
    pub(super) fn review_all(&self, groups: &[Vec<Waiting>]) -> (Vec<Reviewed>, Result<(), Error>) {
        let show = |done| {
            (self.project.observer)(Progress::Calls { step: "review", done, total: groups.len() })
        };
        let ask = |group: &Vec<Waiting>| {
            let Some(prompt) = self.review_prompt(group)? else { return Ok(Vec::new()) };
            let judge = |reply: Operations| self.judge(group, &prompt, &reply.operations);
            Ok(self.client.typed(&prompt.request, judge)?)
        };
        let (mut reviewed, mut failure, mut done) = (Vec::new(), None, 0);
        show(done);
        let outcome = self.client.each_in_order(groups, ask, |_, result: Result<_, Error>| {
            match result {
                Ok(more) => reviewed.extend(more),
                Err(error) => _ = failure.get_or_insert(error),
            }
            done += 1;
            show(done);
            Ok(())
        });
        (reviewed, failure.map_or(outcome, Err))
    }

    /// A correction that fails the checks counts as a deletion, since the old line is known to be wrong.
    pub(super) fn judge(
        &self,
        group: &[Waiting],
        prompt: &Prompt<'_>,
        operations: &[Operation],
    ) -> Result<Vec<Reviewed>, String> {
        let shown = self.shown(&prompt.exhibit, &prompt.files, Proof::new(&prompt.exhibit, &[]));
        let mut verdicts = verdicts::read(operations, claim_count(group))?.into_iter();
        let mut review = |Waiting { requirement, stamp }: &Waiting| {
            let (mut subject, mut deleted, mut dropped) =
                (subject_of(&shown, &stamp.anchors), Vec::new(), Vec::new());
            let body = claims::revised(&requirement.body, |claim| {
                let text = match verdicts.next() {
                    Some(Verdict::Replace(text)) => corrected(subject.as_mut(), claim, &text)
                        .map_err(|reason| dropped.push(Dropped::new(stamp.stage, &text, &reason)))
                        .ok(),
                    Some(Verdict::Delete) => None,
                    _ => Some(claim.text.to_owned()),
                };
                deleted.extend(text.is_none().then(|| claim.text.to_owned()));
                text
            });
            let anchors = subject.map_or(stamp.anchors.clone(), |it| it.anchors);
            let stamp = Stamp { anchors, standing: Standing::Reviewed, ..stamp.clone() };
            Reviewed { old: requirement.clone(), stamp, body, deleted, dropped }
        };
        Ok(group.iter().map(&mut review).collect())
    }

    pub(super) fn land_reviewed(&self, all: Vec<Reviewed>, shelf: &mut Shelf, report: &mut Report) {
        for Reviewed { old, stamp, body, deleted, dropped } in all {
            report.dropped.extend(dropped);
            let whole = landing::deletion(shelf, &stamp.key, Cause::Revised);
            let Some((spec, now)) =
                landing::ours(shelf, &stamp.key).filter(|it| it.1.body == old.body)
            else {
                continue;
            };
            match body {
                Some(body) => {
                    spec.replace(&now, &now.name, &body, &stamp);
                    let line = |text| Some(Deletion { text, ..whole.clone()? });
                    report.deleted.extend(deleted.into_iter().filter_map(line));
                }
                None => report.note_removal(landing::remove(shelf, &stamp.key, Cause::Revised)),
            }
        }
    }
}

fn claim_count(group: &[Waiting]) -> usize {
    let lines = group.iter().flat_map(|it| claims::lines(&it.requirement.body));
    lines.filter(|it| it.1.is_some()).count()
}

fn subject_of<'a>(shown: &'a Shown<'a>, anchors: &[Anchor]) -> Option<Subject<'a>> {
    let target = &anchors.first()?.target;
    let cited = if target.symbol.is_some() { target.to_string() } else { target.path.clone() };
    Some(Subject { anchors: anchors.to_vec(), ..shown.subject(&cited)? })
}

fn corrected(
    subject: Option<&mut Subject<'_>>,
    claim: &Claim<'_>,
    text: &str,
) -> Result<String, String> {
    let subject = subject.ok_or("its code was not shown")?;
    let start =
        claim.start.trim_start_matches(|it: char| it.is_ascii_digit() || "-. ".contains(it));
    let text = text.strip_prefix(start).unwrap_or(text);
    match claim.kind {
        Kind::Statement => {
            let statement = normative(text).ok_or("its statement has no SHALL")?;
            subject.check(&statement).map(|()| sentence(&statement))
        }
        Kind::Outcome => subject.shown.check_example(text).map(|()| inline(text)),
        Kind::Sentence => subject.check(text).map(|()| sentence(text)),
        Kind::Meaning => subject.check(text).map(|()| inline(text)),
    }
}
