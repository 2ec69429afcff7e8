//! `.lore/project.toml`, in which a team says what it wants.

use std::collections::BTreeMap;

use codelore_lang::LineIndex;
use codelore_pages::Wiki;
use serde::Deserialize;
use toml::Spanned;

use crate::error::from_wiki;
use crate::{Error, ErrorKind};

pub(super) const PATH: &str = ".lore/project.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ProjectFile {
    pub(super) domains: BTreeMap<String, Side>,
    pub(super) forbid: Vec<Forbidden>,
    pub(super) layers: Vec<Layers>,
    pub(super) cycles: Cycles,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Forbidden {
    pub(super) from: Side,
    pub(super) to: Side,
    pub(super) reason: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Layers {
    /// From the top down.
    pub(super) order: Spanned<Vec<Side>>,
    pub(super) reason: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Cycles {
    pub(super) forbid: bool,
    pub(super) reason: Option<String>,
}

/// Patterns or names of domains, with where they stand in the file.
pub(super) type Side = Spanned<Names>;

#[derive(Deserialize)]
#[serde(untagged, expecting = "a pattern or a domain's name in quotes, or a list of them")]
pub(super) enum Names {
    One(String),
    Several(Vec<String>),
}

impl Names {
    pub(super) fn all(&self) -> &[String] {
        match self {
            Names::One(only) => std::slice::from_ref(only),
            Names::Several(all) => all,
        }
    }
}

/// The file, and where its lines start.
pub(super) fn read(wiki: &Wiki) -> Result<(ProjectFile, LineIndex), Error> {
    let text = wiki.read_text(PATH).map_err(from_wiki)?.unwrap_or_default();
    codelore_pages::store::check_for_conflict(PATH, &text).map_err(from_wiki)?;
    let lines = LineIndex::new(&text);
    match toml::from_str(&text) {
        Ok(file) => Ok((file, lines)),
        Err(error) => {
            let line = lines.line_of(error.span().map_or(0, |span| span.start as u32));
            let hint = "a rule is `[[forbid]]` with `from` and `to`, `[[layers]]` with `order`, or `[cycles]` with `forbid = true`";
            Err(invalid(line, error.message().trim_end(), hint))
        }
    }
}

pub(super) fn invalid(line: u32, cause: &str, hint: impl Into<String>) -> Error {
    Error::new(ErrorKind::Wiki, format!("{PATH}:{line}: {cause}"), hint)
}
