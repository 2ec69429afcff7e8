//! The nodes of assignments, branches and loops.

use codelore_facts::{NodeId, Op};

use super::Start;
use crate::collect::Parser;
use crate::lexer::TokenKind::*;

impl Parser<'_, '_> {
    /// Ends `a, b = c, d`, with any operator. A `range` clause leaves its pattern and its items.
    pub(in crate::collect) fn write_assignment(&mut self, start: Start, operator: usize) {
        let nodes = self.take(start);
        let is_before =
            |&node: &NodeId| self.facts.script.node(node).span.start < self.span_at(operator).start;
        let (targets, values) = nodes.split_at(nodes.partition_point(is_before));
        match (self.kind_at(operator), self.kind_at(operator + 1)) {
            (Assign | Define, Range) => {
                self.put_in(Op::List, targets, start);
                self.write_pairs(values, operator + 1);
            }
            (Define, _) => self.write_pairing(start, Op::Declare, targets, values),
            (Assign, _) => self.write_pairing(start, Op::Assign, targets, values),
            (Update | Step, _) => {
                self.put(targets);
                match self.text_at(operator) {
                    "+=" => self.put_in(Op::Join, &nodes, start),
                    _ => self.put_in(Op::Unknown, values, start),
                }
                self.close(start, Op::Assign);
            }
            _ => self.put_in(Op::Unknown, &nodes, start),
        }
    }

    pub(super) fn write_pairing(
        &mut self,
        start: Start,
        op: Op,
        targets: &[NodeId],
        values: &[NodeId],
    ) {
        match targets {
            [_] => self.put(targets),
            _ => self.put_in(Op::List, targets, start),
        }
        // Only a call has several results. The `ok` of `value, ok := table[key]` is no part of the value.
        match values {
            &[only] if targets.len() == 1 || self.op_of(only) == Op::Call => self.put(values),
            _ => self.put_in(Op::List, values, start),
        }
        self.close(start, op);
    }

    /// The keys and values of a container, as `range` gives them.
    fn write_pairs(&mut self, container: &[NodeId], keyword: usize) {
        let start = Start { position: keyword, ..self.start() };
        self.put(container);
        self.close_with(start, Op::Member, "entries", keyword);
        self.close(start, Op::Call);
    }

    pub(in crate::collect) fn write_loop(&mut self, start: Start) {
        let is_range = self.outermost_since(start).any(|position| self.kind_at(position) == Range);
        if is_range && self.facts.script.since(start.mark).len() == 3 {
            self.close(start, Op::Loop);
        }
        self.close(start, Op::Block);
    }

    pub(in crate::collect) fn write_return(&mut self, start: Start) {
        if self.facts.script.since(start.mark).is_empty() {
            self.postponed.results.clone().into_iter().for_each(|name| self.write_name(name));
        }
        if self.facts.script.since(start.mark).len() > 1 {
            self.close(start, Op::List);
        }
        self.close(start, Op::Return);
    }

    /// Ends the header of one link of an `if` chain, whose last node is the test.
    pub(in crate::collect) fn open_branch(&mut self, header: Start, open: &mut Vec<[Start; 2]>) {
        let nodes = self.take(header);
        let (before, test) = nodes.split_at(nodes.len().saturating_sub(1));
        self.put(before);
        open.push([header, self.start_inside(header)]);
        self.put(test);
    }

    pub(in crate::collect) fn close_branches(&mut self, open: Vec<[Start; 2]>) {
        for [header, branch] in open.into_iter().rev() {
            self.close(branch, Op::If);
            self.close(header, Op::Block);
        }
    }

    /// Ends `case …`. Its test is all of that, so that a condition reads `case "test"`.
    pub(in crate::collect) fn open_case(&mut self, clause: Start) -> [Start; 2] {
        let has_colon = self.kind_at(self.position - 1) == Colon;
        let end = self.span_at(self.position - 1 - usize::from(has_colon)).end;
        let span = codelore_facts::Span::new(self.span_at(clause.position).start, end);
        self.facts.script.close(clause.mark, Op::Unknown, span);
        [clause, self.start()]
    }

    pub(in crate::collect) fn close_case(&mut self, open: Option<[Start; 2]>) {
        if let Some([clause, body]) = open {
            self.close(body, Op::Block);
            self.close(clause, Op::If);
        }
    }
}
