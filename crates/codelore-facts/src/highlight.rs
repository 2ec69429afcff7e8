//! Tells comments, strings, numbers and keywords apart, for showing code in colour.
//!
//! It is a scan and no parse, so it takes the same time on broken or hostile text.

use std::ops::Range;

use crate::has_word;
use crate::scanner::Syntax;

/// What a stretch of code is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shade {
    Comment,
    String,
    Number,
    Keyword,
}

/// No regular expression is looked for further than this, which keeps the scan linear.
const LONGEST_PATTERN: usize = 300;

impl Syntax {
    /// In order, and never overlapping.
    pub fn highlight(&self, source: &str) -> Vec<(Range<usize>, Shade)> {
        self.scan(source, |word| has_word(self.keywords, word))
    }

    /// Where the strings are, with their quotes.
    pub fn strings(&self, source: &str) -> impl Iterator<Item = Range<usize>> + use<> {
        let all = self.scan(source, |_| false).into_iter();
        all.filter(|(_, shade)| *shade == Shade::String).map(|(range, _)| range)
    }

    fn scan(&self, source: &str, is_keyword: impl Fn(&str) -> bool) -> Vec<(Range<usize>, Shade)> {
        let (mut shades, mut start, mut previous) = (Vec::new(), 0, ' ');
        while let Some(first) = source[start..].chars().next() {
            let rest = &source[start..];
            let is_word = |it: char| it.is_alphanumeric() || it == '_';
            let (length, shade) = if let Some(length) = self.comment_length(rest) {
                (length, Some(Shade::Comment))
            } else if let Some(length) = self.literal_length(rest, previous) {
                (length, Some(Shade::String))
            } else if is_word(first) {
                let word = &rest[..rest.find(|it| !is_word(it)).unwrap_or(rest.len())];
                let is_keyword = previous != '.' && is_keyword(word);
                let number = first.is_ascii_digit().then_some(Shade::Number);
                (word.len(), number.or(is_keyword.then_some(Shade::Keyword)))
            } else {
                (first.len_utf8(), None)
            };
            let end = source.ceil_char_boundary(start + length);
            shades.extend(shade.map(|shade| (start..end, shade)));
            if !first.is_whitespace() && shade != Some(Shade::Comment) {
                previous = first;
            }
            start = end;
        }
        shades
    }

    fn literal_length(&self, code: &str, previous: char) -> Option<usize> {
        if code.starts_with('/') && "(,=:[!&|?".contains(previous) {
            // Where a value must come, a slash can only open a regular expression.
            pattern_length(code.as_bytes()).filter(|_| self.line_comment == "//")
        } else {
            self.string_length(code)
        }
    }
}

fn pattern_length(code: &[u8]) -> Option<usize> {
    let (mut end, mut is_in_class) = (1, false);
    while end < LONGEST_PATTERN {
        match code.get(end)? {
            b'\n' => return None,
            b'\\' => end += 1,
            b'[' => is_in_class = true,
            b']' => is_in_class = false,
            b'/' if !is_in_class => return Some(end + 1),
            _ => {}
        }
        end += 1;
    }
    None
}
