//! Rewrites the widths of a composite font's glyphs in the one form that the library reads rightly.
//!
//! It passes over `first last width`, which Chrome and Word write. With a wrong width, spaces appear
//! inside words and vanish between them.

use pdf_extract::{Dictionary, Document as Pdf, Object};

/// Codes have 16 bits, so a font needs no more widths than this.
const MOST_IN_FONT: usize = 1 << 16;
const MOST_IN_ALL: usize = 1 << 20;

pub(super) fn spell_out(pdf: &mut Pdf) {
    let mut left = MOST_IN_ALL;
    let fonts = pdf.objects.iter().filter_map(|(id, object)| {
        let font = object.as_dict().ok().filter(|font| font.has(b"CIDSystemInfo"))?;
        Some((*id, listed(pdf, font, &mut left)))
    });
    for (id, widths) in fonts.collect::<Vec<_>>() {
        let Ok(font) = pdf.get_dictionary_mut(id) else { continue };
        if let Some(widths) = widths {
            font.set("W", widths);
        }
        // It takes only a whole number for the width of the other glyphs.
        if let Ok(usual) = font.get(b"DW").and_then(Object::as_float) {
            font.set("DW", usual.round() as i64);
        }
    }
}

/// The font's widths, with `first [width width …]` for each range.
fn listed(pdf: &Pdf, font: &Dictionary, left: &mut usize) -> Option<Vec<Object>> {
    let entries = font.get_deref(b"W", pdf).ok()?.as_array().ok()?;
    let mut entries = entries.iter().filter_map(|entry| Some(pdf.dereference(entry).ok()?.1));
    let mut widths = Vec::new();
    while let (Some(first), Some(next)) = (entries.next(), entries.next()) {
        let list = match next {
            Object::Array(list) => list.clone(),
            last => {
                let span = last.as_i64().ok()?.checked_sub(first.as_i64().ok()?)?;
                let count = usize::try_from(span).ok()?.min(MOST_IN_FONT) + 1;
                vec![entries.next()?.as_float().ok()?.into(); count]
            }
        };
        *left = left.checked_sub(list.len())?;
        widths.extend([first.clone(), list.into()]);
    }
    Some(widths)
}
