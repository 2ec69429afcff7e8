//! Takes out of a text what must not be in a log.

use std::path::{MAIN_SEPARATOR, Path};

use codelore_text::secrets::{self, MASK};
use serde_json::Value;

use crate::Key;

#[derive(Default)]
pub(super) struct Scrubber {
    pub(super) key: Option<Key>,
    /// With a separator at its end.
    root: Option<String>,
}

impl Scrubber {
    pub(super) fn new(root: &Path) -> Scrubber {
        let root = root.parent().map(|_| format!("{}{MAIN_SEPARATOR}", root.display()));
        Scrubber { key: None, root }
    }

    pub(super) fn value(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.text(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.value(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.value(field)),
            _ => {}
        }
    }

    pub(super) fn text(&self, text: &str) -> String {
        let mut text = without_key(text, self.key.as_ref());
        if let Some(root) = &self.root {
            text = text.replace(root, "");
        }
        let ends_word = |it: char| it.is_whitespace() || "\"'`()[]<>=,;".contains(it);
        text.split_inclusive(ends_word).map(without_folders).collect()
    }
}

/// Only the last part of an absolute path. A route such as `/api/users` is no path on this machine.
fn without_folders(word: &str) -> &str {
    let path = word.strip_prefix("file://").unwrap_or(word);
    let is_absolute = match path.as_bytes() {
        [b'/', b'/', ..] => false,
        [b'/', ..] => path[1..].find('/').is_some_and(|end| Path::new(&path[..=end]).is_dir()),
        [drive, b':', b'\\', ..] => drive.is_ascii_alphabetic(),
        _ => false,
    };
    if is_absolute { path.rsplit(['/', '\\']).next().unwrap_or(path) } else { word }
}

/// Some servers repeat the key that they reject.
pub(crate) fn without_key(text: &str, key: Option<&Key>) -> String {
    // Local servers are given keys such as `x`, which are no secret and are in every other word.
    match key.filter(|key| key.secret.len() >= 6) {
        Some(key) => secrets::mask(&text.replace(&key.secret, MASK)).into_owned(),
        None => secrets::mask(text).into_owned(),
    }
}
