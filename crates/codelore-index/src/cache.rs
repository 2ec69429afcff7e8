//! The SQLite file that holds one root's index: a table of checksummed blobs.
//!
//! Each blob is stored under a slot (what it is) with a version (what it was computed from), and
//! is returned only for that version. So no reader can see a mixture of two states, and processes
//! need no agreement beyond SQLite's own locks. Any failure only costs the work of computing again.

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OptionalExtension, TransactionBehavior};
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64_with_seed};

use crate::source::Stamp;

/// `CODELORE_CACHE_DIR`, or else a folder in the user's cache.
pub fn default_cache_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("CODELORE_CACHE_DIR").filter(|folder| !folder.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("codelore")))
}

pub(crate) fn digest(value: impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[derive(Clone, Copy)]
pub(crate) struct Key {
    slot: i64,
    version: u64,
}

impl Key {
    pub(crate) fn new(slot: impl Hash, version: impl Hash) -> Key {
        Key { slot: digest(slot) as i64, version: digest(version) }
    }
}

/// A value, encoded for its key.
pub(crate) struct Blob {
    pub(crate) key: Key,
    pub(crate) bytes: Vec<u8>,
}

impl Blob {
    pub(crate) fn encode(key: Key, value: &impl Serialize) -> Blob {
        Blob { key, bytes: postcard::to_stdvec(value).unwrap_or_default() }
    }

    pub(crate) fn decode<T: DeserializeOwned>(&self) -> Option<T> {
        postcard::from_bytes(&self.bytes).ok()
    }
}

pub(crate) struct Cache {
    /// Absent if there is no cache, or it could not be opened.
    connection: Mutex<Option<Connection>>,
    file: PathBuf,
    /// Tells this build of the program from every other, whose facts might differ.
    program: u64,
    trouble: Mutex<Option<String>>,
}

impl Cache {
    pub(crate) fn open(folder: Option<&Path>, root: &Path) -> Cache {
        let name = root.file_name().unwrap_or_default().to_string_lossy();
        let name: String = name.chars().filter(char::is_ascii_alphanumeric).take(40).collect();
        let name = format!("{name}-{:016x}.sqlite", digest(root));
        let executable = std::env::current_exe().and_then(std::fs::metadata).ok();
        let stamp = executable.map(|it| postcard::to_stdvec(&Stamp::of(&it)).unwrap_or_default());
        let cache = Cache {
            connection: Mutex::new(None),
            file: folder.unwrap_or(Path::new("")).join(name),
            program: digest((env!("CARGO_PKG_VERSION"), stamp)),
            trouble: Mutex::new(None),
        };
        match folder.map(|folder| create_privately(folder, &cache.file)) {
            Some(Ok(())) => cache.connect(&mut locked(&cache.connection), true),
            Some(Err(error)) => cache.note(error),
            None => {}
        }
        cache
    }

    /// Why the cache could not be used, if so.
    pub(crate) fn trouble(&self) -> Option<String> {
        locked(&self.trouble).clone()
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        self.get_all(&[key]).pop()??.decode()
    }

    pub(crate) fn get_all(&self, keys: &[Key]) -> Vec<Option<Blob>> {
        let found = self.with(|connection| {
            let transaction = connection.transaction()?;
            let mut select = transaction.prepare("SELECT sum, bytes FROM blob WHERE slot = ?")?;
            let mut get = |&key: &Key| {
                let row = select.query_row([key.slot], |row| {
                    let bytes = row.get_ref(1)?.as_blob().unwrap_or_default();
                    let is_right = row.get_ref(0)?.as_i64().ok() == Some(self.sum(key, bytes));
                    Ok(is_right.then(|| Blob { key, bytes: bytes.to_vec() }))
                });
                Ok(row.optional()?.flatten())
            };
            keys.iter().map(&mut get).collect()
        });
        found.unwrap_or_else(|| keys.iter().map(|_| None).collect())
    }

    pub(crate) fn put(&self, blobs: &[Blob]) {
        self.put_bytes(blobs.iter().map(|blob| (blob.key, &blob.bytes[..])));
    }

    pub(crate) fn put_bytes<'a>(&self, blobs: impl Iterator<Item = (Key, &'a [u8])>) {
        // Rows in the order of their keys fill the pages without splitting them.
        let mut blobs: Vec<(Key, &[u8])> = blobs.collect();
        blobs.sort_unstable_by_key(|(key, _)| key.slot);
        self.write(|connection| {
            let mut insert = connection.prepare("INSERT OR REPLACE INTO blob VALUES (?, ?, ?)")?;
            blobs.iter().try_for_each(|&(key, bytes)| {
                insert.execute((key.slot, self.sum(key, bytes), bytes)).map(drop)
            })
        });
    }

    /// Empties every slot but those of `keys`.
    pub(crate) fn keep_only(&self, keys: impl Iterator<Item = Key>) {
        let kept: FxHashSet<i64> = keys.map(|key| key.slot).collect();
        self.write(|connection| {
            let mut select = connection.prepare("SELECT slot FROM blob")?;
            let slots: Vec<i64> =
                select.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
            let mut delete = connection.prepare("DELETE FROM blob WHERE slot = ?")?;
            let mut unused = slots.iter().filter(|slot| !kept.contains(slot));
            unused.try_for_each(|slot| delete.execute([slot]).map(drop))
        });
    }

    fn sum(&self, key: Key, bytes: &[u8]) -> i64 {
        xxh3_64_with_seed(bytes, self.program ^ key.version ^ key.slot as u64) as i64
    }

    fn write(&self, work: impl Fn(&Connection) -> rusqlite::Result<()>) {
        self.with(|connection| {
            let transaction =
                connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            work(&transaction)?;
            transaction.commit()
        });
    }

    /// Runs `work`, and once more on a new file if the old one turns out to be damaged.
    fn with<T>(&self, work: impl Fn(&mut Connection) -> rusqlite::Result<T>) -> Option<T> {
        let mut connection = locked(&self.connection);
        let mut result = work(connection.as_mut()?);
        if result.as_ref().is_err_and(is_damage) {
            self.start_over(&mut connection);
            result = work(connection.as_mut()?);
        }
        result.map_err(|error| self.note(error)).ok()
    }

    fn connect(&self, connection: &mut Option<Connection>, may_start_over: bool) {
        match prepare(&self.file) {
            Ok(prepared) => *connection = Some(prepared),
            Err(error) if may_start_over && is_damage(&error) => self.start_over(connection),
            Err(error) => self.note(error),
        }
    }

    fn start_over(&self, connection: &mut Option<Connection>) {
        *connection = None;
        for file in [self.file.clone(), self.file.with_extension("sqlite-journal")] {
            // If this fails, so does connecting, and that is reported.
            let _ = std::fs::remove_file(file);
        }
        match create_privately(self.file.parent().unwrap_or(Path::new("")), &self.file) {
            Ok(()) => self.connect(connection, false),
            Err(error) => self.note(error),
        }
    }

    fn note(&self, error: impl std::fmt::Display) {
        *locked(&self.trouble) = Some(format!("cannot use {}: {error}", self.file.display()));
    }
}

