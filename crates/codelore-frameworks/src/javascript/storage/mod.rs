//! The libraries that store entities, and what their rules share.

pub(super) mod drizzle;
pub(super) mod mongoose;
mod plurals;
pub(super) mod prisma;
mod registry;
pub(super) mod sequelize;
mod sequelize_classes;
pub(super) mod sql;
pub(super) mod typeorm;

use rustc_hash::FxHashSet;

use super::shared::class_and_bases;
use crate::application::{Entity, EntityRelation, Field, Place};
use crate::run::{Call, Declaration, Value};

fn new_field(name: &str, type_name: Option<String>, place: Place) -> Field {
    Field { name: name.to_owned(), type_name, column: None, is_key: false, place }
}

fn relate(entity: &mut Entity, field: &str, to: String, is_to_many: bool) {
    let relation = EntityRelation { field: field.to_owned(), to, is_to_many };
    if !entity.relations.contains(&relation) {
        entity.relations.push(relation);
    }
}

/// Adds a field that the library makes, unless the code declares it too.
fn add_implied(entity: &mut Entity, field: Field) {
    let is_it = |name: &String| *name == field.name || Some(name) == field.column.as_ref();
    if !entity.fields.iter().any(|own| is_it(&own.name) || own.column.as_ref().is_some_and(is_it)) {
        entity.fields.push(field);
    }
}

/// The fields of a class, with the inherited ones first. One that is declared again counts once.
fn class_fields<'run, 'a>(class: Declaration<'run, 'a>) -> Vec<Declaration<'run, 'a>> {
    let mut seen = FxHashSet::default();
    let parts = class_and_bases(class).into_iter().flat_map(|it| it.parts().into_iter().rev());
    let decorated = parts.filter(|part| !part.decorators().is_empty());
    let mut fields: Vec<_> = decorated.filter(|part| seen.insert(part.name())).collect();
    fields.reverse();
    fields
}

/// The argument of a decorator that holds its options.
fn options_of<'run, 'a>(decorator: Call<'run, 'a>) -> Option<Value<'run, 'a>> {
    decorator.arguments().into_iter().rfind(|given| given.entries().is_some())
}

/// The name of the entity in `() => User`, `User` or `"User"`.
fn target_name(target: Value<'_, '_>) -> Option<String> {
    let target = target.result().unwrap_or(target);
    let class = target.declaration().filter(|declared| declared.is_class());
    class.map(|class| class.name().to_owned()).or_else(|| target.text())
}
