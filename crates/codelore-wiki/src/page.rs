//! A page that `build` keeps: its passages, and the record at its end.

use std::collections::BTreeSet;

use codelore_context::domains::PlannedDomain;

use crate::article::{Article, Kind, Owner, Passage, Slug, render};
use crate::provenance::{escape, unescape};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Page {
    /// All but the record.
    pub(crate) passages: Vec<Passage>,
    pub(crate) record: Option<Record>,
}

/// What `build` must remember of a page.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Record {
    /// The domain that the page describes. The overview and the index have none.
    pub(crate) domain: Option<PlannedDomain>,
    /// Every line that was written and not withdrawn. One that is not on the page was deleted.
    pub(crate) lines: BTreeSet<String>,
}

pub(crate) const RECORD_START: &str = "<!-- codelore";
const RECORD_END: &str = "-->";
const KEYS: [&str; 4] = ["domain:", "parent:", "path:", "lines:"];
pub(crate) const BLOCK_START: &str = "<!-- begin ";
pub(crate) const BLOCK_END: &str = "<!-- end -->";

impl Page {
    /// Any text is a page, and [`Page::render`] gives its lines back.
    pub(crate) fn parse(text: &str) -> Page {
        Page::of(&Article::parse(Slug::new("page"), text))
    }

    /// Text that a person put into the record, or below it, stays on the page.
    pub(crate) fn of(article: &Article) -> Page {
        let mut passages = article.passages.clone();
        let Some(at) = passages.iter().rposition(Passage::is_build_record) else {
            return Page { passages, record: None };
        };
        let stored = passages.remove(at);
        let (record, strangers) = Record::parse(&stored.raw);
        let plain = |line| Passage::plain(line, Kind::Prose, Owner::Person);
        passages.splice(at..at, strangers.into_iter().map(plain));
        if let Some(next) = passages.get_mut(at) {
            next.gap.insert_str(0, &stored.gap);
        }
        Page { passages, record: Some(record) }
    }

    pub(crate) fn render(&self) -> String {
        let mut text = render(&self.passages);
        let Some(record) = &self.record else { return text };
        let mut lines = vec![String::new(), RECORD_START.to_owned()];
        if let Some(domain) = &record.domain {
            lines.push(format!("domain: {}", escape(&domain.name)));
            lines.extend(domain.parent.iter().map(|parent| format!("parent: {}", escape(parent))));
            lines.extend(domain.paths.iter().map(|path| format!("path: {}", escape(path))));
        }
        let mut ids: Vec<&str> = record.lines.iter().map(String::as_str).collect();
        let mut separator = " ";
        // Branches that touch different domains share the other pages. In the order of the page,
        // and with a blank line between, git can merge their ids wherever it can merge their lines.
        if record.domain.is_none() {
            ids.sort_by_cached_key(|&id| self.position_of(id));
            separator = "\n\nlines: ";
        }
        lines.push(format!("lines: {}", ids.join(separator)));
        lines.push(RECORD_END.to_owned());
        text.extend(lines.iter().flat_map(|line| [line, "\n"]));
        text
    }

    /// Whether `build` wrote any of it.
    pub(crate) fn is_generated(&self) -> bool {
        self.record.is_some() || self.passages.iter().any(|passage| passage.id.is_some())
    }

    pub(crate) fn domain(&self) -> Option<&PlannedDomain> {
        self.record.as_ref()?.domain.as_ref()
    }

    pub(crate) fn position_of(&self, id: &str) -> Option<usize> {
        self.passages.iter().position(|passage| passage.id.as_deref() == Some(id))
    }

    /// How many passages the front matter takes.
    pub(crate) fn front_matter_length(&self) -> usize {
        usize::from(self.passages.first().is_some_and(|first| first.kind == Kind::FrontMatter))
    }
}

impl Record {
    /// Reads the comment, however an editor has wrapped it. It also gives the lines in there that
    /// are no part of a record.
    fn parse(comment: &str) -> (Record, Vec<&str>) {
        let inside =
            comment.trim_end().trim_start_matches(RECORD_START).trim_end_matches(RECORD_END);
        let (mut entries, mut strangers) = (Vec::<(&str, Vec<&str>)>::new(), Vec::new());
        for line in inside.lines().filter(|line| !line.trim().is_empty()) {
            let key_of = |word: &str| KEYS.into_iter().find(|key| word.starts_with(key));
            let mut unkeyed = line.split_whitespace().take_while(|word| key_of(word).is_none());
            let goes_on = match entries.last() {
                Some(("lines:", _)) => unkeyed.all(is_id),
                Some((_, words)) if words.is_empty() => true,
                _ => unkeyed.next().is_none(),
            };
            if !goes_on {
                strangers.push(line);
                continue;
            }
            for word in line.split_whitespace() {
                let key = key_of(word);
                entries.extend(key.map(|key| (key, Vec::new())));
                let value = Some(&word[key.map_or(0, str::len)..]).filter(|it| !it.is_empty());
                entries.last_mut().into_iter().for_each(|(_, words)| words.extend(value));
            }
        }
        let mut record = Record::default();
        let mut domain = PlannedDomain { name: String::new(), parent: None, paths: Vec::new() };
        for (key, words) in entries.into_iter().filter(|(_, words)| !words.is_empty()) {
            match key {
                "domain:" => domain.name = unescape(&words.join(" ")),
                "parent:" => domain.parent = Some(unescape(&words.join(" "))),
                "path:" => domain.paths.push(unescape(&words.join(" "))),
                _ => record.lines.extend(words.into_iter().map(str::to_owned)),
            }
        }
        record.domain = (!domain.name.is_empty()).then_some(domain);
        (record, strangers)
    }
}

fn is_id(word: &str) -> bool {
    word.len() == 6 && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl Article {
    /// The record of a page that `build` keeps.
    pub(crate) fn record(&self) -> Option<Record> {
        let stored = self.passages.iter().rfind(|passage| passage.is_build_record())?;
        Some(Record::parse(&stored.raw).0)
    }

    /// For a page that `build` keeps: the name of its domain, or none for the overview.
    pub fn subject(&self) -> Option<Option<String>> {
        Some(self.record()?.domain.map(|domain| domain.name))
    }
}
