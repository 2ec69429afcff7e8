//! The resources of JAX-RS, as Jersey, RESTEasy, Quarkus and Dropwizard serve them.

use codelore_facts::SymbolId;

use super::annotated::Annotated;
use super::annotation::{Annotation, constant_name};
use super::beans::COMPONENTS;
use super::configuration::joined;
use super::restrictions::{self, Guards};
use super::servlets::Servlets;
use super::spring_controllers::{body_type, note_unseen_base};
use crate::application::{Handler, Place, Route, Topic};
use crate::findings::{Findings, sorted};
use crate::run::{Declaration, Named, Value};

pub(super) const PATH: &str = "jakarta.ws.rs.Path";
/// The last makes a verb of an annotation that bears it.
pub(super) const VERBS: [&str; 8] = [
    "jakarta.ws.rs.GET",
    "jakarta.ws.rs.POST",
    "jakarta.ws.rs.PUT",
    "jakarta.ws.rs.PATCH",
    "jakarta.ws.rs.DELETE",
    "jakarta.ws.rs.HEAD",
    "jakarta.ws.rs.OPTIONS",
    "jakarta.ws.rs.HttpMethod",
];
/// Locators that each lead to several others multiply.
const MOST_VISITS: usize = 20_000;

struct Reader<'r, 'run, 'a> {
    annotated: &'r Annotated<'run, 'a>,
    guards: Guards,
    /// The methods with a verb or a path, and the classes with a path.
    marked: Vec<SymbolId>,
    /// The resources whose locators have led here.
    around: Vec<SymbolId>,
    visits: usize,
}

/// What the methods of a resource lie below.
#[derive(Clone)]
struct Above {
    url: String,
    condition: Option<String>,
    prefixed_at: Vec<Place>,
}

pub(super) fn read(annotated: &Annotated<'_, '_>, found: &mut Findings) {
    note_generated_bases(annotated, found);
    let marked = annotated.bearers(&[&VERBS[..], &[PATH]].concat());
    let types = annotated.declared(&marked).into_iter().filter(|(_, it)| it.is_class());
    // A class below a concrete resource does not inherit its path.
    let roots = types.flat_map(|(class, _)| served_by(annotated, class));
    let roots = sorted(roots.collect());
    if roots.is_empty() {
        return;
    }
    let servlets = Servlets::new(annotated, found);
    let mut reader =
        Reader { annotated, guards: Guards::new(annotated), marked, around: Vec::new(), visits: 0 };
    let mut unknown = None;
    for (class, declaration) in annotated.declared(&roots) {
        let base = servlets.path_for(annotated, class.file);
        unknown = unknown.or(base.is_none().then(|| declaration.place()));
        let classes = annotated.run.lineage(class);
        let own = path_of(annotated, &classes).unwrap_or_default();
        let context = annotated.configuration.context_path(class.file);
        let url = joined(&[&context, &base.unwrap_or_default(), &own]);
        let mut prefixed_at =
            Vec::from_iter(annotated.find_first(&classes, PATH).map(|path| path.place()));
        prefixed_at.extend(servlets.places_for(annotated, class.file));
        let condition = restrictions::condition(annotated.run, class);
        reader.resource(class, &Above { url, condition, prefixed_at }, found);
    }
    if let Some(place) = unknown {
        found.not_followed(Topic::Routes, "the path below which the resources are served", place);
    }
}

/// An interface that the build generates from an OpenAPI file has the annotations of its resource.
fn note_generated_bases(annotated: &Annotated<'_, '_>, found: &mut Findings) {
    let codebase = annotated.run.codebase();
    let is_api = |package: &String| {
        package.starts_with("jakarta.ws.rs") || package.starts_with("javax.ws.rs")
    };
    for &file in &annotated.files {
        let imports = &codebase.imports[file.index()];
        if imports.unresolved.is_empty() || !imports.external.iter().any(is_api) {
            continue;
        }
        let definitions = codebase.project.facts(file).indexed_definitions();
        for (definition, _) in definitions.filter(|(_, class)| class.parent.is_none()) {
            let is_missing =
                |base: &str| imports.unresolved.iter().any(|import| import.specifier == base);
            note_unseen_base(annotated, SymbolId { file, definition }, is_missing, found);
        }
    }
}

/// Where some implementations are declared as beans or resources, the others are clients or fakes.
fn served_by(annotated: &Annotated<'_, '_>, class: SymbolId) -> Vec<SymbolId> {
    if annotated.is_concrete(class) {
        return vec![class];
    }
    let mut all = annotated.implementations(class);
    let is_declared = |&class: &SymbolId| {
        COMPONENTS.iter().chain([&PATH]).any(|path| annotated.find_first(&[class], path).is_some())
    };
    if all.len() > 1 && all.iter().any(is_declared) {
        all.retain(is_declared);
    }
    all
}

