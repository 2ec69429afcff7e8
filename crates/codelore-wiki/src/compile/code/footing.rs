//! The code that makes a sentence true, beyond the definitions that it cites.

use std::collections::BTreeSet;

use codelore_context::words::normalized;
use codelore_index::Role;
use codelore_lang::{FileId, Kind, Relation, SymbolId, Visibility};
use codelore_pages::drift::CurrentCode;
use rustc_hash::FxHashSet;

use super::proof::identifiers;

/// Each further anchor makes a line stale more often, and its repair dearer.
const MOST_ADDED: usize = 10;
/// What the cited code calls itself comes on top of those.
const MOST_CALLED: usize = 8;
const MOST_DEPTH: usize = 3;
const LONGEST_SMALL_TYPE: u32 = 40;

struct Finder<'a> {
    code: &'a CurrentCode<'a>,
    text: &'a str,
    words: FxHashSet<String>,
}

/// What the cited code reads and the helpers that it calls, the likeliest to matter first. What it
/// uses itself always counts, and what lies deeper only where the sentence has a word for it.
pub fn footing(code: &CurrentCode<'_>, text: &str, cited: &[SymbolId]) -> Vec<SymbolId> {
    let finder = Finder::new(code, text);
    let mut found: Vec<(SymbolId, usize, f64)> = cited.iter().map(|&it| (it, 0, 1.0)).collect();
    let mut next = 0;
    while let Some(&(user, depth, weight)) = found.get(next).filter(|it| it.1 < MOST_DEPTH) {
        for (used, share) in finder.parts_of(user, depth) {
            if found.iter().all(|it| it.0 != used) {
                found.push((used, depth + 1, weight * share));
            }
        }
        next += 1;
    }
    let mut added = found.split_off(cited.len());
    added.sort_by(|a, b| b.2.total_cmp(&a.2));
    let is_called = |it: &mut (SymbolId, usize, f64)| it.1 == 1 && finder.kind(it.0).is_callable();
    let called = Vec::from_iter(added.extract_if(.., is_called).take(MOST_CALLED));
    let mut all =
        Vec::from_iter(called.into_iter().chain(added.into_iter().take(MOST_ADDED)).map(|it| it.0));
    let mut takers = takers_of_step(code, text, cited);
    takers.retain(|taker| !cited.contains(taker) && !all.contains(taker));
    all.extend(takers);
    all
}

/// A numbered step is taken, and under its conditions, by the code that calls what it cites first.
/// With many callers, there is no telling which is meant.
fn takers_of_step(code: &CurrentCode<'_>, text: &str, cited: &[SymbolId]) -> Vec<SymbolId> {
    const MOST_CALLERS: usize = 2;
    let is_step = text.split_once(". ").is_some_and(|(number, _)| number.parse::<u32>().is_ok());
    let (repo, Some(&step)) = (code.repo, cited.first().filter(|_| is_step)) else {
        return Vec::new();
    };
    let mut callers = BTreeSet::new();
    for (file, _) in repo.sources().filter(|(_, source)| source.role == Role::Main) {
        let calls = repo
            .uses(file)
            .uses
            .iter()
            .filter(|it| it.to == step && it.relation == Relation::Calls);
        callers.extend(calls.filter_map(|it| Some(SymbolId { file, definition: it.from? })));
    }
    callers.retain(|&it| !repo.definition(it).is_test);
    if callers.len() <= MOST_CALLERS { Vec::from_iter(callers) } else { Vec::new() }
}

/// The same for the statements of a file that are in no definition: the values that they read, and the
/// functions that the sentence has words for.
pub(super) fn footing_of_statements(
    code: &CurrentCode<'_>,
    text: &str,
    file: FileId,
) -> Vec<SymbolId> {
    let (finder, uses) = (Finder::new(code, text), code.repo.uses(file));
    let own = uses.uses.iter().chain(&uses.others().reads).filter(|it| it.from.is_none());
    let mut used =
        Vec::from_iter(own.filter(|it| it.relation != Relation::Imports).map(|it| it.to));
    used.retain(|&it| {
        finder.can_matter(it) && (finder.kind(it).is_data() || finder.share_named(it) >= 0.5)
    });
    used.sort_by(|&a, &b| finder.share_named(b).total_cmp(&finder.share_named(a)).then(a.cmp(&b)));
    used.dedup();
    used.truncate(MOST_ADDED);
    used
}

