//! An application in lines of text, for tests and for looking into a rule.

use codelore_facts::{Project, SymbolId};

use crate::application::{AccessKind, Application, GapCause, Handler, Place, Topic};

/// What is known of one topic, and then its gaps.
pub fn of_topic(project: &Project<'_>, application: &Application, topic: Topic) -> Vec<String> {
    let mut lines = match topic {
        Topic::Routes => routes(project, application),
        Topic::Entities => entities(project, application),
        Topic::Settings => settings(project, application),
        Topic::Tasks => tasks(project, application),
    };
    for gap in application.gaps.iter().filter(|gap| gap.topic == topic) {
        lines.push(match &gap.cause {
            GapCause::NoRule(name) => format!("{} no rule for {name}", at(project, gap.place)),
            GapCause::NotFollowed(what) => {
                format!("{} not followed: {what}", at(project, gap.place))
            }
        });
    }
    lines
}

pub fn links(project: &Project<'_>, application: &Application) -> Vec<String> {
    let lines = application.links.iter().map(|link| {
        let from = link.from.symbol().map_or_else(|| at(project, link.from), |it| id(project, it));
        format!("{from} -> {} {:?}", id(project, link.to), link.kind)
    });
    lines.collect()
}

fn routes(project: &Project<'_>, application: &Application) -> Vec<String> {
    let lines = application.routes.iter().map(|route| {
        let handler = match &route.handler {
            Handler::Definition(symbol) => id(project, *symbol),
            Handler::Inline { file, lines } => at(project, Place::line_of(*file, lines[0])),
            Handler::Outside(path) => path.clone(),
            Handler::Unknown => "?".to_owned(),
        };
        format!("{} {} {handler}", route.method, route.url)
            + &labelled("if", route.condition.clone())
            + &labelled("takes", route.request.clone())
            + &labelled("gives", route.response.clone())
            + &labelled("after", route.guards.clone())
            + &labelled("for", route.clients.iter().map(|&client| at(project, client)))
    });
    lines.collect()
}

fn entities(project: &Project<'_>, application: &Application) -> Vec<String> {
    let mut lines = Vec::new();
    for entity in &application.entities {
        let table = labelled("in", entity.table.clone());
        lines.push(format!("{}{table} {}", entity.name, at(project, entity.place)));
        for field in &entity.fields {
            let (type_name, key) =
                (field.type_name.as_deref().unwrap_or("?"), if field.is_key { " key" } else { "" });
            let column = labelled("in", field.column.clone());
            lines.push(format!("  {}: {type_name}{column}{key}", field.name));
        }
        for relation in &entity.relations {
            let many = if relation.is_to_many { "many " } else { "" };
            lines.push(format!("  {} -> {many}{}", relation.field, relation.to));
        }
        for (kind, label) in [(AccessKind::Read, "read at"), (AccessKind::Write, "written at")] {
            let accesses = entity.accesses.iter().filter(|access| access.kind == kind);
            let places = labelled(label, accesses.map(|access| at(project, access.place)));
            lines.extend((!places.is_empty()).then(|| format!(" {places}")));
        }
    }
    lines
}

fn settings(project: &Project<'_>, application: &Application) -> Vec<String> {
    let lines = application.settings.iter().map(|setting| {
        format!("{:?} {}", setting.kind, setting.name)
            + &labelled("=", setting.default.as_ref().map(|default| format!("{default:?}")))
            + &format!(" {}", at(project, setting.place))
            + &labelled("and", setting.also_at.iter().map(|&place| at(project, place)))
            + &labelled("#", setting.about.clone())
    });
    lines.collect()
}

fn tasks(project: &Project<'_>, application: &Application) -> Vec<String> {
    let lines = application.tasks.iter().map(|task| {
        format!("{:?} {} {}", task.kind, task.name, at(project, task.place))
            + &labelled("$", task.command.clone())
            + &labelled("in", Some(task.folder.clone()).filter(|folder| !folder.is_empty()))
            + &labelled("runs", task.handler.map(|handler| id(project, handler)))
            + &labelled("#", task.detail.clone())
    });
    lines.collect()
}

fn labelled(label: &str, items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items.into_iter().collect();
    if items.is_empty() { String::new() } else { format!(" {label} {}", items.join(", ")) }
}

fn at(project: &Project<'_>, place: Place) -> String {
    format!("{}:{}", project.path(place.file), place.line)
}

fn id(project: &Project<'_>, symbol: SymbolId) -> String {
    let local = project.facts(symbol.file).local_id(symbol.definition);
    format!("{}#{local}", project.path(symbol.file))
}
