//! What a reviewer would say of a diff.

mod markdown;

use std::collections::HashSet;

use codelore_context::review::{self, Sides, Topic, Verb};
use codelore_index::git;
use serde::Serialize;

use crate::error::from_index;
use crate::impact::{Diff, describe};
use crate::{Codelore, DriftState, Error, FileEdge, Impact, Snapshot, StaleLine};

/// A diff's impact, and how it changes what others rely on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// With whole lists.
    #[serde(flatten)]
    pub impact: Impact,
    /// The routes, stored entities, settings and public definitions that differ, removals first.
    pub interface: Vec<InterfaceChange>,
    /// The files that usually change with a changed one and have not, the likeliest first.
    pub usually_changed: Vec<UsualChange>,
    /// One for each pair of top-level domains that had none in this direction.
    pub new_dependencies: Vec<NewDependency>,
    /// Loops of imports that run at load time, each from an import that is new.
    pub new_cycles: Vec<Vec<FileEdge>>,
    /// The lines of the wiki and the specs that held before the change, and do not after it.
    pub stale: Vec<StaleLine>,
}

/// A route, a stored entity, a setting or a public definition that differs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct InterfaceChange {
    /// What the diff does to it.
    pub action: InterfaceAction,
    /// What it is.
    pub kind: InterfaceKind,
    /// An environment variable's starts with `$`.
    pub name: String,
    /// What differs in it. A changed route with none has only another handler's code.
    pub parts: Vec<ChangedPart>,
    /// Where it is declared or, if it is removed, was.
    pub path: String,
    /// From 1.
    pub line: u32,
}

/// What a diff does to something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum InterfaceAction {
    /// It is gone.
    Removes,
    /// It differs.
    Changes,
    /// It is new.
    Adds,
}

/// What others may rely on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum InterfaceKind {
    /// A method and a URL.
    Route,
    /// A table, a model or a collection.
    Entity,
    /// A variable, a key or a flag.
    Setting,
    /// A type or a function that code outside the repository can use.
    Definition,
}

/// A field of an entity, a route's `guards`, `request`, `response` or `condition`, or a setting's `default`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ChangedPart {
    /// It is empty for a definition's signature.
    pub name: String,
    /// Absent if the part is new.
    pub before: Option<String>,
    /// Absent if it is gone.
    pub after: Option<String>,
}

/// A file that usually changes with another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct UsualChange {
    /// It has not changed.
    pub path: String,
    /// It has.
    pub with: String,
    /// How many recent commits changed both.
    pub together: usize,
    /// How many changed `with`.
    pub commits: usize,
}

/// The first dependency of one domain on another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NewDependency {
    /// The domain that depends.
    pub from: String,
    /// The one that it depends on.
    pub to: String,
    /// A file that makes it so.
    pub path: String,
    /// From 1.
    pub line: u32,
}

impl Codelore {
    /// Reviews a diff: see [`ImpactQuery::diff`](crate::ImpactQuery::diff) for `revisions`.
    pub fn review(&self, revisions: Option<&str>) -> Result<Review, Error> {
        self.with_snapshot(|snapshot| snapshot.review(revisions))
    }
}

impl Snapshot {
    /// See [`Codelore::review`].
    pub fn review(&self, revisions: Option<&str>) -> Result<Review, Error> {
        self.with_diff(revisions, u32::MAX, |Diff { evidence, past, base, changes, impact }| {
            let (later, earlier) = (evidence.repo, past.repo());
            let sides = Sides { earlier, later, changes };
            let commits = base.map(|base| git::recent_commits(later, base)).unwrap_or_default();
            let habits = review::broken_habits(later, changes, &commits).into_iter();
            let (domains, _) = crate::domains::architecture(evidence, |it| self.codelore.warn(&it));
            let dependencies =
                sides.new_dependencies(&domains).into_iter().map(|([from, to], first)| {
                    NewDependency {
                        from: domains.list[from].name.clone(),
                        to: domains.list[to].name.clone(),
                        path: later.path(first.from).to_owned(),
                        line: first.line,
                    }
                });
            let edges =
                |steps: Vec<_>| steps.iter().map(|edge| FileEdge::new(later, edge)).collect();
            Ok(Review {
                impact: describe(later, None, changes, impact, 0)?,
                interface: review::differences(sides)
                    .map_err(from_index)?
                    .into_iter()
                    .map(interface_change)
                    .collect(),
                usually_changed: habits
                    .map(|it| UsualChange {
                        path: it.path,
                        with: it.with,
                        together: it.share[0],
                        commits: it.share[1],
                    })
                    .collect(),
                new_dependencies: dependencies.collect(),
                new_cycles: sides.new_loops().into_iter().map(edges).collect(),
                stale: self.gone_stale(sides)?,
            })
        })
    }

    fn gone_stale(&self, sides: Sides<'_>) -> Result<Vec<StaleLine>, Error> {
        let pages = self.codelore.any_anchored_pages(sides.later)?;
        let stale_in = |repo| {
            let mut stale = crate::drift::stale_lines(repo, &pages)?;
            stale.retain(|line| line.state != DriftState::Unknown);
            Ok::<_, Error>(stale)
        };
        let mut stale = if pages.is_empty() { Vec::new() } else { stale_in(sides.later)? };
        if !stale.is_empty() {
            let key = |line: &StaleLine| (line.file.clone(), line.line, line.anchor.clone());
            let old: HashSet<_> = stale_in(sides.earlier)?.iter().map(key).collect();
            stale.retain(|line| !old.contains(&key(line)));
        }
        Ok(stale)
    }
}

fn interface_change(difference: review::Difference) -> InterfaceChange {
    let parts = difference.parts.into_iter().map(|(name, before, after)| ChangedPart {
        name,
        before,
        after,
    });
    InterfaceChange {
        action: match difference.verb {
            Verb::Removes => InterfaceAction::Removes,
            Verb::Changes => InterfaceAction::Changes,
            Verb::Adds => InterfaceAction::Adds,
        },
        kind: match difference.topic {
            Topic::Route => InterfaceKind::Route,
            Topic::Entity => InterfaceKind::Entity,
            Topic::Setting => InterfaceKind::Setting,
            Topic::Definition => InterfaceKind::Definition,
        },
        name: difference.name,
        parts: parts.collect(),
        path: difference.path,
        line: difference.line,
    }
}
