//! What the body of a `macro_rules!` names, and what it declares where it is called.

use std::ops::Range;

use codelore_facts::{Kind, Name, ReferenceKind, Space, Visibility};
use ra_ap_parser::SyntaxKind::{MACRO_DEF, NAME};
use ra_ap_parser::T;

use super::items::Header;
use super::loose::item_kind;
use super::paths::Segment;
use super::{Collector, Context, is_capitalized};
use crate::details::{Declaration, Namespace, Reach};
use crate::syntax::Node;

/// Each call repeats what its macro declares, so there must be a limit to that.
const MOST_FIXED_NAMES: usize = 64;
const MOST_NESTING: u32 = 16;
const LONGEST_SIGNATURE: u32 = 120;

/// The plain effects of a macro of this file.
#[derive(Clone, Default)]
pub(super) struct Template {
    /// It has `#[macro_export] $item`.
    pub(super) exports_macros: bool,
    /// It has `mod $name;`.
    declares_modules: bool,
    /// It makes an item of its first argument, as with `struct $name`.
    named_item: Option<NamedItem>,
    /// The tokens that name the items, and the `mod x;`, that are the same in every call.
    fixed_items: Vec<usize>,
    fixed_modules: Vec<usize>,
}

#[derive(Clone, Copy)]
struct NamedItem {
    kind: Kind,
    namespaces: &'static [Namespace],
    reach: Option<Reach>,
    is_test: bool,
}

