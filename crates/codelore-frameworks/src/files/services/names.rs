//! Which service a term's generated thing was made for.

use codelore_facts::{Binder, FileId, Project, TermIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Service;
use super::generators::{self, Generators};
use super::trails::{self, Trail};
use crate::findings::sorted;

/// The positions of a service and of one of its procedures.
pub(super) type Rpc = (usize, usize);

/// Services of several packages have the name, and nothing tells which is meant.
pub(super) struct Ambiguous;

/// The names that one language's generators make for all services.
pub(super) struct Names<'s> {
    pub(super) generators: &'static Generators,
    pub(super) services: &'s [Service],
    pub(super) methods: FxHashMap<String, Vec<Rpc>>,
    /// Each is under the first of its parts that has no `*`.
    patterns: FxHashMap<String, Vec<Pattern>>,
    generated: FxHashSet<FileId>,
}

struct Pattern {
    form: &'static str,
    service: usize,
    parts: Vec<String>,
}

impl<'s> Names<'s> {
    pub(super) fn new(
        generators: &'static Generators,
        services: &'s [Service],
        project: &Project<'_>,
        files: &[FileId],
    ) -> Names<'s> {
        let is_generated = |file: &FileId| {
            generators.files.iter().any(|end| project.path(*file).ends_with(end))
                || project.facts(*file).names().any(|name| generators.signs.contains(&name))
        };
        let generated = files.iter().copied().filter(is_generated).collect();
        let (methods, patterns) = Default::default();
        let mut names = Names { generators, services, methods, patterns, generated };
        (0..services.len()).for_each(|service| names.add(service));
        names
    }

    fn add(&mut self, service: usize) {
        let Generators { bases, registrars, descriptions, clients, .. } = *self.generators;
        for position in 0..self.services[service].procedures.len() {
            for name in self.spellings((service, position)) {
                self.methods.entry(name).or_default().push((service, position));
            }
        }
        for &form in [bases, registrars, descriptions, clients].into_iter().flatten() {
            for parts in sorted(generators::spelled(form, &self.services[service].name).into()) {
                let key =
                    parts.iter().find(|part| !part.starts_with('*')).cloned().unwrap_or_default();
                self.patterns.entry(key).or_default().push(Pattern { form, service, parts });
            }
        }
    }

    pub(super) fn spellings(&self, (service, position): Rpc) -> Vec<String> {
        let name = &self.services[service].procedures[position].method.name;
        sorted(self.generators.spellings.iter().map(|spell| spell(name)).collect())
    }

    pub(super) fn is_generated(&self, file: FileId) -> bool {
        self.generated.contains(&file)
    }

    pub(super) fn starts_pattern(&self, name: &str) -> bool {
        self.patterns.contains_key(name)
    }

    /// The service whose generated thing, of one of these forms, a term names.
    pub(super) fn service_of(
        &self,
        binder: &Binder<'_>,
        (file, term): (FileId, TermIndex),
        forms: &[&str],
    ) -> Result<Option<usize>, Ambiguous> {
        let (trails, mut matches) = (trails::of(binder, file, term), Vec::new());
        for trail in &trails {
            let whole = self.matches(trail, forms).filter(|&(_, end)| end == trail.names.len());
            matches.extend(whole.map(|(service, _)| (service, trail)));
        }
        self.choose(&matches)
    }

    /// The service that a value is a client of.
    pub(super) fn client_of(
        &self,
        binder: &Binder<'_>,
        (file, term): (FileId, TermIndex),
    ) -> Result<Option<usize>, Ambiguous> {
        let Generators { clients, clients_of, descriptions, .. } = *self.generators;
        let (trails, mut matches) = (trails::of(binder, file, term), Vec::new());
        for trail in &trails {
            // What an rpc gives is a message, whose getters may be named like other rpcs.
            let is_rpc = |name: &String| self.methods.contains_key(name) && name != "connect";
            let is_still_client = |end: usize| !trail.names[end..].iter().any(is_rpc);
            let mut named: Vec<(usize, usize)> = self.matches(trail, clients).collect();
            if let Some((end, file, first)) = trail.given.filter(|&(end, ..)| is_still_client(end))
            {
                if trail.names[..end].last().is_some_and(|last| clients_of.contains(&last.as_str()))
                    && let Some(service) = self.service_of(binder, (file, first), descriptions)?
                {
                    return Ok(Some(service));
                }
                // A description that is loaded at run time is the client's constructor too.
                let is_loaded = trail.names.iter().any(|name| name == "loadPackageDefinition");
                let is_in_package = |service: usize| {
                    self.services[service].package.rsplit('.').next()
                        == trail.names[..end].iter().nth_back(1).map(String::as_str)
                };
                named.extend(self.matches(trail, descriptions).filter(|&(service, own_end)| {
                    own_end == end && (is_loaded || is_in_package(service))
                }));
            }
            named.retain(|&(_, end)| is_still_client(end));
            matches.extend(named.into_iter().map(|(service, _)| (service, trail)));
        }
        self.choose(&matches)
    }

    /// Each service that has a pattern of these forms in a trail, with where in the trail that
    /// ends.
    fn matches(&self, trail: &Trail, forms: &[&str]) -> impl Iterator<Item = (usize, usize)> {
        let fits = |(part, name): (&String, &String)| {
            part.strip_prefix('*').map_or(part == name, |end| name.ends_with(end))
        };
        let candidates = trail.names.iter().enumerate().flat_map(|(at, name)| {
            self.patterns.get(name).into_iter().flatten().map(move |pattern| (at, pattern))
        });
        candidates.filter_map(move |(at, Pattern { form, service, parts })| {
            let start = at.checked_sub(usize::from(parts[0].starts_with('*')))?;
            let end = start + parts.len();
            let is_own = end <= trail.own_names
                && trail.start.is_some_and(|start| !self.is_generated(start.file));
            let is_there = parts.iter().zip(trail.names.get(start..end)?).all(fits);
            (is_there && !is_own && forms.contains(form)).then_some((*service, end))
        })
    }

    /// Of services with one name, that whose package the trail spells best.
    fn choose(&self, matches: &[(usize, &Trail)]) -> Result<Option<usize>, Ambiguous> {
        let shared = |&(service, trail): &(usize, &Trail)| {
            self.services[service].marks.iter().filter(|mark| trail.names.contains(mark)).count()
        };
        let most = matches.iter().map(shared).max();
        let best = matches.iter().filter(|found| Some(shared(found)) == most).map(|found| found.0);
        match sorted(best.collect())[..] {
            [] => Ok(None),
            [service] => Ok(Some(service)),
            _ => Err(Ambiguous),
        }
    }
}
