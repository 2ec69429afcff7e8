//! Which test files can run a piece of code.
//!
//! Each test file is followed forward, as a process of its own. Where a call is not bound, its name
//! is followed instead, but only to the types that this very test can have values of. So a miss
//! needs code that no name, string, base or decorator leads to.

mod definitions;
mod files;
mod graph;
mod nodes;
mod strings;
mod wired;

use codelore_frameworks::LinkKind;
use codelore_index::{Repo, Role};
use codelore_lang::{EdgeKind, EntryKind, FileId, Language, Relation, SymbolId, paths};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::graph::{Graph, Node, Steps};
use self::nodes::{Folder, Nodes};
use self::strings::{Strings, word};
use crate::Place;
use crate::application::Wiring;
use crate::reach::is_override;

pub(crate) struct Selector<'a> {
    nodes: Nodes<'a>,
    graph: Graph,
    /// Sorted.
    pub(crate) tests: Vec<FileId>,
    /// By test: where it starts.
    starts: Vec<Vec<Node>>,
}

impl<'a> Selector<'a> {
    pub(crate) fn new(wiring: &Wiring<'a>) -> Result<Selector<'a>, codelore_index::Error> {
        let repo = wiring.repo;
        let (strings, mut survey) =
            rayon::join(|| strings::of_sources(repo), || Survey::new(wiring));
        let (strings, mut steps) = (strings?, Steps::default());
        survey.add_prefixes(&strings, &mut steps);
        wired::add_steps(&survey, wiring, &mut steps);
        let sources: Vec<_> = repo.sources().zip(&strings).collect();
        let of_files =
            sources.into_par_iter().fold(Steps::default, |mut steps, ((file, source), strings)| {
                definitions::add_steps(&survey, file, source.language, &mut steps);
                files::add_steps(&survey, file, source, &mut steps);
                files::add_strings(&survey, file, strings, &mut steps);
                steps
            });
        of_files.collect::<Vec<_>>().into_iter().for_each(|more| steps.0.extend(more.0));
        let starts = survey.tests.iter().map(|&test| survey.start_of(test)).collect();
        let Survey { nodes, tests, .. } = survey;
        Ok(Selector {
            graph: Graph { count: nodes.count as usize, steps: steps.0 },
            nodes,
            tests,
            starts,
        })
    }

    /// The test files that can come to any of the places, sorted, each with a rough distance.
    pub(crate) fn tests_reaching(&self, places: &[Place]) -> Vec<(FileId, u32)> {
        let ends: Vec<Node> = places.iter().map(|&place| self.nodes.at(place)).collect();
        let arrivals = self.graph.arrivals(&self.starts, &ends);
        self.tests
            .iter()
            .zip(arrivals)
            .filter_map(|(&test, distance)| Some((test, distance?)))
            .collect()
    }

    /// Those of the symbols that only a guess leads any test to.
    pub(crate) fn untested(&self, mut symbols: Vec<SymbolId>) -> Vec<SymbolId> {
        if !symbols.is_empty() {
            let is_reached = self.graph.reached_without_guesses(&self.starts);
            symbols.retain(|&symbol| !is_reached[self.nodes.used(symbol) as usize]);
        }
        symbols
    }
}

/// Whether a test runner would find a test in the file.
pub fn holds_tests(repo: &Repo, file: FileId) -> bool {
    let Some(source) = repo.source(file) else { return false };
    let (path, facts) = (repo.path(file), repo.facts(file));
    let has_test_code = match source.role {
        Role::Test => !path.split('/').any(|part| matches!(part, "testdata" | "__mocks__")),
        Role::Vendored => false,
        _ => facts.definitions.iter().any(|definition| definition.is_test),
    };
    // A module of the project's may be called `tests`.
    let is_code = || {
        let users = repo.graph().predecessors(source.node).iter().map(|&node| repo.file_of(node));
        let mut own = users.filter(|&user| repo.role(user) == Some(Role::Main));
        source.language.runs_imports()
            && own.any(|it| repo.edge(it, file).is_some_and(|it| it.runs_at_load()))
    };
    has_test_code && !is_code() && (source.language.customs().unwritten.holds_tests)(path, facts)
}

/// What must be known of the whole repository before the steps of one file can be told.
struct Survey<'a> {
    repo: &'a Repo,
    nodes: Nodes<'a>,
    /// Sorted.
    tests: Vec<FileId>,
    /// Those of them that only a runner's settings make tests, sorted.
    configured: Vec<FileId>,
    /// By node: whether code leads to the definition by its name, or by one that it overrides.
    named: Vec<bool>,
    /// By file: whether another needs it, other than a test that needs the project's own code.
    is_imported: Vec<bool>,
    /// By folder: how many more of its files are not imported than are.
    unimported_excess: FxHashMap<&'a str, i32>,
    /// They run only where they are asked for.
    fixtures: FxHashSet<SymbolId>,
    /// The folders for which some file prepares the tests.
    prepared: FxHashSet<Node>,
    prefixes: FxHashMap<String, Node>,
}

