//! Writing the wiki with no model of ours: an agent fetches work, and submits line operations.

use codelore_context::domains::Evidence;
use codelore_spec::generate::agent as spec;
use codelore_wiki::compile::work::{self, Refusal, Task};
use codelore_wiki::compile::{Options, Progress, Report};
use codelore_wiki::operations::Operation;
use serde::{Deserialize, Serialize};

use crate::deletion::deleted_lines;
use crate::domains::has_code;
use crate::error::from_wiki;
use crate::spec::from_spec;
use crate::{Codelore, DeletedLine, Error, ErrorKind, PageState, Snapshot};

/// What the wiki is waiting for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct WorkList {
    /// In the order in which it is best done.
    pub work: Vec<PendingWork>,
}

/// An entry of the work list.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PendingWork {
    /// For [`Codelore::fetch_work`].
    pub id: String,
    /// A few words on it.
    pub about: String,
}

/// A piece of work, with all that is needed to do it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Work {
    /// For [`Codelore::submit_work`]. It holds only while the material stays as it is.
    pub id: String,
    /// What to write, and in which operations.
    pub instructions: String,
    /// The numbered lines, and the code or the document to write from.
    pub material: String,
}

/// A change to the lines of a page. The instructions of a [`Work`] say which fields it needs.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LineOperation {
    /// Such as `add`, `replace` or `insert-after`.
    pub op: String,
    /// The line, such as `¶3`, or the first of a range.
    pub line: String,
    /// The last line of a range.
    pub end: String,
    /// For `add`: `purpose`, `concepts`, `flow` or `rules`.
    pub section: String,
    /// Of the article to create.
    pub title: String,
    /// One sentence on the article to create.
    pub description: String,
    /// The new text.
    pub content: String,
    /// The definitions or documents that bear it out.
    pub sources: Vec<String>,
    /// For a line from a document: `extracted`, `inferred` or `ambiguous`.
    pub confidence: String,
    /// For a spec: those of a requirement, or of the project's profile.
    pub fields: serde_json::Map<String, serde_json::Value>,
}

/// What a piece of work came to.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Submitted {
    /// The paths of the pages that were written.
    pub pages: Vec<String>,
    /// The paths of those that had no line left, and are gone.
    pub removed: Vec<String>,
    /// The lines of a model's that were taken out.
    pub deleted: Vec<DeletedLine>,
    /// The id of the next part, if the work was a part of a long document.
    pub sequel: Option<String>,
}

impl Codelore {
    /// What [`Codelore::build`] and [`Codelore::compile`] would do now, in pieces.
    pub fn pending_work(&self) -> Result<WorkList, Error> {
        self.with_snapshot(Snapshot::pending_work)
    }

    /// A pending piece of work, `edit:PAGE` to change any page, `new` to start one, or `spec` for the next piece of the specs. Fetching
    /// writes nothing and reserves nothing.
    pub fn fetch_work(&self, id: &str) -> Result<Work, Error> {
        self.with_snapshot(|snapshot| snapshot.fetch_work(id))
    }

    /// Checks the operations as [`Codelore::compile`] checks a model's, and writes all or none.
    pub fn submit_work(&self, id: &str, operations: &[LineOperation]) -> Result<Submitted, Error> {
        self.with_snapshot(|snapshot| snapshot.submit_work(id, operations))
    }
}

impl Snapshot {
    /// See [`Codelore::pending_work`].
    pub fn pending_work(&self) -> Result<WorkList, Error> {
        let tasks = self
            .with_any_code(|code| work::pending(&self.codelore.wiki(), code).map_err(from_wiki))?;
        let work =
            tasks.into_iter().map(|(task, about)| PendingWork { id: task.to_string(), about });
        let has_specs =
            self.codelore.wiki().is_taken(codelore_spec::RECORD) && has_code(self.any_repo()?);
        let spec = has_specs.then(|| self.with_project(|it| spec::pending(it).map_err(from_spec)));
        let spec =
            spec.transpose()?.flatten().map(|about| PendingWork { id: spec::ID.to_owned(), about });
        Ok(WorkList { work: work.chain(spec).collect() })
    }

    /// See [`Codelore::fetch_work`].
    pub fn fetch_work(&self, id: &str) -> Result<Work, Error> {
        let work::Assignment { id, instructions, material } = match spec_seal(id) {
            Some(_) => self.with_project(|it| spec::hand_out(it).map_err(from_spec))?,
            None => self.with_any_code(|code| {
                work::hand_out(&self.codelore.wiki(), code, &parse(id)?.0).map_err(refused)
            })?,
        };
        Ok(Work { id, instructions, material })
    }