impl<'a> Finder<'a> {
    fn new(code: &'a CurrentCode<'a>, text: &'a str) -> Finder<'a> {
        Finder { code, text, words: normalized(text).filter(|it| it.len() > 2).collect() }
    }

    /// Each with how much of its user's weight it gets.
    fn parts_of(&self, user: SymbolId, depth: usize) -> Vec<(SymbolId, f64)> {
        let (repo, definition) = (self.code.repo, self.code.repo.definition(user));
        if definition.kind.is_type() {
            let is_small = definition.lines[1] - definition.lines[0] <= LONGEST_SMALL_TYPE;
            let members = repo
                .symbols_of(user.file)
                .map(|it| it.0)
                .filter(|&it| repo.owner(it) == Some(user));
            let weigh = |member| {
                let (share, is_start) =
                    (self.share_named(member), self.kind(member) == Kind::Constructor);
                let matters = share >= 0.5 || is_start && depth <= 1 || is_small && depth == 0;
                (matters && self.can_matter(member)).then_some((member, 0.5 + share / 2.0))
            };
            return members.filter_map(weigh).collect();
        }
        let facts = repo.facts(user.file);
        let reads = repo.uses(user.file).others().reads.iter().filter(|it| {
            it.from.is_some_and(|from| facts.ancestry(from).any(|it| it == user.definition))
        });
        let is_inner = |it: SymbolId| {
            it.file == user.file && facts.ancestry(it.definition).any(|it| it == user.definition)
        };
        let used = self.code.used_in(user).chain(reads.map(|it| it.to));
        let weigh = |used: SymbolId| {
            let (share, kind) = (self.share_named(used), self.kind(used));
            let is_close =
                used.file == user.file || repo.definition(used).visibility == Visibility::Private;
            let usual = match kind {
                _ if kind.is_type() => 0.0,
                Kind::Field | Kind::Property if depth <= 1 => 0.5,
                _ if kind.is_data() && depth <= 1 => 0.8,
                _ if depth == 0 => {
                    if is_close {
                        0.55
                    } else {
                        0.45
                    }
                }
                // Another name for a function is what it stands for.
                _ if matches!(definition.kind, Kind::Constant | Kind::Variable) => 0.5,
                _ => 0.0,
            };
            let weight = if share >= 0.5 { 0.5 + share / 2.0 } else { usual };
            (weight > 0.0 && !is_inner(used) && (kind.is_type() || self.can_matter(used)))
                .then_some((used, weight))
        };
        used.filter(|it| {
            repo.role(it.file) == repo.role(user.file) || repo.role(it.file) == Some(Role::Main)
        })
        .filter_map(weigh)
        .collect()
    }

    /// A declaration with no body says nothing of what happens.
    fn can_matter(&self, symbol: SymbolId) -> bool {
        let definition = self.code.repo.definition(symbol);
        definition.kind.is_data()
            || definition.kind.is_callable() && definition.body.is_some()
            || definition.kind == Kind::Macro
    }

    /// How much of its name the sentence has, from 0 to 1.
    fn share_named(&self, symbol: SymbolId) -> f64 {
        let name = self.code.repo.name(symbol);
        let words: Vec<String> = normalized(name).filter(|it| it.len() > 2).collect();
        match identifiers(self.text).any(|it| it == name) {
            true => 1.0,
            false => {
                0.9 * words.iter().filter(|&it| self.words.contains(it)).count() as f64
                    / (words.len() as f64).max(1.0)
                    + 0.05
            }
        }
    }

    fn kind(&self, symbol: SymbolId) -> Kind {
        self.code.repo.definition(symbol).kind
    }
}
