//! Version 2 of the hashes: those of code with its layout taken out.
//!
//! Each language lists all the tokens of a file, and then says what its parser knows: which tokens
//! are layout, which spellings mean the same, and how the rest nest. A token that no rule speaks of
//! counts as it is written, so syntax that was not foreseen can cost a needless flag but no miss.
//!
//! Wikis store these hashes. They are made of the text of tokens alone, never of a parser's own
//! names or numbers, and a change to the pinned values in the tests needs a new anchor version.

mod builder;
mod numbers;
mod outline;
mod words;

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

pub use self::builder::{CanonicalBuilder, Context};
pub use self::numbers::plain_number;
pub use self::outline::Outline;
pub(crate) use self::outline::outline;
use crate::facts::{Definition, Span};
use crate::fingerprint::Fingerprint;
use crate::prose;

/// How much of a definition is hashed. Both take in the words of its doc comment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Extent {
    /// Its decorators, attributes or annotations, and its signature.
    Signature,
    /// All of it, and what gives it its value from outside, such as its place in an enum.
    #[default]
    Body,
}

/// A parsed file that gives the hashes of one extent. Each is `None` where some of the code did not parse, as nothing
/// can then be told of it.
#[derive(Debug, Default)]
pub struct CanonicalFile {
    source: Box<str>,
    extent: Extent,
    /// Where each token starts, in order.
    starts: Vec<u32>,
    /// The hash of each token's canonical spelling.
    values: Vec<u64>,
    /// The runs of two or more tokens that belong together, sorted.
    groups: Vec<(u32, u32)>,
    /// Sorted by the token that they bear on.
    contexts: Vec<HashedContext>,
    /// Sorted and disjoint.
    unparsed: Vec<Span>,
    is_component: bool,
}

#[derive(Debug)]
struct HashedContext {
    token: usize,
    origin: Range<usize>,
    extent: Extent,
    value: u64,
}

impl CanonicalFile {
    /// The hash of a definition from the facts of the same text.
    pub fn of_definition(&self, definition: &Definition) -> Option<Fingerprint> {
        self.hash_definition(definition, |value| value)
    }

    /// The hash that a definition would have if `name` stood wherever its code and its doc comment
    /// have `own_name`.
    pub fn of_renamed(
        &self,
        definition: &Definition,
        own_name: &str,
        name: &str,
    ) -> Option<Fingerprint> {
        let in_code = [own_name, name].map(|name| xxh3_64(name.as_bytes()));
        let in_prose = [own_name, name].map(words::value_of);
        let rename = |value| {
            let mut renames = [in_code, in_prose].into_iter();
            renames.find(|[old, _]| *old == value).map_or(value, |[_, new]| new)
        };
        self.hash_definition(definition, rename)
    }

    /// The hash of all the code.
    pub fn of_file(&self) -> Option<Fingerprint> {
        self.hash(Span::new(0, u32::MAX), None, |value| value)
    }

    /// Of the statements that are in no function and no type.
    pub fn of_top_level(&self, facts: &crate::Facts) -> Option<Fingerprint> {
        let outer = facts.definitions.iter().filter(|it| it.parent.is_none() && !it.kind.is_data());
        let mut spans =
            Vec::from_iter(outer.map(|it| it.span).chain([Span::new(u32::MAX, u32::MAX)]));
        spans.sort_by_key(|it| it.start);
        let (mut start, mut hashes) = (0, Vec::new());
        for span in spans {
            let gap = Span::new(start, span.start.max(start));
            // A gap between two definitions may hold no more than the end of a block.
            let has_word = |token: usize| {
                self.source
                    .get(self.starts[token] as usize..)
                    .is_some_and(|it| it.starts_with(char::is_alphanumeric))
            };
            if self.tokens_in(gap).any(has_word) {
                hashes.push(u64::from(self.hash(gap, None, |value| value)?.0));
            }
            start = start.max(span.end);
        }
        Some(Fingerprint(combine(hashes) as u32))
    }

    fn hash_definition(
        &self,
        definition: &Definition,
        respell: impl Fn(u64) -> u64,
    ) -> Option<Fingerprint> {
        let span = match self.extent {
            Extent::Body => definition.span,
            // What stands before a component's script tag is its template, and no decorator.
            Extent::Signature if self.is_component && definition.parent.is_none() => {
                definition.signature
            }
            Extent::Signature => Span::new(definition.span.start, definition.signature.end),
        };
        self.hash(span, definition.doc, respell)
    }

    fn hash(
        &self,
        span: Span,
        doc: Option<Span>,
        respell: impl Fn(u64) -> u64,
    ) -> Option<Fingerprint> {
        let later = self.unparsed.partition_point(|unparsed| unparsed.end <= span.start);
        if self.unparsed.get(later).is_some_and(|unparsed| unparsed.start < span.end) {
            return None;
        }
        let tokens = self.tokens_in(span);
        let first = self.contexts.partition_point(|context| context.token < tokens.start);
        let contexts = self.contexts[first..]
            .iter()
            .take_while(|context| context.token < tokens.end)
            .filter(|context| self.extent == Extent::Body || context.extent == Extent::Signature)
            .filter(|context| {
                context.origin.start < tokens.start || tokens.end < context.origin.end
            });
        let doc = doc.map_or_else(String::new, |doc| prose::doc_text(doc.of(&self.source)));
        let parts = [
            self.digest(tokens.clone(), &respell),
            combine(contexts.map(|context| context.value)),
            combine(words::values(&doc).into_iter().map(&respell)),
        ];
        Some(Fingerprint(combine(parts) as u32))
    }

    fn tokens_in(&self, span: Span) -> Range<usize> {
        let position = |offset| self.starts.partition_point(|&start| start < offset);
        position(span.start)..position(span.end)
    }

    /// The hash of some tokens, and of the groups that lie wholly among them.
    fn digest(&self, tokens: Range<usize>, respell: impl Fn(u64) -> u64) -> u64 {
        let (start, end) = (tokens.start as u32, tokens.end as u32);
        let groups = self.groups[self.groups.partition_point(|group| group.0 < start)..]
            .iter()
            .take_while(|group| group.0 < end)
            .filter(|group| group.1 <= end)
            .map(|group| (u64::from(group.0 - start) << 32) | u64::from(group.1 - start));
        combine([combine(self.values[tokens].iter().copied().map(respell)), combine(groups)])
    }
}

impl Fingerprint {
    /// This hash, made to change with that of what stands around its code.
    pub fn within(self, outer: Fingerprint) -> Fingerprint {
        Fingerprint(combine([self.0, outer.0].map(u64::from)) as u32)
    }

    /// The hash of a text's words and symbols, which wrapping and markup do not change.
    pub fn of_prose(text: &str) -> Fingerprint {
        Fingerprint(combine(words::values(text)) as u32)
    }

    /// [`Fingerprint::of_prose`] of a doc comment or docstring, given with its markers.
    pub fn of_doc(comment: &str) -> Fingerprint {
        Fingerprint::of_prose(&prose::doc_text(comment))
    }

    /// The hash of a file in a language that is not read, where any character may matter. Only the
    /// white space at its end does not count.
    pub fn of_text(text: &str) -> Fingerprint {
        Fingerprint(xxh3_64(text.trim_end().as_bytes()) as u32)
    }
}

fn combine(values: impl IntoIterator<Item = u64>) -> u64 {
    let bytes: Vec<[u8; 8]> = values.into_iter().map(u64::to_le_bytes).collect();
    xxh3_64(bytes.as_flattened())
}
