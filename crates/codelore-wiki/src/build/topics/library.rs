//! The page of what a library offers, with an example of its use.

use std::collections::BTreeMap;

use codelore_context::domains::DomainId;
use codelore_context::public_api::is_offered;
use codelore_context::readme_in;
use codelore_index::Role;
use codelore_lang::{FileId, Language, SymbolId, paths};
use codelore_pages::anchor::HashedPart;
use codelore_pages::markdown;
use codelore_pages::quote::{self, Block};
use codelore_text::secrets;

use super::{Gist, Project};
use crate::build::atlas::Atlas;
use crate::build::draft::{Cited, Draft, Quota, choose};
use crate::build::table::Row;

const ALL: Quota = Quota { most: 80, floor: 0.03 };
const OF_ONE_DOMAIN: usize = 14;
const METHODS: Quota = Quota { most: 4, floor: 0.2 };
const EXAMPLE_LINES: std::ops::RangeInclusive<usize> = 3..=50;
/// A library with no more than this is all on its domains' pages.
const FEWEST: usize = 4;

pub(super) fn write(draft: &mut Draft<'_>, project: &Project<'_>, _: Option<DomainId>) -> Gist {
    let atlas = draft.atlas;
    let top_of = |symbol: SymbolId| atlas.domains.ancestry(atlas.domain_of(symbol.file)?).last();
    let mut counts: BTreeMap<Option<DomainId>, i32> = BTreeMap::new();
    // Each further one of a domain counts for less, so that the page shows all sides.
    let damped = project.api.iter().filter_map(|&(symbol, weight)| {
        let rank = *counts.entry(top_of(symbol)).and_modify(|count| *count += 1).or_default();
        (rank < 2 * OF_ONE_DOMAIN as i32).then(|| (symbol, weight * 0.93_f64.powi(rank)))
    });
    let key = |symbol: SymbolId| {
        let domain = top_of(symbol).map_or("", |it| atlas.name(it));
        format!("row {domain} {}", atlas.repo.id(symbol))
    };
    let chosen = choose(ALL, damped, |&symbol| draft.had(&key(symbol)));
    if chosen.len() < FEWEST {
        return Gist::new();
    }
    draft.section("An example", |draft| {
        if let Some((file, block)) =
            from_documents(atlas, &chosen).or_else(|| from_code(draft, &chosen))
        {
            draft.add(
                "origin",
                Cited::plain("From ")
                    .then("", Some(draft.file_link(file)))
                    .then("", Some(Cited::plain(":"))),
            );
            draft.add("example", block);
        }
    });
    let mut by_domain: Vec<(Option<DomainId>, Vec<SymbolId>)> = Vec::new();
    for &symbol in &chosen {
        match by_domain.iter_mut().find(|(domain, _)| *domain == top_of(symbol)) {
            Some((_, symbols)) => symbols.push(symbol),
            None => by_domain.push((top_of(symbol), vec![symbol])),
        }
    }
    for (domain, symbols) in
        by_domain.into_iter().filter_map(|(domain, symbols)| Some((domain?, symbols)))
    {
        let row = |&symbol: &SymbolId| {
            let mut methods = atlas.methods_of(symbol);
            methods.retain(|it| is_offered(atlas.repo, it.0));
            let methods = Cited::joined(draft.mentions(&key(symbol), METHODS, &methods), ", ");
            let cells = vec![
                draft.signature(symbol),
                atlas.telling_doc(symbol).unwrap_or_default(),
                methods,
            ];
            Row { key: atlas.repo.id(symbol), cells }
        };
        let (rows, name) = (symbols.iter().map(row).collect(), atlas.name(domain));
        draft.section_as(
            &format!("in {name}"),
            &format!("## In {}", draft.domain_link(domain)),
            |draft| draft.table(name, &["Definition", "What it is", "Main methods"], rows),
        );
    }
    chosen
        .iter()
        .zip(2..)
        .take(OF_ONE_DOMAIN)
        // This page watches them. Anchors in all domains would make each move a conflict on the overview.
        .map(|(&symbol, rank)| {
            (Cited::plain(atlas.mention(symbol).text), 1.0 / f64::from(rank).sqrt())
        })
        .collect()
}

