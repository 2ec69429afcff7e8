//! What a line rests on, as our comment at its end or Lore's at its start says.

use std::fmt;

use crate::escape::{escape, unescape};

/// A shorter prefix could match by chance.
const SHORTEST_PREFIX: usize = 6;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Provenance {
    pub sources: Vec<Citation>,
    /// Code anchors as they are stored, without `code:`.
    pub anchors: Vec<String>,
    /// Fields that a later version added.
    pub others: Vec<String>,
}

/// An ingested source that a line rests on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Citation {
    /// As it is stored: mostly the start of a source's id, though Lore allows any string.
    pub id: String,
    /// None if it is not known.
    pub confidence: Option<Confidence>,
}

/// From the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    /// The source is unclear, or sources disagree.
    Ambiguous,
    /// It follows from the source.
    Inferred,
    /// The source says so.
    Extracted,
}

impl Provenance {
    pub fn is_empty(&self) -> bool {
        self.sources.is_empty() && self.anchors.is_empty()
    }

    /// As they are stored, each followed by a space.
    pub(super) fn fields(&self) -> String {
        let cite = |citation: &Citation| match citation.confidence {
            Some(confidence) => format!("{}({confidence})", escape(&citation.id)),
            None => escape(&citation.id),
        };
        let sources: Vec<String> = self.sources.iter().map(cite).collect();
        let sources = (!sources.is_empty()).then(|| format!("sources:{}", sources.join(",")));
        let anchors = self.anchors.iter().map(|anchor| format!("code:{anchor}"));
        let fields = sources.into_iter().chain(anchors).chain(self.others.iter().cloned());
        fields.map(|field| field + " ").collect()
    }

    /// Adds what `other` has and this lacks. A source that both cite keeps the confidence here.
    pub fn absorb(&mut self, other: &Provenance) {
        for citation in &other.sources {
            if !self.sources.iter().any(|own| own.is_same_source(citation)) {
                self.sources.push(citation.clone());
            }
        }
        for (own, added) in [(&mut self.anchors, &other.anchors), (&mut self.others, &other.others)]
        {
            for field in added {
                if !own.contains(field) {
                    own.push(field.clone());
                }
            }
        }
    }
}

impl Citation {
    /// Whether it names the source with this full id.
    pub fn names(&self, id: &str) -> bool {
        self.id == id || is_cited_as(id, &self.id)
    }

    pub fn is_same_source(&self, other: &Citation) -> bool {
        self.names(&other.id) || other.names(&self.id)
    }

    pub(crate) fn parse_list(list: &str) -> impl Iterator<Item = Citation> {
        list.split(',').map(str::trim).filter(|item| !item.is_empty()).map(|item| {
            // Lore can write `id(extracted)(inferred)`, where the first is the model's word.
            let mut parts = item.split(['(', ')']);
            let id = unescape(parts.next().unwrap_or_default());
            Citation { id, confidence: parts.next().and_then(Confidence::parse) }
        })
    }
}

/// Whether `cited`, as it stands in a line's provenance, names the source with this full id.
pub fn is_cited_as(id: &str, cited: &str) -> bool {
    let start = id.get(..cited.len()).filter(|start| start.len() >= SHORTEST_PREFIX);
    start.is_some_and(|start| start.eq_ignore_ascii_case(cited))
}

impl Confidence {
    pub fn parse(word: &str) -> Option<Confidence> {
        let all = [Confidence::Extracted, Confidence::Inferred, Confidence::Ambiguous];
        all.into_iter().find(|known| known.as_str().eq_ignore_ascii_case(word.trim()))
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Confidence::Extracted => "extracted",
            Confidence::Inferred => "inferred",
            Confidence::Ambiguous => "ambiguous",
        }
    }
}

impl fmt::Display for Confidence {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}
