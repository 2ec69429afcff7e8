//! The HTML comments that hold provenance, wherever a formatter has put or wrapped them.

use std::ops::Range;

use super::{Citation, Owner, Provenance};
use crate::sum::matches_sum;

const OPENING: &str = "<!--";
const CLOSING: &str = "-->";
pub(super) const BLOCK_START: &str = "<!-- begin ";
pub(super) const BLOCK_END: &str = "<!-- end -->";
/// The author of what `build` writes.
pub(super) const BUILD: &str = "build";
/// The author of what a model wrote.
pub(super) const MODEL: &str = "model";
/// The author of what `compile` derives from other lines.
pub(super) const COMPILE: &str = "compile";

/// The fields of a comment of ours.
#[derive(Default)]
pub(super) struct Comment<'a> {
    pub(super) provenance: Provenance,
    pub(super) author: Option<&'a str>,
    pub(super) id: Option<&'a str>,
    pub(super) sum: Option<&'a str>,
    /// Whether it opens a block, and so stands before its text.
    pub(super) begins: bool,
}

impl<'a> Comment<'a> {
    /// Reads a whole comment, if it is one of ours.
    pub(super) fn parse(source: &'a str) -> Option<Comment<'a>> {
        let mut comment = Comment::default();
        for (_, field) in fields(source) {
            match field.split_once(':') {
                Some(("sources", list)) => {
                    comment.provenance.sources.extend(Citation::parse_list(list))
                }
                Some(("code", anchor)) => comment.provenance.anchors.push(anchor.to_owned()),
                Some(("by", author)) => comment.author = Some(author),
                Some(("sum", sum)) => comment.sum = Some(sum),
                Some(("id", id)) => comment.id = Some(id),
                None if field == "begin" => comment.begins = true,
                _ => comment.provenance.others.push(field.to_owned()),
            }
        }
        let is_ours = comment.author.and(comment.sum).is_some() || !comment.provenance.is_empty();
        is_ours.then_some(comment)
    }

    /// The author, if this is still the text that it wrote.
    pub(super) fn owner_of(&self, text: &str) -> Owner {
        match self.author.filter(|_| self.sum.is_some_and(|sum| matches_sum(text, sum))) {
            Some(BUILD) => Owner::Build,
            Some(MODEL) => Owner::Model,
            Some(COMPILE) => Owner::Derived,
            _ => Owner::Person,
        }
    }
}

/// Each `-->` with the last `<!--` before it.
pub(super) fn comments(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut floor = 0;
    memchr::memmem::find_iter(text.as_bytes(), CLOSING).filter_map(move |closing| {
        let from = std::mem::replace(&mut floor, closing + CLOSING.len());
        Some(from + text[from..closing].rfind(OPENING)?..floor)
    })
}

/// The words inside every comment of a text, each with where it starts.
pub(crate) fn fields(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = comments(text).flat_map(|comment| {
        let start = comment.start + OPENING.len();
        let words = text[start..comment.end - CLOSING.len()].split_inclusive(char::is_whitespace);
        words.scan(start, |at, word| {
            Some((std::mem::replace(at, *at + word.len()), word.trim_end()))
        })
    });
    // A comment that is wrapped inside a quotation has its marks too.
    words.filter(|(_, word)| word.contains(|character| character != '>'))
}

/// The text with some fields replaced or, by an empty string, taken out. A comment that loses its
/// last field goes too.
pub(super) fn with_fields(
    text: &str,
    mut replace: impl FnMut(usize, &str) -> Option<String>,
) -> String {
    let (mut edited, mut copied) = (String::new(), 0);
    for (at, field) in fields(text) {
        let Some(new) = replace(at, field) else { continue };
        edited.push_str(&text[copied..at]);
        copied = at + field.len();
        if !new.is_empty() {
            edited.push_str(&new);
            continue;
        }
        copied = text.len() - text[copied..].trim_start().len();
        let before = edited.trim_end().strip_suffix(OPENING);
        if let Some(before) = before.filter(|_| text[copied..].starts_with(CLOSING)) {
            edited.truncate(before.trim_end().len());
            copied += CLOSING.len();
        }
    }
    edited + &text[copied..]
}
