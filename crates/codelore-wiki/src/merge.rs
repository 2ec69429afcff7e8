//! Brings a page up to date with a draft, and leaves alone all that a person wrote or changed.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::anchor::Anchor;
use crate::article::{Kind, Owner, Passage};
use crate::operations::written;
use crate::page::{BLOCK_END, BLOCK_START, Page, Record};
use crate::provenance;

/// A line or block that `build` wants on a page.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Line {
    /// What it is about, which stays the same when its text changes.
    pub(crate) id: String,
    /// The one that the page knows it by, if its code has moved.
    pub(crate) former_id: Option<String>,
    pub(crate) text: String,
    pub(crate) anchors: Vec<Anchor>,
    /// Whether a blank line goes before it even if it follows another item.
    pub(crate) is_spaced: bool,
}

impl Line {
    pub(crate) fn new(id: String, text: String) -> Line {
        Line { id, former_id: None, text, anchors: Vec::new(), is_spaced: false }
    }

    fn passage(&self) -> Passage {
        let Line { id, text, anchors, .. } = self;
        let fields = provenance::fields(anchors, id, text);
        // Other programs read a title from the first heading, and would take a comment along.
        let raw = match text.contains('\n') || text.starts_with("# ") {
            true => format!("{BLOCK_START}{fields} -->\n{text}\n{BLOCK_END}"),
            false => format!("{text} <!-- {fields} -->"),
        };
        let kind = match text.chars().next() {
            Some('#') => Kind::Heading,
            Some('`') if text.contains('\n') => Kind::Code,
            _ => Kind::Prose,
        };
        let mut passage =
            Passage { raw, id: Some(id.clone()), ..Passage::plain(text, kind, Owner::Build) };
        passage.provenance.anchors = anchors.iter().map(Anchor::stored).collect();
        passage.sum = fields.rsplit(':').next().map(str::to_owned);
        passage
    }
}

/// What a merge must leave as it is, because the draft was made without all of the code.
#[derive(Default)]
pub(crate) struct Restraint {
    /// The ids of the lines that stay, whatever the draft says.
    pub(crate) kept: FxHashSet<String>,
    pub(crate) adds_nothing: bool,
}

/// Lines keep their places. A new one follows the line that precedes it in the draft.
pub(crate) fn merge(old: &Page, draft: &[Line], restraint: &Restraint) -> Page {
    let mut wanted: FxHashMap<&str, &Line> = FxHashMap::default();
    for line in draft.iter().rev() {
        wanted.insert(&line.id, line);
    }
    let mut page = with_new_ids(old, draft, |id| wanted.contains_key(id));
    let mut lines = page.record.take().map(|record| record.lines).unwrap_or_default();
    disown_copies(&mut page, |id| lines.contains(id) || wanted.contains_key(id));
    let stays = |passage: &Passage| {
        passage.owner != Owner::Build
            || passage.id.as_ref().is_none_or(|id| restraint.kept.contains(id))
    };

    for index in (0..page.passages.len()).rev() {
        let old = &page.passages[index];
        let Some(id) = old.id.clone() else { continue };
        lines.insert(id.clone());
        match wanted.get(id.as_str()).map(|line| line.passage()) {
            _ if stays(old) => {}
            // Whatever a formatter made of it stays.
            Some(new) if new.sum == old.sum && new.provenance == old.provenance => {}
            Some(mut new) => {
                if is_item(old) && is_item(&new) {
                    new.raw.replace_range(..1, &old.raw[..1]);
                }
                page.passages[index] = old.replaced_by(new);
            }
            None if heads_other_text(&page.passages[index..], stays) => {}
            None => {
                lines.remove(&id);
                withdraw(&mut page.passages, index);
            }
        }
    }

    let mut place = page.front_matter_length();
    for line in draft {
        if let Some(index) = page.position_of(&line.id) {
            place = index + 1;
        } else if !restraint.adds_nothing && lines.insert(line.id.clone()) {
            place = insert(&mut page, place, line) + 1;
        }
    }
    space_new_neighbours(&mut page.passages, |id| wanted.get(id).is_some_and(|it| it.is_spaced));
    page.record = Some(Record { domain: None, lines });
    page
}

