//! Statements and expressions: the names that they use, and their values where those are plain.

use codelore_facts::{Draft, Kind, Kinds, LiteralKind, ReferenceKind, Space, Term};
use ra_ap_parser::SyntaxKind::*;
use ra_ap_parser::T;

use super::patterns::is_pattern;
use super::types::is_type;
use super::{Collector, Context, Place, Values, is_capitalized, is_item};
use crate::details::{Declaration, Reach};
use crate::syntax::Node;

/// All branches have one type, and the first few that have a value are asked for it.
const MOST_BRANCHES: usize = 4;

impl Collector<'_, '_> {
    pub(super) fn expression(&mut self, node: Node<'_>) -> Draft {
        match node.kind() {
            NAME | NAME_REF | LIFETIME | VISIBILITY | TOKEN_TREE => Draft::UNKNOWN,
            LITERAL => self.literal(node.start()),
            PATH_EXPR => self.named_value(node),
            METHOD_CALL_EXPR => self.method_call(node),
            FIELD_EXPR => {
                let owner = self.walk_optional(node.first_child());
                node.child(NAME_REF).map_or(Draft::UNKNOWN, |name| self.field(owner, name.start()))
            }
            RECORD_EXPR => self.record(node),
            MACRO_EXPR => self.macro_in_expression(node),
            TRY_EXPR => self.operator("__try", node),
            AWAIT_EXPR => self.operator("__await", node),
            INDEX_EXPR if node.child(RANGE_EXPR).is_some() => self.walk_children(node),
            INDEX_EXPR => self.operator("__index", node),
            PREFIX_EXPR if self.tokens.kind(node.start()) != T![*] => self.without_value(node),
            PREFIX_EXPR | PAREN_EXPR | RET_TYPE => self.walk_children(node),
            CAST_EXPR => node.children().fold(Draft::UNKNOWN, |_, child| self.walk(child)),
            TUPLE_EXPR => self.tuple(node),
            ARRAY_EXPR => self.holder("Slice", node),
            BLOCK_EXPR => self.block(node),
            LET_STMT | LET_EXPR => self.binding(node),
            IF_EXPR => self.conditional(node),
            WHILE_EXPR => self.with_locals(|this| this.without_value(node)),
            FOR_EXPR => self.with_locals(|this| this.for_loop(node)),
            MATCH_EXPR => self.match_(node),
            _ => self.without_value(node),
        }
    }

    /// Notes a mention of the field named at `token`, and returns its value.
    pub(super) fn field(&mut self, of: Draft, token: usize) -> Draft {
        let name = self.tokens.word(token);
        let field = self.drafts.member(of, name, Space::Field);
        self.refer(field, ReferenceKind::Mention, token);
        let Ok(position) = name.parse() else { return field };
        let (field, entry) = (self.only(field, &[Kind::Field]), Term::Position { of, position });
        let entry = self.drafts.add(entry);
        self.drafts.add(Term::Otherwise(field, entry))
    }

    pub(super) fn only(&mut self, of: Draft, kinds: &[Kind]) -> Draft {
        self.drafts.add(Term::Only { of, kinds: Kinds::of(kinds) })
    }

    /// The first of some values that turns out to be known.
    pub(super) fn first_known(&mut self, values: &[Draft]) -> Draft {
        let known = values.iter().copied().filter(|&value| value != Draft::UNKNOWN);
        let either = |first, second| self.drafts.add(Term::Otherwise(first, second));
        known.take(MOST_BRANCHES).reduce(either).unwrap_or_default()
    }

    pub(super) fn literal(&mut self, token: usize) -> Draft {
        let (kind, text) = match (self.tokens.kind(token), self.tokens.string(token)) {
            (_, Some(text)) if !text.contains('\\') => (LiteralKind::Text, text),
            (INT_NUMBER | FLOAT_NUMBER, _) => (LiteralKind::Number, self.tokens.word(token)),
            (T![true] | T![false], _) => (LiteralKind::Boolean, self.tokens.word(token)),
            _ => (LiteralKind::SomeText, ""),
        };
        self.drafts.literal(kind, text)
    }

    /// A value whose type is `written` at `node`. One such as `Vec<_>` leaves the rest to the value.
    pub(super) fn annotated(&mut self, value: Draft, node: Node<'_>, written: Draft) -> Draft {
        let mut inside = node.tokens().rev().map(|token| self.tokens.kind(token));
        match inside.find(|kind| !matches!(kind, T![>] | T![_] | T![,])) {
            None => value,
            Some(T![<]) => self.drafts.add(Term::Narrowed { value, to: written, holds: true }),
            Some(_) => written,
        }
    }

