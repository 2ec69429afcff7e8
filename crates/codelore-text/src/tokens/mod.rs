//! Counts tokens as OpenAI's o200k vocabulary does, with nothing to load first.
//!
//! The build script takes the vocabulary from `tiktoken-rs`, and the tests compare with its counts.

mod layout;
mod pieces;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

static SLOTS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/slots"));
static RECORDS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/records"));

/// The number of tokens in `text`, in which a special token is ordinary text.
pub fn count(text: &str) -> usize {
    let pieces = pieces::split(text).map(str::as_bytes);
    pieces.map(|piece| if rank_of(piece).is_some() { 1 } else { count_merged(piece) }).sum()
}

/// Starts from single bytes, and keeps joining the leftmost pair with the lowest rank.
fn count_merged(piece: &[u8]) -> usize {
    const JOINED: usize = usize::MAX;
    let length = piece.len();
    // By the start of each part: where it ends, and where the one before it starts.
    let mut ends: Vec<usize> = (1..=length).collect();
    let mut before: Vec<usize> = (0..length).map(|start| start.wrapping_sub(1)).collect();
    let pair_at = |ends: &[usize], start: usize| {
        let end = *ends.get(*ends.get(start)?)?;
        Some(Reverse((rank_of(&piece[start..end])?, start, end)))
    };
    let mut pairs: BinaryHeap<_> = (0..length).filter_map(|start| pair_at(&ends, start)).collect();
    let mut count = length;
    while let Some(Reverse((_, start, end))) = pairs.pop() {
        let middle = ends[start];
        if ends.get(middle) == Some(&end) {
            (ends[start], ends[middle]) = (end, JOINED);
            if end < length {
                before[end] = start;
            }
            pairs.extend([before[start], start].into_iter().filter_map(|it| pair_at(&ends, it)));
            count -= 1;
        }
    }
    count
}

fn rank_of(token: &[u8]) -> Option<u32> {
    let (probes, tag) = layout::probes(token);
    let slots = probes.map(|slot| unpack(SLOTS.as_chunks().0[slot])).take_while(|it| it.0 != 0);
    slots.filter(|it| it.1 == tag).find_map(|(start, _)| {
        let (&head, bytes) = RECORDS[start as usize..].split_first_chunk()?;
        let (rank, length) = unpack(head);
        (&bytes[..usize::from(length)] == token).then_some(rank)
    })
}

fn unpack(bytes: [u8; 4]) -> (u32, u8) {
    (u32::from_le_bytes(bytes) >> 8, bytes[0])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn reference(text: &str) -> usize {
        tiktoken_rs::o200k_base_singleton().encode_ordinary(text).len()
    }

    #[test]
    fn code_and_long_runs_count_as_in_tiktoken() {
        let runs = [" ", "a", "=", "\n", "税", "ab"].map(|unit| unit.repeat(700) + "x");
        for text in
            runs.iter().map(String::as_str).chain([include_str!("pieces.rs"), "<|endoftext|>", ""])
        {
            assert_eq!(count(text), reference(text), "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: RngSeed::Fixed(1),
            ..Default::default()
        })]

        #[test]
        fn any_text_counts_as_in_tiktoken(
            text in "([ \t\r\n\u{a0}\u{85}/'.(]|[sStTdmſ]|'ll|'RE|the|[a-cA-C0-2]|[ǅʰ\u{301}税²]|\\PC){0,24}",
        ) {
            prop_assert_eq!(count(&text), reference(&text));
        }
    }
}
