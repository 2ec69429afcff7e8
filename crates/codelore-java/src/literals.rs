//! The values of literals (JLS 3.10).

use std::borrow::Cow;

/// What a string, a text block or a character stands for. `written` has its quotes.
pub(super) fn value_of(written: &str) -> Cow<'_, str> {
    match written.strip_prefix("\"\"\"").and_then(|rest| rest.strip_suffix("\"\"\"")) {
        Some(block) => Cow::Owned(unescaped(&without_indentation(block)).into_owned()),
        None => unescaped(written.get(1..written.len().saturating_sub(1)).unwrap_or_default()),
    }
}

/// A number without the letter that gives its type.
pub(super) fn without_suffix(number: &str) -> &str {
    let is_hexadecimal = number.contains(['x', 'X']);
    number.trim_end_matches(|letter| {
        matches!(letter, 'l' | 'L') || !is_hexadecimal && matches!(letter, 'f' | 'F' | 'd' | 'D')
    })
}

/// The last line counts for the indentation even if it is blank.
fn without_indentation(block: &str) -> String {
    let lines: Vec<&str> = block.split('\n').skip(1).collect();
    let indentation = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let counted = lines.iter().filter(|line| !line.trim().is_empty()).chain(lines.last());
    let common = counted.map(indentation).min().unwrap_or(0);
    let stripped = lines.iter().map(|line| line.get(common..).unwrap_or_default().trim_end());
    stripped.collect::<Vec<_>>().join("\n")
}

fn unescaped(text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return Cow::Borrowed(text);
    }
    let (mut value, mut rest) = (String::new(), text);
    while let Some((before, escape)) = rest.split_once('\\') {
        let (letter, after) = escaped(escape);
        value.push_str(before);
        value.extend(letter);
        rest = after;
    }
    Cow::Owned(value + rest)
}

/// What the text after a backslash starts with, and the rest.
fn escaped(text: &str) -> (Option<char>, &str) {
    let number = |digits: &'_ str, radix, most| {
        let length = digits.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        (u32::from_str_radix(&digits[..length], radix).ok().and_then(char::from_u32), length)
    };
    let mut letters = text.chars();
    let letter = match letters.next() {
        Some('u') => {
            let digits = text.trim_start_matches('u');
            let (letter, length) = number(digits, 16, 4);
            return (letter.or(Some(char::REPLACEMENT_CHARACTER)), &digits[length..]);
        }
        Some(first @ '0'..='7') => {
            let (letter, length) = number(text, 8, if first < '4' { 3 } else { 2 });
            return (letter, &text[length..]);
        }
        Some('n') => Some('\n'),
        Some('t') => Some('\t'),
        Some('r') => Some('\r'),
        Some('b') => Some('\u{8}'),
        Some('f') => Some('\u{c}'),
        Some('s') => Some(' '),
        Some('\n') => None,
        other => other,
    };
    (letter, letters.as_str())
}
