//! Takes the secrets out of a source's text, since that gets committed.

use std::borrow::Cow;

use codelore_text::secrets::{self, MASK};

use super::Origin;

/// The text without its secrets, or none if it has none. Every line stays a line.
pub(super) fn masked(text: &str, origin: Option<&Origin>) -> Option<String> {
    let is_secret_file = match origin {
        Some(Origin::Inside(path)) => secrets::is_secret_file(path),
        Some(Origin::Url(_)) | None => false,
        Some(file) => secrets::is_secret_file(file.name()),
    };
    let masked = match is_secret_file {
        true => text.split('\n').map(without_value).collect::<Vec<_>>().join("\n"),
        false => secrets::mask(&with_escaped_masked(text)).into_owned(),
    };
    (masked != text).then_some(masked)
}

/// The numbers of the lines that hold a secret, from 1. A run of them counts as its first.
pub fn secret_lines(text: &str) -> Vec<usize> {
    let Cow::Owned(masked) = secrets::mask(text) else { return Vec::new() };
    changed_lines(text, &masked)
}

pub(super) fn changed_lines(text: &str, masked: &str) -> Vec<usize> {
    let pairs = text.lines().zip(masked.lines()).zip(1..);
    let numbers: Vec<usize> =
        pairs.filter(|((line, masked), _)| line != masked).map(|(_, number)| number).collect();
    numbers.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]).collect()
}

/// Converters and formatters put a backslash before `_` and the like, which hides a token's form.
fn with_escaped_masked(text: &str) -> Cow<'_, str> {
    let escapes = [r"\_", r"\*", r"\-", r"\+", r"\=", r"\#", r"\~"];
    if !escapes.iter().any(|escape| text.contains(escape)) {
        return Cow::Borrowed(text);
    }
    let plain =
        escapes.iter().fold(text.to_owned(), |text, escape| text.replace(escape, &escape[1..]));
    let masked = secrets::mask(&plain);
    let lines = text.split('\n').zip(plain.split('\n').zip(masked.split('\n')));
    let lines = lines.map(|(line, (plain, masked))| if plain == masked { line } else { masked });
    Cow::Owned(lines.collect::<Vec<_>>().join("\n"))
}

/// Of a line in a file such as `.env`, only the name of a variable may be shown.
fn without_value(line: &str) -> String {
    let is_name = |name: &str| {
        let name = name.trim().trim_start_matches("export ");
        name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    match line.split_once('=') {
        _ if line.trim().is_empty() || line.starts_with("```") => line.to_owned(),
        // A line of base 64 ends in `=`.
        Some((name, value)) if is_name(name) && value.contains(char::is_alphanumeric) => {
            format!("{name}={MASK}")
        }
        _ => MASK.to_owned(),
    }
}
