//! Which types implement which interfaces, which Go code never says.
//!
//! Each interface is tried only on the types that have its rarest method, by name and signature.

use std::cell::Cell;

use codelore_facts::{Binder, FileId, Found, Kind, Space, SymbolId, TermIndex, Types, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::modules::Target;
use super::selectors::MOST_EMBEDDED;
use super::signatures::{MethodKey, key_of};
use super::{GoResolver, standard};
use crate::is_exported;

/// How many pairs of a type and an interface are tried, shared evenly among the interfaces. One
/// with more candidates than its share keeps those whose paths sort nearest to its own.
const MOST_PAIRS: usize = 4_000_000;
const LEAST_SHARE: usize = 32;
/// The search ends after looking up this many methods, which only contrived code comes near.
const MOST_STEPS: usize = 16_000_000;

/// The methods of each key that a type has, as interfaces ask for the same ones again and again.
type Members = FxHashMap<(SymbolId, MethodKey), Found>;

struct Search<'s, 'a> {
    resolver: &'s GoResolver<'a>,
    binder: &'s Binder<'s>,
    keys: FxHashMap<SymbolId, MethodKey>,
    /// The methods that each interface lists itself.
    listed: FxHashMap<SymbolId, Vec<SymbolId>>,
    /// The types that declare a method of each key.
    declarers: FxHashMap<MethodKey, Vec<SymbolId>>,
    /// The types that embed each type.
    embedders: FxHashMap<SymbolId, Vec<SymbolId>>,
    steps: Cell<usize>,
}

#[derive(Default)]
struct MethodSet {
    /// The methods that interfaces of the repository list.
    own: Vec<SymbolId>,
    /// The methods of embedded standard interfaces, which are matched by name only.
    standard: Vec<&'static str>,
    /// Whether there is more to it: a list of types, or an interface that is not known.
    is_partial: bool,
}

pub(super) fn find(resolver: &GoResolver<'_>, binder: &Binder<'_>) -> Vec<(SymbolId, SymbolId)> {
    let interfaces = symbols_of_kind(resolver, Kind::Interface).collect::<Vec<_>>();
    let search = Search::new(resolver, binder);
    let relatives = Relatives::new(resolver);
    let share = (MOST_PAIRS / interfaces.len().max(1)).max(LEAST_SHARE);
    let mut members = Members::default();
    let mut candidates: FxHashMap<MethodKey, Vec<SymbolId>> = FxHashMap::default();
    let mut pairs = Vec::new();
    for interface in interfaces {
        if search.steps.get() > MOST_STEPS {
            break;
        }
        let demands = search.embedded_methods(interface);
        if demands.is_partial || demands.own.iter().any(|it| !search.keys.contains_key(it)) {
            continue;
        }
        let keys = demands.own.iter().map(|method| search.keys[method]);
        let Some(rarest) = keys.min_by_key(|key| search.declarers[key].len()) else { continue };
        let classes = candidates.entry(rarest).or_insert_with(|| search.types_with(rarest));
        let middle = classes.partition_point(|&class| class < interface);
        let first = middle.saturating_sub(share / 2).min(classes.len().saturating_sub(share));
        for &class in classes[first..].iter().take(share) {
            let before = pairs.len();
            if !relatives.can_meet(class.file, interface.file)
                || search.fulfil(class, interface, &demands, &mut members, &mut pairs).is_none()
            {
                pairs.truncate(before);
            }
        }
    }
    pairs
}

fn symbols_of_kind(resolver: &GoResolver<'_>, kind: Kind) -> impl Iterator<Item = SymbolId> {
    resolver.files.iter().flat_map(move |&file| {
        let definitions = resolver.project.facts(file).indexed_definitions();
        let matching = definitions.filter(move |(_, definition)| definition.kind == kind);
        matching.map(move |(definition, _)| SymbolId { file, definition })
    })
}

impl<'s, 'a> Search<'s, 'a> {
    fn new(resolver: &'s GoResolver<'a>, binder: &'s Binder<'s>) -> Self {
        let (project, hierarchy) = (resolver.project, binder.hierarchy());
        let mut search = Search {
            resolver,
            binder,
            keys: FxHashMap::default(),
            listed: FxHashMap::default(),
            declarers: FxHashMap::default(),
            embedders: FxHashMap::default(),
            steps: Cell::new(0),
        };
        let methods: Vec<SymbolId> = symbols_of_kind(resolver, Kind::Method).collect();
        let abstract_methods = methods.iter().filter(|&&method| !resolver.has_receiver(method));
        let wanted: FxHashSet<&str> = abstract_methods.map(|&it| project.name_of(it)).collect();
        for method in methods.into_iter().filter(|&it| wanted.contains(project.name_of(it))) {
            let parent = project.parent_of(method);
            if let Some(interface) = parent {
                search.listed.entry(interface).or_default().push(method);
            }
            if let Some(key) = key_of(resolver, binder, method) {
                search.keys.insert(method, key);
                let declarers = search.declarers.entry(key).or_default();
                declarers.extend(hierarchy.owners(method).iter().copied().chain(parent));
            }
        }
        for kind in [Kind::Struct, Kind::Interface] {
            for class in symbols_of_kind(resolver, kind) {
                for &base in hierarchy.bases(class) {
                    search.embedders.entry(base).or_default().push(class);
                }
            }
        }
        search
    }

    /// The methods of an interface, or those that a struct gets from embedded interfaces.
    fn embedded_methods(&self, class: SymbolId) -> MethodSet {
        let mut set = MethodSet::default();
        let mut parts = vec![Value::Instance(class, Types::NONE)];
        let mut position = 0;
        while let Some(&part) = parts.get(position) {
            position += 1;
            for part in self.resolver.underlying(self.binder, part).values {
                match part {
                    Value::Instance(part, _) | Value::Symbol(part)
                        if !part.file.is_stub() && parts.len() < MOST_EMBEDDED =>
                    {
                        let definition = self.resolver.project.definition(part);
                        // An interface yields the types that it lists.
                        set.is_partial |= definition.kind == Kind::Struct
                            || definition.yields != TermIndex::UNKNOWN;
                        set.own.extend(self.listed.get(&part).into_iter().flatten());
                        for base in self.resolver.embedded(self.binder, part) {
                            parts.extend((!parts.contains(&base)).then_some(base));
                        }
                    }
                    Value::External => {}
                    _ => {
                        let path = self.binder.path_of(part).unwrap_or_default();
                        let names = standard::interface_methods(path.trim_end_matches("()"));
                        set.is_partial |= names.is_none();
                        set.standard.extend(names.unwrap_or_default());
                    }
                }
            }
        }
        self.spend(set.own.len() + parts.len());
        set
    }

    fn spend(&self, steps: usize) {
        self.steps.set(self.steps.get() + steps);
    }

    /// The concrete types that declare a method of this key or embed one that does, sorted.
    fn types_with(&self, key: MethodKey) -> Vec<SymbolId> {
        let mut seen = FxHashSet::default();
        let mut pending = self.declarers[&key].clone();
        while let Some(class) = pending.pop() {
            if seen.insert(class) {
                pending.extend(self.embedders.get(&class).into_iter().flatten());
            }
        }
        self.spend(seen.len());
        let is_concrete = |&class: &SymbolId| {
            matches!(self.resolver.project.definition(class).kind, Kind::Struct | Kind::Type)
        };
        let mut classes: Vec<SymbolId> = seen.into_iter().filter(is_concrete).collect();
        classes.sort_unstable();
        classes
    }

    /// Adds the pairs of a type and its methods, and gives nothing if a demand is not met.
    fn fulfil(
        &self,
        class: SymbolId,
        interface: SymbolId,
        demands: &MethodSet,
        members: &mut Members,
        pairs: &mut Vec<(SymbolId, SymbolId)>,
    ) -> Option<()> {
        let resolver = self.resolver;
        for &wanted in &demands.own {
            self.spend(1);
            if self.steps.get() > MOST_STEPS {
                return None;
            }
            let key = self.keys[&wanted];
            let found = members.entry((class, key)).or_insert_with(|| {
                let name = resolver.project.name_of(wanted);
                let viewer = if is_exported(name) { class.file } else { wanted.file };
                let namesakes = resolver.select(self.binder, viewer, class, name, Space::Any);
                namesakes.filter(|method| {
                    method.symbol().and_then(|method| self.keys.get(&method)) == Some(&key)
                })
            });
            found.symbols().next()?;
            let concrete = found.symbols().filter(|&method| resolver.has_receiver(method));
            pairs.extend(concrete.map(|method| (method, wanted)));
        }
        let has = |name: &&str| {
            resolver
                .select(self.binder, class.file, class, name, Space::Any)
                .symbols()
                .next()
                .is_some()
                || self.embedded_methods(class).standard.contains(name)
        };
        pairs.push((class, interface));
        demands.standard.iter().all(has).then_some(())
    }
}

/// Which modules have to do with each other. Types of unrelated ones never meet.
struct Relatives<'s, 'a> {
    resolver: &'s GoResolver<'a>,
    /// The folder of each package's module.
    roots: Vec<&'a str>,
    imports: FxHashSet<(&'a str, &'a str)>,
}

impl<'s, 'a> Relatives<'s, 'a> {
    fn new(resolver: &'s GoResolver<'a>) -> Self {
        let GoResolver { packages, modules, .. } = resolver;
        let roots = packages.ids().map(|id| modules.root_of(packages.get(id).folder)).collect();
        let mut relatives = Relatives { resolver, roots, imports: FxHashSet::default() };
        for &file in &resolver.files {
            for target in &resolver.scopes[file.index()].targets {
                if let Target::Package(package) = target {
                    let pair = (relatives.root(file), relatives.roots[package.0 as usize]);
                    relatives.imports.extend(Some(pair).filter(|(from, to)| from != to));
                }
            }
        }
        relatives
    }

    fn root(&self, file: FileId) -> &'a str {
        self.roots[self.resolver.packages.file(file).package.0 as usize]
    }

    fn can_meet(&self, class: FileId, interface: FileId) -> bool {
        let (ours, theirs) = (self.root(class), self.root(interface));
        let packages = &self.resolver.packages;
        (ours == theirs
            || self.imports.contains(&(ours, theirs))
            || self.imports.contains(&(theirs, ours)))
            && packages.can_see(class, interface)
            && (class == interface || !packages.file(interface).stands_alone)
    }
}
