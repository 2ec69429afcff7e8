//! Which members each type has, and which types it inherits from.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::map_on_threads;
use super::resolver::Resolver;
use crate::bind::{Binder, Value};
use crate::facts::{Definition, Kind};
use crate::frontend::TypeRules;
use crate::project::{FileId, Project, SymbolId};
use crate::term::TermIndex;

/// A base may be named through an inherited member type, which an earlier round makes known.
const MOST_ROUNDS: usize = 4;
const MOST_ANCESTORS: usize = 256;

type Symbols = SmallVec<[SymbolId; 2]>;

#[derive(Default)]
pub struct Hierarchy<'a> {
    members: FxHashMap<(SymbolId, &'a str), Symbols>,
    /// The types that an `impl` block or a method with a receiver adds to.
    owners: FxHashMap<SymbolId, Symbols>,
    /// The `impl` blocks of each type.
    extensions: FxHashMap<SymbolId, Symbols>,
    standard_items: FxHashMap<&'a str, Symbols>,
    bases: FxHashMap<SymbolId, Bases>,
    /// Direct and indirect bases, in the order of lookup.
    ancestors: FxHashMap<SymbolId, Bases>,
    /// The name of each member in the repository, and whether a method has it.
    member_names: FxHashMap<&'a str, bool>,
    property_names: FxHashSet<&'a str>,
    /// The names of the methods of those traits that are implemented for types from outside.
    added_outside: FxHashSet<&'a str>,
}

#[derive(Clone, Default, PartialEq)]
struct Bases {
    types: Symbols,
    any_external: bool,
}

/// What can be told without binding a name, and so while the resolver is being prepared.
pub(super) struct Declared<'a> {
    hierarchy: Hierarchy<'a>,
    /// With the stubs.
    files: Vec<FileId>,
    extensions: Vec<SymbolId>,
    derived: Vec<SymbolId>,
}

impl<'a> Declared<'a> {
    pub(super) fn new(project: &'a Project<'a>, files: &[FileId]) -> Declared<'a> {
        let (mut hierarchy, files) = (Hierarchy::default(), [files, &[FileId::STUBS]].concat());
        hierarchy
            .members
            .reserve(files.iter().map(|&it| project.facts(it).definitions.len()).sum());
        let (mut extensions, mut derived) = (Vec::new(), Vec::new());
        for (symbol, definition) in symbols_of(project, &files) {
            let parent = project.parent_of(symbol);
            if let Some(parent) = parent.filter(|&it| project.definition(it).kind.has_members()) {
                hierarchy.add_member(project, parent, symbol);
            }
            if symbol.file.is_stub() {
                if parent.is_none() && definition.owner == TermIndex::UNKNOWN {
                    hierarchy
                        .standard_items
                        .entry(project.name_of(symbol))
                        .or_default()
                        .push(symbol);
                }
            } else if parent.is_some()
                || definition.owner != TermIndex::UNKNOWN
                || definition.kind == Kind::Method
            {
                *hierarchy.member_names.entry(project.name_of(symbol)).or_default() |=
                    definition.kind == Kind::Method;
            }
            if definition.kind == Kind::Property {
                hierarchy.property_names.insert(project.name_of(symbol));
            }
            if definition.owner != TermIndex::UNKNOWN {
                extensions.push(symbol);
            }
            if !definition.bases.is_empty() {
                derived.push(symbol);
            }
        }
        // This decodes the terms while the resolver, which has only one thread, is at work.
        files.iter().for_each(|&file| _ = project.facts(file).terms());
        Declared { hierarchy, files, extensions, derived }
    }
}

impl<'a> Hierarchy<'a> {
    pub(super) fn new(
        project: &'a Project<'a>,
        resolver: &dyn Resolver,
        rules: &TypeRules,
        declared: Declared<'a>,
    ) -> Self {
        let Declared { mut hierarchy, files, extensions, derived } = declared;
        let binder = || Binder::new(project, &hierarchy, resolver, rules);
        let owners = map_on_threads(&extensions, binder, |binder, &extension| {
            (
                extension,
                types_named(binder, extension, &[project.definition(extension).owner]).types,
            )
        });
        hierarchy.attach_extensions(project, &files, owners);
        for _ in 0..MOST_ROUNDS {
            let binder = || Binder::new(project, &hierarchy, resolver, rules);
            let bases =
                hierarchy.gather_bases(map_on_threads(&derived, binder, |binder, &class| {
                    let written = project.facts(class.file).list(project.definition(class).bases);
                    (class, types_named(binder, class, written))
                }));
            if bases == hierarchy.bases {
                break;
            }
            hierarchy.ancestors =
                bases.par_iter().map(|(&class, _)| (class, linearize(&bases, class))).collect();
            hierarchy.bases = bases;
        }
        let is_foreign =
            |&&block: &&SymbolId| hierarchy.owners(block).iter().all(|it| it.file.is_stub());
        let foreign = extensions.iter().filter(|it| !it.file.is_stub()).filter(is_foreign);
        let traits: FxHashSet<SymbolId> = foreign
            .flat_map(|&block| hierarchy.bases(block))
            .filter(|it| !it.file.is_stub())
            .copied()
            .collect();
        if !traits.is_empty() {
            let added = hierarchy.members.keys().filter(|(owner, _)| traits.contains(owner));
            hierarchy.added_outside = added.map(|&(_, name)| name).collect();
        }
        hierarchy
    }

