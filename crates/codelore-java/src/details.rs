//! What the Java resolver needs to know of a file beyond its facts.

use codelore_facts::{DefinitionIndex, Name};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Details {
    /// Sorted. Their visibility does not tell them from members with package access.
    pub(super) protected: Vec<DefinitionIndex>,
    /// Sorted. They hide the methods of a base, and override none.
    pub(super) static_methods: Vec<DefinitionIndex>,
    /// One for each import.
    pub(super) import_kinds: Vec<ImportKind>,
    /// The name in a `module-info.java`.
    pub(super) module: Option<Name>,
    pub(super) exported_packages: Vec<Name>,
    pub(super) main_methods: Vec<DefinitionIndex>,
    pub(super) is_spring_application: bool,
}

impl Details {
    pub(super) fn is_static(&self, method: DefinitionIndex) -> bool {
        self.static_methods.binary_search(&method).is_ok()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum ImportKind {
    Type,
    Static,
    /// `import module m;` or `requires m;`.
    Module,
}
