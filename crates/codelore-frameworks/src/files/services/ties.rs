//! Finds the handlers and the clients of services in one family of languages after another.

use codelore_facts::{
    Binder, FileId, Kind, Reference, ReferenceKind, Space, SymbolId, Term, TermIndex, Value, paths,
    with_binder,
};
use codelore_lang::Language;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Service;
use super::generators::{self, Generators};
use super::trails::{self, Trail};
use crate::application::{Handler, Place, Topic};
use crate::codebase::{Codebase, Purpose};
use crate::findings::{Findings, sorted};

/// The positions of a service and of one of its procedures.
type Rpc = (usize, usize);

pub(super) fn tie(codebase: Codebase<'_>, services: &mut [Service], found: &mut Findings) {
    for generators in &generators::ALL {
        let language = Language::all().find(|language| language.name() == generators.language);
        let Some(frontend) = language.map(Language::frontend) else { continue };
        let names = Names::new(generators, services);
        let mut files = codebase.sources(frontend);
        files.retain(|&file| names.may_matter_to(codebase, file));
        if files.is_empty() {
            continue;
        }
        let ties = with_binder(codebase.project, frontend, |binder| {
            let mut search =
                Search { codebase, binder, names: &names, services, ties: Ties::default() };
            files.iter().for_each(|&file| search.read(file));
            search.ties
        });
        for ((service, procedure), handler) in ties.handlers {
            services[service].procedures[procedure].handlers.push(handler);
        }
        for ((service, procedure), place) in ties.clients {
            services[service].procedures[procedure].clients.push(place);
        }
        for place in ties.doubts {
            found.not_followed(Topic::Routes, "a service whose name several packages have", place);
        }
    }
}

/// The names that one language's generators make for all services.
struct Names {
    generators: &'static Generators,
    methods: FxHashMap<String, Vec<Rpc>>,
    /// For each pattern and each service, the names of the pattern, under the first that is whole.
    patterns: FxHashMap<String, Vec<(&'static str, usize, Vec<String>)>>,
}

impl Names {
    fn new(generators: &'static Generators, services: &[Service]) -> Names {
        let mut names =
            Names { generators, methods: FxHashMap::default(), patterns: FxHashMap::default() };
        let Generators { bases, registrars, descriptions, clients, .. } = generators;
        for (index, service) in services.iter().enumerate() {
            for (position, procedure) in service.procedures.iter().enumerate() {
                let spelled =
                    generators.spellings.iter().map(|spell| spell(&procedure.method.name));
                for name in sorted(spelled.collect()) {
                    names.methods.entry(name).or_default().push((index, position));
                }
            }
            for &pattern in
                [bases, registrars, descriptions, clients].into_iter().copied().flatten()
            {
                for parts in sorted(generators::spelled(pattern, &service.name).into()) {
                    let key = parts
                        .iter()
                        .find(|part| !part.starts_with('*'))
                        .cloned()
                        .unwrap_or_default();
                    names.patterns.entry(key).or_default().push((pattern, index, parts));
                }
            }
        }
        names
    }

    fn may_matter_to(&self, codebase: Codebase<'_>, file: FileId) -> bool {
        let is_known = |name| self.methods.contains_key(name) || self.patterns.contains_key(name);
        codebase.project.facts(file).names().any(is_known)
    }
}

#[derive(Default)]
struct Ties {
    handlers: Vec<(Rpc, Handler)>,
    clients: Vec<(Rpc, Place)>,
    doubts: Vec<Place>,
}

struct Search<'s> {
    codebase: Codebase<'s>,
    binder: &'s Binder<'s>,
    names: &'s Names,
    services: &'s [Service],
    ties: Ties,
}

