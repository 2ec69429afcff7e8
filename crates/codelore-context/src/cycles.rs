//! Groups of files that depend on each other, with the loop that matters most in each.

use codelore_graph::{Graph, Node};
use codelore_index::{FileMap, Role};
use codelore_lang::{Edge, FileId, paths};

/// A strongly connected component of more than one file.
#[derive(Clone, Debug, PartialEq)]
pub struct Cycle {
    /// Sorted.
    pub files: Vec<FileId>,
    /// The worst kind of loop among the files.
    pub kind: CycleKind,
    /// A shortest loop of that kind.
    pub steps: Vec<Edge>,
}

/// From the most harmful to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CycleKind {
    /// Each import runs while its file loads, so one file meets another half-initialized.
    Runtime,
    /// The compiler allows it, but neither package can be built or understood alone.
    CrossPackage,
    /// It passes through an import that runs only when a function is called.
    Lazy,
    /// It passes through an import that is gone at run time.
    TypeOnly,
    /// It stays in one package or crate, which is compiled as a whole.
    WithinPackage,
}

impl CycleKind {
    pub fn name(self) -> &'static str {
        match self {
            CycleKind::Runtime => "runtime",
            CycleKind::CrossPackage => "cross-package",
            CycleKind::Lazy => "lazy",
            CycleKind::TypeOnly => "type-only",
            CycleKind::WithinPackage => "within-package",
        }
    }
}

/// All cycles, the most harmful kind first and then the largest. A dynamic edge is in none.
pub fn cycles(map: &FileMap) -> Vec<Cycle> {
    let graph = &map.static_graph();
    let runs = |edge: &Edge| !edge.is_type_only && !edge.is_dynamic();
    let at_load = map.graph_with(|edge| edge.runs_at_load().then_some(1.0));
    let at_run = map.graph_with(|edge| runs(edge).then_some(1.0));
    let layers =
        [(CycleKind::Runtime, &at_load), (CycleKind::Lazy, &at_run), (CycleKind::TypeOnly, graph)];
    let describe = |nodes: Vec<Node>| {
        let language = map.source(map.file_of(nodes[0]))?.language;
        let crossing =
            || language.has_folder_packages().then(|| across_folders(map, graph, &nodes));
        let (kind, path) = if language.runs_imports() {
            layers.iter().find_map(|(kind, layer)| Some((*kind, layer.shortest_cycle(&nodes)?)))?
        } else if let Some(path) = crossing().flatten() {
            (CycleKind::CrossPackage, path)
        } else {
            (CycleKind::WithinPackage, graph.shortest_cycle(&nodes)?)
        };
        let pairs = path.iter().zip(path.iter().cycle().skip(1));
        let steps = pairs.filter_map(|(&from, &to)| map.edge(map.file_of(from), map.file_of(to)));
        let files = nodes.iter().map(|&node| map.file_of(node)).collect();
        Some(Cycle { files, kind, steps: steps.copied().collect() })
    };
    let components = graph.strongly_connected_components().into_iter();
    let mut cycles: Vec<Cycle> =
        components.filter(|it| it.len() > 1).filter_map(describe).collect();
    cycles.sort_by_key(|cycle| (cycle.kind, std::cmp::Reverse(cycle.files.len()), cycle.files[0]));
    cycles
}

/// The imports that are part of a loop which runs at load time, those of one tangle together.
pub fn edges_in_load_time_loops(map: &FileMap) -> Vec<Edge> {
    tangles(map, &load_time_graph(map)).concat()
}

/// For each tangle in which an import `is_new`, a short loop that starts with such an import.
pub fn load_time_loops(map: &FileMap, is_new: impl Fn(&Edge) -> bool) -> Vec<Vec<Edge>> {
    /// Each try is a search of the graph.
    const MOST_TRIES: usize = 64;
    let graph = load_time_graph(map);
    let through = |edge: &Edge| {
        let back = graph.shortest_path(map.node_of(edge.to)?, map.node_of(edge.from)?)?;
        let steps =
            back.windows(2).filter_map(|it| map.edge(map.file_of(it[0]), map.file_of(it[1])));
        Some([edge].into_iter().chain(steps).copied().collect::<Vec<Edge>>())
    };
    let shortest = |mut edges: Vec<Edge>| {
        edges.retain(&is_new);
        // The import that takes least from a file which few others import is likeliest to be the odd one.
        edges.sort_by_key(|it| (it.weight, map.node_of(it.to).map(|node| graph.in_degree(node))));
        edges.iter().take(MOST_TRIES).filter_map(through).min_by_key(Vec::len)
    };
    tangles(map, &graph).into_iter().filter_map(shortest).collect()
}

/// Tests and their data may loop on purpose.
fn load_time_graph(map: &FileMap) -> Graph {
    let runs = |edge: &Edge| {
        map.source(edge.from).is_some_and(|it| it.language.runs_imports() && it.role != Role::Test)
    };
    map.graph_with(|edge| (edge.runs_at_load() && runs(edge)).then_some(1.0))
}

/// The edges inside each strongly connected component that has any.
fn tangles(map: &FileMap, graph: &Graph) -> Vec<Vec<Edge>> {
    let inner = |nodes: Vec<Node>| {
        let pairs =
            nodes.iter().flat_map(|&from| graph.successors(from).iter().map(move |&to| (from, to)));
        let pairs = pairs.filter(|(_, to)| nodes.binary_search(to).is_ok());
        pairs
            .filter_map(|(from, to)| map.edge(map.file_of(from), map.file_of(to)))
            .copied()
            .collect()
    };
    graph.strongly_connected_components().into_iter().filter(|it| it.len() > 1).map(inner).collect()
}

/// A short loop through an edge that leaves its folder, if the component has such an edge.
fn across_folders(map: &FileMap, graph: &Graph, nodes: &[Node]) -> Option<Vec<Node>> {
    /// Each try is a search of the graph, and pairs, the usual answer, are found without any.
    const MOST_TRIES: usize = 64;
    let folder = |node| paths::parent(map.path(map.file_of(node)));
    let edges =
        nodes.iter().flat_map(|&from| graph.successors(from).iter().map(move |&to| (from, to)));
    let crossing: Vec<(Node, Node)> = edges
        .filter(|&(from, to)| nodes.binary_search(&to).is_ok() && folder(from) != folder(to))
        .collect();
    if let Some(&(from, to)) = crossing.iter().find(|&&(from, to)| graph.weight(to, from).is_some())
    {
        return Some(vec![from, to]);
    }
    let ways_back =
        crossing.iter().take(MOST_TRIES).filter_map(|&(from, to)| graph.shortest_path(to, from));
    ways_back.min_by_key(Vec::len)
}
