//! Bytes as people save them, to UTF-8 text with `\n` line ends.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

/// How much of a file is looked at to tell its kind.
const SAMPLE: usize = 8192;

/// Decodes a text file, or gives nothing for a binary one. A stray NUL becomes a space.
pub fn decode(bytes: Vec<u8>) -> Option<String> {
    let mut text = to_utf8(bytes)?;
    if memchr::memchr2(b'\r', 0, text.as_bytes()).is_some() {
        // Beside `\n`, a lone `\r` ends no line for git or an editor, so line numbers ignore it.
        let line_end = if text.contains('\n') { "\r\n" } else { "\r" };
        text = text.replace(line_end, "\n").replace('\0', " ");
    }
    Some(text)
}

fn to_utf8(mut bytes: Vec<u8>) -> Option<String> {
    if let Some(text) = from_utf32(&bytes) {
        return Some(text);
    }
    if bytes.starts_with(b"\xEF\xBB\xBF") {
        bytes.drain(..3);
    }
    let sample = &bytes[..bytes.len().min(SAMPLE)];
    if let Some(encoding) = Encoding::for_bom(sample).map(|bom| bom.0).or(unmarked_utf16(sample)) {
        return Some(encoding.decode_with_bom_removal(&bytes).0.into_owned());
    }
    if is_binary(sample) {
        return None;
    }
    Some(String::from_utf8(bytes).unwrap_or_else(|error| from_legacy(error.as_bytes())))
}

fn from_utf32(bytes: &[u8]) -> Option<String> {
    let (units, _) = bytes.as_chunks::<4>();
    let read = match units.first()? {
        [0xFF, 0xFE, 0, 0] => u32::from_le_bytes,
        [0, 0, 0xFE, 0xFF] => u32::from_be_bytes,
        _ => return None,
    };
    units[1..].iter().map(|&unit| char::from_u32(read(unit))).collect()
}

/// Code is mostly ASCII, so in UTF-16 every other byte is mostly zero.
fn unmarked_utf16(sample: &[u8]) -> Option<&'static Encoding> {
    memchr::memchr(0, sample)?;
    let (units, _) = sample.as_chunks::<2>();
    let is_ascii = |unit: u16| matches!(unit, 9 | 10 | 13 | 32..127);
    let mostly_ascii = |read: fn([u8; 2]) -> u16| {
        let count = units.iter().filter(|&&unit| is_ascii(read(unit))).count();
        count >= 2 && count * 3 >= units.len() * 2
    };
    (mostly_ascii(u16::from_le_bytes).then_some(UTF_16LE))
        .or_else(|| mostly_ascii(u16::from_be_bytes).then_some(UTF_16BE))
}

fn is_binary(sample: &[u8]) -> bool {
    let is_control = |byte: &&u8| matches!(byte, 0..=8 | 14..=26 | 28..=31);
    memchr::memchr(0, sample).is_some()
        && sample.iter().filter(is_control).count() > 3 + sample.len() / 100
}

fn from_legacy(bytes: &[u8]) -> String {
    let (mut whole, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        whole += chunk.valid().chars().filter(|character| !character.is_ascii()).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    let encoding = match declared_encoding(bytes) {
        Some(encoding) => encoding,
        // UTF-8 with a damaged byte or two is still UTF-8.
        None if whole > 2 * broken => encoding_rs::UTF_8,
        None => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            detector.guess(None, Utf8Detection::Deny)
        }
    };
    encoding.decode_without_bom_handling(bytes).0.into_owned()
}

/// Reads `coding: name` or `encoding="name"` in the first two lines, as Python and XML do.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    bytes.split(|&byte| byte == b'\n').take(2).find_map(|line| {
        let line = String::from_utf8_lossy(&line[..line.len().min(200)]);
        let value = line.split_once("coding")?.1.strip_prefix([':', '='])?;
        let value = value.trim_start_matches([' ', '\t', '"', '\'']);
        let label = value.split([' ', '"', '\'', ';', '\r']).next()?;
        let spellings = [label.to_owned(), label.replace('_', "-"), label.replace(['-', '_'], "")];
        let known = spellings.iter().find_map(|label| Encoding::for_label(label.as_bytes()));
        known.filter(|encoding| encoding.is_ascii_compatible())
    })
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
            utf16(TEXT, u16::to_le_bytes),
            utf16(TEXT, u16::to_be_bytes),
            marked.chars().flat_map(|character| u32::from(character).to_le_bytes()).collect(),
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
    fn a_declared_encoding_wins() {
        let text = "# -*- coding: koi8_r -*-\nx = 'я'\n";
        assert_eq!(decode(encoding_rs::KOI8_R.encode(text).0.into_owned()).as_deref(), Some(text));
    }

    #[test]
    fn one_bad_byte_does_not_garble_utf8() {
        let bytes = ["größe = 'äöü' # ".as_bytes(), b"\xff"].concat();
        assert_eq!(decode(bytes).as_deref(), Some("größe = 'äöü' # \u{fffd}"));
    }

    #[test]
    fn binary_data_is_no_text() {
        assert_eq!(decode((0..=255).cycle().take(4000).collect()), None);
    }
}
