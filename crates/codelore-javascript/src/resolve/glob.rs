//! The two kinds of pattern in manifests: globs over paths, and names with one star.

use globset::{GlobBuilder, GlobSet};

/// Only `*`, `?` and `**` are special, as `[id]` is a common name for a folder.
pub(super) fn set_of(globs: impl Iterator<Item = String>) -> GlobSet {
    let globs = globs.filter_map(|glob| {
        let plain = globset::escape(&glob).replace("[*]", "*").replace("[?]", "?");
        GlobBuilder::new(&plain).literal_separator(true).backslash_escape(false).build().ok()
    });
    GlobSet::new(globs).unwrap_or_default()
}

/// The entry whose key is `name`, or else the one that matches it with the most text before its
/// star, along with what the star stands for.
pub(super) fn best_match<'key, 'name, Target>(
    entries: impl IntoIterator<Item = (&'key String, Target)>,
    name: &'name str,
) -> Option<(Target, &'name str)> {
    let mut best = None;
    for (key, target) in entries {
        let Some((prefix, suffix)) = key.split_once('*') else {
            if key == name {
                return Some((target, ""));
            }
            continue;
        };
        let rank = (prefix.len(), key.len());
        if let Some(star) = name.strip_prefix(prefix).and_then(|rest| rest.strip_suffix(suffix))
            && best.as_ref().is_none_or(|&(highest, _)| rank > highest)
        {
            best = Some((rank, (target, star)));
        }
    }
    best.map(|(_, found)| found)
}

/// The strings of a JSON array, or the one string that stands in its place.
pub(super) fn strings(value: &serde_json::Value) -> impl Iterator<Item = &str> {
    let all = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    all.iter().filter_map(serde_json::Value::as_str)
}
