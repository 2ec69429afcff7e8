//! The tables that Laravel's migrations leave, when they are run in the order of their files.

use codelore_facts::{has_word, paths};
use rustc_hash::FxHashMap;

use crate::application::{Entity, EntityRelation, Field, Place, Topic};
use crate::findings::Findings;
use crate::plurals::plural;
use crate::run::{Call, Run, Value, ValueId};

pub(super) const SCHEMAS: &[&str] = &["Illuminate.Support.Facades.Schema", "Schema"];

/// The methods of a blueprint whose first argument is no new column.
const NO_COLUMNS: &str = "charset collation comment dropForeign dropFullText dropIndex dropPrimary dropSpatialIndex dropUnique \
    engine foreign fullText index rawIndex renameIndex spatialIndex unique";
/// The methods that add or drop columns of their own choice, and those columns.
const USUAL: [(&str, &str); 4] = [
    ("id", "id"),
    (
        "timestamps timestampsTz nullableTimestamps datetimes dropTimestamps dropTimestampsTz",
        "created_at updated_at",
    ),
    (
        "softDeletes softDeletesTz softDeletesDatetime dropSoftDeletes dropSoftDeletesTz",
        "deleted_at",
    ),
    ("rememberToken dropRememberToken", "remember_token"),
];

pub(super) fn tables(run: &Run<'_>, found: &mut Findings) -> Vec<Entity> {
    let project = run.codebase().project;
    let is_undoing = |place: Place| place.symbol().is_some_and(|it| project.name_of(it) == "down");
    let mut calls = Vec::from_iter(run.calls().filter(|call| {
        let place = call.place();
        SCHEMAS.iter().any(|it| call.callee().is_below(it))
            && !is_undoing(place)
            && project.path(place.file).to_lowercase().contains("migrations/")
    }));
    calls.sort_by_cached_key(|call| paths::file_name(project.path(call.place().file)));
    let (mut tables, mut blueprints) =
        (Vec::<Entity>::new(), FxHashMap::<ValueId, String>::default());
    // The column that each chain of calls is about, with its table.
    let mut columns = FxHashMap::<ValueId, (String, String)>::default();
    for call in calls {
        let (receiver, text) =
            (call.receiver().map(Value::id), |position| call.at(position).and_then(Value::text));
        if let Some(name) = receiver.and_then(|it| blueprints.get(&it)) {
            let column = tables
                .iter_mut()
                .find(|it| it.name == *name)
                .and_then(|table| change(run, table, call));
            columns.extend(column.map(|column| (call.result().id(), (name.clone(), column))));
        } else if let Some((name, column)) = receiver.and_then(|it| columns.get(&it)).cloned() {
            tables
                .iter_mut()
                .filter(|it| it.name == name)
                .for_each(|table| modify(table, &column, call));
            columns.insert(call.result().id(), (name, column));
        } else if let Some(name) = text(0) {
            match &*call.name() {
                "create" | "drop" | "dropIfExists" => tables.retain(|it| it.name != name),
                "rename" => {
                    for (table, new) in tables.iter_mut().filter(|it| it.name == name).zip(text(1))
                    {
                        (table.table, table.name) = (Some(new.clone()), new);
                    }
                }
                _ => {}
            }
            tables.extend((call.name() == "create").then(|| Entity::table(&name, call.place())));
            blueprints.extend(call.handed_over().map(|blueprint| (blueprint.id(), name)));
        } else if call.name() == "create" {
            found.not_followed(Topic::Entities, "a table whose name is not known", call.place());
        }
    }
    tables
}

/// Applies a method of a blueprint, and gives the column that it is about.
fn change(run: &Run<'_>, table: &mut Entity, call: Call<'_, '_>) -> Option<String> {
    let method = call.name();
    let given =
        if method.starts_with("drop") { call.arguments() } else { Vec::from_iter(call.at(0)) };
    let mut names =
        Vec::from_iter(given.into_iter().flat_map(Value::one_or_many).filter_map(Value::text));
    match USUAL.iter().find(|it| has_word(it.0, &method)) {
        Some((_, usual)) if names.is_empty() || usual.contains(' ') => {
            names = usual.split(' ').map(str::to_owned).collect()
        }
        _ if method.ends_with("orphs") => {
            names = names.iter().flat_map(|it| [format!("{it}_type"), format!("{it}_id")]).collect()
        }
        _ if method.ends_with("IdFor") => {
            let model = call
                .at(0)?
                .symbol()
                .map(|it| heck::ToSnakeCase::to_snake_case(run.codebase().project.name_of(it)));
            names = Vec::from_iter(call.at(1).and_then(Value::text).or(model.map(|it| it + "_id")));
        }
        _ => {}
    }
    let named = table.fields.iter_mut().filter(|field| names.contains(&field.name));
    match &*method {
        _ if has_word(NO_COLUMNS, &method) => {}
        "primary" => named.for_each(|field| field.is_key = true),
        "renameColumn" => named.zip(call.at(1)?.text()).for_each(|(field, new)| field.name = new),
        _ if method.starts_with("drop") || method == "removeColumn" => {
            table.fields.retain(|field| !names.contains(&field.name));
            table.relations.retain(|relation| !names.contains(&relation.field));
        }
        _ => {
            for name in &names {
                let is_key = method == "id" || method.ends_with("ncrements");
                let field = Field {
                    name: name.clone(),
                    type_name: Some(method.clone()),
                    column: None,
                    is_key,
                    place: call.place(),
                };
                match table.fields.iter_mut().find(|old| old.name == *name) {
                    Some(old) => *old = Field { is_key: old.is_key || is_key, ..field },
                    None => table.fields.push(field),
                }
            }
        }
    }
    names.pop()
}

/// Applies a method of a column.
fn modify(table: &mut Entity, column: &str, call: Call<'_, '_>) {
    match &*call.name() {
        "primary" => {
            table.fields.iter_mut().filter(|it| it.name == column).for_each(|it| it.is_key = true)
        }
        "constrained" | "on" => {
            let to = call
                .argument(0, "table")
                .and_then(Value::text)
                .unwrap_or_else(|| plural(column.trim_end_matches("_id")));
            table.relations.retain(|old| old.field != column);
            table.relations.push(EntityRelation {
                field: column.to_owned(),
                to,
                is_to_many: false,
            });
        }
        _ => {}
    }
}
