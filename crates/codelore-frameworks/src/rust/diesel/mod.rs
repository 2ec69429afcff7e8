//! Diesel's tables, the structs that are their rows, and the queries that start from them.

mod queries;

use codelore_facts::FileId;
use heck::ToSnakeCase;
use rustc_hash::{FxHashMap, FxHashSet};

use self::queries::Queries;
use super::generated::nearest;
use super::syntax::{Options, derives, last_name};
use crate::application::{Entity, EntityRelation, Field, Topic};
use crate::codebase::Codebase;
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Call, Declaration, Run, Value, Watch};

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        names: paths! {
            "diesel": "table" "joinable" "Queryable" "Identifiable" "Selectable" "HasQuery";
            "diesel.prelude": "table" "joinable" "Queryable" "Identifiable" "Selectable" "HasQuery";
        },
        ..Watch::NOTHING
    },
    apply,
};

struct Schema<'a> {
    codebase: Codebase<'a>,
    entities: Vec<Entity>,
    /// By the name of the module that `table!` makes.
    named: FxHashMap<String, Vec<usize>>,
}

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let calls_of = |name| {
        run.calls().filter(move |call| call.name() == name && call.callee().is_below("diesel"))
    };
    let mut schema =
        Schema { codebase: run.codebase(), entities: Vec::new(), named: FxHashMap::default() };
    for call in calls_of("table") {
        match table(call) {
            Some(entity) => schema.add(entity),
            None => {
                found.not_followed(Topic::Entities, "a table that is not understood", call.place())
            }
        }
    }
    if schema.entities.is_empty() {
        return;
    }
    let mut rows = run.declarations();
    rows.retain(|&row| {
        derives(row, "diesel", &["Queryable", "Identifiable", "Selectable", "HasQuery"])
    });
    let rows: Vec<_> =
        rows.into_iter().filter_map(|row| Some((row, schema.table_of(row)?))).collect();
    schema.name_after(&rows);
    calls_of("joinable").for_each(|call| _ = schema.join(call));
    rows.iter().for_each(|&(row, child)| schema.associate(row, child, &rows));
    let rows = rows.iter().filter_map(|&(row, index)| Some((row.symbol()?, index))).collect();
    for (index, access) in (Queries { run, schema: &schema, rows }).accesses() {
        schema.entities[index].accesses.push(access);
    }
    found.entities.extend(schema.entities);
}

/// Reads `schema.name (key, key) { column -> Type, .. }`, after any `use` and attributes.
fn table(call: Call<'_, '_>) -> Option<Entity> {
    let tokens = call.arguments();
    let (columns, header) = tokens.split_last()?;
    let (keys, header) = match header.split_last()? {
        (keys, header) if let Some(keys) = keys.items() => {
            (keys.into_iter().map(word).collect(), header)
        }
        _ => (vec!["id".to_owned()], header),
    };
    let (name, columns) = (*header.last()?, columns.items()?);
    let is_arrow = |at: usize| {
        columns.get(at..at + 2).is_some_and(|it| word(it[0]) == "-" && word(it[1]) == ">")
    };
    let arrows: Vec<usize> = (1..columns.len()).filter(|&at| is_arrow(at)).collect();
    let mut start = 0;
    let fields = arrows.into_iter().map(|arrow| {
        let (column, before) = (columns[arrow - 1], columns.get(start..arrow).unwrap_or_default());
        let type_name: Vec<String> =
            columns[arrow + 2..].iter().map(|&it| word(it)).take_while(|it| it != ",").collect();
        start = arrow + 2 + type_name.len();
        let (name, type_name) = (word(column), Some(type_name.concat()));
        let is_key = keys.contains(&name);
        Field { name, type_name, column: sql_name(before), is_key, place: column.place() }
    });
    Some(Entity {
        name: word(name),
        table: Some(sql_name(header).unwrap_or_else(|| word(name))),
        place: name.place(),
        symbol: None,
        framework: "Diesel".to_owned(),
        fields: fields.collect(),
        relations: Vec::new(),
        accesses: Vec::new(),
    })
}

