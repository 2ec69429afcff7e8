//! Accesses through an object that a library fills with one member for each entity, as in
//! `prisma.user.findMany()`. No source declares those members, so they are known by their names.

use codelore_facts::{Facts, FileId, NodeId, Op, Term, Value};
use rustc_hash::FxHashMap;

use crate::accesses::Verbs;
use crate::application::{Access, AccessKind};
use crate::javascript::{is_script, written};
use crate::run::{Run, below};

/// Each access, with what `members` has for the member that it goes through.
pub(super) fn accesses(
    run: &Run<'_>,
    verbs: &Verbs,
    members: &FxHashMap<String, usize>,
) -> Vec<(usize, Access)> {
    // The facts keep no member of something that is not known.
    let may_have_one = |facts: &Facts| {
        facts.terms().any(|term| {
            let Term::Member { of, name, .. } = term else { return false };
            kind_of(verbs, facts.name(name)).is_some()
                && match facts.term(of) {
                    Term::Member { name, .. } => members.contains_key(facts.name(name)),
                    of => of == Term::Unknown,
                }
        })
    };
    let mut all = Vec::new();
    for file in own_scripts(run, |facts| !members.is_empty() && may_have_one(facts)) {
        let script = run.script(file);
        let member = |node: NodeId| (script.node(node).op == Op::Member).then(|| script.text(node));
        for (call, callee) in written::calls(script) {
            if let Some(kind) = member(callee).and_then(|verb| kind_of(verbs, verb))
                && let Some(name) = script.children(callee).first().and_then(|&of| member(of))
                && let Some(&index) = members.get(name)
                && !is_another(run, verbs, file, callee)
            {
                all.push((index, Access { place: run.place_in_script(file, call), kind }));
            }
        }
    }
    all
}

/// The application's files whose facts pass a test, with their scripts ready.
pub(super) fn own_scripts(run: &Run<'_>, is_wanted: impl Fn(&Facts) -> bool) -> Vec<FileId> {
    let codebase = run.codebase();
    let files = codebase.own_files().map(|(file, _)| file).filter(|&it| is_script(codebase, it));
    let files: Vec<FileId> =
        files.filter(|&file| is_wanted(codebase.project.facts(file))).collect();
    run.read_ahead(&files);
    files
}

fn kind_of(verbs: &Verbs, verb: &str) -> Option<AccessKind> {
    let write = verbs.writes.contains(&verb).then_some(AccessKind::Write);
    write.or(verbs.reads.contains(&verb).then_some(AccessKind::Read))
}

/// A method of ours, or of another package, only has the same name.
fn is_another(run: &Run<'_>, verbs: &Verbs, file: FileId, callee: NodeId) -> bool {
    let binder = run.binder();
    let is_another = |&value: &Value| match (binder.path_of(value), value.symbol()) {
        (Some(path), _) => {
            // A global, or a type such as `ReturnType`, may hold anything.
            let is_open = path.starts_with(char::is_uppercase)
                || ["global", "globalThis"].iter().any(|top| below(top, &path).is_some());
            !is_open && !verbs.packages.iter().any(|package| path.starts_with(package))
        }
        (_, Some(own)) => own.file.is_stub() || binder.project().definition(own).body.is_some(),
        _ => false,
    };
    let found = written::bound_callee(run, file, callee);
    !found.values.is_empty() && found.values.iter().all(is_another)
}
