//! Accesses through an object that a library fills with one member for each entity, as in
//! `prisma.user.findMany()`. No source declares those members, so they are known by their names.

use codelore_facts::{Facts, FileId, ReferenceKind, Term, TermIndex, Value};
use rustc_hash::FxHashMap;

use crate::accesses::Verbs;
use crate::application::{Access, AccessKind, Place};
use crate::run::{Run, below};

/// Each access, with what `members` has for the member that it goes through.
pub(super) fn accesses(
    run: &Run<'_>,
    verbs: &Verbs,
    members: &FxHashMap<String, usize>,
) -> Vec<(usize, Access)> {
    let (codebase, mut all) = (run.codebase(), Vec::new());
    for file in codebase.own_files().map(|(file, _)| file).filter(|_| !members.is_empty()) {
        if !super::super::is_script(codebase, file) {
            continue;
        }
        let facts = codebase.project.facts(file);
        for call in facts.references().iter().filter(|it| it.kind == ReferenceKind::Call) {
            if let Term::Call { callee, .. } = facts.term(call.term)
                && let Some((of, verb)) = member(facts, callee)
                && let Some(&index) = member(facts, of).and_then(|(_, name)| members.get(name))
                && let Some(kind) = kind_of(verbs, verb)
                && call.from.is_none_or(|inside| !facts.definition(inside).is_test)
                && !is_another(run, verbs, file, callee)
            {
                let place = Place { file, line: call.line, inside: call.from };
                all.push((index, Access { place, kind }));
            }
        }
    }
    all
}

fn member(facts: &Facts, term: TermIndex) -> Option<(TermIndex, &str)> {
    match facts.term(term) {
        Term::Member { of, name, .. } => Some((of, facts.name(name))),
        _ => None,
    }
}

fn kind_of(verbs: &Verbs, verb: &str) -> Option<AccessKind> {
    let write = verbs.writes.contains(&verb).then_some(AccessKind::Write);
    write.or(verbs.reads.contains(&verb).then_some(AccessKind::Read))
}

/// A method of ours, or of another package, only has the same name.
fn is_another(run: &Run<'_>, verbs: &Verbs, file: FileId, callee: TermIndex) -> bool {
    let binder = run.binder();
    let is_another = |&value: &Value| match (binder.path_of(value), value.symbol()) {
        (Some(path), _) => {
            let is_global = ["global", "globalThis"].iter().any(|top| below(top, &path).is_some());
            !is_global && !verbs.packages.iter().any(|package| path.starts_with(package))
        }
        (_, Some(own)) => own.file.is_stub() || binder.project().definition(own).body.is_some(),
        _ => false,
    };
    let found = binder.evaluate(file, callee);
    !found.values.is_empty() && found.values.iter().all(is_another)
}
