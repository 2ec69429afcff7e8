//! The routes of Rails. A call belongs to the blocks that it is written in.

use codelore_facts::{FileId, Kind, Span, SymbolId, has_word, paths};
use rustc_hash::FxHashMap;

use crate::application::{Handler, Place, Route, Topic, UNKNOWN_PART};
use crate::classes;
use crate::findings::Findings;
use crate::plurals::{plural, singular};
use crate::routers::{RouterId, Routers};
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch};

/// Each action, its verbs, whether it is about one item, and the end of its URL.
const ACTIONS: [(&str, &str, bool, &str); 7] = [
    ("index", "GET", false, ""),
    ("new", "GET", false, "new"),
    ("create", "POST", false, ""),
    ("show", "GET", true, ""),
    ("edit", "GET", true, "edit"),
    ("update", "PATCH PUT", true, ""),
    ("destroy", "DELETE", true, ""),
];
/// The calls that add no route, and change no URL.
const PLAIN: &str =
    "abort constraints defaults direct exit lambda proc puts raise redirect require resolve warn";

pub(super) const RULE: Rule =
    Rule { watch: Watch { has_file: is_routes, ..Watch::NOTHING }, apply };

fn is_routes(path: &str) -> bool {
    path.ends_with("config/routes.rb") || path.contains("config/routes/")
}

#[derive(Clone, Default)]
struct Scope {
    path: String,
    /// The folder of its controllers.
    module: String,
    controller: Option<String>,
    /// Directly inside a resource: the paths of all its items, and of one.
    resource: Option<[String; 2]>,
    /// What a shallow resource's items are found below, and whether resources are shallow.
    top: String,
    is_shallow: bool,
    guards: Vec<String>,
    /// The `only` and `except` that a scope gives the resources in it.
    actions: [Option<Vec<String>>; 2],
    /// What stands for `new` and `edit` in URLs. The last counts.
    path_names: Vec<(String, String)>,
}

struct Reader<'run, 'a> {
    run: &'run Run<'a>,
    routers: Routers<'run, 'a>,
    root: RouterId,
    /// By their paths below `controllers`, with no ending.
    controllers: FxHashMap<&'a str, FileId>,
    /// The scopes that `draw` reads the files of `config/routes` in.
    drawn: FxHashMap<String, Scope>,
}

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let (codebase, mut routers) = (run.codebase(), Routers::new("Rails"));
    let controllers = codebase.own_files().filter_map(|(file, path)| {
        Some((path.split_once("controllers/")?.1.strip_suffix("_controller.rb")?, file))
    });
    let root = routers.create(None, true);
    let mut reader = Reader {
        run,
        routers,
        root,
        controllers: controllers.collect(),
        drawn: FxHashMap::default(),
    };
    let mut calls = Vec::from_iter(
        run.all_calls().filter(|it| is_routes(codebase.project.path(it.place().file))),
    );
    calls.retain(|call| {
        call.purpose() == crate::Purpose::Application
            && (call.receiver().is_none() || call.name() == "draw")
    });
    calls.sort_by_cached_key(|it| {
        (
            codebase.project.path(it.place().file).contains("config/routes/"),
            it.place().file,
            it.span().start,
        )
    });
    for calls in calls.chunk_by(|a, b| a.place().file == b.place().file) {
        let path = codebase.project.path(calls[0].place().file);
        let name = path.rsplit_once("config/routes/").map(|it| it.1.trim_end_matches(".rb"));
        let unknown = Scope { path: UNKNOWN_PART.to_owned(), ..Scope::default() };
        let file_scope = name.and_then(|it| reader.drawn.get(it).cloned()).unwrap_or(unknown);
        let mut open = Vec::<(Span, Option<Scope>)>::new();
        for &call in calls {
            while open
                .pop_if(|(span, _)| span.end <= call.span().start || *span == call.span())
                .is_some()
            {}
            let inner = open
                .last()
                .map_or(Some(&file_scope), |it| it.1.as_ref())
                .and_then(|scope| reader.read(call, scope, found));
            open.push((call.span(), inner));
        }
    }
    reader.routers.finish(found);
}

fn below(outer: &str, inner: &str) -> String {
    match inner.trim_matches('/') {
        "" => outer.to_owned(),
        inner if inner.starts_with("(/") || inner.starts_with("(.") => format!("{outer}{inner}"),
        inner => format!("{outer}/{inner}"),
    }
}

