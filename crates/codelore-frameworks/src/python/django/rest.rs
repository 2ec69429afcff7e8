//! The routers of Django REST framework, and the nested ones of drf-nested-routers.

use codelore_facts::{SymbolId, Term};
use rustc_hash::FxHashMap;

use super::urls::{Mounting, Walk, plain_regex};
use super::views::{REST_FRAMEWORK, mapping, new_route};
use crate::application::{Topic, UNKNOWN_PART};
use crate::python::METHODS;
use crate::python::classes::{self, method_in, name_in, texts_of};
use crate::run::{Call, Declaration, Run, Value, ValueId};

const PACKAGES: &[&str] = &["rest_framework.routers", "rest_framework_nested.routers"];
const MOST_NESTING: usize = 8;

/// Each action with its method, whether it is on one object, and the bases that bring it.
const ACTIONS: [(&str, &str, bool, &[&str]); 6] = [
    (
        "list",
        "get",
        false,
        &["ListModelMixin", "ReadOnlyModelViewSet", "ListAPIView", "ListCreateAPIView"],
    ),
    ("create", "post", false, &["CreateModelMixin", "CreateAPIView", "ListCreateAPIView"]),
    ("retrieve", "get", true, &["RetrieveModelMixin", "ReadOnlyModelViewSet", "RetrieveAPIView"]),
    ("update", "put", true, &["UpdateModelMixin", "UpdateAPIView"]),
    ("partial_update", "patch", true, &["UpdateModelMixin", "UpdateAPIView"]),
    ("destroy", "delete", true, &["DestroyModelMixin", "DestroyAPIView"]),
];

pub(super) struct RestRouters<'run, 'a>(FxHashMap<ValueId, RestRouter<'run, 'a>>);

#[derive(Default)]
struct RestRouter<'run, 'a> {
    made_by: Option<Call<'run, 'a>>,
    registrations: Vec<Call<'run, 'a>>,
    /// What has been assigned to its `trailing_slash`.
    ending: Option<String>,
}

impl<'run, 'a> RestRouters<'run, 'a> {
    pub(super) fn new(run: &'run Run<'a>) -> Self {
        let mut all: FxHashMap<ValueId, RestRouter> = FxHashMap::default();
        for call in run.calls() {
            let path = call.path();
            let owner = call.receiver().into_iter().flat_map(Value::alternatives).next();
            match (method_in(PACKAGES, &path), owner) {
                (Some((_, "register")), Some(router)) => {
                    all.entry(router.id()).or_default().registrations.push(call)
                }
                (Some((_, "registry.extend")), Some(registry)) => {
                    let other =
                        call.at(0).and_then(Value::receiver).and_then(|other| all.get(&other.id()));
                    let added = other.map(|other| other.registrations.clone()).unwrap_or_default();
                    registry.receiver().into_iter().for_each(|router| {
                        all.entry(router.id()).or_default().registrations.extend(&added)
                    });
                }
                (None, _) if name_in(PACKAGES, &path).is_none() => {}
                (None, _) if !call.is_write() => {
                    all.entry(call.result().id()).or_default().made_by = Some(call)
                }
                (None, _)
                    if call.at(0).and_then(Value::text).as_deref() == Some("trailing_slash") =>
                {
                    all.entry(call.callee().id()).or_default().ending =
                        call.at(1).and_then(Value::text)
                }
                _ => {}
            }
        }
        RestRouters(all)
    }

    /// What a nested router puts before its own prefixes.
    fn parent_prefix(
        &self,
        run: &Run<'_>,
        router: &RestRouter<'_, '_>,
        depth: usize,
    ) -> Option<String> {
        let Some(made) = router.made_by.filter(|made| made.name().starts_with("Nested")) else {
            return Some(String::new());
        };
        let parent = self
            .0
            .get(&made.argument(0, "parent_router")?.id())
            .filter(|_| depth < MOST_NESTING)?;
        let prefix = made.argument(1, "parent_prefix")?.text()?;
        let is_it = |call: &&Call| {
            call.argument(0, "prefix").and_then(Value::text).as_ref() == Some(&prefix)
        };
        let class = parent.registrations.iter().find(is_it)?.argument(1, "viewset")?.symbol()?;
        let name = made
            .keyword("lookup")
            .and_then(Value::text)
            .unwrap_or_else(|| format!("nested_{}", depth + 1));
        let (outer, key) =
            (self.parent_prefix(run, parent, depth + 1)?, lookup(&classes::lineage(run, class)));
        Some(format!("{outer}{}/<{name}_{key}>/", plain_regex(&prefix)))
    }
}

