//! The names that strings and templates hold, by which reflection and generated code find things.

use std::cmp::Reverse;

use codelore_index::Repo;
use codelore_lang::{DefinitionIndex, Facts, FileId, Language, Span, paths};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// A name's hash. Two that clash only select a test too many.
pub(super) type Word = u32;

pub(super) fn word(name: &str) -> Word {
    xxh3_64(name.as_bytes()) as Word
}

/// Each list is sorted, and has the definition that the string is in.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Strings {
    /// The parts of dotted names in any text, and all names in markup.
    pub(super) members: Vec<(Option<DefinitionIndex>, Word)>,
    /// What the strings that are nothing but a name, a dotted name or a path end in.
    pub(super) spelled: Vec<(Option<DefinitionIndex>, Word)>,
    /// The starts of names that code completes, as in `"visit_" + kind`.
    pub(super) prefixes: Vec<(Option<DefinitionIndex>, String)>,
}

const LONGEST_NAME: usize = 256;

/// Those of each source file, in the order of [`codelore_index::FileMap::sources`].
pub(super) fn of_sources(repo: &Repo) -> Result<Vec<Strings>, codelore_index::Error> {
    repo.cached_by_source("strings", |file, source| {
        let text = if source.is_bundle() { None } else { repo.text(file)? };
        Ok(Strings::in_code(source.language, repo.facts(file), &text.unwrap_or_default()))
    })
}

/// The names in a template, sorted.
pub(super) fn in_template(repo: &Repo, file: FileId) -> Vec<Word> {
    let is_template = codelore_facts::has_template_extension(repo.path(file));
    let text = is_template.then(|| repo.text(file).ok()?).flatten().unwrap_or_default();
    sorted(names_in(&text).map(word).collect())
}

impl Strings {
    fn in_code(language: Language, facts: &Facts, source: &str) -> Strings {
        let docs = facts.definitions.iter().map(|definition| definition.doc).chain([facts.doc]);
        let unread = docs.flatten().chain(facts.imports.iter().map(|import| import.span));
        let mut unread = Sweep::new(unread.map(|span| (span, ())));
        let mut around = Sweep::new(facts.indexed_definitions().map(|(at, it)| (it.span, at)));
        let mut found = Strings::default();
        for range in language.strings(source) {
            // An annotation in quotes is a reference like any other.
            let is_type = !language.has_braces()
                && source[range.start + 1..].starts_with(char::is_uppercase)
                && is_annotation(&source[..range.start]);
            if unread.at(range.start as u32).is_none() && !is_type {
                let goes_on = source[range.end..].trim_start().starts_with('+');
                found.add(language, around.at(range.start as u32), &source[range], goes_on);
            }
        }
        Strings {
            members: sorted(found.members),
            spelled: sorted(found.spelled),
            prefixes: sorted(found.prefixes),
        }
    }

    fn add(
        &mut self,
        language: Language,
        inside: Option<DefinitionIndex>,
        literal: &str,
        goes_on: bool,
    ) {
        let is_quote = |letter: char| "\"'`".contains(letter);
        let text = literal.trim_start_matches(|letter| !is_quote(letter)).trim_matches(is_quote);
        let (start, rest) = text.split_at(text.find(|it| !is_in_name(it)).unwrap_or(text.len()));
        let has_hole = rest.starts_with('{') || rest.starts_with("${") || rest.starts_with("%s");
        let is_prefix = has_hole || rest.is_empty() && (goes_on || start.ends_with('_'));
        if is_prefix
            && start.contains(char::is_alphabetic)
            && (2..LONGEST_NAME).contains(&start.len())
        {
            self.prefixes.push((inside, start.to_owned()));
        }
        if text.len() <= LONGEST_NAME && !text.contains(char::is_whitespace) {
            self.spelled.extend(named_by(text).map(|name| (inside, word(name))));
            let parts = names_in(text).filter(|_| language.runs_imports());
            self.members.extend(parts.map(|name| (inside, word(name))));
        }
        let marks = if language.runs_imports() { ["{{", "</"] } else { ["{{", "#{"] };
        if marks.iter().any(|mark| text.contains(mark)) {
            self.members.extend(names_in(text).map(|name| (inside, word(name))));
        } else if language.runs_imports() {
            let after_dots =
                text.split('.').skip(1).filter_map(|it| it.split(|it| !is_in_name(it)).next());
            self.members
                .extend(after_dots.filter(|it| !it.is_empty()).map(|it| (inside, word(it))));
        }
    }
}

/// What a dotted name or a path may stand for: its last part, or that before the first one that is
/// computed. A part may be a file with its extension, or a module before `:`.
fn named_by(text: &str) -> impl Iterator<Item = &str> {
    let fixed =
        text.split(['{', '$', '%', '*']).next().unwrap_or_default().trim_end_matches(['/', '.']);
    let (module, file) =
        (fixed.split([':', '#']).next().unwrap_or_default(), paths::file_name(text));
    let last = |text: &str| {
        text.len() - text.rsplit(['/', '\\', '.', ':', '#']).next().unwrap_or_default().len()
    };
    let has_extension = fixed.contains('/') || Language::of(fixed).is_some();
    let stem = has_extension.then(|| paths::stem(fixed));
    [&fixed[last(fixed)..], &module[last(module)..], file]
        .into_iter()
        .chain(stem)
        .filter(|it| !it.is_empty())
}

/// Whether what follows `before` is a type in Python, as after `cart: `, `-> `, `Optional[` or `bound=`.
fn is_annotation(before: &str) -> bool {
    let before = before.trim_end_matches(' ');
    let opens =
        |mark| before.strip_suffix(mark).is_some_and(|rest: &str| rest.ends_with(is_in_name));
    let generic =
        before.strip_suffix('[').and_then(|rest| rest.rsplit(|it| !is_in_name(it)).next());
    opens(':')
        || before.ends_with("->")
        || before.ends_with("bound=")
        || generic.is_some_and(|name| {
            name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
        })
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_in_name(letter)).filter(|name| !name.is_empty())
}

fn sorted<T: Ord>(mut all: Vec<T>) -> Vec<T> {
    all.sort_unstable();
    all.dedup();
    all
}

/// Finds the innermost span around each of some rising offsets.
struct Sweep<T> {
    /// The first last.
    ahead: Vec<(Span, T)>,
    open: Vec<(Span, T)>,
}

impl<T: Copy> Sweep<T> {
    fn new(spans: impl Iterator<Item = (Span, T)>) -> Sweep<T> {
        let mut ahead: Vec<(Span, T)> = spans.collect();
        ahead.sort_by_key(|(span, _)| (Reverse(span.start), span.end));
        Sweep { ahead, open: Vec::new() }
    }

    fn at(&mut self, offset: u32) -> Option<T> {
        while let Some(next) = self.ahead.pop_if(|(span, _)| span.start <= offset) {
            self.open.push(next);
        }
        while self.open.pop_if(|(span, _)| span.end <= offset).is_some() {}
        self.open.last().map(|&(_, value)| value)
    }
}
