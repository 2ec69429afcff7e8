//! Who relied on what a change has taken away.
//!
//! In the tree as it is, those names lead nowhere. So the question is put to the tree as it was, and
//! the answer is as exact as any other.

use std::sync::OnceLock;

use codelore_frameworks::{Entity, Field};
use codelore_index::git::FileChange;
use codelore_index::{Error, Repo};
use codelore_lang::{DefinitionIndex, FileId, SymbolId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::Compared;
use crate::application::Wiring;
use crate::reach::{Place, Users, Visit};
use crate::selection::Selector;

/// The earlier state of a diff, which is linked when it is first needed.
pub struct Past<'a> {
    now: &'a Repo,
    pub changes: &'a [FileChange],
    repo: OnceLock<Repo>,
}

impl<'a> Past<'a> {
    pub fn new(now: &'a Repo, changes: &'a [FileChange]) -> Past<'a> {
        Past { now, changes, repo: OnceLock::new() }
    }

    pub fn repo(&self) -> &Repo {
        self.repo.get_or_init(|| self.now.with_old_versions(self.changes))
    }
}

/// All of it is in the present tree.
#[derive(Default)]
pub(super) struct Loss {
    /// Each with the line of its use.
    pub(super) users: Vec<(Place, u32)>,
    pub(super) tests: Vec<FileId>,
}

pub(super) fn loss(repo: &Repo, past: &Past<'_>, compared: &[Compared]) -> Result<Loss, Error> {
    let olds = || compared.iter().filter_map(|it| it.old.as_ref());
    let is_file_gone = |path: &str| repo.file_at(path).is_none();
    if olds().all(|old| old.gone.is_empty() && old.remarked.is_empty() && !is_file_gone(&old.path))
    {
        return Ok(Loss::default());
    }
    let earlier = past.repo();
    let (mut gone, mut remarked) = (Vec::new(), Vec::new());
    for (file, old) in olds().filter_map(|old| Some((earlier.file_at(&old.path)?, old))) {
        let place = |&definition: &DefinitionIndex| Place::from(SymbolId { file, definition });
        let is_there =
            |it: &&DefinitionIndex| (it.0 as usize) < earlier.facts(file).definitions.len();
        gone.extend(old.gone.iter().filter(is_there).map(place));
        gone.extend(is_file_gone(&old.path).then(|| Place::top_of(file)));
        remarked.extend(old.remarked.iter().filter(is_there).map(place));
    }
    let wiring = Wiring::new(earlier)?;
    let (users, mut today) =
        (Users::new(earlier, &wiring), Today { repo, earlier, ids: FxHashMap::default() });
    let used_at = gone.iter().flat_map(|&place| users.affected_by(Visit::start(place)));
    let mut users: Vec<_> =
        used_at.filter_map(|(place, line)| Some((today.place(place)?, line))).collect();
    users.sort_by_key(|(place, _)| place.definition.is_none());
    // A file that imports a name which is gone no longer loads.
    let importers = users.iter().filter(|(place, _)| place.definition.is_none());
    let importers = importers.filter_map(|(place, _)| earlier.file_at(repo.path(place.file)));
    let ends: Vec<Place> =
        gone.into_iter().chain(remarked).chain(importers.map(Place::top_of)).collect();
    let tests = Selector::new(&wiring)?.tests_reaching(&ends).into_iter();
    Ok(Loss {
        users,
        tests: tests.filter_map(|(test, _)| repo.file_at(earlier.path(test))).collect(),
    })
}

/// Finds the places of the earlier tree in the present one.
struct Today<'a> {
    repo: &'a Repo,
    earlier: &'a Repo,
    ids: FxHashMap<FileId, FxHashMap<String, DefinitionIndex>>,
}

impl Today<'_> {
    fn place(&mut self, old: Place) -> Option<Place> {
        let file = self.repo.file_at(self.earlier.path(old.file))?;
        let Some(definition) = old.definition else { return Some(Place::top_of(file)) };
        let facts = self.repo.facts(file);
        let all = || {
            facts.indexed_definitions().map(|(index, _)| (facts.local_id(index), index)).collect()
        };
        let same = self
            .ids
            .entry(file)
            .or_insert_with(all)
            .get(&self.earlier.facts(old.file).local_id(definition));
        Some(Place { file, definition: Some(*same?) })
    }
}

/// The names of the tables that only a schema's file declares, and whose columns are as they were.
pub(super) fn unchanged_tables<'a>(
    repo: &'a Repo,
    past: &Past<'_>,
) -> Result<FxHashSet<&'a str>, Error> {
    let changed: FxHashSet<FileId> =
        past.changes.iter().filter_map(|it| repo.file_at(&it.path)).collect();
    let tables =
        repo.application()?.entities.iter().filter(|it| repo.source(it.place.file).is_none());
    let is_touched = |table: &&Entity| {
        table
            .fields
            .iter()
            .map(|it| it.place)
            .chain([table.place])
            .any(|it| changed.contains(&it.file))
    };
    let touched: Vec<&Entity> = tables.filter(is_touched).collect();
    if touched.is_empty() {
        return Ok(FxHashSet::default());
    }
    let old: FxHashMap<&str, &Entity> =
        past.repo().application()?.entities.iter().map(|it| (&*it.name, it)).collect();
    let shape = |table: &Entity| {
        let fields = table.fields.iter().map(|it| Field { place: touched[0].place, ..it.clone() });
        (fields.collect::<Vec<_>>(), table.relations.clone(), table.table.clone())
    };
    let same =
        touched.iter().filter(|&&it| old.get(&*it.name).is_some_and(|old| shape(old) == shape(it)));
    Ok(same.map(|table| table.name.as_str()).collect())
}
