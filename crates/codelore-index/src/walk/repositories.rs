//! What the walk does where it meets a git repository, or the place of one.

use std::fs;
use std::path::{Path, PathBuf};

use codelore_lang::{Language, paths};

use super::{Listing, Skipped};
use crate::git::{Checkout, Tracked};

pub(super) const WORKTREE: &str =
    "it is a git worktree, a second copy of a repository; `-C` maps it by itself";

/// A checkout that the walk has entered.
#[derive(Clone)]
pub(crate) struct Repository {
    /// Empty for the one around the root.
    pub(crate) folder: String,
    pub(crate) checkout: Checkout,
    pub(crate) tracks_files: bool,
}

impl Listing {
    /// Takes note of a checkout, and gives what it tracks if that is anything.
    pub(super) fn enter(
        &mut self,
        root: &Path,
        folder: &str,
        checkout: &Checkout,
    ) -> Option<Tracked> {
        let mut tracked = Tracked::read(checkout, root).unwrap_or_else(|cause| {
            let reason = format!("it cannot be read, so what git tracks is not known: {cause}");
            self.skipped.push(Skipped::new(paths::child(folder, ".git/index"), reason));
            self.unindexed.push(paths::child(folder, ""));
            Tracked::default()
        });
        self.sparse.append(&mut tracked.sparse);
        self.submodules.append(&mut tracked.submodules);
        let tracks_files = !tracked.is_empty();
        let (folder, checkout) = (folder.to_owned(), checkout.clone());
        self.repositories.push(Repository { folder, checkout, tracks_files });
        tracks_files.then_some(tracked)
    }

    /// Of the worktrees in a plain folder, the first of each repository that was not met otherwise.
    pub(super) fn lone_worktrees(&mut self, root: &Path) -> Vec<String> {
        let met = self.repositories.iter().filter(|repository| repository.tracks_files);
        let mut met: Vec<&PathBuf> = met.map(|it| &it.checkout.common_folder).collect();
        let mut lone = Vec::new();
        self.worktrees.sort();
        for (folder, common_folder) in &self.worktrees {
            if !met.contains(&common_folder) && !self.has_stripped_clone(root, common_folder) {
                met.push(common_folder);
                lone.push(folder.clone());
            }
        }
        lone
    }

    /// Whether a repository's own files are here without its `.git`, as in a copy or an image.
    fn has_stripped_clone(&self, root: &Path, common_folder: &Path) -> bool {
        let is_stripped = common_folder.ends_with(".git") && !common_folder.exists();
        let top = common_folder.parent().and_then(|top| dunce::canonicalize(top).ok());
        top.filter(|top| is_stripped && top.starts_with(root)).is_some_and(|top| {
            let mut sources =
                self.entries.iter().filter(|entry| Language::of(&entry.path).is_some());
            sources.any(|entry| root.join(&entry.path).starts_with(&top))
        })
    }

    /// Lists the repositories at or directly below a folder that git ignores.
    pub(super) fn skip_ignored_repositories(&mut self, root: &Path, folder: &str) {
        let mut skip = |path: &str| {
            let checkout = Checkout::at(&root.join(path))?;
            let reason = match checkout.is_linked_worktree() {
                true => WORKTREE.to_owned(),
                false => format!(
                    "it is a git repository that is ignored; `!/{folder}/` in .loreignore includes it"
                ),
            };
            self.skipped.push(Skipped::new(paths::child(path, ""), reason));
            Some(())
        };
        // Clones are gathered near the top, and a tree has thousands of ignored folders further down.
        let is_near_top = folder.matches('/').count() < 2 && !folder.ends_with("__pycache__");
        if skip(folder).is_none() && is_near_top {
            let children = fs::read_dir(root.join(folder)).into_iter().flatten().flatten();
            let children: Vec<_> = children.take(MOST_CLONES + 1).collect();
            for child in children.iter().filter(|_| children.len() <= MOST_CLONES) {
                if child.file_type().is_ok_and(|kind| kind.is_dir()) {
                    skip(&paths::child(folder, &child.file_name().to_string_lossy()));
                }
            }
        }
    }
}

/// An ignored folder with more entries than this holds data, and is not searched for clones.
const MOST_CLONES: usize = 200;

/// Whether the folder of a submodule lacks its files. Git leaves ignored files behind when it
/// empties one, and file managers add hidden ones.
pub(super) fn is_hollow(folder: &Path) -> bool {
    let is_clone = folder.join(".git").exists();
    let is_litter = |name: &str| match is_clone {
        true => name == ".git",
        false => name.starts_with('.') || matches!(name, "__pycache__" | "node_modules" | "target"),
    };
    let mut children = fs::read_dir(folder).into_iter().flatten().flatten();
    !folder.is_file() && children.all(|child| is_litter(&child.file_name().to_string_lossy()))
}
