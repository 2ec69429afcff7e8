//! A repository as the resolvers see it: paths, facts, and manifests on request.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use globset::{GlobBuilder, GlobMatcher};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::facts::{Definition, DefinitionIndex, Facts};
use crate::paths;

/// A position in the list of all files, which is sorted by path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FileId(pub u32);

impl FileId {
    /// The language's stubs, which are no file of the repository and have no [`FileId::index`].
    pub const STUBS: FileId = FileId(u32::MAX);

    pub fn is_stub(self) -> bool {
        self == FileId::STUBS
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A definition in one state of a repository. Its lasting id is `path#local_id`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SymbolId {
    pub file: FileId,
    pub definition: DefinitionIndex,
}

#[derive(Clone, Copy)]
pub struct ProjectFile<'a> {
    pub path: &'a str,
    /// Present for each source file that could be read.
    pub facts: Option<&'a Facts>,
}

#[derive(Clone)]
pub struct Project<'a> {
    files: Arc<[ProjectFile<'a>]>,
    by_path: Arc<FxHashMap<&'a str, FileId>>,
    symlinks: Arc<FxHashMap<&'a str, &'a str>>,
    read: &'a (dyn Fn(FileId) -> Option<String> + Sync),
    stubs: &'a Facts,
}

static NO_FACTS: LazyLock<Facts> = LazyLock::new(Facts::default);

/// A path passes through at most this many links, as in Linux.
const MOST_SYMLINKS: usize = 40;

impl<'a> Project<'a> {
    /// `files` are all files, source or not, sorted by path. `symlinks` pairs each link with its
    /// real path. `read` gives a file's decoded text, and is asked only for manifests.
    pub fn new(
        files: Vec<ProjectFile<'a>>,
        symlinks: impl IntoIterator<Item = (&'a str, &'a str)>,
        read: &'a (dyn Fn(FileId) -> Option<String> + Sync),
    ) -> Project<'a> {
        let by_path = Arc::new(files.iter().map(|file| file.path).zip((0..).map(FileId)).collect());
        let symlinks = Arc::new(symlinks.into_iter().collect());
        Project { files: files.into(), by_path, symlinks, read, stubs: &NO_FACTS }
    }

    /// The project as one family of languages sees it.
    pub(crate) fn with_stubs(&self, stubs: &'a Facts) -> Project<'a> {
        Project { stubs, ..self.clone() }
    }

    pub fn files(&self) -> impl Iterator<Item = (FileId, ProjectFile<'a>)> {
        (0..).map(FileId).zip(self.files.iter().copied())
    }

    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    pub fn path(&self, file: FileId) -> &'a str {
        self.files.get(file.index()).map_or("", |file| file.path)
    }

    pub fn is_source(&self, file: FileId) -> bool {
        self.files.get(file.index()).is_some_and(|file| file.facts.is_some())
    }

    /// A file's facts, which are empty unless it is source.
    #[inline]
    pub fn facts(&self, file: FileId) -> &'a Facts {
        self.files
            .get(file.index())
            .map_or(self.stubs, |file| file.facts.unwrap_or_else(|| &NO_FACTS))
    }

    #[inline]
    pub fn definition(&self, symbol: SymbolId) -> &'a Definition {
        self.facts(symbol.file).definition(symbol.definition)
    }

    #[inline]
    pub fn name_of(&self, symbol: SymbolId) -> &'a str {
        self.facts(symbol.file).name(self.definition(symbol).name)
    }

    pub fn parent_of(&self, symbol: SymbolId) -> Option<SymbolId> {
        self.definition(symbol).parent.map(|definition| SymbolId { definition, ..symbol })
    }

    /// The text of a manifest. Nothing is kept, so a resolver reads each once.
    pub fn read(&self, file: FileId) -> Option<String> {
        (self.read)(file)
    }

    /// The file at `path`, through any links.
    pub fn file_at(&self, path: &str) -> Option<FileId> {
        self.by_path.get(&*self.real_path(path)).copied()
    }

    /// Every file of that name, in any folder.
    pub fn files_named(&self, name: &str) -> impl Iterator<Item = FileId> {
        self.files().filter(move |(_, file)| paths::file_name(file.path) == name).map(|(id, _)| id)
    }

    /// The files at any depth below `folder`, through any links.
    pub fn files_below(&self, folder: &str) -> impl Iterator<Item = FileId> + use<> {
        let prefix = paths::child(&self.real_path(folder), "");
        let first = self.files.partition_point(|file| file.path < prefix.as_str());
        let count = self.files[first..].partition_point(|file| file.path.starts_with(&prefix));
        (first as u32..(first + count) as u32).map(FileId)
    }

    /// The path of each link, sorted.
    pub fn symlinks(&self) -> Vec<&'a str> {
        let mut links: Vec<&str> = self.symlinks.keys().copied().collect();
        links.sort_unstable();
        links
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.files_below(path).next().is_some()
    }

    pub fn real_path<'path>(&self, path: &'path str) -> Cow<'path, str> {
        let mut path = Cow::Borrowed(path);
        for _ in 0..if self.symlinks.is_empty() { 0 } else { MOST_SYMLINKS } {
            let link = paths::ancestors(&path)
                .find_map(|link| Some((self.symlinks.get(link)?, paths::below(link, &path)?)));
            path = match link {
                Some((target, "")) => Cow::Owned((*target).to_owned()),
                Some((target, rest)) => Cow::Owned(paths::child(target, rest)),
                None => break,
            };
        }
        path
    }
}

/// Compiles a pattern of paths, in which only `**` passes a `/`.
pub fn glob(pattern: &str) -> Option<GlobMatcher> {
    let glob = GlobBuilder::new(pattern).literal_separator(true).backslash_escape(true).build();
    Some(glob.ok()?.compile_matcher())
}
