//! What a prompt says of the routes and the stored entities in its code, so that a model need not
//! work them out.

use codelore_context::application::entity_of_route;
use codelore_frameworks::{Application, Entity, Route};
use codelore_lang::{FileId, SymbolId};
use codelore_wiki::compile::code::exhibit::{Exhibit, element};
use codelore_wiki::compile::code::proof::Proof;

use super::Desk;
use super::declared::Declared;
use super::grounds::Shown;
use super::work::Job;
use crate::Stage;

pub(super) fn stored_as(application: &Application, symbol: Option<SymbolId>) -> Option<&Entity> {
    application.entities.iter().find(|entity| entity.symbol.is_some() && entity.symbol == symbol)
}

impl Desk<'_> {
    /// The element for a stage, or nothing. `files` are those that the exhibit shows.
    pub(super) fn application_in(
        &self,
        job: &Job,
        exhibit: &Exhibit<'_>,
        files: &[FileId],
    ) -> String {
        let application = self.project.application;
        let label = |symbol: SymbolId| {
            exhibit.symbols.iter().find(|shown| shown.symbol == symbol).map(|shown| &*shown.label)
        };
        let shown = self.shown(exhibit, files, Proof::new(exhibit, &[]));
        let is_asked = |it: Declared<'_>| {
            job.only.as_ref().is_none_or(|only| only.contains(it.fact(self.repo).key()))
        };
        let describe_route = |route: &Route| {
            let label = match Declared::Route(route).subject(self.repo) {
                (_, Some(handler)) => label(handler)?,
                (file, None) => files.contains(&file).then(|| self.repo.path(file))?,
            };
            is_asked(Declared::Route(route)).then(|| route_line(route, label, &shown))
        };
        let describe_entity = |entity: &Entity| {
            let label = label(entity.symbol?)?;
            is_asked(Declared::Entity(entity)).then(|| entity_line(entity, label))
        };
        let (name, lines): (_, String) = match job.stage {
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

    /// How many stored entities a file has for a stage.
    pub(super) fn entity_count(&self, stage: Stage, file: FileId) -> usize {
        let entities = self.project.application.entities.iter();
        entities.filter(|entity| stage == Stage::Entities && entity.place.file == file).count()
    }

    /// How many routes a file answers.
    pub(super) fn route_count(&self, file: FileId) -> usize {
        let routes = self.project.application.routes.iter();
        routes.filter(|route| entity_of_route(route).file == file).count()
    }
}

fn route_line(route: &Route, label: &str, shown: &Shown<'_>) -> String {
    let with_fields = |written: &String| match shown.body(route, written) {
        Some(body) => format!("{written} ({})", body.fields.join(", ")),
        None => written.clone(),
    };
    format!("- {} {}: {label}", route.method, route.url)
        + &clause("only if", &route.condition)
        + &clause("after", &route.guards)
        + &clause("takes", route.request.as_ref().map(with_fields))
        + &clause("gives", route.response.as_ref().map(with_fields))
        + "\n"
}

fn entity_line(entity: &Entity, label: &str) -> String {
    let relations = entity.relations.iter().map(|relation| {
        let many = if relation.is_to_many { "many " } else { "" };
        format!("{} to {many}{}", relation.field, relation.to)
    });
    format!("- {label}")
        + &clause("table", &entity.table)
        + &clause("fields", entity.fields.iter().map(|field| &field.name))
        + &clause("relations", relations)
        + "\n"
}

fn clause(label: &str, items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.is_empty() { String::new() } else { format!("; {label} {}", items.join(", ")) }
}
