//! What some lines of a file consist of and use, for a handler that is no definition.

use codelore_facts::{Reference, Term};
use codelore_index::Repo;
use codelore_lang::{Facts, FileId, Relation, SymbolId, Takes};
use rustc_hash::FxHashSet;

use crate::Place;

/// The innermost definition that holds all of the lines, or the top level.
pub(crate) fn around(repo: &Repo, file: FileId, [first, last]: [u32; 2]) -> Place {
    let holders = repo.symbols_of(file).filter(|(_, definition)| {
        definition.lines[0] <= first
            && last <= definition.lines[1]
            && definition.lines != [first, last]
    });
    holders.last().map_or(Place::top_of(file), |(symbol, _)| symbol.into())
}

/// The definitions that lie within the lines.
pub(crate) fn inside(
    repo: &Repo,
    file: FileId,
    [first, last]: [u32; 2],
) -> impl Iterator<Item = Place> {
    let within = repo
        .symbols_of(file)
        .filter(move |(_, definition)| first <= definition.lines[0] && definition.lines[1] <= last);
    within.map(|(symbol, _)| symbol.into())
}

/// What the code in the lines uses, each with the line of a use.
///
/// The symbol graph keeps only the first line on which a place uses a symbol. So an earlier use counts
/// too if the lines refer to the same name or, where an import renames it, to the same import.
pub(crate) fn used(repo: &Repo, file: FileId, [first, last]: [u32; 2]) -> Vec<(SymbolId, u32)> {
    let (facts, holder) = (repo.facts(file), around(repo, file, [first, last]));
    let uses = crate::reach::uses_from(repo, holder).iter();
    let uses: Vec<_> = uses.filter(|it| it.relation != Relation::Imports).collect();
    let references = || facts.references().iter().filter(|it| it.from == holder.definition);
    let own: Vec<&Reference> =
        references().filter(|it| (first..=last).contains(&it.line)).collect();
    let names: FxHashSet<&str> = own.iter().filter_map(|it| name(facts, head(facts, it))).collect();
    let is_renamed = |term: &Term| {
        let is_used = |name| uses.iter().any(|it| repo.name(it.to) == name);
        matches!(term, Term::Import { .. }) && !name(facts, *term).is_some_and(is_used)
    };
    let renamed: Vec<Term> = own.iter().map(|it| head(facts, it)).filter(is_renamed).collect();
    let same_imports =
        references().filter(|it| !renamed.is_empty() && renamed.contains(&head(facts, it)));
    let other_lines: FxHashSet<u32> = same_imports.map(|it| it.line).collect();
    let counting = uses.iter().filter(|it| {
        (first..=last).contains(&it.line)
            || names.contains(repo.name(it.to))
            || it.to.file != file && other_lines.contains(&it.line)
    });
    counting.map(|it| (it.to, it.line.clamp(first, last))).collect()
}

/// What a reference calls or mentions.
fn head(facts: &Facts, reference: &Reference) -> Term {
    match facts.term(reference.term) {
        Term::Call { callee, .. } | Term::Construct { callee, .. } => facts.term(callee),
        other => other,
    }
}

fn name(facts: &Facts, term: Term) -> Option<&str> {
    Some(facts.name(match term {
        Term::Name { name, .. } | Term::Member { name, .. } => name,
        Term::Definition(definition) => facts.definition(definition).name,
        Term::Import { import, .. } => match facts.import(import).takes {
            Takes::Name(name) => name,
            _ => return None,
        },
        _ => return None,
    }))
}
