//! axum's routers, and those of utoipa and aide, which wrap them.

use super::builders::{Builders, METHODS, method_named, middleware_label, without_root};
use super::signature::Extractors;
use super::syntax::{Type, chain, is_below};
use crate::application::{Handler, Route};
use crate::findings::Findings;
use crate::routers::RouterId;
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch};

const ROUTERS: &[&str] = &[
    "axum.Router",
    "axum.routing.Router",
    "utoipa_axum.router.OpenApiRouter",
    "aide.axum.ApiRouter",
];
const METHOD_ROUTERS: &[&str] = &["axum.routing", "aide.axum.routing"];
const UTOIPA_ROUTES: &str = "utoipa_axum.routes";
const UNKNOWN_ROUTER: &str = "a router that is not known";

const EXTRACTORS: Extractors = Extractors {
    crates: &["axum", "axum_core", "axum_extra"],
    bodies: &["Json", "Form"],
    guard: &["FromRequestParts", "FromRequest"],
    request: "FromRequest",
    response: "IntoResponse",
};

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        routers: paths! {
            "axum": "Router" "routing";
            "axum.routing": "get" "post" "put" "patch" "delete";
            "axum.routing": "head" "options" "any" "on" "Router";
            "utoipa_axum": "router.OpenApiRouter" "routes";
            "aide.axum": "ApiRouter" "routing";
        },
        names: &["axum.serve"],
        ..Watch::NOTHING
    },
    apply,
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let mut reader = Reader { run, builders: Builders::new("axum") };
    run.calls().for_each(|call| reader.read(call));
    // Nothing tells a whole application from a part of one, unless all that is nested is known.
    if !reader.builders.has_lost(UNKNOWN_ROUTER) {
        let Builders { made, routers, .. } = &mut reader.builders;
        made.iter().for_each(|&router| routers.get(router).is_root = true);
    }
    reader.builders.finish(found);
}

struct Reader<'run, 'a> {
    run: &'run Run<'a>,
    builders: Builders<'run, 'a>,
}

/// One handler of a method router.
struct Endpoint {
    methods: Vec<String>,
    route: Route,
}

impl<'run, 'a> Reader<'run, 'a> {
    fn read(&mut self, call: Call<'run, 'a>) {
        if call.is("axum.serve") {
            for router in call.at(1).map(|app| self.routers_in(app, 4)).unwrap_or_default() {
                self.builders.use_again(router);
                let served = self.builders.routers.of(router);
                served.into_iter().for_each(|it| self.builders.routers.get(it).is_root = true);
            }
        } else if is_below(call, ROUTERS) && call.receiver().is_none() {
            let router = self.builders.create(call, false);
            call.at(0)
                .into_iter()
                .for_each(|from| _ = self.builders.mount((router, call), from, &[]));
        } else if is_below(call, ROUTERS)
            && let Some(router) = self.builders.continued(call, false)
            && (call.name() == "with_state" || !self.builders.is_repeated(call, router))
        {
            self.method(router, call);
        }
    }

