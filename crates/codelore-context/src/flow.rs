//! How one entity comes to use another.

use codelore_index::Repo;
use codelore_lang::{Kind, Relation, SymbolId};

use crate::application::Wiring;
use crate::reach::{self, Users, Walk};
use crate::{Entity, Place, cover};

/// A shortest chain of uses from `from` to `to`: each place, with the line on which the one before
/// uses it. It is empty if there is none.
pub fn between(repo: &Repo, wiring: &Wiring<'_>, from: &Entity, to: &Entity) -> Vec<(Place, u32)> {
    let ends = reach::places_of(repo, to);
    let mut walk = Walk::of(repo, from);
    let users = Users::new(repo, wiring);
    walk.run(u32::MAX, |visit| {
        let mut next = cover::needed_by(repo, wiring, visit);
        let method = visit.place.symbol().filter(|&it| repo.definition(it).kind == Kind::Method);
        if let Some(method) = method.filter(|_| visit.lines.is_none()) {
            // A call of a method may end in what replaces it, but never goes the other way.
            let replaced = users.overridden_by(method);
            let calls = |it: SymbolId| {
                reach::uses_from(repo, visit.place)
                    .iter()
                    .any(|used| used.to == it && used.relation == Relation::Calls)
            };
            next.retain(|(place, _)| {
                place.symbol().is_none_or(|it| !replaced.contains(&it) || calls(it))
            });
            let heirs = users.heirs_of(method).into_iter();
            next.extend(
                heirs.map(|(heir, _)| (Place::from(heir), repo.definition(method).lines[0])),
            );
        }
        next
    });
    // Lines share their place with others, so only a use of those very lines arrives at them.
    let last = match to.lines.filter(|_| from != to) {
        None => {
            walk.visits.iter().position(|visit| ends.contains(&visit.place)).map(|at| (at, None))
        }
        Some(_) => {
            let users = wiring.affected_by(Walk::of(repo, to).visits[0]);
            walk.visits.iter().enumerate().find_map(|(at, visit)| {
                let (_, line) =
                    users.iter().find(|(user, line)| *user == visit.place && visit.has(*line))?;
                Some((at, Some((ends[0], *line))))
            })
        }
    };
    let Some((last, arrival)) = last else { return Vec::new() };
    let way_back = std::iter::successors(Some(last), |&at| walk.visits[at].previous);
    let steps = way_back.map(|at| (walk.visits[at].place, walk.visits[at].line));
    let mut chain: Vec<(Place, u32)> = arrival.into_iter().chain(steps).collect();
    chain.reverse();
    chain
}
