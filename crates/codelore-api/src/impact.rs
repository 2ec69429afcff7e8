//! What a change can affect.

mod reached;

use codelore_context::Place;
use codelore_context::impact::{self, Status};
use codelore_index::{Repo, git};
use serde::Serialize;

pub use reached::{ReachedEntity, ReachedRoute, Touch};

use crate::analyze::{not_checked_out, possible_importers};
use crate::cover::{cut, or_no_limit, target_id};
use crate::error::from_index;
use crate::{Codelore, Error, ErrorKind, ReachedFile, Snapshot, entity};

/// The arguments of [`Codelore::impact`].
#[derive(Clone, Debug)]
pub struct ImpactQuery {
    subject: Subject,
    kind: Option<String>,
    depth: u32,
    max_files: usize,
}

#[derive(Clone, Debug)]
enum Subject {
    Entity(String),
    Diff(Option<String>),
}

impl ImpactQuery {
    /// Of changing an entity: see [`CoverQuery::new`](crate::CoverQuery::new).
    pub fn entity(entity: impl Into<String>) -> ImpactQuery {
        ImpactQuery::of(Subject::Entity(entity.into()))
    }

    /// Of the staged, unstaged and untracked changes and, given a revision, of all commits since
    /// `HEAD` branched off from it too.
    pub fn diff(since: Option<String>) -> ImpactQuery {
        ImpactQuery::of(Subject::Diff(since))
    }

    fn of(subject: Subject) -> ImpactQuery {
        ImpactQuery { subject, kind: None, depth: 0, max_files: 0 }
    }

    /// Settles which namesake is meant by its kind, such as `class`.
    pub fn kind(self, kind: Option<String>) -> ImpactQuery {
        ImpactQuery { kind, ..self }
    }

    /// How many uses to follow. The default, 0, is no limit.
    pub fn depth(self, depth: u32) -> ImpactQuery {
        ImpactQuery { depth, ..self }
    }

    /// How long each list may be. The default, 0, is no limit. The summary always counts all.
    pub fn max_files(self, max_files: usize) -> ImpactQuery {
        ImpactQuery { max_files, ..self }
    }
}

/// What a change can affect.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Impact {
    /// The id of the symbol, or the path of the file, that was meant. None for a diff.
    pub target: Option<String>,
    /// The counts, whatever the lists leave out.
    pub summary: ImpactSummary,
    /// For a diff: the files that differ.
    pub changes: Vec<Change>,
    /// The changed files and then the affected ones, by depth and importance.
    pub files: Vec<ReachedFile>,
    /// The files whose tests reach the change, the nearest first.
    pub tests: Vec<String>,
    /// Calls that have a changed method's name, on receivers whose type is not plain.
    pub possible_callers: Vec<PossibleCaller>,
    /// The routes that run changed or affected code, the nearest first.
    pub routes: Vec<ReachedRoute>,
    /// The stored entities that are changed, and then those that such code writes or reads.
    pub entities: Vec<ReachedEntity>,
}

/// An impact in numbers.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ImpactSummary {
    /// How many files differ, for a diff.
    pub changes: usize,
    /// How many of those have an effect that is not known, and that no other count holds.
    pub unknown_changes: usize,
    /// How many files are affected at each depth, from 1.
    pub files_by_depth: Vec<usize>,
    /// How many test files reach the change.
    pub tests: usize,
    /// How many possible calls of a changed method could not be bound.
    pub possible_callers: usize,
    /// How many more have the name of a method that is affected in turn.
    pub further_possible_callers: usize,
    /// How many imports in the same language are unresolved, and so could hide more.
    pub unresolved_imports: usize,
    /// How many files and folders are not checked out, and so could hide more.
    pub not_checked_out: usize,
    /// How many routes are reached.
    pub routes: usize,
    /// How many of those no call is known to request, so that their tests may be missing.
    pub routes_without_clients: usize,
    /// How many stored entities are reached.
    pub entities: usize,
    /// The web frameworks that are imported and have no rule, so that none of their routes is known.
    pub frameworks_without_rule: Vec<String>,
}

