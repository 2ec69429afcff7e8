//! Takes back what rested on a source that was removed or replaced. It needs no model.

use std::collections::{BTreeMap, BTreeSet};

use codelore_pages::Error;
use codelore_pages::page::{
    Articles, Citation, Confidence, Owner, Page, Passage, Provenance, is_cited_as,
};

use super::parts::Document;
use crate::compile::Named;
use crate::compile::draft::Draft;
use crate::compile::run::{Landing, Run};
use crate::deletion::{Cause, Deletion};
use crate::operations::{Revision, Setting};
use crate::sources::{Resolved, Sources};

/// A line that the model did not confirm stays only if the new text has nearly all its words.
const UNCHANGED: f64 = 0.9;

pub(in crate::compile) fn withdraw_removed(
    run: &mut Run<'_>,
    sources: &Sources,
) -> Result<(), Error> {
    let mut remaining = Remaining::new(sources);
    for retired in sources.removed() {
        let revised = remaining.without(&retired.id, &run.articles, &run.today);
        let (named, reopened) =
            (Named::of(Resolved::Retired(retired)), std::mem::take(&mut remaining.reopened));
        let reason = match revised {
            Ok(draft) => {
                match run.land(
                    draft,
                    sources,
                    Sources::settle(run.wiki, &[], &[retired], &reopened)?,
                )? {
                    Landing::Done => None,
                    Landing::Outdated => Some("its articles changed meanwhile".to_owned()),
                }
            }
            Err(reason) => Some(reason),
        };
        match reason {
            None => run.report.withdrawn.push(named),
            Some(reason) => run.report.skipped.push((named, reason)),
        }
    }
    Ok(())
}

/// The lines that [`withdraw_removed`] would take out.
pub(super) fn lines_to_withdraw(sources: &Sources, articles: &Articles) -> Vec<Deletion> {
    let (mut remaining, mut left, mut deleted) =
        (Remaining::new(sources), articles.clone(), Vec::new());
    for retired in sources.removed() {
        let Ok(draft) = remaining.without(&retired.id, &left, "") else { continue };
        deleted.extend(draft.deletions());
        draft.base.iter().for_each(|old| drop(left.remove(&old.slug)));
        draft.articles.iter().for_each(|new| left.insert(new.clone()));
    }
    deleted
}

/// Leaves no line of a model's resting on the document's earlier texts, among those that are due.
/// `doubted` has the texts of those that the model has not confirmed.
/// It gives the sources to compile again.
pub(super) fn drop_earlier_versions(
    draft: &mut Draft,
    document: &Document<'_>,
    doubted: &BTreeSet<String>,
    is_due: impl Fn(&Passage) -> bool,
    setting: Setting<'_>,
) -> Result<BTreeSet<String>, String> {
    let (mut remaining, source) = (Remaining::new(setting.sources), document.source);
    draft.revise(setting, |article, revision| {
        for (index, passage) in article.passages.iter().enumerate().filter(|it| is_due(it.1)) {
            let Passage { text, kind, provenance, .. } = passage;
            let Some(old) = provenance.sources.iter().find(|it| document.outdates(it)) else {
                continue;
            };
            let holds = || {
                document
                    .support()
                    .judge(text, *kind, article.title(), &[])
                    .is_ok_and(|it| it.closeness >= UNCHANGED)
            };
            let is_doubted = doubted.contains(text);
            if is_doubted && !holds() {
                remaining.uncite(article, index, revision, |it| document.outdates(it));
                continue;
            }
            let mut kept = provenance.clone();
            kept.sources.retain(|it| !source.replaces.iter().any(|id| is_cited_as(id, &it.id)));
            let renewed = Citation { id: source.short_id().to_owned(), confidence: old.confidence };
            kept.absorb(&Provenance { sources: vec![renewed], ..Provenance::default() });
            revision.rewrite(index, text, kept);
        }
    })?;
    Ok(remaining.reopened)
}

/// Judges lines by the sources that they have left.
struct Remaining<'a> {
    sources: &'a Sources,
    documents: BTreeMap<&'a str, Document<'a>>,
    /// The sources that lost a line which they could not bear alone, and may have a word to add.
    reopened: BTreeSet<String>,
}

impl<'a> Remaining<'a> {
    fn new(sources: &'a Sources) -> Remaining<'a> {
        Remaining { sources, documents: BTreeMap::new(), reopened: BTreeSet::new() }
    }

    /// The articles that cite a source, as they are without it.
    fn without(&mut self, source: &str, articles: &Articles, today: &str) -> Result<Draft, String> {
        let is_gone = |citation: &Citation| is_cited_as(source, &citation.id);
        let mut draft = Draft::of(articles.iter().filter(|it| it.citations().any(is_gone)));
        draft.cause = Cause::SourceRemoved;
        draft.revise(Setting { sources: self.sources, today }, |article, revision| {
            (0..article.passages.len())
                .for_each(|index| self.uncite(article, index, revision, is_gone));
        })?;
        Ok(draft)
    }

    fn uncite(
        &mut self,
        article: &Page,
        index: usize,
        revision: &mut Revision<'_>,
        is_gone: impl Fn(&Citation) -> bool,
    ) {
        let passage = &article.passages[index];
        let (gone, left): (Vec<_>, Vec<_>) =
            passage.provenance.sources.iter().cloned().partition(is_gone);
        if gone.is_empty() || passage.owner != Owner::Model {
            return;
        }
        let was_overruled = gone.iter().all(|it| it.confidence == Some(Confidence::Ambiguous));
        // Lore cites sources on headings, where lines of other sources may stand below.
        let stays = !passage.kind.is_statement()
            || !passage.provenance.anchors.is_empty()
            || left.iter().any(|it| was_overruled || self.bears(it, passage, article.title()));
        if stays {
            revision.rewrite(
                index,
                &passage.text,
                Provenance { sources: left, ..passage.provenance.clone() },
            );
        } else {
            revision.remove(index);
            let live = left.iter().filter_map(|it| self.sources.resolve(&it.id));
            self.reopened.extend(live.map(|source| source.id().to_owned()));
        }
    }

    fn bears(&mut self, citation: &Citation, passage: &Passage, title: &str) -> bool {
        let source = match self.sources.resolve(&citation.id) {
            _ if citation.confidence == Some(Confidence::Ambiguous) => return false,
            Some(Resolved::Live(source)) => source,
            // Its own withdrawal will judge the line again.
            Some(Resolved::Retired(_)) => return true,
            None => return false,
        };
        let document = self.documents.entry(&source.id).or_insert_with(|| Document::new(source));
        let verdict = document.support().judge(&passage.text, passage.kind, title, &[]);
        verdict.is_ok_and(|it| {
            it.closeness >= UNCHANGED
                || it.confidence.min(citation.confidence.unwrap_or(Confidence::Inferred))
                    == Confidence::Extracted
        })
    }
}
