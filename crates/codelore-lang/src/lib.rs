//! Source code to facts, and facts to edges.
//!
//! Each language works in two steps. [`Language::collect`] turns one file's text into [`Facts`],
//! which depend only on its path and content. [`link`] then takes the facts of a
//! whole [`Project`] and binds every import and name by the language's own rules.
//!
//! This crate does no I/O and knows nothing of the cache.

mod builder;
mod canonical;
mod facts;
mod fingerprint;
mod first_hash;
mod highlight;
mod language;
mod lines;
mod link;
mod namesakes;
pub mod paths;
mod project;
mod prose;
mod scanner;
mod term;
#[cfg(test)]
mod testing;

mod go;
mod java;
mod javascript;
mod python;
mod rust;

pub use canonical::{CanonicalFile, Extent};
pub use facts::{
    Definition, DefinitionIndex, Export, Facts, Import, Kind, Name, Problem, Span, Takes,
    Visibility,
};
pub use fingerprint::Fingerprint;
pub use highlight::Shade;
pub use language::Language;
pub use lines::LineIndex;
pub use link::{
    Edge, EdgeKind, EntryKind, EntryPoint, FileImports, FileUses, Links, Package, PossibleCall,
    Relation, UnresolvedImport, Use, link, link_files,
};
pub use project::{FileId, Project, ProjectFile, SymbolId};
pub use prose::opening;

/// Every supported family of languages.
static FRONTENDS: &[&language::Frontend] =
    &[&go::FRONTEND, &java::FRONTEND, &javascript::FRONTEND, &python::FRONTEND, &rust::FRONTEND];
