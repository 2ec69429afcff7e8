//! The applications and blueprints of Flask, and of Quart, which has the same interface.

pub(super) mod config;
mod restful;

use codelore_facts::SymbolId;

use super::classes::{self, label, method_in, name_in, texts_of};
use super::clients::NamedRequests;
use super::{METHODS, mount_all};
use crate::application::{Handler, Route, UNKNOWN_PART};
use crate::findings::Findings;
use crate::routers::{Mount, RouterId, Routers};
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch};

const PACKAGES: &[&str] = &["flask", "quart"];

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        needs: PACKAGES,
        routers: &[
            "flask.Flask",
            "flask.Blueprint",
            "flask.app.Flask",
            "flask.blueprints.Blueprint",
            "quart.Quart",
            "quart.Blueprint",
            "flask_restful.Api",
            "flask_restx.Api",
            "flask_restx.Namespace",
            "flask_restplus.Api",
            "flask_restplus.Namespace",
        ],
        ..Watch::NOTHING
    },
    apply,
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let mut reader = Reader {
        run,
        routers: Routers::new("Flask"),
        blueprints: Vec::new(),
        endpoints: Vec::new(),
        found,
    };
    for call in run.calls() {
        let path = call.path();
        match (method_in(PACKAGES, &path), name_in(PACKAGES, &path)) {
            (Some((class @ ("Flask" | "Quart" | "Blueprint"), method)), _)
                if !method.contains('.') =>
            {
                if let Some(router) = reader.routers.receiver(call, class != "Blueprint") {
                    reader.method(router, call, method);
                }
            }
            (None, Some("Flask" | "Quart")) => _ = reader.routers.create(Some(call), true),
            (None, Some("Blueprint")) => reader.blueprint(call),
            _ => reader.extension(call, &path),
        }
    }
    let Reader { routers, endpoints, .. } = reader;
    let first = found.routes.len();
    routers.finish(found);
    NamedRequests::read(
        run,
        &["flask.url_for", "flask.helpers.url_for", "quart.url_for"],
        "endpoint",
    )
    .attach(&mut found.routes[first..], &endpoints);
}

struct Reader<'run, 'a, 'found> {
    run: &'run Run<'a>,
    routers: Routers<'run, 'a>,
    /// Each with its name.
    blueprints: Vec<(RouterId, String)>,
    /// What `url_for` calls the routes that are declared at each place.
    endpoints: Vec<super::clients::RouteName>,
    found: &'found mut Findings,
}

