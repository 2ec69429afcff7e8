//! The text of a PDF. The library that reads it panics on much that is valid and recurses without a
//! limit, so it gets only what `prepare` has checked, a page at a time, behind a guard.

mod direction;
mod layout;
mod lines;
mod prepare;
mod widths;

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use pdf_extract::Document as Pdf;

use self::lines::Lines;
use crate::{Document, Error};

pub(crate) fn convert(bytes: &[u8]) -> Result<Document, Error> {
    prepare::check_unpacked_size(bytes)?;
    let mut pdf = guarded(|| Pdf::load_mem(bytes)).map_err(damaged)?;
    // One that opens with the empty password has been decrypted by now.
    if pdf.is_encrypted() {
        return Err(Error::Encrypted);
    }
    let has_images = prepare::drop_images(&mut pdf);
    widths::spell_out(&mut pdf);
    let (mut pages, mut unread, mut blank, mut cause) = (Vec::new(), Vec::new(), Vec::new(), None);
    let mut prepared = prepare::Prepared::default();
    for (number, id) in guarded(|| Ok::<_, String>(pdf.get_pages())).map_err(damaged)? {
        let ready = guarded(|| prepared.page(&mut pdf, id));
        let mut lines = Lines::new(&prepared.actual_texts);
        let read =
            ready.and_then(|()| guarded(|| pdf_extract::output_doc_page(&pdf, &mut lines, number)));
        let lines = lines.finish();
        match read {
            Err(error) => {
                unread.push(number);
                cause.get_or_insert(error);
            }
            Ok(()) if lines.is_empty() && prepared.draws_objects => blank.push(number),
            Ok(()) => {}
        }
        pages.push(lines);
    }
    let page_count = pages.len();
    direction::put_in_reading_order(&mut pages);
    let (markdown, heading) = layout::markdown(pages);
    if markdown.trim().is_empty() {
        return Err(match cause {
            Some(cause) => damaged(cause),
            None if page_count == 0 => damaged("it has no pages".to_owned()),
            None if has_images || prepared.has_inline_images => Error::Scanned,
            None => Error::Empty,
        });
    }
    let warnings = [
        (unread, "could not be read in full"),
        (blank, "gave no text; if that is a scan, run OCR on it first"),
    ];
    let warnings = warnings.into_iter().filter(|(numbers, _)| !numbers.is_empty());
    let warnings =
        warnings.map(|(numbers, what)| format!("{} {what}", name_pages(&numbers))).collect();
    Ok(Document { title: own_title(&pdf).or(heading), markdown, warnings, ..Document::default() })
}

fn damaged(cause: String) -> Error {
    Error::Damaged { kind: "PDF", cause }
}

fn name_pages(numbers: &[u32]) -> String {
    let named: Vec<String> = numbers.iter().take(8).map(u32::to_string).collect();
    match numbers.len() {
        1 => format!("page {}", named[0]),
        2..=8 => format!("pages {}", named.join(", ")),
        count => format!("pages {} and {} more", named.join(", "), count - named.len()),
    }
}

fn own_title(pdf: &Pdf) -> Option<String> {
    let info = pdf.trailer.get_deref(b"Info", pdf).ok()?.as_dict().ok()?;
    let title = guarded(|| pdf_extract::decode_text_string(info.get_deref(b"Title", pdf)?)).ok()?;
    // Programs fill it in with whatever they have.
    let is_filler = title.trim().is_empty()
        || title.to_lowercase().starts_with("untitled")
        || title.starts_with("Microsoft Word - ")
        || title.contains(['\\', '/', '.']) && !title.contains(' ')
        || title.contains(":\\");
    (!is_filler).then_some(title)
}

/// Runs `work`, and turns its panic into an error without printing it.
fn guarded<T, E: ToString>(work: impl FnOnce() -> Result<T, E>) -> Result<T, String> {
    thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_GUARDED.get() {
                report(panic);
            }
        }));
    });
    IS_GUARDED.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_GUARDED.set(false);
    let result = result.map_err(|_| "a font or an object in it is not understood".to_owned())?;
    result.map_err(|error| error.to_string())
}
