//! A pack that introduces a repository: its README, its manifest, and what matters most in it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use codelore_index::{Repo, Role};
use codelore_lang::{FileId, Kind, SymbolId, Visibility, paths};

use super::packer::{Packer, Slot, more_files};
use super::{Error, Pack, Rung, Shape};
use crate::genre::Genre;
use crate::{Usage, readme_in};
use codelore_text::secrets;

/// What a file is given at first, which is enough for its few main declarations.
const FIRST_SHARE: usize = 260;
const FEW_SYMBOLS: usize = 8;
const MOST_FOLDERS: usize = 12;

/// `importance` is by node.
pub fn overview(
    repo: &Repo,
    usage: &Usage,
    importance: &[f64],
    shape: Shape,
) -> Result<Pack, Error> {
    let remark = |listed: &[FileId]| other_files(repo, listed, shape.budget);
    let mut packer = Packer::new(repo, shape, &remark);
    let mut added = Vec::new();
    let mut candidates = candidates(repo, importance);
    let secret = candidates.extract_if(.., |it| secrets::is_secret_file(repo.path(it.0)));
    for (file, reason) in secret
        .collect::<Vec<_>>()
        .into_iter()
        .chain(candidates.into_iter().take(shape.budget / 40 + 1))
    {
        added.extend(packer.add(file, reason)?.map(|slot| (slot, file, reason)));
    }
    packer.name_first(shape.budget / 150 + 1, shape.budget / 16);
    for &(slot, file, reason) in &added {
        let share = match reason {
            README => shape.budget / 8,
            MANIFEST => shape.budget / 40,
            _ => FIRST_SHARE.max(shape.budget / 100),
        };
        if packer.left() < FIRST_SHARE / 3 && slot > 0 {
            break;
        } else if packer.offer_whole(slot, share) {
            continue;
        } else if repo.source(file).is_some() {
            introduce(&mut packer, repo, usage, (slot, file), share);
        } else {
            let lines = packer.outliner(slot).substance();
            packer.offer_start(slot, &lines, share);
        }
    }
    // Only a small repository leaves room for these.
    for &(slot, ..) in &added {
        let _ = packer.left() < FIRST_SHARE || {
            let outline = packer.outliner(slot).file();
            packer.offer(slot, &outline, Rung::Outline, usize::MAX)
        };
    }
    for &(slot, ..) in &added {
        let _ = packer.left() < FIRST_SHARE / 3 || packer.offer_whole(slot, usize::MAX);
    }
    for &(slot, file, _) in added.iter().filter(|it| repo.source(it.1).is_some()) {
        if packer.left() >= FIRST_SHARE / 3 {
            let share = packer.spent_on(slot) + packer.left() / 2;
            introduce(&mut packer, repo, usage, (slot, file), share);
        }
    }
    packer.name_first(usize::MAX, usize::MAX);
    packer.finish()
}

const README: &str = "introduction";
const MANIFEST: &str = "manifest";

/// Every file that might be shown, the most telling first, with the reason.
fn candidates(repo: &Repo, importance: &[f64]) -> Vec<(FileId, &'static str)> {
    let manifests = repo.packages().iter().map(|package| package.manifest);
    let manifest = manifests.filter(|&it| paths::parent(repo.path(it)).is_empty()).min();
    let readme = readme_in(repo, "");
    let rank = |(file, _): (FileId, _)| {
        let path = repo.path(file);
        let is_entry = || repo.entry_points().iter().any(|entry| entry.file == file);
        let (tier, reason) = match (repo.role(file), Genre::of(repo, path, Some(file))) {
            _ if Some(file) == readme => (0, README),
            _ if Some(file) == manifest => (1, MANIFEST),
            (Some(Role::Main), _) if is_entry() => (2, "entry point"),
            (Some(Role::Main), _) => (2, "central"),
            (None, Genre::Code) => (3, "code"),
            (_, Genre::Prose) => (4, "document"),
            (_, Genre::Bulk) if !secrets::is_secret_file(path) => return None,
            (Some(role), _) => (5, role.name()),
            (None, _) => (5, "other text"),
        };
        let importance = repo.node_of(file).map_or(0.0, |node| importance[node as usize]);
        Some(((tier, Reverse((importance * 1e6) as u64), path.matches('/').count()), file, reason))
    };
    let mut ranked: Vec<_> = repo.files().filter_map(rank).collect();
    ranked.sort_unstable();
    ranked.into_iter().map(|(_, file, reason)| (file, reason)).collect()
}

/// Shows what a file says of itself, and the declarations that the repository uses most.
fn introduce(
    packer: &mut Packer<'_>,
    repo: &Repo,
    usage: &Usage,
    (slot, file): (Slot, FileId),
    share: usize,
) {
    let outliner = packer.outliner(slot);
    let members =
        outliner.members(None).into_iter().map(|definition| SymbolId { file, definition });
    let is_telling = |&symbol: &SymbolId| {
        let definition = repo.definition(symbol);
        let is_inner = definition.parent.is_some();
        !definition.is_test
            && definition.kind != Kind::Implementation
            && !(is_inner
                && (definition.kind.is_data() || definition.visibility == Visibility::Private))
    };
    let mut symbols: Vec<SymbolId> = members.filter(is_telling).collect();
    symbols.sort_by_cached_key(|&symbol| Reverse((usage.weight(repo, symbol) * 1e3) as u64));
    let mut offers = vec![outliner.summary(repo.facts(file).doc)];
    offers.extend(symbols.iter().take(share / 15).map(|symbol| match repo.owner(*symbol) {
        None => outliner.declaration(symbol.definition),
        Some(_) => outliner.context(Some(symbol.definition)),
    }));
    // What an index file passes on says more than the little that it defines.
    let is_index = repo.is_folder_index(file);
    if symbols.is_empty() || is_index && symbols.len() < FEW_SYMBOLS {
        offers.splice(1..1, outliner.imports_and_exports().into_iter().map(|lines| vec![lines]));
    }
    for lines in offers {
        let allowance = share.saturating_sub(packer.spent_on(slot));
        packer.offer(slot, &lines, Rung::Outline, allowance);
    }
}

/// How many files the pack does not name, and in which folders most of them are.
fn other_files(repo: &Repo, listed: &[FileId], budget: usize) -> Option<String> {
    let total = repo.files().count();
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for (_, file) in repo.files().filter(|(file, _)| !listed.contains(file)) {
        if let Some((folder, _)) = file.path.split_once('/') {
            *counts.entry(folder).or_default() += 1;
        }
    }
    let mut folders: Vec<(&str, usize)> = counts.into_iter().collect();
    folders.sort_by_key(|&(_, count)| Reverse(count));
    let folders = folders.iter().take(MOST_FOLDERS.min(budget / 200));
    let folders: String =
        folders.map(|(folder, count)| format!(", {count} in {folder}/")).collect();
    more_files(total, listed).map(|more| more + &folders.replacen(',', ":", 1))
}
