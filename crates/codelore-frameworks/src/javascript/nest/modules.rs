//! Nest's modules: what they import, and the controllers and providers that they list.

use std::collections::BTreeMap;

use codelore_facts::SymbolId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Decorators, joined};
use crate::javascript::shared::{flattened, option};
use crate::run::{Run, Value, ValueId};

const MODULE: &str = "@nestjs/common.Module";
const ROUTER_MODULES: &[&str] =
    &["@nestjs/core.RouterModule.register", "nest-router.RouterModule.forRoutes"];
const MOST_NESTED_PATHS: u32 = 16;

#[derive(Default)]
pub(in crate::javascript) struct Modules<'run, 'a> {
    /// Each with the module that lists it.
    pub(super) controllers: BTreeMap<SymbolId, Option<SymbolId>>,
    pub(in crate::javascript) providers: Vec<Value<'run, 'a>>,
    /// What `RouterModule` puts before the URLs of a module's controllers.
    paths: FxHashMap<SymbolId, String>,
    seen_routes: FxHashSet<ValueId>,
}

impl<'run, 'a> Modules<'run, 'a> {
    /// All that the project declares, whether an application imports them or not.
    pub(in crate::javascript) fn of_all(
        run: &'run Run<'a>,
        decorators: &Decorators<'run, 'a>,
    ) -> Self {
        let classes =
            run.calls().filter(|call| call.is(MODULE)).filter_map(|call| call.decorated());
        Modules::below(decorators, classes.collect())
    }

    /// Some modules, and those that they import at any depth.
    pub(super) fn below(
        decorators: &Decorators<'run, 'a>,
        mut pending: Vec<Value<'run, 'a>>,
    ) -> Self {
        const MOST_MODULES: usize = 20_000;
        let mut modules = Modules::default();
        let mut seen: FxHashSet<Result<SymbolId, ValueId>> = FxHashSet::default();
        while let Some(module) = pending.pop().filter(|_| seen.len() < MOST_MODULES) {
            if let all @ [_, _, ..] = &module.alternatives()[..] {
                pending.extend(all);
            } else if !seen.insert(module.symbol().ok_or(module.id())) {
                continue;
            } else if let Some(call) = module.call() {
                if call.is("@nestjs/common.forwardRef") {
                    pending.extend(call.at(0).and_then(Value::result));
                } else if ROUTER_MODULES.iter().any(|path| call.is(path)) {
                    modules.read_paths(call.at(0), "", MOST_NESTED_PATHS);
                }
            } else {
                // A dynamic module is a record that adds to what its class declares.
                let class = option(Some(module), "module");
                let declared = || decorators.find(module.declaration()?, MODULE)?.at(0);
                let lists = declared().or(Some(module));
                let list = |name| flattened(option(lists, name).as_slice());
                let controllers = list("controllers").into_iter().flat_map(Value::alternatives);
                let owner = class.unwrap_or(module).symbol();
                modules
                    .controllers
                    .extend(controllers.filter_map(|it| Some((it.symbol()?, owner))));
                modules.providers.extend(list("providers"));
                pending.extend(list("imports").into_iter().chain(class));
            }
        }
        modules
    }

    fn read_paths(&mut self, routes: Option<Value<'run, 'a>>, prefix: &str, depth: u32) {
        for route in flattened(routes.as_slice()).into_iter().filter(|_| depth > 0) {
            if !self.seen_routes.insert(route.id()) {
                continue;
            }
            let own = option(Some(route), "path").and_then(|path| path.texts().into_iter().next());
            let path = joined(&[prefix, &own.unwrap_or_default()]);
            self.read_paths(option(Some(route), "children"), &path, depth - 1);
            let module = option(Some(route), "module").unwrap_or(route).symbol();
            self.paths.extend(module.map(|module| (module, path)));
        }
    }

    pub(super) fn path_of(&self, controller: SymbolId) -> &str {
        let module = self.controllers.get(&controller).copied().flatten();
        module.and_then(|module| self.paths.get(&module)).map_or("", String::as_str)
    }
}
