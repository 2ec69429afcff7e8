//! What a run notes of its sources, so that its resumption does not pay for them again. The prompts
//! cannot serve as keys, since they change with each source that lands.

use codelore_llm::Client;
use codelore_pages::page::{Articles, Confidence, Slug};

use super::concepts::Concept;
use super::parts::Part;
use crate::sources::Source;

pub(super) fn note_landed(client: &Client, source: &Source) {
    client.remember(&("landed", &source.id), &true);
}

pub(super) fn has_landed(client: &Client, source: &Source) -> bool {
    client.recall(&("landed", &source.id)).unwrap_or(false)
}

pub(super) fn note_concepts(client: &Client, part: &Part<'_>, concepts: &[Concept]) {
    let fields = concepts
        .iter()
        .map(|concept| (&concept.name, &concept.description, concept.confidence.as_str()));
    client.remember(&key("concepts", part), &fields.collect::<Vec<_>>());
}

pub(super) fn concepts(client: &Client, part: &Part<'_>) -> Option<Vec<Concept>> {
    let fields: Vec<(String, String, String)> = recall(client, "concepts", part)?;
    let concept = |(name, description, confidence): (String, String, String)| {
        Some(Concept { name, description, confidence: Confidence::parse(&confidence)? })
    };
    fields.into_iter().map(concept).collect()
}

pub(super) fn note_matches(client: &Client, part: &Part<'_>, slugs: &[Slug]) {
    client.remember(&key("matches", part), &slugs.iter().map(Slug::as_str).collect::<Vec<_>>());
}

/// Nothing if one of the articles has gone since.
pub(super) fn matches(client: &Client, part: &Part<'_>, articles: &Articles) -> Option<Vec<Slug>> {
    let names: Vec<String> = recall(client, "matches", part)?;
    let slug =
        |name| Slug::of_file(&format!("{name}.md")).filter(|slug| articles.get(slug).is_some());
    names.into_iter().map(slug).collect()
}

/// The titles that a job's prompts first offered for links, so that a job of several calls does not
/// start over when another makes an article.
pub(super) fn steady_titles(client: &Client, parts: &[Part<'_>], now: Vec<String>) -> Vec<String> {
    titles(client, parts).unwrap_or_else(|| {
        parts.iter().take(1).for_each(|first| client.remember(&key("titles", first), &now));
        now
    })
}

pub(super) fn titles(client: &Client, parts: &[Part<'_>]) -> Option<Vec<String>> {
    recall(client, "titles", parts.first()?)
}

/// A source that is due again after it has landed meets other articles.
fn recall<T: serde::de::DeserializeOwned>(
    client: &Client,
    what: &str,
    part: &Part<'_>,
) -> Option<T> {
    client.recall(&key(what, part)).filter(|_| !has_landed(client, part.document.source))
}

fn key<'a>(what: &'a str, part: &'a Part<'_>) -> (&'a str, &'a str, &'a str) {
    (what, &part.document.source.id, part.text)
}
