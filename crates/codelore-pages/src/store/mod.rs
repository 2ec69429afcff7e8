//! The `.lore/` and `openspec/` folders on disk. Every write to them goes through here.
//!
//! Paths are relative to the root, with `/`. To write, take the [`Lock`], read what the changes
//! depend on, and give them all to [`Lock::apply`].

mod faults;
mod journal;
mod logs;
mod pages;
mod settings;

use std::path::{Path, PathBuf};
use std::{fs, io};

use codelore_lang::paths;

pub use self::pages::AnchoredPage;
pub use self::settings::Coverage;
use crate::Error;
pub use crate::page::ARTICLES;
pub use crate::text_file::{check_for_conflict, has_crlf, is_unicode};

pub const SPECS: &str = "openspec/specs";
pub const DEPRECATED: &str = ".lore/wiki/deprecated";
pub const INDEX: &str = ".lore/wiki/index.md";
const LOCK: &str = ".lore/write.lock";

/// The wiki of one repository, which need not exist yet.
#[derive(Clone, Debug)]
pub struct Wiki {
    root: PathBuf,
}

/// The right to write. It ends with its value or its process.
#[derive(Debug)]
pub struct Lock {
    wiki: Wiki,
    _file: fs::File,
}

/// New content for a file, or none to remove it. Folders come and go with their files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub path: String,
    pub content: Option<Vec<u8>>,
}

impl Change {
    pub fn write(path: impl Into<String>, content: impl Into<Vec<u8>>) -> Change {
        Change { path: path.into(), content: Some(content.into()) }
    }

    pub fn remove(path: impl Into<String>) -> Change {
        Change { path: path.into(), content: None }
    }
}

