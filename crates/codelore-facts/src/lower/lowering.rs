//! Turns drafts into terms, once every binding of the file is known.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::scopes::{Place, Reach};
use super::{Draft, DraftList, Drafts, Entry, Mention, Typing};
use crate::builder::FactsBuilder;
use crate::facts::{DefinitionIndex, Export, Name, Span};
use crate::term::{Mapper, Reference, ReferenceKind, Scope, Space, Term, TermIndex, TermList};
use crate::term_table::{Bodies, Lazy, TermTable};

/// A value that takes more steps than this to trace is unknown.
const MOST_DEPTH: u32 = 1024;
/// So is one that may be any of more things than this.
const MOST_ALTERNATIVES: usize = 32;

type Terms = SmallVec<[TermIndex; 8]>;

struct Lowering<'a, 'drafts, 'source> {
    drafts: &'drafts Drafts<'a>,
    facts: &'drafts mut FactsBuilder<'source>,
    /// By draft.
    lowered: Vec<Option<TermIndex>>,
    /// By draft: whether it reads a local variable.
    is_local: Vec<bool>,
    table: TermTable,
    terms: FxHashMap<Term, TermIndex>,
    lists: FxHashMap<Terms, TermList>,
    texts: FxHashMap<&'a str, Span>,
    depth: u32,
}

impl Drafts<'_> {
    /// Writes all that was noted into the facts: first what other files can see, then the bodies.
    pub fn finish(mut self, facts: &mut FactsBuilder<'_>) {
        for (slot, value) in self.scopes.settle_assignments() {
            self.fill(slot, value);
        }
        let mut table = TermTable::default();
        table.terms.reserve(self.entries.len());
        table.listed.reserve(self.listed.len());
        table.terms.extend([Term::Unknown, Term::External, Term::Nothing]);
        let mut lowering = Lowering {
            drafts: &self,
            facts,
            lowered: vec![None; self.entries.len()],
            is_local: vec![false; self.entries.len()],
            table,
            terms: FxHashMap::with_capacity_and_hasher(self.entries.len() / 2, Default::default()),
            lists: FxHashMap::with_capacity_and_hasher(self.listed.len() / 4, Default::default()),
            texts: FxHashMap::default(),
            depth: 0,
        };
        let definitions = (0..).map(DefinitionIndex).zip(&self.typings);
        let (local, seen): (Vec<_>, Vec<_>) =
            definitions.partition(|it| lowering.facts.facts().is_local(it.0));
        seen.into_iter().for_each(|(index, typing)| lowering.typing(index, typing));
        let exports = self.exports.iter();
        let exports = exports
            .map(|&(name, it)| Export { name: lowering.name(name), term: lowering.term(it) })
            .collect();
        let kept = self.kept.iter().map(|&draft| lowering.term(draft)).collect();
        let TermTable { terms, listed, texts } = &lowering.table;
        let ends = (terms.len(), listed.len(), texts.len());

        local.into_iter().for_each(|(index, typing)| lowering.typing(index, typing));
        // Most reads are parts of these, and are then looked up only once.
        for mention in
            self.mentions.iter().filter(|mention| self.name_read(mention.draft).is_none())
        {
            lowering.term(mention.draft);
        }
        let mut seen = FxHashSet::with_capacity_and_hasher(self.mentions.len(), Default::default());
        let (mut references, mut placed) = (Vec::with_capacity(self.mentions.len()), Vec::new());
        for mention in &self.mentions {
            let Some(reference) = lowering.reference(mention) else { continue };
            references.push(reference);
            if lowering.facts.script.is_wanted() {
                placed.push((mention.offset, mention.kind, reference.term));
            }
        }
        if lowering.facts.script.is_wanted() {
            let pointed_at = self.pointed_at.iter().filter_map(|&(offset, draft)| {
                Some((offset, ReferenceKind::Mention, lowering.lowered[draft.0 as usize]?))
            });
            lowering.facts.script.set_terms(pointed_at.chain(placed).collect());
        }
        references.retain(|it| {
            seen.insert((
                it.from,
                it.term,
                it.kind,
                if it.kind == ReferenceKind::Call { it.line } else { 0 },
            ))
        });
        let mut interface = lowering.table;
        let table = TermTable {
            terms: interface.terms.split_off(ends.0),
            listed: interface.listed.split_off(ends.1),
            texts: interface.texts.split_off(ends.2),
        };
        interface.terms.shrink_to_fit();
        interface.listed.shrink_to_fit();
        interface.texts.shrink_to_fit();
        let facts = facts.facts_mut();
        (facts.exports, facts.kept) = (exports, kept);
        (facts.interface, facts.bodies) =
            (Lazy::new(interface), Lazy::new(Bodies { table, references }));
    }
}

