//! The calls that make requests: Spring's clients and test clients, and REST Assured.

use codelore_facts::FileId;
use rustc_hash::FxHashMap;

use super::annotation::constant_name;
use super::configuration::Configuration;
use crate::application::UNKNOWN_PART;
use crate::findings::Findings;
use crate::requests::Request;
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch, below};

/// The clients of the application's own tests, whose URLs leave out its context path. In the first
/// group the verb is given the URL, and in the second a later `uri` is.
const TESTS_BY_VERB: &[&str] = &[
    "org.springframework.test.web.servlet.request.MockMvcRequestBuilders",
    "org.springframework.restdocs.mockmvc.RestDocumentationRequestBuilders",
    "org.springframework.boot.test.web.client.TestRestTemplate",
    "org.springframework.boot.resttestclient.TestRestTemplate",
];
const TESTS_BY_URI: &[&str] = &[
    "org.springframework.test.web.reactive.server.WebTestClient",
    "org.springframework.test.web.servlet.assertj.MockMvcTester",
    "org.springframework.test.web.servlet.client.RestTestClient",
];
const BY_VERB: &[&str] = &[
    "org.springframework.web.client.RestTemplate",
    "org.springframework.web.client.RestOperations",
    "org.springframework.http.RequestEntity",
];
const BY_URI: &[&str] = &[
    "org.springframework.web.client.RestClient",
    "org.springframework.web.reactive.function.client.WebClient",
];
/// Its base path is set in many ways, and is taken as not known.
const REST_ASSURED: &[&str] = &[
    "io.restassured.RestAssured",
    "io.restassured.specification.RequestSpecification",
    "io.restassured.module.mockmvc.RestAssuredMockMvc",
];
const URI_BUILDERS: [&str; 2] = [
    "org.springframework.web.util.UriComponentsBuilder",
    "org.springframework.web.servlet.support.ServletUriComponentsBuilder",
];
/// No chain of a request is longer.
const MOST_LINKS: usize = 32;

pub(super) const RULE: Rule = Rule {
    watch: Watch { names: &WATCHED, callbacks: &["uri"], telling, ..Watch::NOTHING },
    apply,
};

const WATCHED: [&str; 15] = {
    let groups = [TESTS_BY_VERB, TESTS_BY_URI, BY_VERB, BY_URI, REST_ASSURED];
    let (mut all, mut count, mut group) = ([""; 15], 0, 0);
    while group < groups.len() {
        all.split_at_mut(count)
            .1
            .split_at_mut(groups[group].len())
            .0
            .copy_from_slice(groups[group]);
        (count, group) = (count + groups[group].len(), group + 1);
    }
    all
};

/// A header, a body or an expectation is no reason to run a helper for each of its callers.
fn telling(path: &str) -> Option<&'static [usize]> {
    (!has_url(path) && WATCHED.iter().any(|top| path.starts_with(top))).then_some(&[])
}

/// Whether a client's method with this path may be given a URL, or the start of one.
fn has_url(path: &str) -> bool {
    const TAKERS: [&str; 8] =
        ["baseUrl", "create", "exchange", "execute", "method", "path", "request", "uri"];
    path.rsplit('.').next().is_some_and(|name| verb(name).is_some() || TAKERS.contains(&name))
}

