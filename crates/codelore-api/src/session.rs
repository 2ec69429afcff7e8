//! The handle on one repository, and its settings.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use codelore_index::Filters;
use codelore_pages::Wiki;

use crate::error::{self, Error};
use crate::models::ModelChoice;
use crate::snapshot::Keeper;

/// One repository. It is cheap to make and to clone, and can be shared by threads.
#[derive(Clone)]
pub struct Codelore {
    root: PathBuf,
    include: Option<Vec<String>>,
    exclude: Option<Vec<String>>,
    pub(crate) cache_folder: Option<PathBuf>,
    pub(crate) model: ModelChoice,
    pub(crate) observer: Arc<dyn Fn(Event<'_>) + Send + Sync>,
    pub(crate) keeper: Option<Arc<Keeper>>,
}

/// What happens while an operation runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A stage of the work has begun or advanced.
    Progress {
        /// What is being done, such as `parsing`.
        stage: &'a str,
        /// How many of the stage's steps are done.
        done: usize,
        /// How many steps it has, or 0 if that is not known.
        total: usize,
    },
    /// Something that the user should know, although the operation goes on.
    Warning(&'a str),
    /// A remark about the run, such as its id, its log and what it spent.
    Note(&'a str),
    /// The next piece of an answer that is being written.
    Text(&'a str),
}

impl Codelore {
    /// Whether patterns were given in place of those that the wiki stores.
    pub(crate) fn has_own_filters(&self) -> bool {
        self.include.is_some() || self.exclude.is_some()
    }

    /// The repository whose root is exactly `root`.
    pub fn open(root: impl AsRef<Path>) -> Result<Codelore, Error> {
        let root = root.as_ref();
        let real = dunce::canonicalize(root).and_then(|real| real.read_dir().map(|_| real));
        let failed =
            |cause| error::from_index(codelore_index::Error::Root { path: root.into(), cause });
        Ok(Codelore {
            root: real.map_err(failed)?,
            include: None,
            exclude: None,
            cache_folder: codelore_index::default_cache_folder(),
            model: ModelChoice::default(),
            observer: Arc::new(|_| {}),
            keeper: None,
        })
    }

    /// The repository around `folder`: the nearest folder, going up, that holds `.lore/` or
    /// `.git`, or else `folder` itself.
    pub fn discover(folder: impl AsRef<Path>) -> Result<Codelore, Error> {
        let start = Codelore::open(folder)?;
        let is_root =
            |folder: &&Path| folder.join(".lore").is_dir() || folder.join(".git").exists();
        Codelore::open(start.root.ancestors().find(is_root).unwrap_or(&start.root))
    }

    /// The root, as an absolute path.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The way from the top of git's checkout down to the root, with a last `/` unless it is empty.
    pub fn path_in_checkout(&self) -> String {
        codelore_index::git::path_in_checkout(&self.root)
    }

    /// Indexes only files that match one of these `.gitignore` patterns, in place of those that
    /// the last build remembered. No patterns means all files.
    pub fn include(self, patterns: Vec<String>) -> Codelore {
        Codelore { include: Some(patterns), ..self }
    }

    /// Leaves out files that match one of these `.gitignore` patterns, in place of those that the
    /// last build remembered.
    pub fn exclude(self, patterns: Vec<String>) -> Codelore {
        Codelore { exclude: Some(patterns), ..self }
    }

    /// Keeps the index in this folder, or nowhere. The default is `CODELORE_CACHE_DIR`, or else a
    /// folder in the user's cache.
    pub fn cache_folder(self, folder: Option<PathBuf>) -> Codelore {
        Codelore { cache_folder: folder, ..self }
    }

    /// Calls `observer` with progress and warnings, from any thread.
    pub fn observe(self, observer: impl Fn(Event<'_>) + Send + Sync + 'static) -> Codelore {
        Codelore { observer: Arc::new(observer), ..self }
    }

    pub(crate) fn wiki(&self) -> Wiki {
        Wiki::at(&self.root)
    }

    pub(crate) fn filters(&self) -> Result<Filters, Error> {
        let remembered = self.wiki().filters().map_err(error::from_wiki)?;
        Ok(Filters {
            include: self.include.clone().unwrap_or(remembered.include),
            exclude: self.exclude.clone().unwrap_or(remembered.exclude),
        })
    }

    pub(crate) fn begin(&self, stage: &str) {
        (self.observer)(Event::Progress { stage, done: 0, total: 0 });
    }

    pub(crate) fn warn(&self, warning: &str) {
        (self.observer)(Event::Warning(warning));
    }
}
