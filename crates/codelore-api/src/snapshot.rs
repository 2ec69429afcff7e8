//! The repository at one moment, on which every operation runs, and how a server keeps it.

use std::io::Write;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use codelore_context::domains::Evidence;
use codelore_context::{Usage, importance};
use codelore_index::{FileMap, Indexer, MapOrRepo, NamedApplication, Progress, Repo, TreeVersion};

use crate::domains::has_code;
use crate::error::from_index;
use crate::{Catalog, Codelore, Error, Event, Page, SourceFile};

/// A repository at one moment. However many operations run on it, the index is loaded once.
///
/// It does not hold the files' text. An operation that needs a source file which has changed since
/// fails with [`ErrorKind::Changed`](crate::ErrorKind::Changed), and needs a new snapshot.
#[derive(Clone)]
pub struct Snapshot {
    pub(crate) codelore: Codelore,
    code: Arc<Code>,
    catalog: Arc<Lazy<Catalog>>,
}

type Lazy<T> = OnceLock<Result<T, Error>>;

/// The index, and what depends on nothing else. Each part is made when it is first needed.
#[derive(Default)]
struct Code {
    /// Only for an operation on the file graph alone, which is quicker without the definitions.
    file_map: Lazy<FileMap>,
    /// That of `file_map`, if the cache had it.
    cached_application: OnceLock<Option<NamedApplication>>,
    repo: Lazy<Arc<Repo>>,
    usage: OnceLock<Arc<Usage>>,
    importance: OnceLock<Arc<[f64]>>,
}

/// The last snapshot, without the settings and the observer of the call that made it.
#[derive(Default)]
pub(crate) struct Keeper(Mutex<Option<Kept>>);

struct Kept {
    version: TreeVersion,
    code: Arc<Code>,
    catalog: Arc<Lazy<Catalog>>,
}

impl Codelore {
    /// Reads the code and the wiki, and compares them.
    ///
    /// ```
    /// # use codelore_api::{Codelore, FindQuery};
    /// # let folder = tempfile::tempdir()?;
    /// # std::fs::write(folder.path().join("tax.py"), "def add_tax(price): ...")?;
    /// # let codelore = Codelore::open(folder.path())?.cache_folder(None);
    /// codelore.build(false)?;
    /// let snapshot = codelore.snapshot()?;
    /// assert_eq!(snapshot.page("overview")?.summary.stale_lines, 0);
    /// assert_eq!(snapshot.file("tax.py")?.definitions[0].id, "tax.py#add_tax");
    /// assert_eq!(snapshot.find(&FindQuery::new("add_tax"))?.total, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn snapshot(&self) -> Result<Snapshot, Error> {
        self.with_snapshot(|snapshot| snapshot.catalog().map(|_| snapshot.clone()))
    }

    /// Keeps the snapshot between calls, for this handle and its clones. Each call then walks the
    /// tree, and loads the index only if something has changed.
    ///
    /// Calls wait for each other's loading, which uses rayon's threads, so make none from those.
    pub fn keep_snapshot(mut self) -> Codelore {
        self.keeper.get_or_insert_default();
        self
    }

    /// Runs `work` on a snapshot that loads only what is asked of it, and again on a new one if a
    /// file changes under it. As loading uses rayon's threads, they may share only what is loaded.
    #[doc(hidden)]
    pub fn with_snapshot<T>(
        &self,
        work: impl Fn(&Snapshot) -> Result<T, Error>,
    ) -> Result<T, Error> {
        // The next index keeps the text of the file that changed, so it takes a different file
        // each time to use up the tries.
        const TRIES: usize = 20;
        let attempt = || work(&self.lazy_snapshot()?);
        let settled = (1..TRIES).find_map(|_| Error::unless_outdated(attempt()).ok());
        settled.unwrap_or_else(attempt)
    }

    /// For work that must not be done twice, such as a model's run.
    pub(crate) fn with_evidence<T>(
        &self,
        work: impl FnOnce(Evidence<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        work(self.lazy_snapshot()?.evidence()?)
    }

    pub(crate) fn lazy_snapshot(&self) -> Result<Snapshot, Error> {
        let mut snapshot =
            Snapshot { codelore: self.clone(), code: Arc::default(), catalog: Arc::default() };
        let Some(Keeper(kept)) = self.keeper.as_deref() else { return Ok(snapshot) };
        // Calls wait for each other here, so that one change is read only once.
        let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
        let version = TreeVersion::of(self.root(), &self.filters()?).map_err(from_index)?;
        if let Some(last) = kept.take().filter(|last| version.has_index_of(&last.version)) {
            snapshot.code = last.code;
            if version.has_output_of(&last.version) && !matches!(last.catalog.get(), Some(Err(_))) {
                snapshot.catalog = last.catalog;
            }
        } else if !version.lists(snapshot.loaded_repo()?) {
            return Ok(snapshot);
        }
        let (code, catalog) = (Arc::clone(&snapshot.code), Arc::clone(&snapshot.catalog));
        *kept = Some(Kept { version, code, catalog });
        Ok(snapshot)
    }

    fn load<T>(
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
        count_load();
        let (filters, cache_folder) = (&self.filters()?, self.cache_folder.as_deref());
        load(&Indexer { root: self.root(), filters, cache_folder, on_progress }).map_err(from_index)
    }
}