    fn method(&mut self, router: RouterId, call: Call<'run, 'a>) {
        let (name, last) = (call.name(), call.arguments().pop());
        let urls = || call.at(0).map(Value::texts).unwrap_or_default();
        match (name.as_str(), last) {
            ("route" | "api_route" | "api_route_with" | "route_with_tsr" | "route_service", _) => {
                let mut endpoints = call.at(1).map(|it| self.endpoints(it, 4)).unwrap_or_default();
                if endpoints.is_empty() && name == "route_service" {
                    endpoints.extend(last.map(|service| service_endpoint(call, service)));
                }
                self.add(router, call, &urls(), endpoints);
            }
            ("routes", Some(routes)) => self.documented(router, call, routes),
            ("nest" | "merge", Some(child)) => {
                let prefixes = if name == "nest" { urls() } else { Vec::new() };
                if !self.builders.mount((router, call), child, &prefixes) && is_ours(child) {
                    self.builders.lose(UNKNOWN_ROUTER, call);
                }
            }
            ("nest_service" | "nest_api_service", Some(service)) => {
                let prefixes = urls();
                if !self.mount_inside((router, call), service, &prefixes) {
                    let urls: Vec<_> = prefixes
                        .iter()
                        .map(|url| format!("{}/*", url.trim_end_matches('/')))
                        .collect();
                    self.add(router, call, &urls, vec![service_endpoint(call, service)]);
                }
            }
            ("fallback_service", Some(service)) => {
                _ = self.mount_inside((router, call), service, &[])
            }
            ("layer" | "route_layer", Some(layer)) => {
                for label in labels(layer).iter().rev() {
                    self.builders.routers.guard_earlier(router, label);
                }
            }
            ("into_make_service" | "into_make_service_with_connect_info", _) => {
                self.builders.routers.get(router).is_root = true
            }
            (typed, Some(handler)) if let Some(method) = typed.strip_prefix("typed_") => {
                let route = EXTRACTORS.route(self.run, handler, call.place());
                let urls = typed_path(self.run, handler).unwrap_or_default();
                self.add(
                    router,
                    call,
                    &urls,
                    vec![Endpoint { methods: vec![method.into()], route }],
                );
            }
            _ => {}
        }
    }

    fn add(&mut self, router: RouterId, call: Call<'_, '_>, urls: &[String], all: Vec<Endpoint>) {
        if all.is_empty() || urls.is_empty() {
            self.builders.lose("a route whose path or methods are not known", call);
        }
        let urls = without_root(urls.to_vec());
        for Endpoint { methods, route } in all {
            self.builders.routers.add(router, Some(call), (&methods, &urls), &route);
        }
    }

    /// The routers that a service is, or that it wraps.
    fn routers_in(&self, service: Value<'run, 'a>, depth: u32) -> Vec<Value<'run, 'a>> {
        if !self.builders.routers.of(service).is_empty() {
            return vec![service];
        }
        let given = chain(service).into_iter().filter(|_| depth > 0).flat_map(Call::arguments);
        given.flat_map(|inner| self.routers_in(inner, depth - 1)).collect()
    }

    fn mount_inside(
        &mut self,
        at: (RouterId, Call<'run, 'a>),
        service: Value<'run, 'a>,
        prefixes: &[String],
    ) -> bool {
        let routers = self.routers_in(service, 4);
        routers.iter().for_each(|&router| _ = self.builders.mount(at, router, prefixes));
        !routers.is_empty()
    }

    /// What a value such as `get(list).post(create).layer(auth)` serves.
    fn endpoints(&self, method_router: Value<'run, 'a>, depth: u32) -> Vec<Endpoint> {
        let mut all = Vec::new();
        for one in method_router.alternatives() {
            let mut own: Vec<Endpoint> = Vec::new();
            for call in chain(one).into_iter().filter(|&call| is_below(call, METHOD_ROUTERS)) {
                let (name, Some(first)) = (call.name(), call.at(0)) else { continue };
                let verb = name.trim_end_matches("_with").trim_end_matches("_service");
                let (methods, handler) = match verb {
                    "any" | "fallback" => (vec![Route::ANY.to_owned()], first),
                    "on" => (filtered_methods(first), call.at(1).unwrap_or(first)),
                    _ if METHODS.contains(&verb) => (vec![verb.to_owned()], first),
                    "merge" if depth > 0 => {
                        own.extend(self.endpoints(first, depth - 1));
                        continue;
                    }
                    "layer" | "route_layer" => {
                        own.iter_mut()
                            .for_each(|it| _ = it.route.guards.splice(0..0, labels(first)));
                        continue;
                    }
                    _ => continue,
                };
                let route = EXTRACTORS.route(self.run, handler, call.place());
                own.extend((!methods.is_empty()).then_some(Endpoint { methods, route }));
            }
            all.extend(own);
        }
        all
    }

