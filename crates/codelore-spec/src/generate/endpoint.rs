//! Which of the application's routes a requirement is about.

use codelore_context::application::{RouteName, entity_of_route};
use codelore_frameworks::{Application, Handler, Place, Route};
use codelore_index::Repo;
use codelore_lang::{FileId, SymbolId};
use codelore_pages::anchor::{Anchor, HashedPart};

use super::grounds::{Shown, Subject};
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

/// Gives the method and the whole URL of the route that a model means, however it spelled that, and
/// rests the requirement on the code that declares the route and its prefixes.
pub(super) fn check(subject: &mut Subject<'_>, method: &str, url: &str) -> Result<String, String> {
    let shown = subject.shown;
    let mut served = served_by(shown.repo(), shown.application, subject.file, subject.symbol);
    served.retain(|route| !shown.held_out.contains(&route.place.file));
    let best = |typed: &str| RouteName::parse(typed).map(|name| name.best_of(served.clone()));
    let route = match best(&format!("{method} {url}")).unwrap_or_default()[..] {
        [route, ..] => route,
        [] if best(url).is_none_or(|routes| routes.is_empty()) => {
            return Err(format!("the code that it cites has no route {url}"));
        }
        [] => return Err(format!("the code that it cites does not serve {method} at {url}")),
    };
    for &place in route.prefixed_at.iter().chain([&route.place]) {
        anchor_at(shown, place).into_iter().for_each(|anchor| subject.rest_on(anchor));
    }
    Ok(format!("{} {}", if route.method == Route::ANY { method } else { &route.method }, route.url))
}

fn anchor_at(shown: &Shown<'_>, Place { file, line, .. }: Place) -> Option<Anchor> {
    if shown.held_out.contains(&file) {
        return None;
    }
    let (repo, code) = (shown.repo(), shown.exhibit.code);
    let around =
        repo.symbols_of(file).filter(|(_, it)| (it.lines[0]..=it.lines[1]).contains(&line));
    let anchor = around.last().and_then(|(symbol, definition)| {
        let text = code.text(file)?;
        let written = text.lines().nth((line as usize).saturating_sub(1))?.trim();
        // The signature of a class may leave out the annotation that has the prefix.
        match definition.signature.of(text).contains(written) {
            true => code.anchor(symbol),
            false => code.anchor_on(symbol, HashedPart::Body),
        }
    });
    anchor.or_else(|| shown.file_anchor(file))
}

/// Whether a stored requirement is named for an endpoint, and the routes of its subject all have other
/// URLs. A prefix may come from a constant, on which no anchor rests.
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
