//! Which definitions differ between two versions of a file.

use codelore_index::git::FileChange;
use codelore_index::{Repo, Unseen};
use codelore_lang::{DefinitionIndex, Facts, FileId, Import, Span, Takes};
use codelore_text::notebook::Listing;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::reach::Place;

#[derive(Clone, Debug, PartialEq)]
pub struct ChangedFile {
    pub path: String,
    pub status: Status,
    /// Present if the file is out of sight, so that its definitions are not known.
    pub unseen: Option<Unseen>,
    /// The local ids of the definitions that are new or differ.
    pub changed: Vec<String>,
    /// The local ids of the definitions that are gone.
    pub removed: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    Added,
    Modified,
    Deleted,
    Renamed { from: String },
}

pub(super) struct Compared {
    pub(super) summary: ChangedFile,
    /// What is new or differs, in the tree as it is.
    pub(super) places: Vec<Place>,
    pub(super) old: Option<OldVersion>,
}

pub(super) struct OldVersion {
    pub(super) path: String,
    pub(super) facts: Facts,
    /// The definitions that this path no longer has.
    pub(super) gone: Vec<DefinitionIndex>,
}

/// Compares each pair of versions, and leaves out those that are the same.
pub(super) fn compare(
    repo: &Repo,
    changes: &[FileChange],
) -> Result<Vec<Compared>, codelore_index::Error> {
    let read = |change: &FileChange| {
        repo.file_at(&change.path).map(|file| Ok((file, repo.stored_text(file)?))).transpose()
    };
    let current: Vec<Option<(FileId, Option<String>)>> =
        changes.par_iter().map(read).collect::<Result<_, _>>()?;
    let is_deleted = |change: &FileChange| {
        repo.out_of_sight(&change.path).is_none()
            && repo.root().join(&change.path).symlink_metadata().is_err()
    };
    let origins = renames(changes, &current, is_deleted);
    let compare_one = |(index, change): (usize, &FileChange)| {
        let origin = origins.get(&index).map(|&deleted| &changes[deleted]);
        let new = current[index].as_ref().map(|(file, text)| (*file, text.as_deref()));
        let status = match (origin, &change.old_text, new) {
            (Some(origin), ..) => Status::Renamed { from: origin.path.clone() },
            (_, None, None) if is_deleted(change) => return None,
            (_, None, _) => Status::Added,
            (_, Some(old), Some((_, new))) if Some(old.as_str()) == new => return None,
            (_, _, Some(_)) => Status::Modified,
            _ if !is_deleted(change) => Status::Modified,
            _ if origins.values().any(|&deleted| deleted == index) => return None,
            _ => Status::Deleted,
        };
        let summary = ChangedFile {
            path: change.path.clone(),
            status,
            unseen: repo.out_of_sight(&change.path),
            changed: Vec::new(),
            removed: Vec::new(),
        };
        if summary.unseen.is_some() {
            return Some(Compared { summary, places: Vec::new(), old: None });
        }
        Some(compare_versions(repo, summary, origin.unwrap_or(change), new))
    };
    Ok(changes.par_iter().enumerate().filter_map(compare_one).collect())
}

/// Pairs each new file with the deleted one that it shares most of its lines with.
fn renames(
    changes: &[FileChange],
    current: &[Option<(FileId, Option<String>)>],
    is_deleted: impl Fn(&FileChange) -> bool,
) -> FxHashMap<usize, usize> {
    /// Every pair is compared. Beyond this, a rename counts as a deletion and an addition.
    const MOST_PAIRS: usize = 250_000;
    let (mut added, mut deleted) = (Vec::new(), Vec::new());
    for (index, (change, current)) in changes.iter().zip(current).enumerate() {
        match (&change.old_text, current) {
            (None, Some((_, Some(text)))) => added.push((index, distinct_lines(text))),
            (Some(text), None) if is_deleted(change) => deleted.push((index, distinct_lines(text))),
            _ => {}
        }
    }
    let mut origins = FxHashMap::default();
    let is_affordable = added.len() * deleted.len() <= MOST_PAIRS;
    for (index, lines) in added.iter().filter(|_| is_affordable) {
        let likeness = |old: &FxHashSet<&str>| {
            100 * old.intersection(lines).count() / old.len().max(lines.len()).max(1)
        };
        let best = deleted.iter().enumerate().map(|(at, (_, old))| (likeness(old), at)).max();
        if let Some((_, at)) = best.filter(|&(percent, _)| percent >= 50) {
            origins.insert(*index, deleted.remove(at).0);
        }
    }
    origins
}

fn distinct_lines(text: &str) -> FxHashSet<&str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
}

