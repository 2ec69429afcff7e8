//! The states that a running test can be in, each with its number.

use codelore_index::Repo;
use codelore_lang::{FileId, Language, SymbolId, paths};
use rustc_hash::FxHashMap;

use super::graph::Node;
use super::strings::{Word, word};
use crate::Place;

pub(super) struct Nodes<'a> {
    /// By file: the first of its nodes.
    first: Vec<Node>,
    /// The first of the two nodes for each name of a definition, a file or a folder.
    names: FxHashMap<Word, Node>,
    /// The first of the nodes for each folder with source, by family of languages.
    folders: FxHashMap<(usize, &'a str), Node>,
    first_application: Node,
    pub(super) count: Node,
}

impl<'a> Nodes<'a> {
    pub(super) fn new(repo: &'a Repo) -> Nodes<'a> {
        let mut count = 0;
        let mut take = |number: usize| {
            count += number as Node;
            count - number as Node
        };
        let sizes = repo.all_files().map(|(file, _)| 2 + 2 * repo.facts(file).definitions.len());
        let first: Vec<Node> = sizes.map(&mut take).collect();
        let (mut names, mut folders) = (FxHashMap::default(), FxHashMap::default());
        for (id, file) in repo.all_files() {
            let facts = repo.facts(id);
            let defined = facts.definitions.iter().map(|definition| facts.name(definition.name));
            for name in defined.chain(file.path.split('/')).chain([paths::stem(&file.path)]) {
                names.entry(word(name)).or_insert_with(|| take(2));
            }
            for family in file.source.iter().map(|source| source.language.family()) {
                for folder in paths::ancestors(paths::parent(&file.path)) {
                    folders.entry((family, folder)).or_insert_with(|| take(4));
                }
            }
        }
        let first_application = take(Language::all().count());
        Nodes { first, names, folders, first_application, count }
    }

    /// The file's top level has run, or a file that is no source has been opened.
    pub(super) fn loaded(&self, file: FileId) -> Node {
        self.first[file.index()]
    }

    /// The file is in the hands of code that may use anything in it.
    pub(super) fn whole(&self, file: FileId) -> Node {
        self.first[file.index()] + 1
    }

    /// A function runs, a variable is read, or a type has values.
    pub(super) fn used(&self, symbol: SymbolId) -> Node {
        self.first[symbol.file.index()] + 2 + 2 * symbol.definition.0
    }

    /// A library may call any method of the type.
    pub(super) fn open(&self, symbol: SymbolId) -> Node {
        self.used(symbol) + 1
    }

    pub(super) fn at(&self, place: Place) -> Node {
        place.symbol().map_or(self.loaded(place.file), |symbol| self.used(symbol))
    }

    /// The same for a line, which may be one that runs only if its file is the program.
    pub(super) fn on_line(&self, repo: &Repo, place: Place, line: u32) -> Node {
        let part = repo.facts(place.file).script_part.filter(|_| place.definition.is_none());
        match part.is_some_and(|(_, [first, last])| (first..=last).contains(&line)) {
            true => self.whole(place.file),
            false => self.at(place),
        }
    }

    /// A member of this name is taken from something whose type is not known.
    pub(super) fn member(&self, name: Word) -> Option<Node> {
        self.names.get(&name).copied()
    }

    /// A string is this name, or a path or a dotted name that ends in it.
    pub(super) fn spelled(&self, name: Word) -> Option<Node> {
        Some(self.member(name)? + 1)
    }

    pub(super) fn folder(&self, language: Language, folder: &str, state: Folder) -> Option<Node> {
        Some(self.folders.get(&(language.family(), folder))? + state as Node)
    }

    /// What is written in a family of languages has been started as a whole.
    pub(super) fn application(&self, language: Language) -> Node {
        self.first_application + language.family() as Node
    }
}

#[derive(Clone, Copy)]
pub(super) enum Folder {
    /// A test in it or below it runs.
    Tested,
    /// Any code in it or below it is loaded.
    Entered,
    /// The package that it is has been loaded.
    Package,
    /// The same, with its tests.
    TestPackage,
}
