//! What the build script and the counter agree on. Every table holds little-endian `u32`s, each
//! of which packs a number above one byte.
//!
//! ```text
//! slots     start of a record, tag                  a hash table with linear probing
//! records   rank, length; then the token's bytes
//! classes   first character of a run, class bits    sorted
//! ```

pub(crate) const SLOTS: usize = 1 << 18;

pub(crate) const LETTER: u8 = 1;
pub(crate) const NUMBER: u8 = 2;
pub(crate) const SPACE: u8 = 4;
/// Letters without case, and marks, are both upper and lower.
pub(crate) const UPPER: u8 = 8;
pub(crate) const LOWER: u8 = 16;

/// The slots in which a token may be, in order, and its tag.
pub(crate) fn probes(token: &[u8]) -> (impl Iterator<Item = usize> + use<>, u8) {
    let hash = xxhash_rust::xxh3::xxh3_64(token);
    let first = (hash >> 8) as usize % SLOTS;
    ((first..first + SLOTS).map(|slot| slot % SLOTS), hash as u8)
}
