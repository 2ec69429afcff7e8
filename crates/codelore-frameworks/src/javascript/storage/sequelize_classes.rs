//! The decorated classes of `sequelize-typescript`.

use super::sequelize::{FRAMEWORK, field};
use super::{class_fields, new_field, relate, target_name};
use crate::application::{Entity, Field};
use crate::run::Declaration;

pub(super) const MARKER: &str = "sequelize-typescript.Table";

pub(super) fn entity(class: Declaration<'_, '_>) -> Entity {
    let mut entity = Entity::new(FRAMEWORK, class.name().to_owned(), class.place(), class.symbol());
    for part in class_fields(class) {
        let marker = |name: &&str| part.decorator(&format!("sequelize-typescript.{name}"));
        if let Some(column) =
            ["Column", "CreatedAt", "UpdatedAt", "DeletedAt"].iter().find_map(marker)
        {
            let plain = new_field(part.name(), part.type_text(), part.place());
            let is_key = marker(&"PrimaryKey").is_some();
            entity.fields.extend(field(Field { is_key, ..plain }, column.at(0)));
        }
        if let Some(relation) =
            ["BelongsTo", "HasOne", "HasMany", "BelongsToMany"].iter().find_map(marker)
            && let Some(to) = relation.at(0).and_then(target_name)
        {
            relate(&mut entity, part.name(), to, relation.name().ends_with("Many"));
        }
    }
    entity
}
