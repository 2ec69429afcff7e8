//! The exports that are one text each.

use std::collections::BTreeMap;

use codelore_pages::markdown::{self, encoded};
use codelore_pages::relink::{Destination, relinked};

use crate::graphml::Graphml;
use crate::{Catalog, FileGraph, LinkTarget, Page, PageKind, PageLine};

const STALE: &str = " **[stale: its code has changed]**";

/// Ingested documents are what the wiki is made from, and no part of it.
fn written(catalog: &Catalog) -> Vec<&Page> {
    let summaries = catalog.pages().pages.into_iter().filter(|it| it.kind != PageKind::Document);
    summaries.filter_map(|it| catalog.page(&it.path).ok()).collect()
}

fn follow<'a>(catalog: &'a Catalog, from: &Page, to: Destination<'_>) -> Option<LinkTarget<'a>> {
    match to {
        Destination::Article(name) => catalog.follow(&from.summary.path, name, true),
        Destination::Url(url) => catalog.follow(&from.summary.path, url, false),
    }
}

pub(super) fn markdown(catalog: &Catalog) -> String {
    let pages = written(catalog);
    let mut text = format!("# {}\n\n", markdown::text(&catalog.name()));
    let (mut depths, anchor) = (BTreeMap::new(), |page: &Page| encoded(&page.summary.id));
    for page in &pages {
        let depth =
            page.summary.parent.as_ref().and_then(|it| depths.get(it)).map_or(0, |it| it + 1);
        depths.insert(page.summary.id.clone(), depth);
        let title = markdown::text(&page.summary.title);
        text += &format!("{}- [{title}](#{})\n", "  ".repeat(depth), anchor(page));
    }
    for page in pages {
        let body =
            page.to_markdown(|line: &PageLine| if line.stale { STALE } else { "" }.to_owned());
        let body = relinked(&body, |to| {
            Some(match follow(catalog, page, to)? {
                LinkTarget::Page(page) if page.summary.kind == PageKind::Document => {
                    encoded(&page.summary.path)
                }
                LinkTarget::Page(page) => format!("#{}", anchor(page)),
                LinkTarget::Path(path) => encoded(&path),
                LinkTarget::Web(url) => format!("<{}>", url.replace(['<', '>', '\\', '\n'], "")),
            })
        });
        text += &format!("\n---\n\n<a id=\"{}\"></a>\n\n{body}", anchor(page));
    }
    text
}

pub(super) fn llms_txt(catalog: &Catalog) -> String {
    let pages = catalog.pages().pages;
    let mut text = format!("# {}\n", markdown::text(&catalog.name()));
    let overview = pages.first().filter(|it| it.kind == PageKind::Overview);
    text.extend(overview.and_then(|it| it.about.as_ref()).map(|about| format!("\n> {about}\n")));
    // A reader that is short of room may skip the section "Optional".
    let sections: [(&str, &[PageKind]); 4] = [
        ("Code", &[PageKind::Overview, PageKind::Topic, PageKind::Domain]),
        ("Articles", &[PageKind::Article]),
        ("Specs", &[PageKind::Spec]),
        ("Optional", &[PageKind::Document]),
    ];
    for (heading, kinds) in sections {
        for (index, page) in pages.iter().filter(|it| kinds.contains(&it.kind)).enumerate() {
            text.extend((index == 0).then(|| format!("\n## {heading}\n\n")));
            // An index may be published where the documents themselves may not.
            let about = page.about.as_ref().filter(|_| page.kind != PageKind::Document);
            let about = about.map(|about| format!(": {about}")).unwrap_or_default();
            text +=
                &format!("- [{}]({}){about}\n", markdown::text(&page.title), encoded(&page.path));
        }
    }
    text
}

pub(super) fn graphml(catalog: &Catalog, files: Option<FileGraph>) -> String {
    let mut graph = Graphml::default();
    files.iter().for_each(|files| graph.add_files(files));
    let pages = written(catalog);
    for Page { summary, .. } in &pages {
        graph
            .node(&summary.path, &[("role", &summary.kind.to_string()), ("title", &summary.title)]);
    }
    for page in pages {
        let mut targets = BTreeMap::<(&str, &str), u32>::new();
        let mut count = |path, kind| *targets.entry((path, kind)).or_default() += 1;
        relinked(&page.to_markdown(|_| String::new()), |to| {
            if let Some(LinkTarget::Page(linked)) = follow(catalog, page, to) {
                count(linked.summary.path.as_str(), "link");
            }
            None
        });
        let cited = page.lines.iter().flat_map(|line| &line.code);
        cited.filter_map(|it| it.path.as_deref()).for_each(|path| count(path, "citation"));
        for ((to, kind), weight) in targets {
            graph.edge(&page.summary.path, to, kind, weight);
        }
    }
    graph.finish()
}
