//! How the routes, tables, settings and public definitions of two states differ.

use std::collections::BTreeMap;

use codelore_frameworks::{Handler, Route, SettingKind};
use codelore_index::{Error, Repo};
use codelore_lang::{Definition, FileId, Kind, Visibility};
use codelore_text::secrets;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Sides;
use crate::impact::Status;

use crate::public_api::is_for_others;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Difference {
    pub verb: Verb,
    pub topic: Topic,
    pub name: String,
    /// For a change: each part that differs, with what it was and what it is.
    pub parts: Vec<(String, Option<String>, Option<String>)>,
    /// For a removal, where it was.
    pub path: String,
    pub line: u32,
}

/// The most dangerous first. A change that takes a part away is among the removals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verb {
    Removes,
    Changes,
    Adds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Route,
    Entity,
    Setting,
    Definition,
}

/// One thing in one state. A signature is the part with no name.
struct Thing {
    parts: BTreeMap<String, String>,
    /// The text of a route's handler, in a file that has changed.
    code: Option<String>,
    place: (FileId, u32),
}

type Things = BTreeMap<(Topic, String), Thing>;

/// Sorted, so removals come first.
pub fn differences(sides: Sides<'_>) -> Result<Vec<Difference>, Error> {
    let old_paths = sides.changes.iter().map(|change| match &change.status {
        Status::Renamed { from } => from.as_str(),
        _ => &change.path,
    });
    let paths = sides.changes.iter().map(|change| change.path.as_str());
    let (old, new) =
        rayon::join(|| things(sides.earlier, old_paths), || things(sides.later, paths));
    let (mut old, mut all) = (old?, Vec::new());
    let difference = |verb, (topic, name): (Topic, String), parts, repo: &Repo, (file, line)| {
        Difference { verb, topic, name, parts, path: repo.path(file).to_owned(), line }
    };
    for (key, mut now) in new? {
        let Some(before) = old.remove(&key) else {
            let shown = now.parts.into_iter().filter(|(part, _)| {
                key.0 != Topic::Definition && matches!(&**part, "default" | "guards")
            });
            let parts = shown.map(|(part, new)| (part, None, Some(new))).collect();
            all.push(difference(Verb::Adds, key, parts, sides.later, now.place));
            continue;
        };
        let mut parts: Vec<_> = before
            .parts
            .into_iter()
            .map(|(part, was)| {
                let is = now.parts.remove(&part);
                (part, Some(was), is)
            })
            .collect();
        parts.retain(|(_, was, is)| was != is);
        parts.sort_by_key(|(.., is)| is.is_some());
        parts.extend(now.parts.into_iter().map(|(part, is)| (part, None, Some(is))));
        if !parts.is_empty() || before.code.zip(now.code).is_some_and(|(was, is)| was != is) {
            all.push(difference(Verb::Changes, key, parts, sides.later, now.place));
        }
    }
    all.extend(
        old.into_iter()
            .map(|(key, it)| difference(Verb::Removes, key, Vec::new(), sides.earlier, it.place)),
    );
    // The members of a type that comes or goes as a whole go without saying.
    let wholes: FxHashSet<(Verb, String)> = all
        .iter()
        .filter(|it| it.topic == Topic::Definition && it.verb != Verb::Changes)
        .map(|it| (it.verb, it.name.clone()))
        .collect();
    all.retain(|it| {
        it.topic != Topic::Definition
            || it
                .name
                .rsplit_once('.')
                .is_none_or(|(owner, _)| !wholes.contains(&(it.verb, owner.to_owned())))
    });
    all.sort_by_cached_key(|it| {
        let takes_away = it.parts.iter().any(|(.., is)| is.is_none());
        (if takes_away { Verb::Removes } else { it.verb }, it.topic, it.name.clone())
    });
    Ok(all)
}

