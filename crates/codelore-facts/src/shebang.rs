//! The first line of a program, which says what runs it.

use crate::paths;

/// The program that `#!` names, without its folder and its version, and seen through `env`.
pub(crate) fn interpreter(source: &str) -> Option<&str> {
    let line = source.strip_prefix("#!")?.lines().next()?;
    let words = line.split_whitespace().map(paths::file_name);
    let mut words = words.filter(|word| !word.starts_with('-') && !word.contains('='));
    let program = words.find(|word| !matches!(*word, "env" | "npx"))?;
    Some(program.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.'))
}
