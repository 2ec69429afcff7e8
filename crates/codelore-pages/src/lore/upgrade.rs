//! Notes the sums of Lore's lines when we first write to its folder, so that later edits show.

use std::collections::BTreeSet;

use super::lines::{PREFIX, SUMS, is_list_of_sums};
use crate::page::{Page, Passage, Slug, written};
use crate::store::Change;
use crate::{Error, Wiki, text_sum};

/// The changes that protect Lore's lines from now on.
pub(crate) fn protect_lines(wiki: &Wiki) -> Result<Vec<Change>, Error> {
    let mut changes = Vec::new();
    for path in wiki.article_paths()? {
        let bytes = wiki.read(&path)?.unwrap_or_default();
        let has = |text: &str| memchr::memmem::find(&bytes, text.as_bytes()).is_some();
        if (bytes.starts_with(PREFIX.as_bytes()) || has(&format!("\n{PREFIX}"))) && !has(SUMS) {
            let summed = with_sums(&Page::decode(Slug::new(&path), bytes));
            changes.extend(summed.map(|page| Change::write(path, page.to_bytes())));
        }
    }
    Ok(changes)
}

/// The page with the sums at its end. None if it has no line of Lore's, or has them already.
fn with_sums(page: &Page) -> Option<Page> {
    if page.defect.is_some() || page.passages.iter().any(is_list_of_sums) {
        return None;
    }
    let lines: Vec<&Passage> = page.passages.iter().filter(|line| line.is_by_lore()).collect();
    lines.first()?;
    // An earlier compile has noted the words of those that were Lore's then.
    let noted = written::keys(page);
    let is_as_noted = |line: &&&Passage| {
        noted.is_empty() || !line.kind.is_statement() || noted.contains(&written::key(&line.text))
    };
    let sums: BTreeSet<String> =
        lines.iter().filter(is_as_noted).map(|line| text_sum(&line.text)).collect();
    let sums: String = sums.iter().flat_map(|sum| [sum, " "]).collect();
    let mut text = format!("{}\n\n{SUMS} {sums}-->\n", page.stored_text().trim_end_matches('\n'));
    if noted.is_empty() {
        text.extend(written::record(page, &page.passages).map(|list| format!("\n{}\n", list.raw)));
    }
    Some(page.with_text(&text)).filter(|new| new.passages.iter().any(is_list_of_sums))
}
