//! Cuts a file into passages, which are functions where it has them, and scores each.

use std::ops::Range;

use codelore_index::text::Lexicon;
use codelore_lang::{Definition, DefinitionIndex, Facts, LineIndex};

use super::query::{Query, fit};

/// A stretch of a file that can be read by itself.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Passage {
    /// From 0.
    pub(crate) lines: Range<usize>,
    /// The innermost definition that holds all of it.
    pub(crate) definition: Option<DefinitionIndex>,
    /// All the lines of that definition.
    pub(crate) definition_lines: Range<usize>,
    /// Its lines of the definition's documentation, if that is so long that it is best skipped.
    pub(crate) long_comment: Range<usize>,
}

/// A longer function is taken in pieces.
const LONGEST_FUNCTION: usize = 90;
const LONGEST_PIECE: usize = 40;
const LONGEST_COMMENT: usize = 12;
/// The number of terms in a usual passage.
const USUAL_LENGTH: f64 = 150.0;

/// Passages that cover every line that is not blank or part of a licence, in order.
pub(crate) fn split(lines: &[&str], line_index: &LineIndex, facts: &Facts) -> Vec<Passage> {
    let long_comment = |definition: &Definition| {
        let doc = definition
            .doc
            .map(|doc| [doc.start, doc.end.saturating_sub(1)].map(|it| line_index.line_of(it)));
        doc.map(|doc| lines_of(doc, lines.len()))
            .filter(|doc| doc.len() > LONGEST_COMMENT)
            .unwrap_or_default()
    };
    let lines_of_definition =
        |index| lines_of(line_index.lines_of(facts.definition(index).span), lines.len());
    let mut owners = vec![None; lines.len()];
    let mut is_closed = vec![false; facts.definitions.len()];
    for (index, definition) in facts.indexed_definitions() {
        let range = lines_of_definition(index);
        let is_inside = definition.parent.is_some_and(|parent| is_closed[parent.0 as usize]);
        is_closed[index.0 as usize] = is_inside
            || !definition.kind.has_members()
                && range.len() <= LONGEST_FUNCTION + long_comment(definition).len();
        // Fields and constants are read together with their neighbours.
        let is_slight =
            definition.kind.is_data() && definition.kind.has_members() && range.len() < 6;
        if !is_inside && !is_slight {
            owners[range].fill(Some(index));
        }
    }
    let (mut passages, mut start) = (Vec::new(), licence_length(lines));
    for run in owners[start..].chunk_by(|a, b| a == b) {
        let (definition, end) = (run[0], start + run.len());
        let is_whole = definition.is_some_and(|it| is_closed[it.0 as usize]);
        let doc = definition.map(|it| long_comment(facts.definition(it))).unwrap_or_default();
        while start < end {
            let stop =
                if is_whole { end } else { piece_end(lines, start.max(doc.end).min(end)..end) };
            let mut filled = (start..stop).filter(|&line| !lines[line].trim().is_empty());
            if let Some(first) = filled.next() {
                let lines = first..filled.next_back().unwrap_or(first) + 1;
                let within = |line: usize| line.clamp(lines.start, lines.end);
                let long_comment = within(doc.start)..within(doc.end);
                let definition_lines = definition.map(lines_of_definition).unwrap_or_default();
                passages.push(Passage { lines, definition, definition_lines, long_comment });
            }
            start = stop;
        }
    }
    passages
}

/// The number of lines in the comment that opens a file, if that is a licence.
fn licence_length(lines: &[&str]) -> usize {
    let is_comment = |line: &&&str| {
        ["//", "/*", "* ", "*/", "# "].iter().any(|it| format!("{} ", line.trim()).starts_with(it))
    };
    let comment = &lines[..lines.iter().take_while(is_comment).count()];
    let has = |word: &str| comment.iter().any(|line| line.to_lowercase().contains(word));
    if comment.len() > 1 && has("licen") && (has("copyright") || has("warrant")) {
        comment.len()
    } else {
        0
    }
}

