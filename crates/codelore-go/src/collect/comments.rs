//! Which comments document which declaration.

use codelore_facts::Span;

pub(super) struct Comments<'source> {
    pub(super) source: &'source str,
    pub(super) spans: Vec<Span>,
}

/// The comments that stand directly above something.
pub(super) struct Lead {
    /// Where they start, directives included.
    pub(super) start: u32,
    pub(super) doc: Option<Span>,
}

impl<'source> Comments<'source> {
    pub(super) fn before(&self, offset: u32) -> impl Iterator<Item = &'source str> {
        self.spans[..self.count_before(offset)].iter().map(|span| span.of(self.source))
    }

    pub(super) fn lead(&self, offset: u32) -> Lead {
        let group = self.group_above(offset);
        Lead { start: group.first().map_or(offset, |first| first.start), doc: self.prose(group) }
    }

    /// The comment that ends the line after `offset`, as is usual for fields and constants.
    pub(super) fn trailing(&self, offset: u32) -> Option<Span> {
        let next = *self.spans.get(self.count_before(offset))?;
        let gap = Span::new(offset, next.start).of(self.source);
        self.prose(&[next]).filter(|_| gap.bytes().all(is_blank))
    }

    /// The comment above the package clause, less a licence or a generator's notice.
    pub(super) fn package_doc(&self, offset: u32) -> Option<Span> {
        let group = self.group_above(offset);
        let doc = self.prose(group)?;
        let opening = words(doc.of(self.source)).lines().next()?.to_lowercase();
        let notices = ["copyright", "licens", "licenc", "spdx-", "do not edit", "code generated"];
        if opening.starts_with("package ") || !notices.iter().any(|it| opening.contains(it)) {
            return Some(doc);
        }
        let first =
            group.iter().position(|it| words(it.of(self.source)).starts_with("Package "))?;
        self.prose(&group[first..])
    }

    fn count_before(&self, offset: u32) -> usize {
        self.spans.partition_point(|comment| comment.end <= offset)
    }

    /// The comments on the lines above `offset`, up to a blank line or one with code.
    fn group_above(&self, offset: u32) -> &[Span] {
        let earlier = &self.spans[..self.count_before(offset)];
        let mut next = offset;
        let adjoins = |comment: &&Span| {
            let gap = self.without_final_blanks(next).strip_suffix(b"\n");
            next = comment.start;
            gap.is_some_and(|it| {
                self.without_final_blanks(it.len() as u32).len() <= comment.end as usize
            }) && matches!(self.without_final_blanks(next).last(), None | Some(b'\n'))
        };
        &earlier[earlier.len() - earlier.iter().rev().take_while(adjoins).count()..]
    }

    fn without_final_blanks(&self, end: u32) -> &[u8] {
        let text = &self.source.as_bytes()[..end as usize];
        &text[..text.iter().rposition(|&byte| !is_blank(byte)).map_or(0, |last| last + 1)]
    }

    /// A group without the directives and empty comments at either end.
    fn prose(&self, group: &[Span]) -> Option<Span> {
        let says_something = |comment: &&Span| {
            let text = comment.of(self.source);
            !is_directive(text) && !words(text).is_empty()
        };
        let first = group.iter().find(says_something)?;
        Some(Span::new(first.start, group.iter().rfind(says_something)?.end))
    }
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r')
}

fn words(comment: &str) -> &str {
    comment.trim_start_matches(['/', '*', ' ', '\t', '\n'])
}

/// Whether a comment speaks to a tool, as `//go:embed` and `//nolint:errcheck` do.
fn is_directive(comment: &str) -> bool {
    let Some(text) = comment.strip_prefix("//") else { return false };
    let is_plain = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit();
    let rest = text.trim_start_matches(is_plain);
    rest.len() < text.len() && rest.strip_prefix(':').is_some_and(|it| it.starts_with(is_plain))
        || ["line ", "export ", "extern ", "nolint", " +build "]
            .iter()
            .any(|it| text.starts_with(it))
}
