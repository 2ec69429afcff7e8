//! Blocks, branches, loops and the patterns that they match.

use codelore_facts::Op;
use ra_ap_parser::SyntaxKind::*;
use ra_ap_parser::T;

use super::Writer;
use crate::collect::patterns::is_pattern;
use crate::collect::types::is_type;
use crate::collect::{is_capitalized, is_item};
use crate::syntax::Node;

/// The variable that holds what a `match` looks at. No name in the code can be this.
const SUBJECT: &str = "<subject>";

impl Writer<'_> {
    /// Puts what `write` gives under each `#[cfg(..)]` that the node has.
    pub(super) fn under_conditions(&mut self, node: Node<'_>, write: impl FnOnce(&mut Self)) {
        let is_own = node.first_child().is_none_or(|first| first.start() > node.start());
        let mut conditions = if is_own { self.attributes_at(node.start()) } else { Vec::new() };
        conditions.retain(|inside| self.tokens.word(inside.start) == "cfg");
        let mut marks = Vec::new();
        for condition in conditions {
            marks.push(self.script.mark());
            self.leaf(Op::Unknown, condition, "");
        }
        write(self);
        let span = self.tokens.span_of(node.tokens());
        marks.into_iter().rev().for_each(|mark| self.script.close(mark, Op::If, span));
    }

    pub(super) fn block(&mut self, node: Node<'_>, wanted: Option<Node<'_>>) {
        let statements = node.child(STMT_LIST).into_iter().flat_map(Node::children);
        let (items, rest): (Vec<_>, Vec<_>) = statements.partition(|it| is_item(it.kind()));
        // Blocks at the end that each have a `cfg` are all the value, one in each build.
        let is_twin = |last: &&Node<'_>| {
            self.tokens.kind(last.start()) == T![#]
                && self.tokens.kind(last.tokens().end - 1) != T![;]
        };
        let (rest, twins) =
            rest.split_at(rest.len() - rest.iter().rev().take_while(is_twin).count());
        self.node(Op::Block, node.tokens(), |this| {
            items.into_iter().for_each(|item| this.item(item));
            for &statement in rest {
                this.statement(statement, wanted);
            }
            if !twins.is_empty() {
                this.node(Op::Either, node.tokens(), |this| {
                    twins.iter().for_each(|&twin| this.statement(twin, wanted))
                });
            } else if rest.last().is_none_or(|last| matches!(last.kind(), EXPR_STMT | LET_STMT)) {
                this.leaf(Op::Nothing, node.tokens(), "");
            }
        });
    }

    fn statement(&mut self, node: Node<'_>, wanted: Option<Node<'_>>) {
        match node.kind() {
            LET_STMT => self.under_conditions(node, |this| this.binding(node)),
            EXPR_STMT => self.under_conditions(node, |it| it.part(node.first_child(), node, None)),
            _ => self.expression_as(node, wanted),
        }
    }

    pub(super) fn binding(&mut self, node: Node<'_>) {
        let Some(pattern) = node.children().find(|child| is_pattern(child.kind())) else {
            return self.with_children(Op::Unknown, node);
        };
        let is_value = |child: &Node<'_>| self.tokens.kind(child.start() - 1) == T![=];
        let value = node.children().skip(1).find(is_value);
        let wanted = node.children().find(|child| is_type(child.kind()));
        let mark = self.script.mark();
        self.node(Op::Declare, node.tokens(), |this| {
            this.pattern(pattern);
            match value {
                Some(value) => this.expression_as(value, wanted),
                None => this.leaf(Op::Nothing, node.tokens(), ""),
            }
        });
        if let Some(otherwise) = node.child(LET_ELSE) {
            self.with_children(Op::Unknown, otherwise);
            self.script.close(mark, Op::Sequence, self.tokens.span_of(node.tokens()));
        }
    }

    /// The block keeps the variables of an `if let` inside.
    pub(super) fn conditional(&mut self, node: Node<'_>, wanted: Option<Node<'_>>) {
        self.node(Op::Block, node.tokens(), |this| {
            this.node(Op::If, node.tokens(), |this| {
                let mut parts = node.children();
                if let Some(test) = parts.next() {
                    this.node(Op::Sequence, test.tokens(), |this| this.expression(test));
                }
                parts.for_each(|side| this.expression_as(side, wanted));
            })
        });
    }

    pub(super) fn match_(&mut self, node: Node<'_>, wanted: Option<Node<'_>>) {
        let subject = node.first_child().filter(|child| child.kind() != MATCH_ARM_LIST);
        let arms = || node.child(MATCH_ARM_LIST).into_iter().flat_map(Node::children);
        // With `Ok(value) => value`, the subject holds what is wanted of the whole.
        let unwraps = arms().any(|arm| {
            let word = |distance: usize| self.tokens.word(arm.start() + distance);
            word(0) == "Ok" && word(2) == word(6) && matches!(word(7), "," | "}")
        });
        self.node(Op::Block, node.tokens(), |this| {
            this.node(Op::Declare, node.tokens(), |this| {
                this.leaf(Op::Name, node.tokens(), SUBJECT);
                this.part(subject, node, wanted.filter(|_| unwraps));
            });
            this.node(Op::Either, node.tokens(), |this| {
                for arm in arms() {
                    this.under_conditions(arm, |this| this.arm(arm, wanted));
                }
            });
        });
    }

    fn arm(&mut self, arm: Node<'_>, wanted: Option<Node<'_>>) {
        let Some(pattern) = arm.first_child() else { return self.with_children(Op::Unknown, arm) };
        let header = pattern.start()..arm.child(MATCH_GUARD).unwrap_or(pattern).tokens().end;
        self.node(Op::If, arm.tokens(), |this| {
            this.leaf(Op::Unknown, header.clone(), "");
            this.node(Op::Block, arm.tokens(), |this| {
                this.node(Op::Declare, header.clone(), |this| {
                    this.pattern(pattern);
                    this.leaf(Op::Name, header, SUBJECT);
                });
                arm.children().skip(1).for_each(|part| this.expression_as(part, wanted));
            });
        });
    }

    pub(super) fn for_loop(&mut self, node: Node<'_>) {
        let mut parts = node.children().filter(|child| child.kind() != LABEL);
        self.node(Op::Block, node.tokens(), |this| {
            this.node(Op::Loop, node.tokens(), |this| {
                parts.next().into_iter().for_each(|pattern| this.pattern(pattern));
                parts.for_each(|part| this.expression(part));
            });
            this.leaf(Op::Nothing, node.tokens(), "");
        });
    }

    pub(super) fn pattern(&mut self, mut node: Node<'_>) {
        let is_plain = |node: Node<'_>| {
            let path = node.child(PATH).map(|path| self.tokens.text_of(path.tokens()));
            matches!(node.kind(), REF_PAT | PAREN_PAT | OR_PAT)
                || matches!(path, Some("Some" | "Ok"))
        };
        while let Some(inner) = node.children().last().filter(|_| is_plain(node)) {
            node = inner;
        }
        let (at, inner) = (node.tokens(), node.children().filter(|it| is_pattern(it.kind())));
        let has_rest =
            inner.clone().any(|part| part.kind() == REST_PAT || part.child(REST_PAT).is_some());
        match (node.kind(), node.child(NAME).map(Node::start)) {
            (IDENT_PAT, Some(name)) if !is_capitalized(self.tokens.word(name)) => {
                self.worded(Op::Name, at, name, |_| {})
            }
            (TUPLE_PAT | SLICE_PAT, _) if !has_rest => {
                self.node(Op::List, at, |this| inner.for_each(|part| this.pattern(part)))
            }
            (TUPLE_PAT | SLICE_PAT | TUPLE_STRUCT_PAT, _) => self.node(Op::Record, at, |this| {
                for (position, part) in inner.enumerate() {
                    let name = if has_rest { "..".to_owned() } else { position.to_string() };
                    let name = (name.as_str(), part.start());
                    this.named(Op::Keyword, part.tokens(), name, |this| this.pattern(part));
                }
            }),
            (RECORD_PAT, _) => self.node(Op::Record, at, |this| this.field_patterns(node)),
            _ => self.leaf(Op::Unknown, at, ""),
        }
    }

    fn field_patterns(&mut self, record: Node<'_>) {
        for field in record.child(RECORD_PAT_FIELD_LIST).into_iter().flat_map(Node::children) {
            let Some(pattern) = field.children().last() else { continue };
            if let Some(name) = field.child(NAME_REF).or(pattern.child(NAME)) {
                self.worded(Op::Keyword, field.tokens(), name.start(), |it| it.pattern(pattern));
            }
        }
    }
}
