//! The file's script, which is written from the leaves up while the parser reads.
//!
//! A rule calls [`Parser::begin`] before its first token and one of the `end` methods after its
//! last. The nodes that were finished between the two become the children.

use codelore_facts::{Draft, Mark, NodeId, Op, Span};

use super::Parser;
use crate::lexer::Token;
use crate::literals;

/// The start of a node.
#[derive(Clone, Copy)]
pub(super) struct Begun {
    mark: Mark,
    /// The position of its first token.
    first: usize,
}

impl Parser<'_, '_> {
    #[inline]
    fn writes_script(&self) -> bool {
        self.facts.script.is_wanted()
    }

    #[inline]
    pub(super) fn begin(&self) -> Begun {
        Begun { mark: self.facts.script.mark(), first: self.position }
    }

    fn span_of(&self, begun: Begun) -> Span {
        self.span_from(self.lexeme(begun.first).span.start)
    }

    #[inline]
    pub(super) fn end(&mut self, begun: Begun, op: Op) {
        if self.writes_script() {
            self.facts.script.close(begun.mark, op, self.span_of(begun));
        }
    }

    /// `name` is the position of the token that names the node.
    #[inline]
    pub(super) fn end_named(&mut self, begun: Begun, op: Op, name: usize) {
        if self.writes_script() {
            self.end_as(begun, op, self.text(name), name);
        }
    }

    /// The same, where that token is not what the node is called.
    #[inline]
    pub(super) fn end_as(&mut self, begun: Begun, op: Op, text: &str, at: usize) {
        if self.writes_script() {
            let (span, offset) = (self.span_of(begun), self.lexeme(at).span.start);
            self.facts.script.close_named(begun.mark, op, span, text, offset);
        }
    }

    /// Leaves exactly one node, whatever a syntax error has made of its parts.
    #[inline]
    pub(super) fn end_as_one(&mut self, begun: Begun, op: Op) {
        if self.writes_script() && self.facts.script.since(begun.mark).len() != 1 {
            self.end(begun, op);
        }
    }

    #[inline]
    pub(super) fn discard(&mut self, begun: Begun) {
        self.facts.script.discard(begun.mark);
    }

    /// Runs `rule`, and makes a node of what it writes.
    #[inline]
    pub(super) fn node<T>(&mut self, op: Op, rule: impl FnOnce(&mut Self) -> T) -> T {
        let begun = self.begin();
        let result = rule(self);
        self.end(begun, op);
        result
    }

    /// Makes a node of the token that was just read.
    #[inline]
    pub(super) fn leaf(&mut self, op: Op) {
        let first = self.position.saturating_sub(1);
        self.end_named(Begun { first, ..self.begin() }, op, first);
    }

    /// Leaves a node open until [`Parser::end_postponed`], as the links of a chain are.
    #[inline]
    pub(super) fn postpone(&mut self, begun: Begun, op: Op) {
        if self.writes_script() {
            self.postponed.push((begun, op));
        }
    }

    /// Ends all but the first `count` of them, the innermost first.
    #[inline]
    pub(super) fn end_postponed(&mut self, count: usize) {
        while self.postponed.len() > count
            && let Some((begun, op)) = self.postponed.pop()
        {
            self.end(begun, op);
        }
    }

    /// The literal that was just read.
    #[inline]
    pub(super) fn write_literal(&mut self) {
        if !self.writes_script() {
            return;
        }
        let lexeme = self.lexeme(self.position.saturating_sub(1));
        let written = lexeme.span.of(self.source);
        match lexeme.token {
            Token::Text | Token::Character => {
                self.facts.script.leaf(Op::Text, lexeme.span, &literals::value_of(written))
            }
            Token::Number => {
                self.facts.script.leaf(Op::Constant, lexeme.span, literals::without_suffix(written))
            }
            Token::Null => self.facts.script.leaf(Op::Nothing, lexeme.span, ""),
            _ => self.leaf(Op::Constant),
        }
    }

