//! The page that follows the most telling requests, commands or calls through the code.

use std::collections::BTreeMap;

use codelore_context::application::entity_of_route;
use codelore_context::application::trace::{Effect, Step, Trace, Tracer};
use codelore_context::domains::DomainId;
use codelore_context::{Entity, Place};
use codelore_frameworks::{Route, TaskKind, UNKNOWN_PART, is_parameter, segments};
use codelore_index::Repo;
use codelore_lang::{Kind, SymbolId, Visibility, paths};
use codelore_pages::anchor::{Anchor, Basis, Target};
use codelore_pages::drift::Fact;
use codelore_pages::markdown::{self, mermaid_text};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::endpoints::{endpoints, guard_names};
use super::{Gist, Project};
use crate::build::atlas::Atlas;
use crate::build::diagram::node_id;
use crate::build::draft::{Cited, Draft, Quota, choose_list};
use crate::build::table::whole_snippet;

const FLOWS: Quota = Quota { most: 4, floor: 0.15 };
/// Of a library, only so many of the most needed definitions are followed.
const MOST_CALLS: usize = 24;

struct Start<'a> {
    /// As a person would name it: `POST /orders`.
    name: String,
    code: Entity,
    route: Option<&'a Route>,
    anchor: Anchor,
    /// Who sets it off.
    actor: &'static str,
    weight: f64,
}

pub(super) fn write(draft: &mut Draft<'_>, project: &Project<'_>, _: Option<DomainId>) -> Gist {
    let tracer = Tracer::new(draft.atlas.repo, draft.atlas.usage, project.application);
    let starts = starts(draft.atlas, project);
    let handlers = starts.iter().filter(|start| start.route.is_some() || start.actor == "Server");
    let handlers: FxHashSet<SymbolId> =
        handlers.flat_map(|start| start.code.symbols.clone()).collect();
    let follow = |start| {
        let Start { code, weight, name, .. } = &start;
        let old = draft.old_text(&format!("diagram {name}"));
        let was_shown = |place: Place| {
            !old.is_empty()
                && place.symbol().is_some_and(|it| {
                    old.contains(&format!(": {}\n", mermaid_text(draft.atlas.repo.name(it))))
                })
        };
        let trace = tracer.trace(code, was_shown);
        let is_wrapper = trace.steps[1..]
            .iter()
            .any(|it| it.place.symbol().is_some_and(|it| handlers.contains(&it)));
        let weight = weight * interest(&trace) * if is_wrapper { 0.2 } else { 1.0 };
        ((start, trace), weight)
    };
    let mut flows: Vec<_> = starts.into_par_iter().map(follow).collect();
    flows.sort_by(|a, b| b.1.total_cmp(&a.1));
    // A second flow of the same sort, to the same table or by the same steps, tells little more.
    let (mut seen, mut passed) = (BTreeMap::<String, i32>::new(), FxHashSet::default());
    for (rank, ((start, trace), weight)) in flows.iter_mut().enumerate() {
        let writes = effects(trace).any(Effect::is_write);
        let sorts = [
            (format!("{} {writes}", start.actor), 0.8_f64),
            (
                main_table(trace).map_or(start.name.clone(), |it| format!("{} {writes}", it.name)),
                0.5,
            ),
        ];
        for (sort, factor) in sorts {
            let earlier = *seen.entry(sort).and_modify(|count| *count += 1).or_default();
            *weight *= factor.powi(earlier.min(4));
        }
        let new = trace.steps.iter().filter(|step| !passed.contains(&step.place)).count();
        *weight *= new as f64 / trace.steps.len() as f64;
        passed.extend(trace.steps.iter().map(|step| step.place).filter(|_| rank < FLOWS.most));
    }
    let key = |start: &Start<'_>| format!("flow {}", start.name);
    let chosen = choose_list(FLOWS, flows, |(start, _)| draft.had(&key(start)));
    if !chosen.is_empty() {
        draft.add("note", Cited::plain("Each flow shows its main calls in the order of the code. A call may run only under a condition."));
    }
    for (start, trace) in &chosen {
        draft.section_as(&key(start), &format!("## {}", whole_snippet(&start.name)), |draft| {
            introduce(draft, start, &project.application.routes);
            draft.add(&format!("diagram {}", start.name), diagram(draft.atlas, start, trace));
            list_steps(draft, start, trace);
        });
    }
    chosen
        .into_iter()
        .map(|(start, _)| (Cited::new(whole_snippet(&start.name), start.anchor), 1.0))
        .collect()
}

