//! Doctrine's entities, as attributes map them.

use super::classes;
use crate::accesses::{self, Verbs};
use crate::application::{Entity, EntityRelation, Field, Topic};
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Call, Declaration, Named, Run, Value, Watch};

const MAPPING: &str = "Doctrine.ORM.Mapping";
const VERBS: Verbs = Verbs {
    packages: &["Doctrine"],
    reads: &["find", "findAll", "findBy", "findOneBy", "count", "createQueryBuilder"],
    writes: &["persist", "remove"],
};

pub(super) const RULE: Rule =
    Rule { watch: Watch { needs: &["Doctrine"], names: &[MAPPING], ..Watch::NOTHING }, apply };

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let (mut entities, mut repositories) = (Vec::new(), Vec::new());
    for class in run.declarations().into_iter().filter(|it| it.is_class()) {
        let Some(symbol) = class.symbol() else { continue };
        let Some(mapped) = attribute(class, "Entity") else {
            if class
                .doc()
                .is_some_and(|doc| doc.contains("@ORM\\Entity") || doc.contains("@Entity"))
            {
                found.not_followed(
                    Topic::Entities,
                    "an entity that a doc comment maps",
                    class.place(),
                );
            }
            continue;
        };
        repositories.extend(
            mapped
                .argument(0, "repositoryClass")
                .and_then(Value::symbol)
                .map(|it| (it, entities.len())),
        );
        let mut entity = Entity {
            // Any other name is the naming strategy's.
            table: attribute(class, "Table")
                .and_then(|it| it.argument(0, "name")?.text())
                .map(|it| it.replace('`', "")),
            ..Entity::new("Doctrine", class.name().to_owned(), class.place(), Some(symbol))
        };
        let parts = classes::lineage(run, symbol).into_iter().rev().flat_map(Declaration::parts);
        parts.filter(|it| it.is_field()).for_each(|field| add_field(run, field, &mut entity));
        entities.push(entity);
    }
    accesses::add(run, &VERBS, &mut entities, &repositories);
    found.entities.extend(entities);
}

fn attribute<'run, 'a>(declaration: Declaration<'run, 'a>, name: &str) -> Option<Call<'run, 'a>> {
    declaration.decorator(&format!("{MAPPING}.{name}"))
}

fn add_field(run: &Run<'_>, field: Declaration<'_, '_>, entity: &mut Entity) {
    let mut kinds = ["ManyToOne", "OneToOne", "OneToMany", "ManyToMany"].into_iter();
    let relation = kinds.find_map(|kind| Some((kind.ends_with("Many"), attribute(field, kind)?)));
    let column = attribute(field, "Column").or(attribute(field, "Embedded"));
    if let Some((is_to_many, relation)) = relation {
        let own = |symbol| run.codebase().project.name_of(symbol).to_owned();
        let named = relation.argument(0, "targetEntity").and_then(|it| classes::last_name(run, it));
        // With neither, its type is `self`.
        let to = named
            .or_else(|| field.types().iter().find_map(Named::symbol).map(own))
            .unwrap_or(entity.name.clone());
        entity.relations.push(EntityRelation { field: field.name().to_owned(), to, is_to_many });
    }
    if column.is_some() || relation.is_some() {
        entity.fields.retain(|inherited| inherited.name != field.name());
        entity.fields.push(Field {
            name: field.name().to_owned(),
            type_name: field.type_text(),
            column: column
                .and_then(|it| it.argument(0, "name")?.text())
                .filter(|it| it != field.name()),
            is_key: attribute(field, "Id").is_some(),
            place: field.place(),
        });
    }
}
