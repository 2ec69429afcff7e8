//! The symbol graph, backwards.

use std::cell::OnceCell;

use codelore_facts::{FileId, Kind, Relation, SymbolId, Use};
use rustc_hash::FxHashMap;

use crate::codebase::Codebase;

pub(super) struct Users<'a> {
    codebase: Codebase<'a>,
    files: &'a [FileId],
    /// Sorted by what is used.
    all: OnceCell<Vec<(FileId, &'a Use)>>,
    in_blocks: OnceCell<FxHashMap<&'a str, Vec<SymbolId>>>,
}

impl<'a> Users<'a> {
    pub(super) fn new(codebase: Codebase<'a>, files: &'a [FileId]) -> Users<'a> {
        Users { codebase, files, all: OnceCell::new(), in_blocks: OnceCell::new() }
    }

    pub(super) fn of(&self, symbol: SymbolId) -> &[(FileId, &'a Use)] {
        let all = self.all.get_or_init(|| {
            let uses = |&file: &FileId| {
                self.codebase.uses[file.index()].uses.iter().map(move |used| (file, used))
            };
            let mut all: Vec<_> = self.files.iter().flat_map(uses).collect();
            all.sort_by_key(|(_, used)| used.to);
            all
        });
        let from = &all[all.partition_point(|(_, used)| used.to < symbol)..];
        &from[..from.partition_point(|(_, used)| used.to == symbol)]
    }

    /// The types below a type, or the methods that replace a method, at any depth.
    pub(super) fn descendants(&self, symbol: SymbolId) -> Vec<SymbolId> {
        let (mut all, mut next) = (vec![symbol], 0);
        let mut seen: rustc_hash::FxHashSet<SymbolId> = all.iter().copied().collect();
        while let Some(&base) = all.get(next) {
            let heirs = self.of(base).iter().filter(|(_, used)| is_inheritance(used.relation));
            let heirs =
                heirs.filter_map(|&(file, used)| Some(SymbolId { file, definition: used.from? }));
            all.extend(heirs.filter(|&heir| seen.insert(heir)));
            next += 1;
        }
        all.split_off(1)
    }

    /// The methods of one name in all `impl` blocks.
    pub(super) fn methods_in_blocks(&self, name: &str) -> &[SymbolId] {
        let all = self.in_blocks.get_or_init(|| {
            let mut all: FxHashMap<&str, Vec<SymbolId>> = FxHashMap::default();
            for &file in self.files {
                let facts = self.codebase.project.facts(file);
                for (definition, method) in facts.indexed_definitions() {
                    if method
                        .parent
                        .is_some_and(|it| facts.definition(it).kind == Kind::Implementation)
                    {
                        all.entry(facts.name(method.name))
                            .or_default()
                            .push(SymbolId { file, definition });
                    }
                }
            }
            all
        });
        all.get(name).map_or(&[], Vec::as_slice)
    }

    /// What a method replaces or fulfils.
    pub(super) fn originals(&self, method: SymbolId) -> impl Iterator<Item = SymbolId> {
        let uses = self.codebase.uses[method.file.index()].uses.iter();
        uses.filter(move |used| {
            used.from == Some(method.definition) && is_inheritance(used.relation)
        })
        .map(|used| used.to)
    }
}

fn is_inheritance(relation: Relation) -> bool {
    matches!(relation, Relation::Extends | Relation::Implements | Relation::Overrides)
}
