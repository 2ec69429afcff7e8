//! What the program is at its edges: what it serves, stores and reads, and how it is run.

mod entities;
mod gaps;
mod routes;
mod settings;
mod tasks;

use codelore_frameworks::Place;
use codelore_index::{FileMap, NamedApplication, Role};
use codelore_lang::{FileId, SymbolId};
use serde::Serialize;

pub use entities::{Entities, EntityField, EntityRelation, StoredEntity};
pub use gaps::{Gap, Gaps};
pub use routes::{Route, Routes};
pub use settings::{ApplicationSetting, SettingKind, Settings};
pub use tasks::{Task, TaskKind, Tasks};

use crate::{Error, Snapshot};

/// The arguments of [`Codelore::routes`](crate::Codelore::routes), and of `entities`, `settings`
/// and `tasks`.
#[derive(Clone, Debug, Default)]
pub struct ApplicationQuery {
    text: String,
}

impl ApplicationQuery {
    /// All that there is.
    pub fn new() -> ApplicationQuery {
        ApplicationQuery::default()
    }

    /// Only those whose name has each of these words, in any case. If no name has, the words are
    /// looked for in all that is known of each, such as its path, its fields or its guards.
    pub fn text(self, text: impl Into<String>) -> ApplicationQuery {
        ApplicationQuery { text: text.into() }
    }

    fn words(&self) -> Vec<&str> {
        self.text.split_whitespace().collect()
    }

    fn filter(&self) -> Option<String> {
        Some(self.words().join(" ")).filter(|text| !text.is_empty())
    }
}

/// Something that words can select.
trait Searchable {
    fn names(&self) -> Vec<&str>;
    fn other_texts(&self) -> Vec<&str>;
}

fn select<T: Searchable>(mut all: Vec<T>, words: &[&str]) -> Vec<T> {
    let words: Vec<String> = words.iter().map(|word| word.to_lowercase()).collect();
    let has_words = |texts: Vec<&str>| {
        let text = texts.join("\n").to_lowercase();
        words.iter().all(|word| text.contains(word))
    };
    match all.iter().any(|item| has_words(item.names())) {
        true => all.retain(|item| has_words(item.names())),
        false => all.retain(|item| has_words([item.names(), item.other_texts()].concat())),
    }
    all
}

/// A line of code.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Location {
    /// From the root.
    pub path: String,
    /// From 1.
    pub line: u32,
    /// The id of the innermost definition around it.
    pub symbol: Option<String>,
    /// Whether it is in a test.
    pub is_test: bool,
}

/// Puts the index's numbers into words.
#[derive(Clone, Copy)]
struct Namer<'a> {
    map: &'a FileMap,
    application: &'a NamedApplication,
}

impl<'a> Namer<'a> {
    fn of(snapshot: &'a Snapshot) -> Result<Namer<'a>, Error> {
        snapshot.application().map(|(map, application)| Namer { map, application })
    }

    fn path(self, file: FileId) -> String {
        self.map.path(file).to_owned()
    }

    fn id(self, symbol: SymbolId) -> Option<String> {
        let name = self.application.name_of(symbol)?;
        Some(format!("{}#{}", self.map.path(symbol.file), name.local_id))
    }

    fn location(self, place: Place) -> Location {
        let name = place.symbol().and_then(|symbol| self.application.name_of(symbol));
        Location {
            path: self.path(place.file),
            line: place.line,
            symbol: place.symbol().and_then(|symbol| self.id(symbol)),
            is_test: self.map.role(place.file) == Some(Role::Test)
                || name.is_some_and(|name| name.is_test),
        }
    }

    /// Those in tests come last.
    fn locations(self, places: impl Iterator<Item = Place>) -> Vec<Location> {
        let mut locations: Vec<Location> = places.map(|place| self.location(place)).collect();
        locations.sort_by_key(|location| location.is_test);
        locations.dedup();
        locations
    }

    fn start_of(self, symbol: SymbolId) -> Option<Location> {
        let (line, inside) =
            (self.application.name_of(symbol)?.first_line, Some(symbol.definition));
        Some(self.location(Place { file: symbol.file, line, inside }))
    }
}
