//! What an unfinished run has paid for, so that the same command goes on where it stopped.
//!
//! The reply cache is not enough for that. A forced run must not read it, it holds no rejected
//! reply, and a prompt changes once earlier work has landed. So a checkpoint holds the outcome of
//! each request, good or bad, and the caller's own notes. Each is a file that is written at once,
//! since a process that is killed saves nothing.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once, OnceLock};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::cache::{self, digest};
use crate::ledger::locked;
use crate::{Client, Error, ErrorKind, Request, Settings};

pub(crate) struct Checkpoint {
    folder: PathBuf,
    /// Whether an earlier run left it.
    is_resumed: bool,
    written: Mutex<HashSet<PathBuf>>,
    /// The outcomes of the calls that failed for good.
    failed: Mutex<Vec<PathBuf>>,
    pruned: Once,
    trouble: OnceLock<String>,
}

/// What came of a request.
#[derive(Serialize, Deserialize)]
pub(crate) enum Outcome {
    /// It is whole, but may have been rejected.
    Reply(String),
    /// With the settings under which it failed, since others may cure it.
    Failure { error: Error, max_tokens: Option<usize>, timeout: Duration },
    /// The spending limit left this many tokens for the reply, which were too few.
    Stopped(usize),
}

impl Client {
    /// Keeps this run's progress below `folder` until [`Client::end`]. A later client with the same
    /// `name` and the same model takes it up.
    pub fn with_checkpoint(mut self, folder: Option<PathBuf>, name: &str) -> Client {
        let Settings { provider, model, base_url, command, temperature, .. } = self.settings();
        let name = digest(&json!([name, provider.name(), model, base_url, command, temperature]));
        self.checkpoint = folder.map(|folder| Checkpoint::open(folder.join(name)));
        self
    }

    /// The folder of the checkpoint, if an earlier run left it for this one to finish.
    pub fn resumed_from(&self) -> Option<&Path> {
        let checkpoint = self.checkpoint.as_ref()?;
        checkpoint.is_resumed.then_some(&checkpoint.folder)
    }

    /// Notes a piece of work as done, with its result, for the rest of the run and its resumptions.
    pub fn remember(&self, key: &impl Serialize, value: &impl Serialize) {
        if let Some(checkpoint) = &self.checkpoint {
            checkpoint.write(checkpoint.path_of_note(key), value);
        }
    }

    /// What [`Client::remember`] was given for this key.
    pub fn recall<T: DeserializeOwned>(&self, key: &impl Serialize) -> Option<T> {
        let checkpoint = self.checkpoint.as_ref()?;
        let path = checkpoint.path_of_note(key);
        let may_exist = checkpoint.is_resumed || locked(&checkpoint.written).contains(&path);
        may_exist.then(|| cache::read(&path))?
    }

    /// Drops the checkpoint of a finished run. For any other, gives the reason if it was not kept.
    pub fn end(&self, is_finished: bool) -> Result<(), String> {
        let is_at_limit = self.stopped().is_some_and(|error| error.is_of_limit());
        let Some(checkpoint) = &self.checkpoint else {
            return if is_at_limit { Err("there is no cache folder".to_owned()) } else { Ok(()) };
        };
        if is_finished {
            let _ = fs::remove_dir_all(&checkpoint.folder);
            return Ok(());
        }
        // After a failure, the user runs again to have what failed tried again. After the limit,
        // that could use up the next run's tokens too.
        if !is_at_limit {
            locked(&checkpoint.failed).iter().for_each(|path| drop(fs::remove_file(path)));
            let _ = fs::remove_dir(&checkpoint.folder);
        }
        checkpoint.trouble.get().cloned().map_or(Ok(()), Err)
    }

    /// What an earlier run got for this very request.
    pub(crate) fn replay(&self, request: &Request) -> Option<Result<String, Error>> {
        let settings = self.settings();
        match self.earlier_outcome(request)? {
            Outcome::Reply(text) => Some(Ok(text)),
            Outcome::Failure { error, max_tokens, timeout } => (max_tokens == settings.max_tokens
                && timeout == settings.timeout)
                .then_some(Err(error)),
            Outcome::Stopped(_) => None,
        }
    }

    pub(crate) fn earlier_outcome(&self, request: &Request) -> Option<Outcome> {
        let checkpoint = self.checkpoint.as_ref().filter(|checkpoint| checkpoint.is_resumed)?;
        let path = checkpoint.path_of(request);
        let is_own = locked(&checkpoint.written).contains(&path);
        (!is_own).then(|| cache::read(&path))?
    }

    /// A server's passing trouble is not kept, and a prompt that is too long costs nothing.
    pub(crate) fn keep_result(&self, request: &Request, result: &Result<String, Error>) {
        use ErrorKind::{CutOff, Invalid, Refused, Timeout};
        let Settings { max_tokens, timeout, .. } = *self.settings();
        let outcome = match result {
            Ok(text) => Outcome::Reply(text.clone()),
            Err(error) if matches!(error.kind, CutOff | Invalid | Refused | Timeout) => {
                Outcome::Failure { error: error.clone(), max_tokens, timeout }
            }
            Err(_) => return,
        };
        self.keep_outcome(request, &outcome);
    }

    pub(crate) fn keep_outcome(&self, request: &Request, outcome: &Outcome) {
        if let Some(checkpoint) = &self.checkpoint {
            checkpoint.write(checkpoint.path_of(request), outcome);
        }
    }

    pub(crate) fn mark_failed(&self, request: &Request) {
        if let Some(checkpoint) = &self.checkpoint {
            locked(&checkpoint.failed).push(checkpoint.path_of(request));
        }
    }
}

impl Checkpoint {
    fn open(folder: PathBuf) -> Checkpoint {
        Checkpoint {
            is_resumed: folder.is_dir() && !cache::is_expired(&folder),
            folder,
            written: Mutex::default(),
            failed: Mutex::default(),
            pruned: Once::new(),
            trouble: OnceLock::new(),
        }
    }

    fn path_of(&self, Request { system, user, schema, .. }: &Request) -> PathBuf {
        self.folder.join(digest(&json!([system, user, schema])) + ".json")
    }

    fn path_of_note(&self, key: &impl Serialize) -> PathBuf {
        self.folder.join(digest(&serde_json::to_value(key).unwrap_or_default()) + ".note")
    }

    fn write(&self, path: PathBuf, value: &impl Serialize) {
        self.pruned.call_once(|| {
            let all = self.folder.parent().unwrap_or(Path::new(""));
            cache::expired(all).for_each(|folder| drop(fs::remove_dir_all(folder)));
        });
        if let Err(cause) = cache::write(&path, value) {
            let _ = self.trouble.set(format!("cannot write {}: {cause}", self.folder.display()));
        }
        locked(&self.written).insert(path);
    }
}
