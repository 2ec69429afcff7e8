//! The lines that Lore wrote. It puts a comment before each, with sources and no sum.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use super::comment::fields;
use super::layout::line_start;
use super::{Article, Citation, Kind, Owner, Passage, Provenance, Slug};
use crate::operations::written;
use crate::provenance::text_sum;
use crate::store::Change;
use crate::{Error, Wiki};

const PREFIX: &str = "<!-- sources:";
/// Opens the comment that has the sums of Lore's lines, as they were when we first saw them.
const SUMS: &str = "<!-- lore:";
/// An editor wraps a line into no more than these.
const MOST_WRAPPED_LINES: usize = 32;

/// Splits off the comments that Lore puts before a line. An edit there can leave several.
pub(super) fn split_prefix(mut line: &str) -> (Option<Provenance>, &str) {
    let mut found: Option<Provenance> = None;
    while let Some((list, text)) = line.strip_prefix(PREFIX).and_then(|it| it.split_once("-->")) {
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
pub(super) fn is_prefix(text: &str, comment: &Range<usize>) -> bool {
    text[comment.clone()].starts_with(PREFIX) && {
        let line = &text[line_start(text, comment.start)..comment.end];
        split_prefix(line).1.is_empty()
    }
}

/// The text as Markdown, in which every line is as long as before. Lore's comments also stand
/// before fences and the rows of tables, and would hide what those are.
pub(super) fn without_prefixes(text: &str) -> Cow<'_, str> {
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
pub(super) fn mark_edited(passages: &mut Vec<Passage>) {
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

fn is_list_of_sums(passage: &Passage) -> bool {
    passage.kind == Kind::Comment && passage.raw.starts_with(SUMS)
}

impl Passage {
    /// Whether it is a model's, and still in the form that Lore gave it.
    pub(crate) fn is_by_lore(&self) -> bool {
        self.owner == Owner::Model && self.sum.is_none()
    }

    fn extend(&mut self, next: &Passage) {
        self.text.extend([" ", next.text.trim()]);
        self.raw.extend(["\n", &next.raw]);
        self.extent[1] = next.extent[1];
    }
}

impl Wiki {
    /// The changes that protect Lore's lines from now on.
    pub(crate) fn sums_of_lore_s_lines(&self) -> Result<Vec<Change>, Error> {
        let mut changes = Vec::new();
        for path in self.article_paths()? {
            let bytes = self.read(&path)?.unwrap_or_default();
            let has = |text: &str| memchr::memmem::find(&bytes, text.as_bytes()).is_some();
            if (bytes.starts_with(PREFIX.as_bytes()) || has(&format!("\n{PREFIX}"))) && !has(SUMS) {
                let summed = Article::decode(Slug::new(&path), bytes).with_sums_of_lore_s_lines();
                changes.extend(summed.map(|article| Change::write(path, article.to_bytes())));
            }
        }
        Ok(changes)
    }
}

impl Article {
    /// The article with the sums of Lore's lines at its end, so that later edits show. There is
    /// none if it has no such line, or has the sums already.
    fn with_sums_of_lore_s_lines(&self) -> Option<Article> {
        if self.defect.is_some() || self.passages.iter().any(is_list_of_sums) {
            return None;
        }
        let lines: Vec<&Passage> = self.passages.iter().filter(|it| it.is_by_lore()).collect();
        lines.first()?;
        // An earlier compile has noted the words of those that were Lore's then.
        let noted = written::keys(self);
        let is_as_noted = |line: &&&Passage| {
            noted.is_empty()
                || !line.kind.is_statement()
                || noted.contains(&written::key(&line.text))
        };
        let sums: BTreeSet<String> =
            lines.iter().filter(is_as_noted).map(|line| text_sum(&line.text)).collect();
        let sums: String = sums.iter().flat_map(|sum| [sum, " "]).collect();
        let mut text = format!("{}\n\n{SUMS} {sums}-->\n", self.text.trim_end_matches('\n'));
        if noted.is_empty() {
            text.extend(written::record(self, &self.passages).map(|it| format!("\n{}\n", it.raw)));
        }
        Some(self.with_text(&text)).filter(|new| new.passages.iter().any(is_list_of_sums))
    }
}
