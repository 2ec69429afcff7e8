//! Routers that are mounted in each other, and the full URLs that follow from that.

use codelore_text::secrets::mask;
use rustc_hash::FxHashMap;

use crate::application::{Handler, Place, Route, Topic, UNKNOWN_PART};
use crate::findings::Findings;
use crate::run::{Call, Value, ValueId};

/// Routers that are each mounted twice in the next make twice the routes at each level.
const MOST_ROUTES: usize = 100_000;

/// The routers of one framework. A rule fills it while it goes through the calls in order.
pub(crate) struct Routers<'run, 'a> {
    framework: &'static str,
    /// Whether a prefix and what follows are joined as they are, and not with one slash between.
    pub(crate) joins_plainly: bool,
    routers: Vec<Router<'run, 'a>>,
    by_value: FxHashMap<ValueId, RouterId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RouterId(usize);

pub(crate) struct Router<'run, 'a> {
    /// Whether it serves by itself if nothing mounts it. The prefix of any other is then not known.
    pub(crate) is_root: bool,
    /// What it puts before each of its URLs. With several, it serves under each.
    pub(crate) prefixes: Vec<String>,
    /// Those that guard all of it, whenever they were added.
    pub(crate) guards: Vec<String>,
    made_by: Option<Call<'run, 'a>>,
    entries: Vec<Entry>,
    is_mounted: bool,
}

enum Entry {
    Route(Route),
    Mount(RouterId, Mount, Vec<String>, Option<Place>),
    /// It guards the later entries whose URLs start so.
    Guard {
        prefix: String,
        label: String,
        /// Whether it guards that URL alone.
        is_exact: bool,
    },
}

#[derive(Clone, Default)]
pub(crate) struct Mount {
    /// With none, it adds nothing to the URLs.
    pub(crate) prefixes: Vec<String>,
    /// Whether those take the place of the mounted router's own.
    pub(crate) replaces_prefix: bool,
    pub(crate) guards: Vec<String>,
}

impl Route {
    /// One with nothing known but where it is declared. [`Routers::add`] fills in the rest.
    pub(crate) fn new(handler: Handler, place: Place) -> Route {
        let (url, method, framework, condition, request, response, guards, clients) =
            Default::default();
        Route {
            url,
            method,
            place,
            prefixed_at: Vec::new(),
            handler,
            framework,
            condition,
            request,
            response,
            guards,
            clients,
        }
    }
}

impl<'run, 'a> Routers<'run, 'a> {
    pub(crate) fn new(framework: &'static str) -> Self {
        Routers {
            framework,
            joins_plainly: false,
            routers: Vec::new(),
            by_value: FxHashMap::default(),
        }
    }

    /// A router that the result of `made_by` stands for.
    pub(crate) fn create(&mut self, made_by: Option<Call<'run, 'a>>, is_root: bool) -> RouterId {
        let (prefixes, guards, entries, is_mounted) = Default::default();
        self.routers.push(Router { is_root, prefixes, guards, made_by, entries, is_mounted });
        let router = RouterId(self.routers.len() - 1);
        made_by.into_iter().for_each(|call| self.name(call.result(), router));
        router
    }

    /// Lets one more value stand for a router, as the result of a chained call does.
    pub(crate) fn name(&mut self, value: Value<'_, '_>, router: RouterId) {
        self.by_value.insert(value.id(), router);
    }

    /// Each router that a value may be.
    pub(crate) fn of(&self, value: Value<'_, '_>) -> Vec<RouterId> {
        let mut all = Vec::new();
        for router in
            value.alternatives().into_iter().filter_map(|one| self.by_value.get(&one.id()))
        {
            all.extend((!all.contains(router)).then_some(*router));
        }
        all
    }

    /// The router that a method is called on. One that is known only by its type is made here.
    pub(crate) fn receiver(&mut self, call: Call<'_, '_>, is_root: bool) -> Option<RouterId> {
        let receiver = call.receiver()?;
        Some(self.of(receiver).first().copied().unwrap_or_else(|| {
            let router = self.create(None, is_root);
            self.name(receiver, router);
            router
        }))
    }

    pub(crate) fn get(&mut self, router: RouterId) -> &mut Router<'run, 'a> {
        &mut self.routers[router.0]
    }

