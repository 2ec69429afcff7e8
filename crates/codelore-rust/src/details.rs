//! What the collector tells the resolver beyond the facts that all languages share.

use codelore_facts::{DefinitionIndex, ImportIndex, Name, Scope};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Details {
    /// In the order of the text, which decides where a `macro_rules!` can be seen.
    pub(super) entries: Vec<Entry>,
    /// The `mod x;` in the bodies of its `macro_rules!`.
    pub(super) template_modules: Vec<Name>,
    /// Whether the file starts with `#![cfg(test)]`.
    pub(super) is_test: bool,
    /// Whether the file starts with `#![macro_use]`.
    pub(super) keeps_macros: bool,
}

/// One thing that a module or block declares.
#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) declaration: Declaration,
    pub(super) reach: Reach,
    /// Whether a `cfg` or a macro may leave it out, so that a twin can take its place.
    pub(super) is_conditional: bool,
    pub(super) is_test: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Declaration {
    Item {
        name: Name,
        definition: DefinitionIndex,
        namespace: Namespace,
    },
    MacroRules {
        definition: DefinitionIndex,
        is_exported: bool,
    },
    /// A name in a macro call that could not be read as items. The macro may well define it.
    Generated(Name),
    Use(ImportIndex),
    ExternCrate {
        import: ImportIndex,
        takes_macros: bool,
    },
    FileModule(FileModule),
    Include(ImportIndex),
    /// Opens a scope, whose number is that of the entries up to and with this one.
    InlineModule {
        name: Name,
        path: Option<Name>,
        keeps_macros: bool,
    },
    /// Opens a scope, for a block that declares items.
    Block,
    /// Closes the innermost open scope.
    End,
}

/// `mod x;`
#[derive(Serialize, Deserialize)]
pub(super) struct FileModule {
    pub(super) import: ImportIndex,
    pub(super) paths: Vec<PathAttribute>,
    pub(super) keeps_macros: bool,
    /// Whether it is a macro's argument, which declares a module only if there is such a file.
    pub(super) is_possible: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct PathAttribute {
    pub(super) path: Name,
    pub(super) is_conditional: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Namespace {
    Type,
    Value,
    Macro,
}

impl Namespace {
    pub(super) const ALL: [Namespace; 3] = [Namespace::Type, Namespace::Value, Namespace::Macro];
}

/// How far an item can be seen.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Reach {
    Module,
    Parent,
    Crate,
    Everywhere,
}

/// The scope of a macro that is named after `position` entries. One that is named in a template is
/// expanded later, when the macros after it are defined too.
pub(super) fn macro_scope(position: u32, is_in_template: bool) -> Scope {
    Scope(position << 1 | u32::from(is_in_template))
}

/// What [`macro_scope`] was given.
pub(super) fn macro_site(scope: Scope) -> (usize, bool) {
    (scope.0 as usize >> 1, scope.0 & 1 == 1)
}

/// The specifier of an `include!` starts with this if its path starts at the package's folder.
pub(super) const MANIFEST_FOLDER: &str = "$CARGO_MANIFEST_DIR";
