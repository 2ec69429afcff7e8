//! What prose says, without its wrapping and markup.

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
    let text = LAYOUT_TAGS.iter().fold(text.to_owned(), |text, tag| text.replace(tag, " "));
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

/// The seed keeps a word apart from the same name in code.
pub(super) fn value_of(word: &str) -> u64 {
    xxh3_64_with_seed(word.as_bytes(), 1)
}

/// Reads what stands between two spaces.
fn read_chunk(chunk: &str, values: &mut Vec<u64>) {
    let is_in_word = |letter: char| letter.is_alphanumeric() && letter < FIRST_IDEOGRAPH;
    let is_quote = |mark: char| "`\"'“”‘’".contains(mark);
    let is_emphasis = |mark: char| matches!(mark, '*' | '_');
    let is_stop = |mark: char| matches!(mark, '.' | ',' | ';' | ':');
    let mut rest = chunk;
    if chunk.contains(char::is_alphanumeric) {
        rest = rest.trim_start_matches(|mark| is_quote(mark) || is_emphasis(mark));
        rest = rest.trim_end_matches(|mark| is_quote(mark) || is_emphasis(mark) || is_stop(mark));
    }
    while let Some(first) = rest.chars().next() {
        let length = match is_in_word(first) || first == '_' {
            true => rest.find(|letter| !is_in_word(letter) && letter != '_').unwrap_or(rest.len()),
            false => first.len_utf8(),
        };
        let word;
        (word, rest) = rest.split_at(length);
        let is_escape = first == '\\' && !rest.starts_with(char::is_alphanumeric);
        if !is_quote(first) && !is_escape {
            values.push(value_of(word.trim_matches('_')));
        }
    }
}
