//! A generated line is stale only if it would now show something else. Its anchors tell when to ask.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::page::{Kind, Owner, Page, Passage};

/// What a build would make of the generated lines that it keeps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Redraft {
    /// By the id and the sum that a line has now: its new sum, and its new text.
    lines: FxHashMap<[Option<String>; 2], (Option<String>, String)>,
}

impl Redraft {
    pub fn note(&mut self, old: &Page, new: &Page) {
        let old_ids: FxHashSet<_> = old.passages.iter().map(|it| &it.id).collect();
        // A sentence may come again under another id. Rows that read alike are about different things.
        let added =
            new.passages.iter().filter(|it| it.kind == Kind::Prose && !old_ids.contains(&it.id));
        let added: FxHashMap<_, _> = added.map(|it| (&it.sum, it)).collect();
        let new: FxHashMap<_, _> = new.passages.iter().map(|it| (&it.id, it)).collect();
        for old in old.passages.iter().filter(|it| it.owner == Owner::Build && it.id.is_some()) {
            if let Some(new) = new.get(&old.id).or(added.get(&old.sum)) {
                let is_same = new.text == old.text;
                let sum = if is_same { &old.sum } else { &new.sum };
                self.lines.insert(key(old), (sum.clone(), new.text.clone()));
            }
        }
    }

    /// Whether all that a passage shows would be written again.
    pub(super) fn confirms(&self, passage: &Passage) -> bool {
        let Some((sum, _)) = self.lines.get(&key(passage)) else { return false };
        passage.owner == Owner::Build
            && (*sum == passage.sum || self.lost_lines(passage).is_some_and(|it| it.is_empty()))
    }

    /// The line on which to report the anchor at `position`, unless what it stands for stays. A
    /// diagram has one anchor for each arrow.
    pub(super) fn blame(&self, passage: &Passage, position: usize, line: usize) -> Option<usize> {
        if passage.kind != Kind::Code || passage.owner != Owner::Build {
            return Some(line);
        }
        let lost = self.lost_lines(passage);
        let is_arrow = |text: &str| text.contains("->") || text.contains("--");
        let arrows: Vec<usize> =
            passage.lines().filter(|it| is_arrow(it.text)).map(|it| it.number).collect();
        if passage.text.starts_with("```mermaid") && arrows.len() == passage.anchors().len() {
            return Some(arrows[position]).filter(|it| lost.is_none_or(|lost| lost.contains(it)));
        }
        Some(lost.and_then(|lost| lost.first().copied()).unwrap_or(line + 1))
    }

    /// The numbers of the lines of a code block that its new text lacks.
    fn lost_lines(&self, passage: &Passage) -> Option<Vec<usize>> {
        let (_, text) = self.lines.get(&key(passage)).filter(|_| passage.kind == Kind::Code)?;
        let kept: FxHashSet<&str> = text.lines().collect();
        Some(passage.lines().filter(|it| !kept.contains(it.text)).map(|it| it.number).collect())
    }
}

fn key(passage: &Passage) -> [Option<String>; 2] {
    [passage.id.clone(), passage.sum.clone()]
}
