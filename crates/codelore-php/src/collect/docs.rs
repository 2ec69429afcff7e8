//! The types in doc comments, which are all that older code has.

use codelore_facts::Span;

use super::{Collector, Node};

/// A doc comment, or nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct Doc<'source> {
    pub(super) span: Option<Span>,
    text: &'source str,
}

impl<'source> Doc<'source> {
    pub(super) fn before(node: Node<'_, 'source>) -> Doc<'source> {
        node.comment_before().map(Doc::of).unwrap_or_default()
    }

    pub(super) fn of(comment: Node<'_, 'source>) -> Doc<'source> {
        let doc = Doc { span: Some(comment.span()), text: comment.text() };
        if doc.text.starts_with("/**") { doc } else { Doc::default() }
    }

    /// Each tag of this name, with its type and the word after that.
    pub(super) fn tagged(
        self,
        tag: &'static str,
    ) -> impl Iterator<Item = (&'source str, &'source str)> {
        self.text.match_indices(tag).filter_map(move |(at, _)| {
            let rest =
                self.text[at + tag.len()..].strip_prefix([' ', '\t'])?.lines().next()?.trim_start();
            let written =
                split_outside_brackets(rest, |it| it.is_whitespace() || it == '*').next()?;
            let after = rest[written.len()..].trim_start().trim_start_matches(['&', '.']);
            let next =
                after.split(|it: char| !it.is_alphanumeric() && !"$_".contains(it)).next()?;
            Some((written, next))
        })
    }

    pub(super) fn type_of(self, tag: &'static str, variable: &str) -> Option<&'source str> {
        self.tagged(tag).find(|&(_, name)| name == variable).map(|(written, _)| written)
    }

    pub(super) fn has(self, tag: &str) -> bool {
        self.text.split_whitespace().any(|word| word == tag)
    }
}

pub(super) fn split_outside_brackets(
    text: &str,
    is_end: fn(char) -> bool,
) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    text.split(move |sign: char| {
        match sign {
            '<' | '(' | '{' => depth += 1,
            '>' | ')' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && is_end(sign)
    })
}

impl<'source> Collector<'_, 'source> {
    /// The first doc comment is the file's, unless a definition follows it.
    pub(super) fn file_doc(&mut self, root: Node<'_, 'source>) {
        let mut parts =
            root.parts().skip_while(|part| !part.is_comment() && !part.kind().ends_with("ion"));
        let (doc, next) =
            (parts.next().map(Doc::of).unwrap_or_default(), parts.next().map_or("", Node::kind));
        let is_taken = next == "function_definition"
            || next.ends_with("_declaration") && !next.starts_with("namespace");
        doc.span.filter(|_| !is_taken).into_iter().for_each(|span| self.facts.set_doc(span));
    }
}
