//! The page of the URLs that the project serves.

use std::collections::BTreeMap;

use codelore_context::application::entity_of_route;
use codelore_context::domains::DomainId;
use codelore_frameworks::{Handler, Route};
use codelore_pages::drift::Fact;

use super::{Gist, Project, Subject};
use crate::build::atlas::Atlas;
use crate::build::draft::{Cited, Draft};
use crate::build::table::{Row, snippet, whole_snippet};

const COLUMNS: [&str; 6] = ["Method", "URL", "Guard", "Handler", "Body → reply", "What it does"];

pub(super) fn write(draft: &mut Draft<'_>, project: &Project<'_>, part: Option<DomainId>) -> Gist {
    let (atlas, routes) = (draft.atlas, &project.application.routes);
    let mut by_domain: BTreeMap<(&str, Option<DomainId>), Vec<Vec<&Route>>> = BTreeMap::new();
    for same in endpoints(atlas, routes) {
        let file = entity_of_route(same[0]).file;
        if project.is_on(atlas, Subject::Endpoints, part, file) {
            let domain = atlas.domain_of(file);
            by_domain
                .entry((domain.map_or("", |it| atlas.name(it)), domain))
                .or_default()
                .push(same);
        }
    }
    if !by_domain.is_empty() {
        draft.add(
            "note",
            Cited::plain("A guard is what is declared with a route. A handler may check more."),
        );
    }
    let mut by_domain = Vec::from_iter(by_domain);
    by_domain.sort_by_key(|(_, endpoints)| std::cmp::Reverse(endpoints.len()));
    for ((name, domain), endpoints) in by_domain {
        let heading =
            domain.map_or("Others".to_owned(), |it| format!("In {}", draft.domain_link(it)));
        draft.section_as(&format!("in {name}"), &format!("## {heading}"), |draft| {
            table(draft, name, &endpoints)
        });
    }
    url_groups(atlas, routes.iter())
}

/// The routes by method and URL. Of several handlers of one, the longest does the work, and comes first.
pub(super) fn endpoints<'a>(atlas: &Atlas<'_>, routes: &'a [Route]) -> Vec<Vec<&'a Route>> {
    let same = routes.chunk_by(|a, b| (&a.url, &a.method) == (&b.url, &b.method));
    let longest_first = |same: &'a [Route]| {
        let mut same = Vec::from_iter(same);
        same.sort_by_key(|route| match route.handler {
            Handler::Definition(handler) => std::cmp::Reverse(atlas.line_count(handler)),
            _ => std::cmp::Reverse(0),
        });
        same
    };
    same.map(longest_first).collect()
}

fn table(draft: &mut Draft<'_>, key: &str, endpoints: &[Vec<&Route>]) {
    const FEWEST_TO_SHARE: usize = 4;
    let (atlas, first) = (draft.atlas, endpoints[0][0]);
    let is_shared = |guard: &&String| {
        endpoints.len() >= FEWEST_TO_SHARE
            && endpoints.iter().all(|same| same[0].guards.contains(guard))
    };
    let shared: Vec<&String> = first.guards.iter().filter(is_shared).collect();
    let names = guard_names(shared.iter().copied())
        .map(|name| atlas.cite(name, Fact::route(atlas.repo, first)));
    let line = Cited::list("Each of these passes ", names.collect(), " first.");
    line.into_iter().for_each(|line| draft.add(&format!("guards {key}"), line));
    let row = |same: &Vec<&Route>| {
        let route = same[0];
        let condition = route.condition.as_ref().map(|it| Cited::plain(snippet(it)));
        let own_guards = route.guards.iter().filter(|guard| !shared.contains(guard));
        let bodies = match (&route.request, &route.response) {
            (None, None) => String::new(),
            (request, response) => {
                let [request, response] =
                    [request, response].map(|it| it.as_deref().map(snippet).unwrap_or_default());
                format!("{request} → {response}")
                    .trim_matches(' ')
                    .trim_end_matches(" →")
                    .to_owned()
            }
        };
        let mut handlers: Vec<Cited> = same.iter().map(|route| handler(draft, route)).collect();
        handlers.dedup_by(|a, b| a.text == b.text);
        let docs = same.iter().filter_map(|route| entity_of_route(route).symbols.first().copied());
        let doc = docs.into_iter().find_map(|handler| atlas.telling_doc(handler));
        let cells = vec![
            Cited::plain(codelore_pages::markdown::text(&route.method)),
            Cited::plain(whole_snippet(&route.url)).then(" if ", condition),
            Cited::plain(guard_names(own_guards).collect::<Vec<_>>().join(", ")),
            Cited::joined(handlers, ", "),
            Cited::plain(bodies),
            doc.unwrap_or_default(),
        ];
        Row { key: format!("{} {}", route.method, route.url), cells }
    };
    let rows = endpoints.iter().map(row).collect();
    draft.table(key, &COLUMNS, rows);
}

/// Those with no name are told once, at the end.
pub(super) fn guard_names<'a>(
    guards: impl Iterator<Item = &'a String>,
) -> impl Iterator<Item = String> {
    let (inline, named): (Vec<&String>, Vec<&String>) = guards.partition(|it| *it == "(inline)");
    let inline = inline.first().map(|_| "inline code".to_owned());
    named.into_iter().map(|guard| snippet(guard)).chain(inline)
}

/// A link to what handles a route, or else to where the route is declared.
pub(super) fn handler(draft: &Draft<'_>, route: &Route) -> Cited {
    let repo = draft.atlas.repo;
    let link = match &route.handler {
        Handler::Definition(handler) => draft.symbol_link(*handler).text,
        Handler::Inline { file, .. } => draft.file_link(*file).text,
        Handler::Outside(path) => draft.code_link(&snippet(path), repo.path(route.place.file)),
        Handler::Unknown => format!("declared in {}", draft.file_link(route.place.file).text),
    };
    draft.atlas.cite(link, Fact::route(repo, route))
}

/// The starts that URLs share, such as `/api/v1/users`, each with how many have it.
pub(in crate::build) fn url_groups<'a>(
    atlas: &Atlas<'_>,
    routes: impl Iterator<Item = &'a Route>,
) -> Gist {
    let mut groups: BTreeMap<&str, Vec<&Route>> = BTreeMap::new();
    for route in routes {
        let is_bland = |segment: &str| {
            matches!(segment, "" | "api" | "rest" | "^")
                || segment.strip_prefix('v').is_some_and(|it| it.parse::<u8>().is_ok())
        };
        let start: usize =
            route.url.split('/').take_while(|it| is_bland(it)).map(|it| it.len() + 1).sum();
        let rest = route.url.get(start..).unwrap_or_default();
        let length = rest
            .find(|letter: char| !letter.is_alphanumeric() && !"-_.".contains(letter))
            .unwrap_or(rest.len());
        if length > 0 {
            groups.entry(&route.url[..start + length]).or_default().push(route);
        }
    }
    let weigh = |(start, routes): (&str, Vec<&Route>)| {
        (atlas.cite(whole_snippet(start), Fact::route(atlas.repo, routes[0])), routes.len() as f64)
    };
    groups.into_iter().map(weigh).collect()
}
