//! The calls of methods by the declared types around them, which takes no script.

use codelore_facts::{Found, ReferenceKind, Term, TermIndex};

use super::annotated::Annotated;
use crate::application::Place;

pub(super) struct TypedCall<'a> {
    pub(super) name: &'a str,
    pub(super) place: Place,
    receiver: TermIndex,
    first_argument: Option<TermIndex>,
}

impl TypedCall<'_> {
    pub(super) fn receiver(&self, annotated: &Annotated<'_, '_>) -> Found {
        annotated.run.binder().type_of(self.place.file, self.receiver)
    }

    pub(super) fn first_argument(&self, annotated: &Annotated<'_, '_>) -> Found {
        let binder = annotated.run.binder();
        self.first_argument.map(|term| binder.type_of(self.place.file, term)).unwrap_or_default()
    }
}

/// The application's calls of methods with certain names, and its references to such methods.
pub(super) fn find<'a>(
    annotated: &Annotated<'_, 'a>,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<TypedCall<'a>> {
    let project = annotated.run.codebase().project;
    let mut calls = Vec::new();
    for &file in &annotated.files {
        let facts = project.facts(file);
        for call in facts.references().iter().filter(|it| it.kind == ReferenceKind::Call) {
            let (callee, first_argument) = match facts.term(call.term) {
                Term::Call { callee, arguments } => {
                    (callee, facts.list(arguments).first().copied())
                }
                _ => (call.term, None),
            };
            if let Term::Member { of: receiver, name, .. } = facts.term(callee)
                && is_wanted(facts.name(name))
            {
                let place = Place { file, line: call.line, inside: call.from };
                calls.push(TypedCall { name: facts.name(name), place, receiver, first_argument });
            }
        }
    }
    calls
}
