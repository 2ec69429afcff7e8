//! The application's routes, entities, settings and tasks, worked out when they are first asked for.

use std::ops::Deref;
use std::sync::{Mutex, PoisonError};

use codelore_frameworks::testing::{TestCommands, configured_tests, test_commands};
use codelore_frameworks::{Application, Codebase, Handler, Place, Purpose, describe};
use codelore_lang::{FileId, Project, ProjectFile, SymbolId};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::cache::{Blob, Key, digest};
use crate::{Error, File, FileMap, Repo, Role};

/// The application, with all that it takes to show it without any file's facts.
#[derive(Serialize, Deserialize)]
pub struct NamedApplication {
    application: Application,
    /// Each symbol that it mentions, but for those of its links, in order.
    symbols: Vec<(SymbolId, SymbolName)>,
}

#[derive(Serialize, Deserialize)]
pub struct SymbolName {
    /// What follows `#` in its id.
    pub local_id: String,
    pub first_line: u32,
    pub is_test: bool,
}

impl NamedApplication {
    pub fn name_of(&self, symbol: SymbolId) -> Option<&SymbolName> {
        let index = self.symbols.binary_search_by_key(&symbol, |(symbol, _)| *symbol).ok()?;
        Some(&self.symbols[index].1)
    }
}

impl Deref for NamedApplication {
    type Target = Application;

    fn deref(&self) -> &Application {
        &self.application
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    application: NamedApplication,
    /// The files that were read and are not source, with a digest of each.
    inputs: Vec<(FileId, u64)>,
}

impl FileMap {
    /// What [`Repo::application`] gives, if the cache has it. This needs no file's facts.
    pub fn cached_application(&self) -> Option<NamedApplication> {
        let Stored { application, inputs } = self.cache.get(self.application_key())?;
        let is_unchanged = |&(file, sum): &(FileId, u64)| digest(self.text(file).ok()) == sum;
        inputs.par_iter().all(is_unchanged).then_some(application)
    }

    fn application_key(&self) -> Key {
        let included: Vec<bool> = self.files.iter().map(|file| file.is_included).collect();
        Key::new(("application", self.generation), (self.state, included))
    }
}

impl Repo {
    pub fn application(&self) -> Result<&NamedApplication, Error> {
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

    /// The commands that run `tests`, and the examples in the doc comments of `affected`.
    pub fn test_commands(&self, tests: &[FileId], affected: &[FileId]) -> TestCommands {
        let read = |file| self.text(file).ok().flatten();
        self.as_codebase(&read, |codebase| test_commands(codebase, tests, affected))
    }

    /// The files that are tests only by the settings of a runner, sorted.
    pub fn configured_tests(&self) -> Vec<FileId> {
        self.as_codebase(&|file| self.text(file).ok().flatten(), configured_tests)
    }

    fn as_codebase<T>(
        &self,
        read: &(dyn Fn(FileId) -> Option<String> + Sync),
        work: impl FnOnce(Codebase<'_>) -> T,
    ) -> T {
        work(Codebase {
            project: &self.project(read),
            imports: &self.connections.imports,
            uses: &self.uses,
            purposes: &self.purposes(),
            packages: self.packages(),
            entry_points: self.entry_points(),
        })
    }

    fn describe(&self) -> Result<NamedApplication, Error> {
        let notes = Mutex::new((Vec::new(), None));
        let read = |file: FileId| {
            let text = self.text(file);
            let (inputs, failure) = &mut *notes.lock().unwrap_or_else(PoisonError::into_inner);
            if self.source(file).is_none() {
                inputs.push((file, digest(text.as_ref().ok())));
            }
            text.map_err(|error| *failure = Some(error)).ok().flatten()
        };
        let application = self.as_codebase(&read, describe);
        let (mut inputs, failure) = notes.into_inner().unwrap_or_else(PoisonError::into_inner);
        if let Some(error) = failure {
            return Err(error);
        }
        inputs.sort_unstable();
        inputs.dedup();
        let stored = Stored { application: self.with_names(application), inputs };
        self.cache.put(&[Blob::encode(self.application_key(), &stored)]);
        Ok(stored.application)
    }

    fn with_names(&self, application: Application) -> NamedApplication {
        let name = |symbol: SymbolId| SymbolName {
            local_id: self.facts(symbol.file).local_id(symbol.definition),
            first_line: self.definition(symbol).lines[0],
            is_test: self.definition(symbol).is_test,
        };
        let symbols = mentioned(&application).into_par_iter().map(|symbol| (symbol, name(symbol)));
        NamedApplication { symbols: symbols.collect(), application }
    }

    fn purposes(&self) -> Vec<Purpose> {
        let purpose = |file: &File| match file
            .source
            .as_ref()
            .map_or_else(|| Role::of_path(&file.path), |it| it.role)
        {
            _ if !file.is_included => Purpose::Ignored,
            _ if file.source.as_ref().is_some_and(|it| it.is_bundle()) => Purpose::Ignored,
            Role::Main | Role::Generated | Role::Tooling => Purpose::Application,
            Role::Test => Purpose::Test,
            Role::Example => Purpose::Example,
            Role::Vendored => Purpose::Ignored,
        };
        self.files.par_iter().map(purpose).collect()
    }
}

fn mentioned(application: &Application) -> Vec<SymbolId> {
    let (mut symbols, mut places) = (Vec::new(), Vec::<&Place>::new());
    for route in &application.routes {
        if let Handler::Definition(handler) = route.handler {
            symbols.push(handler);
        }
        places.extend(&route.clients);
    }
    for entity in &application.entities {
        symbols.extend(entity.symbol);
        places.extend(entity.accesses.iter().map(|access| &access.place));
    }
    for setting in &application.settings {
        places.extend(setting.also_at.iter().chain([&setting.place]));
    }
    symbols.extend(application.tasks.iter().filter_map(|task| task.handler));
    symbols.extend(places.into_iter().filter_map(|place| place.symbol()));
    symbols.sort_unstable();
    symbols.dedup();
    symbols
}
