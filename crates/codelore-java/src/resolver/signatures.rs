//! Whether two methods take the same parameters (JLS 8.4.2).

use codelore_facts::{Facts, ParameterKind, SymbolId, Term, TermIndex};

use super::JavaResolver;
use crate::primitives::ARRAY;

impl JavaResolver<'_> {
    /// Whether `method` has the parameters of `original`, whose type variables may be filled in.
    /// It compares the names as they are written, which spares a lookup for each.
    pub(super) fn has_signature_of(&self, method: SymbolId, original: SymbolId) -> bool {
        let parameters = |method: SymbolId| {
            let facts = self.project.facts(method.file);
            let terms = match facts.term(self.project.definition(method).yields) {
                Term::Function { parameters, .. } => facts.list(parameters),
                _ => &[],
            };
            terms.iter().map(move |&term| erasure(facts, term))
        };
        let (ours, theirs) = (parameters(method), parameters(original));
        ours.len() == theirs.len() && ours.zip(theirs).all(|(ours, theirs)| ours.fills(&theirs))
    }
}

/// A type without its arguments.
struct Erasure<'a> {
    /// None for a type variable.
    name: Option<&'a str>,
    /// The `Map` of `Map.Entry`.
    qualifier: Option<&'a str>,
    is_primitive: bool,
    dimensions: u32,
}

impl Erasure<'_> {
    fn fills(&self, original: &Erasure<'_>) -> bool {
        if original.name.is_none() {
            return self.dimensions >= original.dimensions + u32::from(self.is_primitive);
        }
        (self.name, self.dimensions) == (original.name, original.dimensions)
            && self.qualifier.zip(original.qualifier).is_none_or(|(ours, theirs)| ours == theirs)
    }
}

fn erasure(facts: &Facts, parameter: TermIndex) -> Erasure<'_> {
    let name_of = |term| match term {
        Term::Name { name, .. } | Term::Member { name, .. } | Term::Standard(name) => {
            Some(facts.name(name))
        }
        Term::Definition(class) => Some(facts.name(facts.definition(class).name)),
        _ => None,
    };
    let (mut term, mut dimensions) = (facts.term(parameter), 0);
    loop {
        let (inner, is_array) = match term {
            Term::Parameter { kind, value, .. } => (value, kind == ParameterKind::Rest),
            Term::Specialized { of, arguments } if name_of(facts.term(of)) == Some(ARRAY) => {
                (facts.list(arguments)[0], true)
            }
            Term::Instance(of) | Term::Specialized { of, .. } => (of, false),
            _ => break,
        };
        (term, dimensions) = (facts.term(inner), dimensions + u32::from(is_array));
    }
    let qualifier = if let Term::Member { of, .. } = term { name_of(facts.term(of)) } else { None };
    let is_primitive = matches!(term, Term::Standard(_));
    Erasure { name: name_of(term), qualifier, is_primitive, dimensions }
}
