//! The tools that read and search code.

use std::path::{MAIN_SEPARATOR, Path};

use codelore_api::wording::{could_be_name, sentence, some_of};
use codelore_api::{
    Change, CodePlace, CoverQuery, Error, ErrorKind, FindQuery, Hit, ImpactQuery, PackFormat,
    PackQuery, ReachedFile, SearchQuery, Shown, Snapshot, Symbol,
};

use crate::arguments::Arguments;
use crate::{list, parts};

const NAMES_IN_A_LINE: usize = 5;

pub(crate) fn context(snapshot: &Snapshot, arguments: &Arguments) -> Result<String, Error> {
    let budget = arguments.number("budget").unwrap_or(PackQuery::DEFAULT_BUDGET);
    let query = PackQuery::new().task(arguments.text("task").unwrap_or_default()).budget(budget);
    let pack = snapshot.pack(&query)?;
    let is_partial = pack.files.iter().any(|file| file.shown != Shown::Whole);
    let more = "\nFor what is left out, call read with a path or a name, or raise budget.\n";
    Ok(pack.text + if is_partial { more } else { "" })
}

pub(crate) fn read(snapshot: &Snapshot, arguments: &Arguments) -> Result<String, Error> {
    let entity = arguments.text("entity").unwrap_or_default();
    if let Some(lines) = lines(snapshot, entity)? {
        return Ok(lines);
    }
    let query = CoverQuery::new(entity)
        .depth(arguments.number("depth").unwrap_or(1) as u32)
        .dependents(arguments.get("dependents") == true)
        .code(arguments.number("budget").unwrap_or(4000), PackFormat::Markdown);
    let cover = snapshot.cover(&query)?;
    let caveat = cover.caveat();
    let is_partial = cover.code.iter().flat_map(|it| &it.files).any(|it| it.shown != Shown::Whole);
    let mut text = cover.code.map(|pack| pack.text).unwrap_or_default();
    if is_partial {
        text += "\nFor what is left out, read it by name or as path:first-last, or raise budget.\n";
    }
    text.extend(caveat.map(|caveat| sentence(&caveat) + "\n"));
    Ok(text)
}

/// The lines of `path:first-last`, or those around `path:line` in a file that has no definitions.
fn lines(snapshot: &Snapshot, entity: &str) -> Result<Option<String>, Error> {
    const AROUND: usize = 30;
    let Some((path, range)) = entity.rsplit_once(':') else { return Ok(None) };
    let (first, last) = range.split_once('-').map_or((range, None), |it| (it.0, Some(it.1)));
    let (Ok(first), Ok(last)) = (first.parse::<usize>(), last.map(str::parse).transpose()) else {
        return Ok(None);
    };
    let inside = Path::new(path).strip_prefix(snapshot.root()).unwrap_or(Path::new(path));
    let path = inside.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    let file = match snapshot.catalog()?.file(path.trim_start_matches("./")) {
        Ok(file) if last.is_some() || file.language.is_none() => file,
        Err(error) if last.is_some() => return Err(error),
        _ => return Ok(None),
    };
    let wanted = last
        .map_or(first.saturating_sub(AROUND)..=first.saturating_add(AROUND), |last| first..=last);
    let lines = file.text.lines().zip(1..).filter(|it| wanted.contains(&it.1));
    let lines: String = lines.map(|(line, number)| format!("{number}\t{line}\n")).collect();
    Ok(Some(format!("{path} has {} lines.\n{lines}", file.text.lines().count())))
}

