//! How the program is run, tested, linted and built.

use codelore_frameworks::{self as frameworks, Topic};
use codelore_text::secrets::mask;
use serde::Serialize;

use super::{Namer, Searchable, select};
use crate::{ApplicationQuery, Codelore, Error, Gaps, Snapshot};

/// The tasks that match a query.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Tasks {
    /// By kind, and in each kind those nearest to the root first.
    pub tasks: Vec<Task>,
    /// The words that they were chosen by.
    pub filter: Option<String>,
    /// How many there are without the filter.
    pub total: usize,
    /// What could hide more.
    pub gaps: Gaps,
}

/// Something that can be run.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Task {
    /// As its file calls it.
    pub name: String,
    /// What it is for.
    pub kind: TaskKind,
    /// What to type in `folder`. A job that only its queue starts has none.
    pub command: Option<String>,
    /// From the root, for which it is empty.
    pub folder: String,
    /// What that runs in turn: a script's text, or a job's schedule.
    pub detail: Option<String>,
    /// The id of the function of a subcommand or a job.
    pub handler: Option<String>,
    /// The file that declares it.
    pub path: String,
    /// From 1.
    pub line: u32,
}

/// What a task is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TaskKind {
    /// It starts the application.
    Run,
    /// It runs tests.
    Test,
    /// It checks or formats the code.
    Lint,
    /// It builds or packages it.
    Build,
    /// It is one of the project's programs, or a subcommand of one.
    Program,
    /// A queue or a schedule starts it.
    Job,
    /// It is for something else.
    Other,
}

impl Codelore {
    /// How to run, test, lint and build the project, with its programs and its background jobs.
    pub fn tasks(&self, query: &ApplicationQuery) -> Result<Tasks, Error> {
        self.with_snapshot(|snapshot| snapshot.tasks(query))
    }
}

impl Snapshot {
    /// See [`Codelore::tasks`].
    pub fn tasks(&self, query: &ApplicationQuery) -> Result<Tasks, Error> {
        let namer = Namer::of(self)?;
        let mut all: Vec<&frameworks::Task> = namer.application.tasks.iter().collect();
        all.sort_by_cached_key(|task| {
            let path = namer.map.path(task.place.file);
            (task.kind, path.starts_with('.'), path.matches('/').count(), task.place)
        });
        Ok(Tasks {
            tasks: select(all.iter().map(|task| namer.task(task)).collect(), &query.words()),
            filter: query.filter(),
            total: all.len(),
            gaps: namer.gaps(Topic::Tasks),
        })
    }
}

impl Namer<'_> {
    fn task(self, task: &frameworks::Task) -> Task {
        let masked = |text: &str| mask(text).into_owned();
        Task {
            name: task.name.clone(),
            kind: match task.kind {
                frameworks::TaskKind::Run => TaskKind::Run,
                frameworks::TaskKind::Test => TaskKind::Test,
                frameworks::TaskKind::Lint => TaskKind::Lint,
                frameworks::TaskKind::Build => TaskKind::Build,
                frameworks::TaskKind::Program => TaskKind::Program,
                frameworks::TaskKind::Job => TaskKind::Job,
                frameworks::TaskKind::Other => TaskKind::Other,
            },
            command: task.command.as_deref().map(masked),
            folder: task.folder.clone(),
            detail: task.detail.as_deref().map(masked),
            handler: task.handler.and_then(|handler| self.id(handler)),
            path: self.path(task.place.file),
            line: task.place.line,
        }
    }
}

impl Searchable for Task {
    fn names(&self) -> Vec<&str> {
        vec![&self.name, self.kind.heading()]
    }

    fn other_texts(&self) -> Vec<&str> {
        let optional = [&self.command, &self.detail, &self.handler].into_iter().flatten();
        optional.chain([&self.folder, &self.path]).map(String::as_str).collect()
    }
}
