//! Links to files on the forge that a repository is pushed to.

mod remote;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use codelore_text::decode;

use self::remote::Remote;
use crate::Repo;
use crate::git::{self, program::Git};

/// Well within every system's limit on the length of a command.
const BLOBS_IN_A_COMMAND: usize = 100;

/// Permanent links into the repository around a root, and into those below it.
pub struct Permalinks {
    /// By their folders, with a final `/`. One whose forge is not known still hides the one above.
    checkouts: BTreeMap<String, Option<Checkout>>,
    /// By path, whether each line is the same in the commit.
    same_lines: BTreeMap<String, Vec<bool>>,
}

struct Checkout {
    remote: Remote,
    commit: String,
    /// From the repository's top down to the folder, if that is a root inside it.
    prefix: String,
    /// The commit's files below the folder, each with its id and its size.
    blobs: BTreeMap<String, String>,
}

impl Permalinks {
    /// Only links into the files of `cited` can have lines.
    pub fn new(repo: &Repo, cited: &BTreeSet<&str>) -> Permalinks {
        let root = repo.root();
        let folders: BTreeSet<&str> =
            repo.files().flat_map(|(_, file)| above(&file.path)).collect();
        let tops = folders
            .into_iter()
            .filter(|top| top.is_empty() || root.join(top).join(".git").exists());
        let checkouts = tops.map(|top| (top.to_owned(), Checkout::open(&root.join(top))));
        let mut links = Permalinks { checkouts: checkouts.collect(), same_lines: BTreeMap::new() };
        let mut wanted: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        for &path in cited {
            let Some((top, checkout)) = links.checkout_of(path) else { continue };
            let blob = checkout.blobs.get(&path[top.len()..]);
            wanted.entry(top).or_default().extend(blob.cloned().map(|blob| (path, blob)));
        }
        for (top, files) in wanted {
            for files in files.chunks(BLOBS_IN_A_COMMAND) {
                links.same_lines.extend(compare(repo, &root.join(top), files).unwrap_or_default());
            }
        }
        links
    }

    /// The link to a file, or to a folder with a final `/`, if the commit has it. It has `lines`
    /// only if they read the same there.
    pub fn to(&self, path: &str, lines: Option<[u32; 2]>) -> Option<String> {
        let (top, Checkout { remote, commit, prefix, blobs }) = self.checkout_of(path)?;
        let inner = &path[top.len()..];
        let next = blobs.range(inner.to_owned()..).next()?.0;
        let is_folder = inner.is_empty() || inner.ends_with('/');
        let are_true = |&[first, last]: &[u32; 2]| {
            let range = (first as usize).saturating_sub(1)..last as usize;
            let same = self.same_lines.get(path).and_then(|same| same.get(range));
            same.is_some_and(|same| !same.is_empty() && !same.contains(&false))
        };
        (next == inner || is_folder && next.starts_with(inner))
            .then(|| remote.link(commit, &format!("{prefix}{inner}"), lines.filter(are_true)))
    }

    fn checkout_of<'a>(&self, path: &'a str) -> Option<(&'a str, &Checkout)> {
        let top = above(path).find(|folder| self.checkouts.contains_key(*folder))?;
        Some((top, self.checkouts.get(top)?.as_ref()?))
    }
}

impl Checkout {
    fn open(folder: &Path) -> Option<Checkout> {
        let place = git::Checkout::around(folder)?;
        let git = Git::open(folder, &place).ok()?;
        let text = |arguments: &[&str]| git.answer(arguments);
        let setting = |key: String| text(&["config", "--get", &key]);
        let branch = text(&["symbolic-ref", "--short", "HEAD"]);
        let tracked = branch.and_then(|branch| setting(format!("branch.{branch}.remote")));
        let all = text(&["remote"])?;
        let mut names = tracked.as_deref().into_iter().chain(["origin"]).chain(all.lines());
        let (name, remote) = names.find_map(|name| {
            // `insteadOf` may lead from a forge to a mirror, or from a short name to a forge.
            let written = Remote::parse(&setting(format!("remote.{name}.url"))?);
            let expanded = || Remote::parse(&text(&["remote", "get-url", "--", name])?);
            Some((name, written.or_else(expanded)?))
        })?;
        // A commit that is not pushed has no page, so the link goes to its newest ancestor that is.
        // Where no branch of the remote is known, as in some CI checkouts, there is none to find.
        let unpushed =
            text(&["rev-list", "--boundary", "HEAD", "--not", &format!("--remotes={name}"), "--"])?;
        let pushed: Vec<&str> =
            unpushed.lines().filter_map(|line| line.strip_prefix('-')).collect();
        let commit = match pushed.is_empty() {
            true => text(&["rev-parse", "--verify", "HEAD"])?,
            false => text(&[&["rev-list", "-1"], &pushed[..], &["--"]].concat())?,
        };
        let listing = text(&["ls-tree", "-r", "-z", &commit])?;
        let blobs = listing.split('\0').filter_map(|entry| {
            let (fields, path) = entry.split_once('\t')?;
            let [_, "blob", id] = fields.split(' ').collect::<Vec<_>>()[..] else { return None };
            Some((path.to_owned(), id.to_owned()))
        });
        let prefix = text(&["rev-parse", "--show-prefix"])?;
        Some(Checkout { remote, commit, prefix, blobs: blobs.collect() })
    }
}

/// For each file, which lines of its blob are as on the disk. Git's own comparison would run
/// filters, and would believe a file that is marked as unchanged.
fn compare(
    repo: &Repo,
    folder: &Path,
    files: &[(&str, String)],
) -> Option<Vec<(String, Vec<bool>)>> {
    let place = git::Checkout::around(folder)?;
    let blobs =
        Git::open(folder, &place).ok()?.blobs(files.iter().map(|(_, id)| id.as_str())).ok()?;
    let compared = files.iter().zip(blobs).filter_map(|((path, _), blob)| {
        let (old, now) =
            (decode(blob).unwrap_or_default(), repo.stored_text(repo.file_at(path)?).ok()??);
        Some((
            (*path).to_owned(),
            old.lines().zip(now.lines()).map(|(old, now)| old == now).collect(),
        ))
    });
    Some(compared.collect())
}

/// The folders that hold `path`, the nearest first. A folder holds itself.
fn above(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[..=at]).chain([""])
}
