//! Columns, keys and relationships.

use rustc_hash::FxHashMap;

use super::PACKAGES;
use crate::application::{Entity, EntityRelation, Field, Place, UNKNOWN_PART};
use crate::python::classes::{made_as, markers, name_in, plain_type, texts_of, words};
use crate::run::{Call, Declaration, Named, Run, Value};

const COLLECTIONS: &[&str] =
    &["list", "List", "set", "Set", "dict", "Dict", "Sequence", "WriteOnlyMapped", "DynamicMapped"];

/// An entity whose relations still name their targets as the code does.
pub(super) struct Draft {
    pub(super) entity: Entity,
    /// Each field with the table or the class that its foreign key leads to.
    keys: Vec<(String, String)>,
    relationships: Vec<Relationship>,
}

struct Relationship {
    field: String,
    /// The names among which its target is.
    names: Vec<String>,
    is_to_many: Option<bool>,
    is_upward: bool,
}

impl Draft {
    pub(super) fn new(entity: Entity) -> Draft {
        Draft { entity, keys: Vec::new(), relationships: Vec::new() }
    }

    /// In SQLModel each field with a type is a column, and in SQLAlchemy each whose type is `Mapped`.
    pub(super) fn add_member(
        &mut self,
        run: &Run<'_>,
        member: Declaration<'_, '_>,
        is_sqlmodel: bool,
    ) {
        let is_lazy =
            member.decorators().iter().any(|decorator| decorator.path().contains("declared_attr"));
        if member.name().starts_with("__") || !member.is_field() && !is_lazy {
            return;
        }
        let value =
            member.value().and_then(|value| if is_lazy { value.result() } else { Some(value) });
        let written = plain_type(member);
        let is_mapped = written
            .as_ref()
            .is_some_and(|written| words(written).take(3).any(|word| word.ends_with("Mapped")));
        let inner =
            written.as_deref().map(|written| match written.split_once('[').filter(|_| is_mapped) {
                Some((_, inner)) => inner.strip_suffix(']').unwrap_or(inner),
                None => written,
            });
        // A type may be an alias that brings the column with it.
        let aliased = member
            .annotation()
            .into_iter()
            .flat_map(Value::type_arguments)
            .flat_map(Value::type_arguments);
        let marked = markers(member).into_iter().map(Call::result).chain(aliased);
        match value.into_iter().chain(marked).find_map(|value| construct(run, value)) {
            Some((kind, call))
                if matches!(
                    &*kind,
                    "relationship" | "relation" | "dynamic_loader" | "Relationship"
                ) =>
            {
                self.add_relationship(run, member, call, inner)
            }
            Some((kind, call)) if matches!(&*kind, "Column" | "mapped_column" | "Field") => {
                let column = call.keyword("sa_column").and_then(Value::call);
                self.add_column(
                    run,
                    Some((member.name(), member.place())),
                    column.unwrap_or(call),
                    inner,
                )
            }
            Some(_) => {}
            None if is_mapped && value.is_none() || is_sqlmodel && is_model_field(member) => {
                let (name, place) = (member.name().to_owned(), member.place());
                self.entity.fields.push(Field {
                    name,
                    type_name: inner.map(str::to_owned),
                    column: None,
                    is_key: false,
                    place,
                });
            }
            None => {}
        }
    }

    /// Adds an argument of `Table`, or an item of `__table_args__`.
    pub(super) fn add_part(&mut self, run: &Run<'_>, part: Value<'_, '_>) {
        let Some((kind, call)) = construct(run, part) else { return };
        match kind.as_str() {
            "Column" => self.add_column(run, None, call, None),
            "PrimaryKeyConstraint" => {
                let names: Vec<String> =
                    call.arguments().into_iter().filter_map(Value::text).collect();
                for field in &mut self.entity.fields {
                    field.is_key |= names.contains(field.column.as_ref().unwrap_or(&field.name));
                }
            }
            "ForeignKeyConstraint" => {
                let columns =
                    call.argument(0, "columns").map(Value::one_or_many).unwrap_or_default();
                let names = columns.into_iter().filter_map(|column| {
                    column.text().or_else(|| {
                        Some(
                            run.codebase()
                                .project
                                .name_of(column.call()?.place().symbol()?)
                                .to_owned(),
                        )
                    })
                });
                let target = call
                    .argument(1, "refcolumns")
                    .and_then(|all| target_of(run, *all.one_or_many().first()?));
                self.keys
                    .extend(target.map(|target| (names.collect::<Vec<_>>().join(", "), target)));
            }
            _ => {}
        }
    }

    fn add_column(
        &mut self,
        run: &Run<'_>,
        member: Option<(&str, Place)>,
        call: Call<'_, '_>,
        written_type: Option<&str>,
    ) {
        let is_field = call.name() == "Field";
        let arguments = if is_field { Vec::new() } else { call.arguments() };
        let column = arguments
            .first()
            .copied()
            .filter(|first| first.is_text())
            .or(call.keyword("name"))
            .and_then(Value::text);
        let Some(name) = member.map(|(name, _)| name.to_owned()).or_else(|| column.clone()) else {
            return;
        };
        let mut type_name = written_type.map(str::to_owned);
        for argument in arguments
            .into_iter()
            .chain(call.keyword("type_"))
            .filter(|argument| !argument.is_text())
        {
            match construct(run, argument) {
                Some((kind, key)) if kind == "ForeignKey" => self.keys.extend(
                    key.argument(0, "column")
                        .and_then(|to| target_of(run, to))
                        .map(|to| (name.clone(), to)),
                ),
                _ => _ = type_name.get_or_insert_with(|| argument.written()),
            }
        }
        self.keys.extend(
            call.keyword("foreign_key")
                .and_then(|to| target_of(run, to))
                .map(|to| (name.clone(), to)),
        );
        self.entity.fields.push(Field {
            column: column.filter(|column| *column != name),
            is_key: call.keyword("primary_key").is_some_and(Value::is_true),
            place: member.map_or_else(|| call.place(), |(_, place)| place),
            name,
            type_name,
        });
    }

