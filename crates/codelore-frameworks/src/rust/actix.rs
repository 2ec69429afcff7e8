//! Actix Web's applications, scopes and resources, and the attributes that make a handler a
//! service.

use codelore_facts::SymbolId;
use rustc_hash::FxHashSet;

use super::builders::{Builders, METHODS, method_named, middleware_label};
use super::signature::Extractors;
use super::syntax::{chain, is_below};
use crate::application::{Handler, Route};
use crate::findings::Findings;
use crate::routers::RouterId;
use crate::rule::Rule;
use crate::run::{Call, Declaration, Run, Value, Watch};

const APPLICATION: &str = "actix_web.App";
const SCOPES: &[&str] = paths! {
    "actix_web": "Scope" "web.scope" "web.ServiceConfig";
    "utoipa_actix_web": "scope" "service_config";
};
const RESOURCES: &[&str] = paths! { "actix_web": "Resource" "web.resource"; };
const ATTRIBUTES: &[&str] = paths! {
    "actix_web": "get" "post" "put" "patch" "delete" "head" "options" "trace" "connect" "route";
    "actix_web_codegen": "get" "post" "put" "patch" "delete" "head" "options" "route";
};
const UNKNOWN_SERVICE: &str = "a service that is not known";

const EXTRACTORS: Extractors = Extractors {
    crates: &["actix_web", "actix_multipart", "actix_web_validator"],
    bodies: &["Json", "Form", "MultipartForm"],
    guard: &["FromRequest"],
    request: "FromRequest",
    response: "Responder",
};

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        routers: paths! {
            "actix_web": "App" "Scope" "Resource" "Route" "services";
            "actix_web.web": "scope" "resource" "ServiceConfig" "route" "method" "to" "redirect";
            "actix_web.web": "get" "post" "put" "patch" "delete" "head" "trace";
            "utoipa_actix_web": "scope" "service_config";
        },
        names: ATTRIBUTES,
        callbacks: &["configure"],
        ..Watch::NOTHING
    },
    apply,
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let mut reader =
        Reader { run, builders: Builders::new("Actix Web"), served: FxHashSet::default() };
    run.calls().for_each(|call| reader.read(call));
    // A handler that nothing was seen to register may be among what was not followed.
    if reader.served.is_empty() || reader.builders.has_lost(UNKNOWN_SERVICE) {
        let rest = reader.builders.routers.create(None, false);
        for attribute in run.calls().filter(|&call| is_below(call, ATTRIBUTES)) {
            let is_served =
                |it: &Value<'_, '_>| it.symbol().is_some_and(|it| reader.served.contains(&it));
            if let Some(handler) = attribute.decorated().filter(|it| !is_served(it)) {
                reader.attributed(rest, None, handler);
            }
        }
    }
    reader.builders.finish(found);
}

struct Reader<'run, 'a> {
    run: &'run Run<'a>,
    builders: Builders<'run, 'a>,
    /// The handlers with attributes that have been registered.
    served: FxHashSet<SymbolId>,
}

impl<'run, 'a> Reader<'run, 'a> {
    fn read(&mut self, call: Call<'run, 'a>) {
        let is_root = is_below(call, &[APPLICATION]);
        if !is_root && !is_below(call, SCOPES) && !is_below(call, RESOURCES) {
            return;
        }
        if call.receiver().is_none() {
            let router = self.builders.create(call, is_root);
            let paths = call.at(0).map(Value::one_or_many).unwrap_or_default();
            self.builders.routers.get(router).prefixes =
                paths.into_iter().flat_map(Value::texts).collect();
        } else if let Some(router) = self.builders.continued(call, is_root) {
            call.handed_over().into_iter().for_each(|it| self.builders.routers.name(it, router));
            if !call.name().ends_with("data") && !self.builders.is_repeated(call, router) {
                self.method(router, call);
            }
        }
    }

    fn method(&mut self, router: RouterId, call: Call<'run, 'a>) {
        let (name, Some(last)) = (call.name(), call.arguments().pop()) else { return };
        let here = [String::new()];
        match name.as_str() {
            "service" => self.service(router, call, last, 4),
            "route" => {
                let urls = call.at(0).filter(|_| call.at(1).is_some()).map(Value::texts);
                for route in last.alternatives() {
                    self.route(router, call, urls.as_deref().unwrap_or(&here), &chain(route));
                }
            }
            "to" => self.route(router, call, &here, &chain(call.result())),
            "configure" if last.declaration().is_none() => {
                self.builders.lose(UNKNOWN_SERVICE, call)
            }
            // What is added last runs first.
            "wrap" | "wrap_fn" => {
                self.builders.routers.get(router).guards.insert(0, middleware_label(last))
            }
            "guard" if method_named(last).is_none() => {
                self.builders.routers.get(router).guards.push(last.label())
            }
            method if METHODS.contains(&method) && is_below(call, RESOURCES) => {
                let route = EXTRACTORS.route(self.run, last, call.place());
                self.builders.routers.add(router, Some(call), (&[method], &here), &route);
            }
            _ => {}
        }
    }

