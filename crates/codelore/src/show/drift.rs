//! Stale lines, and what mends them.

use codelore_api::{Accepted, Drift, DriftState, LineOwner, StaleLine, UnknownReason};

use super::annotations::{Annotations, Level};
use crate::layout::Column::{Aside, Left};
use crate::layout::{Text, counted, number};

pub(crate) fn drift(drift: &Drift) -> Text {
    let mut text = Text::default();
    // Whole folders can be out of sight, and their lines would bury the stale ones.
    let listed: Vec<StaleLine> =
        drift.stale.iter().filter(|it| !is_out_of_sight(it)).cloned().collect();
    list(&mut text, &listed);
    if !drift.changed_documents.is_empty() {
        text.heading("Documents that have changed");
        let documents = drift.changed_documents.iter();
        let rows = documents
            .map(|it| [it.origin.clone(), counted(it.lines, "line"), it.remedy().to_owned()]);
        text.table("  ", [Left, Left, Aside], rows);
    }
    if !drift.uncovered.is_empty() {
        text.heading("Important code that no page covers");
        let rows = drift
            .uncovered
            .iter()
            .map(|it| [it.symbol.as_ref().unwrap_or(&it.path).clone(), it.page.clone()]);
        text.table("  ", [Left, Aside], rows);
    }
    if drift.unknown > 0 {
        let others = if drift.has_stale_lines() { "" } else { " The others hold." };
        text.line(&format!(
            "{} of {} that rest on code could not be checked.{others}",
            number(drift.unknown),
            counted(drift.checked.max(drift.unknown), "line")
        ));
    } else if text.body.is_empty() {
        text.line(&format!("No drift in {} that rest on code.", counted(drift.checked, "line")));
    }
    if !drift.broken_links.is_empty() {
        text.heading("Links that lead nowhere");
        let rows = drift.broken_links.iter().map(|it| {
            [format!("{}:{}", it.file, it.line), it.target.clone(), it.cause().to_owned()]
        });
        text.table("  ", [Left, Left, Aside], rows);
    }
    advise(&mut text, drift);
    text
}

pub(crate) fn drift_annotations(drift: &Drift, prefix: String) -> Text {
    let mut all = Annotations::new(prefix);
    let unseen = count_lines(drift.stale.iter().filter(|line| is_out_of_sight(line)));
    if unseen > 0 {
        let message = format!("The code of {} is out of sight.", counted(unseen, "line"));
        all.add(Level::Warning, None, "Not checked", &message);
    }
    for stale in drift.stale.iter().filter(|line| !is_out_of_sight(line)) {
        let level = if stale.state == DriftState::Unknown { Level::Warning } else { Level::Error };
        let message = format!("{}: {}; {}", state(stale), subject(stale), stale.remedy());
        all.add(level, Some((&stale.file, stale.line)), "Stale line", &message);
    }
    for document in &drift.changed_documents {
        let message = format!(
            "It has changed under {}; {}",
            counted(document.lines, "line"),
            document.remedy()
        );
        all.add(Level::Error, Some((&document.origin, 0)), "Changed document", &message);
    }
    for link in &drift.broken_links {
        let message = format!("{}: {}", link.target, link.cause());
        all.add(Level::Warning, Some((&link.file, link.line as usize)), "Broken link", &message);
    }
    for code in &drift.uncovered {
        let name = code.symbol.as_ref().unwrap_or(&code.path);
        let message = format!("No page covers {name}. `codelore build` adds it.");
        all.add(Level::Notice, Some((&code.path, 0)), "Not in the wiki", &message);
    }
    advise(&mut all.text, drift);
    all.text
}

pub(crate) fn accepted(accepted: &Accepted) -> Text {
    let mut text = Text::default();
    list(&mut text, &accepted.accepted);
    text.note(match count_lines(accepted.accepted.iter()) {
        0 => "no such line is stale; a generated line is accepted only as PAGE:LINE".to_owned(),
        count => format!("accepted {} as true of the code as it is now", counted(count, "line")),
    });
    text
}

fn list(text: &mut Text, stale: &[StaleLine]) {
    for page in stale.chunk_by(|a, b| a.file == b.file) {
        text.heading(&page[0].file);
        let owner = |line: &StaleLine| match line.owner {
            LineOwner::Person => "yours",
            LineOwner::Model => "prose",
            _ => "",
        };
        let rows = page.iter().map(|it| {
            [it.line.to_string(), state(it).to_owned(), owner(it).to_owned(), subject(it)]
        });
        text.table("  ", [crate::layout::Column::Right, Left, Aside, Left], rows);
    }
}

fn advise(text: &mut Text, drift: &Drift) {
    let mut remedies: Vec<&str> = Vec::new();
    for anchors in drift.stale.chunk_by(|a, b| (&a.file, a.line) == (&b.file, b.line)) {
        // Nothing rewrites a line until all of its code can be judged.
        let unknown = anchors.iter().find(|anchor| anchor.reason.is_some());
        let mut own: Vec<&str> =
            unknown.map_or(anchors, std::slice::from_ref).iter().map(StaleLine::remedy).collect();
        own.sort_unstable();
        own.dedup();
        remedies.extend(own);
    }
    remedies.sort_unstable();
    for same in remedies.chunk_by(|a, b| a == b) {
        text.note(format!("{}: {}", counted(same.len(), "line"), same[0]));
    }
    if !drift.uncovered.is_empty() {
        text.note("`codelore build` adds the code that no page covers");
    }
}

fn count_lines<'a>(stale: impl Iterator<Item = &'a StaleLine>) -> usize {
    let mut places: Vec<_> = stale.map(|it| (&it.file, it.line)).collect();
    places.dedup();
    places.len()
}

fn is_out_of_sight(stale: &StaleLine) -> bool {
    use UnknownReason::{Filtered, Ignored, InAbsentSubmodule, NotCheckedOut};
    matches!(stale.reason, Some(Filtered | Ignored | NotCheckedOut | InAbsentSubmodule))
}

fn state(stale: &StaleLine) -> &'static str {
    match stale.state {
        DriftState::Changed => "changed",
        DriftState::Moved => "moved",
        DriftState::Gone => "gone",
        _ => "unknown",
    }
}

fn subject(stale: &StaleLine) -> String {
    let StaleLine { anchor, .. } = stale;
    let is_changed = stale.state == DriftState::Changed;
    match (&stale.now, &stale.used_by, &stale.package) {
        (Some(now), ..) => format!("{anchor}, now {now}"),
        (_, Some(user), _) if is_changed => format!("{anchor} is no longer used by {user}"),
        (_, Some(user), _) if stale.state == DriftState::Moved => {
            format!("{user}, which uses {anchor}")
        }
        (.., Some(package)) if is_changed => format!("{anchor} no longer imports {package}"),
        _ if let Some(fact) = &stale.fact => format!("{fact} in {anchor}"),
        _ => anchor.clone(),
    }
}
