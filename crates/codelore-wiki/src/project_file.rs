//! `.lore/project.toml`, in which a team says what it wants.

use std::collections::BTreeMap;

use codelore_context::domains::DeclaredDomain;
use codelore_index::{Patterns, Repo};
use codelore_lang::{FileId, LineIndex};
use codelore_pages::{Error, Wiki};
use serde::Deserialize;
use toml::Spanned;

pub const PATH: &str = ".lore/project.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProjectFile {
    /// For whom prose is written, and what it should dwell on or skip.
    pub brief: Option<String>,
    /// That of new prose.
    pub language: Option<String>,
    pub domains: BTreeMap<String, Side>,
    pub forbid: Vec<Forbidden>,
    pub layers: Vec<Layers>,
    pub cycles: Cycles,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Forbidden {
    pub from: Side,
    pub to: Side,
    pub reason: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Layers {
    /// From the top down.
    pub order: Spanned<Vec<Side>>,
    pub reason: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cycles {
    pub forbid: bool,
    pub reason: Option<String>,
}

/// Patterns or names of domains, with where they stand in the file.
pub type Side = Spanned<Names>;

#[derive(Deserialize)]
#[serde(untagged, expecting = "a pattern or a domain's name in quotes, or a list of them")]
pub enum Names {
    One(String),
    Several(Vec<String>),
}

impl Names {
    pub fn all(&self) -> &[String] {
        match self {
            Names::One(only) => std::slice::from_ref(only),
            Names::Several(all) => all,
        }
    }
}

/// The file, and where its lines start.
pub fn read(wiki: &Wiki) -> Result<(ProjectFile, LineIndex), Error> {
    let text = wiki.read_text(PATH)?.unwrap_or_default();
    codelore_pages::store::check_for_conflict(PATH, &text)?;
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

/// The domains that the team has drawn. One that matches no file is left out, since its code may be
/// out of sight.
pub fn declared_domains(wiki: &Wiki, repo: &Repo) -> Result<Vec<DeclaredDomain>, Error> {
    let (file, lines) = read(wiki)?;
    let mut declared = Vec::new();
    for (name, patterns) in file.domains {
        let line = lines.line_of(patterns.span().start as u32);
        if name.trim().is_empty() {
            return Err(invalid(line, "a domain has no name", "give it one, such as `backend`"));
        }
        let files = matching(repo, patterns.get_ref().all(), line)?;
        let nodes: Vec<_> = files.into_iter().filter_map(|file| repo.node_of(file)).collect();
        declared.extend((!nodes.is_empty()).then_some((name, nodes)));
    }
    Ok(declared)
}

/// The source files that the patterns on a line match.
pub fn matching(repo: &Repo, patterns: &[String], line: u32) -> Result<Vec<FileId>, Error> {
    let hint = "write it as in .gitignore, such as `shop/` or `*.gen.ts`";
    let patterns =
        Patterns::new(patterns).map_err(|error| invalid(line, &error.to_string(), hint))?;
    Ok(repo.sources().map(|(file, _)| file).filter(|&it| patterns.matches(repo.path(it))).collect())
}

pub fn invalid(line: u32, cause: &str, hint: impl Into<String>) -> Error {
    Error::Project { cause: format!("{PATH}:{line}: {cause}"), hint: hint.into() }
}
