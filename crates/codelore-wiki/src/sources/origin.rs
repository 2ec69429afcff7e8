//! Where a source came from, which is how its next version finds it.

use std::fmt;
use std::path::Path;

use codelore_pages::lore;
use serde_json::{Map, Value};

use super::{sha256, short};

/// It is only ever compared and shown. Nothing that is at a stored origin is taken in unasked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A path from the root, with `/`.
    Inside(String),
    /// A file elsewhere. A hash stands for its folder, which tells namesakes apart and says nothing
    /// of the machine.
    Outside { name: String, folder: String },
    /// Without credentials.
    Url(String),
    /// An absolute path, which only Lore stores. It has `/` for Windows' `\`.
    Absolute(String),
}

impl Origin {
    /// Both paths are absolute.
    pub fn of_file(root: &Path, file: &Path) -> Origin {
        if let Ok(inside) = file.strip_prefix(root) {
            let parts: Vec<_> = inside.iter().map(|part| part.to_string_lossy()).collect();
            return Origin::Inside(parts.join("/"));
        }
        let path = file.to_string_lossy().replace('\\', "/");
        Origin::outside(&path)
    }

    fn outside(absolute: &str) -> Origin {
        let (folder, name) = absolute.rsplit_once('/').unwrap_or(("", absolute));
        let folder = short(&sha256(folder.as_bytes())).to_owned();
        Origin::Outside { name: name.to_owned(), folder }
    }

    /// The file's name, or the URL.
    pub fn name(&self) -> &str {
        match self {
            Origin::Inside(path) | Origin::Absolute(path) => codelore_lang::paths::file_name(path),
            Origin::Outside { name, .. } | Origin::Url(name) => name,
        }
    }

    /// Whether this stored origin is the place that `new` names.
    pub(super) fn is(&self, new: &Origin, root: &Path) -> bool {
        let Origin::Absolute(absolute) = self else { return self == new };
        match (Origin::of_file(root, Path::new(absolute)), new) {
            (stored @ Origin::Inside(_), _) | (stored, Origin::Outside { .. }) => stored == *new,
            (_, Origin::Inside(path)) => lore::is_in_other_checkout(absolute, root, path),
            _ => false,
        }
    }

    pub(super) fn from_fields(fields: &Map<String, Value>) -> Option<Origin> {
        let text = |key| Some(fields.get(key)?.as_str()?.to_owned());
        let Some(path) = text("sourcePath") else { return text("sourceUrl").map(Origin::Url) };
        Some(match text("sourceFolder") {
            Some(folder) => Origin::Outside { name: path, folder },
            None => lore::absolute_path(&path).map_or(Origin::Inside(path), Origin::Absolute),
        })
    }

    pub(super) fn to_fields(&self) -> Map<String, Value> {
        let fields = match self {
            Origin::Inside(path) | Origin::Absolute(path) => vec![("sourcePath", path)],
            Origin::Outside { name, folder } => {
                vec![("sourcePath", name), ("sourceFolder", folder)]
            }
            Origin::Url(url) => vec![("sourceUrl", url)],
        };
        fields.into_iter().map(|(key, value)| (key.to_owned(), value.as_str().into())).collect()
    }
}

/// Never an absolute path, since this reaches pages and prompts.
impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Origin::Inside(path) => formatter.write_str(path),
            _ => formatter.write_str(self.name()),
        }
    }
}
