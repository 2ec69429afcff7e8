//! What the lines of one reply may rest on: the sources that were in its prompt.

use codelore_pages::page::{Citation, Confidence, Passage, Provenance};

use super::parts::{Document, find_source};
use crate::operations::words::Words;
use crate::operations::{Claim, Grounds};

/// The share of a line's words that its replacement keeps if it still says the same.
const KEPT: f64 = 0.7;
/// The share of a line's words that a source has if it speaks of that line's subject.
const SPOKEN_OF: f64 = 0.5;

/// In the order of their labels in the prompt.
pub(super) struct Shown<'a>(pub(super) Vec<&'a Document<'a>>);

impl Grounds for Shown<'_> {
    fn ground(&self, claim: &Claim<'_>) -> Result<Provenance, String> {
        let mut cited = Vec::new();
        for label in claim.cited {
            let index = find_source(label, self.0.iter().copied());
            cited.push(
                self.0
                    [index.ok_or(format!("{label:?} is not the id of a source that was given"))?],
            );
        }
        let (mut provenance, mut reason) = (Provenance::default(), String::new());
        // A line that names no source rests on each that bears it out alone.
        for document in if cited.is_empty() { &self.0 } else { &cited } {
            let others = cited.iter().filter(|it| it.source.id != document.source.id);
            let others: Vec<_> = others.map(|it| it.support()).collect();
            match document.support().judge(claim.text, claim.kind, claim.context, &others) {
                Ok(verdict) => {
                    let confidence = Some(verdict.confidence.min(claim.confidence));
                    let sources =
                        vec![Citation { id: document.source.short_id().to_owned(), confidence }];
                    provenance.absorb(&Provenance { sources, ..Provenance::default() });
                }
                Err(why) => reason = why,
            }
        }
        if provenance.is_empty() { Err(reason) } else { Ok(provenance) }
    }

    /// A source that was overruled stays as `ambiguous`, so that its word can be restored if the
    /// later source is removed.
    fn carry(&self, old: &Passage, text: &str) -> Provenance {
        let (before, now) = (Words::of(&old.text), Words::of(text));
        let still_says_it = before.share_in(&[&now]) >= KEPT
            && (before.stems.is_subset(&now.stems) || now.stems.len() > before.stems.len())
            && before.numbers.is_subset(&now.numbers)
            && before.is_negated == now.is_negated;
        let mut provenance = old.provenance.clone();
        provenance.sources.retain(|citation| !self.0.iter().any(|it| it.outdates(citation)));
        for citation in provenance.sources.iter_mut().filter(|_| !still_says_it) {
            citation.confidence = Some(Confidence::Ambiguous);
        }
        provenance
    }

    fn may_remove(&self, text: &str, provenance: &Provenance) -> bool {
        let words = Words::of(text);
        let is_about_code = provenance.sources.is_empty() && !provenance.anchors.is_empty();
        !is_about_code
            && self.0.iter().any(|document| {
                words.share_in(&[&document.support().words]) >= SPOKEN_OF
                    || !provenance.is_empty()
                        && provenance.sources.iter().all(|it| document.outdates(it))
            })
    }
}
