//! Symfony's routes, from attributes and from the YAML files that load them.

use codelore_facts::{FileId, paths};
use codelore_formats::tree::{self, Node};

use super::classes::{self, ByName};
use crate::application::{Handler, Place, Route, Topic, UNKNOWN_PART};
use crate::files::folder_with;
use crate::findings::Findings;
use crate::routers::Routers;
use crate::rule::Rule;
use crate::run::{Call, Declaration, Run, Value, Watch};

const ROUTES: &[&str] =
    &["Symfony.Component.Routing.Attribute.Route", "Symfony.Component.Routing.Annotation.Route"];
const GUARDS: &[&str] = &["IsGranted", "IsCsrfTokenValid", "Security"];
const MOST_IMPORTS: usize = 8;

pub(super) const RULE: Rule = Rule {
    watch: Watch { needs: &["Symfony"], names: ROUTES, packages: &["Symfony"], ..Watch::NOTHING },
    apply,
};

/// What a file of routes puts before those that it loads.
#[derive(Clone, Default)]
struct Loaded {
    prefix: String,
    prefixed_at: Vec<Place>,
    condition: Option<String>,
}

struct Reader<'run, 'a> {
    run: &'run Run<'a>,
    classes: ByName<'a>,
    /// The folders and files whose attributes are loaded.
    resources: Vec<(String, Loaded)>,
    routes: Vec<(Vec<String>, Route)>,
}

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let mut reader =
        Reader { run, classes: ByName::new(run), resources: Vec::new(), routes: Vec::new() };
    for (file, path) in run.codebase().own_files().filter(|(_, path)| is_loaded_by_kernel(path)) {
        reader.read_file(file, path, &Loaded::default(), found);
    }
    for class in run.declarations().into_iter().filter(|it| it.is_class()) {
        reader.read_class(class, found);
    }
    let mut routers = Routers::new("Symfony");
    let root = routers.create(None, true);
    // One URL may have several names.
    reader.routes.dedup_by(|a, b| (&a.0, &a.1.url, &a.1.handler) == (&b.0, &b.1.url, &b.1.handler));
    for (mut methods, route) in reader.routes {
        methods.extend(methods.is_empty().then(|| Route::ANY.to_owned()));
        routers.add(root, None, (&methods, std::slice::from_ref(&route.url)), &route);
    }
    routers.finish(found);
}

fn is_loaded_by_kernel(path: &str) -> bool {
    let folder = format!("/{}", paths::parent(path));
    matches!(paths::extension(path), Some("yaml" | "yml" | "xml"))
        && (folder.ends_with("/config/routes")
            || folder.ends_with("/config") && paths::stem(path) == "routes"
            || folder.ends_with("/app/config") && paths::stem(path) == "routing")
}

impl<'run, 'a> Reader<'run, 'a> {
    fn read_file(&mut self, file: FileId, path: &str, outer: &Loaded, found: &mut Findings) {
        if !matches!(paths::extension(path), Some("yaml" | "yml"))
            || outer.prefixed_at.len() > MOST_IMPORTS
        {
            return found.not_followed(Topic::Routes, "a file of routes", Place::line_of(file, 1));
        }
        let documents =
            found.parse(self.run.codebase(), file, Topic::Routes, tree::yaml).unwrap_or_default();
        for (name, entry) in documents.iter().flat_map(Node::entries) {
            match name.strip_prefix("when@") {
                Some(environment) => {
                    let outer = Loaded {
                        condition: Some(format!("APP_ENV is {environment}")),
                        ..outer.clone()
                    };
                    entry
                        .entries()
                        .for_each(|(_, entry)| self.read_entry(file, entry, &outer, found));
                }
                None => self.read_entry(file, entry, outer, found),
            }
        }
    }

    fn read_entry(&mut self, file: FileId, entry: &Node, outer: &Loaded, found: &mut Findings) {
        let (codebase, place) = (self.run.codebase(), Place::line_of(file, entry.line));
        if let Some(written) = entry.get("path") {
            let controller = entry
                .text_at("controller")
                .or(entry.text_at("defaults._controller"))
                .unwrap_or_default();
            let (class, method) = controller.split_once("::").unwrap_or((controller, "__invoke"));
            let listed =
                entry.get("methods").into_iter().flat_map(|it| it.items().iter().chain([it]));
            let methods = Vec::from_iter(
                listed.filter_map(Node::text).flat_map(|it| it.split('|')).map(str::to_owned),
            );
            let route = Route::new(self.classes.handler(self.run, class, method), place);
            for url in written
                .entries()
                .map(|(_, localized)| localized)
                .chain([written])
                .filter_map(Node::text)
            {
                self.routes.push((methods.clone(), outer.around(url, route.clone())));
            }
        } else if let Some(resource) = entry.text_at("resource").or(entry.text_at("resource.path"))
        {
            let prefix = entry.get("prefix").map_or("", |it| it.text().unwrap_or(UNKNOWN_PART));
            let prefixed_at = [&[place], &outer.prefixed_at[..]].concat();
            let inner =
                Loaded { prefix: joined(&outer.prefix, prefix), prefixed_at, ..outer.clone() };
            let own = codebase.project.path(file);
            let path = match resource {
                "routing.controllers" => {
                    folder_with(codebase, own, &["composer.json"]).map(str::to_owned)
                }
                _ => paths::join(
                    paths::parent(own),
                    paths::fixed_part(resource).trim_end_matches('/'),
                ),
            };
            let path = path.unwrap_or_else(|| resource.to_owned());
            match codebase.project.file_at(&path).filter(|&it| !codebase.project.is_source(it)) {
                Some(other) => self.read_file(other, &path, &inner, found),
                None if path.is_empty()
                    || codebase.project.is_folder(&path)
                    || codebase.project.file_at(&path).is_some() =>
                {
                    self.resources.push((path, inner))
                }
                // The framework's own tools are no part of the application.
                None if outer.condition.is_some() || resource.starts_with("security.") => {}
                None => {
                    found.not_followed(Topic::Routes, "the routes of a bundle or a loader", place)
                }
            }
        }
    }

