//! The pages of the wiki and the specs, and the list of their stale lines.

use codelore_api::{Error, MapScope, PageKind, PageLine};
use maud::html;

use crate::frame::{View, contents, with_code};
use crate::markdown;
use crate::route::Route;
use crate::site::{Site, counted, link};

pub(super) fn home(site: &Site<'_>) -> Result<View, Error> {
    let invitation = || {
        html! {
            h1 { (site.name) }
            p.lead { (with_code("There is no wiki yet. `codelore build` writes one from source code, with no key or model. `codelore ingest` adds documents.")) }
            p {
                "The " (site.link(&Route::Map(MapScope::Top), "map"))
                @if site.forge().is_some() { " needs none." }
                @else { " and the " (site.link(&Route::Code(String::new()), "code")) " need none." }
            }
        }
    };
    site.pages
        .first()
        .map_or_else(|| Ok(View::wide("No wiki yet", invitation())), |first| page(site, &first.id))
}

pub(super) fn page(site: &Site<'_>, id: &str) -> Result<View, Error> {
    let page = site.catalog.page(id)?;
    let summary = &page.summary;
    let scope = summary
        .domain
        .clone()
        .map(MapScope::Domain)
        .or((summary.kind == PageKind::Overview).then_some(MapScope::Top));
    let has_title = page
        .lines
        .iter()
        .take(3)
        .any(|line| line.text.starts_with("# ") || line.text.contains("\n="));
    let first_stale = page.lines.iter().find(|line| line.stale);
    let body = html! {
        article.prose {
            div.about {
                span.path.folder { (summary.path) }
                @if let Some(scope) = scope { a.button href=[site.href(&Route::Map(scope))] { "Open the map" } }
            }
            @if let Some(caveat) = summary.caveat() { p.notice { (caveat) "." } }
            @if let Some(first) = first_stale {
                p.notice {
                    "The code has changed under " a href={ "#L" (first.line) } { (counted(summary.stale_lines, "line")) }
                    " of this page. What is marked may no longer be true."
                }
            }
            @if !has_title { h1 { (summary.title) } }
            @if summary.defect.is_some() { pre { (page.to_markdown(|_| String::new())) } }
            @else { (markdown::page(site, &summary.path, &page.lines)) }
        }
    };
    Ok(View { title: summary.title.clone(), side: Some(contents(site, &summary.id)), body })
}

pub(super) fn drift(site: &Site<'_>) -> Result<View, Error> {
    let affected = site.pages.iter().filter(|page| page.stale_lines > 0);
    let pages = affected.map(|it| site.catalog.page(&it.path)).collect::<Result<Vec<_>, _>>()?;
    let causes = |line: &PageLine| {
        let anchors = line.code.iter().filter(|it| it.state.is_some()).map(|it| it.anchor.as_str());
        anchors.collect::<Vec<_>>().join(", ")
    };
    let body = html! {
        article.prose {
            h1 { "Stale lines" }
            p.lead {
                @if pages.is_empty() { "Every line rests on the code as it is now." } @else {
                    (with_code("Their code has changed. `codelore build` mends generated lines, and `codelore compile` or an agent mends prose."))
                }
            }
            @for page in pages {
                h2 { (page.summary.title) }
                ul.rows {
                    @for line in page.lines.iter().filter(|line| line.stale) {
                        li {
                            @let text = if line.text.starts_with("```") { "A diagram or a block of code".to_owned() } else { markdown::plain(&line.text) };
                            (link(site.place(&page.summary.path, Some([line.line as u32; 2])), text))
                            div.path.folder { (causes(line)) }
                        }
                    }
                }
            }
        }
    };
    Ok(View { title: "Stale lines".to_owned(), side: Some(contents(site, "")), body })
}
