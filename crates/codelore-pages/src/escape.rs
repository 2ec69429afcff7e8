//! Any name as a field of a comment.

use std::fmt::Write;

/// Percent-encodes what separates fields, or could end a comment or a table cell.
pub fn escape(value: &str) -> String {
    let mut escaped = String::with_capacity(value.len());
    for character in value.chars() {
        let is_special = character.is_whitespace()
            || character.is_control()
            || "%#@,()<>|`".contains(character)
            || character == '-' && escaped.ends_with('-');
        if is_special {
            percent_encode(character, &mut escaped);
        } else {
            escaped.push(character);
        }
    }
    escaped
}

pub(crate) fn percent_encode(character: char, text: &mut String) {
    for byte in character.encode_utf8(&mut [0; 4]).bytes() {
        let _ = write!(text, "%{byte:02X}");
    }
}

/// Undoes [`escape`]. A `%` that a person typed, with no two digits after it, stays.
pub fn unescape(value: &str) -> String {
    percent_encoding::percent_decode_str(value).decode_utf8_lossy().into_owned()
}
