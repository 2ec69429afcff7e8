//! TypeORM's entities.

use codelore_facts::SymbolId;
use heck::{ToSnakeCase, ToUpperCamelCase};

use super::{add_implied, class_fields, new_field, options_of, relate, target_name};
use crate::accesses::{self, Verbs};
use crate::application::{Entity, Field, Place, Topic};
use crate::findings::Findings;
use crate::javascript::nest::Decorators;
use crate::javascript::shared::{class_and_bases, fields, option, option_text, variable_of};
use crate::rule::Rule;
use crate::run::{Call, Declaration, Run, Value, Watch};

const FRAMEWORK: &str = "TypeORM";
const MARKERS: &[&str] =
    &["typeorm.Entity", "typeorm.ViewEntity", "typeorm.ChildEntity", "typeorm.EntitySchema"];
const MOST_EMBEDDING: u32 = 3;

const VERBS: Verbs = Verbs {
    packages: &["typeorm", "@nestjs/typeorm"],
    reads: &[
        "find",
        "findBy",
        "findOne",
        "findOneBy",
        "findOneOrFail",
        "findOneByOrFail",
        "findAndCount",
        "findAndCountBy",
        "findByIds",
        "count",
        "countBy",
        "exists",
        "existsBy",
        "exist",
        "sum",
        "createQueryBuilder",
    ],
    writes: &[
        "save",
        "insert",
        "update",
        "upsert",
        "delete",
        "remove",
        "softDelete",
        "softRemove",
        "restore",
        "recover",
        "increment",
        "decrement",
        "clear",
    ],
};

pub(in crate::javascript) const RULE: Rule =
    Rule { watch: Watch { names: MARKERS, needs: &["typeorm"], ..Watch::NOTHING }, apply };

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let (decorators, mut entities) = (Decorators::new(run), Vec::new());
    for call in run.calls().filter(|call| MARKERS.iter().any(|marker| call.is(marker))) {
        entities.extend(match call.decorates() {
            Some(class) => Some(of_class(&decorators, class, call, found)),
            None => of_schema(run, call),
        });
    }
    let repositories = repositories(run, &entities);
    accesses::add(run, &VERBS, &mut entities, &repositories);
    found.entities.append(&mut entities);
}

fn of_class<'run, 'a>(
    decorators: &Decorators<'run, 'a>,
    class: Declaration<'run, 'a>,
    marker: Call<'run, 'a>,
    found: &mut Findings,
) -> Entity {
    let mut entity = Entity::new(FRAMEWORK, class.name().to_owned(), class.place(), class.symbol());
    // A child is stored in its parent's table.
    let mut owners = class_and_bases(class).into_iter().filter(|_| marker.is(MARKERS[2]));
    let parent = owners.find_map(|base| Some((base, decorators.find(base, MARKERS[0])?)));
    let (owner, marker) = parent.unwrap_or((class, marker));
    let named = marker.at(0).filter(|first| first.entries().is_none());
    entity.table = match named.or(option(options_of(marker), "name")) {
        Some(name) => name.text(),
        None => Some(owner.name().to_snake_case()),
    };
    entity.fields = columns(decorators, class, MOST_EMBEDDING);
    for field in class_fields(class) {
        read_relation(&mut entity, field, &decorators.of(field), found);
    }
    entity
}

fn columns<'run, 'a>(
    decorators: &Decorators<'run, 'a>,
    class: Declaration<'run, 'a>,
    depth: u32,
) -> Vec<Field> {
    let mut all = Vec::new();
    for field in class_fields(class) {
        let is_column = |call: &Call<'_, '_>| {
            let path = call.path();
            path.starts_with("typeorm.") && path.ends_with("Column") && path != "typeorm.JoinColumn"
        };
        let Some(marker) = decorators.of(field).into_iter().find(is_column) else { continue };
        let (options, name) = (options_of(marker), field.name());
        let embedded = marker.at(0).and_then(Value::result).and_then(Value::declaration);
        if let Some(embedded) = embedded.filter(|inner| inner.is_class() && depth > 0) {
            let inner = columns(decorators, embedded, depth - 1).into_iter();
            all.extend(inner.map(|it| Field {
                name: format!("{name}.{}", it.name),
                column: None,
                ..it
            }));
            continue;
        }
        let stored = || marker.at(0).and_then(Value::text).or_else(|| option_text(options, "type"));
        all.push(Field {
            column: option_text(options, "name").filter(|column| column != name),
            is_key: marker.name().starts_with("Primary")
                || marker.name() == "ObjectIdColumn"
                || option(options, "primary").is_some_and(Value::is_true),
            ..new_field(name, field.type_text().or_else(stored), field.place())
        });
    }
    all
}

