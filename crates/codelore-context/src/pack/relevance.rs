//! How much each file, and each passage in the best of them, has to do with a task.
//!
//! `docs/search-and-packs.md` gives the signals, and what each is worth.

use codelore_index::Repo;
use codelore_index::text::TextIndex;
use codelore_lang::{FileId, LineIndex, Relation, SymbolId};
use codelore_text::tool_output;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Error;
use super::mentions::Mentions;
use super::report::Report;
use crate::genre::Genre;
use crate::search::passages::{self, Passage, Scorer};
use crate::search::query::{self, Query};

/// What it adds that the task names something, where the best fit by words is 1.
const MENTION: f64 = 0.25;
/// What a definition gains from the best one that it uses or is used by.
const ECHO: f64 = 0.3;
/// How far a piece of a long function rises towards the best piece, since they belong together.
const COHESION: f64 = 0.7;

pub(super) struct Relevance {
    /// The most relevant first.
    pub(super) files: Vec<RelevantFile>,
    /// How many files have a word of the task.
    pub(super) matching_files: usize,
}

pub(super) struct RelevantFile {
    pub(super) file: FileId,
    pub(super) score: f64,
    pub(super) reason: String,
    pub(super) passages: Vec<ScoredPassage>,
    pub(super) genre: Genre,
    pub(super) mention: Mention,
}

/// How a task names a file.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mention {
    None,
    /// By one of its definitions, or by a place in a stack trace.
    Place,
    /// By its path alone, which asks for the file itself.
    Path,
}

pub(super) struct ScoredPassage {
    pub(super) passage: Passage,
    /// About 1 for the best of all.
    pub(super) score: f64,
    pub(super) bytes: usize,
}

/// Ranks the repository's files, and reads the `most` best.
pub(super) fn rank(
    repo: &Repo,
    index: &TextIndex<'_>,
    task: &str,
    most: usize,
) -> Result<Relevance, Error> {
    let report = Report::new(task);
    let (query, mut mentions) = rayon::join(
        || Query::new(index, &report.parts()),
        || Mentions::new(repo, &report.lines.join("\n"), report.title),
    );
    mentions.add_application(repo, &report.lines.join("\n"))?;
    let mut named: FxHashMap<FileId, (f64, SymbolId)> = FxHashMap::default();
    for (&symbol, &strength) in &mentions.symbols {
        let best = named.entry(symbol.file).or_insert((strength, symbol));
        if (strength, best.1) > (best.0, symbol) {
            *best = (strength, symbol);
        }
    }

    // Our own output is no input to a pack, and comes last among the documents.
    let files: Vec<FileId> = index.documents().iter().map_while(|it| it.file).collect();
    let genres: Vec<Genre> =
        files.par_iter().map(|&file| Genre::of(repo, repo.path(file), Some(file))).collect();
    let standings: Vec<f64> = genres.iter().copied().map(standing).collect();
    let by_words = query.scores.iter().zip(&standings).map(|(score, standing)| score * standing);
    let highest = by_words.fold(f64::MIN_POSITIVE, f64::max);
    let score = |(position, file): (usize, &FileId)| {
        let by_path = MENTION * mentions.files.get(file).unwrap_or(&0.0);
        let by_name = MENTION * named.get(file).map_or(0.0, |it| it.0);
        standings[position] * (query.scores[position] / highest + by_name) + by_path
    };
    let scores: Vec<f64> = files.iter().enumerate().map(score).collect();

    let read = |scorer: &mut Scorer<'_>, position: usize| {
        let file = files[position];
        let text = repo.listing(file)?.unwrap_or_default().text;
        // Only now is the content known, which may give away a bundle with an innocent name.
        let genre = match tool_output::is_tool_output(repo.path(file), &text) {
            true => Genre::Bulk,
            false => genres[position],
        };
        let (lines, facts) = (text.lines().collect::<Vec<_>>(), repo.facts(file));
        let size = |range: std::ops::Range<usize>| {
            lines[range].iter().map(|line| line.trim().len() + 4).sum::<usize>()
        };
        let passages =
            passages::split(&lines, &LineIndex::new(&text), facts).into_iter().map(|passage| {
                let is_test = passage.definition.is_some_and(|it| facts.definition(it).is_test);
                let standing =
                    standing(genre).min(if is_test { standing(Genre::Support) } else { 1.0 });

                ScoredPassage {
                    score: standing * scorer.passage(&passage, &lines, facts).score,
                    bytes: size(passage.lines.clone()) - size(passage.long_comment.clone()),
                    passage,
                }
            });
        let passages: Vec<ScoredPassage> = passages.collect();
        let best = passages.iter().rev().max_by(|a, b| a.score.total_cmp(&b.score));
        let best = best.map_or(&[][..], |best| &lines[best.passage.lines.clone()]);
        let (mention, reason) = match (mentions.files.get(&file), named.get(&file)) {
            (Some(&strength), _) if strength >= 0.5 => {
                let is_place = mentions.lines.iter().any(|place| place.0 == file);
                (
                    if is_place { Mention::Place } else { Mention::Path },
                    "named in the task".to_owned(),
                )
            }
            (_, Some(&(strength, it))) if strength >= 0.5 => {
                (Mention::Place, format!("defines {}", repo.qualified_name(it)))
            }
            _ => {
                let words = scorer.words_in(&[best, &[repo.path(file)]].concat());
                (Mention::None, format!("matches {}", words[..words.len().min(3)].join(", ")))
            }
        };
        Ok(RelevantFile {
            file,
            score: scores[position] * (standing(genre) / standings[position]),
            reason,
            passages,
            genre,
            mention,
        })
    };
    let best = query::best(&scores, most).into_par_iter();
    let mut files: Vec<RelevantFile> =
        best.map_init(|| Scorer::new(&query), read).collect::<Result<_, Error>>()?;
    weigh_passages(repo, &mentions, &mut files);
    files.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok(Relevance { files, matching_files: scores.iter().filter(|&&score| score > 0.0).count() })
}

