//! Cuts a PDF down to its text, and refuses what would exhaust the memory or the stack.

use std::collections::HashMap;
use std::io::{self, Read};

use flate2::read::ZlibDecoder;
use pdf_extract::content::{Content, Operation};
use pdf_extract::{Dictionary, Document as Pdf, Object, ObjectId, Stream};

use crate::Error;
use crate::format::contains;

const MOST_UNPACKED: u64 = 256 << 20;
/// How deep forms may draw forms, and how many a page may draw in all.
const MOST_FORM_DEPTH: usize = 32;
const MOST_FORMS: usize = 20_000;
/// What places or shows text. Colours and paths are where the library panics most.
const OPERATORS: &str = "q Q cm BT ET Tc Tw Tz TL Tf Ts Td TD Tm T* Tj TJ Do";

/// Unpacks the streams into nothing first, since the library would unpack them into memory.
pub(super) fn check_unpacked_size(bytes: &[u8]) -> Result<(), Error> {
    let mut left = MOST_UNPACKED;
    for start in memchr::memmem::find_iter(bytes, b"stream") {
        let before = &bytes[start.saturating_sub(1024)..start];
        let dictionary = &before[memchr::memmem::rfind(before, b" obj").unwrap_or(0)..];
        let is_image = contains(dictionary, b"/Image") && contains(dictionary, b"/Width");
        if !is_image && !before.ends_with(b"end") {
            let mut stream = ZlibDecoder::new(bytes[start + 6..].trim_ascii_start());
            // What is not compressed this way fails at once, and counts as nothing.
            let _ = io::copy(&mut stream.by_ref().take(left + 1), &mut io::sink());
            left = left
                .checked_sub(stream.total_out())
                .ok_or(Error::UnpacksTooLarge(MOST_UNPACKED))?;
        }
    }
    Ok(())
}

/// Empties the images, which the library would run as if they were text. Says if there were any.
pub(super) fn drop_images(pdf: &mut Pdf) -> bool {
    let streams = pdf.objects.values_mut().filter_map(|object| object.as_stream_mut().ok());
    let is_image = |stream: &&mut Stream| {
        stream.dict.get(b"Subtype").and_then(Object::as_name).is_ok_and(|name| name == b"Image")
    };
    streams
        .filter(is_image)
        .map(|image| *image = Stream::new(Dictionary::new(), Vec::new()))
        .count()
        > 0
}

#[derive(Default)]
pub(super) struct Prepared {
    /// For each form that was cut down, the names of the objects that it draws.
    forms: HashMap<ObjectId, Vec<Vec<u8>>>,
    forms_on_page: usize,
    /// Whether the last page draws an image or a form.
    pub(super) draws_objects: bool,
    pub(super) has_inline_images: bool,
    /// What stretches of glyphs say, where their font does not tell: ligatures and shaped letters.
    ///
    /// The library passes over these, but reports paths, of which none is left. So a stroke from the
    /// point `(index, 0)` opens the stretch with that text, and a fill closes it.
    pub(super) actual_texts: Vec<String>,
}

impl Prepared {
    pub(super) fn page(&mut self, pdf: &mut Pdf, page: ObjectId) -> Result<(), String> {
        self.try_page(pdf, page).map_err(|error| error.to_string())
    }

    fn try_page(
        &mut self,
        pdf: &mut Pdf,
        page: ObjectId,
    ) -> Result<(), Box<dyn std::error::Error>> {
        let line: Vec<_> =
            std::iter::successors(Some(pdf.get_dictionary(page)?), |node| parent(pdf, node))
                .take(256)
                .collect();
        if line.len() == 256 {
            return Err("its pages contain each other".into());
        }
        let objects = line.iter().find_map(|node| objects_of(pdf, node)).unwrap_or_default();
        let (content, drawn) = self.text_only(&pdf.get_page_content(page)?)?;
        let content = pdf.add_object(content);
        pdf.get_dictionary_mut(page)?.set("Contents", content);
        (self.forms_on_page, self.draws_objects) = (0, !drawn.is_empty());
        self.follow(pdf, &drawn, &objects, 0)
    }

