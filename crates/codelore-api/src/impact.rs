//! What a change can affect.

mod changes;
mod reached;

use codelore_context::Place;
use codelore_context::impact;
use codelore_index::{Repo, Role};
use codelore_lang::FileId;
use serde::Serialize;

pub(crate) use self::changes::Diff;
pub use self::changes::{Change, ChangeKind, ChangeStatus};
pub use self::reached::{ReachedEntity, ReachedRoute, Touch};
use crate::analyze::{not_checked_out, possible_importers};
use crate::cover::{or_no_limit, target_id};
use crate::error::from_index;
use crate::{Codelore, Error, ReachedFile, Snapshot, entity};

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
    /// `HEAD` branched off from it too. `A..B` and `A...B` are as for `git diff`.
    pub fn diff(revisions: Option<String>) -> ImpactQuery {
        ImpactQuery::of(Subject::Diff(revisions))
    }

    fn of(subject: Subject) -> ImpactQuery {
        ImpactQuery { subject, kind: None, depth: 0, max_files: 0 }
    }

    /// Settles which namesake is meant by its kind, such as `class`.
    pub fn kind(self, kind: Option<String>) -> ImpactQuery {
        ImpactQuery { kind, ..self }
    }

    /// How many uses to follow. The default, 0, is no limit. The tests are the same at any depth.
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
    /// What uses a changed definition directly, in the file of that.
    pub local_callers: Vec<CodePlace>,
    /// The changed files whose effect is not known. All tests of their packages are in `tests`.
    pub unknown: Vec<UnknownEffect>,
    /// The safe list: every test file that may run the change, the likeliest first.
    pub tests: Vec<String>,
    /// The first few of those, for a quick run.
    pub likely_tests: Vec<String>,
    /// Commands for a POSIX shell at the root, which run all of the safe list, however `tests` is cut.
    pub test_commands: Vec<String>,
    /// The changed functions that no test is known to come to.
    pub untested: Vec<CodePlace>,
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
    /// How many affected files are no test files.
    pub other_files: usize,
    /// How many of those are affected directly.
    pub other_files_direct: usize,
    /// How many definitions use a changed one directly, in its own file.
    pub local_callers: usize,
    /// How many test files the safe list has.
    pub tests: usize,
    /// How many of them are there only since some effect is not known.
    pub widened_tests: usize,
    /// How many of them no command runs, since their runner is not known.
    pub tests_without_command: usize,
    /// How many test files the repository has.
    pub all_tests: usize,
    /// How many files of tests are in languages that are not read.
    pub unread_tests: usize,
    /// How many changed functions no test is known to come to.
    pub untested: usize,
    /// Whether `--include` or `--exclude` leaves out files.
    pub has_filters: bool,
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
    /// How many of those no call is known to request.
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

/// A line in a definition.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CodePlace {
    /// The id of the definition, or the path for a file's top level.
    pub symbol: String,
    /// From the root.
    pub path: String,
    /// From 1.
    pub line: u32,
}

/// A changed file that cannot be followed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct UnknownEffect {
    /// From the root.
    pub path: String,
    /// Such as `not source` or `C is not read`.
    pub reason: String,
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
        let depth = or_no_limit(query.depth);
        match &query.subject {
            Subject::Entity(text) => {
                let evidence = self.evidence()?;
                let repo = evidence.repo;
                let entity = entity::resolve(repo, text, query.kind.as_deref())?;
                entity::refuse_unread(repo, &entity)?;
                let impact = impact::of_entity(repo, evidence.importance, &entity, depth)
                    .map_err(from_index)?;
                describe(repo, Some(target_id(repo, &entity)), &[], &impact, query.max_files)
            }
            Subject::Diff(revisions) => self.with_diff(revisions.as_deref(), depth, |diff| {
                describe(diff.evidence.repo, None, diff.changes, diff.impact, query.max_files)
            }),
        }
    }
}

