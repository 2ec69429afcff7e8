//! A file's script: its items and their attributes.
//!
//! A whole path is one `Name`, with dots between its parts. An `Option` or a `Result` is written as
//! what it holds, and so is a reference or a future.

mod attributes;
mod expressions;
mod macros;
mod statements;

use std::ops::Range;

use codelore_facts::{FactsBuilder, Kind, Op, ParameterKind, Script};
use ra_ap_parser::SyntaxKind::*;
use ra_ap_parser::T;
use rustc_hash::FxHashMap;

use super::patterns::is_pattern;
use super::types::is_type;
use crate::syntax::{Node, Tokens};

pub(super) fn write(root: Node<'_>, tokens: &Tokens<'_>, builder: &mut FactsBuilder<'_>) {
    let facts = builder.facts();
    let blocks = facts.definitions.iter().filter(|block| block.kind == Kind::Implementation);
    let blocks = blocks.map(|block| (block.span.end, facts.name(block.name).to_owned())).collect();
    let script = &mut builder.script;
    Writer { script, tokens, blocks: &blocks, self_type: None, macro_depth: 0 }.items(root);
}

struct Writer<'a> {
    script: &'a mut Script,
    tokens: &'a Tokens<'a>,
    /// The name that the collector has given to each `impl` block, by where that ends.
    blocks: &'a FxHashMap<u32, String>,
    /// The token that names the type of the `impl` block around.
    self_type: Option<usize>,
    macro_depth: u8,
}

