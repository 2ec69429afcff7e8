//! The path below which a runtime of JAX-RS serves its resources.

use codelore_facts::FileId;
use codelore_formats::tree::{self, Node};

use super::annotated::Annotated;
use crate::application::{Place, Topic, UNKNOWN_PART};
use crate::findings::{Findings, sorted};
use crate::run::{Call, Value};

pub(super) const RUNTIMES: [&str; 2] = [
    "org.glassfish.jersey.servlet.ServletContainer",
    "org.jboss.resteasy.plugins.server.servlet.HttpServletDispatcher",
];
pub(super) const SET_URL_PATTERN: &str =
    "io.dropwizard.core.setup.Environment().jersey().setUrlPattern";
const APPLICATION_PATH: &str = "jakarta.ws.rs.ApplicationPath";
const PATH_KEYS: [&str; 5] = [
    "spring.jersey.application-path",
    "quarkus.rest.path",
    "quarkus.resteasy-reactive.path",
    "quarkus.resteasy.path",
    "cxf.path",
];
/// These serve at the root unless they are told otherwise.
const AT_THE_ROOT: [&str; 5] = [
    "io.dropwizard",
    "io.helidon",
    "io.quarkus",
    "org.eclipse.microprofile",
    "org.springframework.boot",
];

pub(super) struct Servlets {
    paths: Vec<(Place, String)>,
    has_default: bool,
}

impl Servlets {
    pub(super) fn new(annotated: &Annotated<'_, '_>, found: &mut Findings) -> Servlets {
        let (codebase, mut paths) = (annotated.run.codebase(), Vec::new());
        for (file, _) in codebase.own_files().filter(|(_, path)| path.ends_with("WEB-INF/web.xml"))
        {
            let root = found.parse(codebase, file, Topic::Routes, tree::xml);
            let patterns = root.iter().flat_map(servlet_patterns);
            paths
                .extend(patterns.map(|(line, path)| (Place::line_of(file, line), path.to_owned())));
        }
        if annotated
            .run
            .calls()
            .any(|call| call.is(SET_URL_PATTERN) || is_runtime(call.callee(), 0))
        {
            let calls =
                annotated.run.all_calls().filter(|it| it.purpose() == crate::Purpose::Application);
            paths.extend(
                calls
                    .filter_map(|call| Some((mapped_by(call)?, call)))
                    .map(|(path, call)| (call.place(), path)),
            );
        }
        // A mapping of the servlet replaces the annotation.
        if paths.is_empty() {
            for (symbol, class) in annotated.declarations(&[APPLICATION_PATH]) {
                let path =
                    annotated.find(class, APPLICATION_PATH).and_then(|it| it.text(&["value"]));
                paths.push((
                    class.place(),
                    annotated.configuration.expand(symbol.file, &path.unwrap_or_default()),
                ));
            }
        }
        paths.iter_mut().for_each(|(_, path)| *path = path.trim_matches(['/', '*']).to_owned());
        Servlets { paths, has_default: annotated.imports(&AT_THE_ROOT) }
    }

    /// Where that path is given.
    pub(super) fn places_for(&self, annotated: &Annotated<'_, '_>, resource: FileId) -> Vec<Place> {
        let declared = self.paths.iter().map(|&(place, _)| (place.file, place));
        let configuration = &annotated.configuration;
        [
            configuration.nearest(resource, declared),
            configuration.prefix_places(resource, &PATH_KEYS),
        ]
        .concat()
    }

    /// None if nothing tells it.
    pub(super) fn path_for(
        &self,
        annotated: &Annotated<'_, '_>,
        resource: FileId,
    ) -> Option<String> {
        let set = annotated.configuration.first_value(resource, &PATH_KEYS);
        let declared = self.paths.iter().map(|(place, path)| (place.file, path.as_str()));
        match sorted(annotated.configuration.nearest(resource, declared))[..] {
            _ if !set.is_empty() => Some(set),
            [] => self.has_default.then(String::new),
            [only] => Some(only.to_owned()),
            _ => Some(UNKNOWN_PART.to_owned()),
        }
    }
}

/// The pattern in a call such as `context.addServlet(new ServletHolder(jersey), "/api/*")`.
fn mapped_by(call: Call<'_, '_>) -> Option<String> {
    let pattern = match call.name().as_str() {
        "setUrlPattern" if call.is(SET_URL_PATTERN) => call.at(0)?,
        "addServlet" | "ServletRegistrationBean" if is_runtime(call.at(0)?, 2) => call.at(1)?,
        "addMapping" if is_runtime(call.receiver()?, 2) => call.at(0)?,
        _ => return None,
    };
    Some(pattern.texts().swap_remove(0))
}

/// Whether a value is the servlet of a runtime, or holds it within `depth` steps.
fn is_runtime(value: Value<'_, '_>, depth: u32) -> bool {
    RUNTIMES.iter().any(|top| value.is_below(top))
        || depth > 0 && value.wrapped().into_iter().any(|inner| is_runtime(inner, depth - 1))
}

/// The patterns under which a `web.xml` maps the servlet of a JAX-RS runtime, each with its line.
fn servlet_patterns(root: &Node) -> Vec<(u32, &str)> {
    const SIGNS: [&str; 4] = ["jersey", "resteasy", ".ws.rs.", "CXFNonSpringJaxrsServlet"];
    let serves_resources = |servlet: &&Node| {
        let parameters = children(servlet, "init-param").map(|it| it.text_at("param-name"));
        let own = ["servlet-name", "servlet-class"].map(|tag| servlet.text_at(tag));
        parameters.chain(own).flatten().any(|name| SIGNS.iter().any(|sign| name.contains(sign)))
    };
    let servlets = children(root, "servlet").filter(serves_resources);
    let names: Vec<_> = servlets.map(|servlet| servlet.text_at("servlet-name")).collect();
    let mappings =
        children(root, "servlet-mapping").filter(|it| names.contains(&it.text_at("servlet-name")));
    let patterns = mappings.flat_map(|mapping| children(mapping, "url-pattern"));
    patterns.filter_map(|pattern| Some((pattern.line, pattern.text()?))).collect()
}

fn children<'tree>(element: &'tree Node, tag: &'static str) -> impl Iterator<Item = &'tree Node> {
    element.entries().filter(move |(own, _)| *own == tag).map(|(_, child)| child)
}
