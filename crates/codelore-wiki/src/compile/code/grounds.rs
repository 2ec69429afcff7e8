//! What a sentence about code must pass, and what it then rests on.

use codelore_lang::{FileId, SymbolId};
use codelore_pages::anchor::Anchor;
use codelore_pages::drift::CurrentCode;
use codelore_pages::page::{Citation, Confidence, Kind, Passage, Provenance};

use super::examples::quotation;
use super::exhibit::Exhibit;
use super::footing::{footing, footing_of_statements};
use super::proof::Proof;
use crate::operations::{Claim, Grounds};

/// The field of a line that has had no second look since it was last written or kept.
pub(super) const UNREVIEWED: &str = "review:none";
/// Starts the field that says how many of a line's first anchors it cites. The rest are their footing.
const CITES: &str = "cites:";
const LONGEST_SENTENCE: usize = 500;
const FEWEST_WORDS: usize = 3;

pub(super) struct CodeGrounds<'a> {
    proof: Proof<'a>,
    /// Whether the lines come from a review.
    pub(super) is_review: bool,
}

impl<'a> CodeGrounds<'a> {
    pub(super) fn new(
        exhibit: &'a Exhibit<'a>,
        documents: &'a [(String, String)],
    ) -> CodeGrounds<'a> {
        CodeGrounds { proof: Proof::new(exhibit, documents), is_review: false }
    }
}

impl Grounds for CodeGrounds<'_> {
    fn ground(&self, claim: &Claim<'_>) -> Result<Provenance, String> {
        let (text, mut provenance) = (claim.text, Provenance::default());
        let Proof { exhibit, documents, .. } = self.proof;
        if claim.kind == Kind::Heading {
            return self.proof.check_names(text).map(|_| provenance);
        }
        let first = claim.cited.first().and_then(|it| exhibit.find(it));
        let quoted = first
            .filter(|_| claim.kind == Kind::Code)
            .and_then(|it| quotation(exhibit.code, it.symbol));
        if let Some((_, provenance)) = quoted.filter(|it| it.0 == text) {
            return Ok(provenance);
        }
        check_form(text, claim.kind)?;
        let (mut cited, mut files): (Vec<SymbolId>, Vec<FileId>) = Default::default();
        for label in claim.cited {
            match documents.iter().zip(1..).find(|(_, number)| *label == source_label(*number)) {
                Some(((id, _), _)) => provenance
                    .sources
                    .push(Citation { id: id.clone(), confidence: Some(Confidence::Inferred) }),
                None if let Some(file) = exhibit.find_file(label) => files.push(file),
                None => cited.push(
                    exhibit.find(label).ok_or(format!("{label:?} is not in <symbols>"))?.symbol,
                ),
            }
        }
        if cited.is_empty() && files.is_empty() {
            return Err("it cites no symbol".to_owned());
        }
        let mut below = footing(exhibit.code, text, &cited);
        below
            .extend(files.iter().flat_map(|&file| footing_of_statements(exhibit.code, text, file)));
        let sources = cited.iter().chain(&below).map(|&it| exhibit.source(it));
        let sources =
            Vec::from_iter(sources.chain(files.iter().filter_map(|&it| exhibit.code.text(it))));
        let named = self.proof.check(text, &sources)?;
        rest_on(&mut provenance, exhibit.code, &files, [&cited, &below], named);
        provenance.others.extend((!self.is_review).then(|| UNREVIEWED.to_owned()));
        provenance.sources.dedup();
        Ok(provenance)
    }

    /// The new line has anchors of its own, on the code as it is now.
    fn carry(&self, old: &Passage, _: &str) -> Provenance {
        let mut carried = Provenance { anchors: Vec::new(), ..old.provenance.clone() };
        carried.others.retain(|field| field != UNREVIEWED && !field.starts_with(CITES));
        carried
    }

    fn may_remove(&self, _: &str, provenance: &Provenance) -> bool {
        !provenance.anchors.is_empty()
    }
}

/// How many of a line's first anchors it cites. An earlier release did not note that.
pub(super) fn cited_count(provenance: &Provenance) -> Option<usize> {
    provenance.others.iter().find_map(|field| field.strip_prefix(CITES)?.parse().ok())
}

/// Gives a line with no anchors those of what it cites, of the footing of that, and `others`. Of
/// two on one definition, the first stands.
pub(super) fn rest_on(
    provenance: &mut Provenance,
    code: &CurrentCode<'_>,
    files: &[FileId],
    [cited, below]: [&[SymbolId]; 2],
    others: Vec<Anchor>,
) {
    let mut all: Vec<Anchor> = Vec::new();
    let of_symbols =
        |symbols: &[SymbolId]| Vec::from_iter(symbols.iter().filter_map(|&it| code.anchor(it)));
    let mut own = of_symbols(cited);
    own.extend(files.iter().filter_map(|&it| code.anchor_on_top_level(it)));
    for (anchors, is_cited) in [(own, true), (of_symbols(below), false), (others, false)] {
        for anchor in anchors {
            let is_same = |known: &Anchor| {
                *known == anchor || known.target.symbol.is_some() && known.target == anchor.target
            };
            all.extend((!all.iter().any(is_same)).then_some(anchor));
        }
        provenance.others.extend(is_cited.then(|| format!("{CITES}{}", all.len())));
    }
    provenance.anchors = all.iter().map(Anchor::stored).collect();
}

pub(super) fn source_label(number: usize) -> String {
    format!("source_{number}")
}

fn check_form(text: &str, kind: Kind) -> Result<(), String> {
    let has =
        |signs: &[&str]| outside_code(text).any(|part| signs.iter().any(|it| part.contains(it)));
    let words = outside_code(text)
        .flat_map(str::split_whitespace)
        .filter(|it| it.contains(char::is_alphabetic));
    let has_words = words.count() >= FEWEST_WORDS || outside_code(text).any(|it| !it.is_ascii());
    if kind != Kind::Prose
        || !has_words
        || has(&["{", "}", " = ", "=>", "->"])
        || text.matches('`').count() % 2 == 1
    {
        Err("it is not a plain sentence".to_owned())
    } else if has(&["://", "](", "[[", "www."]) {
        Err("it has a link".to_owned())
    } else if text.len() > LONGEST_SENTENCE {
        Err("it is too long".to_owned())
    } else {
        Ok(())
    }
}

fn outside_code(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').step_by(2)
}
