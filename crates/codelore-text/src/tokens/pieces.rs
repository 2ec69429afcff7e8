//! Cuts text into the pieces that no token spans, as o200k's regular expression does.
//!
//! It is written out because the expression takes longer to compile than a pack takes to count,
//! and because its engine gives up on long runs of spaces.

use super::layout::{LETTER, LOWER, NUMBER, SPACE, UPPER};
use super::unpack;

static CLASSES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/classes"));

pub(super) fn split(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let rest = after_word(text, first).unwrap_or_else(|| after_other(text, first));
        let piece = &text[..text.len() - rest.len()];
        text = rest;
        Some(piece)
    })
}

/// A word is upper-case and then lower-case letters, and takes one character before it along.
fn after_word(text: &str, first: char) -> Option<&str> {
    let may_lead = !is(first, LETTER | NUMBER) && !matches!(first, '\r' | '\n');
    let starts = || may_lead.then(|| &text[first.len_utf8()..]).into_iter().chain([text]);
    let rest =
        starts().find_map(after_lower_case).or_else(|| starts().find_map(after_upper_case))?;
    Some(after_contraction(rest).unwrap_or(rest))
}

fn after_lower_case(text: &str) -> Option<&str> {
    let rest = skip(text, UPPER);
    if rest.starts_with(|it| is(it, LOWER)) {
        return Some(skip(rest, LOWER));
    }
    let end = text[..text.len() - rest.len()].trim_end_matches(|it| !is(it, LOWER)).len();
    (end > 0).then(|| &text[end..])
}

fn after_upper_case(text: &str) -> Option<&str> {
    Some(skip(text, UPPER)).filter(|rest| rest.len() < text.len())
}

fn after_contraction(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('\'')?;
    // The long s is an `s` when case is ignored.
    ["s", "ſ", "t", "re", "ve", "m", "ll", "d"].into_iter().find_map(|ending| {
        let (head, tail) = rest.split_at_checked(ending.len())?;
        head.eq_ignore_ascii_case(ending).then_some(tail)
    })
}

/// Up to three digits, or punctuation with the line ends after it, or white space.
fn after_other(text: &str, first: char) -> &str {
    if is(first, NUMBER) {
        let digits = text.chars().take(3).take_while(|&it| is(it, NUMBER));
        return &text[digits.map(char::len_utf8).sum()..];
    }
    let unspaced = text.strip_prefix(' ').unwrap_or(text);
    let rest = unspaced.trim_start_matches(|it| !is(it, LETTER | NUMBER | SPACE));
    if rest.len() < unspaced.len() {
        return rest.trim_start_matches(['\r', '\n', '/']);
    }
    let rest = skip(text, SPACE);
    let space = &text[..text.len() - rest.len()];
    match (space.rfind(['\r', '\n']), space.char_indices().next_back()) {
        (Some(line_end), _) => &text[line_end + 1..],
        // The last space goes with what follows it.
        (None, Some((last, _))) if last > 0 && !rest.is_empty() => &text[last..],
        _ => rest,
    }
}

fn skip(text: &str, class: u8) -> &str {
    text.trim_start_matches(|it| is(it, class))
}

fn is(character: char, class: u8) -> bool {
    let own = match character {
        'a'..='z' => LETTER | LOWER,
        'A'..='Z' => LETTER | UPPER,
        '0'..='9' => NUMBER,
        '\t'..='\r' | ' ' => SPACE,
        '\0'..='\x7f' => 0,
        _ => {
            let runs = CLASSES.as_chunks().0;
            unpack(runs[runs.partition_point(|&run| unpack(run).0 <= character as u32) - 1]).1
        }
    };
    own & class != 0
}
