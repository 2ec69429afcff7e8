//! All that the pages are written from, worked out once.

use std::ops::Range;

use codelore_context::Usage;
use codelore_context::domains::{DomainId, Domains, Evidence};
use codelore_graph::Node;
use codelore_index::Repo;
use codelore_lang::{FileId, Kind, Relation, SymbolId, Visibility, paths};
use codelore_pages::drift::{AnchorChecker, CurrentCode, Moves};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// Methods that so many types have that they say nothing about one.
const COMMONPLACE: &[&str] = &[
    "len", "is_empty", "size", "isEmpty", "clone", "iterator", "equals", "hashCode", "toString",
    "String",
];

pub(super) struct Atlas<'a> {
    pub(super) repo: &'a Repo,
    pub(super) code: &'a CurrentCode<'a>,
    pub(super) moves: &'a Moves,
    pub(super) usage: &'a Usage,
    pub(super) importance: &'a [f64],
    pub(super) domains: &'a Domains,
    pub(super) overview_path: &'a str,
    pub(super) domain_paths: &'a [String],
    /// By node: whether it is the project's own code.
    pub(super) is_own: Vec<bool>,
    /// By domain: all of its files, and then the project's own among them.
    pub(super) members: Vec<Vec<Node>>,
    pub(super) own_members: Vec<Vec<Node>>,
    /// By domain: the project's own files in languages that are not read.
    pub(super) unread_members: Vec<Vec<FileId>>,
    /// By domain: its top-level definitions with their weights, heaviest first.
    pub(super) symbols: Vec<Vec<(SymbolId, f64)>>,

    paths: Vec<&'a str>,
    /// By node: the same as `symbols`, for one file.
    symbols_by_file: Vec<Vec<(SymbolId, f64)>>,
    methods: FxHashMap<SymbolId, Vec<SymbolId>>,
    /// By name: each such method's share of the calls that could not be bound. It only ranks.
    possible_callers: FxHashMap<&'a str, f64>,
}

impl<'a> Atlas<'a> {
    pub(super) fn new(
        evidence: Evidence<'a>,
        checker: &'a AnchorChecker<'a>,
        domains: &'a Domains,
        overview_path: &'a str,
        domain_paths: &'a [String],
    ) -> Atlas<'a> {
        let Evidence { repo, usage, importance } = evidence;
        let own = evidence.deciding_nodes();
        let mut is_own = vec![false; repo.source_count()];
        let mut methods: FxHashMap<SymbolId, Vec<SymbolId>> = FxHashMap::default();
        for &node in &own {
            is_own[node as usize] = true;
            for (symbol, definition) in repo.symbols_of(repo.file_of(node)) {
                let is_open = definition.visibility != Visibility::Private && !definition.is_test;
                if definition.kind == Kind::Method && is_open {
                    repo.owner(symbol)
                        .into_iter()
                        .for_each(|it| methods.entry(it).or_default().push(symbol));
                }
            }
        }
        let of_file = |(node, &is_own): (usize, &bool)| match is_own {
            true => top_level_symbols(evidence, repo.file_of(node as Node), &methods),
            false => Vec::new(),
        };
        let symbols_by_file: Vec<_> = is_own.par_iter().enumerate().map(of_file).collect();
        let members = domains.members();
        let only_own =
            |nodes: &Vec<Node>| nodes.iter().copied().filter(|&it| is_own[it as usize]).collect();
        let own_members: Vec<Vec<Node>> = members.iter().map(only_own).collect();
        let of_domain = |nodes: &Vec<Node>| {
            let all = nodes.iter().flat_map(|&node| symbols_by_file[node as usize].iter().copied());
            heaviest_of_each_name(repo, all.collect())
        };
        let symbols: Vec<_> = own_members.par_iter().map(of_domain).collect();
        Atlas {
            code: &checker.code,
            moves: &checker.moves,
            paths: repo.sources().map(|(file, _)| repo.path(file)).collect(),
            possible_callers: possible_callers(repo, &methods),
            repo,
            usage,
            importance,
            domains,
            overview_path,
            domain_paths,
            is_own,
            members,
            own_members,
            unread_members: (0..domains.list.len())
                .map(|it| domains.unread_members(it).collect())
                .collect(),
            symbols,
            symbols_by_file,
            methods,
        }
    }

    pub(super) fn name(&self, domain: DomainId) -> &'a str {
        &self.domains.list[domain].name
    }

    pub(super) fn path(&self, node: Node) -> &'a str {
        self.paths[node as usize]
    }

    /// The source files in a folder and below it. They are neighbours, as nodes are sorted by path.
    pub(super) fn nodes_in(&self, folder: &str) -> Range<Node> {
        let prefix = paths::child(folder, "");
        let start = self.paths.partition_point(|path| **path < *prefix);
        let length = self.paths[start..].partition_point(|path| path.starts_with(&prefix));
        start as Node..(start + length) as Node
    }

    pub(super) fn count_own_in(&self, folder: &str) -> usize {
        let unread = self.domains.unread.iter().map(|&(file, _)| self.repo.path(file));
        self.nodes_in(folder).filter(|&node| self.is_own[node as usize]).count()
            + unread.filter(|path| paths::below(folder, path).is_some()).count()
    }

    /// The project's own files in a domain, read or not, each with its importance.
    pub(super) fn own_paths(&self, domain: DomainId) -> impl Iterator<Item = (&'a str, f64)> {
        /// About that of an ordinary file.
        const UNRANKED: f64 = 0.2;
        let read = self.own_members[domain].iter();
        let unread =
            self.unread_members[domain].iter().map(|&file| (self.repo.path(file), UNRANKED));
        read.map(|&node| (self.path(node), self.importance[node as usize])).chain(unread)
    }

    /// The innermost folder that holds all of them.
    pub(super) fn common_folder(&self, domain: DomainId) -> &'a str {
        let folders = self.own_paths(domain).map(|(path, _)| paths::parent(path));
        folders.reduce(paths::common_folder).unwrap_or_default()
    }

    /// The domains directly below `parent`, those that matter most first.
    pub(super) fn children(&self, parent: Option<DomainId>) -> Vec<DomainId> {
        self.domains.ranked_children(parent, &self.members, self.evidence())
    }

    pub(super) fn evidence(&self) -> Evidence<'a> {
        Evidence { repo: self.repo, usage: self.usage, importance: self.importance }
    }

    /// A file's top-level definitions with their weights, heaviest first.
    pub(super) fn symbols_of(&self, node: Node) -> &[(SymbolId, f64)] {
        &self.symbols_by_file[node as usize]
    }

    /// The methods that tell most about a type, with their weights, heaviest first.
    pub(super) fn methods_of(&self, class: SymbolId) -> Vec<(SymbolId, f64)> {
        let weigh = |&method: &SymbolId| {
            let uses = &self.repo.uses(method.file).uses;
            let own = &uses[uses.partition_point(|it| it.from < Some(method.definition))..];
            let mut own = own.iter().take_while(|it| it.from == Some(method.definition));
            // An override repeats what the base already says.
            let is_override =
                own.any(|it| matches!(it.relation, Relation::Overrides | Relation::Implements));
            let possible =
                self.possible_callers.get(self.repo.name(method)).copied().unwrap_or(0.0);
            let users = self.usage.users(method) + possible.sqrt();
            let documented = if self.repo.definition(method).doc.is_some() { 1.3 } else { 1.0 };
            (method, users * documented * if is_override { 0.25 } else { 1.0 })
        };
        let methods = self.methods.get(&class).into_iter().flatten();
        let open = methods.filter(|&&it| {
            !self.repo.name(it).starts_with('_') && !COMMONPLACE.contains(&self.repo.name(it))
        });
        heaviest_of_each_name(self.repo, open.map(weigh).filter(|it| it.1 >= 0.5).collect())
    }

    pub(super) fn text(&self, file: FileId) -> Option<&'a str> {
        self.code.text(file)
    }
}

