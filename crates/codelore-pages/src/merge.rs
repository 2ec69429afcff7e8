//! Brings a page up to date with a draft, and leaves alone all that a person wrote or changed.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::anchor::Anchor;
use crate::page::{
    BuildRecord, Kind, Owner, Page, Passage, Scope, front_matter_length, position_of, written,
};

/// A line or block that `build` wants on a page.
#[derive(Clone, Debug, PartialEq)]
pub struct DraftLine {
    /// What it is about, which stays the same when its text changes.
    pub id: String,
    /// The one that the page knows it by, if its code has moved.
    pub former_id: Option<String>,
    pub text: String,
    pub anchors: Vec<Anchor>,
    /// Whether a blank line goes before it even if it follows another item.
    pub is_spaced: bool,
}

impl DraftLine {
    pub fn new(id: String, text: String) -> DraftLine {
        DraftLine { id, former_id: None, text, anchors: Vec::new(), is_spaced: false }
    }

    fn passage(&self) -> Passage {
        Passage::built(&self.id, &self.text, &self.anchors)
    }
}

/// What a merge must leave as it is, because the draft was made without all of the code.
#[derive(Default)]
pub struct MergeLimits {
    /// The ids of the lines that stay, whatever the draft says.
    pub kept: FxHashSet<String>,
    pub adds_nothing: bool,
}

/// Lines keep their places. A new one follows the line that precedes it in the draft.
pub fn merge(old: &Page, draft: &[DraftLine], limits: &MergeLimits, scope: Option<Scope>) -> Page {
    let mut page = old.clone();
    page.edit(|passages, record| {
        let BuildRecord { topic, mut lines, .. } = record.take().unwrap_or_default();
        merge_passages(passages, &mut lines, draft, limits);
        *record = Some(BuildRecord { scope, topic, lines });
    });
    page
}

/// `lines` are those of the page's record.
fn merge_passages(
    passages: &mut Vec<Passage>,
    lines: &mut BTreeSet<String>,
    draft: &[DraftLine],
    limits: &MergeLimits,
) {
    let mut wanted: FxHashMap<&str, &DraftLine> = FxHashMap::default();
    for line in draft.iter().rev() {
        wanted.insert(&line.id, line);
    }
    rename_ids(passages, lines, draft, |id| wanted.contains_key(id));
    drop_merged_twins(passages);
    disown_copies(passages, |id| lines.contains(id) || wanted.contains_key(id));
    let stays = |passage: &Passage| {
        passage.owner != Owner::Build
            || passage.id.as_ref().is_none_or(|id| limits.kept.contains(id))
    };

    for index in (0..passages.len()).rev() {
        let old = &passages[index];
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
                passages[index] = old.replaced_by(new);
            }
            None if heads_other_text(&passages[index..], stays) => {}
            None => {
                lines.remove(&id);
                remove_passage(passages, index);
            }
        }
    }

    let mut place = front_matter_length(passages);
    let present: FxHashSet<String> = passages.iter().filter_map(|it| it.id.clone()).collect();
    for line in draft {
        if present.contains(&line.id) {
            // Lines are mostly in the order of the draft, so this seldom looks far.
            let ahead = position_of(&passages[place..], &line.id).map(|offset| place + offset);
            place = ahead.or_else(|| position_of(passages, &line.id)).map_or(place, |it| it + 1);
        } else if !limits.adds_nothing && lines.insert(line.id.clone()) {
            let passage = line.passage();
            // A table that a person has deleted gets no new rows.
            let has_table = passages[..place].last().is_some_and(|it| it.kind == Kind::Table);
            if has_table || !passage.is_single_row() {
                place = insert(passages, place, passage) + 1;
            }
        }
    }
    space_new_neighbours(passages, |id| wanted.get(id).is_some_and(|line| line.is_spaced));
}

/// A line whose code has moved stays the same line: in its place, edited or deleted.
fn rename_ids(
    passages: &mut [Passage],
    lines: &mut BTreeSet<String>,
    draft: &[DraftLine],
    is_wanted: impl Fn(&str) -> bool,
) {
    for DraftLine { id, former_id, .. } in draft {
        let Some(former) = former_id else { continue };
        if is_wanted(former) || !lines.remove(former) {
            continue;
        }
        lines.insert(id.clone());
        if let Some(index) = position_of(passages, former) {
            let is_former = |field: &str| field.strip_prefix("id:") == Some(former);
            let passage = &mut passages[index];
            passage.raw =
                passage.with_fields(|_, field| is_former(field).then(|| format!("id:{id}")));
            passage.id = Some(id.clone());
        }
    }
}

/// Git keeps both versions of a row that two branches changed, and of its table's head.
fn drop_merged_twins(passages: &mut Vec<Passage>) {
    let is_edited = |it: &&Passage| it.is_generated_row() && it.owner != Owner::Build;
    let mut seen: FxHashSet<_> =
        passages.iter().filter(is_edited).map(|it| it.id.clone()).collect();
    passages.retain(|it| !it.is_generated_row() || is_edited(&it) || seen.insert(it.id.clone()));
}

