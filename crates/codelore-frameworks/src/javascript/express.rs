//! Express's applications and routers.

use rustc_hash::FxHashSet;

use super::middleware::{Makers, read_use};
use super::shared::{chained_route, method_named, urls};
use crate::findings::Findings;
use crate::routers::{Mount, Routers};
use crate::rule::Rule;
use crate::run::{Run, Watch};

const MAKERS: Makers = Makers {
    roots: &[
        "express",
        "express.Express",
        "express.Application",
        "express-serve-static-core.Express",
    ],
    others: &[
        "express.Router",
        "express.IRouter",
        "express-promise-router",
        "express-serve-static-core.Router",
    ],
};

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        routers: &[
            "express()",
            "express.Express",
            "express.Application",
            "express.Router",
            "express.IRouter",
            "express-promise-router",
            "express-serve-static-core.Express",
            "express-serve-static-core.Router",
        ],
        ..Watch::NOTHING
    },
    apply,
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let mut routers = Routers::new("Express");
    // What `route(path)` gives takes no path in its methods.
    let mut single_paths = FxHashSet::default();
    for call in run.calls() {
        if MAKERS.create(&mut routers, call).is_some() {
            continue;
        }
        let Some(router) = MAKERS.receiver(&mut routers, call) else { continue };
        let (name, arguments) = (call.name(), call.arguments());
        let (paths, chain) = match (name.as_str(), &arguments[..]) {
            ("route", &[path]) => {
                let mount = Mount { prefixes: urls(path), ..Mount::default() };
                single_paths.insert(routers.group(router, call, mount));
                continue;
            }
            (_, chain) if single_paths.contains(&router) => (vec![String::new()], chain),
            // With one argument, `get` reads a setting.
            ("get", [_]) | ("listen", _) => continue,
            (_, [path, chain @ ..]) if name != "use" => (urls(*path), chain),
            _ => (Vec::new(), &[][..]),
        };
        routers.name(call.result(), router);
        if name == "use" {
            read_use(&mut routers, router, call, found);
        } else if let Some(method) = method_named(&name).or((name == "ws").then_some("WS"))
            && let Some(route) = chained_route(call, chain)
        {
            routers.add(router, Some(call), (&[method], &paths), &route);
        }
    }
    routers.finish(found);
    MAKERS.note_loaders(run, found);
}
