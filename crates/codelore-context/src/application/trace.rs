//! The way from a handler through the code to the tables and the services that it touches.

use codelore_facts::{Reference, ReferenceKind, Term};
use codelore_frameworks::stack::Layer;
use codelore_frameworks::{self as frameworks, Access, AccessKind, Application};
use codelore_index::{Repo, Role};
use codelore_lang::{FileId, Kind, Relation, SymbolId, paths};
use rustc_hash::{FxHashMap, FxHashSet};

use super::deployables::technologies_in;
use super::lines;
use crate::reach::{is_override, uses_from};
use crate::{Entity, Place, Usage};

/// The few calls that tell what some code does, in the order in which they are written.
pub struct Trace<'a> {
    /// The first is the start.
    pub steps: Vec<Step<'a>>,
    /// How many lines the start can reach.
    pub reach: u32,
}

#[derive(Clone)]
pub struct Step<'a> {
    pub place: Place,
    /// The position of the step that calls it.
    pub caller: Option<usize>,
    /// What that step names, if this is one of several implementations of it, and how many there are.
    pub through: Option<(SymbolId, usize)>,
    pub effects: Vec<Effect<'a>>,
    /// The line of its caller that calls it.
    pub line: u32,
}

#[derive(Clone, Copy)]
pub enum Effect<'a> {
    Table(&'a frameworks::Entity, Access),
    /// Its name, and the import by which the step's file reaches it.
    Service(&'static str, &'a str),
}

impl<'a> Effect<'a> {
    pub fn is_write(self) -> bool {
        matches!(self, Effect::Table(_, access) if access.kind == AccessKind::Write)
    }

    fn identity(self) -> (&'a str, bool) {
        match self {
            Effect::Table(table, _) => (&table.name, self.is_write()),
            Effect::Service(name, _) => (name, false),
        }
    }
}

pub struct Tracer<'a> {
    repo: &'a Repo,
    usage: &'a Usage,
    accesses: FxHashMap<FileId, Vec<(&'a frameworks::Entity, Access)>>,
    /// Of the methods that have no body.
    implementations: FxHashMap<SymbolId, Vec<SymbolId>>,
}

/// A step that is found, and may not be shown.
struct Found<'a> {
    step: Step<'a>,
    depth: usize,
    /// Its lines, with those of all that was found below it.
    weight: u32,
    /// Whether the way to it passes a function that much of the code calls, such as a check of the user.
    is_routine: bool,
}

const MOST_DEPTH: usize = 6;
const MOST_VISITS: usize = 250;
const MOST_STEPS: usize = 12;
/// Once something is shown, a further effect is worth no more new steps.
const LONGEST_DETOUR: usize = 3;
const ROUTINE_USERS: f64 = 14.0;
/// Steps that touch nothing are added up to this many, the heaviest first.
const FEWEST_STEPS: usize = 7;
/// A function that is shorter, with all that it calls, only helps.
const FEWEST_LINES: u32 = 8;

impl<'a> Tracer<'a> {
    pub fn new(repo: &'a Repo, usage: &'a Usage, application: &'a Application) -> Tracer<'a> {
        let mut tracer = Tracer {
            repo,
            usage,
            accesses: FxHashMap::default(),
            implementations: FxHashMap::default(),
        };
        for table in &application.entities {
            for &access in &table.accesses {
                tracer.accesses.entry(access.place.file).or_default().push((table, access));
            }
        }
        for (file, _) in repo.sources().filter(|(_, source)| source.role == Role::Main) {
            let overrides = repo.uses(file).uses.iter().filter(|it| is_override(repo, it));
            for used in overrides.filter(|it| repo.definition(it.to).body.is_none()) {
                let method = used.from.map(|definition| SymbolId { file, definition });
                let method = method.filter(|&it| !repo.definition(it).is_test);
                tracer.implementations.entry(used.to).or_default().extend(method);
            }
        }
        tracer
    }

    /// A call that `was_shown` keeps its place while it is about as heavy as any.
    pub fn trace(&self, start: &Entity, was_shown: impl Fn(Place) -> bool) -> Trace<'a> {
        let found = self.explore(start);
        let (shown, mut steps, mut pending) =
            (choose(&found, was_shown), Vec::new(), vec![(0, None)]);
        while let Some((at, caller)) = pending.pop() {
            steps.push(Step { caller, ..found[at].step.clone() });
            let mut below: Vec<usize> =
                shown.iter().copied().filter(|&it| found[it].step.caller == Some(at)).collect();
            below.sort_by_key(|&it| std::cmp::Reverse((found[it].step.line, it)));
            pending.extend(below.into_iter().map(|it| (it, Some(steps.len() - 1))));
        }
        Trace { steps, reach: found[0].weight }
    }

