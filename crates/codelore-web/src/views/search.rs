//! The full search, over all code and text.

use codelore_api::wording::could_be_name;
use codelore_api::{Error, FindQuery, Hit, SearchQuery, Symbol};
use maud::{Markup, html};

use crate::frame::{View, caveat, failure};
use crate::markdown;
use crate::route::{Route, Tool};
use crate::server::parameters::Parameters;
use crate::site::{Site, link, path_label};

const MOST_HITS: usize = 60;
const MOST_DEFINITIONS: usize = 6;

pub(super) fn search(site: &Site<'_>, given: &Parameters) -> Result<View, Error> {
    let text = given.text("text").unwrap_or_default();
    let named = could_be_name(text).then(|| FindQuery::new(text).top(MOST_DEFINITIONS));
    let named =
        named.map(|query| Error::unless_outdated(site.snapshot.find(&query))).transpose()?;
    let named = named.and_then(Result::ok).map(|found| found.symbols).unwrap_or_default();
    let lines =
        (!text.is_empty()).then(|| site.snapshot.search(&SearchQuery::new(text).top(MOST_HITS)));
    let lines = lines.map(Error::unless_outdated).transpose()?;
    let body = html! {
        h1 { "Search" }
        form.fields action=[site.href(&Route::Tool(Tool::Search))] {
            input.grow name="text" value=(text) aria-label="Words" placeholder="Words, a name or a message" required;
            button.primary { "Search" }
        }
        @if !named.is_empty() { h2 { "Definitions" } (definitions(site, &named)) }
        @match lines {
            None => {}
            Some(Err(error)) => (failure(&error)),
            Some(Ok(found)) => {
                @if let Some(why) = found.why_empty(text) { p.lead { (caveat(&why)) } } @else {
                    h2 { "Lines " span.aside { (found.caveat().unwrap_or_default()) } }
                }
                (hits(site, &found.hits, text))
            }
        }
    };
    Ok(View::wide("Search", body))
}

/// Each leads to its covering set and impact, and its place to its code.
pub(super) fn definitions(site: &Site<'_>, symbols: &[Symbol]) -> Markup {
    html! {
        ul.rows {
            @for symbol in symbols {
                li {
                    (link(site.tool(Tool::Symbol, "entity", &symbol.id), html! { span.symbol { (symbol.qualified_name) } }))
                    " " span.badge { (symbol.kind) } " "
                    (link(site.place(&symbol.path, Some(symbol.lines)), html! { span.path.folder { (symbol.path) ":" (symbol.line) } }))
                    @if let Some(doc) = &symbol.doc { div.aside { (markdown::plain(doc)) } }
                }
            }
        }
    }
}

fn hits(site: &Site<'_>, hits: &[Hit], query: &str) -> Markup {
    let is_first =
        |(index, hit): &(usize, &Hit)| hits[..*index].iter().all(|it| it.path != hit.path);
    let words: Vec<String> = query.split_whitespace().map(str::to_ascii_lowercase).collect();
    html! {
        @for (_, first) in hits.iter().enumerate().filter(is_first) {
            @let page = site.pages.iter().find(|page| page.path == first.path);
            section.card {
                h3 { (link(site.place(&first.path, None), page.map_or_else(|| path_label(&first.path), |it| html! { (it.title) " " span.badge { "wiki" } }))) }
                @for hit in hits.iter().filter(|hit| hit.path == first.path) {
                    @let snippet = if page.is_some() { markdown::plain(&hit.snippet) } else { hit.snippet.clone() };
                    a.hit href=[site.place(&hit.path, Some([hit.line; 2]))] {
                        span.figure.aside { (hit.line) }
                        span.snippet { (marked(&snippet, &words)) }
                        @if hit.stale { span.badge.stale { "stale" } }
                        @if let Some(within) = hit.within() { span.aside.optional { (within) } }
                    }
                }
            }
        }
    }
}

fn marked(text: &str, words: &[String]) -> Markup {
    let (lower, mut parts, mut start) = (text.to_ascii_lowercase(), Vec::new(), 0);
    while let Some((at, length)) =
        words.iter().filter_map(|it| Some((start + lower[start..].find(it)?, it.len()))).min()
    {
        parts.push((&text[start..at], &text[at..at + length]));
        start = at + length;
    }
    html! { @for (before, word) in parts { (before) mark { (word) } } (&text[start..]) }
}
