//! Token trees: the arguments of macros and attributes.
//!
//! A macro gives its tokens any meaning it likes, so they count as written. But where they read as
//! Rust, rustfmt lays them out as Rust, and the same is layout there.

use std::ops::Range;

use ra_ap_parser::{SyntaxKind, T, TopEntryPoint};

use super::rules::Rules;
use crate::syntax::{Node, Tree};

/// Each level of macro calls parses all that is inside it again.
const MOST_NESTED_MACROS: usize = 8;
/// The lexer gives each mark by itself, and only the lack of a space makes these one operator.
const OPERATORS: &[&str] = &[
    "&&", "||", "<<", ">>", "==", "!=", "<=", ">=", "->", "<-", "=>", "::", "..", ".=", "+=", "-=",
    "*=", "/=", "%=", "^=", "&=", "|=",
];

impl Rules<'_, '_> {
    pub(super) fn token_trees(&mut self, owner: Node<'_>) {
        self.macro_depth += 1;
        for tree in owner.children_of(SyntaxKind::TOKEN_TREE) {
            if self.macro_depth == 1 {
                self.restore_numbers(tree.tokens());
            }
            let name = self.tokens.word(tree.start().wrapping_sub(2));
            match owner.kind() {
                _ if self.macro_depth > MOST_NESTED_MACROS => self.join_operators(tree.tokens()),
                SyntaxKind::MACRO_CALL if name != "stringify" => self.arguments(tree.start(), name),
                SyntaxKind::MACRO_RULES => self.expansions(tree.start()),
                _ => self.join_operators(tree.tokens()),
            }
        }
        self.macro_depth -= 1;
    }

    /// Reads what each rule of `macro_rules!` expands to, where that has no `$`.
    fn expansions(&mut self, opener: usize) {
        let tokens = self.tokens;
        for index in tokens.outermost(tokens.inside(opener)) {
            let is_expansion = tokens.kind(index - 1) == T![>] && tokens.kind(index) == T!['{'];
            let parse = || Tree::parse_group(tokens, index, [T!['{'], T!['}']]);
            match is_expansion.then(parse).flatten() {
                Some(block) => self.apply(block.root()),
                None => self.join_operators(index..tokens.after(index)),
            }
        }
    }

    fn arguments(&mut self, opener: usize, name: &str) {
        let (tokens, inside) = (self.tokens, self.tokens.inside(opener));
        let parse = |range, entry| Tree::parse_exactly(tokens, range, entry);
        if tokens.kind(opener) == T!['{'] {
            match parse(inside.clone(), TopEntryPoint::MacroItems) {
                Some(items) => self.apply(items.root()),
                None => self.join_operators(inside),
            }
        } else if let Some(array) = Tree::parse_group(tokens, opener, [T!['['], T![']']]) {
            // Only `vec!` is known not to mind a final comma, and rustfmt adds one to no other.
            match name {
                "vec" => self.apply(array.root()),
                _ => array.root().children().for_each(|argument| self.apply(argument)),
            }
        } else {
            for argument in tokens.comma_separated(inside) {
                use TopEntryPoint::{Expr, MacroItems, Pattern, Type};
                let mut entries = [Expr, Type, Pattern, MacroItems].into_iter();
                match entries.find_map(|entry| parse(argument.clone(), entry)) {
                    Some(tree) => self.apply(tree.root()),
                    None => self.join_operators(argument),
                }
            }
        }
    }

    /// `concat!(1.50)` is not `concat!(1.5)`.
    fn restore_numbers(&mut self, range: Range<usize>) {
        let tokens = self.tokens;
        for index in range.filter(|&index| tokens.kind(index) == SyntaxKind::FLOAT_NUMBER) {
            self.code.replace(tokens.span(index), tokens.word(index));
        }
    }

    fn join_operators(&mut self, range: Range<usize>) {
        for index in range.start..range.end.saturating_sub(1) {
            if OPERATORS.contains(&self.tokens.text_of(index..index + 2)) {
                self.code.group(self.tokens.span_of(index..index + 2));
            }
        }
    }

    /// rustfmt merges neighbouring derives, and gives a wrapped one a final comma.
    pub(super) fn attributes(&mut self) {
        let tokens = self.tokens;
        let is_derive = |index: usize| {
            tokens.kind(index) == T![#]
                && tokens.kind(index + 1) == T!['[']
                && tokens.word(index + 2) == "derive"
                && tokens.kind(index + 3) == T!['(']
        };
        for start in (0..tokens.len()).filter(|&index| is_derive(index)) {
            let (closer, next) = (tokens.after(start + 3) - 1, tokens.after(start + 1));
            self.remove_if(closer - 1, T![,]);
            if is_derive(next) {
                self.code.replace(tokens.span_of(closer..next + 4), ",");
            }
        }
    }
}