    /// utoipa's `routes!(list, create)` takes each path from the handler's `#[utoipa::path]`.
    fn documented(&mut self, router: RouterId, call: Call<'_, '_>, routes: Value<'run, 'a>) {
        let calls = chain(routes);
        let Some((listed, later)) = calls.split_first().filter(|(it, _)| it.is(UTOIPA_ROUTES))
        else {
            return self.builders.lose("a route whose path or methods are not known", call);
        };
        let layers = later.iter().rev().filter(|call| call.name() == "layer");
        let guards: Vec<String> = layers.filter_map(|call| call.at(0)).flat_map(labels).collect();
        for handler in listed.arguments() {
            let path = handler.declaration().and_then(|it| it.decorator("utoipa.path"));
            let keywords = path.map(Call::keywords).unwrap_or_default();
            let methods = keywords.iter().flat_map(|(key, value)| match key.as_str() {
                "method" => value.one_or_many().into_iter().filter_map(method_named).collect(),
                _ => Vec::from_iter(METHODS.contains(&key.as_str()).then(|| key.clone())),
            });
            let part = |key| path?.keyword(key).map(Value::texts)?.pop();
            let url = part("path").map(|url| part("context_path").unwrap_or_default() + &url);
            let mut route = EXTRACTORS.route(self.run, handler, handler.place());
            route.guards.splice(0..0, guards.iter().cloned());
            self.add(
                router,
                call,
                url.as_slice(),
                vec![Endpoint { methods: methods.collect(), route }],
            );
        }
    }
}

/// What a library makes with no router of ours, such as a page of documentation, hides no route of
/// ours.
fn is_ours(router: Value<'_, '_>) -> bool {
    router.path().is_none_or(|_| chain(router).is_empty())
        || ROUTERS.iter().any(|top| router.is_below(top))
}

fn service_endpoint(call: Call<'_, '_>, service: Value<'_, '_>) -> Endpoint {
    let made = chain(service).first().map(|first| first.path()).filter(|path| !path.is_empty());
    let handler = made.map_or_else(|| service.handler(), Handler::Outside);
    Endpoint { methods: vec![Route::ANY.to_owned()], route: Route::new(handler, call.place()) }
}

/// Those of `MethodFilter::GET.or(MethodFilter::PUT)`.
fn filtered_methods(filter: Value<'_, '_>) -> Vec<String> {
    let calls = chain(filter);
    let first = calls.first().and_then(|call| call.receiver()).unwrap_or(filter);
    let others = calls.into_iter().flat_map(Call::arguments);
    [first].into_iter().chain(others).filter_map(method_named).collect()
}

/// Those of a layer, of a tuple of them or of a `ServiceBuilder`, the outermost first.
fn labels(layer: Value<'_, '_>) -> Vec<String> {
    let layers = match layer.is_below("tower.ServiceBuilder") {
        true => {
            let added = chain(layer).into_iter().filter(|call| call.name().ends_with("layer"));
            added.filter_map(|call| call.at(0)).collect()
        }
        false => layer.one_or_many(),
    };
    // An extension only hands a value to the handlers.
    let is_state = |layer: &Value<'_, '_>| {
        ["axum.Extension", "axum.extract.Extension", "axum.AddExtensionLayer"]
            .iter()
            .any(|top| layer.is_below(top))
    };
    layers.into_iter().filter(|layer| !is_state(layer)).map(middleware_label).collect()
}

/// With axum-extra, the type of the first parameter has the path.
fn typed_path(run: &Run<'_>, handler: Value<'_, '_>) -> Option<Vec<String>> {
    let path = Type::of(*handler.declaration()?.parts().first()?)?.own(run)?;
    let mut attributes = run.declaration(path)?.decorators().into_iter();
    Some(attributes.find(|attribute| attribute.name() == "typed_path")?.at(0)?.texts())
}
