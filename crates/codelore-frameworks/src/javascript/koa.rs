//! Koa's applications, and the routers of `@koa/router` and `koa-router`.

use super::middleware::{Makers, read_use};
use super::shared::{chained_route, flattened, method_named, option, texts, urls};
use crate::application::{Handler, Route};
use crate::findings::Findings;
use crate::routers::{RouterId, Routers};
use crate::rule::Rule;
use crate::run::{Call, Run, Watch};

const MAKERS: Makers =
    Makers { roots: &["koa"], others: &["@koa/router", "@koa/router.Router", "koa-router"] };

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        routers: &[
            "koa()",
            "@koa/router()",
            "@koa/router.Router",
            "koa-router()",
            "koa-mount",
            "koa-compose()",
        ],
        ..Watch::NOTHING
    },
    apply,
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let mut routers = Routers::new("Koa");
    for call in run.calls() {
        if let Some(router) = MAKERS.create(&mut routers, call) {
            routers.get(router).prefixes =
                option(call.at(0), "prefix").map(urls).unwrap_or_default();
        } else if call.is("koa-mount") || call.is("koa-compose") {
            let parts = flattened(&call.arguments());
            if parts.into_iter().any(|part| !routers.of(part).is_empty()) {
                let holder = routers.create(Some(call), false);
                read_use(&mut routers, holder, call, found);
            }
        } else if let Some(router) = MAKERS.receiver(&mut routers, call) {
            read_method(&mut routers, router, call, found);
        }
    }
    routers.finish(found);
    MAKERS.note_loaders(run, found);
}

fn read_method(
    routers: &mut Routers<'_, '_>,
    router: RouterId,
    call: Call<'_, '_>,
    found: &mut Findings,
) {
    let (name, arguments) = (call.name(), call.arguments());
    let declared = match (name.as_str(), &arguments[..]) {
        ("use", _) => {
            read_use(routers, router, call, found);
            None
        }
        ("prefix", &[prefix]) => {
            routers.get(router).prefixes = urls(prefix);
            None
        }
        ("routes" | "middleware" | "param", _) => None,
        ("register", &[path, methods, chain, ..]) => {
            Some((texts(methods), path, chained_route(call, &[chain])))
        }
        ("redirect", &[path, ..]) => {
            let route = Route::new(Handler::Outside(call.path().replace("()", "")), call.place());
            Some((vec![Route::ANY.to_owned()], path, Some(route)))
        }
        (name, [first, rest @ ..]) if let Some(method) = method_named(name) => {
            // A route may have a name before its path.
            let (path, chain) = match rest {
                [path, chain @ ..] if path.is_text() => (path, chain),
                _ => (first, rest),
            };
            Some((vec![method.to_owned()], *path, chained_route(call, chain)))
        }
        _ => return,
    };
    routers.name(call.result(), router);
    if let Some((methods, path, Some(route))) = declared {
        routers.add(router, Some(call), (&methods, &urls(path)), &route);
    }
}
