//! What the collector hands to the resolver besides the common facts.

use codelore_facts::{ImportIndex, Kept};
use serde::{Deserialize, Serialize};

use super::manifest::Manifest;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Details {
    /// A `Term::Keyword` for each name that the module has once it has run, sorted by spelling.
    pub(super) globals: Vec<Kept>,
    /// Whether the file's exports, which are sorted by spelling, are the whole of `__all__`.
    pub(super) lists_all_exports: bool,
    pub(super) star_imports: Vec<ImportIndex>,
    /// Whether it imports a top-level name that is also its own, as a wrapper `yaml.py` does.
    pub(super) imports_namesake: bool,
    pub(super) has_main_guard: bool,
    /// Whether it is a package that takes in its namesakes under other roots.
    pub(super) extends_path: bool,
    /// The folders that it adds to `sys.path`, relative to its own.
    pub(super) added_roots: Vec<String>,
    /// What it passes to `setup()`, if it is a `setup.py`.
    pub(super) setup: Option<Box<Manifest>>,
}
