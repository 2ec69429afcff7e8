//! How one entity comes to use another.

use codelore_index::Repo;

use crate::application::Wiring;
use crate::reach::{self, Walk};
use crate::{Entity, Place, cover};

/// A shortest chain of uses from `from` to `to`: each place, with the line on which the one before
/// uses it. It is empty if there is none.
pub fn between(repo: &Repo, wiring: &Wiring<'_>, from: &Entity, to: &Entity) -> Vec<(Place, u32)> {
    let ends = reach::places_of(repo, to);
    let mut walk = Walk::of(repo, from);
    walk.run(u32::MAX, |visit| cover::needed_by(repo, wiring, visit));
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
