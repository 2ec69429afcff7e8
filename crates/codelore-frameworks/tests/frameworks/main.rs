//! Each check takes a many-file fixture in one string. A line `//- path` starts each file.

mod evaluator;
mod files;
mod go;
mod java;
mod javascript;
mod php;
mod python;
mod ruby;
mod rust;

use codelore_facts::{Facts, FileId, Project, ProjectFile};
use codelore_frameworks::{Application, Codebase, Purpose, Topic, describe, listing};
use codelore_lang::{Language, link};
use expect_test::Expect;

fn check_routes(fixture: &str, expected: Expect) {
    check(fixture, expected, |project, found| listing::of_topic(project, found, Topic::Routes));
}

fn check_entities(fixture: &str, expected: Expect) {
    check(fixture, expected, |project, found| listing::of_topic(project, found, Topic::Entities));
}

fn check_settings(fixture: &str, expected: Expect) {
    check(fixture, expected, |project, found| listing::of_topic(project, found, Topic::Settings));
}

fn check_tasks(fixture: &str, expected: Expect) {
    check(fixture, expected, |project, found| listing::of_topic(project, found, Topic::Tasks));
}

fn check_links(fixture: &str, expected: Expect) {
    check(fixture, expected, listing::links);
}

/// A file is a test if it lies in a folder `tests`, or if its language takes it for one.
fn check(fixture: &str, expected: Expect, list: impl Fn(&Project, &Application) -> Vec<String>) {
    let mut files: Vec<(String, String, Option<Facts>)> = Vec::new();
    for part in format!("\n{fixture}").split("\n//- ").skip(1) {
        let (path, source) = part.split_once('\n').unwrap_or((part, ""));
        let source = format!("{source}\n");
        let facts = Language::of(path).map(|language| language.collect(path, &source));
        files.push((path.to_owned(), source, facts));
    }
    files.sort_by(|a, b| a.0.cmp(&b.0));
    let listed = files.iter().map(|(path, _, facts)| ProjectFile { path, facts: facts.as_ref() });
    let read = |file: FileId| Some(files[file.index()].1.clone());
    let project = Project::new(listed.collect(), [], &read);
    let links = link(&project);
    let purpose = |path: &str| {
        let is_test = Language::of(path).is_some_and(|it| (it.customs().is_test_file)(path, true));
        match is_test || path.split('/').any(|part| part == "tests") {
            true => Purpose::Test,
            false => Purpose::Application,
        }
    };
    let application = describe(Codebase {
        project: &project,
        imports: &links.imports,
        uses: &links.uses,
        purposes: &files.iter().map(|file| purpose(&file.0)).collect::<Vec<_>>(),
        packages: &links.packages,
        entry_points: &links.entry_points,
    });
    let lines = list(&project, &application);
    expected.assert_eq(&lines.into_iter().map(|line| line + "\n").collect::<String>());
}

#[test]
fn a_project_with_no_framework_has_nothing() {
    for check in [check_routes, check_entities, check_settings, check_tasks, check_links] {
        check("//- tax.py\ndef add_tax(price): ...", expect_test::expect![""]);
    }
}
