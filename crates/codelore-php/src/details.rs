//! What the resolver needs of a file beyond its facts.

use codelore_facts::{DefinitionIndex, Scope};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Details {
    /// By [`Scope`]: its namespace, which is empty for the global one.
    pub(crate) namespaces: Vec<String>,
    /// The classes, functions and constants, wherever in the file they are declared.
    pub(crate) globals: Vec<Global>,
    /// One for each import.
    pub(crate) imports: Vec<Imported>,
    /// Whether a statement outside any definition does more than declare.
    pub(crate) runs_code: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Global {
    pub(crate) definition: DefinitionIndex,
    pub(crate) table: Table,
    /// With its namespace.
    pub(crate) name: String,
    /// Of a constant, as far as it may be part of a path.
    pub(crate) value: Vec<Piece>,
}

/// PHP keeps the three kinds of names apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Table {
    Class,
    Function,
    Constant,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Imported {
    Use(Table),
    Include(Vec<Piece>),
}

/// A part of a string that is joined from several.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Piece {
    Text(String),
    /// The path of the file itself.
    File,
    /// A path without this many of its last parts.
    Above(Vec<Piece>, u8),
    Constant(String, Scope),
    Unknown,
}