/// In a debug build, adds a byte to the file that `CODELORE_LOAD_COUNT` names, for tests.
fn count_load() {
    let path = cfg!(debug_assertions).then(|| std::env::var_os("CODELORE_LOAD_COUNT")).flatten();
    if let Some(Ok(mut file)) = path.map(|path| std::fs::File::options().append(true).open(path)) {
        let _ = file.write_all(b".");
    }
}

impl Snapshot {
    /// The pages, the files and the map, for browsing.
    pub fn catalog(&self) -> Result<&Catalog, Error> {
        self.any_repo()?;
        let repo = self.loaded_repo()?;
        let catalog = self.catalog.get_or_init(|| {
            let (usage, importance) = (self.usage(repo), self.importance(repo));
            Catalog::read(Arc::clone(repo), Arc::clone(usage), Arc::clone(importance))
        });
        let catalog = catalog.as_ref().map_err(Error::clone)?;
        catalog.warning.iter().for_each(|warning| self.codelore.warn(warning));
        Ok(catalog)
    }

    /// Short for [`Catalog::page`].
    pub fn page(&self, name: &str) -> Result<&Page, Error> {
        self.catalog()?.page(name)
    }

    /// Short for [`Catalog::file`].
    pub fn file(&self, path: &str) -> Result<SourceFile, Error> {
        self.catalog()?.file(path)
    }

    /// The root, as an absolute path.
    pub fn root(&self) -> &Path {
        self.codelore.root()
    }

    /// The same snapshot with another observer: see [`Codelore::observe`].
    pub fn observe(self, observer: impl Fn(Event<'_>) + Send + Sync + 'static) -> Snapshot {
        Snapshot { codelore: self.codelore.observe(observer), ..self }
    }

    /// The same code, with the wiki as it is after a write.
    pub fn reread_wiki(&self) -> Snapshot {
        Snapshot { catalog: Arc::default(), ..self.clone() }
    }

    /// The files and their edges, of which there is at least one source file.
    pub(crate) fn file_map(&self) -> Result<&FileMap, Error> {
        if self.code.repo.get().is_some() {
            return self.repo().map(|repo| &**repo);
        }
        let map = self.code.file_map.get_or_init(|| self.codelore.load(|indexer| indexer.map()));
        let map = map.as_ref().map_err(Error::clone)?;
        self.codelore.check_graph(map).map(|()| map)
    }

    /// The same, with definitions and the symbol graph.
    pub(crate) fn repo(&self) -> Result<&Repo, Error> {
        let repo = self.loaded_repo()?;
        self.codelore.check_graph(repo)?;
        Ok(repo)
    }

    /// The same, for an operation that can do without source files.
    pub(crate) fn any_repo(&self) -> Result<&Repo, Error> {
        let repo = self.loaded_repo()?;
        self.check_any(repo).map(|()| &**repo)
    }

    /// The application with the files that it is of. No facts are loaded if the cache has it.
    pub(crate) fn application(&self) -> Result<(&FileMap, &NamedApplication), Error> {
        let code = &*self.code;
        if code.repo.get().is_none() && code.file_map.get().is_none() {
            match self.codelore.load(|indexer| indexer.map_or_repo())? {
                MapOrRepo::Map(map) => drop(code.file_map.set(Ok(*map))),
                MapOrRepo::Repo(repo) => drop(code.repo.set(Ok(repo.into()))),
            }
        }
        if let (None, Some(Ok(map))) = (code.repo.get(), code.file_map.get())
            && let Some(cached) = code.cached_application.get_or_init(|| map.cached_application())
        {
            return self.check_any(map).map(|()| (map, cached));
        }
        let repo = self.any_repo()?;
        self.codelore.begin("following frameworks");
        Ok((repo, repo.application().map_err(from_index)?))
    }

    fn check_any(&self, map: &FileMap) -> Result<(), Error> {
        let is_bare = || map.files().next().is_none() && !self.root().join(".lore").is_dir();
        self.codelore.check(map).or_else(|error| if is_bare() { Err(error) } else { Ok(()) })
    }

    /// The index with its weights, if there is code, read or not.
    pub(crate) fn evidence(&self) -> Result<Evidence<'_>, Error> {
        let repo = self.any_repo()?;
        Ok(self.weigh(if has_code(repo) { repo } else { self.repo()? }))
    }

    /// `repo` is this snapshot's own, which the caller has checked as its operation needs.
    pub(crate) fn weigh<'a>(&'a self, repo: &'a Repo) -> Evidence<'a> {
        self.codelore.begin("ranking and grouping");
        Evidence { repo, usage: self.usage(repo), importance: self.importance(repo) }
    }

    pub(crate) fn usage(&self, repo: &Repo) -> &Arc<Usage> {
        self.code.usage.get_or_init(|| Arc::new(Usage::new(repo)))
    }

    fn importance(&self, repo: &Repo) -> &Arc<[f64]> {
        self.code.importance.get_or_init(|| importance(repo, self.usage(repo)).into())
    }

    fn loaded_repo(&self) -> Result<&Arc<Repo>, Error> {
        let load = || self.codelore.load(|indexer| indexer.repo()).map(Arc::new);
        self.code.repo.get_or_init(load).as_ref().map_err(Error::clone)
    }
}
