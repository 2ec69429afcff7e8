//! Word documents: a ZIP archive of XML parts.

mod body;
pub(crate) mod equation;
mod runs;
mod styles;

use std::io::{Cursor, Read};

use roxmltree::Node;
use zip::ZipArchive;
use zip::result::ZipError;

use self::body::Writer;
use self::styles::Styles;
use crate::{Document, Error, format, markup};

/// For all the parts that are read together. Images are never unpacked.
const MOST_UNPACKED: u64 = 100 << 20;

pub(crate) fn convert(bytes: &[u8]) -> Result<Document, Error> {
    // Word wraps an encrypted document in the container of its old format.
    if bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        return Err(match format::contains(bytes, b"E\0n\0c\0r\0y\0p\0t\0e\0d\0") {
            true => Error::Encrypted,
            false => Error::Unsupported { kind: "a Word 97 file", remedy: "save it as DOCX" },
        });
    }
    let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut package = Package { archive, left: MOST_UNPACKED };
    // Word for the web calls the main part `document2.xml`.
    let name = ["document", "document2"]
        .into_iter()
        .find(|name| package.archive.index_for_name(&format!("word/{name}.xml")).is_some());
    let name = name.ok_or_else(|| damaged("it has no word/document.xml"))?;
    let styles = Styles::new(
        parse(&package.part("word/styles.xml")?)?.root(),
        parse(&package.part("word/numbering.xml")?)?.root(),
    );
    let mut markdown = String::new();
    for name in [name, "footnotes", "endnotes"] {
        let links = package.part(&format!("word/_rels/{name}.xml.rels"))?;
        let part = package.part(&format!("word/{name}.xml"))?;
        markdown += &Writer::new(&styles, parse(&links)?.root()).write(parse(&part)?.root());
    }
    let properties = package.part("docProps/core.xml")?;
    let properties = parse(&properties)?;
    let title = properties.descendants().find(|it| is(*it, "title")).and_then(|it| it.text());
    let markdown = markdown.trim_start().to_owned() + "\n";
    if markdown.trim().is_empty() && format::contains(bytes, b"word/media/") {
        return Err(Error::Scanned);
    }
    // The property is often a template's, so a heading at the very top counts for more.
    let title = markup::title(&markdown, false).or(title.map(str::to_owned));
    Ok(Document { title, markdown, ..Document::default() })
}

struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    left: u64,
}

impl Package<'_> {
    /// A part that is absent is an empty element.
    fn part(&mut self, name: &str) -> Result<String, Error> {
        let part = match self.archive.by_name(name) {
            Err(ZipError::FileNotFound) => return Ok("<absent/>".to_owned()),
            other => other.map_err(damaged)?,
        };
        let (mut bytes, too_large) = (Vec::new(), Error::UnpacksTooLarge(MOST_UNPACKED));
        if part.size() > self.left {
            return Err(too_large);
        }
        // The size that the archive states may be a lie.
        part.take(self.left + 1).read_to_end(&mut bytes).map_err(damaged)?;
        self.left = self.left.checked_sub(bytes.len() as u64).ok_or(too_large)?;
        codelore_text::decode(bytes).ok_or_else(|| damaged(format!("{name} is not text")))
    }
}

fn parse(xml: &str) -> Result<roxmltree::Document<'_>, Error> {
    markup::check_nesting(xml, |_| false)?;
    roxmltree::Document::parse(xml).map_err(damaged)
}

fn damaged(cause: impl ToString) -> Error {
    Error::Damaged { kind: "Word document", cause: cause.to_string() }
}

// Names are compared without their namespace, which differs between the two flavours of the format.

fn is(node: Node<'_, '_>, name: &str) -> bool {
    node.tag_name().name() == name
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|it| it.name() == name).map(|it| it.value())
}

/// The element at the end of a path of children.
fn child<'a, 'input>(node: Node<'a, 'input>, path: &[&str]) -> Option<Node<'a, 'input>> {
    path.iter().try_fold(node, |node, name| node.children().find(|it| is(*it, name)))
}

fn value<'a>(node: Node<'a, '_>, path: &[&str]) -> Option<&'a str> {
    attribute(child(node, path)?, "val")
}