impl ImpactSummary {
    /// How many files are affected, at any depth.
    pub fn affected_files(&self) -> usize {
        self.files_by_depth.iter().sum()
    }
}

/// A file that differs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// From the root.
    pub path: String,
    /// How it differs.
    pub status: ChangeStatus,
    /// The earlier path of a renamed file.
    pub from: Option<String>,
    /// Whether it is source code. What a change to any other file affects is not known.
    pub is_source: bool,
    /// Why what it affects is not known, such as `not source` or `not checked out`.
    pub unknown: Option<String>,
    /// The definitions that are new or differ, by what follows `#` in their ids.
    pub changed: Vec<String>,
    /// The definitions that are gone.
    pub removed: Vec<String>,
}

/// How a file differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ChangeStatus {
    /// It is new.
    Added,
    /// Its content differs.
    Modified,
    /// It is gone.
    Deleted,
    /// It had another path.
    Renamed,
}

/// A call that may or may not be of a changed method.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PossibleCaller {
    /// The calling file.
    pub path: String,
    /// From 1.
    pub line: u32,
    /// The name that is called.
    pub name: String,
    /// The id of the calling definition, or the path for the file's top level.
    pub from: String,
    /// Whether the file holds tests.
    pub is_test: bool,
}

impl Codelore {
    /// What changing an entity, or the changes that git shows, can affect, and the tests to run.
    ///
    /// ```
    /// # use codelore_api::{Codelore, ImpactQuery};
    /// # let folder = tempfile::tempdir()?;
    /// # let write = |name, text| std::fs::write(folder.path().join(name), text);
    /// write("tax.py", "def add(): ...")?;
    /// write("cart.py", "import tax\ndef total(): tax.add()")?;
    /// write("test_cart.py", "import cart\ndef test_total(): cart.total()")?;
    /// # let codelore = Codelore::open(folder.path())?.cache_folder(None);
    /// let impact = codelore.impact(&ImpactQuery::entity("tax.add"))?;
    /// assert_eq!(impact.tests, ["test_cart.py"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn impact(&self, query: &ImpactQuery) -> Result<Impact, Error> {
        self.with_snapshot(|snapshot| snapshot.impact(query))
    }
}

impl Snapshot {
    /// See [`Codelore::impact`].
    pub fn impact(&self, query: &ImpactQuery) -> Result<Impact, Error> {
        let evidence = self.evidence()?;
        let (repo, depth) = (evidence.repo, or_no_limit(query.depth));
        let (target, changes, impact) = match &query.subject {
            Subject::Entity(text) => {
                let entity = entity::resolve(repo, text, query.kind.as_deref())?;
                entity::refuse_unread(repo, &entity)?;
                let impact = impact::of_entity(repo, evidence.importance, &entity, depth)
                    .map_err(from_index)?;
                (Some(target_id(repo, &entity)), Vec::new(), impact)
            }
            Subject::Diff(since) => {
                let changes = git::changes(repo, since.as_deref()).map_err(from_git)?;
                let (changes, impact) =
                    impact::of_changes(repo, evidence.importance, &changes, depth)
                        .map_err(from_index)?;
                (None, changes, impact)
            }
        };
        describe(repo, target, changes, impact, query.max_files)
    }
}

