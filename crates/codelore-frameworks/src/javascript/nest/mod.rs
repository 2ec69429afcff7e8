//! NestJS: its controllers, in the applications whose modules list them.

mod applications;
mod decorators;
mod middleware;
mod modules;

use codelore_facts::{SymbolId, paths};
use rustc_hash::FxHashSet;

use self::applications::Application;
pub(super) use self::decorators::Decorators;
use self::middleware::Middleware;
pub(super) use self::modules::Modules;
use super::shared::{class_and_bases, flattened, option, texts};
use crate::application::{Handler, Route};
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Call, Declaration, Run, Value, Watch};

const CONTROLLER: &str = "@nestjs/common.Controller";
const METHODS: &[(&str, &str)] = &[
    ("@nestjs/common.Get", "GET"),
    ("@nestjs/common.Post", "POST"),
    ("@nestjs/common.Put", "PUT"),
    ("@nestjs/common.Patch", "PATCH"),
    ("@nestjs/common.Delete", "DELETE"),
    ("@nestjs/common.Head", "HEAD"),
    ("@nestjs/common.Options", "OPTIONS"),
    ("@nestjs/common.Search", "SEARCH"),
    ("@nestjs/common.Sse", "GET"),
    ("@nestjs/common.All", Route::ANY),
];

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        objects: applications::MAKERS,
        names: &[
            CONTROLLER,
            "@nestjs/common.Get",
            "@nestjs/common.Post",
            "@nestjs/common.Put",
            "@nestjs/common.Patch",
            "@nestjs/common.Delete",
            "@nestjs/common.Module",
            "@nestjs/core.NestFactory",
            middleware::CONSUMER,
        ],
        ..Watch::NOTHING
    },
    apply,
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    if !run.calls().any(|call| call.is(CONTROLLER)) {
        return;
    }
    let decorators = &Decorators::new(run);
    let (applications, middleware) = (applications::all(run, decorators), middleware::all(run));
    let everywhere = Modules::of_all(run, decorators);
    let mut controllers: Vec<SymbolId> = everywhere.controllers.keys().copied().collect();
    let listed: FxHashSet<SymbolId> = controllers.iter().flat_map(|&it| run.lineage(it)).collect();
    let classes = run.declarations().into_iter().filter(|class| class.is_class());
    let marked = classes.filter(|&class| decorators.find(class, CONTROLLER).is_some());
    controllers.extend(marked.filter_map(Declaration::symbol).filter(|it| !listed.contains(it)));
    let unknown = [Application::default()];
    for symbol in controllers {
        let Some(controller) = Controller::new(run, decorators, symbol) else { continue };
        let mut serving: Vec<&Application<'_, '_>> =
            applications.iter().filter(|it| it.modules.controllers.contains_key(&symbol)).collect();
        if serving.is_empty() {
            serving.extend(nearest(run, &applications, symbol).or(unknown.first()));
        }
        for application in serving {
            let module_path = everywhere.path_of(symbol);
            found.routes.extend(controller.routes(application, module_path, &middleware));
        }
    }
}

/// A controller that no followed module lists is taken for one of the application beside it.
fn nearest<'all, 'run, 'a>(
    run: &Run<'_>,
    applications: &'all [Application<'run, 'a>],
    controller: SymbolId,
) -> Option<&'all Application<'run, 'a>> {
    let project = run.codebase().project;
    applications.iter().max_by_key(|application| {
        let main = application.made_by.map_or("", |call| project.path(call.place().file));
        let shared = paths::common_folder(paths::parent(main), project.path(controller.file));
        (shared.len(), application.modules.controllers.len())
    })
}

struct Controller<'own, 'run, 'a> {
    decorators: &'own Decorators<'run, 'a>,
    /// The class and its bases, in the order of lookup.
    classes: Vec<Declaration<'run, 'a>>,
    marker: Call<'run, 'a>,
}

