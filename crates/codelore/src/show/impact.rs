//! What a change can affect, and the tests to run.

use codelore_api::{Change, ChangeKind, CodePlace, Impact, ReachedFile};

use super::symbols::{reached, some_of};
use crate::layout::Column::{Aside, Left};
use crate::layout::{Text, counted, number};

pub(crate) fn impact(impact: &Impact) -> Text {
    let (mut text, summary) = (Text::default(), &impact.summary);
    if let Some(why) = impact.why_empty() {
        text.note(format!("{why}; `--diff REV` also takes the commits since a revision"));
        return text;
    }
    impact.headline().iter().for_each(|sentence| text.line(sentence));
    changes(&mut text, impact);
    places(&mut text, "In the same file", &impact.local_callers, summary.local_callers);
    let others: Vec<ReachedFile> =
        impact.files.iter().filter(|it| it.depth > 0 && !it.is_test).cloned().collect();
    for files in others.chunk_by(|a, b| a.depth == b.depth) {
        text.heading(&match files[0].depth {
            1 => "Affected directly".to_owned(),
            depth => format!("At depth {depth}"),
        });
        reached(&mut text, files);
    }
    rest(&mut text, summary.other_files - others.len());
    let rows = impact.possible_callers.iter().map(|it| {
        [format!("{}:{}", it.path, it.line), String::new(), format!("calls {}", it.name)]
    });
    list(&mut text, "Possible callers", rows, summary.possible_callers);
    let rows = impact
        .routes
        .iter()
        .map(|it| [it.method.clone(), it.url.clone(), format!("{}:{}", it.path, it.line)]);
    list(&mut text, "Routes", rows, summary.routes);
    let rows = impact
        .entities
        .iter()
        .map(|it| [it.name.clone(), it.touch.to_string(), format!("{}:{}", it.path, it.line)]);
    list(&mut text, "Stored entities", rows, summary.entities);
    if summary.all_tests > 0 && (impact.target.is_none() || summary.tests > 0) {
        places(&mut text, "No test is known to reach", &impact.untested, summary.untested);
    }
    tests(&mut text, impact);
    text.notes.extend(impact.caveats());
    text
}

fn changes(text: &mut Text, impact: &Impact) {
    let (generated, own): (Vec<&Change>, Vec<&Change>) =
        impact.changes.iter().partition(|it| it.kind == ChangeKind::Generated);
    if impact.changes.is_empty() {
        return;
    }
    text.heading("Changed");
    let is_folded = generated.len() > 1;
    let listed = own.into_iter().chain(generated.iter().copied().filter(|_| !is_folded));
    text.table("  ", [Aside, Left, Aside], listed.map(change_row));
    if is_folded {
        let paths: Vec<String> = generated.iter().map(|change| change.path.clone()).collect();
        text.line(&format!("  {}: {}", counted(paths.len(), "generated file"), some_of(&paths)));
    }
    rest(text, impact.summary.changes - impact.changes.len());
}

fn tests(text: &mut Text, impact: &Impact) {
    /// A longer command would bury the rest of the answer.
    const LONGEST_COMMANDS: usize = 1500;
    let rows = impact.tests.iter().map(|test| [test.clone(), String::new(), String::new()]);
    list(text, "Tests to run, the likeliest first", rows, impact.summary.tests);
    let is_cut = impact.tests.len() < impact.summary.tests;
    if is_cut && impact.test_commands.iter().map(String::len).sum::<usize>() > LONGEST_COMMANDS {
        text.note("--max-files 0 prints the commands that run them, and --json has them as `test_commands`");
    } else if !impact.test_commands.is_empty() {
        text.heading("To run them");
        impact.test_commands.iter().for_each(|command| text.line(&format!("  {command}")));
    }
}

fn places(text: &mut Text, heading: &str, places: &[CodePlace], total: usize) {
    let rows = places.iter().map(|it| {
        let inside = it.symbol[it.path.len()..].trim_start_matches('#');
        [format!("{}:{}", it.path, it.line), inside.to_owned(), String::new()]
    });
    list(text, heading, rows, total);
}

fn list(
    text: &mut Text,
    heading: &str,
    rows: impl ExactSizeIterator<Item = [String; 3]>,
    total: usize,
) {
    let shown = rows.len();
    if shown > 0 {
        text.heading(heading);
        text.table("  ", [Left, Left, Aside], rows);
        rest(text, total - shown);
    }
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
