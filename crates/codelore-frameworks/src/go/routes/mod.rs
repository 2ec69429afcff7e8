//! The routers of net/http, Gin, Echo, chi, gorilla/mux and Fiber.
//!
//! Each is an `http.Handler` that any other may serve, so one reader has them all.

mod bodies;
mod gorilla;
mod handlers;
mod libraries;
mod mounts;

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use self::libraries::{Action, Library};
use crate::application::{Handler, Place, Route, UNKNOWN_PART};
use crate::findings::Findings;
use crate::routers::{Mount, RouterId, Routers};
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch};

/// The methods among the names start a run in a file that has its router from a field.
pub(super) const RULE: Rule = Rule {
    watch: Watch {
        routers: &[
            "net/http.NewServeMux",
            "net/http.ServeMux",
            "github.com/gin-gonic/gin.Default",
            "github.com/gin-gonic/gin.Engine",
            "github.com/gin-gonic/gin.IRouter",
            "github.com/gin-gonic/gin.IRoutes",
            "github.com/gin-gonic/gin.New",
            "github.com/gin-gonic/gin.RouterGroup",
            "github.com/gofiber/fiber.App",
            "github.com/gofiber/fiber.Group",
            "github.com/gofiber/fiber.New",
            "github.com/gofiber/fiber.Router",
            "github.com/gorilla/mux.NewRouter",
            "github.com/gorilla/mux.Route",
            "github.com/gorilla/mux.Router",
            "github.com/labstack/echo.Echo",
            "github.com/labstack/echo.Group",
            "github.com/labstack/echo.New",
            "github.com/labstack/echo.NewWithConfig",
        ],
        names: &[
            "net/http.DefaultServeMux",
            "net/http.Handle",
            "net/http.HandleFunc",
            mounts::STRIP_PREFIX,
            "github.com/gin-gonic/gin.Engine().GET",
            "github.com/gin-gonic/gin.Engine().POST",
            "github.com/gofiber/fiber.App().Get",
            "github.com/gofiber/fiber.App().Post",
        ],
        callbacks: &["Route"],
        telling: |path| path.starts_with(mounts::STRIP_PREFIX).then_some(&[]),
        ..Watch::NOTHING
    },
    apply,
};

/// It has a watch of its own, as only its `Group` calls the function that it is given.
pub(super) const CHI_RULE: Rule = Rule {
    watch: Watch {
        routers: &[
            "github.com/go-chi/chi.Mux",
            "github.com/go-chi/chi.NewMux",
            "github.com/go-chi/chi.NewRouter",
            "github.com/go-chi/chi.Router",
        ],
        callbacks: &["Group", "Route"],
        ..Watch::NOTHING
    },
    apply: |_, _, _| {},
};

struct Reader<'run, 'a> {
    run: &'run Run<'a>,
    routers: Routers<'run, 'a>,
    default_mux: RouterId,
    /// The routers that constructors have made, in order.
    made: Vec<(RouterId, Library, Place)>,
    /// The router that each has its prefix from.
    parents: FxHashMap<RouterId, RouterId>,
    mounted: FxHashSet<RouterId>,
    /// Those in which another is mounted.
    hosts: FxHashSet<RouterId>,
    /// Where a chi router has mounted something that is not known.
    lost_mounts: Vec<(RouterId, Place)>,
    gorilla: gorilla::Builders<'run, 'a>,
}

/// A route, apart from the router that it is added to.
struct Endpoint<'run, 'a> {
    library: Library,
    methods: Vec<String>,
    urls: Vec<String>,
    handler: Option<Value<'run, 'a>>,
    guards: Vec<String>,
    place: Place,
}

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let mut routers = Routers::new(Library::Standard.name());
    let default_mux = routers.create(None, true);
    let (made, parents, mounted, hosts, lost_mounts, gorilla) = Default::default();
    let mut reader =
        Reader { run, routers, default_mux, made, parents, mounted, hosts, lost_mounts, gorilla };
    run.calls().for_each(|call| reader.read_constructor(call));
    run.calls().filter(|call| !call.is_write()).for_each(|call| reader.read_method(call));
    reader.finish_gorilla();
    reader.read_stripped_by_hand();
    reader.finish_mounts(found);
    let first = found.routes.len();
    reader.routers.finish(found);
    let mut routes = tidy(found.routes.split_off(first));
    bodies::add(run, &mut routes);
    found.routes.extend(routes);
}

