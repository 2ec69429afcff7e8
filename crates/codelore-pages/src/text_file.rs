//! What must be known of a text file before it is written back.

use crate::Error;

pub fn has_crlf(bytes: &[u8]) -> bool {
    bytes.windows(2).any(|pair| matches!(pair, b"\r\n" | b"\r\0"))
}

/// Whether the encoding is known, and not guessed.
pub fn is_unicode(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_ok() || matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..])
}

pub fn check_for_conflict(path: &str, text: &str) -> Result<(), Error> {
    let start = text.lines().position(|line| line.starts_with("<<<<<<< "));
    match start.filter(|_| text.contains("\n>>>>>>> ")) {
        Some(index) => Err(Error::Conflict { path: path.to_owned(), line: index + 1 }),
        None => Ok(()),
    }
}