/// A slash at either end of a path means nothing.
pub(super) fn path_of(annotated: &Annotated<'_, '_>, among: &[SymbolId]) -> Option<String> {
    let written = annotated.find_first(among, PATH)?.text(&["value"]).unwrap_or_default();
    Some(annotated.configuration.expand(among[0].file, &written).trim_matches('/').to_owned())
}

pub(super) fn verb_of<'run, 'a>(
    annotated: &Annotated<'run, 'a>,
    method: SymbolId,
) -> Option<(String, Annotation<'run, 'a>)> {
    VERBS.iter().find_map(|path| {
        let annotation = annotated.find_first(&[method], path)?;
        let verb = match annotation.element(&["value"]).filter(|_| path.ends_with("HttpMethod")) {
            Some(given) => given.text().or_else(|| constant_name(given))?,
            None => path.rsplit('.').next()?.to_owned(),
        };
        Some((verb.to_uppercase(), annotation))
    })
}

impl<'run, 'a> Reader<'_, 'run, 'a> {
    fn resource(&mut self, class: SymbolId, above: &Above, found: &mut Findings) {
        let (annotated, classes) = (self.annotated, self.annotated.run.lineage(class));
        self.around.push(class);
        for methods in annotated.methods(class) {
            // A method with any annotation of its own inherits none.
            let marked = methods.iter().find(|method| self.marked.binary_search(method).is_ok());
            let Some(&marked) = marked else { continue };
            let [Some(handler), Some(declared)] =
                [methods[0], marked].map(|it| annotated.run.declaration(it))
            else {
                continue;
            };
            let url = joined(&[&above.url, &path_of(annotated, &[marked]).unwrap_or_default()]);
            let Some((method, verb)) = verb_of(annotated, marked) else {
                let prefixed_at = [&[declared.place()], &above.prefixed_at[..]].concat();
                self.locator(handler, &Above { url, prefixed_at, ..above.clone() }, found);
                continue;
            };
            found.routes.push(Route {
                url,
                framework: "JAX-RS".to_owned(),
                condition: above.condition.clone(),
                prefixed_at: above.prefixed_at.clone(),
                request: declared
                    .parts()
                    .into_iter()
                    .find(|&it| method != "GET" && is_body(it))
                    .and_then(body_type),
                response: body_type(handler),
                guards: self.guards.of(annotated, &classes, &methods),
                method,
                ..Route::new(Handler::Definition(methods[0]), verb.place())
            });
        }
        self.around.pop();
    }

    /// What a method with a path and no verb returns serves the rest of the URL.
    fn locator(&mut self, method: Declaration<'run, 'a>, above: &Above, found: &mut Findings) {
        let annotated = self.annotated;
        let written =
            method.types().iter().filter_map(Named::symbol).rfind(|it| !it.file.is_stub());
        let returned = || {
            let result = method.value().and_then(Value::result).map(Value::alternatives);
            let classes = result
                .into_iter()
                .flatten()
                .filter_map(|one| one.class().or_else(|| named_class(one)));
            sorted(classes.collect())
        };
        let classes = match written.map(|class| served_by(annotated, class)) {
            Some(only) if only.len() == 1 => only,
            all => Some(returned()).filter(|made| !made.is_empty()).or(all).unwrap_or_default(),
        };
        let what = match classes.iter().any(|class| self.around.contains(class)) {
            _ if self.visits >= MOST_VISITS => Some("resources that are mounted too many times"),
            true => Some("a resource that lies below itself"),
            false => classes.is_empty().then_some("a sub-resource whose class is not known"),
        };
        what.into_iter().for_each(|what| found.not_followed(Topic::Routes, what, method.place()));
        for class in classes {
            if !self.around.contains(&class) && self.visits < MOST_VISITS {
                self.visits += 1;
                self.resource(class, above, found);
            }
        }
    }
}

/// A class itself, or the one that a container is asked for, as in `context.getResource(Cart.class)`.
fn named_class(value: Value<'_, '_>) -> Option<SymbolId> {
    let given = value.call().and_then(|call| call.at(0)).unwrap_or(value);
    given.class().or_else(|| given.declaration().filter(|it| it.is_class())?.symbol())
}

/// The body is the one parameter that nothing else fills.
fn is_body(parameter: Declaration<'_, '_>) -> bool {
    let mut names = parameter.decorators().into_iter().map(|decorator| decorator.name());
    !names.any(|name| {
        name.ends_with("Param")
            || name.starts_with("Rest")
            || ["Context", "Suspended", "Auth"].contains(&name.as_str())
    })
}
