//! Members that a type lacks, and bases that it does not have.

use codelore_lang::{Kind, Relation, SymbolId};

use super::sentence::{Sentence, path_of};
use super::{Proof, identifiers, mentions};

/// A type and all of ours that it inherits from, the nearest first.
pub(super) struct Lineage {
    pub(super) types: Vec<SymbolId>,
    /// The `impl` blocks of those.
    blocks: Vec<SymbolId>,
    /// Whether it may have members that none of these declares.
    is_open: bool,
}

/// The bases that bring no member of note.
const EMPTY_BASES: &str =
    "object Object Generic ABC Protocol Serializable Cloneable Send Sync Sized";
/// Through these, a type answers to any name.
const CATCH_ALLS: &str = "__getattr__ __getattribute__ setattr metaclass Deref Proxy";
/// What a language or a derive gives to nearly every type.
const GIVEN_MEMBERS: &str = "clone default fmt from into eq cmp hash to_string toString equals hashCode \
    constructor prototype name length values valueOf builder parse serialize deserialize";

impl Proof<'_> {
    /// A type and all of ours that it inherits from, the nearest first.
    pub fn ancestry(&self, class: SymbolId) -> Vec<SymbolId> {
        self.lineage(class).types
    }

    pub fn types_named(&self, name: &str) -> Vec<SymbolId> {
        self.named(name).into_iter().filter(|&it| self.kind(it).is_type()).collect()
    }

    pub(super) fn lineage(&self, class: SymbolId) -> Lineage {
        let (code, repo) = (self.exhibit.code, self.exhibit.code.repo);
        let mut lineage = Lineage { types: vec![class], blocks: Vec::new(), is_open: false };
        let mut next = 0;
        while let Some(&own) = lineage.types.get(next) {
            let is_its_block = |it: &SymbolId| {
                self.kind(*it) == Kind::Implementation && repo.owner(*it) == Some(own)
            };
            let blocks: Vec<SymbolId> =
                code.named(repo.name(own)).iter().copied().filter(is_its_block).collect();
            for &part in blocks.iter().chain([&own]) {
                let facts = repo.facts(part.file);
                let inherited = repo.uses(part.file).uses.iter().filter(|it| {
                    it.from == Some(part.definition)
                        && matches!(it.relation, Relation::Extends | Relation::Implements)
                });
                let bases: Vec<SymbolId> = inherited.map(|it| it.to).collect();
                let is_known = |name: &str| {
                    EMPTY_BASES.split(' ').any(|it| it == name)
                        || bases.iter().any(|&it| repo.name(it) == name)
                };
                let mut written = facts.list(repo.definition(part).bases).iter();
                let source = self.exhibit.source(part);
                lineage.is_open |= !written.all(|&it| facts.last_name(it).is_some_and(is_known))
                    || matches!(self.kind(part), Kind::Alias | Kind::Type)
                    || CATCH_ALLS.split(' ').any(|it| mentions(source, it));
                for base in bases {
                    lineage.types.extend((!lineage.types.contains(&base)).then_some(base));
                }
            }
            lineage.blocks.extend(blocks);
            next += 1;
        }
        lineage
    }

    /// For `` `Cart.total` `` and for "`Cart` has a `total` field".
    pub(super) fn check_member(
        &self,
        sentence: &Sentence<'_>,
        at: usize,
        span: &str,
    ) -> Result<(), String> {
        let owned = || {
            let member =
                sentence.skip(sentence.after(at + 1, &["has", "declares", "defines"])?, "a an the");
            let is_member =
                sentence.is(member + 1, "field column attribute method property member");
            sentence.code(member).filter(|_| is_member && sentence.is_subject(at))
        };
        let (owner, member) = match path_of(span).as_deref() {
            Some(&[owner]) if let Some(member) = owned() => (owner, member.trim_end_matches("()")),
            Some(&[.., owner, member]) if !self.exhibit.text.contains(span) => (owner, member),
            _ => return Ok(()),
        };
        let types = self.types_named(owner);
        // A variable or a module may have the name too.
        let is_only_a_type = self.named(owner).iter().all(|&it| {
            self.kind(it).is_type()
                || matches!(self.kind(it), Kind::Implementation | Kind::Constructor)
        });
        let lacks_it = !types.is_empty()
            && is_only_a_type
            && !member.starts_with("__")
            && !GIVEN_MEMBERS.split_whitespace().any(|it| it == member)
            && types.iter().all(|&it| self.lacks(it, member));
        if lacks_it { Err(format!("`{owner}` has no `{member}`")) } else { Ok(()) }
    }

    fn lacks(&self, class: SymbolId, member: &str) -> bool {
        let (code, Lineage { types, blocks, is_open }) = (self.exhibit.code, self.lineage(class));
        let is_its = |&it: &SymbolId| code.repo.owner(it).is_some_and(|it| types.contains(&it));
        let is_assigned = |&part: &SymbolId| {
            let customs = code.repo.source(part.file).map(|it| it.language.customs());
            let mut prefixes = customs.into_iter().flat_map(|it| it.own_field_prefixes);
            prefixes.any(|it| mentions(self.exhibit.source(part), &format!("{it}{member}")))
        };
        // A decorator or an annotation may add accessors, and a trait may be implemented for all.
        let may_be_added = || match code.named(member) {
            [] => types.iter().any(|&it| !code.repo.definition(it).decorators.is_empty()),
            all => all
                .iter()
                .filter_map(|&it| code.repo.owner(it))
                .any(|it| self.kind(it) == Kind::Trait),
        };
        !is_open
            && !code.named(member).iter().any(is_its)
            && !types.iter().chain(&blocks).any(is_assigned)
            && !may_be_added()
    }

    pub(super) fn check_bases(&self, sentence: &Sentence<'_>) -> Result<(), String> {
        const INHERITS: [&str; 8] = [
            "extends",
            "subclasses",
            "inherits from",
            "derives from",
            "is derived from",
            "is a subclass of",
            "is a subtype of",
            "is a child class of",
        ];
        for (at, span) in sentence.spans().filter(|&(at, _)| sentence.is_subject(at)) {
            let heirs = self.types_named(span);
            // Elsewhere, to have the methods is to implement.
            let is_nominal = |&it: &SymbolId| {
                let language = self.exhibit.code.repo.source(it.file).map(|it| it.language);
                language.is_some_and(|it| matches!(it.name(), "java" | "php" | "rust"))
            };
            let implements =
                sentence.after(at + 1, &["implements"]).filter(|_| heirs.iter().all(is_nominal));
            let Some(object) = sentence.after(at + 1, &INHERITS).or(implements) else { continue };
            for base in sentence.list(object) {
                let Some(&name) = path_of(base).as_deref().and_then(<[_]>::last) else { continue };
                let (is_ours, is_type) =
                    (!self.types_named(name).is_empty(), name.starts_with(char::is_uppercase));
                let lacks_it = |&heir: &SymbolId| {
                    let Lineage { types, blocks, is_open } = self.lineage(heir);
                    let names_it = |&it: &SymbolId| {
                        let start =
                            self.exhibit.source(it).split(self.head(it)).next().unwrap_or_default();
                        let derives = start.lines().filter(|it| it.trim_start().starts_with("#["));
                        derives.chain([self.head(it)]).flat_map(identifiers).any(|it| it == name)
                    };
                    (!is_open || is_ours && implements.is_none())
                        && !types.iter().chain(&blocks).any(names_it)
                };
                if is_type
                    && (is_ours || implements.is_none())
                    && !heirs.is_empty()
                    && heirs.iter().all(lacks_it)
                {
                    return Err(format!("`{span}` does not inherit from `{base}`"));
                }
            }
        }
        Ok(())
    }
}