    fn add_relationship(
        &mut self,
        run: &Run<'_>,
        member: Declaration<'_, '_>,
        call: Call<'_, '_>,
        written_type: Option<&str>,
    ) {
        let given = call.argument(0, "argument").map(|target| target.result().unwrap_or(target));
        let own = given
            .and_then(Value::symbol)
            .into_iter()
            .chain(member.types().iter().filter_map(Named::symbol).collect::<Vec<_>>());
        let own: Vec<String> =
            own.map(|class| run.codebase().project.name_of(class).to_owned()).collect();
        let quoted = texts_of(given)
            .into_iter()
            .filter_map(|dotted| Some(dotted.rsplit('.').next()?.to_owned()));
        let outside =
            given.and_then(Value::path).and_then(|path| Some(path.rsplit('.').next()?.to_owned()));
        let typed = written_type
            .into_iter()
            .flat_map(words)
            .filter(|word| !COLLECTIONS.contains(word) && !matches!(*word, "Optional" | "None"));
        let whole = member.type_text();
        let is_listed =
            whole.map(|written| words(&written).any(|word| COLLECTIONS.contains(&word)));
        self.relationships.push(Relationship {
            field: member.name().to_owned(),
            names: quoted.chain(own).chain(outside).chain(typed.map(str::to_owned)).collect(),
            is_to_many: call
                .keyword("uselist")
                .map(Value::is_true)
                .or(is_listed)
                .or(call.argument(1, "secondary").map(|_| true)),
            is_upward: call.keyword("remote_side").is_some(),
        });
    }
}

fn is_model_field(member: Declaration<'_, '_>) -> bool {
    !member.name().starts_with('_')
        && member.name() != "model_config"
        && member.type_text().is_some_and(|written| !written.contains("ClassVar"))
}

/// The name of what has made a value, if that is SQLAlchemy's, and the call.
fn construct<'run, 'a>(run: &Run<'_>, value: Value<'run, 'a>) -> Option<(String, Call<'run, 'a>)> {
    let kind =
        made_as(run, value).iter().find_map(|path| name_in(PACKAGES, path).map(str::to_owned))?;
    let call = value.call()?;
    match call
        .at(0)
        .and_then(Value::call)
        .filter(|_| matches!(&*kind, "deferred" | "column_property"))
    {
        Some(inner) => Some((inner.name(), inner)),
        None => Some((kind, call)),
    }
}

/// The table in `"schema.table.column"`, or the class in `User.id`.
fn target_of(run: &Run<'_>, column: Value<'_, '_>) -> Option<String> {
    if column.is_text() {
        return Some(column.texts().first()?.rsplit('.').nth(1).unwrap_or(UNKNOWN_PART).to_owned());
    }
    let project = run.codebase().project;
    let named = column.named().iter().find_map(Named::symbol)?;
    // A variable that the column is only worked out from says nothing of its table.
    if project.definition(named).kind.is_data()
        && !column.written().ends_with(project.name_of(named))
    {
        return Some(UNKNOWN_PART.to_owned());
    }
    Some(
        project
            .name_of(
                project
                    .parent_of(named)
                    .filter(|_| project.definition(named).kind.is_data())
                    .unwrap_or(named),
            )
            .to_owned(),
    )
}

/// Gives each entity its relations. A foreign key counts where no relationship of the entity says the same.
pub(super) fn relate(drafts: Vec<Draft>) -> Vec<Entity> {
    let mut names: FxHashMap<String, String> = FxHashMap::default();
    // The classes that share a table come after the one that declares it.
    for Draft { entity, .. } in drafts.iter().rev() {
        names.extend(
            entity.table.iter().chain([&entity.name]).map(|key| (key.clone(), entity.name.clone())),
        );
    }
    let related = drafts.into_iter().map(|Draft { mut entity, keys, relationships }| {
        let keys: Vec<(String, String)> = keys
            .into_iter()
            .map(|(field, to)| (field, names.get(&to).cloned().unwrap_or(to)))
            .collect();
        for Relationship { field, names: written, is_to_many, is_upward } in relationships {
            let known =
                written.iter().find(|&name| names.get(name) == Some(name)).or(written.first());
            let to = known.map_or(UNKNOWN_PART, String::as_str).to_owned();
            let has_key =
                if to == entity.name { is_upward } else { keys.iter().any(|key| key.1 == to) };
            entity.relations.push(EntityRelation {
                field,
                to,
                is_to_many: is_to_many.unwrap_or(!has_key),
            });
        }
        let is_said = |to: &String| {
            entity.relations.iter().any(|relation| relation.to == *to && !relation.is_to_many)
        };
        let unsaid: Vec<_> = keys.into_iter().filter(|(_, to)| !is_said(to)).collect();
        entity.relations.extend(unsaid.into_iter().map(|(field, to)| EntityRelation {
            field,
            to,
            is_to_many: false,
        }));
        entity
    });
    related.collect()
}