/// Only the first passage with each of this page's ids counts as generated. Any other is a copy
/// that a person made.
fn disown_copies(passages: &mut [Passage], is_own: impl Fn(&str) -> bool) {
    let mut seen = FxHashSet::default();
    for passage in passages {
        if passage.id.take_if(|id| !(is_own(id) && seen.insert(id.clone()))).is_some() {
            passage.owner = Owner::Person;
        }
    }
}

/// Whether the first passage is a heading or a table's head that still has text under it.
fn heads_other_text(passages: &[Passage], stays: impl Fn(&Passage) -> bool) -> bool {
    if passages[0].kind == Kind::Table && !passages[0].is_single_row() {
        return passages.get(1).is_some_and(Passage::is_single_row);
    }
    let Some((level, next)) = passages[0].heading_level().zip(passages.get(1)) else {
        return false;
    };
    let is_table = next.kind == Kind::Table;
    next.heading_level()
        .map_or(is_table || stays(next) && !written::is_record(next), |inner| inner > level)
}

fn is_item(passage: &Passage) -> bool {
    ["- ", "* ", "+ "].iter().any(|bullet| passage.raw.starts_with(bullet))
}

pub fn remove_passage(passages: &mut Vec<Passage>, index: usize) -> Passage {
    let removed = passages.remove(index);
    if let Some(next) = passages.get_mut(index).filter(|next| next.gap.is_empty() || index == 0) {
        next.gap.clone_from(&removed.gap);
    }
    removed
}

/// Inserts at `place`, or after the text that a person attached there, and says where.
fn insert(passages: &mut Vec<Passage>, mut place: usize, mut passage: Passage) -> usize {
    let starts_section = passage.kind == Kind::Heading;
    let is_attached = |next: &Passage| {
        next.id.is_none()
            && (starts_section && !written::is_record(next)
                || next.gap.is_empty()
                || next.raw.starts_with([' ', '\t']))
    };
    if place > front_matter_length(passages) {
        place += passages[place..].iter().take_while(|next| is_attached(next)).count();
    }
    if let Some(previous) = passages[..place].last() {
        passage.gap = gap_between(previous, &passage);
    }
    if let Some(next) = passages.get_mut(place).filter(|next| next.gap.is_empty()) {
        next.gap = gap_between(&passage, next);
    }
    passages.insert(place, passage);
    place
}

pub fn gap_between(previous: &Passage, next: &Passage) -> String {
    let is_step = |passage: &Passage| passage.raw.starts_with("1. ");
    let touches = is_item(previous) && is_item(next)
        || is_step(previous) && is_step(next)
        || previous.kind == Kind::Table && next.is_single_row();
    if touches { "" } else { "\n" }.to_owned()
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
            DraftLine::new(id.to_owned(), text.to_owned())
        };
        let draft: Vec<DraftLine> = draft.iter().map(line).collect();
        merge(&Page::unnamed(page), &draft, &MergeLimits::default(), None).stored_text().to_owned()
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

    const TABLE: &[&str] =
        &["h | URL | Guard |\n|---|---|", "a | /a | |", "c | /c | x |", "p End."];

    fn shown(page: &str) -> String {
        Page::unnamed(page).body()
    }

    #[test]
    fn each_row_has_its_own_owner() {
        let edited = rebuild("", TABLE)
            .replace("| /a |", "| /a, mine |")
            .replace("\n\nEnd.", "\n| /mine | y |\n\nEnd.");
        let draft =
            [TABLE[0], "a | /a | z |", "b | /b | |", "c | /c | z |", "d | /d | |", TABLE[3]];
        expect![[r#"
            | URL | Guard |
            |---|---|
            | /a, mine | |
            | /b | |
            | /c | z |
            | /mine | y |
            | /d | |

            End.
        "#]]
        .assert_eq(&shown(&rebuild(&edited, &draft)));
        expect![[r#"
            | URL | Guard |
            |---|---|
            | /a, mine | |
            | /mine | y |

            End.
        "#]]
        .assert_eq(&shown(&rebuild(&edited, &["p End."])));
    }

    #[test]
    fn a_padded_table_is_not_edited() {
        let padded = rebuild("", TABLE)
            .replace("| /a |", "| /a     |")
            .replace("|---|---|", "| --- | :-- |");
        assert_eq!(rebuild(&padded, TABLE), padded);
        assert_eq!(shown(&rebuild(&padded, &["p End."])), "End.\n");
    }

    #[test]
    fn a_deleted_table_gets_no_row_and_a_doubled_row_is_one() {
        let (page, draft) = (rebuild("", TABLE), [&TABLE[..3], &["d | /d | |"]].concat());
        assert_eq!(shown(&rebuild(&without(&page, "|"), &draft)), "");
        let row = page.lines().find(|line| line.starts_with("| /c")).unwrap();
        assert_eq!(rebuild(&page.replace(row, &format!("{row}\n{row}")), TABLE), page);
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
