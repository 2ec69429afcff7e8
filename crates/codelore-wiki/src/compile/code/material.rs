//! Chooses what a page's prose is written from.

use std::collections::BTreeSet;

use codelore_context::application::entity_of_route;
use codelore_context::domains::{DomainId, Domains, Evidence};
use codelore_context::pack::{self, Format, Pack, Shape, Want};
use codelore_context::{readme_in, words};
use codelore_index::Repo;
use codelore_lang::{EntryKind, FileId, Kind, SymbolId, paths};
use codelore_llm::{count_tokens, split_to_fit};
use codelore_text::secrets;

use super::exhibit::{Exhibit, element};
use crate::fact_lines::{self, FactKind};
use crate::project_file::ProjectFile;
use crate::sources::Sources;

/// About what a definition takes in a pack.
const TOKENS_PER_SYMBOL: usize = 160;
const README_LINES: u32 = 30;
const MOST_WIRING_FILES: usize = 2;
const MOST_DOCUMENTS: usize = 4;

/// The definitions that explain most of a domain or, with none, of the repository, after its README's opening.
pub(super) fn code(
    evidence: Evidence<'_>,
    domains: &Domains,
    domain: Option<DomainId>,
    budget: usize,
) -> Result<Pack, pack::Error> {
    let (Evidence { repo, usage, importance }, shape) =
        (evidence, Shape { budget, format: Format::Markdown });
    let is_inside = |&node: &u32| {
        domain.is_none_or(|own| {
            domains.ancestry(domains.domain_of[node as usize]).any(|it| it == own)
        })
    };
    let mut symbols: Vec<(SymbolId, f64)> = Vec::new();
    let mut files = Vec::new();
    let workers = workers(repo);
    for node in evidence.deciding_nodes().into_iter().filter(is_inside) {
        files.push(repo.file_of(node));
        // What the parts have is told on their own pages.
        let share = if Some(domains.domain_of[node as usize]) == domain { 1.0 } else { 0.5 };
        let share =
            if paths::is_stock(repo.path(repo.file_of(node))) { share / 20.0 } else { share };
        for (symbol, _) in repo.symbols_of(repo.file_of(node)) {
            if is_telling(repo, symbol) {
                symbols.push((
                    symbol,
                    usage.weight(repo, symbol) * (0.2 + importance[node as usize]) * share,
                ));
            }
        }
    }
    symbols.sort_by(|a, b| b.1.total_cmp(&a.1));
    // Nothing calls a handler, yet it is what the code is for. They get every other place.
    let (handlers, others): (Vec<_>, Vec<_>) =
        symbols.into_iter().partition(|it| workers.contains(&it.0));
    let mut turns: Vec<_> =
        [handlers, others].into_iter().flat_map(|it| it.into_iter().enumerate()).collect();
    turns.sort_by_key(|(turn, _)| *turn);
    let symbols: Vec<(SymbolId, f64)> = turns.into_iter().map(|(_, symbol)| symbol).collect();
    let want = |file, symbols| Want {
        file,
        symbols,
        lines: None,
        reason: "key code".to_owned(),
        is_target: false,
    };
    let best = symbols.iter().take(budget / TOKENS_PER_SYMBOL + 1);
    let mut wants: Vec<Want> = best.map(|&(symbol, _)| want(symbol.file, vec![symbol])).collect();
    // Bodies show how things work, so they get their turn before the rest of a long class.
    wants.sort_by_key(|it| !repo.definition(it.symbols[0]).kind.is_callable());
    let is_complete = symbols.len() == wants.len();
    let wiring = files.iter().filter(|&&file| is_wiring(repo, file)).take(MOST_WIRING_FILES);
    wants.splice(0..0, wiring.map(|&file| Want { is_target: true, ..want(file, Vec::new()) }));
    let readme = readme_in(repo, "").filter(|_| domain.is_none());
    let opening =
        |file| Want { lines: Some([1, README_LINES]), is_target: true, ..want(file, Vec::new()) };
    wants.splice(0..0, readme.map(opening));
    if is_complete {
        wants.extend(files.into_iter().map(|file| want(file, Vec::new())));
    }
    pack::wanted(repo, &wants, shape)
}

/// Whether a short file starts the program or mounts its routes, which top-level statements often do.
fn is_wiring(repo: &Repo, file: FileId) -> bool {
    const MOST_LINES: u32 = 60;
    let routes = repo.application().map_or(&[][..], |it| &it.routes);
    let mut mounts = routes.iter().flat_map(|it| it.prefixed_at.last());
    let mut programs = repo.entry_points().iter().filter(|it| it.kind == EntryKind::Program);
    repo.facts(file).line_count <= MOST_LINES
        && (programs.any(|it| it.file == file)
            || mounts.any(|it| it.file == file && it.inside.is_none()))
}

/// The handlers of the routes, the commands and the jobs.
fn workers(repo: &Repo) -> BTreeSet<SymbolId> {
    let Ok(application) = repo.application() else { return BTreeSet::new() };
    let of_routes = application.routes.iter().flat_map(|route| entity_of_route(route).symbols);
    of_routes.chain(application.tasks.iter().filter_map(|task| task.handler)).collect()
}

