//! Lists the files of a tree as git sees them, in parallel.
//!
//! The `ignore` crate matches the patterns. Its walker is not used, because it reads ignore files
//! only as UTF-8, knows nothing of tracked files, and cannot leave out a folder for what it holds.

mod markers;
mod repositories;
mod rules;

use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};

use codelore_lang::{Language, paths};
use rayon::prelude::*;

use crate::git::{self, Checkout, Tracked};
use crate::source::{self, Stamp};
use crate::{Error, Skipped, Unseen, unread};
pub use markers::{EXPORT_LIST, is_own_output};
use markers::{INSTALLED_PACKAGES, OUTPUT_FOLDERS, VERSION_CONTROL};
pub(crate) use repositories::Repository;
pub(crate) use rules::CompiledFilters;
pub use rules::{Filters, Patterns};
use rules::{Rules, Verdict};

/// What a walk found. A folder's path ends in `/` where files may be in the same list.
#[derive(Default)]
pub(crate) struct Listing {
    /// Sorted by path.
    pub(crate) entries: Vec<Entry>,
    /// Each link with the real path that it leads to.
    pub(crate) symlinks: Vec<(String, String)>,
    pub(crate) skipped: Vec<Skipped>,
    pub(crate) left_out: Vec<LeftOut>,
    /// Those that were walked.
    pub(crate) folders: Vec<String>,
    pub(crate) repositories: Vec<Repository>,
    /// What belongs to the project, and is not expected on disk.
    pub(crate) sparse: Vec<String>,
    /// Once the walk is over, only those that are not checked out.
    pub(crate) submodules: Vec<String>,
    /// Checkouts whose index could not be read.
    pub(crate) unindexed: Vec<String>,
    /// The skipped worktrees that lie in no other checkout, each with its repository.
    worktrees: Vec<(String, PathBuf)>,
}

pub(crate) struct Entry {
    pub(crate) path: String,
    /// Present for a file that may be source, by its name.
    pub(crate) stamp: Option<Stamp>,
    /// A manifest outside `Filters::include` still tells how the included files resolve.
    pub(crate) is_included: bool,
}

/// A file or folder that is on disk, and that a rule keeps out of the map.
pub(crate) struct LeftOut {
    pub(crate) path: String,
    pub(crate) why: Unseen,
    /// Whether it may be the project's code, and not what tools and editors leave lying about.
    pub(crate) is_project_code: bool,
}

/// A bound on recursion that no real tree reaches.
const MOST_DEPTH: usize = 200;

/// Lists `root`, which must be a real path.
pub(crate) fn walk(root: &Path, filters: &Filters) -> Result<Listing, Error> {
    fs::read_dir(root).map_err(|cause| Error::Root { path: root.to_owned(), cause })?;
    let mut walker = Walker {
        root,
        filters: CompiledFilters::new(filters)?,
        worktrees: Vec::new(),
        lists_output: false,
    };
    let mut listing = walker.folder("", Scope::default());
    walker.worktrees = listing.lone_worktrees(root);
    if !walker.worktrees.is_empty() {
        listing = walker.folder("", Scope::default());
    }
    listing.entries.par_sort_unstable_by(|a, b| a.path.cmp(&b.path));
    listing.left_out.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    listing.repositories.sort_unstable_by(|a, b| a.folder.cmp(&b.folder));
    listing.symlinks.sort();
    listing.skipped.sort();
    listing.sparse.sort();
    listing.sparse.dedup();
    listing.submodules.retain(|folder| repositories::is_hollow(&root.join(folder)));
    listing.submodules.iter_mut().for_each(|folder| folder.push('/'));
    listing.submodules.sort();
    Ok(listing)
}

/// The Markdown files of our own output. They are listed even if git ignores them.
pub(crate) fn output(root: &Path, filters: &Filters) -> Result<Listing, Error> {
    let filters = CompiledFilters::new(&Filters { include: Vec::new(), ..filters.clone() })?;
    let walker = Walker { root, filters, worktrees: Vec::new(), lists_output: true };
    let folders = OUTPUT_FOLDERS.iter().filter(|folder| {
        let is_real = fs::symlink_metadata(root.join(folder)).is_ok_and(|it| it.is_dir());
        is_real && !walker.filters.excludes(folder, true)
    });
    let mut listing = Listing::default();
    folders.for_each(|folder| listing.absorb(walker.folder(folder, Scope::default())));
    // An ingested document is kept twice, and the text that was extracted stands for both.
    listing.entries.retain(|Entry { path, .. }| {
        path.ends_with(".md") && !(path.starts_with(".lore/raw/") && path.ends_with("/original.md"))
    });
    listing.entries.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    Ok(listing)
}

/// The paths of [`output`].
pub(crate) fn output_pages(root: &Path, filters: &Filters) -> Result<Vec<String>, Error> {
    Ok(output(root, filters)?.entries.into_iter().map(|entry| entry.path).collect())
}

