//! One node of a tree, and the ways from it to others.

use codelore_facts::Span;

use crate::{Entry, Tree};

#[derive(Clone, Copy)]
pub struct Node<'tree, 'source> {
    tree: &'tree Tree<'source>,
    position: u32,
}

impl<'tree, 'source> Node<'tree, 'source> {
    pub(crate) fn at(tree: &'tree Tree<'source>, position: u32) -> Self {
        Node { tree, position }
    }

    /// As the grammar calls it. For a keyword or a sign, that is its usual spelling.
    pub fn kind(self) -> &'static str {
        self.tree.grammar.kinds.get(usize::from(self.entry().kind)).map_or("ERROR", String::as_str)
    }

    pub fn span(self) -> Span {
        self.entry().span
    }

    pub fn text(self) -> &'source str {
        self.span().of(self.tree.source)
    }

    /// Keywords and signs are not.
    pub fn is_named(self) -> bool {
        self.entry().is_named
    }

    /// Its children, with keywords, signs and comments.
    pub fn parts(self) -> impl Iterator<Item = Self> + Clone {
        let (tree, end) = (self.tree, self.entry().end);
        let inside = move |position: u32| (position < end).then(|| Node::at(tree, position));
        std::iter::successors(inside(self.position + 1), move |part| inside(part.entry().end))
    }

    /// Its named children, without comments.
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.parts().filter(|part| part.is_named() && !part.is_comment())
    }

    /// Its first part of a kind.
    pub fn part(self, kind: &str) -> Option<Self> {
        self.parts().find(|part| part.kind() == kind)
    }

    /// Its first part that the grammar labels so.
    pub fn field(self, name: &str) -> Option<Self> {
        self.parts().find(|part| self.tree.grammar.fields[usize::from(part.entry().field)] == name)
    }

    pub fn is_comment(self) -> bool {
        self.kind().ends_with("comment")
    }

    /// The comment that stands directly before it.
    pub fn comment_before(self) -> Option<Self> {
        // A parent that starts where this does stands between the two in the list.
        let earlier = (0..self.position).rev().map(|position| Node::at(self.tree, position));
        { earlier }
            .find(|node| node.span().start < self.span().start)
            .filter(|node| node.is_comment())
    }

    fn entry(self) -> &'tree Entry {
        &self.tree.entries[self.position as usize]
    }
}
