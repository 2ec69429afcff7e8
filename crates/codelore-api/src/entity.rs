//! From an entity as someone typed it to a file, its definitions or its lines.

use std::path::Path;

use codelore_context::application::{
    RouteName, entity_at_line, entity_of_route, entity_of_table, tables_named,
};
use codelore_context::lookup::{self, Fit};
use codelore_context::{Entity, Usage};
use codelore_frameworks::Route;
use codelore_index::Repo;
use codelore_lang::{Kind, Language, SymbolId, paths};
use codelore_pages::markdown::listed;

use crate::cover::target_id;
use crate::error::{Error, ErrorKind, from_index};
use crate::files::{choices, inside_root, source_named};

/// The kinds of what need be no definition.
pub(crate) const ROUTE: &str = "route";
pub(crate) const TABLE: &str = "table";

/// Takes a file, `path:line`, a name, a qualified name, a module's name, a symbol id, a route or a
/// table.
pub(crate) fn resolve(repo: &Repo, text: &str, kind: Option<&str>) -> Result<Entity, Error> {
    let admits = kind_filter(kind)?;
    // A path that the shell completed is absolute, also inside a symbol id.
    let inside = text
        .split_once('#')
        .map(|(path, name)| format!("{}#{name}", inside_root(repo.root(), path)));
    let text = inside.as_deref().filter(|_| Path::new(text).is_absolute()).unwrap_or(text);
    if let Some(file) = repo.file_at(&inside_root(repo.root(), text)) {
        return Ok(Entity::whole(file));
    }
    if let Some(name) = RouteName::parse(text) {
        let routes = name.best_of(&repo.application().map_err(from_index)?.routes);
        if !routes.is_empty() || name.has_method() {
            return sole_route(repo, text, &name, &routes);
        }
    }
    if let Some((path, line)) = path_and_line(text) {
        return at_line(repo, path, line);
    }
    let found = lookup::matches(repo, text, admits);
    let mut entities = lookup::candidates(repo, &found);
    // `Node.js` could be a file or a method, and is a file only if it is no method.
    if entities.is_empty() && !text.contains('#') {
        if text.contains(['/', '\\']) || Language::of(text).is_some() {
            return source_named(repo, text).map(|(file, _)| Entity::whole(file));
        }
        let modules = lookup::modules(repo, text).into_iter().filter(|_| kind.is_none());
        entities.extend(modules.map(Entity::whole));
    }
    if entities.len() != 1 && wants(kind, TABLE) {
        for table in tables_named(repo.application().map_err(from_index)?, text) {
            let entity = entity_of_table(table);
            entities.extend((!entities.contains(&entity)).then_some(entity));
        }
    }
    match entities.len() {
        0 => Err(unknown(repo, text, kind, found)),
        1 => Ok(entities.swap_remove(0)),
        _ => Err(ambiguous(repo, text, &entities)),
    }
}

/// For an entity whose lack of uses would look like an answer. SQL is read for its tables.
pub(crate) fn refuse_unread(repo: &Repo, entity: &Entity) -> Result<(), Error> {
    if repo.source(entity.file).is_some() {
        return Ok(());
    }
    let tables = &repo.application().map_err(from_index)?.entities;
    match tables.iter().any(|table| table.place.file == entity.file) {
        true => Ok(()),
        false => crate::files::refuse_unread(repo, entity.file),
    }
}

/// Whether `--kind` admits routes or tables.
pub(crate) fn wants(kind: Option<&str>, other: &str) -> bool {
    kind.is_none_or(|kind| kind.eq_ignore_ascii_case(other))
}

/// Routes that share their handler are one entity.
fn sole_route(
    repo: &Repo,
    text: &str,
    name: &RouteName<'_>,
    routes: &[&Route],
) -> Result<Entity, Error> {
    let described = |route: &Route| {
        format!("{} {} ({})", route.method, route.url, target_id(repo, &entity_of_route(route)))
    };
    let failed = |message: String, lead: &str, lines: Vec<String>| {
        let hint = match lines.is_empty() {
            true => "`codelore routes` lists them, and says what it could not follow".to_owned(),
            false => choices(lead, lines.iter().map(String::as_str)),
        };
        Err(Error::new(ErrorKind::Argument, message, hint))
    };
    let Some(entity) = routes.first().map(|route| entity_of_route(route)) else {
        let all = repo.application().map_err(from_index)?.routes.iter();
        let near = all.filter(|route| name.is_part_of(route)).map(described);
        return failed(format!("no route is known at `{text}`"), "these are close", near.collect());
    };
    if routes.iter().all(|route| entity_of_route(route) == entity) {
        return Ok(entity);
    }
    let lines = routes.iter().map(|route| described(route)).collect();
    failed(format!("`{text}` could be {} routes", routes.len()), "name one, or its handler", lines)
}

