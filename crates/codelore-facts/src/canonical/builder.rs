//! How a language writes down a [`CanonicalFile`].

use std::ops::Range;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::{CanonicalFile, Extent, HashedContext, combine, words};
use crate::facts::Span;
use crate::prose;

/// Contexts that nest would be hashed again at each level. This many times the file is the limit.
const MOST_CONTEXT_PASSES: usize = 64;

/// Takes all the tokens first, in order, and then changes to them. A span stands for the tokens
/// that start in it.
pub struct CanonicalBuilder<'source> {
    source: &'source str,
    /// The most that will be hashed.
    extent: Extent,
    tokens: Vec<Token>,
    /// The offset and value of each token that is not in the text.
    inserted: Vec<(u32, u64)>,
    groups: Vec<Span>,
    contexts: Vec<Context>,
    unparsed: Vec<Span>,
    is_component: bool,
}

struct Token {
    span: Span,
    value: u64,
    is_layout: bool,
}

/// Code that a definition takes its meaning from, though it may lie outside of its span.
pub struct Context {
    /// The offset of a token of the definition.
    pub offset: u32,
    pub origin: Span,
    /// How many members after `origin` the definition comes, where that matters.
    pub distance: usize,
    /// The least of a definition that it bears on.
    pub extent: Extent,
}

impl Context {
    /// Keywords, modifiers or a type that several definitions share.
    pub fn header(offset: u32, origin: Span) -> Context {
        Context { offset, origin, distance: 0, extent: Extent::Signature }
    }

    pub fn value(offset: u32, origin: Span, distance: usize) -> Context {
        Context { offset, origin, distance, extent: Extent::Body }
    }
}

impl<'source> CanonicalBuilder<'source> {
    pub(crate) fn new(source: &'source str, extent: Extent) -> Self {
        CanonicalBuilder {
            source,
            extent,
            tokens: Vec::with_capacity(source.len() / 6),
            inserted: Vec::new(),
            groups: Vec::new(),
            contexts: Vec::new(),
            unparsed: Vec::new(),
            is_component: false,
        }
    }

