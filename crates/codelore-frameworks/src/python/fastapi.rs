//! FastAPI's applications and routers.

use crate::application::{Handler, Route, Topic};
use crate::findings::Findings;
use crate::routers::{Mount, RouterId, Routers};
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch};

const APPLICATION: &str = "fastapi.FastAPI";
const ROUTER: &str = "fastapi.APIRouter";

pub(super) const RULE: Rule =
    Rule { watch: Watch { routers: &[APPLICATION, ROUTER], ..Watch::NOTHING }, apply };

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let mut routers = Routers::new("FastAPI");
    for call in run.calls() {
        if call.is(APPLICATION) || call.is(ROUTER) {
            let router = routers.create(Some(call), call.is(APPLICATION));
            let router = routers.get(router);
            router.prefixes = call.keyword("prefix").map(Value::texts).unwrap_or_default();
            router.guards = dependencies(call);
        } else if let Some(owner) =
            [APPLICATION, ROUTER].into_iter().find(|it| call.is(&format!("{it}().{}", call.name())))
            && let Some(router) = routers.receiver(call, owner == APPLICATION)
        {
            read_method(&mut routers, router, call, found);
        }
    }
    routers.finish(found);
}

fn read_method(
    routers: &mut Routers<'_, '_>,
    router: RouterId,
    call: Call<'_, '_>,
    found: &mut Findings,
) {
    match call.name().as_str() {
        "include_router" => {
            let prefixes = call.keyword("prefix").map(Value::texts).unwrap_or_default();
            let mount = Mount { prefixes, guards: dependencies(call), ..Mount::default() };
            let children =
                call.argument(0, "router").map(|child| routers.of(child)).unwrap_or_default();
            if children.is_empty() {
                found.not_followed(Topic::Routes, "a router that is not known", call.place());
            }
            children
                .into_iter()
                .for_each(|child| routers.mount(router, Some(call), child, mount.clone()));
        }
        method @ ("get" | "post" | "put" | "patch" | "delete" | "head" | "options" | "trace") => {
            let Some(urls) = call.argument(0, "path").map(Value::texts) else { return };
            let handler = call.decorated().map_or(Handler::Unknown, Value::handler);
            let route = Route { guards: dependencies(call), ..Route::new(handler, call.place()) };
            routers.add(router, Some(call), (&[method], &urls), &route);
        }
        _ => {}
    }
}

fn dependencies(call: Call<'_, '_>) -> Vec<String> {
    let listed = call.keyword("dependencies").map(Value::one_or_many).unwrap_or_default();
    listed
        .into_iter()
        .map(|it| it.call().and_then(|it| it.argument(0, "dependency")).unwrap_or(it).label())
        .collect()
}
