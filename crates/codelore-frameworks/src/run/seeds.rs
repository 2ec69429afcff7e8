//! The files in which a run starts: those that use something that a rule watches.

use codelore_facts::{Binder, Facts, FileId, Space, Takes, Term};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::watch::{Interest, Watch, below, plain_path};
use crate::codebase::Codebase;

/// What names alone can tell, with no binder.
pub(super) struct Candidates<'a> {
    watches: &'a [Watch],
    last_names: FxHashSet<&'a str>,
    /// Each with whether it is sure to be a seed.
    files: Vec<(FileId, bool)>,
}

impl<'a> Candidates<'a> {
    pub(super) fn new(codebase: Codebase<'a>, files: &[FileId], watches: &'a [Watch]) -> Self {
        let paths: Vec<&str> =
            watches.iter().flat_map(Watch::paths).map(|path| path.trim_end_matches("()")).collect();
        let last_name = |path: &&'static str| path.rsplit(['.', '/']).next().unwrap_or(path);
        let mut last_names: FxHashSet<&str> = paths.iter().map(last_name).collect();
        // A module of the project may hand one on under another name.
        let renamed = |&file: &FileId| {
            let facts = codebase.project.facts(file);
            let taken = facts.imports.iter().filter(|import| {
                matches!(import.takes, Takes::Name(name) if last_names.contains(facts.name(name)))
            });
            taken.filter_map(|import| Some(facts.name(import.local?)))
        };
        let aliases: Vec<&str> = files.iter().flat_map(renamed).collect();
        last_names.extend(aliases);
        let judge = |&file: &FileId| {
            let (path, facts) = (codebase.project.path(file), codebase.project.facts(file));
            let imports_one = || {
                let specifiers = facts.imports.iter().map(|import| facts.name(import.specifier));
                let mut specifiers = specifiers.map(plain_path);
                specifiers.any(|specifier| paths.iter().any(|top| below(top, &specifier).is_some()))
            };
            let is_test = codebase.purpose(file) == crate::codebase::Purpose::Test;
            let has_name = |watch: &Watch| {
                !watch.in_tests.is_empty()
                    && facts.names().any(|name| watch.in_tests.contains(&name))
            };
            let is_sure =
                watches.iter().any(|watch| (watch.has_file)(path) || is_test && has_name(watch))
                    || !codebase.imports[file.index()].external.is_empty() && imports_one();
            (is_sure || facts.names().any(|name| last_names.contains(unqualified(name))))
                .then_some((file, is_sure))
        };
        let files = files.par_iter().filter_map(judge).collect();
        Candidates { watches, last_names, files }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub(super) fn confirm(&self, binder: &Binder<'_>) -> Vec<FileId> {
        let seeds =
            self.files.iter().filter(|&&(file, is_sure)| is_sure || self.uses_one(binder, file));
        seeds.map(|&(file, _)| file).collect()
    }

    fn uses_one(&self, binder: &Binder<'_>, file: FileId) -> bool {
        let facts = binder.project().facts(file);
        facts.indexed_terms().any(|(index, term)| {
            last_name(facts, term).is_some_and(|name| self.last_names.contains(name))
                && paths_of(binder, file, index)
                    .iter()
                    .chain(&through_wildcards(binder, self.watches, file, index))
                    .any(|path| Interest::of(self.watches, path).is_watched)
        })
    }
}

/// Whether any file imports from one of [`Watch::packages`].
pub(super) fn imports_package(codebase: Codebase<'_>, files: &[FileId], watches: &[Watch]) -> bool {
    let mut imported = files.iter().flat_map(|file| &codebase.imports[file.index()].external);
    let packages: Vec<&str> = watches.iter().flat_map(|watch| watch.packages).copied().collect();
    !packages.is_empty()
        && imported.any(|path| packages.iter().any(|top| below(top, path).is_some()))
}

/// PHP can write a whole path as one name.
fn unqualified(name: &str) -> &str {
    name.rsplit_once('\\').map_or(name, |it| it.1)
}

fn last_name(facts: &Facts, term: Term) -> Option<&str> {
    match term {
        Term::Name { name, .. } | Term::Member { name, .. } => Some(unqualified(facts.name(name))),
        Term::Import { import, .. } => match facts.import(import).takes {
            Takes::Name(name) => Some(facts.name(name)),
            _ => None,
        },
        _ => None,
    }
}

/// The paths from outside that a term may stand for. A built-in has its name as its path.
fn paths_of(binder: &Binder<'_>, file: FileId, term: codelore_facts::TermIndex) -> Vec<String> {
    let (facts, found) = (binder.project().facts(file), binder.evaluate(file, term));
    let paths: Vec<String> =
        found.values.iter().filter_map(|&value| outside_path(binder, value)).collect();
    match facts.term(term) {
        _ if !paths.is_empty() || found.symbols().next().is_some() => paths,
        Term::Name { name, .. } => vec![facts.name(name).to_owned()],
        Term::Member { of, name, .. } if matches!(facts.term(of), Term::Name { .. }) => {
            let owners = paths_of(binder, file, of).into_iter();
            owners.map(|owner| format!("{owner}.{}", facts.name(name))).collect()
        }
        _ => paths,
    }
}

/// The watched paths that a term may have, if nothing declares its first name and a wildcard import
/// may bring that. The watch must spell the name out, as a wildcard could otherwise claim any.
pub(super) fn through_wildcards(
    binder: &Binder<'_>,
    watches: &[Watch],
    file: FileId,
    mut term: codelore_facts::TermIndex,
) -> Vec<String> {
    let (facts, mut names) = (binder.project().facts(file), Vec::new());
    let (name, sources) = loop {
        term = match facts.term(term) {
            Term::Specialized { of, .. } => of,
            Term::Member { of, name, space: Space::Type | Space::Value | Space::Macro } => {
                names.push(facts.name(name));
                of
            }
            Term::Name { name, space, scope } => {
                break (facts.name(name), binder.outside_wildcards(file, scope, space));
            }
            _ => return Vec::new(),
        }
    };
    let is_free = |&value: &codelore_facts::Value| {
        matches!(value, codelore_facts::Value::Unknown | codelore_facts::Value::External)
            || binder.path_of(value).is_some_and(|path| *path == *name)
    };
    if sources.is_empty() || !binder.evaluate(file, term).values.iter().all(is_free) {
        return Vec::new();
    }
    let rest = [name].into_iter().chain(names.into_iter().rev()).collect::<Vec<_>>().join(".");
    let watched = sources.into_iter().filter_map(|source| {
        let (path, mut tops) = (format!("{source}.{rest}"), watches.iter().flat_map(Watch::paths));
        tops.any(|top| top.len() > source.len() && below(top, &path).is_some()).then_some(path)
    });
    crate::findings::sorted(watched.collect())
}

/// An item of the stubs has its name there as its path.
pub(super) fn outside_path(binder: &Binder<'_>, value: codelore_facts::Value) -> Option<String> {
    match value.symbol().filter(|symbol| symbol.file.is_stub()) {
        Some(item) => Some(binder.project().facts(item.file).qualified_name(item.definition)),
        None => binder.path_of(value).map(|path| plain_path(&path)),
    }
}
