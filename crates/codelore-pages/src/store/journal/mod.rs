//! Makes several changes to files as one.
//!
//! New contents are staged in a folder. Renaming the record of the changes into that folder is the
//! commit point: before it, recovery throws the folder away, and after it, recovery moves what is
//! still staged into place. Each stage reaches the disk before the next begins.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use codelore_lang::paths;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Change, Wiki, failed, is_absent};
use crate::Error;

const FOLDER: &str = ".lore/journal.tmp";
const DRAFT: &str = ".lore/journal.tmp/draft";
const RECORD: &str = ".lore/journal.tmp/commit";

/// Called before each step that changes the disk, so that a test can fail any of them.
type Gate<'a> = &'a mut dyn FnMut() -> io::Result<()>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum NewFiles {
    Precious,
    /// Only a file that replaces another can cost a person's text if the power fails.
    Rebuildable,
}

/// One change. Its content is staged under its position in the record.
#[derive(Serialize, Deserialize)]
struct Entry {
    path: String,
    is_removal: bool,
    /// The hash of what was there.
    old: Option<u64>,
}

struct Disk<'a> {
    wiki: &'a Wiki,
    gate: Gate<'a>,
    syncs: bool,
}

pub(super) fn is_committed(wiki: &Wiki) -> bool {
    wiki.is_taken(RECORD)
}

pub(super) fn apply(
    wiki: &Wiki,
    changes: &[Change],
    new_files: NewFiles,
    gate: Gate<'_>,
) -> Result<(), Error> {
    recover(wiki, gate)?;
    let last: BTreeMap<&str, _> =
        changes.iter().map(|change| (&*change.path, change.content.as_deref())).collect();
    let (mut entries, mut contents) = (Vec::new(), Vec::new());
    for (path, content) in last {
        let old = wiki.read_as_it_is(path)?;
        if old.as_deref() != content {
            check_folders(wiki, path)?;
            let old = old.map(|bytes| xxh3_64(&bytes));
            entries.push(Entry { path: path.to_owned(), is_removal: content.is_none(), old });
            contents.push(content);
        }
    }
    if entries.is_empty() {
        return Ok(());
    }
    let is_precious = |entry: &Entry| new_files == NewFiles::Precious || entry.old.is_some();
    let mut disk = Disk { wiki, gate, syncs: entries.iter().any(is_precious) };
    let mut commit = || {
        disk.step("create", FOLDER, |folder| fs::create_dir(folder))?;
        for (index, (entry, content)) in entries.iter().zip(&contents).enumerate() {
            if let Some(content) = content {
                disk.write(&staged(index), content, is_precious(entry))?;
            }
        }
        disk.write(DRAFT, &serde_json::to_vec(&entries).unwrap_or_default(), disk.syncs)?;
        disk.sync_folders([FOLDER, ".lore"])?;
        disk.rename(DRAFT, RECORD)
    };
    if let Err(error) = commit() {
        // Whatever cannot be thrown away now, the next writer will.
        drop(disk.discard());
        return Err(error);
    }
    disk.finish(&entries)
}

/// Finishes or undoes an interrupted [`apply`].
pub(super) fn recover(wiki: &Wiki, gate: Gate<'_>) -> Result<(), Error> {
    if !wiki.is_taken(FOLDER) {
        return Ok(());
    }
    let mut disk = Disk { wiki, gate, syncs: true };
    // A record is damaged only if it was not synced, and then all that it names can be rebuilt.
    let record = wiki.read_as_it_is(RECORD)?;
    match record.and_then(|bytes| serde_json::from_slice::<Vec<Entry>>(&bytes).ok()) {
        Some(entries) => disk.finish(&entries),
        None => disk.discard(),
    }
}

