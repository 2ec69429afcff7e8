//! Keeps the list short enough to read, where workflows and the packages of a monorepo repeat it.

use std::collections::BTreeMap;

use codelore_facts::paths;
use codelore_formats::shell;
use rustc_hash::{FxHashMap, FxHashSet};

use super::kinds;
use crate::application::{Task, TaskKind};
use crate::codebase::Codebase;

/// A task that more folders than this have is a convention of the repository.
const MOST_FOLDERS: usize = 4;

/// Of the steps of workflows, the simplest for each tool that no declared task runs in their
/// folder.
pub(super) fn new_steps(mut steps: Vec<Task>, declared: &[Task]) -> Vec<Task> {
    if steps.is_empty() {
        return steps;
    }
    let meanings = |script: &Option<String>| {
        let commands = shell::commands(script.as_deref().unwrap_or_default());
        commands.iter().filter_map(|command| kinds::of_command(&command.words)).collect::<Vec<_>>()
    };
    let mut covered = FxHashSet::default();
    for task in declared {
        let all = meanings(&task.command).into_iter().chain(meanings(&task.detail));
        covered.extend(all.map(|meaning| (task.folder.clone(), meaning.tool)));
    }
    steps.sort_by_key(|step| step.command.as_ref().map(String::len));
    steps.retain(|step| {
        meanings(&step.command).into_iter().any(|meaning| {
            !meaning.is_declared && covered.insert((step.folder.clone(), meaning.tool))
        })
    });
    steps
}

pub(super) fn thinned(codebase: Codebase<'_>, mut tasks: Vec<Task>) -> Vec<Task> {
    let mut seen = FxHashSet::default();
    tasks.retain(|task| {
        task.kind == TaskKind::Program || seen.insert((task.folder.clone(), task.command.clone()))
    });
    let mut groups: BTreeMap<(String, Option<String>), Vec<Task>> = BTreeMap::new();
    for task in tasks {
        let program = task.command.as_deref().and_then(|command| command.split(' ').next());
        groups.entry((task.name.clone(), program.map(str::to_owned))).or_default().push(task);
    }
    groups.into_values().flat_map(|group| thinned_group(codebase, group)).collect()
}

/// Of one task in many folders, the outermost stands for the others and counts them. What starts
/// a program is kept wherever it starts another.
fn thinned_group(codebase: Codebase<'_>, mut group: Vec<Task>) -> Vec<Task> {
    let folder = |task: &Task| paths::parent(codebase.project.path(task.place.file));
    if group.iter().map(folder).collect::<FxHashSet<_>>().len() <= MOST_FOLDERS {
        return group;
    }
    let mut counts: FxHashMap<Option<String>, usize> = FxHashMap::default();
    group.iter().for_each(|task| *counts.entry(task.detail.clone()).or_default() += 1);
    group.sort_by_cached_key(|task| (paths::ancestors(folder(task)).count(), folder(task)));
    let starts_own_program = |task: &Task| match task.kind {
        TaskKind::Run => task.detail.is_none() || counts[&task.detail] <= MOST_FOLDERS,
        kind => kind == TaskKind::Program,
    };
    let others = group.extract_if(1.., |task| !starts_own_program(task)).map(|task| folder(&task));
    let others: Vec<&str> = others.collect();
    if let Some(first) = others.first() {
        let common =
            others.iter().fold(*first, |common, other| paths::common_folder(common, other));
        let note = match (others.len(), common) {
            (1, _) => format!("(also in {first})"),
            (count, "") => format!("(also in {count} other folders)"),
            (count, _) => format!("(also in {count} folders below {common})"),
        };
        let detail = group[0].detail.take().map(|detail| format!("{detail} {note}"));
        group[0].detail = detail.or(Some(note));
    }
    group
}