/// A line whose code has moved stays the same line: in its place, edited or deleted.
fn with_new_ids(old: &Page, draft: &[Line], is_wanted: impl Fn(&str) -> bool) -> Page {
    let mut page = old.clone();
    for Line { id, former_id, .. } in draft {
        let Some((former, record)) = former_id.as_ref().zip(page.record.as_mut()) else { continue };
        if is_wanted(former) || !record.lines.remove(former) {
            continue;
        }
        record.lines.insert(id.clone());
        if let Some(index) = page.position_of(former) {
            let is_former = |field: &str| field.strip_prefix("id:") == Some(former);
            let passage = &mut page.passages[index];
            passage.raw = passage.with_fields(|_, it| is_former(it).then(|| format!("id:{id}")));
            passage.id = Some(id.clone());
        }
    }
    page
}

/// Only the first passage with each of this page's ids counts as generated. Any other is a copy
/// that a person made.
fn disown_copies(page: &mut Page, is_own: impl Fn(&str) -> bool) {
    let mut seen = FxHashSet::default();
    for passage in &mut page.passages {
        if passage.id.take_if(|id| !(is_own(id) && seen.insert(id.clone()))).is_some() {
            passage.owner = Owner::Person;
        }
    }
}

/// Whether the first passage is a heading that still has text under it.
fn heads_other_text(passages: &[Passage], stays: impl Fn(&Passage) -> bool) -> bool {
    let Some((level, next)) = passages[0].heading_level().zip(passages.get(1)) else {
        return false;
    };
    next.heading_level().map_or(stays(next) && !written::is_record(next), |inner| inner > level)
}

fn is_item(passage: &Passage) -> bool {
    ["- ", "* ", "+ "].iter().any(|bullet| passage.raw.starts_with(bullet))
}

pub(crate) fn withdraw(passages: &mut Vec<Passage>, index: usize) -> Passage {
    let removed = passages.remove(index);
    if let Some(next) = passages.get_mut(index).filter(|next| next.gap.is_empty() || index == 0) {
        next.gap.clone_from(&removed.gap);
    }
    removed
}

/// Inserts at `place`, or after the text that a person attached there, and says where.
fn insert(page: &mut Page, mut place: usize, line: &Line) -> usize {
    let mut passage = line.passage();
    let starts_section = passage.kind == Kind::Heading;
    let is_attached = |next: &Passage| {
        next.id.is_none()
            && (starts_section && !written::is_record(next)
                || next.gap.is_empty()
                || next.raw.starts_with([' ', '\t']))
    };
    if place > page.front_matter_length() {
        place += page.passages[place..].iter().take_while(|next| is_attached(next)).count();
    }
    if let Some(previous) = page.passages[..place].last() {
        passage.gap = gap_between(previous, &passage);
    }
    if let Some(next) = page.passages.get_mut(place).filter(|next| next.gap.is_empty()) {
        next.gap = gap_between(&passage, next);
    }
    page.passages.insert(place, passage);
    place
}

pub(crate) fn gap_between(previous: &Passage, next: &Passage) -> String {
    if is_item(previous) && is_item(next) { "" } else { "\n" }.to_owned()
}