    fn read_class(&mut self, class: Declaration<'run, 'a>, found: &mut Findings) {
        let Some(symbol) = class.symbol().filter(|_| !classes::is_abstract(class)) else {
            return;
        };
        let path = self.run.codebase().project.path(symbol.file);
        let loading = self
            .resources
            .iter()
            .filter(|(folder, _)| folder == path || paths::below(folder, path).is_some());
        let mut loaded = Vec::from_iter(loading.map(|(_, loaded)| loaded.clone()));
        // With no file that loads it, it is a bundle's, and an application gives its prefix.
        let unknown = || Loaded { prefix: UNKNOWN_PART.to_owned(), ..Loaded::default() };
        loaded.extend(loaded.is_empty().then(unknown));
        let mut seen = rustc_hash::FxHashSet::default();
        let mut methods = Vec::from_iter(
            classes::lineage(self.run, symbol).into_iter().flat_map(Declaration::parts),
        );
        methods.retain(|it| it.is_function() && seen.insert(it.name()));
        let has_own = methods.iter().any(|&method| !routes_of(method).is_empty());
        for method in methods {
            if method.doc().is_some_and(|doc| doc.contains("@Route(")) {
                found.not_followed(
                    Topic::Routes,
                    "a route that a doc comment declares",
                    method.place(),
                );
            }
            // A class that is called has its routes on itself.
            let (outer, own) = match method.name() {
                "__invoke" if !has_own => (None, routes_of(class)),
                _ => (routes_of(class).first().copied(), routes_of(method)),
            };
            for attribute in own {
                let handler = method.symbol().map_or(Handler::Unknown, Handler::Definition);
                let mut route = Route::new(handler, attribute.place());
                route.prefixed_at.extend(outer.map(Call::place));
                let guards = [class, method].into_iter().flat_map(Declaration::decorators);
                route.guards =
                    guards.filter(|it| GUARDS.contains(&&*it.name())).map(guard).collect();
                let listed =
                    outer.into_iter().chain([attribute]).filter_map(|it| it.keyword("methods"));
                let names = Vec::from_iter(listed.flat_map(Value::one_or_many).map(method_name));
                for (start, end) in urls(outer).iter().flat_map(|start| {
                    urls(Some(attribute)).into_iter().map(move |end| (start, end))
                }) {
                    let url = format!("{start}{end}");
                    self.routes.extend(
                        loaded.iter().map(|it| (names.clone(), it.around(&url, route.clone()))),
                    );
                }
            }
        }
    }
}

impl Loaded {
    fn around(&self, url: &str, mut route: Route) -> Route {
        route.url = format!("{}/{}", self.prefix, url.trim_start_matches('/'));
        route.prefixed_at.extend(self.prefixed_at.iter().filter(|_| !self.prefix.is_empty()));
        Route { condition: self.condition.clone(), ..route }
    }
}

fn joined(outer: &str, inner: &str) -> String {
    match inner.trim_matches('/') {
        "" => outer.to_owned(),
        inner => format!("{outer}/{inner}"),
    }
}

fn routes_of<'run, 'a>(declaration: Declaration<'run, 'a>) -> Vec<Call<'run, 'a>> {
    declaration
        .decorators()
        .into_iter()
        .filter(|it| ROUTES.iter().any(|path| it.is(path)))
        .collect()
}

/// A route has one for each language, if it is given a table.
fn urls(attribute: Option<Call<'_, '_>>) -> Vec<String> {
    let Some(path) = attribute.and_then(|it| it.argument(0, "path")) else {
        return vec![String::new()];
    };
    path.entries().map_or_else(
        || path.texts(),
        |all| all.into_iter().flat_map(|(_, url)| url.texts()).collect(),
    )
}

/// It may be one of the constants of `Request`, such as `METHOD_GET`.
fn method_name(value: Value<'_, '_>) -> String {
    let constant = || Some(value.path()?.rsplit_once(".METHOD_")?.1.to_owned());
    value.text().or_else(constant).unwrap_or_else(|| UNKNOWN_PART.to_owned())
}

fn guard(attribute: Call<'_, '_>) -> String {
    match attribute.argument(0, "attribute").and_then(Value::text) {
        Some(needed) => format!("{}({needed})", attribute.name()),
        None => attribute.name(),
    }
}
