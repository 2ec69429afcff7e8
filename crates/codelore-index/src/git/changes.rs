//! Asks git what changed, in each repository of the tree.

use std::fs;
use std::path::Path;

use codelore_lang::paths;
use codelore_text::decode;

use super::program::Git;
use super::revisions::{Base, commit};
use super::{Checkout, Error, Tracked};
use crate::{FileMap, Unseen, walk};

/// A path whose content differs from what it was.
pub struct FileChange {
    /// It ends in `/` for a submodule whose files cannot be compared.
    pub path: String,
    /// None if the file is new, and empty if it is not checked out.
    pub(crate) old: Option<Vec<u8>>,
}

impl FileChange {
    /// None if the file is new, and empty if it was no text or is not checked out.
    pub fn old_text(&self) -> Option<String> {
        self.old.clone().map(|bytes| decode(bytes).unwrap_or_default())
    }
}

/// The files below the root that differ from a commit, sorted by path. Staged, unstaged and
/// untracked changes all count, and so do those in submodules and other repositories of the map.
/// Beside them stands that commit, in the repository around the root.
pub(super) fn changes(
    map: &FileMap,
    wanted: Base<'_>,
) -> Result<(Vec<FileChange>, Option<String>), Error> {
    let mut outermost = None;
    let mut search = Search { map, visited: Vec::new(), changes: Vec::new() };
    for walk::Repository { folder, checkout, tracks_files } in &map.repositories {
        if search.visited.contains(folder) {
            continue;
        }
        let git = Git::open(&map.root.join(folder), checkout)?;
        if !tracks_files && watches_nothing(&git) {
            continue;
        }
        // A revision of the outer repository means nothing in a clone that merely lies inside it.
        let is_outermost =
            !search.visited.iter().any(|outer| paths::below(outer, folder).is_some());
        let base = if is_outermost { wanted } else { Base::Head }.commit(&git)?;
        search.repository(&git, folder, checkout, base.as_deref())?;
        outermost = outermost.or(base.filter(|_| folder.is_empty()));
    }
    if search.visited.is_empty() {
        return Err(Error::NoRepository { folder: map.root.clone() });
    }
    let mut changes = search.changes;
    // A file that was only taken out of git's index is listed as both, and keeps its old text.
    changes.sort_by(|a, b| (&a.0, a.1.is_none()).cmp(&(&b.0, b.1.is_none())));
    changes.dedup_by(|later, kept| later.0 == kept.0);
    changes.retain(|(path, old)| old.as_ref().is_none_or(|old| !holds(&map.root.join(path), old)));
    Ok((changes.into_iter().map(|(path, old)| FileChange { path, old }).collect(), outermost))
}

const ABSENT: &str = "000000";
const SUBMODULE: &str = "160000";

struct Search<'a> {
    map: &'a FileMap,
    visited: Vec<String>,
    /// Each path that may differ, with its earlier bytes.
    changes: Vec<(String, Option<Vec<u8>>)>,
}

/// A line of `git diff-index`.
struct Difference {
    path: String,
    old_mode: String,
    new_mode: String,
    old_id: String,
}

