//! The exports that are one text each.

use std::collections::BTreeMap;

use codelore_wiki::markdown::{self, encoded};
use codelore_wiki::relink::{Destination, relinked};

use crate::graphml::Graphml;
use crate::{FileGraph, LinkTarget, Page, PageLine, Snapshot};

const STALE: &str = " **[stale: its code has changed]**";

/// Ingested documents are what the wiki is made from, and no part of it.
fn written(snapshot: &Snapshot) -> Vec<&Page> {
    let summaries = snapshot.pages().pages.into_iter().filter(|it| it.kind != "document");
    summaries.filter_map(|it| snapshot.page(&it.path).ok()).collect()
}

fn follow<'a>(snapshot: &'a Snapshot, from: &Page, to: Destination<'_>) -> Option<LinkTarget<'a>> {
    match to {
        Destination::Article(name) => snapshot.follow(&from.summary.path, name, true),
        Destination::Url(url) => snapshot.follow(&from.summary.path, url, false),
    }
}

pub(super) fn markdown(snapshot: &Snapshot) -> String {
    let pages = written(snapshot);
    let mut text = format!("# {}\n\n", markdown::text(&snapshot.name()));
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
            Some(match follow(snapshot, page, to)? {
                LinkTarget::Page(page) if page.summary.kind == "document" => {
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

pub(super) fn llms_txt(snapshot: &Snapshot) -> String {
    let pages = snapshot.pages().pages;
    let mut text = format!("# {}\n", markdown::text(&snapshot.name()));
    let overview = pages.first().filter(|it| it.kind == "overview");
    text.extend(overview.and_then(|it| it.about.as_ref()).map(|about| format!("\n> {about}\n")));
    // A reader that is short of room may skip the section "Optional".
    let sections: [(&str, &[&str]); 4] = [
        ("Code", &["overview", "domain"]),
        ("Articles", &["article"]),
        ("Specs", &["spec"]),
        ("Optional", &["document"]),
    ];
    for (heading, kinds) in sections {
        for (index, page) in pages.iter().filter(|it| kinds.contains(&it.kind)).enumerate() {
            text.extend((index == 0).then(|| format!("\n## {heading}\n\n")));
            // An index may be published where the documents themselves may not.
            let about = page.about.as_ref().filter(|_| page.kind != "document");
            let about = about.map(|about| format!(": {about}")).unwrap_or_default();
            text +=
                &format!("- [{}]({}){about}\n", markdown::text(&page.title), encoded(&page.path));
        }
    }
    text
}

pub(super) fn graphml(snapshot: &Snapshot, files: Option<FileGraph>) -> String {
    let mut graph = Graphml::default();
    files.iter().for_each(|files| graph.add_files(files));
    let pages = written(snapshot);
    for Page { summary, .. } in &pages {
        graph.node(&summary.path, &[("role", summary.kind), ("title", &summary.title)]);
    }
    for page in pages {
        let mut targets = BTreeMap::<(&str, &str), u32>::new();
        let mut count = |path, kind| *targets.entry((path, kind)).or_default() += 1;
        relinked(&page.to_markdown(|_| String::new()), |to| {
            if let Some(LinkTarget::Page(linked)) = follow(snapshot, page, to) {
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
