//! Who really uses what: the symbol graph summed up by symbol and by file.
//!
//! The file graph ends at `__init__.py` and barrel files, as the toolchain's does. This one goes
//! on to the file that defines each name, which is the one that a reader needs.

use codelore_graph::{Graph, Node};
use codelore_index::{Repo, Role};
use codelore_lang::{EdgeKind, FileId, Kind, Relation, SymbolId, Visibility, paths};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::words;

pub struct Usage {
    /// Source files, with an edge to each file whose definitions they use, weighed by how many.
    /// Tests inside a file do not count.
    pub graph: Graph,
    /// By node: the top-level definitions of other files that it uses, sorted.
    used: Vec<Vec<SymbolId>>,
    /// By file and definition: the files that use it or its members.
    users: Vec<Vec<Users>>,
    /// How often the README names a symbol.
    fame: FxHashMap<SymbolId, u32>,
}

#[derive(Clone, Copy, Default)]
struct Users {
    /// The project's own files, each by its standing.
    own: f32,
    tests: f32,
}

/// A vote that stands for a test.
const TEST_USER: f32 = 0.0;
const OWN_FILE_USER: f32 = 0.3;
/// A name that a package's index file passes on is offered to the world.
const REEXPORTING_USER: f32 = 1.5;

impl Usage {
    pub fn new(repo: &Repo) -> Usage {
        let files: Vec<FileId> = repo.sources().map(|(file, _)| file).collect();
        let (votes, used): (Vec<_>, Vec<_>) =
            files.par_iter().map(|&file| (votes_of(repo, file), used_by(repo, file))).unzip();
        let mut users = vec![Vec::new(); files.last().map_or(0, |last| last.index() + 1)];
        for &file in &files {
            users[file.index()] = vec![Users::default(); repo.facts(file).definitions.len()];
        }
        for (symbol, vote) in votes.into_iter().flatten() {
            let users = &mut users[symbol.file.index()][symbol.definition.0 as usize];
            users.own += vote;
            users.tests += f32::from(vote == TEST_USER);
        }
        let edges = (0..).zip(&files).zip(&used).flat_map(|((from, &file), used)| {
            targets_of(repo, file, used).into_iter().map(move |(to, weight)| (from, to, weight))
        });
        Usage {
            graph: Graph::from_edges(files.len(), edges).unwrap_or_default(),
            used,
            users,
            fame: named_in_readme(repo),
        }
    }

    /// The top-level definitions of other files that a file uses, itself or through a member.
    pub fn used_by(&self, node: Node) -> &[SymbolId] {
        &self.used[node as usize]
    }

    /// Roughly how many files use a symbol or its members.
    pub fn users(&self, symbol: SymbolId) -> f64 {
        let Users { own, tests } = self.users[symbol.file.index()][symbol.definition.0 as usize];
        // What tests use is the interface, but they are many and repeat themselves.
        f64::from(own + 0.7 * tests.sqrt())
    }

    /// How many tests and examples do.
    pub fn testers(&self, symbol: SymbolId) -> f64 {
        f64::from(self.users[symbol.file.index()][symbol.definition.0 as usize].tests)
    }

    /// How much the README makes of a symbol: 0 if it is not named there, and about 1 if it is.
    pub fn fame(&self, symbol: SymbolId) -> f64 {
        self.fame.get(&symbol).map_or(0.0, |&count| f64::from(count).ln_1p())
    }

    /// How much a reader needs to know a symbol. Wide use counts most, but a one-line helper
    /// explains less than a large type, and what is documented and public was meant to be read.
    pub fn weight(&self, repo: &Repo, symbol: SymbolId) -> f64 {
        let definition = repo.definition(symbol);
        let lines = f64::from(definition.lines[1].saturating_sub(definition.lines[0]) + 1);
        let openness = match definition.visibility {
            Visibility::Public => 1.0,
            Visibility::Internal => 0.7,
            Visibility::Private => 0.4,
        };
        let documented = if definition.doc.is_some() { 1.3 } else { 1.0 };
        (1.0 + 0.5 * self.fame(symbol))
            * (0.2 + self.users(symbol)).powf(0.6)
            * (8.0 + lines).powf(0.35)
            * openness
            * documented
    }
}

/// The README of a folder.
pub fn readme_in(repo: &Repo, folder: &str) -> Option<FileId> {
    let names = ["README", "Readme", "readme"].into_iter().flat_map(|stem| {
        [".md", ".rst", ".markdown", ".adoc", ".txt", ""].map(|ending| [stem, ending].concat())
    });
    names.filter_map(|name| repo.file_at(&paths::child(folder, &name))).next()
}

