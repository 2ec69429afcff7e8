//! Which files earlier commits changed.

use rustc_hash::FxHashSet;

use super::Checkout;
use super::program::Git;
use crate::FileMap;

/// Older habits say little of today's, and each commit costs a comparison of two trees.
const MOST_COMMITS: &str = "--max-count=1000";

/// For each recent commit up to `last` that is no merge, the paths below the root that it changed.
/// A history that git lacks or cannot read has none.
pub fn recent_commits(map: &FileMap, last: &str) -> Vec<Vec<String>> {
    let read = || {
        let checkout = Checkout::around(&map.root)?;
        let git = Git::open(&map.root, &checkout).ok()?;
        // Unlike `log`, these two have no setting that runs a program.
        let ids = git.answer(&["rev-list", "--no-merges", MOST_COMMITS, last, "--"])? + "\n";
        let options =
            ["diff-tree", "--stdin", "-r", "-z", "--name-only", "--no-renames", "--relative"];
        let fields = git.fields_for(&options, ids.as_bytes()).ok()?;
        let ids: FxHashSet<&str> = ids.lines().collect();
        Some(fields.split(|field| ids.contains(field.as_str())).map(<[String]>::to_vec).collect())
    };
    read().unwrap_or_default()
}
