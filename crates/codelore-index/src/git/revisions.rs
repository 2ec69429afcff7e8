//! Which two states of the tree a diff is between.

use std::collections::BTreeMap;

use super::Error;
use super::changes::{FileChange, changes};
use super::program::Git;
use crate::{FileMap, source};

/// What differs between two states, of which the later is the files on disk unless a range is given.
pub struct Comparison {
    /// With the earlier content of each path.
    pub changes: Vec<FileChange>,
    /// What turns the files on disk into the later state.
    pub to_later: Vec<FileChange>,
    /// The commit of the earlier state, in the outermost repository.
    pub base: Option<String>,
}

/// How a commit is found in each outermost repository.
#[derive(Clone, Copy)]
pub(super) enum Base<'a> {
    Head,
    Exactly(&'a str),
    /// Where the second branched off from the first.
    Fork(&'a str, &'a str),
}

/// `revisions` is `REV` for all since `HEAD` branched off from it, or `A..B` or `A...B` as `git diff`
/// takes them. With none, the earlier state is `HEAD`.
pub fn compare(map: &FileMap, revisions: Option<&str>) -> Result<Comparison, Error> {
    fn or_head(name: &str) -> &str {
        if name.is_empty() { "HEAD" } else { name }
    }
    let (earlier, later) = match revisions.map(|text| (text, text.split_once(".."))) {
        None => (Base::Head, None),
        Some((since, None)) => (Base::Fork(since, "HEAD"), None),
        Some((_, Some((from, to)))) => match to.strip_prefix('.').map(or_head) {
            Some(to) => (Base::Fork(or_head(from), to), Some(to)),
            None => (Base::Exactly(or_head(from)), Some(or_head(to))),
        },
    };
    let (to_earlier, base) = changes(map, earlier)?;
    let Some(later) = later else {
        return Ok(Comparison { changes: to_earlier, to_later: Vec::new(), base });
    };
    let (to_later, _) = changes(map, Base::Exactly(later))?;
    let mut old: BTreeMap<String, _> = to_earlier.into_iter().map(|it| (it.path, it.old)).collect();
    for FileChange { path, old: later } in &to_later {
        let file = map.root.join(path);
        let on_disk = || match file.read_link() {
            Ok(target) => Some(target.into_os_string().into_encoded_bytes()),
            Err(_) => file.is_file().then(|| source::read_bytes(&file).unwrap_or_default()),
        };
        if old.entry(path.clone()).or_insert_with(on_disk) == later {
            old.remove(path);
        }
    }
    let changes = old.into_iter().map(|(path, old)| FileChange { path, old }).collect();
    Ok(Comparison { changes, to_later, base })
}

impl Base<'_> {
    /// None in a repository that has no commit yet.
    pub(super) fn commit(self, git: &Git<'_>) -> Result<Option<String>, Error> {
        let is_shallow =
            || git.answer(&["rev-parse", "--is-shallow-repository"]).as_deref() == Some("true");
        let lacking = |name: &str| {
            let (folder, revision) = (git.folder.clone(), name.to_owned());
            if is_shallow() {
                Error::Shallow { folder, revision }
            } else {
                Error::Revision { folder, revision }
            }
        };
        let named = |name| commit(git, name).ok_or_else(|| lacking(name));
        match self {
            Base::Head => Ok(commit(git, "HEAD")),
            Base::Exactly(name) => named(name).map(Some),
            Base::Fork(name, branch) => {
                let (tip, branch) = (
                    named(name)?,
                    if branch == "HEAD" { branch.to_owned() } else { named(branch)? },
                );
                match git.answer(&["merge-base", &tip, &branch]) {
                    None if is_shallow() => Err(lacking(name)),
                    // Histories that never met differ in all that their tips differ in.
                    fork => Ok(fork.or(Some(tip))),
                }
            }
        }
    }
}

pub(super) fn commit(git: &Git<'_>, name: &str) -> Option<String> {
    let id =
        git.answer(&["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")]);
    id.filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit()))
}
