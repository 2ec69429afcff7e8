//! What the rules have found so far, and how that becomes one tidy answer.

use crate::application::{
    Access, Application, Entity, Gap, GapCause, Link, Place, Route, Setting, Task, Topic,
};
use crate::codebase::Codebase;
use crate::requests::{self, Request};
use crate::{entities, files, settings};

#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) routes: Vec<Route>,
    pub(crate) requests: Vec<Request>,
    pub(crate) entities: Vec<Entity>,
    /// Each is of the entity of that name, which a schema file declares.
    pub(crate) accesses: Vec<(String, Access)>,
    /// SQL that code hands to a database, with `{?}` for what is not known.
    pub(crate) statements: Vec<(String, Place)>,
    /// One for each place. Of those with one name, the first that has a default leads.
    pub(crate) settings: Vec<Setting>,
    pub(crate) tasks: Vec<Task>,
    pub(crate) links: Vec<Link>,
    pub(crate) gaps: Vec<Gap>,
}

impl Findings {
    /// `what` is a phrase such as `a router that is not known`.
    pub(crate) fn not_followed(&mut self, topic: Topic, what: &str, place: Place) {
        self.gaps.push(Gap { topic, cause: GapCause::NotFollowed(what.to_owned()), place });
    }

    pub(crate) fn and(mut self, other: Findings) -> Findings {
        self.routes.extend(other.routes);
        self.requests.extend(other.requests);
        self.entities.extend(other.entities);
        self.accesses.extend(other.accesses);
        self.statements.extend(other.statements);
        self.settings.extend(other.settings);
        self.tasks.extend(other.tasks);
        self.links.extend(other.links);
        self.gaps.extend(other.gaps);
        self
    }

    pub(crate) fn finish(mut self, codebase: Codebase<'_>) -> Application {
        files::complete(codebase, &mut self);
        let entities = sorted(entities::merge(codebase, &mut self));
        let mut routes = crate::routers::merge(self.routes);
        requests::attach(&mut routes, &self.requests);
        Application {
            routes,
            entities,
            settings: sorted(settings::merge(self.settings)),
            tasks: sorted(self.tasks),
            links: sorted(self.links),
            gaps: sorted(self.gaps),
        }
    }
}

pub(crate) fn sorted<T: Ord>(mut all: Vec<T>) -> Vec<T> {
    all.sort();
    all.dedup();
    all
}
