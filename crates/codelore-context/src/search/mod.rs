//! Finds the lines that fit some words, in code, documents and our own pages.
//!
//! The index ranks whole files. The best of them are then read, to rank their passages.

pub(crate) mod passages;
pub(crate) mod query;

use std::borrow::Cow;

use codelore_index::text::{Document, TextIndex};
use codelore_index::{Error, Repo};
use codelore_lang::{Facts, LineIndex, SymbolId};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::passages::{Passage, Scorer};
use self::query::Query;
use crate::genre::Genre;
use codelore_text::notebook::Listing;
use codelore_text::{fold, secrets, tool_output};

pub struct Found {
    /// The best first.
    pub hits: Vec<Hit>,
    /// How many files have any of the words.
    pub matching_files: usize,
    /// Files that match, but are not shown because they exist to hold secrets.
    pub withheld: Vec<String>,
}

pub struct Hit {
    pub path: String,
    /// From 1, in the file as it is stored.
    pub line: u32,
    /// From 1, in the file's [`Listing`]. It differs only in a notebook.
    pub listed_line: u32,
    /// The cell of a notebook, from 1.
    pub cell: Option<u32>,
    /// The line, or the part of a long one around the match, with secrets masked.
    pub snippet: String,
    pub symbol: Option<SymbolId>,
    pub score: f64,
}

const MOST_HITS_PER_FILE: usize = 3;
/// How much each further hit in a file counts, so that one file does not fill the list.
const REPEAT: f64 = 0.7;
const LONGEST_SNIPPET: usize = 200;

/// The best `limit` hits for `text`, in which no character has a special meaning.
pub fn search(
    repo: &Repo,
    index: &TextIndex<'_>,
    text: &str,
    limit: usize,
) -> Result<Found, Error> {
    let documents = index.documents();
    let query = Query::new(index, &[(text, 1.0)]);
    let phrase = fold::accents_and_case(text.trim());
    let has_marks = |Listing { text: whole, .. }| {
        let is_wide =
            |line: &&str| !line.is_ascii() && line.contains(|mark| ('！'..='～').contains(&mark));
        whole.contains(text.trim())
            || whole.contains(&phrase)
            || whole.lines().filter(is_wide).any(|line| fold::accents(line).contains(&phrase))
    };
    // The index knows no punctuation, so a query of nothing else is looked for in every file.
    let fit = |(position, document)| match query.weights.is_empty() {
        true => Ok(f64::from(index.listing(document)?.is_some_and(has_marks))),
        false => Ok(query.scores[position] * query.coverage[position]),
    };
    let mut scores: Vec<f64> =
        documents.par_iter().enumerate().map(fit).collect::<Result<_, Error>>()?;
    for (score, document) in scores.iter_mut().zip(documents).filter(|it| *it.0 > 0.0) {
        *score *= standing(Genre::of(repo, &document.path, document.file));
    }
    let (withheld, candidates): (Vec<usize>, Vec<usize>) =
        (query::best(&scores, limit.saturating_mul(2).saturating_add(60)).into_iter())
            .partition(|&it| secrets::is_secret_file(&documents[it].path));
    let search = Search { repo, query: &query, phrase: &phrase };
    let read = |scorer: &mut Scorer<'_>, &position: &usize| {
        let (document, score) = (&documents[position], scores[position]);
        let listing = index.listing(document)?.unwrap_or_default();
        let hits = search.hits_in(document, score, &listing, &listing.text, scorer);
        Ok(Candidate { document, score, unmasked: Some(listing), hits })
    };
    let candidates = candidates.par_iter().map_init(|| Scorer::new(&query), read);
    let mut candidates = candidates.collect::<Result<Vec<_>, Error>>()?;
    search.mask_the_best(&mut candidates, limit);
    let masked = candidates.into_iter().filter(|candidate| candidate.unmasked.is_none());
    let mut hits: Vec<Hit> = masked.flat_map(|candidate| candidate.hits).collect();
    hits.sort_by(|a, b| b.score.total_cmp(&a.score));
    // An ingested copy of one of the repository's own files adds nothing to it.
    let originals: FxHashSet<String> = hits
        .iter()
        .filter(|it| repo.file_at(&it.path).is_some())
        .map(|it| it.snippet.clone())
        .collect();
    hits.retain(|hit| !(is_copy(hit) && originals.contains(&hit.snippet)));
    hits.truncate(limit);
    Ok(Found {
        hits,
        matching_files: scores.iter().filter(|&&score| score > 0.0).count(),
        withheld: withheld.into_iter().map(|it| documents[it].path.to_string()).collect(),
    })
}

