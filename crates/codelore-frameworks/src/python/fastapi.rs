//! The applications and routers of FastAPI and of Starlette, on which it is built.

use super::classes::{label, made_as, method_in, name_in, texts_of};
use super::dependencies::Dependencies;
use super::{METHODS, mount_all};
use crate::application::{Handler, Route, Topic, UNKNOWN_PART};
use crate::findings::Findings;
use crate::routers::{Mount, RouterId, Routers};
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch};

const PACKAGES: &[&str] = &["fastapi", "starlette"];

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        needs: PACKAGES,
        routers: &[
            "fastapi.FastAPI",
            "fastapi.APIRouter",
            "fastapi.applications.FastAPI",
            "fastapi.routing.APIRouter",
            "starlette.applications.Starlette",
            "starlette.routing.Router",
        ],
        names: &["fastapi.Depends", "fastapi.Security", "starlette.routing.Route"],
        telling: |path| {
            super::classes::first_of(&["fastapi.Depends", "fastapi.Security"], &[], path)
        },
        ..Watch::NOTHING
    },
    apply,
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let has_fastapi = super::modules::is_imported(run.codebase(), "fastapi");
    let mut routers = Routers::new(if has_fastapi { "FastAPI" } else { "Starlette" });
    routers.joins_plainly = true;
    let mut reader = Reader { run, routers, dependencies: Dependencies::new(run), found, depth: 0 };
    for call in run.calls() {
        let path = call.path();
        if let Some((class, method)) = method_in(PACKAGES, &path) {
            reader.method(call, class, method);
        } else if let Some(class @ ("FastAPI" | "APIRouter" | "Starlette" | "Router")) =
            name_in(PACKAGES, &path)
        {
            reader.create(call, class);
        }
    }
    let Reader { routers, dependencies, .. } = reader;
    let first = found.routes.len();
    routers.finish(found);
    found.links.extend(dependencies.links(&found.routes[first..]));
}

struct Reader<'run, 'a, 'found> {
    run: &'run Run<'a>,
    routers: Routers<'run, 'a>,
    dependencies: Dependencies<'run, 'a>,
    found: &'found mut Findings,
    /// How many lists of routes are being read, one inside the other.
    depth: usize,
}

