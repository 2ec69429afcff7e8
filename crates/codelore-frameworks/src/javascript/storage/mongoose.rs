//! Mongoose's models, also those that `@nestjs/mongoose` makes of classes.

use super::{add_implied, class_fields, new_field, plurals, relate, target_name};
use crate::accesses::{self, Verbs};
use crate::application::{Entity, Place, Topic};
use crate::findings::Findings;
use crate::javascript::shared::{chain, fields, flattened, option, option_text};
use crate::rule::Rule;
use crate::run::{Call, Declaration, Run, Value, Watch};

const FRAMEWORK: &str = "Mongoose";
const CLASS_MARKER: &str = "@nestjs/mongoose.Schema";
const MOST_NESTING: u32 = 4;

const VERBS: Verbs = Verbs {
    packages: &["mongoose", "@nestjs/mongoose"],
    reads: &[
        "find",
        "findOne",
        "findById",
        "countDocuments",
        "estimatedDocumentCount",
        "count",
        "distinct",
        "exists",
        "aggregate",
        "paginate",
    ],
    writes: &[
        "create",
        "save",
        "insertMany",
        "insertOne",
        "update",
        "updateOne",
        "updateMany",
        "replaceOne",
        "deleteOne",
        "deleteMany",
        "remove",
        "bulkWrite",
        "findOneAndUpdate",
        "findOneAndDelete",
        "findOneAndRemove",
        "findOneAndReplace",
        "findByIdAndUpdate",
        "findByIdAndDelete",
        "findByIdAndRemove",
    ],
};

pub(in crate::javascript) const RULE: Rule = Rule {
    watch: Watch {
        objects: &["mongoose.createConnection", "mongoose.Connection"],
        names: &["mongoose.model", "mongoose.Schema", "mongoose.connection.model", CLASS_MARKER],
        needs: &["mongoose", "@nestjs/mongoose"],
        telling: |path| {
            path.starts_with("mongoose.").then_some(if path.ends_with(".model") {
                &[0, 1]
            } else {
                &[]
            })
        },
        ..Watch::NOTHING
    },
    apply,
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let changes: Vec<_> = run
        .calls()
        .filter(|call| matches!(&*call.name(), "add" | "set" | "discriminator"))
        .collect();
    let mut entities = Vec::new();
    for call in run.calls() {
        let is_model = matches!(&*call.name(), "model" | "discriminator")
            && call.callee().is_below("mongoose");
        if let Some(schema) = call.at(1).filter(|_| is_model) {
            match of_model(run, call, schema, &changes) {
                Some(entity) => entities.push(entity),
                None => {
                    found.not_followed(Topic::Entities, "a model that is not known", call.place())
                }
            }
        } else if let Some(class) = call.decorates().filter(|_| call.is(CLASS_MARKER)) {
            // A schema with no id is part of another's documents.
            let is_part = option(call.at(0), "_id").is_some_and(Value::is_false);
            entities.extend((!is_part).then(|| of_class(class, call.at(0))));
        }
    }
    accesses::add(run, &VERBS, &mut entities, &[]);
    found.entities.append(&mut entities);
}

fn of_model<'run, 'a>(
    run: &Run<'_>,
    call: Call<'run, 'a>,
    schema: Value<'run, 'a>,
    changes: &[Call<'run, 'a>],
) -> Option<Entity> {
    let (name, place, project) = (call.at(0)?.text()?, call.place(), run.codebase().project);
    let variable = place.symbol().filter(|&symbol| project.definition(symbol).kind.is_data());
    let mut entity = Entity::new(FRAMEWORK, name, place, variable);
    // A discriminator shares the collection and the fields of its base.
    let base = call.receiver().and_then(Value::call).filter(|_| call.name() == "discriminator");
    let mut options = None;
    for schema in base.and_then(|base| base.at(1)).into_iter().chain([schema]) {
        let made = chain(schema).first().copied();
        options = options.or(made.and_then(|made| made.at(1)));
        let is_added = |change: &&Call<'_, '_>| {
            change.name() == "add" && change.receiver().is_some_and(|it| it.id() == schema.id())
        };
        let added = changes.iter().filter(is_added).filter_map(|change| change.at(0));
        let paths = made.map_or(Some(schema), |made| made.at(0)).into_iter().chain(added);
        for (name, path) in flattened(&paths.collect::<Vec<_>>()).into_iter().flat_map(fields) {
            entity.fields.push(new_field(&name, Some(type_name(path, MOST_NESTING)), path.place()));
            read_references(&mut entity, &name, path, (false, MOST_NESTING));
        }
    }
    let derives_from_it = |change: &Call<'_, '_>| {
        change.name() == "discriminator"
            && change.receiver().is_some_and(|model| model.id() == call.result().id())
    };
    if base.is_some() || changes.iter().any(derives_from_it) {
        let key = option_text(options, "discriminatorKey").unwrap_or_else(|| "__t".to_owned());
        add_implied(&mut entity, new_field(&key, Some("String".to_owned()), place));
    }
    let owner = base.unwrap_or(call);
    finish(&mut entity, options, owner.at(0)?.text()?);
    entity.table = owner.at(2).and_then(Value::text).or(entity.table.take());
    Some(entity)
}

