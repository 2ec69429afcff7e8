//! Breadth-first walks over the symbol graph, in both directions, that remember how they came.

use std::collections::BTreeMap;

use codelore_index::Repo;
use codelore_lang::{DefinitionIndex, FileId, Kind, Relation, SymbolId, Use};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::Entity;
use crate::application::{Wiring, lines};

/// A definition, or the top level of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub file: FileId,
    pub definition: Option<DefinitionIndex>,
}

impl Place {
    pub fn top_of(file: FileId) -> Place {
        Place { file, definition: None }
    }

    pub fn symbol(self) -> Option<SymbolId> {
        Some(SymbolId { file: self.file, definition: self.definition? })
    }

    /// The symbol's id, or the file's path.
    pub fn id(self, repo: &Repo) -> String {
        self.symbol().map_or_else(|| repo.path(self.file).to_owned(), |symbol| repo.id(symbol))
    }
}

impl From<SymbolId> for Place {
    fn from(symbol: SymbolId) -> Place {
        Place { file: symbol.file, definition: Some(symbol.definition) }
    }
}

/// A place that a walk came to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Visit {
    pub(crate) place: Place,
    /// 0 for where the walk started.
    pub(crate) depth: u32,
    /// The visit that led here, as a position in the walk.
    pub(crate) previous: Option<usize>,
    /// The line of the use, which is in the using one of the two places.
    pub(crate) line: u32,
    /// Present where a walk starts at only these lines of the place.
    pub(crate) lines: Option<[u32; 2]>,
}

impl Visit {
    pub(crate) fn start(place: Place) -> Visit {
        Visit { place, depth: 0, previous: None, line: 0, lines: None }
    }

    /// Whether a line of its place is one that it means.
    pub(crate) fn has(self, line: u32) -> bool {
        self.lines.is_none_or(|[first, last]| (first..=last).contains(&line))
    }
}

/// Visits in the order of their depth.
#[derive(Clone, Debug, Default)]
pub(crate) struct Walk {
    pub(crate) visits: Vec<Visit>,
    seen: FxHashSet<Place>,
}

const LONGEST_CHAIN: usize = 64;

impl Walk {
    pub(crate) fn starting_at(places: impl IntoIterator<Item = Place>) -> Walk {
        let mut walk = Walk::default();
        places.into_iter().for_each(|place| walk.add(Visit::start(place)));
        walk
    }

    pub(crate) fn of(repo: &Repo, entity: &Entity) -> Walk {
        let mut walk = Walk::starting_at(places_of(repo, entity));
        walk.visits.first_mut().into_iter().for_each(|first| first.lines = entity.lines);
        walk
    }

    pub(crate) fn add(&mut self, visit: Visit) {
        if self.seen.insert(visit.place) {
            self.visits.push(visit);
        }
    }

    /// Goes on until `most_depth`, to the places and lines that `next` gives for each visit.
    pub(crate) fn run(
        &mut self,
        most_depth: u32,
        mut next: impl FnMut(Visit) -> Vec<(Place, u32)>,
    ) {
        let mut index = 0;
        while let Some(&visit) = self.visits.get(index).filter(|visit| visit.depth < most_depth) {
            for (place, line) in next(visit) {
                let (depth, previous) = (visit.depth + 1, Some(index));
                self.add(Visit { depth, previous, line, ..Visit::start(place) });
            }
            index += 1;
        }
    }

    /// The places from the start to a visit, or the last of them. In a ring of files, whole chains
    /// would take quadratic room.
    pub(crate) fn chain(&self, visit: usize) -> Vec<Place> {
        let way_back = std::iter::successors(Some(visit), |&index| self.visits[index].previous);
        let mut places: Vec<Place> =
            way_back.take(LONGEST_CHAIN).map(|index| self.visits[index].place).collect();
        places.reverse();
        places
    }

    /// Each file's visits, as positions in the walk, the nearest first.
    pub(crate) fn by_file(&self) -> BTreeMap<FileId, Vec<usize>> {
        let mut files: BTreeMap<FileId, Vec<usize>> = BTreeMap::new();
        for (index, visit) in self.visits.iter().enumerate() {
            files.entry(visit.place.file).or_default().push(index);
        }
        files
    }
}

