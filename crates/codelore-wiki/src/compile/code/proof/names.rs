//! Names that exist nowhere.

use codelore_index::Role;
use codelore_lang::{FileId, SymbolId, paths};
use codelore_pages::anchor::{Anchor, Basis};
use rayon::prelude::*;

use super::sentence::{Sentence, path_of};
use super::{Proof, mentions};

impl Proof<'_> {
    /// Checks the names in a text, and gives the definition of each that means just one.
    pub fn check_names(&self, text: &str) -> Result<Vec<SymbolId>, String> {
        let sentence = Sentence::new(text);
        let mut named = Vec::new();
        for (at, span) in sentence.spans().filter(|(_, span)| !self.is_path(span)) {
            if !sentence.is_denied(at) && !sentence.is_example(at) {
                let is_in_example = |name: &&str| {
                    sentence
                        .spans()
                        .any(|(_, other)| path_of(other).is_none() && other.contains(name))
                };
                let mut claimed = claimed_names(span).into_iter();
                let is_plain = path_of(span).is_some();
                if let Some(name) =
                    claimed.find(|it| !(is_plain && is_in_example(it) || self.exists(it)))
                {
                    return Err(format!("the code has no `{name}`"));
                }
                self.check_member(&sentence, at, span)?;
            }
            named.extend(self.meaning(span));
        }
        let words = (0..sentence.tokens.len()).filter_map(|at| sentence.word(at));
        for word in words.flat_map(identifiers).filter(|it| is_code_in_prose(it)) {
            if !self.exists(word) {
                return Err(format!("the code has no `{word}`"));
            }
            named.extend(self.meaning(word));
        }
        Ok(named)
    }

    /// What is said of a field or a constant is mostly its type or its value.
    pub fn anchor_of_mention(&self, symbol: SymbolId) -> Option<Anchor> {
        let code = self.exhibit.code;
        match self.kind(symbol).is_data() {
            true => code.anchor(symbol),
            false => Some(code.target(symbol).anchor(Basis::Presence)),
        }
    }

    /// The one definition of that name that was shown or that the shown code uses or, if that does
    /// not have the name at all, that the repository has.
    pub(super) fn meaning(&self, name: &str) -> Option<SymbolId> {
        let code = self.exhibit.code;
        let is_shown = self.shown_names.contains(name);
        let is_used = |symbol: SymbolId| {
            self.exhibit.symbols.iter().any(|user| code.used_in(user.symbol).any(|it| it == symbol))
        };
        let mut meanings = self.meanings(name).into_iter().filter(|&it| !is_shown || is_used(it));
        let shown = self.exhibit.find(name.split('(').next().unwrap_or_default());
        shown.map(|it| it.symbol).or_else(|| meanings.next().filter(|_| meanings.next().is_none()))
    }

    /// A changelog keeps names that are gone, so prose is not searched.
    fn exists(&self, name: &str) -> bool {
        let (code, repo) = (self.exhibit.code, self.exhibit.code.repo);
        let is_built_in = |file: FileId| {
            let customs = repo.source(file).map(|source| source.language.customs());
            customs.is_some_and(|it| {
                it.built_in_names.split_whitespace().any(|it| it == name) || (it.is_standard)(name)
            })
        };
        let is_written = || {
            let files = repo.files().filter(|(file, it)| {
                let is_prose = matches!(
                    paths::extension(&it.path),
                    Some("md" | "mdx" | "rst" | "txt" | "adoc") | None
                );
                !self.withheld.contains(file)
                    && repo.role(*file).map_or(!is_prose && !it.path.starts_with(".lore/"), |it| {
                        it != Role::Vendored
                    })
            });
            let has_it =
                |file| repo.text(file).is_ok_and(|it| it.is_some_and(|it| mentions(&it, name)));
            Vec::from_iter(files.map(|(file, _)| file)).into_par_iter().any(has_it)
        };
        self.shown_names.contains(name)
            || !code.named(name).is_empty()
            || self.documents.iter().any(|(_, passages)| mentions(passages, name))
            || self.exhibit.symbols.iter().any(|it| is_built_in(it.symbol.file))
            || repo.application().is_ok_and(|it| it.settings.iter().any(|it| it.name == name))
            || is_written()
    }

    fn is_path(&self, span: &str) -> bool {
        let (repo, end) = (self.exhibit.code.repo, span.trim_end_matches('/'));
        let ends_so = |path: &str| {
            path.strip_suffix(end).is_some_and(|it| it.is_empty() || it.ends_with('/'))
        };
        span.contains(['/', '.'])
            && (repo.files_in(end).next().is_some() || repo.files().any(|it| ends_so(&it.1.path)))
    }
}

/// The names that a piece of code says exist. `page.html`, `a.b.c` and `SIZE=25` may be anyone's.
fn claimed_names(span: &str) -> Vec<&str> {
    match path_of(span).as_deref() {
        Some(&[only]) => vec![only],
        Some(parts)
            if parts.iter().any(|it| it.contains(char::is_uppercase)) || span.ends_with(')') =>
        {
            parts.to_vec()
        }
        Some(parts) => parts.iter().copied().filter(|it| looks_like_code(it)).collect(),
        None => identifiers(span)
            .filter(|it| looks_like_code(it) && span.contains(&format!("{it}(")))
            .collect(),
    }
}

/// `add_tax`, `addTax` and `TaxService` are, but not `PostgreSQL`, `GitHub` or `macOS`.
fn is_code_in_prose(word: &str) -> bool {
    const ROLES: &str = "Service Manager Handler Controller Factory Repository Provider Dispatcher Helper Builder Registry Resolver";
    let is_camel = word.len() > 4
        && word.bytes().take(2).all(|it| it.is_ascii_lowercase())
        && word.ends_with(char::is_lowercase);
    looks_like_code(word)
        && (word.contains('_') || is_camel || ROLES.split(' ').any(|role| word.ends_with(role)))
}

pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|it: char| !it.is_alphanumeric() && it != '_');
    words.filter(|word| word.starts_with(|it: char| !it.is_numeric()))
}

/// Such as `add_tax` and `TaxRate`.
pub fn looks_like_code(word: &str) -> bool {
    word.trim_matches('_').contains('_')
        || word
            .as_bytes()
            .windows(2)
            .any(|it| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase())
}
