//! What a change can affect, and which tests would show it.

mod changes;
mod other_files;
mod past;
mod tests_to_run;
mod unmoved;

use std::cmp::Reverse;

use codelore_frameworks::Route;
use codelore_index::git::FileChange;
use codelore_index::{Error, Repo};
use codelore_lang::{FileId, Kind, PossibleCall, SymbolId};
use rustc_hash::{FxHashMap, FxHashSet};

pub use changes::{ChangedFile, Status};
pub use other_files::{ChangeKind, Unknown};
pub use past::Past;
pub use tests_to_run::TestsToRun;

use self::tests_to_run::Cause;
use crate::Entity;
use crate::application::{ReachedEntity, Wiring};
use crate::cover::{Covered, files_of};
use crate::reach::{self, Place, Users, Visit, Walk};
pub use crate::selection::holds_tests;

pub struct Impact<'a> {
    /// The changed files and the affected ones, by depth and then importance.
    pub files: Vec<Covered>,
    /// What uses the change directly in its own file, each with the line of its use.
    pub local_users: Vec<(Place, u32)>,
    /// The paths whose effect is not known.
    pub unknown: Vec<(String, Unknown)>,
    pub tests: TestsToRun,
    /// Calls on receivers of unknown type that have the name of a changed method.
    pub possible_calls: Vec<(FileId, PossibleCall)>,
    /// How many more such calls have the name of a method that is affected in turn.
    pub further_possible_calls: usize,
    /// The routes that run changed or affected code, the nearest first.
    pub routes: Vec<&'a Route>,
    pub entities: Vec<ReachedEntity<'a>>,
}

/// The impact of changing an entity. `importance` is by node.
pub fn of_entity<'a>(
    repo: &'a Repo,
    importance: &[f64],
    entity: &Entity,
    depth: u32,
) -> Result<Impact<'a>, Error> {
    let (walk, path) = (Walk::of(repo, entity), repo.path(entity.file));
    let places = walk.visits.iter().map(|visit| visit.place).collect();
    let unknown = other_files::why_unknown(repo, path).map(|why| (path.to_owned(), why));
    let cause = Cause { places, unknown: unknown.into_iter().collect(), ..Cause::default() };
    spread(&Wiring::new(repo)?, importance, walk, cause, depth)
}

/// The impact of the differences between an earlier state of the tree and `repo`.
pub fn of_changes<'a>(
    repo: &'a Repo,
    importance: &[f64],
    past: &Past<'_>,
    depth: u32,
) -> Result<(Vec<ChangedFile>, Impact<'a>), Error> {
    let changes: &[FileChange] = past.changes;
    let compared = changes::compare(repo, changes)?;
    let places: Vec<Place> = compared.iter().flat_map(|it| it.places.iter().copied()).collect();
    let mut walk = Walk::starting_at(places.iter().copied());
    let loss = past::loss(repo, past, &compared)?;
    for (place, line) in loss.users {
        walk.add(Visit { depth: 1, line, ..Visit::start(place) });
    }
    let changed = || compared.iter().filter_map(|it| Some((repo.file_at(&it.summary.path)?, it)));
    let cause = Cause {
        places,
        loaded: changed().filter(|(_, it)| it.loads_otherwise).map(|(file, _)| file).collect(),
        unknown: compared
            .iter()
            .filter_map(|it| Some((it.summary.path.clone(), it.summary.unknown?)))
            .collect(),
        earlier_tests: loss.tests,
    };
    let wiring = Wiring::without_tables(repo, past::unchanged_tables(repo, past)?)?;
    let mut impact = spread(&wiring, importance, walk, cause, depth)?;
    // A file in which only comments or imports changed is still one of the changed files.
    let untouched = Walk::starting_at(changed().map(|(file, _)| Place::top_of(file)));
    let positions: FxHashMap<FileId, usize> =
        impact.files.iter().map(|it| it.file).zip(0..).collect();
    for target in files_of(repo, &untouched, true) {
        match positions.get(&target.file).map(|&at| &mut impact.files[at]) {
            Some(known) if known.depth > 0 => {
                *known = Covered { symbols: known.symbols.clone(), ..target }
            }
            Some(_) => {}
            None => impact.files.push(target),
        }
    }
    impact.files.sort_by_key(|file| file.depth);
    Ok((compared.into_iter().map(|it| it.summary).collect(), impact))
}

