//! Applies a stage's results to the specs. What a person wrote, changed or deleted stays so.

use std::collections::BTreeSet;

use codelore_lang::FileId;
use codelore_pages::drift::State;
use codelore_wiki::deletion::{Cause, Deletion};

use super::ask::Harvest;
use super::draft::Draft;
use super::wording::code;
use super::work::Work;
use super::{Desk, Report, frame};
use crate::Stage;
use crate::files::{Part, Requirement, Shelf, Spec, Stamp, Standing};

impl Desk<'_> {
    pub(super) fn land(
        &self,
        work: &Work,
        harvests: Vec<Harvest>,
        shelf: &mut Shelf,
        report: &mut Report,
    ) {
        for key in &work.gone {
            let stamp = shelf.generated().map(|it| it.2).find(|it| it.key == *key).cloned();
            let of_index = stamp.filter(|it| it.standing == Standing::FromIndex);
            match of_index.as_ref().and_then(|it| Some((it, self.again_from_index(it)?))) {
                Some((old, new)) => report.repaired += mend(shelf, old, &new).map_or(0, |()| 1),
                None => {
                    report.removed += usize::from(of_index.is_some());
                    report.note_removal(remove(shelf, key, Cause::CodeGone));
                }
            }
        }
        for key in &work.moved {
            report.repaired += self.follow_move(shelf, key).map_or(0, |()| 1);
        }
        work.renamed.iter().for_each(|path| shelf.record.note_read(work.stage, path));
        let (mut read, mut fresh) = (BTreeSet::new(), BTreeSet::new());
        // The files of which the model has no more to say.
        let mut exhausted = BTreeSet::new();
        for (job, harvest) in work.jobs.iter().zip(harvests) {
            report.dropped.extend(harvest.dropped);
            let stale = job.stale.as_ref().and_then(|it| it.stamp.as_ref());
            match (stale, harvest.drafts.first()) {
                (Some(stale), Some(draft)) => {
                    report.repaired += mend(shelf, stale, draft).map_or(0, |()| 1)
                }
                (Some(stale), None) if !harvest.read.is_empty() => {
                    report.note_removal(remove(shelf, &stale.key, Cause::Revised))
                }
                (Some(_), None) => {}
                (None, _) => {
                    let profile = harvest.profile.as_ref();
                    let mut adds_declared = false;
                    for draft in &harvest.drafts {
                        let key = self.put(shelf, draft, profile);
                        let is_asked =
                            |it: &str| job.only.as_ref().is_none_or(|only| only.contains(it));
                        adds_declared |=
                            key.is_some() && draft.stamp.declared().is_some_and(is_asked);
                        fresh.extend(key);
                    }
                    exhausted.extend(job.picks.iter().map(|it| it.file).filter(|_| !adds_declared));
                    read.extend(harvest.read);
                }
            }
        }
        report.written += fresh.len();
        read.iter().for_each(|&file| shelf.record.note_read(work.stage, self.repo.path(file)));
        if self.options.force && !read.is_empty() && work.jobs.iter().all(|it| it.only.is_none()) {
            for key in self.superseded(shelf, work.stage, &read).difference(&fresh) {
                report.note_removal(remove(shelf, key, Cause::Revised));
            }
        }
        if work.stage == Stage::Architecture && self.options.domain.is_none() {
            self.redraw(shelf);
        }
        let was_read = shelf.record.read.get(work.stage.name()).cloned().unwrap_or_default();
        report.written += self.complete(work.stage, shelf, |file| {
            exhausted.contains(&file)
                || !was_read.contains(self.repo.path(file)) && !work.later.contains(&file)
        });
        self.tidy(shelf);
    }

    /// What a review has taken out must still be listed.
    pub(super) fn close_review(&self, shelf: &mut Shelf, report: &mut Report) {
        for stage in Stage::ALL {
            report.written += self.complete(stage, shelf, |_| true);
        }
        self.tidy(shelf);
    }

    fn tidy(&self, shelf: &mut Shelf) {
        // A spec with no requirement is invalid. One that a person has emptied is theirs.
        let (emptied, record) = (shelf.emptied(), &mut shelf.record);
        for path in emptied.iter().filter(|&path| record.specs.remove(path)) {
            shelf.specs.remove(path);
        }
        let declared = shelf.generated().filter_map(|it| it.2.declared().map(str::to_owned));
        let declared: Vec<String> = declared.collect();
        shelf.record.covered.extend(declared);
        let (repo, held_out) = (self.repo, &mut shelf.record.held_out);
        held_out.retain(|path| {
            repo.file_at(path)
                .is_none_or(|it| self.held_out.contains(&it) || repo.source(it).is_none())
        });
        for path in &self.held_out_paths {
            held_out.extend((!held_out.contains(path)).then(|| path.clone()));
        }
    }

    /// Adds a requirement, and gives its key. It takes a forerunner's place when forced, or if that came
    /// from the index alone.
    fn put(&self, shelf: &mut Shelf, draft: &Draft, profile: Option<&Part>) -> Option<String> {
        let Stamp { stage, key, anchors, .. } = &draft.stamp;
        let is_forerunner = |old: &Stamp| {
            let subject = || old.anchors.first().and_then(|it| self.follow(it)).map(|it| it.target);
            // A route that takes any method may have a requirement for each.
            let is_same_declared = old.declared().is_some_and(|key| {
                let own = &old.anchors[0].target;
                draft.stamp.declared() == Some(key)
                    && match old.standing {
                        Standing::FromIndex => own.path == anchors[0].target.path,
                        _ => *own == anchors[0].target && !key.starts_with("route:ANY:"),
                    }
            });
            old.key == *key
                || is_same_declared
                || draft.is_sole
                    && old.stage == *stage
                    && subject().as_ref() == Some(&anchors[0].target)
        };
        let forerunner = shelf.generated().map(|it| it.2).find(|it| is_forerunner(it)).cloned();
        let path = shelf.path_for(*stage, self.domain_of(draft.file));
        if let Some((spec, profile)) = shelf.specs.get_mut(&path).zip(profile) {
            spec.replace_part(profile);
        }
        if let Some(old) = forerunner {
            return ((self.options.force || old.standing == Standing::FromIndex)
                && self.can_judge(&old))
            .then(|| mend(shelf, &old, draft))?
            .map(|()| old.key);
        } else if shelf.record.written.contains(key) || shelf.was_deleted(&path) {
            return None;
        }
        shelf.record.specs.insert(path.clone());
        shelf.record.written.insert(key.clone());
        let spec = shelf
            .specs
            .entry(path)
            .or_insert_with(|| frame::new_spec(self, *stage, draft.file, profile));
        spec.add([(draft.free_name(&mut spec.names_but(None)), &*draft.body, &draft.stamp)]);
        Some(key.clone())
    }

    fn follow_move(&self, shelf: &mut Shelf, key: &str) -> Option<()> {
        let (spec, old) = ours(shelf, key)?;
        let (mut stamp, mut body) = (old.stamp.clone()?, old.body.clone());
        for anchor in &mut stamp.anchors {
            let now = self.follow(anchor)?;
            body = body.replace(&code(&anchor.target.path), &code(&now.target.path));
            *anchor = now;
        }
        spec.replace(&old, &old.name, &body, &stamp);
        Some(())
    }

    /// The keys of a stage's requirements on files that it has just read again.
    fn superseded(&self, shelf: &Shelf, stage: Stage, read: &BTreeSet<FileId>) -> BTreeSet<String> {
        let was_read = |stamp: &Stamp| {
            let file = stamp.anchors.first().and_then(|it| self.repo.file_at(&it.target.path));
            stage.is_global() || file.is_some_and(|file| read.contains(&file))
        };
        let stamps = shelf
            .generated()
            .map(|it| it.2)
            .filter(|it| it.stage == stage && was_read(it) && self.can_judge(it));
        stamps.map(|stamp| stamp.key.clone()).collect()
    }

    /// The diagram is drawn again only once an arrow in it has become false.
    fn redraw(&self, shelf: &mut Shelf) {
        for spec in shelf.specs.values_mut() {
            let Some(old) = spec.part(frame::DIAGRAM) else { continue };
            let verdicts = self.checker.verdicts(old);
            let mildest = verdicts.iter().map(|(_, verdict)| verdict.state).min();
            if mildest.map_or(self.options.force && self.checker.unseen.is_none(), |it| {
                it != State::Unknown
            }) {
                spec.replace_part(&frame::diagram(self));
            }
        }
    }
}

