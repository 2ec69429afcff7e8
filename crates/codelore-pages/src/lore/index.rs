//! Tells the lines that Lore generates in an index from those that a person added to it.

use crate::page::{Articles, Page, Passage, front_matter_length};

const TITLE: &str = "# Knowledge Base Index";

/// Takes out the lines that Lore generated, since ours say the same.
pub fn take_over_index(index: &mut Page, articles: &Articles) {
    index.edit(|passages, _| remove_generated(passages, articles));
}

fn remove_generated(passages: &mut Vec<Passage>, articles: &Articles) {
    let Some(count) = passages.iter().find_map(stated_count) else { return };
    // If the count is off, a person listed some too, and Lore's are those under a tag.
    let are_all_by_lore = passages.iter().filter(|passage| is_item(passage)).count() == count;
    let is_tag = |name: &str| {
        name == "Uncategorized"
            || articles.iter().any(|page| page.front_matter.tags.iter().any(|tag| tag == name))
    };
    let (front_matter, body) = passages.split_at(front_matter_length(passages));
    let is_usual = |passage: &Passage| {
        let usual = ["---", "title: Index", "updated:"];
        passage.raw.lines().all(|line| usual.iter().any(|start| line.starts_with(start)))
    };
    let mut kept =
        if front_matter.iter().all(is_usual) { Vec::new() } else { front_matter.to_vec() };
    for section in body.chunk_by(|_, next| !next.raw.starts_with('#')) {
        let group = section[0].raw.strip_prefix("## ").filter(|_| section.iter().any(is_item));
        let is_group = group.is_some_and(|name| are_all_by_lore || is_tag(name.trim()));
        let mut gap = None;
        let start = kept.len();
        for (index, passage) in section.iter().enumerate() {
            let has_note =
                section.get(index + 1).is_some_and(|next| next.raw.starts_with([' ', '\t']));
            if passage.raw.trim_end() == TITLE
                || stated_count(passage).is_some()
                || is_group && is_item(passage) && !has_note
            {
                gap = gap.or(Some(&passage.gap).filter(|gap| !gap.is_empty()));
            } else {
                let inherited = gap.take().filter(|_| passage.gap.is_empty());
                kept.push(Passage {
                    gap: inherited.unwrap_or(&passage.gap).clone(),
                    ..passage.clone()
                });
            }
        }
        if is_group && kept.len() == start + 1 {
            kept.pop();
        }
    }
    *passages = kept;
}

/// Reads `3 articles indexed.`
fn stated_count(passage: &Passage) -> Option<usize> {
    let (count, rest) = passage.raw.trim_end().split_once(' ')?;
    count.parse().ok().filter(|_| matches!(rest, "articles indexed." | "article indexed."))
}

fn is_item(passage: &Passage) -> bool {
    let name = passage.raw.trim_end().strip_prefix("- [[").and_then(|rest| rest.strip_suffix("]]"));
    name.is_some_and(|name| !name.contains("]]"))
}
