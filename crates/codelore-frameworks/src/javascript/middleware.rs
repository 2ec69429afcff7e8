//! What the routers of Express, Koa and Hono share: `use` takes a path, middleware and other routers.

use codelore_facts::{NodeId, Op};

use super::shared::{flattened, urls};
use crate::application::{Handler, Topic};
use crate::findings::{Findings, sorted};
use crate::routers::{Mount, RouterId, Routers};
use crate::run::{Call, Run, Value};

/// The paths of what makes a framework's routers, and of the types that they are declared with.
pub(super) struct Makers {
    /// These serve by themselves.
    pub(super) roots: &'static [&'static str],
    pub(super) others: &'static [&'static str],
}

impl Makers {
    /// Notes a router if the call makes one.
    pub(super) fn create<'run, 'a>(
        &self,
        routers: &mut Routers<'run, 'a>,
        call: Call<'run, 'a>,
    ) -> Option<RouterId> {
        let is_root = self.is_root(&call.path()).filter(|_| !call.name().is_empty())?;
        Some(routers.create(Some(call), is_root))
    }

    /// The router that a method is called on.
    pub(super) fn receiver(
        &self,
        routers: &mut Routers<'_, '_>,
        call: Call<'_, '_>,
    ) -> Option<RouterId> {
        let receiver = call.receiver().filter(|_| !call.name().is_empty())?;
        routers.of(receiver).first().copied().or_else(|| {
            let path = call.path();
            routers.receiver(call, self.is_root(path.rsplit_once("().")?.0)?)
        })
    }

    /// In `require(file)(app)`, a router goes to code that is not known, and that adds routes to it.
    pub(super) fn note_loaders(&self, run: &Run<'_>, found: &mut Findings) {
        let made = run.calls().filter(|call| self.is_root(&call.path()).is_some());
        for file in sorted(made.map(|call| call.place().file).collect()) {
            let script = run.script(file);
            let callee = |call: NodeId| {
                script.children(call).first().copied().filter(|_| script.node(call).op == Op::Call)
            };
            for (node, _) in script.nodes() {
                // A module whose path is written out is no call of `require` in a script.
                if callee(node).and_then(callee).is_some_and(|name| script.text(name) == "require")
                {
                    let place = run.place_in_script(file, node);
                    found.not_followed(Topic::Routes, "a module whose path is computed", place);
                }
            }
        }
    }

    fn is_root(&self, path: &str) -> Option<bool> {
        let is_root = self.roots.contains(&path);
        (is_root || self.others.contains(&path)).then_some(is_root)
    }
}

/// Splits the path off the arguments of `use`, where there is one.
pub(super) fn path_and_rest<'run, 'a>(
    routers: &Routers<'_, '_>,
    call: Call<'run, 'a>,
) -> (Vec<String>, Vec<Value<'run, 'a>>) {
    let arguments = call.arguments();
    match arguments.split_first() {
        Some((&first, rest @ [_, ..])) if routers.of(first).is_empty() && may_be_path(first) => {
            (urls(first), flattened(rest))
        }
        _ => (vec![String::new()], flattened(&arguments)),
    }
}

/// What is not known at all is taken for a path, so that it stays visible in the URLs.
fn may_be_path(first: Value<'_, '_>) -> bool {
    let Some(&one) = first.one_or_many().first() else { return false };
    let is_setting = ["config", "nconf", "process"].iter().any(|top| one.is_below(top));
    one.is_text() || one.text().is_some() || is_setting || one.handler() == Handler::Unknown
}

/// Mounts each router that `use` is given, and lets all else guard what is added later.
pub(super) fn read_use(
    routers: &mut Routers<'_, '_>,
    router: RouterId,
    call: Call<'_, '_>,
    found: &mut Findings,
) {
    let (prefixes, parts) = path_and_rest(routers, call);
    for &part in &parts {
        let children = routers.of(part);
        if children.is_empty() && !part.path().is_some_and(|it| it.ends_with(".allowedMethods()")) {
            prefixes.iter().for_each(|prefix| routers.guard_later(router, prefix, part.label()));
        }
        for child in children {
            let mount = Mount { prefixes: prefixes.clone(), ..Mount::default() };
            routers.mount(router, Some(call), child, mount);
        }
    }
    let is_unknown =
        |last: &Value<'_, '_>| routers.of(*last).is_empty() && last.handler() == Handler::Unknown;
    if parts.last().is_some_and(is_unknown) {
        found.not_followed(Topic::Routes, "a router or middleware that is not known", call.place());
    }
}
