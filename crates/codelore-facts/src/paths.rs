//! Paths inside a repository: relative to its root, with `/`, and `""` for the root itself.

/// The folder that holds `path`.
pub fn parent(path: &str) -> &str {
    last_of(b'/', path).map_or("", |slash| &path[..slash])
}

pub fn file_name(path: &str) -> &str {
    last_of(b'/', path).map_or(path, |slash| &path[slash + 1..])
}

/// What follows the last dot of the name. A leading dot starts no extension.
pub fn extension(path: &str) -> Option<&str> {
    let name = file_name(path);
    last_of(b'.', name).filter(|&dot| dot > 0).map(|dot| &name[dot + 1..])
}

/// The name without its last extension.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    extension(name).map_or(name, |extension| &name[..name.len() - extension.len() - 1])
}

/// `folder` and each folder above it, ending with the root.
pub fn ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |inner| (!inner.is_empty()).then(|| parent(inner)))
}

/// `name` inside `folder`, with no resolving of dots.
pub fn child(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// Follows `relative` from `folder`. There is no result outside the root.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    if matches!(relative.as_bytes(), [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..]) {
        return None;
    }
    let mut joined = folder.to_owned();
    for part in relative.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if joined.is_empty() => return None,
            ".." => joined.truncate(parent(&joined).len()),
            _ if joined.is_empty() => joined.push_str(part),
            _ => joined.extend(["/", part]),
        }
    }
    Some(joined)
}

/// The part of `path` below `folder`, which is empty for the folder itself.
pub fn below<'path>(folder: &str, path: &'path str) -> Option<&'path str> {
    match path.strip_prefix(folder)? {
        rest if folder.is_empty() || rest.is_empty() => Some(rest),
        rest => rest.strip_prefix('/'),
    }
}

/// The innermost folder that is, or holds, both folders.
pub fn common_folder<'path>(first: &'path str, second: &str) -> &'path str {
    ancestors(first).find(|folder| below(folder, second).is_some()).unwrap_or("")
}

/// The whole names that a pattern starts with, before any wildcard.
pub fn fixed_part(pattern: &str) -> &str {
    pattern.find(['*', '?', '[', '{', '\\']).map_or(pattern, |wild| parent(&pattern[..wild]))
}

/// Names are so short that a plain loop beats `rfind`, which sets up a search first.
fn last_of(wanted: u8, text: &str) -> Option<usize> {
    text.bytes().rposition(|byte| byte == wanted)
}

/// Whether a name has a part that marks tests, as `cart.test.ts` and `cart.spec.snap` do.
pub fn has_test_part(path: &str) -> bool {
    stem(path)
        .split('.')
        .skip(1)
        .any(|part| matches!(part, "test" | "spec" | "test-d" | "cy" | "e2e"))
}

/// Whether a file lies in a folder of things for tests, although it may be shipped.
pub fn is_test_aid(path: &str) -> bool {
    const FOLDERS: [&str; 7] =
        ["testing", "testutil", "testutils", "fixtures", "mock", "mocks", "fakes"];
    parent(path).split('/').any(|folder| FOLDERS.contains(&folder))
}

/// Whether a file lies among those that are copied in or stamped out, and tell little of a project.
pub fn is_stock(path: &str) -> bool {
    const FOLDERS: [&str; 9] =
        ["icons", "svg", "alembic", "migrations", "versions", "locale", "locales", "seeds", "doc"];
    is_test_aid(path)
        || parent(path).split('/').any(|name| FOLDERS.contains(&name))
        || ancestors(parent(path)).any(|folder| folder.ends_with("components/ui"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_never_leaves_the_root() {
        assert_eq!(join("a/b", "../c/./d.ts").as_deref(), Some("a/c/d.ts"));
        assert_eq!(join("a", "..").as_deref(), Some(""));
        assert_eq!(join("a", "../../x"), None);
        assert_eq!(join("a", "/etc/x"), None);
    }

    #[test]
    fn a_folder_holds_only_whole_names() {
        assert_eq!(below("src", "src/a.rs"), Some("a.rs"));
        assert_eq!(below("src", "src2/a.rs"), None);
        assert_eq!(common_folder("a/bc/d", "a/b"), "a");
    }

    #[test]
    fn a_dotfile_has_no_extension() {
        assert_eq!(extension("a/.py"), None);
        assert_eq!((stem("a/b.d.ts"), extension("a/b.d.ts")), ("b.d", Some("ts")));
    }
}
