//! Which builds include a file, by its name and its `//go:build` line.

use codelore_facts::paths;
use serde::{Deserialize, Serialize};

const SYSTEMS: &[&str] = &[
    "aix",
    "android",
    "darwin",
    "dragonfly",
    "freebsd",
    "hurd",
    "illumos",
    "ios",
    "js",
    "linux",
    "nacl",
    "netbsd",
    "openbsd",
    "plan9",
    "solaris",
    "wasip1",
    "windows",
    "zos",
];
const NOT_UNIX: &[&str] = &["js", "nacl", "plan9", "wasip1", "windows", "zos"];
const ARCHITECTURES: &[&str] = &[
    "386",
    "amd64",
    "amd64p32",
    "arm",
    "armbe",
    "arm64",
    "arm64be",
    "loong64",
    "mips",
    "mipsle",
    "mips64",
    "mips64le",
    "mips64p32",
    "mips64p32le",
    "ppc",
    "ppc64",
    "ppc64le",
    "riscv",
    "riscv64",
    "s390",
    "s390x",
    "sparc",
    "sparc64",
    "wasm",
];

/// A condition with more alternatives, or more words, is taken to hold always.
const MOST_ALTERNATIVES: usize = 32;
const MOST_WORDS: usize = 256;

/// The builds that include a file. With no alternatives listed, all do.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Constraint {
    alternatives: Option<Vec<Alternative>>,
}

/// A build for any of these systems and architectures, with each tag set or not set.
#[derive(Clone, Serialize, Deserialize)]
struct Alternative {
    systems: u32,
    architectures: u32,
    tags: Vec<(String, bool)>,
}

impl Constraint {
    /// `header` is the comments before the package clause.
    pub(super) fn new<'a>(path: &str, header: impl Iterator<Item = &'a str>) -> Constraint {
        let mut conditions = Vec::new();
        for comment in header {
            let Some(text) = comment.strip_prefix("//") else { continue };
            if let Some(expression) = after_word(text, "go:build") {
                conditions = Vec::from_iter(Expression::parse(expression));
                break;
            } else if let Some(options) = after_word(text.trim_start(), "+build") {
                let options: Vec<&str> = options.split_whitespace().collect();
                conditions.extend(Expression::parse(&options.join("||").replace(',', "&&")));
            }
        }
        conditions.truncate(MOST_ALTERNATIVES);
        conditions.extend(name_tags(path).into_iter().map(|tag| tag_condition(tag, true)));
        Constraint { alternatives: conditions.into_iter().reduce(|a, b| both(&a, &b)) }
    }

    pub(super) fn is_unconditional(&self) -> bool {
        self.alternatives.is_none()
    }

    /// Whether no build includes the file, unless the `ignore` tag is set.
    pub(super) fn is_ignored(&self) -> bool {
        let needs_ignore = |it: &Alternative| it.tags.iter().any(|it| it.1 && it.0 == "ignore");
        self.alternatives.as_ref().is_some_and(|all| all.iter().all(needs_ignore))
    }

    /// Whether some build includes both files.
    pub(super) fn overlaps(&self, other: &Constraint) -> bool {
        match (&self.alternatives, &other.alternatives) {
            (Some(ours), Some(theirs)) => ours.iter().any(|a| theirs.iter().any(|b| a.overlaps(b))),
            _ => true,
        }
    }
}

impl Alternative {
    const ALWAYS: Alternative = Alternative {
        systems: (1 << SYSTEMS.len()) - 1,
        architectures: (1 << ARCHITECTURES.len()) - 1,
        tags: Vec::new(),
    };

    fn overlaps(&self, other: &Alternative) -> bool {
        let clash = |ours: &(String, bool), theirs: &(String, bool)| match (ours.1, theirs.1) {
            (true, false) => implies(&ours.0, &theirs.0),
            (false, true) => implies(&theirs.0, &ours.0),
            _ => false,
        };
        self.systems & other.systems != 0
            && self.architectures & other.architectures != 0
            && !self.tags.iter().any(|ours| other.tags.iter().any(|theirs| clash(ours, theirs)))
    }
}

/// A release sets the tags of all earlier ones too.
fn implies(tag: &str, other: &str) -> bool {
    let release = |tag: &str| tag.strip_prefix("go1.")?.parse::<u32>().ok();
    tag == other || release(tag).zip(release(other)).is_some_and(|(tag, other)| tag >= other)
}

fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    text.strip_prefix(word).filter(|rest| rest.starts_with([' ', '\t']))
}