    /// Adds `route` for each of the methods and URLs. `call` is what declares it. It keeps a
    /// framework that it names, as the routers of several libraries may be mounted in each other.
    pub(crate) fn add(
        &mut self,
        router: RouterId,
        call: Option<Call<'_, '_>>,
        (methods, urls): (&[impl AsRef<str>], &[String]),
        route: &Route,
    ) {
        let conditions = self.conditions(router, call).into_iter().chain(route.condition.clone());
        let route = Route {
            condition: all_of(conditions),
            framework: if route.framework.is_empty() { self.framework } else { &route.framework }
                .to_owned(),
            ..route.clone()
        };
        for (method, url) in
            methods.iter().flat_map(|method| urls.iter().map(move |url| (method, url)))
        {
            let (method, url) = (method.as_ref().to_uppercase(), url.clone());
            self.get(router).entries.push(Entry::Route(Route { method, url, ..route.clone() }));
        }
    }

    pub(crate) fn mount(
        &mut self,
        parent: RouterId,
        call: Option<Call<'_, '_>>,
        child: RouterId,
        mount: Mount,
    ) {
        if parent != child {
            let (conditions, place) = (self.conditions(parent, call), call.map(Call::place));
            let entry = Entry::Mount(child, mount, conditions, place);
            self.get(parent).entries.push(entry);
            self.get(child).is_mounted = true;
        }
    }

    /// A router inside another that the result of `call` stands for, as a group is.
    pub(crate) fn group(
        &mut self,
        parent: RouterId,
        call: Call<'run, 'a>,
        mount: Mount,
    ) -> RouterId {
        let group = self.create(Some(call), false);
        self.mount(parent, Some(call), group, mount);
        call.handed_over().into_iter().for_each(|handed| self.name(handed, group));
        group
    }

    /// Adds middleware that runs for the routes that are added after it, below a prefix or `""`.
    pub(crate) fn guard_later(&mut self, router: RouterId, prefix: &str, label: String) {
        let prefix = prefix.to_owned();
        self.get(router).entries.push(Entry::Guard { prefix, label, is_exact: false });
    }

    /// The same for one URL, and not for those below it.
    pub(crate) fn guard_later_at(&mut self, router: RouterId, url: &str, label: String) {
        let prefix = url.to_owned();
        self.get(router).entries.push(Entry::Guard { prefix, label, is_exact: true });
    }

    /// Adds middleware around the routes that have been added so far.
    pub(crate) fn guard_earlier(&mut self, router: RouterId, label: &str) {
        for entry in &mut self.get(router).entries {
            if let Entry::Route(Route { guards, .. }) | Entry::Mount(_, Mount { guards, .. }, ..) =
                entry
            {
                guards.insert(0, label.to_owned());
            }
        }
    }

    fn conditions(&self, router: RouterId, call: Option<Call<'_, '_>>) -> Vec<String> {
        call.map(|call| call.conditions_beyond(self.routers[router.0].made_by)).unwrap_or_default()
    }

    pub(crate) fn finish(self, found: &mut Findings) {
        let mut room = MOST_ROUTES;
        for (index, router) in
            self.routers.iter().enumerate().filter(|(_, router)| !router.is_mounted)
        {
            let start = if router.is_root { "" } else { UNKNOWN_PART };
            for mut route in self.routes_of(RouterId(index), true, &mut Vec::new(), &mut room) {
                route.url = self.join(start, &route.url);
                if !route.url.starts_with(['/', '*']) && !route.url.starts_with(UNKNOWN_PART) {
                    route.url.insert(0, '/');
                }
                if room == 0 {
                    found.not_followed(
                        Topic::Routes,
                        "routers that are mounted too many times",
                        route.place,
                    );
                    room = 1;
                }
                found.routes.push(route);
            }
        }
    }

