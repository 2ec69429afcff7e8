//! Which definitions differ between two versions of a file.

use std::fmt;

use codelore_index::{Repo, git};
use codelore_lang::{DefinitionIndex, Facts, FileId, Import, Kind, Span, Takes};
use codelore_text::notebook::Listing;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::other_files::{ChangeKind, Unknown, kind_of, why_unknown};
use super::unmoved::{self, Pair, Version};
use crate::reach::Place;

#[derive(Clone, Debug, PartialEq)]
pub struct ChangedFile {
    pub path: String,
    pub status: Status,
    pub kind: ChangeKind,
    pub unknown: Option<Unknown>,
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

impl ChangedFile {
    pub fn is_out_of_sight(&self) -> bool {
        matches!(self.unknown, Some(Unknown::OutOfSight(_)))
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Status::Added => formatter.write_str("added"),
            Status::Modified => formatter.write_str("modified"),
            Status::Deleted => formatter.write_str("deleted"),
            Status::Renamed { from } => write!(formatter, "renamed from {from}"),
        }
    }
}

struct FileChange {
    path: String,
    old_text: Option<String>,
}

pub(super) struct Compared {
    pub(super) summary: ChangedFile,
    /// What is new or differs, in the tree as it is.
    pub(super) places: Vec<Place>,
    /// Whether loading it may fail, or do something else than it did.
    pub(super) loads_otherwise: bool,
    pub(super) old: Option<OldVersion>,
}

pub(super) struct OldVersion {
    pub(super) path: String,
    /// The definitions that this path no longer has.
    pub(super) gone: Vec<DefinitionIndex>,
    /// Those whose decorators or bases differ, so that what used to call them may no longer.
    pub(super) remarked: Vec<DefinitionIndex>,
}

/// Compares each pair of versions, and leaves out those that are the same.
pub(super) fn compare(
    repo: &Repo,
    changes: &[git::FileChange],
) -> Result<Vec<Compared>, codelore_index::Error> {
    let decoded =
        |it: &git::FileChange| FileChange { path: it.path.clone(), old_text: it.old_text() };
    let changes: &Vec<FileChange> = &changes.par_iter().map(decoded).collect();
    let read = |change: &FileChange| {
        repo.file_at(&change.path).map(|file| Ok((file, repo.stored_text(file)?))).transpose()
    };
    let current: Vec<Option<(FileId, Option<String>)>> =
        changes.par_iter().map(read).collect::<Result<_, _>>()?;
    let is_deleted = |change: &FileChange| {
        repo.out_of_sight(&change.path).is_none() && !repo.has_path(&change.path)
    };
    let origins = renames(changes, &current, is_deleted);
    let moved: FxHashSet<usize> = origins.values().copied().collect();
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
            _ if moved.contains(&index) => return None,
            _ => Status::Deleted,
        };
        let summary = ChangedFile {
            path: change.path.clone(),
            status,
            kind: kind_of(repo, &change.path),
            unknown: why_unknown(repo, &change.path),
            changed: Vec::new(),
            removed: Vec::new(),
        };
        if summary.is_out_of_sight() {
            return Some(Compared {
                summary,
                places: Vec::new(),
                loads_otherwise: false,
                old: None,
            });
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
            let is_gone = new.is_none() || old.path != summary.path;
            let old = is_gone.then(|| OldVersion {
                path: old.path.clone(),
                gone: Vec::new(),
                remarked: Vec::new(),
            });
            return Compared { summary, places, loads_otherwise: false, old };
        }
    };
    let old_text = old_text.as_str();
    let mut before = own_texts(&old_facts, old_text);
    let (mut places, mut remarked, mut loads_otherwise) = (Vec::new(), Vec::new(), false);
    if let Some((file, Some(text))) = new
        && let Some(language) = repo.source(file).map(|source| source.language)
    {
        let (facts, listing) =
            (repo.facts(file), Listing::of_file(repo.path(file), text.to_owned()));
        let text = listing.text.as_str();
        let versions = [Version { facts: &old_facts, text: old_text }, Version { facts, text }];
        let lost_names = unmoved::lost_names(&old_facts, facts);
        let has_lost_name = |code: &str| unmoved::words(code).any(|it| lost_names.contains(it));
        let mut now: Vec<_> = own_texts(facts, text).into_iter().collect();
        now.sort_by_key(|(_, (definition, _))| *definition);
        let (mut changed, mut same, mut common) = (Vec::new(), Vec::<Pair>::new(), Vec::new());
        for (id, (definition, own)) in now {
            let earlier = before.remove(&id);
            let old_own = earlier.as_ref().map_or("", |(_, own)| own);
            common.extend(earlier.as_ref().map(|&(was, _)| [was, definition]));
            match earlier.as_ref().map(|&(was, _)| was) {
                Some(was) if old_own == own && !has_lost_name(&own) => same.push([was, definition]),
                was => {
                    let old_marks = was.and_then(|was| marks(&old_facts, was, old_text));
                    let differ = old_marks.is_some() && old_marks != marks(facts, definition, text);
                    remarked.extend(was.filter(|_| differ));
                    loads_otherwise |= language.runs_imports() && has_lost_name(&own)
                        || unmoved::acts_at_load(
                            language,
                            versions[1],
                            definition,
                            [old_own, &own],
                        );
                    changed.push(definition);
                }
            }
        }
        let displaced = unmoved::displaced((language, repo.path(file)), versions, &same);
        loads_otherwise |= language.runs_imports() && !displaced.is_empty();
        changed.extend(displaced);
        changed.sort_unstable();
        changed.dedup();
        summary.changed = changed.iter().map(|&definition| facts.local_id(definition)).collect();
        // The top level is compared by its tokens, as it holds the comments between things.
        // Cut loose, those statements may not parse, and then only their tokens can be told.
        let hash = |text: &str| {
            let tokens = language.fingerprint(text, Span::new(0, text.len() as u32), None);
            (tokens, language.canonical(repo.path(file), text).of_file())
        };
        common.retain(|&[_, now]| {
            let definition = facts.definition(now);
            language.runs_imports() && definition.parent.is_none() && unmoved::is_placed(definition)
        });
        let [old_top, top] =
            [0, 1].map(|side| top_level(versions[side], common.iter().map(|pair| pair[side])));
        let is_same = hash(&old_top) == hash(&top) && !rebinds(repo, file, &old_facts);
        let has_other_top = old.old_text.is_some() && (!is_same || has_lost_name(&top));
        places.extend(has_other_top.then(|| Place::top_of(file)));
        places.extend(changed.into_iter().map(|it| Place { file, definition: Some(it) }));
        places.extend(types_with_other_fields(repo, file, &places, &old_facts, &before));
        loads_otherwise |= unmoved::loads_otherwise(repo, file, &old_facts);
    }
    let mut removed: Vec<DefinitionIndex> =
        before.into_values().map(|(definition, _)| definition).collect();
    removed.sort_unstable();
    summary.removed = removed.iter().map(|&definition| old_facts.local_id(definition)).collect();
    let has_moved = matches!(summary.status, Status::Renamed { .. });
    let gone =
        if has_moved { old_facts.indexed_definitions().map(|it| it.0).collect() } else { removed };
    let version =
        old.old_text.as_ref().map(|_| OldVersion { path: old.path.clone(), gone, remarked });
    Compared { summary, places, loads_otherwise, old: version }
}

