//! The annotated controllers of Spring MVC and WebFlux.

use codelore_facts::{Kind, SymbolId};

use super::annotated::Annotated;
use super::annotation::Annotation;
use super::beans::COMPONENTS;
use super::configuration::{DISPATCHER_KEYS, joined};
use super::restrictions::{self, Guards};
use super::spring_prefixes::{PATH_CONFIGURERS, added_prefix};
use crate::application::{Handler, Route, Topic};
use crate::findings::{Findings, sorted};
use crate::run::{Declaration, Value};

pub(super) const CONTROLLER: &str = "org.springframework.stereotype.Controller";
pub(super) const REST_CONTROLLER: &str = "org.springframework.web.bind.annotation.RestController";
pub(super) const FEIGN_CLIENTS: [&str; 2] = [
    "org.springframework.cloud.openfeign.FeignClient",
    "org.springframework.cloud.netflix.feign.FeignClient",
];
pub(super) const VIEW_CONTROLLERS: [&str; 2] = [
    "org.springframework.web.servlet.config.annotation.ViewControllerRegistry().addViewController",
    "org.springframework.web.servlet.config.annotation.ViewControllerRegistry().addRedirectViewController",
];
const VIEW_CONTROLLER: &str = "org.springframework.web.servlet.mvc.ParameterizableViewController";
const REQUEST_BODY: &str = "org.springframework.web.bind.annotation.RequestBody";
const RESPONSE_BODY: &str = "org.springframework.web.bind.annotation.ResponseBody";

/// Each with its method, unless an element gives that.
pub(super) const MAPPINGS: [(&str, Option<&str>); 12] = [
    ("org.springframework.web.bind.annotation.RequestMapping", None),
    ("org.springframework.web.bind.annotation.GetMapping", Some("GET")),
    ("org.springframework.web.bind.annotation.PostMapping", Some("POST")),
    ("org.springframework.web.bind.annotation.PutMapping", Some("PUT")),
    ("org.springframework.web.bind.annotation.PatchMapping", Some("PATCH")),
    ("org.springframework.web.bind.annotation.DeleteMapping", Some("DELETE")),
    ("org.springframework.web.service.annotation.HttpExchange", None),
    ("org.springframework.web.service.annotation.GetExchange", Some("GET")),
    ("org.springframework.web.service.annotation.PostExchange", Some("POST")),
    ("org.springframework.web.service.annotation.PutExchange", Some("PUT")),
    ("org.springframework.web.service.annotation.PatchExchange", Some("PATCH")),
    ("org.springframework.web.service.annotation.DeleteExchange", Some("DELETE")),
];

/// The types that hold a body without being it.
const ENVELOPES: [&str; 9] = [
    "ResponseEntity",
    "HttpEntity",
    "RestResponse",
    "Mono",
    "Uni",
    "Callable",
    "DeferredResult",
    "CompletableFuture",
    "CompletionStage",
];

/// What one annotation of a class or a method maps.
pub(super) struct Mapping<'run, 'a> {
    pub(super) annotation: Annotation<'run, 'a>,
    methods: Vec<String>,
    paths: Vec<String>,
}

impl<'run, 'a> Mapping<'run, 'a> {
    /// That of the first of some definitions that has one. `mapped` is all that have one.
    pub(super) fn of(
        annotated: &Annotated<'run, 'a>,
        mapped: &[SymbolId],
        among: &[SymbolId],
    ) -> Option<Self> {
        let &bearer = among.iter().find(|symbol| mapped.binary_search(symbol).is_ok())?;
        MAPPINGS.iter().find_map(|&(path, method)| {
            let annotation = annotated.find_first(&[bearer], path)?;
            let mut methods = Vec::from_iter(method.map(str::to_owned));
            methods.extend(annotation.constants(&["method"]));
            methods.extend(annotation.items(&["method"]).into_iter().filter_map(Value::text));
            let paths = annotation.texts(&["value", "path", "url"]).into_iter();
            let paths =
                paths.map(|path| annotated.configuration.expand(among[0].file, &path)).collect();
            Some(Mapping { annotation, methods: sorted(methods), paths })
        })
    }

    /// Each method and path of a method's mapping, below that of its class.
    pub(super) fn below(&self, class: Option<&Self>) -> Vec<(Option<String>, String)> {
        let methods = self.methods.iter().chain(class.into_iter().flat_map(|it| &it.methods));
        let mut methods = sorted(methods.cloned().map(Some).collect());
        methods.extend(methods.is_empty().then_some(None));
        let [starts, ends] = [class, Some(self)].map(|mapping| match mapping {
            Some(mapping) if !mapping.paths.is_empty() => mapping.paths.clone(),
            _ => vec![String::new()],
        });
        let paths =
            starts.iter().flat_map(|start| ends.iter().map(move |end| joined(&[start, end])));
        paths
            .flat_map(|path| methods.iter().map(move |method| (method.clone(), path.clone())))
            .collect()
    }
}