    /// A definition's own members of that name, with those that `impl` blocks and receivers add.
    pub fn members_named(&self, owner: SymbolId, name: &'a str) -> &[SymbolId] {
        self.members.get(&(owner, name)).map_or(&[], |members| members)
    }

    /// The types that an `impl` block or a method with a receiver adds to.
    pub fn owners(&self, extension: SymbolId) -> &[SymbolId] {
        self.owners.get(&extension).map_or(&[], |owners| owners)
    }

    /// The `impl` blocks that add to a type.
    pub fn extensions(&self, class: SymbolId) -> &[SymbolId] {
        self.extensions.get(&class).map_or(&[], |blocks| blocks)
    }

    /// The definitions of that name at the top of the stubs.
    pub fn standard_items(&self, name: &'a str) -> &[SymbolId] {
        self.standard_items.get(name).map_or(&[], |items| items)
    }

    pub fn bases(&self, class: SymbolId) -> &[SymbolId] {
        self.bases.get(&class).map_or(&[], |bases| &bases.types)
    }

    /// Direct and indirect bases, in the order of lookup.
    pub fn ancestors(&self, class: SymbolId) -> &[SymbolId] {
        self.ancestors.get(&class).map_or(&[], |bases| &bases.types)
    }

    pub fn has_external_base(&self, class: SymbolId) -> bool {
        self.ancestors.get(&class).is_some_and(|bases| bases.any_external)
    }

    pub(super) fn is_method_name(&self, name: &str) -> bool {
        self.member_names.get(name) == Some(&true)
    }

    pub(super) fn is_property_name(&self, name: &str) -> bool {
        self.property_names.contains(name)
    }

    pub(super) fn is_added_outside(&self, name: &str) -> bool {
        !self.added_outside.is_empty() && self.added_outside.contains(name)
    }

    pub(crate) fn is_member_name(&self, name: &str) -> bool {
        self.member_names.contains_key(name)
    }

    fn add_member(&mut self, project: &'a Project<'a>, owner: SymbolId, member: SymbolId) {
        if project.definition(member).kind != Kind::Implementation {
            self.members.entry((owner, project.name_of(member))).or_default().push(member);
        }
    }

    fn attach_extensions(
        &mut self,
        project: &'a Project<'a>,
        files: &[FileId],
        owners: Vec<(SymbolId, Symbols)>,
    ) {
        for (extension, owners) in owners {
            for &owner in &owners {
                let blocks = self.extensions.entry(owner).or_default();
                blocks.extend(
                    (project.definition(extension).kind == Kind::Implementation)
                        .then_some(extension),
                );
            }
            self.owners.insert(extension, owners);
        }
        for (symbol, _) in symbols_of(project, if self.owners.is_empty() { &[] } else { files }) {
            let parent = project.parent_of(symbol);
            let block = parent.filter(|&it| project.definition(it).kind == Kind::Implementation);
            for owner in Symbols::from_slice(self.owners(block.unwrap_or(symbol))) {
                self.add_member(project, owner, symbol);
            }
        }
    }

    fn gather_bases(&self, written: Vec<(SymbolId, Bases)>) -> FxHashMap<SymbolId, Bases> {
        let mut all: FxHashMap<SymbolId, Bases> = FxHashMap::default();
        for (class, bases) in written {
            // `impl Trait for Type` also makes the trait a base of the type.
            for &class in self.owners(class).iter().chain([&class]) {
                let entry = all.entry(class).or_default();
                entry.types.extend_from_slice(&bases.types);
                entry.any_external |= bases.any_external;
            }
        }
        all
    }
}

/// The types that some terms of a definition name, through aliases.
fn types_named(binder: &Binder<'_>, class: SymbolId, terms: &[TermIndex]) -> Bases {
    let mut named = Bases::default();
    for value in terms.iter().flat_map(|&term| binder.type_of(class.file, term).values) {
        let found = match value {
            Value::Instance(it, _) => Some(it),
            Value::Class(id) => {
                binder.bounds_or_itself(binder.value(id)).values.iter().find_map(|it| match *it {
                    Value::Instance(it, _) => Some(it),
                    _ => None,
                })
            }
            _ => value.symbol(),
        };
        named.types.extend(found.filter(|&it| it != class));
        named.any_external |= value.is_outside();
    }
    named
}

fn symbols_of<'a>(
    project: &'a Project<'a>,
    files: &[FileId],
) -> impl Iterator<Item = (SymbolId, &'a Definition)> {
    files.iter().flat_map(move |&file| {
        let definitions = project.facts(file).indexed_definitions();
        definitions.map(move |(definition, facts)| (SymbolId { file, definition }, facts))
    })
}

/// Orders all bases from left to right, each before its own bases. A reversed post-order does
/// that, and agrees with Python's C3 on diamonds.
fn linearize(bases: &FxHashMap<SymbolId, Bases>, class: SymbolId) -> Bases {
    let mut order = Bases::default();
    let mut seen = FxHashSet::default();
    let mut pending = vec![(class, false)];
    while let Some((current, is_finished)) = pending.pop() {
        if is_finished {
            order.types.push(current);
        } else if seen.len() < MOST_ANCESTORS && seen.insert(current) {
            pending.push((current, true));
            if let Some(direct) = bases.get(&current) {
                order.any_external |= direct.any_external;
                pending.extend(direct.types.iter().map(|&base| (base, false)));
            }
        }
    }
    order.types.pop();
    order.types.reverse();
    order
}
