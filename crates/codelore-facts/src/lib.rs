//! What all languages share: the facts of a file, their typed terms, and the binder that links them.
//!
//! A language is a [`Frontend`]. Its collector walks one file and notes [`Drafts`], which become
//! [`Facts`] that depend only on the file's path and content. [`link`] then takes the facts of a
//! whole [`Project`], and the [`Binder`] evaluates their terms. It asks the language's [`Resolver`]
//! only where an import leads and what a free name means.
//!
//! This crate knows no language, does no I/O and knows nothing of the cache.

mod bind;
mod builder;
mod canonical;
mod facts;
mod fingerprint;
mod first_hash;
mod frontend;
mod highlight;
mod interface;
mod lines;
mod link;
mod loads;
mod lower;
mod namesakes;
pub mod paths;
mod project;
pub mod prose;
mod scanner;
mod script;
mod shebang;
mod term;
mod term_table;
#[cfg(feature = "testing")]
pub mod testing;
mod unwritten;

pub use bind::{Binder, Closure, Fit, Found, ModuleId, PathId, Types, Value, ValueId, Variable};
pub use builder::FactsBuilder;
pub use canonical::*;
pub use facts::{
    Definition, DefinitionIndex, Export, Facts, Import, ImportIndex, Kept, Kind, Name, Problem,
    Span, Takes, Visibility,
};
pub use fingerprint::Fingerprint;
pub use frontend::{Customs, Dialect, Frontend, Overloads, Stubs, TestPlace, TypeRules};
pub use highlight::Shade;
pub use interface::StableId;
pub use lines::LineIndex;
pub use link::{
    Depth, Edge, EdgeKind, EdgeRule, EntryKind, EntryPoint, FileImports, FileUses, Hierarchy,
    ImportTarget, Links, OtherUses, Package, PossibleCall, Relation, Resolver, Templates,
    UnresolvedImport, Use, link, with_binder,
};
pub use loads::{LONGEST_LOAD, Load, LoadForm, has_template_extension};
pub use lower::{Draft, DraftList, Drafts, Node, ScopeId, ScopeKind, Scopes, Typing};
pub use project::{FileId, Project, ProjectFile, SymbolId, glob};
pub use scanner::*;
pub use script::{Mark, NodeId, Op, PARTS_IN_BRACES, Script, ScriptNode};
pub use term::{
    Kinds, LiteralKind, ParameterKind, Reference, ReferenceKind, Scope, Space, Term, TermIndex,
    TermList,
};
pub use unwritten::{Unwritten, has_word};

/// Runs one level of a recursion whose depth only the input limits.
fn with_stack<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 2 << 20, level)
}
