//! The smallest set of code that explains an entity.

use std::cmp::Reverse;

use codelore_index::Repo;
use codelore_lang::{EdgeKind, FileId, Kind, Relation, SymbolId};

use crate::Entity;
use crate::application::Wiring;
use crate::reach::{self, Place, Users, Visit, Walk};

#[derive(Clone, Copy, Debug)]
pub struct CoverOptions {
    /// How many uses to follow from the entity.
    pub depth: u32,
    pub with_dependents: bool,
    /// Files of less importance are left out, with what only they lead to.
    pub least_importance: f64,
}

/// One file of a covering set or of an impact.
#[derive(Clone, Debug, PartialEq)]
pub struct Covered {
    pub file: FileId,
    pub reason: Reason,
    pub depth: u32,
    /// The definitions that matter in it, the nearest first. None means the file as a whole.
    pub symbols: Vec<SymbolId>,
    /// From the entity to the first of them.
    pub chain: Vec<Place>,
    /// The line of the chain's last use, in the using one of its two places.
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Target,
    DirectDependency,
    DirectDependent,
    TransitiveDependency,
    TransitiveDependent,
}

impl Reason {
    pub fn name(self) -> &'static str {
        match self {
            Reason::Target => "target",
            Reason::DirectDependency => "direct dependency",
            Reason::DirectDependent => "direct dependent",
            Reason::TransitiveDependency => "transitive dependency",
            Reason::TransitiveDependent => "transitive dependent",
        }
    }
}

/// The entity's file, and then the others by depth and importance (which is by node).
pub fn cover(
    repo: &Repo,
    wiring: &Wiring<'_>,
    importance: &[f64],
    entity: &Entity,
    options: CoverOptions,
) -> Vec<Covered> {
    let importance = |file| repo.node_of(file).map_or(0.0, |node| importance[node as usize]);
    let walk = |next: &dyn Fn(Visit) -> Vec<(Place, u32)>| {
        let mut walk = Walk::of(repo, entity);
        walk.run(options.depth, |visit| {
            let mut places = next(visit);
            places.retain(|(it, _)| {
                it.file == entity.file || importance(it.file) >= options.least_importance
            });
            places
        });
        walk
    };
    let mut files = files_of(repo, &walk(&|visit| needed_by(repo, wiring, visit)), false);
    if options.with_dependents {
        let users = Users::new(repo, wiring);
        for dependent in files_of(repo, &walk(&|visit| users.affected_by(visit)), true) {
            add(&mut files, dependent);
        }
    }
    for own in files.iter_mut().filter(|it| it.file == entity.file && entity.symbols.is_empty()) {
        let start = reach::places_of(repo, entity);
        own.symbols.retain(|&symbol| entity.lines.is_some() && !start.contains(&symbol.into()));
    }
    files.sort_by_key(|it| {
        (it.file != entity.file, it.depth, it.reason, Reverse((importance(it.file) * 1e6) as u64))
    });
    files
}

/// The names of the methods that an entity calls on receivers of unknown type, sorted.
pub fn unbound_calls<'a>(repo: &'a Repo, entity: &Entity) -> Vec<&'a str> {
    let mut names = Vec::new();
    for visit in Walk::of(repo, entity).visits {
        let place = visit.place;
        let calls = repo
            .uses(place.file)
            .possible_calls
            .iter()
            .filter(|call| call.from == place.definition && visit.has(call.line));
        names.extend(calls.map(|call| repo.facts(place.file).name(call.name)));
    }
    names.sort_unstable();
    names.dedup();
    names
}

/// A file that is both a dependency and a dependent gets the nearer reason and all the symbols.
fn add(files: &mut Vec<Covered>, mut other: Covered) {
    let Some(known) = files.iter_mut().find(|it| it.file == other.file) else {
        return files.push(other);
    };
    if other.depth < known.depth {
        std::mem::swap(known, &mut other);
    }
    other.symbols.retain(|symbol| !known.symbols.contains(symbol));
    known.symbols.extend(other.symbols);
}