fn starts<'a>(atlas: &Atlas<'_>, project: &Project<'a>) -> Vec<Start<'a>> {
    let (repo, mut starts) = (atlas.repo, Vec::new());
    for route in endpoints(atlas, &project.application.routes).into_iter().map(|same| same[0]) {
        let has_parameter = segments(&route.url).into_iter().any(is_parameter);
        let method = match &*route.method {
            "POST" if !has_parameter => 1.5,
            "POST" | "GET" | "WS" => 1.0,
            "RPC" => 0.9,
            _ => 0.4,
        };
        starts.push(Start {
            name: format!("{} {}", route.method, route.url),
            code: entity_of_route(route),
            route: Some(route),
            anchor: Fact::route(repo, route).anchor(repo),
            actor: "Client",
            weight: method * (2.0 + route.clients.len().min(4) as f64).sqrt(),
        });
    }
    for task in &project.application.tasks {
        let is_entry = task.kind == TaskKind::Program
            && project.deployables.iter().any(|it| it.entry == Some(task.place.file));
        let main = || {
            let mut symbols =
                repo.symbols_of(task.place.file).filter(|_| is_entry).map(|(it, _)| it);
            symbols.find(|&it| repo.name(it) == "main")
        };
        let Some(handler) = task.handler.or_else(main) else { continue };
        starts.push(Start {
            name: task.name.clone(),
            code: Entity::definition(handler),
            route: None,
            anchor: Fact::task(task).anchor(repo),
            actor: if task.kind == TaskKind::Job { "Scheduler" } else { "User" },
            weight: if project.api.is_empty() { 0.7 } else { 2.0 }
                * if is_entry { 1.0 } else { 0.5 },
        });
    }
    let best = project.api.first().map_or(1.0, |first| first.1);
    let offered = project.api.iter().take(MOST_CALLS).flat_map(|&(symbol, weight)| {
        let methods = atlas.methods_of(symbol).into_iter().map(|(method, _)| method);
        let methods =
            methods.filter(|&it| repo.definition(it).visibility == Visibility::Public).take(2);
        let callable =
            methods.chain(Some(symbol).filter(|&it| repo.definition(it).kind == Kind::Function));
        callable.map(move |symbol| (symbol, "Caller", (weight / best).sqrt()))
    });
    let gateways = gateways(atlas)
        .filter(|_| !project.api.is_empty())
        .map(|symbol| (symbol, "Server", 8.0 * atlas.importance_of(symbol.file).powi(2)));
    starts.extend(offered.chain(gateways).map(|(symbol, actor, weight)| Start {
        name: repo.qualified_name(symbol),
        code: Entity::definition(symbol),
        route: None,
        anchor: atlas.target(symbol).anchor(Basis::Presence),
        actor,
        weight,
    }));
    starts.retain(|start| !start.name.contains(UNKNOWN_PART) && atlas.is_own_file(start.code.file));
    starts
}

/// Where a web server hands a request to a framework, by the protocols WSGI and ASGI and by Go's.
fn gateways(atlas: &Atlas<'_>) -> impl Iterator<Item = SymbolId> {
    let repo = atlas.repo;
    let symbols = repo
        .sources()
        .filter(|it| atlas.is_own_file(it.0))
        .flat_map(|(file, _)| repo.symbols_of(file));
    let takes = |symbol: SymbolId, words: [&str; 2]| {
        let text = atlas.text(symbol.file).unwrap_or_default();
        words.iter().all(|word| repo.definition(symbol).signature.of(text).contains(word))
    };
    symbols.map(|(symbol, _)| symbol).filter(move |&symbol| match repo.name(symbol) {
        "__call__" => {
            takes(symbol, ["environ", "start_response"]) || takes(symbol, ["scope", "receive"])
        }
        name => name == "ServeHTTP",
    })
}

fn effects<'a>(trace: &Trace<'a>) -> impl Iterator<Item = Effect<'a>> {
    trace.steps.iter().flat_map(|step| step.effects.iter().copied())
}

/// The first table that it writes, or else the last that it reads, since checks come first.
fn main_table<'a>(trace: &Trace<'a>) -> Option<&'a codelore_frameworks::Entity> {
    let tables = || effects(trace).filter(|it| matches!(it, Effect::Table(..)));
    match tables().find(|it| it.is_write()).or_else(|| tables().last())? {
        Effect::Table(table, _) => Some(table),
        Effect::Service(..) => None,
    }
}

