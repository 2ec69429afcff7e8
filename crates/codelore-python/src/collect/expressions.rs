//! Expressions: the references in them, and their values.
//!
//! A loop, a subscript or `await` is written as the special methods that Python calls for it.

use codelore_facts::{
    Draft, Kind, Kinds, LiteralKind, ReferenceKind, ScopeId, ScopeKind, Space, Term,
};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Operator};
use ruff_text_size::Ranged;
use smallvec::SmallVec;

use super::{Collector, text};

/// A longer literal is a table of data, whose items are not worth remembering.
const MOST_ITEMS: usize = 16;

type Values = SmallVec<[Draft; 4]>;

impl<'source> Collector<'_, 'source> {
    pub(super) fn expression(&mut self, expression: &Expr) -> Draft {
        let value = self.value(expression);
        // The commonest name of all is never that of a definition.
        if expression
            .as_name_expr()
            .map_or(expression.is_attribute_expr(), |name| name.id != "self")
        {
            self.refer(value, ReferenceKind::Mention, text::last_name_start(expression));
        }
        let mut narrowed = self.seen.narrowed_attributes.iter().rev();
        narrowed.find(|known| known.0 == self.spelling(expression)).map_or(value, |known| known.1)
    }

    pub(super) fn optional(&mut self, expression: Option<&Expr>) -> Draft {
        expression.map_or(Draft::NOTHING, |expression| self.expression(expression))
    }

    pub(super) fn expressions<'tree>(
        &mut self,
        all: impl IntoIterator<Item = &'tree Expr>,
    ) -> Values {
        all.into_iter().map(|expression| self.expression(expression)).collect()
    }

    /// Reads an expression. If it is a name, no reference to it is noted.
    pub(super) fn value(&mut self, expression: &Expr) -> Draft {
        match expression {
            Expr::Name(name) => self.drafts.read(self.spelling(name), Space::Any),
            Expr::Attribute(attribute) => self.dotted_import(expression).unwrap_or_else(|| {
                let owner = self.expression(&attribute.value);
                match self.spelling(&attribute.attr) {
                    "__class__" => self.drafts.add(Term::ClassOf(owner)),
                    name => self.drafts.member(owner, name, Space::Any),
                }
            }),
            Expr::Call(call) => self.call(call),
            Expr::Subscript(subscript) => self.subscript(subscript),
            Expr::NoneLiteral(_) | Expr::EllipsisLiteral(_) => Draft::NOTHING,
            Expr::StringLiteral(string) => {
                self.note_string(string);
                match self.verbatim(string) {
                    Some(text) => self.drafts.literal(LiteralKind::Text, text),
                    None => self.drafts.literal(LiteralKind::SomeText, ""),
                }
            }
            Expr::NumberLiteral(number) => {
                self.drafts.literal(LiteralKind::Number, self.spelling(number))
            }
            Expr::BooleanLiteral(flag) => {
                self.drafts.literal(LiteralKind::Boolean, self.spelling(flag))
            }
            Expr::Tuple(tuple) => self.display("AnyTuple", &tuple.elts),
            Expr::List(list) => self.display("list", &list.elts),
            Expr::Set(set) => self.display("set", &set.elts),
            Expr::Dict(dict) => {
                self.note_loggers(dict);
                let keys = self.expressions(dict.iter_keys().flatten());
                let mut values = self.expressions(dict.iter_values());
                let is_plain = keys.len() == values.len() && keys.len() <= MOST_ITEMS;
                values.push(Draft::UNKNOWN);
                let types =
                    [keys, values].map(|all| self.drafts.union(if is_plain { &all } else { &[] }));
                self.drafts.standard("dict", &types)
            }
            Expr::ListComp(list) => self.comprehension("list", &list.generators, None, &list.elt),
            Expr::SetComp(set) => self.comprehension("set", &set.generators, None, &set.elt),
            Expr::Generator(lazy) => {
                self.comprehension("Iterator", &lazy.generators, None, &lazy.elt)
            }
            Expr::DictComp(dict) => {
                self.comprehension("dict", &dict.generators, dict.key.as_deref(), &dict.value)
            }
            Expr::Lambda(lambda) => self.lambda(lambda, Term::Unknown),
            Expr::BoolOp(_) => self.condition(expression).0,
            Expr::BinOp(operation) => self.binary(operation),
            Expr::Starred(starred) => {
                let all = self.expression(&starred.value);
                self.drafts.add(Term::Spread(all))
            }
            Expr::Await(wait) => {
                let awaitable = self.expression(&wait.value);
                self.awaited(awaitable)
            }
            Expr::Named(walrus) => {
                let (value, name) =
                    (self.expression(&walrus.value), self.spelling(&*walrus.target));
                let scopes = &mut self.drafts.scopes;
                let takes_names = |&scope: &ScopeId| scopes.kind(scope) != ScopeKind::Block;
                let scope = scopes.outward(scopes.current()).find(takes_names);
                scopes.bind_in(scope.unwrap_or(ScopeId::FILE), name, Space::Any, value, false);
                value
            }
            Expr::If(choice) => {
                let [if_false, if_true] = self.condition(&choice.test).1;
                let first = self.branch(&if_true, |this| this.expression(&choice.body));
                let second = self.branch(&if_false, |this| this.expression(&choice.orelse));
                self.drafts.union(&[first, second])
            }
            Expr::Yield(item) => {
                let item = self.optional(item.value.as_deref());
                self.seen.yielded.push(item);
                Draft::UNKNOWN
            }
            Expr::YieldFrom(items) => {
                let items = self.expression(&items.value);
                let item = self.element(items, false);
                self.seen.yielded.push(item);
                Draft::UNKNOWN
            }
            _ => {
                visitor::walk_expr(&mut Operands(self), expression);
                match expression {
                    Expr::FString(string) => {
                        self.note_formatted_string(string);
                        self.drafts.literal(LiteralKind::SomeText, "")
                    }
                    Expr::BytesLiteral(_) | Expr::TString(_) => Draft::EXTERNAL,
                    _ => Draft::UNKNOWN,
                }
            }
        }
    }

    pub(super) fn spelling(&self, node: &impl Ranged) -> &'source str {
        text::span(node).of(self.source)
    }

    /// The value of a string, if it stands so in the source.
    pub(super) fn verbatim(&self, string: &ast::ExprStringLiteral) -> Option<&'source str> {
        let only = string.as_single_part_string()?;
        Some(self.spelling(&only.content_range())).filter(|&text| text == only.as_str())
    }

    /// What a loop takes from `items`.
    pub(super) fn element(&mut self, items: Draft, is_async: bool) -> Draft {
        let methods = if is_async { ["__aiter__", "__anext__"] } else { ["__iter__", "__next__"] };
        let next = methods.into_iter().fold(items, |of, name| self.drafts.method_result(of, name));
        if is_async { self.awaited(next) } else { next }
    }

    pub(super) fn awaited(&mut self, awaitable: Draft) -> Draft {
        let generator = self.drafts.method_result(awaitable, "__await__");
        let result = self.drafts.member(generator, "__returned__", Space::Any);
        self.drafts.add(Term::Only { of: result, kinds: Kinds::of(&[Kind::Field]) })
    }

    /// An entry of a tuple, or else what `take` gets out of any other container.
    pub(super) fn entry(
        &mut self,
        of: Draft,
        position: u8,
        take: impl FnOnce(&mut Self, Draft) -> Draft,
    ) -> Draft {
        if let Some(Term::Tuple(parts)) = self.drafts.node(of) {
            return self
                .drafts
                .items(parts)
                .get(usize::from(position))
                .copied()
                .unwrap_or_default();
        }
        let to = self.drafts.standard("FixedTuple", &[]);
        let other = self.drafts.add(Term::Narrowed { value: of, to, holds: false });
        let (exact, any) = (self.drafts.add(Term::Position { of, position }), take(self, other));
        self.drafts.add(Term::Otherwise(exact, any))
    }

    fn binary(&mut self, operation: &ast::ExprBinOp) -> Draft {
        let [left, right] = [&operation.left, &operation.right].map(|side| self.expression(side));
        match self.drafts.node(left) {
            Some(Term::Literal { kind: LiteralKind::Text | LiteralKind::SomeText, .. }) => {
                self.drafts.literal(LiteralKind::SomeText, "")
            }
            // It joins classes, sets, flags and queries alike.
            _ if operation.op == Operator::BitOr => self.drafts.union(&[left, right]),
            _ => {
                let method = self.drafts.member(left, operation.op.dunder(), Space::Any);
                self.drafts.call(method, &[right])
            }
        }
    }

    fn display(&mut self, class: &'static str, items: &[Expr]) -> Draft {
        let mut values = self.expressions(items);
        if items.len() > MOST_ITEMS {
            values.clear();
        } else if class == "AnyTuple" && !items.iter().any(Expr::is_starred_expr) {
            return self.drafts.tuple(&values);
        }
        for value in &mut values {
            if let Some(Term::Spread(all)) = self.drafts.node(*value) {
                *value = self.element(all, false);
            }
        }
        // Anything may be put into it later.
        values.extend((class != "AnyTuple").then_some(Draft::UNKNOWN));
        let item = self.drafts.union(&values);
        self.drafts.standard(class, &[item])
    }

    fn comprehension(
        &mut self,
        class: &'static str,
        clauses: &[ast::Comprehension],
        key: Option<&Expr>,
        item: &Expr,
    ) -> Draft {
        // Only the first iterable is read outside, where it can see the names of a class.
        let mut first = clauses.first().map(|clause| self.expression(&clause.iter));
        self.drafts.scopes.enter(ScopeKind::Block);
        let types = self.branch(&[], |this| {
            for clause in clauses {
                let items = first.take().unwrap_or_else(|| this.expression(&clause.iter));
                let element = this.element(items, clause.is_async);
                this.assign(&clause.target, element, None);
                clause.ifs.iter().for_each(|test| this.assume(test));
            }
            this.expressions(key.into_iter().chain([item]))
        });
        self.drafts.scopes.leave();
        self.drafts.standard(class, &types)
    }

    fn subscript(&mut self, subscript: &ast::ExprSubscript) -> Draft {
        if self.is_standard_generic(&subscript.value) {
            return self.generic(subscript);
        }
        let (of, key) = (self.expression(&subscript.value), self.expression(&subscript.slice));
        let index = |this: &mut Self, of| {
            let method = this.drafts.member(of, "__getitem__", Space::Any);
            this.drafts.call(method, &[key])
        };
        let special = match (text::small_number(&subscript.slice), self.drafts.node(key)) {
            // A slice of a tuple has other positions, and any other is of the same type.
            _ if subscript.slice.is_slice_expr() => {
                let of_tuple = self.drafts.method_result(of, "__slice__");
                return self.drafts.add(Term::Otherwise(of_tuple, of));
            }
            (Some(position), _) => return self.entry(of, position, index),
            // The key of a `TypedDict`.
            (_, Some(Term::Literal { kind: LiteralKind::Text, text })) => {
                let keys = self.drafts.member(of, "__keys__", Space::Any);
                let of = self.drafts.member(keys, text, Space::Any);
                self.drafts.add(Term::Only { of, kinds: Kinds::of(&[Kind::Field]) })
            }
            // A generic class with its arguments.
            (_, node) if text::is_capitalized(&subscript.value) => {
                let mut types: Values = match node {
                    Some(Term::Tuple(parts)) => self.drafts.items(parts).into(),
                    _ => [key][..].into(),
                };
                types.iter_mut().for_each(|class| *class = self.drafts.instance(*class, &[]));
                let kinds = Kinds::of(&[Kind::Class, Kind::Interface, Kind::Alias]);
                let class = self.drafts.add(Term::Only { of, kinds });
                self.drafts.specialized(class, &types)
            }
            _ => return index(self, of),
        };
        let item = index(self, of);
        self.drafts.add(Term::Otherwise(special, item))
    }
}

/// Reads the expressions directly inside one that has no rule of its own.
struct Operands<'a, 'collector, 'source>(&'a mut Collector<'collector, 'source>);

impl<'tree> Visitor<'tree> for Operands<'_, '_, '_> {
    fn visit_expr(&mut self, expression: &'tree Expr) {
        self.0.expression(expression);
    }
}