fn apply(run: &Run<'_>, in_files: &Findings, found: &mut Findings) {
    let configuration = Configuration::new(run, in_files);
    let is_of = |path: &str, tops: &[&str]| tops.iter().any(|top| below(top, path).is_some());
    let mut calls: Vec<_> = run.calls_of_anyone().map(|call| (call, call.path())).collect();
    calls.retain(|(_, path)| is_of(path, &WATCHED) && has_url(path));
    let mut bases: FxHashMap<FileId, Vec<String>> = FxHashMap::default();
    for &(call, _) in calls.iter().filter(|(_, path)| is_of(path, BY_URI)) {
        bases.entry(call.place().file).or_default().extend(base_given(call));
    }
    for (call, path) in calls {
        let by_uri = is_of(&path, TESTS_BY_URI) || is_of(&path, BY_URI);
        let Some((method, url)) = (if by_uri { by_later_uri(call) } else { by_verb(call) }) else {
            continue;
        };
        let file = call.place().file;
        let base = if is_of(&path, TESTS_BY_VERB) || is_of(&path, TESTS_BY_URI) {
            configuration.spring_prefix(file)
        } else if is_of(&path, REST_ASSURED) {
            UNKNOWN_PART.to_owned()
        } else if by_uri {
            // A client is mostly built in a constructor, and used elsewhere in the same file.
            let nearby = bases.get(&file).filter(|all| all.iter().all(|base| *base == all[0]));
            chain(call)
                .find_map(base_given)
                .or_else(|| nearby?.first().cloned())
                .unwrap_or_default()
        } else {
            String::new()
        };
        let place = call.place_of(url);
        for url in urls(url) {
            let is_whole = url.contains("://")
                || url.starts_with(UNKNOWN_PART)
                || url.starts_with(&format!("{base}/"));
            let url = if is_whole {
                url
            } else {
                format!("{}/{}", base.trim_end_matches('/'), url.trim_start_matches('/'))
            };
            found.requests.push(Request { method: method.clone(), url, place });
        }
    }
}

/// The method that a name such as `get` or `postForObject` sends.
fn verb(name: &str) -> Option<String> {
    let start = name.split_once("For").map_or(name, |(start, _)| start);
    match start {
        "multipart" => Some("POST".to_owned()),
        "get" | "post" | "put" | "patch" | "delete" | "head" | "options" => {
            Some(start.to_uppercase())
        }
        _ => None,
    }
}

/// The method, if it is known, and the URL.
type Asked<'run, 'a> = (Option<String>, Value<'run, 'a>);

fn by_verb<'run, 'a>(call: Call<'run, 'a>) -> Option<Asked<'run, 'a>> {
    // In `get("/a").jsonPath().get("b")`, only the first is a request.
    if chain(call)
        .skip(1)
        .any(|earlier| verb(&earlier.name()).is_some() || earlier.name() == "exchange")
    {
        return None;
    }
    let (name, first) = (call.name(), call.at(0)?);
    let method = |value: Value<'_, '_>| constant_name(value).or_else(|| value.text());
    match (name.as_str(), call.at(1)) {
        ("exchange" | "execute", second) => Some((Some(constant_name(second?)?), first)),
        ("request" | "method", Some(url)) => Some((method(first), url)),
        ("multipart", Some(url)) if constant_name(first).is_some() => Some((method(first), url)),
        _ => Some((Some(verb(&name)?), first)),
    }
}

fn by_later_uri<'run, 'a>(call: Call<'run, 'a>) -> Option<Asked<'run, 'a>> {
    let url = call.at(0).filter(|url| url.declaration().is_none())?;
    let is_url = call.name() == "uri" || call.name() == "path" && call.path().contains("uri(0)");
    let method =
        chain(call).filter(|_| is_url).find_map(|earlier| match earlier.name().as_str() {
            "method" => Some(earlier.at(0).and_then(constant_name)),
            name => verb(name).map(Some),
        })?;
    Some((method, url))
}

fn base_given(call: Call<'_, '_>) -> Option<String> {
    let url = call.at(0).filter(|_| ["baseUrl", "create"].contains(&call.name().as_str()))?;
    Some(url.texts().swap_remove(0))
}

/// A call, and those that it is chained to.
fn chain<'run, 'a>(last: Call<'run, 'a>) -> impl Iterator<Item = Call<'run, 'a>> {
    std::iter::successors(Some(last), |call| call.receiver()?.call()).take(MOST_LINKS)
}

/// The strings that a URL may be, also where a `UriComponentsBuilder` has made it.
fn urls(url: Value<'_, '_>) -> Vec<String> {
    let is_builder =
        |call: &Call<'_, '_>| URI_BUILDERS.iter().any(|top| call.callee().is_below(top));
    let Some(last) = url.call().filter(is_builder) else { return url.texts() };
    let mut built = String::new();
    for call in chain(last).collect::<Vec<_>>().into_iter().rev() {
        let texts = call.arguments().into_iter().map(|given| given.texts().swap_remove(0));
        match call.name().as_str() {
            "pathSegment" => texts.for_each(|segment| built.extend(["/", &segment])),
            name if name == "path" || name.starts_with("from") => built.extend(texts),
            _ => {}
        }
    }
    vec![built]
}