impl Listing {
    fn absorb(&mut self, inner: Listing) {
        self.entries.extend(inner.entries);
        self.symlinks.extend(inner.symlinks);
        self.skipped.extend(inner.skipped);
        self.left_out.extend(inner.left_out);
        self.folders.extend(inner.folders);
        self.repositories.extend(inner.repositories);
        self.sparse.extend(inner.sparse);
        self.submodules.extend(inner.submodules);
        self.unindexed.extend(inner.unindexed);
        self.worktrees.extend(inner.worktrees);
    }

    fn leave_out(&mut self, mut path: String, is_folder: bool, why: Unseen, is_project: bool) {
        let is_project_code = is_project && (is_folder || unread::is_code(&path));
        path.extend(is_folder.then_some('/'));
        self.left_out.push(LeftOut { path, why, is_project_code });
    }

    fn skip_folder(mut self, folder: &str, reason: String, is_project: bool) -> Listing {
        self.skipped.push(Skipped { path: paths::child(folder, ""), reason });
        self.leave_out(folder.to_owned(), true, Unseen::Skipped, is_project);
        self
    }
}

struct Walker<'a> {
    root: &'a Path,
    filters: CompiledFilters,
    /// The linked worktrees to walk like any repository.
    worktrees: Vec<String>,
    lists_output: bool,
}

/// What a folder inherits from those around it.
#[derive(Clone, Copy, Default)]
struct Scope<'a> {
    rules: Option<&'a Rules<'a>>,
    /// Absent outside git.
    tracked: Option<&'a Tracked>,
    /// Why all that git does not track is left out here, if it is.
    untracked_is: Option<Unseen>,
    depth: usize,
}

impl Scope<'_> {
    fn tracks(&self, path: &str) -> bool {
        self.tracked.is_some_and(|tracked| tracked.holds(path))
    }

    fn asks_for(&self, folder: &str) -> bool {
        self.rules.is_some_and(|rules| rules.asks_for(folder))
    }
}

