//! Search hits and packs.

use codelore_api::{Hits, Pack, Shown};

use crate::layout::Column::{Aside, Left, Right};
use crate::layout::Text;

/// Hits by file, with the files in the order of their best hits.
pub(crate) fn hits(found: &Hits, query: &str) -> Text {
    let mut text = Text::default();
    let mut paths: Vec<&str> = Vec::new();
    for hit in &found.hits {
        if paths.contains(&hit.path.as_str()) {
            continue;
        }
        paths.push(&hit.path);
        let mut hits: Vec<_> = found.hits.iter().filter(|it| it.path == hit.path).collect();
        hits.sort_by_key(|hit| hit.line);
        text.heading(&hit.path);
        let rows = hits.into_iter().map(|hit| {
            let within = if hit.stale { Some("stale".to_owned()) } else { hit.within() };
            [hit.line.to_string(), within.unwrap_or_default(), hit.snippet.replace('\t', " ")]
        });
        text.table("  ", [Right, Aside, Left], rows);
    }
    let why_empty = found.why_empty(query);
    text.notes.extend(why_empty.map(|why| why + "; `codelore find` allows for misspelt names"));
    text.notes.extend(found.caveat().map(|caveat| caveat + "; --top lists more"));
    text
}

pub(crate) fn pack(pack: &Pack) -> Text {
    let mut text = Text::verbatim(pack.text.clone());
    let has_only_names = pack.files.iter().all(|file| file.shown == Shown::Name);
    text.note(pack.headline() + if has_only_names { "; raise --budget" } else { "" });
    text
}
