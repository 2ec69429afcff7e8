//! Which calls read or write an entity, by the types that the binder knows. It needs no script.

use codelore_facts::{Binder, FileId, Found, ReferenceKind, SymbolId, Term, TermIndex, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::application::{Access, AccessKind, Entity, Place};
use crate::codebase::Purpose;
use crate::run::{Run, below};

/// How far into a chain of calls and their arguments an entity is sought.
const MOST_DEPTH: u32 = 16;

/// How one library's calls look.
pub(crate) struct Verbs {
    /// The paths from outside below which its functions lie.
    pub(crate) packages: &'static [&'static str],
    /// The names of its methods and functions.
    pub(crate) reads: &'static [&'static str],
    pub(crate) writes: &'static [&'static str],
}

/// Adds to each entity the calls of a verb that are made on it or are given it. `stand_ins` are
/// other definitions that mean an entity, such as its repository, each with the entity's position.
pub(crate) fn add(
    run: &Run<'_>,
    verbs: &Verbs,
    entities: &mut [Entity],
    stand_ins: &[(SymbolId, usize)],
) {
    let own =
        entities.iter().enumerate().filter_map(|(index, entity)| Some((entity.symbol?, index)));
    let meanings: FxHashMap<SymbolId, usize> = own.chain(stand_ins.iter().copied()).collect();
    let Some(family) = meanings.keys().find_map(|it| family_of(run, it.file)) else { return };
    let (codebase, names) = (run.codebase(), verbs.reads.iter().chain(verbs.writes).copied());
    let names: FxHashSet<&str> = names.collect();
    for (file, _) in
        codebase.project.files().filter(|&(file, _)| family_of(run, file) == Some(family))
    {
        let facts = codebase.project.facts(file);
        if codebase.purpose(file) != Purpose::Application
            || !facts.names().any(|name| names.contains(name))
        {
            continue;
        }
        let search = Search { binder: run.binder(), file, meanings: &meanings, verbs };
        let calls =
            || facts.references().iter().filter(|reference| reference.kind == ReferenceKind::Call);
        // In `query(User).filter(…).delete()`, only the last verb counts.
        let mut continued = FxHashSet::default();
        for call in calls().filter(|call| search.verb(call.term).is_some()) {
            continued.extend(search.chain(call.term).skip(1).map(|inner| (call.from, inner)));
        }
        for call in calls().filter(|call| !continued.contains(&(call.from, call.term))) {
            let (Some(kind), true) =
                (search.kind(call.term), call.from.is_none_or(|it| !facts.definition(it).is_test))
            else {
                continue;
            };
            let place = Place { file, line: call.line, inside: call.from };
            let touched = search.entity_in(call.term, MOST_DEPTH);
            touched
                .into_iter()
                .for_each(|index| entities[index].accesses.push(Access { place, kind }));
        }
    }
}

fn family_of(run: &Run<'_>, file: FileId) -> Option<usize> {
    let project = run.codebase().project;
    project
        .is_source(file)
        .then(|| codelore_lang::Language::of_facts(project.path(file), project.facts(file)))?
        .map(|it| it.family())
}

struct Search<'s> {
    binder: &'s Binder<'s>,
    file: FileId,
    meanings: &'s FxHashMap<SymbolId, usize>,
    verbs: &'s Verbs,
}

impl Search<'_> {
    /// The calls of a chain, from the last to the first.
    fn chain(&self, last: TermIndex) -> impl Iterator<Item = TermIndex> {
        let facts = self.binder.project().facts(self.file);
        let inner = move |&term: &TermIndex| match facts.term(term) {
            Term::Call { callee: of, .. }
            | Term::Construct { callee: of, .. }
            | Term::Member { of, .. }
            | Term::Specialized { of, .. }
            | Term::Only { of, .. }
            | Term::Otherwise(of, _) => Some(of),
            _ => None,
        };
        std::iter::successors(Some(last), inner).take(4 * MOST_DEPTH as usize)
    }

    /// A chain writes if any of its verbs does.
    fn kind(&self, call: TermIndex) -> Option<AccessKind> {
        self.verb(call)?;
        self.chain(call).filter_map(|link| self.verb(link)).max()
    }

    fn verb(&self, call: TermIndex) -> Option<AccessKind> {
        let facts = self.binder.project().facts(self.file);
        let (Term::Call { callee, .. } | Term::Construct { callee, .. }) = facts.term(call) else {
            return None;
        };
        let name = self.chain(callee).find_map(|term| match facts.term(term) {
            Term::Member { name, .. } | Term::Name { name, .. } => Some(Some(name)),
            Term::Import { import, .. } => Some(facts.import(import).local),
            Term::Specialized { .. } | Term::Only { .. } | Term::Otherwise(..) => None,
            _ => Some(None),
        });
        let kind = match facts.name(name??) {
            name if self.verbs.writes.contains(&name) => AccessKind::Write,
            name if self.verbs.reads.contains(&name) => AccessKind::Read,
            _ => return None,
        };
        // A method of ours, of the standard library or of another package only has the same name.
        let is_another = |&value: &Value| match self.binder.path_of(value) {
            Some(path) => !self
                .verbs
                .packages
                .iter()
                .any(|top| below(top, &crate::run::plain_path(&path)).is_some()),
            None => value.symbol().is_some(),
        };
        let found = self.binder.evaluate(self.file, callee);
        (found.values.is_empty() || !found.values.iter().all(is_another)).then_some(kind)
    }

    /// The entity that a chain starts from, or else the first that it is given.
    fn entity_in(&self, term: TermIndex, depth: u32) -> Option<usize> {
        let (facts, depth) = (self.binder.project().facts(self.file), depth.checked_sub(1)?);
        let links: Vec<TermIndex> = self.chain(term).collect();
        let is_inner = |&&link: &&TermIndex| depth + 1 < MOST_DEPTH || link != term;
        let own = links.iter().filter(is_inner).find_map(|&link| self.entity_of(link));
        own.or_else(|| {
            let arguments = links.iter().rev().flat_map(|&link| match facts.term(link) {
                Term::Call { arguments, .. }
                | Term::Construct { arguments, .. }
                | Term::Specialized { arguments, .. } => facts.list(arguments).first(),
                _ => None,
            });
            { arguments }.find_map(|&first| self.entity_in(first, depth / 2))
        })
    }

    fn entity_of(&self, term: TermIndex) -> Option<usize> {
        let found = self.binder.evaluate(self.file, term);
        self.entity_among(&found, 3)
            .or_else(|| self.entity_among(&self.binder.settle_all(&found), 3))
    }

    fn entity_among(&self, found: &Found, depth: u32) -> Option<usize> {
        let depth = depth.checked_sub(1)?;
        found.values.iter().find_map(|&value| {
            let (symbol, arguments) = match value {
                Value::Instance(class, arguments) => (Some(class), Some(arguments)),
                Value::Outside { arguments, .. } => (None, Some(arguments)),
                Value::Class(id) => return self.entity_among(&self.binder.value(id).into(), depth),
                Value::Variable(variable) if variable.position.is_none() => {
                    (Some(variable.owner), None)
                }
                _ => (value.symbol(), None),
            };
            let inner = || {
                self.binder
                    .types(arguments?)
                    .iter()
                    .find_map(|inner| self.entity_among(inner, depth))
            };
            symbol.and_then(|symbol| self.meanings.get(&symbol).copied()).or_else(inner)
        })
    }
}
