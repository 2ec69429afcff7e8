//! Laravel's router. One facade serves every group, so a call belongs to the group that is running.

use codelore_facts::{FileId, SymbolId, has_word, paths};
use rustc_hash::FxHashMap;

use super::resources;
use crate::application::{Handler, Route, Topic};
use crate::files::folder_with;
use crate::findings::Findings;
use crate::php::classes::{self, ByName};
use crate::routers::{Mount, RouterId, Routers};
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch};

const ROUTERS: &[&str] = &[
    "Illuminate.Support.Facades.Route",
    "Route",
    "Illuminate.Routing.Router",
    "Illuminate.Contracts.Routing.Registrar",
];
const VERBS: &str = "get post put patch delete options";
/// The methods of the router that add no route.
const OTHERS: &str = "aliasMiddleware as bind current currentRouteAction currentRouteName currentRouteNamed \
    dispatch getCurrentRequest getCurrentRoute getMiddleware getMiddlewareGroups getRoutes has input is macro matched \
    middlewareGroup model pattern patterns prependMiddlewareToGroup pushMiddlewareToGroup resourceVerbs";

pub(in crate::php) const RULE: Rule = Rule {
    watch: Watch {
        routers: ROUTERS,
        callbacks: &["group"],
        has_file: |path| {
            path.starts_with("routes/")
                || path.contains("/routes/")
                || path.ends_with("bootstrap/app.php")
                || path.ends_with("ServiceProvider.php")
        },
        ..Watch::NOTHING
    },
    apply,
};

/// What a group says of the handlers inside it.
#[derive(Clone, Default)]
struct Scope {
    namespace: String,
    controller: Option<SymbolId>,
}

/// The calls of one statement, as in `Route::prefix('a')->group(…)`.
pub(super) struct Chain<'run, 'a>(Vec<Call<'run, 'a>>);

struct Reader<'run, 'a> {
    run: &'run Run<'a>,
    classes: ByName<'a>,
    routers: Routers<'run, 'a>,
    root: RouterId,
    files: FxHashMap<FileId, RouterId>,
    /// The groups whose functions are running, the innermost last.
    open: Vec<(Call<'run, 'a>, RouterId, Scope)>,
    /// The namespace that each file of routes is loaded with.
    namespaces: FxHashMap<FileId, String>,
}

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let mut routers = Routers::new("Laravel");
    let (root, (files, open, namespaces)) = (routers.create(None, true), Default::default());
    let mut reader =
        Reader { run, classes: ByName::new(run), routers, root, files, open, namespaces };
    for chain in chains(run) {
        reader.read(&chain, found);
    }
    reader.routers.finish(found);
}

fn is_of_router(call: Call<'_, '_>) -> bool {
    ROUTERS.iter().any(|path| call.callee().is_below(path))
}

fn chains<'run, 'a>(run: &'run Run<'a>) -> Vec<Chain<'run, 'a>> {
    let (mut chains, mut by_result) = (Vec::<Chain>::new(), FxHashMap::default());
    let loads = |call: Call<'_, '_>| {
        has_word("require loadRoutesFrom withRouting", &call.name())
            || call.path().ends_with("Auth.routes")
    };
    for call in run.all_calls().filter(|&it| {
        it.purpose() == crate::Purpose::Application && (is_of_router(it) || loads(it))
    }) {
        let continued = call.receiver().and_then(|it| by_result.get(&it.id()).copied());
        let position = continued.unwrap_or(chains.len());
        chains.extend(continued.is_none().then(|| Chain(Vec::new())));
        chains[position].0.push(call);
        by_result.insert(call.result().id(), position);
    }
    chains
}

impl<'run, 'a> Chain<'run, 'a> {
    /// What a group's first argument and the methods of this name are given.
    pub(super) fn given(&self, name: &str) -> Vec<Value<'run, 'a>> {
        let of_call = |call: &Call<'run, 'a>| match &*call.name() {
            own if own == name => call.arguments(),
            "group" => Vec::from_iter(call.at(0).and_then(|it| it.field(name))),
            "resource" | "apiResource" => Vec::from_iter(call.at(2).and_then(|it| it.field(name))),
            "resources" | "apiResources" => {
                Vec::from_iter(call.at(1).and_then(|it| it.field(name)))
            }
            verb if has_word(VERBS, verb) || verb == "any" => {
                Vec::from_iter(call.at(1).and_then(|it| it.field(name)))
            }
            _ => Vec::new(),
        };
        self.0.iter().flat_map(of_call).flat_map(Value::one_or_many).collect()
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.0.iter().any(|call| call.name() == name)
    }

