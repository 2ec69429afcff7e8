//! The headlines and caveats that the terminal, the site and MCP all show.
//!
//! A caveat is a clause in lower case. A front end sets it as a note or a sentence, and may add the
//! next step in its own terms, such as a flag.

mod application;
mod changes;

use std::collections::HashSet;
use std::fmt::{self, Display};

use codelore_pages::markdown::listed;
use serde::Serialize;

pub(crate) use self::changes::hidden_dependencies;
use crate::{
    Answer, ChangeKind, ChangeStatus, Cover, Cycle, CycleKind, EdgeKind, FileRole, HighlightKind,
    Hit, Hits, MapNodeKind, NameFit, Pack, PageKind, PageSummary, Ranking, Relation, SettingKind,
    SettingOrigin, Shown, TaskKind, Touch, UnreadLanguage,
};

macro_rules! display_as_in_json {
    ($($name:ty),*) => {$(
        impl Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.serialize(formatter)
            }
        }
    )*};
}

display_as_in_json!(ChangeStatus, CycleKind, EdgeKind, FileRole, HighlightKind, MapNodeKind);
display_as_in_json!(
    ChangeKind,
    NameFit,
    PageKind,
    Relation,
    SettingKind,
    SettingOrigin,
    Shown,
    TaskKind,
    Touch
);

impl Cover {
    /// Which calls were not followed, if any.
    pub fn caveat(&self) -> Option<String> {
        let names = some_of(&self.unbound_calls, 12);
        (!names.is_empty())
            .then(|| format!("calls on receivers of unknown type were not followed: {names}"))
    }
}

impl Pack {
    /// How much of its budget it uses, and on what.
    pub fn headline(&self) -> String {
        let tokens = format!("{} of {}", number(self.tokens), counted(self.budget, "token"));
        match self.files.iter().filter(|file| file.shown != Shown::Name).count() {
            0 => format!("{tokens}, which leaves room for names only"),
            shown => format!("{tokens}, from {}", counted(shown, "file")),
        }
    }
}

impl Hits {
    /// The remark on a search for `words` that found nothing.
    pub fn why_empty(&self, words: &str) -> Option<String> {
        self.hits.is_empty().then(|| format!("no text has `{words}`"))
    }

    /// How many files the hits are from, if more have the words.
    pub fn caveat(&self) -> Option<String> {
        let paths: HashSet<&str> = self.hits.iter().map(|hit| &*hit.path).collect();
        let all = counted(self.matching_files, "file");
        (1..self.matching_files)
            .contains(&paths.len())
            .then(|| format!("the best {} of {all} with these words", paths.len()))
    }
}

impl Hit {
    /// The notebook's cell, or else the definition, that the line is in.
    pub fn within(&self) -> Option<String> {
        self.cell.map(|cell| format!("cell {cell}")).or_else(|| self.symbol.clone())
    }
}

impl Ranking {
    /// How many of the files it has.
    pub fn headline(&self) -> String {
        format!("{} of {}", number(self.files.len()), counted(self.total, "file"))
    }

    /// That the scores are not exact, if so.
    pub fn caveat(&self) -> Option<String> {
        let sample = counted(self.samples?, "file");
        Some(format!("the scores are estimated, from a sample of {sample}"))
    }
}

impl Cycle {
    /// Its size and its kind.
    pub fn headline(&self) -> String {
        let kind = match self.kind {
            CycleKind::Runtime => "with a loop that runs at load time",
            CycleKind::CrossPackage => "with a loop across packages",
            CycleKind::Lazy => "looping only through lazy imports",
            CycleKind::TypeOnly => "looping only through type imports",
            CycleKind::WithinPackage => "looping within one package",
        };
        format!("{} {kind}", counted(self.files.len(), "file"))
    }
}

impl Answer {
    /// The remark on an answer that is only passages.
    pub const WITHOUT_MODEL: &str = "no model is set, so this is a search for the best passages";

    /// The remark on an answer that has nothing.
    pub fn why_empty(&self) -> Option<&'static str> {
        (self.model.is_none() && self.passages.is_empty())
            .then_some("nothing in the wiki or the code matches; try other words, or add documents with `codelore ingest`")
    }

    /// Why a model's answer needs checking, if it does.
    pub fn caveat(&self) -> Option<String> {
        if !self.unverified.is_empty() {
            let names = listed(&self.unverified);
            return Some(format!("the answer cites what the model was not shown: {names}"));
        }
        (self.model.is_some() && self.citations.is_empty())
            .then(|| "the answer cites no source, so check it before you rely on it".to_owned())
    }
}

impl PageSummary {
    /// Why it may be misread, if so.
    pub fn caveat(&self) -> Option<String> {
        self.defect.as_ref().map(|defect| misread(&self.path, defect))
    }
}

pub(crate) fn misread(path: impl Display, defect: impl Display) -> String {
    format!("{path} may be misread: {defect}")
}

/// The headline of a result that leaves out `unread`, beside so many files that are `read`.
pub fn not_read(unread: &[UnreadLanguage], read: usize) -> Option<String> {
    let count: usize = unread.iter().map(|language| language.files).sum();
    let (some, all) = (number(count), counted(count + read, "code file"));
    (count > 0)
        .then(|| format!("Not read: {some} of {all}, whose definitions and edges are not known"))
}

/// A caveat that starts with a word of ours, as a sentence.
pub fn sentence(caveat: &str) -> String {
    let (first, rest) = caveat.split_at(caveat.ceil_char_boundary(1));
    format!("{}{rest}.", first.to_uppercase())
}

/// `1,234`.
pub fn number(count: usize) -> String {
    let digits = count.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// `1 file` or `1,234 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", number(count), if count == 1 { "" } else { "s" })
}

/// The first few names, and how many more there are.
pub fn some_of(names: &[impl AsRef<str>], most: usize) -> String {
    let shown: Vec<&str> = names.iter().take(most).map(AsRef::as_ref).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} +{}", shown.join(", "), number(more)),
    }
}

/// At most `most` characters of a text, with a space for each run of white space.
pub fn on_one_line(text: &str, most: usize) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.chars().nth(most) {
        Some(_) => line.chars().take(most.saturating_sub(1)).chain(['…']).collect(),
        None => line,
    }
}

/// Whether so few routes, entities, settings or tasks were picked out that each is shown in full.
pub fn is_few(count: usize, are_picked: bool) -> bool {
    are_picked && count <= 5
}

/// How many tokens a text has, as budgets count them.
pub fn tokens(text: &str) -> usize {
    codelore_text::tokens::count(text)
}

/// Whether the words of a search are worth looking up as a definition or a route too.
pub fn could_be_name(words: &str) -> bool {
    !words.is_empty() && !words.contains(' ')
        || codelore_context::application::RouteName::parse(words)
            .is_some_and(|name| name.has_method())
}