impl Walker<'_> {
    fn folder(&self, folder: &str, outer: Scope<'_>) -> Listing {
        let mut listing = Listing::default();
        let children = match self.children(folder, outer.depth, &mut listing) {
            Ok(children) => children,
            Err(reason) => return listing.skip_folder(folder, reason, true),
        };
        let child = |wanted: &str| children.iter().find(|(name, _)| name == wanted);
        let checkout = match folder {
            "" => Checkout::around(self.root),
            _ => child(".git").and_then(|_| Checkout::at(&self.root.join(folder))),
        };
        if let Some(checkout) = checkout.as_ref().filter(|it| self.is_second_copy(folder, it)) {
            let found = (folder.to_owned(), checkout.common_folder.clone());
            listing.worktrees.extend(outer.tracked.is_none().then_some(found));
            return listing.skip_folder(folder, repositories::WORKTREE.to_owned(), false);
        }
        let tracked = checkout.as_ref().and_then(|it| listing.enter(self.root, folder, it));
        let mut scope = Scope { depth: outer.depth + 1, ..outer };
        // A repository further up that tracks nothing here, as one in a home folder, has no say.
        let checkout = checkout.filter(|it| tracked.is_some() || it.top.starts_with(self.root));
        if checkout.is_some() {
            (scope.tracked, scope.untracked_is) = (tracked.as_ref(), None);
        }

        let marked = markers::find(children.iter().map(|(name, _)| name.as_str()));
        if let Some((marker, reason)) =
            marked.filter(|_| !folder.is_empty() && !outer.asks_for(folder))
        {
            // A tool that was run among the sources is told from output that was committed whole.
            let is_output = marker == EXPORT_LIST || scope.tracks(&paths::child(folder, marker));
            if is_output || !scope.tracks(folder) {
                return listing.skip_folder(folder, reason, false);
            }
            let reason = format!("{reason}, so only what git tracks in it is read");
            listing.skipped.push(Skipped::new(paths::child(folder, ""), reason));
            scope.untracked_is = Some(Unseen::Skipped);
        }
        // As in git, one of these that is a link does not count.
        let has_file = |name: &str| {
            child(name).is_some_and(|(_, child)| child.file_type().is_ok_and(|kind| kind.is_file()))
        };
        if has_file(".gitmodules") && tracked.is_none() {
            listing.submodules.extend(git::declared_submodules(self.root, folder));
        }
        let rules = Rules::read(self.root, folder, has_file, checkout.as_ref(), outer.rules);
        scope.rules = rules.as_ref().or(outer.rules);
        // A fresh clone lacks these, although nobody has deleted them.
        let taken_back = rules.iter().flat_map(|rules| rules.taken_back(self.root));
        let lacking =
            taken_back.filter(|path| !scope.tracks(path) && !self.root.join(path).exists());
        listing.sparse.extend(lacking.map(|path| path + "/"));

        let mut folders = Vec::new();
        for (name, child) in children {
            let path = paths::child(folder, &name);
            let Ok(kind) = child.file_type() else { continue };
            match self.admit(&path, kind.is_dir(), scope, &mut listing) {
                None => {}
                Some(inner) if kind.is_dir() => folders.push((path, inner)),
                Some(_) if kind.is_symlink() => self.symlink(path, &child, &mut listing),
                Some(_) if kind.is_file() => self.file(path, &child, &mut listing),
                Some(_) => {
                    listing.skipped.push(Skipped::new(path, "it is a pipe, a socket or a device"))
                }
            }
        }
        let below: Vec<Listing> =
            folders.par_iter().map(|(folder, inner)| self.folder(folder, *inner)).collect();
        below.into_iter().for_each(|inner| listing.absorb(inner));
        listing.folders.push(folder.to_owned());
        listing
    }

    fn is_second_copy(&self, folder: &str, checkout: &Checkout) -> bool {
        checkout.is_linked_worktree()
            && !folder.is_empty()
            && !self.worktrees.iter().any(|worktree| worktree == folder)
    }

    /// A folder's entries by name, or why the folder is not walked.
    fn children(
        &self,
        folder: &str,
        depth: usize,
        listing: &mut Listing,
    ) -> Result<Vec<(String, DirEntry)>, String> {
        if depth > MOST_DEPTH {
            return Err(format!("it lies more than {MOST_DEPTH} folders deep"));
        }
        let unreadable = |error| source::unreadable(&error);
        let mut children = Vec::new();
        for child in fs::read_dir(self.root.join(folder)).map_err(unreadable)? {
            let child = child.map_err(unreadable)?;
            match child.file_name().into_string() {
                Ok(name) => children.push((name, child)),
                Err(name) => {
                    let path = paths::child(folder, &name.to_string_lossy());
                    listing.skipped.push(Skipped::new(path, "its name is not valid Unicode"));
                }
            }
        }
        Ok(children)
    }

    /// The scope in which to take an entry, or none if it is left out.
    fn admit<'a>(
        &self,
        path: &str,
        is_folder: bool,
        scope: Scope<'a>,
        listing: &mut Listing,
    ) -> Option<Scope<'a>> {
        let name = paths::file_name(path);
        // Code may lie among the specs.
        let is_output = path == ".lore" || !is_folder && is_own_output(path);
        if VERSION_CONTROL.contains(&name) || is_output && !self.lists_output {
            return None;
        }
        let verdict = scope.rules.map_or(Verdict::Kept, |rules| rules.judge(path, is_folder));
        let is_ignored_by_git = verdict == Verdict::IgnoredByGit;
        let untracked_is = scope.untracked_is.or(is_ignored_by_git.then_some(Unseen::Ignored));
        let may_be_tracked = || scope.tracks(path) || scope.tracked.is_none() && !is_ignored_by_git;
        let (why, is_project) = if name == INSTALLED_PACKAGES && !scope.asks_for(path) {
            if verdict != Verdict::IgnoredByLore && scope.tracks(path) {
                let reason =
                    format!("it holds installed packages; `!/{path}/` in .loreignore includes it");
                listing.skipped.push(Skipped::new(paths::child(path, ""), reason));
            }
            (Unseen::Skipped, false)
        } else if self.filters.excludes(path, is_folder) {
            (Unseen::Filtered, untracked_is.is_none() || may_be_tracked())
        } else if verdict == Verdict::IgnoredByLore {
            (Unseen::Ignored, may_be_tracked())
        } else if let Some(why) = untracked_is.filter(|_| !scope.tracks(path)) {
            if is_folder && scope.untracked_is.is_none() {
                listing.skip_ignored_repositories(self.root, path);
            }
            (why, false)
        } else {
            return Some(Scope { untracked_is, ..scope });
        };
        listing.leave_out(path.to_owned(), is_folder, why, is_project);
        None
    }

    fn file(&self, path: String, entry: &DirEntry, listing: &mut Listing) {
        let is_included = self.filters.includes(&path, false);
        let stamp = match Language::of(&path) {
            Some(_) if !is_included => {
                return listing.leave_out(path, false, Unseen::Filtered, true);
            }
            Some(_) => match entry.metadata() {
                Ok(metadata) => Some(Stamp::of(&metadata)),
                Err(error) => {
                    return listing.skipped.push(Skipped::new(path, source::unreadable(&error)));
                }
            },
            None if is_included && source::may_be_program(&path) => {
                entry.metadata().ok().map(|metadata| Stamp::of(&metadata))
            }
            None => None,
        };
        listing.entries.push(Entry { path, stamp, is_included });
    }

    /// A link is never followed: its target is listed at its real path, or not at all.
    fn symlink(&self, path: String, entry: &DirEntry, listing: &mut Listing) {
        let Ok(target) = dunce::canonicalize(entry.path()) else {
            return listing.skipped.push(Skipped::new(path, "it is a link that leads nowhere"));
        };
        match target.strip_prefix(self.root) {
            Ok(inside) => {
                let parts: Vec<_> = inside.iter().map(|part| part.to_string_lossy()).collect();
                listing.symlinks.push((path, parts.join("/")));
            }
            Err(_) => listing.skipped.push(Skipped::new(path, "it is a link that leaves the root")),
        }
    }
}
