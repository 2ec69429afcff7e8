//! Hono's applications, also those of `@hono/zod-openapi`.

use rustc_hash::FxHashMap;

use super::middleware::{Makers, path_and_rest};
use super::shared::{chained_route, fields, flattened, method_named, name_of, option, texts, urls};
use crate::application::{Handler, Route, Topic, UNKNOWN_PART};
use crate::findings::Findings;
use crate::routers::{Mount, RouterId, Routers};
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch};

pub(super) const APPLICATIONS: &[&str] = &[
    "hono.Hono",
    "hono/tiny.Hono",
    "hono/quick.Hono",
    "@hono/hono.Hono",
    "@hono/zod-openapi.OpenAPIHono",
    "hono/factory.createFactory().createApp",
];
const MAKERS: Makers = Makers { roots: APPLICATIONS, others: &[] };

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        routers: APPLICATIONS,
        objects: &["hono/factory.createFactory"],
        ..Watch::NOTHING
    },
    apply,
};

struct Applications<'run, 'a> {
    run: &'run Run<'a>,
    routers: Routers<'run, 'a>,
    /// What `basePath` gives shares its routes with the application that it was called on.
    origins: FxHashMap<RouterId, RouterId>,
    /// A method that is given no path takes that of the call before it.
    last_paths: FxHashMap<RouterId, Vec<String>>,
}

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let (origins, last_paths) = Default::default();
    let mut all = Applications { run, routers: Routers::new("Hono"), origins, last_paths };
    for call in run.calls() {
        if MAKERS.create(&mut all.routers, call).is_none()
            && let Some(router) = MAKERS.receiver(&mut all.routers, call)
        {
            all.read_method(router, call, found);
        }
    }
    all.routers.finish(found);
}

impl<'run, 'a> Applications<'run, 'a> {
    fn read_method(&mut self, router: RouterId, call: Call<'run, 'a>, found: &mut Findings) {
        match (call.name().as_str(), &call.arguments()[..]) {
            ("basePath", &[prefix]) => {
                let mount = Mount { prefixes: urls(prefix), ..Mount::default() };
                let (group, origin) =
                    (self.routers.group(router, call, mount), self.origin(router));
                self.origins.insert(group, origin);
                return;
            }
            ("route", &[prefix, child]) => {
                let children = self.routers.of(child);
                if children.is_empty() {
                    found.not_followed(Topic::Routes, "a router that is not known", call.place());
                }
                for child in children {
                    let mount = Mount { prefixes: urls(prefix), ..Mount::default() };
                    self.routers.mount(router, Some(call), self.origin(child), mount);
                }
            }
            ("use", _) => self.read_use(router, call),
            ("on", [methods, paths, chain @ ..]) => {
                self.add(router, call, (&texts(*methods), urls(*paths)), chain)
            }
            ("mount", &[path, handler, ..]) => {
                let paths = urls(path).into_iter().map(|path| path + "/*").collect();
                self.add(router, call, (&[Route::ANY], paths), &[handler])
            }
            ("openapi", &[described, handler, ..]) => {
                self.openapi(router, call, described, handler)
            }
            ("doc" | "doc31", &[path, _, ..]) => {
                let handler = Handler::Outside("@hono/zod-openapi.OpenAPIHono.doc".to_owned());
                let route = Route::new(handler, call.place());
                self.routers.add(router, Some(call), (&["GET"], &urls(path)), &route);
            }
            (name, [_, ..]) if let Some(method) = method_named(name) => {
                let (mut paths, chain) = path_and_rest(&self.routers, call);
                if chain.len() == flattened(&call.arguments()).len() {
                    paths = self.last_paths.get(&router).cloned().unwrap_or(paths);
                }
                self.add(router, call, (&[method], paths), &chain)
            }
            ("onError" | "notFound", _) => {}
            _ => return,
        }
        self.routers.name(call.result(), router);
    }

    fn origin(&self, router: RouterId) -> RouterId {
        self.origins.get(&router).copied().unwrap_or(router)
    }

    fn add(
        &mut self,
        router: RouterId,
        call: Call<'_, '_>,
        (methods, paths): (&[impl AsRef<str>], Vec<String>),
        chain: &[Value<'_, '_>],
    ) {
        // `...factory.createHandlers(a, b)` stands for its arguments.
        let links = chain.iter().flat_map(|&link| match link.call() {
            Some(list) if list.is("hono/factory.createFactory().createHandlers") => {
                list.arguments()
            }
            _ => vec![link],
        });
        if let Some(route) = chained_route(call, &links.collect::<Vec<_>>()) {
            self.routers.add(router, Some(call), (methods, &paths), &route);
        }
        self.last_paths.insert(router, paths);
    }

    /// Middleware runs for what is below its path only if that ends in a star.
    fn read_use(&mut self, router: RouterId, call: Call<'_, '_>) {
        let (paths, guards) = path_and_rest(&self.routers, call);
        let has_path = guards.len() < flattened(&call.arguments()).len();
        for (path, guard) in paths.iter().flat_map(|path| guards.iter().map(move |it| (path, it))) {
            match has_path && !path.ends_with('*') {
                true => self.routers.guard_later_at(router, path, guard.label()),
                false => self.routers.guard_later(router, path, guard.label()),
            }
        }
    }

    fn openapi(
        &mut self,
        router: RouterId,
        call: Call<'run, 'a>,
        described: Value<'run, 'a>,
        handler: Value<'run, 'a>,
    ) {
        let described = described.call().map_or(Some(described), |created| created.at(0));
        let schema = |message: Option<Value<'run, 'a>>| {
            let (_, content) = fields(option(message, "content")?).into_iter().next()?;
            name_of(self.run, option(Some(content), "schema")?)
        };
        let responses = option(described, "responses").map(fields).unwrap_or_default();
        let success = responses.into_iter().find(|(status, _)| status.starts_with('2'));
        let guards = option(described, "middleware").map(Value::one_or_many).unwrap_or_default();
        let route = Route {
            request: schema(option(option(described, "request"), "body")),
            response: schema(success.map(|(_, response)| response)),
            guards: guards.into_iter().map(Value::label).collect(),
            ..Route::new(handler.handler(), call.place())
        };
        let [methods, paths] = ["method", "path"].map(|name| {
            option(described, name).map_or_else(|| vec![UNKNOWN_PART.to_owned()], urls)
        });
        self.routers.add(router, Some(call), (&methods, &paths), &route);
    }
}
