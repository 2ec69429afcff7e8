//! The tokens of a file, without white space and comments.

use std::ops::Range;

use codelore_facts::Span;
use ra_ap_parser::{Edition, LexedStr, SyntaxKind, T};
use smallvec::SmallVec;

/// A file does not say its edition. This one reads them all, once the words that became keywords
/// in 2018 are told from names by their neighbours.
pub(super) const EDITION: Edition = Edition::Edition2021;

#[derive(Clone, Copy)]
pub(super) struct Token {
    pub(super) kind: SyntaxKind,
    pub(super) span: Span,
}

pub(super) struct Lexed {
    pub(super) tokens: Vec<Token>,
    outer_docs: Vec<Span>,
    inner_docs: Vec<Span>,
    /// Where a string or comment starts that never ends.
    pub(super) unterminated: Option<u32>,
}

pub(super) fn lex(text: &str) -> Lexed {
    let raw = LexedStr::new(EDITION, text);
    let mut tokens: Vec<Token> = Vec::with_capacity(raw.len() * 2 / 3);
    let (mut outer_docs, mut inner_docs) = (Vec::new(), Vec::new());
    for index in 0..raw.len() {
        let span = Span::new(raw.text_start(index) as u32, raw.text_start(index + 1) as u32);
        match raw.kind(index) {
            SyntaxKind::WHITESPACE | SyntaxKind::SHEBANG | SyntaxKind::FRONTMATTER => {}
            SyntaxKind::COMMENT => match span.of(text).as_bytes() {
                [_, _, b'!', ..] => inner_docs.push(span),
                [_, b'/', b'/', b'/', ..] | [_, b'*', b'*', b'*' | b'/', ..] => {}
                [_, b'/', b'/', ..] | [_, b'*', b'*', ..] => outer_docs.push(span),
                _ => {}
            },
            kind => tokens.push(Token { kind, span }),
        }
    }
    demote_keywords(&mut tokens);
    let mut errors = raw.errors();
    let unterminated = errors.find(|(_, message)| message.starts_with("Missing trailing"));
    let unterminated = unterminated.map(|(index, _)| raw.text_start(index) as u32);
    Lexed { tokens, outer_docs, inner_docs, unterminated }
}

fn demote_keywords(tokens: &mut [Token]) {
    for index in 0..tokens.len() {
        let kind_at = |index: usize| tokens.get(index).map_or(SyntaxKind::EOF, |token| token.kind);
        let (previous, next) = (kind_at(index.wrapping_sub(1)), kind_at(index + 1));
        tokens[index].kind = match tokens[index].kind {
            T![try] if next != T!['{'] => T![ident],
            T![await] if previous != T![.] => T![ident],
            T![async] | T![dyn] if matches!(previous, T![fn] | T![mod] | T![.]) => T![ident],
            T![async] | T![dyn] if matches!(next, T![,] | T![;] | T![=] | T![.] | T![')']) => {
                T![ident]
            }
            T![async] if next == T![:] => T![ident],
            // This makes `static ref`, of `lazy_static!`, an ordinary item.
            T![ref] if previous == T![static] => T![mut],
            kind => kind,
        };
    }
}

/// Tokens whose brackets all match.
pub(crate) struct Tokens<'source> {
    source: &'source str,
    lexed: Lexed,
    /// For each opening bracket its closing one, and for any other token itself.
    group_ends: Vec<u32>,
}

impl<'source> Tokens<'source> {
    pub(super) fn new(source: &'source str, lexed: Lexed) -> Tokens<'source> {
        let mut group_ends: Vec<u32> = (0..lexed.tokens.len() as u32).collect();
        let mut open = Vec::new();
        for (index, token) in lexed.tokens.iter().enumerate() {
            if closer_of(token.kind).is_some() {
                open.push(index);
            } else if is_closer(token.kind)
                && let Some(opener) = open.pop()
            {
                group_ends[opener] = index as u32;
            }
        }
        Tokens { source, lexed, group_ends }
    }

    pub(crate) fn len(&self) -> usize {
        self.lexed.tokens.len()
    }

    pub(crate) fn kind(&self, index: usize) -> SyntaxKind {
        self.lexed.tokens.get(index).map_or(SyntaxKind::EOF, |token| token.kind)
    }

    pub(crate) fn span(&self, index: usize) -> Span {
        let end = self.source.len() as u32;
        self.lexed.tokens.get(index).map_or(Span::new(end, end), |token| token.span)
    }

    pub(crate) fn span_of(&self, range: Range<usize>) -> Span {
        let end = range.end.checked_sub(1).map_or(0, |last| self.span(last).end);
        Span::new(self.span(range.start).start, end)
    }

    pub(crate) fn text_of(&self, range: Range<usize>) -> &'source str {
        self.span_of(range).of(self.source)
    }