    fn routes_of(
        &self,
        id: RouterId,
        has_prefix: bool,
        around: &mut Vec<RouterId>,
        room: &mut usize,
    ) -> Vec<Route> {
        if around.contains(&id) || *room == 0 {
            return Vec::new();
        }
        *room -= 1;
        around.push(id);
        let (router, mut routes, mut guards) = (&self.routers[id.0], Vec::new(), Vec::new());
        for entry in &router.entries {
            let mut added = match entry {
                Entry::Guard { prefix, label, is_exact } => {
                    guards.push((prefix.trim_matches(['/', '*']), label, *is_exact));
                    continue;
                }
                Entry::Route(route) => vec![route.clone()],
                Entry::Mount(child, mount, conditions, place) => {
                    let inner = stacker::maybe_grow(64 << 10, 1 << 20, || {
                        self.routes_of(*child, !mount.replaces_prefix, around, room)
                    });
                    self.below((&mount.prefixes, *place), &mount.guards, conditions, inner, room)
                }
            };
            for route in &mut added {
                let url = route.url.trim_start_matches('/');
                let is_below = |prefix: &str| {
                    prefix.is_empty()
                        || url
                            .strip_prefix(prefix)
                            .is_some_and(|it| it.is_empty() || it.starts_with('/'))
                };
                let own = guards
                    .iter()
                    .filter(|&&(prefix, _, is_exact)| {
                        is_below(prefix) && (!is_exact || url == prefix)
                    })
                    .map(|(_, label, _)| (*label).clone());
                route.guards.splice(0..0, own.collect::<Vec<_>>());
            }
            routes.extend(added);
        }
        around.pop();
        self.below(
            (if has_prefix { &router.prefixes } else { &[] }, router.made_by.map(Call::place)),
            &router.guards,
            &[],
            routes,
            room,
        )
    }

    fn below(
        &self,
        (prefixes, place): (&[String], Option<Place>),
        guards: &[String],
        conditions: &[String],
        mut routes: Vec<Route>,
        room: &mut usize,
    ) -> Vec<Route> {
        let place = place.filter(|_| prefixes.iter().any(|prefix| !prefix.is_empty()));
        for route in &mut routes {
            route.prefixed_at.extend(place);
            route.guards.splice(0..0, guards.iter().cloned());
            route.condition = all_of(conditions.iter().cloned().chain(route.condition.take()));
        }
        if prefixes.is_empty() {
            return routes;
        }
        let copies = (prefixes.len() - 1) * routes.len();
        *room = room.saturating_sub(copies);
        let prefixes = if *room == 0 { &prefixes[..1] } else { prefixes };
        let pairs =
            prefixes.iter().flat_map(|prefix| routes.iter().map(move |route| (prefix, route)));
        pairs
            .map(|(prefix, route)| Route { url: self.join(prefix, &route.url), ..route.clone() })
            .collect()
    }

    fn join(&self, prefix: &str, rest: &str) -> String {
        if self.joins_plainly || prefix.is_empty() || rest.is_empty() {
            return format!("{prefix}{rest}");
        }
        format!("{}/{}", prefix.trim_end_matches('/'), rest.trim_start_matches('/'))
    }
}

fn all_of(conditions: impl IntoIterator<Item = String>) -> Option<String> {
    let mut all: Vec<String> = conditions.into_iter().collect();
    all.dedup();
    (!all.is_empty()).then(|| all.join(" and "))
}

/// Sorts, and keeps one of the routes that one declaration gives for one URL, with the fewest conditions.
pub(crate) fn merge(mut routes: Vec<Route>) -> Vec<Route> {
    for route in &mut routes {
        let texts = route.guards.iter_mut().chain(&mut route.condition).chain([&mut route.url]);
        texts.for_each(|text| *text = mask(text).into_owned());
    }
    routes.sort_by(|a, b| {
        let key =
            |it: &Route| (it.place, it.handler.clone(), it.condition.as_ref().map(String::len));
        (&a.url, &a.method, key(a), a).cmp(&(&b.url, &b.method, key(b), b))
    });
    routes.dedup_by(|a, b| {
        let is_same =
            (&a.url, &a.method, a.place, &a.handler) == (&b.url, &b.method, b.place, &b.handler);
        if let (true, Some(kept), Some(other)) = (is_same, &b.condition, &a.condition) {
            b.condition = without_opposites(kept, other);
        }
        is_same
    });
    routes
}

/// What is mounted on both sides of a branch does not depend on its test.
fn without_opposites(kept: &str, other: &str) -> Option<String> {
    let has_opposite = |test: &str| other.split(" and ").any(|it| it == format!("not ({test})"));
    all_of(kept.split(" and ").filter(|test| !has_opposite(test)).map(str::to_owned))
}
