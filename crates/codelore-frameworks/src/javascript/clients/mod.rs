//! The calls that request a URL: those of HTTP clients, and those of tests.

mod generated;

use super::hono;
use super::shared::{METHODS, chain, option};
use crate::application::UNKNOWN_PART;
use crate::findings::Findings;
use crate::requests::Request;
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch, below};

/// These are called with a URL and options, or with options that have the URL. They may have a method
/// for each verb, and make instances with a base.
const CLIENTS: &[&str] = &[
    "axios",
    "ky",
    "got",
    "superagent",
    "supertest",
    "ofetch.ofetch",
    "ofetch.$fetch",
    "$fetch",
    "openapi-fetch",
    "@nestjs/axios.HttpService",
    "@playwright/test.APIRequestContext",
    ANGULAR,
];
/// These have no methods, and what they give is no client.
const FUNCTIONS: &[&str] = &[
    "fetch",
    "window.fetch",
    "globalThis.fetch",
    "node-fetch",
    "cross-fetch",
    "cross-fetch.fetch",
    "isomorphic-fetch",
    "isomorphic-unfetch",
    "undici.fetch",
    "undici.request",
    "useFetch",
    "useLazyFetch",
    "@vueuse/core.useFetch",
    "cy.request",
    "EventSource",
    SVELTEKIT_FETCH,
];
pub(super) const SVELTEKIT_EVENT: &str = "@sveltejs/kit.RequestEvent()";
const SVELTEKIT_FETCH: &str = "@sveltejs/kit.RequestEvent().fetch";
const ANGULAR: &str = "@angular/common/http.HttpClient";
const HONO_CLIENTS: &[&str] = &["hono/client.hc", "hono/testing.testClient"];
const BASES: &[&str] = &["baseURL", "baseUrl", "prefixUrl"];

pub(super) const RULE: Rule =
    Rule { watch: Watch { objects: CLIENTS, names: FUNCTIONS, telling, ..Watch::NOTHING }, apply };

/// Instances are followed into the files that import them. [`RULE`] reads their calls.
pub(super) const INSTANCES: Rule = Rule {
    watch: Watch {
        objects: &[
            "axios.create",
            "ky.create",
            "ky.extend",
            "got.extend",
            "superagent.agent",
            "ofetch.ofetch.create",
            "$fetch.create",
            "supertest.agent",
            "hono/client.hc",
            "hono/testing.testClient",
        ],
        ..Watch::NOTHING
    },
    apply: |_, _, _| {},
};

/// A body, or what is done with a response, would lead to most of a program.
fn telling(path: &str) -> Option<&'static [usize]> {
    let is_client = CLIENTS.iter().chain(FUNCTIONS).any(|top| below(top, path).is_some());
    let name = path.rsplit('.').next().filter(|_| is_client)?;
    Some(match name.to_lowercase().as_str() {
        _ if FUNCTIONS.contains(&path) || CLIENTS.contains(&path) => &[0],
        "request" if path.starts_with(ANGULAR) || path.starts_with("openapi-fetch") => &[0, 1],
        name if METHODS.contains(&name) || name == "request" || name.ends_with("()") => &[0],
        _ => &[],
    })
}

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let is_base = |call: &Call<'_, '_>| {
        call.is_write() && call.at(0).and_then(Value::text).is_some_and(|key| key == "baseURL")
    };
    let bases: Vec<_> = run.calls_of_anyone().filter(is_base).collect();
    for call in run.calls_of_anyone().filter(|call| !call.name().is_empty()) {
        let (path, name) = (call.path(), call.name());
        if FUNCTIONS.contains(&path.as_str()) || is_injection(&path, &name) {
            read_options(call, "", found);
        } else if let Some(top) = HONO_CLIENTS.iter().find(|top| path.starts_with(*top)) {
            read_hono_client(call, &path[top.len()..], found);
        } else if let Some(rest) = CLIENTS.iter().find_map(|top| below(top, &path)) {
            read_client(call, rest, &bases, found);
        } else if path.starts_with("fastify") && path.ends_with(&format!(".inject().{name}")) {
            read_verb(call, "", found);
        } else if is_injected_client(call) {
            read_client(call, &format!("().{name}"), &bases, found);
        }
    }
    generated::read(run, found);
}

/// Fastify and Hono let a test make a request with no socket.
fn is_injection(path: &str, name: &str) -> bool {
    name == "inject" && path.starts_with("fastify")
        || name == "request" && hono::APPLICATIONS.iter().any(|top| below(top, path).is_some())
}

/// `inject(HttpClient)` gives one too.
fn is_injected_client(call: Call<'_, '_>) -> bool {
    let made = call.receiver().and_then(Value::call).filter(|it| it.is("@angular/core.inject"));
    made.and_then(|made| made.at(0)).is_some_and(|token| token.is(ANGULAR))
}

