//! The tool that shows how the repository is laid out.

use codelore_api::wording::{not_read, some_of};
use codelore_api::{Catalog, Cycle, Error, MapNodeKind, MapScope, MapView, Snapshot};

use crate::arguments::Arguments;
use crate::list;

const USES_IN_A_LINE: usize = 4;

pub(crate) fn map(snapshot: &Snapshot, arguments: &Arguments) -> Result<String, Error> {
    let (catalog, limit) = (snapshot.catalog()?, arguments.limit(30));
    let (text, view) = match arguments.text("focus") {
        None => {
            let view = catalog.map(&MapScope::Top)?;
            (overview(snapshot, &view, limit)?, view)
        }
        Some(focus) => match domain(catalog, focus) {
            Ok(view) => (
                format!(
                    "Domain {}\n{}",
                    view.trail.last().map_or("", String::as_str),
                    parts("It holds", &view, limit)
                ),
                view,
            ),
            Err(error) if !focus.contains('.') => return Err(error),
            Err(_) => {
                let view = catalog.map(&MapScope::File(focus.to_owned()))?;
                (neighbours(&view, limit), view)
            }
        },
    };
    let cycles = list(
        "Cycles",
        view.cycles.iter().take(limit.div_ceil(6)).map(|it| cycle(it)),
        view.cycles.len(),
    );
    let page = view.page.map(|page| format!("\nIts page in the wiki: {page}\n"));
    Ok(text + &cycles + &page.unwrap_or_default())
}

/// By its name or, since a domain is mostly named after the end of its folder, by that folder.
fn domain<'a>(catalog: &'a Catalog, name: &str) -> Result<MapView<'a>, Error> {
    let named = |name: &str| catalog.map(&MapScope::Domain(name.trim_end_matches('/').to_owned()));
    let mut ends = name.match_indices('/').map(|(at, _)| &name[at + 1..]);
    named(name).or_else(|error| ends.find_map(|end| named(end).ok()).ok_or(error))
}

fn overview(snapshot: &Snapshot, view: &MapView<'_>, limit: usize) -> Result<String, Error> {
    let analysis = snapshot.analyze()?;
    let languages = analysis.languages.iter().map(|it| format!("{} {}", it.files, it.language));
    let languages = if analysis.files == 0 {
        "none".to_owned()
    } else {
        languages.collect::<Vec<_>>().join(", ")
    };
    let unread = analysis.unread_languages.iter();
    let unread: Vec<String> =
        unread.map(|unread| format!("{} {}", unread.files, unread.language)).collect();
    let mut text = String::new();
    if let Some(headline) = not_read(&analysis.unread_languages, analysis.files) {
        let unread = unread.join(", ");
        text += &format!("{headline}: {unread}. Use search, and read with path:first-last.\n");
    }
    text += &format!(
        "Source files: {languages}. Unresolved imports: {}. Skipped files and folders: {}.\n",
        analysis.imports.unresolved,
        analysis.skipped.len()
    );
    text += &parts("Domains (give one as focus)", view, limit);
    let entries = analysis.entry_points.iter().take(limit.div_ceil(3));
    text += &list(
        "Entry points",
        entries.map(|it| format!("{} ({})", it.path, it.kind)),
        analysis.entry_points.len(),
    );
    let top = &analysis.top_files;
    Ok(text
        + &list(
            "The most important files",
            top.iter().take(limit).map(|it| it.path.clone()),
            top.len(),
        ))
}

fn parts(heading: &str, view: &MapView<'_>, limit: usize) -> String {
    let entries = view.nodes.iter().enumerate().take(limit).map(|(index, node)| {
        let mut edges: Vec<_> = view.edges.iter().filter(|edge| edge.from == index).collect();
        edges.sort_by_key(|edge| std::cmp::Reverse(edge.weight));
        let used: Vec<&str> = edges.iter().map(|edge| view.nodes[edge.to].name.as_str()).collect();
        let size = match node.kind {
            MapNodeKind::Domain => format!("domain, files: {}", node.files),
            _ => format!("lines: {}", node.lines),
        };
        let uses = (!used.is_empty()).then(|| format!(" uses {}", some_of(&used, USES_IN_A_LINE)));
        format!("{} ({size}){}", node.name, uses.unwrap_or_default())
    });
    list(heading, entries, view.nodes.len())
}

fn neighbours(view: &MapView<'_>, limit: usize) -> String {
    let side = |heading: &str, mut others: Vec<usize>| {
        others.retain(|&index| index > 0);
        others.sort_unstable();
        let names = others.iter().take(limit).map(|&index| view.nodes[index].name.clone());
        match others.len() {
            0 => format!("\n{heading}: no file of the repository\n"),
            total => list(heading, names, total),
        }
    };
    let file = view.nodes.first().map_or("", |node| &node.name);
    format!("{file}, in the domain {}\n", view.trail.last().map_or("", String::as_str))
        + &side("It uses", view.edges.iter().map(|edge| edge.to).collect())
        + &side("It is used by", view.edges.iter().map(|edge| edge.from).collect())
}

fn cycle(cycle: &Cycle) -> String {
    let steps: Vec<&str> = cycle.shortest_loop.iter().map(|edge| edge.from.as_str()).collect();
    format!("{}; the shortest loop: {}", cycle.headline(), some_of(&steps, 6))
}
