//! Finds the sentence that a comment belongs to, after a formatter has wrapped or joined lines.

use std::ops::Range;

use super::Owner;
use super::comment::Comment;
use super::layout::line_start;
use super::parse::{heading_level, is_item};
use crate::lore;

/// No generated sentence is longer, so the search for its start ends here.
const LONGEST_SENTENCE: usize = 16_384;
const MOST_STARTS: usize = 128;
const STOPS: [char; 7] = ['.', '!', '?', ':', '…', '。', '：'];

/// Where the sentence starts that fills the end of `room`, its text on one line, and its owner.
pub(super) fn sentence(
    page: &str,
    room: Range<usize>,
    comment: &Comment<'_>,
) -> (usize, String, Owner) {
    let end = room.start + page[room.clone()].trim_end().len();
    let text_from = |start: usize| unwrapped(lore::split_prefix(&page[start..end]).1);
    let floor = room.start.max(page.floor_char_boundary(end.saturating_sub(LONGEST_SENTENCE)));
    let after = |stop: usize| end - page[stop..end].trim_start_matches([' ', '\t']).len();
    let lines = || {
        let starts = page[floor..end].rmatch_indices('\n').map(|(at, _)| floor + at + 1);
        let is_line_start = line_start(page, room.start) == room.start;
        let first = if is_line_start { room.start } else { after(room.start) };
        starts.chain([first]).filter(|&start| !page[start..end].starts_with('\n'))
    };
    // A person's sentence may have been joined to the front of it.
    let stops = page[floor..end].rmatch_indices(' ').map(|(at, _)| floor + at);
    let sentences = stops.filter(|&at| is_finished(&page[room.start..at])).map(after);
    let starts = lines().take(MOST_STARTS).chain(sentences.take(MOST_STARTS));
    let mut candidates = starts.take_while(|_| comment.sum.is_some()).map(|start| {
        let text = text_from(start);
        let owner = comment.owner_of(&text);
        (start, text, owner)
    });
    candidates.find(|(.., owner)| *owner != Owner::Person).unwrap_or_else(|| {
        let start =
            lines().find(|&start| opens_sentence(&page[room.start..end], start - room.start));
        let start = start.unwrap_or(room.start);
        (start, text_from(start), Owner::Person)
    })
}

/// Without a sum to go by, a line goes on from the one above unless something shows that it does not.
fn opens_sentence(text: &str, start: usize) -> bool {
    let (above, line) = text.split_at(start);
    let above = above.strip_suffix('\n').and_then(|above| above.rsplit('\n').next());
    let above = above.unwrap_or_default().trim_end_matches(['>', ' ', '\t']);
    above.is_empty()
        || is_finished(above)
        || [above, line]
            .iter()
            .any(|text| heading_level(text).is_some() || text.starts_with("<!--"))
        || is_item(line)
}

fn is_finished(text: &str) -> bool {
    text.trim_end_matches([')', '"', '*', '_', '”']).ends_with(STOPS)
}

fn unwrapped(source: &str) -> String {
    let mut lines = source.lines();
    let mut text = lines.next().unwrap_or_default().trim_end().to_owned();
    let is_quoted = text.trim_start().starts_with('>');
    for line in lines {
        let words = line
            .trim_start_matches(|first: char| first.is_whitespace() || is_quoted && first == '>');
        text.extend([" ", words.trim_end()].into_iter().filter(|_| !words.is_empty()));
    }
    text
}
