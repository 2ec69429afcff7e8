//! The tool that lists routes, entities, settings and tasks.

use codelore_api::wording::{self, is_few, on_one_line, some_of};
use codelore_api::{
    ApplicationQuery, ApplicationSetting, Error, ErrorKind, Gaps, Route, Snapshot, StoredEntity,
    Task,
};

use crate::arguments::Arguments;
use crate::list;

const USUAL_BUDGET: usize = 4000;
const LONGEST_TEXT: usize = 120;
const MOST_GAPS: usize = 5;

pub(crate) fn application(snapshot: &Snapshot, arguments: &Arguments) -> Result<String, Error> {
    let filter = arguments.text("filter");
    let query = &ApplicationQuery::new().text(filter.unwrap_or_default());
    let budget = arguments.number("budget").unwrap_or(USUAL_BUDGET);
    let is_picked = filter.is_some();
    Ok(match arguments.text("topic").unwrap_or_default() {
        "routes" => {
            let found = snapshot.routes(query)?;
            let entries = entries(&found.routes, is_picked, route, |route| {
                detail(&format!("{} {}", route.method, route.url), route.details())
            });
            answer(&found.headline(), entries, &found.gaps, budget)
        }
        "entities" => {
            let found = snapshot.entities(query)?;
            let entries = entries(&found.entities, true, entity, |entity| {
                let rows = entity.field_rows().into_iter();
                let fields = rows.map(|row| on_one_line(&row.join(" "), LONGEST_TEXT));
                detail(&entity.name, entity.details(fields.collect()))
            });
            answer(&found.headline(), entries, &found.gaps, budget)
        }
        "settings" => {
            let found = snapshot.settings(query)?;
            let entries = entries(&found.settings, is_picked, setting, |setting| {
                detail(&setting.name, setting.details())
            });
            answer(&found.headline(), entries, &found.gaps, budget)
        }
        "tasks" => {
            let found = snapshot.tasks(query)?;
            let entries =
                entries(&found.tasks, is_picked, task, |task| detail(&task.name, task.details()));
            answer(&found.headline(), entries, &found.gaps, budget)
        }
        other => {
            let message = format!("there is no topic `{other}`");
            return Err(Error::new(
                ErrorKind::Argument,
                message,
                "give routes, entities, settings or tasks",
            ));
        }
    })
}

/// The lines for each of `all`.
fn entries<T>(
    all: &[T],
    are_picked: bool,
    brief: fn(&T) -> String,
    in_full: fn(&T) -> Vec<String>,
) -> Vec<String> {
    match is_few(all.len(), are_picked) {
        true => all.iter().flat_map(in_full).collect(),
        false => all.iter().map(brief).collect(),
    }
}

/// The headline and the gaps are always given, and the lines share what is left of the budget.
fn answer(headline: &[String], lines: Vec<String>, gaps: &Gaps, budget: usize) -> String {
    const FOR_LAST_LINE: usize = 24;
    let places = gaps.places();
    let shown = places.iter().take(MOST_GAPS).map(|[place, reason]| format!("{place}: {reason}"));
    let heading =
        if places.len() > MOST_GAPS { "Not followed, among others" } else { "Not followed" };
    let gaps = list(heading, shown, places.len().min(MOST_GAPS));
    let mut text = headline.join("\n") + "\n";
    let mut left =
        budget.saturating_sub(wording::tokens(&text) + wording::tokens(&gaps) + FOR_LAST_LINE);
    for (index, line) in lines.iter().enumerate() {
        let Some(rest) = left.checked_sub(wording::tokens(line) + 1) else {
            let more = wording::counted(lines.len() - index, "more line");
            text += &format!("And {more}: narrow the filter, or raise budget.\n");
            break;
        };
        left = rest;
        text.extend([line, "\n"]);
    }
    text + &gaps
}

fn detail(name: &str, details: Vec<(&str, Vec<String>)>) -> Vec<String> {
    /// One entity that much code reads must not crowd out the next.
    const MOST_PLACES: usize = 20;
    let known = details.into_iter().filter(|(_, values)| !values.is_empty());
    let lines = known.map(|(label, values)| match label {
        "fields" => format!("  {label}: {}", values.join("; ")),
        _ => format!("  {label}: {}", some_of(&values, MOST_PLACES)),
    });
    [name.to_owned()].into_iter().chain(lines).collect()
}

fn route(route: &Route) -> String {
    let [handler, place] = route.handler_and_place();
    let condition =
        route.condition.as_ref().map(|it| format!("if {}", on_one_line(it, LONGEST_TEXT)));
    spaced([&route.method, &route.url, &place, &handler, &condition.unwrap_or_default()])
}

fn entity(entity: &StoredEntity) -> String {
    let table = entity.table.as_ref().filter(|table| **table != entity.name);
    let related = some_of(&entity.related(), 5);
    spaced([
        &entity.name,
        &table.map(|table| format!("(table {table})")).unwrap_or_default(),
        &format!("{}:{}", entity.path, entity.line),
        &if related.is_empty() { related } else { format!("→ {related}") },
    ])
}

fn setting(setting: &ApplicationSetting) -> String {
    let default = setting.shown_default().map(|it| format!("= {}", on_one_line(it, LONGEST_TEXT)));
    let place = format!("{}:{}", setting.path, setting.line);
    spaced([&setting.kind.to_string(), &setting.name, &default.unwrap_or_default(), &place])
}

fn task(task: &Task) -> String {
    let command = task.command.as_ref().map(|command| match task.folder.as_str() {
        "" => format!("`{}`", on_one_line(command, LONGEST_TEXT)),
        folder => format!("`{}` in {folder}/", on_one_line(command, LONGEST_TEXT)),
    });
    let place = format!("{}:{}", task.path, task.line);
    spaced([&format!("{}:", task.kind), command.as_ref().unwrap_or(&task.name), &place])
}

fn spaced<const N: usize>(parts: [&String; N]) -> String {
    let parts = parts.into_iter().map(String::as_str).filter(|part| !part.is_empty());
    parts.collect::<Vec<_>>().join(" ")
}
