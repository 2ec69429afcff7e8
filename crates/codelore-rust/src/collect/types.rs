//! Types and bounds, each drafted as a value of it.

use codelore_facts::{DefinitionIndex, Draft, ParameterKind, Space, Term};
use ra_ap_parser::SyntaxKind::{self, *};

use super::{Collector, Values};
use crate::syntax::Node;

pub(super) fn is_type(kind: SyntaxKind) -> bool {
    matches!(kind, PATH_TYPE | REF_TYPE | PTR_TYPE | PAREN_TYPE | TUPLE_TYPE | SLICE_TYPE)
        || matches!(kind, ARRAY_TYPE | DYN_TRAIT_TYPE | IMPL_TRAIT_TYPE | FN_PTR_TYPE | FOR_TYPE)
        || matches!(kind, NEVER_TYPE | INFER_TYPE | MACRO_TYPE)
}

impl Collector<'_, '_> {
    pub(super) fn type_(&mut self, node: Node<'_>) -> Draft {
        match node.kind() {
            PATH_TYPE => match self.path(node, Space::Type) {
                path if path.last.is_item => self.drafts.instance(path.last.term, &path.arguments),
                path => path.last.term,
            },
            REF_TYPE | PAREN_TYPE | FOR_TYPE => self.walk_optional(node.children().last()),
            SLICE_TYPE | ARRAY_TYPE => self.holder("Slice", node),
            PTR_TYPE => self.holder("NonNull", node),
            TUPLE_TYPE => self.tuple(node),
            DYN_TRAIT_TYPE | IMPL_TRAIT_TYPE => {
                let bounds = self.bounds(node);
                self.all_of(&bounds)
            }
            FN_PTR_TYPE => node
                .child(PARAM_LIST)
                .map(|list| self.function_type(node, list))
                .unwrap_or_default(),
            MACRO_TYPE => self.macro_in_expression(node),
            _ => Draft::UNKNOWN,
        }
    }

    /// A value of a type of the stubs that holds the first child of `node`.
    pub(super) fn holder(&mut self, stub: &'static str, node: Node<'_>) -> Draft {
        let element = self.walk_children(node);
        self.drafts.standard(stub, &[element])
    }

    /// A tuple type or expression.
    pub(super) fn tuple(&mut self, node: Node<'_>) -> Draft {
        let fields: Values = node.children().map(|field| self.walk(field)).collect();
        self.drafts.tuple(&fields)
    }

    /// `fn(A) -> B` or `Fn(A) -> B`.
    pub(super) fn function_type(&mut self, node: Node<'_>, parameters: Node<'_>) -> Draft {
        let types = parameters.children().map(|parameter| parameter.children().last());
        let parameters: Values = types.map(|type_| self.walk_optional(type_)).collect();
        let result = self.walk_optional(node.child(RET_TYPE));
        self.drafts.function(&parameters, result)
    }

    /// Brings an item's generic parameters into scope, and returns them.
    pub(super) fn declare_generics(&mut self, owner: DefinitionIndex, item: Node<'_>) -> Values {
        let mut values = Values::new();
        for (position, (parameter, name)) in generic_parameters(item).enumerate() {
            let value = u8::try_from(position).map_or(Draft::UNKNOWN, |position| {
                self.drafts.add(Term::TypeParameter { owner, position })
            });
            // A constant parameter reads like a type in `Buffer<N>`.
            self.drafts.scopes.bind(self.tokens.word(name), Space::Type, value);
            if parameter.kind() == CONST_PARAM {
                self.drafts.scopes.bind(self.tokens.word(name), Space::Value, Draft::UNKNOWN);
            }
            values.push(value);
        }
        values
    }

    /// Gives the parameters their bounds. One of an outer item has more from here on.
    pub(super) fn bound_generics(&mut self, owner: DefinitionIndex, item: Node<'_>) {
        let mut bounds: Vec<Values> =
            generic_parameters(item).map(|(parameter, _)| self.bounds(parameter)).collect();
        for clause in item.child(WHERE_CLAUSE).into_iter().flat_map(Node::children) {
            let Some(subject) = clause.children().find(|child| is_type(child.kind())) else {
                continue;
            };
            let (known, mut more) = (self.walk(subject), self.bounds(clause));
            let name = self.tokens.text_of(subject.tokens());
            if let Some(Term::TypeParameter { owner: own, position }) = self.drafts.node(known)
                && let Some(all) = bounds.get_mut(usize::from(position)).filter(|_| own == owner)
            {
                all.extend(more);
            } else if self.local(name, Space::Type).is_some() {
                more.insert(0, known);
                let value = self.all_of(&more);
                self.drafts.scopes.bind(name, Space::Type, value);
            }
        }
        let declare = |((parameter, name), bounds): ((Node<'_>, usize), Values)| {
            let rest = parameter.children().filter(|child| child.kind() != TYPE_BOUND_LIST);
            let default = rest.fold(Draft::UNKNOWN, |_, child| self.walk(child));
            let (name, value) = (self.tokens.word(name), self.all_of(&bounds));
            self.drafts.add(Term::Parameter { name, kind: ParameterKind::Type, value, default })
        };
        let parameters: Values = generic_parameters(item).zip(bounds).map(declare).collect();
        self.drafts.typing(owner).type_parameters = self.drafts.list(&parameters);
    }

    pub(super) fn generics(&mut self, owner: DefinitionIndex, item: Node<'_>) {
        self.declare_generics(owner, item);
        self.bound_generics(owner, item);
    }

    /// The bounds of a trait or an associated type. It also is a function or parameter among them.
    pub(super) fn supertraits(&mut self, definition: DefinitionIndex, node: Node<'_>) {
        let mut bases = Values::new();
        for bound in self.bounds(node) {
            match self.drafts.node(bound) {
                Some(Term::Instance(base)) => bases.push(base),
                _ => self.drafts.typing(definition).yields = bound,
            }
        }
        self.drafts.typing(definition).bases = self.drafts.list(&bases);
    }

    /// The bounds that `owner` lists, without the standard traits that have no members.
    fn bounds(&mut self, owner: Node<'_>) -> Values {
        let bounds = owner.child(TYPE_BOUND_LIST).into_iter().flat_map(Node::children);
        let read = |bound: Node<'_>| {
            let path = bound.children().find(|child| is_type(child.kind()))?;
            let (name, value) = (self.tokens.word(path.start()), self.walk(path));
            (!matches!(name, "Send" | "Sync" | "Sized" | "Unpin" | "Copy")).then_some(value)
        };
        bounds.filter_map(read).collect()
    }

    fn all_of(&mut self, bounds: &[Draft]) -> Draft {
        if bounds.is_empty() { Draft::UNKNOWN } else { self.drafts.union(bounds) }
    }
}

/// Each that is no lifetime, with the token of its name.
fn generic_parameters(item: Node<'_>) -> impl Iterator<Item = (Node<'_>, usize)> {
    let all = item.child(GENERIC_PARAM_LIST).into_iter().flat_map(Node::children);
    all.filter_map(|parameter| Some((parameter, parameter.child(NAME)?.start())))
}