impl Writer<'_> {
    fn node(&mut self, op: Op, at: Range<usize>, children: impl FnOnce(&mut Self)) {
        self.named(op, at.clone(), ("", at.start), children);
    }

    /// `token` is where the name stands.
    fn named(
        &mut self,
        op: Op,
        at: Range<usize>,
        (name, token): (&str, usize),
        children: impl FnOnce(&mut Self),
    ) {
        let mark = self.script.mark();
        stacker::maybe_grow(64 << 10, 1 << 20, || children(self));
        let (span, offset) = (self.tokens.span_of(at), self.tokens.span(token).start);
        self.script.close_named(mark, op, span, name, offset);
    }

    /// A node whose text is the word at `token`.
    fn worded(&mut self, op: Op, at: Range<usize>, token: usize, children: impl FnOnce(&mut Self)) {
        self.named(op, at, (self.tokens.word(token), token), children);
    }

    fn leaf(&mut self, op: Op, at: Range<usize>, text: &str) {
        self.script.leaf(op, self.tokens.span_of(at), text);
    }

    fn items(&mut self, list: Node<'_>) {
        list.children().for_each(|item| self.item(item));
    }

    fn item(&mut self, node: Node<'_>) {
        match (node.kind(), node.child(NAME).map(Node::start)) {
            (FN, Some(name)) => self.worded(Op::Function, node.tokens(), name, |this| {
                this.decorators(node.start());
                this.signature_and_body(node, node.child(BLOCK_EXPR));
            }),
            (STRUCT | ENUM | VARIANT | TRAIT | MODULE, Some(name)) => self.class(node, name),
            (CONST | STATIC | TYPE_ALIAS, Some(name)) => {
                self.worded(Op::Field, node.tokens(), name, |this| {
                    this.written_type(node);
                    let last = node.children().last().filter(|last| !is_type(last.kind()));
                    let follows_sign =
                        |last: &Node<'_>| this.tokens.kind(last.start() - 1) == T![=];
                    if let Some(value) = last.filter(follows_sign) {
                        this.node(Op::Default, value.tokens(), |this| this.expression(value));
                    }
                })
            }
            (IMPL, _) => self.implementation(node),
            (MACRO_CALL, _) => self.item_macro(node),
            _ => {}
        }
    }

    /// A variant is a class inside its enum, as it has attributes and fields of its own.
    fn class(&mut self, node: Node<'_>, name: usize) {
        if node.kind() == MODULE && node.child(ITEM_LIST).is_none() {
            return;
        }
        self.worded(Op::Class, node.tokens(), name, |this| {
            this.decorators(node.start());
            for list in node.children() {
                match list.kind() {
                    RECORD_FIELD_LIST | TUPLE_FIELD_LIST => this.fields(list),
                    VARIANT_LIST | ASSOC_ITEM_LIST | ITEM_LIST => this.items(list),
                    _ => {}
                }
            }
        });
    }

    fn fields(&mut self, list: Node<'_>) {
        for (position, field) in list.children().filter(|field| field.kind() != ERROR).enumerate() {
            let (name, token) = match field.child(NAME).map(Node::start) {
                Some(token) => (self.tokens.word(token).to_owned(), token),
                None => (position.to_string(), field.start()),
            };
            self.named(Op::InstanceField, field.tokens(), (&name, token), |this| {
                this.decorators(field.start());
                this.written_type(field);
            });
        }
    }

    fn implementation(&mut self, node: Node<'_>) {
        let name = self.blocks.get(&self.tokens.span_of(node.tokens()).end);
        let Some((name, members)) = name.zip(node.child(ASSOC_ITEM_LIST)) else { return };
        let implemented = node.children().filter(|child| is_type(child.kind())).last();
        let own = implemented.and_then(last_segment).map(Node::start);
        let outer = std::mem::replace(&mut self.self_type, own);
        self.named(Op::Class, node.tokens(), (name, node.start()), |this| this.items(members));
        self.self_type = outer;
    }

    /// That of a function or a closure.
    fn signature_and_body(&mut self, node: Node<'_>, body: Option<Node<'_>>) {
        for parameter in node.child(PARAM_LIST).into_iter().flat_map(Node::children) {
            self.parameter(parameter);
        }
        node.child(RET_TYPE).into_iter().for_each(|result| self.written_type(result));
        if let Some(body) = body {
            let wanted = node.child(RET_TYPE).and_then(Node::first_child);
            self.node(Op::Return, body.tokens(), |this| this.expression_as(body, wanted));
        }
    }

    fn parameter(&mut self, node: Node<'_>) {
        if node.kind() == SELF_PARAM {
            let receiver = Op::Parameter(ParameterKind::Receiver);
            return self.named(receiver, node.tokens(), ("self", node.start()), |_| {});
        }
        let mut pattern = node.children().find(|child| is_pattern(child.kind()));
        // In `State(client): State<Client>`, what is followed is the client.
        while let Some(wrapper) = pattern.filter(|pattern| pattern.kind() == TUPLE_STRUCT_PAT)
            && wrapper.children().count() == 2
        {
            pattern = wrapper.children().last();
        }
        let token = pattern.and_then(|pattern| pattern.child(NAME)).map(Node::start);
        let name = token.map_or(("", node.start()), |token| (self.tokens.word(token), token));
        self.named(Op::Parameter(ParameterKind::Required), node.tokens(), name, |this| {
            this.decorators(node.start());
            this.written_type(node);
            pattern.filter(|_| token.is_none()).into_iter().for_each(|it| this.pattern(it));
        });
    }

    fn written_type(&mut self, owner: Node<'_>) {
        if let Some(written) = owner.children().find(|child| is_type(child.kind())) {
            self.node(Op::Type, written.tokens(), |this| this.type_value(written));
        }
    }

    /// A type is a list of its path and its arguments. The path is bound only if a rule asks.
    fn type_value(&mut self, mut node: Node<'_>) {
        while let Some(inner) = node.children().last().filter(|_| node.kind() == REF_TYPE) {
            node = inner;
        }
        self.node(Op::List, node.tokens(), |this| {
            let segment = last_segment(node);
            let head = match segment.map(Node::start) {
                Some(name) if this.tokens.word(name) == "Self" => {
                    this.self_type.map_or(name..name + 1, |own| own..own + 1)
                }
                Some(name) => node.start()..name + 1,
                None => node.start()..node.start() + 1,
            };
            this.leaf(Op::Unknown, head, "");
            let generics = segment.and_then(|segment| segment.child(GENERIC_ARG_LIST));
            let generics = generics.into_iter().flat_map(type_arguments);
            let elements = node.children().filter(|child| is_type(child.kind()));
            generics.chain(elements).for_each(|argument| this.type_value(argument));
        });
    }
}

/// That of the path which is a child of `owner`.
fn last_segment(owner: Node<'_>) -> Option<Node<'_>> {
    owner.child(PATH)?.child(PATH_SEGMENT)
}

fn type_arguments(list: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    list.children_of(TYPE_ARG).filter_map(Node::first_child)
}