/// The routes, the stored entities, the settings and the tasks of a domain, or of all, each kind within its share.
pub(super) fn facts(
    repo: &Repo,
    domains: &Domains,
    domain: Option<DomainId>,
    budget: usize,
) -> String {
    let is_inside = |file: FileId| {
        let own = repo.node_of(file).and_then(|node| domains.domain_of.get(node as usize));
        domain.is_none_or(|domain| {
            own.is_some_and(|&own| domains.ancestry(own).any(|it| it == domain))
        })
    };
    facts_in(repo, is_inside, budget)
}

/// The same for the files that `is_wanted` accepts.
pub(super) fn facts_in(repo: &Repo, is_wanted: impl Fn(FileId) -> bool, budget: usize) -> String {
    let (lines, mut text) = (fact_lines::all(repo), String::new());
    for (kind, share) in
        [(FactKind::Route, 2), (FactKind::Entity, 4), (FactKind::Setting, 8), (FactKind::Task, 8)]
    {
        let own = lines.iter().filter(|it| it.kind == kind && is_wanted(it.code.file));
        let all: String = own.flat_map(|it| [&it.text, "\n"]).collect();
        let pieces = split_to_fit(&all, budget / share);
        text.extend(
            pieces.first().map(|it| format!("{}\n", it.trim_end())).filter(|_| !all.is_empty()),
        );
        text.extend((pieces.len() > 1).then_some("...\n"));
    }
    if text.is_empty() { text } else { element("facts", "", &text) }
}

pub(super) fn wishes(file: &ProjectFile) -> String {
    let brief = file.brief.as_ref().map(|it| format!("The team says of its wiki: {it:?}\n"));
    let language = file.language.as_ref().map(|it| {
        format!("Write each sentence in the language {it:?}, and leave names from the code as they are.\n")
    });
    brief.into_iter().chain(language).collect()
}

/// The domains for which [`code`] has something to cite, and none for the overview.
pub(super) fn domains_with_code(
    evidence: Evidence<'_>,
    domains: &Domains,
) -> BTreeSet<Option<DomainId>> {
    let repo = evidence.repo;
    let defines =
        |&node: &u32| repo.symbols_of(repo.file_of(node)).any(|it| is_telling(repo, it.0));
    let nodes = evidence.deciding_nodes().into_iter().filter(defines);
    let innermost = nodes.filter_map(|node| domains.domain_of.get(node as usize).copied());
    innermost.flat_map(|it| domains.ancestry(it).map(Some).chain([None])).collect()
}

fn is_telling(repo: &Repo, symbol: SymbolId) -> bool {
    let definition = repo.definition(symbol);
    let parent = definition.parent.map(|it| repo.facts(symbol.file).definition(it));
    !(definition.is_test
        || parent.is_some_and(|it| !it.kind.has_members() || definition.kind.is_data())
        || matches!(definition.kind, Kind::Implementation | Kind::Module))
}

/// The paragraphs of ingested documents that name this code or its domain, by source id.
pub(super) fn documents(
    sources: &Sources,
    exhibit: &Exhibit<'_>,
    title: &str,
    budget: usize,
) -> Vec<(String, String)> {
    let subject: Vec<String> = words::normalized(title).collect();
    let mut paragraphs = Vec::new();
    for (index, source) in sources.live.iter().enumerate() {
        for (position, paragraph) in source.text.split("\n\n").enumerate() {
            let own: Vec<String> = words::normalized(paragraph).collect();
            let has_subject = !subject.is_empty() && subject.iter().all(|word| own.contains(word));
            let named =
                words::code_names(paragraph).filter(|it| exhibit.find(it).is_some()).count();
            paragraphs.push((
                2 * named + if has_subject { 1 } else { 0 },
                index,
                position,
                paragraph,
            ));
        }
    }
    paragraphs.retain(|it| it.0 > 0);
    paragraphs.sort_by_key(|it| std::cmp::Reverse(it.0));
    let (mut left, mut seen) = (budget, Vec::new());
    paragraphs.retain(|&(_, index, _, paragraph)| {
        let is_welcome = seen.contains(&index) || seen.len() < MOST_DOCUMENTS;
        let Some(rest) = is_welcome.then(|| left.checked_sub(count_tokens(paragraph))).flatten()
        else {
            return false;
        };
        seen.extend((!seen.contains(&index)).then_some(index));
        left = rest;
        true
    });
    paragraphs.sort_by_key(|it| (it.1, it.2));
    let of_source = |all: &[(usize, usize, usize, &str)]| {
        let text = all.iter().map(|it| it.3).collect::<Vec<_>>().join("\n\n");
        (sources.live[all[0].1].short_id().to_owned(), secrets::mask(&text).into_owned())
    };
    paragraphs.chunk_by(|a, b| a.1 == b.1).map(of_source).collect()
}
