//! Finds items and paths in tokens that follow a macro's own grammar.

use std::ops::Range;

use codelore_facts::{Draft, Kind, ReferenceKind, Space};
use ra_ap_parser::{SyntaxKind, T};
use rustc_hash::FxHashSet;

use super::macros::{is_item_keyword, quotes_its_arguments};
use super::paths::Segment;
use super::{Collector, is_capitalized};
use crate::details::Namespace;
use crate::syntax::{Tree, is_segment};

impl<'source> Collector<'_, 'source> {
    /// Reads each run of tokens that is an item, also inside the branches of `cfg_if!` and its
    /// like. If `defines_names`, the macro may make an item of any other name in `range`.
    pub(super) fn loose_items(&mut self, range: Range<usize>, defines_names: bool) {
        let tokens = self.tokens;
        let (mut position, mut unread) = (range.start, range.start);
        while position < range.end {
            let head = self.after_attributes(position);
            let next = if let Some(end) = self.item_end(head, range.end) {
                self.other_tokens(unread..position, defines_names);
                self.loose_item(position..end, defines_names);
                end
            } else if tokens.kind(head) == T!['{'] && self.is_branch(position, head) {
                let attributes = self.outer_attributes(position);
                self.within(self.context_under(&attributes), |this| {
                    this.branch(head, defines_names)
                });
                tokens.after(head)
            } else {
                position = tokens.after(head);
                continue;
            };
            (position, unread) = (next, next);
        }
        self.other_tokens(unread..range.end, defines_names);
    }

    /// Reads the blocks and macro calls in `range` as code, and the rest for its paths.
    pub(super) fn loose_code(&mut self, range: Range<usize>) {
        self.scan(range, true);
    }

    pub(super) fn loose_paths(&mut self, range: Range<usize>) {
        self.scan(range, false);
    }

    pub(super) fn loose_qualifier(&mut self, names: &[usize]) -> Option<Segment<'source>> {
        names.iter().fold(None, |qualifier, &name| {
            Some(self.named_segment(qualifier, name, Space::Type, ReferenceKind::Mention))
        })
    }

    pub(super) fn after_visibility(&self, token: usize) -> usize {
        match (self.tokens.kind(token), self.tokens.kind(token + 1)) {
            (T![pub], T!['(']) => self.tokens.after(token + 1),
            (T![pub], _) => token + 1,
            _ => token,
        }
    }

    fn after_attributes(&self, mut position: usize) -> usize {
        while self.tokens.kind(position) == T![#] && self.tokens.kind(position + 1) == T!['['] {
            position = self.tokens.after(position + 1);
        }
        position
    }

    /// Whether the braces follow `if #[cfg(..)]`, `else` or `condition =>`.
    fn is_branch(&self, attributes: usize, opener: usize) -> bool {
        let before = |distance: usize| self.tokens.kind(opener.wrapping_sub(distance));
        attributes < opener
            || before(1) == T![else]
            || (before(2), before(1)) == (T![=], T![>])
                && self.item_keyword(self.after_attributes(opener + 1)).is_some()
    }

    fn branch(&mut self, opener: usize, defines_names: bool) {
        let inside = self.tokens.inside(opener);
        self.one_macro_deeper(inside.clone(), |this| {
            let block = || Tree::parse_group(this.tokens, opener, [T!['{'], T!['}']]);
            match (!defines_names).then(block).flatten() {
                Some(block) => _ = block.root().first_child().map(|list| this.statements(list)),
                None => this.loose_items(inside, defines_names),
            }
        });
    }

    /// The keyword of the item that starts at `head`, or the `!` of a macro call.
    fn item_keyword(&self, head: usize) -> Option<usize> {
        let tokens = self.tokens;
        let token = self.after_visibility(head);
        let is_modifier = |&token: &usize| match tokens.kind(token) {
            T![async] | T![unsafe] | SyntaxKind::STRING => true,
            T![const] => tokens.kind(token + 1) != T![ident],
            T![extern] => tokens.kind(token + 1) != T![crate],
            _ => false,
        };
        let keyword = token + (token..token + 5).take_while(is_modifier).count();
        let is_foreign_block = tokens.kind(keyword) == T!['{']
            && (token..keyword).any(|token| tokens.kind(token) == T![extern]);
        let is_union = tokens.word(keyword) == "union" && tokens.kind(keyword + 1) == T![ident];
        if is_item_keyword(tokens.kind(keyword)) || is_foreign_block || is_union {
            return Some(keyword);
        }
        let starts_statement = !matches!(tokens.kind(head.wrapping_sub(1)), T![:] | T![=] | T![,]);
        let bang = starts_statement.then(|| self.tokens.path_at(head).pop()).flatten()? + 1;
        (tokens.kind(bang) == T![!]).then_some(bang)
    }

    fn item_end(&self, head: usize, limit: usize) -> Option<usize> {
        let tokens = self.tokens;
        let keyword = self.item_keyword(head).filter(|&keyword| keyword < limit)?;
        let ends_at_braces =
            !matches!(tokens.kind(keyword), T![const] | T![static] | T![type] | T![use]);
        let end = tokens.outermost(keyword..limit).find_map(|token| match tokens.kind(token) {
            T![;] => Some(token + 1),
            T!['{'] if ends_at_braces => Some(tokens.after(token)),
            // A macro may list its items with nothing between them.
            T![pub] => Some(token),
            _ => None,
        });
        Some(end.unwrap_or(limit))
    }

    fn loose_item(&mut self, range: Range<usize>, defines_names: bool) {
        if let Some(tree) = Tree::parse_item(self.tokens, range.clone()) {
            self.walk(tree.root());
            return;
        }
        // It only starts like an item, as `struct Flags: u8 { .. }` does in `bitflags!`.
        let tokens = self.tokens;
        let header = self.header(range.clone());
        let keyword = self.item_keyword(header.attributes.end).unwrap_or(range.start);
        let Some((mut kind, namespaces)) = item_kind(tokens.kind(keyword)) else {
            return self.other_tokens(range, defines_names);
        };
        if kind == Kind::Function && self.context.is_in_type() {
            kind = Kind::Method;
        }
        let name_token = keyword + 1 + usize::from(tokens.kind(keyword + 1) == T![mut]);
        if tokens.kind(name_token) != T![ident] {
            return self.other_tokens(range, defines_names);
        }
        let rest = name_token + 1..range.end;
        let body = tokens.outermost(rest.clone()).find_map(|token| match tokens.kind(token) {
            T!['{'] => Some(token..range.end),
            T![=] if kind.is_data() => Some(token + 1..range.end),
            _ => None,
        });
        let name = self.name_at(name_token);
        let definition = self.define(&header, name, kind, body);
        for &namespace in namespaces {
            self.bind(definition, namespace, header.reach);
        }
        self.inside(definition, |this| this.with_locals(|this| this.loose_paths(rest)));
    }

    pub(super) fn other_tokens(&mut self, range: Range<usize>, defines_names: bool) {
        let tokens = self.tokens;
        if defines_names && !self.context.is_in_type() {
            let mut seen = FxHashSet::default();
            for token in range.clone().filter(|&token| tokens.kind(token) == T![ident]) {
                let is_in_path = tokens.is_path_separator(token + 1)
                    || tokens.is_path_separator(token.wrapping_sub(2));
                if !is_in_path && seen.insert(tokens.word(token)) {
                    self.declare_generated(tokens.word(token));
                }
            }
        }
        self.with_locals(|this| this.loose_code(range));
    }

    fn scan(&mut self, range: Range<usize>, parses_groups: bool) {
        let tokens = self.tokens;
        // The value of what ends just before each token that is still to come.
        let mut results: Vec<(usize, Draft)> = Vec::new();
        let mut token = range.start;
        while token < range.end {
            let previous = tokens.kind(token.wrapping_sub(1));
            token = match tokens.kind(token) {
                T![#] if tokens.kind(token + 1) == T!['['] => {
                    let attributes = self.outer_attributes(token);
                    self.attribute_macros(&attributes);
                    attributes.end
                }
                T![$] if tokens.kind(token + 1) == T![ident] => self.after_path(token + 1),
                T![.] if tokens.kind(token + 1) == T![ident] && previous != T![.] => {
                    while results.pop_if(|&mut (end, _)| end < token).is_some() {}
                    let receiver = results.pop_if(|&mut (end, _)| end == token);
                    let receiver = receiver.map_or(Draft::UNKNOWN, |(_, value)| value);
                    results.push(match tokens.kind(token + 2) {
                        T!['('] => {
                            (tokens.after(token + 2), self.method(receiver, token + 1, None))
                        }
                        _ => (token + 2, self.field(receiver, token + 1)),
                    });
                    token + 2
                }
                T![use] if tokens.kind(token + 1) != T![<] => {
                    self.loose_use(token + 1, None, 0);
                    let mut rest = tokens.outermost(token..range.end);
                    rest.find(|&token| tokens.kind(token) == T![;]).unwrap_or(range.end)
                }
                T!['{'] if parses_groups => {
                    self.loose_block(token);
                    tokens.after(token)
                }
                // The rest of `<T>::name`.
                T![:] if previous == T![>] && tokens.is_path_separator(token) => {
                    self.after_path(token)
                }
                kind if is_segment(kind) => self.loose_path(token, parses_groups, &mut results),
                _ => token + 1,
            };
        }
    }

    fn loose_block(&mut self, opener: usize) {
        let inside = self.tokens.inside(opener);
        self.one_macro_deeper(inside.clone(), |this| {
            // After a name, braces hold fields or a grammar's own syntax more often than code.
            let may_be_code = this.tokens.kind(opener - 1) != T![ident];
            let parse = || Tree::parse_group(this.tokens, opener, [T!['{'], T!['}']]);
            match may_be_code.then(parse).flatten() {
                Some(block) => _ = this.walk(block.root()),
                None => this.loose_code(inside),
            }
        });
    }

    /// Reads the path at `start`, and returns the next token to read.
    fn loose_path(
        &mut self,
        start: usize,
        parses_groups: bool,
        results: &mut Vec<(usize, Draft)>,
    ) -> usize {
        let tokens = self.tokens;
        let segments = self.tokens.path_at(start);
        let Some((&last, qualifiers)) = segments.split_last() else { return start + 1 };
        let (name, next) = (tokens.word(last), last + 1);
        if qualifiers.is_empty() && self.declares_name(last) {
            self.drafts.scopes.bind(name, Space::Value, Draft::UNKNOWN);
            if is_capitalized(name) {
                self.drafts.scopes.bind(name, Space::Type, Draft::UNKNOWN);
            }
            return next;
        }
        let qualifier = self.loose_qualifier(qualifiers);
        if tokens.kind(next) == T![!] && tokens.opens_group(next + 1) {
            self.named_segment(qualifier, last, Space::Macro, ReferenceKind::Call);
            if !parses_groups && !quotes_its_arguments(name) {
                return next;
            }
            self.macro_arguments(name, next + 1, false);
            return tokens.after(next + 1);
        }
        if tokens.kind(next) == T!['('] {
            let callee = self.named_segment(qualifier, last, Space::Value, ReferenceKind::Call);
            if callee.is_item {
                results.push((tokens.after(next), self.drafts.call(callee.term, &[])));
            }
        } else if let Some(value) = self.local(name, Space::Value).filter(|_| qualifier.is_none()) {
            results.push((next, value));
        } else if qualifier.is_some() || is_capitalized(name) || tokens.is_path_separator(next) {
            // A lone lower-case word is too often a variable or a keyword of the macro.
            self.named_segment(qualifier, last, Space::Type, ReferenceKind::Mention);
            self.named_segment(qualifier, last, Space::Value, ReferenceKind::Mention);
        }
        next
    }

    fn declares_name(&self, token: usize) -> bool {
        let before = |distance: usize| self.tokens.kind(token.wrapping_sub(distance));
        match before(1) {
            T![let] => !is_capitalized(self.tokens.word(token)),
            T![mut] => before(2) == T![let],
            T![const] => before(2) != T![*],
            kind => kind == T![mod] || item_kind(kind).is_some(),
        }
    }

    fn after_path(&self, start: usize) -> usize {
        self.tokens.path_at(start).last().map_or(start, |&last| last) + 1
    }
}

/// What a keyword defines, and in which namespaces, where the rest of the item is not known.
pub(super) fn item_kind(keyword: SyntaxKind) -> Option<(Kind, &'static [Namespace])> {
    Some(match keyword {
        T![struct] => (Kind::Struct, &[Namespace::Type, Namespace::Value]),
        T![enum] => (Kind::Enum, &[Namespace::Type]),
        T![trait] => (Kind::Trait, &[Namespace::Type]),
        T![type] => (Kind::Type, &[Namespace::Type]),
        T![fn] => (Kind::Function, &[Namespace::Value]),
        T![const] => (Kind::Constant, &[Namespace::Value]),
        T![static] => (Kind::Variable, &[Namespace::Value]),
        _ => return None,
    })
}