    /// Cuts down the forms that are drawn, as the library will come to them.
    fn follow(
        &mut self,
        pdf: &mut Pdf,
        drawn: &[Vec<u8>],
        objects: &Dictionary,
        depth: usize,
    ) -> Result<(), Box<dyn std::error::Error>> {
        for id in drawn.iter().filter_map(|name| objects.get(name).ok()?.as_reference().ok()) {
            self.forms_on_page += 1;
            if depth > MOST_FORM_DEPTH || self.forms_on_page > MOST_FORMS {
                return Err("its drawings contain each other".into());
            }
            if !self.forms.contains_key(&id) {
                let form = pdf.get_object_mut(id)?.as_stream_mut()?;
                let plain = form.decompressed_content().unwrap_or_else(|_| form.content.clone());
                let (content, drawn) = self.text_only(&plain)?;
                form.set_plain_content(content.content);
                self.forms.insert(id, drawn);
            }
            let inner = self.forms[&id].clone();
            if !inner.is_empty() {
                let own = objects_of(pdf, &pdf.get_object(id)?.as_stream()?.dict);
                self.follow(pdf, &inner, own.as_ref().unwrap_or(objects), depth + 1)?;
            }
        }
        Ok(())
    }

    /// A content stream with only its text, and the names of the objects that it draws.
    fn text_only(&mut self, content: &[u8]) -> Result<(Stream, Vec<Vec<u8>>), pdf_extract::Error> {
        let (mut operations, mut drawn) = (Vec::new(), Vec::new());
        // For each mark that is open, whether it has a text.
        let mut marks = Vec::new();
        for mut operation in Content::decode(content)?.operations {
            match operation.operator.as_str() {
                // The library passes over these two ways to show text on the next line.
                "'" | "\"" => {
                    let text = Vec::from_iter(operation.operands.pop());
                    operations
                        .extend([Operation::new("T*", Vec::new()), Operation::new("Tj", text)]);
                }
                "BMC" | "BDC" => {
                    let text = actual_text(&operation);
                    marks.push(text.is_some());
                    if let Some(text) = text {
                        let point = vec![(self.actual_texts.len() as i64).into(), 0.into()];
                        operations
                            .extend([Operation::new("m", point), Operation::new("S", Vec::new())]);
                        self.actual_texts.push(text);
                    }
                }
                "EMC" if marks.pop() == Some(true) => {
                    operations.push(Operation::new("f", Vec::new()))
                }
                "BI" => self.has_inline_images = true,
                operator if OPERATORS.split(' ').any(|it| it == operator) => {
                    let name = operation.operands.first().filter(|_| operator == "Do");
                    drawn.extend(name.and_then(|name| name.as_name().ok()).map(<[u8]>::to_vec));
                    operations.push(operation);
                }
                _ => {}
            }
        }
        Ok((Stream::new(Dictionary::new(), Content { operations }.encode()?), drawn))
    }
}

fn actual_text(mark: &Operation) -> Option<String> {
    let text = mark.operands.get(1)?.as_dict().ok()?.get(b"ActualText").ok()?;
    pdf_extract::decode_text_string(text).ok()
}

/// The images and forms that a page or a form can draw, if it has resources of its own.
fn objects_of(pdf: &Pdf, owner: &Dictionary) -> Option<Dictionary> {
    let resources = owner.get_deref(b"Resources", pdf).ok()?.as_dict().ok()?;
    Some(
        resources.get_deref(b"XObject", pdf).and_then(Object::as_dict).cloned().unwrap_or_default(),
    )
}

fn parent<'a>(pdf: &'a Pdf, node: &'a Dictionary) -> Option<&'a Dictionary> {
    node.get_deref(b"Parent", pdf).ok()?.as_dict().ok()
}
