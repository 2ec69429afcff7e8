//! The clients that request a URL: reqwest, the frameworks' test clients, and requests built by
//! hand.

use rustc_hash::FxHashMap;

use super::builders::{METHODS, method_named};
use super::syntax::{chain, is_below};
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Call, Run, Value, ValueId, Watch, below};

/// Each client has a method for each verb, which takes the URL. That may be joined to a base.
const CLIENTS: &[&str] = paths! {
    "url": "Url().join";
    "reqwest": "Url().join" "Client" "ClientBuilder" "get" "blocking.Client" "blocking.get";
    "reqwest_middleware": "ClientWithMiddleware" "ClientBuilder";
    "rocket.local": "Client" "blocking.Client" "asynchronous.Client";
    "axum_test": "TestServer";
    "actix_test": "TestServer" "start";
    "awc": "Client";
};

/// Each is told the method and the URL by calls in any order.
const REQUESTS: &[&str] = paths! {
    "actix_web.test": "TestRequest";
    "http": "Request.builder" "Request.get" "Request.post";
    "http": "Request.put" "Request.patch" "Request.delete";
    "axum.http": "Request.builder" "Request.get" "Request.post";
    "axum.http": "Request.put" "Request.patch" "Request.delete";
    "axum.extract": "Request.builder" "Request.get" "Request.post";
    "axum.extract": "Request.put" "Request.patch" "Request.delete";
    "hyper": "Request.builder" "Request.get" "Request.post";
    "hyper": "Request.put" "Request.patch" "Request.delete";
};

/// A client is known by its declared type wherever it goes, so it need not be followed there.
pub(super) const CLIENT_RULE: Rule = Rule {
    watch: Watch { names: CLIENTS, telling: |path| url_position(CLIENTS, path), ..Watch::NOTHING },
    apply: read_clients,
};

pub(super) const REQUEST_RULE: Rule = Rule {
    watch: Watch {
        names: REQUESTS,
        telling: |path| url_position(REQUESTS, path),
        ..Watch::NOTHING
    },
    apply: read_requests,
};

fn url_position(tops: &[&str], path: &str) -> Option<&'static [usize]> {
    let rest = tops.iter().find_map(|top| below(top, path))?;
    let is_sent = METHODS.iter().any(|verb| rest.contains(&format!(".{verb}()")));
    Some(match path.rsplit('.').next()? {
        "uri" | "with_uri" => &[0],
        "request" | "req" | "method" => &[0, 1],
        verb if METHODS.contains(&verb) && !is_sent => &[0],
        _ => &[],
    })
}

fn read_clients(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    for call in run.calls_of_anyone().filter(|&call| is_below(call, CLIENTS) && is_on_client(call))
    {
        match (call.name().as_str(), call.at(0), call.at(1)) {
            (verb, Some(url), None) if METHODS.contains(&verb) => {
                request(call, Some(verb), url, found)
            }
            ("request" | "req" | "method", Some(verb), Some(url)) => {
                request(call, method_named(verb).as_deref(), url, found)
            }
            _ => {}
        }
    }
}

/// In `base.join("items")`, the path is all that is known of a `Url`.
fn request(call: Call<'_, '_>, method: Option<&str>, url: Value<'_, '_>, found: &mut Findings) {
    let is_joining =
        |made: &Call<'_, '_>| made.name() == "join" && is_below(*made, &["url.Url", "reqwest.Url"]);
    match url.call().filter(is_joining).and_then(|joining| joining.at(0)) {
        Some(path) => found.request(call, method, crate::UNKNOWN_PART, path),
        None => found.request(call, method, "", url),
    }
}

fn read_requests(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let mut built: Vec<Built> = Vec::new();
    let mut positions: FxHashMap<ValueId, usize> = FxHashMap::default();
    for call in run.calls_of_anyone().filter(|&call| is_below(call, REQUESTS)) {
        let earlier = call.receiver().and_then(|it| positions.get(&it.id()).copied());
        let position = earlier.unwrap_or_else(|| {
            built.push(Built { method: Some("get".to_owned()), url: None });
            built.len() - 1
        });
        positions.insert(call.result().id(), position);
        built[position].read(call);
    }
    for Built { method, url } in built {
        url.into_iter().for_each(|(call, url)| found.request(call, method.as_deref(), "", url));
    }
}

/// What a request gives has a `get` too, as its headers do.
fn is_on_client(call: Call<'_, '_>) -> bool {
    let mut earlier = call.receiver().map(chain).unwrap_or_default().into_iter().map(Call::name);
    !earlier.any(|name| {
        METHODS.contains(&&*name) || matches!(&*name, "request" | "execute" | "cookies")
    })
}

struct Built<'run, 'a> {
    method: Option<String>,
    url: Option<(Call<'run, 'a>, Value<'run, 'a>)>,
}

impl<'run, 'a> Built<'run, 'a> {
    fn read(&mut self, call: Call<'run, 'a>) {
        match (call.name().as_str(), call.at(0)) {
            (verb, url) if METHODS.contains(&verb) && call.receiver().is_none() => {
                *self = Built { method: Some(verb.to_owned()), url: url.map(|url| (call, url)) }
            }
            ("method", Some(verb)) => self.method = method_named(verb),
            ("uri" | "with_uri", Some(url)) => self.url = Some((call, url)),
            _ => {}
        }
    }
}
