//! Finds the handlers and the clients of services in one family of languages after another.

use codelore_facts::{
    Binder, DefinitionIndex, Facts, FileId, Frontend, Kind, LineIndex, Op, Reference,
    ReferenceKind, Relation, Space, SymbolId, Term, TermIndex, Value, with_binder,
};
use codelore_lang::Language;
use rustc_hash::FxHashMap;

use super::names::{Ambiguous, Names, Rpc};
use super::{Service, generators, trails};
use crate::application::{Handler, Place, Topic};
use crate::codebase::{Codebase, Purpose};
use crate::findings::Findings;

pub(super) fn tie(codebase: Codebase<'_>, services: &mut [Service], found: &mut Findings) {
    for generators in &generators::ALL {
        let language = Language::all().find(|language| language.name() == generators.language);
        let Some(frontend) = language.map(Language::frontend) else { continue };
        let mut files = codebase.sources(frontend);
        let names = Names::new(generators, services, codebase.project, &files);
        let is_known = |name| {
            names.methods.contains_key(name)
                || names.starts_pattern(name)
                || generators.decorators.contains(&name)
        };
        files.retain(|&file| {
            !names.is_generated(file) && codebase.project.facts(file).names().any(is_known)
        });
        if files.is_empty() {
            continue;
        }
        let (handlers, clients) = with_binder(codebase.project, frontend, |binder| {
            let (servers, handlers, clients) = Default::default();
            let mut search = Search {
                codebase,
                frontend,
                binder,
                names: &names,
                found,
                servers,
                handlers,
                clients,
            };
            files.iter().for_each(|&file| search.read(file));
            files.iter().for_each(|&file| search.read_subclasses(file));
            (search.handlers, search.clients)
        });
        for ((service, position), handler) in handlers {
            services[service].procedures[position].handlers.push(handler);
        }
        for ((service, position), place) in clients {
            services[service].procedures[position].clients.push(place);
        }
    }
}

struct Search<'s> {
    codebase: Codebase<'s>,
    frontend: &'s Frontend,
    binder: &'s Binder<'s>,
    names: &'s Names<'s>,
    found: &'s mut Findings,
    /// The classes that extend a generated base, each with its service.
    servers: FxHashMap<SymbolId, usize>,
    handlers: Vec<(Rpc, Handler)>,
    clients: Vec<(Rpc, Place)>,
}

