//! Paths such as `shop::Cart::<T>::new`, to drafts and references.

use codelore_facts::{Draft, ReferenceKind, Space, Term};
use ra_ap_parser::SyntaxKind::*;
use ra_ap_parser::T;
use smallvec::SmallVec;

use super::{Collector, Values};
use crate::details::macro_scope;
use crate::syntax::Node;

/// What a path stands for, up to one of its segments.
#[derive(Clone, Copy, Default)]
pub(super) struct Segment<'source> {
    pub(super) term: Draft,
    pub(super) name: &'source str,
    pub(super) token: usize,
    /// Whether it names a definition, and is no variable, generic parameter or `Self`.
    pub(super) is_item: bool,
}

#[derive(Default)]
pub(super) struct Path<'source> {
    pub(super) last: Segment<'source>,
    pub(super) qualifier: Option<Segment<'source>>,
    /// The type arguments of the last segment.
    pub(super) arguments: Values,
}

/// Whether an associated type of this name is read as the last type argument of its trait.
pub(super) fn is_passed_on(name: &str) -> bool {
    matches!(name, "Item" | "Output" | "Target")
}

impl<'source> Collector<'_, 'source> {
    /// Reads the path that is a child of `owner`, and notes that it is mentioned.
    pub(super) fn path(&mut self, owner: Node<'_>, space: Space) -> Path<'source> {
        let path = self.callee_path(owner, space);
        self.refer_through(path.last, path.last.term, ReferenceKind::Mention);
        path
    }

    /// The same, but the reference to the last segment waits for the arguments of a call.
    pub(super) fn callee_path(&mut self, owner: Node<'_>, space: Space) -> Path<'source> {
        let prefixes = std::iter::successors(owner.child(PATH), |path| path.child(PATH));
        let segments: SmallVec<[_; 4]> =
            prefixes.filter_map(|prefix| prefix.child(PATH_SEGMENT)).collect();
        let (mut path, mut qualifier) = (Path::default(), None);
        for (remaining, &node) in segments.iter().enumerate().rev() {
            path = Path { qualifier, ..Path::default() };
            let space = if remaining == 0 { space } else { Space::Type };
            for child in node.children() {
                match child.kind() {
                    NAME_REF => path.last = self.segment(qualifier, child.start(), space),
                    // In `<Type as Trait>::name` it is the trait that has the name.
                    TYPE_ANCHOR => {
                        child.children().for_each(|type_| path.last.term = self.walk(type_))
                    }
                    GENERIC_ARG_LIST => path.arguments = self.type_arguments(child),
                    PARENTHESIZED_ARG_LIST => {
                        let term = self.function_type(node, child);
                        path.last = Segment { term, ..Segment::default() };
                    }
                    RET_TYPE => {}
                    _ => _ = self.walk(child),
                }
            }
            if remaining > 0 {
                self.refer_through(path.last, path.last.term, ReferenceKind::Mention);
                qualifier = Some(Segment { term: self.specialized(&path), ..path.last });
            }
        }
        path
    }

    pub(super) fn specialized(&mut self, path: &Path<'source>) -> Draft {
        self.drafts.specialized(path.last.term, &path.arguments)
    }

    /// Like [`Self::segment`], and notes the reference.
    pub(super) fn named_segment(
        &mut self,
        qualifier: Option<Segment<'source>>,
        token: usize,
        space: Space,
        kind: ReferenceKind,
    ) -> Segment<'source> {
        let segment = self.segment(qualifier, token, space);
        self.refer_through(segment, segment.term, kind);
        segment
    }

    pub(super) fn refer_through(&mut self, name: Segment<'_>, term: Draft, kind: ReferenceKind) {
        if name.is_item && self.tokens.kind(name.token) == T![ident] {
            self.refer(term, kind, name.token);
        }
    }

    /// The name at `token`, inside `qualifier` or else in the current scope.
    pub(super) fn segment(
        &mut self,
        qualifier: Option<Segment<'source>>,
        token: usize,
        space: Space,
    ) -> Segment<'source> {
        let (tokens, name) = (self.tokens, self.tokens.word(token));
        let item = |term| Segment { term, name, token, is_item: true };
        if let Some(Segment { term: mut of, name: owner, is_item, .. }) = qualifier {
            // `Self` and `T` are drafted as values, but `T::run(it)` takes its receiver as an argument.
            if space == Space::Value && !is_item && !self.is_path(of) {
                of = self.drafts.add(Term::ClassOf(of));
            }
            let member = self.drafts.member(of, name, space);
            if (owner, space) != ("Self", Space::Type) {
                return item(member);
            }
            // Other implementations for the type may have associated types of this name too.
            let own = self.drafts.member(self.context.implementation, name, space);
            return item(self.first_known(&[own, member]));
        } else if token >= 2 && tokens.is_path_separator(token - 2) {
            return item(self.name_term(tokens.text_of(token - 2..token + 1), space));
        }
        let local = match space {
            Space::Macro => None,
            _ if name == "Self" => Some(self.context.self_type),
            Space::Type if is_primitive(name) && !tokens.is_path_separator(token + 1) => {
                Some(Draft::EXTERNAL)
            }
            Space::Value if name == "self" => Some(self.local(name, space).unwrap_or_default()),
            _ => self.local(name, space),
        };
        match local {
            Some(term) => Segment { term, name, token, is_item: false },
            None => item(self.name_term(name, space)),
        }
    }

    pub(super) fn is_path(&self, draft: Draft) -> bool {
        matches!(
            self.drafts.node(draft),
            Some(
                Term::Name { .. }
                    | Term::Specialized { .. }
                    | Term::Member { space: Space::Type | Space::Value, .. }
            )
        )
    }

    pub(super) fn name_term(&mut self, name: &'source str, space: Space) -> Draft {
        let scope = match space {
            Space::Macro => macro_scope(self.macro_position, self.context.is_template),
            _ => self.context.scope,
        };
        self.drafts.name(name, space, scope)
    }

    pub(super) fn type_arguments(&mut self, list: Node<'_>) -> Values {
        let read = |argument: Node<'_>| {
            let value = self.walk_optional(argument.children().last());
            match argument.kind() {
                ASSOC_TYPE_ARG => is_passed_on(self.tokens.word(argument.start())).then_some(value),
                kind => (kind != LIFETIME_ARG).then_some(value),
            }
        };
        list.children().filter_map(read).collect()
    }
}

fn is_primitive(name: &str) -> bool {
    matches!(name, "bool" | "char" | "str" | "f32" | "f64")
        || (name.strip_prefix(['u', 'i']))
            .is_some_and(|size| matches!(size, "8" | "16" | "32" | "64" | "128" | "size"))
}
