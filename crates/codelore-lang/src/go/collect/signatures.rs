//! Receivers, type parameters, parameters and results.

use smallvec::SmallVec;

use super::scopes::Local;
use super::{Context, Parser};
use crate::facts::{DefinitionIndex, Kind};
use crate::go::details::{Mark, Piece, Run, Shape};
use crate::go::lexer::TokenKind::*;
use crate::term::{ReferenceKind, Term, TermIndex};

type Values = SmallVec<[TermIndex; 4]>;

#[derive(Default)]
pub(super) struct Signature<'source> {
    /// The parameters and results that have names. Only the body sees them.
    variables: SmallVec<[(&'source str, TermIndex); 4]>,
    results: Values,
    /// What `range` takes from it, if it has the form `func(yield func(K, V) bool)`.
    iterates: Option<Shape>,
}

impl<'source> Parser<'_, 'source> {
    /// Reads `(list *List[T])`, and gives the receiver's name and value if it has a name.
    pub(super) fn receiver(
        &mut self,
        method: DefinitionIndex,
    ) -> Option<(&'source str, TermIndex)> {
        self.bracketed(|parser, end, _| {
            let is_named = matches!(parser.ahead(1), Identifier | Star | OpenParenthesis);
            let name = (is_named && parser.eat(Identifier)).then(|| parser.position - 1);
            while parser.eat(Star) || parser.eat(OpenParenthesis) {}
            let type_name = parser.identifier()?;
            let owner = parser.outer_name(type_name);
            parser.refer(owner, ReferenceKind::Mention, type_name);
            parser.facts.definition_mut(method).owner = owner;
            if parser.at(OpenBracket) {
                parser.declare_type_parameters();
            }
            parser.position = end;
            Some((parser.text_at(name?), parser.facts.term(Term::Instance(owner))))
        })
    }

    /// Tells `type List[T any] …` from `type Digest [Size]byte`, as the compiler does.
    pub(super) fn at_type_parameters(&self) -> bool {
        if !self.at(OpenBracket) || self.ahead(1) != Identifier {
            return false;
        }
        let is_no_expression = |position: usize| match self.kind_at(position) {
            Comma | Tilde | Struct | Interface | Func | Map | Chan => true,
            OpenBracket => matches!(self.kind_at(position - 1), Star | Bar),
            _ => false,
        };
        match self.ahead(2) {
            Star | OpenParenthesis => self.directly_inside(self.position).any(is_no_expression),
            next => next.starts_type() || matches!(next, Comma | Tilde),
        }
    }

    pub(super) fn type_parameters(&mut self) {
        self.declare_type_parameters();
        self.within(self.context.bracketed(), |parser| {
            parser.list(Comma, |parser| {
                let names = parser.names();
                let constraint = parser.type_union().unwrap_or(TermIndex::UNKNOWN);
                for name in names {
                    parser.scopes.declare(parser.text_at(name), Local::TypeParameter(constraint));
                }
            });
        });
    }

    /// Declares the names in the bracket ahead at once, as a constraint may use a later one.
    fn declare_type_parameters(&mut self) {
        let open = self.position;
        let is_name = |&it: &usize| it == open + 1 || self.kind_at(it - 1) == Comma;
        let names: SmallVec<[usize; 4]> = self.directly_inside(open).filter(is_name).collect();
        for name in names {
            self.scopes.declare(self.text_at(name), Local::TypeParameter(TermIndex::UNKNOWN));
        }
    }

    /// Reads the signature of a function or method, and notes what it yields.
    pub(super) fn declared_signature(&mut self, function: DefinitionIndex) -> Signature<'source> {
        let first_piece = self.spelling.len();
        let signature = self.signature();
        self.facts.definition_mut(function).yields = match signature.results[..] {
            [] => signature.iterates.map_or(TermIndex::UNKNOWN, |pair| self.shape(pair)),
            [only] => only,
            _ => {
                let results = Run::append(&mut self.details.results, &signature.results);
                self.shape(Shape::Results(results))
            }
        };
        if self.facts.facts().definition(function).kind == Kind::Method {
            self.keep_spelling(function, first_piece);
        }
        signature
    }

    pub(super) fn signature(&mut self) -> Signature<'source> {
        let mut signature = Signature::default();
        if !self.at(OpenParenthesis) {
            self.expected("`(`");
            return signature;
        }
        let context = Context { owner: None, ..self.context };
        self.spelling.push(Piece::Mark(Mark::Function));
        let parameters = self.within(context, |parser| parser.parameters(&mut signature));
        let last_parameters = std::mem::replace(&mut self.last_parameters, [TermIndex::UNKNOWN; 2]);
        self.spelling.push(Piece::Mark(Mark::End));
        signature.results = self.within(Context { is_seen_outside: true, ..context }, |parser| {
            match parser.current() {
                OpenParenthesis => parser.parameters(&mut signature),
                kind if kind.starts_type() => Values::from_elem(parser.type_value(), 1),
                _ => Values::new(),
            }
        });
        self.spelling.push(Piece::Mark(Mark::End));
        if let ([only], []) = (&parameters[..], &signature.results[..])
            && matches!(self.contents(*only), Some((_, Some(Shape::Results(_)))))
        {
            let [key, element] = last_parameters;
            signature.iterates = Some(Shape::Pair { key, element });
        }
        self.last_parameters =
            [0, 1].map(|position| parameters.get(position).copied().unwrap_or(TermIndex::UNKNOWN));
        signature
    }

    fn parameters(&mut self, signature: &mut Signature<'source>) -> Values {
        let mut values = Values::new();
        let mut are_named = None;
        self.list(Comma, |parser| {
            let starts_named = |parser: &Self| {
                parser.last_listed_name().is_some_and(|last| parser.is_followed_by_type(last))
            };
            let is_named = *are_named.get_or_insert_with(|| starts_named(parser));
            let names = is_named.then(|| parser.names());
            let first_piece = parser.spelling.len();
            let value = if parser.eat(Ellipsis) {
                parser.spelling.push(Piece::Mark(Mark::Variadic));
                let element = parser.type_value();
                parser.facts.term(Term::Container(element))
            } else {
                parser.type_value()
            };
            let count = names.as_ref().map_or(1, ExactSizeIterator::len);
            parser.repeat_spelling(first_piece, count);
            values.extend(std::iter::repeat_n(value, count));
            signature
                .variables
                .extend(names.into_iter().flatten().map(|it| (parser.text_at(it), value)));
        });
        values
    }

    /// Whether the identifier at `name` is that of a parameter or field, and not of a type. They
    /// are hard to tell apart only in `buffer [4]byte` and `List[int]`.
    pub(super) fn is_followed_by_type(&self, name: usize) -> bool {
        match self.kind_at(name + 1) {
            OpenBracket => self.kind_at(self.after(name + 1)).starts_type(),
            next => next.starts_type() || next == Ellipsis,
        }
    }

    /// A value of the function type that has this signature.
    pub(super) fn function_value(&mut self, signature: &Signature<'_>) -> TermIndex {
        let shape = signature.iterates.unwrap_or_else(|| {
            Shape::Results(Run::append(&mut self.details.results, &signature.results))
        });
        self.container(shape)
    }

    /// Reads a body in the scope that is open, which the parameters share with it.
    pub(super) fn function_body(&mut self, signature: &Signature<'source>) {
        for &(name, value) in &signature.variables {
            self.scopes.declare(name, Local::Value(value));
        }
        self.within(self.context.bracketed(), |parser| parser.list(Semicolon, Self::statement));
    }
}