    /// See [`Codelore::submit_work`], and afterwards [`Snapshot::reread_wiki`].
    pub fn submit_work(&self, id: &str, operations: &[LineOperation]) -> Result<Submitted, Error> {
        if let Some(seal) = spec_seal(id) {
            return self.submit_spec(seal, operations);
        }
        let (task, seal) = parse(id)?;
        let (wiki, mut pages, mut deleted) = (self.codelore.wiki(), Vec::new(), Vec::new());
        let observer = &|progress: Progress<'_>| {
            if let Progress::Warning(warning) = progress {
                self.codelore.warn(warning)
            }
        };
        if task == Task::Build && !operations.is_empty() {
            let hint = "submit it with none";
            return Err(Error::new(ErrorKind::Argument, "`build` takes no operations", hint));
        } else if task == Task::Build && has_code(self.any_repo()?) {
            drop(work::lock_soon(&wiki).map_err(refused)?);
            let build = self.build(Default::default())?;
            deleted = build.deleted;
            let built = build.pages.into_iter();
            pages.extend(built.filter(|it| it.state != PageState::Unchanged).map(|it| it.path));
        } else if task != Task::Build && seal.is_empty() {
            return Err(not_fetched(id));
        }
        let (report, sequel): (Report, _) = self.with_any_code(|code| {
            let options =
                Options { force: false, writes_prose: true, reviews: true, code, observer };
            let operations = operations.iter().cloned().map(LineOperation::unchecked).collect();
            match task {
                Task::Build => work::mend(&wiki, options).map(|report| (report, None)),
                _ => work::take_back(&wiki, options, (&task, seal), operations),
            }
            .map_err(refused)
        })?;
        report
            .skipped
            .iter()
            .for_each(|(it, reason)| self.codelore.warn(&format!("{}: {reason}", it.name)));
        pages.extend(report.articles.into_iter().map(|(path, _)| path));
        pages.sort();
        pages.dedup();
        let (pages, removed) = pages.into_iter().partition(|path| wiki.is_taken(path));
        deleted.extend(deleted_lines(report.deleted));
        Ok(Submitted { pages, removed, deleted, sequel: sequel.map(|task| task.to_string()) })
    }

    fn submit_spec(&self, seal: &str, operations: &[LineOperation]) -> Result<Submitted, Error> {
        if seal.is_empty() {
            return Err(not_fetched(spec::ID));
        }
        let submission = |it: &LineOperation| spec::Submission {
            fields: it.fields.clone(),
            operation: it.clone().unchecked(),
        };
        let submitted = operations.iter().map(submission).collect();
        let report =
            self.with_project(|it| spec::take_back(it, seal, submitted).map_err(from_spec))?;
        let wiki = self.codelore.wiki();
        let (pages, removed) = report.specs.into_keys().partition(|path| wiki.is_taken(path));
        Ok(Submitted { pages, removed, deleted: deleted_lines(report.deleted), sequel: None })
    }

    fn with_any_code<T>(
        &self,
        work: impl FnOnce(Option<Evidence<'_>>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        match self.any_repo()? {
            repo if !has_code(repo) => work(None),
            repo => work(Some(self.weigh(repo))),
        }
    }
}

impl LineOperation {
    fn unchecked(self) -> Operation {
        let LineOperation {
            op,
            line,
            end,
            section,
            title,
            description,
            content,
            sources,
            confidence,
            fields: _,
        } = self;
        Operation {
            op,
            line,
            end,
            section,
            title,
            description,
            content,
            sources,
            confidence,
            ..Operation::default()
        }
    }
}

/// The seal in an id of work on the specs, which is empty if it has none.
fn spec_seal(id: &str) -> Option<&str> {
    let (name, seal) = id.trim().split_once('@').unwrap_or((id.trim(), ""));
    (name == spec::ID).then_some(seal)
}

fn not_fetched(id: &str) -> Error {
    let hint = "fetch the work, and give the id that comes with it, which ends in @ and a sum";
    Error::new(ErrorKind::Argument, format!("{id} was not fetched"), hint)
}

fn parse(id: &str) -> Result<(Task, &str), Error> {
    let hint = "take an id from the work list, or give edit:PAGE, new or spec";
    Task::parse(id).ok_or(Error::new(ErrorKind::Argument, format!("{id:?} is no id of work"), hint))
}

pub(crate) fn refused(refusal: Refusal) -> Error {
    let (kind, hint) = match refusal {
        Refusal::Wiki(error) => return from_wiki(error),
        Refusal::NoSuchWork(_) => (ErrorKind::Argument, "list the work again"),
        Refusal::Outdated => (ErrorKind::Changed, "nothing was written: fetch the work again"),
        Refusal::Busy => (ErrorKind::Changed, "nothing was written: submit the same again later"),
        Refusal::Rejected(_) => (
            ErrorKind::Argument,
            "nothing was written: mend or drop that, and submit all the operations again",
        ),
    };
    Error::new(kind, refusal, hint)
}