/// The first block in the library's language that names some of it, in the README or else in an introduction.
fn from_documents(atlas: &Atlas<'_>, api: &[SymbolId]) -> Option<(FileId, Cited)> {
    const INTRODUCTIONS: [&str; 5] =
        ["quickstart", "overview", "gettingstarted", "usage", "tutorial"];
    let repo = atlas.repo;
    let rank = |(file, entry): (FileId, &codelore_index::File)| {
        let name = paths::stem(&entry.path).to_lowercase().replace(['-', '_'], "");
        let rank = INTRODUCTIONS
            .iter()
            .position(|it| name == *it)
            .filter(|_| entry.path.starts_with("doc"))?;
        Some((entry.path.matches('/').count(), rank, file))
    };
    let mut introductions: Vec<_> = repo.files().filter_map(rank).collect();
    introductions.sort_unstable();
    let mut documents =
        readme_in(repo, "").into_iter().chain(introductions.into_iter().map(|it| it.2));
    documents.find_map(|document| Some((document, from_document(atlas, api, document)?)))
}

fn from_document(atlas: &Atlas<'_>, api: &[SymbolId], document: FileId) -> Option<Cited> {
    let (repo, text) = (atlas.repo, atlas.text(document)?);
    let own = repo.source(api[0].file)?.language;

    let is_example = |Block { language, code, .. }: &Block<'_>| {
        let by_name = Language::all().find(|it| it.name() == language);
        let language = by_name.or_else(|| Language::of(&format!("a.{language}")));
        let mut words = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        // A block of reStructuredText is only indented.
        language
            .map_or(code.contains("import ") && !quote::is_markdown(repo.path(document)), |it| {
                it.family() == own.family()
            })
            && EXAMPLE_LINES.contains(&code.lines().count())
            && words.any(|word| api.iter().any(|&symbol| repo.name(symbol) == word))
    };
    let Block { language, code, .. } =
        quote::sections(text).into_iter().flat_map(|it| it.blocks).find(is_example)?;
    let language = if language.is_empty() { own.name() } else { &language };
    Some(Cited::new(
        markdown::code_block(language, &secrets::mask(&code))?,
        atlas.whole_file(document)?,
    ))
}

/// The short function of an example or a test that uses most of what matters.
fn from_code(draft: &Draft<'_>, api: &[SymbolId]) -> Option<(FileId, Cited)> {
    const MOST_LINES: usize = 25;
    let (atlas, repo) = (draft.atlas, draft.atlas.repo);
    let mut scores: BTreeMap<SymbolId, f64> = BTreeMap::new();
    for (file, source) in repo
        .sources()
        .filter(|(_, it)| matches!(it.role, Role::Example | Role::Test))
        .filter(|it| !repo.path(it.0).contains("bench"))
    {
        for used in &repo.uses(file).uses {
            let rank = api.iter().take(OF_ONE_DOMAIN).position(|&it| it == used.to);
            let Some((rank, definition)) = rank.zip(used.from) else { continue };
            let standing = if source.role == Role::Example { 3.0 } else { 1.0 };
            *scores.entry(SymbolId { file, definition }).or_default() +=
                standing / (3.0 + rank as f64);
        }
    }
    let fitting = scores.into_iter().filter(|&(symbol, _)| {
        let is_of_a_failure = ["error", "fail", "invalid", "panic", "raise", "throw", "check"]
            .iter()
            .any(|it| repo.name(symbol).to_lowercase().contains(it));
        !is_of_a_failure
            && repo.definition(symbol).kind.is_callable()
            && (5..=MOST_LINES).contains(&(atlas.line_count(symbol) as usize))
    });
    let is_quoted = |&symbol: &SymbolId| {
        draft.old_text("example").contains(&format!(
            "#{}@",
            codelore_pages::escape::escape(&repo.facts(symbol.file).local_id(symbol.definition))
        ))
    };
    let brief =
        fitting.map(|(symbol, score)| (symbol, score / f64::from(atlas.line_count(symbol)).sqrt()));
    let symbol = choose(Quota { most: 1, floor: 0.0 }, brief, is_quoted).pop()?;
    let (text, span) = (atlas.text(symbol.file)?, repo.definition(symbol).span);
    let indent = text[..span.start as usize].rsplit('\n').next().unwrap_or_default();
    let lines: Vec<&str> =
        span.of(text).lines().map(|line| line.strip_prefix(indent).unwrap_or(line)).collect();
    let block = markdown::code_block(
        repo.source(symbol.file)?.language.name(),
        &secrets::mask(&lines.join("\n")),
    )?;
    Some((symbol.file, Cited::new(block, atlas.code.anchor_on(symbol, HashedPart::Body)?)))
}
