//! The rules for files that are not code: schemas, task files and configuration.

mod configuration;
mod dotenv;
mod migrations;
mod prisma;
mod services;
pub(crate) mod tables;
pub(crate) mod tasks;

use codelore_facts::{FileId, paths};
use codelore_formats::Parsed;
use codelore_text::secrets::mask;

use crate::application::{Place, Topic};
use crate::codebase::Codebase;
use crate::findings::Findings;

/// A file with more faults than this is something else than its name says.
const MOST_PROBLEMS: usize = 5;

/// It runs before the rules for code, which may add to what it finds.
pub(crate) fn read(codebase: Codebase<'_>, found: &mut Findings) {
    prisma::read(codebase, found);
    tables::read(codebase, found);
    configuration::read(codebase, found);
    services::read(codebase, found);
    tasks::read(codebase, found);
}

/// It runs after them, and adds to what they have found.
pub(crate) fn complete(codebase: Codebase<'_>, found: &mut Findings) {
    dotenv::explain(codebase, found);
}

impl Findings {
    /// What `parse` makes of a file. Whatever cannot be read becomes a gap.
    pub(crate) fn parse<T>(
        &mut self,
        codebase: Codebase<'_>,
        file: FileId,
        topic: Topic,
        parse: impl FnOnce(&str) -> Parsed<T>,
    ) -> Option<T> {
        let parsed = parse(&self.text_of(codebase, file, topic)?);
        let name = paths::file_name(codebase.project.path(file));
        for problem in parsed.problems.iter().take(MOST_PROBLEMS) {
            let what = format!("a part of {name} that cannot be read: {}", mask(&problem.message));
            self.not_followed(topic, &what, Place::line_of(file, problem.line));
        }
        Some(parsed.value)
    }

    fn text_of(&mut self, codebase: Codebase<'_>, file: FileId, topic: Topic) -> Option<String> {
        let text = codebase.project.read(file);
        if text.is_none() {
            let name = paths::file_name(codebase.project.path(file));
            let what = format!("{name}, which is too large or is no text");
            self.not_followed(topic, &what, Place::line_of(file, 1));
        }
        text
    }
}

/// The first of these files that a folder has.
pub(crate) fn file_in(codebase: Codebase<'_>, folder: &str, names: &[&str]) -> Option<FileId> {
    names.iter().find_map(|name| codebase.project.file_at(&paths::child(folder, name)))
}

/// The innermost folder, from `folder` up, that has one of these files.
pub(crate) fn folder_with<'a>(
    codebase: Codebase<'_>,
    folder: &'a str,
    names: &[&str],
) -> Option<&'a str> {
    paths::ancestors(folder).find(|folder| file_in(codebase, folder, names).is_some())
}
