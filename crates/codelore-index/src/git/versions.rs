//! The earlier texts of files.

use std::path::Path;

use codelore_text::decode;

use super::program::Git;
use super::{Checkout, Error};

/// Every text that a file with this name has had below `folder`, in the commits up to `HEAD`.
pub fn versions(folder: &Path, name: &str) -> Result<Vec<String>, Error> {
    let absent = || Error::NoRepository { folder: folder.to_owned() };
    let checkout = Checkout::around(folder).ok_or_else(absent)?;
    let git = Git::open(folder, &checkout)?;
    // Unlike `log`, this has no setting that runs a program.
    let objects = git.answer(&["rev-list", "--objects", "HEAD", "--", "."]);
    let objects = objects.unwrap_or_default();
    let named = objects.lines().filter(|line| line.ends_with(&format!("/{name}")));
    let blobs = git.blobs(named.filter_map(|line| line.split(' ').next()))?;
    Ok(blobs.into_iter().filter_map(decode).collect())
}

/// The texts that a file had in the last commits that changed it, the newest first. There are none
/// outside of git.
pub fn recent_versions(root: &Path, path: &str) -> Vec<String> {
    let read = || {
        let checkout = Checkout::around(root)?;
        let git = Git::open(root, &checkout).ok()?;
        let literal = format!(":(literal){path}");
        let commits = git.answer(&["rev-list", "--max-count=12", "HEAD", "--", &literal])?;
        let names = commits.lines().filter_map(|it| {
            git.answer(&["rev-parse", "--verify", "--quiet", &format!("{it}:./{path}")])
        });
        let names: Vec<String> = names.collect();
        git.blobs(names.iter().map(String::as_str)).ok()
    };
    read().into_iter().flatten().filter_map(decode).collect()
}