    /// Breadth first, so that each step is found by its shortest way.
    fn explore(&self, start: &Entity) -> Vec<Found<'a>> {
        let repo = self.repo;
        let first = match (start.symbols.first(), start.lines) {
            (Some(&symbol), None) => Place::from(symbol),
            (_, Some(lines)) => lines::around(repo, start.file, lines),
            _ => Place::top_of(start.file),
        };
        let new = |place, caller, through, depth, line| Found {
            step: Step { place, caller, through, effects: Vec::new(), line },
            depth,
            weight: 0,
            is_routine: false,
        };
        let (mut found, mut seen, mut next) =
            (vec![new(first, None, None, 0, 0)], FxHashSet::from_iter([first]), 0);
        while let Some(&Found { step: Step { place, .. }, depth, .. }) = found.get(next) {
            let own_lines = place.symbol().map(|it| repo.definition(it).lines);
            let extent = start.lines.filter(|_| next == 0).or(own_lines);
            found[next].weight = extent.map_or(1, |[first, last]| last.saturating_sub(first) + 1);
            found[next].step.effects =
                extent.map(|it| self.effects(place.file, it)).unwrap_or_default();
            let calls = match start.lines.filter(|_| next == 0) {
                _ if depth == MOST_DEPTH => Vec::new(),
                Some(lines) => lines::used(repo, place.file, lines),
                None => self.calls(place),
            };
            for (callee, line) in calls.into_iter().filter(|&(it, _)| self.is_own_code(it)) {
                let implementations =
                    self.implementations.get(&callee).map_or(&[][..], Vec::as_slice);
                let runs = implementations.first().copied().unwrap_or(callee);
                if found.len() < MOST_VISITS && seen.insert(runs.into()) {
                    let through = (runs != callee).then_some((callee, implementations.len()));
                    let is_routine =
                        found[next].is_routine || self.usage.users(callee) >= ROUTINE_USERS;
                    found.push(Found {
                        is_routine,
                        ..new(runs.into(), Some(next), through, depth + 1, line)
                    });
                }
            }
            next += 1;
        }
        for at in (1..found.len()).rev() {
            let (weight, caller) = (found[at].weight, found[at].step.caller.unwrap_or_default());
            found[caller].weight += weight;
        }
        found
    }

    /// Those of the functions inside it too, as they are part of its work. A class calls its methods.
    fn calls(&self, place: Place) -> Vec<(SymbolId, u32)> {
        let (repo, mut calls) = (self.repo, Vec::new());
        let definition = place.symbol().map(|symbol| repo.definition(symbol));
        let inner = definition.into_iter().flat_map(|it| lines::inside(repo, place.file, it.lines));
        let inner: Vec<Place> = inner.filter(|&it| it != place).collect();
        if definition.is_some_and(|it| it.kind.is_type()) {
            let methods = inner.iter().filter_map(|it| it.symbol());
            return methods.map(|it| (it, repo.definition(it).lines[0])).collect();
        }
        for &user in inner.iter().chain([&place]) {
            let own = uses_from(repo, user).iter().filter(|it| it.relation == Relation::Calls);
            calls
                .extend(own.filter(|it| !inner.contains(&it.to.into())).map(|it| (it.to, it.line)));
        }
        // An earlier call of the same function is mostly a way out, for a special case.
        calls.sort_by_key(|&(callee, line)| (callee, std::cmp::Reverse(line)));
        calls.dedup_by_key(|&mut (callee, _)| callee);
        calls.sort_by_key(|&(callee, line)| (line, callee));
        calls
    }

    fn is_own_code(&self, symbol: SymbolId) -> bool {
        matches!(self.repo.definition(symbol).kind, Kind::Function | Kind::Method)
            && self.repo.role(symbol.file) == Some(Role::Main)
    }

    fn effects(&self, file: FileId, [first, last]: [u32; 2]) -> Vec<Effect<'a>> {
        let (facts, is_inside) = (self.repo.facts(file), |line| (first..=last).contains(&line));
        let accesses = self.accesses.get(&file).into_iter().flatten();
        let mut accesses: Vec<_> = accesses.filter(|(_, it)| is_inside(it.place.line)).collect();
        accesses.sort_by_key(|(_, access)| access.place.line);
        let mut effects: Vec<Effect<'a>> =
            accesses.into_iter().map(|&(table, access)| Effect::Table(table, access)).collect();
        for (service, specifier, import) in
            technologies_in(self.repo, file).filter(|it| it.0.layer == Layer::Service)
        {
            let name = import.local.map_or(paths::file_name(specifier), |it| facts.name(it));
            let calls_it = |reference: &Reference| {
                let mut root = reference.term;
                while let Term::Call { callee: of, .. }
                | Term::Construct { callee: of, .. }
                | Term::Member { of, .. } = facts.term(root)
                {
                    root = of;
                }
                match facts.term(root) {
                    Term::Import { import: taken, .. } => facts.import(taken).span == import.span,
                    _ => facts.last_name(root) == Some(name),
                }
            };
            let mut calls = facts
                .references()
                .iter()
                .filter(|it| it.kind == ReferenceKind::Call && is_inside(it.line));
            effects.extend(calls.any(calls_it).then_some(Effect::Service(service.name, specifier)));
        }
        // To write a table, code mostly reads it too.
        let written: Vec<&str> =
            effects.iter().filter(|it| it.is_write()).map(|it| it.identity().0).collect();
        let mut seen = FxHashSet::default();
        effects.retain(|it| {
            (it.is_write() || !written.contains(&it.identity().0)) && seen.insert(it.identity())
        });
        effects
    }
}

