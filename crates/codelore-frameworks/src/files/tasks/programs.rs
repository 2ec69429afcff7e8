//! The project's own programs, each with a command that starts it from its sources.

use codelore_facts::{EntryKind, EntryPoint, paths};
use codelore_formats::{shell, tree};
use codelore_lang::Language;
use rustc_hash::FxHashMap;

use super::{file_in, folder_with, python};
use crate::application::{Place, Task, TaskKind};
use crate::codebase::{Codebase, Purpose};

const PYTHON_MANIFESTS: [&str; 4] = ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt"];

pub(super) fn read(codebase: Codebase<'_>, tasks: &mut Vec<Task>) {
    let runs =
        tasks.iter().filter(|task| task.kind == TaskKind::Run && is_java_build(codebase, task));
    let java_runs: FxHashMap<String, Option<String>> =
        runs.map(|task| (task.folder.clone(), task.command.clone())).collect();
    for entry in codebase
        .entry_points
        .iter()
        .filter(|it| !paths::is_test_aid(codebase.project.path(it.file)))
    {
        let path = codebase.project.path(entry.file);
        let facts = codebase.project.facts(entry.file);
        let language = Language::of_facts(path, facts).map(Language::name);
        let start = match (entry.kind, paths::extension(path)) {
            _ if codebase.purpose(entry.file) != Purpose::Application => None,
            (EntryKind::Library, _) => None,
            (EntryKind::Script, Some("py")) => python_script(codebase, path),
            (EntryKind::Script, _) => None,
            (_, Some("rs")) => rust(codebase, entry, path),
            (_, Some("go")) => go(codebase, path),
            (_, Some("java")) => {
                let folder =
                    folder_with(codebase, path, &["pom.xml", "build.gradle", "build.gradle.kts"])
                        .unwrap_or_default();
                Some((folder, java_runs.get(folder).cloned().flatten()))
            }
            _ if language == Some("php") => Some(php(codebase, path)),
            (_, Some("ru")) => Some((paths::parent(path), Some("bundle exec rackup".to_owned()))),
            _ if language == Some("ruby") => {
                let folder = paths::parent(paths::parent(path));
                Some((
                    folder,
                    paths::below(folder, path).map(|it| format!("ruby {}", shell::quoted(it))),
                ))
            }
            _ => {
                javascript(codebase, entry, path).or_else(|| python_program(codebase, entry, path))
            }
        };
        let Some((folder, command)) = start else { continue };
        let main = facts.indexed_definitions().find(|(_, definition)| {
            definition.kind.is_callable() && facts.name(definition.name) == "main"
        });
        tasks.push(Task {
            kind: TaskKind::Program,
            name: entry.name.clone().unwrap_or_else(|| paths::stem(path).to_owned()),
            place: Place {
                file: entry.file,
                line: main.map_or(1, |(_, main)| main.lines[0]),
                inside: main.map(|(index, _)| index),
            },
            command,
            folder: folder.to_owned(),
            detail: None,
            handler: None,
        });
    }
}

fn is_java_build(codebase: Codebase<'_>, task: &Task) -> bool {
    let name = paths::file_name(codebase.project.path(task.place.file));
    name == "pom.xml" || name.starts_with("build.gradle")
}

/// A folder, and what to type there.
type Start<'a> = Option<(&'a str, Option<String>)>;

fn rust<'a>(codebase: Codebase<'_>, entry: &EntryPoint, path: &'a str) -> Start<'a> {
    let command = format!("cargo run --bin {}", shell::quoted(entry.name.as_ref()?));
    Some((folder_with(codebase, path, &["Cargo.toml"])?, Some(command)))
}

fn go<'a>(codebase: Codebase<'_>, path: &'a str) -> Start<'a> {
    let folder = folder_with(codebase, path, &["go.mod"]).unwrap_or(paths::parent(path));
    let package = match paths::below(folder, paths::parent(path))? {
        "" => ".".to_owned(),
        inner => shell::quoted(&format!("./{inner}")),
    };
    Some((folder, Some(format!("go run {package}"))))
}

/// An `index.php` is for a web server, of which PHP has one built in.
fn php<'a>(codebase: Codebase<'_>, path: &'a str) -> (&'a str, Option<String>) {
    let folder = folder_with(codebase, path, &["composer.json"]).unwrap_or_default();
    let command = paths::below(folder, path).map(|below| {
        match (paths::parent(below), paths::file_name(below)) {
            ("", "index.php") => "php -S localhost:8000".to_owned(),
            (served, "index.php") => format!("php -S localhost:8000 -t {}", shell::quoted(served)),
            _ => format!("php {}", shell::quoted(below)),
        }
    });
    (folder, command)
}

/// A page's script is an entry point too, but only what `bin` names is a command.
fn javascript<'a>(codebase: Codebase<'_>, entry: &EntryPoint, path: &'a str) -> Start<'a> {
    let folder =
        folder_with(codebase, path, &["package.json"]).filter(|_| !path.ends_with(".py"))?;
    let manifest =
        tree::json(&codebase.project.read(file_in(codebase, folder, &["package.json"])?)?).value;
    let bin = manifest.get("bin")?;
    let target = bin.text().or_else(|| bin.get(entry.name.as_ref()?)?.text())?;
    Some((folder, Some(format!("node {}", shell::quoted(target.trim_start_matches("./"))))))
}

fn python_program<'a>(codebase: Codebase<'_>, entry: &EntryPoint, path: &'a str) -> Start<'a> {
    paths::extension(path).is_none_or(|extension| extension == "py").then_some(())?;
    let mut around = paths::ancestors(paths::parent(path));
    let folder = around.find(|&folder| is_python_project(codebase, folder)).unwrap_or_default();
    Some((folder, Some(format!("{}{}", python::launcher(codebase, folder), entry.name.as_ref()?))))
}

/// Many modules can be run to try them out. Those at the top of a project are how it is started.
fn python_script<'a>(codebase: Codebase<'_>, path: &'a str) -> Start<'a> {
    let (folder, name) = (paths::parent(path), paths::file_name(path));
    let is_top = folder.is_empty() || is_python_project(codebase, folder);
    let command = format!("{}python {}", python::launcher(codebase, folder), shell::quoted(name));
    (is_top && name != "noxfile.py").then_some((folder, Some(command)))
}

/// Inside of a package, `setup.py` is a module like any other.
fn is_python_project(codebase: Codebase<'_>, folder: &str) -> bool {
    let is_package = file_in(codebase, folder, &["__init__.py"]).is_some();
    let mut manifests = PYTHON_MANIFESTS.iter().filter(|&&name| !is_package || name != "setup.py");
    manifests.any(|name| file_in(codebase, folder, &[name]).is_some())
}