fn of_class(class: Declaration<'_, '_>, options: Option<Value<'_, '_>>) -> Entity {
    let mut entity = Entity::new(FRAMEWORK, class.name().to_owned(), class.place(), class.symbol());
    for field in class_fields(class) {
        let Some(marker) = field.decorator("@nestjs/mongoose.Prop") else { continue };
        entity.fields.push(new_field(field.name(), field.type_text(), field.place()));
        if let Some(path) = marker.at(0) {
            read_references(&mut entity, field.name(), path, (false, MOST_NESTING));
        }
    }
    finish(&mut entity, options, class.name().to_owned());
    entity
}

/// Adds what Mongoose gives each model: its collection, its id and its timestamps.
fn finish(entity: &mut Entity, options: Option<Value<'_, '_>>, model: String) {
    entity.table =
        option_text(options, "collection").or_else(|| Some(plurals::of_mongoose(&model)));
    let implied =
        |name: &str, kind: &str, place: Place| new_field(name, Some(kind.to_owned()), place);
    if !entity.fields.iter().any(|field| field.name == "_id") {
        entity.fields.insert(0, implied("_id", "ObjectId", entity.place));
    }
    entity.fields.iter_mut().for_each(|field| field.is_key = field.name == "_id");
    let stamps = option(options, "timestamps").filter(|stamps| !stamps.is_false());
    for name in ["createdAt", "updatedAt"].into_iter().filter(|_| stamps.is_some()) {
        match option_text(stamps, name).as_deref() {
            Some("false") => {}
            None | Some("true") => add_implied(entity, implied(name, "Date", entity.place)),
            Some(own) => add_implied(entity, implied(own, "Date", entity.place)),
        }
    }
}

fn type_name(path: Value<'_, '_>, depth: u32) -> String {
    match (path.items(), option(Some(path), "type"), path.path()) {
        (Some(items), ..) if depth > 0 => {
            format!("[{}]", items.first().map(|&it| type_name(it, depth - 1)).unwrap_or_default())
        }
        (_, Some(inner), _) if depth > 0 => type_name(inner, depth - 1),
        (.., Some(outside)) if !outside.ends_with(')') => {
            outside.rsplit('.').next().unwrap_or_default().to_owned()
        }
        _ => path.text().unwrap_or_else(|| "Object".to_owned()),
    }
}

/// Finds each `ref` in a path, in its list, or in the documents inside it.
fn read_references(
    entity: &mut Entity,
    name: &str,
    path: Value<'_, '_>,
    (is_many, depth): (bool, u32),
) {
    let Some(depth) = depth.checked_sub(1) else { return };
    let inner = option(Some(path), "type");
    if let Some(items) = path.items() {
        items.into_iter().for_each(|item| read_references(entity, name, item, (true, depth)));
    } else if let Some(to) = option(Some(path), "ref").and_then(referred_name) {
        relate(entity, name, to, is_many || inner.and_then(Value::items).is_some());
    } else if let Some(inner) = inner {
        read_references(entity, name, inner, (is_many, depth));
    } else {
        let schema = path.call().filter(|made| made.is("mongoose.Schema")).and_then(|it| it.at(0));
        for (key, inner) in fields(schema.unwrap_or(path)) {
            read_references(entity, &format!("{name}.{key}"), inner, (is_many, depth));
        }
    }
}

/// A `ref` is a name, a model, or the `name` of a class.
fn referred_name(target: Value<'_, '_>) -> Option<String> {
    let of_model = || target.call().filter(|made| made.name() == "model")?.at(0)?.text();
    let of_class = || target.written().strip_suffix(".name").map(str::to_owned);
    target_name(target).or_else(of_model).or_else(of_class)
}
