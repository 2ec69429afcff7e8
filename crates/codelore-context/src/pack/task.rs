//! A pack for a task in words.

use codelore_index::Repo;
use codelore_index::text::TextIndex;
use codelore_lang::FileId;

use super::packer::{Packer, Slot, more_files};
use super::relevance::{self, Mention, RelevantFile, ScoredPassage};
use super::wanted::{Part, offer_targets};
use super::{Error, Pack, Rung, Shape};
use crate::Entity;
use crate::genre::Genre;

/// So many files are named even if none of their code fits.
const NAMED_FILES: usize = 12;
/// After so many passages in a row that did not fit, the rest are not worth their place.
const MOST_REFUSALS: usize = 40;
/// How many files are read, unless the budget is so large that more could be shown.
const READ_FILES: usize = 40;
/// How steeply the chance that something is needed falls with its score.
const STEEPNESS: f64 = 4.0;
/// What it costs to show any passage, in bytes: its place, and the signatures around it.
const OVERHEAD: f64 = 200.0;
/// The worth of a long comment, beside that of its code.
const COMMENT_SHARE: f64 = 0.1;

/// The entities, and then the passages that are likeliest to matter for the tokens that they cost.
pub fn task(
    repo: &Repo,
    index: &TextIndex<'_>,
    task: &str,
    entities: &[Entity],
    shape: Shape,
) -> Result<Pack, Error> {
    let relevance = relevance::rank(repo, index, task, READ_FILES.max(shape.budget / 500))?;
    let remark = |listed: &[FileId]| {
        more_files(relevance.matching_files, listed).map(|more| more + " with words of the task")
    };
    let mut packer = Packer::new(repo, shape, &remark);
    let (mut targets, mut offers) = (Vec::new(), Vec::new());
    for entity in entities {
        let slot = packer.add_target(entity.file, "target")?;
        targets.extend(
            slot.into_iter().flat_map(|slot| Part::all(slot, &entity.symbols, entity.lines)),
        );
    }
    let mut has_own_code = false;
    for (rank, file) in relevance.files.iter().enumerate() {
        let add = if file.mention == Mention::Path { Packer::add_target } else { Packer::add };
        let slot = add(&mut packer, file.file, &file.reason)?;
        // Generated or vendored code may be all there is, as in a client that is made from a schema.
        let is_needless =
            file.genre == Genre::Bulk && file.mention == Mention::None && has_own_code;
        has_own_code |= file.genre == Genre::Code;
        if let Some(slot) = slot.filter(|&slot| packer.is_open(slot) && !is_needless) {
            let nearness = file.score / relevance.files[0].score;
            add_offers(slot, file, (STEEPNESS * nearness).exp() / (rank + 1) as f64, &mut offers);
        }
    }
    offers.sort_by(|a, b| b.worth.total_cmp(&a.worth));

    packer.name_first(NAMED_FILES, shape.budget / 10);
    offer_targets(&mut packer, &targets);
    let mut refusals = 0;
    for (position, offer) in offers.iter().enumerate() {
        if packer.is_full() || refusals == MOST_REFUSALS {
            break;
        }
        let outliner = packer.outliner(offer.slot);
        let lines = outliner.passage(&offer.passage.passage, offer.is_unabridged);
        let is_taken = packer.offer(offer.slot, &lines, Rung::Excerpts, usize::MAX);
        if !is_taken && position == 0 {
            packer.offer_start(offer.slot, &lines, usize::MAX);
        }
        refusals = if is_taken { 0 } else { refusals + 1 };
    }
    packer.finish().map_err(|error| match error {
        Error::NoText { withheld } => Error::NoMatch { withheld },
        other => other,
    })
}

struct Offer<'a> {
    slot: Slot,
    passage: &'a ScoredPassage,
    /// Whether it includes a long comment.
    is_unabridged: bool,
    /// The chance that it is what the task needs, for each byte.
    worth: f64,
}

/// Shares the chance that a file is needed among its passages. A longer one is likelier to hold
/// what is needed, though not in proportion.
fn add_offers<'a>(slot: Slot, file: &'a RelevantFile, chance: f64, offers: &mut Vec<Offer<'a>>) {
    let best = file.passages.iter().map(|it| it.score).fold(f64::MIN_POSITIVE, f64::max);
    let odds = |it: &ScoredPassage| (STEEPNESS * it.score / best).exp() * (it.bytes as f64).sqrt();
    let total = file.passages.iter().map(odds).sum::<f64>().max(f64::MIN_POSITIVE);
    for passage in &file.passages {
        let worth = chance * odds(passage) / total / (passage.bytes as f64 + OVERHEAD);
        offers.push(Offer { slot, passage, is_unabridged: false, worth });
        if !passage.passage.long_comment.is_empty() {
            offers.push(Offer { slot, passage, is_unabridged: true, worth: worth * COMMENT_SHARE });
        }
    }
}