pub(crate) fn impact(snapshot: &Snapshot, arguments: &Arguments) -> Result<String, Error> {
    let query = match (arguments.text("entity"), arguments.text("since")) {
        (Some(_), Some(_)) => {
            return Err(Error::new(
                ErrorKind::Argument,
                "`entity` and `since` conflict",
                "give one",
            ));
        }
        (Some(entity), None) => ImpactQuery::entity(entity),
        (None, since) => ImpactQuery::diff(since.map(str::to_owned)),
    };
    let depth = arguments.number("depth").unwrap_or(0) as u32;
    let impact =
        snapshot.impact(&query.depth(depth).max_files(arguments.number("limit").unwrap_or(25)))?;
    let summary = &impact.summary;
    if let Some(why) = impact.why_empty() {
        return Ok(format!("{} Give an entity, or a revision as `since`.", sentence(why)));
    }
    let mut text = impact.headline().join("\n") + "\n";
    text += &list("Changed", impact.changes.iter().map(change), summary.changes);
    let place = |it: &CodePlace| format!("{} (line {})", it.symbol, it.line);
    text +=
        &list("In the same file", impact.local_callers.iter().map(place), summary.local_callers);
    let affected = impact.files.iter().filter(|it| it.depth > 0 && !it.is_test);
    text += &list("Affected", affected.map(reached), summary.other_files);
    let callers = impact
        .possible_callers
        .iter()
        .map(|it| format!("{}:{} calls {}", it.path, it.line, it.name));
    text +=
        &list("Possible callers, on receivers of unknown type", callers, summary.possible_callers);
    let routes =
        impact.routes.iter().map(|it| format!("{} {} {}:{}", it.method, it.url, it.path, it.line));
    text += &list("Routes", routes, summary.routes);
    let entities = impact
        .entities
        .iter()
        .map(|it| format!("{} ({}) {}:{}", it.name, it.touch, it.path, it.line));
    text += &list("Stored entities", entities, summary.entities);
    if summary.all_tests > 0 {
        text +=
            &list("No test is known to reach", impact.untested.iter().map(place), summary.untested);
    }
    text += &list("Tests to run, the likeliest first", impact.tests.iter().cloned(), summary.tests);
    // A command names every test, so it is as long as the list that was cut.
    let commands = &impact.test_commands;
    if impact.tests.len() == summary.tests || commands.iter().map(String::len).sum::<usize>() < 1000
    {
        text += &list("To run them", commands.iter().cloned(), commands.len());
    }
    text.extend(impact.caveats().iter().map(|caveat| format!("\n{}\n", sentence(caveat))));
    Ok(text)
}

pub(crate) fn search(snapshot: &Snapshot, arguments: &Arguments) -> Result<String, Error> {
    let query = arguments.text("query").unwrap_or_default().trim();
    let limit = arguments.number("limit").unwrap_or(15);
    let found = snapshot.search(&SearchQuery::new(query).top(limit))?;
    let mut text = String::new();
    // A repository of documents has no definitions, and can be searched all the same.
    let name = could_be_name(query).then(|| FindQuery::new(query).top(limit.div_ceil(2)));
    if let Some(Ok(named)) =
        name.map(|name| Error::unless_outdated(snapshot.find(&name))).transpose()?
    {
        text += &list("Definitions", named.symbols.iter().map(definition), named.total);
    }
    text += &list("Lines, at most three of a file", found.hits.iter().map(hit), found.hits.len());
    if found.hits.len() == limit && limit > 0 {
        text.extend(found.caveat().map(|caveat| sentence(&caveat) + " "));
        text += "Raise limit for more.\n";
    }
    Ok(match found.why_empty(&parts::start(query, 200)).filter(|_| text.is_empty()) {
        Some(why) => format!("{} Try other words, or context with the task.", sentence(&why)),
        None => text.trim_start().to_owned(),
    })
}

fn definition(symbol: &Symbol) -> String {
    let signature = parts::start(&symbol.signature, 160);
    format!("{} (line {}): {signature}", symbol.id, symbol.line)
}

fn hit(hit: &Hit) -> String {
    let inside = hit.within().map(|name| format!(" in {name}")).unwrap_or_default();
    let stale = if hit.stale { " [stale]" } else { "" };
    format!("{}:{}{inside}{stale}: {}", hit.path, hit.line, hit.snippet)
}

fn change(change: &Change) -> String {
    let mut text = format!("{} {}", change.status, change.path);
    text.extend(change.from.iter().map(|from| format!(" from {from}")));
    for (verb, names) in [("changes", &change.changed), ("removes", &change.removed)] {
        text.extend(
            (!names.is_empty()).then(|| format!("; {verb} {}", some_of(names, NAMES_IN_A_LINE))),
        );
    }
    text.extend(change.caveat().map(|caveat| format!("; {caveat}")));
    text
}

fn reached(file: &ReachedFile) -> String {
    let line = file.line.map(|line| format!(":{line}")).unwrap_or_default();
    let before = file.chain.iter().rev().nth(1).filter(|_| file.depth > 1);
    let via = before.map(|id| format!(", via {}", id.rsplit(['#', '/']).next().unwrap_or(id)));
    let names = some_of(&file.symbols, NAMES_IN_A_LINE);
    format!("{}{line} (depth {}{}) {names}", file.path, file.depth, via.unwrap_or_default())
        .trim_end()
        .to_owned()
}
