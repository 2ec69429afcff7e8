//! The results of the commands for documents, as people read them.

use std::path::Path;

use codelore_api::{
    Ingest, IngestOutcome, Init, Lint, Reindex, Severity, SourceState, SourceStatus, Status,
};

use crate::layout::Column::{Aside, Left};
use crate::layout::{Text, counted, number};

/// A longer list is cut, or left to its summary.
const MOST_ROWS: usize = 30;

pub(super) fn init(init: &Init, root: &Path) -> Text {
    let mut text = Text::default();
    let folder = root.join(".lore");
    if !init.created {
        text.line(&format!("There is a wiki in {} already.", folder.display()));
        text.table(
            "  ",
            [Aside, Left],
            init.written.iter().map(|path| ["added".to_owned(), path.clone()]),
        );
        return text;
    }
    text.line(&format!("Made an empty wiki in {}.", folder.display()));
    text.heading("Next");
    let steps =
        [["Describe the code", "codelore build"], ["Add documents", "codelore ingest PATH|URL"]];
    text.table("  ", [Aside, Left], steps.map(|step| step.map(str::to_owned)));
    text
}

pub(super) fn ingest(ingest: &Ingest) -> Text {
    const VERBS: [(IngestOutcome, &str); 4] = [
        (IngestOutcome::Added, "added"),
        (IngestOutcome::Replaced, "replaced"),
        (IngestOutcome::Removed, "removed"),
        (IngestOutcome::Unchanged, "unchanged"),
    ];
    let mut text = Text::default();
    let count = |outcome| ingest.sources.iter().filter(|source| source.outcome == outcome).count();
    let is_short = ingest.sources.len() <= MOST_ROWS;
    let shown =
        ingest.sources.iter().filter(|it| is_short || it.outcome != IngestOutcome::Unchanged);
    let rows =
        shown.map(|it| row(word(&VERBS, it.outcome), &it.id, it.origin.as_deref(), &it.title));
    sources(&mut text, rows.collect(), MOST_ROWS);
    if ingest.sources.len() + ingest.skipped.len() > 1 {
        let counts = VERBS.iter().map(|&(outcome, verb)| (count(outcome), verb));
        text.line(&format!("{}.", tally(counts.chain([(ingest.skipped.len(), "skipped")]))));
    }
    if ingest.other_files > 0 {
        let files = counted(ingest.other_files, "other file");
        text.note(format!("passed over {files}, such as code or images; name a file to ingest it"));
    }
    if count(IngestOutcome::Unchanged) < ingest.sources.len() {
        text.note("run `codelore compile` to bring the articles up to date");
    }
    text
}

pub(super) fn status(status: &Status, all: bool) -> Text {
    const STATES: [(SourceState, &str); 4] = [
        (SourceState::Compiled, "compiled"),
        (SourceState::Uncited, "uncited"),
        (SourceState::Pending, "pending"),
        (SourceState::Removed, "removed"),
    ];
    let mut text = Text::default();
    if !status.exists {
        text.line("There is no wiki here yet.");
        text.note("start one with `codelore build`, `codelore ingest` or `codelore init`");
        return text;
    }
    let count = |state| status.sources.iter().filter(|source| source.state == state).count();
    let built = match status.built_pages {
        0 => String::new(),
        pages => format!(", {} of them kept by `build`", number(pages)),
    };
    text.line(&format!("{}{built}.", counted(status.articles, "article")));
    text.line(&match status.sources.len() {
        0 => "No sources.".to_owned(),
        total => {
            let counts = STATES.iter().map(|&(state, word)| (count(state), word));
            format!("{}: {}.", counted(total, "source"), tally(counts))
        }
    });
    let shown = status
        .sources
        .iter()
        .filter(|source| all || source.outdated || source.state != SourceState::Compiled);
    let state = |it: &SourceStatus| if it.outdated { "outdated" } else { word(&STATES, it.state) };
    let rows = shown.map(|it| row(state(it), &it.id, it.origin.as_deref(), &it.title));
    sources(&mut text, rows.collect(), if all { usize::MAX } else { MOST_ROWS });
    if status.sources.iter().any(|source| source.outdated) {
        text.note("the file of an outdated source has changed; `codelore ingest` it again");
    }
    if status.pending > 0 {
        text.note("run `codelore compile` to bring the articles up to date");
    }
    if count(SourceState::Uncited) > 0 {
        text.note("an uncited source is marked as compiled, but no line rests on it; `codelore compile --force` reads it again");
    }
    text
}

pub(super) fn reindex(reindex: &Reindex) -> Text {
    let mut text = Text::default();
    let articles = counted(reindex.articles, "article");
    text.line(&match reindex.written.is_empty() {
        true => format!("The index is up to date ({articles})."),
        false => format!("Indexed {articles}."),
    });
    let repaired = reindex.repaired.iter().map(|what| ["repaired".to_owned(), what.clone()]);
    let written = reindex.written.iter().map(|path| ["wrote".to_owned(), path.clone()]);
    text.table("  ", [Aside, Left], repaired.chain(written));
    text
}

/// One line for each finding, in the form that editors jump to.
pub(super) fn lint(lint: &Lint) -> Text {
    let mut text = Text::default();
    for it in &lint.diagnostics {
        let severity = if it.severity == Severity::Error { "error" } else { "warning" };
        text.line(&format!("{}:{}: {severity}: {} [{}]", it.file, it.line, it.message, it.rule));
    }
    let errors = lint.diagnostics.iter().filter(|it| it.severity == Severity::Error).count();
    text.line(&match lint.diagnostics.len() {
        0 => "No problems found.".to_owned(),
        all => format!("{} and {}.", counted(errors, "error"), counted(all - errors, "warning")),
    });
    text
}

fn row(state: &str, id: &str, origin: Option<&str>, title: &str) -> [String; 4] {
    let origin = origin.unwrap_or_default();
    let title = if origin.ends_with(title) { "" } else { title };
    [state, id.get(..12).unwrap_or(id), origin, title].map(str::to_owned)
}

fn sources(text: &mut Text, rows: Vec<[String; 4]>, most: usize) {
    let more = rows.len().saturating_sub(most);
    text.table("  ", [Left, Aside, Left, Aside], rows.into_iter().take(most));
    if more > 0 {
        text.line(&format!("  and {} more, which `codelore status --all` lists", number(more)));
    }
}

fn word<T: PartialEq>(words: &[(T, &'static str)], value: T) -> &'static str {
    words.iter().find(|it| it.0 == value).map_or("", |it| it.1)
}

/// `2 added, 1 skipped`, without what is zero.
fn tally<'a>(counts: impl Iterator<Item = (usize, &'a str)>) -> String {
    let parts =
        counts.filter(|it| it.0 > 0).map(|(count, word)| format!("{} {word}", number(count)));
    parts.collect::<Vec<_>>().join(", ")
}
