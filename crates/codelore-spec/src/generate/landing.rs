//! Applies a stage's results to the specs. What a person wrote, changed or deleted stays so.

use std::collections::BTreeSet;

use codelore_lang::FileId;
use codelore_pages::drift::State;
use codelore_wiki::deletion::{Cause, Deletion};

use super::ask::Harvest;
use super::draft::Draft;
use super::wording::{code, title};
use super::work::Work;
use super::{Desk, Report, frame};
use crate::Stage;
use crate::files::{Part, Requirement, Shelf, Spec, Stamp};

impl Desk<'_> {
    pub(super) fn land(
        &self,
        work: &Work,
        harvests: Vec<Harvest>,
        shelf: &mut Shelf,
        report: &mut Report,
    ) {
        let before = report.deleted.len();
        for key in &work.gone {
            report.deleted.extend(remove(shelf, key, Cause::CodeGone));
        }
        for key in &work.moved {
            report.repaired += self.follow_move(shelf, key).map_or(0, |()| 1);
        }
        work.renamed.iter().for_each(|path| shelf.record.note_read(work.stage, path));
        let (mut read, mut fresh) = (BTreeSet::new(), BTreeSet::new());
        for (job, harvest) in work.jobs.iter().zip(harvests) {
            report.dropped.extend(harvest.dropped);
            let stale = job.stale.as_ref().and_then(|it| it.stamp.as_ref());
            match (stale, harvest.drafts.first()) {
                (Some(stale), Some(draft)) => {
                    report.repaired += mend(shelf, stale, draft).map_or(0, |()| 1)
                }
                (Some(stale), None) if !harvest.read.is_empty() => {
                    report.deleted.extend(remove(shelf, &stale.key, Cause::Revised))
                }
                (Some(_), None) => {}
                (None, _) => {
                    let profile = harvest.profile.as_ref();
                    let keys = harvest.drafts.iter().filter_map(|it| self.put(shelf, it, profile));
                    fresh.extend(keys);
                    read.extend(harvest.read);
                }
            }
        }
        report.written += fresh.len();
        read.iter().for_each(|&file| shelf.record.note_read(work.stage, self.repo.path(file)));
        if self.options.force && !read.is_empty() {
            for key in self.superseded(shelf, work.stage, &read).difference(&fresh) {
                report.deleted.extend(remove(shelf, key, Cause::Revised));
            }
        }
        if work.stage == Stage::Architecture && self.options.domain.is_none() {
            self.redraw(shelf);
        }
        if report.deleted.len() > before {
            // A spec with no requirement is invalid.
            for (path, _) in shelf
                .specs
                .extract_if(.., |path, it| it.is_husk() && shelf.record.specs.contains(path))
                .collect::<Vec<_>>()
            {
                shelf.record.specs.remove(&path);
            }
        }
        for path in &self.held_out_paths {
            let held_out = &mut shelf.record.held_out;
            held_out.extend((!held_out.contains(path)).then(|| path.clone()));
        }
    }

    /// Adds a requirement or, when forced, puts it in its forerunner's place. Gives its key.
    fn put(&self, shelf: &mut Shelf, draft: &Draft, profile: Option<&Part>) -> Option<String> {
        let Stamp { stage, key, anchors } = &draft.stamp;
        let is_forerunner = |old: &Stamp| {
            let subject = || old.anchors.first().and_then(|it| self.follow(it)).map(|it| it.target);
            old.key == *key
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
            return (self.options.force && self.can_judge(&old))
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
        spec.add(&free_name(spec, draft, None), &draft.body, &draft.stamp);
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
fn ours<'a>(shelf: &'a mut Shelf, key: &str) -> Option<(&'a mut Spec, Requirement)> {
    let (path, requirement, _) = shelf.generated().find(|it| it.1.is_ours && it.2.key == key)?;
    let (path, requirement) = (path.to_owned(), requirement.clone());
    Some((shelf.specs.get_mut(&path)?, requirement))
}

/// What taking a requirement out would delete.
pub(super) fn deletion(shelf: &Shelf, key: &str, cause: Cause) -> Option<Deletion> {
    let (path, requirement, _) = shelf.generated().find(|it| it.1.is_ours && it.2.key == key)?;
    let text = requirement.statement().to_owned();
    Some(Deletion { path: path.to_owned(), line: requirement.line, text, cause })
}

fn remove(shelf: &mut Shelf, key: &str, cause: Cause) -> Option<Deletion> {
    let deletion = deletion(shelf, key, cause);
    let (spec, old) = ours(shelf, key)?;
    spec.remove(&old);
    shelf.record.written.remove(key);
    deletion
}

fn mend(shelf: &mut Shelf, stale: &Stamp, draft: &Draft) -> Option<()> {
    let (spec, old) = ours(shelf, &stale.key)?;
    // OpenSpec's change proposals refer to a requirement by its name.
    let subject = |stamp: &Stamp| stamp.anchors.first().map(|it| it.target.symbol.clone());
    let is_endpoint = stale.stage == Stage::Api && !draft.is_sole;
    let name = match subject(stale) == subject(&draft.stamp) && !is_endpoint {
        true => old.name.clone(),
        false => free_name(spec, draft, Some(&old)),
    };
    spec.replace(
        &old,
        &name,
        &draft.body,
        &Stamp { key: stale.key.clone(), ..draft.stamp.clone() },
    );
    Some(())
}

/// The validator refuses two requirements of one name.
fn free_name(spec: &Spec, draft: &Draft, replaced: Option<&Requirement>) -> String {
    let others = || spec.requirements().iter().filter(|it| Some(*it) != replaced);
    let Draft { name, label, .. } = draft;
    let told_apart = Some(title(label)).filter(|it| it != name).map(|it| format!("{name} ({it})"));
    let numbered = (2..).map(|number: usize| format!("{name} ({number})"));
    let mut names = [name.clone()].into_iter().chain(told_apart).chain(numbered);
    names.find(|name| others().all(|it| !it.name.eq_ignore_ascii_case(name))).unwrap_or_default()
}