pub(crate) fn files_of(repo: &Repo, walk: &Walk, are_dependents: bool) -> Vec<Covered> {
    let describe = |(file, visits): (FileId, Vec<usize>)| {
        let Visit { depth, line, .. } = walk.visits[visits[0]];
        let mut symbols: Vec<SymbolId> = Vec::new();
        let mut starts = rustc_hash::FxHashSet::default();
        for visit in visits.iter().map(|&index| walk.visits[index]) {
            let Some(symbol) = visit.place.symbol() else { continue };
            // The members of a target, and what a function holds, go without saying.
            let is_implied =
                repo.facts(file).ancestry(symbol.definition).any(|it| starts.contains(&it));
            symbols.extend((!is_implied).then_some(symbol));
            let is_whole = visit.depth == 0 || repo.definition(symbol).kind.is_callable();
            starts.extend(is_whole.then_some(symbol.definition));
        }
        let reason = match (depth, are_dependents) {
            (0, _) => Reason::Target,
            (1, false) => Reason::DirectDependency,
            (1, true) => Reason::DirectDependent,
            (_, false) => Reason::TransitiveDependency,
            (_, true) => Reason::TransitiveDependent,
        };
        Covered { file, reason, depth, symbols, chain: walk.chain(visits[0]), line }
    };
    walk.by_file().into_iter().map(describe).collect()
}

/// What must be read to understand a place, each with the line of its use.
pub(crate) fn needed_by(repo: &Repo, wiring: &Wiring<'_>, visit: Visit) -> Vec<(Place, u32)> {
    let mut needed = if visit.lines.is_some() { Vec::new() } else { needed_in_code(repo, visit) };
    needed.extend(wiring.needed_by(visit));
    needed
}

/// A type that is only used brings its bases, and its constructor if it is called, but not what all
/// its other methods need.
fn needed_in_code(repo: &Repo, visit: Visit) -> Vec<(Place, u32)> {
    let Visit { place, depth, .. } = visit;
    let facts = repo.facts(place.file);
    let mut sources = vec![place];
    if let Some(function) = place.definition.filter(|&it| facts.definition(it).kind.is_callable()) {
        let later =
            repo.symbols_of(place.file).skip(function.0 as usize + 1).map(|(symbol, _)| symbol);
        sources.extend(
            later
                .filter(|it| facts.ancestry(it.definition).any(|it| it == function))
                .map(Place::from),
        );
    }
    let mut needed = Vec::new();
    for it in sources.into_iter().flat_map(|source| reach::uses_from(repo, source)) {
        // A Go type implements interfaces that it has never heard of.
        let is_implied = it.relation == Relation::Implements
            && it.to.file != place.file
            && repo.edge(place.file, it.to.file).is_none();
        if !is_implied && (depth == 0 || it.relation != Relation::Overrides) {
            needed.push((it.to.into(), it.line));
        }
        if it.relation == Relation::Calls && repo.definition(it.to).kind == Kind::Class {
            let members = repo
                .symbols_of(it.to.file)
                .filter(|(_, member)| member.parent == Some(it.to.definition));
            let constructors = members.filter(|(_, member)| member.kind == Kind::Constructor);
            needed
                .extend(constructors.take(1).map(|(constructor, _)| (constructor.into(), it.line)));
        }
    }
    if place.definition.is_none() && depth == 0 {
        // A file that is imported only for its effects has no symbol to follow.
        let is_named = |file| repo.uses(place.file).uses.iter().any(|it| it.to.file == file);
        let is_index = |file| repo.is_folder_index(file);
        let edges = repo.edges_from(place.file).iter().filter(|it| it.kind != EdgeKind::Module);
        let unnamed = edges.filter(|edge| !is_named(edge.to) && !is_index(edge.to));
        needed.extend(unnamed.map(|edge| (Place::top_of(edge.to), edge.line)));
    }
    needed
}