/// A definition's first and last line, from 1, as a range from 0.
pub(crate) fn lines_of([first, last]: [u32; 2], line_count: usize) -> Range<usize> {
    let end = (last as usize).min(line_count);
    (first as usize).saturating_sub(1).min(end)..end
}

/// Cuts after a blank line if it can, then where the text is least indented, then before a heading.
fn piece_end(lines: &[&str], rest: Range<usize>) -> usize {
    if rest.len() <= LONGEST_PIECE {
        return rest.end;
    }
    let awkwardness = |&line: &usize| {
        let text = lines[line].trim_start();
        let continues = text.is_empty() || text.starts_with([')', ']', '}']);
        let follows_text = !lines[line - 1].trim().is_empty();
        (continues, follows_text, lines[line].len() - text.len(), !text.starts_with('#'))
    };
    let latest = (rest.start + LONGEST_PIECE).min(rest.end - LONGEST_PIECE / 4);
    (rest.start + LONGEST_PIECE / 3..=latest).rev().min_by_key(awkwardness).unwrap_or(latest)
}

/// Counts a query's terms in texts.
pub(crate) struct Scorer<'a> {
    query: &'a Query,
    lexicon: Lexicon,
    /// By term.
    counts: Vec<u32>,
    /// The terms whose count is not 0.
    found: Vec<usize>,
    length: usize,
}

/// How well a text fits a query.
#[derive(Clone, Copy, Default)]
pub(crate) struct Fit {
    pub(crate) score: f64,
    /// The sum of the weights of the terms that it has.
    pub(crate) covered: f64,
}

impl<'a> Scorer<'a> {
    pub(crate) fn new(query: &'a Query) -> Scorer<'a> {
        let counts = vec![0; query.weights.len()];
        Scorer { query, lexicon: query.lexicon.closed(), counts, found: Vec::new(), length: 0 }
    }

    /// A passage by its text, and again by the name of its definition.
    pub(crate) fn passage(&mut self, passage: &Passage, lines: &[&str], facts: &Facts) -> Fit {
        let name = passage.definition.map(|it| facts.qualified_name(it)).unwrap_or_default();
        let by_name = self.texts(&[&name]).covered;
        self.count(&name);
        let by_text = self.texts(&lines[passage.lines.clone()]);
        Fit { score: by_text.score + by_name, ..by_text }
    }

    pub(crate) fn texts(&mut self, texts: &[&str]) -> Fit {
        texts.iter().for_each(|text| self.count(text));
        let length = std::mem::take(&mut self.length) as f64 / USUAL_LENGTH;
        let mut total = Fit::default();
        for term in self.found.drain(..) {
            let (times, weight) =
                (std::mem::take(&mut self.counts[term]), self.query.weights[term]);
            total.score += weight * fit(times, length);
            total.covered += weight;
        }

        total
    }

    /// The query's words that `texts` have, the most telling first.
    pub(crate) fn words_in(&mut self, texts: &[&str]) -> Vec<&'a str> {
        texts.iter().for_each(|text| self.count(text));
        let (mut found, query) = (self.found.clone(), self.query);
        self.texts(&[]);
        found.retain(|&term| query.weights[term] > 0.0);
        found.sort_by(|&a, &b| query.weights[b].total_cmp(&query.weights[a]));
        let mut words = Vec::new();
        for word in found.into_iter().map(|term| query.words[term].as_str()) {
            if !words.contains(&word) {
                words.push(word);
            }
        }
        words
    }

    /// Where the most telling word of the query starts in `line`.
    pub(crate) fn focus(&mut self, line: &str) -> usize {
        let (mut most, mut focus) = (0.0, 0);
        self.lexicon.read(line, |word, terms| {
            let weight = terms.iter().filter_map(|&it| self.query.weights.get(it as usize)).sum();
            if weight > most {
                (most, focus) = (weight, word.start);
            }
        });
        focus
    }

    fn count(&mut self, text: &str) {
        self.lexicon.read(text, |_, terms| {
            self.length += terms.len();
            for &term in terms {
                if let Some(count) = self.counts.get_mut(term as usize) {
                    if *count == 0 {
                        self.found.push(term as usize);
                    }
                    *count += 1;
                }
            }
        });
    }
}
