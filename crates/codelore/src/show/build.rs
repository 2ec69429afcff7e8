//! What a build wrote, and what to try next.

use std::path::Path;

use codelore_api::{Build, PageState};

use crate::layout::Column::{Aside, Left};
use crate::layout::{Text, counted};

/// A first build is summed up, and a later one names the few pages that changed.
const MOST_PAGES_NAMED: usize = 12;

/// `typed_root` is what followed `-C`, which the suggested commands repeat.
pub(crate) fn build(build: &Build, root: &Path, typed_root: Option<&Path>) -> Text {
    let mut text = Text::default();
    super::analysis::unread_languages(&mut text, &build.unread_languages, build.files);
    text.line(&format!(
        "Mapped {} with {} into {}: {}.",
        counted(build.files, "file"),
        counted(build.edges, "edge"),
        counted(build.domains.len(), "domain"),
        build.domains.join(", ")
    ));
    let changed: Vec<_> =
        build.pages.iter().filter(|page| page.state != PageState::Unchanged).collect();
    let states = [
        (PageState::Created, "created"),
        (PageState::Updated, "updated"),
        (PageState::Removed, "removed"),
    ];
    let tally = states.iter().filter_map(|&(state, verb)| {
        let count = changed.iter().filter(|page| page.state == state).count();
        (count > 0).then(|| format!("{} {verb}", counted(count, "page")))
    });
    text.line(&match changed.is_empty() {
        true => format!(
            "The wiki in .lore/wiki/ is up to date ({}).",
            counted(build.pages.len(), "page")
        ),
        false => {
            format!("Wrote the wiki in .lore/wiki/: {}.", tally.collect::<Vec<_>>().join(", "))
        }
    });
    if changed.len() <= MOST_PAGES_NAMED {
        let verb = |state| states.iter().find(|it| it.0 == state).map_or("", |it| it.1).to_owned();
        text.table(
            "  ",
            [Aside, Left],
            changed.iter().map(|page| [verb(page.state), page.path.clone()]),
        );
    }
    for page in &build.pages {
        if let Some(heir) = &page.notes_to {
            text.line(&format!("The prose and notes of {} are now on {heir}.", page.path));
        } else if let Some(place) = &page.retired_to {
            text.line(&format!("Kept {} as {place}, until its code comes back.", page.path));
        }
    }
    super::deletions(&mut text, "Took off", &build.deleted);
    if let Some(gap) = &build.out_of_sight {
        text.line(&format!(
            "Only stale lines were written, as code of the wiki's is out of sight: {gap}."
        ));
        text.line("All about that code stays as it is. `codelore build --prune` drops it.");
    }
    let edited: usize = build.pages.iter().map(|page| page.edited_lines).sum();
    if edited > 0 {
        text.line(&format!("Kept {} as edited by hand.", counted(edited, "generated line")));
    }

    if build.new_files > 0 {
        let files = counted(build.new_files, "file");
        text.line(&format!(
            "{files} in no stored domain joined the nearest; --regroup starts over."
        ));
    }

    let is_at_root = std::env::current_dir().is_ok_and(|here| here == root);
    let base = typed_root.unwrap_or(if is_at_root { Path::new("") } else { root });
    let program = typed_root.map_or("codelore".to_owned(), |it| {
        format!("codelore -C {}", quoted(&it.to_string_lossy()))
    });
    text.heading("Next");
    let steps = [
        ("Read", base.join(&build.overview).display().to_string()),
        ("Browse", format!("{program} serve")),
        ("See what matters", format!("{program} rank")),
        ("See who uses a file", format!("{program} deps {} --reverse", quoted(&build.top_file))),
    ];
    // The last two need a file that was read.
    let steps = steps.into_iter().take(if build.files == 0 { 2 } else { 4 });
    text.table("  ", [Aside, Left], steps.map(|(purpose, step)| [purpose.to_owned(), step]));
    text
}

/// A word as a shell takes it.
fn quoted(word: &str) -> String {
    match word.chars().all(|it| it.is_alphanumeric() || "/._-@:".contains(it)) {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
