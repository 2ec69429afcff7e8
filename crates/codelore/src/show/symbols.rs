//! The answers about symbols: where they are, what explains them, and what they affect.

use codelore_api::{Change, Cover, Found, Impact, NameFit, ReachedFile, Relation, wording};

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

pub(crate) fn impact(impact: &Impact) -> Text {
    let mut text = Text::default();
    let summary = &impact.summary;
    if let Some(why) = impact.why_empty() {
        text.note(format!("{why}; `--diff REV` also takes the commits since a revision"));
        return text;
    }
    impact.headline().iter().for_each(|sentence| text.line(sentence));
    if !impact.changes.is_empty() {
        text.heading("Changed");
        text.table("  ", [Aside, Left, Aside], impact.changes.iter().map(change_row));
        rest(&mut text, summary.changes - impact.changes.len());
    }
    for (depth, &count) in (1..).zip(&summary.files_by_depth) {
        let files: Vec<ReachedFile> =
            impact.files.iter().filter(|it| it.depth == depth).cloned().collect();
        if !files.is_empty() {
            let heading = if depth == 1 {
                "Affected directly".to_owned()
            } else {
                format!("At depth {depth}")
            };
            text.heading(&format!("{heading} ({})", number(count)));
            reached(&mut text, &files);
        }
    }
    let listed = impact.files.iter().filter(|file| file.depth > 0).count();
    rest(&mut text, summary.affected_files() - listed);
    if !impact.possible_callers.is_empty() {
        text.heading("Possible callers");
        let rows = impact
            .possible_callers
            .iter()
            .map(|it| [format!("{}:{}", it.path, it.line), format!("calls {}", it.name)]);
        text.table("  ", [Left, Aside], rows);
        rest(&mut text, summary.possible_callers - impact.possible_callers.len());
    }
    if !impact.routes.is_empty() {
        text.heading("Routes");
        let rows = impact
            .routes
            .iter()
            .map(|it| [it.method.clone(), it.url.clone(), format!("{}:{}", it.path, it.line)]);
        text.table("  ", [Left, Left, Aside], rows);
        rest(&mut text, summary.routes - impact.routes.len());
    }
    if !impact.entities.is_empty() {
        text.heading("Stored entities");
        let rows = impact
            .entities
            .iter()
            .map(|it| [it.name.clone(), it.touch.to_string(), format!("{}:{}", it.path, it.line)]);
        text.table("  ", [Left, Left, Aside], rows);
        rest(&mut text, summary.entities - impact.entities.len());
    }
    if !impact.tests.is_empty() {
        text.heading("Tests to run, the nearest first");
        impact.tests.iter().for_each(|test| text.line(&format!("  {test}")));
        rest(&mut text, summary.tests - impact.tests.len());
    }
    text.notes.extend(impact.caveats());
    text
}

fn rest(text: &mut Text, count: usize) {
    if count > 0 {
        text.line(&format!("  and {} more (--max-files 0 or --json lists all)", number(count)));
    }
}

fn change_row(change: &Change) -> [String; 3] {
    let mut parts: Vec<String> = change.from.iter().map(|from| format!("from {from}")).collect();
    if !change.changed.is_empty() {
        parts.push(some_of(&change.changed));
    }
    if !change.removed.is_empty() {
        parts.push(format!("removes {}", some_of(&change.removed)));
    }
    parts.extend(change.caveat());
    [change.status.to_string(), change.path.clone(), parts.join("; ")]
}

/// Each file with the definitions that matter in it, and what led there.
fn reached(text: &mut Text, files: &[ReachedFile]) {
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
fn some_of(names: &[String]) -> String {
    const ROOM: usize = 56;
    let mut length = 0;
    let fits = |name: &&String| {
        length += name.len() + 2;
        length <= ROOM
    };
    wording::some_of(names, names.iter().take_while(fits).count().max(1))
}
