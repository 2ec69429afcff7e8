//! The middleware that Nest's modules apply, and the patterns by which they choose routes.

use codelore_facts::SymbolId;

use crate::application::Route;
use crate::javascript::shared::{chain, flattened, option};
use crate::requests::segments;
use crate::run::{Run, Value};

pub(super) const CONSUMER: &str = "@nestjs/common.MiddlewareConsumer";

pub(super) struct Middleware {
    pub(super) labels: Vec<String>,
    controllers: Vec<SymbolId>,
    included: Vec<Pattern>,
    excluded: Vec<Pattern>,
}

pub(super) fn all(run: &Run<'_>) -> Vec<Middleware> {
    let calls = run.calls().filter(|it| it.callee().is_below(CONSUMER) && it.name() == "forRoutes");
    let read = calls.map(|last| {
        // `forRoutes` gives the consumer again, so a chain may apply several.
        let mut links = chain(last.result());
        links.drain(..links.iter().rposition(|link| link.name() == "apply").unwrap_or(0));
        let given = |name: &str| -> Vec<Value<'_, '_>> {
            let named = links.iter().filter(|link| link.name() == name);
            named.flat_map(|link| flattened(&link.arguments())).collect()
        };
        let (classes, paths): (Vec<_>, Vec<_>) =
            given("forRoutes").into_iter().partition(|target| target.symbol().is_some());
        let included = paths.into_iter().map(|path| {
            // A path with no method is mounted as `use` mounts it, for all that is below.
            let pattern = Pattern::new(path);
            Pattern { is_prefix: pattern.is_prefix || path.entries().is_none(), ..pattern }
        });
        Middleware {
            labels: given("apply").into_iter().map(Value::label).collect(),
            controllers: classes.into_iter().filter_map(Value::symbol).collect(),
            included: included.collect(),
            excluded: given("exclude").into_iter().map(Pattern::new).collect(),
        }
    });
    read.collect()
}

impl Middleware {
    pub(super) fn covers(&self, controller: Option<SymbolId>, method: &str, path: &str) -> bool {
        let any_of = |all: &[Pattern]| all.iter().any(|pattern| pattern.matches(method, path));
        (controller.is_some_and(|it| self.controllers.contains(&it)) || any_of(&self.included))
            && !any_of(&self.excluded)
    }
}

/// A path, or a record with a path and a method.
pub(super) struct Pattern {
    path: String,
    method: Option<String>,
    is_prefix: bool,
}

impl Pattern {
    pub(super) fn new(given: Value<'_, '_>) -> Pattern {
        let method = option(Some(given), "method").and_then(Value::path);
        let method =
            method.as_deref().and_then(|it| it.strip_prefix("@nestjs/common.RequestMethod."));
        let path = option(Some(given), "path").unwrap_or(given).texts().swap_remove(0);
        // `docs{/*rest}` is that path, and all below it.
        let start = path.split_once("{/*").map(|(start, _)| start.to_owned());
        Pattern {
            is_prefix: start.is_some(),
            path: start.unwrap_or(path),
            method: method.filter(|&method| method != "ALL").map(str::to_owned),
        }
    }

    pub(super) fn matches(&self, method: &str, path: &str) -> bool {
        if self.method.as_deref().is_some_and(|own| own != method && method != Route::ANY) {
            return false;
        }
        let mut given = segments(path).into_iter();
        for wanted in segments(&self.path) {
            let next = given.next();
            if let Some((start, _)) = wanted.split_once('*') {
                let start =
                    start.trim_end_matches(['(', '{', '.']).split(':').next().unwrap_or_default();
                return next.unwrap_or_default().starts_with(start);
            } else if !next.is_some_and(|next| next == wanted || wanted.starts_with(':')) {
                return false;
            }
        }
        self.is_prefix || given.next().is_none()
    }
}
