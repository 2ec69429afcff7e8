//! Good replies on disk, so that a run which is repeated does not pay twice.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{Request, Settings};

const LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// It is disposable, so whatever goes wrong with it only costs a call.
pub(crate) struct Cache {
    folder: PathBuf,
    pruned: Once,
}

impl Cache {
    pub(crate) fn new(folder: PathBuf) -> Cache {
        Cache { folder, pruned: Once::new() }
    }

    pub(crate) fn get(&self, settings: &Settings, request: &Request) -> Option<String> {
        read(&self.path(settings, request))
    }

    pub(crate) fn put(&self, settings: &Settings, request: &Request, reply: &str) {
        self.pruned.call_once(|| {
            expired(&self.folder).for_each(|path| drop(fs::remove_file(path)));
        });
        let _ = write(&self.path(settings, request), &reply);
    }

    fn path(&self, settings: &Settings, request: &Request) -> PathBuf {
        let Settings { provider, model, base_url, command, temperature, .. } = settings;
        let Request { system, user, schema, .. } = request;
        let all =
            json!([provider.name(), model, base_url, command, temperature, system, user, schema]);
        self.folder.join(digest(&all) + ".json")
    }
}

pub(crate) fn digest(value: &Value) -> String {
    format!("{:x}", Sha256::digest(value.to_string()))
}

/// As JSON, a value that was stored only in part does not parse.
pub(crate) fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

/// Replies quote the code, so the file and any new folder are for their owner alone.
pub(crate) fn write(path: &Path, value: &impl Serialize) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&serde_json::to_vec(value)?)?;
    file.persist(path)?;
    Ok(())
}

/// The entries of `folder` that are named by a [`digest`] and have outlived their time.
pub(crate) fn expired(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_digest = |path: &PathBuf| {
        let stem = path.file_stem().unwrap_or_default().as_encoded_bytes();
        stem.len() == 64 && stem.iter().all(u8::is_ascii_hexdigit)
    };
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(is_digest).filter(|path| is_expired(path))
}

pub(crate) fn is_expired(path: &Path) -> bool {
    let modified = path.symlink_metadata().and_then(|metadata| metadata.modified());
    modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LIFETIME))
}
