//! The page on how to run, test, lint and build the project.

use codelore_context::domains::DomainId;
use codelore_context::{readme_in, words};
use codelore_frameworks::{Task, TaskKind, UNKNOWN_PART};
use codelore_index::Role;
use codelore_lang::{FileId, LoadForm, paths};
use codelore_pages::drift::Fact;
use codelore_pages::markdown;
use codelore_pages::quote::{self, Section};
use codelore_text::secrets;

use super::{Gist, Project, commands};
use crate::build::draft::{Cited, Draft, Quota, choose};
use crate::build::table::{Row, snippet, whole_snippet};

const TASKS: Quota = Quota { most: 10, floor: 0.0 };
const GUIDES: Quota = Quota { most: 6, floor: 0.0 };
const MOST_QUOTED_DOCUMENTS: usize = 3;
const MOST_BLOCKS: usize = 7;
const LONGEST_LEAD: usize = 240;
const MOST_LINES: usize = 14;
const ABOUT_RUNNING: &[&str] = &[
    "install",
    "setup",
    "start",
    "quick",
    "run",
    "develop",
    "test",
    "build",
    "local",
    "requirement",
    "prerequisite",
];

pub(super) fn write(draft: &mut Draft<'_>, project: &Project<'_>, _: Option<DomainId>) -> Gist {
    let (atlas, mut gist) = (draft.atlas, Gist::new());
    let programs = commands::programs(atlas, project);
    // The others that are declared in its file are its subcommands.
    let start_of = |entry| {
        programs.iter().copied().filter(|it| it.place.file == entry).min_by_key(|it| it.name.len())
    };
    let starts: Vec<&Task> =
        project.deployables.iter().filter_map(|it| start_of(it.entry?)).collect();
    for (kind, heading) in [
        (TaskKind::Run, "Run"),
        (TaskKind::Test, "Test"),
        (TaskKind::Lint, "Lint"),
        (TaskKind::Build, "Build"),
    ] {
        let own = project.application.tasks.iter().filter(|task| task.kind == kind);
        let mut tasks: Vec<(&Task, String)> = Vec::new();
        for task in starts.iter().copied().filter(|_| kind == TaskKind::Run).chain(own) {
            let command = task.command_at_root().filter(|new| {
                !new.contains(UNKNOWN_PART) && tasks.iter().all(|(_, known)| known != new)
            });
            tasks.extend(command.filter(|_| is_near(project, task)).map(|command| (task, command)));
        }
        // The plainest name nearest to the root is the usual way.
        let weigh = |(task, command): (&Task, String)| {
            let qualifiers = task.name.matches([':', '-', '_', ' ']).count()
                + command.matches(" -").count()
                + usize::from(command.ends_with(".sh"));
            // A newcomer wants one that starts a database too, unless that is all that it starts.
            let builds_it = || atlas.text(task.place.file).is_some_and(|it| it.contains("build:"));
            let qualifiers = match command.as_str() {
                "docker compose up" => {
                    if builds_it() {
                        0
                    } else {
                        2
                    }
                }
                _ => qualifiers,
            };
            1.0 / (1.0 + qualifiers as f64 + task.folder.split_terminator('/').count() as f64 / 2.0)
        };
        let weighed = tasks.into_iter().map(|it| (it.clone(), weigh(it)));
        let chosen =
            choose(TASKS, weighed, |(_, command)| draft.had(&format!("row {heading} {command}")));
        let cite = |(task, command): &(&Task, String)| {
            atlas.cite(whole_snippet(command), Fact::task(task))
        };
        let is_main = matches!(kind, TaskKind::Run | TaskKind::Test);
        gist.extend(
            chosen
                .iter()
                .filter(|_| is_main)
                .zip(if kind == TaskKind::Run { [1.0, 0.95, 0.9] } else { [0.85, 0.8, 0.0] })
                .map(|(it, weight)| (cite(it), weight)),
        );
        let row = |chosen @ (task, command): &(&Task, String)| {
            let detail =
                task.detail.as_deref().filter(|_| task.kind != TaskKind::Program).map(snippet);
            let cells = vec![
                cite(chosen),
                Cited::plain(detail.unwrap_or_default()),
                draft.file_link(task.place.file),
            ];
            Row { key: command.clone(), cells }
        };
        let rows = chosen.iter().map(row).collect();
        draft.section(heading, |draft| {
            draft.table(heading, &["Type at the root", "It runs", "Declared in"], rows)
        });
    }
    draft.section("Before it compiles", absent_embeds);
    let guides = guides(draft, project);
    let mut quoted = 0;
    for &(file, _) in guides.iter().filter(|it| {
        matches!(paths::extension(atlas.repo.path(it.0)), Some("md" | "markdown" | "rst"))
    }) {
        quoted += usize::from(quoted < MOST_QUOTED_DOCUMENTS && quote_steps(draft, file));
    }
    let others = guides.into_iter().filter(|&(file, _)| Some(file) != readme_in(atlas.repo, ""));
    let subject = |&file: &FileId| atlas.repo.path(file).to_owned();
    draft.list("More", GUIDES, others, subject, |draft, &file, _| draft.document(file));
    gist
}