/// All that an entity consists of: its definitions with their members, or all of a file. For
/// lines, the first is the place that holds them.
pub(crate) fn places_of(repo: &Repo, entity: &Entity) -> Vec<Place> {
    if let Some(own) = entity.lines {
        let holder = lines::around(repo, entity.file, own);
        return [holder].into_iter().chain(lines::inside(repo, entity.file, own)).collect();
    }
    if entity.symbols.is_empty() {
        let symbols = repo.symbols_of(entity.file).map(|(symbol, _)| Place::from(symbol));
        return [Place::top_of(entity.file)].into_iter().chain(symbols).collect();
    }
    // In Go and Rust, a type's methods may be in any file.
    let has_members = entity.symbols.iter().any(|&it| repo.definition(it).kind.is_type());
    let extends = |&file: &FileId| {
        has_members && repo.uses(file).owners.iter().any(|it| entity.symbols.contains(&it.1))
    };
    let others =
        repo.sources().map(|(file, _)| file).filter(|&file| file != entity.file).filter(extends);
    let mut places: Vec<Place> = entity.symbols.iter().copied().map(Place::from).collect();
    for file in [entity.file].into_iter().chain(others) {
        let owners = &repo.uses(file).owners;
        let is_root = |definition| {
            entity.symbols.contains(&SymbolId { file, definition })
                || owners
                    .iter()
                    .any(|(it, owner)| *it == definition && entity.symbols.contains(owner))
        };
        let inside = repo
            .symbols_of(file)
            .filter(|(it, _)| repo.facts(file).ancestry(it.definition).any(is_root));
        places.extend(inside.map(|(symbol, _)| Place::from(symbol)));
    }
    places
}

/// What a place itself uses.
pub(crate) fn uses_from(repo: &Repo, place: Place) -> &[Use] {
    let uses = &repo.uses(place.file).uses;
    let uses = &uses[uses.partition_point(|it| it.from < place.definition)..];
    &uses[..uses.partition_point(|it| it.from == place.definition)]
}

/// The symbol graph and the file graph, backward.
pub(crate) struct Users<'a> {
    repo: &'a Repo,
    wiring: &'a Wiring<'a>,
    /// Sorted by what is used.
    uses: Vec<(FileId, &'a Use)>,
}