fn read_relation(
    entity: &mut Entity,
    field: Declaration<'_, '_>,
    decorators: &[Call<'_, '_>],
    found: &mut Findings,
) {
    let named =
        |name: &str| decorators.iter().find(|it| it.is(&format!("typeorm.{name}"))).copied();
    let kinds = ["ManyToOne", "OneToOne", "OneToMany", "ManyToMany"];
    let Some(relation) = kinds.into_iter().find_map(named) else { return };
    match relation.at(0).and_then(target_name) {
        Some(to) => relate(entity, field.name(), to, relation.name().ends_with("Many")),
        None => found.not_followed(Topic::Entities, "a relation that is not known", field.place()),
    }
    // The side that owns a relation has a column for it.
    let join = named("JoinColumn");
    if relation.name() == "ManyToOne" || relation.name() == "OneToOne" && join.is_some() {
        add_join_column(entity, field.name(), join.and_then(|join| join.at(0)), field.place());
    }
}

fn add_join_column(entity: &mut Entity, relation: &str, join: Option<Value<'_, '_>>, place: Place) {
    let options = join.and_then(|join| join.one_or_many().pop());
    let key = option_text(options, "referencedColumnName").unwrap_or_else(|| "id".to_owned());
    let name = option_text(options, "name")
        .unwrap_or_else(|| format!("{relation}{}", key.to_upper_camel_case()));
    add_implied(entity, new_field(&name, None, place));
}

fn of_schema(run: &Run<'_>, call: Call<'_, '_>) -> Option<Entity> {
    let (options, symbol) = (call.at(0), variable_of(run, call.result()));
    let mut entity = Entity::new(FRAMEWORK, option_text(options, "name")?, call.place(), symbol);
    entity.table = option_text(options, "tableName").or(Some(entity.name.to_snake_case()));
    for (name, column) in option(options, "columns").map(fields).unwrap_or_default() {
        let type_name =
            option(Some(column), "type").map(|it| it.text().unwrap_or_else(|| it.written()));
        entity.fields.push(Field {
            column: option_text(Some(column), "name").filter(|column| *column != name),
            is_key: option(Some(column), "primary").is_some_and(Value::is_true),
            ..new_field(&name, type_name, column.place())
        });
    }
    for (name, relation) in option(options, "relations").map(fields).unwrap_or_default() {
        let kind = option_text(Some(relation), "type").unwrap_or_default();
        let join = option(Some(relation), "joinColumn").filter(|join| !join.is_false());
        if kind == "many-to-one" || kind == "one-to-one" && join.is_some() {
            add_join_column(&mut entity, &name, join, relation.place());
        }
        if let Some(to) = option(Some(relation), "target").and_then(target_name) {
            relate(&mut entity, &name, to, kind.ends_with("many"));
        }
    }
    Some(entity)
}

/// The classes that extend `Repository<User>`, each with its entity's position.
fn repositories(run: &Run<'_>, entities: &[Entity]) -> Vec<(SymbolId, usize)> {
    let mut all = Vec::new();
    for (index, entity) in entities.iter().enumerate() {
        let users = entity.symbol.map_or(&[][..], |symbol| run.users(symbol)).iter();
        let users =
            users.filter_map(|&(file, used)| Some(SymbolId { file, definition: used.from? }));
        let is_repository = |&user: &SymbolId| {
            run.codebase().project.definition(user).kind.is_type()
                && run.outside_bases(user).iter().any(|base| base == "typeorm.Repository")
        };
        all.extend(users.filter(is_repository).map(|class| (class, index)));
    }
    all
}