impl Wiki {
    pub fn at(root: &Path) -> Wiki {
        Wiki { root: root.to_owned() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Whether anything at all has this path.
    pub fn is_taken(&self, path: &str) -> bool {
        self.root.join(path).symlink_metadata().is_ok()
    }

    /// The content of a file, or none if there is no such file.
    pub fn read(&self, path: &str) -> Result<Option<Vec<u8>>, Error> {
        self.finish_abandoned_write();
        self.read_as_it_is(path)
    }

    /// The text of a file, in whichever encoding it was saved.
    pub fn read_text(&self, path: &str) -> Result<Option<String>, Error> {
        let decode =
            |bytes| codelore_text::decode(bytes).ok_or(Error::Encoding { path: path.into() });
        self.read(path)?.map(decode).transpose()
    }

    /// The names of the regular files in a folder, sorted. A missing folder has none.
    pub fn files(&self, folder: &str) -> Result<Vec<String>, Error> {
        self.list(folder, fs::FileType::is_file)
    }

    /// The names of the folders in a folder, sorted.
    pub fn folders(&self, folder: &str) -> Result<Vec<String>, Error> {
        self.list(folder, fs::FileType::is_dir)
    }

    /// The paths of the regular files in a folder and below it.
    pub fn files_below(&self, folder: &str) -> Result<Vec<String>, Error> {
        let (mut files, mut folders) = (Vec::new(), vec![folder.to_owned()]);
        while let Some(folder) = folders.pop() {
            let child = |name: &String| paths::child(&folder, name);
            files.extend(self.files(&folder)?.iter().map(child));
            folders.extend(self.folders(&folder)?.iter().map(child));
        }
        Ok(files)
    }

    /// The changes that remove a folder with all the files below it.
    pub fn removal_of(&self, folder: &str) -> Result<Vec<Change>, Error> {
        Ok(self.files_below(folder)?.into_iter().map(Change::remove).collect())
    }

    /// Waits until no other process writes, and finishes or undoes what a dead one began.
    pub fn lock(&self) -> Result<Lock, Error> {
        let file = self.lock_file()?;
        file.lock().map_err(failed("lock", &self.root.join(LOCK)))?;
        self.locked(file)
    }

    /// Like [`Wiki::lock`], but gives none where that would wait.
    pub fn try_lock(&self) -> Result<Option<Lock>, Error> {
        let file = self.lock_file()?;
        match file.try_lock() {
            Ok(()) => self.locked(file).map(Some),
            Err(fs::TryLockError::WouldBlock) => Ok(None),
            Err(fs::TryLockError::Error(cause)) => {
                Err(failed("lock", &self.root.join(LOCK))(cause))
            }
        }
    }

    /// The full path, if it is one of ours and no part of it is a link: a cloned repository
    /// chooses where those lead.
    pub fn checked(&self, path: &str) -> Result<PathBuf, Error> {
        let is_special = |part: &str| {
            matches!(part, "" | "." | ".." | ".git") || cfg!(windows) && part.contains(['\\', ':'])
        };
        if !matches!(path.split('/').next(), Some(".lore" | "openspec"))
            || path.split('/').any(is_special)
        {
            return Err(Error::Outside { path: path.to_owned() });
        }
        let mut parts = paths::ancestors(path).filter(|part| !part.is_empty());
        match parts.find(|part| self.root.join(part).is_symlink()) {
            Some(link) => Err(Error::Link { path: link.to_owned() }),
            None => Ok(self.root.join(path)),
        }
    }

    fn read_as_it_is(&self, path: &str) -> Result<Option<Vec<u8>>, Error> {
        let file = self.checked(path)?;
        match file.metadata().map(|metadata| metadata.is_file()) {
            Ok(true) => fs::read(&file).map(Some).map_err(failed("read", &file)),
            Err(error) if is_absent(&error) => Ok(None),
            Ok(false) => Err(failed("read", &file)(io::Error::other("it is not a regular file"))),
            Err(error) => Err(failed("read", &file)(error)),
        }
    }

    fn list(&self, folder: &str, keep: fn(&fs::FileType) -> bool) -> Result<Vec<String>, Error> {
        self.finish_abandoned_write();
        let folder = self.checked(folder)?;
        let entries = match fs::read_dir(&folder) {
            Err(error) if is_absent(&error) => Vec::new(),
            other => other.and_then(Iterator::collect).map_err(failed("list", &folder))?,
        };
        let kept = entries.iter().filter(|entry| entry.file_type().is_ok_and(|kind| keep(&kind)));
        let mut names: Vec<_> =
            kept.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        Ok(names)
    }

    /// What is written where a sparse checkout has left our files out would later replace them.
    fn check_is_checked_out(&self, folder: &'static str) -> Result<(), Error> {
        match codelore_index::git::is_left_out_by_checkout(&self.root, folder) {
            true => Err(Error::NotCheckedOut { folder }),
            false => Ok(()),
        }
    }

    fn lock_file(&self) -> Result<fs::File, Error> {
        self.check_is_checked_out(".lore")?;
        let (folder, path) = (self.checked(".lore")?, self.checked(LOCK)?);
        fs::create_dir_all(&folder).map_err(failed("create", &folder))?;
        // Windows cannot lock a file that is open only for appending.
        let file = fs::File::options().create(true).read(true).append(true).open(&path);
        file.map_err(failed("lock", &path))
    }

    fn locked(&self, file: fs::File) -> Result<Lock, Error> {
        journal::recover(self, &mut faults::gate)?;
        self.check_format()?;
        Ok(Lock { wiki: self.clone(), _file: file })
    }

    /// Lets a reader see all of a change whose writer died. One who may not write reads what
    /// there is, and the next writer reports the cause.
    fn finish_abandoned_write(&self) {
        if journal::is_committed(self) {
            drop(self.try_lock());
        }
    }
}

impl Lock {
    /// Makes all the changes or none, even if the process dies or the power fails. Of two changes
    /// to one path, the later counts.
    pub fn apply(&self, changes: &[Change]) -> Result<(), Error> {
        if changes.iter().any(|change| change.path.starts_with("openspec/")) {
            self.wiki.check_is_checked_out("openspec")?;
        }
        journal::apply(&self.wiki, changes, journal::NewFiles::Precious, &mut faults::gate)
    }

    /// Like [`Lock::apply`], but does not wait for new files to reach the disk.
    pub fn apply_rebuildable(&self, changes: &[Change]) -> Result<(), Error> {
        journal::apply(&self.wiki, changes, journal::NewFiles::Rebuildable, &mut faults::gate)
    }
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

fn failed(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    let path = path.to_owned();
    move |cause| Error::Io { action, path, cause }
}
