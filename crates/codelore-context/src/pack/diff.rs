//! A pack for the review of a change: its patch, the changed definitions, their users and their tests.

use codelore_index::Repo;
use codelore_lang::{FileId, SymbolId};
use codelore_text::{secrets, tokens};
use imara_diff::{Algorithm, BasicLineDiffPrinter, Diff, InternedInput, UnifiedDiffConfig};
use rustc_hash::FxHashMap;

use super::{Error, Pack, PackedFile, Rung, Shape, Want, wanted};
use crate::impact::{ChangeKind, ChangedFile, Impact, Past, Status};

/// The patches may take this many fifths of the budget. The rest is for the code around them.
const PATCH_FIFTHS: usize = 3;
/// For the line ends and the words that join the two parts.
const SPARE_TOKENS: usize = 8;
/// No definition is shown in fewer, so those past a budget's worth need not be tried.
const LEAST_TOKENS: usize = 8;

pub fn diff(
    repo: &Repo,
    past: &Past<'_>,
    (changes, impact): (&[ChangedFile], &Impact<'_>),
    shape: Shape,
) -> Result<Pack, Error> {
    let mut changes: Vec<&ChangedFile> = changes.iter().collect();
    changes.sort_by_key(|change| change.kind);
    let olds: FxHashMap<&str, _> = past.changes.iter().map(|it| (it.path.as_str(), it)).collect();
    let (mut patches, mut left) = (Vec::new(), shape.budget * PATCH_FIFTHS / 5);
    for &change in changes.iter().filter(|it| it.kind != ChangeKind::Generated) {
        let old_path =
            if let Status::Renamed { from } = &change.status { from } else { &change.path };
        if secrets::is_secret_file(&change.path)
            || secrets::is_secret_file(old_path)
            || change.is_out_of_sight()
        {
            continue;
        }
        let old = olds.get(old_path.as_str()).and_then(|old| old.old_text());
        let new =
            repo.file_at(&change.path).map(|file| repo.stored_text(file)).transpose()?.flatten();
        let body = patch(&change.path, old, new);
        let body: String = body.lines().map(|line| shape.format.line(line) + "\n").collect();
        let text = shape.format.patch(&change.path, &change.status.to_string(), &body);
        patches.push((change, tokens::count(&text), text));
    }
    // The small ones are taken first, so that one large patch cannot crowd out all the others.
    let mut by_size: Vec<usize> = (0..patches.len()).collect();
    by_size.sort_by_key(|&at| (patches[at].0.kind >= ChangeKind::Test, patches[at].1));
    let mut is_taken = vec![false; patches.len()];
    for at in by_size {
        is_taken[at] = patches[at].1 <= left;
        left -= if is_taken[at] { patches[at].1 } else { 0 };
    }
    let taken: Vec<_> = patches.iter().zip(is_taken).filter(|it| it.1).map(|it| it.0).collect();
    let opening: String = taken.iter().map(|(.., text)| text.as_str()).collect();
    let patched: FxHashMap<&str, &ChangedFile> =
        taken.iter().map(|(it, ..)| (it.path.as_str(), *it)).collect();
    let mut wants = wants(repo, &changes, &patched, impact);
    wants.iter_mut().for_each(|want| want.symbols.truncate(shape.budget / LEAST_TOKENS + 1));
    let budget = shape.budget.saturating_sub(tokens::count(&opening) + SPARE_TOKENS);
    let mut pack = match wanted(repo, &wants, Shape { budget, ..shape }) {
        Err(Error::NoText { .. } | Error::Budget { .. }) if !opening.is_empty() => Pack::default(),
        other => other?,
    };
    pack.text = shape.format.with_opening(&opening, &pack.text);
    pack.tokens = tokens::count(&pack.text);
    let patched = taken.iter().filter_map(|(change, ..)| repo.file_at(&change.path));
    let only_patched: Vec<FileId> =
        patched.filter(|&file| pack.files.iter().all(|it| it.file != file)).collect();
    pack.files.splice(
        0..0,
        only_patched.into_iter().map(|file| {
            let (lines, shown, masked_lines) = Default::default();
            PackedFile {
                file,
                reason: "changed".to_owned(),
                rung: Rung::Excerpts,
                lines,
                shown,
                masked_lines,
            }
        }),
    );
    Ok(pack)
}

/// Both versions are masked whole, since a value may be lines below its name.
fn patch(path: &str, old: Option<String>, new: Option<String>) -> String {
    let shown = |text: Option<String>| {
        let listing = codelore_text::notebook::Listing::of_file(path, text.unwrap_or_default());
        secrets::mask(&listing.text).replace("\r\n", "\n")
    };
    let (old, new) = (shown(old), shown(new));
    let input = InternedInput::new(old.as_str(), new.as_str());
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_lines(&input);
    diff.unified_diff(&BasicLineDiffPrinter(&input.interner), UnifiedDiffConfig::default(), &input)
        .to_string()
}

fn wants(
    repo: &Repo,
    changes: &[&ChangedFile],
    patched: &FxHashMap<&str, &ChangedFile>,
    impact: &Impact<'_>,
) -> Vec<Want> {
    let want = |file, symbols: Vec<SymbolId>, reason: &str, is_target| Want {
        file,
        symbols,
        lines: None,
        reason: reason.to_owned(),
        is_target,
    };
    let reached: FxHashMap<FileId, _> = impact.files.iter().map(|it| (it.file, it)).collect();
    let mut wants = Vec::new();
    for (file, change) in changes.iter().filter_map(|it| Some((repo.file_at(&it.path)?, it))) {
        let is_patched = patched.contains_key(change.path.as_str());
        // The patch of a new file is all of it.
        if !is_patched || change.kind <= ChangeKind::Code && change.status != Status::Added {
            let facts = repo.facts(file);
            let changed: rustc_hash::FxHashSet<&String> = change.changed.iter().collect();
            let own = repo.symbols_of(file).filter(|(it, _)| {
                !facts.is_local(it.definition) && changed.contains(&facts.local_id(it.definition))
            });
            let symbols: Vec<SymbolId> = own.map(|(symbol, _)| symbol).collect();
            if !(is_patched && symbols.is_empty()) {
                wants.push(want(
                    file,
                    symbols,
                    "changed",
                    !is_patched && change.kind <= ChangeKind::Code,
                ));
            }
        }
    }
    let local = impact.local_users.iter().filter_map(|(place, _)| place.symbol());
    wants.extend(local.map(|symbol| want(symbol.file, vec![symbol], "uses the change", false)));
    let likely = &impact.tests.safe[..impact.tests.likely];
    let users = impact.files.iter().filter(|it| it.depth == 1 && !likely.contains(&it.file));
    wants.extend(users.map(|it| want(it.file, it.symbols.clone(), "uses the change", false)));
    let tests = likely.iter().filter_map(|test| reached.get(test)).filter(|it| it.depth > 0);
    wants.extend(tests.map(|it| want(it.file, it.symbols.clone(), "tests the change", false)));
    wants
}
