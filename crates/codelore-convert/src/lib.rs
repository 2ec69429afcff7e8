//! Turns the bytes of a document into Markdown, on this machine, and fetches web pages.
//!
//! Nothing here knows of the wiki or reads a file.

mod chat;
mod docx;
mod format;
mod html;
mod json;
mod latex;
mod markup;
mod mhtml;
mod notebook;
mod pdf;
mod scripts;
mod symbol_fonts;
#[cfg(test)]
mod tests;
pub mod web;

pub use format::{has_free_layout, is_document};

use crate::format::Format;

/// The largest file or download that is read.
pub const MOST_BYTES: u64 = 50 << 20;
/// The largest text that a document may give. It is some two million tokens.
const MOST_TEXT: u64 = 10 << 20;
/// What the converters that recurse may need at the deepest nesting that they accept.
const STACK: usize = 32 << 20;

/// A document's bytes, and what is known of their kind.
#[derive(Clone, Copy, Debug, Default)]
pub struct Input<'a> {
    /// The file's name, or the last part of a URL's path.
    pub name: &'a str,
    pub bytes: &'a [u8],
    /// The `Content-Type` that a server gave.
    pub media_type: Option<&'a str>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    /// What the document calls itself, on one line.
    pub title: Option<String>,
    /// With `\n` line ends.
    pub markdown: String,
    /// The extension that suits the file: letters and digits, in lower case.
    pub extension: String,
    /// What is missing from the text, or doubtful about it.
    pub warnings: Vec<String>,
}

/// Each message says what is wrong with "it", the document, and what would help.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("it is larger than {} MB; split it into parts", MOST_BYTES >> 20)]
    TooLarge,
    #[error("its text is larger than {} MB; split it into parts", MOST_TEXT >> 20)]
    TooMuchText,
    #[error("it unpacks to more than {} MB; split it into parts", .0 >> 20)]
    UnpacksTooLarge(u64),
    #[error("it is nested more than {0} levels deep; save it as plain text")]
    TooDeep(usize),
    #[error("it holds no text; check that it was saved")]
    Empty,
    #[error("it holds no text until its scripts run; save the page from a browser and ingest that")]
    NeedsScripts,
    #[error(
        "it holds only images, as a scan does; run OCR on it first, for instance with ocrmypdf"
    )]
    Scanned,
    #[error("it is encrypted with a password; save a copy without one")]
    Encrypted,
    #[error("it is a Git LFS pointer and not the document; run `git lfs pull`")]
    LfsPointer,
    #[error("it is {kind}, which cannot be converted; {remedy}")]
    Unsupported { kind: &'static str, remedy: &'static str },
    #[error("it is not a readable {kind} ({cause}); save or export it again")]
    Damaged { kind: &'static str, cause: String },
}

pub fn convert(input: Input<'_>) -> Result<Document, Error> {
    if input.bytes.len() as u64 > MOST_BYTES {
        return Err(Error::TooLarge);
    }
    let (format, extension) = format::detect(input)?;
    let document = stacker::maybe_grow(STACK, STACK, || match format {
        Format::Pdf => pdf::convert(input.bytes),
        Format::Docx => docx::convert(input.bytes),
        Format::Html => html::convert(&format::decode(input, html::declared_charset(input.bytes))?),
        Format::Mhtml => mhtml::convert(input.bytes),
        Format::Notebook => notebook::convert(&format::decode(input, None)?),
        Format::Json => json::convert(&format::decode(input, None)?),
        Format::Markdown | Format::Text => {
            let markdown = format::decode(input, None)?;
            let title = markup::title(&markdown, format == Format::Markdown);
            Ok(Document { title, markdown, ..Document::default() })
        }
        Format::Code => {
            let markdown = markup::fenced(&extension, &format::decode(input, None)?);
            Ok(Document { markdown, ..Document::default() })
        }
    })?;
    if document.markdown.trim().is_empty() {
        return Err(Error::Empty);
    } else if document.markdown.len() as u64 > MOST_TEXT {
        return Err(Error::TooMuchText);
    }
    let title = document.title.as_deref().map(markup::one_line).filter(|title| !title.is_empty());
    // A secret that was cut short would not be known for one.
    let title = title.map(|title| codelore_text::secrets::mask(&title).into_owned());
    let title = title.map(|title| title[..title.floor_char_boundary(200)].to_owned());
    // A reader of the stored text would change these, and so take it for edited.
    let markdown = document.markdown.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let markdown = markdown.replace('\r', "\n").replace('\0', " ");
    Ok(Document { title, markdown, extension, ..document })
}