    fn mount(&self) -> Mount {
        let label = |it: Value<'_, '_>| it.text().unwrap_or_else(|| it.label());
        let mut guards = Vec::from_iter(self.given("middleware").into_iter().map(label));
        guards.extend(self.given("can").first().map(|&it| format!("can:{}", label(it))));
        guards.extend(
            self.given("withoutMiddleware").into_iter().map(|it| format!("without {}", label(it))),
        );
        let prefixes = self.given("prefix").last().map(|it| it.texts()).unwrap_or_default();
        Mount {
            prefixes: prefixes.iter().map(|it| it.trim_matches('/').to_owned()).collect(),
            guards,
            ..Mount::default()
        }
    }
}

impl<'run, 'a> Reader<'run, 'a> {
    fn read(&mut self, chain: &Chain<'run, 'a>, found: &mut Findings) {
        let first = chain.0[0];
        while self.open.pop_if(|(group, ..)| !first.is_made_during(*group)).is_some() {}
        let (file, is_at_top) = (first.place().file, first.place().inside.is_none());
        let (parent, mut scope) = match self.open.last() {
            Some((_, router, scope)) => (*router, scope.clone()),
            None if is_at_top
                && !self.run.codebase().project.path(file).ends_with("bootstrap/app.php") =>
            {
                (
                    self.router_of(file),
                    Scope {
                        namespace: self.namespaces.get(&file).cloned().unwrap_or_default(),
                        controller: None,
                    },
                )
            }
            None => (self.root, Scope::default()),
        };
        for namespace in chain.given("namespace").into_iter().filter_map(Value::text) {
            scope.namespace = if namespace.starts_with('\\') {
                namespace
            } else {
                format!("{}\\{namespace}", scope.namespace)
            };
        }
        scope.controller =
            chain.given("controller").into_iter().find_map(Value::symbol).or(scope.controller);
        let mut is_understood = false;
        for &call in &chain.0 {
            let name = call.name();
            is_understood |= match &*name {
                "group" | "require" | "loadRoutesFrom" => {
                    self.group(parent, call, chain.mount(), &scope, found)
                }
                "withRouting" => self.application(call, found),
                _ => {
                    let routes = self.declared(call, chain, &scope);
                    let router = self.routers.create(None, false);
                    for (methods, urls, handler) in &routes {
                        let urls =
                            Vec::from_iter(urls.iter().map(|url| url.trim_matches('/').to_owned()));
                        self.routers.add(
                            router,
                            None,
                            (methods, &urls),
                            &Route::new(handler.clone(), call.place()),
                        );
                    }
                    self.routers.mount(parent, Some(call), router, chain.mount());
                    !routes.is_empty() || has_word(OTHERS, &name)
                }
            };
        }
        if !is_understood && (is_at_top || !self.open.is_empty()) {
            found.not_followed(
                Topic::Routes,
                &format!("the routes that `{}` adds", first.name()),
                first.place(),
            );
        }
    }

    fn router_of(&mut self, file: FileId) -> RouterId {
        *self.files.entry(file).or_insert_with(|| self.routers.create(None, false))
    }

    fn group(
        &mut self,
        parent: RouterId,
        call: Call<'run, 'a>,
        mount: Mount,
        scope: &Scope,
        found: &mut Findings,
    ) -> bool {
        let Some(&routes) = call.arguments().last() else { return false };
        // Most files that are included hold no routes.
        if call.name() == "require"
            && self.open.is_empty()
            && self.files_named(call, routes).is_empty()
        {
            return true;
        }
        let group = self.routers.group(parent, call, mount);
        match routes.declaration() {
            Some(_) => self.open.push((call, group, scope.clone())),
            None => self.load(group, call, routes, scope, found),
        }
        true
    }

    /// Since release 11, `bootstrap/app.php` names the files.
    fn application(&mut self, call: Call<'run, 'a>, found: &mut Findings) -> bool {
        for (position, name) in [(1, "web"), (2, "api")] {
            let Some(files) = call.argument(position, name) else { continue };
            let prefix =
                call.keyword("apiPrefix").map_or_else(|| vec!["api".to_owned()], Value::texts);
            let prefixes = if name == "api" { prefix } else { Vec::new() };
            let group = self.routers.create(None, false);
            self.routers.mount(
                self.root,
                Some(call),
                group,
                Mount { prefixes, guards: vec![name.to_owned()], ..Mount::default() },
            );
            self.load(group, call, files, &Scope::default(), found);
        }
        if let Some(health) = call.keyword("health") {
            let route = Route::new(
                Handler::Outside("Illuminate.Foundation.Application".to_owned()),
                health.place(),
            );
            self.routers.add(self.root, None, (&["GET"], &health.texts()), &route);
        }
        true
    }

