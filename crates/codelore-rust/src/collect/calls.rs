//! Calls of functions and methods, and the expressions that make a struct or a variant.

use codelore_facts::{Draft, ReferenceKind, Space, Term};
use ra_ap_parser::SyntaxKind::*;

use super::{Collector, Values, is_capitalized};
use crate::syntax::Node;

impl Collector<'_, '_> {
    pub(super) fn call(&mut self, node: Node<'_>, wanted: Draft) -> Draft {
        let Some(callee) = node.first_child().filter(|callee| callee.kind() == PATH_EXPR) else {
            let callee = self.walk_optional(node.first_child());
            let arguments = self.arguments(callee, node);
            return self.drafts.call(callee, &arguments);
        };
        let path = self.callee_path(callee, Space::Value);
        let (mut last, mut callee) = (path.last, self.specialized(&path));
        let arguments = self.arguments(callee, node);
        let owner = path.qualifier.filter(|owner| is_capitalized(owner.name));
        // The type that is wanted, or that of the argument, chooses the implementation.
        let chosen = match (owner.map(|owner| (owner.name, owner.term)), last.name, &arguments[..])
        {
            (Some(("Default", _)), "default", []) => Some(self.drafts.add(Term::ClassOf(wanted))),
            (Some((_, class)), "from" | "try_from", &[source]) => {
                let target = self.drafts.instance(class, &[]);
                Some(self.drafts.standard("Conversion", &[source, target]))
            }
            _ => None,
        };
        if let Some(chosen) = chosen {
            let function = self.drafts.member(chosen, last.name, Space::Value);
            callee = self.first_known(&[callee, function]);
        }
        let constructs = is_capitalized(last.name)
            || owner.is_some() && matches!(last.name, "new" | "with_capacity");
        let call = match constructs {
            true => self.drafts.construct(callee, &arguments),
            false => self.drafts.call(callee, &arguments),
        };
        // A variable may hold a function that a path named.
        last.is_item |= self.is_path(last.term);
        self.refer_through(last, call, ReferenceKind::Call);
        match (owner, last.name) {
            (None, "Self") => last.term,
            // It would hide what the other branches tell.
            (None, "Err") => Draft::UNKNOWN,
            (Some(owner), "default" | "from") if !matches!(owner.name, "Default" | "From") => {
                let instance = self.drafts.instance(owner.term, &[]);
                self.first_known(&[call, instance])
            }
            _ => call,
        }
    }

    pub(super) fn method_call(&mut self, node: Node<'_>) -> Draft {
        let Some(token) = node.child(NAME_REF).map(Node::start) else {
            return self.without_value(node);
        };
        let receiver = self.walk_optional(node.first_child());
        self.method(receiver, token, Some(node))
    }

    /// Notes a call of the method named at `token`, and returns its result.
    pub(super) fn method(
        &mut self,
        receiver: Draft,
        token: usize,
        node: Option<Node<'_>>,
    ) -> Draft {
        let name = self.tokens.word(token);
        // Methods are not overloaded, so the number of arguments does not matter.
        let method = self.drafts.member(receiver, name, Space::Method(0));
        let list = node.and_then(|node| node.child(GENERIC_ARG_LIST));
        let types = list.map(|list| self.type_arguments(list)).unwrap_or_default();
        let callee = self.drafts.specialized(method, &types);
        let arguments = node.map(|node| self.arguments(callee, node)).unwrap_or_default();
        // Type arguments would make a method of an unknown receiver unknown, and so uncounted.
        let plain = self.drafts.call(method, &arguments);
        self.refer(plain, ReferenceKind::Call, token);
        match list.and_then(Node::first_child) {
            Some(first) => {
                let written = self.drafts.call(callee, &arguments);
                self.annotated(plain, first, written)
            }
            // These come from derives and pinning macros, and keep the receiver's members.
            None if matches!(name, "clone" | "to_owned" | "project" | "as_mut") => {
                self.first_known(&[plain, receiver])
            }
            None => plain,
        }
    }

    pub(super) fn record(&mut self, node: Node<'_>) -> Draft {
        let path = self.callee_path(node, Space::Type);
        let (owner, mut fields) = (self.specialized(&path), Values::new());
        for field in node.child(RECORD_EXPR_FIELD_LIST).into_iter().flat_map(Node::children) {
            let Some(name) = field.first_child().filter(|_| field.kind() == RECORD_EXPR_FIELD)
            else {
                let wanted = self.drafts.instance(owner, &[]);
                self.walk_as(field, wanted);
                continue;
            };
            let wanted = self.field(path.last.term, name.start());
            let value = field.children().fold(Draft::UNKNOWN, |_, part| self.walk_as(part, wanted));
            let name = self.tokens.word(name.start());
            fields.push(self.drafts.add(Term::Keyword { name, value }));
        }
        let value = self.drafts.construct(owner, &fields);
        self.refer_through(path.last, value, ReferenceKind::Call);
        if path.last.is_item { value } else { owner }
    }

    fn arguments(&mut self, callee: Draft, call: Node<'_>) -> Values {
        let mut values = Values::new();
        for argument in call.child(ARG_LIST).into_iter().flat_map(Node::children) {
            // Nothing else asks what is wanted.
            let asks = argument.kind() == CLOSURE_EXPR
                || self.tokens.word(argument.tokens().end.wrapping_sub(3)) == "default";
            let wanted = asks.then(|| self.drafts.expected(callee, &values, None, Draft::UNKNOWN));
            values.push(self.walk_as(argument, wanted.unwrap_or_default()));
        }
        values
    }
}
