//! Small steps through text, none of which looks further than it is told to.

use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind};

pub(super) const QUOTES: [char; 3] = ['"', '\'', '`'];
pub(super) const BLANKS: [char; 2] = [' ', '\t'];

/// Finds the longest of some keywords. Up to 64 are looked for with vector instructions.
pub(super) fn searcher<'a>(keywords: impl Iterator<Item = &'a str>) -> Option<AhoCorasick> {
    AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(keywords).ok()
}

/// Where `part`, which is a slice of `text`, lies in it.
pub(super) fn range_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// At most `most` bytes from the start.
pub(super) fn head(text: &str, most: usize) -> &str {
    &text[..text.floor_char_boundary(most)]
}

/// At most `most` bytes from the end.
pub(super) fn tail(text: &str, most: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(most))..]
}

/// The first line, or `most` bytes of it.
pub(super) fn first_line(text: &str, most: usize) -> &str {
    let head = head(text, most);
    head[..head.find('\n').unwrap_or(head.len())].trim_end_matches('\r')
}

/// The unfinished last line, or `most` bytes of it.
pub(super) fn last_line(text: &str, most: usize) -> &str {
    let tail = tail(text, most);
    &tail[tail.rfind('\n').map_or(0, |end| end + 1)..]
}

/// Splits before the first character that `belongs` refuses.
pub(super) fn split_run(text: &str, belongs: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|character| !belongs(character)).unwrap_or(text.len()))
}

pub(super) fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// The last word of a text, whatever punctuation follows it.
pub(super) fn last_word(text: &str) -> &str {
    let text = text.trim_end_matches(|character| !is_word_character(character));
    &text[text.trim_end_matches(is_word_character).len()..]
}

/// Whether a list of words with spaces between them has `word`, in any case.
pub(super) fn is_among(list: &str, word: &str) -> bool {
    list.as_bytes()
        .split(|&byte| byte == b' ')
        .any(|known| known.eq_ignore_ascii_case(word.as_bytes()))
}

/// The content of the string literal that `text` starts with, in any language, and what follows.
/// The quotes may themselves be escaped, as in JSON inside JSON.
pub(super) fn literal(text: &str) -> Option<(&str, &str)> {
    const LONGEST: usize = 400;
    let (prefix, rest) = split_run(head(text, 5), |character| "bruBRULN8@#\\".contains(character));
    let quote = rest.chars().next().filter(|quote| QUOTES.contains(quote))?;
    let is_triple = text.as_bytes()[prefix.len()..].starts_with(&[quote as u8; 3]);
    let inside = &text[prefix.len() + if is_triple { 3 } else { 1 }..];
    let line = first_line(inside, LONGEST);
    let is_escaped = prefix.ends_with('\\');
    let mut ends = line.match_indices(quote).map(|(at, _)| at);
    let end = ends.find(|&at| is_escaped || !line[..at].ends_with('\\'))?;
    let content = if is_escaped { line[..end].trim_end_matches('\\') } else { &line[..end] };
    Some((content, &inside[end + 1..]))
}

/// What follows a tag that styles part of a word, such as `<b>` or `</span>`.
pub(super) fn after_inline_tag(text: &str) -> Option<&str> {
    after_tag(text, "b strong i em u mark span font code tt kbd samp var wbr a")
}

/// What follows the opening or closing tag of one of these elements.
pub(super) fn after_tag<'a>(text: &'a str, names: &str) -> Option<&'a str> {
    let tag = text.strip_prefix('<')?;
    let name = split_run(head(tag.strip_prefix('/').unwrap_or(tag), 8), is_word_character).0;
    let end = is_among(names, name).then(|| first_line(tag, 120).find('>'))??;
    Some(&tag[end + 1..])
}
