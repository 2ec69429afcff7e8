//! The uses that only a framework makes, as steps for a walk over the symbol graph.

use codelore_frameworks::{self as frameworks, Application, Handler, Route};
use codelore_index::Repo;
use codelore_lang::{FileId, Relation, SymbolId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{entity_of_route, entity_of_table, lines};
use crate::reach::{self, Visit};
use crate::{Entity, Place};

pub struct Wiring<'a> {
    pub(crate) repo: &'a Repo,
    pub(crate) application: &'a Application,
    /// The routes, by their positions, that run the code at a place.
    run_by: FxHashMap<Place, Vec<usize>>,
    /// The routes that a place declares or gives a prefix. It names the handlers of many, so it
    /// matters to them only if it has changed itself.
    declared_at: FxHashMap<Place, Vec<usize>>,
    /// What a place uses and what uses it, each with the line of the use.
    needs: FxHashMap<Place, Vec<(Place, u32)>>,
    pub(super) users: FxHashMap<Place, Vec<(Place, u32)>>,
    /// The places that have a framework load a source file, to which any change in it matters.
    pub(super) loaded_at: FxHashMap<FileId, Vec<(Place, u32)>>,
    /// The functions that a test runner calls by itself, in each file that it loads.
    pub(super) hooks: FxHashMap<FileId, Vec<Place>>,
    /// The names of the tables in schemas' files that a diff has left as they were.
    pub(super) unchanged: FxHashSet<&'a str>,
}

impl From<frameworks::Place> for Place {
    fn from(place: frameworks::Place) -> Place {
        Place { file: place.file, definition: place.inside }
    }
}

impl<'a> Wiring<'a> {
    pub fn new(repo: &'a Repo) -> Result<Wiring<'a>, codelore_index::Error> {
        Wiring::without_tables(repo, FxHashSet::default())
    }

    /// A schema's file has no definitions, so a change to it would reach all of its tables.
    pub(crate) fn without_tables(
        repo: &'a Repo,
        unchanged: FxHashSet<&'a str>,
    ) -> Result<Wiring<'a>, codelore_index::Error> {
        let application: &Application = repo.application()?;
        let (run_by, declared_at, needs, users, loaded_at, hooks) = Default::default();
        let mut wiring = Wiring {
            repo,
            application,
            run_by,
            declared_at,
            needs,
            users,
            loaded_at,
            hooks,
            unchanged,
        };
        application.links.iter().for_each(|link| wiring.add_use(step(link.from), link.to.into()));
        for table in &application.entities {
            if wiring.unchanged.contains(&*table.name) {
                continue;
            }
            let declared = table.symbol.map_or(table.place.into(), Place::from);
            table.accesses.iter().for_each(|access| wiring.add_use(step(access.place), declared));
        }
        application.routes.iter().enumerate().for_each(|(at, route)| wiring.add_route(at, route));
        wiring.add_loads();
        Ok(wiring)
    }

    pub(super) fn add_use(&mut self, (from, line): (Place, u32), to: Place) {
        self.needs.entry(from).or_default().push((to, line));
        self.users.entry(to).or_default().push((from, line));
    }

    fn add_route(&mut self, position: usize, route: &Route) {
        let repo = self.repo;
        let mut declared: Vec<Place> = declarations(route).map(Place::from).collect();
        let (handler, mut parts) = match route.handler {
            Handler::Definition(symbol) => (Some(symbol.into()), self.with_members(symbol)),
            Handler::Inline { file, lines } => {
                let holder = lines::around(repo, file, lines);
                declared.push(holder);
                let used = lines::used(repo, file, lines).into_iter().map(|(it, _)| it.into());
                (Some(holder), lines::inside(repo, file, lines).chain(used).collect())
            }
            Handler::Outside(_) | Handler::Unknown => (None, Vec::new()),
        };
        parts.extend(guards(repo, route).map(Place::from));
        parts.into_iter().for_each(|part| self.run_by.entry(part).or_default().push(position));
        declared.into_iter().for_each(|it| self.declared_at.entry(it).or_default().push(position));
        for &client in &route.clients {
            self.needs
                .entry(client.into())
                .or_default()
                .extend(handler.map(|it| (it, client.line)));
        }
    }

    /// A framework calls the methods of a handler that is a class, the inherited ones too.
    fn with_members(&self, handler: SymbolId) -> Vec<Place> {
        if !self.repo.definition(handler).kind.is_type() {
            return vec![handler.into()];
        }
        let (mut classes, mut next) = (vec![handler], 0);
        while let Some(&class) = classes.get(next) {
            for used in reach::uses_from(self.repo, class.into()) {
                if used.relation == Relation::Extends && !classes.contains(&used.to) {
                    classes.push(used.to);
                }
            }
            next += 1;
        }
        let members = |class: SymbolId| {
            lines::inside(self.repo, class.file, self.repo.definition(class).lines)
        };
        classes.into_iter().flat_map(members).collect()
    }