impl<'run, 'a> Reader<'run, 'a, '_> {
    fn create(&mut self, call: Call<'run, 'a>, class: &str) {
        let id = self.routers.create(Some(call), class != "APIRouter");
        let guards = [self.middleware(call), self.dependencies.listed(call)].concat();
        let router = self.routers.get(id);
        router.prefixes = call.keyword("prefix").map(Value::texts).unwrap_or_default();
        router.guards = guards;
        self.listed(id, call.argument(if class == "Router" { 0 } else { 1 }, "routes"));
    }

    fn method(&mut self, call: Call<'run, 'a>, class: &str, method: &str) {
        if !matches!(class, "FastAPI" | "APIRouter" | "Starlette" | "Router") {
            return;
        }
        // An application keeps its routes in its `router`, and that in its `routes`.
        let owner =
            (0..method.matches('.').count()).fold(call.receiver(), |part, _| part?.receiver());
        let known = owner.and_then(|owner| self.routers.of(owner).first().copied());
        let Some(router) = known.or_else(|| self.routers.receiver(call, class != "APIRouter"))
        else {
            return;
        };
        match method.trim_start_matches("router.") {
            "include_router" => {
                let prefixes = call.keyword("prefix").map(Value::texts).unwrap_or_default();
                let mount =
                    Mount { prefixes, guards: self.dependencies.listed(call), ..Mount::default() };
                mount_all(
                    &mut self.routers,
                    (router, call),
                    call.argument(0, "router"),
                    &mount,
                    self.found,
                );
            }
            "mount" => self.mount(router, call),
            "routes.append" | "routes.extend" => self.listed(router, call.at(0)),
            "routes.insert" => self.listed(router, call.at(1)),
            // What is added last runs first.
            "add_middleware" | "middleware" => {
                let added = call.decorated().or(call.argument(0, "middleware_class"));
                let labels: Vec<String> =
                    added.map(|added| label(self.run, added)).into_iter().collect();
                self.routers.get(router).guards.splice(0..0, labels);
            }
            "api_route" | "add_api_route" | "route" | "add_route" => self.route(router, call, None),
            "websocket" | "websocket_route" | "add_api_websocket_route" | "add_websocket_route" => {
                self.route(router, call, Some("WS"))
            }
            method if METHODS.contains(&method) => self.route(router, call, Some(method)),
            _ => {}
        }
    }

    /// Reads a list such as `[Route("/", home), Mount("/api", routes=[…])]`.
    fn listed(&mut self, router: RouterId, routes: Option<Value<'run, 'a>>) {
        const MOST_DEPTH: usize = 6;
        self.depth += 1;
        for item in
            routes.filter(|_| self.depth <= MOST_DEPTH).into_iter().flat_map(Value::one_or_many)
        {
            let made = made_as(self.run, item);
            match (made.iter().find_map(|path| name_in(PACKAGES, path)), item.call()) {
                (Some("Route" | "APIRoute"), Some(call)) => self.route(router, call, None),
                (Some("WebSocketRoute" | "APIWebSocketRoute"), Some(call)) => {
                    self.route(router, call, Some("WS"))
                }
                (Some("Mount"), Some(call)) => self.mount(router, call),
                _ => self.found.not_followed(
                    Topic::Routes,
                    "routes that are not known",
                    item.place(),
                ),
            }
        }
        self.depth -= 1;
    }

    fn mount(&mut self, parent: RouterId, call: Call<'run, 'a>) {
        let written = call.argument(0, "path").map(Value::texts).unwrap_or_default();
        let prefixes: Vec<String> =
            written.iter().map(|path| path.trim_end_matches('/').to_owned()).collect();
        let (application, guards) = (call.argument(1, "app"), self.middleware(call));
        let mut children = application.map(|it| self.routers.of(it)).unwrap_or_default();
        if let Some(routes) = call.argument(2, "routes").filter(|routes| !routes.is_text()) {
            children.push(self.routers.create(Some(call), false));
            self.listed(children[children.len() - 1], Some(routes));
        }
        if let (Some(other), true) = (application, children.is_empty()) {
            let urls: Vec<String> =
                prefixes.iter().map(|prefix| format!("{prefix}/{{path:path}}")).collect();
            let route = Route { guards, ..Route::new(other.handler(), call.place()) };
            return self.routers.add(parent, Some(call), (&[Route::ANY], &urls), &route);
        }
        let mount = Mount { prefixes, guards, ..Mount::default() };
        children
            .into_iter()
            .for_each(|child| self.routers.mount(parent, Some(call), child, mount.clone()));
    }

    fn route(&mut self, router: RouterId, call: Call<'run, 'a>, method: Option<&str>) {
        let Some(url) = call.argument(0, "path") else { return };
        let endpoint =
            call.decorated().or_else(|| call.argument(1, "endpoint")).or(call.keyword("route"));
        let handler = endpoint.map_or(Handler::Unknown, Value::handler);
        let mut route = Route::new(handler, call.place_of(url));
        route.guards = [self.middleware(call), self.dependencies.listed(call)].concat();
        let declared = endpoint.and_then(Value::declaration);
        if let Some(function) = declared.filter(|declared| declared.is_function()) {
            self.dependencies.describe(function, call, &mut route);
        }
        let listed = call.argument(if call.decorated().is_some() { 1 } else { 2 }, "methods");
        let methods = match (method, listed) {
            (Some(method), _) => vec![method.to_owned()],
            (None, Some(listed)) => Some(texts_of(Some(listed)))
                .filter(|all| !all.is_empty())
                .unwrap_or_else(|| vec![UNKNOWN_PART.to_owned()]),
            // A class is handed each request, whatever its method.
            (None, None) if declared.is_some_and(|declared| declared.is_class()) => {
                vec![Route::ANY.to_owned()]
            }
            (None, None) => vec!["GET".to_owned()],
        };
        self.routers.add(router, Some(call), (&methods, &url.texts()), &route);
    }

    fn middleware(&self, call: Call<'_, '_>) -> Vec<String> {
        let listed = call.keyword("middleware").and_then(Value::items).unwrap_or_default();
        let classes = listed.into_iter().filter_map(|wrapped| wrapped.call()?.at(0));
        classes.map(|class| label(self.run, class)).collect()
    }
}