fn standing(genre: Genre) -> f64 {
    match genre {
        Genre::Code => 1.0,
        Genre::Prose | Genre::Support => 0.45,
        Genre::Bulk => 0.2,
    }
}

/// Brings the passages to one scale, adds what the task names and what good passages use, and
/// lets each file's best passage count for the file.
fn weigh_passages(repo: &Repo, mentions: &Mentions, files: &mut [RelevantFile]) {
    let best_of = |file: &RelevantFile| file.passages.iter().map(|it| it.score).fold(0.0, f64::max);
    let highest = files.iter().map(best_of).fold(f64::MIN_POSITIVE, f64::max);
    let mut scores: FxHashMap<SymbolId, f64> = FxHashMap::default();
    for RelevantFile { file, passages, genre, .. } in files.iter_mut() {
        let lines: Vec<usize> =
            mentions.lines.iter().filter(|it| it.0 == *file).map(|it| it.1 as usize).collect();
        for ScoredPassage { passage, score, .. } in passages {
            let symbol = passage.definition.map(|definition| SymbolId { file: *file, definition });
            let named = symbol.and_then(|it| mentions.symbols.get(&it)).unwrap_or(&0.0);
            let is_pointed_at =
                lines.iter().any(|&line| passage.lines.contains(&line.wrapping_sub(1)));
            *score =
                *score / highest + MENTION * (standing(*genre) * named + f64::from(is_pointed_at));
            if let Some(symbol) = symbol {
                let best = scores.entry(symbol).or_default();
                *best = best.max(*score);
            }
        }
    }
    let echoes = echoes(repo, files, &scores);
    for file in files {
        file.score += best_of(file);
        for ScoredPassage { passage, score, .. } in &mut file.passages {
            let Some(definition) = passage.definition else { continue };
            let symbol = SymbolId { file: file.file, definition };

            if repo.definition(symbol).kind.is_callable() {
                *score += COHESION * (scores[&symbol] - *score);
            }
            *score += standing(file.genre) * ECHO * echoes.get(&symbol).unwrap_or(&0.0);
        }
    }
}

/// For each definition, the score of its best neighbour in the symbol graph. A neighbour that has
/// many others says less about each.
fn echoes(
    repo: &Repo,
    files: &[RelevantFile],
    scores: &FxHashMap<SymbolId, f64>,
) -> FxHashMap<SymbolId, f64> {
    let mut pairs = Vec::new();
    let mut degrees: FxHashMap<SymbolId, f64> = FxHashMap::default();
    for file in files.iter().map(|it| it.file) {
        for it in repo.uses(file).uses.iter().filter(|it| it.relation != Relation::Imports) {
            let Some(from) = it.from.map(|definition| SymbolId { file, definition }) else {
                continue;
            };
            if from != it.to && scores.contains_key(&from) && scores.contains_key(&it.to) {
                pairs.extend([(from, it.to), (it.to, from)]);
                [from, it.to].into_iter().for_each(|end| *degrees.entry(end).or_default() += 1.0);
            }
        }
    }
    let mut echoes: FxHashMap<SymbolId, f64> = FxHashMap::default();
    for (from, to) in pairs {
        let echo = echoes.entry(to).or_default();
        *echo = echo.max(scores[&from].powi(2) / (degrees[&from] * degrees[&to]).powf(0.25));
    }
    echoes
}
