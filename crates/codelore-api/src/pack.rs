//! Code inside a budget of tokens.

use codelore_context::domains::Evidence;
use codelore_context::pack::{self, Rung, Shape};
use codelore_index::Repo;
use serde::Serialize;

use crate::error::from_index;
use crate::{Codelore, Error, ErrorKind, Snapshot, entity};

/// The arguments of [`Codelore::pack`].
#[derive(Clone, Debug)]
pub struct PackQuery {
    entities: Vec<String>,
    task: Option<String>,
    diff: Option<Option<String>>,
    budget: usize,
    format: PackFormat,
}

impl PackQuery {
    /// The budget, unless another is given.
    pub const DEFAULT_BUDGET: usize = 8000;

    /// An overview of the repository, in Markdown. A task or entities narrow it.
    pub fn new() -> PackQuery {
        let (budget, format) = (PackQuery::DEFAULT_BUDGET, PackFormat::Markdown);
        PackQuery { entities: Vec::new(), task: None, diff: None, budget, format }
    }

    /// What is to be done or asked: a sentence, or a whole bug report with its stack trace.
    pub fn task(self, task: impl Into<String>) -> PackQuery {
        PackQuery { task: Some(task.into()), ..self }
    }

    /// Adds a file or a definition to show first: a path, `path:line`, a name or a symbol id. The
    /// rest of the budget goes to the task or, with none, to what the entities use and their users.
    pub fn entity(mut self, entity: impl Into<String>) -> PackQuery {
        self.entities.push(entity.into());
        self
    }

    /// Packs a change for review, in place of a task and entities: its patch, the changed definitions,
    /// their users and their tests. See [`ImpactQuery::diff`](crate::ImpactQuery::diff).
    pub fn diff(self, revisions: Option<String>) -> PackQuery {
        PackQuery { diff: Some(revisions), ..self }
    }

    /// The most tokens, of OpenAI's o200k vocabulary, that the text may have.
    pub fn budget(self, budget: usize) -> PackQuery {
        PackQuery { budget, ..self }
    }

    /// The syntax of the text.
    pub fn format(self, format: PackFormat) -> PackQuery {
        PackQuery { format, ..self }
    }
}

impl Default for PackQuery {
    fn default() -> PackQuery {
        PackQuery::new()
    }
}

/// The syntax of a pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PackFormat {
    /// A heading and a fence for each file.
    Markdown,
    /// An element for each file.
    Xml,
}

impl PackFormat {
    pub(crate) fn shape(self, budget: usize) -> Shape {
        match self {
            PackFormat::Markdown => Shape { budget, format: pack::Format::Markdown },
            PackFormat::Xml => Shape { budget, format: pack::Format::Xml },
        }
    }
}

/// Text for a reader with a limited context.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pack {
    /// How many tokens the text has.
    pub tokens: usize,
    /// How many it was allowed.
    pub budget: usize,
    /// The files, and a closing list of what was left out.
    pub text: String,
    /// Every file that the text shows or names, the most relevant first.
    pub files: Vec<PackedFile>,
}

/// A file in a pack.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PackedFile {
    /// From the root.
    pub path: String,
    /// Why it is there.
    pub reason: String,
    /// How much of it the text has.
    pub shown: Shown,
    /// The first and last line, from 1, of each stretch that is shown exactly as it is written.
    /// An outline has none, and nor has a notebook, whose cells are shown without their JSON.
    pub lines: Vec<[u32; 2]>,
}

/// How much of a file a pack has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Shown {
    /// All of it.
    Whole,
    /// Chosen definitions or passages.
    Excerpts,
    /// The signatures of its definitions.
    Outline,
    /// Only its path.
    Name,
}

impl Codelore {
    /// The code that a task or some entities need, or an overview, in a budget that always holds.
    ///
    /// ```
    /// # use codelore_api::{Codelore, PackQuery};
    /// # let folder = tempfile::tempdir()?;
    /// # let write = |name, text| std::fs::write(folder.path().join(name), text);
    /// write("tax.py", "def add_tax(price):\n    return price * 1.2\n")?;
    /// write("mail.py", "def send(letter): ...\n")?;
    /// # let codelore = Codelore::open(folder.path())?.cache_folder(None);
    /// let pack = codelore.pack(&PackQuery::new().task("Taxes are not rounded").budget(500))?;
    /// assert!(pack.tokens <= 500 && pack.text.contains("return price * 1.2"));
    /// assert_eq!((pack.files[0].path.as_str(), &pack.files[0].lines[..]), ("tax.py", &[[1, 2]][..]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn pack(&self, query: &PackQuery) -> Result<Pack, Error> {
        self.with_snapshot(|snapshot| snapshot.pack(query))
    }
}

