//! Which documents of the repository are about which domain.

use codelore_context::domains::{DomainId, Domains};
use codelore_context::words;
use codelore_index::Repo;
use codelore_lang::{FileId, SymbolId, paths};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// How many of a domain's symbols are looked for.
const SYMBOLS_PER_DOMAIN: usize = 60;
/// These name everything in passing, or are not written for readers of the code.
const NO_DOCUMENTS: &[&str] = &[
    "changelog",
    "change",
    "release",
    "history",
    "new",
    "license",
    "licence",
    "notice",
    "author",
    "credit",
    "test",
    "testdata",
    "fixture",
    "snapshot",
    "template",
    "vendor",
    "requirement",
];

pub(super) struct Documents<'a> {
    /// By name: the domains that have such a symbol.
    owners: FxHashMap<&'a str, Vec<DomainId>>,
    /// By domain: the words of its name.
    names: Vec<Vec<String>>,
    /// By domain: documents with how much they are about it.
    pub(super) about: Vec<Vec<(FileId, f64)>>,
}

impl<'a> Documents<'a> {
    pub(super) fn new(
        repo: &'a Repo,
        domains: &Domains,
        symbols: &[Vec<(SymbolId, f64)>],
    ) -> Documents<'a> {
        let mut owners: FxHashMap<&str, Vec<DomainId>> = FxHashMap::default();
        for (domain, symbols) in symbols.iter().enumerate() {
            let things = symbols.iter().filter(|it| !repo.definition(it.0).kind.is_data());
            for &(symbol, _) in things.take(SYMBOLS_PER_DOMAIN) {
                owners.entry(repo.name(symbol)).or_default().push(domain);
            }
        }
        let names: Vec<Vec<String>> =
            domains.list.iter().map(|it| words::normalized(&it.name).collect()).collect();
        let documents: Vec<FileId> =
            repo.files().filter(|it| is_document(&it.1.path)).map(|it| it.0).collect();
        let mut all = Documents { owners, names, about: Vec::new() };
        let score = |&file: &FileId| {
            all.scores(repo.path(file), &repo.text(file).ok().flatten().unwrap_or_default())
        };
        let scores: Vec<Vec<f64>> = documents.par_iter().map(score).collect();
        let about = |domain: DomainId| {
            let scored =
                documents.iter().zip(&scores).map(|(&file, scores)| (file, scores[domain]));
            scored.filter(|&(_, score)| score >= 2.0).collect()
        };
        all.about = (0..all.names.len()).map(about).collect();
        all
    }

    /// By domain: how much a text with this path or title is about it.
    pub(super) fn scores(&self, label: &str, text: &str) -> Vec<f64> {
        let (mut scores, total) = mention_scores(text, &self.owners, self.names.len());
        let label: Vec<String> = words::normalized(label).collect();
        for (score, name) in scores.iter_mut().zip(&self.names) {
            let is_named = !name.is_empty() && name.iter().all(|word| label.contains(word));
            // A document that names every part's symbols is about none of them.
            *score *= (*score / total.max(1.0)) * if is_named { 2.5 } else { 1.0 };
        }
        scores
    }
}

fn is_document(path: &str) -> bool {
    let is_in_docs = || paths::parent(path).split('/').any(|part| matches!(part, "doc" | "docs"));
    let is_prose = match paths::extension(path) {
        Some("md" | "mdx" | "markdown" | "rst" | "adoc") => true,
        Some("txt") => is_in_docs(),
        _ => false,
    };
    let is_aside = |part: &str| {
        let is_about_something_else = |word: String| NO_DOCUMENTS.contains(&word.as_str());
        part.starts_with('.') || words::normalized(part).next().is_some_and(is_about_something_else)
    };
    is_prose && !path.split('/').any(is_aside)
}

/// How much a text names each domain's symbols, and how much it names any.
fn mention_scores(
    text: &str,
    owners: &FxHashMap<&str, Vec<DomainId>>,
    domain_count: usize,
) -> (Vec<f64>, f64) {
    let mut mentions: Vec<&str> =
        words::code_names(text).filter(|it| owners.contains_key(it)).collect();
    mentions.sort_unstable();
    let (mut scores, mut total) = (vec![0.0; domain_count], 0.0);
    for repeats in mentions.chunk_by(|a, b| a == b) {
        let weight = (repeats.len() as f64).ln_1p();
        total += weight;
        owners[repeats[0]].iter().for_each(|&domain| scores[domain] += weight);
    }
    (scores, total)
}
