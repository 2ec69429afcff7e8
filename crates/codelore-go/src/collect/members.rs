//! The fields of structs and the methods of interfaces.
//!
//! In a declared type, field or package-level variable they are definitions. Elsewhere, as in a
//! test's table of cases, they are only the keywords of a record.

use codelore_facts::{Draft, Kind, Term};

use super::{Context, Parser};
use crate::lexer::TokenKind::*;

#[derive(Default)]
struct Members {
    keywords: Vec<Draft>,
    embedded: Vec<Draft>,
}

impl Parser<'_, '_> {
    /// Reads `struct {…}` or `interface {…}`, and gives a value of it.
    pub(super) fn members(&mut self) -> Draft {
        let is_struct = self.at(Struct);
        self.advance();
        let mut members = Members::default();
        self.list(Semicolon, |parser| {
            if is_struct {
                parser.field(&mut members)
            } else {
                parser.interface_element(&mut members)
            }
        });
        if let Some(owner) = self.context.owner {
            self.drafts.typing(owner).bases = self.drafts.list(&members.embedded);
        }
        let spreads = members.embedded.iter().map(|&base| self.drafts.add(Term::Spread(base)));
        let fields: Vec<Draft> = spreads.chain(members.keywords).collect();
        if fields.is_empty() && !is_struct { Draft::EXTERNAL } else { self.drafts.record(&fields) }
    }

    fn field(&mut self, members: &mut Members) {
        let opening = self.context.owner.map(|_| self.opening());
        let is_embedded =
            self.ahead(1) != Comma && !self.is_followed_by_type(self.position) || self.at(Star);
        let names = if is_embedded {
            let first = self.position + usize::from(self.at(Star));
            let name = if self.kind_at(first + 1) == Dot { first + 2 } else { first };
            (name..name + usize::from(self.kind_at(name) == Identifier)).step_by(2)
        } else {
            self.names()
        };
        let declared = opening.map(|opening| self.define_all(names.clone(), Kind::Field, &opening));
        let declared = declared.unwrap_or_default();
        let context = match declared.first() {
            Some(&Some(field)) => Context::inside(Some(field)),
            _ => Context { owner: None, ..self.context },
        };
        let (first_reference, first_token) = (self.references.len(), self.position);
        let (start, value) = (self.start(), self.within(context, Self::type_value));
        if !declared.is_empty() {
            self.script(|parser| parser.write_fields(start, names.clone()));
        }
        self.share_references(&declared, first_reference);
        for &field in declared.iter().flatten() {
            self.drafts.typing(field).yields = value;
            self.end_signature(field, self.final_members(first_token));
        }
        let tag = self.at(Quoted).then(|| {
            let (callee, text) = (self.drafts.add(Term::Standard("tag")), self.basic_literal());
            self.drafts.call(callee, &[text])
        });
        for &field in declared.iter().flatten() {
            self.drafts.typing(field).decorators = self.drafts.list(tag.as_slice());
            self.end_definition(field);
        }
        members.embedded.extend(is_embedded.then_some(value));
        for (position, name) in names.enumerate() {
            let field = declared.get(position).copied().flatten();
            let value = field.map_or(value, |field| self.drafts.definition(field));
            members
                .keywords
                .push(self.drafts.add(Term::Keyword { name: self.text_at(name), value }));
        }
    }

    fn interface_element(&mut self, members: &mut Members) {
        if !self.at(Identifier) || self.ahead(1) != OpenParenthesis {
            let is_named = self.at(Identifier);
            let types = self.within(Context { owner: None, ..self.context }, Self::type_union);
            if is_named && !matches!(self.drafts.node(types), Some(Term::Union(_))) {
                members.embedded.push(types);
            } else if let Some(owner) = self.context.owner {
                self.drafts.typing(owner).yields = types;
            }
            return;
        }
        let name = self.position;
        let method = self.context.owner.map(|_| self.define(name, Kind::Method, &self.opening()));
        self.advance();
        let context = Context { from: method.or(self.context.from), ..self.context };
        let function = self.within(context, Self::function_type);
        let value = if let Some(method) = method {
            self.drafts.typing(method).yields = function;
            self.end_signature(method, None);
            self.end_definition(method);
            self.drafts.definition(method)
        } else {
            // It may be any method of ours.
            self.drafts.union(&[function, Draft::UNKNOWN])
        };
        members.keywords.push(self.drafts.add(Term::Keyword { name: self.text_at(name), value }));
    }

    /// The brace of the members that end the type just read, which started at `first`.
    pub(super) fn final_members(&self, first: usize) -> Option<usize> {
        let tokens = std::iter::successors(Some(first), |&it| Some(self.after(it)));
        let last = tokens.take_while(|&it| it < self.position).last()?;
        (self.kind_at(last) == OpenBrace && self.kind_at(last + 1) != CloseBrace).then_some(last)
    }
}
