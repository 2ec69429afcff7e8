//! Sequelize's models and their associations.

use codelore_facts::{SymbolId, Term};
use heck::{ToSnakeCase, ToUpperCamelCase};

use super::{add_implied, new_field, plurals, registry, relate, sequelize_classes};
use crate::accesses::{self, Verbs};
use crate::application::{Entity, Field, Topic};
use crate::codebase::Codebase;
use crate::findings::Findings;
use crate::javascript::shared::{fields, option, option_text, variable_of};
use crate::rule::Rule;
use crate::run::{Call, Run, Supplier, Suppliers, Value, ValueId, Watch};

pub(super) const FRAMEWORK: &str = "Sequelize";
const CONNECTIONS: &[&str] =
    &["sequelize", "sequelize.Sequelize", "sequelize-typescript.Sequelize"];
const ASSOCIATIONS: &[&str] = &["belongsTo", "hasOne", "hasMany", "belongsToMany"];

const VERBS: Verbs = Verbs {
    packages: &["sequelize", "sequelize-typescript"],
    reads: &[
        "findAll",
        "findOne",
        "findByPk",
        "findById",
        "findAndCountAll",
        "count",
        "max",
        "min",
        "sum",
        "reload",
    ],
    writes: &[
        "create",
        "bulkCreate",
        "findOrCreate",
        "update",
        "upsert",
        "destroy",
        "save",
        "increment",
        "decrement",
        "restore",
        "truncate",
    ],
};

pub(in crate::javascript) const RULE: Rule = Rule {
    watch: Watch {
        objects: &["sequelize", "sequelize.Sequelize"],
        names: &[sequelize_classes::MARKER],
        needs: &["sequelize", "sequelize-typescript"],
        telling: |path| match path.strip_prefix("sequelize")?.rsplit('.').next()? {
            "query" | "define" => Some(&[0]),
            _ => Some(&[]),
        },
        ..Watch::NOTHING
    },
    apply,
};

/// The models that Sequelize's command line writes are functions of `(sequelize, DataTypes)`, which a
/// loader finds by their folder.
pub(in crate::javascript) fn supply_models(codebase: Codebase<'_>, suppliers: &mut Suppliers) {
    if !codebase.imports.iter().any(|file| file.external.iter().any(|it| it == "sequelize")) {
        return;
    }
    for (file, _) in
        codebase.own_files().filter(|&(it, _)| crate::javascript::is_script(codebase, it))
    {
        let facts = codebase.project.facts(file);
        for export in facts.exports.iter().filter(|export| facts.name(export.name) == "default") {
            if let Term::Definition(definition) = facts.term(export.term)
                && let Term::Function { parameters, .. } =
                    facts.term(facts.definition(definition).yields)
                && let Some(&first) = facts.list(parameters).first()
                && matches!(facts.term(first), Term::Parameter { name, .. } if facts.name(name) == "sequelize")
            {
                let given = [
                    ("sequelize", "sequelize.Sequelize()"),
                    ("DataTypes", "sequelize.DataTypes"),
                    ("Sequelize", "sequelize"),
                ];
                let given = given.map(|(name, path)| (name.to_owned(), Supplier::Outside(path)));
                suppliers.insert(SymbolId { file, definition }, given.to_vec());
            }
        }
    }
}

/// A model's own options, and those that its connection gives to all.
#[derive(Clone, Copy)]
pub(super) struct Options<'run, 'a>(pub(super) [Option<Value<'run, 'a>>; 2]);

impl<'run, 'a> Options<'run, 'a> {
    fn get(self, name: &str) -> Option<Value<'run, 'a>> {
        self.0.into_iter().find_map(|options| option(options, name))
    }

    fn is_on(self, name: &str) -> bool {
        self.get(name).is_some_and(Value::is_true)
    }

    /// Names the table and the columns, and adds the fields that Sequelize makes.
    pub(super) fn apply_to(self, entity: &mut Entity) {
        let model = self.get("modelName").and_then(Value::text).unwrap_or(entity.name.clone());
        entity.table = match self.get("tableName") {
            Some(name) => name.text(),
            None if self.is_on("freezeTableName") => Some(model),
            None if self.is_on("underscored") => {
                Some(plurals::of_sequelize(&model).to_snake_case())
            }
            None => Some(plurals::of_sequelize(&model)),
        };
        if !entity.fields.iter().any(|field| field.is_key || field.name == "id") {
            let id = new_field("id", Some("INTEGER".to_owned()), entity.place);
            entity.fields.insert(0, Field { is_key: true, ..id });
        }
        let count = if self.is_on("paranoid") { 3 } else { 2 };
        let has_stamps = !self.get("timestamps").is_some_and(Value::is_false);
        for name in
            ["createdAt", "updatedAt", "deletedAt"].into_iter().take(count).filter(|_| has_stamps)
        {
            let own = self.get(name).and_then(Value::text).filter(|own| own != "true");
            if own.as_deref() != Some("false") {
                let name = own.as_deref().unwrap_or(name);
                add_implied(entity, new_field(name, Some("DATE".to_owned()), entity.place));
            }
        }
        for field in entity.fields.iter_mut().filter(|_| self.is_on("underscored")) {
            let column = field.column.take().unwrap_or_else(|| field.name.to_snake_case());
            field.column = (column != field.name).then_some(column);
        }
    }
}

