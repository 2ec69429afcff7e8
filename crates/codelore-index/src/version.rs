//! Tells whether what was read from a tree can be used again.
//!
//! A [`Survey`](crate::Survey) passes over what should wake no watcher, such as an ignored file or
//! a new `.git`. An answer can depend on those, so a version counts them.

use std::path::Path;
use std::time::SystemTime;

use crate::cache::digest;
use crate::source::Stamp;
use crate::{Error, FileMap, Filters, walk};

/// What the file system says of a tree. Take it before reading, so that a change during the reading
/// counts.
#[derive(Clone, Copy, Debug)]
pub struct TreeVersion {
    /// Each sum is absent while a file is so fresh that another write could leave it the same.
    index: Option<u64>,
    output: Option<u64>,
    paths: u64,
}

impl TreeVersion {
    /// `root` must be a real path.
    pub fn of(root: &Path, filters: &Filters) -> Result<TreeVersion, Error> {
        let now = SystemTime::now();
        let (tree, output) = rayon::join(|| walk::walk(root, filters), || output_sum(root, now));
        let tree = tree?;
        let stamps = tree.stamps(root);
        let left_out: Vec<_> = tree.left_out.iter().map(|left| (&left.path, left.why)).collect();
        let reasons: Vec<_> = tree.skipped.iter().map(|skipped| &skipped.reason).collect();
        let checkouts = tree.repositories.iter();
        let checkouts: Vec<_> = checkouts
            .map(|found| (&found.checkout.top, &found.checkout.git_folder, found.tracks_files))
            .collect();
        let mut unindexed: Vec<_> = tree.unindexed.iter().collect();
        unindexed.sort();
        let sight = (&filters.include, &filters.exclude, left_out, reasons, checkouts, unindexed);
        let is_settled = stamps.iter().flatten().all(|stamp| stamp.is_settled(now));
        Ok(TreeVersion {
            index: is_settled.then(|| digest((tree.sum(&stamps), sight))),
            output,
            paths: digest(tree.entries.iter().map(|entry| &entry.path).collect::<Vec<_>>()),
        })
    }

    /// Whether `map` has the files of this version. One that came and went leaves no other trace.
    pub fn lists(&self, map: &FileMap) -> bool {
        self.paths == digest(map.all_files().map(|(_, file)| &file.path).collect::<Vec<_>>())
    }

    /// Whether an index of the `earlier` version is one of this too.
    pub fn has_index_of(&self, earlier: &TreeVersion) -> bool {
        earlier.index.is_some() && earlier.index == self.index
    }

    /// Whether the wiki, the ingested documents and the specs are as they were.
    pub fn has_output_of(&self, earlier: &TreeVersion) -> bool {
        earlier.output.is_some() && earlier.output == self.output
    }
}

/// Pages are read whatever the filters and the ignore files say, so none of those applies here.
fn output_sum(root: &Path, now: SystemTime) -> Option<u64> {
    const NEVER_READ: [&str; 2] = [".lore/exports", ".lore/logs"];
    let own_root = root.to_owned();
    let entries = ignore::WalkBuilder::new(root)
        .standard_filters(false)
        .sort_by_file_name(Ord::cmp)
        .filter_entry(move |entry| {
            entry.path().strip_prefix(&own_root).is_ok_and(|path| {
                let top = path.iter().next().and_then(|top| top.to_str());
                top.is_some_and(walk::is_own_output)
                    && !NEVER_READ.iter().any(|folder| path == Path::new(folder))
            })
        })
        .build();
    let stamps = entries.skip(1).map(|entry| {
        let entry = entry.ok()?;
        let stamp = Stamp::of(&entry.metadata().ok()?);
        stamp.is_settled(now).then(|| (entry.into_path(), stamp))
    });
    stamps.collect::<Option<Vec<_>>>().map(digest)
}
