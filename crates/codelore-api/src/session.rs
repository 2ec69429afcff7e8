//! The handle on one repository, and how it gets a fresh snapshot.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use codelore_index::{FileMap, Filters, Indexer, Progress, Repo, Role};
use codelore_lang::{Language, paths};
use codelore_wiki::{Wiki, markdown::listed};

use crate::analyze::{UnreadLanguage, unread_languages};
use crate::error::{self, Error, ErrorKind};
use crate::models::ModelChoice;

/// One repository. It holds only settings, so it is cheap to make and can be shared by threads.
#[derive(Clone)]
pub struct Codelore {
    root: PathBuf,
    include: Option<Vec<String>>,
    exclude: Option<Vec<String>>,
    pub(crate) cache_folder: Option<PathBuf>,
    pub(crate) model: ModelChoice,
    pub(crate) observer: Arc<dyn Fn(Event<'_>) + Send + Sync>,
}

/// What happens while an operation runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A stage of the work has begun or advanced.
    Progress {
        /// What is being done, such as `parsing`.
        stage: &'a str,
        /// How many of the stage's steps are done.
        done: usize,
        /// How many steps it has, or 0 if that is not known.
        total: usize,
    },
    /// Something that the user should know, although the operation goes on.
    Warning(&'a str),
    /// A remark about the run, such as its id, its log and what it spent.
    Note(&'a str),
    /// The next piece of an answer that is being written.
    Text(&'a str),
}

impl Codelore {
    /// The repository whose root is exactly `root`.
    pub fn open(root: impl AsRef<Path>) -> Result<Codelore, Error> {
        let root = root.as_ref();
        let real = dunce::canonicalize(root).and_then(|real| real.read_dir().map(|_| real));
        let failed =
            |cause| error::from_index(codelore_index::Error::Root { path: root.into(), cause });
        Ok(Codelore {
            root: real.map_err(failed)?,
            include: None,
            exclude: None,
            cache_folder: codelore_index::default_cache_folder(),
            model: ModelChoice::default(),
            observer: Arc::new(|_| {}),
        })
    }

    /// The repository around `folder`: the nearest folder, going up, that holds `.lore/` or
    /// `.git`, or else `folder` itself.
    pub fn discover(folder: impl AsRef<Path>) -> Result<Codelore, Error> {
        let start = Codelore::open(folder)?;
        let is_root =
            |folder: &&Path| folder.join(".lore").is_dir() || folder.join(".git").exists();
        Codelore::open(start.root.ancestors().find(is_root).unwrap_or(&start.root))
    }

    /// The root, as an absolute path.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Indexes only files that match one of these `.gitignore` patterns, in place of those that
    /// the last build remembered. No patterns means all files.
    pub fn include(self, patterns: Vec<String>) -> Codelore {
        Codelore { include: Some(patterns), ..self }
    }

    /// Leaves out files that match one of these `.gitignore` patterns, in place of those that the
    /// last build remembered.
    pub fn exclude(self, patterns: Vec<String>) -> Codelore {
        Codelore { exclude: Some(patterns), ..self }
    }

    /// Keeps the index in this folder, or nowhere. The default is `CODELORE_CACHE_DIR`, or else a
    /// folder in the user's cache.
    pub fn cache_folder(self, folder: Option<PathBuf>) -> Codelore {
        Codelore { cache_folder: folder, ..self }
    }

    /// Calls `observer` with progress and warnings, from any thread.
    pub fn observe(self, observer: impl Fn(Event<'_>) + Send + Sync + 'static) -> Codelore {
        Codelore { observer: Arc::new(observer), ..self }
    }

    pub(crate) fn wiki(&self) -> Wiki {
        Wiki::at(&self.root)
    }

    pub(crate) fn filters(&self) -> Result<Filters, Error> {
        let remembered = self.wiki().filters().map_err(error::from_wiki)?;
        Ok(Filters {
            include: self.include.clone().unwrap_or(remembered.include),
            exclude: self.exclude.clone().unwrap_or(remembered.exclude),
        })
    }

    pub(crate) fn begin(&self, stage: &str) {
        (self.observer)(Event::Progress { stage, done: 0, total: 0 });
    }

    pub(crate) fn warn(&self, warning: &str) {
        (self.observer)(Event::Warning(warning));
    }

    /// The files and their edges, of which there is at least one source file.
    pub(crate) fn map(&self) -> Result<FileMap, Error> {
        let map = self.index(|indexer| indexer.map())?;
        self.check_graph(&map).map(|()| map)
    }

    /// The same, with definitions and the symbol graph.
    pub(crate) fn repo(&self) -> Result<Repo, Error> {
        let repo = self.index(|indexer| indexer.repo())?;
        self.check_graph(&repo).map(|()| repo)
    }

    /// The same, for an operation that can do without source files.
    pub(crate) fn any_repo(&self) -> Result<Repo, Error> {
        let repo = self.index(|indexer| indexer.repo())?;
        match self.check(&repo) {
            Err(error) if repo.files().next().is_none() && !self.root.join(".lore").is_dir() => {
                Err(error)
            }
            _ => Ok(repo),
        }
    }

    /// Starts `work` again if a file changes under it. The next index keeps that file's text, so
    /// it takes a different file each time to use up the tries.
    pub(crate) fn steadily<T>(&self, work: impl Fn() -> Result<T, Error>) -> Result<T, Error> {
        const TRIES: usize = 20;
        Error::retry_if_changed(TRIES, work)
    }

    fn index<T>(
        &self,
        load: impl FnOnce(&Indexer<'_>) -> Result<T, codelore_index::Error>,
    ) -> Result<T, Error> {
        let on_progress = &|progress| match progress {
            Progress::Listing => self.begin("listing files"),
            Progress::Parsing { done, total } => {
                (self.observer)(Event::Progress { stage: "parsing", done, total })
            }
            Progress::Linking => self.begin("resolving names"),
        };
        let (filters, cache_folder) = (&self.filters()?, self.cache_folder.as_deref());
        load(&Indexer { root: &self.root, filters, cache_folder, on_progress })
            .map_err(error::from_index)
    }

    /// For an answer from the graph, which misleads if much of the code is not in it.
    fn check_graph(&self, map: &FileMap) -> Result<(), Error> {
        /// A few scripts beside a small program hide nothing.
        const FEW: usize = 5;
        self.check(map)?;
        let languages = unread_languages(map);
        let unread: usize = languages.iter().map(|language| language.files).sum();
        let all = unread + map.source_count();
        if 2 * unread > all || 5 * unread >= all && unread > FEW {
            self.warn(&format!(
                "this leaves out {unread} of {all} code files, in languages that are not read: {}",
                some_languages(&languages)
            ));
        }
        Ok(())
    }

    fn check(&self, map: &FileMap) -> Result<(), Error> {
        if let Some(trouble) = map.cache_trouble() {
            self.warn(&format!(
                "{trouble}; set CODELORE_CACHE_DIR to a writable folder to make later runs quick"
            ));
        }
        if map.source_count() == 0 {
            return Err(self.no_source(map));
        }
        let unread = map.skipped().iter().filter(|it| Language::of(&it.path).is_some());
        let broken = map.sources().filter(|(_, source)| source.problem.is_some()).map(|it| it.0);
        let broken = broken.chain(map.manifest_problems().iter().map(|problem| problem.0));
        let paths = broken.map(|file| map.path(file)).chain(unread.map(|it| it.path.as_str()));
        // Fixtures are often broken on purpose. `analyze` lists those too.
        let mut paths = paths.filter(|path| Role::of_path(path) != Role::Test);
        if let Some(first) = paths.next() {
            let others = match paths.count() {
                0 => String::new(),
                count => format!(" and {count} more"),
            };
            self.warn(&format!(
                "could not fully read {first}{others}; `codelore analyze` says why"
            ));
        }
        Ok(())
    }

    /// Says what the tree holds instead of source files.
    fn no_source(&self, map: &FileMap) -> Error {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for (_, file) in map.files() {
            let name = paths::file_name(&file.path);
            *counts.entry(&name[name.rfind('.').unwrap_or(0)..]).or_default() += 1;
        }
        let mut kinds: Vec<(&str, usize)> = counts.into_iter().collect();
        kinds.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let mut seen: Vec<String> =
            kinds.iter().take(5).map(|(kind, count)| format!("{count} {kind}")).collect();
        seen.extend(
            map.skipped().iter().take(3).map(|it| format!("{} (skipped: {})", it.path, it.reason)),
        );
        let root = self.root.display();
        let is_empty = self
            .root
            .read_dir()
            .is_ok_and(|mut entries| entries.all(|it| it.is_ok_and(|it| it.file_name() == ".git")));
        let unread = unread_languages(map);
        let message = match seen.is_empty() {
            _ if !unread.is_empty() => {
                format!(
                    "no code in {root} is in a language that is read: {}",
                    some_languages(&unread)
                )
            }
            _ if is_empty => format!("{root} is empty"),
            true => format!("every file in {root} is ignored or filtered out"),
            false => format!("no source files in {root}, only {}", listed(&seen)),
        };
        let languages: Vec<String> = Language::all().map(|it| it.title().to_owned()).collect();
        let filters = self.filters().unwrap_or_default();
        let hint = match filters == Filters::default() {
            true if !unread.is_empty() => {
                "`analyze`, `build`, `search` and `pack` work on any code"
            }
            true => "point -C at a repository's root, and check its .gitignore and .loreignore",
            false => {
                "check --include and --exclude, which `build` remembers (an empty pattern clears them)"
            }
        };
        Error::new(
            ErrorKind::NoSource,
            message,
            format!("{hint}; codelore reads {}", listed(&languages)),
        )
    }
}

/// Such as `C (262), Shell (9) and 2 more`.
fn some_languages(languages: &[UnreadLanguage]) -> String {
    const MOST: usize = 3;
    let shown =
        languages.iter().take(MOST).map(|unread| format!("{} ({})", unread.language, unread.files));
    let more = (languages.len() > MOST).then(|| format!("{} more", languages.len() - MOST));
    listed(&shown.chain(more).collect::<Vec<_>>())
}
