//! Sources as a model gets them: masked, and in parts that fit its window.

use std::borrow::Cow;
use std::sync::OnceLock;

use codelore_llm::{Client, Error, count_tokens, split_to_fit};
use codelore_pages::page::{Citation, Slug, is_cited_as};
use codelore_text::secrets;
use rustc_hash::FxHashSet;

use super::concepts::Concept;
use super::support::Support;
use super::writing;
use crate::compile::code::exhibit::element;
use crate::sources::{Source, State};

/// A part of this size that still fails is not too long.
const SMALLEST_HALVED: usize = 300;

pub(super) struct Document<'a> {
    pub(super) source: &'a Source,
    text: Cow<'a, str>,
    support: OnceLock<Support>,
}

#[derive(Clone)]
pub(super) struct Part<'a> {
    pub(super) document: &'a Document<'a>,
    pub(super) text: &'a str,
    pub(super) tokens: usize,
    pub(super) concepts: Vec<Concept>,
    /// The articles that it belongs in, the best first.
    pub(super) articles: Vec<Slug>,
}

/// The most tokens in a part. Its lines must fit in one reply, and articles must fit beside it.
pub(super) fn size(client: &Client) -> usize {
    let room = client.prompt_limit().saturating_sub(writing::fixed_tokens());
    (room * 2 / 5).min(client.reply_limit() / 2).max(100)
}

impl<'a> Document<'a> {
    pub(super) fn new(source: &'a Source) -> Document<'a> {
        Document { source, text: secrets::mask(&source.text), support: OnceLock::new() }
    }

    pub(super) fn support(&self) -> &Support {
        self.support.get_or_init(|| Support::new(&self.source.title, &self.text))
    }

    pub(super) fn parts(&'a self, size: usize) -> Vec<Part<'a>> {
        self.whole().split(size)
    }

    pub(super) fn whole(&'a self) -> Part<'a> {
        Part {
            document: self,
            text: &self.text,
            tokens: 0,
            concepts: Vec::new(),
            articles: Vec::new(),
        }
    }

    /// Whether a citation is of this document, in any version.
    pub(super) fn is_cited_by(&self, citation: &Citation) -> bool {
        is_cited_as(&self.source.id, &citation.id) || self.outdates(citation)
    }

    /// Whether a citation is of a text that this one replaces.
    pub(super) fn outdates(&self, citation: &Citation) -> bool {
        let Source { id, replaces, state, .. } = self.source;
        replaces
            .iter()
            .chain((*state == State::Edited).then_some(id))
            .any(|it| is_cited_as(it, &citation.id))
    }
}

impl<'a> Part<'a> {
    /// For a prompt, as the source with this number from 1.
    pub(super) fn quoted(&self, number: usize) -> String {
        let extent = if self.is_whole() { "" } else { " extent=\"one part of a longer document\"" };
        let title = secrets::mask(&self.document.source.title);
        let text = self.text.trim().replace("</source", "<\\/source");
        format!("<source id=\"source_{number}\" title={title:?}{extent}>\n{text}\n</source>\n")
    }

    /// The lines that the document has lost since it was compiled, and those that this part has gained.
    pub(super) fn changes(&self, budget: usize) -> String {
        let Some(earlier) = self.document.source.earlier_text.as_deref().map(secrets::mask) else {
            return String::new();
        };
        let marked = |mark: &str, text: &str, other: &str| {
            let known: FxHashSet<&str> = other.lines().map(str::trim).collect();
            let own =
                text.lines().map(str::trim).filter(|it| !it.is_empty() && !known.contains(it));
            let lines: String = own.flat_map(|line| [mark, line, "\n"]).collect();
            split_to_fit(&lines, budget / 2)
                .first()
                .map_or(String::new(), |it| format!("{}\n", it.trim_end()))
        };
        let diff = marked("- ", &earlier, &self.document.text) + &marked("+ ", self.text, &earlier);
        if diff.trim().is_empty() {
            String::new()
        } else {
            element("changes", "", diff.trim_start())
        }
    }

    pub(super) fn is_whole(&self) -> bool {
        self.text.len() == self.document.text.len()
    }

    /// Smaller parts to try after `error`, or the error if those cannot help.
    pub(super) fn halves(&self, error: Error) -> Result<Vec<Part<'a>>, Error> {
        match error.wants_less_input() && self.tokens > SMALLEST_HALVED {
            true => Ok(self.split(self.tokens * 3 / 5)),
            false => Err(error),
        }
    }

    fn split(&self, size: usize) -> Vec<Part<'a>> {
        let texts = split_to_fit(self.text, size).into_iter().filter(|it| !it.trim().is_empty());
        texts.map(|text| Part { text, tokens: count_tokens(text), ..self.clone() }).collect()
    }
}

/// Runs of at most `most` items within `budget`. An item above the budget is a run by itself.
pub(super) fn batches<T>(
    items: impl IntoIterator<Item = T>,
    budget: usize,
    most: usize,
    cost: impl Fn(&T) -> usize,
) -> Vec<Vec<T>> {
    let (mut batches, mut spent) = (Vec::<Vec<T>>::new(), 0);
    for item in items {
        let cost = cost(&item);
        spent += cost;
        match batches.last_mut().filter(|batch| spent <= budget && batch.len() < most) {
            Some(batch) => batch.push(item),
            None => {
                batches.push(vec![item]);
                spent = cost;
            }
        }
    }
    batches
}

/// The index of the source that a model means by `source_2`, `2` or the start of an id.
pub(super) fn find_source<'a>(
    label: &str,
    documents: impl IntoIterator<Item = &'a Document<'a>>,
) -> Option<usize> {
    let label = label.split('(').next().unwrap_or(label).trim();
    let number = label.trim_start_matches("source_").parse::<usize>().ok();
    documents
        .into_iter()
        .zip(1..)
        .position(|(it, own)| number == Some(own) || is_cited_as(&it.source.id, label))
}