/// The system and architecture in a name such as `poll_linux_arm64_test.go`.
fn name_tags(path: &str) -> Vec<&str> {
    let stem = paths::file_name(path).split('.').next().unwrap_or_default();
    let parts: Vec<&str> = stem.strip_suffix("_test").unwrap_or(stem).split('_').skip(1).collect();
    match parts[..] {
        [.., system, last] if SYSTEMS.contains(&system) && ARCHITECTURES.contains(&last) => {
            vec![system, last]
        }
        [.., last] if SYSTEMS.contains(&last) || ARCHITECTURES.contains(&last) => vec![last],
        _ => Vec::new(),
    }
}

fn tag_condition(tag: &str, is_set: bool) -> Vec<Alternative> {
    let mask = |names: &[&str], matches: &dyn Fn(&str) -> bool| -> u32 {
        (0..).zip(names).filter(|(_, name)| matches(name) == is_set).map(|(bit, _)| 1 << bit).sum()
    };
    let mut alternative = Alternative::ALWAYS;
    if tag == "unix" {
        alternative.systems = mask(SYSTEMS, &|system| !NOT_UNIX.contains(&system));
    } else if SYSTEMS.contains(&tag) {
        let heirs = [("linux", "android"), ("darwin", "ios"), ("solaris", "illumos")];
        alternative.systems = mask(SYSTEMS, &|it| it == tag || heirs.contains(&(tag, it)));
    } else if ARCHITECTURES.contains(&tag) {
        alternative.architectures = mask(ARCHITECTURES, &|architecture| architecture == tag);
    } else {
        alternative.tags.push((tag.to_owned(), is_set));
    }
    vec![alternative]
}

fn both(left: &[Alternative], right: &[Alternative]) -> Vec<Alternative> {
    let pairs = left.iter().flat_map(|a| right.iter().map(move |b| (a, b)));
    either(pairs.filter(|(a, b)| a.overlaps(b)).map(|(a, b)| Alternative {
        systems: a.systems & b.systems,
        architectures: a.architectures & b.architectures,
        tags: a.tags.iter().chain(&b.tags).take(MOST_ALTERNATIVES).cloned().collect(),
    }))
}

fn either(alternatives: impl Iterator<Item = Alternative>) -> Vec<Alternative> {
    let mut merged: Vec<Alternative> = Vec::new();
    for next in alternatives {
        let differs_in_one_way = |it: &&mut Alternative| {
            it.tags == next.tags
                && (it.systems == next.systems || it.architectures == next.architectures)
        };
        if let Some(similar) = merged.iter_mut().find(differs_in_one_way) {
            similar.systems |= next.systems;
            similar.architectures |= next.architectures;
        } else if merged.len() < MOST_ALTERNATIVES {
            merged.push(next);
        } else {
            return vec![Alternative::ALWAYS];
        }
    }
    merged
}

/// Reads `linux && !(arm || purego)`, pushing each negation down to the tags.
struct Expression<'a> {
    rest: &'a str,
    words_left: usize,
}

impl Expression<'_> {
    fn parse(text: &str) -> Option<Vec<Alternative>> {
        let mut expression = Expression { rest: text, words_left: MOST_WORDS };
        expression.chain("||", true).filter(|_| expression.rest.trim().is_empty())
    }

    fn chain(&mut self, operator: &str, holds: bool) -> Option<Vec<Alternative>> {
        let is_or = operator == "||";
        let part = |it: &mut Self| if is_or { it.chain("&&", holds) } else { it.operand(holds) };
        let mut result = part(self)?;
        while self.eat(operator) {
            let next = part(self)?;
            result = if is_or == holds {
                either(result.into_iter().chain(next))
            } else {
                both(&result, &next)
            };
        }
        Some(result)
    }

    fn operand(&mut self, holds: bool) -> Option<Vec<Alternative>> {
        self.words_left = self.words_left.checked_sub(1)?;
        if self.eat("!") {
            return self.operand(!holds);
        }
        if self.eat("(") {
            return self.chain("||", holds).filter(|_| self.eat(")"));
        }
        let text = self.rest.trim_start();
        self.rest = text.trim_start_matches(|it: char| it.is_alphanumeric() || "_.".contains(it));
        let tag = &text[..text.len() - self.rest.len()];
        (!tag.is_empty()).then(|| tag_condition(tag, holds))
    }

    fn eat(&mut self, word: &str) -> bool {
        self.rest.trim_start().strip_prefix(word).map(|rest| self.rest = rest).is_some()
    }
}
