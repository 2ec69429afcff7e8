//! Macro calls and definitions. No macro is expanded: its arguments are read as the code that
//! they look like.

use std::ops::Range;

use codelore_facts::{Draft, ReferenceKind, Space, Term};
use ra_ap_parser::SyntaxKind::{self, *};
use ra_ap_parser::{T, TopEntryPoint};
use rustc_hash::FxHashSet;

use super::{Collector, Context, Values, is_capitalized};
use crate::syntax::{Node, Tree};

/// The tokens of a call are parsed once more for each call around it.
const MOST_MACRO_DEPTH: u8 = 24;

impl Collector<'_, '_> {
    pub(super) fn macro_in_expression(&mut self, node: Node<'_>) -> Draft {
        node.child(MACRO_CALL).map_or(Draft::UNKNOWN, |call| self.macro_node(call, false))
    }

    pub(super) fn macro_node(&mut self, node: Node<'_>, is_item: bool) -> Draft {
        let attributes = self.outer_attributes(node.start());
        self.within(self.context_under(&attributes), |this| {
            let callee = this.callee_path(node, Space::Macro).last;
            let opener = node.child(TOKEN_TREE).map(Node::start);
            let call = attributes.end..node.tokens().end;
            let mut arguments = Values::new();
            let template = this.templates.get(callee.name).filter(|_| is_item).cloned();
            template
                .iter()
                .for_each(|template| this.context.exports_macros = template.exports_macros);
            match (opener, template) {
                (None, _) => {}
                (Some(opener), _) if callee.name == "include" => {
                    this.include(call, this.tokens.inside(opener));
                }
                (Some(opener), Some(it)) if this.instantiate(&it, node.tokens(), opener) => {}
                (Some(opener), _) => arguments = this.macro_arguments(callee.name, opener, is_item),
            }
            let call = this.drafts.call(callee.term, &arguments);
            this.refer_through(callee, call, ReferenceKind::Call);
            let first = arguments.first().copied().unwrap_or_default();
            match callee.name {
                "vec" => this.drafts.standard("Vec", &[first]),
                "pin" => this.drafts.standard("Pin", &[first]),
                "ready" => this.drafts.method_result(first, "__await"),
                "try" => this.drafts.method_result(first, "__try"),
                "dbg" => first,
                _ => Draft::UNKNOWN,
            }
        })
    }

    /// Returns their values, if they are a list of expressions.
    pub(super) fn macro_arguments(&mut self, name: &str, opener: usize, is_item: bool) -> Values {
        let (arguments, mut values) = (self.tokens.inside(opener), Values::new());
        if arguments.is_empty() || quotes_its_arguments(name) {
            return values;
        }
        self.one_macro_deeper(arguments.clone(), |this| {
            if is_item || matches!(name, "cfg_if" | "cfg_select" | "thread_local" | "lazy_static") {
                return this.loose_items(arguments, is_item);
            }
            if name.ends_with("matches") && this.pattern_test(arguments.clone()).is_some() {
                return;
            }
            this.format_strings(arguments.clone());
            if let Some(list) = Tree::parse_group(this.tokens, opener, [T!['['], T![']']]) {
                return values
                    .extend(list.root().children().map(|argument| this.listed_argument(argument)));
            }
            match Tree::parse_group(this.tokens, opener, [T!['{'], T!['}']]) {
                // The statements belong to the block around the call.
                Some(block) => _ = block.root().first_child().map(|list| this.statements(list)),
                None => this.with_locals(|this| this.loose_code(arguments)),
            }
        });
        values
    }

    /// Runs `read`, or only looks for paths in `range` if too many macros are around it.
    pub(super) fn one_macro_deeper(&mut self, range: Range<usize>, read: impl FnOnce(&mut Self)) {
        if self.context.macro_depth >= MOST_MACRO_DEPTH {
            return self.loose_paths(range);
        }
        let macro_depth = self.context.macro_depth + 1;
        self.within(Context { macro_depth, is_conditional: true, ..self.context }, read);
    }