/// One declaration may be seen on several paths, and with its prefix on only some of them.
fn tidy(mut routes: Vec<Route>) -> Vec<Route> {
    let mut urls: FxHashMap<Place, BTreeSet<String>> = FxHashMap::default();
    for route in &mut routes {
        // `path.Join` leaves one slash of several, and two unknown prefixes are one.
        for (twice, once) in [("//", "/"), ("{?}/{?}/", "{?}/")] {
            while route.url.contains(twice) {
                route.url = route.url.replace(twice, once);
            }
        }
        urls.entry(route.place).or_default().insert(route.url.chars().rev().collect());
    }
    routes.retain(|route| {
        let Some(rest) = route.url.strip_prefix(UNKNOWN_PART) else { return true };
        let [own, end] = [&route.url, rest].map(|url| url.chars().rev().collect::<String>());
        let ending_so = urls[&route.place].range(end.clone()..);
        rest.is_empty() || ending_so.take_while(|url| url.starts_with(&end)).all(|url| *url == own)
    });
    routes
}

impl<'run, 'a> Reader<'run, 'a> {
    fn read_constructor(&mut self, call: Call<'run, 'a>) {
        if let Some((library, function)) = Library::of(&call.path())
            && library.is_constructor(function)
        {
            let router = self.routers.create(Some(call), true);
            self.made.push((router, library, call.place()));
        }
    }

    fn read_method(&mut self, call: Call<'run, 'a>) {
        let (path, name) = (call.path(), call.name());
        let Some((library, rest)) = Library::of(&path) else { return };
        let owner = rest.strip_suffix(&name).unwrap_or(rest).trim_end_matches('.');
        let router = match owner {
            "" | "DefaultServeMux" if library == Library::Standard => Some(self.default_mux),
            _ => self.receiver(call, library.is_root_type(owner.trim_end_matches(".RouterGroup"))),
        };
        if library == Library::Gorilla {
            return self.read_gorilla(router, call);
        }
        let Some((router, action)) = router.zip(library.action(&name)) else { return };
        let mut arguments = call.arguments();
        arguments.retain(|argument| !argument.is_nothing());
        match action {
            Action::Add(method) => self.read_route(router, library, call, method, &arguments),
            Action::AddPattern => self.read_pattern(router, library, call),
            Action::Serve(ending) => self.read_files(router, library, call, ending),
            Action::Group { has_prefix } => {
                let guards = handlers::labels(self.run, arguments.iter().skip(has_prefix.into()));
                return self.group(router, call, has_prefix, guards);
            }
            Action::Nest { has_prefix } => return self.group(router, call, has_prefix, Vec::new()),
            Action::Mount => self.read_mount(router, library, call, (call.at(0), call.at(1))),
            Action::Use => self.read_middleware(router, library, call, &arguments),
        }
        // Only theirs give the router back.
        if matches!(library, Library::Gin | Library::Fiber) {
            self.routers.name(call.result(), router);
        }
    }

    /// `is_root` is absent unless the receiver's type is one of routers.
    fn receiver(&mut self, call: Call<'run, 'a>, is_root: Option<bool>) -> Option<RouterId> {
        let known = self.routers_of(call.receiver()?).first().copied();
        known.or_else(|| self.routers.receiver(call, is_root?))
    }

    fn routers_of(&self, value: Value<'run, 'a>) -> Vec<RouterId> {
        let (known, path) = (self.routers.of(value), value.path().unwrap_or_default());
        match (Library::of(&path), value.receiver()) {
            _ if !known.is_empty() => known,
            (Some((Library::Standard, "DefaultServeMux")), _) => vec![self.default_mux],
            (Some((Library::Gin, rest)), Some(engine)) if rest.ends_with(".RouterGroup") => {
                self.routers.of(engine)
            }
            // A function that was not run for this caller has been run by itself.
            (Some(_), _) => {
                let place = value.call().map(Call::place);
                let same = self.made.iter().filter(|made| Some(made.2) == place);
                Some(same.map(|made| made.0).collect())
                    .filter(|all: &Vec<_>| all.len() == 1)
                    .unwrap_or_default()
            }
            _ => known,
        }
    }

    fn group(
        &mut self,
        parent: RouterId,
        call: Call<'run, 'a>,
        has_prefix: bool,
        guards: Vec<String>,
    ) {
        let prefixes = call.at(0).filter(|_| has_prefix).map(Value::texts).unwrap_or_default();
        let group =
            self.routers.group(parent, call, Mount { prefixes, guards, ..Mount::default() });
        self.parents.insert(group, parent);
    }

