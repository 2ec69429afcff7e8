//! One file's share of the symbol graph: which definition uses which.

use rustc_hash::FxHashSet;

use super::output::{FileUses, PossibleCall, Relation, Use};
use super::references::BoundReference;
use crate::bind::{Binder, Value};
use crate::facts::Kind;
use crate::project::{FileId, Project, SymbolId};
use crate::term::ReferenceKind;

pub(super) fn of_file(
    project: &Project<'_>,
    binder: &Binder<'_>,
    file: FileId,
    bound: &[BoundReference],
) -> FileUses {
    let facts = project.facts(file);
    let mut result = FileUses::default();
    for it @ BoundReference { reference, member, found } in bound {
        let (from, line) = (reference.from, reference.line);
        let relation = match reference.kind {
            ReferenceKind::Call => Relation::Calls,
            ReferenceKind::Import => Relation::Imports,
            ReferenceKind::Mention => Relation::Mentions,
        };
        result.uses.extend(it.targets().map(|to| Use { from, to, relation, line }));
        if let Some(name) = *member
            && relation == Relation::Calls
            // Any method fits a function type that has no name.
            && (found.is_open() || found.values.iter().any(|value| matches!(value, Value::Function(_))))
            && binder.hierarchy().is_method_name(facts.name(name))
        {
            result.possible_calls.push(PossibleCall { from, name, line });
        }
    }
    let mut seen = FxHashSet::default();
    result.possible_calls.retain(|call| seen.insert((call.from, call.name)));
    for (definition, _) in facts.indexed_definitions() {
        let symbol = SymbolId { file, definition };
        // The bases of an associated type are its bounds, which it only mentions.
        let inherits = facts.definition(definition).kind != Kind::Alias;
        for &base in binder.hierarchy().bases(symbol).iter().filter(|_| inherits) {
            let relation = inheritance(project, symbol, base, Relation::Extends);
            result.uses.push(declared(project, symbol, base, relation));
        }
        result.uses.extend(overridden(project, binder, symbol));
        let owners = binder.hierarchy().owners(symbol);
        result.owners.extend(
            owners.iter().filter(|owner| !owner.file.is_stub()).map(|&owner| (definition, owner)),
        );
    }
    result.uses.retain(|it| {
        !it.to.file.is_stub() && (it.to.file != file || Some(it.to.definition) != it.from)
    });
    tidy(&mut result.uses);
    result
}

pub(super) fn add_implementations(
    project: &Project<'_>,
    mut pairs: Vec<(SymbolId, SymbolId)>,
    files: &mut [FileUses],
) {
    pairs.retain(|(from, to)| !from.file.is_stub() && !to.file.is_stub());
    pairs.sort_unstable();
    for pairs in pairs.chunk_by(|a, b| a.0.file == b.0.file) {
        let uses = &mut files[pairs[0].0.file.index()].uses;
        uses.extend(
            pairs.iter().map(|&(from, to)| declared(project, from, to, Relation::Implements)),
        );
        tidy(uses);
    }
}

/// The nearest method that `method` replaces or fulfils, along each direct base of its type.
fn overridden(project: &Project<'_>, binder: &Binder<'_>, method: SymbolId) -> Vec<Use> {
    let definition = project.definition(method);
    let Some(parent) = definition.parent else { return Vec::new() };
    if !matches!(definition.kind, Kind::Method | Kind::Property) {
        return Vec::new();
    }
    let class = SymbolId { definition: parent, ..method };
    let mut uses = Vec::new();
    for &base in binder.hierarchy().bases(class) {
        for original in binder.overridden(method, base).symbols() {
            if let Some(owner) = project.definition(original).parent {
                let owner = SymbolId { definition: owner, ..original };
                let relation = inheritance(project, class, owner, Relation::Overrides);
                uses.push(declared(project, method, original, relation));
            }
        }
    }
    uses
}

/// `Implements` from something concrete to an interface, and `otherwise` in other cases.
fn inheritance(
    project: &Project<'_>,
    class: SymbolId,
    base: SymbolId,
    otherwise: Relation,
) -> Relation {
    let is_abstract =
        |symbol| matches!(project.definition(symbol).kind, Kind::Interface | Kind::Trait);
    if is_abstract(base) && !is_abstract(class) { Relation::Implements } else { otherwise }
}

fn declared(project: &Project<'_>, from: SymbolId, to: SymbolId, relation: Relation) -> Use {
    Use { from: Some(from.definition), to, relation, line: project.definition(from).lines[0] }
}

/// Sorts, and keeps one use for each pair and relation. A mention adds nothing to another relation.
fn tidy(uses: &mut Vec<Use>) {
    uses.sort_unstable();
    uses.dedup_by(|later, kept| {
        (later.from, later.to) == (kept.from, kept.to)
            && (later.relation == kept.relation || later.relation == Relation::Mentions)
    });
}