/// One action of a view set.
struct Action {
    name: String,
    method: String,
    is_detail: bool,
    /// What it adds to the URL, and to the name of the route.
    path: Option<String>,
    suffix: String,
}

impl<'run, 'a> Walk<'_, 'run, 'a> {
    /// Adds the routes of `router.urls`. It says whether the value is that.
    pub(super) fn rest_router(&mut self, urls: Value<'run, 'a>, mounting: &Mounting) -> bool {
        let routers = self.routers;
        let owner = urls.receiver().or_else(|| urls.call()?.receiver());
        let Some((owner, router)) =
            owner.and_then(|owner| Some((owner, routers.0.get(&owner.id())?)))
        else {
            return false;
        };
        let has_slash = router
            .made_by
            .and_then(|made| made.keyword("trailing_slash"))
            .is_none_or(|slash| !slash.is_false());
        let assigned = router
            .ending
            .clone()
            .or_else(|| owner.field("trailing_slash")?.text().filter(|own| own.starts_with('/')));
        let ending = assigned.unwrap_or_else(|| if has_slash { "/" } else { "" }.to_owned());
        let outer = routers
            .parent_prefix(self.run, router, 0)
            .unwrap_or_else(|| format!("{UNKNOWN_PART}/"));
        for class in owner
            .class()
            .into_iter()
            .flat_map(|class| self.run.lineage(class))
            .filter(|&class| changes_routes(self.run, class))
        {
            let place = classes::place_of(self.run.codebase(), class);
            self.found.not_followed(
                Topic::Routes,
                "what a router of the project's adds to the usual routes",
                place,
            );
        }
        for &call in &router.registrations {
            let (prefix, class) = (call.argument(0, "prefix"), call.argument(1, "viewset"));
            let Some((prefix, class)) = prefix.zip(class.and_then(Value::symbol)) else {
                self.found.not_followed(
                    Topic::Routes,
                    "a view set that is not the project's own",
                    call.place(),
                );
                continue;
            };
            for text in prefix.texts() {
                self.view_set(
                    (call, prefix),
                    class,
                    (&format!("{outer}{}", plain_regex(&text)), &ending),
                    mounting,
                );
            }
        }
        true
    }

    fn view_set(
        &mut self,
        (call, written): (Call<'run, 'a>, Value<'_, '_>),
        class: SymbolId,
        (prefix, ending): (&str, &str),
        mounting: &Mounting,
    ) {
        let lineage = classes::lineage(self.run, class);
        let named =
            call.argument(2, "basename").or(call.keyword("base_name")).and_then(Value::text);
        let model = || {
            lineage.iter().find_map(|class| {
                class.part("queryset")?.value()?.named().iter().find_map(|named| named.symbol())
            })
        };
        let base_name =
            named.or_else(|| Some(self.run.codebase().project.name_of(model()?).to_lowercase()));
        let (key, place) = (format!("<{}>", lookup(&lineage)), call.place_of(written));
        let allowed = classes::attribute(&lineage, "http_method_names")
            .filter(|all| all.items().is_some())
            .map(|all| texts_of(Some(all)));
        let bases = self.run.outside_bases(class);
        if let Some(base) = bases
            .iter()
            .find(|base| !base.starts_with("rest_framework.") && base.contains("ViewSet"))
        {
            self.found.not_followed(Topic::Routes, &format!("the actions of `{base}`"), place);
        }
        for action in standard_actions(&lineage, &bases).chain(extra_actions(&lineage)) {
            if allowed.as_ref().is_some_and(|allowed| !allowed.contains(&action.method)) {
                continue;
            }
            let parts =
                [Some(prefix), action.is_detail.then_some(key.as_str()), action.path.as_deref()];
            let url = parts
                .into_iter()
                .flatten()
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()
                .join("/");
            let url = if url.is_empty() { url } else { url + ending };
            let route = self.views.of_action(
                class,
                &action.method,
                &action.name,
                new_route(REST_FRAMEWORK, place),
            );
            let name = base_name.as_ref().map(|base| format!("{base}-{}", action.suffix));
            self.add(route, name.as_deref(), &mounting.below(&url, call));
        }
    }
}

