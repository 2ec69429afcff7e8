//! Whether git is in the middle of rewriting the tree.

use std::fmt;
use std::path::{Path, PathBuf};

use super::{Checkout, declared_submodules};

/// Something that git has begun and not finished.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operation {
    doing: &'static str,
    /// The file by which git says so. A git that was killed leaves it behind.
    pub sign: PathBuf,
}

/// A rebase also writes the signs that follow its own.
const SIGNS: &[(&str, &str)] = &[
    ("rebase-merge", "rebasing"),
    ("rebase-apply/applying", "applying patches"),
    ("rebase-apply", "rebasing"),
    ("MERGE_HEAD", "merging"),
    ("CHERRY_PICK_HEAD", "cherry-picking"),
    ("REVERT_HEAD", "reverting"),
    ("sequencer", "cherry-picking or reverting"),
    ("index.lock", "switching or updating files"),
];

/// What git is doing in the checkout around `root`, in one of its submodules, or in a repository
/// directly inside a `root` that is a plain folder.
pub fn operation_in_progress(root: &Path) -> Option<Operation> {
    let root = dunce::canonicalize(root).ok()?;
    let mut checkouts: Vec<Checkout> = match Checkout::around(&root) {
        Some(checkout) => vec![checkout],
        None => {
            let children = root.read_dir().ok()?.flatten();
            children.filter_map(|child| Checkout::at(&child.path())).collect()
        }
    };
    while let Some(checkout) = checkouts.pop() {
        for &(sign, doing) in SIGNS {
            let sign = checkout.git_folder.join(sign);
            if sign.exists() {
                return Some(Operation { doing, sign });
            }
        }
        let declared = declared_submodules(&checkout.top, "").into_iter();
        // A folder that is its own real path is no link, and so cannot lead in a circle.
        let folders = declared.map(|path| checkout.top.join(path)).filter(|folder| {
            folder.starts_with(&root)
                && dunce::canonicalize(folder).is_ok_and(|real| real == *folder)
        });
        checkouts.extend(folders.filter_map(|folder| Checkout::at(&folder)));
    }
    None
}

impl fmt::Display for Operation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "git is {}", self.doing)
    }
}