fn describe(
    repo: &Repo,
    target: Option<String>,
    changes: Vec<impact::ChangedFile>,
    mut impact: impact::Impact<'_>,
    most: usize,
) -> Result<Impact, Error> {
    let mut files_by_depth = vec![0; impact.files.last().map_or(0, |last| last.depth as usize)];
    impact
        .files
        .iter()
        .filter(|file| file.depth > 0)
        .for_each(|file| files_by_depth[file.depth as usize - 1] += 1);
    let targets: Vec<_> =
        impact.files.iter().take_while(|it| it.depth == 0).map(|it| it.file).collect();
    let importers = possible_importers(repo, &targets);
    let mut changes: Vec<Change> =
        changes.into_iter().map(|it| describe_change(repo, it)).collect();
    let summary = ImpactSummary {
        changes: changes.len(),
        unknown_changes: changes.iter().filter(|change| change.unknown.is_some()).count(),
        files_by_depth,
        not_checked_out: not_checked_out(repo).len(),
        tests: impact.tests.len(),
        routes: impact.routes.len(),
        routes_without_clients: impact
            .routes
            .iter()
            .filter(|route| route.clients.is_empty())
            .count(),
        entities: impact.entities.len(),
        frameworks_without_rule: reached::frameworks_without_rule(repo)?,
        possible_callers: impact.possible_calls.len(),
        further_possible_callers: impact.further_possible_calls,
        unresolved_imports: importers.iter().map(|&file| repo.imports(file).unresolved.len()).sum(),
    };
    let mut affected = impact.files.split_off(targets.len());
    for list in [&mut impact.files, &mut affected] {
        cut(list, most);
    }
    cut(&mut changes, most);
    cut(&mut impact.tests, most);
    cut(&mut impact.routes, most);
    cut(&mut impact.entities, most);
    cut(&mut impact.possible_calls, most);
    let possible_callers = impact.possible_calls.iter().map(|&(file, call)| PossibleCaller {
        path: repo.path(file).to_owned(),
        line: call.line,
        name: repo.facts(file).name(call.name).to_owned(),
        from: Place { file, definition: call.from }.id(repo),
        is_test: impact::holds_tests(repo, file),
    });
    Ok(Impact {
        target,
        summary,
        changes,
        files: impact
            .files
            .iter()
            .chain(&affected)
            .map(|file| ReachedFile::new(repo, file))
            .collect(),
        tests: impact.tests.iter().map(|&file| repo.path(file).to_owned()).collect(),
        possible_callers: possible_callers.collect(),
        routes: impact.routes.iter().map(|route| ReachedRoute::new(repo, route)).collect(),
        entities: impact.entities.iter().map(|entity| ReachedEntity::new(repo, entity)).collect(),
    })
}

fn describe_change(repo: &Repo, change: impact::ChangedFile) -> Change {
    let (status, from) = match change.status {
        Status::Added => (ChangeStatus::Added, None),
        Status::Modified => (ChangeStatus::Modified, None),
        Status::Deleted => (ChangeStatus::Deleted, None),
        Status::Renamed { from } => (ChangeStatus::Renamed, Some(from)),
    };
    let is_source = codelore_lang::Language::of(&change.path).is_some();
    let unread = repo.file_at(&change.path).and_then(|file| repo.unread_language(file));
    let unknown = match (change.unseen, unread) {
        (Some(unseen), _) => Some(unseen.to_string()),
        (_, Some(language)) => Some(format!("{language} is not read")),
        _ if change.path.ends_with('/') => Some("a submodule".to_owned()),
        _ => (!is_source).then(|| "not source".to_owned()),
    };
    Change {
        unknown,
        path: change.path,
        status,
        from,
        is_source,
        changed: change.changed,
        removed: change.removed,
    }
}

fn from_git(error: git::Error) -> Error {
    use git::Error::{
        Failed, Missing, NoRepository, Partial, Revision, Shallow, SubmoduleCommit, Untrusted,
    };
    let hint = match &error {
        Missing(_) => "install git, or name an entity instead of --diff".to_owned(),
        NoRepository { .. } => {
            "--diff needs a git repository; elsewhere, name an entity".to_owned()
        }
        Untrusted { top } => format!(
            "if you trust it, run `git config --global --add safe.directory \"{}\"`",
            top.display()
        ),
        Failed { .. } => "mend what `git status` reports there, or name an entity".to_owned(),
        Revision { .. } => "give one branch, tag or commit, such as `main` or `HEAD~3`".to_owned(),
        Shallow { .. } => "run `git fetch --unshallow` there, and fetch the branch if the clone \
                           has only one; with actions/checkout, set `fetch-depth: 0`"
            .to_owned(),
        SubmoduleCommit { commit, .. } => format!("run `git fetch origin {commit}` there"),
        Partial { commit, .. } => format!(
            "run `git diff --stat {commit}` there, which fetches it; codelore itself never fetches"
        ),
    };
    let kind = if matches!(error, Revision { .. }) { ErrorKind::Argument } else { ErrorKind::Io };
    Error::new(kind, error, hint)
}
