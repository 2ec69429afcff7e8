//! What other files can see of a file, in a form that no edit to a body changes.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use crate::facts::{DefinitionIndex, Facts, ImportIndex, Name, Span, Takes};
use crate::term::{Mapper, Term, TermIndex, TermList};

/// Names a definition within its file for as long as it keeps its name, wherever it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StableId(u64);

impl Facts {
    pub fn stable_id(&self, index: DefinitionIndex) -> StableId {
        StableId(xxh3_64(self.local_id(index).as_bytes()))
    }

    /// Whether a definition lies inside a function, so that no other file can name it.
    pub fn is_local(&self, index: DefinitionIndex) -> bool {
        self.ancestry(index).skip(1).any(|outer| !self.definition(outer).kind.has_members())
    }

    /// While this stays the same, every other file binds its names to the same [`StableId`]s. A
    /// result that is inferred from a body is a part of it. So are a language's own details as they
    /// are encoded, which may make it change without need.
    pub fn interface_digest(&self) -> u64 {
        let mut digest = Digest { facts: self, terms: FxHashMap::default(), shown: Vec::new() };
        digest.shown.extend(self.indexed_definitions().map(|(index, _)| !self.is_local(index)));
        let exports =
            self.exports.iter().map(|export| (self.name(export.name), digest.term(export.term)));
        let exports = exports.collect::<Vec<_>>();
        let kept: Vec<u64> = self.kept.iter().map(|&term| digest.term(term)).collect();
        let imports = self.indexed_imports().filter(|(_, import)| !import.is_lazy);
        let imports: Vec<u64> = imports.map(|(index, _)| digest.import(index)).collect();
        // A class inside a function is seen once a result leads to it, and its members with it.
        let mut definitions: Vec<Option<u64>> = vec![None; self.definitions.len()];
        let mut count = usize::MAX;
        while std::mem::replace(&mut count, definitions.iter().flatten().count()) != count {
            for (index, definition) in self.indexed_definitions() {
                let is_member = |parent: DefinitionIndex| {
                    digest.shown[parent.0 as usize] && self.definition(parent).kind.has_members()
                };
                let at = index.0 as usize;
                digest.shown[at] |= definition.parent.is_some_and(is_member);
                if digest.shown[at] && definitions[at].is_none() {
                    definitions[at] = Some(digest.definition(index));
                }
            }
        }
        let definitions: Vec<u64> = definitions.into_iter().flatten().collect();
        hash((
            self.package.map(|name| self.name(name)),
            exports,
            kept,
            imports,
            definitions,
            &self.details,
        ))
    }
}

/// Hashes terms by what they say, and not by their numbers.
struct Digest<'a> {
    facts: &'a Facts,
    terms: FxHashMap<TermIndex, u64>,
    /// By definition: whether the interface has it.
    shown: Vec<bool>,
}

impl Digest<'_> {
    fn definition(&mut self, index: DefinitionIndex) -> u64 {
        let it = self.facts.definition(index);
        let terms = [it.owner, it.yields].map(|term| self.term(term));
        let lists = [it.bases, it.type_parameters, it.decorators].map(|list| self.list(list));
        let flags = (it.visibility as u8, it.is_test, it.is_overload, it.arity);
        hash((self.facts.stable_id(index), it.kind, flags, terms, lists))
    }

    fn import(&self, index: ImportIndex) -> u64 {
        let (facts, import) = (self.facts, self.facts.import(index));
        let taken = if let Takes::Name(name) = import.takes { facts.name(name) } else { "" };
        let names =
            (facts.name(import.specifier), taken, import.local.map(|name| facts.name(name)));
        hash((names, std::mem::discriminant(&import.takes), import.scope))
    }

    fn named(&mut self, index: DefinitionIndex) -> StableId {
        self.shown[index.0 as usize] = true;
        self.facts.stable_id(index)
    }
}

impl Mapper<TermIndex, TermList, Name, Span> for Digest<'_> {
    type Term = u64;
    type List = u64;
    type Name = u64;
    type Text = u64;

    fn term(&mut self, index: TermIndex) -> u64 {
        if let Some(&known) = self.terms.get(&index) {
            return known;
        }
        let value = crate::with_stack(|| match self.facts.term(index) {
            Term::Definition(definition) => hash(self.named(definition)),
            Term::SelfType(class) => hash((self.named(class), u8::MAX)),
            Term::TypeParameter { owner, position } => hash((self.named(owner), position)),
            Term::Import { import, space } => hash((self.import(import), space)),
            term => hash(term.map(self)),
        });
        self.terms.insert(index, value);
        value
    }

    fn list(&mut self, list: TermList) -> u64 {
        hash(self.facts.list(list).iter().map(|&term| self.term(term)).collect::<Vec<_>>())
    }

    fn name(&mut self, name: Name) -> u64 {
        hash(self.facts.name(name))
    }

    fn text(&mut self, text: Span) -> u64 {
        hash(self.facts.literal(text))
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}
