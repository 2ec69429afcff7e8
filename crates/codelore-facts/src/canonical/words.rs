//! What prose says, without its wrapping and markup.

use std::borrow::Cow;

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Formatters of Javadoc add and drop these.
const LAYOUT_TAGS: &[&str] = &["<p>", "</p>", "<p/>", "</li>", "<P>", "</P>"];
/// From here on are the scripts that have no spaces, and may be wrapped anywhere.
const FIRST_IDEOGRAPH: char = '\u{2e80}';

/// A hash for each word and each symbol, such as the `<` and the `-` of `n < -1`.
pub(super) fn values(text: &str) -> Vec<u64> {
    let mut values = Vec::new();
    // Elsewhere, a `-` that starts a line is a minus that was wrapped there.
    let (mut may_start_list, mut is_in_list) = (true, false);
    let has_tag = |tag: &&&str| {
        memchr::memchr_iter(b'<', text.as_bytes()).any(|at| text[at..].starts_with(**tag))
    };
    let present = LAYOUT_TAGS.iter().filter(has_tag);
    let text = present.fold(Cow::from(text), |text, tag| text.replace(tag, " ").into());
    for line in text.lines().map(str::trim) {
        let is_rule = line.len() > 3 && line.chars().all(|mark| "-=~*^#_|: ".contains(mark));
        if line.is_empty() || is_rule {
            (may_start_list, is_in_list) = (true, false);
            continue;
        }
        let mut chunks = line.split_whitespace().peekable();
        if may_start_list || is_in_list {
            is_in_list |= chunks.next_if(|mark| matches!(*mark, "-" | "*" | "+" | "•")).is_some();
            chunks.next_if(|mark| mark.bytes().all(|byte| byte == b'#'));
        }
        chunks.for_each(|chunk| read_chunk(chunk, &mut values));
        may_start_list = line.ends_with([':', '.']);
    }
    values
}

/// A hash for each word and each other character but white space.
pub(super) fn exact_values(text: &str) -> Vec<u64> {
    text.split_whitespace().flat_map(pieces).map(value_of).collect()
}

/// The seed keeps a word apart from the same name in code. Underscores around it may be emphasis.
pub(super) fn value_of(word: &str) -> u64 {
    xxh3_64_with_seed(word.trim_matches('_').as_bytes(), 1)
}

/// Reads what stands between two spaces.
fn read_chunk(mut chunk: &str, values: &mut Vec<u64>) {
    if chunk.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return values.push(value_of(chunk));
    }
    let is_quote = |mark: char| matches!(mark, '`' | '"' | '\'' | '“' | '”' | '‘' | '’');
    let is_markup = |mark: char| is_quote(mark) || matches!(mark, '*' | '_');
    let is_stop = |mark: char| matches!(mark, '.' | ',' | ';' | ':');
    if chunk.contains(char::is_alphanumeric) {
        chunk = chunk.trim_start_matches(is_markup);
        chunk = chunk.trim_end_matches(|mark| is_markup(mark) || is_stop(mark));
    }
    let mut pieces = pieces(chunk).peekable();
    while let Some(piece) = pieces.next() {
        let is_word = |next: &&str| next.starts_with(char::is_alphanumeric);
        let is_escape = piece == "\\" && !pieces.peek().is_some_and(is_word);
        if !piece.starts_with(is_quote) && !is_escape {
            values.push(value_of(piece));
        }
    }
}

/// Each word, and each other character.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    let is_in_word =
        |letter: char| letter == '_' || letter.is_alphanumeric() && letter < FIRST_IDEOGRAPH;
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let length = text.find(|letter| !is_in_word(letter)).unwrap_or(text.len());
        let piece;
        (piece, text) = text.split_at(length.max(first.len_utf8()));
        Some(piece)
    })
}