/// The cache holds names and words of the code. The folder may be one that others share, so the
/// file is closed to them too, and SQLite gives its journal the same permissions.
#[cfg(unix)]
fn create_privately(folder: &Path, file: &Path) -> std::io::Result<()> {
    use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
    match std::fs::metadata(file) {
        Ok(metadata) if metadata.permissions().mode() & 0o077 == 0 => Ok(()),
        Ok(_) => std::fs::set_permissions(file, std::fs::Permissions::from_mode(0o600)),
        Err(_) => {
            std::fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
            std::fs::File::options().append(true).create(true).mode(0o600).open(file).map(drop)
        }
    }
}

/// The user's cache folder is closed to others already.
#[cfg(not(unix))]
fn create_privately(folder: &Path, _file: &Path) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)
}

fn prepare(file: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open(file)?;
    connection.busy_timeout(Duration::from_secs(20))?;
    // The checksums catch what a power cut does to a file that was never synced.
    connection.execute_batch(
        "PRAGMA page_size = 16384;
         PRAGMA synchronous = OFF;
         CREATE TABLE IF NOT EXISTS blob (slot INTEGER PRIMARY KEY, sum INTEGER, bytes BLOB);",
    )?;
    Ok(connection)
}

/// Whether the file itself is at fault, and not the disk or another process.
fn is_damage(error: &rusqlite::Error) -> bool {
    use ErrorCode::{DatabaseCorrupt, NotADatabase, Unknown};
    error
        .sqlite_error_code()
        .is_none_or(|code| matches!(code, DatabaseCorrupt | NotADatabase | Unknown))
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
