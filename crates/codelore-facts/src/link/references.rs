//! What each reference of a file leads to.

use crate::bind::{Binder, Found};
use crate::facts::Name;
use crate::project::{FileId, Project, SymbolId};
use crate::term::{Reference, ReferenceKind, Space, Term};

pub(super) struct BoundReference {
    pub(super) reference: Reference,
    /// Its name, if it is written as a member of something.
    pub(super) member: Option<Name>,
    pub(super) found: Found,
}

impl BoundReference {
    /// Its definitions in the repository.
    pub(super) fn targets(&self) -> impl Iterator<Item = SymbolId> {
        self.found.symbols().filter(|symbol| !symbol.file.is_stub())
    }
}

pub(super) fn bind(
    project: &Project<'_>,
    binder: &Binder<'_>,
    file: FileId,
) -> Vec<BoundReference> {
    let facts = project.facts(file);
    let bind_one = |&reference: &Reference| {
        let (named, found) = match facts.term(reference.term) {
            Term::Call { callee, arguments } | Term::Construct { callee, arguments }
                if reference.kind == ReferenceKind::Call =>
            {
                (callee, binder.callees(file, callee, arguments))
            }
            _ => (reference.term, binder.evaluate(file, reference.term)),
        };
        let mut inner = std::iter::successors(Some(facts.term(named)), |term| match *term {
            Term::Specialized { of, .. } | Term::Only { of, .. } | Term::Otherwise(of, _) => {
                Some(facts.term(of))
            }
            _ => None,
        });
        let member = inner
            .find_map(|term| if let Term::Member { name, .. } = term { Some(name) } else { None });
        BoundReference { reference, member, found }
    };
    // A member whose name the repository has nowhere leads to nothing in it, whatever it is of.
    let may_be_ours = |reference: &&Reference| {
        let named = match facts.term(reference.term) {
            Term::Call { callee, .. } => facts.term(callee),
            term => term,
        };
        !matches!(named, Term::Member { name, space: Space::Method(_) | Space::Field, .. }
            if !binder.is_member_name(facts.name(name)))
    };
    let bound = facts.references().iter().filter(may_be_ours).map(bind_one).collect();
    binder.leave(file);
    bound
}
