//! Which program a parser of arguments belongs to.

use codelore_facts::{EntryKind, FileId, Package, SymbolId, paths};

use crate::application::{Place, Task, TaskKind};
use crate::codebase::Codebase;
use crate::run::Run;

/// No more subcommands than this are listed for one program.
pub(super) const MOST_SUBCOMMANDS: usize = 4096;

pub(super) struct Program {
    name: String,
    /// That of its package, if Cargo builds it.
    folder: Option<String>,
}

impl Program {
    /// The binary whose root is `file`, or else the only one that uses `parser` or shares its
    /// package. Where none does, the name that the parser gives itself has to do.
    pub(super) fn of(
        run: &Run<'_>,
        file: FileId,
        parser: Option<SymbolId>,
        own_name: Option<String>,
    ) -> Program {
        let codebase = run.codebase();
        let manifest = |file| package_of(codebase, file).map(|package| package.manifest);
        let users: Vec<FileId> =
            parser.iter().flat_map(|&it| run.users(it)).map(|&(user, _)| user).collect();
        let tests: [&dyn Fn(FileId) -> bool; 5] = [
            &|root| root == file,
            &|root| users.contains(&root),
            &|root| manifest(root) == manifest(file),
            &|root| {
                let folder = paths::parent(codebase.project.path(root));
                codebase.project.path(root).ends_with("/main.rs")
                    && paths::below(folder, codebase.project.path(file)).is_some()
            },
            &|root| users.iter().any(|&user| manifest(user) == manifest(root)),
        ];
        let binaries = codebase.entry_points.iter().filter(|entry| {
            entry.kind == EntryKind::Program && codebase.project.path(entry.file).ends_with(".rs")
        });
        let only = tests.iter().find_map(|test| {
            let mut fitting = binaries.clone().filter(|entry| test(entry.file));
            let entry = fitting.next().filter(|_| fitting.next().is_none())?;
            let folder = paths::parent(codebase.project.path(manifest(entry.file)?));
            Some(Program { name: entry.name.clone()?, folder: Some(folder.to_owned()) })
        });
        only.unwrap_or_else(|| {
            let package = package_of(codebase, file).map(|package| package.name.clone());
            let name = own_name.or(package).unwrap_or_else(|| crate::UNKNOWN_PART.to_owned());
            Program { name, folder: None }
        })
    }

    pub(super) fn subcommand(&self, words: &[String], place: Place, about: Option<String>) -> Task {
        let (program, words) = (&self.name, words.join(" "));
        Task {
            kind: TaskKind::Program,
            name: format!("{program} {words}"),
            place,
            command: self.folder.as_ref().map(|_| format!("cargo run --bin {program} -- {words}")),
            folder: self.folder.clone().unwrap_or_default(),
            detail: about,
            handler: None,
        }
    }
}

/// The innermost crate whose folder has the file.
pub(super) fn package_of(codebase: Codebase<'_>, file: FileId) -> Option<&Package> {
    let mut folders = paths::ancestors(paths::parent(codebase.project.path(file)));
    folders.find_map(|folder| {
        let manifest = codebase.project.file_at(&paths::child(folder, "Cargo.toml"))?;
        codebase.packages.iter().find(|package| package.manifest == manifest)
    })
}
