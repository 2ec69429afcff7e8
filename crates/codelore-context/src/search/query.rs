//! Words to weighted terms, and the documents that they fit, by BM25.

use codelore_index::text::{Field, Lexicon, TextIndex};
use codelore_text::words;

pub(crate) struct Query {
    /// Its first terms are those of the query.
    pub(crate) lexicon: Lexicon,
    /// By term: how much the query makes of it, times how rare it is.
    pub(crate) weights: Vec<f64>,
    pub(crate) total_weight: f64,
    /// By term: the word that it first came from.
    pub(crate) words: Vec<String>,
    /// By document.
    pub(crate) scores: Vec<f64>,
    /// By document: the share of the weight whose terms it has.
    pub(crate) coverage: Vec<f64>,
}

/// These are rare in code, so their rarity would make them look telling.
const FILLERS: &str = "a about actually after all also am an and another any are as at be because been \
    before being both but by can cannot could did do does doesn doing don e each even for from g \
    get gets had has have having he here hi how however i if in instead into is isn it its just \
    like ll m may maybe me might more much must my no not now of on one only or other our please \
    probably re really s same see seem seems she should since so some something still such t than \
    thank thanks that the their them then there these they think this those though to too us ve \
    very want was way we were what when where whether which while who why will with would you your";

/// A task may be a whole log. Terms beyond these add time and no knowledge.
const MOST_TERMS: usize = 2000;
/// BM25's usual `k1` and `b`, and its `k3`.
const PATIENCE: f64 = 1.2;
const LENGTH_PENALTY: f64 = 0.75;
const QUERY_PATIENCE: f64 = 8.0;
/// Each field with its weight.
const FIELDS: [(Field, f64); 3] = [(Field::Text, 1.0), (Field::Path, 0.5), (Field::Names, 0.5)];

impl Query {
    /// Each part of the text comes with how much its words count.
    pub(crate) fn new(index: &TextIndex<'_>, parts: &[(&str, f64)]) -> Query {
        let mut lexicon = Lexicon::default();
        let (mut counts, mut filler_counts, mut words) = (Vec::new(), Vec::new(), Vec::new());

        for &(text, emphasis) in parts {
            lexicon.read(text, |word, terms| {
                let word = &text[word];
                let is_filler = FILLERS.split(' ').any(|filler| word.eq_ignore_ascii_case(filler));
                for term in terms.iter().map(|&it| it as usize).filter(|&it| it < MOST_TERMS) {
                    if term >= words.len() {
                        words.resize(term + 1, word.to_owned());
                        counts.resize(term + 1, 0.0);
                        filler_counts.resize(term + 1, 0.0);
                    }
                    (if is_filler { &mut filler_counts } else { &mut counts })[term] += emphasis;
                }
            });
        }
        if counts.iter().all(|&count| count == 0.0) {
            counts = filler_counts;
        }
        let zeros = vec![0.0; index.documents().len()];
        let weights = counts.iter().map(|&count| saturated(count, QUERY_PATIENCE)).collect();
        let mut query = Query {
            lexicon,
            weights,
            total_weight: 0.0,
            words,
            scores: zeros.clone(),
            coverage: zeros,
        };
        query.score(index);
        query
    }

    fn score(&mut self, index: &TextIndex<'_>) {
        let documents = index.documents();
        let count = documents.iter().filter(|it| it.length(Field::Path) > 0).count();
        let means = FIELDS.map(|(field, _)| {
            let lengths = documents.iter().map(|it| f64::from(it.length(field)));
            let (sum, count) = (lengths.filter(|&it| it > 0.0))
                .fold((0.0, 0.0), |(sum, count), length| (sum + length, count + 1.0));
            f64::max(sum / count, 1.0)
        });
        let mut last_seen = vec![usize::MAX; documents.len()];
        let terms = self.lexicon.terms().iter().zip(&mut self.weights).enumerate();
        for (number, (&term, weight)) in terms.filter(|(_, (_, weight))| **weight > 0.0) {
            let lists = FIELDS.map(|(field, _)| index.postings(term, field).collect::<Vec<_>>());
            let holders = lists.iter().map(Vec::len).max().unwrap_or(0);
            *weight *= words::rarity(holders, count);
            for ((list, (field, share)), mean) in lists.iter().zip(FIELDS).zip(means) {
                for &(document, times) in list {
                    let length = f64::from(documents[document].length(field)) / mean;
                    self.scores[document] += *weight * share * fit(times, length);
                    if std::mem::replace(&mut last_seen[document], number) != number {
                        self.coverage[document] += *weight;
                    }
                }
            }
        }
        self.total_weight = self.weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        self.coverage.iter_mut().for_each(|covered| *covered /= self.total_weight);
    }
}

/// BM25's measure of a term that occurs `times` in a text of `length` times the usual.
pub(crate) fn fit(times: u32, length: f64) -> f64 {
    saturated(f64::from(times) / (1.0 - LENGTH_PENALTY + LENGTH_PENALTY * length), PATIENCE)
}

/// 1 for one occurrence, and towards `1 + patience` for many.
fn saturated(count: f64, patience: f64) -> f64 {
    count * (patience + 1.0) / (count + patience)
}

/// The positions of the highest positive scores, best first.
pub(crate) fn best(scores: &[f64], most: usize) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..scores.len()).filter(|&it| scores[it] > 0.0).collect();
    positions.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    positions.truncate(most);
    positions
}
