//! Spring's functional routers, in MVC and in WebFlux.

use codelore_facts::SymbolId;

use super::annotation::constant_name;
use super::configuration::Configuration;
use super::restrictions;
use crate::application::{Place, Route, Topic, UNKNOWN_PART};
use crate::findings::Findings;
use crate::routers::{Mount, RouterId, Routers};
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch};

const MAKERS: [&str; 4] = [
    "org.springdoc.webflux.core.fn.SpringdocRouteBuilder",
    "org.springdoc.webmvc.core.fn.SpringdocRouteBuilder",
    "org.springframework.web.reactive.function.server.RouterFunctions",
    "org.springframework.web.servlet.function.RouterFunctions",
];
const PREDICATES: [&str; 2] = [
    "org.springframework.web.reactive.function.server.RequestPredicates",
    "org.springframework.web.servlet.function.RequestPredicates",
];
const BEAN: &str = "org.springframework.context.annotation.Bean";
const METHODS: [&str; 7] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];
/// A predicate is joined of this many at most.
const MOST_DEPTH: u32 = 6;

pub(super) const RULE: Rule = Rule {
    watch: Watch { routers: &MAKERS, callbacks: &["nest", "path"], ..Watch::NOTHING },
    apply,
};

/// The method, if one is asked for, and the path of some requests.
type Requests = (Option<String>, String);

struct Reader<'run, 'a> {
    run: &'run Run<'a>,
    routers: Routers<'run, 'a>,
    /// Each router that a static method has made, and where.
    made: Vec<(RouterId, Place)>,
    mounted: Vec<RouterId>,
    /// The groups whose routes are what a function gives.
    supplied: Vec<(RouterId, Value<'run, 'a>)>,
}

fn apply(run: &Run<'_>, in_files: &Findings, found: &mut Findings) {
    let (made, mounted, supplied) = Default::default();
    let mut reader = Reader { run, routers: Routers::new("Spring"), made, mounted, supplied };
    for call in run.calls().filter(|call| MAKERS.iter().any(|top| call.callee().is_below(top))) {
        let receiver = call.receiver().and_then(|it| reader.routers.of(it).first().copied());
        let router = match (receiver, call.name().as_str()) {
            (Some(router), _) => router,
            (None, "route" | "nest") => reader.routers.create(Some(call), false),
            _ => continue,
        };
        reader.made.extend(receiver.is_none().then(|| (router, call.place())));
        reader.routers.get(router).is_root |= is_in_bean(run, call);
        reader.read(router, call, found);
        reader.routers.name(call.result(), router);
    }
    reader.mount_supplied(found);
    if !reader.made.is_empty() {
        reader.finish(&Configuration::new(run, in_files), found);
    }
}

/// Spring serves the routers that are beans. Other code may mount any other anywhere.
fn is_in_bean(run: &Run<'_>, call: Call<'_, '_>) -> bool {
    let Some(function) = call.place().symbol() else { return false };
    let callers = run.users(function).iter().filter(|(file, _)| *file == function.file);
    let callers =
        callers.filter_map(|(_, used)| Some(SymbolId { definition: used.from?, ..function }));
    let mut around = [function].into_iter().chain(callers).filter_map(|it| run.declaration(it));
    around.any(|function| function.decorator(BEAN).is_some())
}

impl<'run, 'a> Reader<'run, 'a> {
    fn read(&mut self, router: RouterId, call: Call<'run, 'a>, found: &mut Findings) {
        let (name, mut arguments) = (call.name(), call.arguments());
        // The last argument of springdoc's builder is a function that documents the route.
        let most = match name.as_str() {
            _ if !call.callee().is_below("org.springdoc") => usize::MAX,
            "nest" | "path" => 2,
            "add" | "filter" | "before" => 1,
            _ => arguments.len().saturating_sub(1),
        };
        arguments.truncate(most);
        match (name.as_str(), &arguments[..]) {
            (method, given) if METHODS.contains(&method) => {
                let own = vec![(Some(name.clone()), String::new())];
                self.add(router, call, own, given);
            }
            ("route" | "andRoute", given) => {
                self.add(router, call, vec![(None, String::new())], given)
            }
            ("nest" | "andNest" | "path", &[test, inner]) => {
                let prefixes =
                    requests(test, MOST_DEPTH).into_iter().map(|(_, path)| path).collect();
                let group = self.routers.create(None, false);
                self.routers.mount(
                    router,
                    Some(call),
                    group,
                    Mount { prefixes, ..Mount::default() },
                );
                call.handed_over().into_iter().for_each(|handed| self.routers.name(handed, group));
                match inner.declaration().filter(|function| function.is_function()) {
                    Some(function) if function.parts().is_empty() => {
                        self.supplied.push((group, inner))
                    }
                    Some(_) => {}
                    None => self.mount(group, call, inner, found),
                }
            }
            ("add" | "and" | "andOther", &[inner]) => self.mount(router, call, inner, found),
            ("filter" | "before", &[guard]) => self.routers.get(router).guards.push(guard.label()),
            _ => {}
        }
    }

