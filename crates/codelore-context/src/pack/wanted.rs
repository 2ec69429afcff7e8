//! A pack of things that were asked for by name, and of what explains them.

use codelore_index::Repo;
use codelore_lang::{DefinitionIndex, FileId, SymbolId};

use super::packer::{Packer, Slot, more_files};
use super::sheet::Lines;
use super::{Error, Pack, Rung, Shape};
use crate::Entity;
use crate::application::Wiring;
use crate::cover::{self, CoverOptions, Covered, Reason};

/// Something to put into a pack.
#[derive(Clone, Debug, PartialEq)]
pub struct Want {
    pub file: FileId,
    /// The most needed first. None means the whole file.
    pub symbols: Vec<SymbolId>,
    /// The first and the last, where only these of a file with no `symbols` are wanted.
    pub lines: Option<[u32; 2]>,
    pub reason: String,
    /// Targets are shown in full before anything else is shown at all.
    pub is_target: bool,
}

impl Want {
    /// A file of a covering set. Its definitions stay apart even in the target's own file.
    pub fn of(repo: &Repo, entity: &Entity, covered: &Covered) -> Vec<Want> {
        let Covered { file, reason, .. } = *covered;
        let mut wants = Vec::new();
        if reason == Reason::Target {
            let (symbols, reason) = (entity.symbols.clone(), reason.name().to_owned());
            wants.push(Want { file, symbols, lines: entity.lines, reason, is_target: true });
        }
        let is_other = |symbol: &&SymbolId| !entity.symbols.contains(symbol);
        let symbols: Vec<SymbolId> = covered.symbols.iter().filter(is_other).copied().collect();
        if wants.is_empty() || !symbols.is_empty() {
            let before = covered.chain.iter().rev().nth(1).and_then(|place| place.symbol());
            let reason = match before {
                Some(symbol) => {
                    format!("{}, through {}", reason.name(), repo.qualified_name(symbol))
                }
                None => reason.name().to_owned(),
            };
            wants.push(Want { file, symbols, lines: None, reason, is_target: false });
        }
        wants
    }
}

/// Packs the entities, and then what they use and what uses them. `importance` is by node.
pub fn entities(
    repo: &Repo,
    importance: &[f64],
    entities: &[Entity],
    shape: Shape,
) -> Result<Pack, Error> {
    let (wiring, mut wants) = (Wiring::new(repo)?, Vec::new());
    for entity in entities {
        let cover = |depth, with_dependents| {
            let options = CoverOptions { depth, with_dependents, least_importance: 0.0 };
            cover::cover(repo, &wiring, importance, entity, options).into_iter().enumerate()
        };
        let further = cover(2, false).filter(|(_, it)| it.depth > 1);
        for (position, covered) in cover(1, true).chain(further) {
            let order = (covered.reason, position);
            wants.extend(Want::of(repo, entity, &covered).into_iter().map(|want| (order, want)));
        }
    }
    wants.sort_by_key(|(order, _)| *order);
    wanted(repo, &wants.into_iter().map(|(_, want)| want).collect::<Vec<_>>(), shape)
}

/// Showing a file costs at least this, which bounds how many are worth reading.
const LEAST_COST: usize = 20;

/// Packs `wants`, the most needed first. A file may come more than once, and keeps its first reason.
pub fn wanted(repo: &Repo, wants: &[Want], shape: Shape) -> Result<Pack, Error> {
    let mut files: Vec<FileId> = wants.iter().map(|want| want.file).collect();
    files.sort_unstable();
    files.dedup();
    let remark = |listed: &[FileId]| more_files(files.len(), listed);
    let mut packer = Packer::new(repo, shape, &remark);
    let (mut targets, mut others) = (Vec::new(), Vec::new());
    let is_in_reach =
        |&(at, want): &(usize, &Want)| want.is_target || at <= shape.budget / LEAST_COST;
    for (_, want) in wants.iter().enumerate().filter(is_in_reach) {
        let add = if want.is_target { Packer::add_target } else { Packer::add };
        let Some(slot) = add(&mut packer, want.file, &want.reason)? else { continue };
        let parts = Part::all(slot, &want.symbols, want.lines);
        if want.is_target { targets.extend(parts) } else { others.extend(parts) }
    }
    packer.name_first(usize::MAX, shape.budget / 20);

    offer_targets(&mut packer, &targets).iter().for_each(|part| part.offer_pieces(&mut packer));
    // A short body explains more than a signature, for little more. Long ones wait their turn.
    for part in &others {
        let _ = packer.is_full()
            || part.offer_full(&mut packer, shape.budget / 30)
            || part.offer_outline(&mut packer, shape.budget / 30)
            || part.offer_declaration(&mut packer);
    }
    for part in &others {
        let _ = packer.is_full()
            || part.offer_full(&mut packer, usize::MAX)
            || part.offer_outline(&mut packer, usize::MAX);
    }
    for part in &targets {
        let imports = packer.outliner(part.slot).imports_and_exports();
        packer.offer(part.slot, &imports, Rung::Outline, usize::MAX);
    }
    packer.name_first(usize::MAX, usize::MAX);
    packer.finish()
}

