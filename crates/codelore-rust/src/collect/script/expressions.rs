//! Expressions. Each gives exactly one node.

use std::ops::Range;

use codelore_facts::Op;
use ra_ap_parser::SyntaxKind::*;
use ra_ap_parser::T;

use super::{Writer, last_segment, type_arguments};
use crate::collect::is_capitalized;
use crate::collect::patterns::is_pattern;
use crate::collect::types::is_type;
use crate::syntax::Node;

/// The keyword under which a call with no arguments is given the type that it must make.
const WANTED_TYPE: &str = "<type>";

impl Writer<'_> {
    pub(super) fn expression(&mut self, node: Node<'_>) {
        self.expression_as(node, None);
    }

    /// `wanted` is the type that is written for the place of the node.
    pub(super) fn expression_as(&mut self, node: Node<'_>, wanted: Option<Node<'_>>) {
        self.under_conditions(node, |this| this.unconditional(node, wanted));
    }

    /// A part that broken code may lack.
    pub(super) fn part(&mut self, part: Option<Node<'_>>, of: Node<'_>, wanted: Option<Node<'_>>) {
        match part {
            Some(part) => self.expression_as(part, wanted),
            None => self.leaf(Op::Unknown, of.tokens(), ""),
        }
    }

    fn unconditional(&mut self, mut node: Node<'_>, wanted: Option<Node<'_>>) {
        while let Some(inner) = self.passed_on(node) {
            node = inner;
        }
        let at = node.tokens();
        match node.kind() {
            LITERAL => self.literal(at.end - 1),
            PREFIX_EXPR
                if self.tokens.kind(at.start) == T![-] && self.is_number(node.first_child()) =>
            {
                self.leaf(Op::Constant, at.clone(), self.tokens.text_of(at))
            }
            PATH_EXPR if self.tokens.text_of(at.clone()) == "None" => {
                self.leaf(Op::Nothing, at, "")
            }
            PATH_EXPR => self.path(node),
            CALL_EXPR => self.call(node, wanted),
            METHOD_CALL_EXPR => self.method_call(node, wanted),
            FIELD_EXPR => self.field(node),
            RECORD_EXPR => self.record(node),
            MACRO_EXPR if let Some(call) = node.child(MACRO_CALL) => self.macro_call(call),
            INDEX_EXPR => self.with_children(Op::Index, node),
            TUPLE_EXPR if node.first_child().is_none() => self.leaf(Op::Nothing, at, ""),
            TUPLE_EXPR | ARRAY_EXPR => self.with_children(Op::List, node),
            BIN_EXPR => self.binary(node),
            CLOSURE_EXPR => self.node(Op::Function, at, |this| {
                this.signature_and_body(node, node.children().last())
            }),
            RETURN_EXPR => self.with_children(Op::Return, node),
            BLOCK_EXPR => self.block(node, wanted),
            LET_EXPR => self.binding(node),
            IF_EXPR => self.conditional(node, wanted),
            MATCH_EXPR => self.match_(node, wanted),
            FOR_EXPR => self.for_loop(node),
            WHILE_EXPR => self.node(Op::Block, at, |this| this.with_children(Op::Unknown, node)),
            kind if is_type(kind) || is_pattern(kind) => self.leaf(Op::Unknown, at, ""),
            _ => self.with_children(Op::Unknown, node),
        }
    }

    /// The part of an expression that it stands for, as in `&a`, `a?` and `Some(a)`.
    fn passed_on<'tree>(&self, node: Node<'tree>) -> Option<Node<'tree>> {
        let first = node.first_child()?;
        match node.kind() {
            PAREN_EXPR | REF_EXPR | TRY_EXPR | AWAIT_EXPR | CAST_EXPR => Some(first),
            PREFIX_EXPR if self.tokens.kind(first.start() - 1) == T![*] => Some(first),
            CALL_EXPR if matches!(self.tokens.text_of(first.tokens()), "Some" | "Ok") => {
                node.child(ARG_LIST)?.first_child()
            }
            _ => None,
        }
    }

    pub(super) fn with_children(&mut self, op: Op, node: Node<'_>) {
        self.node(op, node.tokens(), |this| {
            node.children().for_each(|child| this.expression(child))
        });
    }

    pub(super) fn literal(&mut self, token: usize) {
        let (at, word) = (token..token + 1, self.tokens.word(token));
        match (self.tokens.kind(token), self.tokens.string(token)) {
            (_, Some(inside)) => self.leaf(Op::Text, at, &self.unescaped(token, inside)),
            (CHAR, _) => self.leaf(Op::Text, at, &self.unescaped(token, word.trim_matches('\''))),
            (INT_NUMBER | FLOAT_NUMBER | T![true] | T![false], _) => {
                self.leaf(Op::Constant, at, word)
            }
            _ => self.leaf(Op::Unknown, at, ""),
        }
    }

    /// The value of a part of the string at `token`.
    pub(super) fn unescaped(&self, token: usize, part: &str) -> String {
        if self.tokens.text_of(token..token + 1).starts_with('r') {
            return part.replace("\r\n", "\n");
        }
        let (part, mut text) = (part.replace("\r\n", "\n"), String::new());
        rustc_literal_escaper::unescape_str(&part, |_, letter| text.extend(letter.ok()));
        text
    }

    /// The path that is a child of `owner`.
    pub(super) fn path(&mut self, owner: Node<'_>) {
        let prefixes = std::iter::successors(owner.child(PATH), |path| path.child(PATH));
        let segments = prefixes.filter_map(|prefix| prefix.child(PATH_SEGMENT));
        let mut names: Vec<usize> = segments.map(Node::start).collect();
        names.reverse();
        let at = owner.child(PATH).unwrap_or(owner).tokens();
        self.name(at, &names, "");
    }

    /// `suffix` keeps a macro apart from a variable of the same name.
    pub(super) fn name(&mut self, at: Range<usize>, names: &[usize], suffix: &str) {
        let text = self.dotted(names) + suffix;
        let own = self.self_type.filter(|_| text == "Self");
        match own.or(names.last().copied()) {
            Some(token) => self.named(Op::Name, at, (&text, token), |_| {}),
            None => self.leaf(Op::Unknown, at, ""),
        }
    }

    pub(super) fn dotted(&self, names: &[usize]) -> String {
        names.iter().map(|&name| self.tokens.word(name)).collect::<Vec<_>>().join(".")
    }

    fn call(&mut self, node: Node<'_>, wanted: Option<Node<'_>>) {
        let callee = node.first_child();
        if callee.is_some_and(|callee| self.tokens.text_of(callee.tokens()) == "Err") {
            return self.node(Op::Sequence, node.tokens(), |this| {
                this.arguments(node, None, None);
                this.leaf(Op::Nothing, node.tokens(), "");
            });
        }
        self.node(Op::Call, node.tokens(), |this| {
            this.part(callee, node, None);
            this.arguments(node, callee.and_then(last_segment), wanted);
        });
    }

    fn method_call(&mut self, node: Node<'_>, wanted: Option<Node<'_>>) {
        let (Some(receiver), Some(name)) = (node.first_child(), node.child(NAME_REF)) else {
            return self.with_children(Op::Unknown, node);
        };
        let first = node.child(ARG_LIST).and_then(Node::first_child);
        let is_text = |part: Node<'_>| self.tokens.string(part.start()).is_some();
        let inner = match self.tokens.word(name.start()) {
            "push_str" if let Some(added) = first => return self.append(node, receiver, added),
            "concat" if receiver.kind() == ARRAY_EXPR && receiver.children().any(is_text) => {
                return self.with_children(Op::Join, receiver);
            }
            "unwrap" | "expect" | "context" | "with_context" | "map_err" | "unwrap_or_else" => {
                wanted
            }
            _ => None,
        };
        self.node(Op::Call, node.tokens(), |this| {
            this.worded(Op::Member, node.start()..name.tokens().end, name.start(), |this| {
                this.expression_as(receiver, inner)
            });
            this.arguments(node, Some(node), wanted);
        });
    }

    /// `callee` is the node that has the name and the type arguments.
    fn arguments(&mut self, call: Node<'_>, callee: Option<Node<'_>>, wanted: Option<Node<'_>>) {
        let Some(list) = call.child(ARG_LIST) else { return };
        list.children().for_each(|argument| self.expression(argument));
        let Some(callee) = callee.filter(|_| list.first_child().is_none()) else { return };
        let name = callee.child(NAME_REF).map_or("", |name| self.tokens.word(name.start()));
        let given = callee.child(GENERIC_ARG_LIST).and_then(|list| type_arguments(list).next());
        // These make a collection, which would take the type for an item.
        if let Some(wanted) = given.or(wanted).filter(|_| !matches!(name, "new" | "concat")) {
            self.named(Op::Keyword, list.tokens(), (WANTED_TYPE, list.start()), |this| {
                this.type_value(wanted)
            });
        }
    }

    fn field(&mut self, node: Node<'_>) {
        let (Some(owner), Some(name)) = (node.first_child(), node.child(NAME_REF)) else {
            return self.with_children(Op::Unknown, node);
        };
        if self.tokens.kind(name.start()) == T![ident] {
            return self.worded(Op::Member, node.tokens(), name.start(), |it| it.expression(owner));
        }
        self.node(Op::Index, node.tokens(), |this| {
            this.expression(owner);
            this.literal(name.start());
        });
    }

    fn record(&mut self, node: Node<'_>) {
        self.node(Op::Call, node.tokens(), |this| {
            this.path(node);
            for field in node.child(RECORD_EXPR_FIELD_LIST).into_iter().flat_map(Node::children) {
                let name = field.first_child().filter(|_| field.kind() == RECORD_EXPR_FIELD);
                match name.map(Node::start) {
                    Some(name) => this.worded(Op::Keyword, field.tokens(), name, |this| {
                        this.part(field.children().last(), field, None)
                    }),
                    None => {
                        this.named(Op::Keyword, field.tokens(), ("..", field.start()), |this| {
                            this.expression(field)
                        })
                    }
                }
            }
        });
    }

    fn binary(&mut self, node: Node<'_>) {
        let mut sides = node.children();
        let (Some(left), Some(right)) = (sides.next(), sides.next()) else {
            return self.with_children(Op::Unknown, node);
        };
        // A constant is never a `String`, so what is added to one is a number.
        let is_constant =
            left.kind() == PATH_EXPR && is_capitalized(self.tokens.word(left.tokens().end - 1));
        let is_text = !is_constant && !self.is_number(Some(left)) && !self.is_number(Some(right));
        match self.tokens.text_of(left.tokens().end..right.start()) {
            "=" => self.with_children(Op::Assign, node),
            "+=" if is_text => self.append(node, left, right),
            "+" if is_text => self.with_children(Op::Add, node),
            _ => self.with_children(Op::Unknown, node),
        }
    }

    /// Only a variable is written twice, as any other target could double at each level.
    fn append(&mut self, node: Node<'_>, target: Node<'_>, added: Node<'_>) {
        if target.kind() != PATH_EXPR {
            return self.with_children(Op::Unknown, node);
        }
        self.node(Op::Assign, node.tokens(), |this| {
            this.path(target);
            this.node(Op::Add, node.tokens(), |this| {
                this.path(target);
                this.expression(added);
            });
        });
    }

    fn is_number(&self, node: Option<Node<'_>>) -> bool {
        let literal = node.filter(|node| node.kind() == LITERAL);
        literal
            .is_some_and(|node| matches!(self.tokens.kind(node.start()), INT_NUMBER | FLOAT_NUMBER))
    }
}