    fn load(
        &mut self,
        group: RouterId,
        call: Call<'run, 'a>,
        paths: Value<'run, 'a>,
        scope: &Scope,
        found: &mut Findings,
    ) {
        let files = self.files_named(call, paths);
        if files.is_empty() {
            found.not_followed(Topic::Routes, "a file of routes that is not known", call.place());
        }
        for file in files {
            let router = self.router_of(file);
            self.namespaces.insert(file, scope.namespace.clone());
            self.routers.mount(group, None, router, Mount::default());
        }
    }

    /// A path starts at the root if it came from `__DIR__`, and else it came from `base_path`.
    fn files_named(&self, call: Call<'_, '_>, written: Value<'_, '_>) -> Vec<FileId> {
        let codebase = self.run.codebase();
        let base = folder_with(codebase, codebase.project.path(call.place().file), &["artisan"])
            .unwrap_or_default();
        let all = written.one_or_many().into_iter().flat_map(Value::texts);
        let joined = all.filter_map(|path| {
            paths::join(if path.starts_with('/') { "" } else { base }, path.trim_start_matches('/'))
        });
        joined.filter_map(|path| codebase.project.file_at(&path)).collect()
    }

    /// The methods, URLs and handler of each route that a call declares.
    fn declared(
        &self,
        call: Call<'run, 'a>,
        chain: &Chain<'run, 'a>,
        scope: &Scope,
    ) -> Vec<(Vec<String>, Vec<String>, Handler)> {
        let (name, arguments) = (call.name(), call.arguments());
        let one = |methods: &[&str], urls, handler| {
            vec![(methods.iter().map(|&it| it.to_owned()).collect(), urls, handler)]
        };
        let own = || Handler::Outside(format!("Illuminate.Routing.Router.{name}"));
        let handler = |position| {
            call.argument(position, "action")
                .map_or(Handler::Unknown, |it| self.handler(it, None, scope))
        };
        let resource = |(name, controller): (Value<'run, 'a>, Value<'run, 'a>)| {
            let actions = name
                .texts()
                .into_iter()
                .flat_map(|it| resources::actions(&it, &call.name(), chain));
            Vec::from_iter(actions.map(|(action, methods, url)| {
                (methods, vec![url], self.handler(controller, Some(action), scope))
            }))
        };
        let url = call.argument(0, "uri").map(Value::texts);
        match (&*name, &arguments[..], url) {
            ("match", &[methods, url, ..], _) => {
                vec![(
                    methods.one_or_many().into_iter().flat_map(Value::texts).collect(),
                    url.texts(),
                    handler(2),
                )]
            }
            (
                "resource" | "apiResource" | "singleton" | "apiSingleton",
                &[name, controller, ..],
                _,
            ) => resource((name, controller)),
            ("resources" | "apiResources", &[all, ..], _) => {
                all.entries().into_iter().flatten().flat_map(resource).collect()
            }
            ("fallback", ..) => one(&["GET"], vec!["{fallbackPlaceholder}".to_owned()], handler(0)),
            ("any", _, Some(url)) => one(&[Route::ANY], url, handler(1)),
            ("view" | "inertia", _, Some(url)) => one(&["GET"], url, own()),
            ("redirect" | "permanentRedirect", _, Some(url)) => one(&[Route::ANY], url, own()),
            (verb, _, Some(url)) if has_word(VERBS, verb) && !call.path().contains("getRoutes") => {
                one(&[verb], url, handler(1))
            }
            _ => Vec::new(),
        }
    }

    /// `method` is that of a resource, whose controller is given alone.
    fn handler(&self, action: Value<'run, 'a>, method: Option<&str>, scope: &Scope) -> Handler {
        let action = action.field("uses").filter(|_| action.symbol().is_none()).unwrap_or(action);
        let of_class = |class, name: &str| {
            classes::method(self.run, class, name).map_or(Handler::Unknown, Handler::Definition)
        };
        let (owner, name) = match action.items().as_deref() {
            Some(&[owner, name]) => (owner, name.text().unwrap_or_default()),
            _ => (action, method.unwrap_or("__invoke").to_owned()),
        };
        match (owner.declaration(), owner.text(), owner.path()) {
            (Some(class), ..) if class.is_class() => {
                class.symbol().map_or(Handler::Unknown, |it| of_class(it, &name))
            }
            (_, Some(text), _) => match (text.split_once('@'), scope.controller) {
                (None, Some(controller)) if method.is_none() => of_class(controller, &text),
                (parts, _) => {
                    let (class, name) = parts.unwrap_or((&text, &name));
                    let whole = if class.starts_with('\\') {
                        class.to_owned()
                    } else {
                        format!("{}\\{class}", scope.namespace)
                    };
                    let is_known = self.classes.ending_in(&whole).is_some();
                    self.classes.handler(self.run, if is_known { &whole } else { class }, name)
                }
            },
            (None, _, Some(path)) => Handler::Outside(format!("{path}.{name}")),
            _ => action.handler(),
        }
    }
}