    /// The last argument is the handler.
    fn add(
        &mut self,
        router: RouterId,
        call: Call<'run, 'a>,
        own: Vec<Requests>,
        given: &[Value<'_, '_>],
    ) {
        let Some((handler, tests)) = given.split_last() else { return };
        let all = tests.iter().fold(own, |all, &test| both(&all, &requests(test, MOST_DEPTH)));
        let condition =
            call.place().symbol().and_then(|bean| restrictions::condition(self.run, bean));
        let route = Route { condition, ..Route::new(handler.handler(), call.place()) };
        for (method, path) in all {
            let method = method.unwrap_or_else(|| Route::ANY.to_owned());
            self.routers.add(router, Some(call), (&[method], &[path]), &route);
        }
    }

    fn mount(
        &mut self,
        parent: RouterId,
        call: Call<'_, '_>,
        inner: Value<'_, '_>,
        found: &mut Findings,
    ) {
        let children = self.routers.of(inner);
        if children.is_empty() {
            found.not_followed(Topic::Routes, "a router that is not known", call.place());
        }
        for child in children {
            self.routers.mount(parent, Some(call), child, Mount::default());
            self.mounted.push(child);
        }
    }

    /// A function gives the routers that it makes and does not mount itself. Inner ones go first.
    fn mount_supplied(&mut self, found: &mut Findings) {
        for (group, supplier) in std::mem::take(&mut self.supplied).into_iter().rev() {
            let Some(function) = supplier.declaration() else { continue };
            let (file, [first, last]) = (function.place().file, function.lines());
            let is_inside = |&&(router, place): &&(RouterId, Place)| {
                place.file == file
                    && (first..=last).contains(&place.line)
                    && !self.mounted.contains(&router)
            };
            match self.made.iter().rfind(is_inside) {
                Some(&(child, _)) => {
                    self.routers.mount(group, None, child, Mount::default());
                    self.mounted.push(child);
                }
                None => found.not_followed(
                    Topic::Routes,
                    "a router that is not known",
                    supplier.place(),
                ),
            }
        }
    }

    fn finish(mut self, configuration: &Configuration<'_>, found: &mut Findings) {
        for &(router, place) in self.made.iter().filter(|it| !self.mounted.contains(&it.0)) {
            let router = self.routers.get(router);
            router.prefixes.extend(router.is_root.then(|| configuration.spring_prefix(place.file)));
        }
        self.routers.finish(found);
    }
}

/// What a pattern or a `RequestPredicate` lets through.
fn requests(test: Value<'_, '_>, depth: u32) -> Vec<Requests> {
    let paths = |method: Option<String>, pattern: Value<'_, '_>| {
        pattern.texts().into_iter().map(|path| (method.clone(), path)).collect()
    };
    // A wildcard import of the routers' own class may have lent its path to the result.
    let is_known = |call: &Call<'_, '_>| {
        PREDICATES.iter().chain(&MAKERS).any(|top| call.callee().is_below(top))
    };
    let Some(call) = test.call().filter(|call| depth > 0 && is_known(call)) else {
        let is_function = test.declaration().is_some_and(|it| it.is_function());
        return if is_function { vec![(None, String::new())] } else { paths(None, test) };
    };
    let inner =
        |value: Option<Value<'_, '_>>| value.map(|it| requests(it, depth - 1)).unwrap_or_default();
    match (call.name().as_str(), call.at(0)) {
        (method, Some(pattern)) if METHODS.contains(&method) => {
            paths(Some(method.to_owned()), pattern)
        }
        ("path", Some(pattern)) => paths(None, pattern),
        ("method" | "methods", _) => call
            .arguments()
            .into_iter()
            .map(|method| (constant_name(method), String::new()))
            .collect(),
        ("and", other) => both(&inner(call.receiver()), &inner(other)),
        ("or", other) => crate::findings::sorted([inner(call.receiver()), inner(other)].concat()),
        ("negate", _) if inner(call.receiver()).iter().any(|(_, path)| !path.is_empty()) => {
            vec![(None, UNKNOWN_PART.to_owned())]
        }
        _ => vec![(None, String::new())],
    }
}

fn both(first: &[Requests], second: &[Requests]) -> Vec<Requests> {
    let pairs = first.iter().flat_map(|one| second.iter().map(move |other| (one, other)));
    let merged = pairs.map(|(one, other)| {
        let path = if one.1.is_empty() { &other.1 } else { &one.1 };
        (one.0.clone().or_else(|| other.0.clone()), path.clone())
    });
    crate::findings::sorted(merged.collect())
}
