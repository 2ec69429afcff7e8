//! The answers about symbols: where they are, what explains them, and what they affect.

use codelore_api::{Change, Cover, Found, Impact, ReachedFile};

use crate::layout::Column::{Aside, Left};
use crate::layout::{Text, counted, number};

pub(crate) fn found(found: &Found, name: &str) -> Text {
    const LONGEST_SIGNATURE: usize = 100;
    let mut text = Text::default();
    let rows = found.symbols.iter().map(|symbol| {
        let cut = symbol.signature.floor_char_boundary(LONGEST_SIGNATURE);
        let more = if cut < symbol.signature.len() { "…" } else { "" };
        let place = format!("{}:{}", symbol.path, symbol.line);
        let local_id = symbol.id.get(symbol.path.len() + 1..).unwrap_or_default();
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
        Some(best) if best.fit != "exact" => {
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
    if !cover.unbound_calls.is_empty() {
        let names = some_of(&cover.unbound_calls);
        text.note(format!("calls on receivers of unknown type were not followed: {names}"));
    }
    text
}

fn cover_list(cover: &Cover) -> Text {
    let mut text = Text::default();
    for files in cover.files.chunk_by(|a, b| (a.reason, a.depth) == (b.reason, b.depth)) {
        text.heading(&match files[0].reason {
            "target" => format!("Target: {}", cover.target),
            "direct dependency" => "Direct dependencies".to_owned(),
            "direct dependent" => "Direct dependents".to_owned(),
            "transitive dependency" => format!("Dependencies at depth {}", files[0].depth),
            _ => format!("Dependents at depth {}", files[0].depth),
        });
        reached(&mut text, files);
    }
    text
}

pub(crate) fn impact(impact: &Impact) -> Text {
    let mut text = Text::default();
    let summary = &impact.summary;
    if impact.target.is_none() && summary.changes == 0 {
        text.note("nothing has changed; `--diff REV` also takes the commits since a revision");
        return text;
    }
    impact_headline(&mut text, impact);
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
    let affected: usize = summary.files_by_depth.iter().sum();
    rest(&mut text, affected - impact.files.iter().filter(|file| file.depth > 0).count());
    if !impact.possible_callers.is_empty() {
        text.heading("Possible callers");
        let rows = impact
            .possible_callers
            .iter()
            .map(|it| [format!("{}:{}", it.path, it.line), format!("calls {}", it.name)]);
        text.table("  ", [Left, Aside], rows);
        rest(&mut text, summary.possible_callers - impact.possible_callers.len());
    }
    if !impact.tests.is_empty() {
        text.heading("Tests to run, the nearest first");
        impact.tests.iter().for_each(|test| text.line(&format!("  {test}")));
        rest(&mut text, summary.tests - impact.tests.len());
    }
    if summary.unresolved_imports > 0 {
        let count = counted(summary.unresolved_imports, "unresolved import");
        text.note(format!("{count} could hide more; `codelore analyze --unresolved` lists them"));
    }
    if summary.not_checked_out > 0 {
        text.note("what is not checked out could hide more; `codelore analyze` lists it");
    }
    text
}

fn impact_headline(text: &mut Text, impact: &Impact) {
    let summary = &impact.summary;
    let (unknown, known) = (summary.unknown_changes, summary.changes - summary.unknown_changes);
    if unknown > 0 {
        let files = counted(unknown, "file");
        text.line(&format!("The effect of the changes in {files} is not known."));
    }
    let subject = match &impact.target {
        Some(target) => format!("Changing {target}"),
        None if known == 0 => return,
        None if unknown > 0 => format!("The changes in {}", counted(known, "more file")),
        None => format!("The changes in {}", counted(known, "file")),
    };
    let affected: usize = summary.files_by_depth.iter().sum();
    let direct = summary.files_by_depth.first().copied().unwrap_or(0);
    text.line(&format!(
        "{subject} can affect {} ({} directly), and {} the change.",
        counted(affected, "other file"),
        number(direct),
        counted(summary.tests, "test file")
            + if summary.tests == 1 { " reaches" } else { " reach" },
    ));
    let unbound = match summary.possible_callers {
        0 => "No unbound call has a changed method's name".to_owned(),
        count => format!("{} could not be bound", counted(count, "possible caller")),
    };
    text.line(&match summary.further_possible_callers {
        0 => format!("{unbound}."),
        count => format!(
            "{unbound}; {} may reach methods that are affected in turn.",
            counted(count, "unbound call")
        ),
    });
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
    parts.extend(change.unknown.iter().map(|why| format!("{why}: its effect is not known")));
    [change.status.to_owned(), change.path.clone(), parts.join("; ")]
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
        let line = file.line.filter(|_| file.reason.ends_with("dependent"));
        [
            line.map_or(file.path.clone(), |line| format!("{}:{line}", file.path)),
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
    let shown = names.iter().take_while(fits).count().max(1).min(names.len());
    match names.len() - shown {
        0 => names.join(", "),
        more => format!("{} +{}", names[..shown].join(", "), number(more)),
    }
}
