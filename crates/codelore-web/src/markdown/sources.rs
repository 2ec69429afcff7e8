//! The button at the end of a line, and the card of its sources that it opens.

use codelore_api::{CodeCitation, DriftState, LineOwner, PageLine};
use maud::{Markup, html};

use crate::route::Route;
use crate::site::{Site, counted, link, path_label};

/// Only phrasing elements are used, since the card stands inside a paragraph.
pub(super) fn of(site: &Site<'_>, line: &PageLine) -> Markup {
    let (count, id) = (line.code.len() + line.documents.len(), format!("sources-{}", line.line));
    let (author, confidence) = match line.owner {
        LineOwner::Build => ("Generated from the code", Some("extracted")),
        LineOwner::Model => ("Written by a model", (!line.code.is_empty()).then_some("inferred")),
        _ => ("Written or edited by a person", None),
    };
    let remedy = match line.owner {
        LineOwner::Build => "codelore build",
        LineOwner::Model => "codelore compile",
        _ => "codelore drift --accept",
    };
    let label = format!("{}{}", if line.stale { "Stale: " } else { "" }, counted(count, "source"));
    html! {
        @if count > 0 {
            button.cite popovertarget=(id) aria-label=(label) title=(label) {
                @if line.stale { "stale" } @else { (count) }
            }
            span.sources id=(id) popover {
                span.author { (author) @if let Some(word) = confidence { span.badge { (word) } } }
                @for citation in &line.code { (code(site, citation)) }
                @for document in &line.documents {
                    span.source {
                        (link(document.page.clone().and_then(|id| site.href(&Route::Page(id))), &document.title))
                        span.badge { (document.confidence.unwrap_or("confidence unknown")) }
                        @if document.page.is_none() { span.badge.stale { "replaced or removed" } }
                    }
                }
                @if line.stale {
                    span.remedy { "Its code has changed, so it may be untrue. " code { (remedy) } " settles that." }
                }
            }
        }
    }
}

fn code(site: &Site<'_>, citation: &CodeCitation) -> Markup {
    let href = citation.path.as_ref().and_then(|path| site.place(path, citation.lines));
    let label = match citation.anchor.rsplit_once('#') {
        Some((path, name)) => html! { span.symbol { (name) } " " span.path.folder { (path) } },
        None => path_label(&citation.anchor),
    };
    let state = citation.state.map(|state| match state {
        DriftState::Changed => "changed",
        DriftState::Moved => "moved",
        DriftState::Gone => "gone",
        _ => "does not parse",
    });
    html! {
        span.source { (link(href, label)) @if let Some(state) = state { span.badge.stale { (state) } } }
        @if let Some(signature) = &citation.signature { code.signature { (signature) } }
    }
}
