//! What serves a URL pattern, and what guards that.

use codelore_facts::SymbolId;

use super::settings::Settings;
use crate::application::{Handler, Place, Route};
use crate::python::classes::{self, label, name_in, texts_of};
use crate::run::{Call, Declaration, Named, Run, Value};

const ACCESS_MIXINS: &[&str] =
    &["LoginRequiredMixin", "PermissionRequiredMixin", "UserPassesTestMixin", "AccessMixin"];
const MOST_WRAPPERS: usize = 8;

pub(super) struct Views<'run, 'a> {
    run: &'run Run<'a>,
    /// Those of the REST framework's views that name none of their own.
    default_permissions: Vec<String>,
}

impl<'run, 'a> Views<'run, 'a> {
    pub(super) fn new(run: &'run Run<'a>, settings: &Settings<'_, '_>) -> Self {
        let listed = settings
            .values("REST_FRAMEWORK")
            .into_iter()
            .find_map(|all| all.field("DEFAULT_PERMISSION_CLASSES"));
        let names = texts_of(listed)
            .into_iter()
            .filter_map(|dotted| Some(dotted.rsplit('.').next()?.to_owned()));
        Views { run, default_permissions: names.collect() }
    }

    /// The routes of a view, with no URL yet.
    pub(super) fn routes(&self, given: Value<'run, 'a>, place: Place) -> Vec<Route> {
        let (mut view, mut route) = (given, new_route("Django", place));
        for _ in 0..MOST_WRAPPERS {
            let (arguments, written) = (view.wrapped(), view.written());
            let callee = written.split('(').next().unwrap_or_default();
            if let Some(class) = self.class_of(view, callee) {
                return self.of_class(class, &arguments, route);
            }
            let inner = arguments.into_iter().find(|&inner| is_view(inner));
            let Some(inner) = inner else { break };
            route.guards.push(callee.to_owned());
            view = inner;
        }
        route.handler = Some(view.handler())
            .filter(|handler| *handler != Handler::Unknown)
            .unwrap_or_else(|| given.handler());
        let decorators = view.declaration().map(Declaration::decorators).unwrap_or_default();
        route.guards.extend(self.guards(&decorators));
        if decorators.iter().any(|decorator| decorator.is("rest_framework.decorators.api_view")) {
            route.framework = REST_FRAMEWORK.to_owned();
            let has_own = decorators
                .iter()
                .any(|decorator| decorator.is("rest_framework.decorators.permission_classes"));
            route.guards.extend(self.default_permissions.iter().filter(|_| !has_own).cloned());
        }
        vec![route]
    }

    /// The class in `Home.as_view()`. Where the class has an `as_view` of its own, that is only named.
    fn class_of(&self, view: Value<'run, 'a>, callee: &str) -> Option<Value<'run, 'a>> {
        let made = view.call().filter(|made| made.name() == "as_view");
        let is_class =
            |&symbol: &SymbolId| self.run.codebase().project.definition(symbol).kind.is_type();
        let named = || view.named().iter().filter_map(Named::symbol).find(is_class);
        let own = callee
            .ends_with(".as_view")
            .then(named)
            .flatten()
            .and_then(|class| self.run.value_of(class));
        made.filter(|made| made.place() == view.place())
            .and_then(Call::receiver)
            .or(own)
            .or_else(|| made?.receiver())
    }

    fn of_class(
        &self,
        class: Value<'run, 'a>,
        arguments: &[Value<'run, 'a>],
        mut route: Route,
    ) -> Vec<Route> {
        let Some(class) = class.symbol() else {
            return vec![Route {
                handler: class.path().map_or(Handler::Unknown, Handler::Outside),
                ..route
            }];
        };
        let Some(actions) = arguments.first().and_then(|actions| actions.entries()) else {
            self.describe(class, None, &mut route);
            return vec![route];
        };
        let named =
            actions.into_iter().filter_map(|(method, action)| method.text().zip(action.text()));
        named
            .map(|(method, action)| self.of_action(class, &method, &action, route.clone()))
            .collect()
    }

    /// The route of one action of a view set.
    pub(super) fn of_action(
        &self,
        class: SymbolId,
        method: &str,
        action: &str,
        mut route: Route,
    ) -> Route {
        self.describe(class, Some(action), &mut route);
        route.method = method.to_uppercase();
        route
    }

