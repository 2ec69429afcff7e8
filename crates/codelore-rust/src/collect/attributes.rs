//! What attributes, doc comments and `pub` say about an item.

use std::ops::Range;

use codelore_facts::{Draft, Kind, Name, ReferenceKind, Space, Span, Term};
use ra_ap_parser::T;

use super::{Collector, Context, Place, Values};
use crate::details::{PathAttribute, Reach};

/// `cfg_attr` and `all` nest, but never this deeply.
pub(super) const MOST_NESTING: u32 = 16;

#[derive(Default)]
pub(super) struct Attributes {
    /// The first token after them.
    pub(super) end: usize,
    pub(super) doc: Option<Span>,
    /// The tokens of the first `cfg`'s predicate.
    pub(super) condition: Option<Range<usize>>,
    pub(super) is_test: bool,
    pub(super) has_macro_use: bool,
    pub(super) has_macro_export: bool,
    pub(super) paths: Vec<PathAttribute>,
    pub(super) procedural_macro: Option<ProceduralMacro>,
    /// The first token of the path of each derive, and of each attribute that may be a macro.
    macros: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum ProceduralMacro {
    NamedAsFunction,
    Derive(Name),
}

impl Collector<'_, '_> {
    pub(super) fn outer_attributes(&mut self, start: usize) -> Attributes {
        let mut attributes = self.attributes(start, false);
        attributes.doc = self.tokens.outer_doc(start..attributes.end).or(attributes.doc);
        attributes
    }

    pub(super) fn inner_attributes(&mut self, start: usize) -> Attributes {
        let mut attributes = self.attributes(start, true);
        attributes.doc = self.tokens.inner_doc(start..attributes.end).or(attributes.doc);
        attributes
    }

    /// The current context, under the conditions that the attributes add.
    pub(super) fn context_under(&self, attributes: &Attributes) -> Context {
        Context {
            is_conditional: self.context.is_conditional || attributes.condition.is_some(),
            is_test: self.context.is_test || attributes.is_test,
            ..self.context
        }
    }

    /// Notes the calls of derives and attributes, and returns them with their arguments.
    pub(super) fn attribute_macros(&mut self, attributes: &Attributes) -> Values {
        let mut all = Values::new();
        for &start in &attributes.macros {
            let segments = self.tokens.path_at(start);
            let Some((&last, qualifiers)) = segments.split_last() else { continue };
            let qualifier = self.loose_qualifier(qualifiers);
            let path = self.segment(qualifier, last, Space::Macro).term;
            // A `macro_rules!` of that name cannot be meant.
            let function = self.only(path, &[Kind::Function]);
            self.refer(function, ReferenceKind::Call, last);
            self.point_at(self.tokens.span(last).end, path);
            all.push(self.with_arguments(path, last + 1, 0));
        }
        all
    }

    /// `callee` with what the attribute gives it at `token`, as in `("/", rank = 2)` or `= "text"`.
    fn with_arguments(&mut self, callee: Draft, token: usize, nesting: u32) -> Draft {
        let tokens = self.tokens;
        let arguments: Values = match tokens.kind(token) {
            T![=] => [self.attribute_argument(token + 1, nesting + 1)].into_iter().collect(),
            T!['('] => (tokens.comma_separated(tokens.inside(token)))
                .map(|part| self.attribute_argument(part.start, nesting + 1))
                .collect(),
            _ => return callee,
        };
        self.drafts.call(callee, &arguments)
    }

    /// The attribute's macro decides what a name means here, so none is a reference.
    fn attribute_argument(&mut self, start: usize, nesting: u32) -> Draft {
        let (kind, names) = (self.tokens.kind(start), self.tokens.path_at(start));
        if nesting > MOST_NESTING {
            return Draft::UNKNOWN;
        } else if self.tokens.kind(start + 1) == T![=] {
            let value = self.attribute_argument(start + 2, nesting + 1);
            return self.drafts.add(Term::Keyword { name: self.tokens.word(start), value });
        } else if kind.is_literal() || matches!(kind, T![true] | T![false]) {
            return self.literal(start);
        }
        let Some((&last, outer)) = names.split_last() else { return Draft::UNKNOWN };
        let owner = outer.iter().fold(None, |of, &name| Some(self.segment(of, name, Space::Type)));
        let path = self.segment(owner, last, Space::Value).term;
        self.point_at(self.offset(last), path);
        self.with_arguments(path, last + 1, nesting)
    }

