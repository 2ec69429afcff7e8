//! Makes one entity of a model and of the table that stores it, and tells each which code uses it.

use codelore_facts::{SymbolId, paths};
use codelore_formats::sql::{self, Schema, TableUse, key_of};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::application::{Access, AccessKind, Entity, EntityRelation, Place, Topic, UNKNOWN_PART};
use crate::codebase::{Codebase, Purpose};
use crate::files::tables;
use crate::findings::{Findings, sorted};

impl Entity {
    /// One with nothing known but where it is declared.
    pub(crate) fn new(
        framework: &str,
        name: String,
        place: Place,
        symbol: Option<SymbolId>,
    ) -> Entity {
        let (table, fields, relations, accesses) = Default::default();
        let framework = framework.to_owned();
        Entity { name, table, place, symbol, framework, fields, relations, accesses }
    }

    /// A table that a schema in code creates, before its columns are added.
    pub(crate) fn table(name: &str, place: Place) -> Entity {
        Entity {
            table: Some(name.to_owned()),
            ..Entity::new(tables::FRAMEWORK, name.to_owned(), place, None)
        }
    }
}

pub(crate) fn merge(codebase: Codebase<'_>, found: &mut Findings) -> Vec<Entity> {
    let mut statements = std::mem::take(&mut found.statements);
    statements.retain(|(_, place)| codebase.purpose(place.file) == Purpose::Application);
    statements.sort_by_key(|(_, place)| *place);
    create_tables(&statements, found);
    let (tables, models) = std::mem::take(&mut found.entities).into_iter().partition(is_table);
    let mut all = Catalog::new(codebase, models);
    let joins = all.absorb(tables);
    for (name, access) in std::mem::take(&mut found.accesses) {
        if let Some(index) = all.nearest(all.by_name.get(&name), access.place) {
            all.entities[index].accesses.push(access);
        }
    }
    all.attach(&statements, &joins, found);
    for entity in &mut all.entities {
        entity.accesses = sorted(std::mem::take(&mut entity.accesses));
    }
    all.entities
}

fn is_table(entity: &Entity) -> bool {
    entity.framework == tables::FRAMEWORK
}

/// A model whose table is not known is taken to be stored under its own name.
fn table_key(entity: &Entity) -> String {
    key_of(entity.table.as_deref().unwrap_or(&entity.name))
}

/// Adds the tables that only code creates. In which order code runs is not known, so it is taken to
/// create before it changes, and to create again a table that it drops.
fn create_tables(statements: &[(String, Place)], found: &mut Findings) {
    let (creating, changing): (Vec<_>, Vec<_>) = (statements.iter().enumerate())
        .map(|(number, (text, _))| (number, text, text.to_lowercase()))
        .filter(|(.., lower)| lower.contains("table") && !lower.trim_start().starts_with("drop"))
        .partition(|(.., lower)| lower.contains("create"));
    let mut schema = Schema::default();
    for (number, text, _) in creating.into_iter().chain(changing) {
        schema.apply(text, number);
    }
    let known: FxHashSet<String> = found.entities.iter().map(table_key).collect();
    for table in schema.tables().into_iter().filter(|table| !known.contains(&key_of(&table.name))) {
        match sql::bare_name(&table.name) {
            UNKNOWN_PART => {
                let place = statements[table.origin.script].1;
                found.not_followed(Topic::Entities, "a table whose name is not known", place);
            }
            _ => tables::add(table, |origin| statements[origin.script].1, found),
        }
    }
}

struct Catalog<'a> {
    codebase: Codebase<'a>,
    entities: Vec<Entity>,
    by_name: FxHashMap<String, Vec<usize>>,
    by_table: FxHashMap<String, Vec<usize>>,
}

/// For each table that only joins two models, those models.
type Joins = FxHashMap<String, [usize; 2]>;

