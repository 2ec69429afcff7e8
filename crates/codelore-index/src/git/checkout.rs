//! Finds the folders in which git keeps what it knows of a work tree.

use std::path::{Path, PathBuf};

use crate::source;

/// A work tree of git: a clone, a submodule or a linked worktree.
#[derive(Clone, Debug)]
pub(crate) struct Checkout {
    pub(crate) top: PathBuf,
    /// Holds its index and its `HEAD`.
    pub(crate) git_folder: PathBuf,
    /// Holds what the worktrees of one repository share.
    pub(crate) common_folder: PathBuf,
}

impl Checkout {
    /// The one that `folder`, a real path, lies in.
    ///
    /// The disk wins over `GIT_DIR`, which a hook inherits for whichever repository ran it.
    pub(crate) fn around(folder: &Path) -> Option<Checkout> {
        folder.ancestors().find_map(Checkout::at).or_else(|| {
            let named = |variable| dunce::canonicalize(std::env::var_os(variable)?).ok();
            let top = named("GIT_WORK_TREE").filter(|top| folder.starts_with(top))?;
            Some(Checkout::new(&top, named("GIT_DIR")?))
        })
    }

    /// The one whose top is `folder`.
    pub(crate) fn at(folder: &Path) -> Option<Checkout> {
        let entry = folder.join(".git");
        let git_folder = match entry.is_dir() {
            true => entry.join("HEAD").exists().then_some(entry)?,
            false => folder.join(source::read_text(&entry)?.strip_prefix("gitdir:")?.trim()),
        };
        Some(Checkout::new(folder, real(git_folder)))
    }

    fn new(top: &Path, git_folder: PathBuf) -> Checkout {
        let common_folder = match source::read_text(&git_folder.join("commondir")) {
            Some(path) => real(git_folder.join(path.trim())),
            // A worktree whose repository was moved, or lies outside this container.
            None if !git_folder.exists() => {
                let outer = git_folder.parent().filter(|outer| outer.ends_with("worktrees"));
                outer.and_then(Path::parent).unwrap_or(&git_folder).to_owned()
            }
            None => git_folder.clone(),
        };
        Checkout { top: top.to_owned(), git_folder, common_folder }
    }

    /// Whether `git worktree add` made it.
    pub(crate) fn is_linked_worktree(&self) -> bool {
        self.git_folder != self.common_folder
    }
}

/// The way from the top of the checkout around `root` down to it, with a last `/` unless it is empty.
pub fn path_in_checkout(root: &Path) -> String {
    let top = Checkout::around(root).map(|checkout| checkout.top);
    let below = top.and_then(|top| root.strip_prefix(top).ok()).into_iter().flatten();
    below.map(|part| format!("{}/", part.to_string_lossy())).collect()
}

fn real(path: PathBuf) -> PathBuf {
    dunce::canonicalize(&path).unwrap_or(path)
}