fn compare_versions(
    repo: &Repo,
    mut summary: ChangedFile,
    old: &FileChange,
    new: Option<(FileId, Option<&str>)>,
) -> Compared {
    let read = old.old_text.clone().and_then(|text| codelore_lang::read(&old.path, text).ok()?);
    let (old_text, old_facts) = match read {
        Some(reading) => (reading.text, reading.facts),
        None if new.is_some_and(|(file, _)| repo.source(file).is_some()) => Default::default(),
        None => {
            // A schema or a template has no definitions, so all of it counts as changed.
            let places = new.map(|(file, _)| Place::top_of(file)).into_iter().collect();
            return Compared { summary, places, old: None };
        }
    };
    let old_text = old_text.as_str();
    let mut before = own_texts(&old_facts, old_text);
    let mut places = Vec::new();
    if let Some((file, Some(text))) = new {
        let (facts, listing) =
            (repo.facts(file), Listing::of_file(repo.path(file), text.to_owned()));
        let text = listing.text.as_str();
        let mut now: Vec<_> = own_texts(facts, text).into_iter().collect();
        now.sort_by_key(|(_, (definition, _))| *definition);
        for (id, (definition, own)) in now {
            let mut is_same = before.remove(&id).is_some_and(|(_, old)| old == own);
            if definition.is_none() {
                // The top level is compared by its tokens, as it holds the comments between things.
                // Cut loose, those statements may not parse, and then only their tokens can be told.
                let hash = |text: &str| {
                    repo.source(file).map(|source| {
                        let language = source.language;
                        let tokens =
                            language.fingerprint(text, Span::new(0, text.len() as u32), None);
                        (tokens, language.canonical(repo.path(file), text).of_file())
                    })
                };
                let old_top = top_level(&old_facts, old_text);
                is_same = old.old_text.is_none()
                    || hash(&old_top) == hash(&top_level(facts, text))
                        && !rebinds(repo, file, &old_facts);
            }
            if !is_same {
                places.push(Place { file, definition });
                summary.changed.extend(definition.map(|_| id));
            }
        }
    }
    let mut removed: Vec<DefinitionIndex> =
        before.into_values().filter_map(|(definition, _)| definition).collect();
    removed.sort_unstable();
    summary.removed = removed.iter().map(|&definition| old_facts.local_id(definition)).collect();
    let has_moved = matches!(summary.status, Status::Renamed { .. });
    let gone =
        if has_moved { old_facts.indexed_definitions().map(|it| it.0).collect() } else { removed };
    let version = old.old_text.as_ref().map(|_| OldVersion {
        path: old.path.clone(),
        facts: old_facts,
        gone,
    });
    Compared { summary, places, old: version }
}

/// By local id: each definition's lines without those of its members. The top level has no id.
fn own_texts(facts: &Facts, text: &str) -> FxHashMap<String, (Option<DefinitionIndex>, String)> {
    let mut holes = vec![Vec::new(); facts.definitions.len()];
    for definition in &facts.definitions {
        definition
            .parent
            .into_iter()
            .for_each(|parent| holes[parent.0 as usize].push(definition.span));
    }
    let own = facts.indexed_definitions().zip(holes).map(|((index, definition), holes)| {
        (facts.local_id(index), (Some(index), without(text, definition.span, holes)))
    });
    own.chain([(String::new(), (None, String::new()))]).collect()
}

/// The statements of a file that are neither definitions nor imports.
fn top_level(facts: &Facts, text: &str) -> String {
    let holes =
        facts.definitions.iter().map(|it| it.span).chain(facts.imports.iter().map(|it| it.span));
    let rest = without(text, Span::new(0, text.len() as u32), holes.chain(facts.doc).collect());
    // What is left of `import (...)` or `const (...)` once its entries are cut out is no code.
    rest.lines()
        .filter(|line| !matches!(line.trim(), "import" | "import (" | ")"))
        .collect::<Vec<_>>()
        .join("\n")
}

/// The non-blank lines of a span, with the holes cut out.
fn without(text: &str, span: Span, mut holes: Vec<Span>) -> String {
    holes.sort_by_key(|hole| hole.start);
    let (mut kept, mut next) = (String::new(), span.start);
    for hole in holes.into_iter().filter(|hole| span.start <= hole.start && hole.end <= span.end) {
        kept.push_str(Span::new(next, hole.start).of(text));
        next = next.max(hole.end);
    }
    kept.push_str(Span::new(next, span.end).of(text));
    let has_content = |line: &&str| !line.trim_matches([' ', '\t', ',', ';']).is_empty();
    kept.lines().filter(has_content).map(str::trim_end).collect::<Vec<_>>().join("\n")
}

/// Whether a name that the file imported now means something else, or one that it offered is gone.
fn rebinds(repo: &Repo, file: FileId, old: &Facts) -> bool {
    let new = repo.facts(file);
    let describe = |facts: &Facts, import: &Import| {
        let taken = if let Takes::Name(name) = import.takes { facts.name(name) } else { "" };
        (
            import.local.map(|local| facts.name(local).to_owned()),
            format!("{} {taken}", facts.name(import.specifier)),
        )
    };
    let now: FxHashSet<_> = new.imports.iter().map(|import| describe(new, import)).collect();
    let is_index = repo.is_folder_index(file);
    let mut lost =
        old.imports.iter().map(|import| describe(old, import)).filter(|it| !now.contains(it));
    let exported: FxHashSet<&str> =
        new.exports.iter().map(|export| new.name(export.name)).collect();
    let is_defined = |name: &str| old.definitions.iter().any(|it| old.name(it.name) == name);
    lost.any(|(local, _)| {
        is_index || local.is_none() || now.iter().any(|(other, _)| *other == local)
    }) || old
        .exports
        .iter()
        .map(|it| old.name(it.name))
        .any(|name| !exported.contains(name) && !is_defined(name))
}
