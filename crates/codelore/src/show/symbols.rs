//! The answers about symbols: where they are, and what explains them.

use codelore_api::{Cover, Found, NameFit, ReachedFile, Relation, wording};

use crate::layout::Column::{Aside, Left};
use crate::layout::{Text, counted, number};

pub(crate) fn found(found: &Found, name: &str) -> Text {
    const LONGEST_SIGNATURE: usize = 100;
    let mut text = Text::default();
    let rows = found.symbols.iter().map(|symbol| {
        let cut = symbol.signature.floor_char_boundary(LONGEST_SIGNATURE);
        let more = if cut < symbol.signature.len() { "…" } else { "" };
        let place = format!("{}:{}", symbol.path, symbol.line);
        let local_id = symbol.id[symbol.path.len()..].strip_prefix('#').unwrap_or(&symbol.name);
        [
            place,
            local_id.to_owned(),
            symbol.kind.to_owned(),
            format!("{}{more}", &symbol.signature[..cut]),
        ]
    });
    text.table("", [Left, Left, Aside, Aside], rows);
    match found.symbols.first() {
        None => text
            .note(format!("no definition is called `{name}`; `codelore search` looks in all text")),
        Some(best) if best.fit != NameFit::Exact => {
            text.note(format!("nothing is called exactly `{name}`"))
        }
        Some(_) => {}
    }
    if found.symbols.len() < found.total {
        text.note(format!(
            "{} of {}; --top 0 lists all",
            number(found.symbols.len()),
            number(found.total)
        ));
    }
    text
}

pub(crate) fn cover(cover: &Cover) -> Text {
    let mut text = cover.code.as_ref().map_or_else(|| cover_list(cover), super::pack);
    if cover.omitted > 0 {
        text.note(format!(
            "{} left out; --max-files 0 lists all",
            counted(cover.omitted, "more file")
        ));
    }
    text.notes.extend(cover.caveat());
    text
}

fn cover_list(cover: &Cover) -> Text {
    let mut text = Text::default();
    for files in cover.files.chunk_by(|a, b| (a.reason, a.depth) == (b.reason, b.depth)) {
        text.heading(&match files[0].reason {
            Relation::Target => format!("Target: {}", cover.target),
            Relation::DirectDependency => "Direct dependencies".to_owned(),
            Relation::DirectDependent => "Direct dependents".to_owned(),
            Relation::TransitiveDependency => format!("Dependencies at depth {}", files[0].depth),
            _ => format!("Dependents at depth {}", files[0].depth),
        });
        reached(&mut text, files);
    }
    text
}

/// Each file with the definitions that matter in it, and what led there.
pub(super) fn reached(text: &mut Text, files: &[ReachedFile]) {
    let rows = files.iter().map(|file| {
        let between = file.chain.get(1..file.chain.len().saturating_sub(1)).unwrap_or_default();
        let names: Vec<&str> =
            between.iter().map(|id| id.split_once('#').map_or(id.as_str(), |it| it.1)).collect();
        let via = match names[..] {
            [] => String::new(),
            [first, _, .., last] if names.len() > 3 => format!("via {first} → … → {last}"),
            _ => format!("via {}", names.join(" → ")),
        };
        [
            file.own_line().map_or(file.path.clone(), |line| format!("{}:{line}", file.path)),
            some_of(&file.symbols),
            via,
        ]
    });
    text.table("  ", [Left, Left, Aside], rows);
}

/// As many names as fit a column, and how many more there are.
pub(super) fn some_of(names: &[String]) -> String {
    const ROOM: usize = 56;
    let mut length = 0;
    let fits = |name: &&String| {
        length += name.len() + 2;
        length <= ROOM
    };
    wording::some_of(names, names.iter().take_while(fits).count().max(1))
}
