//! What explains a definition or a file, and what a change to it can affect.

use codelore_api::{Cover, CoverQuery, Error, FindQuery, Impact, ImpactQuery, ReachedFile};
use maud::{Markup, html};

use super::{code, search};
use crate::frame::{View, caveat, failure};
use crate::route::{Route, Tool};
use crate::server::parameters::Parameters;
use crate::site::{Site, counted, link, path_label};

const MOST_FILES: usize = 40;
const MOST_NAMES: usize = 6;
const MOST_SUGGESTIONS: usize = 24;

pub(super) fn symbol(site: &Site<'_>, given: &Parameters) -> Result<View, Error> {
    let entity = given.text("entity");
    let form = html! {
        form.fields action=[site.href(&Route::Tool(Tool::Symbol))] {
            input.grow name="entity" value=[entity] required aria-label="A definition or a file"
                placeholder="A name, Class.method, a path or path:line" spellcheck="false";
            button.primary { "Show" }
        }
    };
    let rest = match entity {
        None => suggestions(site),
        Some(entity) => match Error::unless_outdated(found(site, entity))? {
            Ok(view) => return Ok(view),
            Err(error) => {
                match Error::unless_outdated(site.snapshot.find(&FindQuery::new(entity)))? {
                    Ok(found) if found.total > 0 => {
                        html! { h2 { "Which one?" } (search::definitions(site, &found.symbols)) }
                    }
                    _ => failure(&error),
                }
            }
        },
    };
    let lead =
        "The code that explains a definition or a file, and all that a change to it can reach.";
    Ok(View::wide("Symbols", html! { h1 { "Symbols" } p.lead { (lead) } (form) (rest) }))
}

fn suggestions(site: &Site<'_>) -> Markup {
    html! {
        h2 { "The most used" }
        ul.tiles {
            @for it in site.catalog.key_definitions(MOST_SUGGESTIONS) {
                li { a href=[site.tool(Tool::Symbol, "entity", &it.id)] { span.symbol { (it.qualified_name) } span.path.folder { (it.path) } } }
            }
        }
    }
}

fn found(site: &Site<'_>, entity: &str) -> Result<View, Error> {
    let (cover, impact) = rayon::join(
        || site.snapshot.cover(&CoverQuery::new(entity).max_files(MOST_FILES)),
        || site.snapshot.impact(&ImpactQuery::entity(entity).max_files(MOST_FILES)),
    );
    let (cover, impact) = (cover?, impact?);
    let path = cover.files.first().map_or(cover.target.as_str(), |file| &file.path);
    let symbol =
        (cover.target != path).then(|| site.snapshot.find(&FindQuery::new(&cover.target).top(1)));
    let symbol = symbol.transpose()?.and_then(|mut found| found.symbols.pop());
    let title = symbol.as_ref().map_or(path, |it| &it.qualified_name).to_owned();
    let body = html! {
        h1 { (title) @if let Some(it) = &symbol { " " span.badge { (it.kind) } } }
        div.about {
            (link(site.place(path, symbol.as_ref().map(|it| it.lines)), path_label(path)))
            div.actions {
                @if symbol.is_none() { (code::tabs(site, path, "Cover and impact")) }
                a.button href=[site.tool(Tool::Pack, "entity", &cover.target)] { "Pack its code" }
            }
        }
        @if let Some(symbol) = &symbol {
            pre.signature { (symbol.signature) }
            @if let Some(doc) = &symbol.doc { p.lead { (crate::markdown::plain(doc)) } }
        }
        div.halves { section { (covering(site, &cover)) } section { (affected(site, &impact)) } }
    };
    Ok(View::wide(title, body))
}

fn covering(site: &Site<'_>, cover: &Cover) -> Markup {
    let others = cover.files.len() - usize::from(!cover.files.is_empty()) + cover.omitted;
    html! {
        h2 { "Covering set" }
        p.aside {
            "It rests on " (counted(others, "other file")) " within two steps."
            @if let Some(text) = cover.caveat() { " " (caveat(&text)) }
        }
        (by_depth(site, &cover.files, ["Itself, and what it uses nearby", "Uses directly"], cover.omitted))
    }
}

fn affected(site: &Site<'_>, impact: &Impact) -> Markup {
    let Impact { summary, files, tests, possible_callers, .. } = impact;
    let total = summary.other_files;
    let files: Vec<ReachedFile> =
        files.iter().filter(|it| it.depth > 0 && !it.is_test).cloned().collect();
    html! {
        h2 { "Impact" }
        p.aside {
            (impact.headline().join(" "))
            @for text in impact.caveats() { " " (caveat(&text)) }
        }
        @if !impact.local_callers.is_empty() {
            h3 { "In the same file" }
            ul.rows {
                @for it in &impact.local_callers { li { (link(site.place(&it.path, Some([it.line; 2])), html! { (it.symbol[it.path.len()..].trim_start_matches('#')) span.path.folder { ":" (it.line) } })) } }
                (more(summary.local_callers - impact.local_callers.len()))
            }
        }
        (by_depth(site, &files, ["", "Affected directly"], total.saturating_sub(files.len())))
        @if !possible_callers.is_empty() {
            h3 { "Possible callers, on receivers of unknown type" }
            ul.rows {
                @for it in possible_callers { li { (link(site.place(&it.path, Some([it.line; 2])), html! { (path_label(&it.path)) span.path.folder { ":" (it.line) } })) } }
                (more(summary.possible_callers - possible_callers.len()))
            }
        }
        @if !tests.is_empty() {
            h3 { "Tests to run, the likeliest first" }
            ul.rows {
                @for test in tests { li { (link(site.place(test, None), path_label(test))) } }
                (more(summary.tests - tests.len()))
            }
        }
    }
}

/// `headings` are for the depths 0 and 1.
fn by_depth(site: &Site<'_>, files: &[ReachedFile], headings: [&str; 2], omitted: usize) -> Markup {
    html! {
        @for group in files.chunk_by(|a, b| a.depth == b.depth) {
            h3 { @if let Some(heading) = headings.get(group[0].depth as usize) { (heading) } @else { (group[0].depth) " steps away" } }
            ul.rows { @for file in group { (reached(site, file)) } }
        }
        ul.rows { (more(omitted)) }
    }
}

fn reached(site: &Site<'_>, file: &ReachedFile) -> Markup {
    let line = file.own_line();
    html! {
        li title=(file.chain.join(" → ")) {
            (link(site.place(&file.path, line.map(|line| [line; 2])), path_label(&file.path)))
            div.names {
                @for name in file.symbols.iter().take(MOST_NAMES) {
                    (link(site.tool(Tool::Symbol, "entity", &format!("{}#{name}", file.path)), name.split('~').next().unwrap_or(name)))
                }
                @if file.symbols.len() > MOST_NAMES { span { "+" (file.symbols.len() - MOST_NAMES) } }
            }
        }
    }
}

fn more(count: usize) -> Markup {
    html! { @if count > 0 { li.aside { "and " (count) " more, which the command line lists" } } }
}
