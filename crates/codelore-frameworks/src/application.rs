//! What a program is at its edges: what it serves, stores and reads, and how it is run.

use codelore_facts::{DefinitionIndex, FileId, SymbolId};
use serde::{Deserialize, Serialize};

/// Stands in a URL or a name for a part that could not be worked out.
pub const UNKNOWN_PART: &str = "{?}";

/// Each list is sorted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Application {
    pub routes: Vec<Route>,
    pub entities: Vec<Entity>,
    pub settings: Vec<Setting>,
    pub tasks: Vec<Task>,
    /// What uses what only through a framework. The clients of routes and the accesses of entities
    /// are not repeated here.
    pub links: Vec<Link>,
    /// Why the other lists may be incomplete.
    pub gaps: Vec<Gap>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place {
    pub file: FileId,
    pub line: u32,
    /// The innermost definition around it.
    pub inside: Option<DefinitionIndex>,
}

impl Place {
    /// A line outside of any definition.
    pub fn line_of(file: FileId, line: u32) -> Place {
        Place { file, line, inside: None }
    }

    pub fn symbol(self) -> Option<SymbolId> {
        self.inside.map(|definition| SymbolId { file: self.file, definition })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Route {
    /// With every prefix, and with parameters as the framework writes them.
    pub url: String,
    /// In upper case. It is [`Route::ANY`] where the router ignores the method, and `RPC` or `WS`
    /// for a remote procedure or a WebSocket.
    pub method: String,
    /// Where it is declared.
    pub place: Place,
    /// Where the prefixes of its URL are given, the innermost first.
    pub prefixed_at: Vec<Place>,
    pub handler: Handler,
    /// As its makers write it: `FastAPI`, `net/http`.
    pub framework: String,
    /// What must hold for it to be mounted, as the code writes it.
    pub condition: Option<String>,
    /// The types of the two bodies.
    pub request: Option<String>,
    pub response: Option<String>,
    /// The guards, dependencies and middleware that run first, the outermost first.
    pub guards: Vec<String>,
    /// The calls in the repository that request it.
    pub clients: Vec<Place>,
}

impl Route {
    pub const ANY: &str = "ANY";
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Handler {
    Definition(SymbolId),
    /// A function with no name, or a page that is a whole file: its first and last line.
    Inline {
        file: FileId,
        lines: [u32; 2],
    },
    /// A library's, by its dotted path.
    Outside(String),
    Unknown,
}

/// Something that is stored: a model, a table or a collection.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Entity {
    pub name: String,
    pub table: Option<String>,
    pub place: Place,
    /// The class or variable that stands for it in code.
    pub symbol: Option<SymbolId>,
    pub framework: String,
    /// Inherited ones first.
    pub fields: Vec<Field>,
    pub relations: Vec<EntityRelation>,
    pub accesses: Vec<Access>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    /// As it is written.
    pub type_name: Option<String>,
    /// Where it differs from the name.
    pub column: Option<String>,
    pub is_key: bool,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EntityRelation {
    pub field: String,
    /// The name of an entity, which may be a library's.
    pub to: String,
    /// Whether the field holds many of them.
    pub is_to_many: bool,
}

/// Code that reads or writes an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Access {
    pub place: Place,
    pub kind: AccessKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum AccessKind {
    Read,
    Write,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Setting {
    pub kind: SettingKind,
    pub name: String,
    /// Where it is declared, or else first read.
    pub place: Place,
    /// A secret is masked.
    pub default: Option<String>,
    /// Its help text.
    pub about: Option<String>,
    /// The other places that read it.
    pub also_at: Vec<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum SettingKind {
    Env,
    Config,
    Flag,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Task {
    pub kind: TaskKind,
    pub name: String,
    pub place: Place,
    /// What to type in `folder`. A job that only its queue starts has none.
    pub command: Option<String>,
    pub folder: String,
    /// What that runs in turn: a script's text, or a job's schedule.
    pub detail: Option<String>,
    /// The function of a subcommand or a job.
    pub handler: Option<SymbolId>,
}

impl Task {
    /// What to type at the root.
    pub fn command_at_root(&self) -> Option<String> {
        let command = self.command.as_ref()?;
        Some(match &*self.folder {
            "" => command.clone(),
            folder => format!("cd {} && {command}", codelore_formats::shell::quoted(folder)),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum TaskKind {
    Run,
    Test,
    Lint,
    Build,
    Program,
    Job,
    Other,
}

/// The code at `from` has a framework call or supply `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Link {
    pub from: Place,
    pub to: SymbolId,
    pub kind: LinkKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum LinkKind {
    /// A test's parameter names a fixture.
    Fixture,
    /// A container supplies it.
    Injection,
    /// A decorator has registered it, and `from` runs what was registered.
    Registration,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Gap {
    pub topic: Topic,
    pub cause: GapCause,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum GapCause {
    /// This framework is imported, and no rule reads it.
    NoRule(String),
    /// A rule met something that it could not follow: a phrase such as `a router that is not known`.
    NotFollowed(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Topic {
    Routes,
    Entities,
    Settings,
    Tasks,
}
