//! The commands by which GitHub's and GitLab's workflows test, lint and build.

use codelore_facts::paths;
use codelore_formats::shell;
use codelore_formats::tree::Node;

use super::{Reader, TaskFile, has_word, kinds, script_of};
use crate::application::TaskKind::{Build, Lint, Test};

pub(super) fn reader(path: &str) -> Option<Reader> {
    match paths::parent(path) {
        ".github/workflows" if has_word("yml yaml", paths::extension(path)?) => Some(github),
        "" if path == ".gitlab-ci.yml" => Some(gitlab),
        _ => None,
    }
}

fn github(file: &mut TaskFile) {
    const DEFAULT_FOLDER: &str = "defaults.run.working-directory";
    let workflow = file.yaml();
    // One that no change sets off does chores, such as releases.
    let triggers = workflow.get("on").into_iter().flat_map(|on| {
        let is_for_tags =
            |filter: &Node| filter.get("tags").is_some() && filter.get("branches").is_none();
        let keys = on.entries().filter(move |(_, filter)| !is_for_tags(filter)).map(|(key, _)| key);
        on.items().iter().chain([on]).filter_map(Node::text).chain(keys)
    });
    if !{ triggers }.any(|event| {
        has_word("push pull_request pull_request_target merge_group workflow_call", event)
    }) {
        return;
    }
    for (name, job) in workflow.entries_at("jobs") {
        for step in job.get("steps").map_or(&[][..], Node::items) {
            let folder = step.text_at("working-directory").or(job.text_at(DEFAULT_FOLDER));
            let folder = folder.or(workflow.text_at(DEFAULT_FOLDER)).unwrap_or_default();
            if let Some(run) = step.get("run").filter(|_| {
                step.text_at("shell").is_none_or(|shell| shell.contains("sh") && shell != "pwsh")
            }) {
                add_script(file, name, run.line, folder, run.text().unwrap_or_default());
            }
        }
    }
}

fn gitlab(file: &mut TaskFile) {
    for (name, job) in file.yaml().entries() {
        if let Some(script) = job.get("script") {
            let before = job.get("before_script").map(script_of).unwrap_or_default();
            let name = name.trim_start_matches('.');
            add_script(file, name, script.line, "", &format!("{before}\n{}", script_of(script)));
        }
    }
}

/// Takes the commands that can be typed as they stand, which those with variables cannot.
fn add_script(file: &mut TaskFile, job: &str, line: u32, start: &str, script: &str) {
    let project = file.codebase.project;
    let mut folder = paths::join("", start);
    for command in shell::commands(script) {
        if let [program, target] = &command.words[..]
            && has_word("cd pushd", program)
        {
            folder = folder.and_then(|folder| paths::join(&folder, target));
        } else if command.words[0] == "popd" {
            folder = paths::join("", start);
        } else if let Some(folder) = folder.as_ref().filter(|folder| project.is_folder(folder))
            && let Some(meaning) = kinds::of_command(&command.words)
            && matches!(meaning.kind, Test | Lint | Build)
            && !command.text.contains(['$', '`', '>'])
            && !command.words.iter().any(|word| has_word("--version --help --push", word))
        {
            let parts: Vec<&str> =
                command.text.lines().map(|line| line.trim_end_matches('\\').trim()).collect();
            file.add_standard(meaning.kind, job, line, &parts.join(" "));
            file.tasks.last_mut().into_iter().for_each(|task| task.folder.clone_from(folder));
        }
    }
}
