//! The list of languages, and all that the crates below need of them.
//!
//! [`Language::collect`] turns one file's text into [`Facts`], and [`link`] binds every import and
//! name of a whole [`Project`]. Each language is a crate of its own on top of `codelore-facts`.

mod language;
mod reading;

pub use codelore_facts::prose::opening;
pub use codelore_facts::{
    CanonicalFile, Customs, Definition, DefinitionIndex, Edge, EdgeKind, EntryKind, EntryPoint,
    Export, Extent, Facts, FileId, FileImports, FileUses, Fingerprint, Import, Kind, LONGEST_LOAD,
    LineIndex, Links, LoadForm, Name, Outline, Package, PossibleCall, Problem, Project,
    ProjectFile, Relation, Shade, Span, SymbolId, Takes, Templates, TestPlace, UnresolvedImport,
    Use, Visibility, paths,
};
use codelore_facts::{Depth, Frontend};
pub use language::Language;
pub use reading::{Reading, read};

/// Every supported family of languages.
static FRONTENDS: &[&Frontend] = &[
    &codelore_go::FRONTEND,
    &codelore_java::FRONTEND,
    &codelore_javascript::FRONTEND,
    &codelore_php::FRONTEND,
    &codelore_python::FRONTEND,
    &codelore_ruby::FRONTEND,
    &codelore_rust::FRONTEND,
];

/// Resolves every import and name in `project`.
pub fn link(project: &Project<'_>) -> Links {
    codelore_facts::link(project, FRONTENDS, Depth::Symbols)
}

/// The same without the symbol graph, so every file's `uses` is empty.
pub fn link_files(project: &Project<'_>) -> Links {
    codelore_facts::link(project, FRONTENDS, Depth::Files)
}