    fn read_route(
        &mut self,
        router: RouterId,
        library: Library,
        call: Call<'run, 'a>,
        method: Option<String>,
        arguments: &[Value<'run, 'a>],
    ) {
        let (methods, arguments) = match (method, arguments) {
            (Some(method), _) => (vec![method], arguments),
            (None, [methods, rest @ ..]) => (texts_of(&methods.one_or_many()), rest),
            (None, []) => return,
        };
        let (urls, place, chain) = match arguments {
            // A link of Fiber's `RouteChain` has no path of its own.
            [first, ..] if first.declaration().is_some_and(|it| it.is_function()) => {
                (vec![String::new()], call.place(), arguments)
            }
            [url, chain @ ..] => (url.texts(), call.place_of(*url), chain),
            [] => return,
        };
        let split = if library == Library::Echo { chain.split_first() } else { chain.split_last() };
        let guards = handlers::labels(self.run, split.map_or(&[][..], |(_, others)| others));
        let handler = split.map(|(&handler, _)| handler);
        self.add(router, call, Endpoint { library, methods, urls, handler, guards, place });
    }

    /// A pattern is `[METHOD ][HOST]/PATH`.
    fn read_pattern(&mut self, router: RouterId, library: Library, call: Call<'run, 'a>) {
        let Some(pattern) = call.at(0) else { return };
        for text in pattern.texts() {
            let (method, address) = text.split_once([' ', '\t']).unwrap_or(("", &text));
            let address = address.trim_start();
            let has_host = library == Library::Standard && !address.starts_with(UNKNOWN_PART);
            let url = &address[address.find('/').filter(|_| has_host).unwrap_or(0)..];
            let endpoint = Endpoint {
                library,
                methods: vec![if method.is_empty() { Route::ANY } else { method }.to_owned()],
                urls: vec![url.to_owned()],
                handler: call.at(1),
                guards: Vec::new(),
                place: call.place_of(pattern),
            };
            self.add(router, call, endpoint);
        }
    }

    fn read_files(
        &mut self,
        router: RouterId,
        library: Library,
        call: Call<'run, 'a>,
        ending: &str,
    ) {
        let Some(prefix) = call.at(0) else { return };
        let urls: Vec<String> = prefix.texts().into_iter().map(|url| url + ending).collect();
        let handler = Handler::Outside(format!("{}.{}", library.package(), call.name()));
        let framework = library.name().to_owned();
        let route = Route { framework, ..Route::new(handler, call.place_of(prefix)) };
        self.routers.add(router, Some(call), (&["GET"], &urls), &route);
    }

    fn read_middleware(
        &mut self,
        router: RouterId,
        library: Library,
        call: Call<'run, 'a>,
        arguments: &[Value<'run, 'a>],
    ) {
        let is_prefix = |first: &Value| first.one_or_many().iter().any(|one| one.is_text());
        let prefix = call.at(0).filter(|first| library == Library::Fiber && is_prefix(first));
        let prefixes =
            prefix.map_or_else(|| vec![String::new()], |all| texts_of(&all.one_or_many()));
        for &middleware in arguments.iter().skip(prefix.is_some().into()) {
            if library == Library::Fiber && !self.routers_of(middleware).is_empty() {
                self.read_mount(router, library, call, (prefix, Some(middleware)));
                continue;
            }
            let label = handlers::label(self.run, middleware);
            if library == Library::Echo && self.routers.get(router).is_root {
                self.routers.get(router).guards.push(label);
            } else {
                prefixes
                    .iter()
                    .for_each(|url| self.routers.guard_later(router, url, label.clone()));
            }
        }
    }

    fn add(&mut self, router: RouterId, call: Call<'run, 'a>, endpoint: Endpoint<'run, 'a>) {
        let Endpoint { library, methods, urls, handler, mut guards, place } = endpoint;
        if handler.is_some_and(|handler| self.delegate(router, call, handler, &guards)) {
            return;
        }
        guards
            .extend(handler.into_iter().flat_map(|handler| handlers::wrappers(self.run, handler)));
        let handler =
            handler.map_or(Handler::Unknown, |handler| handlers::handler(self.run, handler));
        let route =
            Route { framework: library.name().to_owned(), guards, ..Route::new(handler, place) };
        self.routers.add(router, Some(call), (&methods, &urls), &route);
    }
}

fn texts_of(values: &[Value<'_, '_>]) -> Vec<String> {
    values.iter().flat_map(|value| value.texts()).collect()
}
