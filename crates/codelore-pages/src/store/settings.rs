//! The files that make `.lore/` ours: its format version, its filters and its ignore file.

use codelore_index::Filters;
use serde::{Deserialize, Serialize};

use super::{Change, Wiki, check_for_conflict};
use crate::{Error, lore};

const SETTINGS: &str = ".lore/codelore.json";
const IGNORE: &str = ".lore/.gitignore";
const IGNORED: &str = "/logs/\n/exports/\n*.lock\n*.tmp\n/db.sqlite*\n";
const ATTRIBUTES: &str = ".lore/.gitattributes";
/// Two branches may add rows at one spot of these tables. The next build takes out what is doubled.
const MERGED_BY_UNION: &str = "wiki/articles/http-endpoints*.md merge=union\nwiki/articles/settings-reference*.md merge=union\n";
const FORMAT: u64 = 2;

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Settings {
    format: u64,
    #[serde(default)]
    include: Vec<String>,
    #[serde(default)]
    exclude: Vec<String>,
    /// The filters that the pages were written with, while those above hide some of that code.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    written_with: Option<Filters>,
    /// Whether they were written in a sparse checkout.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    sparse: bool,
    /// Keys that a later version or a person added.
    #[serde(flatten)]
    others: serde_json::Map<String, serde_json::Value>,
}

/// How much of the code the pages were written from.
pub struct Coverage {
    pub filters: Filters,
    pub is_sparse: bool,
}

impl Wiki {
    pub fn coverage(&self) -> Result<Coverage, Error> {
        let Settings { include, exclude, written_with, sparse, .. } =
            self.settings()?.unwrap_or_default();
        Ok(Coverage {
            filters: written_with.unwrap_or(Filters { include, exclude }),
            is_sparse: sparse,
        })
    }

    /// The filters that the last build used.
    pub fn filters(&self) -> Result<Filters, Error> {
        let Settings { include, exclude, .. } = self.settings()?.unwrap_or_default();
        Ok(Filters { include, exclude })
    }

    /// The changes that give the folder its format version and its ignore file, if it lacks them.
    pub fn scaffold(&self) -> Result<Vec<Change>, Error> {
        self.settings_changes(&self.filters()?, self.coverage()?)
    }

    /// Fails if a later version wrote the folder.
    pub fn check_format(&self) -> Result<(), Error> {
        self.settings().map(drop)
    }

    /// The changes that give the folder its format version, its filters and its ignore file, and
    /// Lore's lines their sums.
    pub fn settings_changes(
        &self,
        filters: &Filters,
        coverage: Coverage,
    ) -> Result<Vec<Change>, Error> {
        let old = self.settings()?;
        let others = old.as_ref().map(|old| old.others.clone()).unwrap_or_default();
        let Filters { include, exclude } = filters.clone();
        let written_with = Some(coverage.filters).filter(|wider| wider != filters);
        let new = Settings {
            format: FORMAT,
            include,
            exclude,
            written_with,
            sparse: coverage.is_sparse,
            others,
        };
        let mut changes = lore::protect_lines(self)?;
        if old.as_ref() != Some(&new) {
            let text = serde_json::to_string_pretty(&new).unwrap_or_default() + "\n";
            changes.push(Change::write(SETTINGS, text));
        }
        if !self.is_taken(IGNORE) {
            changes.push(Change::write(IGNORE, IGNORED));
        }
        if !self.is_taken(ATTRIBUTES) {
            changes.push(Change::write(ATTRIBUTES, MERGED_BY_UNION));
        }
        Ok(changes)
    }

    fn settings(&self) -> Result<Option<Settings>, Error> {
        let Some(bytes) = self.read(SETTINGS)? else { return Ok(None) };
        let text = codelore_text::decode(bytes).ok_or(Error::Encoding { path: SETTINGS.into() })?;
        check_for_conflict(SETTINGS, &text)?;
        let invalid = |error: serde_json::Error| Error::Settings {
            path: SETTINGS.into(),
            cause: error.to_string(),
        };
        let value: serde_json::Value = serde_json::from_str(&text).map_err(invalid)?;
        match value["format"].as_u64() {
            Some(found) if found > FORMAT => Err(Error::NewerFormat { found, known: FORMAT }),
            _ => serde_json::from_str(&text).map(Some).map_err(invalid),
        }
    }
}