pub(super) fn read(annotated: &Annotated<'_, '_>, found: &mut Findings) {
    let (mapped, guards) = (annotated.bearers(&MAPPINGS.map(|it| it.0)), Guards::new(annotated));
    let has_body = annotated.bearers(&[REST_CONTROLLER, RESPONSE_BODY]);
    let calls = annotated.run.calls();
    let configured: Vec<_> =
        calls.filter(|it| PATH_CONFIGURERS.iter().any(|path| it.is(path))).collect();
    for class in controllers(annotated, &mapped) {
        let classes = annotated.run.lineage(class);
        let outer = Mapping::of(annotated, &mapped, &classes);
        let prefix = annotated.configuration.spring_prefix(class.file);
        let (added, added_at) = added_prefix(annotated, &configured, &classes, found).unzip();
        let added = added.unwrap_or_default();
        let condition = restrictions::condition(annotated.run, class);
        let mut prefixed_at = Vec::from_iter(outer.as_ref().map(|outer| outer.annotation.place()));
        prefixed_at.extend(added_at);
        prefixed_at.extend(annotated.configuration.prefix_places(class.file, &DISPATCHER_KEYS));
        for methods in annotated.methods(class) {
            let Some(mapping) = Mapping::of(annotated, &mapped, &methods) else { continue };
            let declarations = annotated.declared(&methods);
            let Some(&(symbol, handler)) = declarations.first() else { continue };
            let mut parameters = declarations.iter().flat_map(|(_, method)| method.parts());
            let body =
                parameters.find(|&parameter| annotated.find(parameter, REQUEST_BODY).is_some());
            let gives_body = methods
                .iter()
                .chain(&classes)
                .any(|it| has_body.binary_search(it).is_ok())
                || handler.type_text().is_some_and(|written| written.contains("ResponseEntity<"));
            let route = Route {
                framework: "Spring".to_owned(),
                condition: condition.clone(),
                prefixed_at: prefixed_at.clone(),
                request: body.and_then(body_type),
                response: body_type(handler).filter(|_| gives_body),
                guards: guards.of(annotated, &classes, &methods),
                ..Route::new(Handler::Definition(symbol), mapping.annotation.place())
            };
            found.routes.extend(mapping.below(outer.as_ref()).into_iter().map(|(method, path)| {
                Route {
                    method: method.unwrap_or_else(|| Route::ANY.to_owned()),
                    url: joined(&[&prefix, &added, &path]),
                    ..route.clone()
                }
            }));
        }
        note_unseen_base(annotated, class, may_have_mappings, found);
    }
    for call in
        annotated.run.calls().filter(|call| VIEW_CONTROLLERS.iter().any(|path| call.is(path)))
    {
        let (place, paths) = (call.place(), call.at(0).map(Value::texts).unwrap_or_default());
        found.routes.extend(paths.iter().map(|path| Route {
            method: "GET".to_owned(),
            url: joined(&[&annotated.configuration.spring_prefix(place.file), path]),
            framework: "Spring".to_owned(),
            prefixed_at: annotated.configuration.prefix_places(place.file, &DISPATCHER_KEYS),
            ..Route::new(Handler::Outside(VIEW_CONTROLLER.to_owned()), place)
        }));
    }
}

/// The type of a parameter or a result, without what only carries it.
pub(super) fn body_type(declaration: Declaration<'_, '_>) -> Option<String> {
    let written = declaration.type_text()?;
    let mut rest = written.as_str();
    while let Some((outer, inner)) = rest.strip_suffix('>').and_then(|open| open.split_once('<'))
        && ENVELOPES.contains(&outer)
    {
        rest = inner.trim();
    }
    let says_nothing =
        ["void", "Void", "?", "Response"].contains(&rest) || ENVELOPES.contains(&rest);
    (!says_nothing).then(|| rest.to_owned())
}

/// A class is one by its own annotation or by that of a base. Before Spring 6, a mapping was enough.
fn controllers(annotated: &Annotated<'_, '_>, mapped: &[SymbolId]) -> Vec<SymbolId> {
    let (marked, components) =
        (annotated.bearers(&[CONTROLLER, REST_CONTROLLER]), annotated.bearers(COMPONENTS));
    let clients = annotated.bearers(&FEIGN_CLIENTS);
    let classes = mapped.iter().filter(|&&symbol| annotated.definition(symbol).kind == Kind::Class);
    let bases: Vec<SymbolId> = marked.iter().chain(classes).copied().collect();
    let mut all = Vec::new();
    for (base, _) in
        annotated.declared(&bases).into_iter().filter(|it| clients.binary_search(&it.0).is_err())
    {
        let is_bean = |&class: &SymbolId| {
            class == base
                || !annotated.is_concrete(base)
                || components.binary_search(&class).is_ok()
        };
        all.extend(annotated.implementations(base).into_iter().filter(is_bean));
    }
    sorted(all)
}

/// Whether a base from outside may be an interface that the build generates from an OpenAPI file.
fn may_have_mappings(base: &str) -> bool {
    let known = ["java.", "javax.", "jakarta.", "org.springframework."];
    base.contains('.') && !known.iter().any(|start| base.starts_with(start))
}

/// Says that a class may get routes from a base that cannot be read.
pub(super) fn note_unseen_base(
    annotated: &Annotated<'_, '_>,
    class: SymbolId,
    has_routes: impl Fn(&str) -> bool,
    found: &mut Findings,
) {
    let unseen = annotated.run.outside_bases(class).into_iter().find(|base| has_routes(base));
    if let Some((base, class)) = unseen.zip(annotated.run.declaration(class)) {
        let name = base.rsplit('.').next().unwrap_or(&base);
        let what = format!("the routes of `{name}`, which is not in the repository");
        found.not_followed(Topic::Routes, &what, class.place());
    }
}
