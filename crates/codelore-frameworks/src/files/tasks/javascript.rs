//! The scripts of package.json and the tasks of deno.json.

use codelore_facts::paths;
use codelore_formats::tree::{self, Node};

use super::{TaskFile, file_in, has_word, script_of};
use crate::codebase::Codebase;

const LOCK_FILES: [(&str, &[&str]); 4] = [
    ("pnpm", &["pnpm-lock.yaml", "pnpm-workspace.yaml"]),
    ("bun", &["bun.lock", "bun.lockb"]),
    ("yarn", &["yarn.lock"]),
    ("npm", &["package-lock.json", "npm-shrinkwrap.json"]),
];
/// The package manager runs these of itself.
const HOOKS: &str = "preinstall install postinstall prepare prepublish prepublishOnly prepack \
    postpack publish postpublish preversion version postversion";

pub(super) fn package(file: &mut TaskFile) {
    let manifest = file.tree(tree::json);
    let Some(scripts) = manifest.get("scripts") else { return };
    let runner = format!("{} run", package_manager(file.codebase, file.folder, &manifest));
    for (name, script) in scripts.entries() {
        let hooked = name.strip_prefix("pre").or(name.strip_prefix("post"));
        let is_hook =
            has_word(HOOKS, name) || hooked.is_some_and(|main| scripts.get(main).is_some());
        let text = script.text().unwrap_or_default().trim();
        // JSON has no comments, so some keys are only headings. `npm init` writes a test that
        // fails.
        let is_real = name.starts_with(char::is_alphanumeric)
            && !text.is_empty()
            && !text.contains("no test specified");
        if is_real && !is_hook {
            file.add_named(&runner, name, script.line, text);
        }
    }
}

/// The one that the nearest manifest names or that has a lock file there.
pub(crate) fn package_manager(codebase: Codebase<'_>, folder: &str, own: &Node) -> &'static str {
    let in_folder = |above: &str| {
        let locked: Vec<&str> = (LOCK_FILES.iter())
            .filter(|(_, names)| file_in(codebase, above, names).is_some())
            .map(|&(manager, _)| manager)
            .collect();
        // A workspace's manifest is read again for each member only where its lock files leave a
        // doubt.
        let manifest = match locked[..] {
            _ if above == folder => Some(own.clone()),
            [_] => None,
            _ => file_in(codebase, above, &["package.json"])
                .and_then(|file| Some(tree::json(&codebase.project.read(file)?).value)),
        };
        let named = manifest
            .as_ref()
            .and_then(|manifest| manifest.text_at("packageManager")?.split('@').next());
        let mut managers = LOCK_FILES.iter().map(|&(manager, _)| manager);
        managers.find(|&manager| Some(manager) == named).or(locked.first().copied())
    };
    paths::ancestors(folder).find_map(in_folder).unwrap_or("npm")
}

pub(super) fn deno(file: &mut TaskFile) {
    for (name, task) in file.tree(tree::json).entries_at("tasks") {
        file.add_named("deno task", name, task.line, &script_of(task));
    }
}
