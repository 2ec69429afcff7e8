//! A web page saved as one file (MHTML), by a browser, by Word or by Confluence.

use mailparse::{MailHeaderMap, ParsedMail};

use crate::{Document, Error, Input, format, html};

/// Whether the start of a file, in lower case, is the header of such an archive.
pub(crate) fn is_archive(start: &str) -> bool {
    let header =
        start.lines().take_while(|line| !line.trim().is_empty()).flat_map(|line| line.split('\r'));
    let is_type = |line: &str| {
        let value = line.strip_prefix("content-type:").unwrap_or_default().trim_start();
        value.starts_with("multipart/related") || value.starts_with("text/html")
    };
    header.take_while(|line| !line.starts_with('<')).any(is_type)
}

pub(crate) fn convert(bytes: &[u8]) -> Result<Document, Error> {
    let bytes = plain_lines(bytes);
    let archive = mailparse::parse_mail(bytes.trim_ascii_start()).map_err(damaged)?;
    // The other pages in it are frames, and the first is the main one unless `start` names another.
    let pages = || archive.parts().filter(|part| part.ctype.mimetype.contains("html"));
    let start = archive.ctype.params.get("start");
    let is_start =
        |part: &&ParsedMail<'_>| part.headers.get_first_value("Content-ID").as_ref() == start;
    let page = pages().filter(|_| start.is_some()).find(is_start).or_else(|| pages().next());
    let page = page.ok_or_else(|| damaged("it holds no HTML"))?;
    let bytes = &page.get_body_raw().map_err(damaged)?;
    let media_type = page.headers.get_first_value("Content-Type");
    let input = Input { name: "", bytes, media_type: media_type.as_deref() };
    html::convert(&format::decode(input, html::declared_charset(bytes))?)
}

/// The archive as it was before an editor saved it again: with no byte order mark, not in UTF-16, and
/// with no spaces at the ends of its lines, where they would undo a `=` that joins two.
fn plain_lines(bytes: &[u8]) -> Vec<u8> {
    let is_marked = encoding_rs::Encoding::for_bom(bytes).is_some();
    let decoded = is_marked.then(|| codelore_text::decode(bytes.to_vec())).flatten();
    let bytes = decoded.as_ref().map_or(bytes, |text| text.as_bytes());
    let line_end = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
    let lines = bytes.split(|&byte| byte == line_end).map(<[u8]>::trim_ascii_end);
    lines.collect::<Vec<_>>().join(&b'\n')
}

fn damaged(cause: impl ToString) -> Error {
    Error::Damaged { kind: "saved web page", cause: cause.to_string() }
}