fn chosen_actions(call: Call<'_, '_>) -> [Option<Vec<String>>; 2] {
    ["only", "except"].map(|keyword| {
        Some(call.keyword(keyword)?.one_or_many().into_iter().filter_map(Value::text).collect())
    })
}

fn text(value: Option<Value<'_, '_>>) -> Option<String> {
    value.filter(|it| it.declaration().is_none())?.texts().into_iter().next()
}

impl<'run, 'a> Reader<'run, 'a> {
    /// Gives the scope of the call's block, if that holds routes.
    fn read(&mut self, call: Call<'run, 'a>, outer: &Scope, found: &mut Findings) -> Option<Scope> {
        let (name, first, option) =
            (call.name(), text(call.at(0)), |keyword| text(call.keyword(keyword)));
        let mut scope = outer.clone();
        scope.module = below(
            &scope.module,
            &option("module").or(first.clone().filter(|_| name == "namespace")).unwrap_or_default(),
        );
        scope.controller = option("controller")
            .or(first.clone().filter(|_| name == "controller"))
            .or(scope.controller);
        scope.is_shallow =
            call.keyword("shallow").map_or(scope.is_shallow || name == "shallow", Value::is_true);
        let renamed = call.keyword("path_names").and_then(Value::entries).unwrap_or_default();
        scope.path_names.extend(
            renamed.into_iter().filter_map(|(action, part)| action.text().zip(text(Some(part)))),
        );
        if !name.starts_with("resource") && chosen_actions(call) != [None, None] {
            scope.actions = chosen_actions(call);
        }
        match (&*name, option("on").as_deref().unwrap_or(&name), &outer.resource) {
            (_, "collection", Some([all, _])) => (scope.path, scope.resource) = (all.clone(), None),
            (_, "member", Some([_, one])) => (scope.path, scope.resource) = (one.clone(), None),
            (_, "new", Some([all, _])) => (scope.path, scope.resource) = (below(all, "new"), None),
            _ => {}
        }
        match &*name {
            // An engine's are below wherever an application mounts it.
            "draw" if call.receiver().is_some() => {
                let is_engine = call.path().contains("Engine");
                return Some(Scope {
                    path: if is_engine { UNKNOWN_PART } else { "" }.to_owned(),
                    ..Scope::default()
                });
            }
            "draw" => _ = self.drawn.insert(first?, scope.clone()),
            "namespace" | "scope" => {
                let has_path = call.keywords().iter().any(|it| it.0 == "path");
                let part = if has_path { option("path") } else { first }.unwrap_or_default();
                (scope.path, scope.top) = (
                    below(&scope.path, &part),
                    below(&scope.top, &option("shallow_path").unwrap_or(part)),
                );
                scope.resource = scope.resource.filter(|_| scope.path == outer.path);
            }
            "resources" | "resource" => {
                let names =
                    Vec::from_iter(call.arguments().into_iter().filter_map(|it| text(Some(it))));
                return names
                    .iter()
                    .map(|own| self.resource(call, own, &scope))
                    .reduce(|_, last| last);
            }
            "get" | "post" | "put" | "patch" | "delete" | "options" | "match" | "root"
            | "mount" => {
                self.route(call, &scope);
                return None;
            }
            "authenticate" | "authenticated" => {
                scope.guards.push(format!("{name} {}", first.unwrap_or_default()).trim().to_owned())
            }
            "collection" | "member" | "new" | "controller" | "shallow" | "devise_scope"
            | "unauthenticated" | "with_options" => {}
            _ if has_word(PLAIN, &name) => {}
            // A concern's routes are named where it is used.
            "concern" => return None,
            _ => {
                found.not_followed(
                    Topic::Routes,
                    &format!("the routes that `{name}` adds"),
                    call.place(),
                );
                return None;
            }
        }
        Some(scope)
    }

