//! Waiting for files to change.
//!
//! The system's events only say when to look. What has changed is always told by a survey, so that
//! ignored files, editors' temporary ones and lost events make no difference.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use codelore_index::{Survey, git};
use codelore_pages::store::INDEX;
use codelore_wiki::BuildOptions;
use notify::{PathOp, RecommendedWatcher, Watcher};

use crate::error::from_index;
use crate::{Build, Codelore, Error, ErrorKind, Event};

/// A save is often several writes, and a checkout thousands.
const QUIET: Duration = Duration::from_millis(80);
/// A file that is written all the time must not keep a save from being seen.
const MOST_PAUSES: usize = 12;
/// How often to look when events cannot be relied on.
const POLLING: Duration = Duration::from_secs(1);

/// What [`Codelore::watch`] has seen change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Touched {
    /// Files of the repository, and perhaps pages too.
    Files,
    /// Only pages of the wiki or the specs.
    Pages,
}

struct Alarm {
    watcher: Option<RecommendedWatcher>,
    events: Receiver<()>,
    folders: BTreeSet<String>,
}

impl Codelore {
    /// Calls `on_change` at once, and then after each change to what is indexed, until it breaks.
    pub fn watch<T>(
        &self,
        mut on_change: impl FnMut(Touched) -> ControlFlow<T>,
    ) -> Result<T, Error> {
        let (mut alarm, mut seen) = (Alarm::new(), None);
        self.survey()?;
        loop {
            // The wiki's settings may be in the middle of a merge, and the root may come back.
            let Ok(survey) = self.survey() else {
                std::thread::sleep(POLLING);
                continue;
            };
            match alarm.cover(self.root(), survey.folders) {
                // What was written into a new folder before it was watched has raised no event.
                Ok(true) => continue,
                Ok(false) => {}
                Err(error) => {
                    self.warn(&format!("cannot watch ({error}), so files are checked each second"))
                }
            }
            let touched = match seen.replace((survey.files, survey.pages)) {
                Some((files, pages)) if files == survey.files => {
                    (pages != survey.pages).then_some(Touched::Pages)
                }
                _ => Some(Touched::Files),
            };
            if let Some(ControlFlow::Break(value)) = touched.map(&mut on_change) {
                return Ok(value);
            }
            alarm.wait();
        }
    }

    /// A build that nobody asked for just now. It waits while git switches, merges or rebases, and
    /// gives nothing if there is no wiki, since a checkout may have removed that.
    pub fn rebuild(&self) -> Result<Option<Build>, Error> {
        loop {
            self.wait_for_git();
            if !self.wiki().is_taken(INDEX) {
                return Ok(None);
            }
            let options = BuildOptions { yields_to_git: true, ..BuildOptions::default() };
            match self.lazy_snapshot()?.build(options) {
                Err(error) if error.kind() == ErrorKind::Changed => std::thread::sleep(QUIET),
                other => return other.map(Some),
            }
        }
    }

    fn survey(&self) -> Result<Survey, Error> {
        Survey::of(self.root(), &self.filters()?).map_err(from_index)
    }

    /// Returns when git is in the middle of nothing.
    fn wait_for_git(&self) {
        let mut pauses = 0;
        while let Some(operation) = git::operation_in_progress(self.root()) {
            // A `git status` holds the index for a moment too.
            if pauses == MOST_PAUSES {
                let sign = operation.sign.display();
                (self.observer)(Event::Note(&format!("waiting while {operation} ({sign} exists)")));
            }
            pauses += 1;
            std::thread::sleep(QUIET);
        }
    }
}

impl Alarm {
    fn new() -> Alarm {
        let (sender, events) = mpsc::sync_channel(1);
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Our own reading of the tree raises events too.
            if !event.is_ok_and(|event| event.kind.is_access()) {
                let _ = sender.try_send(());
            }
        });
        Alarm { watcher: watcher.ok(), events, folders: BTreeSet::new() }
    }

    /// Says whether any folder is new. Each is watched by itself, since a watch on the whole tree
    /// would spend the system's allowance on build folders.
    fn cover(&mut self, root: &Path, folders: Vec<String>) -> Result<bool, notify::Error> {
        let Some(watcher) = &mut self.watcher else { return Ok(false) };
        let folders: BTreeSet<String> = folders.into_iter().collect();
        // A folder that was deleted and made again has lost its watch.
        let watched: BTreeSet<_> = watcher.watched_paths()?.into_iter().map(|it| it.path).collect();
        let paths =
            folders.iter().map(|it| if it.is_empty() { root.to_owned() } else { root.join(it) });
        let new: Vec<PathOp> =
            paths.filter(|it| !watched.contains(it)).map(PathOp::watch_non_recursive).collect();
        let is_new = folders != self.folders;
        self.folders = folders;
        match if new.is_empty() { Ok(()) } else { watcher.update_paths(new) } {
            Ok(()) => Ok(is_new),
            Err(error) if matches!(error.source.kind, notify::ErrorKind::PathNotFound) => Ok(true),
            Err(error) => {
                self.watcher = None;
                Err(error.source)
            }
        }
    }

    fn wait(&self) {
        if self.watcher.is_none() || self.events.recv().is_err() {
            return std::thread::sleep(POLLING);
        }
        (0..MOST_PAUSES).take_while(|_| self.events.recv_timeout(QUIET).is_ok()).for_each(drop);
    }
}