fn standing(genre: Genre) -> f64 {
    match genre {
        Genre::Code => 1.0,
        Genre::Prose => 0.9,
        Genre::Support => 0.55,
        Genre::Bulk => 0.3,
    }
}

struct Search<'a> {
    repo: &'a Repo,
    query: &'a Query,
    /// The query without case or accents.
    phrase: &'a str,
}

/// A file that was read, with its best hits.
struct Candidate<'a> {
    document: &'a Document<'a>,
    score: f64,
    /// Its text, until its secrets are masked. Till then its hits must not be shown.
    unmasked: Option<Listing>,
    hits: Vec<Hit>,
}

fn is_copy(hit: &Hit) -> bool {
    hit.path.starts_with(".lore/raw/")
}

impl Search<'_> {
    /// Masks files until the best `limit` hits are all from masked ones, as masking is slow and most
    /// are never shown. A file with a secret is scored again, so that none is even confirmed.
    fn mask_the_best(&self, candidates: &mut [Candidate<'_>], limit: usize) {
        loop {
            let hits = candidates.iter().flat_map(|candidate| &candidate.hits);
            let mut scores: Vec<f64> = hits.map(|hit| hit.score).collect();
            scores.sort_by(|a, b| b.total_cmp(a));
            let bar = scores.get(limit.saturating_sub(1)).copied().unwrap_or(f64::MIN);
            // Any file may be the original of a copy.
            let has_copy = candidates.iter().flat_map(|candidate| &candidate.hits).any(is_copy);
            let is_due = |candidate: &&mut Candidate<'_>| {
                candidate.unmasked.is_some()
                    && candidate.hits.iter().any(|hit| has_copy || hit.score >= bar)
            };
            let due: Vec<_> = candidates.iter_mut().filter(is_due).collect();
            if due.is_empty() {
                return;
            }
            due.into_par_iter().for_each(|Candidate { document, score, unmasked, hits }| {
                let listing = unmasked.take().unwrap_or_default();
                if let Cow::Owned(text) = secrets::mask(&listing.text) {
                    *hits = self.hits_in(
                        document,
                        *score,
                        &listing,
                        &text,
                        &mut Scorer::new(self.query),
                    );
                }
            });
        }
    }

    /// `text` is that of the listing, masked or not. Masking keeps every line in its place.
    fn hits_in(
        &self,
        document: &Document<'_>,
        file_score: f64,
        listing: &Listing,
        text: &str,
        scorer: &mut Scorer<'_>,
    ) -> Vec<Hit> {
        let no_facts = Facts::default();
        let facts = document.file.map_or(&no_facts, |file| self.repo.facts(file));
        let line_index = LineIndex::new(&listing.text);
        let lines: Vec<&str> = text.lines().map(|it| visible(document, it)).collect();
        let total = self.query.total_weight;
        let genre = match tool_output::is_tool_output(&document.path, text) {
            true => Genre::Bulk,
            false => Genre::of(self.repo, &document.path, document.file),
        };
        let mut scored: Vec<(f64, Passage)> = Vec::new();
        for passage in passages::split(&lines, &line_index, facts) {
            let fit = scorer.passage(&passage, &lines, facts);
            let may_quote = fit.covered > 0.0 || self.query.weights.is_empty();
            let quotes = may_quote && lines[passage.lines.clone()].iter().any(|it| self.is_in(it));
            if fit.covered > 0.0 || quotes {
                let definition = passage.definition.map(|it| facts.definition(it));
                let is_named = definition.is_some_and(|it| {
                    passage.lines.contains(&signature_line(&passage, &lines, facts))
                        && fold::accents_and_case(facts.name(it.name)) == self.phrase
                });
                let is_test = definition.is_some_and(|it| it.is_test) && genre == Genre::Code;
                let bonus = f64::from(quotes) + 2.0 * f64::from(is_named);
                let score = (fit.score / total * fit.covered / total + bonus)
                    * standing(if is_test { Genre::Support } else { genre });
                scored.push((score + 0.5 * file_score / total.max(1.0), passage));
            }
        }
        if scored.is_empty() && scorer.texts(&[&document.path]).covered > 0.0 {
            let first = passages::split(&lines, &line_index, facts).into_iter().next();
            scored.extend(first.map(|passage| (file_score / total, passage)));
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let hits = scored.into_iter().take(MOST_HITS_PER_FILE).zip(0..);
        let hits = hits.map(|((score, passage), repeats)| {
            let line = self.best_line(&passage, &lines, facts, scorer);
            let focus = lines[line].find(self.phrase).unwrap_or_else(|| scorer.focus(lines[line]));
            let symbol = document.file.zip(passage.definition);
            Hit {
                path: document.path.to_string(),
                line: listing.file_line(line),
                listed_line: line as u32 + 1,
                cell: listing.places.get(line).map(|place| place.cell),
                snippet: snippet(lines[line], focus),
                symbol: symbol.map(|(file, definition)| SymbolId { file, definition }),
                score: score * REPEAT.powi(repeats),
            }
        });
        hits.collect()
    }

    /// The first of the lines that have the most of the query. A signature wins over its comment.
    fn best_line(
        &self,
        passage: &Passage,
        lines: &[&str],
        facts: &Facts,
        scorer: &mut Scorer<'_>,
    ) -> usize {
        let signature = signature_line(passage, lines, facts);
        let merits = passage.lines.clone().rev().map(|line| {
            let covered = scorer.texts(&[lines[line]]).covered / self.query.total_weight;
            let merit = covered + f64::from(self.is_in(lines[line]));
            (if line == signature { 1.3 * merit } else { merit }, line)
        });
        merits.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(passage.lines.start, |best| best.1)
    }

    fn is_in(&self, line: &str) -> bool {
        fold::accents_and_case(line).contains(self.phrase)
    }
}