impl Snapshot {
    /// See [`Codelore::pack`].
    pub fn pack(&self, query: &PackQuery) -> Result<Pack, Error> {
        if query.task.as_ref().is_some_and(|task| task.trim().is_empty()) {
            let hint = "say what is to be done, or give no task for an overview";
            return Err(Error::new(ErrorKind::Argument, "the task is empty", hint));
        }
        let shape = query.format.shape(query.budget);
        if let Some(revisions) = &query.diff {
            return self.with_diff(revisions.as_deref(), u32::MAX, |diff| {
                if diff.changes.is_empty() {
                    let hint = "`--diff REV` also takes the commits since a revision";
                    return Err(Error::new(ErrorKind::Argument, "nothing has changed", hint));
                }
                let repo = diff.evidence.repo;
                self.deliver(
                    repo,
                    pack::diff(repo, diff.past, (diff.changes, diff.impact), shape),
                    shape,
                )
            });
        }
        let repo = self.any_repo()?;
        let entities = query.entities.iter().map(|text| entity::resolve(repo, text, None));
        let entities = entities.collect::<Result<Vec<_>, Error>>()?;
        let packed = match &query.task {
            Some(task) => pack::task(repo, &self.text_index(repo)?, task, &entities, shape),
            None => {
                let Evidence { usage, importance, .. } = self.weigh(repo);
                match entities.is_empty() {
                    true => pack::overview(repo, usage, importance, shape),
                    false => pack::entities(repo, importance, &entities, shape),
                }
            }
        };
        self.deliver(repo, packed, shape)
    }

    /// Warns of what a pack hides, and explains why there is none.
    pub(crate) fn deliver(
        &self,
        repo: &Repo,
        packed: Result<pack::Pack, pack::Error>,
        shape: Shape,
    ) -> Result<Pack, Error> {
        let pack = packed.map_err(|error| match error {
            pack::Error::Index(error) => from_index(error),
            pack::Error::Budget { needed, .. } => {
                let hint = format!("naming one file takes {needed}, and code needs a few hundred");
                Error::new(ErrorKind::Argument, error, hint)
            }
            pack::Error::NoMatch { ref withheld } => {
                self.warn_of_withheld(withheld.iter().map(|&file| repo.path(file)));
                let hint = "use words, names or messages that the code has, or give no task for an overview";
                Error::new(ErrorKind::Argument, error, hint)
            }
            pack::Error::NoText { ref withheld } => {
                self.warn_of_withheld(withheld.iter().map(|&file| repo.path(file)));
                let hint = "binary files, files over 4 MiB and files of secrets are never packed";
                Error::new(ErrorKind::Argument, error, hint)
            }
        })?;
        self.warn_of_withheld(pack.withheld.iter().map(|&file| repo.path(file)));
        let mut masked =
            pack.files.iter().flat_map(|it| it.masked_lines.iter().map(|line| (it.file, line)));
        if let Some((file, line)) = masked.next() {
            self.codelore.warn(&match masked.count() {
                0 => format!("masked a secret at {}:{line}", repo.path(file)),
                more => {
                    format!("masked secrets at {}:{line} and on {more} more lines", repo.path(file))
                }
            });
        }
        let files = pack.files.into_iter().map(|file| PackedFile {
            path: repo.path(file.file).to_owned(),
            reason: file.reason,
            shown: match file.rung {
                Rung::Whole => Shown::Whole,
                Rung::Excerpts => Shown::Excerpts,
                Rung::Outline => Shown::Outline,
                Rung::Name => Shown::Name,
            },
            lines: file.lines,
        });
        Ok(Pack {
            tokens: pack.tokens,
            budget: shape.budget,
            text: pack.text,
            files: files.collect(),
        })
    }
}
