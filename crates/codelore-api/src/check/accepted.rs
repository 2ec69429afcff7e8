//! `.lore/accepted.json`: the violations that a team lives with for now.

use std::collections::BTreeSet;

use codelore_pages::Wiki;
use codelore_pages::store::{Change, check_for_conflict};
use serde::{Deserialize, Serialize};

use super::{Rule, Violation};
use crate::error::from_wiki;
use crate::{Error, ErrorKind};

pub(super) const PATH: &str = ".lore/accepted.json";

/// It has no line, so that it outlasts edits.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) rule: Rule,
    pub(super) from: String,
    pub(super) to: String,
}

impl Entry {
    pub(super) fn of(violation: &Violation) -> Entry {
        Entry { rule: violation.rule, from: violation.from.clone(), to: violation.to.clone() }
    }
}

pub(super) fn read(wiki: &Wiki) -> Result<BTreeSet<Entry>, Error> {
    let Some(text) = wiki.read_text(PATH).map_err(from_wiki)? else { return Ok(BTreeSet::new()) };
    let hint = "mend it, or delete it and run `codelore check --accept`";
    let damaged = |cause: String| Error::new(ErrorKind::Wiki, cause, hint);
    check_for_conflict(PATH, &text).map_err(|error| damaged(error.to_string()))?;
    serde_json::from_str(&text).map_err(|error| damaged(format!("{PATH} is damaged: {error}")))
}

/// One entry on each line, so that branches merge.
pub(super) fn write(wiki: &Wiki, entries: &BTreeSet<Entry>) -> Result<(), Error> {
    let lines: Vec<String> =
        entries.iter().filter_map(|it| serde_json::to_string(it).ok()).collect();
    let change = match lines.is_empty() {
        true => Change::remove(PATH),
        false => Change::write(PATH, format!("[\n  {}\n]\n", lines.join(",\n  "))),
    };
    let lock = wiki.lock().map_err(from_wiki)?;
    let changes = [wiki.scaffold().map_err(from_wiki)?, vec![change]].concat();
    lock.apply(&changes).map_err(from_wiki)
}
