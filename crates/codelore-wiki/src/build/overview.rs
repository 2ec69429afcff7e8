//! The page to read first.

use std::collections::BTreeMap;

use codelore_context::{Cycle, CycleKind, cycles, readme_in};
use codelore_graph::Node;
use codelore_lang::{EntryKind, EntryPoint, FileId, paths};
use codelore_pages::anchor::{Basis, Target};
use codelore_pages::markdown;
use codelore_pages::quote::PARAGRAPH;

use super::domain_page::{outside_packages, parts};
use super::draft::{Cited, Draft, Quota};
use super::unread::is_notable;

const ENTRY_POINTS: Quota = Quota { most: 7, floor: 0.1 };
const FIRST_FILES: Quota = Quota { most: 10, floor: 0.3 };
const CYCLES: Quota = Quota { most: 3, floor: 0.2 };
const GUIDES: Quota = Quota { most: 6, floor: 0.0 };
const LONGEST_LOOP: usize = 6;

pub(super) fn write(draft: &mut Draft<'_>) {
    let atlas = draft.atlas;
    let title = format!("# Overview of {}", markdown::text(&atlas.project_name()));
    draft.add("title", Cited::plain(title));
    let unread = atlas.evidence().unread_files();
    let is_much_unread = is_notable(unread.len(), atlas.evidence().deciding_nodes().len());
    if is_much_unread {
        draft.unread_in_project(&unread);
    }
    // Some READMEs only point to the document that says what the project is.
    let stand_ins = ["AGENTS.md", "CLAUDE.md", "docs/index.md", "docs/README.md"].into_iter();
    let mut documents = readme_in(atlas.repo, "")
        .into_iter()
        .chain(stand_ins.filter_map(|it| atlas.repo.file_at(it)));
    let lead = documents.find_map(|document| atlas.opening_of(document, PARAGRAPH));
    let description = atlas.project_description();
    let description =
        description.filter(|it| !lead.as_ref().is_some_and(|lead| repeats(&it.text, &lead.text)));
    for (key, quote) in [("description", description), ("readme", lead)] {
        quote.into_iter().for_each(|it| draft.add_paragraph(key, it));
    }
    languages(draft, &unread);
    if !is_much_unread {
        draft.unread_in_project(&unread);
    }
    parts(draft, "Domains", None, &atlas.children(None));
    // The few scripts beside a program that is not read are no way into it.
    if is_notable(atlas.evidence().deciding_nodes().len(), unread.len()) || unread.is_empty() {
        entry_points(draft);
        first_files(draft);
    }
    notable_cycles(draft);
    outside_packages(draft, &atlas.evidence().deciding_nodes());
    guides(draft);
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

fn entry_points(draft: &mut Draft<'_>) {
    let atlas = draft.atlas;
    let mut by_file: BTreeMap<Node, &EntryPoint> = BTreeMap::new();
    for entry in atlas.repo.entry_points() {
        if let Some(node) = atlas.repo.node_of(entry.file).filter(|&it| atlas.is_own[it as usize]) {
            let kept = by_file.entry(node).or_insert(entry);
            let length = |entry: &EntryPoint| entry.name.as_ref().map_or(usize::MAX, String::len);
            if kept.kind == entry.kind && length(entry) < length(kept) {
                *kept = entry;
            }
        }
    }
    let weigh = |(&node, entry): (&Node, &&EntryPoint)| {
        let standing = match entry.kind {
            _ if atlas.path(node).ends_with(".d.ts") => 0.2,
            EntryKind::Program => 3.0,
            EntryKind::Library => 1.0,
            EntryKind::Script => 0.25,
        };
        let depth = atlas.path(node).matches('/').count() as f64;
        (node, standing * (0.5 + atlas.importance[node as usize]) / (1.0 + 0.2 * depth))
    };
    let subject = |&node: &Node| atlas.path(node).to_owned();
    draft.list(
        "Entry points",
        ENTRY_POINTS,
        by_file.iter().map(weigh),
        subject,
        |draft, node, _| {
            let entry = by_file[node];
            let what = match &entry.name {
                Some(name) => format!("The {} {}.", entry.kind.name(), markdown::code(name)),
                None => format!("A {}.", entry.kind.name()),
            };
            draft.path_link(atlas.path(*node), "").explained([Some(Cited::plain(what))])
        },
    );
}

/// The most important files, spread over the domains so that the list is a tour.
fn first_files(draft: &mut Draft<'_>) {
    let atlas = draft.atlas;
    let mut candidates = Vec::new();
    for domain in atlas.domains.children(None) {
        let with_content =
            atlas.own_members[domain].iter().filter(|&&it| !atlas.symbols_of(it).is_empty());
        let mut files: Vec<(Node, f64)> =
            with_content.map(|&it| (it, atlas.importance[it as usize])).collect();
        files.sort_by(|a, b| b.1.total_cmp(&a.1));
        let damped = files.into_iter().zip(0..FIRST_FILES.most as i32);
        candidates.extend(
            damped.map(|((node, score), rank)| (node, score.powi(2) * 0.85_f64.powi(rank))),
        );
    }
    let subject = |&node: &Node| atlas.path(node).to_owned();
    draft.list("Where to start reading", FIRST_FILES, candidates, subject, |draft, &node, key| {
        let place = Cited::plain(format!(
            "in {}",
            draft.domain_link(atlas.domains.domain_of[node as usize])
        ));
        draft
            .path_link(atlas.path(node), "")
            .then(", ", Some(place))
            .explained(draft.about_file(key, node))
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
fn guides(draft: &mut Draft<'_>) {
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
    draft.list("Documents", GUIDES, candidates, subject, |draft, &file, _| draft.document(file));
}