    /// The name of a unit struct is a value of it.
    fn named_value(&mut self, node: Node<'_>) -> Draft {
        let path = self.path(node, Space::Value);
        let (named, name) = (self.specialized(&path), path.last.name);
        if !is_capitalized(name) || path.qualifier.is_some_and(|owner| is_capitalized(owner.name)) {
            return named;
        }
        let unit = self.only(named, &[Kind::Struct]);
        let unit = self.drafts.instance(unit, &[]);
        self.first_known(&[unit, named])
    }

    /// What the stubs' method for an operator gives for the first child.
    fn operator(&mut self, method: &'static str, node: Node<'_>) -> Draft {
        let operand = self.walk_children(node);
        self.drafts.method_result(operand, method)
    }

    pub(super) fn without_value(&mut self, node: Node<'_>) -> Draft {
        self.walk_children(node);
        Draft::UNKNOWN
    }

    fn block(&mut self, node: Node<'_>) -> Draft {
        let Some(list) = node.child(STMT_LIST) else { return Draft::UNKNOWN };
        let context = Context { place: Place::Block, ..self.context };
        let read = |this: &mut Self| this.with_locals(|this| this.statements(list));
        let value = if list.children().any(|statement| self.may_declare_items(statement)) {
            self.declare(Declaration::Block, Reach::Module);
            self.in_new_scope(context, read)
        } else {
            self.within(context, read)
        };
        self.future_if(self.tokens.kind(node.start()) == T![async], value)
    }

    pub(super) fn future_if(&mut self, is_async: bool, value: Draft) -> Draft {
        if is_async { self.drafts.standard("Future", &[value]) } else { value }
    }

    pub(super) fn statements(&mut self, list: Node<'_>) -> Draft {
        list.children().fold(Draft::UNKNOWN, |_, statement| self.walk(statement))
    }

    fn may_declare_items(&self, statement: Node<'_>) -> bool {
        let call =
            if statement.kind() == EXPR_STMT { statement.first_child() } else { Some(statement) };
        match call.filter(|call| call.kind() == MACRO_EXPR) {
            Some(call) => self.has_item_keyword(call.tokens()),
            None => is_item(statement.kind()),
        }
    }

    /// The value is read before the pattern, whose variables it cannot see.
    fn binding(&mut self, node: Node<'_>) -> Draft {
        let pattern = node.children().find(|child| is_pattern(child.kind()));
        let annotation = node.children().find(|child| is_type(child.kind()));
        let (written, mut value) = (self.walk_optional(annotation), Draft::UNKNOWN);
        for child in
            node.children().filter(|child| !is_pattern(child.kind()) && !is_type(child.kind()))
        {
            match child.kind() {
                LET_ELSE => _ = self.walk(child),
                _ => value = self.walk_as(child, written),
            }
        }
        let value = annotation.map_or(value, |type_| self.annotated(value, type_, written));
        match pattern {
            Some(pattern) if node.kind() == LET_EXPR || node.child(LET_ELSE).is_some() => {
                self.pattern(pattern, value);
            }
            _ => self.irrefutable_pattern(pattern, value),
        }
        Draft::UNKNOWN
    }

    pub(super) fn closure(&mut self, node: Node<'_>, wanted: Draft) -> Draft {
        let parameters = self.parameters(node, wanted);
        let rest = node.children().filter(|child| child.kind() != PARAM_LIST);
        let results: Values = rest.map(|child| self.walk(child)).collect();
        let result = self.first_known(&results);
        let result = self.future_if(self.tokens.kind(node.start()) == T![async], result);
        self.drafts.function(&parameters, result)
    }

    fn conditional(&mut self, node: Node<'_>) -> Draft {
        let mut parts = node.children();
        let first = self.with_locals(|this| {
            this.walk_optional(parts.next());
            this.walk_optional(parts.next())
        });
        let second = self.walk_optional(parts.next());
        self.first_known(&[first, second])
    }

    fn for_loop(&mut self, node: Node<'_>) -> Draft {
        let mut parts = node.children().filter(|child| child.kind() != LABEL);
        let pattern = parts.next();
        let container = self.walk_optional(parts.next());
        let element = self.drafts.method_result(container, "__item");
        self.irrefutable_pattern(pattern, element);
        self.walk_optional(parts.next());
        Draft::UNKNOWN
    }

    fn match_(&mut self, node: Node<'_>) -> Draft {
        let subject = node.first_child().filter(|child| child.kind() != MATCH_ARM_LIST);
        let (subject, mut results) = (self.walk_optional(subject), Values::new());
        for arm in node.child(MATCH_ARM_LIST).into_iter().flat_map(Node::children) {
            results.push(self.with_locals(|this| {
                let mut parts = arm.children();
                parts.next().into_iter().for_each(|pattern| this.arm_pattern(pattern, subject));
                parts.fold(Draft::UNKNOWN, |_, part| this.walk(part))
            }));
        }
        self.first_known(&results)
    }
}
