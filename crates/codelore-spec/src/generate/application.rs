//! What a prompt says of the routes and the stored entities in its code, so that a model need not
//! work them out.

use std::collections::BTreeSet;

use codelore_context::application::entity_of_route;
use codelore_frameworks::{Application, Entity, Route};
use codelore_lang::{FileId, SymbolId};
use codelore_wiki::compile::code::exhibit::{Exhibit, element};

use super::Desk;
use crate::Stage;

pub(super) fn stored_as(application: &Application, symbol: Option<SymbolId>) -> Option<&Entity> {
    application.entities.iter().find(|entity| entity.symbol.is_some() && entity.symbol == symbol)
}

impl Desk<'_> {
    /// The element for a stage, or nothing. `files` are those that the exhibit shows.
    pub(super) fn application_in(
        &self,
        stage: Stage,
        exhibit: &Exhibit<'_>,
        files: &[FileId],
    ) -> String {
        let application = self.project.application;
        let label = |symbol: SymbolId| {
            exhibit.symbols.iter().find(|shown| shown.symbol == symbol).map(|shown| &*shown.label)
        };
        let describe_route = |route: &Route| {
            let entity = entity_of_route(route);
            let label = match entity.symbols.first() {
                Some(&handler) => label(handler)?,
                None => files.contains(&entity.file).then(|| self.repo.path(entity.file))?,
            };
            (!self.held_out.contains(&route.place.file)).then(|| route_line(route, label))
        };
        let describe_entity =
            |entity: &Entity| Some(entity_line(entity, label(entity.symbol?)?, &self.held_out));
        let (name, lines): (_, String) = match stage {
            Stage::Api => {
                ("routes", application.routes.iter().filter_map(describe_route).collect())
            }
            Stage::Entities => {
                ("stored", application.entities.iter().filter_map(describe_entity).collect())
            }
            _ => return String::new(),
        };
        if lines.is_empty() { lines } else { element(name, "", &lines) }
    }

    /// How many routes a file answers.
    pub(super) fn route_count(&self, file: FileId) -> usize {
        let routes = self.project.application.routes.iter();
        routes.filter(|route| entity_of_route(route).file == file).count()
    }
}

fn route_line(route: &Route, label: &str) -> String {
    format!("- {} {}: {label}", route.method, route.url)
        + &clause("only if", &route.condition)
        + &clause("after", &route.guards)
        + &clause("takes", &route.request)
        + &clause("gives", &route.response)
        + "\n"
}

fn entity_line(entity: &Entity, label: &str, held_out: &BTreeSet<FileId>) -> String {
    let fields = entity.fields.iter().filter(|field| !held_out.contains(&field.place.file));
    let relations = entity.relations.iter().map(|relation| {
        let many = if relation.is_to_many { "many " } else { "" };
        format!("{} to {many}{}", relation.field, relation.to)
    });
    format!("- {label}")
        + &clause("table", &entity.table)
        + &clause("fields", fields.map(|field| &field.name))
        + &clause("relations", relations)
        + "\n"
}

fn clause(label: &str, items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.is_empty() { String::new() } else { format!("; {label} {}", items.join(", ")) }
}
