//! What the resolver needs of a file beyond its facts.

use codelore_facts::{DefinitionIndex, Scope, Space};
use serde::{Deserialize, Serialize};

/// A class and its instances have methods of their own, and the binder tells them apart by these.
pub(crate) const OF_INSTANCE: Space = Space::Method(0);
pub(crate) const OF_CLASS: Space = Space::Method(1);

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Details {
    /// By [`Scope`]. The first is the file, which is a part of `Object`.
    pub(crate) parts: Vec<Part>,
    /// One for each import: the path, which starts with a slash if it is from the root.
    pub(crate) required: Vec<Option<String>>,
}

/// One `class` or `module`, or one assignment to a constant.
#[derive(Serialize, Deserialize)]
pub(crate) struct Part {
    /// As it is written, with any `::`.
    pub(crate) name: String,
    pub(crate) around: Scope,
    /// There is none for a module that only nests others.
    pub(crate) definition: Option<DefinitionIndex>,
    /// The constants that it names, in the order in which it does.
    pub(crate) ties: Vec<(Tie, String)>,
    /// Each with whether it is the class's own.
    pub(crate) methods: Vec<(DefinitionIndex, bool)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Tie {
    Superclass,
    Includes,
    Extends,
    /// It is another name for that.
    Is,
}

impl Part {
    pub(crate) fn new(name: &str, around: Scope, definition: Option<DefinitionIndex>) -> Part {
        Part { name: name.to_owned(), around, definition, ties: Vec::new(), methods: Vec::new() }
    }
}