/// How much a flow tells: it passes much code, and ends in a table that much else uses.
fn interest(trace: &Trace<'_>) -> f64 {
    const FEWEST_STEPS: usize = 3;
    const FEWEST_LINES: u32 = 40;
    let has_effect = effects(trace).next().is_some();
    let centrality = main_table(trace).map_or(0.0, |table| (table.accesses.len() as f64).ln_1p());
    let writes = if effects(trace).any(Effect::is_write) { 1.3 } else { 1.0 };
    f64::from(has_effect || trace.steps.len() >= FEWEST_STEPS && trace.reach >= FEWEST_LINES)
        * f64::from(trace.reach).powf(0.3)
        * (1.0 + centrality / 2.0)
        * writes
}

fn introduce(draft: &mut Draft<'_>, start: &Start<'_>, routes: &[Route]) {
    let (atlas, Some(route)) = (draft.atlas, start.route) else { return };
    let own = route.clients.iter().filter(|client| atlas.is_own_file(client.file)).take(2);
    let clients = own.map(|&it| atlas.cite(draft.place_link(it).text, Fact::request(route, it)));
    // What nearly all requests pass says nothing of this one.
    let is_own = |guard: &&String| {
        routes.len() < 5
            || 5 * routes.iter().filter(|it| it.guards.contains(guard)).count() < 4 * routes.len()
    };
    let guards = guard_names(route.guards.iter().filter(is_own))
        .map(|it| Cited::new(it, start.anchor.clone()));
    let sentences = [
        Cited::list("It is requested by ", clients.collect(), "."),
        Cited::list("It passes ", guards.collect(), " first."),
    ];
    let line = Cited::joined(sentences.into_iter().flatten().collect(), " ");
    if !line.text.is_empty() {
        draft.add(&format!("about {}", start.name), line);
    }
}

/// It has one anchor for each arrow, in their order.
fn diagram(atlas: &Atlas<'_>, start: &Start<'_>, trace: &Trace<'_>) -> Cited {
    let repo = atlas.repo;
    let actor_of = |step: &Step<'_>| actor_of(repo, step);
    let mut arrows =
        vec![(start.actor, actor_of(&trace.steps[0]), start.name.clone(), start.anchor.clone())];
    add_arrows(atlas, trace, 0, &mut arrows);
    let mut actors: Vec<&str> = Vec::new();
    let in_code = trace.steps.iter().map(actor_of);
    for actor in [start.actor].into_iter().chain(in_code).chain(arrows.iter().map(|arrow| arrow.1))
    {
        actors.extend((!actors.contains(&actor)).then_some(actor));
    }
    let mut text = "```mermaid\nsequenceDiagram\n".to_owned();
    text.extend(
        actors.iter().map(|it| format!("  participant {} as {}\n", node_id(it), mermaid_text(it))),
    );
    let mut anchors = Vec::new();
    for (from, to, words, anchor) in arrows {
        text += &format!(
            "  {}->>{}: {}\n",
            node_id(from),
            node_id(to),
            mermaid_text(&codelore_text::secrets::mask(&words))
        );
        anchors.push(anchor);
    }
    Cited { text: text + "```", anchors }
}

fn actor_of<'a>(repo: &'a Repo, step: &Step<'_>) -> &'a str {
    let owner = step.place.symbol().and_then(|it| repo.owner(it));
    let class = owner.filter(|&it| repo.definition(it).kind.is_type());
    class.map_or_else(|| paths::file_name(repo.path(step.place.file)), |class| repo.name(class))
}

/// From whom, to whom, with which words, and on what grounds.
type Arrow<'a> = (&'a str, &'a str, String, Anchor);

/// Adds what the step at a position does: its calls and its own effects, in the order of its lines.
fn add_arrows<'a>(atlas: &Atlas<'a>, trace: &Trace<'a>, at: usize, arrows: &mut Vec<Arrow<'a>>) {
    let (repo, step) = (atlas.repo, &trace.steps[at]);
    let (actor, mut effects) = (actor_of(repo, step), step.effects.iter().copied().peekable());
    let arrow_of = |effect: Effect<'a>| {
        let (to, words) = match effect {
            Effect::Table(table, _) => ("Database", format!("{} {}", verb(effect), table.name)),
            Effect::Service(name, _) => (name, "calls".to_owned()),
        };
        (actor, to, words, effect_anchor(atlas, step, effect))
    };
    for (below, called) in trace.steps.iter().enumerate().filter(|it| it.1.caller == Some(at)) {
        let is_before = |it: &Effect<'_>| matches!(it, Effect::Table(_, access) if access.place.line < called.line);
        arrows.extend(std::iter::from_fn(|| effects.next_if(is_before)).map(arrow_of));
        arrows.extend(called.place.symbol().map(|callee| {
            let anchor = call_anchor(atlas, trace, called, callee);
            (actor, actor_of(repo, called), repo.name(callee).to_owned(), anchor)
        }));
        add_arrows(atlas, trace, below, arrows);
    }
    arrows.extend(effects.map(arrow_of));
}