/// The text of a token. A group has none.
fn word(token: Value<'_, '_>) -> String {
    token.text().unwrap_or_default()
}

/// That of `#[sql_name = "name"]` among some tokens.
fn sql_name(tokens: &[Value<'_, '_>]) -> Option<String> {
    tokens.iter().filter_map(|token| token.items()).find_map(|group| match group[..] {
        [key, _, name] if word(key) == "sql_name" => name.text(),
        _ => None,
    })
}

impl Schema<'_> {
    /// A schema may be kept once for each kind of database.
    fn add(&mut self, entity: Entity) {
        let namesakes = self.named.entry(entity.name.clone()).or_default();
        let names = |entity: &Entity| -> FxHashSet<String> {
            entity.fields.iter().map(|it| it.name.clone()).collect()
        };
        if !namesakes.iter().any(|&other| names(&self.entities[other]) == names(&entity)) {
            namesakes.push(self.entities.len());
            self.entities.push(entity);
        }
    }

    fn find(&self, module: &str, file: FileId) -> Option<usize> {
        nearest(self.codebase, &self.entities, self.named.get(module)?, file)
    }

    /// Where none is written, Diesel adds an `s` to the struct's name.
    fn table_of(&self, row: Declaration<'_, '_>) -> Option<usize> {
        let older = row
            .decorators()
            .into_iter()
            .find(|it| it.name() == "table_name")
            .and_then(|it| it.at(0));
        let written = Options::of(row, &["diesel"]).value("table_name").or(older).map(last_name);
        self.find(&written.unwrap_or_else(|| row.name().to_snake_case() + "s"), row.place().file)
    }

    /// A table takes the name of the struct that can stand for a row, and has the most of it.
    fn name_after(&mut self, rows: &[(Declaration<'_, '_>, usize)]) {
        let mut rows = rows.to_vec();
        rows.reverse();
        rows.sort_by_cached_key(|&(row, _)| {
            (derives(row, "diesel", &["Identifiable"]), row.parts().len())
        });
        for (row, index) in rows {
            let entity = &mut self.entities[index];
            // One that selects a few columns is a view of the table.
            if derives(row, "diesel", &["Identifiable"])
                || 2 * row.parts().len() > entity.fields.len()
            {
                (entity.name, entity.symbol, entity.place) =
                    (row.name().to_owned(), row.symbol(), row.place());
            }
        }
    }

    /// Reads `child -> parent (column)`.
    fn join(&mut self, call: Call<'_, '_>) -> Option<()> {
        let (tokens, file) = (call.arguments(), call.place().file);
        let arrow = tokens.iter().position(|&token| word(token) == "-")?;
        let [.., parent, columns] = tokens[arrow..] else { return None };
        let child = self.find(&word(*tokens[..arrow].last()?), file)?;
        self.relate(child, word(*columns.items()?.first()?), self.find(&word(parent), file)?);
        Some(())
    }

    /// Reads each `#[diesel(belongs_to(Parent, foreign_key = column))]`.
    fn associate(
        &mut self,
        row: Declaration<'_, '_>,
        child: usize,
        rows: &[(Declaration<'_, '_>, usize)],
    ) {
        for parts in Options::of(row, &["diesel"]).all("belongs_to").filter_map(Value::items) {
            let owner = parts.first().map(|&owner| last_name(owner)).unwrap_or_default();
            if let Some(&(owner, parent)) = rows.iter().find(|(row, _)| row.name() == owner) {
                let column = parts
                    .iter()
                    .skip(1)
                    .find_map(|it| it.entries()?.pop())
                    .map(|(_, it)| last_name(it));
                self.relate(
                    child,
                    column.unwrap_or_else(|| owner.name().to_snake_case() + "_id"),
                    parent,
                );
            }
        }
    }

    fn relate(&mut self, child: usize, field: String, parent: usize) {
        let relation =
            EntityRelation { field, to: self.entities[parent].name.clone(), is_to_many: false };
        if !self.entities[child].relations.contains(&relation) {
            self.entities[child].relations.push(relation);
        }
    }
}