impl Search<'_> {
    fn read(&mut self, file: FileId) {
        let (facts, generators) = (self.codebase.project.facts(file), self.names.generators);
        if self.is_generated(file) && generators.language != "rust" {
            return;
        }
        let is_application = self.codebase.purpose(file) == Purpose::Application;
        for (definition, class) in
            facts.indexed_definitions().filter(|(_, class)| is_application && !class.is_test)
        {
            let place = Place { file, line: class.lines[0], inside: Some(definition) };
            for &base in facts.list(class.bases) {
                if let Some(service) = self.service_of(base, generators.bases, place) {
                    self.add_server(service, Value::Symbol(SymbolId { file, definition }), file);
                }
            }
        }
        for call in
            facts.references().iter().filter(|reference| reference.kind == ReferenceKind::Call)
        {
            self.read_call(
                file,
                call,
                is_application && call.from.is_none_or(|from| !facts.definition(from).is_test),
            );
        }
    }

    fn read_call(&mut self, file: FileId, call: &Reference, is_application: bool) {
        let (facts, generators) = (self.codebase.project.facts(file), self.names.generators);
        let (mut callee, arguments) = match facts.term(call.term) {
            Term::Call { callee, arguments } | Term::Construct { callee, arguments } => {
                (callee, facts.list(arguments))
            }
            _ => (call.term, &[][..]),
        };
        while let Term::Only { of, .. } | Term::Specialized { of, .. } | Term::Otherwise(of, _) =
            facts.term(callee)
        {
            callee = of;
        }
        let (name, receiver) = match facts.term(callee) {
            Term::Member { of, name, .. } => (facts.name(name), Some(of)),
            Term::Name { name, .. } => (facts.name(name), None),
            Term::Import { import, .. } => {
                (facts.import(import).local.map_or("", |name| facts.name(name)), None)
            }
            _ => return,
        };
        let place = Place { file, line: call.line, inside: call.from };
        if let (Some(rpcs), Some(receiver)) = (self.names.methods.get(name), receiver)
            && let Some(service) = self.client_of(receiver, place)
        {
            self.ties
                .clients
                .extend(rpcs.iter().filter(|rpc| rpc.0 == service).map(|&rpc| (rpc, place)));
        }
        let service = match arguments {
            _ if !is_application => None,
            [first, _, ..] if generators.servers.contains(&name) => {
                self.service_of(*first, generators.descriptions, place)
            }
            _ if self.names.patterns.contains_key(name) => {
                self.service_of(callee, generators.registrars, place)
            }
            _ => None,
        };
        // Of a registrar's arguments, only the server is the project's and has the service's methods.
        for (service, &argument) in service.into_iter().cycle().zip(arguments) {
            for &server in &self.binder.type_of(file, argument).values {
                self.add_server(service, server, file);
            }
        }
    }

    /// Takes the methods of a type, of an `impl` block or of a record for the handlers of a service.
    fn add_server(&mut self, service: usize, server: Value, file: FileId) {
        let project = self.codebase.project;
        for (position, procedure) in self.services[service].procedures.iter().enumerate() {
            for name in
                self.names.generators.spellings.iter().map(|spell| spell(&procedure.method.name))
            {
                let methods: Vec<SymbolId> = match server {
                    Value::Symbol(class) => {
                        self.binder.own_member(class, &name, Space::Any).symbols().collect()
                    }
                    _ => self.binder.member(file, server, &name, Space::Any).symbols().collect(),
                };
                let is_handler = |method: &SymbolId| {
                    let is_signature = project.parent_of(*method).is_some_and(|owner| {
                        matches!(project.definition(owner).kind, Kind::Interface | Kind::Trait)
                    });
                    !is_signature
                        && !method.file.is_stub()
                        && (!self.is_generated(method.file)
                            || self.names.generators.language == "rust")
                };
                let handlers: Vec<SymbolId> = methods
                    .into_iter()
                    .filter(|method| !method.file.is_stub())
                    .filter(is_handler)
                    .collect();
                self.ties.handlers.extend(
                    handlers
                        .into_iter()
                        .map(|method| ((service, position), Handler::Definition(method))),
                );
            }
        }
    }

    /// The service whose generated thing of one of these patterns a term names.
    fn service_of(&mut self, term: TermIndex, patterns: &[&str], place: Place) -> Option<usize> {
        let trails = trails::of(self.binder, place.file, term);
        let matches = trails.iter().flat_map(|trail| {
            let whole = self
                .matches(trail, patterns)
                .into_iter()
                .filter(|&(_, end)| end == trail.names.len());
            whole.map(move |(service, _)| (service, trail))
        });
        let matches: Vec<_> = matches.collect();
        self.choose(&matches, place)
    }

    /// The service that a value is a client of.
    fn client_of(&mut self, term: TermIndex, place: Place) -> Option<usize> {
        let (generators, trails) =
            (self.names.generators, trails::of(self.binder, place.file, term));
        let mut matches = Vec::new();
        for trail in &trails {
            // What an rpc gives is a message, whose getters may be named like other rpcs.
            let is_still_client = |end: usize| {
                !trail.names[end..]
                    .iter()
                    .any(|name| self.names.methods.contains_key(name) && name != "connect")
            };
            let mut named = self.matches(trail, generators.clients);
            if let Some((end, file, first)) = trail.given.filter(|&(end, ..)| is_still_client(end))
            {
                if trail.names[..end]
                    .last()
                    .is_some_and(|last| generators.clients_of.contains(&last.as_str()))
                {
                    return self.service_of(
                        first,
                        generators.descriptions,
                        Place { file, ..place },
                    );
                }
                // A description that is loaded at run time is the client's constructor too.
                named.extend(
                    self.matches(trail, generators.descriptions)
                        .into_iter()
                        .filter(|&(_, own_end)| own_end == end),
                );
            }
            matches.extend(
                named
                    .into_iter()
                    .filter(|&(_, end)| is_still_client(end))
                    .map(|(service, _)| (service, trail)),
            );
        }
        self.choose(&matches, place)
    }

    /// Each service that has one of the patterns in a trail, with where in the trail that ends.
    fn matches(&self, trail: &Trail, patterns: &[&str]) -> Vec<(usize, usize)> {
        let mut found = Vec::new();
        for (at, name) in trail.names.iter().enumerate() {
            for (pattern, service, parts) in self.names.patterns.get(name).into_iter().flatten() {
                let Some(start) = at.checked_sub(usize::from(parts[0].starts_with('*'))) else {
                    continue;
                };
                let (end, fits) = (start + parts.len(), |(part, name): (&String, &String)| {
                    part.strip_prefix('*').map_or(part == name, |end| name.ends_with(end))
                });
                if patterns.contains(pattern)
                    && trail
                        .names
                        .get(start..end)
                        .is_some_and(|names| parts.iter().zip(names).all(fits))
                    && self.is_made_for(trail, end, *service)
                {
                    found.push((*service, end));
                }
            }
        }
        found
    }

    /// Whether the names of a trail up to `end` can be those of generated code.
    fn is_made_for(&self, trail: &Trail, end: usize, service: usize) -> bool {
        let Some(start) = trail.start.filter(|_| end <= trail.own_names) else { return true };
        let stem = |file| paths::file_name(self.codebase.project.path(file)).split('.').next();
        // Some generators for TypeScript keep the name of the .proto file.
        let is_namesake = || {
            self.services[service]
                .procedures
                .iter()
                .any(|procedure| stem(procedure.file) == stem(start.file))
        };
        self.is_generated(start.file)
            || self.names.generators.language == "javascript" && is_namesake()
    }

    fn is_generated(&self, file: FileId) -> bool {
        let path = self.codebase.project.path(file);
        self.names.generators.files.iter().any(|end| path.ends_with(end))
    }

    /// Of services with one name, that whose package the trail spells best.
    fn choose(&mut self, matches: &[(usize, &Trail)], place: Place) -> Option<usize> {
        let shared = |&(service, trail): &(usize, &Trail)| {
            self.services[service].marks.iter().filter(|mark| trail.names.contains(mark)).count()
        };
        let most = matches.iter().map(shared).max()?;
        let best: FxHashSet<usize> =
            matches.iter().filter(|found| shared(found) == most).map(|found| found.0).collect();
        if best.len() > 1 {
            self.ties.doubts.push(place);
            return None;
        }
        best.into_iter().next()
    }
}