fn list_steps(draft: &mut Draft<'_>, start: &Start<'_>, trace: &Trace<'_>) {
    let (atlas, mut before) = (draft.atlas, String::new());
    let name_of = |step: &Step<'_>| match step.place.symbol() {
        Some(symbol) if step.caller.is_some() || start.route.is_none() => {
            markdown::code(&atlas.repo.qualified_name(symbol))
        }
        _ => "The handler".to_owned(),
    };
    for step in &trace.steps {
        let symbol =
            step.place.symbol().filter(|_| step.caller.is_some() || start.code.lines.is_none());
        let link = symbol
            .map_or_else(|| draft.file_link(step.place.file), |symbol| draft.symbol_link(symbol));
        let name = |step: &Step<'_>| step.place.symbol().map(|it| atlas.repo.qualified_name(it));
        let has_namesake =
            trace.steps.iter().any(|it| it.place.file != step.place.file && name(it) == name(step));
        let file = markdown::code(paths::file_name(atlas.repo.path(step.place.file)));
        let link =
            link.then(" of ", (has_namesake && symbol.is_some()).then(|| Cited::plain(file)));
        let mut line = match step.caller.zip(symbol) {
            None => {
                Cited::new("1. It starts in ".to_owned(), start.anchor.clone()).then("", Some(link))
            }
            Some((caller, callee)) => {
                let opening = format!("1. {} calls ", name_of(&trace.steps[caller]));
                let choice = step.through.filter(|&(_, count)| count > 1).map(|(named, _)| {
                    Cited::plain(format!(
                        "one implementation of {}",
                        markdown::code(&atlas.repo.qualified_name(named))
                    ))
                });
                Cited::new(opening, call_anchor(atlas, trace, step, callee))
                    .then("", Some(link))
                    .then(", ", choice)
            }
        };
        let does = ["reads", "writes", "calls"].into_iter().filter_map(|wanted| {
            let objects = step.effects.iter().filter(|&&it| verb(it) == wanted).map(|&effect| {
                let object = match effect {
                    Effect::Table(table, _) => whole_snippet(&table.name),
                    Effect::Service(name, _) => name.to_owned(),
                };
                Cited::new(object, effect_anchor(atlas, step, effect))
            });
            Cited::list(&format!("{wanted} "), objects.collect(), "")
        });
        let does = Some(Cited::joined(does.collect(), ", and ")).filter(|it| !it.text.is_empty());
        line = line.then(", which ", does).then("", Some(Cited::plain(".")));
        // A step that follows another one is a new line, so that the list keeps the order of the code.
        let own = step.place.id(atlas.repo);
        let key = format!("step {} {before} {own}", start.name);
        draft.add_distinct(key, line.then(" ", symbol.and_then(|it| atlas.telling_doc(it))));
        before = own;
    }
}

fn verb(effect: Effect<'_>) -> &'static str {
    match effect {
        Effect::Service(..) => "calls",
        _ if effect.is_write() => "writes",
        Effect::Table(..) => "reads",
    }
}

fn call_anchor(atlas: &Atlas<'_>, trace: &Trace<'_>, step: &Step<'_>, callee: SymbolId) -> Anchor {
    let caller = trace.steps[step.caller.unwrap_or_default()].place;
    let target = atlas.target(step.through.map_or(callee, |(named, _)| named));
    // A framework calls the methods of a handler that is a class.
    match caller.symbol().is_some_and(|it| atlas.repo.definition(it).kind.is_type()) {
        true => target.anchor(Basis::Presence),
        false => target.anchor(Basis::UsedBy(atlas.repo.path(caller.file).to_owned())),
    }
}

fn effect_anchor(atlas: &Atlas<'_>, step: &Step<'_>, effect: Effect<'_>) -> Anchor {
    match effect {
        Effect::Table(table, access) => Fact::access(atlas.repo, table, access).anchor(atlas.repo),
        Effect::Service(_, import) => {
            Target::file(atlas.repo.path(step.place.file)).anchor(Basis::Imports(import.to_owned()))
        }
    }
}