/// `rest` is what follows the client's own path.
fn read_client<'run, 'a>(
    call: Call<'run, 'a>,
    rest: &str,
    bases: &[Call<'run, 'a>],
    found: &mut Findings,
) {
    let steps: Vec<&str> = rest.split('.').map(|step| step.trim_end_matches("()")).collect();
    let is_maker = |step: &&str| {
        matches!(
            *step,
            "" | "create"
                | "extend"
                | "agent"
                | "default"
                | "AxiosInstance"
                | "axiosRef"
                | "Agent"
                | "stream"
        )
    };
    let Some((last, makers)) = steps.split_last().filter(|(_, all)| all.iter().all(is_maker))
    else {
        return;
    };
    let base = base_of(call, bases);
    let is_called =
        is_maker(last) && (rest.is_empty() || rest.ends_with("()") && !makers.is_empty());
    match (*last, call.at(0), call.at(1)) {
        ("request", Some(method), Some(url)) if method.is_text() && url.is_text() => {
            found.request(call, method.text().as_deref(), &base, url)
        }
        ("", Some(method), Some(url)) if call.is("superagent") && url.is_text() => {
            found.request(call, method.text().as_deref(), &base, url)
        }
        // These two are called to make a client.
        _ if call.is("supertest") || call.is("openapi-fetch") => {}
        ("request" | "raw" | "stream", ..) => read_options(call, &base, found),
        _ if is_called => read_options(call, &base, found),
        _ => read_verb(call, &base, found),
    }
}

/// What a client puts before a relative URL: that which it was made with, or was given later.
fn base_of<'run, 'a>(call: Call<'run, 'a>, assigned: &[Call<'run, 'a>]) -> String {
    let client = if call.callee().call().is_some() { Some(call.callee()) } else { call.receiver() };
    let path = client.and_then(Value::path).unwrap_or_else(|| call.path());
    let made = client.map(chain).unwrap_or_default();
    // ky's `extend` may take a function, which makes the options from those of the parent.
    let own = made
        .iter()
        .rev()
        .filter_map(|link| link.at(0))
        .find_map(|options| base_among(Some(options.result().unwrap_or(options))));
    let is_its = |write: &&Call<'_, '_>| {
        let owner = write.callee().receiver();
        owner.zip(client).is_some_and(|(owner, client)| owner.id() == client.id())
            || path == "axios" && write.callee().is("axios.defaults")
    };
    let base = assigned.iter().rfind(is_its).and_then(|write| write.at(1)).or(own);
    match base {
        Some(base) => base.texts().swap_remove(0),
        // An interceptor, or whoever made the instance, may have given it one.
        None if path.starts_with("@angular/") || path.contains("AxiosInstance") => {
            UNKNOWN_PART.to_owned()
        }
        None => String::new(),
    }
}

/// `client.get(url)`
fn read_verb(call: Call<'_, '_>, base: &str, found: &mut Findings) {
    let name = call.name().to_lowercase();
    let method = if name == "del" { "delete" } else { name.trim_end_matches("form") };
    if let Some(url) = call.at(0).filter(|_| METHODS.contains(&method)) {
        // Most clients take a body before the options. These three have it among them.
        let has_body = matches!(method, "post" | "put" | "patch");
        let is_second = !has_body
            || ["ky", "got", "openapi-fetch"].iter().any(|top| call.callee().is_below(top));
        let own = base_among(call.at(if is_second { 1 } else { 2 }))
            .map(|own| own.texts().swap_remove(0));
        add(call, Some(method), own.as_deref().unwrap_or(base), url, found);
    }
}

fn base_among<'run, 'a>(options: Option<Value<'run, 'a>>) -> Option<Value<'run, 'a>> {
    BASES.iter().find_map(|key| option(options, key))
}

/// `client(url, { method })` and `client({ url, method })`
fn read_options(call: Call<'_, '_>, base: &str, found: &mut Findings) {
    let Some(first) = call.at(0) else { return };
    let request = first.call().filter(|made| made.is("Request"));
    let (url, options) = match option(Some(first), "url").or(option(Some(first), "path")) {
        Some(url) => (Some(url), Some(first)),
        None => (request.unwrap_or(call).at(0), request.unwrap_or(call).at(1)),
    };
    let own_base = base_among(options).map(|it| it.texts().swap_remove(0));
    let methods = match option(options, "method") {
        Some(method) => method.texts(),
        None if options.is_none_or(|given| given.entries().is_some()) => vec!["GET".to_owned()],
        None => vec![UNKNOWN_PART.to_owned()],
    };
    for (method, url) in methods.iter().filter_map(|method| Some((method, url?))) {
        let method = Some(method.as_str()).filter(|method| !method.contains(UNKNOWN_PART));
        add(call, method, own_base.as_deref().unwrap_or(base), url, found);
    }
}

fn add(
    call: Call<'_, '_>,
    method: Option<&str>,
    base: &str,
    url: Value<'_, '_>,
    found: &mut Findings,
) {
    // Nuxt takes a function for a URL that changes.
    let url = url.result().unwrap_or(url);
    let url = url.call().filter(|made| made.is("URL")).and_then(|made| made.at(0)).unwrap_or(url);
    let has_own_base = url.texts().iter().all(|text| text.starts_with(UNKNOWN_PART));
    found.request(call, method, if has_own_base && base == UNKNOWN_PART { "" } else { base }, url);
}

/// `client.posts[":id"].$get()` spells its URL in members.
fn read_hono_client(call: Call<'_, '_>, rest: &str, found: &mut Findings) {
    let Some((members, method)) = rest.strip_prefix("()").and_then(|it| it.rsplit_once(".$"))
    else {
        return;
    };
    if METHODS.contains(&method) {
        let url = format!("{UNKNOWN_PART}{}", members.trim_end_matches(".index").replace('.', "/"));
        found.requests.push(Request {
            method: Some(method.to_uppercase()),
            url,
            place: call.place(),
        });
    }
}