impl<'own, 'run, 'a> Controller<'own, 'run, 'a> {
    fn new(
        run: &'run Run<'a>,
        decorators: &'own Decorators<'run, 'a>,
        class: SymbolId,
    ) -> Option<Self> {
        let classes = class_and_bases(run.declaration(class)?);
        let marker = classes.iter().find_map(|&class| decorators.find(class, CONTROLLER))?;
        Some(Controller { decorators, classes, marker })
    }

    fn routes(
        &self,
        application: &Application<'_, '_>,
        module_path: &str,
        middleware: &[Middleware],
    ) -> Vec<Route> {
        let (mut seen, mut routes) = (FxHashSet::default(), Vec::new());
        let functions = self.classes.iter().flat_map(|class| class.parts());
        for function in functions.filter(|part| part.is_function() && seen.insert(part.name())) {
            let own = self.decorators.of(function);
            let Some((marker, method)) = own.iter().find_map(|&decorator| {
                METHODS.iter().find(|(path, _)| decorator.is(path)).map(|it| (decorator, it.1))
            }) else {
                continue;
            };
            let version =
                own.iter().find(|it| it.is("@nestjs/common.Version")).and_then(|it| it.at(0));
            let version = version.or(option(self.marker.at(0), "version"));
            let mut route = self.route(function, &own);
            route
                .prefixed_at
                .extend([self.marker.place()].into_iter().chain(application.prefixed_at()));
            for path in self.paths(module_path, marker) {
                let class = self.classes[0].symbol();
                let before = middleware.iter().filter(|it| it.covers(class, method, &path));
                let before = before.flat_map(|it| &it.labels).chain(&application.guards);
                let guards: Vec<String> = before.chain(&route.guards).cloned().collect();
                for (url, condition) in application.urls(method, &path, version) {
                    let (method, guards) = (method.to_owned(), guards.clone());
                    routes.push(Route { url, method, condition, guards, ..route.clone() });
                }
            }
        }
        routes
    }

    fn paths(&self, module_path: &str, marker: Call<'run, 'a>) -> Vec<String> {
        let own = self.marker.at(0).and_then(|given| match given.entries() {
            Some(_) => option(Some(given), "path"),
            None => Some(given),
        });
        let [starts, ends] = [own, marker.at(0)].map(|it| it.map_or(vec![String::new()], texts));
        let pairs = starts.iter().flat_map(|start| ends.iter().map(move |end| (start, end)));
        pairs.map(|(start, end)| joined(&[module_path, start, end])).collect()
    }

    fn route(&self, function: Declaration<'run, 'a>, own: &[Call<'run, 'a>]) -> Route {
        // Decorators are applied from the last to the first.
        let of_classes = self.classes.iter().flat_map(|&class| self.decorators.of(class)).rev();
        let all = of_classes.chain(own.iter().rev().copied());
        let guards = all.filter(|decorator| decorator.is("@nestjs/common.UseGuards"));
        let is_body = |parameter: &Declaration<'_, '_>| {
            parameter.decorator("@nestjs/common.Body").is_some_and(|body| {
                // `@Body("name")` takes one field of the body.
                !body.at(0).is_some_and(Value::is_text)
            })
        };
        let result = function.type_text().map(|written| {
            let mut wrappers = ["Promise<", "Observable<"].into_iter();
            let inner = wrappers.find_map(|it| written.strip_prefix(it)?.strip_suffix('>'));
            inner.unwrap_or(&written).trim().to_owned()
        });
        let handler = function.symbol().map_or(Handler::Unknown, Handler::Definition);
        Route {
            framework: "NestJS".to_owned(),
            guards: guards.flat_map(|it| flattened(&it.arguments())).map(Value::label).collect(),
            request: function.parts().into_iter().find(is_body).and_then(Declaration::type_text),
            response: result.filter(|result| !matches!(result.as_str(), "void" | "any")),
            ..Route::new(handler, function.place())
        }
    }
}

/// A path that starts with a slash and has one between its parts.
fn joined(parts: &[&str]) -> String {
    let parts = parts.iter().map(|part| part.trim_matches('/')).filter(|part| !part.is_empty());
    format!("/{}", parts.collect::<Vec<_>>().join("/"))
}
