//! Gives lines new anchors. Their text, and so their owner, stays as it is.

use codelore_lang::paths;

use super::{AnchorChecker, State, Verdict};
use crate::anchor::Anchor;
use crate::page::{Owner, Page, Passage, render};
use crate::text_sum;

/// The page with what still holds in its newest form, if that changes anything.
pub(super) fn upgraded(checker: &AnchorChecker<'_>, page: &Page) -> Option<String> {
    rewritten(page, |passage, _, field| newest_form(checker, passage, field))
}

fn newest_form(checker: &AnchorChecker<'_>, passage: &Passage, field: &str) -> Option<String> {
    match field.strip_prefix("sum:") {
        Some(sum) if passage.owner != Owner::Person && passage.sum.as_deref() == Some(sum) => {
            Some(format!("sum:{}", text_sum(&passage.text)))
        }
        _ => Some(
            checker.in_newest_version(&Anchor::parse(stored_anchor(passage, field)?))?.to_string(),
        ),
    }
}

/// The same, with each of a model's lines following the code that only moved.
pub fn refreshed(checker: &AnchorChecker<'_>, page: &Page) -> Option<String> {
    rewritten(page, |passage, _, field| {
        newest_form(checker, passage, field).or_else(|| after_move(checker, passage, field))
    })
}

fn after_move(checker: &AnchorChecker<'_>, passage: &Passage, field: &str) -> Option<String> {
    let anchor =
        Anchor::parse(stored_anchor(passage, field).filter(|_| passage.owner == Owner::Model)?);
    let now = checker.verdict(&anchor).filter(|verdict| verdict.state == State::Moved)?.now?;
    // A line that names the old file is now wrong, and needs the model.
    let name = paths::file_name(&anchor.target.path);
    let is_outdated = passage.text.contains(&anchor.target.path)
        || passage.text.contains(name) && name != paths::file_name(&now.target.path);
    (!is_outdated).then(|| now.to_string())
}

/// The page with the anchors on the chosen lines resting on the code as it is now, if any is
/// stale. An anchor whose code is gone is dropped.
pub(super) fn accept(
    checker: &AnchorChecker<'_>,
    page: &Page,
    is_chosen: impl Fn(&Passage, usize) -> bool,
) -> Option<String> {
    rewritten(page, |passage, line, field| {
        let stored = stored_anchor(passage, field).filter(|_| is_chosen(passage, line))?;
        let anchor = Anchor::parse(Some(stored).filter(|stored| Anchor::is_readable(stored))?);
        match checker.verdict(&anchor) {
            None => checker.in_newest_version(&anchor).map(|newest| newest.to_string()),
            Some(Verdict { state: State::Unknown, .. }) => None,
            Some(verdict) => Some(verdict.now.map(|now| now.to_string()).unwrap_or_default()),
        }
    })
}

fn stored_anchor<'a>(passage: &Passage, field: &'a str) -> Option<&'a str> {
    field
        .strip_prefix("code:")
        .filter(|stored| passage.provenance.anchors.iter().any(|anchor| anchor == stored))
}

/// `replace` is as for [`Passage::with_fields`].
fn rewritten(
    page: &Page,
    replace: impl Fn(&Passage, usize, &str) -> Option<String>,
) -> Option<String> {
    let mut passages = None;
    for (index, passage) in page.passages.iter().enumerate().filter(|_| page.defect.is_none()) {
        let raw = passage.with_fields(|line, field| replace(passage, line, field));
        if raw != passage.raw {
            passages.get_or_insert_with(|| page.passages.clone())[index].raw = raw;
        }
    }
    passages.map(|passages| render(&passages))
}