/// Go refuses to compile a file that embeds what is not there, which is mostly a built front end.
fn absent_embeds(draft: &mut Draft<'_>) {
    let (atlas, repo) = (draft.atlas, draft.atlas.repo);
    let own =
        repo.sources().filter(|it| atlas.is_own_file(it.0) && repo.path(it.0).ends_with(".go"));
    for (file, _) in own {
        let (facts, folder) = (repo.facts(file), paths::parent(repo.path(file)));
        for load in facts.loads.iter().filter(|load| load.form == LoadForm::Path) {
            let pattern = facts.name(load.text).trim_start_matches("all:");
            let Some(start) = paths::join(folder, paths::fixed_part(pattern)) else { continue };
            if repo.file_at(&start).is_none() && repo.files_in(&start).next().is_none() {
                let words = format!(
                    " embeds {}, which is not checked in. Build that first.",
                    whole_snippet(&start)
                );
                draft.add_item(
                    &format!("embeds {start}"),
                    draft.path_of(file).then("", Some(Cited::plain(words))),
                );
            }
        }
    }
}

/// The settings of a tool deep in the tree are about that corner only.
fn is_near(project: &Project<'_>, task: &Task) -> bool {
    task.folder.matches('/').count() < 2
        || project.deployables.iter().any(|it| it.folder == task.folder)
}

/// The documents that may tell how to work on the project, the likeliest first.
fn guides(draft: &Draft<'_>, project: &Project<'_>) -> Vec<(FileId, f64)> {
    let repo = draft.atlas.repo;
    let folders = [""]
        .into_iter()
        .chain(project.deployables.iter().map(|it| it.folder))
        .chain(["tests", "test"]);
    let readmes: Vec<FileId> = folders.filter_map(|folder| readme_in(repo, folder)).collect();
    let weigh = |(file, entry): (FileId, &codelore_index::File)| {
        let (path, depth) = (&entry.path, entry.path.matches('/').count());
        let is_prose = matches!(paths::extension(path), Some("md" | "rst" | "adoc"))
            || path.ends_with(".txt") && path.starts_with("doc");
        let is_near =
            depth == 0 || depth < 4 && (path.starts_with("doc") || path.starts_with(".github/"));
        let is_guide = || {
            let starts = ["contribut", "develop", "hack", "install", "setup", "test"];
            let mut words = words::normalized(paths::stem(path));
            words.next().is_some_and(|first| starts.iter().any(|it| first.starts_with(it)))
                && words.count() < 2
        };
        let weight = match readmes.iter().position(|&readme| readme == file) {
            Some(0) if depth == 0 => 2.0,
            Some(_) => 0.8,
            None if is_prose && is_near && is_guide() && Role::of_path(path) != Role::Test => {
                1.0 / (1.0 + depth as f64 / 2.0)
            }
            None => return None,
        };
        Some((file, weight))
    };
    let mut guides: Vec<(FileId, f64)> = repo.files().filter_map(weigh).collect();
    guides.sort_by(|a, b| b.1.total_cmp(&a.1));
    guides
}

/// A section with what a document says is needed, and with its commands. Says whether it has any.
fn quote_steps(draft: &mut Draft<'_>, file: FileId) -> bool {
    let (atlas, path) = (draft.atlas, draft.atlas.repo.path(file));
    let Some((text, anchor)) = atlas.text(file).zip(atlas.whole_file(file)) else { return false };
    let (start, mut left) = (draft.length(), MOST_BLOCKS);
    let heading = format!("## From {}", draft.code_link(&markdown::code(path), path));
    draft.section_as(&format!("from {path}"), &heading, |draft| {
        let is_about_running =
            |it: &Section<'_>| it.headings.is_empty() || it.is_about(ABOUT_RUNNING);
        for section in quote::sections(text).into_iter().filter(is_about_running) {
            let (key, title) =
                (format!("{} {path}", section.headings.join("/")), section.headings.last());
            let title = format!(
                "### {}",
                markdown::text(&secrets::mask(title.map_or("At the top", |it| it.trim())))
            );
            draft.section_as(&key, &title, |draft| {
                let needs = section
                    .items
                    .iter()
                    .filter(|_| section.is_about(&["requirement", "prerequisite"]));
                for need in needs.take(MOST_BLOCKS).filter_map(|item| atlas.quoted_item(file, item))
                {
                    draft.add_distinct(
                        format!("need {key}"),
                        Cited::plain("- ").then("", Some(need)),
                    );
                }
                let blocks = section.blocks.iter().filter(|it| is_shell(&it.language, &it.code));
                let blocks = blocks.filter_map(|it| {
                    Some((it.lead, markdown::code_block("sh", &secrets::mask(&it.code))?))
                });
                for (lead, block) in blocks.take(left.min(3)) {
                    // Without its sentence, a command to clean up would look like a step.
                    let lead = quote::quotation(&secrets::mask(lead), quote::Origin::Document);
                    if (1..LONGEST_LEAD).contains(&lead.len())
                        && lead.starts_with(char::is_alphabetic)
                    {
                        draft.add_distinct(format!("lead {key}"), Cited::new(lead, anchor.clone()));
                    }
                    draft.add_distinct(format!("block {key}"), Cited::new(block, anchor.clone()));
                    left -= 1;
                }
            });
        }
    });
    draft.length() > start
}

fn is_shell(language: &str, code: &str) -> bool {
    const TOOLS: &str = "$ git cd make just docker npm npx pnpm yarn bun pip uv poetry python python3 pytest tox go cargo mvn ./mvnw gradle ./gradlew";
    let starts_with_tool =
        || code.split_whitespace().next().is_some_and(|word| TOOLS.split(' ').any(|it| it == word));
    code.lines().count() <= MOST_LINES
        && (matches!(language, "sh" | "bash" | "shell" | "console" | "zsh")
            || language.is_empty() && starts_with_tool())
}
