//! Calls as the facts have them, for questions about types. They need no file to be run.

use codelore_facts::{FileId, Found, ReferenceKind, Term, TermIndex};

use crate::application::Place;
use crate::run::{Run, plain_path};

#[derive(Clone, Copy)]
pub(super) struct TypedCall<'a> {
    pub(super) name: &'a str,
    pub(super) callee: TermIndex,
    pub(super) arguments: &'a [TermIndex],
    pub(super) place: Place,
}

/// The calls in a file that look like `a.b(…)`.
pub(super) fn in_file<'a>(run: &Run<'a>, file: FileId) -> impl Iterator<Item = TypedCall<'a>> {
    let facts = run.codebase().project.facts(file);
    let calls = facts.references().iter().filter(|reference| reference.kind == ReferenceKind::Call);
    calls.filter_map(move |reference| {
        let (Term::Call { callee, arguments } | Term::Construct { callee, arguments }) =
            facts.term(reference.term)
        else {
            return None;
        };
        let Term::Member { name, .. } = facts.term(callee) else { return None };
        let place = Place { file, line: reference.line, inside: reference.from };
        Some(TypedCall { name: facts.name(name), callee, arguments: facts.list(arguments), place })
    })
}

impl TypedCall<'_> {
    pub(super) fn evaluate(&self, run: &Run<'_>, term: TermIndex) -> Found {
        run.binder().evaluate(self.place.file, term)
    }

    /// The path from outside that one of its terms stands for.
    pub(super) fn path_of(&self, run: &Run<'_>, term: TermIndex) -> Option<String> {
        let found = run.binder().settle_all(&self.evaluate(run, term));
        found.values.iter().find_map(|&value| Some(plain_path(&run.binder().path_of(value)?)))
    }
}
