//! A quick look at the whole tree, which tells whether anything in it has changed.

use std::path::Path;

use rayon::prelude::*;

use crate::cache::digest;
use crate::source::Stamp;
use crate::walk::{Listing, Repository};
use crate::{Error, Filters, walk};

/// What the file system says of a tree, without a file having been read.
#[derive(Clone, Debug)]
pub struct Survey {
    /// Changes with any file that is indexed, and with what is out of sight.
    pub files: u64,
    /// Changes with any page of the wiki or the specs.
    pub pages: u64,
    /// The folders in which a change can matter: from the root, or absolute for git's own.
    pub folders: Vec<String>,
}

impl Survey {
    /// `root` must be a real path.
    pub fn of(root: &Path, filters: &Filters) -> Result<Survey, Error> {
        let (tree, output) = (walk::walk(root, filters)?, walk::output(root, filters)?);
        let sum = |listing: &Listing| listing.sum(&listing.stamps(root));
        let (files, pages) = (sum(&tree), sum(&output));
        let mut folders = [tree.folders, output.folders].concat();
        for Repository { checkout, .. } in &tree.repositories {
            // `git add --force` changes the listing, and nothing but git's index.
            let rules = checkout.common_folder.join("info");
            let above = root.ancestors().skip(1).filter(|outer| outer.starts_with(&checkout.top));
            let others = above.chain([&*checkout.git_folder, &rules]).filter(|it| it.is_dir());
            folders.extend(others.filter_map(Path::to_str).map(str::to_owned));
        }
        Ok(Survey { files, pages, folders })
    }
}

impl Listing {
    /// One for each entry.
    pub(crate) fn stamps(&self, root: &Path) -> Vec<Option<Stamp>> {
        let stamp = |entry: &walk::Entry| match entry.stamp {
            Some(stamp) => Some(stamp),
            None => root.join(&entry.path).metadata().ok().map(|metadata| Stamp::of(&metadata)),
        };
        self.entries.par_iter().map(stamp).collect()
    }

    pub(crate) fn sum(&self, stamps: &[Option<Stamp>]) -> u64 {
        let paths: Vec<&str> = self.entries.iter().map(|entry| &*entry.path).collect();
        let skipped: Vec<&str> = self.skipped.iter().map(|skipped| &*skipped.path).collect();
        let hidden = self.left_out.iter().filter(|left| left.is_project_code);
        let hidden: Vec<&str> = hidden.map(|left| &*left.path).collect();
        let unseen = (skipped, hidden, &self.sparse, &self.submodules);
        digest((paths, stamps, &self.symlinks, unseen))
    }
}