struct Model<'run, 'a> {
    entity: Entity,
    /// What `define` has given.
    value: Option<ValueId>,
    options: Options<'run, 'a>,
}

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let connections = run.calls().filter(|call| CONNECTIONS.iter().any(|path| call.is(path)));
    let shared = { connections }.find_map(|call| option(call.arguments().pop(), "define"));
    let mut models: Vec<Model<'_, '_>> = Vec::new();
    for call in run.calls().filter(|call| call.path().starts_with("sequelize")) {
        if let Some(class) = call.decorates().filter(|_| call.is(sequelize_classes::MARKER)) {
            let entity = sequelize_classes::entity(class);
            models.push(Model { entity, value: None, options: Options([call.at(0), shared]) });
        } else if matches!(&*call.name(), "define" | "init") {
            match model(run, call, shared) {
                Some(model) => models.push(model),
                None => {
                    found.not_followed(Topic::Entities, "a model that is not known", call.place())
                }
            }
        }
    }
    // A model's function may have been run by its loader, and again for itself.
    let mut seen = rustc_hash::FxHashSet::default();
    models.retain(|model| seen.insert((model.entity.name.clone(), model.entity.place)));
    run.calls().filter(|call| ASSOCIATIONS.contains(&&*call.name())).for_each(|call| {
        if associate(&mut models, call).is_none() && call.path().starts_with("sequelize") {
            found.not_followed(Topic::Entities, "a relation that is not known", call.place());
        }
    });
    models.iter_mut().for_each(|model| model.options.apply_to(&mut model.entity));
    let mut entities: Vec<Entity> = models.into_iter().map(|model| model.entity).collect();
    accesses::add(run, &VERBS, &mut entities, &[]);
    let by_name = entities.iter().map(|entity| entity.name.clone()).zip(0..).collect();
    for (index, access) in registry::accesses(run, &VERBS, &by_name) {
        entities[index].accesses.push(access);
    }
    found.entities.append(&mut entities);
}

fn model<'run, 'a>(
    run: &Run<'_>,
    call: Call<'run, 'a>,
    shared: Option<Value<'run, 'a>>,
) -> Option<Model<'run, 'a>> {
    let (mut entity, first) = if call.name() == "define" {
        let (name, variable) = (call.at(0)?.text()?, variable_of(run, call.result()));
        (Entity::new(FRAMEWORK, name, call.place(), variable), 1)
    } else {
        let class = run.declaration(class_of(call.receiver()?)?)?;
        (Entity::new(FRAMEWORK, class.name().to_owned(), class.place(), class.symbol()), 0)
    };
    for (name, attribute) in fields(call.at(first)?) {
        entity.fields.extend(field(new_field(&name, None, attribute.place()), Some(attribute)));
    }
    let options = Options([call.at(first + 1), shared]);
    Some(Model { entity, value: Some(call.result().id()), options })
}

/// Fills in a field from its type or its options. A virtual one is not stored.
pub(super) fn field(plain: Field, attribute: Option<Value<'_, '_>>) -> Option<Field> {
    let kind = option(attribute, "type").or(attribute).filter(|kind| kind.entries().is_none());
    let stored = kind.and_then(|kind| {
        let written = kind.text().or_else(|| kind.path()).unwrap_or_else(|| kind.written());
        Some(written.split('(').next()?.rsplit('.').next()?.to_owned())
    });
    (stored.as_deref() != Some("VIRTUAL")).then(|| Field {
        column: option_text(attribute, "field").filter(|column| *column != plain.name),
        is_key: plain.is_key || option(attribute, "primaryKey").is_some_and(Value::is_true),
        type_name: plain.type_name.clone().or(stored),
        ..plain
    })
}

/// In a static method, `this` is seen as an instance.
fn class_of(value: Value<'_, '_>) -> Option<SymbolId> {
    value.symbol().or_else(|| value.class())
}

fn position(models: &[Model<'_, '_>], value: Value<'_, '_>) -> Option<usize> {
    let (class, id, written) = (class_of(value), value.id(), value.written());
    let own = models
        .iter()
        .position(|it| it.value == Some(id) || class.is_some() && it.entity.symbol == class);
    // `models.User` is the model of that name.
    let name = value.call().and_then(|made| made.at(0)?.text());
    let name = name.as_deref().or(written.rsplit('.').next())?;
    own.or_else(|| models.iter().position(|model| model.entity.name.eq_ignore_ascii_case(name)))
}

fn associate(models: &mut [Model<'_, '_>], call: Call<'_, '_>) -> Option<()> {
    let (source, target) = (position(models, call.receiver()?)?, position(models, call.at(0)?)?);
    let (kind, options, to) = (call.name(), call.at(1), models[target].entity.name.clone());
    let is_to_many = kind.ends_with("Many");
    let alias = option_text(options, "as");
    let default = if is_to_many { plurals::of_sequelize(&to) } else { to.clone() };
    relate(&mut models[source].entity, alias.as_ref().unwrap_or(&default), to.clone(), is_to_many);
    let (holder, named_after) = match kind.as_str() {
        "belongsToMany" => return Some(()),
        "belongsTo" => (source, (alias.unwrap_or(to), target)),
        _ => (target, (models[source].entity.name.clone(), source)),
    };
    let key = models[named_after.1].entity.fields.iter().find(|field| field.is_key);
    let key = key.map_or("id", |key| &key.name).to_upper_camel_case();
    let given = option(options, "foreignKey");
    let name = given.and_then(Value::text).or_else(|| option_text(given, "name"));
    let name = name.unwrap_or_else(|| named_after.0 + &key);
    add_implied(&mut models[holder].entity, new_field(&name, None, call.place()));
    Some(())
}