/// What stands before a definition's body, without its doc comment, if it has decorators or bases.
fn marks(facts: &Facts, index: DefinitionIndex, text: &str) -> Option<String> {
    let definition = facts.definition(index);
    let end = if definition.kind.is_type() {
        definition.signature.end
    } else {
        definition.signature.start
    };
    let head = Span::new(definition.span.start, end);
    let is_marked = !definition.decorators.is_empty() || !definition.bases.is_empty();
    is_marked.then(|| without(text, head, definition.doc.into_iter().collect()))
}

/// Whoever makes, copies, compares or stores a value meets all of its fields without naming them.
fn types_with_other_fields(
    repo: &Repo,
    file: FileId,
    changed: &[Place],
    old: &Facts,
    removed: &OwnTexts,
) -> Vec<Place> {
    let is_field =
        |facts: &Facts, index| matches!(facts.definition(index).kind, Kind::Field | Kind::Variant);
    let owner_id = |facts: &Facts, index| Some(facts.local_id(facts.definition(index).parent?));
    let facts = repo.facts(file);
    let present = changed.iter().filter_map(|it| it.definition).map(|index| (facts, index));
    let fields = present.chain(removed.values().map(|&(index, _)| (old, index)));
    let owners: FxHashSet<String> = fields
        .filter(|&(facts, it)| is_field(facts, it))
        .filter_map(|(facts, it)| owner_id(facts, it))
        .collect();
    let types = repo
        .symbols_of(file)
        .filter(|(_, definition)| !owners.is_empty() && definition.kind.is_type());
    types
        .filter(|(it, _)| owners.contains(&facts.local_id(it.definition)))
        .map(|(it, _)| it.into())
        .collect()
}

type OwnTexts = FxHashMap<String, (DefinitionIndex, String)>;

/// By local id: each definition's lines without those of its members.
fn own_texts(facts: &Facts, text: &str) -> OwnTexts {
    let mut holes = vec![Vec::new(); facts.definitions.len()];
    for definition in &facts.definitions {
        definition
            .parent
            .into_iter()
            .for_each(|parent| holes[parent.0 as usize].push(definition.span));
    }
    let own = facts.indexed_definitions().zip(holes).map(|((index, definition), holes)| {
        (facts.local_id(index), (index, without(text, definition.span, holes)))
    });
    own.collect()
}

/// The statements of a file that are neither definitions nor imports. Each of `placed` leaves its
/// number there, so that their order counts.
fn top_level(
    Version { facts, text }: Version<'_>,
    placed: impl Iterator<Item = DefinitionIndex>,
) -> String {
    let holes =
        facts.definitions.iter().map(|it| it.span).chain(facts.imports.iter().map(|it| it.span));
    let mut holes: Vec<Span> = holes.chain(facts.doc).collect();
    holes.sort_by_key(|hole| hole.start);
    let mut ends: Vec<(u32, usize)> =
        placed.map(|it| facts.definition(it).span.end).zip(0..).collect();
    ends.sort_unstable();
    let (mut rest, mut start) = (String::new(), 0);
    let numbered = ends.into_iter().map(|(end, number)| (end, Some(number)));
    for (end, number) in numbered.chain([(text.len() as u32, None)]) {
        let [first, last] = [start, end].map(|at| holes.partition_point(|hole| hole.start < at));
        rest += &without(text, Span::new(start, end), holes[first..last].to_vec());
        rest.extend(number.map(|number| format!("\n_{number}\n")));
        start = end;
    }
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
    let defined: FxHashSet<&str> = old.definitions.iter().map(|it| old.name(it.name)).collect();
    let locals: FxHashSet<&Option<String>> = now.iter().map(|(local, _)| local).collect();
    lost.any(|(local, _)| is_index || local.is_none() || locals.contains(&local))
        || old
            .exports
            .iter()
            .map(|it| old.name(it.name))
            .any(|name| !exported.contains(name) && !defined.contains(name))
}
