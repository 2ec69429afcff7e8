//! One file's share of the symbol graph: which definition uses which.

use rustc_hash::FxHashSet;

use super::output::{FileUses, OtherUses, PossibleCall, Relation, Use};
use super::references::BoundReference;
use super::resolver::ImportTarget;
use crate::bind::{Binder, Value};
use crate::facts::{DefinitionIndex, Facts, Kind, Takes};
use crate::project::{FileId, Project, SymbolId};
use crate::term::{ReferenceKind, Term};
use crate::term_table::Lazy;

/// `imports` is empty in a language whose modules are no values.
pub(super) fn of_file(
    project: &Project<'_>,
    binder: &Binder<'_>,
    file: FileId,
    bound: &[BoundReference],
    imports: &[ImportTarget],
) -> FileUses {
    let facts = project.facts(file);
    let (mut result, mut others) = (FileUses::default(), OtherUses::default());
    for it @ BoundReference { reference, member, found } in bound {
        let (from, line) = (reference.from, reference.line);
        let relation = match reference.kind {
            ReferenceKind::Call => Relation::Calls,
            ReferenceKind::Import => Relation::Imports,
            ReferenceKind::Mention => Relation::Mentions,
        };
        result.uses.extend(it.targets().map(|to| Use { from, to, relation, line }));
        let may_be_property =
            member.is_some_and(|it| binder.hierarchy().is_property_name(facts.name(it)));
        let properties = it
            .targets()
            .filter(|&to| may_be_property && project.definition(to).kind == Kind::Property);
        others.reads.extend(properties.map(|to| Use { from, to, relation: Relation::Calls, line }));
        // Any method fits a function type that has no name.
        let is_function = |value: &Value| matches!(value, Value::Function(_));
        // A trait of ours may give its methods to a type from outside.
        let may_be_added = |name| {
            it.targets().next().is_none() && binder.hierarchy().is_added_outside(facts.name(name))
        };
        let is_open = found.is_open() || found.values.iter().any(is_function);
        if let Some(name) = member.filter(|&name| is_open || may_be_added(name)) {
            others.open_members.push((from, name));
            others.possible_reads.extend(may_be_property.then_some(PossibleCall {
                from,
                name,
                line,
            }));
            if relation == Relation::Calls && binder.hierarchy().is_method_name(facts.name(name)) {
                result.possible_calls.push(PossibleCall { from, name, line });
            }
        }
    }
    let mut seen = FxHashSet::default();
    let is_repeated = |call: &mut PossibleCall| !seen.insert((call.from, call.name));
    others.repeated_possible_calls = result.possible_calls.extract_if(.., is_repeated).collect();
    others.open_members.sort_unstable();
    others.open_members.dedup();
    others.open_modules = open_modules(facts, bound, imports);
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
    result.uses.retain(|it| !it.to.file.is_stub());
    result.uses.sort_unstable();
    let (is_own, mut last) =
        (|it: &Use| it.to.file == file && Some(it.to.definition) == it.from, None);
    let calls = result.uses.iter().filter(|it| it.relation == Relation::Calls);
    let repeated =
        calls.filter(|it| last.replace((it.from, it.to)) == Some((it.from, it.to)) || is_own(it));
    others.repeated_calls = repeated.copied().collect();
    result.uses.retain(|it| !is_own(it));
    tidy(&mut result.uses);
    FileUses { others: Lazy::new(others), ..result }
}

/// A module that a definition names and takes no member of, or that is loaded and given no name.
fn open_modules(
    facts: &Facts,
    bound: &[BoundReference],
    imports: &[ImportTarget],
) -> Vec<(Option<DefinitionIndex>, FileId)> {
    if !imports.iter().any(|target| matches!(target, ImportTarget::Files(_))) {
        return Vec::new();
    }
    let import_of =
        |term| if let Term::Import { import, .. } = facts.term(term) { Some(import) } else { None };
    let (mut narrowed, mut is_named, mut open) =
        (FxHashSet::default(), vec![false; imports.len()], Vec::new());
    for BoundReference { reference, found, .. } in bound {
        let named = match facts.term(reference.term) {
            Term::Call { callee, .. } | Term::Construct { callee, .. } => callee,
            _ => reference.term,
        };
        if let Term::Member { of, .. } = facts.term(named)
            && let Some(import) = import_of(of)
        {
            narrowed.insert((reference.from, import));
            is_named[import.0 as usize] = true;
        } else if let Some(import) = import_of(named) {
            let is_module =
                found.values.iter().any(|it| matches!(it, Value::Module(_) | Value::Record(_)))
                    && reference.kind != ReferenceKind::Import;
            open.extend(is_module.then_some((reference.from, import)));
            is_named[import.0 as usize] = true;
        }
    }
    open.retain(|pair| !narrowed.contains(pair));
    for (index, import) in facts.indexed_imports().filter(|(index, _)| !is_named[index.0 as usize])
    {
        if import.takes == Takes::Module && import.local.is_none() && !import.is_type_only {
            let before = facts.definitions.partition_point(|it| it.span.start <= import.span.start);
            let mut around = before
                .checked_sub(1)
                .into_iter()
                .flat_map(|it| facts.ancestry(DefinitionIndex(it as u32)));
            open.push((
                around.find(|&it| import.span.start < facts.definition(it).span.end),
                index,
            ));
        }
    }
    let files = open.into_iter().flat_map(|(from, import)| {
        let files = if let ImportTarget::Files(files) = &imports[import.0 as usize] {
            &files[..]
        } else {
            &[]
        };
        files.iter().map(move |&file| (from, file))
    });
    files.collect()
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
