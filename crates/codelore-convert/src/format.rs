//! Tells what kind of document some bytes are, and decodes those that are text.

use encoding_rs::{Encoding, UTF_8};

use crate::{Error, Input, mhtml};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Format {
    Markdown,
    Text,
    Code,
    Html,
    Mhtml,
    Notebook,
    Json,
    Pdf,
    Docx,
}

const EXTENSIONS: &[(Format, &str)] = &[
    (Format::Markdown, "md markdown mdown mkd mdx qmd rmd"),
    (Format::Text, "txt text rst adoc asciidoc org"),
    (Format::Html, "html htm xhtml"),
    (Format::Mhtml, "mhtml mht"),
    (Format::Notebook, "ipynb"),
    (Format::Json, "json jsonl ndjson"),
    (Format::Pdf, "pdf"),
    (Format::Docx, "docx docm dotx"),
];
/// Documents that people will try, with what they are and what helps.
const UNSUPPORTED: &[(&str, &str, &str)] = &[
    ("doc", "a Word 97 file", "save it as DOCX"),
    ("odt pages rtf", "a word processor's own format", "save it as DOCX"),
    ("ppt pptx odp", "a presentation", "export it as PDF"),
    ("xls xlsx ods", "a spreadsheet", "export it as CSV"),
    ("epub mobi", "an e-book", "convert it to HTML or PDF"),
];
const IMAGES: &str = "png jpg jpeg gif webp tif tiff bmp heic";
const ARCHIVES: &str = "zip gz tgz bz2 xz zst 7z tar";
/// How much of a file tells its kind. A saved page has its address before its type.
const SNIFFED: usize = 8192;
/// Files that are prose although they have no extension.
const NAMES: &str = "readme changelog changes news contributing install faq notes todo";

/// Whether a file's name says that it is a document, as opposed to code, an image or an archive.
pub fn is_document(name: &str) -> bool {
    let extension = extension_of(name);
    // Word keeps a lock file named `~$…` beside an open document, and macOS its attributes in `._…`.
    !name.starts_with("~$")
        && !name.starts_with('.')
        && (by_extension(&extension).is_some()
            || UNSUPPORTED.iter().any(|it| has(it.0, &extension))
            || has("csv tsv", &extension)
            || has(NAMES, &name.to_lowercase()))
}

/// Whether a file of this kind says the same however a formatter lays it out, as code may not.
pub fn has_free_layout(extension: &str) -> bool {
    matches!(by_extension(extension), Some(Format::Markdown | Format::Html))
}

/// The format and the extension that suits it. The bytes count most, and then a server's word.
pub(crate) fn detect(input: Input<'_>) -> Result<(Format, String), Error> {
    let (bytes, extension) = (input.bytes, extension_of(input.name));
    let named = by_extension(&extension);
    let start = UTF_8.decode(&bytes[..bytes.len().min(SNIFFED)]).0.to_lowercase();
    let start = start.trim_start_matches('\u{feff}').trim_start();
    if bytes.is_empty() {
        return Err(Error::Empty);
    } else if start.starts_with("version https://git-lfs.github.com/spec/") {
        return Err(Error::LfsPointer);
    }
    let is_html = start.starts_with("<!doctype html") || start.starts_with("<html");
    // Confluence and Jira export web pages under Word's name, since Word opens them.
    let may_be_page = extension.is_empty() || extension == "doc";
    let sniffed = match named {
        _ if start.starts_with("%pdf-") => Some(Format::Pdf),
        _ if bytes.starts_with(b"PK\x03\x04") && contains(bytes, b"word/document") => {
            Some(Format::Docx)
        }
        // A download that needed a login is often an HTML page with the document's name.
        Some(Format::Pdf | Format::Docx) if is_html => {
            let cause = "it is an HTML page, perhaps one that asks to sign in".to_owned();
            return Err(Error::Damaged { kind: "document", cause });
        }
        None if may_be_page && mhtml::is_archive(start) => Some(Format::Mhtml),
        Some(Format::Html | Format::Docx) if mhtml::is_archive(start) => Some(Format::Mhtml),
        None | Some(Format::Mhtml) if is_html && (may_be_page || named.is_some()) => {
            Some(Format::Html)
        }
        // Servers call a notebook JSON, but show it as a page under the same name.
        Some(Format::Notebook) if start.starts_with('{') => named,
        _ => None,
    };
    let format = sniffed.or_else(|| by_media_type(input.media_type?)).or(named);
    if let Some(format) = format {
        let usual =
            EXTENSIONS.iter().find(|it| it.0 == format).and_then(|it| it.1.split(' ').next());
        let usual = usual.filter(|_| named != Some(format)).map(str::to_owned);
        return Ok((format, usual.unwrap_or(extension)));
    }
    let unsupported = |kind, remedy| Err(Error::Unsupported { kind, remedy });
    match UNSUPPORTED.iter().find(|it| has(it.0, &extension)) {
        Some(&(_, kind, remedy)) => unsupported(kind, remedy),
        None if has(IMAGES, &extension) => unsupported("an image", "run OCR on it first"),
        None if has(ARCHIVES, &extension) => unsupported("an archive", "unpack it first"),
        None if extension.is_empty() && !start.starts_with("#!") => {
            Ok((Format::Text, "txt".into()))
        }
        None if extension.is_empty() => Ok((Format::Code, "txt".into())),
        None => Ok((Format::Code, extension)),
    }
}

