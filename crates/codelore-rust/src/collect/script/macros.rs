//! Macro calls. Those of the standard library are written as what they make, and any other as a
//! call. Arguments with a grammar of their own are given token by token, with a list for each
//! group.

use std::ops::Range;

use codelore_facts::Op;
use ra_ap_parser::SyntaxKind::*;
use ra_ap_parser::{T, TopEntryPoint};

use super::Writer;
use crate::collect::macros::{is_item_keyword, quotes_its_arguments};
use crate::syntax::{Node, Tree};

/// Each level parses its tokens again.
const MOST_MACRO_DEPTH: u8 = 12;
const BRACKETS: [ra_ap_parser::SyntaxKind; 2] = [T!['['], T![']']];
const BRACES: [ra_ap_parser::SyntaxKind; 2] = [T!['{'], T!['}']];

impl Writer<'_> {
    /// The items that a macro is given belong to the module around it.
    pub(super) fn item_macro(&mut self, node: Node<'_>) {
        let Some(opener) = node.child(TOKEN_TREE).map(Node::start) else { return };
        match self.items_inside(opener) {
            Some(tree) => self.one_macro_deeper(|this| this.items(tree.root())),
            None => self.macro_call(node),
        }
    }

    fn items_inside(&self, opener: usize) -> Option<Tree> {
        let inside = self.tokens.inside(opener);
        let mut kinds = self.tokens.outermost(inside.clone()).map(|token| self.tokens.kind(token));
        kinds.any(is_item_keyword).then_some(())?;
        Tree::parse_exactly(self.tokens, inside, TopEntryPoint::MacroItems)
    }

    pub(super) fn macro_call(&mut self, node: Node<'_>) {
        match node.child(PATH).zip(node.child(TOKEN_TREE)) {
            Some((path, arguments)) => self.macro_at(path.start(), arguments.start()),
            None => self.leaf(Op::Unknown, node.tokens(), ""),
        }
    }

    /// The call whose path starts at `start`.
    fn macro_at(&mut self, start: usize, opener: usize) {
        let (tokens, names) = (self.tokens, self.tokens.path_at(start));
        let (at, name) =
            (start..tokens.after(opener), names.last().map_or("", |&it| tokens.word(it)));
        if quotes_its_arguments(name) || self.macro_depth >= MOST_MACRO_DEPTH {
            return self.leaf(Op::Unknown, at, "");
        }
        let list = Tree::parse_group(tokens, opener, BRACKETS);
        let list = list.as_ref().map(Tree::root);
        self.one_macro_deeper(|this| match (name, list) {
            ("vec", Some(list)) => this.with_children(Op::List, list),
            ("concat" | "concatcp", Some(list)) => this.with_children(Op::Join, list),
            ("format" | "format_args" | "formatcp", Some(list)) => this.formatted(at, list),
            ("panic" | "unreachable" | "todo" | "unimplemented" | "bail", _) => {
                this.leaf(Op::Nothing, at, "")
            }
            _ => this.node(Op::Call, at, |this| {
                this.name(start..opener - 1, &names, "!");
                match list {
                    Some(list) => list.children().for_each(|argument| this.expression(argument)),
                    None => this.code_or(opener, |this| this.token_trees(tokens.inside(opener))),
                }
            }),
        });
    }

    fn one_macro_deeper(&mut self, write: impl FnOnce(&mut Self)) {
        if self.macro_depth < MOST_MACRO_DEPTH {
            self.macro_depth += 1;
            write(self);
            self.macro_depth -= 1;
        }
    }

    /// Writes a group as a block, if that is what it holds.
    fn code_or(&mut self, opener: usize, otherwise: impl FnOnce(&mut Self)) {
        match Tree::parse_group(self.tokens, opener, BRACES) {
            Some(block) => self.expression(block.root()),
            None => otherwise(self),
        }
    }

    fn token_trees(&mut self, range: Range<usize>) {
        let (tokens, mut token) = (self.tokens, range.start);
        while token < range.end {
            let (at, kind) = (token..tokens.after(token), tokens.kind(token));
            let group = |this: &mut Self| {
                this.node(Op::List, at.clone(), |this| this.token_trees(tokens.inside(at.start)))
            };
            let is_first = !tokens.is_path_separator(token.wrapping_sub(2));
            let names = if is_first { tokens.path_at(token) } else { Default::default() };
            let opener = names.last().map(|last| last + 2);
            match opener.filter(|&it| tokens.kind(it - 1) == T![!] && tokens.opens_group(it)) {
                Some(opener) => {
                    self.macro_at(token, opener);
                    token = opener;
                }
                // After a name or its arguments, braces hold a grammar's own syntax.
                None if kind == T!['{']
                    && !matches!(tokens.kind(token - 1), T![ident] | T![')']) =>
                {
                    self.one_macro_deeper(|this| this.code_or(token, group))
                }
                None if tokens.opens_group(token) => group(self),
                None if kind == STRING => self.literal(token),
                None => self.leaf(Op::Constant, at.clone(), tokens.word(token)),
            }
            token = tokens.after(token);
        }
    }

    /// Each argument is worked out once, into a variable that is named for its position or its key.
    fn formatted(&mut self, at: Range<usize>, list: Node<'_>) {
        let (tokens, mut arguments) = (self.tokens, list.children());
        let first = arguments.next().map_or(at.start, Node::start);
        let Some(format) = tokens.string(first) else {
            return self.with_children(Op::Unknown, list);
        };
        self.node(Op::Block, at.clone(), |this| {
            for (position, argument) in arguments.enumerate() {
                if argument.kind() == BIN_EXPR
                    && tokens.text_of(argument.start() + 1..argument.start() + 2) == "="
                {
                    this.with_children(Op::Declare, argument);
                    continue;
                }
                this.node(Op::Declare, argument.tokens(), |this| {
                    this.leaf(Op::Name, argument.tokens(), &position.to_string());
                    this.expression(argument);
                });
            }
            this.node(Op::Join, at, |this| this.holes(first, format));
        });
    }

    fn holes(&mut self, token: usize, format: &str) {
        let (mut rest, mut next) = (format, 0..);
        let text = |this: &mut Self, part: &str| {
            if !part.is_empty() {
                this.leaf(
                    Op::Text,
                    token..token + 1,
                    &this.unescaped(token, part).replace("}}", "}"),
                );
            }
        };
        let is_hole = |rest: &str, at: usize| !rest[..at].ends_with("\\u");
        while let Some((at, _)) = rest.match_indices('{').find(|&(at, _)| is_hole(rest, at)) {
            if let Some(after) = rest[at + 1..].strip_prefix('{') {
                text(self, &rest[..=at]);
                rest = after;
                continue;
            }
            let Some((hole, after)) = rest[at + 1..].split_once('}') else { break };
            text(self, &rest[..at]);
            let (name, layout) = hole.split_once(':').unwrap_or((hole, ""));
            let position = name.is_empty().then(|| next.next().unwrap_or(0).to_string());
            // Padding and quotes would make it another string.
            let op = if layout.is_empty() { Op::Name } else { Op::Unknown };
            self.script.leaf(
                op,
                self.tokens.span_of_part(name),
                position.as_deref().unwrap_or(name),
            );
            rest = after;
        }
        text(self, rest);
    }
}