    /// The visibility that starts at `token`, or the one that applies where none is written.
    pub(super) fn reach_at(&self, token: usize) -> Reach {
        let tokens = self.tokens;
        match (tokens.kind(token), tokens.kind(token + 1), tokens.kind(token + 2)) {
            (T![pub], T!['('], T![self]) => Reach::Module,
            (T![pub], T!['('], T![super]) => Reach::Parent,
            (T![pub], T!['('], T![crate] | T![in]) => Reach::Crate,
            (T![pub], ..) => Reach::Everywhere,
            _ => match self.context.place {
                Place::Trait(reach) => reach,
                _ => Reach::Module,
            },
        }
    }

    fn attributes(&mut self, start: usize, are_inner: bool) -> Attributes {
        let mut attributes = Attributes { end: start, ..Attributes::default() };
        loop {
            let opener = attributes.end + 1 + usize::from(are_inner);
            let is_attribute = self.tokens.kind(attributes.end) == T![#]
                && (!are_inner || self.tokens.kind(opener - 1) == T![!])
                && self.tokens.kind(opener) == T!['['];
            if !is_attribute {
                return attributes;
            }
            self.attribute(opener + 1, 0, &mut attributes);
            attributes.end = self.tokens.after(opener);
        }
    }

    /// `nesting` counts the `cfg_attr`s around it.
    fn attribute(&mut self, start: usize, nesting: u32, attributes: &mut Attributes) {
        let tokens = self.tokens;
        let arguments = tokens.inside(start + 1);
        match tokens.word(start) {
            "cfg" => {
                attributes.is_test |= nesting == 0 && self.requires_test(arguments.start, 0);
                attributes.condition.get_or_insert(arguments);
            }
            "cfg_attr" if nesting < MOST_NESTING => {
                for part in tokens.comma_separated(arguments).skip(1) {
                    self.attribute(part.start, nesting + 1, attributes);
                }
            }
            "path" => attributes.paths.extend(tokens.string(start + 2).map(|path| PathAttribute {
                path: self.facts.name(path),
                is_conditional: nesting > 0,
            })),
            "doc" if nesting == 0 && tokens.string(start + 2).is_some() => {
                attributes.doc.get_or_insert(tokens.span(start + 2));
            }
            "macro_use" => attributes.has_macro_use = true,
            "macro_export" => attributes.has_macro_export = true,
            "proc_macro" | "proc_macro_attribute" => {
                attributes.procedural_macro = Some(ProceduralMacro::NamedAsFunction);
            }
            "proc_macro_derive" => {
                let name = self.name_at(arguments.start);
                attributes.procedural_macro = Some(ProceduralMacro::Derive(name));
            }
            "derive" => {
                attributes.macros.extend(tokens.comma_separated(arguments).map(|it| it.start))
            }
            name if is_inert(name) => {}
            _ => {
                let name = self.tokens.path_at(start).last().map_or("", |&last| tokens.word(last));
                let is_test = matches!(name, "test" | "bench" | "rstest" | "test_case");
                attributes.is_test |= is_test || name.ends_with("_test");
                attributes.macros.push(start);
            }
        }
    }

    /// Whether the `cfg` predicate at `start` can hold only in a test build.
    fn requires_test(&self, start: usize, nesting: u32) -> bool {
        let mut parts = self.tokens.comma_separated(self.tokens.inside(start + 1)).peekable();
        let requires_test = |part: Range<usize>| self.requires_test(part.start, nesting + 1);
        match self.tokens.word(start) {
            "test" => true,
            "all" if nesting < MOST_NESTING => parts.any(requires_test),
            "any" if nesting < MOST_NESTING => parts.peek().is_some() && parts.all(requires_test),
            _ => false,
        }
    }
}

/// Whether an attribute is the compiler's, and says nothing of names.
pub(super) fn is_inert(name: &str) -> bool {
    matches!(name, "allow" | "warn" | "deny" | "expect" | "inline" | "doc" | "must_use" | "repr")
        || matches!(name, "deprecated" | "track_caller" | "cold" | "non_exhaustive")
}