    /// `links` are the calls of `web::get().to(handler)`, or of a resource that ends in `to`.
    fn route(
        &mut self,
        router: RouterId,
        call: Call<'_, '_>,
        urls: &[String],
        links: &[Call<'run, 'a>],
    ) {
        let handler = links.iter().rfind(|link| matches!(link.name().as_str(), "to" | "service"));
        let Some(handler) = handler.and_then(|link| link.at(0)) else {
            return self.builders.lose("a route whose handler is not known", call);
        };
        let (mut route, mut methods) =
            (EXTRACTORS.route(self.run, handler, call.place()), Vec::new());
        for link in links {
            match (link.name().as_str(), link.at(0)) {
                (method, None) if METHODS.contains(&method) => methods.push(method.to_owned()),
                ("method" | "guard", Some(given)) if let Some(named) = methods_of(given) => {
                    methods.extend(named)
                }
                ("wrap" | "guard", Some(given)) if !is_below(*link, RESOURCES) => {
                    route.guards.insert(0, middleware_label(given))
                }
                _ => {}
            }
        }
        methods.extend(methods.is_empty().then(|| Route::ANY.to_owned()));
        self.builders.routers.add(router, Some(call), (&methods, urls), &route);
    }

    fn service(
        &mut self,
        router: RouterId,
        call: Call<'run, 'a>,
        service: Value<'run, 'a>,
        depth: u32,
    ) {
        if self.builders.mount((router, call), service, &[]) {
            return;
        }
        let first = chain(service).first().copied();
        let listed = first.filter(|it| it.is("actix_web.services")).map(Call::arguments);
        if let Some(all) = service.items().or(listed).filter(|_| depth > 0) {
            all.into_iter().for_each(|one| self.service(router, call, one, depth - 1));
        } else if let Some(made) = first.filter(|made| made.path().contains('.')) {
            self.of_library(router, call, made);
        } else if !self.attributed(router, Some(call), service) {
            self.builders.lose(UNKNOWN_SERVICE, call);
        }
    }

    fn of_library(&mut self, router: RouterId, call: Call<'_, '_>, made: Call<'_, '_>) {
        let (method, rest) = match made.path().as_str() {
            "actix_files.Files.new" => ("GET", "/*"),
            "actix_web.web.redirect" | "actix_web.web.Redirect.new" => (Route::ANY, ""),
            _ => return self.builders.lose("a library's service", call),
        };
        let starts = made.at(0).map(Value::texts).unwrap_or_default();
        let urls: Vec<_> =
            starts.iter().map(|url| format!("{url}{rest}").replace("//", "/")).collect();
        let route = Route::new(Handler::Outside(made.path()), call.place());
        self.builders.routers.add(router, Some(call), (&[method], &urls), &route);
    }

    /// Adds the routes that a function's attributes declare, and says whether it has any.
    fn attributed(
        &mut self,
        router: RouterId,
        call: Option<Call<'_, '_>>,
        handler: Value<'run, 'a>,
    ) -> bool {
        let Some(function) = handler.declaration() else { return false };
        // Below `#[routes]`, the attributes of methods need no import.
        let has_many = function.decorator("actix_web.routes").is_some();
        let mut attributes = function.decorators();
        attributes.retain(|&it| {
            is_below(it, ATTRIBUTES) || has_many && METHODS.contains(&it.name().as_str())
        });
        let prefix = self.scope_around(function).unwrap_or_default();
        for &attribute in &attributes {
            let mut route = EXTRACTORS.route(self.run, handler, attribute.place());
            let mut methods = Vec::from_iter(Some(attribute.name()).filter(|name| name != "route"));
            for (key, value) in attribute.keywords() {
                match (key.as_str(), value.text()) {
                    ("method", Some(method)) => methods.push(method),
                    ("wrap" | "guard", Some(guard)) => route.guards.insert(0, guard),
                    _ => {}
                }
            }
            let urls = attribute.at(0).map(Value::texts).unwrap_or_default();
            let urls: Vec<String> = urls.iter().map(|url| format!("{prefix}{url}")).collect();
            self.builders.routers.add(router, call, (&methods, &urls), &route);
        }
        self.served.extend(function.symbol());
        !attributes.is_empty()
    }

    /// The path of `#[scope("/path")]` on the module around a handler.
    fn scope_around(&self, function: Declaration<'_, '_>) -> Option<String> {
        let module = self.run.codebase().project.parent_of(function.symbol()?)?;
        self.run.declaration(module)?.decorator("actix_web.scope")?.at(0)?.text()
    }
}

/// Those of `Method::GET`, `guard::Get()` or `guard::Any(guard::Get()).or(guard::Head())`.
fn methods_of(guard: Value<'_, '_>) -> Option<Vec<String>> {
    let listed = || chain(guard).into_iter().flat_map(Call::arguments).map(method_named).collect();
    let is_list = guard.is_below("actix_web.guard.Any") || guard.is_below("actix_web.guard.Method");
    if is_list { listed() } else { Some(vec![method_named(guard)?]) }
}
