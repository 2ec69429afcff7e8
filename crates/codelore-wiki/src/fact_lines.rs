//! The routes, stored entities, settings and tasks, one line each, for a prompt or a passage.

use codelore_context::application::{entity_of_route, entity_of_table};
use codelore_context::lookup::Entity as Code;
use codelore_frameworks::{Entity, Place, Route, Setting, Task};
use codelore_index::Repo;
use codelore_text::secrets;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FactKind {
    Route,
    Entity,
    Setting,
    Task,
}

pub(crate) struct FactLine {
    pub(crate) kind: FactKind,
    /// With secrets masked.
    pub(crate) text: String,
    /// Where it is declared.
    pub(crate) place: Place,
    /// Its handler, or else its declaration.
    pub(crate) code: Code,
}

/// There are none if a file changed while they were worked out.
pub(crate) fn all(repo: &Repo) -> Vec<FactLine> {
    let Ok(application) = repo.application() else { return Vec::new() };
    let line = |kind, text: String, place: Place, code: Option<Code>| FactLine {
        kind,
        text: secrets::mask(&text).replace('\n', " "),
        place,
        code: code.unwrap_or_else(|| Code::lines(place.file, [place.line; 2])),
    };
    let routes = application.routes.iter();
    let routes = routes
        .map(|it| line(FactKind::Route, route(repo, it), it.place, Some(entity_of_route(it))));
    let entities = application.entities.iter();
    let entities =
        entities.map(|it| line(FactKind::Entity, entity(it), it.place, Some(entity_of_table(it))));
    let settings =
        application.settings.iter().map(|it| line(FactKind::Setting, setting(it), it.place, None));
    let tasks = application.tasks.iter();
    let tasks =
        tasks.map(|it| line(FactKind::Task, task(it), it.place, it.handler.map(Code::definition)));
    routes.chain(entities).chain(settings).chain(tasks).collect()
}

impl FactKind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            FactKind::Route => "Route",
            FactKind::Entity => "Stored entity",
            FactKind::Setting => "Setting",
            FactKind::Task => "Task",
        }
    }

    /// What people call such a thing when they ask for it.
    pub(crate) fn words(self) -> &'static str {
        match self {
            FactKind::Route => "route endpoint URL API request",
            FactKind::Entity => "stored table model entity database column field",
            FactKind::Setting => "setting configure configuration environment variable default",
            FactKind::Task => "task command run script job",
        }
    }
}

fn route(repo: &Repo, route: &Route) -> String {
    let handler = entity_of_route(route)
        .symbols
        .first()
        .map(|&it| format!(" -> {}", repo.qualified_name(it)));
    let guards = (!route.guards.is_empty()).then(|| format!(" after {}", route.guards.join(", ")));
    let condition = route.condition.as_ref().map(|it| format!(" if {it}"));
    let details: String = [handler, guards, condition].into_iter().flatten().collect();
    format!("{} {}{details}", route.method, route.url)
}

fn entity(entity: &Entity) -> String {
    let relations = entity.relations.iter().map(|it| format!("{} -> {}", it.field, it.to));
    let fields = Vec::from_iter(entity.fields.iter().map(|it| it.name.clone()).chain(relations));
    let table = entity.table.as_ref().map(|it| format!(" in table {it}"));
    format!("stored {}{}: {}", entity.name, table.unwrap_or_default(), fields.join(", "))
}

fn setting(setting: &Setting) -> String {
    let default = setting.default.as_ref().map(|it| format!(", by default {it:?}"));
    let about = setting.about.as_ref().map(|it| format!(": {it}"));
    format!("setting {}{}{}", setting.name, default.unwrap_or_default(), about.unwrap_or_default())
}

fn task(task: &Task) -> String {
    let command = task.command_at_root().map(|it| format!(": {it}"));
    let detail = task.detail.as_ref().map(|it| format!(" ({it})"));
    format!("task {}{}{}", task.name, command.unwrap_or_default(), detail.unwrap_or_default())
}