/// Whether a subclass of a router replaces or touches the table that its routes are made from.
fn changes_routes(run: &Run<'_>, class: SymbolId) -> bool {
    let (codebase, facts) = (run.codebase(), run.codebase().project.facts(class.file));
    let mut inside = facts.references().iter().filter(|used| {
        used.from.is_some_and(|from| facts.ancestry(from).any(|own| own == class.definition))
    });
    codebase.children(class).any(|member| matches!(codebase.project.name_of(member), "routes" | "get_routes"))
        || inside.any(|used| matches!(facts.term(used.term), Term::Member { name, .. } if facts.name(name) == "routes"))
}

fn lookup(lineage: &[Declaration<'_, '_>]) -> String {
    let named = ["lookup_url_kwarg", "lookup_field"]
        .into_iter()
        .find_map(|name| classes::attribute(lineage, name)?.text());
    named.unwrap_or_else(|| "pk".to_owned())
}

fn standard_actions(
    lineage: &[Declaration<'_, '_>],
    bases: &[String],
) -> impl Iterator<Item = Action> {
    let bases: Vec<&str> =
        bases.iter().filter_map(|base| name_in(&["rest_framework"], base)).collect();
    let offered = ACTIONS.into_iter().filter(move |(name, _, _, mixins)| {
        classes::member(lineage, name).is_some()
            || bases.iter().any(|base| *base == "ModelViewSet" || mixins.contains(base))
    });
    offered.map(|(name, method, is_detail, _)| {
        let suffix = if is_detail { "detail" } else { "list" }.to_owned();
        Action { name: name.to_owned(), method: method.to_owned(), is_detail, path: None, suffix }
    })
}

/// The methods with `@action`, and those that `@other.mapping.post` adds to the URL of one.
fn extra_actions(lineage: &[Declaration<'_, '_>]) -> Vec<Action> {
    let (members, mut actions) = (classes::members(lineage), Vec::<Action>::new());
    for (function, decorator) in members
        .iter()
        .flat_map(|&member| member.decorators().into_iter().map(move |it| (member, it)))
    {
        let (name, path) = (function.name(), decorator.path());
        if let Some((first, method)) = mapping(decorator) {
            let first = actions
                .iter()
                .find(|action| action.name == first)
                .filter(|_| METHODS.contains(&method.as_str()));
            let added = first.map(|first| Action {
                name: name.to_owned(),
                method,
                path: first.path.clone(),
                suffix: first.suffix.clone(),
                ..*first
            });
            actions.extend(added);
        } else if path == "rest_framework.decorators.action" {
            let listed =
                Some(texts_of(decorator.argument(0, "methods"))).filter(|all| !all.is_empty());
            let url = decorator
                .argument(2, "url_path")
                .map(|url| plain_regex(&url.texts()[0]))
                .filter(|url| !url.is_empty());
            actions.extend(listed.unwrap_or_else(|| vec!["get".to_owned()]).iter().map(|method| {
                Action {
                    name: name.to_owned(),
                    method: method.to_lowercase(),
                    is_detail: decorator.argument(1, "detail").is_some_and(Value::is_true),
                    path: Some(url.clone().unwrap_or_else(|| name.to_owned())),
                    suffix: decorator
                        .argument(3, "url_name")
                        .and_then(Value::text)
                        .unwrap_or_else(|| name.replace('_', "-")),
                }
            }));
        }
    }
    actions
}
