//! From an entity as someone typed it to a file or its definitions.

use std::path::Path;

use codelore_context::lookup::{self, Fit};
use codelore_context::{Entity, Usage};
use codelore_index::Repo;
use codelore_lang::{FileId, Kind, Language, SymbolId, paths};
use codelore_pages::markdown::listed;

use crate::error::{Error, ErrorKind};
use crate::files::{choices, inside_root, source_named};

/// Takes a file, `path:line`, a name, a qualified name, a module's name or a symbol id.
pub(crate) fn resolve(repo: &Repo, text: &str, kind: Option<&str>) -> Result<Entity, Error> {
    let admits = kind_filter(kind)?;
    // A path that the shell completed is absolute, also inside a symbol id.
    let inside = text
        .split_once('#')
        .map(|(path, name)| format!("{}#{name}", inside_root(repo.root(), path)));
    let text = inside.as_deref().filter(|_| Path::new(text).is_absolute()).unwrap_or(text);
    let whole = |file: FileId| Entity { file, symbols: Vec::new() };
    if let Some(file) = repo.file_at(&inside_root(repo.root(), text)) {
        return Ok(whole(file));
    }
    if let Some((path, line)) = path_and_line(text) {
        return at_line(repo, path, line);
    }
    let found = lookup::matches(repo, text, admits);
    let mut entities = lookup::candidates(repo, &found);
    // `Node.js` could be a file or a method, and is a file only if it is no method.
    if entities.is_empty() && !text.contains('#') {
        if text.contains(['/', '\\']) || Language::of(text).is_some() {
            return source_named(repo, text).map(|(file, _)| whole(file));
        }
        entities
            .extend(lookup::modules(repo, text).into_iter().filter(|_| kind.is_none()).map(whole));
    }
    match entities.len() {
        0 => Err(unknown(repo, text, kind, found)),
        1 => Ok(entities.swap_remove(0)),
        _ => Err(ambiguous(repo, text, &entities)),
    }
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
    Ok(lookup::at_line(repo, file, line))
}

/// Which kinds `--kind` admits. `type` stands for every kind of type.
pub(crate) fn kind_filter(kind: Option<&str>) -> Result<impl Fn(Kind) -> bool + Sync, Error> {
    let kinds = Kind::ALL.into_iter().filter(|&it| it != Kind::Implementation);
    let names: Vec<String> = kinds.map(|it| it.name().to_owned()).collect();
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
    let files =
        entities.iter().filter(|it| it.symbols.is_empty()).map(|it| repo.path(it.file).to_owned());
    let lines: Vec<String> =
        symbols.iter().map(|&(symbol, _)| described(repo, symbol)).chain(files).collect();
    let hint =
        choices("name one by its id (`codelore find` lists all)", lines.iter().map(String::as_str));
    Error::new(ErrorKind::Argument, format!("`{text}` could be {} things", lines.len()), hint)
}

fn described(repo: &Repo, symbol: SymbolId) -> String {
    format!("{} ({})", repo.id(symbol), repo.definition(symbol).kind.name())
}