impl<'a> Lowering<'a, '_, '_> {
    fn typing(&mut self, index: DefinitionIndex, typing: &Typing) {
        let terms = [typing.owner, typing.yields].map(|draft| self.term(draft));
        let lists =
            [typing.bases, typing.type_parameters, typing.decorators].map(|list| self.list(list));
        let definition = self.facts.definition_mut(index);
        [definition.owner, definition.yields] = terms;
        [definition.bases, definition.type_parameters, definition.decorators] = lists;
    }

    fn reference(&mut self, &Mention { from, draft, kind, offset }: &Mention) -> Option<Reference> {
        let is_call = kind == ReferenceKind::Call;
        let term = match self.drafts.entries[draft.0 as usize] {
            Entry::Read { .. } if !is_call && self.is_local[draft.0 as usize] => return None,
            Entry::Read { name, space, place } if !is_call => {
                match self.drafts.scopes.reach(name, space, place) {
                    Some(reach) if is_named(&reach) => self.any_of(draft, &reach, space, false),
                    Some(_) => return None,
                    None => self.term(draft),
                }
            }
            _ => self.term(draft),
        };
        let line = self.facts.line_of(offset);
        (term > TermIndex::NOTHING).then_some(Reference { from, term, kind, line })
    }

    fn read(&mut self, draft: Draft, name: &'a str, space: Space, place: Place) -> TermIndex {
        let reach = self.drafts.scopes.reach(name, space, place);
        self.is_local[draft.0 as usize] = reach.as_ref().is_some_and(|reach| !is_named(reach));
        match reach {
            Some(Reach { known: Some(known), .. }) => self.term(known),
            Some(reach) => self.any_of(draft, &reach, space, true),
            None => {
                let name = self.name(name);
                self.intern(Term::Name { name, space, scope: Scope::FILE })
            }
        }
    }

    /// An imported name can be both a type and a value, and the read tells which.
    fn any_of(
        &mut self,
        read: Draft,
        reach: &Reach,
        space: Space,
        is_its_value: bool,
    ) -> TermIndex {
        let values: SmallVec<[Draft; 2]> =
            reach.bindings.iter().map(|binding| binding.value).collect();
        self.union_of(is_its_value.then_some(read), &values, |lowering, term| {
            match lowering.at(term) {
                Term::Import { import, space: Space::Any } => {
                    lowering.intern(Term::Import { import, space })
                }
                _ => term,
            }
        })
    }

    /// A value that is made from itself, as in a loop, meets `whole` as what it is so far.
    fn union_of(
        &mut self,
        whole: Option<Draft>,
        parts: &[Draft],
        adapt: impl Fn(&mut Self, TermIndex) -> TermIndex,
    ) -> TermIndex {
        if parts.len() > 4 * MOST_ALTERNATIVES {
            return TermIndex::UNKNOWN;
        }
        let (mut terms, mut union) = (Terms::new(), TermIndex::UNKNOWN);
        for &part in parts {
            let term = self.term(part);
            let term = adapt(self, term);
            if !terms.contains(&term) {
                terms.push(term);
                union = self.union(&terms);
                whole.into_iter().for_each(|whole| self.lowered[whole.0 as usize] = Some(union));
            }
        }
        union
    }

    fn union(&mut self, terms: &[TermIndex]) -> TermIndex {
        match &terms.iter().copied().filter(|&term| term != TermIndex::NOTHING).collect::<Terms>()[..]
        {
            [] => TermIndex::NOTHING,
            [only] => *only,
            parts if parts.len() > MOST_ALTERNATIVES => TermIndex::UNKNOWN,
            parts => {
                let parts = self.intern_list(parts.into());
                self.intern(Term::Union(parts))
            }
        }
    }