    fn resource(&mut self, call: Call<'run, 'a>, name: &str, outer: &Scope) -> Scope {
        let (is_single, option) =
            (call.name() == "resource", |keyword| text(call.keyword(keyword)));
        let [only, except] = Some(chosen_actions(call))
            .filter(|it| *it != [None, None])
            .unwrap_or(outer.actions.clone());
        let (part, key) =
            (option("path").unwrap_or(name.to_owned()), option("param").unwrap_or("id".to_owned()));
        let all = below(&outer.path, &part);
        let item = |key: &str| match is_single {
            true => all.clone(),
            false => format!(
                "{}/:{key}",
                if outer.is_shallow { below(&outer.top, &part) } else { all.clone() }
            ),
        };
        let controller = option("controller")
            .unwrap_or_else(|| if is_single { plural(name) } else { name.to_owned() });
        let nested = item(&format!("{}_{key}", singular(&option("as").unwrap_or(name.to_owned()))));
        let scope = Scope {
            path: nested,
            controller: Some(controller),
            resource: Some([all.clone(), item(&key)]),
            ..outer.clone()
        };
        for (action, verbs, is_of_item, end) in ACTIONS {
            let has = |all: &Vec<String>| all.iter().any(|it| it == action);
            if only.as_ref().is_none_or(has)
                && !except.as_ref().is_some_and(has)
                && !(is_single && action == "index")
            {
                let end = outer.path_names.iter().rfind(|it| it.0 == end).map_or(end, |it| &it.1);
                let url = below(&if is_of_item { item(&key) } else { all.clone() }, end);
                self.add(
                    call,
                    &Vec::from_iter(verbs.split(' ').map(str::to_owned)),
                    url,
                    self.handler(&scope, "", action),
                    &scope,
                );
            }
        }
        if call.keyword("concerns").is_some() {
            self.add(
                call,
                &[Route::ANY.to_owned()],
                below(&scope.path, UNKNOWN_PART),
                Handler::Unknown,
                &scope,
            );
        }
        scope
    }

    fn route(&mut self, call: Call<'run, 'a>, scope: &Scope) {
        let (name, option) = (call.name(), |keyword| text(call.keyword(keyword)));
        let pair = call.at(0).and_then(Value::entries).and_then(|it| it.first().copied());
        let (path, target) = match (&*name, pair) {
            ("mount", Some((application, at))) => (Some(at), Some(application)),
            ("mount", None) => (call.keyword("at"), call.at(0)),
            ("root", _) => (None, call.keyword("to").or(call.at(0))),
            (_, Some((path, to))) => (Some(path), Some(to)),
            (_, None) => (call.keyword("path").or(call.at(0)), call.keyword("to")),
        };
        let verbs = match &*name {
            "match" | "mount" => call
                .keyword("via")
                .into_iter()
                .flat_map(Value::one_or_many)
                .flat_map(Value::texts)
                .collect(),
            "root" => vec!["GET".to_owned()],
            _ => vec![name.clone()],
        };
        let verbs =
            if verbs.is_empty() || verbs == ["all"] { vec![Route::ANY.to_owned()] } else { verbs };
        for path in path.map_or(vec![String::new()], Value::texts) {
            // With no target, `get "photos/search"` names both its controller and its action.
            let implied = text(call.at(0)).unwrap_or_default().replace('-', "_");
            let (controller, action) = implied
                .trim_matches('/')
                .rsplit_once('/')
                .unwrap_or(("", implied.trim_matches('/')));
            let handler = match (target.map(|it| (it, it.text())), option("action")) {
                (Some((_, Some(to))), _) => to.split_once('#').map_or_else(
                    || self.handler(scope, "", &to),
                    |(controller, action)| self.handler(scope, controller, action),
                ),
                (Some((other, None)), _) => other.handler(),
                (None, Some(action)) => self.handler(scope, "", &action),
                (None, None) => self.handler(scope, controller, action),
            };
            self.add(call, &verbs, below(&scope.path, &path), handler, scope);
        }
    }

    fn add(
        &mut self,
        call: Call<'run, 'a>,
        verbs: &[String],
        url: String,
        handler: Handler,
        scope: &Scope,
    ) {
        let route = Route {
            guards: scope.guards.clone(),
            ..Route::new(handler, Place { inside: None, ..call.place() })
        };
        self.routers.add(self.root, Some(call), (verbs, &[url]), &route);
    }

    fn handler(&self, scope: &Scope, controller: &str, action: &str) -> Handler {
        let found = || {
            let name =
                Some(controller).filter(|it| !it.is_empty()).or(scope.controller.as_deref())?;
            let whole =
                if name.starts_with('/') { name.to_owned() } else { below(&scope.module, name) };
            let file = *self.controllers.get(whole.trim_start_matches('/'))?;
            let facts = self.run.codebase().project.facts(file);
            let is_it = |own: &str| {
                own.eq_ignore_ascii_case(&format!(
                    "{}controller",
                    paths::file_name(&whole).replace('_', "")
                ))
            };
            let (definition, _) = facts
                .indexed_definitions()
                .find(|(_, it)| it.kind == Kind::Class && is_it(facts.name(it.name)))?;
            classes::method(self.run, SymbolId { file, definition }, action)
        };
        found().map_or(Handler::Unknown, Handler::Definition)
    }
}
