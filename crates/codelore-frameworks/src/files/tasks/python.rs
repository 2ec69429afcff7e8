//! The task runners of Python, and the tools that a project has configured.

use codelore_facts::{Facts, Takes, Term, TermIndex, paths};
use codelore_formats::shell;
use codelore_formats::tree::{self, Node};

use super::{TaskFile, file_in, kinds, script_of};
use crate::application::TaskKind::{Build, Lint, Run, Test};
use crate::codebase::Codebase;

/// Each lock file, what runs a command in its environment, and what builds the package.
const MANAGERS: [(&str, &str, &str); 4] = [
    ("uv.lock", "uv run ", "uv build"),
    ("poetry.lock", "poetry run ", "poetry build"),
    ("pdm.lock", "pdm run ", "pdm build"),
    ("Pipfile.lock", "pipenv run ", BUILD),
];
const BUILD: &str = "python -m build";

fn manager(codebase: Codebase<'_>, folder: &str) -> (&'static str, &'static str) {
    let in_folder =
        |folder| MANAGERS.iter().find(|(lock, ..)| file_in(codebase, folder, &[lock]).is_some());
    paths::ancestors(folder)
        .find_map(in_folder)
        .map_or(("", BUILD), |&(_, run, build)| (run, build))
}

/// What to type before a command, so that it runs in the project's environment.
pub(crate) fn launcher(codebase: Codebase<'_>, folder: &str) -> &'static str {
    manager(codebase, folder).0
}

pub(super) fn pyproject(file: &mut TaskFile) {
    let manifest = file.tree(tree::toml);
    if let Some(system) = manifest.get("build-system")
        && manifest.text_at("tool.poetry.package-mode") != Some("false")
    {
        file.add_standard(Build, "build", system.line, manager(file.codebase, file.folder).1);
    }
    manifest.entries_at("tool").for_each(|(name, settings)| tool(file, name, settings));
    // pytest needs no settings.
    let lists = manifest
        .entries_at("dependency-groups")
        .chain(manifest.entries_at("project.optional-dependencies"));
    let is_pytest = |need: &&Node| {
        need.text().and_then(|need| need.split(['<', '>', '=', '~', '[', ' ']).next())
            == Some("pytest")
    };
    if let Some(need) = lists.flat_map(|(_, list)| list.items()).find(is_pytest) {
        tool(file, "pytest", need);
    }
}

/// A file such as `ruff.toml`, which has what `[tool.ruff]` would.
pub(super) fn tool_file(file: &mut TaskFile) {
    let settings = file.tree(tree::toml);
    tool(file, paths::stem(file.name().trim_start_matches('.')), &settings);
}

pub(super) fn ini(file: &mut TaskFile) {
    for (section, settings) in tree::ini(&file.text()).entries() {
        match section.trim_start_matches("tool:").split_once(':') {
            Some(("testenv", name)) => tox_environment(file, name, settings),
            Some(_) => {}
            None if section == "testenv" => tool(file, "tox", settings),
            None if section == "tox" => {}
            None => tool(file, section.trim_start_matches("tool:"), settings),
        }
    }
}

fn tool(file: &mut TaskFile, name: &str, settings: &Node) {
    let (launcher, line) = (launcher(file.codebase, file.folder), settings.line);
    let mut standard =
        |kind, command: &str| file.add_standard(kind, name, line, &format!("{launcher}{command}"));
    match name {
        "pytest" => standard(Test, "pytest"),
        "ruff" => standard(Lint, "ruff check"),
        "flake8" | "pyright" => standard(Lint, name),
        "black" => standard(Lint, "black --check ."),
        "mypy"
            if ["files", "packages", "modules"].iter().any(|key| settings.get(key).is_some()) =>
        {
            standard(Lint, "mypy")
        }
        "mypy" => standard(Lint, "mypy ."),
        "poe" => named_tasks(file, &format!("{launcher}poe"), settings.get("tasks")),
        "taskipy" => named_tasks(file, &format!("{launcher}task"), settings.get("tasks")),
        "pdm" | "rye" => named_tasks(file, &format!("{name} run"), settings.get("scripts")),
        "hatch" => hatch(file, settings),
        "tox" => {
            file.add(
                Test,
                "tox",
                line,
                "tox",
                &tox_script(settings.get("env_run_base").unwrap_or(settings)),
            );
            settings
                .entries_at("env")
                .for_each(|(name, settings)| tox_environment(file, name, settings));
        }
        _ => {}
    }
}

fn named_tasks(file: &mut TaskFile, runner: &str, tasks: Option<&Node>) {
    for (name, task) in tasks.into_iter().flat_map(Node::entries) {
        if !["_", "pre_", "post_"].iter().any(|hidden| name.starts_with(hidden)) {
            let script = task.get("cmd").map_or_else(|| script_of(task), words_of);
            file.add_named(runner, name, task.line, &script);
        }
    }
}

/// One command, which may be a list of its words.
fn words_of(command: &Node) -> String {
    let words: Vec<&str> = command.items().iter().chain([command]).filter_map(Node::text).collect();
    words.join(" ")
}

fn hatch(file: &mut TaskFile, settings: &Node) {
    for (environment, settings) in settings.entries_at("envs") {
        for (name, script) in
            settings.entries_at("scripts").filter(|(name, _)| !name.starts_with('_'))
        {
            let name = if environment == "default" {
                name.to_owned()
            } else {
                format!("{environment}:{name}")
            };
            file.add_named("hatch run", &name, script.line, &script_of(script));
        }
    }
}

fn tox_environment(file: &mut TaskFile, name: &str, settings: &Node) {
    // A name with braces stands for several, and one with a dot is tox's own.
    if !name.contains(['{', ',']) && !name.starts_with('.') {
        file.add_named("tox -e", name, settings.line, &tox_script(settings));
    }
}

fn tox_script(settings: &Node) -> String {
    let Some(commands) = settings.get("commands") else { return String::new() };
    let listed = || commands.items().iter().map(words_of).collect::<Vec<_>>().join("\n");
    commands.text().map_or_else(listed, str::to_owned)
}

pub(super) fn nox(file: &mut TaskFile) {
    let facts = file.codebase.project.facts(file.file);
    for function in facts.definitions.iter().filter(|definition| definition.parent.is_none()) {
        for &decorator in facts.list(function.decorators) {
            let (callee, arguments) = match facts.term(decorator) {
                Term::Call { callee, arguments } => (callee, facts.list(arguments)),
                _ => (decorator, &[][..]),
            };
            if is_nox_session(facts, callee) {
                let given = arguments.iter().find_map(|&argument| given_name(facts, argument));
                let name = given.unwrap_or(facts.name(function.name));
                let command = format!("nox -s {}", shell::quoted(name));
                file.add_standard(kinds::of_task(name, ""), name, function.lines[0], &command);
            }
        }
    }
}

fn is_nox_session(facts: &Facts, term: TermIndex) -> bool {
    let taken = |term| match facts.term(term) {
        Term::Import { import, .. } => Some(facts.import(import)),
        _ => None,
    };
    let is_nox = |specifier| ["nox", "nox_poetry", "nox_uv"].contains(&facts.name(specifier));
    match facts.term(term) {
        Term::Member { of, name, .. } => {
            facts.name(name) == "session"
                && taken(of).is_some_and(|import| is_nox(import.specifier))
        }
        _ => taken(term).is_some_and(|import| {
            is_nox(import.specifier)
                && matches!(import.takes, Takes::Name(name) if facts.name(name) == "session")
        }),
    }
}

fn given_name(facts: &Facts, argument: TermIndex) -> Option<&str> {
    let Term::Keyword { name, value } = facts.term(argument) else { return None };
    let Term::Literal { text, .. } = facts.term(value) else { return None };
    (facts.name(name) == "name").then(|| facts.literal(text))
}

pub(super) fn django(file: &mut TaskFile) {
    let facts = file.codebase.project.facts(file.file);
    if facts.imports.iter().any(|import| facts.name(import.specifier) == "django.core.management") {
        let launcher = launcher(file.codebase, file.folder);
        for (kind, name) in [(Run, "runserver"), (Test, "test")] {
            file.add_standard(kind, name, 1, &format!("{launcher}python manage.py {name}"));
        }
    }
}

pub(super) fn pre_commit(file: &mut TaskFile) {
    file.add_standard(Lint, "pre-commit", 1, "pre-commit run --all-files");
}
