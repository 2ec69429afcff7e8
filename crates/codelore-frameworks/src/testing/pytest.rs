//! The files that pytest collects only because its settings say so.

use codelore_facts::{FileId, glob, paths};
use codelore_formats::tree::{self, Node};

use crate::codebase::Codebase;

/// Those that match `python_files`, and with `--doctest-modules` those that have an example. Sorted.
pub fn configured_tests(codebase: Codebase<'_>) -> Vec<FileId> {
    let (project, mut found) = (codebase.project, Vec::new());
    let files = || project.files().map(|(id, file)| (id, file.path));
    for (file, path) in files() {
        let read = || project.read(file).filter(|text| text.contains("pytest"));
        let (settings, section) = match paths::file_name(path) {
            "pyproject.toml" => (read().map(|it| tree::toml(&it).value), "tool.pytest.ini_options"),
            "pytest.ini" | "tox.ini" => (read().map(|it| tree::ini(&it)), "pytest"),
            "setup.cfg" => (read().map(|it| tree::ini(&it)), "tool:pytest"),
            _ => continue,
        };
        let options = settings.as_ref().and_then(|it| it.at(section).or(it.at("tool.pytest")));
        let words = |key| {
            let value = options.and_then(|options| options.get(key)).into_iter();
            let texts = value.flat_map(|it| it.items().iter().chain([it])).filter_map(Node::text);
            texts.flat_map(str::split_whitespace)
        };
        let unusual = words("python_files").filter(|it| !matches!(*it, "test_*.py" | "*_test.py"));
        let patterns: Vec<_> = unusual.filter_map(glob).collect();
        let runs_examples = words("addopts").any(|option| option == "--doctest-modules");
        if patterns.is_empty() && !runs_examples {
            continue;
        }
        let is_collected = |&(file, other): &(FileId, &str)| {
            let Some(below) = paths::below(paths::parent(path), other) else { return false };
            let facts = project.facts(file);
            let has_test = || {
                let mut names = facts.definitions.iter().map(|it| facts.name(it.name));
                names.any(|name| name.starts_with("test") || name.contains("Test"))
            };
            let is_named = |name| patterns.iter().any(|pattern| pattern.is_match(name));
            (is_named(paths::file_name(other)) || is_named(below)) && has_test()
                || runs_examples && project.read(file).is_some_and(|text| text.contains(">>> "))
        };
        let python = files().filter(|(_, other)| other.ends_with(".py"));
        found.extend(python.filter(is_collected).map(|(file, _)| file));
    }
    crate::findings::sorted(found)
}