/// A byte order mark wins, then the server's charset, then the document's own, and then a guess.
pub(crate) fn decode(input: Input<'_>, own_charset: Option<String>) -> Result<String, Error> {
    let label = input.media_type.and_then(charset_in).or(own_charset);
    let declared = label.and_then(|label| Encoding::for_label_no_replacement(label.as_bytes()));
    // Files are saved again as UTF-8 under their old declaration.
    let is_outdated = !input.bytes.is_ascii() && str::from_utf8(input.bytes).is_ok();
    let bytes = match declared
        .map(Encoding::output_encoding)
        .filter(|&declared| declared != UTF_8 && !is_outdated)
    {
        Some(encoding) => encoding.decode(input.bytes).0.into_owned().into_bytes(),
        None => input.bytes.to_vec(),
    };
    let remedy = "ingest Markdown, HTML, PDF, DOCX, JSON or text in UTF-8";
    let text =
        codelore_text::decode(bytes).ok_or(Error::Unsupported { kind: "binary data", remedy })?;
    if text.trim().is_empty() { Err(Error::Empty) } else { Ok(text) }
}

/// The value after `charset=`.
pub(crate) fn charset_in(text: &str) -> Option<String> {
    let text = text.to_ascii_lowercase();
    let value = text.split_once("charset")?.1.trim_start().strip_prefix('=')?;
    let mut labels = value.split([' ', '"', '\'', ';', '/', '>']);
    labels.find(|label| !label.is_empty()).map(str::to_owned)
}

pub(crate) fn contains(bytes: &[u8], part: &[u8]) -> bool {
    memchr::memmem::find(bytes, part).is_some()
}

fn by_extension(extension: &str) -> Option<Format> {
    EXTENSIONS.iter().find(|it| has(it.1, extension)).map(|it| it.0)
}

/// Servers call much `text/plain` that is more than that, so there the name decides.
fn by_media_type(media_type: &str) -> Option<Format> {
    match media_type.split(';').next()?.trim().to_ascii_lowercase().as_str() {
        "text/html" | "application/xhtml+xml" => Some(Format::Html),
        "text/markdown" | "text/x-markdown" => Some(Format::Markdown),
        "multipart/related" | "application/x-mimearchive" => Some(Format::Mhtml),
        "application/x-ipynb+json" => Some(Format::Notebook),
        "application/pdf" => Some(Format::Pdf),
        other if other.ends_with("json") || other.ends_with("jsonl") => Some(Format::Json),
        _ => None,
    }
}

/// Empty if the name has none that is safe in another file's name. A version number is none.
fn extension_of(name: &str) -> String {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_plain = extension.len() <= 12
        && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && !extension.bytes().all(|byte| byte.is_ascii_digit());
    if is_plain { extension.to_ascii_lowercase() } else { String::new() }
}

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it == word)
}
