//! The routes and the stored entities that a change reaches.

use codelore_frameworks::{self as frameworks, AccessKind, Handler, Route};
use codelore_index::Role;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Wiring, entity_of_table};
use crate::Place;
use crate::reach::{Visit, Walk};

pub struct ReachedEntity<'a> {
    pub entity: &'a frameworks::Entity,
    pub touch: Touch,
}

/// What the changed or affected code is to a stored entity, the closest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Touch {
    Declares,
    Writes,
    Reads,
}

impl<'a> Wiring<'a> {
    /// The nearest first.
    pub(crate) fn routes_reached(&self, walk: &Walk) -> Vec<&'a Route> {
        let (mut reached, mut seen) = (Vec::new(), FxHashSet::default());
        for &visit in &walk.visits {
            let new = self.routes_at(visit).into_iter().filter(|&position| seen.insert(position));
            reached.extend(new.map(|position| (visit.depth, position)));
        }
        reached.sort_unstable();
        reached.into_iter().map(|(_, position)| &self.application.routes[position]).collect()
    }

    /// Those whose declaration has changed, and those that the code which the walk came to reads or
    /// writes. `routes` are the reached ones, whose handlers may be no definitions.
    pub(crate) fn entities_reached(
        &self,
        walk: &Walk,
        routes: &[&Route],
    ) -> Vec<ReachedEntity<'a>> {
        if self.application.entities.is_empty() {
            return Vec::new();
        }
        let visits: FxHashMap<Place, Visit> =
            walk.visits.iter().map(|&visit| (visit.place, visit)).collect();
        let is_in_handler = |place: frameworks::Place| {
            routes.iter().any(|route| {
                matches!(route.handler, Handler::Inline { file, lines: [first, last] }
                    if file == place.file && (first..=last).contains(&place.line))
            })
        };
        // A top level is visited for any one of its statements, which says nothing of the others.
        let is_run = |place: frameworks::Place| {
            let visit = visits.get(&place.into()).filter(|visit| visit.lines.is_none());
            visit.is_some_and(|visit| visit.depth == 0 || place.inside.is_some())
                || is_in_handler(place)
        };
        let is_changed = |entity: &frameworks::Entity| {
            let declared = entity.symbol.map_or(entity.place.into(), Place::from);
            let places = entity.fields.iter().map(|field| field.place.into()).chain([declared]);
            places.filter_map(|place| visits.get(&place)).any(|visit| {
                visit.depth == 0
                    && (visit.lines.is_none() || visit.lines == entity_of_table(entity).lines)
            })
        };
        let reach = |entity: &'a frameworks::Entity| {
            let accesses = entity.accesses.iter();
            let touches =
                accesses.filter(|it| !self.is_test(it.place) && is_run(it.place)).map(|it| {
                    if it.kind == AccessKind::Write { Touch::Writes } else { Touch::Reads }
                });
            let is_changed = is_changed(entity) && !self.unchanged.contains(&*entity.name);
            let touch = is_changed.then_some(Touch::Declares).or_else(|| touches.min())?;
            Some(ReachedEntity { entity, touch })
        };
        let mut reached: Vec<_> = self.application.entities.iter().filter_map(reach).collect();
        reached.sort_by_key(|reached| reached.touch);
        reached
    }

    fn is_test(&self, place: frameworks::Place) -> bool {
        self.repo.role(place.file) == Some(Role::Test)
            || place.symbol().is_some_and(|symbol| self.repo.definition(symbol).is_test)
    }
}
