//! The application's routes, entities, settings and tasks, worked out when they are first asked for.

use std::sync::{Mutex, PoisonError};

use codelore_frameworks::{Application, Codebase, Purpose, describe};
use codelore_lang::{FileId, Project, ProjectFile};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::cache::{Blob, Key, digest};
use crate::{Error, File, FileMap, Repo, Role};

#[derive(Serialize, Deserialize)]
struct Stored {
    application: Application,
    /// The files that were read and are not source, with a digest of each.
    inputs: Vec<(FileId, u64)>,
}

impl FileMap {
    /// What [`Repo::application`] gives, if the cache has it. This needs no file's facts.
    pub fn cached_application(&self) -> Option<Application> {
        let Stored { application, inputs } = self.cache.get(self.application_key())?;
        let is_unchanged = |&(file, sum): &(FileId, u64)| digest(self.text(file).ok()) == sum;
        inputs.par_iter().all(is_unchanged).then_some(application)
    }

    fn application_key(&self) -> Key {
        let included: Vec<bool> = self.files.iter().map(|file| file.is_included).collect();
        Key::new("application", (self.state, included))
    }
}

impl Repo {
    pub fn application(&self) -> Result<&Application, Error> {
        if let Some(known) = self.application.get() {
            return Ok(known);
        }
        let application = self.cached_application().map_or_else(|| self.describe(), Ok)?;
        Ok(self.application.get_or_init(|| application))
    }

    /// The files as the languages see them. `read` gives the text of any.
    pub fn project<'a>(
        &'a self,
        read: &'a (dyn Fn(FileId) -> Option<String> + Sync),
    ) -> Project<'a> {
        let files = self.all_files().map(|(id, file)| ProjectFile {
            path: &file.path,
            facts: file.source.as_ref().map(|_| self.facts(id)),
        });
        Project::new(files.collect(), self.symlinks(), read)
    }

    fn describe(&self) -> Result<Application, Error> {
        let notes = Mutex::new((Vec::new(), None));
        let read = |file: FileId| {
            let text = self.text(file);
            let (inputs, failure) = &mut *notes.lock().unwrap_or_else(PoisonError::into_inner);
            if self.source(file).is_none() {
                inputs.push((file, digest(text.as_ref().ok())));
            }
            text.map_err(|error| *failure = Some(error)).ok().flatten()
        };
        let application = describe(Codebase {
            project: &self.project(&read),
            imports: &self.connections.imports,
            uses: &self.uses,
            purposes: &self.purposes(),
            packages: self.packages(),
            entry_points: self.entry_points(),
        });
        let (mut inputs, failure) = notes.into_inner().unwrap_or_else(PoisonError::into_inner);
        if let Some(error) = failure {
            return Err(error);
        }
        inputs.sort_unstable();
        inputs.dedup();
        let stored = Stored { application, inputs };
        self.cache.put(&[Blob::encode(self.application_key(), &stored)]);
        Ok(stored.application)
    }

    fn purposes(&self) -> Vec<Purpose> {
        let purpose = |file: &File| match file
            .source
            .as_ref()
            .map_or_else(|| Role::of_path(&file.path), |it| it.role)
        {
            _ if !file.is_included => Purpose::Ignored,
            Role::Main | Role::Generated | Role::Tooling => Purpose::Application,
            Role::Test => Purpose::Test,
            Role::Example => Purpose::Example,
            Role::Vendored => Purpose::Ignored,
        };
        self.files.par_iter().map(purpose).collect()
    }
}