/// Packs only these definitions, and leaves the rest of the budget unused. Of a long type, the
/// declaration stands for it.
pub fn definitions(repo: &Repo, symbols: &[SymbolId], shape: Shape) -> Result<Pack, Error> {
    const LONGEST_TYPE: u32 = 40;
    let (mut packer, mut parts) = (Packer::new(repo, shape, &|_| None), Vec::new());
    for &symbol in symbols {
        let Some(slot) = packer.add_target(symbol.file, "cited")? else { continue };
        let (part, definition) = (
            Part { slot, definition: Some(symbol.definition), lines: None },
            repo.definition(symbol),
        );
        part.offer_declaration(&mut packer);
        let is_long = definition.lines[1].saturating_sub(definition.lines[0]) > LONGEST_TYPE;
        parts.extend((!(definition.kind.is_type() && is_long)).then_some(part));
    }
    offer_targets(&mut packer, &parts).iter().for_each(|part| part.offer_pieces(&mut packer));
    packer.finish()
}

/// Shows each target in full or else in outline, and returns those that did not fit in full.
pub(super) fn offer_targets(packer: &mut Packer<'_>, targets: &[Part]) -> Vec<Part> {
    // Each gets its share first, so that a large one cannot crowd out those after it.
    for (position, part) in targets.iter().enumerate() {
        let share = packer.left() / (targets.len() - position);
        let _ = part.offer_full(packer, share) || part.offer_outline(packer, share);
    }
    targets.iter().copied().filter(|part| !part.offer_full(packer, usize::MAX)).collect()
}

/// A definition, some lines, or all of a file.
#[derive(Clone, Copy)]
pub(super) struct Part {
    slot: Slot,
    definition: Option<DefinitionIndex>,
    lines: Option<[u32; 2]>,
}

impl Part {
    /// The symbols of a file or, if there are none, its lines or all of it.
    pub(super) fn all(
        slot: Slot,
        symbols: &[SymbolId],
        lines: Option<[u32; 2]>,
    ) -> impl Iterator<Item = Part> {
        let definitions = symbols.iter().map(|symbol| Some(symbol.definition));
        let definitions = definitions.chain(symbols.is_empty().then_some(None));
        definitions.map(move |definition| Part { slot, definition, lines })
    }

    fn own_lines(self, packer: &Packer<'_>) -> Option<Lines> {
        let [first, last] = self.lines?.map(|line| line as usize);
        let end = last.min(packer.outliner(self.slot).extent(None).end);
        Some(std::iter::once(first.saturating_sub(1).min(end)..end).collect())
    }

    fn offer_full(self, packer: &mut Packer<'_>, allowance: usize) -> bool {
        if let Some(lines) = self.own_lines(packer) {
            return packer.offer(self.slot, &lines, Rung::Excerpts, allowance);
        }
        let Some(definition) = self.definition else {
            return packer.offer_whole(self.slot, allowance);
        };
        let lines = packer.outliner(self.slot).in_full(definition);
        packer.offer(self.slot, &lines, Rung::Excerpts, allowance)
    }

    fn offer_outline(self, packer: &mut Packer<'_>, allowance: usize) -> bool {
        if self.lines.is_some() {
            return false;
        }
        let outliner = packer.outliner(self.slot);
        let lines = self.definition.map_or_else(|| outliner.file(), |it| outliner.definition(it));
        packer.offer(self.slot, &lines, Rung::Outline, allowance)
    }

    fn offer_declaration(self, packer: &mut Packer<'_>) -> bool {
        let lines = self.definition.map(|it| packer.outliner(self.slot).declaration(it));
        packer.offer(self.slot, &lines.unwrap_or_default(), Rung::Outline, usize::MAX)
    }

    /// What is too large gets as much of its outline as fits, and then its text from the start.
    fn offer_pieces(self, packer: &mut Packer<'_>) {
        if let Some(lines) = self.own_lines(packer) {
            packer.offer_start(self.slot, &lines, usize::MAX);
            return;
        }
        let outliner = packer.outliner(self.slot);
        let mut members = outliner.members(self.definition);
        members.sort_by_key(|&it| outliner.prominence(it));
        let signatures: Vec<Lines> = members.iter().map(|&it| outliner.context(Some(it))).collect();
        let mut lines = outliner.context(self.definition);
        lines.push(outliner.extent(self.definition));
        if !self.offer_outline(packer, usize::MAX) {
            for signature in &signatures {
                let _ = packer.is_full()
                    || packer.offer(self.slot, signature, Rung::Outline, usize::MAX);
            }
        }
        packer.offer_start(self.slot, &lines, usize::MAX);
    }
}