    /// The positions of the routes that a change to the visited place reaches.
    pub(super) fn routes_at(&self, visit: Visit) -> Vec<usize> {
        if let Some(lines) = visit.lines {
            let entity = Entity::lines(visit.place.file, lines);
            let routes = self.application.routes.iter().enumerate();
            return routes
                .filter(|(_, route)| entity_of_route(route) == entity)
                .map(|it| it.0)
                .collect();
        }
        let declared = self.declared_at.get(&visit.place).filter(|_| visit.depth == 0);
        self.run_by.get(&visit.place).into_iter().chain(declared).flatten().copied().collect()
    }

    /// The places that a change to the visited one can affect, each with the line of its use.
    pub(crate) fn affected_by(&self, visit: Visit) -> Vec<(Place, u32)> {
        let routes = self.routes_at(visit).into_iter().map(|at| &self.application.routes[at]);
        let mut users: Vec<_> =
            routes.flat_map(|route| &route.clients).copied().map(step).collect();
        if let Some(lines) = visit.lines {
            let accesses =
                self.tables_at(visit.place.file, lines).flat_map(|table| &table.accesses);
            users.extend(accesses.map(|access| step(access.place)));
        } else if visit.depth == 0 || visit.place.definition.is_some() {
            let loaders = self.loaded_at.get(&visit.place.file).filter(|_| visit.depth == 0);
            users.extend(self.users.get(&visit.place).into_iter().chain(loaders).flatten());
        }
        users
    }

    /// The requests of the routes that the visited place handles, and what else has it called.
    pub(crate) fn callers_of(&self, visit: Visit) -> Vec<(Place, u32)> {
        let entity = match (visit.lines, visit.place.symbol()) {
            (None, Some(symbol)) => Entity::definition(symbol),
            (lines, _) => Entity::lines(visit.place.file, lines.unwrap_or_default()),
        };
        let clients = self.routes_handled_by(&entity).flat_map(|route| &route.clients);
        let links = self.application.links.iter().filter(|link| entity.symbols.contains(&link.to));
        clients.copied().chain(links.map(|link| link.from)).map(step).collect()
    }

    pub fn routes_handled_by(&self, entity: &Entity) -> impl Iterator<Item = &'a Route> {
        self.application.routes.iter().filter(move |route| entity_of_route(route) == *entity)
    }

    /// Each place with one that it needs.
    pub(crate) fn uses(&self) -> impl Iterator<Item = (Place, Place)> {
        self.needs.iter().flat_map(|(&from, needed)| needed.iter().map(move |&(to, _)| (from, to)))
    }

    /// What the visited place needs, each with the line of its use.
    pub(crate) fn needed_by(&self, visit: Visit) -> Vec<(Place, u32)> {
        let mut needed = self.needs.get(&visit.place).cloned().unwrap_or_default();
        if let Some([first, last]) = visit.lines {
            needed.retain(|(_, line)| (first..=last).contains(line));
            let used = lines::used(self.repo, visit.place.file, [first, last]).into_iter();
            needed.extend(used.map(|(symbol, line)| (Place::from(symbol), line)));
        }
        needed
    }

    fn tables_at(
        &self,
        file: FileId,
        lines: [u32; 2],
    ) -> impl Iterator<Item = &frameworks::Entity> {
        let entity = Entity::lines(file, lines);
        self.application.entities.iter().filter(move |table| entity_of_table(table) == entity)
    }
}

fn step(place: frameworks::Place) -> (Place, u32) {
    (place.into(), place.line)
}

fn declarations(route: &Route) -> impl Iterator<Item = frameworks::Place> {
    route.prefixed_at.iter().copied().chain([route.place])
}

/// A guard is known only by how it is written. It is what the files that declare the route use
/// under that name.
fn guards<'a>(repo: &'a Repo, route: &'a Route) -> impl Iterator<Item = SymbolId> {
    let last_name = |guard: &'a String| guard.split('(').next()?.rsplit(['.', ':', '@']).next();
    let names: Vec<&str> = route.guards.iter().filter_map(last_name).collect();
    let files = declarations(route).filter(|_| !route.guards.is_empty()).map(|place| place.file);
    let used = files.flat_map(|file| &repo.uses(file).uses).map(|used| used.to);
    used.filter(move |&symbol| names.contains(&repo.name(symbol)))
}
