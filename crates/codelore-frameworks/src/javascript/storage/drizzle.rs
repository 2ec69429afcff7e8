//! Drizzle's tables and relations.

use rustc_hash::FxHashMap;

use super::{new_field, registry, relate};
use crate::accesses::{self, Verbs};
use crate::application::{Entity, Field, Topic, UNKNOWN_PART};
use crate::findings::Findings;
use crate::javascript::shared::{chain, fields, flattened, option, variable_of};
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch};

const DIALECTS: &[&str] = &[
    "drizzle-orm/pg-core",
    "drizzle-orm/mysql-core",
    "drizzle-orm/sqlite-core",
    "drizzle-orm/singlestore-core",
    RELATIONS,
];
const RELATIONS: &str = "drizzle-orm.relations";
/// Stands for what Drizzle hands to the functions in a schema.
const HANDED: &str = "drizzle-orm()";

const VERBS: Verbs = Verbs {
    packages: &[
        "drizzle-orm",
        "drizzle-orm/node-postgres",
        "drizzle-orm/postgres-js",
        "drizzle-orm/libsql",
        "drizzle-orm/d1",
        "drizzle-orm/mysql2",
        "drizzle-orm/better-sqlite3",
        "drizzle-orm/bun-sqlite",
        "drizzle-orm/neon-http",
        "drizzle-orm/neon-serverless",
        "drizzle-orm/planetscale-serverless",
        "drizzle-orm/vercel-postgres",
    ],
    reads: &["from", "$count"],
    writes: &["insert", "update", "delete"],
};
const QUERIES: Verbs = Verbs { reads: &["findMany", "findFirst"], writes: &[], ..VERBS };

pub(in crate::javascript) const RULE: Rule =
    Rule { watch: Watch { names: DIALECTS, needs: &["drizzle-orm"], ..Watch::NOTHING }, apply };

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let mut entities = Vec::new();
    for call in run.calls().filter(|&call| is_table(call)) {
        match table(run, call) {
            Some(entity) => entities.push(entity),
            None => found.not_followed(Topic::Entities, "a table that is not known", call.place()),
        }
    }
    let by_name: FxHashMap<_, _> = entities.iter().map(|it| it.name.clone()).zip(0..).collect();
    for call in run.calls().filter(|call| call.is(RELATIONS)) {
        let owner = call.at(0).and_then(|owner| by_name.get(&entity_name(run, owner)?));
        let Some((&owner, listed)) = owner.zip(call.at(1).and_then(|it| it.result_for(HANDED)))
        else {
            continue;
        };
        for (name, relation) in fields(listed) {
            let Some(&kind) = chain(relation).first() else { continue };
            if let Some(to) = kind.at(0).and_then(|target| entity_name(run, target)) {
                // It gives a name to the foreign key that it goes by.
                let keys = flattened(option(kind.at(1), "fields").as_slice());
                let keys: Vec<String> = keys.into_iter().filter_map(member_name).collect();
                let entity: &mut Entity = &mut entities[owner];
                entity.relations.retain(|known| !keys.contains(&known.field));
                relate(entity, &name, to, kind.name() == "many");
            }
        }
    }
    accesses::add(run, &VERBS, &mut entities, &[]);
    for (index, access) in registry::accesses(run, &QUERIES, &by_name) {
        entities[index].accesses.push(access);
    }
    found.entities.append(&mut entities);
}

fn is_table(call: Call<'_, '_>) -> bool {
    let path = call.path();
    let path = path.trim_end_matches(".withRLS");
    path.starts_with("drizzle-orm/")
        && ["Table", "TableCreator()", "Schema().table"].iter().any(|end| path.ends_with(end))
        && call.at(1).is_some()
}

/// An entity is named by the variable that holds its table.
fn entity_name(run: &Run<'_>, table: Value<'_, '_>) -> Option<String> {
    let made = chain(table).into_iter().find(|&call| is_table(call))?;
    let variable =
        made.place().symbol().filter(|&it| run.codebase().project.definition(it).kind.is_data());
    variable.map(|it| run.codebase().project.name_of(it).to_owned()).or_else(|| made.at(0)?.text())
}

fn table(run: &Run<'_>, call: Call<'_, '_>) -> Option<Entity> {
    let (name, symbol) = (entity_name(run, call.result())?, variable_of(run, call.result()));
    let mut entity = Entity::new("Drizzle", name, call.place(), symbol);
    // A creator's function is written around the name, as in `shop_${name}`.
    let pattern = call.callee().call().and_then(|creator| creator.at(0)?.result());
    let pattern = pattern.map_or(UNKNOWN_PART.to_owned(), |it| it.texts().swap_remove(0));
    entity.table = call.at(0)?.text().map(|name| pattern.replacen(UNKNOWN_PART, &name, 1));
    let columns = call.at(1).map(|given| given.result_for(HANDED).unwrap_or(given))?;
    for (name, column) in fields(columns) {
        let links = chain(column);
        let stored = links.first().and_then(|first| first.at(0)).filter(|it| it.is_text());
        entity.fields.push(Field {
            column: stored.and_then(Value::text).filter(|column| *column != name),
            is_key: links.iter().any(|link| link.name() == "primaryKey"),
            ..new_field(&name, links.first().and_then(|&it| type_name(it)), column.place())
        });
        let target = links.iter().find(|link| link.name() == "references").and_then(|it| it.at(0));
        if let Some(to) = target.and_then(|it| entity_name(run, it.result()?.receiver()?)) {
            relate(&mut entity, &name, to, false);
        }
    }
    let extras = call.at(2).and_then(|extras| extras.result_for(HANDED));
    let listed = extras.and_then(Value::items).unwrap_or_default().into_iter();
    let named = extras.map(fields).unwrap_or_default().into_iter().map(|(_, extra)| extra);
    for constraint in listed.chain(named).filter_map(|extra| chain(extra).first().copied()) {
        read_constraint(run, &mut entity, constraint);
    }
    Some(entity)
}

/// An enum or a custom type is known by the name that it is called by.
fn type_name(builder: Call<'_, '_>) -> Option<String> {
    let written = builder.result().written();
    let callee = written.split(['(', '<']).next()?;
    callee.rsplit('.').next().map(|name| name.trim().to_owned())
}

fn read_constraint(run: &Run<'_>, entity: &mut Entity, constraint: Call<'_, '_>) {
    let listed = option(constraint.at(0), "columns").map(Value::one_or_many);
    let columns =
        listed.unwrap_or_else(|| constraint.arguments()).into_iter().filter_map(member_name);
    let other = flattened(option(constraint.at(0), "foreignColumns").as_slice()).pop();
    let other = other.and_then(Value::receiver).map(|table| match table.is(HANDED) {
        true => Some(entity.name.clone()),
        false => entity_name(run, table),
    });
    for name in columns {
        if constraint.name() == "primaryKey" {
            entity.fields.iter_mut().filter(|it| it.name == name).for_each(|it| it.is_key = true);
        } else if let Some(to) = other.clone().flatten() {
            relate(entity, &name, to, false);
        }
    }
}

fn member_name(column: Value<'_, '_>) -> Option<String> {
    column.path()?.rsplit('.').next().map(str::to_owned)
}