/// The public types and functions that the README shows, and whose names are theirs alone.
fn named_in_readme(repo: &Repo) -> FxHashMap<SymbolId, u32> {
    let text = readme_in(repo, "").and_then(|file| repo.text(file).ok()?).unwrap_or_default();
    let mut named: FxHashMap<&str, (u32, Vec<SymbolId>)> = FxHashMap::default();
    words::code_names(&text).for_each(|name| named.entry(name).or_default().0 += 1);
    for (file, _) in repo.sources().filter(|(_, source)| source.role == Role::Main) {
        for (symbol, definition) in repo.symbols_of(file) {
            let is_thing = definition.kind.is_type() || definition.kind == Kind::Function;
            if is_thing
                && definition.parent.is_none()
                && definition.visibility == Visibility::Public
            {
                named.get_mut(repo.name(symbol)).into_iter().for_each(|it| it.1.push(symbol));
            }
        }
    }
    let sole = named.into_values().filter(|(_, symbols)| symbols.len() == 1);
    sole.map(|(count, symbols)| (symbols[0], count)).collect()
}

/// A symbol and what it belongs to, up to the definition that stands directly in a module.
fn with_owners(repo: &Repo, symbol: SymbolId) -> impl Iterator<Item = SymbolId> {
    /// Owners named by broken code could form a loop.
    const MOST_OWNERS: usize = 16;
    let owner = |&inner: &SymbolId| {
        repo.owner(inner).filter(|&owner| repo.definition(owner).kind != Kind::Module)
    };
    std::iter::successors(Some(symbol), owner).take(MOST_OWNERS)
}

/// The one vote that a file gives to each symbol that it uses.
fn votes_of(repo: &Repo, file: FileId) -> Vec<(SymbolId, f32)> {
    let Some(source) = repo.source(file) else { return Vec::new() };
    let is_index = source.language.is_folder_index(repo.path(file));
    let mut votes = Vec::new();
    for it in &repo.uses(file).uses {
        let is_in_test = it.from.is_some_and(|from| repo.facts(file).definition(from).is_test);
        let vote = match it.relation {
            _ if source.role != Role::Main || is_in_test => TEST_USER,
            _ if it.to.file == file => OWN_FILE_USER,
            Relation::Imports if is_index => REEXPORTING_USER,
            _ => 1.0,
        };
        votes.extend(with_owners(repo, it.to).map(|symbol| (symbol, vote)));
    }
    votes.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    votes.dedup_by_key(|vote| vote.0);
    votes
}

fn used_by(repo: &Repo, file: FileId) -> Vec<SymbolId> {
    let is_main = repo.role(file) == Some(Role::Main);
    let uses = repo.uses(file).uses.iter().filter(|it| {
        let is_in_test = it.from.is_some_and(|from| repo.facts(file).definition(from).is_test);
        !(it.to.file == file || is_main && is_in_test || is_implied(repo, file, it.relation, it.to))
    });
    let mut used: Vec<SymbolId> = uses.filter_map(|it| with_owners(repo, it.to).last()).collect();
    used.retain(|symbol| symbol.file != file);
    used.sort_unstable();
    used.dedup();
    used
}

/// A Go type implements interfaces that its file has never heard of, and does not depend on them.
fn is_implied(repo: &Repo, file: FileId, relation: Relation, to: SymbolId) -> bool {
    relation == Relation::Implements && repo.edge(file, to.file).is_none()
}

/// The files whose definitions are used, and faintly those that are only imported.
fn targets_of(repo: &Repo, file: FileId, used: &[SymbolId]) -> Vec<(Node, f64)> {
    let groups = used.chunk_by(|a, b| a.file == b.file);
    let by_symbol = groups.map(|group| (group[0].file, (group.len() as f64).sqrt()));
    let imported = repo.edges_from(file).iter().filter(|edge| {
        let is_counted = used.binary_search_by_key(&edge.to, |symbol| symbol.file).is_ok();
        !is_counted && !edge.is_test_only && !edge.is_dynamic()
    });
    let by_import =
        imported.map(|edge| (edge.to, if edge.kind == EdgeKind::Module { 0.1 } else { 0.3 }));
    by_symbol
        .chain(by_import)
        .filter_map(|(to, weight)| Some((repo.node_of(to)?, weight)))
        .collect()
}
