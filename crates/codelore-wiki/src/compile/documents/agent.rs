//! The pieces of work about documents that an agent can take on: a part of a source each.
//!
//! Each part lands by itself, and the source counts as compiled with its last.

use std::collections::BTreeSet;

use codelore_pages::Wiki;
use codelore_pages::page::{Articles, Owner, Page, Passage, is_cited_as};
use codelore_text::secrets;

use super::grounds::Shown;
use super::matching::{Candidates, MOST_MATCHES};
use super::parts::Document;
use super::{excerpt, withdrawal, writing};
use crate::compile::draft::Draft;
use crate::compile::work::{Accepted, Piece, Refusal, Task, check_locks, whole};
use crate::operations::words::Words;
use crate::operations::{Plan, Setting, Sheet};
use crate::sources::{Sources, State};

const PART_TOKENS: usize = 3000;
const ARTICLE_TOKENS: usize = 4000;

pub(in crate::compile) fn pending(sources: &Sources) -> Vec<(Task, String)> {
    let tasks = sources.pending().map(|source| {
        let about = format!("merge the document {:?}", secrets::mask(&source.title));
        (Task::Source(source.short_id().to_owned(), 1), about)
    });
    tasks.collect()
}

pub(in crate::compile) fn with_piece<T>(
    wiki: &Wiki,
    id: &str,
    number: usize,
    articles: &Articles,
    setting: Setting<'_>,
    work: impl FnOnce(Piece<'_>) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    let source = setting.sources.live.iter().find(|it| is_cited_as(&it.id, id));
    let source = source.ok_or(Refusal::NoSuchWork(format!("there is no source {id}")))?;
    let document = &Document::new(source);
    let mut parts = document.parts(PART_TOKENS);
    parts.extend(parts.is_empty().then(|| document.whole()));
    let part = parts.get(number - 1);
    let part = part.ok_or(Refusal::NoSuchWork(format!("{id} has {} parts", parts.len())))?;
    let (words, is_last) =
        (parts.iter().map(|it| Words::of(it.text)).collect::<Vec<_>>(), number == parts.len());

    // A line of an earlier version is settled with the part that comes closest to it.
    let is_due = |line: &Passage| {
        let closeness = |&index: &usize| Words::of(&line.text).share_in(&[&words[index]]);
        let closest = || (0..words.len()).max_by(|a, b| closeness(a).total_cmp(&closeness(b)));
        line.owner == Owner::Model
            && line.provenance.sources.iter().any(|it| document.outdates(it))
            && (closest() == Some(number - 1) || is_last && source.state != State::Edited)
    };
    let sound = articles.iter().filter(|it| it.defect.is_none());
    let mut shown: Vec<&Page> = sound.filter(|it| it.passages.iter().any(is_due)).collect();
    let mut nearest = Candidates::new(articles).search(&words[number - 1]);
    nearest.truncate(MOST_MATCHES);
    nearest.retain(|it| shown.iter().all(|other| other.slug != it.slug));
    shown.extend(nearest);

    let mut draft = Draft::of(shown.iter().copied());
    let lines = shown.iter().flat_map(|article| &article.passages);
    let mut doubted: BTreeSet<String> =
        lines.filter(|it| is_due(it)).map(|it| it.text.clone()).collect();
    let sheet = excerpt::fit(shown, &words[number - 1], ARTICLE_TOKENS, is_due);
    let is_about_code = |it: &Passage| !it.provenance.anchors.is_empty() && !is_due(it);
    let titles = writing::titles_to_link(articles, std::slice::from_ref(part)).join("\n");
    let material = format!(
        "<titles>\n{titles}\n</titles>\n{}{}{}",
        sheet.text(|it| Sheet::locked(it)
            .or(is_about_code(it).then_some("locked"))
            .or(is_due(it).then_some("recheck"))),
        part.changes(PART_TOKENS / 3),
        part.quoted(1)
    );
    work(Piece::new(material, |operations| {
        let plan = Plan::check(&sheet, &operations, &Shown(vec![document]));
        let outcome = whole(plan.and_then(|it| it.apply(setting)))?;
        doubted.retain(|text| !outcome.confirmed.contains(text));
        draft.absorb(outcome, setting);
        check_locks(&draft, is_about_code)?;
        let reopened =
            withdrawal::drop_earlier_versions(&mut draft, document, &doubted, is_due, setting)
                .map_err(Refusal::Rejected)?;
        let compiled = if is_last { vec![source] } else { Vec::new() };
        let sequel = (!is_last).then(|| Task::Source(source.short_id().to_owned(), number + 1));
        Ok(Accepted { draft, changes: Sources::settle(wiki, &compiled, &[], &reopened)?, sequel })
    }))
}
