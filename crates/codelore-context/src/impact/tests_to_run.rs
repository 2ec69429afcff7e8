//! The safe list of tests for a change, and the few to run first.

use std::cmp::Reverse;

use codelore_index::{Error, Repo, Role};
use codelore_lang::{FileId, Kind, PossibleCall, SymbolId, paths};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Unknown;
use crate::application::Wiring;
use crate::reach::{Place, Users, Walk};
use crate::selection::Selector;
use crate::words;

const MOST_LIKELY: usize = 10;

pub struct TestsToRun {
    /// Every test file that may run the change, the likeliest first.
    pub safe: Vec<FileId>,
    /// How many of the first are worth a quick run.
    pub likely: usize,
    /// How many are there only since the effect of something is not known.
    pub widened: usize,
    /// How many test files the repository has.
    pub total: usize,
    /// The changed functions of the project's own that no test is known to come to.
    pub untested: Vec<SymbolId>,
}

#[derive(Default)]
pub(super) struct Cause {
    pub(super) places: Vec<Place>,
    /// The files that load differently, although no statement of theirs has changed.
    pub(super) loaded: Vec<FileId>,
    pub(super) unknown: Vec<(String, Unknown)>,
    /// Those that came to something which is gone.
    pub(super) earlier_tests: Vec<FileId>,
}

pub(super) fn choose(
    wiring: &Wiring<'_>,
    users: &Users<'_>,
    walk: &Walk,
    cause: &Cause,
    possible_calls: &[(FileId, PossibleCall)],
) -> Result<TestsToRun, Error> {
    let (repo, selector) = (wiring.repo, Selector::new(wiring)?);
    let loaded =
        run_when_loaded(repo, users, &cause.places).into_iter().chain(cause.loaded.iter().copied());
    let ends: Vec<Place> = cause.places.iter().copied().chain(loaded.map(Place::top_of)).collect();
    let mut distances: FxHashMap<FileId, u32> =
        selector.tests_reaching(&ends).into_iter().collect();
    for &test in cause.earlier_tests.iter().filter(|it| selector.tests.binary_search(it).is_ok()) {
        distances.entry(test).or_insert(u32::MAX);
    }
    let mut safe = ranked(repo, walk, possible_calls, distances);
    let (followed, known): (usize, FxHashSet<FileId>) =
        (safe.len(), safe.iter().copied().collect());
    let packages = around_unknown(repo, &selector, &cause.unknown);
    let more = selector.tests_reaching(&packages).into_iter().map(|(test, _)| test);
    safe.extend(more.filter(|test| !known.contains(test)));
    let functions = cause.places.iter().filter_map(|place| place.symbol()).filter(|&symbol| {
        let (definition, facts) = (repo.definition(symbol), repo.facts(symbol.file));
        repo.role(symbol.file) == Some(Role::Main)
            && (definition.kind.is_callable() || definition.kind == Kind::Property)
            && definition.body.is_some()
            && !definition.is_test
            && !facts.is_local(symbol.definition)
    });
    Ok(TestsToRun {
        likely: followed.min(MOST_LIKELY),
        widened: safe.len() - followed,
        total: selector.tests.len(),
        untested: selector.untested(functions.collect()),
        safe,
    })
}

/// Those that bound uses lead to come first, the nearest and those named for a changed file ahead.
fn ranked(
    repo: &Repo,
    walk: &Walk,
    possible_calls: &[(FileId, PossibleCall)],
    distances: FxHashMap<FileId, u32>,
) -> Vec<FileId> {
    /// A call by name alone counts as a bound one this far away.
    const POSSIBLE_DEPTH: u32 = 2;
    let name_words =
        |file| words::normalized(paths::stem(repo.path(file))).filter(|word| word != "test");
    let changed: FxHashSet<FileId> =
        walk.visits.iter().take_while(|it| it.depth == 0).map(|it| it.place.file).collect();
    let changed: FxHashSet<String> = changed.into_iter().flat_map(name_words).collect();
    let bound = walk.visits.iter().map(|visit| (visit.place, visit.depth));
    let possible = possible_calls
        .iter()
        .map(|&(file, call)| (Place { file, definition: call.from }, POSSIBLE_DEPTH));
    let mut nearest: FxHashMap<FileId, (u32, usize)> = FxHashMap::default();
    for (place, depth) in bound.chain(possible) {
        if repo.role(place.file) == Some(Role::Test)
            || place.symbol().is_some_and(|it| repo.definition(it).is_test)
        {
            let (least, count) = nearest.entry(place.file).or_insert((depth, 0));
            (*least, *count) = (depth.min(*least), *count + 1);
        }
    }
    let rank = |(test, distance): (FileId, u32)| {
        let (depth, count) = nearest.get(&test).copied().unwrap_or((u32::MAX, 0));
        let is_namesake = name_words(test).any(|word| changed.contains(&word));
        (
            depth.min(if is_namesake { POSSIBLE_DEPTH + 1 } else { u32::MAX }),
            !is_namesake,
            Reverse(count),
            distance,
            test,
        )
    };
    let mut ranks: Vec<_> = distances.into_iter().map(rank).collect();
    ranks.sort_unstable();
    ranks.into_iter().map(|(.., test)| test).collect()
}

/// The files whose loading runs any of the places, since the value of a variable is worked out then.
fn run_when_loaded(repo: &Repo, users: &Users<'_>, places: &[Place]) -> Vec<FileId> {
    let runs_at_load = |symbol: &SymbolId| {
        repo.source(symbol.file).is_some_and(|source| source.language.loads_imports())
    };
    let mut pending: Vec<SymbolId> =
        places.iter().filter_map(|it| it.symbol()).filter(runs_at_load).collect();
    let (mut seen, mut files): (FxHashSet<SymbolId>, _) =
        (pending.iter().copied().collect(), Vec::new());
    while let Some(symbol) = pending.pop() {
        let (definition, facts) = (repo.definition(symbol), repo.facts(symbol.file));
        if definition.kind.is_callable() {
            pending
                .extend(users.callers_of(symbol).into_iter().filter(|&caller| seen.insert(caller)));
        } else if matches!(definition.kind, Kind::Variable | Kind::Constant)
            && definition.parent.is_none()
            && facts.is_made_by_call(definition)
        {
            files.push(symbol.file);
        }
    }
    files
}

/// The top levels of all source in the packages that have one of the paths.
fn around_unknown(
    repo: &Repo,
    selector: &Selector<'_>,
    unknown: &[(String, Unknown)],
) -> Vec<Place> {
    let package_of = |path| {
        let mut folder = repo.package_folder(path);
        let has_tests =
            |folder| selector.tests.iter().any(|&it| paths::below(folder, repo.path(it)).is_some());
        // A package among the tests is data of theirs.
        while !folder.is_empty()
            && Role::of_path(&paths::child(folder, "_")) == Role::Test
            && !has_tests(folder)
        {
            folder = repo.package_folder(folder);
        }
        folder
    };
    let folders: FxHashSet<&str> =
        unknown.iter().map(|(path, _)| package_of(path.trim_end_matches('/'))).collect();
    let is_inside =
        |&file: &FileId| paths::ancestors(repo.path(file)).any(|it| folders.contains(it));
    repo.sources().map(|(file, _)| file).filter(is_inside).map(Place::top_of).collect()
}
