//! Patterns: the variables that they declare, and the constants and types that they name.

use codelore_facts::{Draft, Kind, ParameterKind, ReferenceKind, Space, Term};
use ra_ap_parser::SyntaxKind::{self, *};

use super::types::is_type;
use super::{Collector, Values, is_capitalized};
use crate::syntax::Node;

/// The names of the fields of a tuple struct, as far as patterns are followed.
const POSITIONS: [&str; 12] = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11"];

pub(super) fn is_pattern(kind: SyntaxKind) -> bool {
    matches!(kind, IDENT_PAT | PATH_PAT | TUPLE_STRUCT_PAT | RECORD_PAT | TUPLE_PAT | SLICE_PAT)
        || matches!(kind, REF_PAT | BOX_PAT | PAREN_PAT | OR_PAT | RANGE_PAT | MACRO_PAT)
        || matches!(kind, WILDCARD_PAT | LITERAL_PAT | REST_PAT)
}

impl<'source> Collector<'_, 'source> {
    /// Matches a pattern against `value`.
    pub(super) fn pattern(&mut self, node: Node<'_>, value: Draft) {
        match node.kind() {
            IDENT_PAT
                if node.tokens().len() == 1 && is_capitalized(self.tokens.word(node.start())) =>
            {
                self.named_segment(None, node.start(), Space::Value, ReferenceKind::Mention);
            }
            IDENT_PAT => self.variable(node, value),
            PATH_PAT => _ = self.path(node, Space::Value),
            TUPLE_STRUCT_PAT | TUPLE_PAT => self.numbered_fields(node, value),
            RECORD_PAT => self.record_pattern(node, value),
            SLICE_PAT => {
                let element = self.drafts.method_result(value, "__index");
                for inner in node.children() {
                    self.pattern(
                        inner,
                        if inner.child(REST_PAT).is_some() { value } else { element },
                    );
                }
            }
            REF_PAT | BOX_PAT | PAREN_PAT | OR_PAT | RANGE_PAT => {
                node.children().for_each(|inner| self.pattern(inner, value));
            }
            MACRO_PAT => _ = self.macro_in_expression(node),
            _ => _ = self.walk_children(node),
        }
    }

    /// The whole pattern of a match arm, where even a lower-case name may be a constant.
    pub(super) fn arm_pattern(&mut self, node: Node<'_>, value: Draft) {
        let alternatives = node.children().filter(|_| node.kind() == OR_PAT).chain([node]);
        for name in alternatives.filter(|it| it.kind() == IDENT_PAT && it.tokens().len() == 1) {
            let text = self.tokens.word(name.start());
            if !is_capitalized(text) {
                let term = self.name_term(text, Space::Value);
                let constant = self.only(term, &[Kind::Constant, Kind::Variant]);
                self.refer(constant, ReferenceKind::Mention, name.start());
            }
        }
        self.pattern(node, value);
    }

    /// The pattern of a `let` or a parameter, where even a capitalized name is a variable.
    pub(super) fn irrefutable_pattern(&mut self, node: Option<Node<'_>>, value: Draft) {
        match node {
            Some(node) if node.kind() == IDENT_PAT => self.variable(node, value),
            Some(node) => self.pattern(node, value),
            None => {}
        }
    }

    /// Declares the parameters of a function or a closure. `function` has the types that they lack.
    pub(super) fn parameters(&mut self, owner: Node<'_>, function: Draft) -> Values {
        let mut all = Values::new();
        for parameter in owner.child(PARAM_LIST).into_iter().flat_map(Node::children) {
            let annotation = parameter.children().find(|child| is_type(child.kind()));
            let written = annotation.map(|annotation| self.walk(annotation));
            if parameter.kind() == SELF_PARAM {
                let value = written.unwrap_or(self.context.self_type);
                self.drafts.scopes.bind("self", Space::Value, value);
                all.push(self.drafts.parameter("self", ParameterKind::Receiver, value));
                continue;
            }
            let position = u8::try_from(all.len()).unwrap_or(u8::MAX);
            let value = written
                .unwrap_or_else(|| self.drafts.add(Term::ParameterOf { function, position }));
            let pattern = parameter.children().find(|child| is_pattern(child.kind()));
            self.irrefutable_pattern(pattern, value);
            let name = pattern.and_then(|pattern| pattern.child(NAME));
            let name = name.map_or("_", |name| self.tokens.word(name.start()));
            let type_ = written.unwrap_or_default();
            all.push(self.drafts.parameter(name, ParameterKind::Required, type_));
        }
        all
    }

    fn variable(&mut self, node: Node<'_>, value: Draft) {
        for child in node.children() {
            match child.kind() {
                NAME => {
                    self.drafts.scopes.bind(self.tokens.word(child.start()), Space::Value, value)
                }
                _ => self.pattern(child, value),
            }
        }
    }

    /// After `..` the positions are not known.
    fn numbered_fields(&mut self, node: Node<'_>, of: Draft) {
        let owner = node.child(PATH).map(|_| self.path(node, Space::Value).last.term);
        let mut known = POSITIONS.len();
        for (position, field) in node.children().filter(|child| child.kind() != PATH).enumerate() {
            known = if field.kind() == REST_PAT { 0 } else { known };
            let value = match owner {
                _ if position >= known => Draft::UNKNOWN,
                None => self.drafts.add(Term::Position { of, position: position as u8 }),
                // A variant's field is what it would take as an argument to make the value.
                Some(owner) => {
                    let before = &[Draft::UNKNOWN; POSITIONS.len()][..position];
                    let argument = self.drafts.expected(owner, before, None, of);
                    let field = self.matched_field(owner, of, POSITIONS[position]);
                    self.first_known(&[argument, field])
                }
            };
            self.pattern(field, value);
        }
    }

    fn record_pattern(&mut self, node: Node<'_>, of: Draft) {
        let owner = self.path(node, Space::Type).last.term;
        for field in node.child(RECORD_PAT_FIELD_LIST).into_iter().flat_map(Node::children) {
            let Some(pattern) = field.children().last() else { continue };
            let value = field.child(NAME_REF).or(pattern.child(NAME)).map(|name| {
                self.field(owner, name.start());
                self.matched_field(owner, of, self.tokens.word(name.start()))
            });
            self.pattern(pattern, value.unwrap_or_default());
        }
    }

    /// The matched value knows the type arguments, and the pattern's `owner` knows the variant.
    fn matched_field(&mut self, owner: Draft, value: Draft, name: &'source str) -> Draft {
        let fields = [value, owner].map(|of| {
            let field = self.drafts.member(of, name, Space::Field);
            self.only(field, &[Kind::Field])
        });
        self.first_known(&fields)
    }
}