    pub fn source(&self) -> &'source str {
        self.source
    }

    /// Adds the next token, as it is written.
    pub fn push(&mut self, span: Span) {
        self.push_as(span, span.of(self.source));
    }

    pub fn push_as(&mut self, span: Span, spelling: &str) {
        self.tokens.push(Token { span, value: xxh3_64(spelling.as_bytes()), is_layout: false });
    }

    /// Adds the next token as layout, which [`Self::keep`] can take back.
    pub fn push_layout(&mut self, span: Span) {
        let value = xxh3_64(span.of(self.source).as_bytes());
        self.tokens.push(Token { span, value, is_layout: true });
    }

    /// Adds a token at any time. It comes before one that was pushed at the same offset.
    pub fn insert(&mut self, offset: u32, spelling: &str) {
        self.inserted.push((offset, xxh3_64(spelling.as_bytes())));
    }

    /// Adds the words of a doc comment or docstring that the program can see. It may be data,
    /// such as a pattern or a test, so its markup counts in a body.
    pub fn insert_doc(&mut self, doc: Span) {
        if self.extent == Extent::Signature {
            return;
        }
        let values = words::exact_values(&prose::doc_text(doc.of(self.source)));
        self.inserted.extend(values.into_iter().map(|value| (doc.start, value)));
    }

    /// The tokens that were pushed in `span`, layout included.
    pub fn tokens_in(&self, span: Span) -> impl DoubleEndedIterator<Item = Span> {
        self.tokens[self.range_of(span)].iter().map(|token| token.span)
    }

    /// The first token in `span` that is written as `text`.
    pub fn find(&self, span: Span, text: &str) -> Option<Span> {
        self.tokens_in(span).find(|token| token.of(self.source) == text)
    }

    pub fn remove(&mut self, span: Span) {
        self.set_layout(span, true);
    }

    pub fn keep(&mut self, span: Span) {
        self.set_layout(span, false);
    }

    /// Puts one token in the place of all in `span`.
    pub fn replace(&mut self, span: Span, spelling: impl AsRef<[u8]>) {
        self.replace_by_value(span, xxh3_64(spelling.as_ref()));
    }

    /// Says that the order of these neighbours cannot matter. What stands between them is dropped.
    pub fn unordered(&mut self, items: &[Span]) {
        let (Some(first), Some(last)) = (items.first(), items.last()) else { return };
        let value_of = |&item: &Span| {
            let tokens = self.tokens[self.range_of(item)].iter();
            combine(tokens.filter(|token| !token.is_layout).map(|token| token.value))
        };
        let mut values: Vec<u64> = items.iter().map(value_of).collect();
        values.sort_unstable();
        self.replace_by_value(Span::new(first.start, last.end), combine(values));
    }

    /// Says that some tokens belong together, as those of an operand or a statement do. This is
    /// what lets parentheses, semicolons and indentation be layout.
    pub fn group(&mut self, span: Span) {
        self.groups.push(span);
    }

    pub fn context(&mut self, context: Context) {
        self.contexts.push(context);
    }

    /// Gives each member of an enum that has no value written its distance from the last one that
    /// has, or else from `opener`. A member is its offset and its value.
    pub fn count_members(
        &mut self,
        opener: Span,
        members: impl IntoIterator<Item = (u32, Option<Span>)>,
    ) {
        let (mut origin, mut distance) = (opener, 0);
        for (offset, value) in members {
            (origin, distance) = value.map_or((origin, distance + 1), |value| (value, 0));
            if value.is_none() {
                self.context(Context::value(offset, origin, distance));
            }
        }
    }

    /// Says that nothing can be told of code that overlaps `span`.
    pub fn unparsed(&mut self, span: Span) {
        self.unparsed.push(Span::new(span.start, span.end.max(span.start + 1)));
    }

    /// Says that the outermost definition is the file, with its markup.
    pub fn set_component(&mut self) {
        self.is_component = true;
    }

    /// `original` has the doc comments.
    pub(crate) fn finish(mut self, original: &str) -> CanonicalFile {
        let kept = self.tokens.iter().filter(|token| !token.is_layout);
        self.inserted.extend(kept.map(|token| (token.span.start, token.value)));
        self.inserted.sort_by_key(|&(offset, _)| offset);
        let (starts, values) = self.inserted.into_iter().unzip();
        let mut file = CanonicalFile {
            source: original.into(),
            extent: self.extent,
            starts,
            values,
            is_component: self.is_component,
            ..CanonicalFile::default()
        };

        let groups = self.groups.iter().map(|&span| file.tokens_in(span));
        let groups = groups.filter(|tokens| tokens.len() > 1);
        file.groups = groups.map(|tokens| (tokens.start as u32, tokens.end as u32)).collect();
        file.groups.sort_unstable();
        file.groups.dedup();

        // Any number of definitions may share one long origin.
        let mut digests: FxHashMap<Range<usize>, u64> = FxHashMap::default();
        let mut budget = file.values.len() * MOST_CONTEXT_PASSES;
        for Context { offset, origin, distance, extent } in self.contexts {
            let origin = file.tokens_in(origin);
            let cost = if digests.contains_key(&origin) { 0 } else { origin.len() };
            let Some(left) = budget.checked_sub(cost) else {
                self.unparsed.push(Span::new(offset, offset + 1));
                continue;
            };
            budget = left;
            let digest = || file.digest(origin.clone(), |value| value);
            let digest = *digests.entry(origin.clone()).or_insert_with(digest);
            let token = file.starts.partition_point(|&start| start < offset);
            let value = combine([digest, distance as u64]);
            file.contexts.push(HashedContext { token, origin, extent, value });
        }
        file.contexts.sort_by_key(|context| context.token);
        file.unparsed = merged(self.unparsed);
        file
    }

    fn range_of(&self, span: Span) -> Range<usize> {
        let position = |offset| self.tokens.partition_point(|token| token.span.start < offset);
        let start = position(span.start);
        start..position(span.end).max(start)
    }

    fn set_layout(&mut self, span: Span, is_layout: bool) {
        let range = self.range_of(span);
        self.tokens[range].iter_mut().for_each(|token| token.is_layout = is_layout);
    }

    fn replace_by_value(&mut self, span: Span, value: u64) {
        self.remove(span);
        let range = self.range_of(span);
        match self.tokens[range].first_mut() {
            Some(first) => (first.value, first.is_layout) = (value, false),
            None => self.inserted.push((span.start, value)),
        }
    }
}

fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_unstable_by_key(|span| span.start);
    spans.dedup_by(|next, last| {
        let touches = next.start <= last.end;
        if touches {
            last.end = last.end.max(next.end);
        }
        touches
    });
    spans
}
