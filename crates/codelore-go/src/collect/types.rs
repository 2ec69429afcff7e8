//! Type expressions, and what the containers among them hold.
//!
//! A pointer is an `Instance` of what is a value already. An array's length and a channel's
//! direction are type arguments too many. None of these changes a value, but signatures differ by them.

use codelore_facts::{Draft, LiteralKind, ReferenceKind, Space, Term};
use smallvec::SmallVec;

use super::Parser;
use crate::lexer::TokenKind::*;

/// The fields that the containers of the stubs have.
pub(super) const KEY: &str = "_key";
pub(super) const ELEMENT: &str = "_element";

impl<'source> Parser<'_, 'source> {
    /// Reads a type, and gives a value of it.
    pub(super) fn type_value(&mut self) -> Draft {
        self.nested(Draft::UNKNOWN, |parser| match parser.current() {
            Identifier => parser.named_type(),
            Star => {
                parser.advance();
                let target = parser.type_value();
                parser.drafts.instance(target, &[])
            }
            OpenParenthesis => parser.bracketed(|parser, _, _| parser.type_value()),
            OpenBracket => parser.array_type(),
            Map if parser.ahead(1) == OpenBracket => {
                parser.advance();
                let key = parser.bracketed(|parser, _, _| parser.type_value());
                let element = parser.type_value();
                parser.drafts.standard("dictionary", &[key, element])
            }
            Chan => parser.channel_type(),
            Arrow if parser.ahead(1) == Chan => parser.channel_type(),
            Func if parser.ahead(1) == OpenParenthesis => {
                parser.advance();
                parser.function_type()
            }
            Struct | Interface if parser.ahead(1) == OpenBrace => parser.members(),
            _ => {
                parser.expected("a type");
                Draft::UNKNOWN
            }
        })
    }

    /// Reads `~int | string`.
    pub(super) fn type_union(&mut self) -> Draft {
        let mut parts: SmallVec<[Draft; 2]> = SmallVec::new();
        while parts.is_empty() || self.eat(Bar) {
            self.eat(Tilde);
            parts.push(self.type_value());
        }
        self.drafts.union(&parts)
    }

    fn named_type(&mut self) -> Draft {
        let first = self.position;
        self.advance();
        let named = match self.local(first) {
            _ if self.at(Dot) && self.ahead(1) == Identifier => {
                self.position += 2;
                let package = self.outer_name(first);
                self.drafts.member(package, self.text_at(first + 2), Space::Any)
            }
            Some(local) => match self.drafts.node(local) {
                Some(Term::Definition(_)) => local,
                Some(Term::ClassOf(parameter)) => return parameter,
                _ => Draft::UNKNOWN,
            },
            None => self.outer_name(first),
        };
        self.refer(named, ReferenceKind::Mention, first);
        let mut arguments: SmallVec<[Draft; 2]> = SmallVec::new();
        if self.at(OpenBracket) {
            self.list(Comma, |parser| arguments.push(parser.type_value()));
        }
        self.drafts.instance(named, &arguments)
    }

    fn array_type(&mut self) -> Draft {
        let length = self.bracketed(|parser, end, _| {
            (parser.position < end && !parser.eat(Ellipsis)).then(|| {
                let start = parser.start();
                parser.within(parser.context.bracketed(), Self::expression);
                parser.discard(start);
                parser.text_at(parser.position - 1)
            })
        });
        self.container("slice", length)
    }

    fn channel_type(&mut self) -> Draft {
        let receives = self.eat(Arrow).then_some("receiving");
        self.advance();
        let sends = self.eat(Arrow).then_some("sending");
        self.container("channel", receives.or(sends))
    }

    /// Reads the type of its elements.
    fn container(&mut self, name: &'static str, detail: Option<&'source str>) -> Draft {
        let mut arguments: SmallVec<[Draft; 2]> = SmallVec::from_elem(self.type_value(), 1);
        arguments.extend(detail.map(|text| self.drafts.literal(LiteralKind::Text, text)));
        self.drafts.standard(name, &arguments)
    }

    /// The [`KEY`] or the [`ELEMENT`] of a container.
    pub(super) fn contents(&mut self, container: Draft, part: &'static str) -> Draft {
        let field = self.drafts.member(container, part, Space::Field);
        self.drafts.instance(field, &[])
    }

    /// The first or second variable of a loop over a container, or over a `func(yield func(K, V) bool)`.
    pub(super) fn ranged(&mut self, subject: Draft, is_first: bool) -> Draft {
        let held = self.drafts.member(subject, if is_first { KEY } else { ELEMENT }, Space::Field);
        let function = self.drafts.add(Term::ParameterOf { function: subject, position: 0 });
        let yielded =
            self.drafts.add(Term::ParameterOf { function, position: u8::from(!is_first) });
        let either = self.drafts.add(Term::Otherwise(held, yielded));
        self.drafts.instance(either, &[])
    }
}
