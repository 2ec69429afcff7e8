//! The map: a drawing of what matters most at one level, and below it the whole of that level.

mod drawing;

use codelore_api::{Cycle, Error, MapNode, MapNodeKind, MapScope, MapView};
use maud::{Markup, html};

pub(crate) use self::drawing::MOST_DRAWN;
use super::code;
use crate::frame::View;
use crate::route::Route;
use crate::site::{Site, counted, path_label, split_path};

const MOST_LISTED: usize = 300;
const MOST_STEPS: usize = 12;
const MOST_CYCLES: usize = 8;

pub(super) fn map(site: &Site<'_>, scope: &MapScope) -> Result<View, Error> {
    let view = site.catalog.map(scope)?;
    let file = view.nodes.first().filter(|_| matches!(scope, MapScope::File(_)));
    let (title, above) = match (file, view.trail.split_last()) {
        (Some(file), _) => (split_path(&file.name).1, &view.trail[..]),
        (None, Some((domain, above))) => (domain.as_str(), above),
        (None, None) => ("Map", &[][..]),
    };
    let diagram =
        if file.is_some() { drawing::around(site, &view) } else { drawing::inside(site, &view) };
    let body = html! {
        div.heading {
            div {
                @if !view.trail.is_empty() {
                    nav.trail aria-label="Domains" {
                        (site.link(&Route::Map(MapScope::Top), "Map"))
                        @for domain in above { (site.link(&Route::Map(MapScope::Domain(domain.clone())), domain)) }
                    }
                }
                h1 { (title) }
            }
            @if let Some(file) = file { (code::tabs(site, &file.name, "Map")) }
            @else if let Some(page) = &view.page { a.button href=[site.href(&Route::Page(page.clone()))] { "Read its page" } }
        }
        @if view.nodes.is_empty() { p.lead { "There are no source files to map." } } @else {
            (diagram.stage())
            p.legend {
                span { "Larger is more important. An arrow points to what is used." }
                @if diagram.nodes.iter().any(|it| it.class.ends_with("aside")) { span { "Tests and the like are dashed." } }
                @if file.is_none() { span { "Point at a box for all that it " b.used { "uses" } " and is " b.user { "used by" } "." } }
                @if !view.cycles.is_empty() { span { b.cycle { "Orange" } " is in a cycle." } }
                @if diagram.nodes.len() < view.nodes.len() { span { "The main " (diagram.nodes.len()) " are drawn, and the rest listed below." } }
            }
            @if file.is_some() { (neighbours(site, &view)) } @else { (table(site, view.nodes.iter().collect())) }
        }
        @if !view.cycles.is_empty() {
            h2 { "Cycles" }
            ul.rows {
                @for it in view.cycles.iter().take(MOST_CYCLES) { (cycle(site, it)) }
                @if view.cycles.len() > MOST_CYCLES { li.aside { "and " (view.cycles.len() - MOST_CYCLES) " more, which " code { "codelore cycles" } " lists" } }
            }
        }
    };
    Ok(View::wide(title, body))
}

fn route(node: &MapNode) -> Route {
    let name = node.name.clone();
    Route::Map(if node.kind == MapNodeKind::Domain {
        MapScope::Domain(name)
    } else {
        MapScope::File(name)
    })
}

fn neighbours(site: &Site<'_>, view: &MapView<'_>) -> Markup {
    let side = |heading: &str, mut others: Vec<usize>| {
        others.retain(|&index| index > 0);
        others.sort_unstable();
        html! {
            section {
                h2 { (heading) " " span.aside { (counted(others.len(), "file")) } }
                ul.rows {
                    @for node in others.iter().take(MOST_LISTED).map(|&index| &view.nodes[index]) { li { (site.link(&route(node), path_label(&node.name))) } }
                    @if others.len() > MOST_LISTED { li.aside { "and " (others.len() - MOST_LISTED) " more, which " code { "codelore deps" } " lists" } }
                }
            }
        }
    };
    html! {
        div.halves {
            (side("Used by", view.edges.iter().map(|edge| edge.from).collect()))
            (side("Uses", view.edges.iter().map(|edge| edge.to).collect()))
        }
    }
}

fn table(site: &Site<'_>, nodes: Vec<&MapNode>) -> Markup {
    let best = nodes.iter().map(|node| node.importance).fold(f64::MIN_POSITIVE, f64::max);
    let about = |node: &MapNode| {
        site.pages.iter().find(|it| it.domain.as_ref() == Some(&node.name))?.about.as_deref()
    };
    html! {
        table.list {
            thead { tr { th { "Name" } th.figure { "Size" } th.optional { "Importance" } } }
            tbody {
                @for node in nodes.iter().take(MOST_LISTED) {
                    tr {
                        @if node.kind == MapNodeKind::Domain {
                            td {
                                strong { (site.link(&route(node), &node.name)) }
                                @if let Some(about) = about(node) { " " span.aside { (crate::markdown::plain(about)) } }
                            }
                            td.figure { (counted(node.files, "file")) }
                        } @else {
                            td { (site.link(&route(node), path_label(&node.name))) }
                            td.figure { (counted(node.lines as usize, "line")) }
                        }
                        td.optional { meter value=(format!("{:.3}", node.importance / best)) {} }
                    }
                }
            }
        }
        @if nodes.len() > MOST_LISTED { p.aside { "and " (nodes.len() - MOST_LISTED) " more, which " code { "codelore domains --files" } " lists" } }
    }
}

fn cycle(site: &Site<'_>, cycle: &Cycle) -> Markup {
    let steps = cycle.shortest_loop.iter().take(MOST_STEPS).map(|edge| &edge.from);
    html! {
        li {
            strong { (cycle.headline()) "." } " " span.aside { "The shortest loop:" }
            div {
                @for path in steps { (site.link(&Route::Map(MapScope::File(path.clone())), path_label(path))) " → " }
                span.aside { @if cycle.shortest_loop.len() > MOST_STEPS { "… → " } "back" }
            }
        }
    }
}
