//! Receivers, type parameters, parameters and results.

use std::ops::Range;

use codelore_facts::{DefinitionIndex, Draft, Node, ParameterKind, ReferenceKind, Space, Term};
use smallvec::SmallVec;

use super::{Context, Parser};
use crate::lexer::TokenKind::*;

type Values = SmallVec<[Draft; 4]>;

#[derive(Default)]
pub(super) struct Signature {
    pub(super) function: Draft,
    /// The parameters and results that have names, by their positions. Only the body sees them.
    pub(super) variables: SmallVec<[(usize, Draft); 4]>,
    /// Which of those are results.
    pub(super) results: Range<usize>,
}

impl Parser<'_, '_> {
    /// Reads `(list *List[T])`, and gives the receiver's name and value if it has a name.
    pub(super) fn receiver(&mut self, method: DefinitionIndex) -> Option<(usize, Draft)> {
        self.bracketed(|parser, end, _| {
            let is_named = matches!(parser.ahead(1), Identifier | Star | OpenParenthesis);
            let name = (is_named && parser.eat(Identifier)).then(|| parser.position - 1);
            while parser.eat(Star) || parser.eat(OpenParenthesis) {}
            let type_name = parser.identifier()?;
            let class = parser.outer_name(type_name);
            parser.refer(class, ReferenceKind::Mention, type_name);
            parser.facts.definition_mut(method).receiver =
                Some(parser.facts.name(parser.text_at(type_name)));
            // They are the type's own parameters by other names.
            let parameters = parser.declare_type_parameters(|position| {
                let name = "0123456789".get(position.into()..=position.into());
                name.map_or(Term::Unknown, |name| Term::Member {
                    of: class,
                    name,
                    space: Space::Type,
                })
            });
            let owner = parser.drafts.specialized(class, &parameters);
            parser.drafts.typing(method).owner = owner;
            parser.drafts.typing(method).type_parameters = parser.drafts.list(&parameters);
            parser.position = end;
            Some((name?, parser.drafts.instance(owner, &[])))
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

    pub(super) fn type_parameters(&mut self, owner: DefinitionIndex) {
        self.declare_type_parameters(|position| Term::TypeParameter { owner, position });
        let mut parameters = Values::new();
        self.within(self.context.bracketed(), |parser| {
            parser.list(Comma, |parser| {
                let names = parser.names();
                let is_free = matches!(parser.text_at(parser.position), "any" | "comparable");
                let bound = Some(parser.type_union()).filter(|_| !is_free).unwrap_or_default();
                for name in names {
                    parameters.push(parser.drafts.parameter(
                        parser.text_at(name),
                        ParameterKind::Type,
                        bound,
                    ));
                }
            });
        });
        self.drafts.typing(owner).type_parameters = self.drafts.list(&parameters);
    }

    /// Declares the names in the bracket ahead at once, as a constraint may use a later one.
    fn declare_type_parameters(&mut self, value_at: impl Fn(u8) -> Node<'static>) -> Values {
        if !self.at(OpenBracket) {
            return Values::new();
        }
        let open = self.position;
        let is_name = |&name: &usize| name == open + 1 || self.kind_at(name - 1) == Comma;
        let names: SmallVec<[usize; 4]> = self.directly_inside(open).filter(is_name).collect();
        let declare = |(name, position)| {
            let value = self.drafts.add(value_at(position));
            let class = self.drafts.add(Term::ClassOf(value));
            self.declare(name, class);
            value
        };
        names.into_iter().zip(0..=u8::MAX).map(declare).collect()
    }

    /// Reads a signature that no body follows.
    pub(super) fn function_type(&mut self) -> Draft {
        let (start, signature) = (self.start(), self.signature());
        self.discard(start);
        signature.function
    }

    pub(super) fn signature(&mut self) -> Signature {
        let mut signature = Signature::default();
        if !self.at(OpenParenthesis) {
            self.expected("`(`");
            return signature;
        }
        self.within(Context { owner: None, ..self.context }, |parser| {
            let parameters = parser.parameters(&mut signature);
            let (start, first_result) = (parser.start(), signature.variables.len());
            let result = match parser.current() {
                OpenParenthesis => match parser.parameters(&mut signature)[..] {
                    [] => Draft::NOTHING,
                    [only] => only,
                    ref results => parser.drafts.tuple(results),
                },
                kind if kind.starts_type() => parser.type_value(),
                _ => Draft::NOTHING,
            };
            if parser.position > start.position {
                parser.write_type(start);
            }
            signature.results = first_result..signature.variables.len();
            signature.function = parser.drafts.function(&parameters, result);
        });
        signature
    }

    fn parameters(&mut self, signature: &mut Signature) -> Values {
        let mut parameters = Values::new();
        let mut are_named = None;
        self.list(Comma, |parser| {
            let starts_named = |parser: &Self| {
                parser.last_listed_name().is_some_and(|last| parser.is_followed_by_type(last))
            };
            let is_named = *are_named.get_or_insert_with(|| starts_named(parser));
            let names = is_named.then(|| parser.names());
            let start = parser.start();
            let (is_rest, value) = (parser.eat(Ellipsis), parser.type_value());
            let (kind, variable) = match is_rest {
                true => (ParameterKind::Rest, parser.drafts.standard("slice", &[value])),
                false => (ParameterKind::Required, value),
            };
            parser.script(|parser| parser.write_parameters(start, names.clone(), kind));
            if !is_named {
                parameters.push(parser.drafts.parameter("", kind, value));
            }
            for name in names.into_iter().flatten() {
                parameters.push(parser.drafts.parameter(parser.text_at(name), kind, value));
                signature.variables.push((name, variable));
            }
        });
        parameters
    }

    /// Whether the identifier at `name` is that of a parameter or field, and not of a type. They
    /// are hard to tell apart only in `buffer [4]byte` and `List[int]`.
    pub(super) fn is_followed_by_type(&self, name: usize) -> bool {
        match self.kind_at(name + 1) {
            OpenBracket => self.kind_at(self.after(name + 1)).starts_type(),
            next => next.starts_type() || next == Ellipsis,
        }
    }

    /// Reads a body in the scope that is open, which the parameters share with it.
    pub(super) fn function_body(&mut self, signature: &Signature) {
        for &(name, value) in &signature.variables {
            self.declare(name, value);
        }
        self.with_results(signature, |parser| {
            parser.within(parser.context.bracketed(), |parser| {
                parser.list(Semicolon, Self::statement)
            });
        });
    }
}