/// The requirement with this key, unless a person has changed it.
pub(super) fn ours<'a>(shelf: &'a mut Shelf, key: &str) -> Option<(&'a mut Spec, Requirement)> {
    let (path, requirement, _) = shelf.generated().find(|it| it.1.is_ours && it.2.key == key)?;
    let (path, requirement) = (path.to_owned(), requirement.clone());
    Some((shelf.specs.get_mut(&path)?, requirement))
}

/// What taking a requirement out would delete of a model's work.
pub(super) fn deletion(shelf: &Shelf, key: &str, cause: Cause) -> Option<Deletion> {
    let mut written = shelf.generated().filter(|it| it.2.standing != Standing::FromIndex);
    let (path, requirement, _) = written.find(|it| it.1.is_ours && it.2.key == key)?;
    let text = requirement.statement().to_owned();
    Some(Deletion { path: path.to_owned(), line: requirement.line, text, cause })
}

pub(super) fn remove(shelf: &mut Shelf, key: &str, cause: Cause) -> Option<Deletion> {
    let deletion = deletion(shelf, key, cause);
    let (spec, old) = ours(shelf, key)?;
    spec.remove(&old);
    shelf.record.written.remove(key);
    old.stamp.as_ref().and_then(Stamp::declared).map(|it| shelf.record.covered.remove(it));
    deletion
}

fn mend(shelf: &mut Shelf, stale: &Stamp, draft: &Draft) -> Option<()> {
    let (spec, old) = ours(shelf, &stale.key)?;
    // OpenSpec's change proposals refer to a requirement by its name.
    let subject = |stamp: &Stamp| stamp.anchors.first().map(|it| it.target.symbol.clone());
    let is_endpoint = stale.stage == Stage::Api && !draft.is_sole;
    let name = match subject(stale) == subject(&draft.stamp) && !is_endpoint {
        true => old.name.clone(),
        false => draft.free_name(&mut spec.names_but(Some(&old))),
    };
    spec.replace(
        &old,
        &name,
        &draft.body,
        &Stamp { key: stale.key.clone(), ..draft.stamp.clone() },
    );
    stale.declared().map(|it| shelf.record.covered.remove(it));
    Some(())
}