fn space_new_neighbours(passages: &mut [Passage], is_spaced: impl Fn(&str) -> bool) {
    for index in 1..passages.len() {
        let (previous, this) = (&passages[index - 1], &passages[index]);
        if previous.owner == Owner::Build && this.owner == Owner::Build && !this.follows(previous) {
            passages[index].gap = match this.id.as_deref().is_some_and(&is_spaced) {
                true => "\n".to_owned(),
                false => gap_between(previous, this),
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Each line is `id text`.
    fn rebuild(page: &str, draft: &[&str]) -> String {
        let line = |line: &&str| {
            let (id, text) = line.split_once(' ').unwrap();
            Line::new(id.to_owned(), text.to_owned())
        };
        let draft: Vec<Line> = draft.iter().map(line).collect();
        merge(&Page::parse(page), &draft, &Restraint::default()).render()
    }

    const DRAFT: &[&str] = &[
        "t # Shop",
        "d ```\nA\n```",
        "h ## Files",
        "a - cart",
        "b - tax",
        "k ## Tests",
        "c - unit",
    ];

    /// Shows the page as it renders, after `edit` and a build from `draft`.
    fn check(edit: impl Fn(&str) -> String, draft: &[&str], expected: Expect) {
        let page = rebuild(&edit(&rebuild("", DRAFT)), draft);
        assert_eq!(rebuild(&page, draft), page);
        let visible = page.split("\n<!-- codelore").next().unwrap().lines();
        let visible = visible.filter(|line| !line.starts_with("<!--"));
        let visible: Vec<&str> = visible.map(|line| line.split(" <!--").next().unwrap()).collect();
        expected.assert_eq(&visible.join("|"));
    }

    fn without(page: &str, start: &str) -> String {
        page.lines().filter(|line| !line.starts_with(start)).flat_map(|line| [line, "\n"]).collect()
    }

    #[test]
    fn generated_lines_follow_the_draft_and_keep_their_order() {
        check(
            str::to_owned,
            &["t # Shop", "h ## Files", "n - new", "b - tax 2", "a - cart"],
            expect!["# Shop||## Files||- new|- cart|- tax 2"],
        );
    }

    #[test]
    fn an_edited_line_stays_even_when_it_is_withdrawn() {
        let edit = |page: &str| page.replace("- cart", "- my cart").replace("- unit", "- my unit");
        check(
            edit,
            &["t # Shop", "h ## Files", "a - cart 2"],
            expect!["# Shop||## Files||- my cart||## Tests||- my unit"],
        );
    }

    #[test]
    fn another_bullet_is_no_edit() {
        check(
            |page| page.replace("\n- ", "\n* "),
            &["h ## Files", "a - cart 2"],
            expect!["# Shop||## Files||* cart 2"],
        );
    }

    #[test]
    fn a_formatter_s_blank_lines_in_a_block_stay() {
        let formatted = rebuild("", DRAFT).replace("\n# Shop\n", "\n\n# Shop\n\n");
        assert_eq!(rebuild(&formatted, DRAFT), formatted);
    }

    #[test]
    fn an_edited_block_stays() {
        check(
            |page| page.replace("\nA\n", "\nA\nB\n"),
            &["t # Shop", "d ```\nC\n```"],
            expect!["# Shop||```|A|B|```"],
        );
    }

    #[test]
    fn a_deleted_line_stays_deleted() {
        let page = rebuild(&without(&rebuild("", DRAFT), "- tax"), &["t # Shop"]);
        assert!(!rebuild(&page, DRAFT).contains("- tax"));
    }

    #[test]
    fn a_note_stays_with_its_line() {
        check(
            |page| {
                page.replace("- tax", "  Mind the rounding.\n- tax") + "\nWritten below it all.\n"
            },
            &["t # Shop", "h ## Files", "a - cart", "n - new", "b - tax"],
            expect![
                "# Shop||## Files||- cart|  Mind the rounding.||- new|- tax||## Tests|||Written below it all."
            ],
        );
    }

    #[test]
    fn front_matter_stays_first() {
        let page = rebuild("---\ntags: [a]\n---\nMine.\n", &["t # Shop"]);
        assert!(page.starts_with("---\ntags: [a]\n---\n\n<!-- begin "), "{page}");
        assert!(page.contains("<!-- end -->\n\nMine.\n"), "{page}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn nothing_that_a_person_typed_is_lost(
            edits in prop::collection::vec((0..30_usize, 0..4_u8), 0..6),
            draft in prop::sample::subsequence([DRAFT, &["x - more", "y Prose."]].concat(), 0..9),
        ) {
            let first = rebuild("", DRAFT);
            let mut lines: Vec<String> = first.lines().map(str::to_owned).collect();
            for (number, (place, kind)) in edits.into_iter().enumerate() {
                let place = place % lines.len();
                match kind {
                    0 => lines.insert(place, format!("mine{number}")),
                    1 => lines[place].insert_str(0, &format!("mine{number} ")),
                    2 => lines.insert(place, lines[place].clone()),
                    _ => drop(lines.remove(place)),
                }
            }
            let page = rebuild(&lines.join("\n"), &draft);
            for line in lines.iter().filter(|line| line.contains("mine")) {
                prop_assert!(page.lines().any(|kept| kept == line), "{line} is not in {page}");
            }
        }
    }
}
