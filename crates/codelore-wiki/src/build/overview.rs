//! The page to read first.

use std::collections::{BTreeMap, BTreeSet};

use codelore_context::{Cycle, CycleKind, cycles, readme_in};
use codelore_lang::{FileId, paths};
use codelore_pages::anchor::{Basis, Target};
use codelore_pages::markdown;
use codelore_pages::quote::{PARAGRAPH, Section, is_markdown, sections};

use super::domain_page::{outside_packages, parts};
use super::draft::{Cited, Draft, Quota};
use super::topics::{Project, Subject, Written};
use super::unread::is_notable;
use super::written_pages::WrittenPages;
use super::{deployable_parts, first_files};

const CYCLES: Quota = Quota { most: 3, floor: 0.2 };
const DOCUMENTS: Quota = Quota { most: 6, floor: 0.0 };
const LONGEST_LOOP: usize = 6;

pub(super) fn write(
    draft: &mut Draft<'_>,
    project: &Project<'_>,
    topics: &[Written],
    written: &WrittenPages<'_>,
) {
    let atlas = draft.atlas;
    let title = format!("# Overview of {}", markdown::text(&atlas.project_name()));
    draft.add("title", Cited::plain(title));
    let (mut unread, read) =
        (atlas.evidence().unread_files(), atlas.evidence().deciding_nodes().len());
    // The pages on data and on running tell of the schemas and the scripts beside the code.
    if 4 * read >= unread.len() {
        unread.retain(|&file| !atlas.evidence().is_auxiliary(file));
    }
    let is_much_unread = is_notable(unread.len(), read);
    if is_much_unread {
        draft.unread_in_project(&unread);
    }
    // Some READMEs only point to the document that says what the project is.
    let stand_ins = ["AGENTS.md", "CLAUDE.md", "docs/index.md", "docs/README.md"].into_iter();
    let mut documents = readme_in(atlas.repo, "")
        .into_iter()
        .chain(stand_ins.filter_map(|it| atlas.repo.file_at(it)));
    let lead = documents.find_map(|document| atlas.opening_of(document, PARAGRAPH));
    let description = atlas
        .project_description()
        .or_else(|| lead.is_none().then(|| atlas.definition_in_code())?);
    let description =
        description.filter(|it| !lead.as_ref().is_some_and(|lead| repeats(&it.text, &lead.text)));
    for (key, quote) in [("description", description), ("readme", lead)] {
        quote.into_iter().for_each(|it| draft.add_paragraph(key, it));
    }
    features(draft);
    languages(draft, &unread);
    if !is_much_unread {
        draft.unread_in_project(&unread);
    }
    // The few scripts beside a program that is not read are no way into it.
    let is_mostly_read = is_notable(read, unread.len()) || unread.is_empty();
    draft.spaced(|draft| {
        questions(draft, project, topics);
        written.list(draft, None);
        if is_mostly_read {
            deployable_parts::write(draft, &project.deployables);
            first_files::write(draft, project);
        }
        parts(draft, project, written, "Domains", None, &atlas.children(None));
    });
    draft.spaced(notable_cycles);
    outside_packages(draft, &atlas.evidence().deciding_nodes());
    draft.spaced(main_documents);
}

/// Whether most words of `short` are in `long` too.
fn repeats(short: &str, long: &str) -> bool {
    let long = long.to_lowercase();
    let words: Vec<String> =
        short.split(|it: char| !it.is_alphanumeric()).map(str::to_lowercase).collect();
    words.iter().filter(|word| long.contains(word.as_str())).count() * 10 >= words.len() * 7
}

fn languages(draft: &mut Draft<'_>, unread: &[FileId]) {
    /// The length that a file counts with if it is not read.
    const USUAL_LINES: f64 = 200.0;
    let atlas = draft.atlas;
    let census = draft.census(unread).into_iter();
    let mut lines: BTreeMap<&str, f64> =
        census.map(|it| (it.0, it.1 as f64 * USUAL_LINES)).collect();
    for (_, source) in atlas.repo.sources().filter(|it| atlas.is_own[it.1.node as usize]) {
        *lines.entry(source.language.title()).or_default() += f64::from(source.line_count.max(1));
    }
    let quota = Quota { most: 5, floor: 0.01 };
    let chosen = draft.choose_inline("languages", quota, lines, |name| format!(" {name}"));
    let names = chosen.iter().map(|name| Cited::plain(markdown::text(name))).collect();
    if let Some(line) = Cited::list("Written in ", names, ".") {
        draft.add("languages", line);
    }
}

/// What the README lists as the project's features.
fn features(draft: &mut Draft<'_>) {
    const MOST: usize = 6;
    let atlas = draft.atlas;
    let Some(readme) = readme_in(atlas.repo, "").filter(|&it| is_markdown(atlas.repo.path(it)))
    else {
        return;
    };
    let mut all = sections(atlas.text(readme).unwrap_or_default()).into_iter();
    let is_about_features =
        |it: &Section<'_>| it.headings.len() == 1 && it.is_about(&["features", "highlights"]);
    let items = all.find(is_about_features).map(|section| section.items).unwrap_or_default();
    let items: Vec<Cited> =
        items.into_iter().filter_map(|item| atlas.quoted_item(readme, item)).take(MOST).collect();
    if !items.is_empty() {
        draft.add("features", Cited::plain("Its README lists among its features:"));
    }
    for item in items {
        draft.add(&format!("feature {}", item.text), Cited::plain("- ").then("", Some(item)));
    }
}

