//! Tells code that is out of sight from code that is deleted.

use std::fmt;
use std::io::ErrorKind;
use std::sync::OnceLock;

use codelore_lang::paths;

use crate::walk::{self, CompiledFilters, LeftOut};
use crate::{FileMap, Filters, unread};

/// Why a path that is not in the map may still be part of the project.
///
/// Its text completes "the file is …".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Unseen {
    Filtered,
    Ignored,
    /// [`FileMap::skipped`] gives the reason.
    Skipped,
    NotCheckedOut,
    InAbsentSubmodule,
}

impl fmt::Display for Unseen {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Unseen::Filtered => "left out by --include or --exclude",
            Unseen::Ignored => "ignored by .gitignore or .loreignore",
            Unseen::Skipped => "skipped",
            Unseen::NotCheckedOut => "not checked out",
            Unseen::InAbsentSubmodule => "in a submodule that is not checked out",
        })
    }
}

/// What the walk knew of the paths that it did not list. Each list is sorted.
pub(crate) struct Sight {
    pub(crate) filters: CompiledFilters,
    pub(crate) left_out: Vec<LeftOut>,
    pub(crate) sparse: Vec<String>,
    pub(crate) absent_submodules: Vec<String>,
    pub(crate) unindexed: Vec<String>,
    /// Few commands ask for it, and it takes a look at the disk.
    pub(crate) not_checked_out: OnceLock<Vec<String>>,
}

impl FileMap {
    /// Why `path` is out of sight. None for a file of the map, and for one that is deleted.
    ///
    /// A path that ends in `/` is a folder, which is also out of sight if some of the project's
    /// code in it is.
    pub fn out_of_sight(&self, path: &str) -> Option<Unseen> {
        if path.starts_with('/') || path.split('/').any(|part| part == "..") {
            return None;
        }
        if let Some(folder) = path.strip_suffix('/').or(path.is_empty().then_some("")) {
            let is_listed = self.files_in(folder).any(|file| file.is_included);
            let itself = (!is_listed && !folder.is_empty()).then(|| self.unlisted(path));
            return itself.flatten().or_else(|| self.unseen_below(path, is_listed));
        }
        match self.file_at(path).map(|file| &self.files[file.index()]) {
            Some(file) if !file.is_included => Some(Unseen::Filtered),
            Some(_) => self.is_skipped(path).then_some(Unseen::Skipped),
            None => self.unlisted(path),
        }
    }

    /// The paths that the checkout lacks, sorted: files, and folders that end in `/`.
    pub fn not_checked_out(&self) -> &[String] {
        self.sight.not_checked_out.get_or_init(|| {
            // Most lie in folders that are missing too, and one look settles all of a folder.
            let mut missing_folder: Option<&str> = None;
            let mut lacking = self.sight.absent_submodules.clone();
            for path in &self.sight.sparse {
                if missing_folder.is_none_or(|folder| paths::below(folder, path).is_none()) {
                    let folders = paths::ancestors(paths::parent(path));
                    missing_folder = folders.take_while(|folder| !self.is_on_disk(folder)).last();
                }
                if missing_folder.is_some() || path.ends_with('/') || !self.is_on_disk(path) {
                    lacking.push(path.clone());
                }
            }
            lacking.sort();
            lacking
        })
    }

    /// Whether a walk with other filters would list code, read or unread, that this map lacks.
    pub fn hides_sources_of(&self, wider: &Filters) -> bool {
        let is_hidden = |entry: &walk::Entry| {
            let file = self.file_at(&entry.path);
            entry.is_included
                && unread::is_code(&entry.path)
                && !file.is_some_and(|file| self.files[file.index()].is_included)
        };
        self.filters != *wider
            && self.filters != Filters::default()
            && walk::walk(&self.root, wider).map_or(true, |all| all.entries.iter().any(is_hidden))
    }

    /// For a file or folder of which the map has nothing.
    fn unlisted(&self, path: &str) -> Option<Unseen> {
        let Sight { filters, left_out, absent_submodules, unindexed, .. } = &*self.sight;
        let (bare, is_folder) = (path.trim_end_matches('/'), path.ends_with('/'));
        // The path itself, and each folder above it both with and without its `/`.
        let folders = || path.match_indices('/').map(|(at, _)| (&path[..at], &path[..=at]));
        let forms = || folders().flat_map(<[&str; 2]>::from).chain([path]);
        let is_among = |list: &[String]| {
            forms().any(|form| list.binary_search_by(|other| other.as_str().cmp(form)).is_ok())
        };
        if !filters.includes(bare, is_folder)
            || filters.excludes(bare, is_folder)
            || folders().any(|(folder, _)| filters.excludes(folder, true))
        {
            return Some(Unseen::Filtered);
        } else if is_among(absent_submodules) {
            return Some(Unseen::InAbsentSubmodule);
        } else if is_among(self.not_checked_out()) {
            return Some(Unseen::NotCheckedOut);
        }
        let why = forms().find_map(|form| {
            let at = left_out.binary_search_by(|other| other.path.as_str().cmp(form)).ok();
            at.map(|at| left_out[at].why).or(self.is_skipped(form).then_some(Unseen::Skipped))
        });
        let may_be_sparse = unindexed.iter().any(|folder| path.starts_with(folder));
        why.filter(|_| self.is_on_disk(bare)).or(may_be_sparse.then_some(Unseen::Skipped))
    }

    /// `folder` ends in `/`, or is the root.
    fn unseen_below(&self, folder: &str, is_listed: bool) -> Option<Unseen> {
        let sight = &*self.sight;
        // Where there is no git to ask, ignored code may be all that a folder of the project holds.
        let counts =
            |left: &&LeftOut| left.is_project_code || !is_listed && unread::is_code(&left.path);
        let skipped = starting_with(&self.skipped, folder, |skipped| &skipped.path);
        if !starting_with(&sight.absent_submodules, folder, |path| path).is_empty() {
            Some(Unseen::InAbsentSubmodule)
        } else if !starting_with(self.not_checked_out(), folder, |path| path).is_empty() {
            Some(Unseen::NotCheckedOut)
        } else if self.files_in(folder.trim_end_matches('/')).any(|file| !file.is_included) {
            Some(Unseen::Filtered)
        } else if skipped.iter().any(|skipped| unread::is_code(&skipped.path)) {
            Some(Unseen::Skipped)
        } else {
            let left_out = starting_with(&sight.left_out, folder, |left| &left.path);
            left_out.iter().find(counts).map(|left| left.why)
        }
    }

    pub(crate) fn is_skipped(&self, path: &str) -> bool {
        self.skipped.binary_search_by(|skipped| skipped.path.as_str().cmp(path)).is_ok()
    }

    /// What cannot be looked at may be there.
    fn is_on_disk(&self, path: &str) -> bool {
        let error = self.root.join(path).symlink_metadata().err().map(|error| error.kind());
        !matches!(error, Some(ErrorKind::NotFound | ErrorKind::NotADirectory))
    }
}

fn starting_with<'a, T>(sorted: &'a [T], prefix: &str, path: impl Fn(&T) -> &String) -> &'a [T] {
    let rest = &sorted[sorted.partition_point(|item| path(item).as_str() < prefix)..];
    &rest[..rest.partition_point(|item| path(item).starts_with(prefix))]
}
