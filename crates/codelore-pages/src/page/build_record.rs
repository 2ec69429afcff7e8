//! The comment at the end of a page that `build` keeps.

use std::collections::BTreeSet;

use super::{Kind, Owner, Passage, positions_by_id};
use crate::escape::{escape, unescape};

/// What `build` must remember of a page.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BuildRecord {
    /// The overview and the index have none.
    pub scope: Option<Scope>,
    /// What it is about, if that is one side of the whole project, such as its endpoints.
    pub topic: Option<String>,
    /// Every line that was written and not withdrawn. One that is not on the page was deleted.
    pub lines: BTreeSet<String>,
}

/// The code that a page describes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scope {
    pub name: String,
    /// The name of the scope that this one is a part of.
    pub parent: Option<String>,
    /// Files, and folders with a final `/`.
    pub paths: Vec<String>,
}

pub(super) const RECORD_START: &str = "<!-- codelore";
const RECORD_END: &str = "-->";
const KEYS: [&str; 5] = ["topic:", "domain:", "parent:", "path:", "lines:"];

/// Removes the record's comment. Text that a person put into it stays on the page.
pub(super) fn take_out(passages: &mut Vec<Passage>) {
    let Some(at) = passages.iter().rposition(Passage::is_build_record) else { return };
    let stored = passages.remove(at);
    let (_, other_lines) = BuildRecord::parse(&stored.raw);
    let plain = |line| Passage::plain(line, Kind::Prose, Owner::Person);
    passages.splice(at..at, other_lines.into_iter().map(plain));
    if let Some(next) = passages.get_mut(at) {
        next.gap.insert_str(0, &stored.gap);
    }
}

impl BuildRecord {
    pub(super) fn of(passages: &[Passage]) -> Option<BuildRecord> {
        let stored = passages.iter().rfind(|passage| passage.is_build_record())?;
        Some(BuildRecord::parse(&stored.raw).0)
    }

    /// The comment that goes below these passages.
    pub(super) fn passage(&self, above: &[Passage]) -> Passage {
        let mut lines = vec![RECORD_START.to_owned()];
        lines.extend(self.topic.iter().map(|topic| format!("topic: {}", escape(topic))));
        if let Some(scope) = &self.scope {
            lines.push(format!("domain: {}", escape(&scope.name)));
            lines.extend(scope.parent.iter().map(|parent| format!("parent: {}", escape(parent))));
            lines.extend(scope.paths.iter().map(|path| format!("path: {}", escape(path))));
        }
        let mut ids: Vec<&str> = self.lines.iter().map(String::as_str).collect();
        let mut separator = " ";
        // Branches that touch different code share the pages without a scope. In the order of the
        // page, and with a blank line between, git can merge their ids wherever it can their lines.
        if self.scope.is_none() {
            let positions = positions_by_id(above);
            ids.sort_by_key(|id| positions.get(id));
            separator = "\n\nlines: ";
        }
        lines.push(format!("lines: {}", ids.join(separator)));
        lines.push(RECORD_END.to_owned());
        let comment = Passage::plain(&lines.join("\n"), Kind::Comment, Owner::Person);
        Passage { gap: "\n".to_owned(), ..comment }
    }

    /// Reads the comment, however an editor has wrapped it. It also gives the lines in there that
    /// are no part of a record.
    fn parse(comment: &str) -> (BuildRecord, Vec<&str>) {
        let inside =
            comment.trim_end().trim_start_matches(RECORD_START).trim_end_matches(RECORD_END);
        let (mut entries, mut other_lines) = (Vec::<(&str, Vec<&str>)>::new(), Vec::new());
        for line in inside.lines().filter(|line| !line.trim().is_empty()) {
            let key_of = |word: &str| KEYS.into_iter().find(|key| word.starts_with(key));
            let mut unkeyed = line.split_whitespace().take_while(|word| key_of(word).is_none());
            let goes_on = match entries.last() {
                Some(("lines:", _)) => unkeyed.all(is_id),
                Some((_, words)) if words.is_empty() => true,
                _ => unkeyed.next().is_none(),
            };
            if !goes_on {
                other_lines.push(line);
                continue;
            }
            for word in line.split_whitespace() {
                let key = key_of(word);
                entries.extend(key.map(|key| (key, Vec::new())));
                let value =
                    Some(&word[key.map_or(0, str::len)..]).filter(|value| !value.is_empty());
                entries.last_mut().into_iter().for_each(|(_, words)| words.extend(value));
            }
        }
        let mut record = BuildRecord::default();
        let mut scope = Scope::default();
        for (key, words) in entries.into_iter().filter(|(_, words)| !words.is_empty()) {
            match key {
                "topic:" => record.topic = Some(unescape(&words.join(" "))),
                "domain:" => scope.name = unescape(&words.join(" ")),
                "parent:" => scope.parent = Some(unescape(&words.join(" "))),
                "path:" => scope.paths.push(unescape(&words.join(" "))),
                _ => record.lines.extend(words.into_iter().map(str::to_owned)),
            }
        }
        record.scope = (!scope.name.is_empty()).then_some(scope);
        (record, other_lines)
    }
}

fn is_id(word: &str) -> bool {
    word.len() == 6 && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}
