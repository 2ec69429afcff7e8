//! What the program stores.

use codelore_frameworks::{self as frameworks, AccessKind, Topic};
use serde::Serialize;

use super::{Namer, Searchable, select};
use crate::{ApplicationQuery, Codelore, Error, Gaps, Location, Snapshot};

/// The entities that match a query.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Entities {
    /// By name.
    pub entities: Vec<StoredEntity>,
    /// The words that they were chosen by.
    pub filter: Option<String>,
    /// How many there are without the filter.
    pub total: usize,
    /// What could hide more.
    pub gaps: Gaps,
}

/// A model, a table or a collection.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StoredEntity {
    /// As the code or the schema calls it.
    pub name: String,
    /// As the database calls it.
    pub table: Option<String>,
    /// The id of the class or variable that stands for it in code.
    pub symbol: Option<String>,
    /// The file that declares it.
    pub path: String,
    /// From 1.
    pub line: u32,
    /// As its makers write it, such as `Prisma`.
    pub framework: String,
    /// Inherited ones first.
    pub fields: Vec<EntityField>,
    /// The entities that it refers to or holds.
    pub relations: Vec<EntityRelation>,
    /// The code that reads it, tests last.
    pub reads: Vec<Location>,
    /// The code that writes it, tests last.
    pub writes: Vec<Location>,
}

/// A field or a column.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EntityField {
    /// As the code or the schema calls it.
    pub name: String,
    /// As it is written. In JSON it is `type`.
    #[serde(rename = "type")]
    pub type_name: Option<String>,
    /// The column, where that has another name.
    pub column: Option<String>,
    /// Whether it is the primary key, or a part of that.
    pub is_key: bool,
    /// The file that declares it.
    pub path: String,
    /// From 1.
    pub line: u32,
}

/// A field that leads to another entity.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EntityRelation {
    /// The field's name.
    pub field: String,
    /// The name of an entity, which may be a library's.
    pub to: String,
    /// Whether the field holds many of them.
    pub is_to_many: bool,
}

impl Codelore {
    /// What the program stores, with fields, relations, and the code that reads and writes each.
    pub fn entities(&self, query: &ApplicationQuery) -> Result<Entities, Error> {
        self.with_snapshot(|snapshot| snapshot.entities(query))
    }
}

impl Snapshot {
    /// See [`Codelore::entities`].
    pub fn entities(&self, query: &ApplicationQuery) -> Result<Entities, Error> {
        let namer = Namer::of(self)?;
        let all = &namer.application.entities;
        Ok(Entities {
            entities: select(
                all.iter().map(|entity| namer.entity(entity)).collect(),
                &query.words(),
            ),
            filter: query.filter(),
            total: all.len(),
            gaps: namer.gaps(Topic::Entities),
        })
    }
}

impl Namer<'_> {
    fn entity(self, entity: &frameworks::Entity) -> StoredEntity {
        let fields = entity.fields.iter().map(|field| EntityField {
            name: field.name.clone(),
            type_name: field.type_name.clone(),
            column: field.column.clone(),
            is_key: field.is_key,
            path: self.path(field.place.file),
            line: field.place.line,
        });
        let relations = entity.relations.iter().map(|relation| EntityRelation {
            field: relation.field.clone(),
            to: relation.to.clone(),
            is_to_many: relation.is_to_many,
        });
        let accesses = |kind: AccessKind| {
            let accesses = entity.accesses.iter().filter(|access| access.kind == kind);
            self.locations(accesses.map(|access| access.place))
        };
        StoredEntity {
            name: entity.name.clone(),
            table: entity.table.clone(),
            symbol: entity.symbol.and_then(|symbol| self.id(symbol)),
            path: self.path(entity.place.file),
            line: entity.place.line,
            framework: entity.framework.clone(),
            fields: fields.collect(),
            relations: relations.collect(),
            reads: accesses(AccessKind::Read),
            writes: accesses(AccessKind::Write),
        }
    }
}

impl Searchable for StoredEntity {
    fn names(&self) -> Vec<&str> {
        self.table.iter().chain([&self.name]).map(String::as_str).collect()
    }

    fn other_texts(&self) -> Vec<&str> {
        let fields = self.fields.iter().flat_map(|field| field.column.iter().chain([&field.name]));
        let relations = self.relations.iter().flat_map(|relation| [&relation.field, &relation.to]);
        fields.chain(relations).chain([&self.path, &self.framework]).map(String::as_str).collect()
    }
}