    pub(super) fn has_item_keyword(&self, mut range: Range<usize>) -> bool {
        range.any(|token| is_item_keyword(self.tokens.kind(token)))
    }

    fn listed_argument(&mut self, argument: Node<'_>) -> Draft {
        let (tokens, start) = (self.tokens, argument.start());
        if argument.kind() != BIN_EXPR
            || tokens.kind(start + 1) != T![=]
            || tokens.kind(start + 2) == T![=]
        {
            return self.walk(argument);
        }
        let value = self.walk_optional(argument.children().nth(1));
        self.drafts.add(Term::Keyword { name: tokens.word(start), value })
    }

    /// Reads `value, pattern if guard`, as `matches!` takes it.
    fn pattern_test(&mut self, arguments: Range<usize>) -> Option<()> {
        let tokens = self.tokens;
        let mut parts = tokens.comma_separated(arguments.clone());
        let (value, arm) = (parts.next()?, parts.next()?);
        let guard = tokens.outermost(arm.clone()).find(|&token| tokens.kind(token) == T![if]);
        let value = Tree::parse_exactly(tokens, value, TopEntryPoint::Expr)?;
        let pattern = arm.start..guard.unwrap_or(arm.end);
        let rest = pattern.end..arguments.end;
        let pattern = Tree::parse_exactly(tokens, pattern, TopEntryPoint::Pattern)?;
        self.with_locals(|this| {
            let value = this.walk(value.root());
            this.arm_pattern(pattern.root(), value);
            this.loose_code(rest);
        });
        Some(())
    }

    /// Notes the constants that are captured as in `"{LIMIT}"` or `"{:WIDTH$}"`.
    fn format_strings(&mut self, arguments: Range<usize>) {
        let tokens = self.tokens;
        let mut outermost = tokens.outermost(arguments.clone());
        let Some((token, text)) = outermost.find_map(|it| Some((it, tokens.string(it)?))) else {
            return;
        };
        let named = outermost.filter(|&token| tokens.kind(token + 1) == T![=]);
        let named: FxHashSet<&str> = named.map(|token| tokens.word(token)).collect();
        for name in captured_names(text).filter(|name| is_capitalized(name)) {
            if !named.contains(name) && self.local(name, Space::Value).is_none() {
                let term = self.name_term(name, Space::Value);
                self.refer(term, ReferenceKind::Mention, token);
                self.point_at(self.tokens.span_of_part(name).start, term);
            }
        }
    }
}

pub(super) fn is_item_keyword(kind: SyntaxKind) -> bool {
    matches!(kind, T![fn] | T![struct] | T![enum] | T![trait] | T![impl] | T![type])
        || matches!(kind, T![const] | T![static] | T![mod] | T![use] | T![extern])
}

/// Whether the arguments of a macro of this name are data, and not code of this crate.
pub(super) fn quotes_its_arguments(name: &str) -> bool {
    matches!(name, "quote" | "quote_spanned" | "parse_quote" | "parse_quote_spanned")
        || matches!(name, "stringify" | "cfg")
}

fn captured_names(format: &str) -> impl Iterator<Item = &str> {
    let is_name = |character: char| character.is_alphanumeric() || character == '_';
    let unescaped = format.split("{{").flat_map(|part| part.split('{').skip(1));
    unescaped.filter_map(|rest| Some(rest.split_once('}')?.0)).flat_map(move |placeholder| {
        let (name, layout) = placeholder.split_once(':').unwrap_or((placeholder, ""));
        let counts = layout.split_inclusive('$').filter_map(|part| part.strip_suffix('$'));
        let counts = counts.filter_map(move |part| part.rsplit(move |it| !is_name(it)).next());
        counts.chain([name]).filter(move |name| name.chars().all(is_name))
    })
}
