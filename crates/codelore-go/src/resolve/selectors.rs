//! `value.name`: the field or method at the shallowest depth of embedding.

use codelore_facts::{Binder, FileId, Found, Kind, Space, SymbolId, Term, Types, Value};
use smallvec::{SmallVec, smallvec};

use super::GoResolver;
use crate::is_exported;

/// The most embedded types that one selector is looked for in.
pub(super) const MOST_EMBEDDED: usize = 256;

impl GoResolver<'_> {
    pub(super) fn select(
        &self,
        binder: &Binder<'_>,
        file: FileId,
        owner: SymbolId,
        name: &str,
        space: Space,
    ) -> Found {
        let hierarchy = binder.hierarchy();
        let declared = |class| self.declared_member(binder, file, class, name, space);
        let mut queue: SmallVec<[SymbolId; 8]> = smallvec![owner];
        let mut level = 0..1;
        // What it is made of that is from outside, or has no name.
        let mut others = Found::default();
        while !level.is_empty() {
            let mut found: Found =
                queue[level.clone()].iter().flat_map(|&class| declared(class).values).collect();
            if !found.is_unknown() {
                return found;
            }
            for position in level.clone() {
                let class = queue[position];
                for underlying in
                    self.underlying(binder, Value::Instance(class, Types::NONE)).values
                {
                    let Value::Instance(underlying, _) = underlying else {
                        others.extend([underlying]);
                        continue;
                    };
                    // `type A B` has the fields of B, but not the methods declared on B.
                    if underlying != class {
                        let members = declared(underlying);
                        found.extend(
                            members
                                .symbols()
                                .filter(|&member| !self.has_receiver(member))
                                .map(Value::Symbol),
                        );
                    }
                    let bases = hierarchy.bases(underlying);
                    if bases.len() < self.project.definition(underlying).bases.len() {
                        let embedded = self.embedded(binder, underlying);
                        others.extend(embedded.filter(|base| !matches!(base, Value::Instance(..))));
                    }
                    for base in bases.iter().take(MOST_EMBEDDED) {
                        if queue.len() < MOST_EMBEDDED && !queue.contains(base) {
                            queue.push(*base);
                        }
                    }
                }
            }
            if !found.is_unknown() {
                return found;
            }
            level = level.end..queue.len();
        }
        binder.bounded(|| others.and_then(|other| binder.member(file, other, name, space)))
    }

    /// A value of each type that a struct or an interface embeds. An alias of one with no name
    /// stays as it is, since the members are its children.
    pub(super) fn embedded(
        &self,
        binder: &Binder<'_>,
        class: SymbolId,
    ) -> impl Iterator<Item = Value> {
        let facts = self.project.facts(class.file);
        let names_record = |alias: SymbolId| {
            let target = self.project.definition(alias).yields;
            matches!(self.project.facts(alias.file).term(target), Term::Record(_))
        };
        let bases = facts.list(self.project.definition(class).bases);
        bases.iter().take(MOST_EMBEDDED).flat_map(move |&base| {
            let named = if let Term::Instance(named) = facts.term(base) { named } else { base };
            let aliases = binder
                .evaluate(class.file, named)
                .filter(|named| named.symbol().is_some_and(names_record));
            aliases
                .or_else(|| binder.type_of(class.file, base))
                .or_else(|| Value::Unknown.into())
                .values
        })
    }

    /// A name that is not exported is another name in each package.
    fn declared_member(
        &self,
        binder: &Binder<'_>,
        file: FileId,
        class: SymbolId,
        name: &str,
        space: Space,
    ) -> Found {
        if class.file.is_stub() {
            return binder.own_member(class, name, space);
        }
        let members = binder.hierarchy().members_named(class, name);
        let package = |file| self.packages.file(file).package;
        if members.is_empty() || !is_exported(name) && package(class.file) != package(file) {
            return Found::default();
        }
        let is_admitted = |member| space.admits(self.project.definition(member));
        self.packages
            .visible(file, members)
            .filter(|member| member.symbol().is_some_and(is_admitted))
    }

    pub(super) fn has_receiver(&self, symbol: SymbolId) -> bool {
        self.project.definition(symbol).receiver.is_some()
    }

    /// A value, seen through declarations such as `type A B`.
    pub(super) fn underlying(&self, binder: &Binder<'_>, value: Value) -> Found {
        match value {
            Value::Instance(class, _) if self.project.definition(class).kind == Kind::Type => {
                let target = binder.type_of(class.file, self.project.definition(class).yields);
                binder.bounded(|| target.and_then(|target| self.underlying(binder, target)))
            }
            _ => value.into(),
        }
    }
}
