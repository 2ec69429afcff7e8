//! The writing that lands as one transaction: all of one source, or several short new ones.

use std::collections::BTreeSet;

use codelore_llm::{Client, Error, ErrorKind};
use codelore_pages::page::{Articles, Owner, Page, Passage, Slug};

use super::matching::MOST_MATCHES;
use super::parts::{self, Document, Part};
use super::writing::{self, Writer};
use super::{resumption, withdrawal};
use crate::compile::draft::Draft;
use crate::operations::Setting;
use crate::operations::words::Words;

const MOST_SOURCES_IN_A_BATCH: usize = 16;
/// For a source's tags and concepts in a prompt.
const FRAME_TOKENS: usize = 60;

#[derive(Clone)]
pub(super) enum Job<'a> {
    /// A source that changes articles or has several parts, which are written in turn.
    Merge(&'a Document<'a>, Vec<Part<'a>>),
    /// Whole sources that belong in no article yet.
    Create(Vec<Part<'a>>),
}

/// What a job needs of the wiki, so that it can run while others land.
pub(super) struct Start {
    draft: Draft,
    titles: Vec<String>,
}

pub(super) struct Done {
    pub(super) draft: Draft,
    /// The ids of other sources that must be compiled again.
    pub(super) reopened: BTreeSet<String>,
}

type Results<'a> = Vec<(Vec<&'a Document<'a>>, Result<Done, Error>)>;

impl<'a> Job<'a> {
    pub(super) fn plan(
        documents: Vec<&'a Document<'a>>,
        mut parts: Vec<Part<'a>>,
        articles: &Articles,
        size: usize,
    ) -> Vec<Job<'a>> {
        let (mut jobs, mut unmatched) = (Vec::new(), Vec::new());
        for document in documents {
            let mut own: Vec<_> =
                parts.extract_if(.., |it| it.document.source.id == document.source.id).collect();
            add_citing_articles(document, &mut own, articles);
            match &own[..] {
                [only] if only.articles.is_empty() && !document.has_lines_in(articles) => {
                    unmatched.append(&mut own)
                }
                _ => jobs.push(Job::Merge(document, own)),
            }
        }
        let batches =
            parts::batches(unmatched, size, MOST_SOURCES_IN_A_BATCH, |it| it.tokens + FRAME_TOKENS);
        jobs.into_iter().chain(batches.into_iter().map(Job::Create)).collect()
    }

    /// The articles that it means to change.
    pub(super) fn articles(&self) -> BTreeSet<Slug> {
        self.parts().iter().flat_map(|part| part.articles.iter().cloned()).collect()
    }

    pub(super) fn parts(&self) -> &[Part<'a>] {
        let (Job::Merge(_, parts) | Job::Create(parts)) = self;
        parts
    }

    pub(super) fn begin(&self, client: &Client, articles: &Articles) -> Start {
        let matched = self.articles();
        let is_touched = |it: &&Page| match self {
            Job::Merge(document, _) => {
                matched.contains(&it.slug) || it.citations().any(|it| document.outdates(it))
            }
            Job::Create(_) => false,
        };
        let titles = writing::titles_to_link(articles, self.parts());
        Start {
            draft: Draft::of(articles.iter().filter(is_touched)),
            titles: resumption::steady_titles(client, self.parts(), titles),
        }
    }

    pub(super) fn run(&self, client: &Client, start: &Start, setting: Setting<'_>) -> Results<'a> {
        let writer = Writer { client, setting, titles: &start.titles };
        match self {
            Job::Merge(document, parts) => {
                vec![(vec![*document], merge(&writer, document, parts, start.draft.clone()))]
            }
            Job::Create(parts) => create(&writer, parts),
        }
    }
}

impl Document<'_> {
    fn has_lines_in(&self, articles: &Articles) -> bool {
        articles.iter().flat_map(Page::citations).any(|it| self.is_cited_by(it))
    }
}

/// A batch that fails is split, so that one source cannot sink others.
fn create<'a>(writer: &Writer<'_>, parts: &[Part<'a>]) -> Results<'a> {
    if let [part] = parts {
        return vec![(vec![part.document], merge(writer, part.document, parts, Draft::default()))];
    }
    match writer.create(parts) {
        Err(error) if !error.is_fatal() => {
            parts.chunks(parts.len().div_ceil(2)).flat_map(|it| create(writer, it)).collect()
        }
        result => {
            let done = result.map(|outcome| {
                let mut draft = Draft::default();
                draft.absorb(outcome, writer.setting);
                Done { draft, reopened: BTreeSet::new() }
            });
            vec![(parts.iter().map(|part| part.document).collect(), done)]
        }
    }
}

fn merge(
    writer: &Writer<'_>,
    document: &Document<'_>,
    parts: &[Part<'_>],
    mut draft: Draft,
) -> Result<Done, Error> {
    let invalid = |message| Error { kind: ErrorKind::Invalid, message };
    if let Some((article, defect)) =
        draft.base.iter().find_map(|it| Some((it, it.defect.as_ref()?)))
    {
        return Err(invalid(format!("{} must change, but {defect}", article.path())));
    }
    let is_doubted = |it: &&Passage| it.provenance.sources.iter().any(|it| document.outdates(it));
    let lines = draft.base.iter().flat_map(|article| &article.passages);
    let mut doubted: BTreeSet<String> =
        lines.filter(is_doubted).map(|it| it.text.clone()).collect();
    let mut waiting: Vec<Part<'_>> = parts.iter().rev().cloned().collect();
    while let Some(part) = waiting.pop() {
        let articles = articles_for(&part, &draft);
        let written = match articles.is_empty() {
            true => writer.create(std::slice::from_ref(&part)),
            false => writer.edit(&part, articles, &doubted),
        };
        match written {
            Ok(outcome) => {
                doubted.retain(|text| !outcome.confirmed.contains(text));
                draft.absorb(outcome, writer.setting);
            }
            Err(error) => waiting.extend(part.halves(error)?.into_iter().rev()),
        }
    }
    let reopened =
        withdrawal::drop_earlier_versions(&mut draft, document, &doubted, |_| true, writer.setting)
            .map_err(invalid)?;
    Ok(Done { draft, reopened })
}

/// The matched articles, and those that earlier parts made and whose subject this one names.
fn articles_for<'a>(part: &Part<'_>, draft: &'a Draft) -> Vec<&'a Page> {
    let words = Words::of(part.text);
    let made = draft.created().filter(|it| Words::of(it.title()).share_in(&[&words]) >= 1.0);
    part.articles
        .iter()
        .filter_map(|slug| draft.articles.get(slug))
        .chain(made.take(MOST_MATCHES))
        .collect()
}

/// Each line that rests on the document is shown with the part that comes closest to it.
fn add_citing_articles(document: &Document<'_>, parts: &mut [Part<'_>], articles: &Articles) {
    let words: Vec<Words> = parts.iter().map(|part| Words::of(part.text)).collect();
    for article in articles.iter().filter(|it| it.defect.is_none()) {
        let cites = |it: &&Passage| {
            it.owner == Owner::Model
                && it.provenance.sources.iter().any(|it| document.is_cited_by(it))
        };
        for line in article.passages.iter().filter(cites).map(|it| Words::of(&it.text)) {
            let scored =
                parts.iter_mut().zip(&words).map(|(part, words)| (line.share_in(&[words]), part));
            if let Some((_, part)) = scored.max_by(|a, b| a.0.total_cmp(&b.0))
                && !part.articles.contains(&article.slug)
            {
                part.articles.push(article.slug.clone());
            }
        }
    }
}
