//! What is around every view: the head, the bar and the table of contents.

use codelore_api::wording::sentence;
use codelore_api::{Error, MapScope, Measure, PageKind, PageSummary};
use maud::{DOCTYPE, Markup, html};

use crate::diagram;
use crate::route::{Route, Tool};
use crate::site::{Mode, Site, counted};

/// The middle of a page.
pub(crate) struct View {
    pub(crate) title: String,
    /// What stands in the column to the left, if there is one.
    pub(crate) side: Option<Markup>,
    pub(crate) body: Markup,
}

impl View {
    pub(crate) fn wide(title: impl Into<String>, body: Markup) -> View {
        View { title: title.into(), side: None, body }
    }
}

pub(crate) fn framed(site: &Site<'_>, route: &Route, view: &View) -> String {
    // Loading a page with a form again would lose what was typed.
    let version = match site.mode {
        Mode::Served { version } if !matches!(route, Route::Tool(_)) => Some(version),
        _ => None,
    };
    let body = html! {
        a.skip href="#main" { "Skip to the content" }
        (bar(site, route, view.side.is_some()))
        div.columns.wide[view.side.is_none()] {
            @if let Some(side) = &view.side { nav #side popover aria-label="Contents" { (side) } }
            main #main tabindex="-1" { (view.body) }
        }
        (diagram::arrowheads())
    };
    document(&format!("{} · {}", view.title, site.name), &site.asset(""), version, body)
}

/// For when not even the table of contents can be had.
pub(crate) fn bare_failure(error: &Error, version: u64) -> String {
    let body = html! { div.columns.wide { main { (failure(error)) } } };
    document("codelore", "/", Some(version), body)
}

pub(crate) fn failure(error: &Error) -> Markup {
    html! { div.notice.failure role="alert" { strong { (error) } p.hint { (with_code(error.hint())) } } }
}

/// A message in which backticks set off commands.
pub(crate) fn with_code(text: &str) -> Markup {
    html! {
        @for (index, part) in text.split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}

/// A caveat of the API's.
pub(crate) fn caveat(text: &str) -> Markup {
    with_code(&sentence(text))
}

fn document(title: &str, assets: &str, version: Option<u64>, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" data-assets=(assets) data-version=[version] {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                link rel="icon" href={ (assets) "icon.svg" };
                link rel="stylesheet" href={ (assets) "site.css" };
                script src={ (assets) "site.js" } {}
            }
            body { (body) }
        }
    };
    page.into_string()
}

fn bar(site: &Site<'_>, route: &Route, has_side: bool) -> Markup {
    let sections = [
        ("Wiki", Route::Home, matches!(route, Route::Home | Route::Page(_))),
        ("Map", Route::Map(MapScope::Top), matches!(route, Route::Map(_))),
        ("Rankings", Route::Rank(Measure::Importance), matches!(route, Route::Rank(_))),
        ("Code", Route::Code(String::new()), matches!(route, Route::Code(_))),
        ("Symbols", Route::Tool(Tool::Symbol), *route == Route::Tool(Tool::Symbol)),
        ("Pack", Route::Tool(Tool::Pack), *route == Route::Tool(Tool::Pack)),
        ("Ask", Route::Tool(Tool::Ask), *route == Route::Tool(Tool::Ask)),
    ];
    let stale: usize = site.pages.iter().map(|page| page.stale_lines).sum();
    html! {
        header.bar {
            @if has_side { button.icon.menu popovertarget="side" aria-label="Contents" { (icon("M3 5h14M3 10h14M3 15h14")) } }
            a.brand href=[site.href(&Route::Home)] { img src=(site.asset("icon.svg")) alt=""; span { (site.name) } }
            nav.sections aria-label="Sections" {
                @for (title, route, is_current) in sections {
                    @if let Some(href) = site.href(&route) {
                        a href=(href) aria-current=[is_current.then_some("page")] { (title) }
                    }
                }
                @if stale > 0 { a.badge.stale href=[site.href(&Route::Drift)] { (counted(stale, "stale line")) } }
            }
            form.search role="search" action=[site.href(&Route::Tool(Tool::Search))] {
                (icon("M13 13l4 4M14.5 9a5.5 5.5 0 1 1-11 0 5.5 5.5 0 0 1 11 0"))
                input #search type="search" name="text" placeholder="Search" aria-label="Search" autocomplete="off"
                    spellcheck="false" role="combobox" aria-controls="results" aria-expanded="false";
                kbd { "/" }
                div #results role="listbox" aria-label="Results" hidden {}
            }
            button #theme .icon aria-label="Switch between light and dark" title="Light or dark" {
                (icon("M16.5 11.5A7 7 0 1 1 8.5 3.5a5.5 5.5 0 0 0 8 8z"))
            }
        }
    }
}

pub(crate) fn icon(strokes: &str) -> Markup {
    html! { svg.glyph viewBox="0 0 20 20" aria-hidden="true" { path d=(strokes) {} } }
}

/// The pages by their kind, with the way to `current` unfolded.
pub(crate) fn contents(site: &Site<'_>, current: &str) -> Markup {
    let groups: [(&str, &[PageKind]); 4] = [
        ("Code", &[PageKind::Overview, PageKind::Topic, PageKind::Domain]),
        ("Articles", &[PageKind::Article]),
        ("Specs", &[PageKind::Spec]),
        ("Documents", &[PageKind::Document]),
    ];
    let page = |id: &str| site.pages.iter().find(|page| page.id == id);
    let way: Vec<&PageSummary> =
        std::iter::successors(page(current), |it| page(it.parent.as_ref()?)).collect();
    html! {
        @for (heading, kinds) in groups {
            @let top: Vec<_> = site.pages.iter().filter(|it| kinds.contains(&it.kind) && it.parent.is_none()).collect();
            @if !top.is_empty() {
                h2 { (heading) }
                ul { @for page in top { (entry(site, page, None, &way)) } }
            }
        }
    }
}

fn entry(
    site: &Site<'_>,
    page: &PageSummary,
    parent: Option<&PageSummary>,
    way: &[&PageSummary],
) -> Markup {
    let parts: Vec<_> =
        site.pages.iter().filter(|it| it.parent.as_ref() == Some(&page.id)).collect();
    let short = parent.and_then(|it| page.title.strip_prefix(&it.title)?.strip_prefix('/'));
    let title = match page.kind {
        PageKind::Overview => "Overview",
        PageKind::Spec => page.title.trim_end_matches(" Specification"),
        _ => short.unwrap_or(&page.title),
    };
    let is_current = way.first().is_some_and(|it| it.id == page.id);
    let link = html! {
        a href=[site.href(&Route::Page(page.id.clone()))] aria-current=[is_current.then_some("page")] {
            (title)
            @if page.stale_lines > 0 { span.dot role="img" aria-label="has stale lines" {} }
        }
    };
    html! {
        li {
            @if parts.is_empty() { (link) } @else {
                details open[way.iter().any(|it| it.id == page.id)] {
                    summary { (link) }
                    ul { @for part in parts { (entry(site, part, Some(page), way)) } }
                }
            }
        }
    }
}
