//! Takes the markup out of a token, which would else not be known for a secret and masked.

use codelore_text::secrets::mask;

/// No token with a known start is shorter.
const SHORTEST: usize = 16;
const MARKS: [char; 5] = ['*', '`', '~', '\u{ad}', '\u{200b}'];

pub(super) fn joined(markdown: &str) -> String {
    let mut joined = String::with_capacity(markdown.len());
    for word in markdown.split_inclusive(char::is_whitespace) {
        let is_split =
            word.len() >= SHORTEST && word.trim_end().trim_matches(MARKS).contains(MARKS);
        let plain = is_split.then(|| without_markup(word));
        let hides_secret = |plain: &String| mask(plain) != without_markup(&mask(word));
        joined.push_str(plain.filter(hides_secret).as_deref().unwrap_or(word));
    }
    joined
}

fn without_markup(word: &str) -> String {
    word.replace(MARKS, "").replace(r"\_", "_").replace(r"\-", "-")
}
