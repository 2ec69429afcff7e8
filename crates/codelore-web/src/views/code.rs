//! Files with their syntax in colour, and folders.

use std::collections::HashSet;
use std::fmt::Write;

use codelore_api::{Error, ErrorKind, Highlight, MapScope, SourceFile};
use maud::{Markup, PreEscaped, html};

use crate::frame::{View, icon};
use crate::route::{Route, Tool};
use crate::site::{Site, counted, fragment, is_folder, link, split_path};

/// More elements than this make a browser crawl, and only generated files have them.
const MOST_HIGHLIGHTS: usize = 60_000;
const MOST_LINES: usize = 20_000;
const MOST_CITING_PAGES: usize = 4;

pub(super) fn file(site: &Site<'_>, path: &str) -> Result<View, Error> {
    let file = site.catalog.file(path)?;
    let citing = site.pages.iter().filter(|page| file.cited_by.contains(&page.id));
    let mut citing: Vec<_> = citing.collect();
    citing.sort_by_key(|page| page.domain != file.domain);
    let is_huge = file.highlights.len() > MOST_HIGHLIGHTS || file.text.lines().count() > MOST_LINES;
    let body = html! {
        div.heading.pinned {
            div { (heading(site, path)) }
            @if file.language.is_some() { (tabs(site, path, "Code")) }
        }
        div.about {
            span {
                (counted(file.text.lines().count(), "line"))
                @for (page, index) in citing.iter().take(MOST_CITING_PAGES).zip(0..) {
                    @if index == 0 { " · cited in " } @else { ", " }
                    (site.link(&Route::Page(page.id.clone()), &page.title))
                }
                @if citing.len() > MOST_CITING_PAGES { " and " (citing.len() - MOST_CITING_PAGES) " more" }
            }
        }
        @if is_huge {
            p.notice { "This file is too large for colours and line numbers." }
            pre tabindex="0" { (file.text) }
        } @else {
            pre.listing tabindex="0" { (listing(site, &file)) }
        }
    };
    let side = (!file.definitions.is_empty() && !is_huge).then(|| outline(&file));
    Ok(View { title: split_path(path).1.to_owned(), side, body })
}

pub(super) fn folder(site: &Site<'_>, path: &str) -> Result<View, Error> {
    let child =
        |file: &str| file[path.len()..].find('/').map_or(file.len(), |at| path.len() + at + 1);
    let children: Vec<&str> = site.files_at(path).map(|file| &file[..child(file)]).collect();
    let mut children: Vec<(&str, usize)> =
        children.chunk_by(|a, b| a == b).map(|it| (it[0], it.len())).collect();
    children.sort_by_key(|it| !is_folder(it.0));
    if children.is_empty() {
        return Err(Error::new(
            ErrorKind::Argument,
            format!("no indexed file is in {path}"),
            "start from the root",
        ));
    }
    let body = html! {
        (heading(site, path))
        ul.entries {
            @for (child, count) in children {
                li {
                    (icon(if is_folder(child) { "M3 5h5l2 2h7v9H3z" } else { "M5 3h7l3 3v11H5z" }))
                    (site.link(&Route::Code(child.to_owned()), &child[path.len()..]))
                    @if is_folder(child) { span.aside { (counted(count, "file")) } }
                }
            }
        }
    };
    Ok(View::wide(if path.is_empty() { "Code" } else { path }, body))
}

/// The views of one file, of which `current` is shown.
pub(super) fn tabs(site: &Site<'_>, path: &str, current: &str) -> Markup {
    let tabs = [
        ("Code", site.place(path, None)),
        ("Map", site.href(&Route::Map(MapScope::File(path.to_owned())))),
        ("Cover and impact", site.tool(Tool::Symbol, "entity", path)),
    ];
    html! {
        nav.tabs aria-label="Views of this file" {
            @for (title, href) in tabs.into_iter().filter(|tab| tab.1.is_some()) {
                a href=[href] aria-current=[(title == current).then_some("page")] { (title) }
            }
        }
    }
}

/// The path, in which each folder is a link.
fn heading(site: &Site<'_>, path: &str) -> Markup {
    let (folder, name) = split_path(path);
    html! {
        @if !path.is_empty() {
            nav.trail aria-label="Folders" {
                (site.link(&Route::Code(String::new()), &site.name))
                @for (end, _) in folder.match_indices('/') {
                    (site.link(&Route::Code(folder[..=end].to_owned()), split_path(&folder[..end]).1))
                }
            }
        }
        h1 { @if path.is_empty() { (site.name) } @else { (name) } }
    }
}

fn outline(file: &SourceFile) -> Markup {
    let mut above = "";
    let entries = file.definitions.iter().map(|definition| {
        let (owner, name) = definition.qualified_name.rsplit_once('.').unwrap_or(("", &definition.qualified_name));
        // In Go and Rust, methods need not follow their type.
        let is_apart = !owner.is_empty() && owner != above;
        above = if owner.is_empty() { name } else { owner };
        html! {
            @if is_apart { li.owner { (owner) } }
            li.member[!owner.is_empty()] { a href=(fragment(definition.lines)) title=(definition.qualified_name) { (name) } }
        }
    });
    html! { h2 { "Definitions" } ul.outline { @for entry in entries { (entry) } } }
}

/// An element for each line. A comment or a string of several lines is coloured anew on each.
fn listing(site: &Site<'_>, file: &SourceFile) -> Markup {
    let mut highlights = file.highlights.iter().peekable();
    let (mut html, mut start) = (String::new(), 0);
    let mut placed = HashSet::new();
    for (line, number) in file.text.split_inclusive('\n').zip(1usize..) {
        let (mut at, end) = (start, start + line.trim_end_matches(['\n', '\r']).len());
        // A notebook's cells carry the numbers of the lines that hold them in its file.
        let _ = match file.file_lines.get(number - 1) {
            None => write!(html, "<span id=\"L{number}\">"),
            Some(Some(line)) if placed.insert(line) => {
                write!(html, "<span id=\"L{line}\" data-line=\"{line}\">")
            }
            Some(_) => write!(html, "<span data-line=\"\">"),
        };
        while at < end {
            while highlights.next_if(|it| it.bytes[1] <= at).is_some() {}
            let inside = highlights.peek().copied().filter(|it| it.bytes[0] <= at);
            let until = highlights
                .peek()
                .map_or(end, |it| it.bytes[usize::from(inside.is_some())].min(end));
            html += &stretch(site, &file.text[at..until], inside).0;
            at = until;
        }
        html += "\n</span>";
        start += line.len();
    }
    PreEscaped(html)
}

fn stretch(site: &Site<'_>, text: &str, highlight: Option<&Highlight>) -> Markup {
    match highlight {
        None => html! { (text) },
        Some(Highlight { symbol: Some(id), .. }) => {
            html! { b { (link(site.tool(Tool::Symbol, "entity", id), text)) } }
        }
        Some(Highlight { kind, .. }) => html! { i class=(kind) { (text) } },
    }
}
