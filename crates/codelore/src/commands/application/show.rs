//! Routes, entities, settings and tasks as people read them: a line for each, or all about a few.

use codelore_api::wording::{is_few, on_one_line, some_of};
use codelore_api::{Entities, Gaps, Route, Routes, Settings, StoredEntity, Tasks};

use crate::layout::Column::{Aside, Left, Right};
use crate::layout::{Text, counted, number};

/// Longer texts are cut in a list, and shown whole in the detail.
const LONGEST_CELL: usize = 48;
/// A command is cut later, since it is there to be copied.
const LONGEST_COMMAND: usize = 160;
const WIDEST_COLUMN: usize = 64;

pub(super) fn routes(found: &Routes, wants_detail: bool) -> Text {
    let mut text = headed(&found.headline());
    if wants_detail || is_few(found.routes.len(), found.filter.is_some()) {
        for route in &found.routes {
            detail(&mut text, &format!("{} {}", route.method, route.url), route.details());
        }
    } else {
        let places = found.routes.iter().map(|route| route.handler_and_place()[1].clone());
        let skipped = name_shared_folder(&mut text, &places.collect::<Vec<_>>());
        for block in blocks(&found.routes, 1) {
            text.line("");
            let rows = block.iter().map(|route| {
                let [handler, mut place] = route.handler_and_place();
                place.drain(..skipped);
                let condition =
                    route.condition.as_ref().map(|condition| cell(&format!("if {condition}")));
                // Blocks are aligned apart, and this keeps at least their URLs in one column.
                let method = format!("{:6}", route.method);
                [method, route.url.clone(), cell(&handler), place, condition.unwrap_or_default()]
            });
            text.narrow_table(WIDEST_COLUMN, "", [Left, Left, Left, Aside, Aside], rows);
        }
    }
    with_gaps(text, &found.gaps, wants_detail)
}

/// Parts a long list where the URLs part, so that the eye finds a resource, and one long URL widens
/// only its own block.
fn blocks(routes: &[Route], depth: usize) -> Vec<&[Route]> {
    const MOST: usize = 24;
    const LEAST: usize = 4;
    const DEEPEST: usize = 8;
    if routes.len() <= MOST || depth > DEEPEST {
        return routes.chunks(routes.len().max(1)).collect();
    }
    let has_same_segment =
        |a: &Route, b: &Route| a.url.split('/').nth(depth) == b.url.split('/').nth(depth);
    let parts = routes.chunk_by(has_same_segment).flat_map(|part| blocks(part, depth + 1));
    let (mut merged, mut start, mut end) = (Vec::new(), 0, 0);
    for part in parts {
        let gathered = end - start;
        if gathered >= LEAST && part.len() >= LEAST || gathered > 0 && gathered + part.len() > MOST
        {
            merged.push(&routes[start..end]);
            start = end;
        }
        end += part.len();
    }
    merged.push(&routes[start..]);
    merged
}

pub(super) fn entities(found: &Entities, wants_detail: bool) -> Text {
    let mut text = headed(&found.headline());
    // Its fields are what one asks of an entity, so a few are shown in full without a filter too.
    if wants_detail || is_few(found.entities.len(), true) {
        for entity in &found.entities {
            detail(&mut text, &entity.name, entity.details(field_lines(entity)));
        }
    } else {
        let paths: Vec<String> = found.entities.iter().map(|entity| entity.path.clone()).collect();
        let skipped = name_shared_folder(&mut text, &paths);
        text.line("");
        let rows = found.entities.iter().map(|entity| {
            let related = entity.related();
            [
                entity.name.clone(),
                entity.table.clone().filter(|table| *table != entity.name).unwrap_or_default(),
                counted(entity.fields.len(), "field"),
                format!("{}:{}", &entity.path[skipped..], entity.line),
                if related.is_empty() {
                    String::new()
                } else {
                    format!("→ {}", some_of(&related, 3))
                },
            ]
        });
        text.table("", [Left, Aside, Right, Aside, Left], rows);
    }
    with_gaps(text, &found.gaps, wants_detail)
}

fn field_lines(entity: &StoredEntity) -> Vec<String> {
    let mut table = Text::default();
    let rows = entity.field_rows().into_iter();
    table.table("", [Left; 3], rows.map(|[name, kind, remarks]| [name, cell(&kind), remarks]));
    table.body.lines().map(str::to_owned).collect()
}