    /// Drops what no other file can make known. A method call on such a value stays, to be counted.
    fn simplified(&mut self, term: Term) -> TermIndex {
        use Term::*;
        let is_hopeless = |index: TermIndex| {
            let callee = match self.at(index) {
                Call { callee, .. } | Construct { callee, .. } => self.at(callee),
                term => term,
            };
            matches!(callee, Unknown | Nothing | Member { of: TermIndex::UNKNOWN, .. })
        };
        match term {
            Unknown => TermIndex::UNKNOWN,
            External | Instance(TermIndex::EXTERNAL) | Member { of: TermIndex::EXTERNAL, .. } => {
                TermIndex::EXTERNAL
            }
            Nothing | Instance(TermIndex::NOTHING) => TermIndex::NOTHING,
            Construct { callee: TermIndex::EXTERNAL, .. } => TermIndex::EXTERNAL,
            Call { callee, .. } | Construct { callee, .. } if callee <= TermIndex::NOTHING => {
                TermIndex::UNKNOWN
            }
            Member { of, name, space } if is_hopeless(of) => {
                self.intern(Member { of: TermIndex::UNKNOWN, name, space })
            }
            Instance(of)
            | ClassOf(of)
            | Super(of)
            | Specialized { of, .. }
            | Position { of, .. }
            | Only { of, .. }
            | ParameterOf { function: of, .. }
            | Expected { call: of, .. }
            | When { condition: of, .. }
                if is_hopeless(of) =>
            {
                TermIndex::UNKNOWN
            }
            Otherwise(first, second) if is_hopeless(first) && second != TermIndex::UNKNOWN => {
                second
            }
            Otherwise(first, TermIndex::UNKNOWN) => first,
            _ => self.intern(term),
        }
    }

    fn at(&self, index: TermIndex) -> Term {
        self.table.terms[index.0 as usize]
    }

    fn intern(&mut self, term: Term) -> TermIndex {
        *self.terms.entry(term).or_insert_with(|| {
            self.table.terms.push(term);
            TermIndex(self.table.terms.len() as u32 - 1)
        })
    }

    fn intern_list(&mut self, terms: Terms) -> TermList {
        *self.lists.entry(terms).or_insert_with_key(|terms| {
            let list =
                TermList { start: self.table.listed.len() as u32, length: terms.len() as u32 };
            self.table.listed.extend_from_slice(terms);
            list
        })
    }
}

impl<'a> Mapper<Draft, DraftList, &'a str, &'a str> for Lowering<'a, '_, '_> {
    type Term = TermIndex;
    type List = TermList;
    type Name = Name;
    type Text = Span;

    fn term(&mut self, draft: Draft) -> TermIndex {
        let (drafts, index) = (self.drafts, draft.0 as usize);
        if let Some(term) = self.lowered[index] {
            return term;
        } else if self.depth == MOST_DEPTH {
            return TermIndex::UNKNOWN;
        }
        self.depth += 1;
        // Only a read or a slot can lead back to itself.
        if !matches!(drafts.entries[index], Entry::Node(_)) {
            self.lowered[index] = Some(TermIndex::UNKNOWN);
        }
        let term = crate::with_stack(|| match drafts.entries[index] {
            Entry::Read { name, space, place } => self.read(draft, name, space, place),
            Entry::Slot(slot) => match &drafts.slots[slot as usize] {
                super::Slot { declared: Some(declared), .. } => self.term(*declared),
                slot => self.union_of(Some(draft), &slot.values, |_, term| term),
            },
            Entry::Node(Term::Union(parts)) => {
                self.union_of(None, drafts.items(parts), |_, term| term)
            }
            Entry::Node(node) => {
                let term = node.map(self);
                self.simplified(term)
            }
        });
        self.depth -= 1;
        self.lowered[index] = Some(term);
        term
    }

    fn list(&mut self, list: DraftList) -> TermList {
        if list.length == 0 {
            return TermList::default();
        }
        let terms = self.drafts.items(list).iter().map(|&draft| self.term(draft)).collect();
        self.intern_list(terms)
    }

    fn name(&mut self, name: &'a str) -> Name {
        self.facts.name(name)
    }

    fn text(&mut self, text: &'a str) -> Span {
        *self.texts.entry(text).or_insert_with(|| {
            let start = self.table.texts.len() as u32;
            self.table.texts.push_str(text);
            Span::new(start, self.table.texts.len() as u32)
        })
    }
}

/// Whether the name has a meaning outside of the running function.
fn is_named(reach: &Reach) -> bool {
    reach.bindings.iter().any(|binding| binding.is_item)
        && reach.bindings.iter().all(|binding| binding.is_item || binding.value == Draft::NOTHING)
}
