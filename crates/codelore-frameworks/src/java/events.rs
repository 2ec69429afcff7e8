//! From the code that publishes one of Spring's events to the methods that listen for it.

use codelore_facts::{SymbolId, Term, Value};
use rustc_hash::FxHashMap;

use super::annotated::Annotated;
use super::queries::instances;
use super::typed_calls;
use crate::application::{Link, LinkKind};
use crate::findings::Findings;

const LISTENERS: [&str; 3] = [
    "org.springframework.context.event.EventListener",
    "org.springframework.transaction.event.TransactionalEventListener",
    "org.springframework.modulith.events.ApplicationModuleListener",
];
const LISTENER: &str = "org.springframework.context.ApplicationListener";

pub(super) fn read(annotated: &Annotated<'_, '_>, found: &mut Findings) {
    let (run, binder) = (annotated.run, annotated.run.binder());
    let mut calls = typed_calls::find(annotated, |name| name == "publishEvent");
    calls.retain(|call| {
        let is_springs = |&value: &Value| {
            binder.path_of(value).is_some_and(|it| it.starts_with("org.springframework."))
        };
        call.receiver(annotated).values.iter().any(is_springs)
    });
    let listeners = if calls.is_empty() { FxHashMap::default() } else { listeners(annotated) };
    for call in calls {
        // The event may be of any class below the one that is declared.
        for event in instances(&call.first_argument(annotated)) {
            let classes = run.lineage(event).into_iter().chain(run.descendants(event));
            let methods = classes.filter_map(|class| listeners.get(&class)).flatten();
            let heard =
                methods.filter(|method| annotated.configuration.sees(call.place.file, method.file));
            found.links.extend(heard.map(|&to| Link {
                from: call.place,
                to,
                kind: LinkKind::Registration,
            }));
        }
    }
}

/// By the class of their events.
fn listeners(annotated: &Annotated<'_, '_>) -> FxHashMap<SymbolId, Vec<SymbolId>> {
    let (binder, mut all) = (annotated.run.binder(), FxHashMap::<_, Vec<_>>::default());
    let taken_by = |method: SymbolId| {
        let facts = binder.project().facts(method.file);
        let Term::Function { parameters, .. } = facts.term(annotated.definition(method).yields)
        else {
            return Vec::new();
        };
        let types = facts.list(parameters).first().map(|&first| binder.type_of(method.file, first));
        instances(&types.unwrap_or_default()).collect()
    };
    for (symbol, method) in annotated.declarations(&LISTENERS) {
        let listed = LISTENERS
            .iter()
            .filter_map(|path| annotated.find(method, path))
            .flat_map(|it| it.items(&["value", "classes"]));
        let listed: Vec<SymbolId> = listed.filter_map(|class| class.symbol()).collect();
        let events = if listed.is_empty() { taken_by(symbol) } else { listed };
        events.into_iter().for_each(|event| all.entry(event).or_default().push(symbol));
    }
    for &file in &annotated.files {
        let facts = binder.project().facts(file);
        for (definition, _) in
            facts.indexed_definitions().filter(|it| facts.name(it.1.name) == "onApplicationEvent")
        {
            let method = SymbolId { file, definition };
            if annotated.parent(method).is_some_and(|class| {
                annotated.run.outside_bases(class).iter().any(|it| it == LISTENER)
            }) {
                taken_by(method)
                    .into_iter()
                    .for_each(|event| all.entry(event).or_default().push(method));
            }
        }
    }
    all
}
