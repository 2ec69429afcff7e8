//! Which of the application's routes a requirement is about.

use codelore_context::application::{RouteName, entity_of_route};
use codelore_frameworks::{Application, Handler, Route};
use codelore_index::Repo;
use codelore_lang::{FileId, SymbolId};

use super::grounds::Subject;
use super::wording::title;

/// The routes that a definition answers, itself or as a method of a class that does, or else those
/// that a file answers. A handler with no name belongs to what holds it.
pub(super) fn served_by<'a>(
    repo: &Repo,
    application: &'a Application,
    file: FileId,
    symbol: Option<SymbolId>,
) -> Vec<&'a Route> {
    let is_served = |route: &&Route| {
        let entity = entity_of_route(route);
        match (symbol, &route.handler) {
            (None, _) => entity.file == file,
            (Some(symbol), &Handler::Definition(handler)) => {
                symbol == handler || repo.owner(symbol) == Some(handler)
            }
            (Some(symbol), _) => {
                let [first, last] = repo.definition(symbol).lines;
                entity.file == file
                    && entity.lines.is_some_and(|own| (first..=last).contains(&own[0]))
            }
        }
    };
    application.routes.iter().filter(is_served).collect()
}

/// The route that a model means, however it spelled that.
pub(super) fn meant<'a>(
    subject: &Subject<'a>,
    method: &str,
    url: &str,
) -> Result<&'a Route, String> {
    let shown = subject.shown;
    let served = served_by(shown.repo(), shown.application, subject.file, subject.symbol);
    let best = |typed: &str| RouteName::parse(typed).map(|name| name.best_of(served.clone()));
    match best(&format!("{method} {url}")).unwrap_or_default()[..] {
        [route, ..] => Ok(route),
        [] if best(url).is_none_or(|routes| routes.is_empty()) => {
            Err(format!("the code that it cites has no route {url}"))
        }
        [] => Err(format!("the code that it cites does not serve {method} at {url}")),
    }
}

/// Whether a stored requirement is named for an endpoint, and the routes of its subject all have other
/// URLs. An earlier release did not rest a requirement on its route.
pub(super) fn has_moved(name: &str, served: &[&Route]) -> bool {
    let Some((method, _)) = name.split_once(' ') else { return false };
    let is_named = |route: &&Route| {
        let rest = name.strip_prefix(&title(&format!("{method} {}", route.url)));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(" ("))
    };
    codelore_context::application::is_method(method)
        && !served.is_empty()
        && !served.iter().any(is_named)
}