    /// Where a slice of the source lies in it.
    pub(crate) fn span_of_part(&self, part: &str) -> Span {
        let start = part.as_ptr().addr().saturating_sub(self.source.as_ptr().addr());
        Span::new(start as u32, (start + part.len()) as u32)
    }

    /// The token's text, without the `r#` of a raw identifier.
    pub(crate) fn word(&self, index: usize) -> &'source str {
        let text = self.span(index).of(self.source);
        text.strip_prefix("r#").unwrap_or(text)
    }

    /// What is between the quotes of a string, with its escapes as they are written.
    pub(crate) fn string(&self, index: usize) -> Option<&'source str> {
        let literal = (self.kind(index) == SyntaxKind::STRING).then(|| self.word(index))?;
        Some(literal.split_once('"')?.1.rsplit_once('"')?.0)
    }

    pub(crate) fn is_path_separator(&self, index: usize) -> bool {
        self.kind(index) == T![:] && self.kind(index + 1) == T![:] && self.is_joint(index)
    }

    /// The tokens that are the names of the path at `start`.
    pub(crate) fn path_at(&self, start: usize) -> SmallVec<[usize; 4]> {
        let first = if self.is_path_separator(start) { start + 2 } else { start };
        let next = |&name: &usize| self.is_path_separator(name + 1).then_some(name + 3);
        let names = std::iter::successors(Some(first), next);
        names.take_while(|&name| is_segment(self.kind(name))).collect()
    }

    pub(super) fn is_joint(&self, index: usize) -> bool {
        self.span(index).end == self.span(index + 1).start
    }

    pub(crate) fn opens_group(&self, index: usize) -> bool {
        closer_of(self.kind(index)).is_some()
    }

    /// The token after this one, or after the group that it opens.
    pub(crate) fn after(&self, index: usize) -> usize {
        self.group_ends.get(index).map_or(index, |&end| end as usize) + 1
    }

    /// The tokens between a bracket and its partner.
    pub(crate) fn inside(&self, opener: usize) -> Range<usize> {
        opener + 1..(self.after(opener) - 1).max(opener + 1)
    }

    /// The tokens of `range` that are in no group, and the first token of each group.
    pub(crate) fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |&index| Some(self.after(index)))
            .take_while(move |&index| index < range.end)
    }

    /// The parts of `range` between its outermost commas.
    pub(crate) fn comma_separated(
        &self,
        range: Range<usize>,
    ) -> impl Iterator<Item = Range<usize>> {
        let (mut start, end) = (range.start, range.end);
        let commas = self.outermost(range).filter(|&index| self.kind(index) == T![,]);
        let parts = commas.chain([end]).map(move |end| std::mem::replace(&mut start, end + 1)..end);
        parts.filter(|part| !part.is_empty())
    }

    /// The `///` comments before and among the attributes that fill `attributes`.
    pub(crate) fn outer_doc(&self, attributes: Range<usize>) -> Option<Span> {
        self.doc_among(&self.lexed.outer_docs, attributes)
    }

    /// The `//!` comments before and among the attributes that fill `attributes`.
    pub(crate) fn inner_doc(&self, attributes: Range<usize>) -> Option<Span> {
        self.doc_among(&self.lexed.inner_docs, attributes)
    }

    fn doc_among(&self, docs: &[Span], attributes: Range<usize>) -> Option<Span> {
        let start = attributes.start.checked_sub(1).map_or(0, |before| self.span(before).end);
        let end = self.span(attributes.end).start;
        let docs = &docs[docs.partition_point(|doc| doc.start < start)..];
        let docs = &docs[..docs.partition_point(|doc| doc.start < end)];
        Some(Span::new(docs.first()?.start, docs.last()?.end))
    }
}

pub(super) fn closer_of(opener: SyntaxKind) -> Option<SyntaxKind> {
    match opener {
        T!['('] => Some(T![')']),
        T!['['] => Some(T![']']),
        T!['{'] => Some(T!['}']),
        _ => None,
    }
}

pub(super) fn is_closer(kind: SyntaxKind) -> bool {
    matches!(kind, T![')'] | T![']'] | T!['}'])
}

pub(crate) fn is_segment(kind: SyntaxKind) -> bool {
    matches!(kind, T![ident] | T![self] | T![Self] | T![super] | T![crate])
}