impl<'a> Users<'a> {
    pub(crate) fn new(repo: &'a Repo, wiring: &'a Wiring<'a>) -> Users<'a> {
        let of_file = |(file, _)| repo.uses(file).uses.iter().map(move |it| (file, it));
        let mut uses: Vec<(FileId, &Use)> = repo.sources().flat_map(of_file).collect();
        uses.par_sort_by_key(|(_, it)| it.to);
        Users { repo, wiring, uses }
    }

    /// The places that a change to the visited one can affect, each with the line of its use.
    pub(crate) fn affected_by(&self, visit: Visit) -> Vec<(Place, u32)> {
        let mut users = if visit.lines.is_some() { Vec::new() } else { self.in_code(visit) };
        users.extend(self.wiring.affected_by(visit));
        // A use in a definition says more than the import that goes with it.
        users.sort_by_key(|(place, _)| place.definition.is_none());
        users
    }

    fn in_code(&self, visit: Visit) -> Vec<(Place, u32)> {
        let Some(symbol) = visit.place.symbol() else {
            // A file's top level matters to its importers if it changed, and not if it only uses
            // something that did.
            return if visit.depth == 0 { self.importers(visit.place.file) } else { Vec::new() };
        };
        let repo = self.repo;
        // An override does not run the code of the method that it replaces.
        let is_affected = |it: &Use| visit.depth == 0 || !is_override(repo, it);
        let mut users = self.of(symbol, is_affected);
        // A class whose body names its own method is not thereby changed for all its users.
        users.retain(|(place, _)| place.symbol().is_none_or(|it| Some(it) != repo.owner(symbol)));
        let definition = repo.definition(symbol);
        if is_called_implicitly(repo, symbol) {
            let is_made = |it: &Use| matches!(it.relation, Relation::Calls | Relation::Extends);
            users.extend(repo.owner(symbol).into_iter().flat_map(|class| self.of(class, is_made)));
        } else {
            for original in self.overridden_by(symbol) {
                users.extend(self.dispatchers(original));
            }
        }
        // What is defined inside a function runs as part of it.
        let outer = definition
            .parent
            .filter(|&it| repo.facts(symbol.file).definition(it).kind.is_callable());
        users.extend(
            outer.map(|it| (Place { definition: Some(it), ..visit.place }, definition.lines[0])),
        );
        users
    }

    fn of(&self, symbol: SymbolId, counts: impl Fn(&Use) -> bool) -> Vec<(Place, u32)> {
        let uses = self.uses[self.uses.partition_point(|(_, it)| it.to < symbol)..].iter();
        let uses = uses.take_while(|(_, it)| it.to == symbol).filter(|(_, it)| counts(it));
        uses.map(|&(file, it)| (Place { file, definition: it.from }, it.line)).collect()
    }

    /// The methods that `method` overrides or implements, at any height.
    pub(crate) fn overridden_by(&self, method: SymbolId) -> Vec<SymbolId> {
        let (mut found, mut next) = (vec![method], 0);
        while let Some(&current) = found.get(next) {
            for it in
                uses_from(self.repo, current.into()).iter().filter(|it| is_override(self.repo, it))
            {
                if !found.contains(&it.to) {
                    found.push(it.to);
                }
            }
            next += 1;
        }
        found.split_off(1)
    }

    /// Who calls a method in a way that can end in an override, as `super` cannot.
    fn dispatchers(&self, method: SymbolId) -> Vec<(Place, u32)> {
        let mut callers = self.of(method, |it| !is_override(self.repo, it));
        callers.retain(|&(place, _)| !self.overrides(place, method));
        callers
    }

    pub(crate) fn overrides(&self, place: Place, method: SymbolId) -> bool {
        place.symbol().is_some_and(|it| self.overridden_by(it).contains(&method))
    }

    /// The definitions with a bound call of a function, or of the class whose constructor it is.
    pub(crate) fn callers_of(&self, function: SymbolId) -> Vec<SymbolId> {
        let is_constructor = self.repo.definition(function).kind == Kind::Constructor;
        let called =
            [function].into_iter().chain(self.repo.owner(function).filter(|_| is_constructor));
        let calls = called.flat_map(|it| self.of(it, |used| used.relation == Relation::Calls));
        calls.filter_map(|(place, _)| place.symbol()).collect()
    }

    /// What overrides, implements or extends a definition, at any depth, each with how the first of
    /// its line does.
    pub(crate) fn heirs_of(&self, symbol: SymbolId) -> Vec<(SymbolId, Relation)> {
        let (mut found, mut seen, mut next) =
            (vec![(symbol, None)], FxHashSet::from_iter([symbol]), 0);
        while let Some(&(base, first)) = found.get(next) {
            for relation in [Relation::Extends, Relation::Implements, Relation::Overrides] {
                let heirs = self.of(base, |used| used.relation == relation).into_iter();
                let new =
                    heirs.filter_map(|(place, _)| place.symbol()).filter(|&it| seen.insert(it));
                found.extend(new.map(|heir| (heir, first.or(Some(relation)))));
            }
            next += 1;
        }
        found.into_iter().filter_map(|(heir, relation)| Some((heir, relation?))).collect()
    }

    fn importers(&self, file: FileId) -> Vec<(Place, u32)> {
        let nodes =
            self.repo.node_of(file).map_or(&[][..], |node| self.repo.graph().predecessors(node));
        let edges = nodes.iter().filter_map(|&node| self.repo.edge(self.repo.file_of(node), file));
        edges.map(|edge| (Place::top_of(edge.from), edge.line)).collect()
    }
}

pub(crate) fn is_override(repo: &Repo, it: &Use) -> bool {
    matches!(it.relation, Relation::Overrides | Relation::Implements)
        && !repo.definition(it.to).kind.is_type()
}

/// Constructors and Python's special methods run where no name of theirs is written.
pub(crate) fn is_called_implicitly(repo: &Repo, symbol: SymbolId) -> bool {
    let (kind, name) = (repo.definition(symbol).kind, repo.name(symbol));
    kind == Kind::Constructor
        || kind == Kind::Method && name.starts_with("__") && name.ends_with("__")
}