/// The positions of the steps to show: the ways to each effect, writes and services before reads.
fn choose(found: &[Found<'_>], was_shown: impl Fn(Place) -> bool) -> Vec<usize> {
    let (mut shown, mut reached) = (vec![0], FxHashSet::default());
    let add_way = |shown: &mut Vec<usize>, to: usize, most: usize| {
        let way = std::iter::successors(Some(to), |&at| found[at].step.caller);
        let new: Vec<usize> = way.take_while(|at| !shown.contains(at)).collect();
        let fits = shown.len() + new.len() <= most;
        shown.extend(new.into_iter().filter(|_| fits));
        fits
    };
    let mut effects: Vec<(usize, &Effect<'_>)> = found
        .iter()
        .enumerate()
        .flat_map(|(at, it)| it.step.effects.iter().map(move |effect| (at, effect)))
        .collect();
    effects.sort_by_key(|&(at, effect)| {
        let is_read = !effect.is_write() && matches!(effect, Effect::Table(..));
        (is_read && found[at].is_routine, is_read, at)
    });
    for (at, effect) in effects {
        let most = match reached.is_empty() {
            true => MOST_STEPS,
            false if found[at].is_routine && !effect.is_write() => FEWEST_STEPS,
            false => MOST_STEPS.min(shown.len() + LONGEST_DETOUR),
        };
        if !reached.contains(&effect.identity()) && add_way(&mut shown, at, most) {
            reached.insert(effect.identity());
        }
    }
    // Beside the ways to its effects, only what the start calls itself tells what it does.
    let (depth, most) = if reached.is_empty() {
        (MOST_DEPTH, MOST_STEPS - 2)
    } else {
        (1, FEWEST_STEPS.max(shown.len() + 2).min(MOST_STEPS))
    };
    let own_calls = shown.iter().map(|&at| &found[at]).filter(|it| it.depth == 1);
    let last_line = own_calls.map(|it| it.step.line).max().unwrap_or(u32::MAX);
    let weight = |it: &Found<'_>| it.weight * if was_shown(it.step.place) { 2 } else { 1 };
    let is_heavy = |&at: &usize| {
        let it = &found[at];
        // What it does after its last effect, such as to tell others, is part of its purpose.
        let is_sequel =
            it.depth == 1 && !it.is_routine && !reached.is_empty() && it.step.line > last_line;
        (weight(it) >= FEWEST_LINES || is_sequel) && it.depth <= depth
    };
    let mut heavy: Vec<usize> = (1..found.len()).filter(is_heavy).collect();
    let worth = |it: &Found<'_>| weight(it) / if it.is_routine && it.depth > 1 { 8 } else { 1 };
    heavy.sort_by_key(|&at| std::cmp::Reverse(worth(&found[at])));
    heavy.into_iter().for_each(|at| _ = add_way(&mut shown, at, most));
    shown
}