fn things<'a>(repo: &Repo, changed: impl Iterator<Item = &'a str>) -> Result<Things, Error> {
    let mut texts = FxHashMap::default();
    let (application, mut things) = (repo.application()?, Things::new());
    let serving: FxHashSet<FileId> = application.routes.iter().map(|it| it.place.file).collect();
    let servers: FxHashSet<&str> =
        serving.iter().map(|&it| repo.package_folder(repo.path(it))).collect();
    for file in
        changed.filter_map(|path| repo.file_at(path)).filter(|&it| repo.source(it).is_some())
    {
        let text = repo.text(file)?.unwrap_or_default();
        // Nobody imports a server, whatever its definitions say.
        if !servers.contains(repo.package_folder(repo.path(file))) {
            add_definitions(repo, file, &text, &mut things);
        }
        texts.insert(file, text.lines().map(str::to_owned).collect::<Vec<_>>());
    }
    let mut add = |topic, name: String, parts: Vec<(&str, Option<String>)>, code, place| {
        let parts = parts.into_iter().filter_map(|(part, value)| Some((part.to_owned(), value?)));
        things.entry((topic, name)).or_insert(Thing { parts: parts.collect(), code, place });
    };
    for route @ Route { method, url, place, guards, .. } in &application.routes {
        let parts = vec![
            ("request", route.request.clone()),
            ("response", route.response.clone()),
            ("condition", route.condition.clone()),
            ("guards", (!guards.is_empty()).then(|| guards.join(", "))),
        ];
        let code = handler_lines(repo, route).and_then(|(file, [first, last])| {
            let lines = texts
                .get(&file)?
                .iter()
                .take(last as usize)
                .skip((first as usize).saturating_sub(1));
            Some(lines.flat_map(|line| line.split_whitespace()).collect())
        });
        add(Topic::Route, format!("{method} {url}"), parts, code, (place.file, place.line));
    }
    for entity in &application.entities {
        let fields = entity
            .fields
            .iter()
            .map(|it| (it.name.as_str(), Some(it.type_name.clone().unwrap_or_default())));
        let name = entity.table.clone().unwrap_or_else(|| entity.name.clone());
        add(Topic::Entity, name, fields.collect(), None, (entity.place.file, entity.place.line));
    }
    for setting in &application.settings {
        let name = match setting.kind {
            SettingKind::Env => format!("${}", setting.name),
            _ => setting.name.clone(),
        };
        add(
            Topic::Setting,
            name,
            vec![("default", setting.default.clone().filter(|it| !it.is_empty()))],
            None,
            (setting.place.file, setting.place.line),
        );
    }
    Ok(things)
}

fn handler_lines(repo: &Repo, route: &Route) -> Option<(FileId, [u32; 2])> {
    match route.handler {
        Handler::Definition(symbol) => Some((symbol.file, repo.definition(symbol).lines)),
        Handler::Inline { file, lines } => Some((file, lines)),
        _ => None,
    }
}

/// They are known by their names alone, so that one which moves to another file has not changed.
fn add_definitions(repo: &Repo, file: FileId, text: &str, things: &mut Things) {
    let Some(source) = repo.source(file).filter(|_| is_for_others(repo, file)) else { return };
    let facts = repo.facts(file);
    let is_public = |it: &Definition| {
        !it.is_test && (it.visibility == Visibility::Public || it.kind == Kind::Implementation)
    };
    for (index, definition) in facts.indexed_definitions() {
        if (definition.kind.is_callable() || definition.kind.is_type())
            && !facts.is_local(index)
            && facts.ancestry(index).all(|it| is_public(facts.definition(it)))
        {
            let signature = source.language.signature(text, definition);
            let new =
                || Thing { parts: BTreeMap::new(), code: None, place: (file, definition.lines[0]) };
            let thing =
                things.entry((Topic::Definition, facts.qualified_name(index))).or_insert_with(new);
            let all = thing.parts.entry(String::new()).or_default();
            all.extend([if all.is_empty() { "" } else { "; " }, &secrets::mask(&signature)]);
        }
    }
}
