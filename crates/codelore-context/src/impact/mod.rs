//! What a change can affect, and which tests would show it.

mod changes;
mod past;

use std::cmp::Reverse;

use codelore_frameworks::Route;
use codelore_index::git::FileChange;
use codelore_index::{Repo, Role};
use codelore_lang::{FileId, Kind, PossibleCall, SymbolId, paths};
use rustc_hash::FxHashSet;

pub use changes::{ChangedFile, Status};

use crate::application::{ReachedEntity, Wiring};
use crate::cover::{Covered, files_of};
use crate::reach::{self, Place, Users, Visit, Walk};
use crate::{Entity, words};

pub struct Impact<'a> {
    /// The changed files and the affected ones, by depth and then importance.
    pub files: Vec<Covered>,
    /// Files with tests that reach the change, the nearest first.
    pub tests: Vec<FileId>,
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
) -> Result<Impact<'a>, codelore_index::Error> {
    spread(repo, importance, Walk::of(repo, entity), depth)
}

/// The impact of the differences between earlier versions of files and the tree as it is.
pub fn of_changes<'a>(
    repo: &'a Repo,
    importance: &[f64],
    changes: &[FileChange],
    depth: u32,
) -> Result<(Vec<ChangedFile>, Impact<'a>), codelore_index::Error> {
    let compared = changes::compare(repo, changes)?;
    let mut walk = Walk::starting_at(compared.iter().flat_map(|it| it.places.iter().copied()));
    for (place, line) in past::users_of_what_is_gone(repo, &compared) {
        walk.add(Visit { depth: 1, line, ..Visit::start(place) });
    }
    let mut impact = spread(repo, importance, walk, depth)?;
    // A file in which only comments or imports changed is still one of the changed files.
    let changed = compared.iter().filter_map(|it| repo.file_at(&it.summary.path));
    let untouched = Walk::starting_at(changed.map(Place::top_of));
    for target in files_of(repo, &untouched, true) {
        match impact.files.iter_mut().find(|it| it.file == target.file) {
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
    repo: &'a Repo,
    importance: &[f64],
    mut walk: Walk,
    depth: u32,
) -> Result<Impact<'a>, codelore_index::Error> {
    let wiring = Wiring::new(repo)?;
    let users = Users::new(repo, &wiring);
    walk.run(depth, |visit| users.affected_by(visit));
    let mut files = files_of(repo, &walk, true);
    let importance = |file| repo.node_of(file).map_or(0.0, |node| importance[node as usize]);
    files.sort_by_key(|it| (it.depth, Reverse((importance(it.file) * 1e6) as u64)));

    let methods = |are_changed: bool| -> FxHashSet<&str> {
        let visits = walk
            .visits
            .iter()
            .filter(|visit| (visit.depth == 0) == are_changed && visit.lines.is_none());
        let symbols = visits.filter_map(|visit| visit.place.symbol());
        let is_method = |&it: &SymbolId| {
            repo.definition(it).kind == Kind::Method && !reach::is_called_implicitly(repo, it)
        };
        symbols.filter(is_method).map(|symbol| repo.name(symbol)).collect()
    };
    let (changed, affected) = (methods(true), methods(false));
    let family = |file| repo.source(file).map(|source| source.language.family());
    let families: Vec<_> =
        files.iter().take_while(|it| it.depth == 0).map(|it| family(it.file)).collect();
    let (mut possible_calls, mut further_possible_calls) = (Vec::new(), 0);
    for (file, _) in repo.sources().filter(|&(file, _)| families.contains(&family(file))) {
        for &call in &repo.uses(file).possible_calls {
            let name = repo.facts(file).name(call.name);
            if changed.contains(name) {
                possible_calls.push((file, call));
            } else {
                further_possible_calls += usize::from(affected.contains(name));
            }
        }
    }
    possible_calls.sort_by_key(|&(file, _)| Reverse((importance(file) * 1e6) as u64));
    let routes = wiring.routes_reached(&walk);
    Ok(Impact {
        tests: tests_among(repo, &walk, &files),
        files,
        possible_calls,
        further_possible_calls,
        entities: wiring.entities_reached(&walk, &routes),
        routes,
    })
}

/// The nearest first, and among those the ones that are named for a changed file.
fn tests_among(repo: &Repo, walk: &Walk, files: &[Covered]) -> Vec<FileId> {
    let name_words =
        |file| words::normalized(paths::stem(repo.path(file))).filter(|word| word != "test");
    let changed: FxHashSet<String> =
        files.iter().take_while(|it| it.depth == 0).flat_map(|it| name_words(it.file)).collect();
    let mut tests = Vec::new();
    // Its fixtures count as test code, but pytest runs nothing in it.
    let is_conftest = |file| paths::file_name(repo.path(file)) == "conftest.py";
    for (file, visits) in walk.by_file().into_iter().filter(|&(file, _)| !is_conftest(file)) {
        let is_test_file = holds_tests(repo, file);
        let is_test = |visit: &&Visit| {
            is_test_file || visit.place.symbol().is_some_and(|it| repo.definition(it).is_test)
        };
        let reaching: Vec<&Visit> =
            visits.iter().map(|&index| &walk.visits[index]).filter(is_test).collect();
        if let Some(nearest) = reaching.first() {
            let is_namesake = name_words(file).any(|word| changed.contains(&word));
            tests.push((nearest.depth, !is_namesake, Reverse(reaching.len()), file));
        }
    }
    tests.sort_unstable();
    tests.into_iter().map(|(.., file)| file).collect()
}

/// Whether a file is one that a test runner runs, and not a helper or a fixture of such files.
pub fn holds_tests(repo: &Repo, file: FileId) -> bool {
    let facts = repo.facts(file);
    let is_named = words::normalized(paths::stem(repo.path(file)))
        .any(|word| matches!(&*word, "test" | "spec"));
    // JavaScript's tests are calls at the top level, and define nothing.
    let is_script = repo.source(file).is_some_and(|it| it.language.runs_imports())
        && repo.node_of(file).is_some_and(|node| repo.graph().in_degree(node) == 0)
        && repo
            .uses(file)
            .uses
            .iter()
            .any(|it| it.from.is_none() && it.relation == codelore_lang::Relation::Calls);
    repo.role(file) == Some(Role::Test)
        && (is_named || is_script || facts.definitions.iter().any(|it| it.is_test))
}
