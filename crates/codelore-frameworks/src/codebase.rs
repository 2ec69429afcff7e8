//! What the rules are given.

use codelore_facts::{
    DefinitionIndex, EntryPoint, FileId, FileImports, FileUses, Frontend, Package, Project,
    SymbolId,
};

/// A linked project.
#[derive(Clone, Copy)]
pub struct Codebase<'a> {
    /// Its `read` gives source files too.
    pub project: &'a Project<'a>,
    /// These three are indexed by file.
    pub imports: &'a [FileImports],
    pub uses: &'a [FileUses],
    pub purposes: &'a [Purpose],
    pub packages: &'a [Package],
    pub entry_points: &'a [EntryPoint],
}

/// What a file is to the application.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// It is part of it, or drives its tools.
    Application,
    /// What it serves, stores and reads is not the application's, but it may request a route.
    Test,
    /// The same, for an example or a benchmark that lives beside the application.
    Example,
    /// It is vendored or bundled, or is left out by a filter.
    Ignored,
}

impl<'a> Codebase<'a> {
    pub fn purpose(&self, file: FileId) -> Purpose {
        self.purposes.get(file.index()).copied().unwrap_or(Purpose::Ignored)
    }

    /// The source files of one family of languages, tests too. A notebook is no part of a program.
    pub(crate) fn sources(&self, frontend: &Frontend) -> Vec<FileId> {
        let files = self
            .project
            .files()
            .filter(|&(_, file)| frontend.owns(file) && !file.path.ends_with(".ipynb"));
        files.map(|(id, _)| id).filter(|&file| self.purpose(file) != Purpose::Ignored).collect()
    }

    /// The definitions directly inside one.
    pub(crate) fn children(&self, parent: SymbolId) -> impl Iterator<Item = SymbolId> + use<'a> {
        let (facts, first) = (self.project.facts(parent.file), parent.definition.0 + 1);
        let end = facts.definition(parent.definition).span.end;
        let later = (first..).map(DefinitionIndex).zip(&facts.definitions[first as usize..]);
        let inside = later.take_while(move |(_, definition)| definition.span.start < end);
        let own =
            inside.filter(move |(_, definition)| definition.parent == Some(parent.definition));
        own.map(move |(definition, _)| SymbolId { definition, ..parent })
    }

    /// The application's own files, source or not, with their paths.
    pub fn own_files(&self) -> impl Iterator<Item = (FileId, &'a str)> {
        let files = self.project.files().map(|(id, file)| (id, file.path));
        files.filter(|&(file, _)| self.purpose(file) == Purpose::Application)
    }
}