impl<'a> Catalog<'a> {
    fn new(codebase: Codebase<'a>, models: Vec<Entity>) -> Catalog<'a> {
        let (by_name, by_table) = Default::default();
        let mut catalog = Catalog { codebase, entities: Vec::new(), by_name, by_table };
        models.into_iter().for_each(|model| catalog.push(model));
        catalog
    }

    fn push(&mut self, entity: Entity) {
        self.by_name.entry(entity.name.clone()).or_default().push(self.entities.len());
        self.by_table.entry(table_key(&entity)).or_default().push(self.entities.len());
        self.entities.push(entity);
    }

    /// Of namesakes, as several services may have, the first that shares most folders with a place.
    fn nearest(&self, namesakes: Option<&Vec<usize>>, place: Place) -> Option<usize> {
        let folder = |place: Place| paths::parent(self.codebase.project.path(place.file));
        namesakes?.iter().rev().copied().max_by_key(|&index| {
            paths::common_folder(folder(self.entities[index].place), folder(place)).len()
        })
    }

    fn model_in(&self, table: &str, place: Place) -> Option<usize> {
        let nearest = self.nearest(self.by_table.get(&key_of(table)), place);
        nearest.filter(|&index| !is_table(&self.entities[index]))
    }

    /// Takes in the tables that are neither a model's nor a relation between two.
    fn absorb(&mut self, tables: Vec<Entity>) -> Joins {
        let (mut joins, mut own) = (Joins::default(), Vec::new());
        for mut table in tables {
            let targets: Vec<Option<usize>> = table
                .relations
                .iter()
                .map(|relation| self.model_in(&relation.to, table.place))
                .collect();
            if let Some(model) = self.model_in(&table.name, table.place) {
                for (relation, target) in table.relations.into_iter().zip(targets) {
                    self.relate(model, relation, target);
                }
                let model = &mut self.entities[model];
                model.table = model.table.take().or(table.table);
            } else if let [Some(first), Some(second)] = targets[..]
                && only_joins(&table)
            {
                joins.insert(table_key(&table), [first, second]);
                let relation =
                    EntityRelation { field: table.name, to: String::new(), is_to_many: true };
                self.relate(first, relation, Some(second));
            } else {
                for (relation, target) in table.relations.iter_mut().zip(targets) {
                    target.inspect(|&model| relation.to.clone_from(&self.entities[model].name));
                }
                own.push(table);
            }
        }
        own.into_iter().for_each(|table| self.push(table));
        joins
    }

    /// Gives a model a relation that its schema has, unless either side declares one already.
    fn relate(&mut self, from: usize, mut relation: EntityRelation, to: Option<usize>) {
        let leads =
            |from: usize, to: &str| self.entities[from].relations.iter().any(|own| own.to == to);
        to.inspect(|&to| relation.to.clone_from(&self.entities[to].name));
        if leads(from, &relation.to) || to.is_some_and(|to| leads(to, &self.entities[from].name)) {
            return;
        }
        let model = &mut self.entities[from];
        let stored =
            model.fields.iter().find(|field| field.column.as_ref() == Some(&relation.field));
        stored.inspect(|field| relation.field.clone_from(&field.name));
        model.relations.push(relation);
    }

    fn attach(&mut self, statements: &[(String, Place)], joins: &Joins, found: &mut Findings) {
        let has_schema = !self.entities.is_empty();
        let mut undeclared = FxHashSet::default();
        for &(ref text, place) in statements {
            for TableUse { table, is_write } in sql::uses(text) {
                let (key, kind) =
                    (key_of(&table), if is_write { AccessKind::Write } else { AccessKind::Read });
                // The query languages of Java's ORMs name entities in place of tables.
                let namesakes = self.by_table.get(&key).or_else(|| self.by_name.get(&table));
                let entity = self.nearest(namesakes, place).map(|index| vec![index]);
                match entity.or_else(|| joins.get(&key).map(Vec::from)) {
                    Some(all) => all.into_iter().for_each(|index| {
                        self.entities[index].accesses.push(Access { place, kind })
                    }),
                    None if sql::is_filled_in(&key) => {
                        found.not_followed(Topic::Entities, "SQL whose table is not known", place);
                    }
                    // What is only read may be a view or the database's own.
                    None if (is_write || !has_schema)
                        && !is_built_in(&table)
                        && undeclared.insert(key) =>
                    {
                        let what = format!("the table `{table}`, which no schema declares");
                        found.not_followed(Topic::Entities, &what, place);
                    }
                    None => {}
                }
            }
        }
    }
}

/// Whether each column is part of a foreign key, or is a key with no meaning of its own.
fn only_joins(table: &Entity) -> bool {
    let is_foreign = |name: &str| {
        let mut columns = table.relations.iter().flat_map(|relation| relation.field.split(", "));
        columns.any(|column| column.eq_ignore_ascii_case(name))
    };
    table.fields.iter().all(|field| {
        is_foreign(&field.name) || field.is_key && field.name.eq_ignore_ascii_case("id")
    })
}

fn is_built_in(table: &str) -> bool {
    let table = table.to_lowercase();
    table == "dual"
        || ["pg_", "sqlite_", "information_schema.", "sys.", "system."]
            .iter()
            .any(|start| table.starts_with(start))
}
