//! How groups of files use each other, with the very uses that show it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use codelore_graph::Node;
use codelore_lang::SymbolId;
use codelore_pages::anchor::{Anchor, Basis};
use codelore_pages::escape::escape;
use codelore_pages::markdown;

use super::atlas::Atlas;
use super::draft::{Cited, Draft, Quota};

/// The definitions that one group takes from another, each with the files that use it.
#[derive(Default)]
pub(super) struct Tie {
    users: BTreeMap<SymbolId, Vec<Node>>,
}

impl Tie {
    pub(super) fn strength(&self) -> f64 {
        self.users.values().map(|users| users.len() as f64).sum()
    }
}

impl Atlas<'_> {
    /// Sorts the uses that the project's own files among `users` make into ties, by the key that
    /// `group` gives to the using and the used file.
    pub(super) fn ties<Key: Ord>(
        &self,
        users: impl IntoIterator<Item = Node>,
        group: impl Fn(Node, Node) -> Option<Key>,
    ) -> BTreeMap<Key, Tie> {
        let mut ties: BTreeMap<Key, Tie> = BTreeMap::new();
        for user in users.into_iter().filter(|&user| self.is_own[user as usize]) {
            for symbols in self.usage.used_by(user).chunk_by(|a, b| a.file == b.file) {
                let used =
                    self.repo.node_of(symbols[0].file).filter(|&it| self.is_own[it as usize]);
                if let Some(key) = used.and_then(|used| group(user, used)) {
                    let tie = ties.entry(key).or_default();
                    symbols
                        .iter()
                        .for_each(|&symbol| tie.users.entry(symbol).or_default().push(user));
                }
            }
        }
        ties
    }
}

impl Draft<'_> {
    /// The names that a tie is mostly made of, for the line with this key.
    pub(super) fn tie_names(&self, key: &str, tie: &Tie, quota: Quota) -> Vec<Cited> {
        let atlas = self.atlas;
        let weigh = |(&symbol, users): (&SymbolId, &Vec<Node>)| {
            (symbol, users.len() as f64 * atlas.usage.weight(atlas.repo, symbol).powf(0.3))
        };
        let mark = |&symbol: &SymbolId| {
            let target = atlas.target(symbol);
            format!(",{}#{}@u1", escape(&target.path), escape(&target.symbol.unwrap_or_default()))
        };
        let mut chosen = self.choose_names(key, quota, tie.users.iter().map(weigh), mark);
        let mut seen = Vec::new();
        chosen.retain(|&symbol| {
            let is_new = !seen.contains(&atlas.repo.name(symbol));
            seen.push(atlas.repo.name(symbol));
            is_new
        });
        let cite = |symbol| {
            Cited::new(
                markdown::code(atlas.repo.name(symbol)),
                self.witness(key, symbol, &tie.users[&symbol]),
            )
        };
        chosen.into_iter().map(cite).collect()
    }

    /// One use that proves a tie: the one that the line cites already, while it lasts.
    pub(super) fn tie_anchor(&self, key: &str, tie: &Tie) -> Option<Anchor> {
        let old = self.old_text(key);
        let witness = |(&symbol, users): (&SymbolId, &Vec<Node>)| self.witness(key, symbol, users);
        let may_be_cited = |it: &(&SymbolId, _)| {
            !old.is_empty() && old.contains(&escape(self.atlas.repo.name(*it.0)))
        };
        let cited = tie
            .users
            .iter()
            .filter(may_be_cited)
            .map(witness)
            .find(|it| old.contains(&it.to_string()));
        cited
            .or_else(|| tie.users.iter().min_by_key(|(_, users)| Reverse(users.len())).map(witness))
    }

    fn witness(&self, key: &str, symbol: SymbolId, users: &[Node]) -> Anchor {
        let old = self.old_text(key);
        let anchor = |user: Node| {
            self.atlas.target(symbol).anchor(Basis::UsedBy(self.atlas.path(user).to_owned()))
        };
        let is_cited = old.contains(&escape(self.atlas.repo.name(symbol)));
        let candidates = users.iter().filter(|_| is_cited).map(|&user| anchor(user));
        candidates
            .into_iter()
            .find(|anchor| old.contains(&anchor.to_string()))
            .unwrap_or_else(|| anchor(users[0]))
    }
}
