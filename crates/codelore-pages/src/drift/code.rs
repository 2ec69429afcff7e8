//! The code as it is now: its text, and what a target names.

use std::sync::OnceLock;

use codelore_index::Repo;
use codelore_lang::{CanonicalFile, FileId, Import, Kind, Outline, SymbolId, paths};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::facts::{self, Facts};
use crate::Error;
use crate::anchor::{Anchor, HashVersion, HashedPart, Target};

/// Reads each file once, and only when it is needed.
pub struct CurrentCode<'a> {
    pub repo: &'a Repo,
    texts: Vec<OnceLock<Option<String>>>,
    /// By file: each outline, and the whole.
    parsed: Vec<[OnceLock<Box<CanonicalFile>>; 3]>,
    /// By the hash of a name, since a borrowed key would pin the lifetime.
    by_name: OnceLock<FxHashMap<u64, Vec<SymbolId>>>,
    facts: OnceLock<Facts>,
    changed_file: OnceLock<String>,
}

impl<'a> CurrentCode<'a> {
    pub fn new(repo: &'a Repo) -> CurrentCode<'a> {
        let file_count = repo.all_files().last().map_or(0, |(last, _)| last.index() + 1);
        let texts = (0..file_count).map(|_| OnceLock::new()).collect();
        let parsed = (0..file_count).map(|_| Default::default()).collect();
        let (by_name, facts, changed_file) = Default::default();
        CurrentCode { repo, texts, parsed, by_name, facts, changed_file }
    }

    /// A file's text. If it has changed since it was indexed there is none, and
    /// [`CurrentCode::check_is_unchanged`] fails.
    pub fn text(&self, file: FileId) -> Option<&str> {
        let note = |_| self.changed_file.set(self.repo.path(file).to_owned());
        let read = || self.repo.text(file).map_err(note).ok().flatten();
        self.texts.get(file.index())?.get_or_init(read).as_deref()
    }

    /// There are none if a file changed while they were worked out.
    pub(super) fn facts(&self) -> Option<&Facts> {
        // The application is worked out on all threads, so none may wait for it inside the cell.
        if self.facts.get().is_none() {
            match self.repo.application() {
                Ok(application) => _ = self.facts.set(facts::all(self.repo, application)),
                Err(codelore_index::Error::Changed { path }) => _ = self.changed_file.set(path),
                Err(_) => {}
            }
        }
        self.facts.get()
    }

    pub fn check_is_unchanged(&self) -> Result<(), Error> {
        let changed =
            |path: &String| Err(codelore_index::Error::Changed { path: path.clone() }.into());
        self.changed_file.get().map_or(Ok(()), changed)
    }

    pub fn target(&self, symbol: SymbolId) -> Target {
        let local_id = self.repo.facts(symbol.file).local_id(symbol.definition);
        Target { path: self.repo.path(symbol.file).to_owned(), symbol: Some(local_id) }
    }

    /// The anchor for a statement about what a symbol does. One about a class rests only on its
    /// signature and doc comment, or a change to any method would make it stale.
    pub fn anchor(&self, symbol: SymbolId) -> Option<Anchor> {
        let has_code = self.repo.symbols_of(symbol.file).any(|(_, member)| {
            member.parent == Some(symbol.definition)
                && member.kind.is_callable()
                && member.body.is_some()
        });
        let is_container = has_code && !self.repo.definition(symbol).kind.is_callable();
        let part = if is_container { HashedPart::Signature } else { HashedPart::Body };
        self.anchor_on(symbol, part)
    }

    pub fn anchor_on(&self, symbol: SymbolId, part: HashedPart) -> Option<Anchor> {
        Some(
            self.target(symbol)
                .hashed(part, self.hash_of_symbol(symbol, part, HashVersion::NEWEST)?.value),
        )
    }

    /// The anchor for a statement about what a file does outside its functions and types.
    pub fn anchor_on_top_level(&self, file: FileId) -> Option<Anchor> {
        let hash = self.parsed(file, None)?.of_top_level(self.repo.facts(file))?;
        Some(Target::file(self.repo.path(file)).hashed(HashedPart::TopLevel, hash))
    }

    /// What a definition uses, itself or through its members.
    pub fn used_in(&self, user: SymbolId) -> impl Iterator<Item = SymbolId> {
        let facts = self.repo.facts(user.file);
        let is_inside = move |from| facts.ancestry(from).any(|outer| outer == user.definition);
        let uses = self.repo.uses(user.file).uses.iter();
        uses.filter(move |usage| usage.from.is_some_and(is_inside)).map(|usage| usage.to)
    }

    /// Every definition with this bare name.
    pub fn named(&self, name: &str) -> &[SymbolId] {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name: FxHashMap<u64, Vec<SymbolId>> = FxHashMap::default();
            for (symbol, _) in self.repo.sources().flat_map(|(file, _)| self.repo.symbols_of(file))
            {
                by_name.entry(xxh3_64(self.repo.name(symbol).as_bytes())).or_default().push(symbol);
            }
            by_name
        });
        by_name.get(&xxh3_64(name.as_bytes())).map_or(&[], |symbols| symbols)
    }

    /// The definitions that differ from a local id by their tag at most. The exact one is first.
    pub(super) fn overloads(&self, file: FileId, local_id: &str) -> Vec<SymbolId> {
        let (repo, name) = (self.repo, untagged(local_id));
        let symbols = repo.symbols_of(file).map(|(symbol, _)| symbol);
        let mut overloads: Vec<SymbolId> = symbols
            .filter(|&symbol| {
                name.contains(repo.name(symbol)) && repo.qualified_name(symbol) == name
            })
            .collect();
        overloads
            .sort_by_cached_key(|symbol| repo.facts(file).local_id(symbol.definition) != local_id);
        overloads
    }

    /// The later overload that takes a definition's place, in a language that runs from the top.
    pub(super) fn replacement(&self, symbol: SymbolId, overloads: &[SymbolId]) -> Option<SymbolId> {
        let kind = self.repo.definition(symbol).kind;
        let can_be_replaced = (kind.is_callable() || kind == Kind::Class)
            && self.repo.source(symbol.file)?.language.runs_imports();
        let later = overloads
            .iter()
            .copied()
            .filter(|&overload| overload > symbol && self.repo.definition(overload).kind == kind);
        later.max().filter(|_| can_be_replaced)
    }

    /// A source file, or an outline of it, in the form that its hashes are taken from.
    pub(super) fn parsed(&self, file: FileId, outline: Option<Outline>) -> Option<&CanonicalFile> {
        let (language, text) = (self.repo.source(file)?.language, self.text(file)?);
        let (path, facts) = (self.repo.path(file), self.repo.facts(file));
        let parse = || match outline {
            Some(depth) => Box::new(language.canonical_signatures(path, text, facts, depth)),
            None => Box::new(language.canonical(path, text)),
        };
        Some(
            self.parsed.get(file.index())?[outline.map_or(2, |depth| depth as usize)]
                .get_or_init(parse),
        )
    }

    /// Whether a file imports a package. It still does if the name now leads into the repository,
    /// as it does once codelore has learnt to read the alias or the workspace that declares it.
    pub(super) fn imports(&self, file: FileId, package: &String) -> bool {
        let facts = self.repo.facts(file);
        let names_it = |import: &Import| {
            let rest =
                facts.name(import.specifier).trim_start_matches("jsr:").strip_prefix(package);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '@']))
        };
        self.repo.imports(file).external.contains(package) || facts.imports.iter().any(names_it)
    }

    /// Whether a file uses a symbol or one of its members.
    pub(super) fn uses(&self, user: FileId, symbol: SymbolId) -> bool {
        /// Owners named by broken code could form a loop.
        const MOST_OWNERS: usize = 16;
        let owners = |inner| std::iter::successors(Some(inner), |&symbol| self.repo.owner(symbol));
        self.repo
            .uses(user)
            .uses
            .iter()
            .any(|usage| owners(usage.to).take(MOST_OWNERS).any(|owner| owner == symbol))
    }

    /// Whether a file, or the part of it that a symbol is in, could not be read.
    pub(super) fn is_unreadable(&self, path: &str, symbol: Option<SymbolId>) -> bool {
        let is_skipped = self.repo.skipped().iter().any(|file| file.path == path);
        let problems =
            self.repo.file_at(path).map_or(&[][..], |file| &self.repo.facts(file).problems);
        let [first, last] =
            symbol.map_or([0, u32::MAX], |symbol| self.repo.definition(symbol).lines);
        let is_bad_manifest =
            self.repo.manifest_problems().iter().any(|problem| self.repo.path(problem.0) == path);
        // A parser often notices a mistake on the line after it.
        is_skipped
            || self.repo.file_at(path).is_none() && self.repo.out_of_sight(path).is_some()
            || is_bad_manifest
            || problems
                .iter()
                .any(|problem| (first..=last.saturating_add(1)).contains(&problem.line))
    }

    /// Whether there is such a file or folder.
    pub fn has_path(&self, path: &str) -> bool {
        self.repo.file_at(path).is_some()
            || self.repo.files_in(path.trim_end_matches('/')).next().is_some()
    }

    /// The definitions in other files of the same language that have this qualified name.
    pub(super) fn same_named(&self, path: &str, local_id: &str) -> Vec<SymbolId> {
        let name = untagged(local_id);
        let family =
            |path: &str| codelore_lang::Language::of(path).map(|language| language.family());
        let is_namesake = |&&symbol: &&SymbolId| {
            let other = self.repo.path(symbol.file);
            other != path
                && family(other) == family(path)
                && self.repo.definition(symbol).kind != Kind::Implementation
                && self.repo.qualified_name(symbol) == name
        };
        let mut found: Vec<SymbolId> =
            self.named(bare_name(local_id)).iter().filter(is_namesake).copied().collect();
        found.sort_by_key(|symbol| {
            paths::file_name(self.repo.path(symbol.file)) != paths::file_name(path)
        });
        found
    }
}

fn untagged(local_id: &str) -> &str {
    local_id.split('~').next().unwrap_or_default()
}

/// The last name in a local id.
pub(super) fn bare_name(local_id: &str) -> &str {
    untagged(local_id).rsplit('.').next().unwrap_or_default()
}
