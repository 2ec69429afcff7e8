//! How a project is run, tested, linted and built.

mod builds;
mod containers;
mod javascript;
mod kinds;
mod php;
mod programs;
mod python;
mod repeats;
mod ruby;
mod runners;
mod workflows;

use codelore_facts::{FileId, has_word, paths};
use codelore_formats::tree::{self, Node};
use codelore_formats::{Parsed, shell};
use codelore_text::secrets::{is_secret_file, mask};

pub(crate) use self::builds::{usual_features, wrapped};
pub(crate) use self::javascript::package_manager;
pub(crate) use self::python::launcher;
use super::{file_in, folder_with};
use crate::application::{Place, Task, TaskKind, Topic};
use crate::codebase::{Codebase, Purpose};
use crate::findings::Findings;

/// More of a script does not tell a reader what it is for.
const LONGEST_DETAIL: usize = 160;

pub(super) fn read(codebase: Codebase<'_>, found: &mut Findings) {
    let (mut declared, mut steps) = (Vec::new(), Vec::new());
    for (file, path) in codebase.own_files() {
        let (read, tasks) = match workflows::reader(path) {
            Some(read) => (Some(read), &mut steps),
            None => (reader(path), &mut declared),
        };
        if let Some(read) = read {
            read(&mut TaskFile { codebase, file, folder: paths::parent(path), found, tasks });
        }
    }
    programs::read(codebase, &mut declared);
    let steps = repeats::new_steps(steps, &declared);
    declared.extend(steps);
    found.tasks.extend(repeats::thinned(codebase, declared));
}

type Reader = fn(&mut TaskFile<'_, '_>);

fn reader(path: &str) -> Option<Reader> {
    Some(match paths::file_name(path) {
        "package.json" => javascript::package,
        "deno.json" | "deno.jsonc" => javascript::deno,
        "config.ru" => ruby::rails,
        "composer.json" => php::composer,
        "pyproject.toml" => python::pyproject,
        "tox.ini" | "setup.cfg" | "pytest.ini" | "mypy.ini" | ".mypy.ini" | ".flake8" => {
            python::ini
        }
        "tox.toml" | "ruff.toml" | ".ruff.toml" | "hatch.toml" => python::tool_file,
        "noxfile.py" => python::nox,
        "manage.py" => python::django,
        ".pre-commit-config.yaml" => python::pre_commit,
        "Cargo.toml" => builds::cargo,
        "config.toml" | "config" if paths::file_name(paths::parent(path)) == ".cargo" => {
            builds::cargo_aliases
        }
        "go.mod" => builds::go,
        "pom.xml" => builds::maven,
        "build.gradle" | "build.gradle.kts" | "settings.gradle" | "settings.gradle.kts" => {
            builds::gradle
        }
        "Makefile" | "makefile" | "GNUmakefile" => runners::make,
        "justfile" | "Justfile" | ".justfile" => runners::just,
        "Taskfile.yml" | "Taskfile.yaml" | "taskfile.yml" | "taskfile.yaml"
        | "Taskfile.dist.yml" | "Taskfile.dist.yaml" => runners::task,
        "Procfile" | "Procfile.dev" => runners::procfile,
        _ => return containers::reader(path),
    })
}

/// One file, while its tasks are read.
struct TaskFile<'a, 'f> {
    codebase: Codebase<'a>,
    file: FileId,
    /// Where its commands are typed.
    folder: &'a str,
    found: &'f mut Findings,
    tasks: &'f mut Vec<Task>,
}

impl<'a> TaskFile<'a, '_> {
    fn path(&self) -> &'a str {
        self.codebase.project.path(self.file)
    }

    fn name(&self) -> &'a str {
        paths::file_name(self.path())
    }

    fn text(&mut self) -> String {
        self.found.text_of(self.codebase, self.file, Topic::Tasks).unwrap_or_default()
    }

    fn tree(&mut self, parse: fn(&str) -> Parsed<Node>) -> Node {
        self.found.parse(self.codebase, self.file, Topic::Tasks, parse).unwrap_or_default()
    }

    /// Its last document, as GitLab puts a header before it.
    fn yaml(&mut self) -> Node {
        let documents = self.found.parse(self.codebase, self.file, Topic::Tasks, tree::yaml);
        documents.and_then(|mut documents| documents.pop()).unwrap_or_default()
    }

    /// Whether a file that it includes may be read. Makefiles often include `.env`.
    fn may_read(&self, included: FileId) -> bool {
        let path = self.codebase.project.path(included);
        self.codebase.purpose(included) == Purpose::Application && !is_secret_file(path)
    }

    fn is_beside(&self, names: &[&str]) -> bool {
        file_in(self.codebase, self.folder, names).is_some()
    }

    /// The nearest folder above its own that has one of these files.
    fn folder_above(&self, names: &[&str]) -> Option<&'a str> {
        folder_with(self.codebase, paths::parent(self.folder), names)
            .filter(|_| !self.folder.is_empty())
    }

    /// Adds a task that the file names, and that `runner` runs by that name.
    fn add_named(&mut self, runner: &str, name: &str, line: u32, script: &str) {
        let command = format!("{runner} {}", shell::quoted(name));
        self.add(kinds::of_task(name, script), name, line, &command, script);
    }

    /// Adds a command that a tool has of itself.
    fn add_standard(&mut self, kind: TaskKind, name: &str, line: u32, command: &str) {
        self.add(kind, name, line, command, "");
    }

    fn add(&mut self, kind: TaskKind, name: &str, line: u32, command: &str, script: &str) {
        self.tasks.push(Task {
            kind,
            name: mask(name).into_owned(),
            place: Place::line_of(self.file, line),
            command: Some(mask(command).into_owned()),
            folder: self.folder.to_owned(),
            detail: detail(script),
            handler: None,
        });
    }
}

fn detail(script: &str) -> Option<String> {
    let masked = mask(script);
    let lines = masked.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    let lines: Vec<String> =
        lines.filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    let text = lines.join("; ").replace("\\; ", "");
    match text.char_indices().nth(LONGEST_DETAIL) {
        Some((end, _)) => Some(format!("{}…", &text[..end])),
        None => (!text.is_empty()).then_some(text),
    }
}

/// The commands in a text, a list, or a table that has them under one of its usual keys.
fn script_of(node: &Node) -> String {
    const KEYS: &str =
        "cmd cmds command commands shell script call composite sequence chain ref task";
    let keyed = KEYS.split(' ').filter_map(|key| node.get(key));
    let parts: Vec<String> = node.items().iter().chain(keyed).map(script_of).collect();
    node.text().map_or_else(|| parts.join("\n"), str::to_owned)
}
