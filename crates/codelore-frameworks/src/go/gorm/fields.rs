//! The columns and associations of one model.

use codelore_facts::SymbolId;

use super::{PACKAGES, naming};
use crate::application::{EntityRelation, Field};
use crate::go::structs::{self, MOST_NESTING, StructField};
use crate::run::Run;

/// The fields of `gorm.Model`, as its second version has them.
const MODEL: [(&str, &str); 4] = [
    ("ID", "uint"),
    ("CreatedAt", "time.Time"),
    ("UpdatedAt", "time.Time"),
    ("DeletedAt", "gorm.DeletedAt"),
];

#[derive(Default)]
pub(super) struct Shape {
    pub(super) fields: Vec<Field>,
    /// Each with the model that it leads to.
    pub(super) relations: Vec<(EntityRelation, SymbolId)>,
    pub(super) embedded: Vec<SymbolId>,
    /// Whether it embeds `gorm.Model` or tags a primary key.
    pub(super) declares_key: bool,
    pub(super) has_tags: bool,
}

impl Shape {
    pub(super) fn of(run: &Run<'_>, model: SymbolId) -> Shape {
        let mut shape = Shape::default();
        shape.read(run, model, "", &mut vec![model]);
        if !shape.fields.iter().any(|field| field.is_key) {
            let is_id = |field: &&mut Field| field.column.as_deref().unwrap_or(&field.name) == "id";
            shape.fields.iter_mut().filter(is_id).for_each(|field| field.is_key = true);
        }
        shape
    }

    fn read(&mut self, run: &Run<'_>, owner: SymbolId, prefix: &str, around: &mut Vec<SymbolId>) {
        for field in structs::fields(run, owner) {
            let options = Options::of(&field);
            self.has_tags |= !options.0.is_empty();
            let is_column = ["SERIALIZER", "TYPE"].iter().any(|key| options.get(key).is_some())
                || stores_itself(run, &field);
            match field.holds {
                _ if options.get("-").is_some_and(|what| what != "migration") => {}
                _ if is_base_model(&field) => self.add_base_model(&field),
                Some(held)
                    if options.get("EMBEDDED").is_some() || field.is_embedded && !is_column =>
                {
                    if !around.contains(&held.owner) && around.len() < MOST_NESTING {
                        let more = options.get("EMBEDDEDPREFIX").unwrap_or_default();
                        self.embedded.push(held.owner);
                        around.push(held.owner);
                        self.read(run, held.owner, &format!("{prefix}{more}"), around);
                        around.pop();
                    }
                }
                Some(held) if !is_column => {
                    let to = run.codebase().project.name_of(held.owner).to_owned();
                    let relation = EntityRelation {
                        field: field.name.to_owned(),
                        to,
                        is_to_many: held.is_many,
                    };
                    self.relations.push((relation, held.owner));
                }
                _ => {
                    let column = options
                        .get("COLUMN")
                        .map_or_else(|| naming::column(field.name), str::to_owned);
                    let is_key = options.get("PRIMARYKEY").is_some_and(|value| value != "false");
                    self.declares_key |= is_key;
                    self.add(Field {
                        name: field.name.to_owned(),
                        column: Some(format!("{prefix}{column}"))
                            .filter(|column| column != field.name),
                        is_key,
                        place: field.place(),
                        type_name: Some(field.type_text),
                    });
                }
            }
        }
    }

    fn add_base_model(&mut self, embedding: &StructField<'_, '_>) {
        self.declares_key = true;
        for (name, type_name) in MODEL {
            self.add(Field {
                name: name.to_owned(),
                type_name: Some(type_name.to_owned()),
                column: Some(naming::column(name)),
                is_key: name == "ID",
                place: embedding.place(),
            });
        }
    }

    /// A later field takes the column of one that is embedded before it.
    fn add(&mut self, field: Field) {
        self.fields.retain(|old| (&old.name, &old.column) != (&field.name, &field.column));
        self.fields.push(field);
    }
}

fn is_base_model(field: &StructField<'_, '_>) -> bool {
    let is_model =
        |named: &crate::run::Named| PACKAGES.iter().any(|it| named.is(&format!("{it}.Model")));
    field.is_embedded && field.declaration.types().iter().any(is_model)
}

/// Whether its type turns itself into the value of one column.
fn stores_itself(run: &Run<'_>, field: &StructField<'_, '_>) -> bool {
    let own = field.declaration.types().first().and_then(|named| named.symbol());
    own.is_some_and(|own| {
        ["Scan", "GormDataType"].iter().any(|it| structs::method(run, own, it).is_some())
    })
}

/// A tag such as `column:user_id;primaryKey`. Keys are kept in upper case, with no underscores.
struct Options(Vec<(String, String)>);

impl Options {
    fn of(field: &StructField<'_, '_>) -> Options {
        let tags: Vec<String> = ["gorm", "sql"].iter().filter_map(|key| field.tag(key)).collect();
        let options = tags.iter().flat_map(|tag| tag.split(';')).map(|option| {
            let (key, value) = option.split_once(':').unwrap_or((option, ""));
            (key.trim().to_uppercase().replace('_', ""), value.trim().to_owned())
        });
        Options(options.collect())
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(own, _)| own == key).map(|(_, value)| value.as_str())
    }
}
