//! The code that a route or a table stands for.

use codelore_frameworks::{self as frameworks, Application, Handler, Route};
use codelore_lang::FileId;

use crate::Entity;

/// Its handler or, if that is not the project's, the line that declares it.
pub fn entity_of_route(route: &Route) -> Entity {
    match route.handler {
        Handler::Definition(symbol) => Entity::definition(symbol),
        Handler::Inline { file, lines } => Entity::lines(file, lines),
        Handler::Outside(_) | Handler::Unknown => {
            Entity::lines(route.place.file, [route.place.line; 2])
        }
    }
}

/// Its class or variable, or else its lines in a schema.
pub fn entity_of_table(table: &frameworks::Entity) -> Entity {
    let (file, first) = (table.place.file, table.place.line);
    let fields = table.fields.iter().map(|field| field.place).filter(|place| place.file == file);
    let last = fields.map(|place| place.line).fold(first, u32::max);
    table.symbol.map_or(Entity::lines(file, [first, last]), Entity::definition)
}

/// What is stored under a name. A model's own name counts only if no definition has it.
pub fn tables_named<'a>(application: &'a Application, name: &str) -> Vec<&'a frameworks::Entity> {
    let has_name = |entity: &&frameworks::Entity| {
        entity.table.as_deref() == Some(name) || entity.symbol.is_none() && entity.name == name
    };
    application.entities.iter().filter(has_name).collect()
}

/// The shortest handler with no name, or table of a schema, that has a line.
pub fn entity_at_line(application: &Application, file: FileId, line: u32) -> Option<Entity> {
    let routes = application.routes.iter().map(entity_of_route);
    let all = routes.chain(application.entities.iter().map(entity_of_table));
    let around = all.filter_map(|entity| {
        let [first, last] = entity.lines?;
        (entity.file == file && (first..=last).contains(&line)).then(|| (last - first, entity))
    });
    around.min_by_key(|(length, _)| *length).map(|(_, entity)| entity)
}
