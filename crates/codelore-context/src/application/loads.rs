//! The code that loads a template or a data file, or that has a framework load a module.
//!
//! The index has one edge for each pair of files. This narrows both of its ends to definitions.

use codelore_index::{Repo, Role};
use codelore_lang::{Edge, EdgeKind, SymbolId};
use rustc_hash::FxHashSet;

use super::{Wiring, lines};
use crate::Place;

impl Wiring<'_> {
    pub(super) fn add_loads(&mut self) {
        let repo = self.repo;
        for edge in repo.sources().flat_map(|(file, _)| repo.data_loaded_by(file)) {
            self.add_uses(&loaders(repo, edge), &[Place::top_of(edge.to)]);
        }
        for edge in repo.edges().iter().filter(|edge| edge.kind == EdgeKind::Dynamic) {
            if repo.role(edge.to) == Some(Role::Test) {
                self.add_hooks(edge);
                continue;
            }
            let holder = lines::around(repo, edge.from, [edge.line; 2]);
            self.loaded_at.entry(edge.to).or_default().push((holder, edge.line));
            self.add_uses(&loaders(repo, edge), &named_by_loader(repo, edge));
        }
    }

    fn add_uses(&mut self, users: &[(Place, u32)], used: &[Place]) {
        for (&user, &to) in users.iter().flat_map(|user| used.iter().map(move |to| (user, to))) {
            self.add_use(user, to);
        }
    }

    /// A test runner loads a file for its fixtures, which have links of their own, and for its hooks,
    /// which nothing else uses.
    fn add_hooks(&mut self, edge: &Edge) {
        let repo = self.repo;
        let hooks = self.hooks.entry(edge.to).or_insert_with(|| {
            let used = repo.uses(edge.to).uses.iter().map(|used| used.to);
            let used: FxHashSet<SymbolId> =
                used.chain(self.application.links.iter().map(|link| link.to)).collect();
            let functions = repo.symbols_of(edge.to).filter(|(symbol, definition)| {
                definition.parent.is_none()
                    && definition.kind.is_callable()
                    && !used.contains(symbol)
            });
            functions.map(|(symbol, _)| symbol.into()).collect()
        });
        for &hook in hooks.iter() {
            self.users.entry(hook).or_default().push((Place::top_of(edge.from), edge.line));
        }
    }
}

/// Each place that names what the edge leads to. What a file imports and never names, any of
/// its definitions may need.
fn loaders(repo: &Repo, edge: &Edge) -> Vec<(Place, u32)> {
    let loads = &repo.facts(edge.from).loads;
    let first: Vec<_> = loads.iter().filter(|load| load.line == edge.line).collect();
    let again = loads.iter().filter(|load| first.iter().any(|first| first.text == load.text));
    let mut all: Vec<u32> = again.map(|load| load.line).chain([edge.line]).collect();
    all.sort_unstable();
    all.dedup();
    let holder = |line| crate::lookup::at_line(repo, edge.from, line).symbols.pop();
    let place = |line| (holder(line).map_or(Place::top_of(edge.from), Place::from), line);
    let mut places: Vec<(Place, u32)> = all.into_iter().map(place).collect();
    if first.is_empty() && places[0].0.definition.is_none() {
        let facts = repo.facts(edge.from);
        let imports = facts.imports.iter().filter(|import| import.line == edge.line);
        let names: Vec<&str> = imports.flat_map(|it| it.local).map(|it| facts.name(it)).collect();
        let is_of_it = |term| facts.first_name(term).is_some_and(|name| names.contains(&name));
        let naming = facts.references().iter().filter(|it| it.from.is_some() && is_of_it(it.term));
        places.extend(naming.map(|it| (Place { file: edge.from, definition: it.from }, it.line)));
        if places.len() == 1 {
            let outermost = repo.symbols_of(edge.from).filter(|(_, it)| it.parent.is_none());
            places.extend(outermost.map(|(symbol, _)| (Place::from(symbol), edge.line)));
        }
    }
    places
}

/// The definitions of the loaded file whose names the loader writes, alone or after a module's, with
/// their members.
fn named_by_loader(repo: &Repo, edge: &Edge) -> Vec<Place> {
    let names = repo.facts(edge.from).names().filter_map(|name| name.rsplit(['.', ':']).next());
    let names: FxHashSet<&str> = names.collect();
    let named = repo.symbols_of(edge.to).filter(|(symbol, definition)| {
        definition.parent.is_none() && names.contains(repo.name(*symbol))
    });
    named.flat_map(|(_, definition)| lines::inside(repo, edge.to, definition.lines)).collect()
}
