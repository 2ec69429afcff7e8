//! The files that usually change with the changed ones, and have not.

use std::cmp::Reverse;

use codelore_index::Repo;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::impact::{ChangeKind, ChangedFile, Status};

/// A larger commit is a sweep, and says nothing of what belongs together.
const LARGEST_COMMIT: usize = 30;
const LEAST_TOGETHER: usize = 4;
const LEAST_PERCENT: usize = 70;

pub struct Habit {
    pub path: String,
    /// The changed file that it goes with.
    pub with: String,
    /// In how many of that file's commits it changed too, and how many those are.
    pub share: [usize; 2],
}

/// The strongest first. Each of `commits` is the paths that it changed.
pub fn broken_habits(repo: &Repo, changes: &[ChangedFile], commits: &[Vec<String>]) -> Vec<Habit> {
    let changed: FxHashSet<&str> = changes.iter().map(|change| change.path.as_str()).collect();
    let leads =
        changes.iter().filter(|it| it.status == Status::Modified && it.kind < ChangeKind::Test);
    let mut counts: FxHashMap<&str, (usize, FxHashMap<&str, usize>)> =
        leads.map(|change| (change.path.as_str(), Default::default())).collect();
    for commit in commits.iter().filter(|commit| commit.len() <= LARGEST_COMMIT) {
        for path in commit {
            let Some((all, together)) = counts.get_mut(path.as_str()) else { continue };
            *all += 1;
            commit.iter().for_each(|other| *together.entry(other).or_default() += 1);
        }
    }
    let mut habits = Vec::new();
    for (with, (all, together)) in counts {
        let is_habit = |&(path, count): &(&str, usize)| {
            count >= LEAST_TOGETHER
                && 100 * count >= LEAST_PERCENT * all
                && !changed.contains(path)
                && repo.file_at(path).is_some()
        };
        let strong = together.into_iter().filter(is_habit);
        habits.extend(strong.map(|(path, count)| Habit {
            path: path.to_owned(),
            with: with.to_owned(),
            share: [count, all],
        }));
    }
    habits.sort_by_cached_key(|it| {
        (Reverse((100 * it.share[0] / it.share[1], it.share[0])), it.path.clone(), it.with.clone())
    });
    let mut seen = FxHashSet::default();
    habits.retain(|habit| seen.insert(habit.path.clone()));
    habits
}