impl<'a> Survey<'a> {
    fn new(wiring: &Wiring<'a>) -> Survey<'a> {
        let repo = wiring.repo;
        let sources: Vec<FileId> = repo.sources().map(|(file, _)| file).collect();
        let mut configured = repo.configured_tests();
        configured.retain(|&file| repo.source(file).is_some() && !holds_tests(repo, file));
        let is_test =
            |file: &FileId| holds_tests(repo, *file) || configured.binary_search(file).is_ok();
        let (nodes, tests) = rayon::join(
            || Nodes::new(repo),
            || sources.par_iter().copied().filter(is_test).collect(),
        );
        let mut named = vec![false; nodes.count as usize];
        for (file, source) in repo.sources() {
            // A test of a method does not show that no library calls it too.
            let counts =
                source.role != Role::Test || !source.language.customs().unwritten.hides_interfaces;
            for used in repo.uses(file).uses.iter().filter(|it| it.relation != Relation::Imports) {
                let heir = used.from.filter(|_| is_override(repo, used));
                let symbol = heir.map_or(used.to, |definition| SymbolId { file, definition });
                named[nodes.used(symbol) as usize] |=
                    counts || repo.role(symbol.file) == Some(Role::Test);
            }
        }
        let open =
            repo.sources().filter(|(_, it)| it.language.runs_imports()).flat_map(|(file, _)| {
                repo.uses(file)
                    .others()
                    .open_members
                    .iter()
                    .map(move |&(_, name)| word(repo.facts(file).name(name)))
            });
        open.filter_map(|name| nodes.member(name)).for_each(|name| named[name as usize] = true);
        let mut is_imported = vec![false; repo.all_files().count()];
        for edge in repo.edges().iter().filter(|edge| edge.kind != EdgeKind::Module) {
            let is_own = |file| repo.role(file) != Some(Role::Test);
            is_imported[edge.to.index()] |= is_own(edge.from) || !is_own(edge.to);
        }
        let mut unimported_excess = FxHashMap::default();
        for &file in sources.iter().filter(|&&file| !repo.is_folder_index(file)) {
            let excess = unimported_excess.entry(paths::parent(repo.path(file))).or_default();
            *excess += if is_imported[file.index()] { -1 } else { 1 };
        }
        let links = wiring.application.links.iter().filter(|link| link.kind == LinkKind::Fixture);
        let (fixtures, (prepared, prefixes)) =
            (links.map(|link| link.to).collect(), Default::default());
        let mut survey = Survey {
            repo,
            nodes,
            tests,
            configured,
            named,
            is_imported,
            unimported_excess,
            fixtures,
            prepared,
            prefixes,
        };
        survey.prepared =
            sources.iter().filter_map(|&file| survey.folder_prepared_by(file)).collect();
        survey
    }

    fn is_named(&self, symbol: SymbolId) -> bool {
        self.named[self.nodes.used(symbol) as usize]
    }

    /// Whether any code takes a member of this name from something of unknown type.
    fn is_taken_somewhere(&self, name: &str) -> bool {
        self.nodes.member(word(name)).is_some_and(|it| self.named[it as usize])
    }

    /// Whether a method that no code names can run all the same.
    fn may_be_reflected(&self, language: Language) -> bool {
        language.runs_imports()
            || language.has_folder_packages()
            || language.customs().unwritten.is_reflective
    }

    /// Whether most of a folder's files are imported by nothing.
    fn is_folder_of_plugins(&self, folder: &str) -> bool {
        self.unimported_excess.get(folder).is_some_and(|&excess| excess >= 0)
    }

    fn programs(&self) -> impl Iterator<Item = FileId> {
        let programs = self.repo.entry_points().iter().filter(|it| it.kind == EntryKind::Program);
        programs.map(|it| it.file).filter(|&file| self.repo.role(file) != Some(Role::Example))
    }

    /// The state in which a file that prepares tests, such as a runner's configuration, has run.
    fn folder_prepared_by(&self, file: FileId) -> Option<Node> {
        let (path, language) = (self.repo.path(file), self.repo.source(file)?.language);
        if !(language.customs().unwritten.prepares_tests)(path) {
            return None;
        }
        // What a build script makes is in all that uses its package.
        let state = if language.runs_imports() { Folder::Tested } else { Folder::Entered };
        self.nodes.folder(language, self.repo.package_folder(path), state)
    }

    /// Gives each start of a name a node, which leads to the names that it starts.
    fn add_prefixes(&mut self, strings: &[Strings], steps: &mut Steps) {
        let repo = self.repo;
        for (_, prefix) in strings.iter().flat_map(|strings| &strings.prefixes) {
            if !self.prefixes.contains_key(prefix) {
                self.prefixes.insert(prefix.clone(), self.nodes.count);
                self.nodes.count += 1;
            }
        }
        let symbols = repo.sources().flat_map(|(file, _)| repo.symbols_of(file));
        let callable = symbols.filter(|(_, definition)| definition.kind.is_callable());
        let names: FxHashSet<&str> = callable.map(|(symbol, _)| repo.name(symbol)).collect();
        for name in names {
            // The rest is a name of its own, which starts after `_` or with a capital.
            let is_joint =
                |&(at, letter): &(usize, char)| letter.is_uppercase() || name[..at].ends_with('_');
            let starts = name
                .char_indices()
                .filter(is_joint)
                .filter_map(|(at, _)| self.prefixes.get(&name[..at]));
            starts.for_each(|&start| {
                self.nodes.member(word(name)).into_iter().for_each(|it| steps.add(start, it))
            });
        }
    }

    fn start_of(&self, test: FileId) -> Vec<Node> {
        let Survey { repo, nodes, .. } = self;
        let Some(source) = repo.source(test) else { return Vec::new() };
        let is_all_test = source.role == Role::Test || self.configured.binary_search(&test).is_ok();
        let own = repo.symbols_of(test).filter(|(_, it)| is_all_test || it.is_test);
        let folders = paths::ancestors(paths::parent(repo.path(test)));
        let folders = folders.filter_map(|it| nodes.folder(source.language, it, Folder::Tested));
        // A runner calls what a class of tests inherits, too.
        let own = own.flat_map(|(symbol, it)| {
            let is_suite = it.kind.is_type()
                && (it.is_test && it.parent.is_none() || repo.name(symbol).contains("Test"));
            [nodes.used(symbol)].into_iter().chain(is_suite.then(|| nodes.open(symbol)))
        });
        own.chain(folders).chain([nodes.loaded(test)]).collect()
    }
}
