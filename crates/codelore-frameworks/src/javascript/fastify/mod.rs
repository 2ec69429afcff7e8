//! Fastify's instances and plugins.

mod autoload;

use codelore_facts::{FileId, paths};
use rustc_hash::{FxHashMap, FxHashSet};

use super::middleware::Makers;
use super::shared::{exported_value, fields, method_named, name_of, option, texts, urls};
use crate::application::{Handler, Place, Route, Topic, UNKNOWN_PART};
use crate::findings::Findings;
use crate::routers::{Mount, RouterId, Routers};
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch};

const MAKERS: Makers = Makers {
    roots: &["fastify", "fastify.fastify", "fastify.Fastify"],
    others: &["fastify.FastifyInstance"],
};
const AUTOLOADERS: &[&str] = &["@fastify/autoload", "fastify-autoload"];
/// The hooks that run before a handler, in their order.
const HOOKS: &[&str] = &["onRequest", "preParsing", "preValidation", "preHandler"];

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        routers: &["fastify()", "fastify.fastify", "fastify.Fastify", "fastify.FastifyInstance"],
        names: AUTOLOADERS,
        callbacks: &["register"],
        ..Watch::NOTHING
    },
    apply,
};

struct Instances<'run, 'a> {
    run: &'run Run<'a>,
    routers: Routers<'run, 'a>,
    found: Findings,
    /// The files in which a known instance loads a folder.
    loading: FxHashSet<FileId>,
    /// How often each plugin has been loaded by its path.
    loads: FxHashMap<FileId, u32>,
}

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let (own, loading, loads) = Default::default();
    let mut all = Instances { run, routers: Routers::new("Fastify"), found: own, loading, loads };
    all.read(run.calls());
    // Fastify's command line makes the instance itself, and hands it to the file that it is given.
    for file in run.files() {
        let external = &run.codebase().imports[file.index()].external;
        if external.iter().any(|package| AUTOLOADERS.contains(&package.as_str()))
            && !all.loading.contains(&file)
            && let Some(plugin) = exported_value(run, file, "default")
        {
            let root = all.routers.create(None, true);
            all.run_plugin(plugin, root);
        }
    }
    let Instances { routers, found: mut own, .. } = all;
    routers.finish(&mut own);
    // A plugin that is loaded by its path has also been read as one that nothing calls.
    let is_placed = |route: &Route| !route.url.starts_with(UNKNOWN_PART);
    let placed: FxHashSet<_> =
        own.routes.iter().filter(|route| is_placed(route)).map(|route| route.place).collect();
    own.routes.retain(|route| is_placed(route) || !placed.contains(&route.place));
    found.routes.append(&mut own.routes);
    found.gaps.append(&mut own.gaps);
}

impl<'run, 'a> Instances<'run, 'a> {
    fn read(&mut self, calls: impl Iterator<Item = Call<'run, 'a>>) {
        for call in calls {
            if MAKERS.create(&mut self.routers, call).is_none()
                && let Some(router) = MAKERS.receiver(&mut self.routers, call)
            {
                self.read_method(router, call);
            }
        }
    }

    fn run_plugin(&mut self, plugin: Value<'run, 'a>, router: RouterId) {
        let (instance, calls) = plugin.run_with("fastify()");
        self.routers.name(instance, router);
        self.read(calls.into_iter());
    }

    fn read_method(&mut self, router: RouterId, call: Call<'run, 'a>) {
        match (call.name().as_str(), &call.arguments()[..]) {
            ("register", &[plugin, ..]) => self.register(router, call, plugin),
            ("addHook", &[hook, guard]) if hook.text().is_some_and(|it| HOOKS.contains(&&*it)) => {
                // Hooks are mostly written in place, each in the plugin that is named for it.
                let path = self.run.codebase().project.path(guard.place().file);
                let is_inline = matches!(guard.handler(), Handler::Inline { .. });
                let place = || format!("({}:{})", paths::file_name(path), guard.place().line);
                self.routers.get(router).guards.push(if is_inline {
                    place()
                } else {
                    guard.label()
                })
            }
            ("route", &[options]) => self.add_described(router, Some(call), options),
            (name, [path, rest @ ..]) if let Some(method) = method_named(name) => {
                let options = rest.first().copied().filter(|first| first.entries().is_some());
                let handler = option(options, "handler").or(rest.last().copied());
                let route = self.route(options, handler, call.place());
                let is_socket = option(options, "websocket").is_some_and(Value::is_true);
                let method = if is_socket { "WS" } else { method };
                self.routers.add(router, Some(call), (&[method], &urls(*path)), &route);
            }
            ("addHook" | "addSchema" | "after" | "withTypeProvider", _) => {}
            (name, _) if name.starts_with("set") || name.starts_with("decorate") => {}
            _ => return,
        }
        self.routers.name(call.result(), router);
    }

    fn register(&mut self, router: RouterId, call: Call<'run, 'a>, plugin: Value<'run, 'a>) {
        if AUTOLOADERS.iter().any(|top| plugin.is_below(top)) {
            return self.autoload(router, call);
        }
        let plugin =
            plugin.field("default").filter(|_| plugin.symbol().is_none()).unwrap_or(plugin);
        if plugin.handler() == Handler::Unknown {
            self.found.not_followed(Topic::Routes, "a plugin that is not known", call.place());
        }
        let prefixes = option(call.at(1), "prefix").map(urls).unwrap_or_default();
        let inner =
            self.context_of(plugin, router, Some(call), Mount { prefixes, ..Mount::default() });
        call.handed_over().into_iter().for_each(|handed| self.routers.name(handed, inner));
    }

    /// What `fastify-plugin` has wrapped shares its parent's context, and so takes no prefix.
    fn context_of(
        &mut self,
        plugin: Value<'run, 'a>,
        parent: RouterId,
        call: Option<Call<'run, 'a>>,
        mount: Mount,
    ) -> RouterId {
        let wrapper = plugin.call().filter(|made| made.callee().is_below("fastify-plugin"));
        if wrapper.is_some_and(|it| !option(it.at(1), "encapsulate").is_some_and(Value::is_true)) {
            return parent;
        }
        let inner = self.routers.create(call, false);
        self.routers.mount(parent, call, inner, mount);
        inner
    }

    /// A route that is given as one record.
    fn add_described(
        &mut self,
        router: RouterId,
        call: Option<Call<'run, 'a>>,
        record: Value<'run, 'a>,
    ) {
        let (options, place) = (Some(record), call.map_or(record.place(), Call::place));
        let path = option(options, "url").or(option(options, "path"));
        let Some((methods, path)) = option(options, "method").zip(path) else {
            return self.found.not_followed(Topic::Routes, "a route that is not known", place);
        };
        let route = self.route(options, option(options, "handler"), place);
        self.routers.add(router, call, (&texts(methods), &urls(path)), &route);
    }

    fn route(
        &self,
        options: Option<Value<'run, 'a>>,
        handler: Option<Value<'run, 'a>>,
        place: Place,
    ) -> Route {
        let hooks = HOOKS.iter().filter_map(|hook| option(options, hook));
        let schema = option(options, "schema");
        let responses = option(schema, "response").map(fields).unwrap_or_default();
        let success = responses.into_iter().find(|(status, _)| status.starts_with('2'));
        Route {
            guards: hooks.flat_map(Value::one_or_many).map(Value::label).collect(),
            request: option(schema, "body").and_then(|body| name_of(self.run, body)),
            response: success.and_then(|(_, body)| name_of(self.run, body)),
            ..Route::new(handler.map_or(Handler::Unknown, Value::handler), place)
        }
    }
}
