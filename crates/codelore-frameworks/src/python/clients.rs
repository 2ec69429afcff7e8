//! The clients that request URLs: those of the frameworks' tests, requests and HTTPX.

use rustc_hash::{FxHashMap, FxHashSet};

use super::METHODS;
use crate::application::{Place, Route};
use crate::codebase::Purpose;
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch};

/// The classes whose instances have a method for each of HTTP's.
const CLASSES: &[&str] = &[
    "fastapi.testclient.TestClient",
    "starlette.testclient.TestClient",
    "httpx.Client",
    "httpx.AsyncClient",
    "requests.Session",
    "requests.session",
    "django.test.Client",
    "django.test.AsyncClient",
    "django.test.client.Client",
    "rest_framework.test.APIClient",
    "flask.testing.FlaskClient",
];

/// The modules and the members of test cases that have those methods too.
const OTHERS: &[&str] = &[
    "requests",
    "httpx",
    "django.test.SimpleTestCase().client",
    "django.test.TestCase().client",
    "django.test.TestCase().async_client",
    "django.test.TransactionTestCase().client",
    "django.test.LiveServerTestCase().client",
    "django.test.testcases.TestCase().client",
    "rest_framework.test.APITestCase().client",
    "rest_framework.test.APITransactionTestCase().client",
    "flask_testing.TestCase().client",
    "flask.Flask().test_client()",
    "flask.app.Flask().test_client()",
    "quart.Quart().test_client()",
];

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        needs: &["fastapi", "starlette", "django", "flask", "quart", "requests", "httpx"],
        objects: CLASSES,
        names: OTHERS,
        telling: |path| match path.rsplit_once('.').filter(|_| is_client_path(path))? {
            (_, "request" | "stream" | "generic") => Some(&[0, 1]),
            (client, name) => {
                Some(if is_client(client) && (METHODS.contains(&name) || name == "open") {
                    &[0]
                } else {
                    &[]
                })
            }
        },
        ..Watch::NOTHING
    },
    apply,
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    for call in run.calls_of_anyone() {
        let Some((method, url)) = request_of(call, &call.path()) else { continue };
        let made = call.receiver().and_then(Value::call);
        let base = made
            .and_then(|made| made.keyword("base_url"))
            .and_then(|base| base.texts().into_iter().next());
        // A client that is handed the application reaches it under any host.
        let is_inside = made.is_some_and(|made| {
            made.name() == "TestClient"
                || made.keyword("app").or(made.keyword("transport")).is_some()
        });
        let base = base.as_deref().unwrap_or_default();
        let path = base
            .split_once("://")
            .filter(|_| is_inside)
            .map(|(_, rest)| &rest[rest.find('/').unwrap_or(rest.len())..]);
        found.request(call, method.as_deref(), path.unwrap_or(base), url);
    }
}

fn is_client(path: &str) -> bool {
    OTHERS.contains(&path) || path.strip_suffix("()").is_some_and(|class| CLASSES.contains(&class))
}

/// Whether a path leads through a client, as that of a response's method does.
fn is_client_path(path: &str) -> bool {
    CLASSES.iter().chain(OTHERS).any(|client| crate::run::below(client, path).is_some())
}

/// The method and the URL, if a call is a request.
fn request_of<'run, 'a>(
    call: Call<'run, 'a>,
    path: &str,
) -> Option<(Option<String>, Value<'run, 'a>)> {
    let (client, name) = path.rsplit_once('.')?;
    let url = |position| call.argument(position, "url").or(call.keyword("path"));
    Some(match name {
        _ if !is_client(client) => return None,
        "request" | "stream" | "generic" => {
            (call.argument(0, "method").and_then(Value::text), url(1)?)
        }
        "open" => (call.keyword("method").map_or(Some("GET".to_owned()), Value::text), url(0)?),
        "websocket_connect" => (Some("WS".to_owned()), url(0)?),
        _ => (Some(METHODS.contains(&name).then_some(name)?.to_owned()), url(0)?),
    })
}

/// The name of the routes that are declared at one place.
pub(super) struct RouteName {
    pub(super) name: String,
    pub(super) place: Place,
    /// Where that place declares routes with other names too.
    pub(super) url: Option<String>,
}

/// The places at which tests ask for a route by its name, each with the method if that is known.
pub(super) struct NamedRequests(FxHashMap<String, Vec<(Option<String>, Place)>>);

impl NamedRequests {
    /// `functions` make a URL of a name, which is their first argument or has that keyword.
    pub(super) fn read(run: &Run<'_>, functions: &[&str], keyword: &str) -> NamedRequests {
        let (mut lookups, mut requests) = (Vec::new(), Vec::new());
        for call in run.all_calls().filter(|call| call.purpose() == Purpose::Test) {
            let path = call.path();
            if functions.contains(&path.as_str()) {
                lookups.push((call, None, call.place()));
            } else if let Some((method, url)) = request_of(call, &path) {
                let pieces = url.pieces().unwrap_or_else(|| vec![url]);
                let start = pieces
                    .into_iter()
                    .find(|piece| piece.text().is_none_or(|text| !text.is_empty()));
                let lookup = start
                    .and_then(Value::call)
                    .filter(|made| functions.contains(&made.path().as_str()));
                requests.extend(lookup.map(|lookup| (lookup, method, call.place_of(url))));
            }
        }
        let requested: FxHashSet<Place> =
            requests.iter().map(|(lookup, ..)| lookup.place()).collect();
        lookups.retain(|(.., place)| !requested.contains(place));
        let mut by_name: FxHashMap<String, Vec<_>> = FxHashMap::default();
        for (lookup, method, place) in requests.into_iter().chain(lookups) {
            if let Some(name) = lookup.argument(0, keyword).and_then(Value::text) {
                by_name
                    .entry(name)
                    .or_default()
                    .push((method.map(|method| method.to_uppercase()), place));
            }
        }
        NamedRequests(by_name)
    }

    /// A name that routes of several handlers have is left out.
    pub(super) fn attach(&self, routes: &mut [Route], names: &[RouteName]) {
        let mut at: FxHashMap<Place, Vec<usize>> = FxHashMap::default();
        routes
            .iter()
            .enumerate()
            .for_each(|(index, route)| at.entry(route.place).or_default().push(index));
        let mut named: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for RouteName { name, place, url } in
            names.iter().filter(|own| self.0.contains_key(&own.name))
        {
            let declared = at.get(place).into_iter().flatten().copied();
            named.entry(name).or_default().extend(
                declared.filter(|&index| url.as_ref().is_none_or(|url| *url == routes[index].url)),
            );
        }
        for (name, indices) in named {
            let Some(first) = indices.first().map(|&first| routes[first].clone()) else { continue };
            if indices.iter().any(|&index| {
                routes[index].place != first.place && routes[index].handler != first.handler
            }) {
                continue;
            }
            for route in indices {
                let route = &mut routes[route];
                let fits = |method: &Option<String>| {
                    route.method == Route::ANY
                        || method.as_ref().is_none_or(|own| *own == route.method)
                };
                let clients: Vec<Place> = self.0[name]
                    .iter()
                    .filter(|(method, _)| fits(method))
                    .map(|request| request.1)
                    .collect();
                route.clients.extend(clients);
            }
        }
    }
}
