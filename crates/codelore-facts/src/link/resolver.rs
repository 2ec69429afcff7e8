//! What linking asks of a language.

use smallvec::SmallVec;

use super::output::{EntryPoint, Package};
use crate::bind::{Binder, Fit, Found, ModuleId, Value};
use crate::facts::ImportIndex;
use crate::project::{FileId, SymbolId};
use crate::term::{Scope, Space};

/// A language's rules for modules and names. Members, inheritance and the types of values work
/// alike everywhere, and are the [`Binder`]'s job. A `file` is always one of the
/// repository's, but a symbol may be one of the stubs.
pub trait Resolver: Send + Sync {
    fn edge_rule(&self) -> EdgeRule;

    /// Where an import leads.
    fn import_target(&self, binder: &Binder<'_>, file: FileId, import: ImportIndex)
    -> ImportTarget;

    /// The files that a framework loads for `file`, each with the line that causes it. Templates
    /// are found alike in all languages, and are not asked for.
    fn loaded(&self, _file: FileId) -> Vec<(FileId, u32)> {
        Vec::new()
    }

    /// What an import brings in: the value of `Term::Import`.
    fn imported(
        &self,
        _binder: &Binder<'_>,
        _file: FileId,
        _import: ImportIndex,
        _space: Space,
    ) -> Found {
        Found::default()
    }

    /// The value of `Term::Name`.
    fn name(
        &self,
        binder: &Binder<'_>,
        file: FileId,
        scope: Scope,
        name: &str,
        space: Space,
    ) -> Found;

    /// The paths of the modules from outside whose every name is in view, where [`Self::name`] does
    /// not try them.
    fn outside_wildcards(&self, _file: FileId, _scope: Scope, _space: Space) -> Vec<&str> {
        Vec::new()
    }

    /// A name inside a module, as `file` sees it.
    fn module_member(
        &self,
        _binder: &Binder<'_>,
        _file: FileId,
        _module: ModuleId,
        _name: &str,
        _space: Space,
    ) -> Found {
        Found::default()
    }

    /// A member of a type, for a language whose rules go beyond [`Binder::inherited_member`].
    fn type_member(
        &self,
        binder: &Binder<'_>,
        _file: FileId,
        owner: SymbolId,
        name: &str,
        space: Space,
    ) -> Found {
        binder.inherited_member(owner, name, space)
    }

    /// The value in which to look next for a member that `value` lacks, as with Rust's `Deref`.
    fn delegate(
        &self,
        binder: &Binder<'_>,
        _file: FileId,
        value: Value,
        _name: &str,
        _space: Space,
    ) -> Found {
        binder.underlying(value)
    }

    /// How an argument suits a parameter, where the language has conversions of its own.
    fn fit(&self, _binder: &Binder<'_>, _argument: Value, _parameter: Value) -> Option<Fit> {
        None
    }

    /// Whether a base from outside the repository may have more overloads of these methods.
    fn has_unseen_overloads(&self, _binder: &Binder<'_>, _methods: &Found) -> bool {
        false
    }

    /// Whether the compiler gives some type a member of this name that no definition has.
    fn makes_member(&self, _name: &str) -> bool {
        false
    }

    /// What `method` overrides in `base` or above it, for a language in which the name does not
    /// settle that.
    fn overridden(
        &self,
        _binder: &Binder<'_>,
        _method: SymbolId,
        _base: SymbolId,
    ) -> Option<Found> {
        None
    }

    /// Pairs of a type or method and what it implements, where the code does not say so.
    fn implied_implementations(&self, _binder: &Binder<'_>) -> Vec<(SymbolId, SymbolId)> {
        Vec::new()
    }

    /// Source files that only a test build compiles, whatever their paths say.
    fn test_files(&self) -> Vec<FileId> {
        Vec::new()
    }

    /// What the manifests declare.
    fn packages(&self) -> Vec<Package> {
        Vec::new()
    }

    fn entry_points(&self) -> Vec<EntryPoint> {
        Vec::new()
    }

    /// Manifests that could not be understood, each with the cause.
    fn manifest_problems(&self) -> Vec<(FileId, String)> {
        Vec::new()
    }
}

/// What makes one file depend on another, besides an import that leads to a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EdgeRule {
    /// Nothing else does.
    Imports,
    /// Naming an item, a method or a field that the other file defines does.
    ItemsAndMembers,
    /// The same, except for a member with twins in several files, of which a build has only one.
    ItemsAndSoleMembers,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ImportTarget {
    /// Files of the repository. Each that is source gets an edge.
    Files(SmallVec<[FileId; 1]>),
    /// A package or item of the repository. Edges come from the names that are used.
    Internal,
    /// A package from elsewhere, by the name that it is installed or documented under.
    External(String),
    /// Why it leads nowhere.
    Unresolved(String),
}
