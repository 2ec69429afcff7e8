//! Sets aside source files for verification, before any stage sees them.

use std::collections::BTreeSet;

use codelore_context::application::entity_of_route;
use codelore_frameworks::LinkKind;
use codelore_index::Repo;
use codelore_lang::{FileId, SymbolId, Visibility, paths};
use codelore_wiki::compile::code::proof::mentions;
use xxhash_rust::xxh3::xxh3_64;

use crate::Project;
use crate::area::Area;
use crate::files::Shelf;
use crate::select::is_command_line;

pub(crate) const FEWEST: usize = 5;
const MOST: usize = 12;
/// A shorter file says little, and a longer one is no fair question.
const FAIR_LINES: std::ops::RangeInclusive<u32> = 30..=400;

/// The files that generation leaves alone: the stored ones, and new ones only if too few of those
/// are left. At most a third of the tree is set aside, since the specs lose what those files say.
pub(crate) fn for_generation(project: Project<'_>, areas: &[Area], shelf: &Shelf) -> Vec<FileId> {
    let repo = project.evidence.repo;
    let count =
        areas.iter().flat_map(|it| &it.files).filter(|&&it| has_substance(repo, it)).count();
    let (mut files, declaring) = (stored(repo, shelf), declaring(project));
    files.retain(|file| !declaring.contains(file));
    let wanted = if files.is_empty() { (count / 30).clamp(FEWEST, MOST) } else { FEWEST };
    let missing = wanted.min(count / 3).saturating_sub(files.len());
    files.extend(choose(project, areas, shelf, missing));
    files
}

/// In the order in which they were chosen, so that the first few are a spread too.
pub(crate) fn stored(repo: &Repo, shelf: &Shelf) -> Vec<FileId> {
    let files = shelf.record.held_out.iter().filter_map(|path| repo.file_at(path));
    let mut listed = BTreeSet::new();
    files.filter(|&file| repo.source(file).is_some() && listed.insert(file)).collect()
}

/// Up to `count` files that no stage has read, from each domain in turn.
pub(crate) fn choose(
    project: Project<'_>,
    areas: &[Area],
    shelf: &Shelf,
    count: usize,
) -> Vec<FileId> {
    if count == 0 {
        return Vec::new();
    }
    let (repo, seen) = (project.evidence.repo, shelf.seen_paths());
    let mut weights: Vec<f64> =
        areas.iter().flat_map(|it| &it.files).map(|&it| project.importance(it)).collect();
    weights.sort_by(|a, b| b.total_cmp(a));
    let is_central =
        |file| weights.get(weights.len() / 8).is_some_and(|&it| project.importance(file) > it);
    let (mut ranked, declaring) = (Vec::new(), declaring(project));
    for (position, area) in areas.iter().enumerate() {
        let files: Vec<FileId> =
            area.files.iter().copied().filter(|&it| has_substance(repo, it)).collect();
        let is_free = |file| {
            let path = repo.path(file);
            !seen.contains(path)
                && shelf.record.held_out.iter().all(|it| it != path)
                && !declaring.contains(&file)
                && !paths::is_stock(path)
        };
        let free = files.iter().enumerate().filter(|(_, file)| is_free(**file));
        // The hash spreads the choice without favouring a name, a size or a rank.
        let mut own: Vec<(u8, u64, FileId)> = free
            .map(|(rank, &file)| {
                let cost =
                    cost(repo, file, rank, files.len()).max(if is_central(file) { 2 } else { 0 });
                (cost, xxh3_64(repo.path(file).as_bytes()), file)
            })
            .collect();
        own.sort_unstable();
        let turns = own.into_iter().filter(|it| !has_twin(repo, it.2)).take(count).enumerate();
        ranked.extend(turns.map(|(turn, (cost, _, file))| ((cost > 1, turn, position), file)));
    }
    ranked.sort_unstable();
    ranked.into_iter().take(count).map(|(_, file)| file).collect()
}

/// The files that mount, declare or answer routes, are injected into them, or declare their bodies or what is stored. The specs list all of that.
fn declaring(project: Project<'_>) -> BTreeSet<FileId> {
    let routes = project.application.routes.iter().flat_map(|route| {
        let places = route.prefixed_at.iter().chain([&route.place]);
        places.map(|place| place.file).chain([entity_of_route(route).file])
    });
    let entities = project.application.entities.iter().flat_map(|entity| {
        entity.fields.iter().map(|field| field.place.file).chain([entity.place.file])
    });
    let injected = project.application.links.iter().filter(|link| link.kind == LinkKind::Injection);
    let repo = project.evidence.repo;
    let bodies = project.application.routes.iter().flat_map(|route| {
        let is_body = |it: &SymbolId| {
            route.request.iter().chain(&route.response).any(|text| mentions(text, repo.name(*it)))
        };
        repo.uses(entity_of_route(route).file)
            .uses
            .iter()
            .map(|it| it.to)
            .filter(is_body)
            .map(|it| it.file)
    });
    routes.chain(entities).chain(bodies).chain(injected.map(|link| link.to.file)).collect()
}

/// Whether a file near it, or one of the same name, has most of its lines. What the specs say of
/// that one would give it away.
fn has_twin(repo: &Repo, file: FileId) -> bool {
    const MOST_COMPARED: usize = 200;
    const SHARED_BY_TWINS: f64 = 0.6;
    let lines = |file: FileId| -> BTreeSet<u64> {
        let text = repo.text(file).ok().flatten().unwrap_or_default();
        let worded = text.lines().map(str::trim).filter(|it| it.contains(char::is_alphanumeric));
        worded.map(|line| xxh3_64(line.as_bytes())).collect()
    };
    let (path, own) = (repo.path(file), lines(file));
    let is_near = |other: &FileId| {
        let (folder, name) =
            (paths::parent(repo.path(*other)), paths::file_name(repo.path(*other)));
        *other != file
            && (paths::parent(folder) == paths::parent(paths::parent(path))
                || name == paths::file_name(path))
    };
    repo.sources().map(|it| it.0).filter(is_near).take(MOST_COMPARED).any(|other| {
        lines(other).intersection(&own).count() as f64 >= SHARED_BY_TWINS * own.len() as f64
    })
}

/// How poor a choice a file is, given its rank among the `count` of its domain. Above 1, the specs
/// need it.
fn cost(repo: &Repo, file: FileId, rank: usize, count: usize) -> u8 {
    let Some(source) = repo.source(file) else { return u8::MAX };
    match () {
        _ if repo.entry_points().iter().any(|it| it.file == file)
            || is_command_line(repo, file) =>
        {
            4
        }
        _ if rank == 0 => 3,
        _ if rank < count / 4 || source.language.is_folder_index(repo.path(file)) => 2,
        _ if rank > count * 3 / 4 || !FAIR_LINES.contains(&source.line_count) => 1,
        _ => 0,
    }
}

/// Whether there is something in it to predict.
fn has_substance(repo: &Repo, file: FileId) -> bool {
    repo.source(file).is_some_and(|source| source.problem.is_none())
        && repo.symbols_of(file).any(|(_, it)| {
            (it.kind.is_callable() || it.kind.is_type())
                && it.visibility != Visibility::Private
                && !it.is_test
        })
}