fn possible_callers<'a>(
    repo: &'a Repo,
    methods: &FxHashMap<SymbolId, Vec<SymbolId>>,
) -> FxHashMap<&'a str, f64> {
    let mut counts: FxHashMap<&str, (u32, u32)> = FxHashMap::default();
    for &method in methods.values().flatten() {
        counts.entry(repo.name(method)).or_default().1 += 1;
    }
    for (file, _) in repo.sources() {
        for call in &repo.uses(file).possible_calls {
            counts.entry(repo.facts(file).name(call.name)).and_modify(|count| count.0 += 1);
        }
    }
    let share = |(name, (calls, namesakes))| (name, f64::from(calls) / f64::from(namesakes));
    counts.into_iter().map(share).collect()
}

fn top_level_symbols(
    evidence: Evidence<'_>,
    file: FileId,
    methods: &FxHashMap<SymbolId, Vec<SymbolId>>,
) -> Vec<(SymbolId, f64)> {
    let Evidence { repo, usage, .. } = evidence;
    let facts = repo.facts(file);
    let top_level = repo.symbols_of(file).filter(|(_, definition)| {
        let is_in_module =
            definition.parent.is_none_or(|it| facts.definition(it).kind == Kind::Module);
        let is_named_thing =
            !matches!(definition.kind, Kind::Module | Kind::Implementation | Kind::Method);
        is_in_module
            && is_named_thing
            && !definition.is_test
            && !facts.name(definition.name).ends_with("__")
            && facts.name(definition.name) != "_"
    });
    let weigh = |(symbol, _)| {
        // In Go and Rust, most of a type stands outside of its definition.
        let outside = methods.get(&symbol).into_iter().flatten();
        let outside =
            outside.filter(|&&it| repo.definition(it).parent != Some(symbol.definition)).count();
        (symbol, usage.weight(repo, symbol) * (1.0 + outside as f64 / 2.0).powf(0.3))
    };
    heaviest_of_each_name(repo, top_level.map(weigh).collect())
}

fn heaviest_of_each_name(repo: &Repo, mut symbols: Vec<(SymbolId, f64)>) -> Vec<(SymbolId, f64)> {
    symbols.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut seen = FxHashSet::default();
    symbols.retain(|&(symbol, _)| seen.insert(repo.name(symbol)));
    symbols
}
