//! Prisma's models, and the variables that its schemas read.

use codelore_facts::{FileId, paths};
use codelore_formats::prisma::{self, Model};
use rustc_hash::FxHashSet;

use super::folder_with;
use crate::application::{Entity, EntityRelation, Field, Place, Setting, SettingKind, Topic};
use crate::codebase::Codebase;
use crate::findings::Findings;

pub(super) fn read(codebase: Codebase<'_>, found: &mut Findings) {
    let mut files: Vec<(FileId, &str)> =
        codebase.own_files().filter(|(_, path)| path.ends_with(".prisma")).collect();
    // A package may have its schema once for each database, and a copy in its generated client.
    files.sort_by_key(|(_, path)| (path.matches('/').count(), !path.ends_with("/schema.prisma")));
    let (mut models, mut names) = (Vec::new(), FxHashSet::default());
    for (file, path) in files {
        let Some(schema) = found.parse(codebase, file, Topic::Entities, prisma::parse) else {
            continue;
        };
        found.settings.extend(
            schema.variables.into_iter().map(|(name, line)| {
                Setting::new(SettingKind::Env, name, Place::line_of(file, line))
            }),
        );
        let package = folder_with(codebase, paths::parent(path), &["package.json"]);
        let new =
            schema.models.into_iter().filter(|model| names.insert((package, model.name.clone())));
        models.extend(new.map(|model| (file, package, model)));
    }
    for (file, package, model) in models {
        let is_model = |name: &str| names.contains(&(package, name.to_owned()));
        found.entities.push(entity(file, model, is_model));
    }
}

fn entity(file: FileId, model: Model, is_model: impl Fn(&str) -> bool) -> Entity {
    let (mut fields, mut relations) = (Vec::new(), Vec::new());
    for prisma::Field { name, type_name, column, is_key, line } in model.fields {
        match type_name.trim_end_matches(['?', '[', ']']) {
            to if is_model(to) => relations.push(EntityRelation {
                field: name,
                to: to.to_owned(),
                is_to_many: type_name.ends_with("[]"),
            }),
            _ => {
                let place = Place::line_of(file, line);
                fields.push(Field { name, type_name: Some(type_name), column, is_key, place });
            }
        }
    }
    Entity {
        name: model.name,
        table: Some(model.table),
        place: Place::line_of(file, model.line),
        symbol: None,
        framework: "Prisma".to_owned(),
        fields,
        relations,
        accesses: Vec::new(),
    }
}
