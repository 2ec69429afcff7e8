//! What linking yields.

use serde::{Deserialize, Serialize};

use crate::facts::{DefinitionIndex, Name};
use crate::project::{FileId, SymbolId};
use crate::term_table::Lazy;

/// How the files and symbols of a project connect.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Links {
    /// One for each ordered pair of files, sorted.
    pub edges: Vec<Edge>,
    /// The same for the files that are loaded and are no source, such as templates.
    pub data_edges: Vec<Edge>,
    /// Indexed by [`FileId`].
    pub imports: Vec<FileImports>,
    /// Indexed by [`FileId`].
    pub uses: Vec<FileUses>,
    pub packages: Vec<Package>,
    pub entry_points: Vec<EntryPoint>,
    /// Source files that only a test build compiles.
    pub test_files: Vec<FileId>,
    /// Manifests that could not be understood, each with the cause.
    pub manifest_problems: Vec<(FileId, String)>,
}

/// `from` depends on `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edge {
    pub from: FileId,
    pub to: FileId,
    pub kind: EdgeKind,
    /// How many distinct names `from` takes from `to`, at least 1.
    pub weight: u32,
    /// The first line of `from` that causes it, preferring one that runs when the file loads.
    pub line: u32,
    /// Whether nothing of it is left at run time.
    pub is_type_only: bool,
    /// Whether all that is left of it runs later than the file's own loading.
    pub is_lazy: bool,
    /// Whether only tests inside `from` cause it.
    pub is_test_only: bool,
}

impl Edge {
    pub fn is_dynamic(&self) -> bool {
        self.kind == EdgeKind::Dynamic
    }

    /// Whether it is followed while `from` loads, in a language in which loading runs a file.
    pub fn runs_at_load(&self) -> bool {
        !self.is_type_only && !self.is_lazy && !self.is_dynamic()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum EdgeKind {
    Import,
    /// A name is used that needs no import.
    Reference,
    /// There is only `mod x;`.
    Module,
    /// Only a framework, a bundler or a test runner ties the two.
    Dynamic,
}

impl EdgeKind {
    pub fn name(self) -> &'static str {
        match self {
            EdgeKind::Import => "import",
            EdgeKind::Reference => "reference",
            EdgeKind::Module => "module",
            EdgeKind::Dynamic => "dynamic",
        }
    }
}

/// Where a file's imports lead. A statement counts once for each different outcome.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FileImports {
    pub internal: u32,
    /// The package of each external import.
    pub external: Vec<String>,
    pub unresolved: Vec<UnresolvedImport>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnresolvedImport {
    pub line: u32,
    pub specifier: String,
    pub reason: String,
}

/// One file's share of the symbol graph.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FileUses {
    /// Sorted, and one for each pair and relation.
    pub uses: Vec<Use>,
    pub possible_calls: Vec<PossibleCall>,
    /// Each `impl` block or method with a receiver, and the type that it adds to. Sorted.
    pub owners: Vec<(DefinitionIndex, SymbolId)>,
    pub(crate) others: Lazy<OtherUses>,
}

impl FileUses {
    pub fn others(&self) -> &OtherUses {
        self.others.get()
    }
}

/// What few commands need, and the others do not decode.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OtherUses {
    /// The calls on later lines than the one that a pair has, and those of a function by itself.
    pub repeated_calls: Vec<Use>,
    pub repeated_possible_calls: Vec<PossibleCall>,
    /// Every read of a property, and those of a property's name on something of unknown type.
    pub reads: Vec<Use>,
    pub possible_reads: Vec<PossibleCall>,
    /// The names of the members that are called or read on something of unknown type.
    pub open_members: Vec<(Option<DefinitionIndex>, Name)>,
    /// The modules that are used as values, so that any of their names may be.
    pub open_modules: Vec<(Option<DefinitionIndex>, FileId)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Use {
    /// The definition that uses, or none for the top level of the file.
    pub from: Option<DefinitionIndex>,
    pub to: SymbolId,
    pub relation: Relation,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Relation {
    Extends,
    Implements,
    Overrides,
    Calls,
    Mentions,
    Imports,
}

impl Relation {
    pub fn name(self) -> &'static str {
        match self {
            Relation::Extends => "extends",
            Relation::Implements => "implements",
            Relation::Overrides => "overrides",
            Relation::Calls => "calls",
            Relation::Mentions => "mentions",
            Relation::Imports => "imports",
        }
    }
}

/// A call on a receiver of unknown type, whose name some method of the repository has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PossibleCall {
    pub from: Option<DefinitionIndex>,
    /// In the calling file's table.
    pub name: Name,
    pub line: u32,
}

/// A crate, module, distribution or package, as its manifest declares it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Package {
    /// The package's folder is the one that holds this file.
    pub manifest: FileId,
    pub name: String,
    pub description: Option<String>,
}

impl Package {
    /// The name without its scope, host, group or major version.
    pub fn short_name(&self) -> &str {
        let is_version =
            |part: &str| part.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok());
        self.name.rsplit(['/', ':']).find(|part| !is_version(part)).unwrap_or(&self.name)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EntryPoint {
    pub file: FileId,
    pub kind: EntryKind,
    /// The command or package that starts here, where it has a name.
    pub name: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum EntryKind {
    /// A command or application that a manifest, or the language's own rule, declares.
    Program,
    /// What importing a package loads.
    Library,
    /// A file that can be run, although nothing declares it.
    Script,
}

impl EntryKind {
    pub fn name(self) -> &'static str {
        match self {
            EntryKind::Program => "program",
            EntryKind::Library => "library",
            EntryKind::Script => "script",
        }
    }
}
