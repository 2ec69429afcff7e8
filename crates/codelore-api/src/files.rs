//! From a path as someone typed it to a source file.

use std::path::Path;

use codelore_graph::Node;
use codelore_index::{FileMap, Unseen};
use codelore_lang::{FileId, paths};

use crate::error::{Error, ErrorKind};

const MOST_SUGGESTIONS: usize = 5;

/// Takes a path from the root, an absolute one, or the end of a path that only one file has.
pub(crate) fn source_named(map: &FileMap, typed: &str) -> Result<(FileId, Node), Error> {
    let path = inside_root(map.root(), typed);
    let sources = || map.sources().map(|(file, source)| (file, source.node, map.path(file)));
    let exact = map.file_at(&path).and_then(|file| Some((file, map.node_of(file)?)));
    if let Some(found) = exact {
        return Ok(found);
    }
    let ending = format!("/{path}");
    let by_ending: Vec<_> = sources().filter(|it| it.2.ends_with(&ending)).collect();
    let failed =
        |message: String, hint: String| Err(Error::new(ErrorKind::Argument, message, hint));
    if by_ending.is_empty() {
        let by_name = || Some(map.files().find(|(_, file)| file.path.ends_with(&ending))?.0);
        let other = map.file_at(&path).or_else(by_name);
        if let Some(file) = other.filter(|&file| map.unread_language(file).is_some()) {
            refuse_unread(map, file)?;
        }
    }
    if let [(file, node, _)] = by_ending[..] {
        Ok((file, node))
    } else if let Some(skipped) =
        map.skipped().iter().find(|it| paths::below(it.path.trim_end_matches('/'), &path).is_some())
    {
        let message = format!("{} was skipped: {}", skipped.path, skipped.reason);
        failed(message, "name a file that `codelore rank --top 0` lists".to_owned())
    } else if !by_ending.is_empty() {
        let message = format!("{} files are called {path}", by_ending.len());
        failed(message, choices("name one of them", by_ending.iter().map(|it| it.2)))
    } else if sources().any(|it| paths::below(&path, it.2).is_some()) {
        let inside = sources().map(|it| it.2).filter(|it| paths::below(&path, it).is_some());
        failed(format!("{typed} is a folder"), choices("name a file in it", inside))
    } else if let Some(unseen) = map.out_of_sight(&path).filter(|&unseen| {
        // A filter leaves out a mistyped path too.
        unseen != Unseen::Filtered || map.root().join(&path).exists()
    }) {
        failed(format!("{typed} is {unseen}"), how_to_see(unseen).to_owned())
    } else if map.root().join(&path).exists() {
        let message = format!("{typed} is not a source file of the map");
        failed(message, "it is outside the root, or no program code".to_owned())
    } else {
        let hint = match near_matches(&path, sources().map(|it| it.2)) {
            near if near.is_empty() => format!("paths start at the root, {}", map.root().display()),
            near => choices("these are close", near.into_iter()),
        };
        failed(format!("there is no file {typed}"), hint)
    }
}

/// For a file whose lack of edges would look like an answer.
pub(crate) fn refuse_unread(map: &FileMap, file: FileId) -> Result<(), Error> {
    let path = map.path(file);
    let (cause, hint) = match (map.unread_language(file), map.out_of_sight(path)) {
        (Some(language), _) => (
            format!("in {language}, which codelore does not read"),
            "`codelore search` finds names in any text",
        ),
        (_, Some(unseen)) => (unseen.to_string(), how_to_see(unseen)),
        _ => return Ok(()),
    };
    let message = format!("{path} is {cause}, so what it uses and what uses it is not known");
    Err(Error::new(ErrorKind::Argument, message, hint))
}

fn how_to_see(unseen: Unseen) -> &'static str {
    match unseen {
        Unseen::Filtered => "`build` remembers both, and an empty pattern clears them",
        Unseen::Ignored => "a pattern that starts with `!` in .loreignore takes it back",
        Unseen::Skipped => "`codelore analyze` lists what is skipped, and why",
        Unseen::NotCheckedOut => {
            "check it out: in a sparse checkout, with `git sparse-checkout add`"
        }
        Unseen::InAbsentSubmodule => "run `git submodule update --init --recursive`",
    }
}

pub(crate) fn inside_root(root: &Path, typed: &str) -> String {
    let real = dunce::canonicalize(root.join(typed)).ok();
    match real.as_deref().and_then(|real| real.strip_prefix(root).ok()) {
        Some(inside) => {
            inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
        }
        None => paths::join("", typed).unwrap_or_else(|| typed.to_owned()),
    }
}

fn near_matches<'a>(path: &str, candidates: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let name = paths::stem(path).to_lowercase();
    let is_near = |it: &&str| {
        strsim::normalized_damerau_levenshtein(&name, &paths::stem(it).to_lowercase()) >= 0.6
    };
    let mut near: Vec<&str> = candidates.filter(is_near).collect();
    near.sort_by_cached_key(|candidate| strsim::damerau_levenshtein(path, candidate));
    near.truncate(MOST_SUGGESTIONS);
    near
}

pub(crate) fn choices<'a>(lead: &str, mut all: impl Iterator<Item = &'a str>) -> String {
    let shown: String = all.by_ref().take(MOST_SUGGESTIONS).map(|it| format!("\n  {it}")).collect();
    match (all.next(), all.count() + 1) {
        (None, _) => format!("{lead}:{shown}"),
        (Some(last), 1) => format!("{lead}:{shown}\n  {last}"),
        (_, more) => format!("{lead}:{shown}\n  and {more} more"),
    }
}
