//! The comment by which an article remembers the model's lines that a person took away.

use std::collections::BTreeSet;

use super::{Kind, Owner, Page, Passage};
use crate::sum;

const START: &str = "<!-- written:";

/// A short hash of a line's words, in which case, punctuation and links do not count.
pub fn key(text: &str) -> String {
    // Formatters renumber the items of a list, which are written as the first.
    let rest = text.trim_start().trim_start_matches(|first: char| first.is_ascii_digit());
    let is_numbered = rest.len() < text.trim_start().len() && rest.starts_with(". ");
    let text = &if is_numbered { format!("1{rest}") } else { text.to_owned() };
    key_as_typed(text)
}

fn key_as_typed(text: &str) -> String {
    let words = text.split(|sign: char| !sign.is_alphanumeric()).filter(|word| !word.is_empty());
    sum(&words.collect::<Vec<_>>().join(" ").to_lowercase())
}

/// The keys of the lines that were written and not withdrawn.
pub(crate) fn keys(page: &Page) -> BTreeSet<String> {
    let lists =
        page.passages.iter().filter(|list| is_record(list)).map(|list| &list.raw[START.len()..]);
    lists.flat_map(str::split_whitespace).filter(|word| *word != "-->").map(str::to_owned).collect()
}

/// Those of them that are not there any more.
pub fn deleted(page: &Page) -> BTreeSet<String> {
    let mut keys = keys(page);
    for passage in &page.passages {
        keys.remove(&key(&passage.text));
        keys.remove(&key_as_typed(&passage.text));
    }
    keys
}

/// Whether a person took away, or reworded, a line that a model wrote.
pub fn has_deleted_lines(page: &Page) -> bool {
    !deleted(page).is_empty()
}

pub fn record(old: &Page, passages: &[Passage]) -> Option<Passage> {
    let lines =
        passages.iter().filter(|line| line.owner == Owner::Model && line.kind.is_statement());
    let keys: BTreeSet<String> = lines.map(|line| key(&line.text)).chain(deleted(old)).collect();
    let text =
        format!("{START} {} -->", keys.iter().map(String::as_str).collect::<Vec<_>>().join(" "));
    (!keys.is_empty()).then(|| Passage::plain(&text, Kind::Comment, Owner::Person))
}

pub fn is_record(passage: &Passage) -> bool {
    let is_key = |word: &str| word.len() == 6 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let list = passage.raw.trim_end().strip_prefix(START).and_then(|rest| rest.strip_suffix("-->"));
    list.is_some_and(|list| list.split_whitespace().all(is_key))
}
