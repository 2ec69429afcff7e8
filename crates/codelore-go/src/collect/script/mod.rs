//! The file's script, which the parser writes on request as it reads.
//!
//! An expression leaves one node. A type leaves none, apart from the fields that it defines. A
//! pointer is the value that it points at.

mod declarations;
mod expressions;
mod statements;

use codelore_facts::{Mark, NodeId, Op, Span};
use smallvec::SmallVec;

use super::Parser;

/// Where a construct starts, among the nodes and among the tokens.
#[derive(Clone, Copy)]
pub(super) struct Start {
    mark: Mark,
    pub(super) position: usize,
}

/// What is read in one place and written in another.
#[derive(Default)]
pub(super) struct Postponed {
    /// The positions of the names that a bare `return` gives.
    results: Vec<usize>,
    /// The calls of the `init` functions, which run once the file's variables have their values.
    initializers: Vec<NodeId>,
}

type Nodes = SmallVec<[NodeId; 4]>;

impl Parser<'_, '_> {
    #[inline]
    pub(super) fn start(&self) -> Start {
        Start { mark: self.facts.script.mark(), position: self.position }
    }

    /// Runs `write` only if a script is wanted, so that indexing pays for one test.
    #[inline]
    pub(super) fn script(&mut self, write: impl FnOnce(&mut Self)) {
        if self.facts.script.is_wanted() {
            write(self);
        }
    }

    /// Makes a node of all that was read since `start`.
    #[inline]
    pub(super) fn close(&mut self, start: Start, op: Op) {
        self.script(|parser| parser.close_with(start, op, "", start.position));
    }

    /// The same for a node that has the name at a position.
    #[inline]
    pub(super) fn close_named(&mut self, start: Start, op: Op, name: usize) {
        self.script(|parser| parser.close_with(start, op, parser.text_at(name), name));
    }

    #[inline]
    pub(super) fn discard(&mut self, start: Start) {
        self.facts.script.discard(start.mark);
    }

    fn close_with(&mut self, start: Start, op: Op, text: &str, name: usize) {
        let (span, offset) = (self.span_since(start), self.span_at(name).start);
        self.facts.script.close_named(start.mark, op, span, text, offset);
    }

    /// The start of a node that is not written in the source, inside the construct at `outer`.
    fn start_inside(&self, outer: Start) -> Start {
        Start { position: outer.position, ..self.start() }
    }

    /// A node with no children, for the token at a position.
    fn leaf(&mut self, op: Op, position: usize) {
        let (span, text) = (self.span_at(position), self.text_at(position));
        self.facts.script.leaf(op, span, text);
    }

    /// Takes back the nodes since `start`, to put them together in another way.
    fn take(&mut self, start: Start) -> Nodes {
        let nodes = Nodes::from_slice(self.facts.script.since(start.mark));
        self.discard(start);
        nodes
    }

    fn put(&mut self, nodes: &[NodeId]) {
        nodes.iter().for_each(|&node| self.facts.script.repeat(node));
    }

    fn put_in(&mut self, op: Op, nodes: &[NodeId], outer: Start) {
        let start = self.start_inside(outer);
        self.put(nodes);
        self.close(start, op);
    }

    fn op_of(&self, node: NodeId) -> Op {
        self.facts.script.node(node).op
    }

    fn span_at(&self, position: usize) -> Span {
        self.tokens[position.min(self.tokens.len() - 1)].span
    }

    fn span_since(&self, start: Start) -> Span {
        let span = self.span_from(self.span_at(start.position).start);
        Span::new(span.start, span.end.max(span.start))
    }

    /// The positions that were read since `start`, without those inside brackets.
    fn outermost_since(&self, start: Start) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(start.position), |&position| Some(self.after(position)))
            .take_while(|&position| position < self.position)
    }
}