/// Each list has at most `most` entries, or all for 0.
pub(crate) fn describe(
    repo: &Repo,
    target: Option<String>,
    changes: &[impact::ChangedFile],
    impact: &impact::Impact<'_>,
    most: usize,
) -> Result<Impact, Error> {
    let (most, tests) = (if most == 0 { usize::MAX } else { most }, &impact.tests);
    let (changed, affected) =
        impact.files.split_at(impact.files.partition_point(|it| it.depth == 0));
    let is_code =
        |file: &&codelore_context::cover::Covered| !file.symbols.is_empty() || target.is_some();
    let reached: Vec<FileId> = impact.files.iter().filter(is_code).map(|it| it.file).collect();
    let commands = repo.test_commands(&tests.safe, &reached);
    let summary = ImpactSummary {
        changes: changes.len(),
        tests_without_command: commands.left_out.len(),
        ..summary(repo, impact)?
    };
    let mut changes: Vec<Change> = changes.iter().map(Change::new).collect();
    changes.sort_by_key(|change| change.kind);
    changes
        .truncate(most.max(changes.partition_point(|change| change.kind == ChangeKind::Migration)));
    let describe = |file| ReachedFile::new(repo, file);
    let mut affected: Vec<_> = affected.iter().collect();
    // Tests have a list of their own, so they are the first to go from this one.
    if affected.len() > most {
        affected.sort_by_cached_key(|it| is_test_file(repo, it.file));
        affected.truncate(most);
        affected.sort_by_key(|it| it.depth);
    }
    let paths = |files: &[FileId]| {
        files.iter().take(most).map(|&file| repo.path(file).to_owned()).collect()
    };
    let place = |(place, line): (Place, u32)| CodePlace {
        symbol: place.id(repo),
        path: repo.path(place.file).to_owned(),
        line,
    };
    let untested = tests.untested.iter().map(|&it| (Place::from(it), repo.definition(it).lines[0]));
    let unknown = impact
        .unknown
        .iter()
        .take(most)
        .map(|(path, why)| UnknownEffect { path: path.clone(), reason: why.to_string() });
    let possible_callers =
        impact.possible_calls.iter().take(most).map(|&(file, call)| PossibleCaller {
            path: repo.path(file).to_owned(),
            line: call.line,
            name: repo.facts(file).name(call.name).to_owned(),
            from: Place { file, definition: call.from }.id(repo),
            is_test: impact::holds_tests(repo, file),
        });
    Ok(Impact {
        summary,
        changes,
        files: changed.iter().take(most).chain(affected).map(describe).collect(),
        local_callers: impact.local_users.iter().copied().take(most).map(place).collect(),
        unknown: unknown.collect(),
        tests: paths(&tests.safe),
        likely_tests: paths(&tests.safe[..tests.likely]),
        test_commands: commands.commands,
        untested: untested.take(most).map(place).collect(),
        possible_callers: possible_callers.collect(),
        routes: impact.routes.iter().take(most).map(|it| ReachedRoute::new(repo, it)).collect(),
        entities: impact
            .entities
            .iter()
            .take(most)
            .map(|it| ReachedEntity::new(repo, it))
            .collect(),
        target,
    })
}

/// Whether a file is nothing but tests. One of Rust's can be code too.
pub(crate) fn is_test_file(repo: &Repo, file: FileId) -> bool {
    repo.role(file) == Some(Role::Test) && impact::holds_tests(repo, file)
}

fn summary(repo: &Repo, impact: &impact::Impact<'_>) -> Result<ImpactSummary, Error> {
    let (changed, affected) =
        impact.files.split_at(impact.files.partition_point(|it| it.depth == 0));
    let mut files_by_depth = vec![0; affected.last().map_or(0, |last| last.depth as usize)];
    affected.iter().for_each(|file| files_by_depth[file.depth as usize - 1] += 1);
    let others: Vec<u32> =
        affected.iter().filter(|it| !is_test_file(repo, it.file)).map(|it| it.depth).collect();
    let importers = possible_importers(repo, &changed.iter().map(|it| it.file).collect::<Vec<_>>());
    let unread =
        repo.unread_languages().into_iter().filter(|it| it.name != "Shell").flat_map(|it| it.files);
    Ok(ImpactSummary {
        changes: 0,
        unknown_changes: impact.unknown.len(),
        files_by_depth,
        other_files: others.len(),
        other_files_direct: others.iter().filter(|&&depth| depth == 1).count(),
        local_callers: impact.local_users.len(),
        tests: impact.tests.safe.len(),
        widened_tests: impact.tests.widened,
        tests_without_command: 0,
        all_tests: impact.tests.total,
        unread_tests: unread.filter(|&file| Role::of_path(repo.path(file)) == Role::Test).count(),
        untested: impact.tests.untested.len(),
        has_filters: *repo.filters() != Default::default(),
        not_checked_out: not_checked_out(repo).len(),
        routes: impact.routes.len(),
        routes_without_clients: impact.routes.iter().filter(|it| it.clients.is_empty()).count(),
        entities: impact.entities.len(),
        frameworks_without_rule: reached::frameworks_without_rule(repo)?,
        possible_callers: impact.possible_calls.len(),
        further_possible_callers: impact.further_possible_calls,
        unresolved_imports: importers.iter().map(|&file| repo.imports(file).unresolved.len()).sum(),
    })
}