pub(super) fn settings(found: &Settings, wants_detail: bool) -> Text {
    let mut text = headed(&found.headline());
    if wants_detail || is_few(found.settings.len(), found.filter.is_some()) {
        found
            .settings
            .iter()
            .for_each(|setting| detail(&mut text, &setting.name, setting.details()));
        return with_gaps(text, &found.gaps, wants_detail);
    }
    for settings in found.settings.chunk_by(|a, b| a.kind == b.kind) {
        text.heading(&counted(settings.len(), settings[0].kind.noun()));
        let rows = settings.iter().map(|setting| {
            let others = match setting.also_at.len() {
                0 => String::new(),
                count => format!(" +{}", number(count)),
            };
            [
                setting.name.clone(),
                setting
                    .shown_default()
                    .map(|default| on_one_line(&format!("= {default}"), 32))
                    .unwrap_or_default(),
                format!("{}:{}{others}", setting.path, setting.line),
                cell(setting.about.as_deref().unwrap_or_default()),
            ]
        });
        text.narrow_table(LONGEST_CELL, "  ", [Left, Left, Aside, Left], rows);
    }
    with_gaps(text, &found.gaps, wants_detail)
}

pub(super) fn tasks(found: &Tasks, wants_detail: bool) -> Text {
    let mut text = headed(&found.headline());
    if wants_detail || is_few(found.tasks.len(), found.filter.is_some()) {
        found.tasks.iter().for_each(|task| detail(&mut text, &task.name, task.details()));
        return with_gaps(text, &found.gaps, wants_detail);
    }
    for tasks in found.tasks.chunk_by(|a, b| a.kind == b.kind) {
        text.heading(tasks[0].kind.heading());
        let rows = tasks.iter().map(|task| {
            let typed = task.command.as_ref().map(|command| match task.folder.as_str() {
                "" => command.clone(),
                folder => format!("cd {folder} && {command}"),
            });
            [
                on_one_line(typed.as_ref().unwrap_or(&task.name), LONGEST_COMMAND),
                format!("{}:{}", task.path, task.line),
                cell(task.detail.as_deref().unwrap_or_default()),
            ]
        });
        text.narrow_table(LONGEST_CELL, "  ", [Left, Aside, Aside], rows);
    }
    with_gaps(text, &found.gaps, wants_detail)
}

/// Says once a long folder that all the paths share, as those of Java do, and gives its length. A short
/// one stays in each line, where an editor can open it.
fn name_shared_folder(text: &mut Text, paths: &[String]) -> usize {
    const SHORTEST: usize = 28;
    let Some(first) = paths.first() else { return 0 };
    let mut folders = first.rmatch_indices('/').map(|(slash, _)| &first[..=slash]);
    let shared = folders.find(|folder| paths.iter().all(|path| path.starts_with(folder)));
    let shared = shared.filter(|folder| folder.len() >= SHORTEST);
    shared.inspect(|folder| text.line(&format!("The files are in {folder}"))).map_or(0, str::len)
}

fn headed(headline: &[String]) -> Text {
    let mut text = Text::default();
    headline.iter().for_each(|sentence| text.line(sentence));
    text
}

fn detail(text: &mut Text, name: &str, details: Vec<(&str, Vec<String>)>) {
    text.heading(name);
    let rows = details.into_iter().flat_map(|(label, values)| {
        let labels = [label].into_iter().chain(std::iter::repeat(""));
        labels.zip(values).map(|(label, value)| [label.to_owned(), value])
    });
    text.table("  ", [Aside, Left], rows);
}

/// The gaps come last, where they are still on the screen after a long list.
fn with_gaps(mut text: Text, gaps: &Gaps, wants_all: bool) -> Text {
    const MOST: usize = 10;
    let mut places = gaps.places();
    if places.is_empty() {
        return text;
    }
    let rest = places.split_off(if wants_all { places.len() } else { places.len().min(MOST) });
    text.heading("Not followed");
    text.table("  ", [Left, Aside], places);
    if !rest.is_empty() {
        text.line(&format!("  and {} more (--detail or --json lists all)", number(rest.len())));
    }
    text
}

fn cell(text: &str) -> String {
    on_one_line(text, LONGEST_CELL)
}