/// The line that declares the passage's definition, or one past the file's end.
fn signature_line(passage: &Passage, lines: &[&str], facts: &Facts) -> usize {
    let found = passage.definition.and_then(|index| {
        let definition = facts.definition(index);
        passage.definition_lines.clone().find(|&line| {
            let line = lines[line].trim_start();
            line.contains(facts.name(definition.name)) && !line.starts_with(['/', '*', '#', '@'])
        })
    });
    found.unwrap_or(lines.len())
}

/// A line of our own pages without the comment that says where it came from.
fn visible<'a>(document: &Document<'_>, line: &'a str) -> &'a str {
    match line.rfind("<!--") {
        Some(comment) if document.file.is_none() && line.ends_with("-->") => &line[..comment],
        _ => line,
    }
}

/// The line without its indentation, cut to the part around the byte at `focus`.
fn snippet(line: &str, focus: usize) -> String {
    if line.trim().len() <= LONGEST_SNIPPET {
        return line.trim().to_owned();
    }
    let start = line.floor_char_boundary(focus.saturating_sub(LONGEST_SNIPPET / 3));
    let end = line.floor_char_boundary(start + LONGEST_SNIPPET);
    let dots = |cut: &str| if cut.trim().is_empty() { "" } else { "…" };
    [dots(&line[..start]), line[start..end].trim(), dots(&line[end..])].concat()
}
