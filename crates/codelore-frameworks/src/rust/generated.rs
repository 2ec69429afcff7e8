//! Calls on what an ORM's macros generate. No definition stands for that, so it is known by its
//! path.

use codelore_facts::{
    Facts, FileId, Reference, ReferenceKind, Space, Takes, Term, TermIndex, paths,
};

use crate::application::{Entity, Place};
use crate::codebase::Codebase;

/// How far a chain of calls is followed to its start.
const MOST_LINKS: usize = 128;

/// A call of a method or a function that has one of the names that were asked for.
pub(super) struct Verb<'a> {
    pub(super) name: &'a str,
    pub(super) facts: &'a Facts,
    pub(super) place: Place,
    pub(super) call: TermIndex,
    pub(super) callee: TermIndex,
    /// The receiver of a method, or the path before a function's name.
    pub(super) owner: Option<TermIndex>,
    pub(super) first_argument: Option<TermIndex>,
}

/// Those that the application's Rust files make, outside of their tests.
pub(super) fn verbs<'a>(codebase: Codebase<'a>, is_verb: impl Fn(&str) -> bool) -> Vec<Verb<'a>> {
    let (project, mut all) = (codebase.project, Vec::new());
    for (file, _) in codebase
        .own_files()
        .filter(|&(file, path)| path.ends_with(".rs") && project.is_source(file))
    {
        let facts = project.facts(file);
        if facts.names().any(&is_verb) {
            all.extend(verbs_in(facts, file).filter(|verb| is_verb(verb.name)));
        }
    }
    all
}

pub(super) fn verbs_in(facts: &Facts, file: FileId) -> impl Iterator<Item = Verb<'_>> {
    facts.references().iter().filter_map(move |call| verb(facts, file, call))
}

fn verb<'a>(facts: &'a Facts, file: FileId, call: &Reference) -> Option<Verb<'a>> {
    let is_test = call.from.is_some_and(|around| facts.definition(around).is_test);
    let Term::Call { mut callee, arguments } = facts.term(call.term) else { return None };
    if let Term::Specialized { of, .. } = facts.term(callee) {
        callee = of;
    }
    let (name, owner) = match facts.term(callee) {
        _ if is_test || call.kind != ReferenceKind::Call => return None,
        Term::Member { of, name, .. } => (name, Some(of)),
        Term::Name { name, .. } => (name, None),
        _ => return None,
    };
    let place = Place { file, line: call.line, inside: call.from };
    let first_argument = facts.list(arguments).first().copied();
    Some(Verb {
        name: facts.name(name),
        facts,
        place,
        call: call.term,
        callee,
        owner,
        first_argument,
    })
}

/// A term, and each that it is made from on the way to the start of its chain.
pub(super) fn links(facts: &Facts, last: TermIndex) -> impl Iterator<Item = TermIndex> {
    let inner = |&term: &TermIndex| match facts.term(term) {
        Term::Call { callee: of, .. }
        | Term::Construct { callee: of, .. }
        | Term::Member { of, space: Space::Method(_) | Space::Any, .. }
        | Term::Specialized { of, .. }
        | Term::Instance(of)
        | Term::ClassOf(of)
        | Term::Narrowed { value: of, .. } => Some(of),
        // The first is a guess that a capitalized name is a unit struct, or a method's own result.
        Term::Otherwise(_, of) => Some(of),
        _ => None,
    };
    std::iter::successors(Some(last), inner).take(MOST_LINKS)
}

/// The path at the start of a chain. Its first name is replaced by the path that a `use` gives it.
pub(super) fn start_of(facts: &Facts, term: TermIndex) -> Option<Vec<&str>> {
    let (mut term, mut path) = (links(facts, term).last()?, Vec::new());
    let first = loop {
        match facts.term(term) {
            Term::Member { of, name, space: Space::Type | Space::Value } => {
                path.push(facts.name(name));
                term = of;
            }
            Term::Name { name, .. } => break name,
            _ => return None,
        }
    };
    let mut imports =
        facts.imports.iter().filter(|it| it.local == Some(first) && !it.declares_module);
    match imports.next() {
        // Functions may each take the same name from another module.
        Some(import)
            if imports.all(|it| (it.specifier, it.takes) == (import.specifier, import.takes)) =>
        {
            if let Takes::Name(name) = import.takes {
                path.push(facts.name(name));
            }
            path.extend(facts.name(import.specifier).rsplit("::"));
        }
        _ => path.push(facts.name(first)),
    }
    path.reverse();
    Some(path)
}

/// Of some entities that have one name, that which is declared closest to a file.
pub(super) fn nearest(
    codebase: Codebase<'_>,
    entities: &[Entity],
    namesakes: &[usize],
    file: FileId,
) -> Option<usize> {
    let path = |file| codebase.project.path(file);
    let shared =
        |&&index: &&usize| paths::common_folder(path(entities[index].place.file), path(file)).len();
    namesakes.iter().rev().max_by_key(shared).copied()
}
