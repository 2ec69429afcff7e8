//! A recursive descent over Go's grammar that writes facts as it goes, and builds no tree.
//!
//! Reading a type gives the term of a value of that type. Pointers make no difference to it.

mod comments;
mod cursor;
mod declarations;
mod expressions;
mod members;
mod scopes;
mod signatures;
mod statements;
mod types;

use rustc_hash::FxHashMap;

use super::details::{Derivation, Details, Piece, Shape};
use super::lexer::{self, Token};
use crate::builder::FactsBuilder;
use crate::facts::{DefinitionIndex, Name};
use crate::term::{ReferenceKind, Scope, Space, Term, TermIndex};
use comments::Comments;
use scopes::Scopes;

pub(super) fn collect(path: &str, facts: &mut FactsBuilder<'_>) {
    let source = facts.source();
    let (tokens, spans) =
        lexer::tokenize(facts.source(), |offset, message| facts.problem(offset, message));
    let mut parser = Parser {
        source,
        facts,
        tokens,
        position: 0,
        depth: 0,
        last_problem: None,
        comments: Comments { source, spans },
        is_test: super::is_test_file(path),
        iter_import: None,
        scopes: Scopes::default(),
        context: Context::default(),
        details: Details::default(),
        shapes: FxHashMap::default(),
        derivations: FxHashMap::default(),
        record_members: FxHashMap::default(),
        spelling: Vec::new(),
        last_parameters: [TermIndex::UNKNOWN; 2],
    };
    parser.file(path);
    parser.details.spellings.sort_unstable_by_key(|&(definition, _)| definition);
    parser.details.type_sets.sort_unstable();
    parser.facts.set_details(&parser.details);
}

struct Parser<'a, 'source> {
    source: &'source str,
    facts: &'a mut FactsBuilder<'source>,
    tokens: Vec<Token>,
    position: usize,
    depth: u32,
    /// Where the last problem was, so that one line reports only one.
    last_problem: Option<u32>,
    comments: Comments<'source>,
    is_test: bool,
    /// The file's name for the standard package `iter`.
    iter_import: Option<&'source str>,
    scopes: Scopes<'source>,
    context: Context,
    details: Details,
    shapes: FxHashMap<Shape, TermIndex>,
    derivations: FxHashMap<Derivation, u32>,
    /// The value of each member of each `Shape::Record`.
    record_members: FxHashMap<(u32, &'source str), TermIndex>,
    /// The pieces of the types read so far in this declaration.
    spelling: Vec<Piece>,
    /// The first two parameters of the last signature, which an iterator hands to its loop.
    last_parameters: [TermIndex; 2],
}

/// What the code around a construct means for it.
#[derive(Clone, Copy, Default)]
struct Context {
    /// The innermost definition.
    from: Option<DefinitionIndex>,
    /// The definition whose children the members of a struct or interface become.
    owner: Option<DefinitionIndex>,
    /// Whether `{` after a name starts a statement's block, and not a literal.
    is_header: bool,
    /// Whether other code sees this type, with its own arguments for the type parameters.
    is_seen_outside: bool,
}

impl Context {
    fn inside(definition: Option<DefinitionIndex>) -> Context {
        Context { from: definition, owner: definition, is_header: false, is_seen_outside: true }
    }

    /// The context between brackets that hold expressions or statements.
    fn bracketed(self) -> Context {
        Context { from: self.from, ..Context::default() }
    }
}

impl Parser<'_, '_> {
    fn within<T>(&mut self, context: Context, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let result = read(self);
        self.context = outer;
        result
    }

    fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.open();
        let result = read(self);
        self.scopes.close();
        result
    }

    fn name_at(&mut self, position: usize) -> Name {
        self.facts.name(self.text_at(position))
    }

    /// The term of a name that no local declaration hides.
    fn outer_name(&mut self, position: usize) -> TermIndex {
        let name = self.name_at(position);
        self.facts.term(Term::Name { name, space: Space::Any, scope: Scope::FILE })
    }

    fn member(&mut self, of: TermIndex, position: usize) -> TermIndex {
        let name = self.name_at(position);
        self.facts.term(Term::Member { of, name, space: Space::Any })
    }

    fn refer(&mut self, term: TermIndex, kind: ReferenceKind, position: usize) {
        self.facts.refer(self.context.from, term, kind, self.tokens[position].span.start);
    }

    fn shape(&mut self, shape: Shape) -> TermIndex {
        *self.shapes.entry(shape).or_insert_with(|| {
            self.details.shapes.push(shape);
            self.facts.term(Term::Custom(self.details.shapes.len() as u32 - 1))
        })
    }

    fn derive(&mut self, of: TermIndex, derivation: Derivation) -> TermIndex {
        if of == TermIndex::UNKNOWN {
            return of;
        }
        let payload = *self.derivations.entry(derivation).or_insert_with(|| {
            self.details.derivations.push(derivation);
            self.details.derivations.len() as u32 - 1
        });
        self.facts.term(Term::Derived { of, payload })
    }

    fn container(&mut self, shape: Shape) -> TermIndex {
        let inner = self.shape(shape);
        self.facts.term(Term::Container(inner))
    }

    /// What a container holds, if this file spells the container out.
    fn contents(&self, container: TermIndex) -> Option<(TermIndex, Option<Shape>)> {
        let facts = self.facts.facts();
        let Term::Container(inner) = facts.term(container) else { return None };
        match facts.term(inner) {
            Term::Custom(index) => Some((inner, Some(self.details.shapes[index as usize]))),
            _ => Some((inner, None)),
        }
    }

    fn element_of(&mut self, container: TermIndex) -> TermIndex {
        match self.contents(container) {
            Some((_, Some(Shape::Pair { element, .. })) | (element, _)) => element,
            None if container == TermIndex::EXTERNAL => container,
            None => self.facts.term(Term::Element(container)),
        }
    }

    /// The first or second variable of a loop over a container or an iterator.
    fn ranged(&mut self, container: TermIndex, is_first: bool) -> TermIndex {
        match self.contents(container) {
            Some(_) if !is_first => self.element_of(container),
            Some((_, Some(Shape::Pair { key, .. }))) => key,
            Some(_) => TermIndex::EXTERNAL,
            None => self.derive(container, Derivation::Ranged { is_first }),
        }
    }
}