impl Search<'_> {
    /// With no `base`, everything is new.
    fn repository(
        &mut self,
        git: &Git<'_>,
        folder: &str,
        checkout: &Checkout,
        base: Option<&str>,
    ) -> Result<(), Error> {
        self.visited.push(folder.to_owned());
        let differences = match base {
            Some(base) => self.tracked_files(git, folder, base).map_err(|error| {
                let promisors = r"^(remote\..*\.promisor|extensions\.partialclone)$";
                match git.answer(&["config", "--get-regexp", promisors]) {
                    Some(_) => {
                        Error::Partial { folder: git.folder.clone(), commit: base.to_owned() }
                    }
                    None => error,
                }
            })?,
            None => Vec::new(),
        };
        let root = &self.map.root;
        let submodules = Tracked::read(checkout, root)
            .map_err(|cause| Error::Failed { folder: git.folder.clone(), cause })?
            .submodules;
        let cached = base.is_none().then_some("--cached");
        let listing =
            ["ls-files", "-z", "--others", "--exclude-standard"].into_iter().chain(cached);
        let new = git.fields(&listing.collect::<Vec<_>>())?;
        let new = new.iter().map(|path| paths::child(folder, path));
        // Git lists a repository as its folder.
        let new = new.filter(|path| !path.ends_with('/') && !submodules.contains(path));
        self.changes.extend(new.filter(|path| is_project(self.map, path)).map(|path| (path, None)));

        for path in &submodules {
            let difference = differences.iter().find(|difference| difference.path == *path);
            let old = difference.filter(|it| it.old_mode == SUBMODULE).map(|it| it.old_id.as_str());
            let is_new = base.is_none() || difference.is_some() && old.is_none();
            // A link in its place is not followed.
            let inside = root.join(path);
            let is_real = dunce::canonicalize(&inside).is_ok_and(|real| real == inside);
            match Checkout::at(&inside).filter(|_| is_real && path != folder) {
                Some(checkout) if checkout.is_linked_worktree() => {}
                Some(checkout) => {
                    self.submodule(path, &checkout, old.or((!is_new).then_some("HEAD")))?
                }
                None if is_new || old.is_some() => {
                    self.changes.push((paths::child(path, ""), old.map(|_| Vec::new())))
                }
                None => {}
            }
        }
        let removed =
            differences.iter().filter(|it| it.old_mode == SUBMODULE && it.new_mode != SUBMODULE);
        self.changes.extend(removed.map(|it| (paths::child(&it.path, ""), Some(Vec::new()))));
        Ok(())
    }

    fn submodule(
        &mut self,
        folder: &str,
        checkout: &Checkout,
        old: Option<&str>,
    ) -> Result<(), Error> {
        let git = Git::open(&checkout.top, checkout)?;
        let lacking = |old: &str| Error::SubmoduleCommit {
            folder: git.folder.clone(),
            commit: old.to_owned(),
        };
        let base = old.map(|old| commit(&git, old).ok_or_else(|| lacking(old))).transpose()?;
        self.repository(&git, folder, checkout, base.as_deref())
    }

    /// Takes the files that differ from `base`, and gives back the differences of submodules.
    fn tracked_files(
        &mut self,
        git: &Git<'_>,
        folder: &str,
        base: &str,
    ) -> Result<Vec<Difference>, Error> {
        // To tell whether a submodule is dirty, git would run there with its filters on.
        let options = ["-z", "--raw", "--relative", "--no-renames", "--ignore-submodules=dirty"];
        let fields = git.fields(&[&["diff-index"], &options[..], &[base, "--"]].concat())?;
        let (mut submodules, mut old_files) = (Vec::new(), Vec::new());
        for [entry, path] in fields.as_chunks::<2>().0 {
            let mut parts = entry.trim_start_matches(':').split(' ');
            let [old_mode, new_mode, old_id] = [(); 3].map(|()| parts.next().unwrap_or_default());
            let path = paths::child(folder, path);
            if old_mode == SUBMODULE || new_mode == SUBMODULE {
                let [old_mode, new_mode, old_id] = [old_mode, new_mode, old_id].map(str::to_owned);
                submodules.push(Difference { path: path.clone(), old_mode, new_mode, old_id });
            }
            match old_mode {
                _ if walk::is_own_output(&path) => {}
                ABSENT if new_mode != SUBMODULE => self.changes.push((path, None)),
                ABSENT | SUBMODULE => {}
                // There is nothing to compare it with, and a partial clone would not have it.
                _ if self.map.out_of_sight(&path) == Some(Unseen::NotCheckedOut) => {
                    self.changes.push((path, Some(Vec::new())))
                }
                _ => old_files.push((path, old_id)),
            }
        }
        let blobs = git.blobs(old_files.iter().map(|&(_, id)| id))?;
        self.changes
            .extend(old_files.into_iter().zip(blobs).map(|((path, _), old)| (path, Some(old))));
        Ok(submodules)
    }
}

/// Whether the folder is one that its repository ignores, or only holds a bare one.
fn watches_nothing(git: &Git<'_>) -> bool {
    let is_below_top =
        git.answer(&["rev-parse", "--show-prefix"]).is_some_and(|path| !path.is_empty());
    is_below_top && git.answer(&["check-ignore", "."]).is_some()
        || git.answer(&["rev-parse", "--is-bare-repository"]).as_deref() == Some("true")
}

/// Whether an untracked file is someone's work, and not our output or part of a folder such as a
/// virtual environment.
fn is_project(map: &FileMap, path: &str) -> bool {
    let is_in_skipped_folder =
        map.out_of_sight(path) == Some(Unseen::Skipped) && !map.is_skipped(path);
    !walk::is_own_output(path) && !is_in_skipped_folder
}

/// Whether a file still has its old content. Git lists one that was only touched, too.
fn holds(file: &Path, old: &[u8]) -> bool {
    match file.symlink_metadata() {
        Ok(metadata) if metadata.is_symlink() => {
            fs::read_link(file).is_ok_and(|target| target.as_os_str().as_encoded_bytes() == old)
        }
        // Checking out may have turned each line end into two bytes.
        Ok(metadata) if metadata.is_file() && metadata.len() <= 2 * old.len() as u64 => {
            fs::read(file).is_ok_and(|new| {
                new == old || decode(new).is_some_and(|new| Some(new) == decode(old.to_vec()))
            })
        }
        _ => false,
    }
}
