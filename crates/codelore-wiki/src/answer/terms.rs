//! How well a text fits a question.

use codelore_index::text::{Field, Lexicon, TextIndex};

/// The words of a question that say what it is about, each weighted by its rarity.
pub(super) struct Terms {
    /// Its first terms are the question's.
    lexicon: Lexicon,
    weights: Vec<f64>,
    /// The plain words, with their terms.
    words: Vec<(String, usize)>,
    /// The question without the words that only make it one.
    pub(super) subject: String,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Fit {
    /// The share of the question's weight that the text has, from 0 to 1.
    pub(super) coverage: f64,
    /// By BM25, so that a short text which dwells on the subject wins.
    pub(super) score: f64,
}

const FRAME: &str = "a about an and any anything are as at be been being by can codebase could \
    describe did do does done each explain for from had happen happens has have here how i if in \
    into is it its know many me mean means much my need of on or our please project repo repository \
    s should show so tell that the their them then there these they this those to us was way we \
    were what when where whether which who whom whose why will with work works would you your";

/// How much a word counts that only begins like one of the question's, as "weighed" and "weight".
const KIN: f64 = 0.6;
const SHORTEST_ROOT: usize = 5;

impl Terms {
    pub(super) fn new(question: &str, index: &TextIndex<'_>) -> Terms {
        let is_frame = |word: &str| FRAME.split(' ').any(|it| it.eq_ignore_ascii_case(word));
        let is_kept = |word: &&str| {
            let bare =
                word.trim_matches(|it: char| it.is_ascii_punctuation() && !"`_(".contains(it));
            !bare.is_empty() && !bare.split(['\'', '’']).all(is_frame)
        };
        let kept = question.split_whitespace().filter(is_kept);
        let subject = kept.map(|it| it.trim_end_matches(['?', ','])).collect::<Vec<_>>().join(" ");
        let (mut lexicon, mut words) = (Lexicon::default(), Vec::new());
        lexicon.read(&subject, |word, terms| {
            if let ([term], true) = (terms, word.len() >= SHORTEST_ROOT) {
                words.push((subject[word].to_owned(), *term as usize));
            }
        });
        let count = index.documents().len();
        let weights = lexicon.terms().iter().map(|&term| {
            // A word that is nowhere is no more telling than one that is in a single place.
            let holders = index.postings(term, Field::Text).count().max(1);
            codelore_text::words::rarity(holders, count)
        });
        Terms { weights: weights.collect(), lexicon, words, subject }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.weights.is_empty()
    }

    /// Texts of `usual_length` terms are neither favoured nor held back for their length.
    pub(super) fn fit(&mut self, texts: &[&str], usual_length: f64) -> Fit {
        let (mut counts, mut length) = (vec![0.0; self.weights.len()], 0);
        for text in texts {
            self.lexicon.read(text, |word, terms| {
                length += terms.len();
                for &term in terms {
                    counts.get_mut(term as usize).into_iter().for_each(|count| *count += 1.0);
                }
                for (asked, term) in &self.words {
                    if counts[*term] == 0.0 && are_kin(asked, &text[word.clone()]) {
                        counts[*term] = KIN;
                    }
                }
            });
        }
        let (total, patience) =
            (self.weights.iter().sum::<f64>(), 0.5 + 0.7 * length as f64 / usual_length);
        let mut fit = Fit::default();
        for (&count, weight) in counts.iter().zip(&self.weights) {
            fit.coverage += weight * f64::min(count, 1.0) / total;
            fit.score += weight * count / (count + patience) / total;
        }
        fit
    }
}

fn are_kin(asked: &str, word: &str) -> bool {
    let shared = asked.bytes().zip(word.bytes()).take_while(|(a, b)| a.eq_ignore_ascii_case(b));
    asked.is_ascii() && shared.count() >= SHORTEST_ROOT.max(asked.len() - 2)
}