/// A line for each page on the whole project, with the few things that say most of it.
fn questions(draft: &mut Draft<'_>, project: &Project<'_>, topics: &[Written]) {
    const NAMES: Quota = Quota { most: 5, floor: 0.0 };
    draft.section("First questions", |draft| {
        for subject in Subject::ALL {
            let key = format!("question {}", subject.question());
            let page =
                topics.iter().find(|it| it.topic.subject == subject && it.topic.domain.is_none());
            let answer = page.map(|Written { topic, gist, .. }| {
                let mut names = draft.choose_names(&key, NAMES, gist.clone(), |it| it.text.clone());
                let mut seen = BTreeSet::new();
                names.retain(|name| seen.insert(name.text.clone()));
                let more = if gist.len() > names.len() && subject != Subject::Running {
                    " and more."
                } else {
                    "."
                };
                let names = (!names.is_empty()).then(|| Cited::joined(names, ", "));
                Cited::plain(draft.page_link(&topic.title, &topic.path))
                    .then(": ", names)
                    .then("", Some(Cited::plain(more)))
            });
            // With no page, it must not seem that there is nothing.
            let answer = answer.or_else(|| {
                project.unread_frameworks(
                    draft,
                    subject,
                    "Not known, since codelore does not read ",
                )
            });
            answer.into_iter().for_each(|it| {
                draft.add_item(
                    &key,
                    Cited::plain(format!("**{}**", subject.question())).then(" ", Some(it)),
                )
            });
        }
    });
}

fn notable_cycles(draft: &mut Draft<'_>) {
    let atlas = draft.atlas;
    let is_own = |file| atlas.repo.node_of(file).is_some_and(|node| atlas.is_own[node as usize]);
    let weigh = |cycle: Cycle| {
        let harm = match cycle.kind {
            CycleKind::Runtime => 10.0,
            CycleKind::CrossPackage => 3.0,
            CycleKind::Lazy => 1.0,
            CycleKind::TypeOnly | CycleKind::WithinPackage => 0.0,
        };
        let is_readable =
            cycle.steps.len() <= LONGEST_LOOP && cycle.steps.iter().all(|it| is_own(it.from));
        // A package and its own files loop through its index as a matter of course.
        let is_index = |file| atlas.repo.is_folder_index(file);
        let harm = if cycle.steps.iter().any(|it| is_index(it.from)) { harm / 20.0 } else { harm };
        let weight = harm * f64::from(is_readable) * (cycle.files.len() as f64).ln();
        (cycle, weight)
    };
    let subject =
        |cycle: &Cycle| cycle.steps.iter().map(|step| atlas.repo.path(step.from)).collect();
    let candidates = cycles(atlas.repo).into_iter().map(weigh);
    draft.list("Cycles worth knowing of", CYCLES, candidates, subject, |draft, cycle, _| {
        let mut line = Cited::default();
        for step in &cycle.steps {
            let (from, to) = (atlas.repo.path(step.from), atlas.repo.path(step.to));
            line.text.extend([&draft.path_link(from, "").text, " → "]);
            line.anchors.push(Target::file(to).anchor(Basis::UsedBy(from.to_owned())));
        }
        let consequence = match cycle.kind {
            CycleKind::Runtime => "These imports run at load time, so their order matters.",
            CycleKind::CrossPackage => "Their packages depend on each other.",
            _ => "It works because an import is put off until a function runs.",
        };
        line.then("back. ", Some(Cited::plain(consequence)))
    });
}

/// The documents that tell a newcomer how the project works.
fn main_documents(draft: &mut Draft<'_>) {
    const NAMES: &[&str] = &[
        "readme",
        "architecture",
        "design",
        "contributing",
        "development",
        "hacking",
        "index",
        "agents",
    ];
    let atlas = draft.atlas;
    let weigh = |(file, entry): (FileId, &codelore_index::File)| {
        let (folder, stem) = (paths::parent(&entry.path), paths::stem(&entry.path).to_lowercase());
        let is_prose =
            matches!(paths::extension(&entry.path), None | Some("md" | "rst" | "txt" | "adoc"));
        let is_near_top =
            matches!(folder, "" | "doc" | "docs") || folder == ".github" && stem != "readme";
        let rank =
            NAMES.iter().position(|name| *name == stem).filter(|_| is_prose && is_near_top)?;
        Some((file, 1.0 / (1.0 + rank as f64 + if folder.is_empty() { 0.0 } else { 0.5 })))
    };
    let candidates =
        atlas.repo.files().filter(|it| it.1.path.matches('/').count() < 2).filter_map(weigh);
    let subject = |&file: &FileId| atlas.repo.path(file).to_owned();
    draft.list("Documents", DOCUMENTS, candidates, subject, |draft, &file, _| draft.document(file));
}