impl<'source> Collector<'_, 'source> {
    pub(super) fn macro_definition(&mut self, node: Node<'_>, header: &Header, name: Name) {
        let tokens = self.tokens;
        let Some(body) = node.children().last() else { return };
        let is_exported = header.attributes.has_macro_export || self.context.exports_macros;
        let definition = self.define(header, name, Kind::Macro, Some(body.tokens()));
        let is_transcriber =
            |&token: &usize| tokens.opens_group(token) && tokens.kind(token - 1) == T![>];
        let mut transcribers: Vec<usize> =
            tokens.outermost(tokens.inside(body.start())).filter(is_transcriber).collect();
        if node.kind() == MACRO_DEF {
            self.bind(definition, Namespace::Macro, header.reach);
            if transcribers.is_empty() {
                transcribers.push(body.start());
            }
        } else {
            if is_exported {
                self.facts.definition_mut(definition).visibility = Visibility::Public;
            }
            self.declare(Declaration::MacroRules { definition, is_exported }, Reach::Module);
        }
        let mut template = Template::default();
        let context = Context { definition: Some(definition), is_template: true, ..self.context };
        self.within(context, |this| {
            for &opener in &transcribers {
                this.with_locals(|this| this.loose_paths(tokens.inside(opener)));
            }
        });
        let parameter = self.first_parameter(body.start() + 1);
        for (position, &opener) in transcribers.iter().enumerate() {
            let parameter = parameter.filter(|_| position == 0);
            self.summarize(tokens.inside(opener), parameter, &mut template);
        }
        self.templates
            .insert(node.child(NAME).map_or("", |name| tokens.word(name.start())), template);
    }

    /// Declares what a call among items makes of its macro's body. Returns whether the arguments
    /// were read as the definition of an item.
    pub(super) fn instantiate(
        &mut self,
        template: &Template,
        call: Range<usize>,
        opener: usize,
    ) -> bool {
        let tokens = self.tokens;
        let arguments = tokens.inside(opener);
        let header = Header { reach: Reach::Everywhere, ..self.header(call) };
        if !self.context.is_in_type() {
            template.fixed_items.iter().for_each(|&name| self.declare_generated(tokens.word(name)));
        }
        let names = tokens.outermost(arguments.clone()).filter(|&token| {
            template.declares_modules
                && tokens.kind(token) == T![ident]
                && !is_capitalized(tokens.word(token))
        });
        for token in names.chain(template.fixed_modules.iter().copied()) {
            let name = self.name_at(token);
            self.file_module(&header, name, true);
        }
        let Some(item) = template.named_item else { return false };
        let inner = self.header(arguments.clone());
        let token = self.after_visibility(inner.attributes.end);
        if tokens.kind(token) != T![ident]
            || !matches!(
                tokens.kind(token + 1),
                T![,] | T![:] | T![=] | T![;] | T![')'] | T!['}'] | T!['{'] | T!['(']
            )
        {
            return false;
        }
        let mut header = Header { reach: item.reach.unwrap_or(inner.reach), ..header };
        header.attributes.is_test |= item.is_test;
        let is_method = item.kind == Kind::Function && self.context.is_in_type();
        let kind = if is_method { Kind::Method } else { item.kind };
        let name = self.name_at(token);
        let definition = self.define(&header, name, kind, None);
        let (signature, doc) =
            (tokens.span_of(header.attributes.end..token + 1), inner.attributes.doc);
        let made = self.facts.definition_mut(definition);
        made.doc = made.doc.or(doc);
        // The call stands for the signature, unless it is too long to be read as one.
        if made.signature.end - made.signature.start > LONGEST_SIGNATURE || doc.is_some() {
            made.signature = signature;
        }
        item.namespaces
            .iter()
            .for_each(|&namespace| self.bind(definition, namespace, header.reach));
        let rest = token + 1..arguments.end;
        self.inside(definition, |this| this.other_tokens(rest, true));
        true
    }

    /// Reads the `use` tree at `start` inside a macro's body, where it declares nothing yet.
    pub(super) fn loose_use(
        &mut self,
        start: usize,
        outer: Option<Segment<'source>>,
        nesting: u32,
    ) {
        let tokens = self.tokens;
        let start =
            start + usize::from(tokens.kind(start) == T![$] && tokens.kind(start + 1) == T![crate]);
        let segments = self.tokens.path_at(start);
        let Some((&last, qualifiers)) = segments.split_last() else { return };
        let kind = ReferenceKind::Mention;
        let qualifier = qualifiers
            .iter()
            .fold(outer, |outer, &name| Some(self.named_segment(outer, name, Space::Type, kind)));
        if tokens.is_path_separator(last + 1) {
            let inner = Some(self.named_segment(qualifier, last, Space::Type, kind));
            for part in
                tokens.comma_separated(tokens.inside(last + 3)).filter(|_| nesting < MOST_NESTING)
            {
                self.loose_use(part.start, inner, nesting + 1);
            }
            return;
        }
        let is_self = tokens.kind(last) == T![self];
        let name = match qualifier {
            _ if tokens.kind(last + 1) == T![as] => tokens.word(last + 2),
            Some(module) if is_self => module.name,
            _ => tokens.word(last),
        };
        for space in [Space::Type, Space::Value] {
            let named = qualifier
                .filter(|_| is_self)
                .unwrap_or_else(|| self.named_segment(qualifier, last, space, kind));
            self.drafts.scopes.bind(name, space, named.term);
        }
    }

    /// The `name` of a matcher that starts with `$name:ident`, after attributes and a visibility.
    fn first_parameter(&self, matcher: usize) -> Option<&'source str> {
        let tokens = self.tokens;
        let mut token = matcher + 1;
        while tokens.kind(token) == T![$] {
            token = match tokens.word(token + 3) {
                _ if tokens.kind(token + 2) == T![#] => tokens.after(token + 1) + 1,
                "vis" => token + 4,
                "ident" if tokens.kind(token + 1) == T![ident] => {
                    return Some(tokens.word(token + 1));
                }
                _ => return None,
            };
        }
        None
    }

    /// Looks at the items of a transcriber, also in its repetitions.
    fn summarize(&mut self, body: Range<usize>, parameter: Option<&str>, template: &mut Template) {
        let tokens = self.tokens;
        let (mut token, mut reach, mut is_test) = (body.start, Some(Reach::Module), false);
        while token < body.end {
            let mut next = tokens.after(token);
            match (tokens.kind(token), tokens.kind(token + 1)) {
                (T![$], T!['(']) => next = token + 2,
                (T![$], T![ident]) if tokens.word(token + 1).contains("vis") => reach = None,
                (T![pub], _) => reach = Some(self.reach_at(token)),
                (T![;] | T!['{'], _) => (reach, is_test) = (Some(Reach::Module), false),
                (T![#], T!['[']) => {
                    let attributes = self.outer_attributes(token);
                    let is_on_argument = tokens.kind(attributes.end) == T![$];
                    template.exports_macros |= attributes.has_macro_export && is_on_argument;
                    is_test |= attributes.is_test;
                    next = attributes.end;
                }
                (T![mod], T![$]) => template.declares_modules |= tokens.kind(token + 3) == T![;],
                (T![mod], T![ident]) if tokens.kind(token + 2) == T![;] => {
                    let name = self.name_at(token + 1);
                    self.details.template_modules.push(name);
                    template.fixed_modules.push(token + 1);
                }
                (keyword, T![$]) if Some(tokens.word(token + 2)) == parameter => {
                    let item = item_kind(keyword);
                    let item = item.map(|(kind, namespaces)| NamedItem {
                        kind,
                        namespaces,
                        reach,
                        is_test,
                    });
                    template.named_item = template.named_item.or(item);
                }
                (keyword, T![ident]) if keyword == T![mod] || item_kind(keyword).is_some() => {
                    template.fixed_items.push(token + 1);
                }
                _ => {}
            }
            token = next;
        }
        template.fixed_items.truncate(MOST_FIXED_NAMES);
        template.fixed_modules.truncate(MOST_FIXED_NAMES);
    }
}
