//! Bytes as people save them, to UTF-8 text with `\n` line ends.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// Why [`decode`] gives nothing, after "it is".
pub const NOT_TEXT: &str = "binary, or in UTF-32 or unmarked UTF-16";

/// How much of a file is looked at to tell whether it is text.
const SAMPLE: usize = 8192;

/// Decodes a text file, or gives nothing for a binary one. A stray NUL becomes a space.
pub fn decode(bytes: Vec<u8>) -> Option<String> {
    let sample = &bytes[..bytes.len().min(SAMPLE)];
    let marked = Encoding::for_bom(sample).map(|(encoding, _)| encoding.decode(sample).0);
    if is_binary(marked.as_deref().map_or(sample, str::as_bytes)) {
        return None;
    }
    let mut text = String::from_utf8(bytes).unwrap_or_else(|error| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(error.as_bytes(), true);
        // A byte order mark wins over the guess.
        detector.guess(None, Utf8Detection::Deny).decode(error.as_bytes()).0.into_owned()
    });
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    if memchr::memchr2(b'\r', 0, text.as_bytes()).is_some() {
        // Beside `\n`, a lone `\r` ends no line for git or an editor, so line numbers ignore it.
        let line_end = if text.contains('\n') { "\r\n" } else { "\r" };
        text = text.replace(line_end, "\n").replace('\0', " ");
    }
    Some(text)
}

fn is_binary(sample: &[u8]) -> bool {
    let is_control = |byte: &&u8| matches!(byte, 0..=8 | 14..=26 | 28..=31);
    memchr::memchr(0, sample).is_some()
        && sample.iter().filter(is_control).count() > 3 + sample.len() / 100
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "name = \"Größe\"\nsize = 1\n";

    fn utf16(text: &str, write: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(write).collect()
    }

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let marked = format!("\u{feff}{TEXT}");
        for bytes in [
            marked.clone().into_bytes(),
            TEXT.replace('\n', "\r\n").into_bytes(),
            TEXT.replace('\n', "\r").into_bytes(),
            TEXT.replacen(' ', "\0", 1).into_bytes(),
            utf16(&marked.replace('\n', "\r\n"), u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            encoding_rs::WINDOWS_1252.encode(TEXT).0.into_owned(),
        ] {
            assert_eq!(decode(bytes.clone()).as_deref(), Some(TEXT), "{bytes:?}");
        }
    }

    #[test]
    fn shift_jis_is_detected() {
        // The second byte of 表 is a backslash, which would escape the quote after it.
        let text = "// これは日本語のコメントです\nlet name = \"一覧表\";\n";
        let bytes = encoding_rs::SHIFT_JIS.encode(text).0.into_owned();
        assert_eq!(decode(bytes).as_deref(), Some(text));
    }

    #[test]
    fn what_would_be_misread_is_no_text() {
        let utf32 = format!("\u{feff}{TEXT}")
            .chars()
            .flat_map(|character| u32::from(character).to_le_bytes())
            .collect();
        for bytes in [(0..=255).cycle().take(4000).collect(), utf16(TEXT, u16::to_le_bytes), utf32]
        {
            assert_eq!(decode(bytes), None);
        }
    }
}
