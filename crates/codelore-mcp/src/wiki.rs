//! The tools that read and write the wiki.

use codelore_api::wording::some_of;
use codelore_api::{
    Error, ErrorKind, LineOperation, LineOwner, PageKind, PageLine, PageSummary, Snapshot,
};
use serde::Deserialize;

use crate::arguments::Arguments;
use crate::{list, parts};

pub(crate) fn read(snapshot: &Snapshot, arguments: &Arguments) -> Result<String, Error> {
    let catalog = snapshot.catalog()?;
    let Some(name) = arguments.text("page") else {
        let pages = catalog.pages().pages;
        return Ok(match pages.is_empty() {
            true => "There is no wiki yet. wiki_work lists the steps that write one.".to_owned(),
            false => list("Pages", pages.iter().map(entry), pages.len()).trim_start().to_owned(),
        });
    };
    let page = catalog.page(name.trim())?;
    let mut text = format!("{}\n\n", page.summary.path);
    text.extend(page.summary.caveat().map(|caveat| format!("Warning: {caveat}\n\n")));
    // From the root, a link to code is a path that the other tools take.
    let to_root = format!("]({}", "../".repeat(page.summary.path.matches('/').count()));
    Ok(text + &page.to_markdown(marks).replace(&to_root, "]("))
}

pub(crate) fn work(snapshot: &Snapshot, arguments: &Arguments) -> Result<String, Error> {
    if let Some(id) = arguments.text("id") {
        let work = snapshot.fetch_work(id)?;
        let (id, instructions, material) = (work.id, work.instructions, work.material);
        return Ok(format!("Submit with wiki_edit and the id {id}\n\n{instructions}\n{material}"));
    }
    let work = snapshot.pending_work()?.work;
    let entries = work.iter().map(|it| format!("{}: {}", it.id, it.about));
    Ok(match work.is_empty() {
        true => nothing_pending(snapshot),
        false => list("Pending, in the best order; call wiki_work with an id", entries, work.len())
            .trim_start()
            .to_owned(),
    })
}

pub(crate) fn edit(snapshot: &Snapshot, arguments: &Arguments) -> Result<String, Error> {
    let operations = Option::<Vec<LineOperation>>::deserialize(arguments.get("operations"));
    let operations = operations
        .map_err(|it| Error::new(ErrorKind::Argument, it, "follow the work's instructions"))?;
    let id = arguments.text("id").unwrap_or_default();
    let submitted = snapshot.submit_work(id, &operations.unwrap_or_default())?;
    let lists = [("Wrote", &submitted.pages), ("Removed", &submitted.removed)].into_iter();
    let lists = lists.filter(|it| !it.1.is_empty());
    let mut done: String =
        lists.map(|(verb, paths)| format!("{verb} {}.\n", some_of(paths, 5))).collect();
    if !submitted.deleted.is_empty() {
        let lines = submitted.deleted.iter().map(|it| {
            format!("{}:{} ({}): {}", it.file, it.line, it.reason, parts::start(&it.text, 120))
        });
        done += list("Deleted lines", lines, submitted.deleted.len()).trim_start();
    }
    let done = if done.is_empty() { "Accepted. No page had to change.\n".to_owned() } else { done };
    if let Some(sequel) = submitted.sequel {
        return Ok(format!("{done}The document goes on. Next: {sequel}"));
    }
    // The work has landed, and must not look refused because the list cannot be read.
    let snapshot = &snapshot.reread_wiki();
    let next = match snapshot.pending_work().map(|it| it.work) {
        Ok(work) if work.is_empty() => nothing_pending(snapshot),
        Ok(work) => format!("Pending: {}. Next: {}", work.len(), work[0].id),
        Err(error) => format!("What is pending cannot be listed: {error}"),
    };
    Ok(format!("{done}{next}"))
}

/// An agent that says "done" must also pass on what only the user can do.
fn nothing_pending(snapshot: &Snapshot) -> String {
    let pages = snapshot.catalog().map(|catalog| catalog.pages().pages).unwrap_or_default();
    let stale: Vec<&str> = pages.iter().filter(|it| it.stale_lines > 0).map(|it| &*it.id).collect();
    let rest = match (pages.is_empty(), stale.is_empty()) {
        (true, _) => {
            " There is no code, and the user can add documents with `codelore ingest`.".to_owned()
        }
        (_, true) => String::new(),
        _ => format!(
            " Tell the user that `codelore drift` lists stale lines that a person wrote, in: {}",
            some_of(&stale, 10)
        ),
    };
    let documents = snapshot.drift().map(|drift| drift.changed_documents).unwrap_or_default();
    let changed = Vec::from_iter(documents.iter().map(|document| document.origin.as_str()));
    let changed = (!changed.is_empty()).then(|| {
        format!(" Tell the user to `codelore ingest` what has changed: {}", some_of(&changed, 10))
    });
    format!("Nothing is pending.{rest}{}", changed.unwrap_or_default())
}

fn entry(page: &PageSummary) -> String {
    let mut text = page.id.clone();
    text.extend(
        (!matches!(page.kind, PageKind::Overview | PageKind::Topic | PageKind::Domain))
            .then(|| format!(" {:?}", page.title)),
    );
    text.extend((page.stale_lines > 0).then(|| format!(" [stale lines: {}]", page.stale_lines)));
    text.extend(page.about.iter().map(|about| format!(": {}", parts::start(about, 120))));
    text
}

/// What `build` writes names its code in its own words, so only other lines get their citations.
fn marks(line: &PageLine) -> String {
    let code = line.code.iter().filter(|_| line.owner != LineOwner::Build);
    let cited: Vec<&str> =
        code.map(|it| &*it.anchor).chain(line.documents.iter().map(|it| &*it.title)).collect();
    let cited = (!cited.is_empty()).then(|| format!(" [from {}]", some_of(&cited, 3)));
    let is_outdated = line.documents.iter().any(|it| it.page.is_none());
    cited.unwrap_or_default()
        + if is_outdated { " [its document was replaced or removed]" } else { "" }
        + if line.stale { " [stale: its code has changed]" } else { "" }
}