    /// A type that was just read, as the value that its last name stands for.
    #[inline]
    pub(super) fn end_class_name(&mut self, begun: Begun) {
        if !self.writes_script() {
            return;
        }
        let (mut depth, mut last) = (0, None);
        for at in begun.first..self.position {
            match self.token(at) {
                Token::Less => depth += 1,
                Token::Greater => depth -= 1,
                Token::Name if depth == 0 => last = Some(at),
                _ => {}
            }
        }
        self.end_named(begun, last.map_or(Op::Unknown, |_| Op::Name), last.unwrap_or(begun.first));
    }

    /// A class that no token names. `at` is a token that refers to nothing else.
    pub(super) fn write_unnamed_class(&mut self, class: Draft, name: &str, at: usize) {
        if self.writes_script() {
            self.drafts.point_at(self.lexeme(at).span.start, class);
            self.end_as(self.begin(), Op::Name, name, at);
        }
    }

    /// The target at `begun` and an operator such as `=` or `+=` have been read.
    #[inline]
    pub(super) fn open_assignment(&mut self, begun: Begun) {
        if !self.writes_script() {
            return;
        }
        self.postpone(begun, Op::Assign);
        let value = Begun { first: begun.first, ..self.begin() };
        let adds_number = self.at(Token::Number);
        match (self.text(self.position - 1), self.facts.script.since(begun.mark)) {
            ("=", _) => {}
            ("+=", &mut [target]) if !adds_number => {
                self.facts.script.repeat(target);
                self.postpone(value, Op::Add);
            }
            _ => self.postpone(value, Op::Unknown),
        }
    }

    /// Operators have no precedence here, so only a sum keeps what is known of its operands.
    #[inline]
    pub(super) fn end_binary(&mut self, begun: Begun, operator: usize, operands: [Draft; 2]) {
        if self.writes_script() {
            let are_numbers = operands.iter().all(|&operand| self.is_int(operand));
            let joins = self.text(operator) == "+" && !are_numbers;
            self.end(begun, if joins { Op::Add } else { Op::Unknown });
        }
    }

    /// An operand with the casts and operators before it. A cast changes no value.
    #[inline]
    pub(super) fn end_unary(&mut self, begun: Begun, has_operator: bool) {
        match self.writes_script() && has_operator {
            true if self.token(begun.first) == Token::Increment => self.end_increment(begun),
            true if self.position == begun.first + 2
                && self.token(begun.first + 1) == Token::Number =>
            {
                self.discard(begun);
                let written = literals::without_suffix(self.span_of(begun).of(self.source));
                self.end_as(begun, Op::Constant, written, begun.first);
            }
            true => self.end(begun, Op::Unknown),
            false => self.end_as_one(begun, Op::Unknown),
        }
    }

    /// After `i++`, the counter is no longer what it started as.
    pub(super) fn end_increment(&mut self, begun: Begun) {
        self.end(self.begin(), Op::Unknown);
        self.end(begun, Op::Assign);
    }

    /// Keeps a modifier that frameworks ask about, such as `transient`, as a decorator that is a text.
    #[inline]
    pub(super) fn write_modifier(&mut self) {
        if self.writes_script() && matches!(self.current(), Token::Final | Token::Modifier) {
            let begun = self.begin();
            self.end_named(begun, Op::Text, begun.first);
            self.end(begun, Op::Decorator);
        }
    }

    /// The nodes since `begun`, which the later fields of `int a, b;` share with the first.
    pub(super) fn written_since(&mut self, begun: Begun) -> Vec<NodeId> {
        self.facts.script.since(begun.mark).to_vec()
    }

    pub(super) fn write_again(&mut self, nodes: &[NodeId]) {
        nodes.iter().for_each(|&node| self.facts.script.repeat(node));
    }

    /// In `new Base(…) {…}`, the class that was just written takes the place of its base.
    pub(super) fn swap_in_class(&mut self, creation: Begun) {
        let nodes = self.facts.script.since(creation.mark).to_vec();
        if let [_, arguments @ .., class] = &nodes[..] {
            self.discard(creation);
            self.facts.script.repeat(*class);
            self.write_again(arguments);
        }
    }
}
