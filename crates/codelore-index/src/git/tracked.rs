//! Reads git's index, so that the map is the same whether or not git is installed and willing.

use std::path::Path;

use codelore_lang::paths;
use gix_index::entry::{Flags, Mode};
use gix_index::hash::Kind;

use super::Checkout;
use super::config::values;
use crate::source;

/// What one checkout tracks below the root. Paths are from the root, and sorted.
#[derive(Default)]
pub(crate) struct Tracked {
    paths: Vec<String>,
    /// What git does not expect on disk. A folder's path ends in `/`.
    pub(crate) sparse: Vec<String>,
    pub(crate) submodules: Vec<String>,
}

impl Tracked {
    /// The checkout may lie below `root` or around it. One without an index tracks nothing.
    pub(crate) fn read(checkout: &Checkout, root: &Path) -> Result<Tracked, String> {
        let file = checkout.git_folder.join("index");
        let mut tracked = Tracked::default();
        if !file.is_file() {
            return Ok(tracked);
        }
        let index = gix_index::File::at(file, hash_kind(checkout), true, Default::default())
            .map_err(|error| error.to_string())?;
        let between = |outer: &Path, inner: &Path| {
            let parts = inner.strip_prefix(outer).into_iter().flatten();
            parts.map(|part| part.to_string_lossy() + "/").collect::<String>()
        };
        let (above, below) = (between(&checkout.top, root), between(root, &checkout.top));
        for entry in index.entries() {
            let path = entry.path(&index).strip_prefix(above.as_bytes());
            let Some(Ok(path)) = path.map(str::from_utf8) else { continue };
            let path = [&below, path].concat();
            if entry.mode == Mode::COMMIT {
                tracked.submodules.push(path.clone());
            } else if entry.flags.contains(Flags::SKIP_WORKTREE) {
                tracked.sparse.push(path.clone());
            }
            tracked.paths.push(path);
        }
        // A submodule in a merge conflict has an entry for each side.
        tracked.submodules.dedup();
        Ok(tracked)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    /// Whether it tracks this file or submodule, or something in this folder.
    pub(crate) fn holds(&self, path: &str) -> bool {
        let first_from = |start: &str| {
            self.paths.get(self.paths.partition_point(|tracked| tracked.as_str() < start))
        };
        let folder = paths::child(path, "");
        first_from(path).is_some_and(|first| first == path)
            || first_from(&folder).is_some_and(|first| first.starts_with(&folder))
    }
}

/// Whether git tracks files in `folder` that a sparse checkout has not put on disk.
pub fn is_left_out_by_checkout(root: &Path, folder: &str) -> bool {
    let is_sparse = |checkout: &Checkout| checkout.git_folder.join("info/sparse-checkout").exists();
    let checkout = Checkout::around(root).filter(is_sparse);
    let tracked = checkout.and_then(|checkout| Tracked::read(&checkout, root).ok());
    let is_missing = |path: &String| {
        paths::below(folder, path).is_some() && (path.ends_with('/') || !root.join(path).exists())
    };
    tracked.is_some_and(|tracked| tracked.sparse.iter().any(is_missing))
}

/// The paths in the `.gitmodules` of `folder`, from the root.
pub(crate) fn declared_submodules(root: &Path, folder: &str) -> Vec<String> {
    let text = source::read_text(&root.join(folder).join(".gitmodules")).unwrap_or_default();
    let declared = values(&text, "path").filter_map(|path| paths::join(folder, path));
    declared.filter(|path| path != folder).collect()
}

/// The index does not say how long its hashes are.
fn hash_kind(checkout: &Checkout) -> Kind {
    let config = source::read_text(&checkout.common_folder.join("config")).unwrap_or_default();
    match values(&config, "objectformat").last() {
        Some("sha256") => Kind::Sha256,
        _ => Kind::Sha1,
    }
}
