//! The specs in `openspec/`, as material for answers.

use codelore_pages::drift::AnchorChecker;
use codelore_pages::page::{Kind, Page, Passage};
use codelore_pages::store::SPECS;
use codelore_pages::{Error, Wiki};

/// Each spec with its path, and without the requirements whose code has changed.
pub(super) fn current(
    wiki: &Wiki,
    checker: &AnchorChecker<'_>,
) -> Result<Vec<(String, Page)>, Error> {
    // A folder that cannot be listed, such as a link, need not keep anyone from asking.
    let (mut specs, mut paths) = (Vec::new(), wiki.files_below(SPECS).unwrap_or_default());
    paths.sort();
    for path in paths.into_iter().filter(|path| path.ends_with(".md")) {
        let page = wiki.anchored_page(&path)?;
        specs.extend(page.map(|page| (path, without_stale(page.article, checker))));
    }
    Ok(specs)
}

/// Only a requirement's statement has anchors, but its scenarios rest on the same code.
fn without_stale(mut spec: Page, checker: &AnchorChecker<'_>) -> Page {
    let level = |passage: &Passage| passage.heading_level().unwrap_or(usize::MAX);
    let sections = spec.passages.chunk_by(|_, next| level(next) > 3);
    let holds = |section: &&[Passage]| {
        level(&section[0]) != 3 || !section.iter().any(|passage| checker.is_stale(passage))
    };
    let mut passages: Vec<Passage> = sections.filter(holds).flatten().cloned().collect();
    passages.retain(|passage| !passage.text.starts_with("```mermaid"));
    // A scenario belongs to its requirement's section, whose heading says what it is about.
    for scenario in passages.iter_mut().filter(|passage| level(passage) == 4) {
        (scenario.text, scenario.kind) = (scenario.heading_text().to_owned(), Kind::Prose);
    }
    spec.passages = passages;
    spec
}
