//! What the search box looks through while one types. It is a script, since a page that was opened
//! from a folder may load nothing else.

use std::collections::{HashMap, HashSet};

use codelore_api::{MapScope, PageKind};
use serde_json::{Value, json};

use crate::markdown;
use crate::route::Route;
use crate::site::{Site, fragment};

pub(crate) const NAME: &str = "search-index.js";
/// The server's own search finds the rest.
const MOST_DEFINITIONS: usize = 20_000;
const MOST_FILES: usize = 10_000;
const LONGEST_LINE: usize = 400;

/// `places` are pairs of an address and a title. An entry is a kind, a text, the index of its place
/// and a fragment. Among equal matches, the earlier entry wins.
pub(crate) fn script(site: &Site<'_>) -> String {
    let (mut places, mut entries, mut lines) = (Vec::<Value>::new(), Vec::new(), Vec::new());
    let mut citing_lines = HashMap::new();
    for summary in &site.pages {
        let Ok(page) = site.catalog.page(&summary.path) else { continue };
        entries.push(json!(["page", summary.title, places.len(), ""]));
        let worded = page
            .lines
            .iter()
            .filter(|it| !it.text.starts_with("```mermaid") && !it.text.starts_with("# "));
        for line in worded {
            let (text, kind) =
                (markdown::plain(&line.text), if line.stale { "stale" } else { "text" });
            let start = &text[..text.floor_char_boundary(LONGEST_LINE)];
            lines.push(json!([kind, start, places.len(), format!("#L{}", line.line)]));
            for citation in &line.code {
                let place = (places.len(), format!("#L{}", line.line));
                // A domain's page says more of a definition than a list of the whole project does.
                let rank =
                    (matches!(summary.kind, PageKind::Overview | PageKind::Topic), line.code.len());
                let known =
                    citing_lines.entry(citation.anchor.as_str()).or_insert((rank, place.clone()));
                if rank < known.0 {
                    *known = (rank, place);
                }
            }
        }
        places.push(json!([site.href(&Route::Page(summary.id.clone())), summary.title]));
    }
    let first_file = places.len();
    let definitions = site.catalog.key_definitions(MOST_DEFINITIONS);
    let defining: HashSet<&str> = definitions.iter().map(|it| it.path.as_str()).collect();
    let has_code = site.forge().is_none();
    let route = |path: &str| match has_code {
        true => Route::Code(path.to_owned()),
        false => Route::Map(MapScope::File(path.to_owned())),
    };
    let linked = site.files.iter().filter_map(|&path| Some((path, site.href(&route(path))?)));
    let mut files: Vec<(&str, String)> = linked.collect();
    files.sort_by_key(|it| (!defining.contains(it.0), it.0.matches('/').count()));
    files.truncate(MOST_FILES);
    files.sort();
    for definition in &definitions {
        // Without the code, a definition is named only if a page names it, and leads there.
        let place = match has_code {
            true => {
                let file = files.binary_search_by_key(&definition.path.as_str(), |file| file.0);
                file.ok().map(|file| (first_file + file, fragment(definition.lines)))
            }
            false => citing_lines.remove(definition.id.as_str()).map(|(_, place)| place),
        };
        if let Some((place, fragment)) = place {
            entries.push(json!([definition.kind, definition.qualified_name, place, fragment]));
        }
    }
    for (path, href) in files {
        entries.push(json!(["file", path, places.len(), ""]));
        places.push(json!([href, path]));
    }
    entries.extend(lines);
    format!("window.codeloreIndex = {};\n", json!({"places": places, "entries": entries}))
}