/// `path:line`, also with a column after it.
fn path_and_line(text: &str) -> Option<(&str, u32)> {
    fn split(text: &str) -> Option<(&str, u32)> {
        let (rest, last) = text.rsplit_once(':')?;
        Some((rest, last.parse().ok()?))
    }
    let outer = split(text)?;
    Some(split(outer.0).unwrap_or(outer)).filter(|it| paths::extension(it.0).is_some())
}

fn at_line(repo: &Repo, path: &str, line: u32) -> Result<Entity, Error> {
    let application = repo.application().map_err(from_index)?;
    let schema =
        repo.file_at(&inside_root(repo.root(), path)).filter(|&it| repo.source(it).is_none());
    if let Some(table) = schema.and_then(|file| entity_at_line(application, file, line)) {
        return Ok(table);
    }
    let (file, _) = source_named(repo, path)?;
    let count = repo.facts(file).line_count;
    if !(1..=count).contains(&line) {
        let message = format!("{} has no line {line}", repo.path(file));
        return Err(Error::new(
            ErrorKind::Argument,
            message,
            format!("give a line from 1 to {count}"),
        ));
    }
    let named = lookup::at_line(repo, file, line);
    let start = named.symbols.first().map_or(0, |&symbol| repo.definition(symbol).lines[0]);
    let is_inner = |other: &Entity| other.lines.is_some_and(|[first, _]| start <= first);
    Ok(entity_at_line(application, file, line).filter(is_inner).unwrap_or(named))
}

/// Which kinds `--kind` admits. `type` stands for every kind of type.
pub(crate) fn kind_filter(kind: Option<&str>) -> Result<impl Fn(Kind) -> bool + Sync, Error> {
    let kinds = Kind::ALL.into_iter().filter(|&it| it != Kind::Implementation);
    let names: Vec<String> =
        kinds.map(Kind::name).chain([ROUTE, TABLE]).map(str::to_owned).collect();
    let wanted = kind.map(str::to_lowercase);
    if let Some(wanted) = wanted.as_ref().filter(|wanted| !names.contains(wanted)) {
        let hint = format!("the kinds are {}", listed(&names));
        return Err(Error::new(ErrorKind::Argument, format!("there is no kind `{wanted}`"), hint));
    }
    Ok(move |kind: Kind| {
        wanted.as_deref().is_none_or(|it| it == kind.name() || it == "type" && kind.is_type())
    })
}

/// The best fits first, then the project's own code, then what is used most.
pub(crate) fn sort_matches(repo: &Repo, usage: &Usage, found: &mut [(SymbolId, Fit)]) {
    found.sort_by_cached_key(|&(symbol, fit)| {
        let weight = usage.weight(repo, symbol);
        (fit, lookup::is_aside(repo, symbol), std::cmp::Reverse((weight * 1e3) as u64))
    });
}

fn unknown(repo: &Repo, text: &str, kind: Option<&str>, mut near: Vec<(SymbolId, Fit)>) -> Error {
    let message = format!("no {} is called `{text}`", kind.unwrap_or("file or definition"));
    if near.is_empty() && kind.is_some() {
        near = lookup::matches(repo, text, |_| true);
    }
    sort_matches(repo, &Usage::new(repo), &mut near);
    let lines: Vec<String> =
        near.iter().take(5).map(|&(symbol, _)| described(repo, symbol)).collect();
    let hint = match lines.is_empty() {
        true => "`codelore search` looks for words anywhere in the text".to_owned(),
        false => choices("these are close", lines.iter().map(String::as_str)),
    };
    Error::new(ErrorKind::Argument, message, hint)
}

fn ambiguous(repo: &Repo, text: &str, entities: &[Entity]) -> Error {
    let mut symbols: Vec<_> =
        entities.iter().filter_map(|it| Some((*it.symbols.first()?, Fit::Exact))).collect();
    sort_matches(repo, &Usage::new(repo), &mut symbols);
    let files = entities.iter().filter(|it| it.symbols.is_empty()).map(|it| match it.lines {
        Some(_) => format!("{} ({TABLE})", target_id(repo, it)),
        None => repo.path(it.file).to_owned(),
    });
    let lines: Vec<String> =
        symbols.iter().map(|&(symbol, _)| described(repo, symbol)).chain(files).collect();
    let hint =
        choices("name one by its id (`codelore find` lists all)", lines.iter().map(String::as_str));
    Error::new(ErrorKind::Argument, format!("`{text}` could be {} things", lines.len()), hint)
}

fn described(repo: &Repo, symbol: SymbolId) -> String {
    format!("{} ({})", repo.id(symbol), repo.definition(symbol).kind.name())
}