impl<'run, 'a> Reader<'run, 'a, '_> {
    fn blueprint(&mut self, call: Call<'run, 'a>) {
        let router = self.routers.create(Some(call), false);
        self.routers.get(router).prefixes =
            call.argument(5, "url_prefix").map(Value::texts).unwrap_or_default();
        self.blueprints
            .extend(call.argument(0, "name").and_then(Value::text).map(|name| (router, name)));
    }

    fn method(&mut self, router: RouterId, call: Call<'run, 'a>, method: &str) {
        match method {
            "register_blueprint" => {
                let prefixes = call.keyword("url_prefix").map(Value::texts).unwrap_or_default();
                let mount =
                    Mount { replaces_prefix: !prefixes.is_empty(), prefixes, ..Mount::default() };
                mount_all(
                    &mut self.routers,
                    (router, call),
                    call.argument(0, "blueprint"),
                    &mount,
                    self.found,
                );
            }
            "before_request" => {
                let guard = call.decorated().or(call.at(0)).map(|guard| label(self.run, guard));
                self.routers.get(router).guards.extend(guard);
            }
            "route" => self.route(router, call, call.decorated(), None),
            "add_url_rule" => self.route(router, call, call.argument(2, "view_func"), None),
            "websocket" => self.route(router, call, call.decorated(), Some("WS")),
            _ if METHODS.contains(&method) => {
                self.route(router, call, call.decorated(), Some(method))
            }
            _ => {}
        }
    }

    fn route(
        &mut self,
        router: RouterId,
        call: Call<'run, 'a>,
        view: Option<Value<'run, 'a>>,
        method: Option<&str>,
    ) {
        let Some(rule) = call.argument(0, "rule") else { return };
        let methods = method
            .map(|method| vec![method.to_owned()])
            .or_else(|| listed_methods(call.keyword("methods")));
        let as_view = view.and_then(Value::call).filter(|made| made.name() == "as_view");
        let endpoint =
            call.argument(1, "endpoint").or(as_view.and_then(|made| made.argument(0, "name")));
        let name =
            endpoint.and_then(Value::text).or_else(|| Some(view?.declaration()?.name().to_owned()));
        let mut route =
            Route::new(view.map_or(Handler::Unknown, Value::handler), call.place_of(rule));
        self.name_endpoint(router, name, &route);
        if let Some(class) = as_view.and_then(|made| made.receiver()?.symbol()) {
            return self.class_routes((router, call), class, (methods, &rule.texts()), &route);
        }
        let function = view.and_then(Value::declaration);
        route.guards.extend(
            function.map(|it| classes::guards_below(self.run, it, route.place)).unwrap_or_default(),
        );
        let methods = methods.unwrap_or_else(|| vec!["GET".to_owned()]);
        self.routers.add(router, Some(call), (&methods, &rule.texts()), &route);
    }

    /// Adds a route for each method that a view or a resource serves.
    fn class_routes(
        &mut self,
        (router, call): (RouterId, Call<'run, 'a>),
        class: SymbolId,
        (methods, urls): (Option<Vec<String>>, &[String]),
        route: &Route,
    ) {
        let lineage = classes::lineage(self.run, class);
        let defined = METHODS.iter().filter(|name| classes::member(&lineage, name).is_some());
        let defined = Some(defined.map(|&name| name.to_owned()).collect::<Vec<_>>())
            .filter(|all| !all.is_empty());
        let methods =
            methods.or_else(|| listed_methods(classes::attribute(&lineage, "methods"))).or(defined);
        for method in methods.unwrap_or_else(|| vec!["GET".to_owned()]) {
            let method = method.to_lowercase();
            let function = classes::member(&lineage, &method)
                .or_else(|| classes::member(&lineage, "dispatch_request"));
            let mut guards = route.guards.clone();
            for name in ["decorators", "method_decorators"] {
                let listed = classes::attribute(&lineage, name);
                let listed = listed.and_then(|all| {
                    if all.entries().is_some() { all.field(&method) } else { Some(all) }
                });
                // The last in the list is applied last, and so runs first.
                guards.extend(
                    listed
                        .into_iter()
                        .flat_map(Value::one_or_many)
                        .rev()
                        .map(|it| label(self.run, it)),
                );
            }
            guards.extend(classes::guards(
                self.run,
                &function.map(|it| it.decorators()).unwrap_or_default(),
            ));
            let served_by = function.and_then(|it| it.value()?.symbol()).unwrap_or(class);
            let route = Route { handler: Handler::Definition(served_by), guards, ..route.clone() };
            self.routers.add(router, Some(call), (&[method], urls), &route);
        }
    }

    fn name_endpoint(&mut self, router: RouterId, name: Option<String>, route: &Route) {
        let blueprint = self.blueprints.iter().find(|(own, _)| *own == router);
        let full = name
            .map(|name| blueprint.map_or_else(|| name.clone(), |(_, own)| format!("{own}.{name}")));
        self.endpoints.extend(full.map(|name| super::clients::RouteName {
            name,
            place: route.place,
            url: None,
        }));
    }
}

fn listed_methods(listed: Option<Value<'_, '_>>) -> Option<Vec<String>> {
    let methods = texts_of(Some(listed?));
    Some(if methods.is_empty() { vec![UNKNOWN_PART.to_owned()] } else { methods })
}
