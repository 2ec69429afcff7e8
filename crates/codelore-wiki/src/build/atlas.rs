//! All that the pages are written from, worked out once.

use std::ops::Range;

use codelore_context::Usage;
use codelore_context::application::entity_of_route;
use codelore_context::domains::{DomainId, Domains, Evidence};
use codelore_frameworks::Application;
use codelore_graph::Node;
use codelore_index::{Repo, Role};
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
    /// The definitions that handle a route.
    pub(super) handlers: FxHashSet<SymbolId>,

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
        application: &Application,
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
            handlers: application
                .routes
                .iter()
                .flat_map(|it| entity_of_route(it).symbols)
                .collect(),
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
            unread_members: (0..domains.list.len())
                .map(|it| {
                    // Schemas and scripts are much of a domain only where it has nothing else.
                    let counts =
                        |&file: &FileId| own_members[it].is_empty() || !evidence.is_auxiliary(file);
                    domains.unread_members(it).filter(counts).collect()
                })
                .collect(),
            own_members,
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

    pub(super) fn domain_of(&self, file: FileId) -> Option<DomainId> {
        Some(self.domains.domain_of[self.repo.node_of(file)? as usize])
    }

    /// Whether a file is in a domain, or in a part of it.
    pub(super) fn is_in(&self, file: FileId, domain: DomainId) -> bool {
        self.domain_of(file).is_some_and(|own| self.domains.ancestry(own).any(|it| it == domain))
    }

    pub(super) fn is_own_file(&self, file: FileId) -> bool {
        self.repo.node_of(file).is_some_and(|node| self.is_own[node as usize])
    }

    /// Whether a file was copied from a kit, or is data in the form of code. Much may use it, and
    /// yet it tells nothing of this project.
    pub(super) fn is_stock(&self, file: FileId) -> bool {
        paths::is_stock(self.repo.path(file))
    }

    pub(super) fn importance_of(&self, file: FileId) -> f64 {
        self.repo.node_of(file).map_or(0.0, |node| self.importance[node as usize])
    }

    pub(super) fn line_count(&self, symbol: SymbolId) -> u32 {
        let [first, last] = self.repo.definition(symbol).lines;
        last.saturating_sub(first) + 1
    }

    /// The other files with this role that use a definition, or a member of it.
    pub(super) fn users_of(&self, symbol: SymbolId, role: Role) -> Vec<FileId> {
        let Some(node) = self.repo.node_of(symbol.file) else { return Vec::new() };
        let is_member = self.repo.owner(symbol).is_some();
        let uses_it = |&user: &Node| match is_member {
            true => self.repo.uses(self.repo.file_of(user)).uses.iter().any(|it| it.to == symbol),
            false => self.usage.used_by(user).binary_search(&symbol).is_ok(),
        };
        let users = self.usage.graph.predecessors(node).iter().copied();
        let users = users.filter(|&user| self.repo.role(self.repo.file_of(user)) == Some(role));
        users.filter(uses_it).map(|user| self.repo.file_of(user)).collect()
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
            // What a framework calls has no users here, and shows by its size.
            let size = f64::from(self.line_count(method).min(120)) / 60.0;
            let openness = if self.repo.definition(method).visibility == Visibility::Public {
                1.0
            } else {
                0.3
            };
            let users = (self.usage.users(method) + possible.sqrt() + size) * openness;
            let documented = if self.repo.definition(method).doc.is_some() { 1.3 } else { 1.0 };
            (method, users * documented * if is_override { 0.25 } else { 1.0 })
        };
        let methods = self.methods.get(&class).into_iter().flatten();
        let open = methods.filter(|&&it| {
            !self.repo.name(it).starts_with('_') && !COMMONPLACE.contains(&self.repo.name(it))
        });
        heaviest_of_each_name(self.repo, open.map(weigh).filter(|it| it.1 >= 0.3).collect())
    }

    /// A domain's `symbols`, and among them its methods that do much.
    pub(super) fn symbols_and_methods(&self, domain: DomainId) -> Vec<(SymbolId, f64)> {
        let files = self.own_members[domain].iter().map(|&node| self.repo.file_of(node));
        let methods = files.flat_map(|file| self.repo.symbols_of(file)).map(|(symbol, _)| symbol);
        let methods = methods.filter(|&symbol| is_working_method(self.repo, symbol));
        let weighed = methods.map(|method| (method, self.usage.weight(self.repo, method)));
        heaviest_of_each_name(
            self.repo,
            weighed.chain(self.symbols[domain].iter().copied()).collect(),
        )
    }

    pub(super) fn text(&self, file: FileId) -> Option<&'a str> {
        self.code.text(file)
    }
}

fn is_working_method(repo: &Repo, symbol: SymbolId) -> bool {
    /// A shorter one is told by its type's line.
    const FEWEST_LINES: u32 = 15;
    let definition = repo.definition(symbol);
    definition.kind == Kind::Method
        && definition.visibility != Visibility::Private
        && !definition.is_test
        && definition.lines[1] >= definition.lines[0] + FEWEST_LINES
        && !repo.name(symbol).starts_with('_')
        && !repo.facts(symbol.file).is_local(symbol.definition)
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
    let top_level = repo.symbols_of(file).filter(|&(symbol, definition)| {
        // A file may be all methods of a type that another declares.
        if is_working_method(repo, symbol) {
            return repo.owner(symbol).is_some_and(|owner| owner.file != file);
        }
        let is_in_module =
            definition.parent.is_none_or(|it| facts.definition(it).kind == Kind::Module);
        let is_named_thing =
            !matches!(definition.kind, Kind::Module | Kind::Implementation | Kind::Method);
        is_in_module
            && is_named_thing
            && !definition.is_test
            && !facts.name(definition.name).ends_with("__")
            && !matches!(facts.name(definition.name), "_" | "default")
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
