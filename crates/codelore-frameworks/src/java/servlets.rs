//! The path below which a runtime of JAX-RS serves its resources.

use codelore_facts::FileId;
use roxmltree::{Document, Node, ParsingOptions};

use super::annotated::Annotated;
use crate::application::{Place, UNKNOWN_PART};
use crate::findings::sorted;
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
    pub(super) fn new(annotated: &Annotated<'_, '_>) -> Servlets {
        let (codebase, mut paths) = (annotated.run.codebase(), Vec::new());
        for (file, _) in codebase.own_files().filter(|(_, path)| path.ends_with("WEB-INF/web.xml"))
        {
            let patterns = servlet_patterns(&codebase.project.read(file).unwrap_or_default());
            paths.extend(patterns.into_iter().map(|pattern| (Place::line_of(file, 1), pattern)));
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

/// The patterns under which a `web.xml` maps the servlet of a JAX-RS runtime.
fn servlet_patterns(text: &str) -> Vec<String> {
    const SIGNS: [&str; 4] = ["jersey", "resteasy", ".ws.rs.", "CXFNonSpringJaxrsServlet"];
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let Ok(document) = Document::parse_with_options(text.trim_start_matches('\u{feff}'), options)
    else {
        return vec![UNKNOWN_PART.to_owned()];
    };
    fn texts<'x>(node: Node<'x, '_>, tags: &'static [&str]) -> Vec<&'x str> {
        let tagged = node.descendants().filter(|it| tags.contains(&it.tag_name().name()));
        tagged.filter_map(|it| it.text()).map(str::trim).collect()
    }
    let all =
        |tag| document.root_element().children().filter(move |it| it.tag_name().name() == tag);
    let serves_resources = |servlet: &Node<'_, '_>| {
        let names = texts(*servlet, &["servlet-name", "servlet-class", "param-name"]);
        names.iter().any(|name| SIGNS.iter().any(|sign| name.contains(sign)))
    };
    let names: Vec<_> =
        all("servlet").filter(serves_resources).map(|it| texts(it, &["servlet-name"])).collect();
    let mappings =
        all("servlet-mapping").filter(|&it| names.contains(&texts(it, &["servlet-name"])));
    mappings.flat_map(|it| texts(it, &["url-pattern"])).map(str::to_owned).collect()
}