fn spread<'a>(
    wiring: &Wiring<'a>,
    importance: &[f64],
    mut walk: Walk,
    cause: Cause,
    depth: u32,
) -> Result<Impact<'a>, Error> {
    let repo = wiring.repo;
    let users = Users::new(repo, wiring);
    walk.run(depth, |visit| users.affected_by(visit));
    let mut files = files_of(repo, &walk, true);
    let importance = |file| repo.node_of(file).map_or(0.0, |node| importance[node as usize]);
    files.sort_by_key(|it| (it.depth, Reverse((importance(it.file) * 1e6) as u64)));
    let changed: FxHashSet<FileId> =
        files.iter().take_while(|it| it.depth == 0).map(|it| it.file).collect();
    let is_local = |visit: &&Visit| {
        visit.depth == 1
            && visit.previous.is_some_and(|it| walk.visits[it].place.file == visit.place.file)
    };
    let mut local_users: Vec<(Place, u32)> =
        walk.visits.iter().filter(is_local).map(|it| (it.place, it.line)).collect();
    local_users.sort_by_key(|&(place, line)| (place.file, line));
    let (mut possible_calls, further_possible_calls) = possible_calls(repo, &walk, &changed);
    possible_calls.sort_by_key(|&(file, _)| Reverse((importance(file) * 1e6) as u64));
    let routes = wiring.routes_reached(&walk);
    Ok(Impact {
        tests: tests_to_run::choose(wiring, &users, &walk, &cause, &possible_calls)?,
        unknown: cause.unknown,
        files,
        local_users,
        possible_calls,
        further_possible_calls,
        entities: wiring.entities_reached(&walk, &routes),
        routes,
    })
}

/// The unbound calls that have the name of a changed method, and the count of those with an affected one's.
fn possible_calls(
    repo: &Repo,
    walk: &Walk,
    files: &FxHashSet<FileId>,
) -> (Vec<(FileId, PossibleCall)>, usize) {
    let methods = |are_changed: bool| -> FxHashSet<&str> {
        let visits =
            walk.visits.iter().filter(|it| (it.depth == 0) == are_changed && it.lines.is_none());
        let symbols = visits.filter_map(|visit| visit.place.symbol());
        let is_method = |&it: &SymbolId| {
            matches!(repo.definition(it).kind, Kind::Method | Kind::Property)
                && !reach::is_called_implicitly(repo, it)
        };
        symbols.filter(is_method).map(|symbol| repo.name(symbol)).collect()
    };
    let (changed, affected) = (methods(true), methods(false));
    let family = |file| repo.source(file).map(|source| source.language.family());
    let families: FxHashSet<_> = files.iter().map(|&file| family(file)).collect();
    let mut symbols = walk.visits.iter().filter_map(|visit| visit.place.symbol());
    let has_property = symbols.any(|it| repo.definition(it).kind == Kind::Property);
    let (mut calls, mut further) = (Vec::new(), 0);
    for (file, _) in repo.sources().filter(|&(file, _)| families.contains(&family(file))) {
        let reads = if has_property { &repo.uses(file).others().possible_reads[..] } else { &[] };
        for &call in repo.uses(file).possible_calls.iter().chain(reads) {
            let name = repo.facts(file).name(call.name);
            if changed.contains(name) {
                calls.push((file, call));
            } else {
                further += usize::from(affected.contains(name));
            }
        }
    }
    (calls, further)
}
