//! Rocket's lists of routes, where they are mounted, and the guards among a handler's parameters.

use super::builders::{Builders, METHODS, without_root};
use super::signature::Extractors;
use super::syntax::{Type, chain, is_below, last_name};
use crate::application::{Handler, Route};
use crate::findings::Findings;
use crate::routers::RouterId;
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch};

const APPLICATIONS: &[&str] =
    paths! { "rocket": "build" "custom" "ignite" "Rocket" "fairing.AdHoc"; };
const LISTS: &[&str] = &["rocket.routes", "rocket_okapi.openapi_get_routes"];
const MERGING_MOUNT: &str = "rocket_okapi.mount_endpoints_and_merged_docs";
const ATTRIBUTES: &[&str] =
    paths! { "rocket": "get" "post" "put" "patch" "delete" "head" "options" "route"; };
const FILE_SERVERS: &[&str] = &["rocket.fs.FileServer", "rocket_contrib.serve.StaticFiles"];

const EXTRACTORS: Extractors = Extractors {
    crates: &["rocket", "rocket_contrib"],
    bodies: &["Json", "Form", "MsgPack", "LenientForm"],
    guard: &[],
    request: "FromData",
    response: "Responder",
};

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        routers: paths! {
            "rocket": "build" "custom" "ignite" "Rocket" "fairing.AdHoc" "routes";
            "rocket_okapi": "openapi_get_routes" "mount_endpoints_and_merged_docs";
        },
        names: ATTRIBUTES,
        callbacks: &["on_ignite", "try_on_ignite"],
        ..Watch::NOTHING
    },
    apply,
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let mut builders = Builders::new("Rocket");
    for call in run.calls() {
        let (is_root, is_list) = (is_below(call, APPLICATIONS), is_below(call, LISTS));
        if call.is(MERGING_MOUNT) {
            builders.lose("routes that are not known", call);
        } else if (is_root || is_list) && call.receiver().is_none() {
            let router = builders.create(call, is_root);
            call.handed_over().into_iter().for_each(|handed| builders.routers.name(handed, router));
            for handler in call.arguments().into_iter().filter(|_| is_list) {
                if add(run, &mut builders, router, handler).is_none() {
                    builders.lose("a route whose handler is not known", call);
                }
            }
        } else if (is_root || is_list)
            && let Some(router) = builders.continued(call, is_root)
        {
            let (prefixes, routes) = match (call.name().as_str(), call.at(0)) {
                ("mount", Some(base)) => (base.texts(), call.at(1)),
                ("append" | "extend" | "chain", more) if is_list => (Vec::new(), more),
                _ => continue,
            };
            if let Some(routes) = routes.filter(|_| !builders.is_repeated(call, router)) {
                mount(&mut builders, (router, call), routes, &prefixes, 8);
            }
        }
    }
    builders.finish(found);
}

/// `routes` is what `routes!` has made, or any nesting of lists of that.
fn mount<'run, 'a>(
    builders: &mut Builders<'run, 'a>,
    (router, call): (RouterId, Call<'run, 'a>),
    routes: Value<'run, 'a>,
    prefixes: &[String],
    depth: u32,
) {
    let is_mounted = builders.mount((router, call), routes, prefixes);
    let files = chain(routes).first().copied().filter(|&made| is_below(made, FILE_SERVERS));
    if let Some(all) = routes.items().filter(|_| depth > 0) {
        all.into_iter().for_each(|one| mount(builders, (router, call), one, prefixes, depth - 1));
    } else if let Some(made) = files {
        let below = |prefix: &String| format!("{}/<path..>", prefix.trim_end_matches('/'));
        let urls: Vec<String> = prefixes.iter().map(below).collect();
        let route = Route::new(Handler::Outside(made.path()), call.place());
        builders.routers.add(router, Some(call), (&["GET"], &urls), &route);
    } else if !is_mounted {
        builders.lose("routes that are not known", call);
    }
}

fn add(
    run: &Run<'_>,
    builders: &mut Builders<'_, '_>,
    router: RouterId,
    handler: Value<'_, '_>,
) -> Option<()> {
    let function = handler.declaration()?;
    let attribute = function.decorators().into_iter().find(|&it| is_below(it, ATTRIBUTES))?;
    let pattern = attribute.argument(0, "uri").or(attribute.keyword("path"))?.text()?;
    let data = attribute.keyword("data").and_then(Value::text).unwrap_or_default();
    let mut route = Route::new(handler.handler(), attribute.place());
    route.response = EXTRACTORS.response(run, function);
    for parameter in function.parts() {
        let Some(written) = Type::of(parameter) else { continue };
        let is_in = |text: &str| {
            [">", "..>"].iter().any(|end| text.contains(&format!("<{}{end}", parameter.name())))
        };
        if is_in(&data) {
            route.request = EXTRACTORS.request(run, written).or_else(|| Some(written.text()));
        } else if !is_in(&pattern) && !written.head().is_some_and(|head| head.is("rocket.State")) {
            route.guards.push(written.text());
        }
    }
    let path = pattern.split('?').next().unwrap_or_default().to_owned();
    builders.routers.add(
        router,
        None,
        (&[method_of(attribute)?], &without_root(vec![path])),
        &route,
    );
    Some(())
}

/// `#[route]` takes the method as a bare word, or in later releases as `method = GET`.
fn method_of(attribute: Call<'_, '_>) -> Option<String> {
    let given = attribute.keywords().into_iter();
    let words = given.map(|(key, value)| if key == "method" { last_name(value) } else { key });
    [attribute.name()]
        .into_iter()
        .chain(words)
        .find(|word| METHODS.contains(&&*word.to_lowercase()))
}
