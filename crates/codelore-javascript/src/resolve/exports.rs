//! The `exports` and `imports` maps of a `package.json`.

use serde_json::Value as Json;

use super::glob;

/// The targets that `exports` has for a path inside the package, in the order to try them.
pub(super) fn exported(exports: &Json, inner: &str, holds: &dyn Fn(&str) -> bool) -> Vec<String> {
    let key = if inner.is_empty() { ".".to_owned() } else { format!("./{inner}") };
    if subpaths(exports).next().is_some() {
        return mapped(exports, &key, holds);
    }
    let mut targets = Vec::new();
    if inner.is_empty() {
        gather(exports, "", holds, &mut targets);
    }
    targets
}

/// The keys of an `exports` map, unless they are conditions.
pub(super) fn subpaths(exports: &Json) -> impl Iterator<Item = &str> {
    let keys = exports.as_object().into_iter().flat_map(|map| map.keys());
    keys.map(String::as_str).filter(|key| key.starts_with('.'))
}

/// The targets of the entry that matches `key`, under the conditions for which `holds` is true.
pub(super) fn mapped(map: &Json, key: &str, holds: &dyn Fn(&str) -> bool) -> Vec<String> {
    let entries = || map.as_object().into_iter().flatten();
    let mut targets = Vec::new();
    if let Some((target, star)) = glob::best_match(entries(), key) {
        gather(target, star, holds, &mut targets);
    } else if let Some((folder, target)) =
        entries().find(|it| it.0.ends_with('/') && key.starts_with(it.0))
    {
        gather(target, "", holds, &mut targets);
        targets.iter_mut().for_each(|target| target.push_str(&key[folder.len()..]));
    }
    targets
}

/// The JSON parser limits nesting, and so this recursion.
fn gather(target: &Json, star: &str, holds: &dyn Fn(&str) -> bool, targets: &mut Vec<String>) {
    match target {
        Json::String(path) => targets.push(path.replace('*', star)),
        Json::Array(fallbacks) => fallbacks.iter().for_each(|it| gather(it, star, holds, targets)),
        Json::Object(branches) => {
            for (_, branch) in branches.iter().filter(|it| it.0 == "default" || holds(it.0)) {
                gather(branch, star, holds, targets);
            }
        }
        _ => {}
    }
}
