//! Reads the files and URLs that the user named, and converts them.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub use codelore_convert::is_document;
pub use codelore_convert::web::Url;
use codelore_convert::{Input, MOST_BYTES};
use codelore_text::secrets;
use rayon::prelude::*;

use super::masking::{changed_lines, masked};
use super::{Arrival, Origin, sha256};

pub enum Item {
    /// A real path, with its size.
    File(PathBuf, u64),
    Url(Url),
}

/// A document and the warnings about it, or the reason why there is none.
pub type Converted = Result<(Arrival, Vec<String>), String>;

/// One result for each item, in their order.
pub fn convert_all(root: &Path, items: Vec<&Item>) -> Vec<Converted> {
    items.into_par_iter().map(|item| item.convert(root)).collect()
}

impl Item {
    /// How much memory it may take until it is stored.
    pub fn weight(&self) -> u64 {
        match self {
            Item::File(_, size) => MOST_BYTES.min(*size),
            Item::Url(_) => MOST_BYTES / 4,
        }
    }

    /// What a file's source has as its id, unless that had secrets.
    pub(super) fn file_hash(&self) -> Option<String> {
        let Item::File(path, _) = self else { return None };
        Some(sha256(&read(path).ok()?))
    }

    pub(super) fn convert(&self, root: &Path) -> Converted {
        let (origin, name, original, media_type) = match self {
            Item::File(_, size) if *size > MOST_BYTES => {
                return Err(codelore_convert::Error::TooLarge.to_string());
            }
            Item::File(path, _) => {
                let origin = Origin::of_file(root, path);
                let name = origin.name().to_owned();
                (origin, name, read(path).map_err(|error| unreadable(&error))?, None)
            }
            Item::Url(url) => {
                let page = url.fetch()?;
                (Origin::Url(url.public().to_owned()), page.name, page.bytes, page.media_type)
            }
        };
        let input = Input { name: &name, bytes: &original, media_type: media_type.as_deref() };
        let document = codelore_convert::convert(input).map_err(|error| error.to_string())?;
        let title = secrets::mask(document.title.as_deref().unwrap_or(origin.name())).into_owned();
        let masked = masked(&document.markdown, Some(&origin));
        let warning = masked.as_ref().map(|masked| secret_warning(&document.markdown, masked));
        let warnings = document.warnings.into_iter().chain(warning).collect();
        let arrival = Arrival {
            origin,
            file_hash: sha256(&original),
            is_masked: masked.is_some(),
            extension: document.extension,
            title,
            text: masked.unwrap_or(document.markdown),
        };
        Ok((arrival, warnings))
    }
}

/// A file that has grown past the limit is cut just beyond it, and then refused.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MOST_BYTES + 1).read_to_end(&mut bytes).map(|_| bytes)
}

/// Why a file cannot be read, and what would help.
pub fn unreadable(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => {
            "there is no such file or folder (a URL starts with https://)".to_owned()
        }
        io::ErrorKind::PermissionDenied => "it may not be read; check its permissions".to_owned(),
        _ => format!("it cannot be read: {error}"),
    }
}

fn secret_warning(text: &str, masked: &str) -> String {
    let lines = changed_lines(text, masked);
    let first = lines.first().unwrap_or(&1);
    match lines.len() {
        0 | 1 => format!("masked what looks like a secret at line {first} of its text"),
        count => format!(
            "masked what looks like secrets in {count} places, from line {first} of its text"
        ),
    }
}
