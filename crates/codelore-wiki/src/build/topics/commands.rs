//! The page of the project's own programs: their subcommands, their flags, and its jobs.

use std::collections::BTreeMap;

use codelore_context::domains::DomainId;
use codelore_frameworks::{Setting, SettingKind, Task, TaskKind, UNKNOWN_PART};
use codelore_pages::drift::Fact;
use codelore_pages::quote::{Origin, quoted_opening};

use super::{Gist, Project, settings};
use crate::build::atlas::Atlas;
use crate::build::draft::{Cited, Draft};
use crate::build::table::{Row, snippet, whole_snippet};

/// The programs and subcommands that are the project's work, and not its tools.
pub(super) fn programs<'a>(atlas: &Atlas<'_>, project: &Project<'a>) -> Vec<&'a Task> {
    let tasks = project.application.tasks.iter();
    let mut programs: Vec<&Task> = tasks
        .filter(|it| it.kind == TaskKind::Program && atlas.is_own_file(it.place.file))
        .collect();
    programs.sort_by_key(|task| (task.name.starts_with(UNKNOWN_PART), &task.name));
    programs
}

pub(super) fn write(draft: &mut Draft<'_>, project: &Project<'_>, _: Option<DomainId>) -> Gist {
    let (atlas, programs) = (draft.atlas, programs(draft.atlas, project));
    let mut flags: BTreeMap<(&str, String), Vec<&Setting>> = BTreeMap::new();
    for flag in project
        .application
        .settings
        .iter()
        .filter(|it| it.kind == SettingKind::Flag && atlas.is_own_file(it.place.file))
    {
        // A field declares a flag of its struct or its variant.
        let holder = flag.place.symbol().map(|it| match atlas.repo.definition(it).kind {
            codelore_lang::Kind::Field => atlas.repo.owner(it).unwrap_or(it),
            _ => it,
        });
        let name = holder.map(|it| atlas.repo.qualified_name(it)).unwrap_or_default();
        flags.entry((atlas.repo.path(flag.place.file), name)).or_default().push(flag);
    }
    let jobs: Vec<&Task> = project
        .application
        .tasks
        .iter()
        .filter(|it| it.kind == TaskKind::Job && it.handler.is_some())
        .collect();
    // The page on running has a lone program with no flags.
    if programs.len() < 2 && flags.is_empty() && jobs.is_empty() {
        return Gist::new();
    }
    draft.section("Commands", |draft| table(draft, "Command", &programs));
    draft.section("Jobs", |draft| table(draft, "Job", &jobs));
    draft.section("Flags", |draft| {
        for ((path, holder), flags) in flags {
            let (key, place) =
                (format!("flags {holder} {path}"), draft.file_link(flags[0].place.file).text);
            let heading = if holder.is_empty() {
                format!("### In {place}")
            } else {
                format!("### {} in {place}", whole_snippet(&holder))
            };
            draft.section_as(&key, &heading, |draft| {
                settings::table(draft, &key, flags.into_iter())
            });
        }
    });
    let named = programs.iter().chain(&jobs).filter(|task| !task.name.contains(UNKNOWN_PART));
    named
        .map(|task| {
            let weight = atlas.importance_of(task.place.file) / f64::from(100 + task.place.line);
            (atlas.cite(whole_snippet(&task.name), Fact::task(task)), weight)
        })
        .collect()
}

fn table(draft: &mut Draft<'_>, noun: &str, tasks: &[&Task]) {
    let atlas = draft.atlas;
    let row = |task: &&Task| {
        let detail = task.detail.as_deref();
        let (schedule, about) =
            if task.kind == TaskKind::Job { (detail, None) } else { (None, detail) };
        let about = about.and_then(|it| quoted_opening(it, 0, Origin::Comment)).map(Cited::plain);
        let cells = vec![
            atlas.cite(whole_snippet(&task.name.replace(UNKNOWN_PART, "…")), Fact::task(task)),
            Cited::plain(schedule.map(snippet).unwrap_or_default()),
            about.or_else(|| atlas.telling_doc(task.handler?)).unwrap_or_default(),
            task.handler
                .map_or_else(|| draft.file_link(task.place.file), |it| draft.symbol_link(it)),
        ];
        Row { key: task.name.clone(), cells }
    };
    let rows = tasks.iter().map(row).collect();
    draft.table(noun, &[noun, "When", "What it does", "Code"], rows);
}