impl Disk<'_> {
    fn finish(&mut self, entries: &[Entry]) -> Result<(), Error> {
        self.sync_folders([FOLDER])?;
        for (index, entry) in entries.iter().enumerate() {
            if entry.is_removal {
                self.keep_if_edited(entry)?;
                self.step("remove", &entry.path, |file| or_absent(fs::remove_file(file)))?;
            } else if self.wiki.checked(&staged(index))?.is_file() {
                self.keep_if_edited(entry)?;
                self.step("create", paths::parent(&entry.path), |folder| {
                    fs::create_dir_all(folder)
                })?;
                self.rename(&staged(index), &entry.path)?;
            }
        }
        let folders = |entry| paths::ancestors(paths::parent(entry));
        for entry in entries.iter().filter(|entry| entry.is_removal) {
            for folder in folders(&entry.path).filter(|folder| folder.contains('/')) {
                // This fails for a folder that holds anything, which is the test for that.
                drop(fs::remove_dir(self.wiki.checked(folder)?));
            }
        }
        self.sync_folders(
            entries.iter().flat_map(|entry| folders(&entry.path)).collect::<BTreeSet<_>>(),
        )?;
        self.step("remove", RECORD, |record| fs::remove_file(record))?;
        self.discard()?;
        // A record that came back would be read with the next transaction's staged files.
        self.sync_folders([".lore"])
    }

    /// A person may have changed a file since its writer died.
    fn keep_if_edited(&mut self, entry: &Entry) -> Result<(), Error> {
        let now = self.wiki.read_as_it_is(&entry.path)?.map(|bytes| xxh3_64(&bytes));
        match now.filter(|_| now != entry.old) {
            Some(hash) => {
                self.rename(&entry.path, &format!("{}.{:06x}.kept", entry.path, hash >> 40))
            }
            None => Ok(()),
        }
    }

    fn discard(&mut self) -> Result<(), Error> {
        self.step("remove", FOLDER, |folder| or_absent(fs::remove_dir_all(folder)))
    }

    fn write(&mut self, path: &str, content: &[u8], syncs: bool) -> Result<(), Error> {
        self.step("write", path, |file| {
            let mut file = fs::File::create_new(file)?;
            file.write_all(content)?;
            if syncs { file.sync_all() } else { Ok(()) }
        })
    }

    fn rename(&mut self, from: &str, to: &str) -> Result<(), Error> {
        let from = self.wiki.checked(from)?;
        self.step("replace", to, |to| fs::rename(from, to))
    }

    fn sync_folders<'a>(
        &mut self,
        folders: impl IntoIterator<Item = &'a str>,
    ) -> Result<(), Error> {
        for folder in folders.into_iter().filter(|_| self.syncs) {
            let folder = self.wiki.root.join(folder);
            (self.gate)().map_err(failed("sync", &folder))?;
            // Windows and some network file systems cannot sync a folder.
            drop(fs::File::open(folder).and_then(|folder| folder.sync_all()));
        }
        Ok(())
    }

    fn step(
        &mut self,
        action: &'static str,
        path: &str,
        step: impl FnOnce(&Path) -> io::Result<()>,
    ) -> Result<(), Error> {
        let path = self.wiki.checked(path)?;
        (self.gate)().and_then(|()| step(&path)).map_err(failed(action, &path))
    }
}

/// Finds before the commit what would stop a rename after it.
fn check_folders(wiki: &Wiki, path: &str) -> Result<(), Error> {
    let mut folders = paths::ancestors(paths::parent(path)).map(|folder| wiki.root.join(folder));
    match folders.find_map(|folder| Some((folder.metadata().ok()?, folder))) {
        Some((found, folder)) if !found.is_dir() => {
            Err(failed("create", &folder)(io::ErrorKind::NotADirectory.into()))
        }
        Some((found, folder)) if cfg!(unix) && found.permissions().readonly() => {
            Err(failed("write in", &folder)(io::ErrorKind::PermissionDenied.into()))
        }
        _ => Ok(()),
    }
}

fn staged(index: usize) -> String {
    format!("{FOLDER}/{index}")
}

fn or_absent(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if is_absent(&error) { Ok(()) } else { Err(error) })
}

#[cfg(test)]
mod tests;
