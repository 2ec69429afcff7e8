//! The scripts of composer.json.

use codelore_formats::tree;

use super::{TaskFile, script_of};

pub(super) fn composer(file: &mut TaskFile) {
    let manifest = file.tree(tree::json);
    for (name, script) in manifest.entries_at("scripts") {
        // Composer runs these of itself.
        if !name.starts_with("pre-") && !name.starts_with("post-") && name != "auto-scripts" {
            file.add_named("composer run", name, script.line, &script_of(script));
        }
    }
}
