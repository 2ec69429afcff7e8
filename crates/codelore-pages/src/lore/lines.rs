//! The lines that Lore wrote. It puts a comment before each, with sources and no sum.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use crate::page::comment::fields;
use crate::page::layout::line_start;
use crate::page::parse::is_item;
use crate::page::{Citation, Kind, Owner, Passage, Provenance, fence};
use crate::text_sum;

pub(super) const PREFIX: &str = "<!-- sources:";
/// Opens the comment that has the sums of Lore's lines, as they were when we first saw them.
pub(super) const SUMS: &str = "<!-- lore:";
/// An editor wraps a line into no more than these.
const MOST_WRAPPED_LINES: usize = 32;

/// Splits off the comments that Lore puts before a line. An edit there can leave several.
pub(crate) fn split_prefix(mut line: &str) -> (Option<Provenance>, &str) {
    let mut found: Option<Provenance> = None;
    while let Some((list, text)) = line.strip_prefix(PREFIX).and_then(|rest| rest.split_once("-->"))
    {
        // This is a comment of ours, which a formatter or a person moved to the start of a line.
        if list.contains(" sum:") || list.contains(" code:") || list.contains('\n') {
            break;
        }
        let added =
            Provenance { sources: Citation::parse_list(list).collect(), ..Default::default() };
        found.get_or_insert_default().absorb(&added);
        line = text.strip_prefix(' ').unwrap_or(text);
    }
    (found, line)
}

/// Whether this comment of the text is among those that [`split_prefix`] takes.
pub(crate) fn is_prefix(text: &str, comment: &Range<usize>) -> bool {
    text[comment.clone()].starts_with(PREFIX) && {
        let line = &text[line_start(text, comment.start)..comment.end];
        split_prefix(line).1.is_empty()
    }
}

/// Whether a line of a block has Lore's comment, or is a fence or blank and so gets none.
pub(crate) fn could_have_written(line: &str) -> bool {
    let (prefix, text) = split_prefix(line);
    prefix.is_some() || text.trim().is_empty() || fence(text).is_some()
}

/// Whether a passage has the form in which Lore lists a source under References.
pub(crate) fn is_reference(passage: &Passage) -> bool {
    let line = &passage.raw;
    is_item(line)
        && line.contains(" — \"")
        && line.contains("\" (ingested ")
        && line.trim_end().ends_with(')')
}

/// The text as Markdown, in which every line is as long as before. Lore's comments also stand
/// before fences and the rows of tables, and would hide what those are.
pub(crate) fn without_prefixes(text: &str) -> Cow<'_, str> {
    if !text.starts_with(PREFIX) && !text.contains(&format!("\n{PREFIX}")) {
        return Cow::Borrowed(text);
    }
    let bare = |line: &str| {
        let rest = split_prefix(line).1;
        rest.to_owned() + &" ".repeat(line.len() - rest.len())
    };
    Cow::Owned(text.split('\n').map(bare).collect::<Vec<_>>().join("\n"))
}

/// Makes a line of Lore's a person's if it is not as we first saw it.
pub(crate) fn mark_edited(passages: &mut Vec<Passage>) {
    let lists = passages.iter().filter(|passage| is_list_of_sums(passage));
    let sums: BTreeSet<String> =
        lists.flat_map(|list| fields(&list.raw)).map(|(_, sum)| sum.to_owned()).collect();
    if sums.is_empty() {
        return;
    }
    let mut rest = std::mem::take(passages).into_iter();
    while let Some(mut passage) = rest.next() {
        if passage.is_by_lore() && !sums.contains(&text_sum(&passage.text)) {
            match wrapped_length(&passage, rest.as_slice(), &sums) {
                Some(length) => rest.by_ref().take(length).for_each(|line| passage.extend(&line)),
                None => passage.owner = Owner::Person,
            }
        }
        passages.push(passage);
    }
}

/// How many of the lines below are only the rest of this one.
fn wrapped_length(first: &Passage, below: &[Passage], sums: &BTreeSet<String>) -> Option<usize> {
    let is_rest = |line: &&Passage| {
        line.gap.is_empty() && line.kind == Kind::Prose && line.provenance.is_empty()
    };
    let mut whole = first.clone();
    let mut lines = below.iter().take(MOST_WRAPPED_LINES).take_while(is_rest);
    let last = lines.position(|line| {
        whole.extend(line);
        sums.contains(&text_sum(&whole.text))
    })?;
    Some(last + 1)
}

pub(super) fn is_list_of_sums(passage: &Passage) -> bool {
    passage.kind == Kind::Comment && passage.raw.starts_with(SUMS)
}

impl Passage {
    /// Whether it is a model's, and still in the form that Lore gave it.
    pub fn is_by_lore(&self) -> bool {
        self.owner == Owner::Model && self.sum.is_none()
    }

    fn extend(&mut self, next: &Passage) {
        self.text.extend([" ", next.text.trim()]);
        self.raw.extend(["\n", &next.raw]);
        self.extent[1] = next.extent[1];
    }
}
