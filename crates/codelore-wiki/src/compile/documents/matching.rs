//! The second stage: which articles a source belongs in.

use codelore_llm::{Client, Error, Request, count_tokens, schema};
use codelore_pages::page::{Articles, Page, Slug};
use serde::Deserialize;

use super::excerpt;
use super::parts::Part;
use crate::operations::words::Words;

const PROMPT: &str = include_str!("prompts/match.txt");
pub(super) const MOST_MATCHES: usize = 3;
/// From this many articles up, a search picks the candidates.
const LARGE_WIKI: usize = 200;
const CANDIDATES_IN_A_LARGE_WIKI: usize = 30;
/// More of the articles' text would cost much and tell little, however large the window is.
const MOST_TOKENS: usize = 24_000;

/// The articles that a document may be merged into. The pages of `build` are not among them.
pub(super) struct Candidates<'a> {
    all: Vec<Candidate<'a>>,
}

struct Candidate<'a> {
    article: &'a Page,
    title: Words,
    body: Words,
}

#[derive(Deserialize)]
struct Reply {
    matches: Vec<String>,
}

impl<'a> Candidates<'a> {
    pub(super) fn new(articles: &'a Articles) -> Candidates<'a> {
        let open = articles.iter().filter(|it| !it.is_built() && it.defect.is_none());
        let candidate = |article: &'a Page| {
            let (title, mut body) = (Words::of(article.title()), Words::of(&article.body()));
            body.absorb(&title);
            Candidate { article, title, body }
        };
        Candidates { all: open.map(candidate).collect() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// A part with no concept goes to new articles without being matched.
    pub(super) fn matches(&self, client: &Client, part: &Part<'_>) -> Result<Vec<Slug>, Error> {
        if part.concepts.is_empty() || self.is_empty() {
            return Ok(Vec::new());
        }
        let concepts: String =
            part.concepts.iter().flat_map(|it| [&it.name, " ", &it.description, "\n"]).collect();
        let ranked = self.search(&Words::of(&concepts));
        let ask = || client.typed(&request(client, part, ranked.clone()), |it| check(it, &ranked));
        // A server that finds the prompt too long has thereby lowered the client's limit.
        ask().or_else(|error| {
            if error.kind == codelore_llm::ErrorKind::Overflow { ask() } else { Err(error) }
        })
    }

    /// The candidates by BM25 over which words they have, the best first.
    pub(super) fn search(&self, query: &Words) -> Vec<&'a Page> {
        let count = self.all.len() as f64;
        let usual =
            self.all.iter().map(|it| it.body.stems.len()).sum::<usize>().max(1) as f64 / count;
        // Whole numbers add up alike in whichever order a set gives its stems.
        let mut scores = vec![0_u64; self.all.len()];
        for stem in &query.stems {
            let holders =
                || self.all.iter().enumerate().filter(|it| it.1.body.stems.contains(stem));
            let rarity = codelore_text::words::rarity(holders().count(), self.all.len());
            for (index, it) in holders() {
                let frequency = if it.title.stems.contains(stem) { 4.0 } else { 1.0 };
                let length = 0.25 + 0.75 * it.body.stems.len() as f64 / usual;
                scores[index] += (1e6 * rarity * frequency / (frequency + 1.2 * length)) as u64;
            }
        }
        let mut ranked: Vec<_> = scores.into_iter().zip(&self.all).collect();
        ranked.sort_by_key(|(score, _)| std::cmp::Reverse(*score));
        if ranked.len() >= LARGE_WIKI {
            ranked.truncate(CANDIDATES_IN_A_LARGE_WIKI);
        }
        ranked.into_iter().map(|(_, it)| it.article).collect()
    }
}

pub(super) fn request(client: &Client, part: &Part<'_>, ranked: Vec<&Page>) -> Request {
    let concepts: String =
        part.concepts.iter().map(|it| format!("- {}: {}\n", it.name, it.description)).collect();
    let source = format!("{}<concepts>\n{concepts}</concepts>\n", part.quoted(1));
    let shape = schema::object([("matches", schema::at_most(MOST_MATCHES, schema::string()))]);
    let request = Request::new("match", PROMPT, "").schema(shape);
    let room = client.room(&request).saturating_sub(count_tokens(&source) + 1).min(MOST_TOKENS);
    let sheet = excerpt::fit(ranked, &Words::of(part.text), room, |_| false);
    Request { user: format!("{}\n{source}", sheet.text(|_| None)), ..request }
}

fn check(reply: Reply, ranked: &[&Page]) -> Result<Vec<Slug>, String> {
    let mut slugs = Vec::new();
    for name in reply.matches {
        let (exact, loose) =
            (name.trim_end_matches(".md"), Slug::new(name.trim_end_matches(".md")));
        let found = ranked.iter().find(|it| it.slug.as_str() == exact);
        let found = found.or_else(|| {
            ranked.iter().find(|it| [it.slug.as_str(), it.title()].map(Slug::new).contains(&loose))
        });
        let found = found.ok_or(format!("{name:?} is not the slug of an article that was shown; if none fits, give an empty list"))?;
        if slugs.len() < MOST_MATCHES && !slugs.contains(&found.slug) {
            slugs.push(found.slug.clone());
        }
    }
    Ok(slugs)
}
