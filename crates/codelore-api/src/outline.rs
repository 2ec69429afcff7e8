//! The definitions of one file.

use codelore_context::lookup::Fit;
use codelore_lang::Kind;
use serde::Serialize;

use crate::files::source_named;
use crate::find::Describer;
use crate::{Codelore, Error, Snapshot, Symbol};

/// What a file defines.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Outline {
    /// From the root.
    pub path: String,
    /// How many lines it has.
    pub line_count: u32,
    /// In the order of the file, without what functions define for themselves.
    pub symbols: Vec<Symbol>,
    /// Why definitions may be missing, if the file could not be parsed whole.
    pub problem: Option<String>,
}

impl Codelore {
    /// Lists a file's definitions with their signatures. `file` is a path, or the end of one.
    pub fn outline(&self, file: &str) -> Result<Outline, Error> {
        self.with_snapshot(|snapshot| snapshot.outline(file))
    }
}

impl Snapshot {
    /// See [`Codelore::outline`].
    pub fn outline(&self, file: &str) -> Result<Outline, Error> {
        let repo = self.repo()?;
        let (file, _) = source_named(repo, file)?;
        let (facts, describer) = (repo.facts(file), Describer::new(repo, file)?);
        let mut symbols: Vec<_> =
            repo.symbols_of(file).filter(|(it, _)| !facts.is_local(it.definition)).collect();
        // The parts of a value or of an alias are in its signature.
        let is_listed = |kind: Kind| !kind.is_data() && kind != Kind::Alias;
        symbols.retain(|(_, it)| {
            it.kind.is_callable()
                || it.parent.is_none_or(|parent| is_listed(facts.definition(parent).kind))
        });
        symbols.sort_by_key(|(_, definition)| definition.span.start);
        let problem = facts.problems.first();
        Ok(Outline {
            path: repo.path(file).to_owned(),
            line_count: facts.line_count,
            symbols: symbols
                .into_iter()
                .map(|(symbol, _)| describer.symbol(symbol, Fit::Exact))
                .collect(),
            problem: problem.map(|it| {
                format!("line {}: {}", it.line, codelore_text::secrets::mask(&it.message))
            }),
        })
    }
}
