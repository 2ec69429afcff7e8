//! One file's edges to other files, and the tally of its imports.

use rustc_hash::{FxHashMap, FxHashSet};

use super::output::{Edge, EdgeKind, FileImports, UnresolvedImport};
use super::references::BoundReference;
use super::resolver::{EdgeRule, ImportTarget};
use crate::bind::{Binder, Value};
use crate::facts::{Facts, Kind, Name, Takes};
use crate::project::{FileId, Project, SymbolId};
use crate::term::{ReferenceKind, Term};

/// One reason for an edge. The fields are in the order that puts the weightiest reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cause<'a> {
    to: FileId,
    only_declares_module: bool,
    is_test_only: bool,
    is_type_only: bool,
    is_lazy: bool,
    line: u32,
    kind: EdgeKind,
    name: Option<&'a str>,
}

pub(super) fn of_file(
    project: &Project<'_>,
    binder: &Binder<'_>,
    rule: EdgeRule,
    file: FileId,
    targets: &[ImportTarget],
    bound: &[BoundReference],
) -> Vec<Edge> {
    let through_modules = names_through_modules(project.facts(file), binder, file, targets);
    let mut causes = import_causes(project.facts(file), targets, &through_modules);
    if rule != EdgeRule::Imports {
        causes.extend(reference_causes(project, rule, file, bound));
    }
    causes.retain(|cause| cause.to != file && project.is_source(cause.to));
    causes.sort_unstable();
    causes.chunk_by(|a, b| a.to == b.to).map(|causes| merge(file, causes)).collect()
}

fn import_causes<'a>(
    facts: &'a Facts,
    targets: &[ImportTarget],
    through_modules: &[(Name, Name)],
) -> Vec<Cause<'a>> {
    let mut causes = Vec::new();
    for (import, target) in facts.imports.iter().zip(targets) {
        let ImportTarget::Files(files) = target else { continue };
        let first = through_modules.partition_point(|&(local, _)| Some(local) < import.local);
        let members = through_modules[first..].iter();
        let members = members.take_while(|&&(local, _)| Some(local) == import.local);
        let mut names: Vec<_> = members.map(|&(_, member)| Some(facts.name(member))).collect();
        if names.is_empty() {
            names.push(match import.takes {
                Takes::Name(name) => Some(facts.name(name)),
                _ => None,
            });
        }
        for &to in files {
            causes.extend(names.iter().map(|&name| Cause {
                to,
                only_declares_module: import.declares_module,
                is_test_only: false,
                is_type_only: import.is_type_only,
                is_lazy: import.is_lazy,
                line: import.line,
                kind: if import.declares_module { EdgeKind::Module } else { EdgeKind::Import },
                name: name.filter(|_| !import.declares_module),
            }));
        }
    }
    causes
}

/// Each `module.member` of the file as the local name of the module and the member, sorted.
fn names_through_modules(
    facts: &Facts,
    binder: &Binder<'_>,
    file: FileId,
    targets: &[ImportTarget],
) -> Vec<(Name, Name)> {
    let internal =
        facts.imports.iter().zip(targets).filter(|it| matches!(it.1, ImportTarget::Files(_)));
    let locals: FxHashSet<Name> = internal.filter_map(|(import, _)| import.local).collect();
    let (mut pairs, mut is_module) = (Vec::new(), FxHashMap::default());
    for term in (!locals.is_empty()).then(|| facts.terms()).into_iter().flatten() {
        let Term::Member { of, name, .. } = term else { continue };
        let local = match facts.term(of) {
            Term::Name { name: local, .. } => Some(local),
            Term::Import { import, .. } => facts.import(import).local,
            _ => None,
        };
        let evaluate = || matches!(binder.evaluate(file, of).values[..], [Value::Module(_)]);
        if let Some(local) = local.filter(|it| locals.contains(it))
            && *is_module.entry(of).or_insert_with(evaluate)
        {
            pairs.push((local, name));
        }
    }
    pairs.sort_unstable();
    pairs
}

fn reference_causes<'a>(
    project: &'a Project<'a>,
    rule: EdgeRule,
    file: FileId,
    bound: &[BoundReference],
) -> Vec<Cause<'a>> {
    let facts = project.facts(file);
    let mut causes = Vec::new();
    for it @ BoundReference { reference, member, found } in bound {
        let is_imported = found.is_imported || reference.kind == ReferenceKind::Import;
        let is_written_alone = member.is_none();
        let mut files = it.targets().map(|symbol| symbol.file);
        let is_in_one_file = files.next().is_some_and(|first| files.all(|other| other == first));
        let counts = |&symbol: &SymbolId| {
            symbol.file != file
                && (rule == EdgeRule::ItemsAndMembers
                    || rule == EdgeRule::ItemsAndSoleMembers && is_in_one_file
                    || is_item(project, symbol)
                    || is_written_alone && is_imported)
        };
        causes.extend(it.targets().filter(counts).map(|symbol| Cause {
            to: symbol.file,
            only_declares_module: false,
            is_test_only: reference.from.is_some_and(|from| facts.definition(from).is_test),
            is_type_only: false,
            is_lazy: false,
            line: reference.line,
            kind: if is_imported { EdgeKind::Import } else { EdgeKind::Reference },
            name: Some(project.name_of(symbol)),
        }));
    }
    causes
}

/// Whether a definition belongs to a module, and not to a type.
fn is_item(project: &Project<'_>, symbol: SymbolId) -> bool {
    let facts = project.facts(symbol.file);
    let definition = facts.definition(symbol.definition);
    definition.kind != Kind::Method
        && definition.parent.is_none_or(|parent| facts.definition(parent).kind == Kind::Module)
}

fn merge(from: FileId, causes: &[Cause<'_>]) -> Edge {
    let mut names: Vec<&str> = causes.iter().filter_map(|cause| cause.name).collect();
    names.sort_unstable();
    names.dedup();
    let Cause { to, line, kind, is_type_only, is_lazy, is_test_only, .. } = causes[0];
    Edge {
        from,
        to,
        kind: causes.iter().map(|cause| cause.kind).fold(kind, Ord::min),
        weight: names.len().max(1) as u32,
        line,
        is_type_only,
        is_lazy,
        is_test_only,
    }
}

pub(super) fn count_imports(facts: &Facts, targets: Vec<ImportTarget>) -> FileImports {
    let mut tally = FileImports::default();
    let mut previous = None;
    for (import, target) in facts.imports.iter().zip(targets) {
        let target = match target {
            ImportTarget::Files(_) => ImportTarget::Internal,
            other => other,
        };
        let outcome = Some((import.span, target.clone()));
        if previous == outcome {
            continue;
        }
        previous = outcome;
        match target {
            ImportTarget::Files(_) | ImportTarget::Internal => tally.internal += 1,
            ImportTarget::External(package) => tally.external.push(package),
            ImportTarget::Unresolved(reason) => tally.unresolved.push(UnresolvedImport {
                line: import.line,
                specifier: facts.name(import.specifier).to_owned(),
                reason,
            }),
        }
    }
    tally
}
