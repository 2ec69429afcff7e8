//! The summary of a repository.

use codelore_api::wording::not_read;
use codelore_api::{Analysis, FileRole, UnreadLanguage};

use super::map::{domain_row, unresolved_rows};
use crate::layout::Column::{Aside, Left, Right};
use crate::layout::{Column, Text, counted, number};

pub(crate) fn analysis(analysis: &Analysis, all: bool) -> Text {
    let mut report = Report { text: Text::default(), all };
    unread_languages(&mut report.text, &analysis.unread_languages, analysis.files);
    let (files, edges) = (counted(analysis.files, "source file"), counted(analysis.edges, "edge"));
    let others = analysis.roles.iter().filter(|(role, _)| **role != FileRole::Main);
    let others: Vec<String> =
        others.map(|(role, &count)| format!("{} {role}", number(count))).collect();
    let others =
        if others.is_empty() { String::new() } else { format!(" ({})", others.join(", ")) };
    report
        .text
        .line(&format!("{files}{others}, {}, {edges}", counted(analysis.symbols, "definition")));

    let languages = analysis.languages.iter();
    let rows = languages.map(|it| {
        [it.language.to_owned(), counted(it.files, "file"), counted(it.lines as usize, "line")]
    });
    report.section("Languages", usize::MAX, [Left, Right, Right], rows);
    let rows = analysis
        .entry_points
        .iter()
        .map(|it| [it.path.clone(), it.kind.to_owned(), it.name.clone().unwrap_or_default()]);
    report.section("Entry points", 6, [Left, Aside, Aside], rows);
    let rows = analysis.top_files.iter().map(|it| [format!("{:.2}", it.score), it.path.clone()]);
    report.section("Most important files", usize::MAX, [Aside, Left], rows);
    let rows = analysis.domains.iter().map(|domain| domain_row(domain, ""));
    report.section("Domains", usize::MAX, [Left, Right, Aside, Aside], rows);
    let rows = analysis.cycles.iter().map(|it| {
        [it.headline(), it.shortest_loop.first().map(|it| it.from.clone()).unwrap_or_default()]
    });
    report.section("Cycles", 4, [Left, Aside], rows);

    let imports = analysis.imports;
    let packages: Vec<&str> = analysis
        .external
        .iter()
        .take(if all { usize::MAX } else { 6 })
        .map(|it| it.name.as_str())
        .collect();
    let more = if packages.len() < analysis.external.len() { ", …" } else { "" };
    let advice =
        if imports.unresolved > 0 { "`codelore analyze --unresolved` lists them" } else { "" };
    let rows = [
        (imports.internal, "internal", String::new()),
        (imports.external, "external", packages.join(", ") + more),
        (imports.unresolved, "unresolved", advice.to_owned()),
    ];
    let rows = rows.map(|(count, sort, aside)| [number(count), sort.to_owned(), aside]);
    if analysis.files > 0 {
        report.section("Imports", usize::MAX, [Right, Left, Aside], rows.into_iter());
    }
    let rows = analysis.skipped.iter().map(|it| [it.path.clone(), it.reason.clone()]);
    report.section("Skipped", 8, [Left, Aside], rows);
    let rows = analysis.problems.iter().map(|it| {
        [it.line.map_or(it.path.clone(), |line| format!("{}:{line}", it.path)), it.message.clone()]
    });
    report.section("Only partly understood", 8, [Left, Aside], rows);
    report.text
}

pub(crate) fn unresolved(analysis: &Analysis) -> Text {
    let mut text = Text::default();
    unresolved_rows(&mut text, "", &analysis.unresolved);
    if analysis.unresolved.is_empty() {
        text.note(match analysis.unread_languages.is_empty() {
            true => "every import is resolved",
            false => "no import is unresolved in the languages that are read",
        });
    }
    text
}

struct Report {
    text: Text,
    all: bool,
}

impl Report {
    fn section<const N: usize>(
        &mut self,
        heading: &str,
        most: usize,
        columns: [Column; N],
        rows: impl ExactSizeIterator<Item = [String; N]>,
    ) {
        let shown = if self.all { rows.len() } else { rows.len().min(most) };
        let hidden = rows.len() - shown;
        if shown > 0 {
            self.text.heading(heading);
            self.text.table("  ", columns, rows.take(shown));
        }
        if hidden > 0 {
            self.text.line(&format!("  and {} more (--all shows them)", number(hidden)));
        }
    }
}

/// It comes first, since all that follows leaves that code out. `read` counts the other files.
pub(super) fn unread_languages(text: &mut Text, unread: &[UnreadLanguage], read: usize) {
    let Some(headline) = not_read(unread, read) else { return };
    text.line(&headline);
    let rows =
        unread.iter().map(|unread| [unread.language.to_owned(), counted(unread.files, "file")]);
    text.table("  ", [Left, Right], rows);
    text.line("");
}
