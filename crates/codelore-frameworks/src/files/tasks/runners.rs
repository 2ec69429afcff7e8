//! Make, just, Task and Procfiles.

use codelore_facts::paths;
use codelore_formats::recipes::{self, Recipe};
use codelore_formats::shell;
use codelore_formats::tree::Node;
use rustc_hash::FxHashSet;

use super::{TaskFile, kinds, script_of};
use crate::application::TaskKind;

pub(super) fn make(file: &mut TaskFile) {
    // These tools write the Makefile, with hundreds of targets of their own.
    if file.is_beside(&["Makefile.in", "CMakeCache.txt", "cmake_install.cmake"]) {
        return;
    }
    let (mut waiting, mut seen) = (vec![file.file], FxHashSet::from_iter([file.file]));
    let mut names = FxHashSet::default();
    while let Some(next) = waiting.pop() {
        file.file = next;
        let makefile = recipes::makefile(&file.text());
        let included = makefile
            .includes
            .iter()
            .filter_map(|path| file.codebase.project.file_at(&paths::join(file.folder, path)?));
        waiting
            .extend(included.filter(|&included| file.may_read(included) && seen.insert(included)));
        for recipe in makefile.recipes.iter().filter(|recipe| names.insert(recipe.name.clone())) {
            add_recipe(file, "make", recipe);
        }
    }
}

pub(super) fn just(file: &mut TaskFile) {
    let mut names = FxHashSet::default();
    // A recipe may be written once for each system.
    for recipe in recipes::justfile(&file.text()) {
        if names.insert(recipe.name.clone()) {
            add_recipe(file, "just", &recipe);
        }
    }
}

fn add_recipe(file: &mut TaskFile, runner: &str, recipe: &Recipe) {
    let Recipe { name, line, parameters, needs, script } = recipe;
    let arguments: String = parameters.iter().map(|name| format!(" <{name}>")).collect();
    let command = format!("{runner} {}{arguments}", shell::quoted(name));
    let script = if script.is_empty() { &format!("{runner} {}", needs.join(" ")) } else { script };
    file.add(kinds::of_task(name, &recipe.script), name, *line, &command, script);
}

pub(super) fn task(file: &mut TaskFile) {
    let taskfile = file.yaml();
    add_tasks(file, &taskfile, "");
    for (space, include) in
        taskfile.entries_at("includes").filter(|(_, include)| !is_internal(include))
    {
        let path = include
            .text()
            .or(include.text_at("taskfile"))
            .and_then(|path| paths::join(file.folder, path));
        // One with the usual name is listed in its own folder.
        let included = path
            .filter(|path| super::reader(path).is_none())
            .and_then(|path| file.codebase.project.file_at(&path));
        if let Some(included) = included.filter(|&included| file.may_read(included)) {
            file.file = included;
            let (inner, is_flat) = (file.yaml(), include.text_at("flatten") == Some("true"));
            add_tasks(file, &inner, &if is_flat { String::new() } else { format!("{space}:") });
        }
    }
}

fn add_tasks(file: &mut TaskFile, taskfile: &Node, space: &str) {
    for (name, task) in taskfile.entries_at("tasks").filter(|(_, task)| !is_internal(task)) {
        file.add_named("task", &format!("{space}{name}"), task.line, &script_of(task));
    }
}

fn is_internal(task: &Node) -> bool {
    task.text_at("internal") == Some("true")
}

pub(super) fn procfile(file: &mut TaskFile) {
    for (line, text) in (1..).zip(file.text().lines()) {
        if let Some((name, command)) =
            text.split_once(':').filter(|_| text.starts_with(char::is_alphanumeric))
        {
            let kind = if name == "release" { TaskKind::Other } else { TaskKind::Run };
            file.add_standard(kind, name.trim(), line, command.trim());
        }
    }
}