impl Search<'_> {
    fn read(&mut self, file: FileId) {
        let facts = self.codebase.project.facts(file);
        for (definition, class) in facts.indexed_definitions() {
            let place = Place { file, line: class.lines[0], inside: Some(definition) };
            for &decorator in facts.list(class.decorators) {
                self.read_decorator(SymbolId { file, definition }, decorator, place);
            }
            for &base in facts.list(class.bases) {
                if self.is_application(file, Some(definition))
                    && let Some(service) = self.service_of(base, self.names.generators.bases, place)
                {
                    self.servers.insert(SymbolId { file, definition }, service);
                    self.add_server(service, Value::Symbol(SymbolId { file, definition }), place);
                }
            }
        }
        let calls =
            facts.references().iter().filter(|reference| reference.kind == ReferenceKind::Call);
        calls.for_each(|call| _ = self.read_call(file, call));
    }

    fn read_decorator(
        &mut self,
        method: SymbolId,
        decorator: TermIndex,
        place: Place,
    ) -> Option<()> {
        let (project, facts) = (self.codebase.project, self.codebase.project.facts(method.file));
        let Called { callee, arguments, .. } = called(facts, decorator).filter(|call| {
            self.names.generators.decorators.contains(&call.name)
                && self.is_application(method.file, place.inside)
        })?;
        let trails = trails::of(self.binder, method.file, callee);
        trails.iter().find(|trail| trail.names.starts_with(&["nestjs".to_owned()]))?;
        let text = |position: usize, otherwise: SymbolId| match arguments
            .get(position)
            .map(|&given| facts.term(given))
        {
            None => Some(project.name_of(otherwise)),
            Some(Term::Literal { text, .. }) => Some(facts.literal(text)),
            Some(_) => None,
        };
        let (Some(service), Some(name)) = (text(0, project.parent_of(method)?), text(1, method))
        else {
            self.found.not_followed(Topic::Routes, "a handler whose rpc is not known", place);
            return None;
        };
        let rpcs = self
            .names
            .methods
            .get(name)?
            .iter()
            .filter(|rpc| self.names.services[rpc.0].name == service);
        let rpc = match rpcs.collect::<Vec<_>>()[..] {
            [_, _, ..] => Err(Ambiguous),
            ref rpcs => Ok(rpcs.first().copied().copied()),
        };
        let rpc = self.unless_ambiguous(rpc, place)?;
        self.handlers.push((rpc, Handler::Definition(method)));
        Some(())
    }

    fn read_subclasses(&mut self, file: FileId) {
        let uses = self.codebase.uses.get(file.index()).into_iter().flat_map(|uses| &uses.uses);
        for used in uses.filter(|used| used.relation == Relation::Extends) {
            if let (Some(&service), Some(definition)) = (self.servers.get(&used.to), used.from)
                && self.is_application(file, used.from)
            {
                self.add_server(
                    service,
                    Value::Symbol(SymbolId { file, definition }),
                    Place::line_of(file, used.line),
                );
            }
        }
    }

    fn read_call(&mut self, file: FileId, call: &Reference) -> Option<()> {
        let generators = self.names.generators;
        let Called { name, callee, receiver, arguments } =
            called(self.codebase.project.facts(file), call.term)?;
        let place = Place { file, line: call.line, inside: call.from };
        if let (Some(rpcs), Some(receiver)) = (self.names.methods.get(name), receiver)
            && let Some(service) =
                self.unless_ambiguous(self.names.client_of(self.binder, (file, receiver)), place)
        {
            self.clients
                .extend(rpcs.iter().filter(|rpc| rpc.0 == service).map(|&rpc| (rpc, place)));
        }
        let service = match arguments {
            _ if !self.is_application(file, call.from) => None,
            [first, _, ..] if generators.servers.contains(&name) => {
                self.service_of(*first, generators.descriptions, place)
            }
            _ if self.names.starts_pattern(name) => {
                self.service_of(callee, generators.registrars, place)
            }
            _ => None,
        }?;
        // Of a registrar's arguments, only the server is the project's and has the service's
        // methods.
        for &argument in arguments {
            for server in self.binder.type_of(file, argument).values {
                self.add_server(service, server, place);
            }
        }
        Some(())
    }

    /// Takes the methods of a type, of an `impl` block or of a record for the handlers of a
    /// service.
    fn add_server(&mut self, service: usize, server: Value, place: Place) {
        let mut written = None;
        for rpc in
            (0..self.names.services[service].procedures.len()).map(|position| (service, position))
        {
            for name in self.names.spellings(rpc) {
                let members = match server {
                    Value::Symbol(class) => self.binder.own_member(class, &name, Space::Any),
                    _ => self.binder.member(place.file, server, &name, Space::Any),
                };
                let methods: Vec<SymbolId> =
                    members.symbols().filter(|&method| self.can_handle(method)).collect();
                if methods.is_empty() && matches!(server, Value::Record(_)) {
                    let written = written.get_or_insert_with(|| self.functions_written_at(place));
                    self.handlers.extend(written.remove(&name).map(|handler| (rpc, handler)));
                }
                self.handlers
                    .extend(methods.into_iter().map(|method| (rpc, Handler::Definition(method))));
            }
        }
    }

    /// The fields of a record that is written in a call. They are no definitions, so only the
    /// file's script has their lines.
    fn functions_written_at(&self, Place { file, line, .. }: Place) -> FxHashMap<String, Handler> {
        let source = self.codebase.project.read(file).unwrap_or_default();
        let (script, lines) = (
            self.frontend.script_of(self.codebase.project.path(file), &source),
            LineIndex::new(&source),
        );
        let is_the_call = |parts: &&[_]| {
            parts.first().is_some_and(|&callee| lines.line_of(script.node(callee).offset) == line)
        };
        let calls = script
            .nodes()
            .filter(|(_, node)| node.op == Op::Call)
            .map(|(call, _)| script.children(call));
        let records =
            calls.filter(is_the_call).flatten().filter(|&&part| script.node(part).op == Op::Record);
        let fields = records.flat_map(|&record| script.children(record)).map(|&field| {
            let span = script.node(field).span;
            let lines =
                [span.start, span.end.saturating_sub(1)].map(|offset| lines.line_of(offset));
            (script.text(field).to_owned(), Handler::Inline { file, lines })
        });
        fields.collect()
    }

    fn can_handle(&self, method: SymbolId) -> bool {
        let project = self.codebase.project;
        let is_contract =
            |owner| matches!(project.definition(owner).kind, Kind::Interface | Kind::Trait);
        !method.file.is_stub()
            && !self.names.is_generated(method.file)
            && !project.parent_of(method).is_some_and(is_contract)
    }

    fn is_application(&self, file: FileId, inside: Option<DefinitionIndex>) -> bool {
        let facts = self.codebase.project.facts(file);
        self.codebase.purpose(file) == Purpose::Application
            && inside.is_none_or(|inside| !facts.definition(inside).is_test)
    }

    fn service_of(&mut self, term: TermIndex, forms: &[&str], place: Place) -> Option<usize> {
        self.unless_ambiguous(self.names.service_of(self.binder, (place.file, term), forms), place)
    }

    fn unless_ambiguous<T>(
        &mut self,
        outcome: Result<Option<T>, Ambiguous>,
        place: Place,
    ) -> Option<T> {
        outcome.unwrap_or_else(|Ambiguous| {
            self.found.not_followed(
                Topic::Routes,
                "a service whose name several packages have",
                place,
            );
            None
        })
    }
}

struct Called<'f> {
    name: &'f str,
    callee: TermIndex,
    receiver: Option<TermIndex>,
    arguments: &'f [TermIndex],
}

fn called(facts: &Facts, call: TermIndex) -> Option<Called<'_>> {
    let (mut callee, arguments) = match facts.term(call) {
        Term::Call { callee, arguments } | Term::Construct { callee, arguments } => {
            (callee, facts.list(arguments))
        }
        _ => (call, &[][..]),
    };
    while let Term::Only { of, .. } | Term::Specialized { of, .. } | Term::Otherwise(of, _) =
        facts.term(callee)
    {
        callee = of;
    }
    let (name, receiver) = match facts.term(callee) {
        Term::Member { of, name, .. } => (name, Some(of)),
        Term::Name { name, .. } => (name, None),
        Term::Import { import, .. } => (facts.import(import).local?, None),
        _ => return None,
    };
    Some(Called { name: facts.name(name), callee, receiver, arguments })
}