    fn describe(&self, class: SymbolId, action: Option<&str>, route: &mut Route) {
        let (lineage, bases) = (classes::lineage(self.run, class), self.run.outside_bases(class));
        let function = action.and_then(|action| classes::member(&lineage, action));
        route.handler =
            Handler::Definition(function.and_then(Declaration::symbol).unwrap_or(class));
        let wrapping = lineage.iter().flat_map(|class| class.decorators()).filter(|decorator| {
            decorator.name() == "method_decorator"
                && decorator
                    .argument(1, "name")
                    .and_then(Value::text)
                    .is_none_or(|name| name == "dispatch" || Some(&*name) == action)
        });
        let dispatching =
            classes::member(&lineage, "dispatch").into_iter().flat_map(Declaration::decorators);
        route.guards.extend(self.guards(&wrapping.chain(dispatching).collect::<Vec<_>>()));
        route.guards.extend(self.mixins(&lineage));
        // A method that is mapped to the URL of another action has the options of that one.
        let mut decorators = function.map(Declaration::decorators).unwrap_or_default();
        let mapped = decorators.iter().position(|decorator| mapping(*decorator).is_some());
        let first = mapped.and_then(|position| {
            classes::member(&lineage, &mapping(decorators.remove(position))?.0)
        });
        decorators.extend(
            first.into_iter().flat_map(Declaration::decorators).filter(|it| it.name() == "action"),
        );
        if bases.iter().any(|base| base.starts_with("rest_framework")) {
            let declared = decorators.iter().find(|decorator| decorator.name() == "action");
            let option = |name| {
                declared
                    .and_then(|action| action.keyword(name))
                    .or_else(|| classes::member(&lineage, name).filter(|it| it.is_field())?.value())
            };
            route.framework = REST_FRAMEWORK.to_owned();
            route.guards.extend(match option("permission_classes") {
                _ if classes::member(&lineage, "get_permissions").is_some() => {
                    vec!["get_permissions()".to_owned()]
                }
                Some(listed) => self.labels(listed),
                None => self.default_permissions.clone(),
            });
            let is_chosen = classes::member(&lineage, "get_serializer_class").is_some();
            let serializer = option("serializer_class")
                .filter(|own| !is_chosen && !own.is_nothing())
                .map(|own| label(self.run, own));
            (route.request, route.response) = match action {
                Some("create" | "update" | "partial_update") => (serializer.clone(), serializer),
                Some("list") => (None, serializer.map(|one| format!("list[{one}]"))),
                Some("retrieve") | None => (None, serializer),
                _ => (None, None),
            };
        }
        route.guards.extend(self.guards(&decorators));
    }

    /// The bases that check access: Django's own, and ours that are mixins built on those.
    fn mixins(&self, lineage: &[Declaration<'run, 'a>]) -> Vec<String> {
        let is_access = |path: &str| {
            name_in(&["django.contrib.auth", "braces.views"], path)
                .is_some_and(|name| ACCESS_MIXINS.contains(&name))
        };
        let mut names = Vec::new();
        for (position, class) in lineage.iter().enumerate() {
            for path in
                class.bases().into_iter().filter_map(Value::path).filter(|path| is_access(path))
            {
                let is_mixin = position > 0 && class.bases().len() == 1;
                names.extend(
                    if is_mixin { Some(class.name()) } else { path.rsplit('.').next() }
                        .map(str::to_owned),
                );
            }
        }
        names
    }

    fn guards(&self, decorators: &[Call<'run, 'a>]) -> Vec<String> {
        let of_one = |decorator: &Call<'run, 'a>| match (decorator.name().as_str(), decorator.at(0))
        {
            (
                "method_decorator"
                | "permission_classes"
                | "authentication_classes"
                | "throttle_classes",
                Some(listed),
            ) => self.labels(listed),
            _ => classes::guards(self.run, &[*decorator]),
        };
        decorators.iter().flat_map(of_one).collect()
    }

    /// `A | B` is one permission, so it is shown as it is written.
    fn labels(&self, listed: Value<'_, '_>) -> Vec<String> {
        let label = |one: Value| {
            if one.alternatives().len() > 1 { one.written() } else { label(self.run, one) }
        };
        listed.one_or_many().into_iter().map(label).collect()
    }
}

/// The action and the method in `@feed.mapping.delete`.
pub(super) fn mapping(decorator: Call<'_, '_>) -> Option<(String, String)> {
    let written = decorator.callee().written();
    written.split_once(".mapping.").map(|(action, method)| (action.to_owned(), method.to_owned()))
}

fn is_view(value: Value<'_, '_>) -> bool {
    value.declaration().is_some_and(Declaration::is_function)
        || value.written().contains(".as_view(")
        || value
            .wrapped()
            .into_iter()
            .any(|inner| inner.declaration().is_some_and(Declaration::is_function))
}

pub(super) const REST_FRAMEWORK: &str = "Django REST framework";

pub(super) fn new_route(framework: &str, place: Place) -> Route {
    Route {
        method: Route::ANY.to_owned(),
        framework: framework.to_owned(),
        ..Route::new(Handler::Unknown, place)
    }
}
