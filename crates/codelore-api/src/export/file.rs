//! Writes a text export to a file, in place of nothing but an earlier one.

use std::fs;
use std::path::Path;

use codelore_index::EXPORT_SEAL;
use codelore_lang::Language;
use xxhash_rust::xxh3::xxh3_64;

use super::unwritable;
use crate::{Error, ErrorKind};

/// A larger file is not read to see whether it is an export.
const LARGEST_EXPORT: u64 = 1 << 30;

/// The text with a last line that tells that it is an export, and whether it was edited since.
pub(super) fn sealed(text: &str) -> String {
    format!("{text}\n{}\n", seal_of(text))
}

/// Git and editors change line ends and add a byte order mark, which is no edit.
fn seal_of(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').trim_end().replace("\r\n", "\n");
    format!("{EXPORT_SEAL}{:016x} -->", xxh3_64(text.as_bytes()))
}

pub(super) fn save(root: &Path, out: &Path, text: &str, force: bool) -> Result<(), Error> {
    let refused = |why: &str, hint: &str| {
        let message = format!("{} {why}, and stays as it is", out.display());
        Err(Error::new(ErrorKind::Argument, message, hint))
    };
    let real = dunce::canonicalize(out).unwrap_or_default();
    let is_page =
        [".lore/wiki", ".lore/raw", "openspec"].iter().any(|own| real.starts_with(root.join(own)));
    if is_page || Language::of(&real.to_string_lossy()).is_some() {
        return refused("is a source file or a page", "give --out another path");
    }
    if let Some(why) = objection(out, text).filter(|_| !force) {
        return refused(why, "give --out another path, or replace the file with --force");
    }
    out.parent().map_or(Ok(()), fs::create_dir_all).map_err(unwritable(out))?;
    fs::write(out, sealed(text)).map_err(unwritable(out))
}

/// Why what is at `out` must be kept. A pipe or a device holds nothing that could be lost.
fn objection(out: &Path, new: &str) -> Option<&'static str> {
    let size = out.metadata().ok().filter(fs::Metadata::is_file)?.len();
    let bytes = (size <= LARGEST_EXPORT).then(|| fs::read(out).ok()).flatten();
    let Some(old) = bytes.and_then(codelore_text::decode) else {
        return Some("is not from an export");
    };
    // One that says the same may be from a version that sealed nothing.
    if old.trim().is_empty() || seal_of(&old) == seal_of(new) {
        return None;
    }
    match old.rfind(EXPORT_SEAL).map(|at| old.split_at(at)) {
        Some((text, seal)) if seal.trim_end() == seal_of(text) => None,
        Some(_) => Some("was edited after its export"),
        None => Some("is not from an export"),
    }
}
