//! What generation remembers. It lies beside the specs, so that the two are committed, merged and
//! deleted together.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use codelore_index::Repo;
use codelore_lang::paths;
use codelore_pages::drift::AnchorChecker;
use codelore_pages::store::{Change, check_for_conflict};
use codelore_pages::{Error, Wiki};
use serde::{Deserialize, Serialize};

use crate::Stage;

pub const RECORD: &str = "openspec/codelore.json";
const FORMAT: u64 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Record {
    format: u64,
    /// The files that no stage may see.
    pub(crate) held_out: Vec<String>,
    /// By stage: the files that it is done with.
    pub(crate) read: BTreeMap<String, BTreeSet<String>>,
    /// The specs that were generated. One that is listed but absent was deleted by a person.
    pub(crate) specs: BTreeSet<String>,
    /// The same for requirements, by their keys.
    pub(crate) written: BTreeSet<String>,
    /// The same for routes and stored entities, by the keys of their facts.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) covered: BTreeSet<String>,
    /// Keys that a later version or a person added.
    #[serde(flatten)]
    others: serde_json::Map<String, serde_json::Value>,
}

impl Record {
    pub(super) fn load(wiki: &Wiki) -> Result<Record, Error> {
        let Some(text) = wiki.read_text(RECORD)? else { return Ok(Record::default()) };
        check_for_conflict(RECORD, &text)?;
        let invalid = |error: serde_json::Error| Error::Settings {
            path: RECORD.into(),
            cause: error.to_string(),
        };
        let value: serde_json::Value = serde_json::from_str(&text).map_err(invalid)?;
        match value["format"].as_u64() {
            Some(found) if found > FORMAT => Err(Error::NewerFormat { found, known: FORMAT }),
            _ => serde_json::from_str(&text).map_err(invalid),
        }
    }

    /// Without this, a file that was read could be held out under its new path, and one that was
    /// held out could be read. Where no anchor proves a move, the one new file of that name is it.
    pub(super) fn follow_moves<'a>(
        &mut self,
        repo: &'a Repo,
        checker: impl FnOnce() -> AnchorChecker<'a>,
    ) {
        // Making one hashes all the cited code, which is wasted while every file is in its place.
        let checker = LazyCell::new(checker);
        let listed: BTreeSet<String> =
            self.read.values().flatten().chain(&self.held_out).cloned().collect();
        let by_name = |path: &str| {
            let mut namesakes = repo.sources().map(|it| repo.path(it.0)).filter(|other| {
                paths::file_name(other) == paths::file_name(path) && !listed.contains(*other)
            });
            namesakes.next().filter(|_| namesakes.next().is_none()).map(str::to_owned)
        };
        // A file that is out of sight has not moved.
        let follow = |path: &String| match repo.file_at(path).is_some()
            || repo.out_of_sight(path).is_some()
        {
            true => path.clone(),
            false => checker.destination(path).or_else(|| by_name(path)).unwrap_or(path.clone()),
        };
        self.held_out = self.held_out.iter().map(follow).collect();
        self.read.values_mut().for_each(|paths| *paths = paths.iter().map(follow).collect());
    }

    pub(crate) fn has_read(&self, stage: Stage, path: &str) -> bool {
        self.read.get(stage.name()).is_some_and(|paths| paths.contains(path))
    }

    pub(crate) fn has_run(&self, stage: Stage) -> bool {
        self.read.contains_key(stage.name())
    }

    pub(crate) fn note_read(&mut self, stage: Stage, path: &str) {
        self.read.entry(stage.name().to_owned()).or_default().insert(path.to_owned());
    }

    pub(super) fn change(&self) -> Change {
        let record = Record { format: FORMAT, ..self.clone() };
        Change::write(RECORD, serde_json::to_string_pretty(&record).unwrap_or_default() + "\n")
    }
}
