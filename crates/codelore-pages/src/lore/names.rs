//! How Lore names an article's file, and the file that a source came from.

use std::path::Path;

/// The name, without `.md`, of the file that Lore keeps this title in.
pub(crate) fn file_stem(title: &str) -> String {
    let lower = title.to_lowercase().replace(char::is_whitespace, "-");
    lower.replace(|sign: char| !sign.is_ascii_alphanumeric() && sign != '-', "")
}

/// A source's stored path with `/`, if it is absolute on any system. We store no such path.
pub fn absolute_path(stored: &str) -> Option<String> {
    let path = stored.replace('\\', "/");
    (path.starts_with('/') || path.get(1..3) == Some(":/")).then_some(path)
}

/// Whether `absolute` is where another checkout of `root` has `path`. A bare name such as
/// `README.md` could be any project's, so there the folder must be named like the root.
pub fn is_in_other_checkout(absolute: &str, root: &Path, path: &str) -> bool {
    let root_name = root.file_name().unwrap_or_default().to_string_lossy();
    let folder = if path.contains('/') { String::new() } else { format!("/{root_name}") };
    absolute.ends_with(&format!("{folder}/{path}"))
}
