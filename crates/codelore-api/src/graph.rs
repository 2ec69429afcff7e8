//! The file graph, and the formats that other tools read.

use std::collections::HashMap;

use codelore_index::{FileMap, Role};
use codelore_lang::Edge;
use codelore_pages::markdown::mermaid_label;
use serde::Serialize;

use crate::graphml::Graphml;
use crate::{Codelore, Error, Snapshot};

/// Every source file, and every dependency between two.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FileGraph {
    /// Sorted by path.
    pub nodes: Vec<FileNode>,
    /// One for each ordered pair, sorted.
    pub edges: Vec<FileEdge>,
}

/// A source file.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FileNode {
    /// From the root, with `/`.
    pub path: String,
    /// In lower case, such as `typescript`.
    pub language: &'static str,
    /// What it is to the project.
    pub role: FileRole,
    /// How many lines it has.
    pub lines: u32,
}

/// What a source file is to its project. Roles sort by their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FileRole {
    /// An example, a benchmark or code of the documentation.
    Example,
    /// A program wrote it.
    Generated,
    /// The project's own work.
    Main,
    /// A test, or what only tests need.
    Test,
    /// It configures or drives the project's tools.
    Tooling,
    /// A copy of another project's code.
    Vendored,
}

impl FileRole {
    pub(crate) fn of(role: Role) -> FileRole {
        match role {
            Role::Example => FileRole::Example,
            Role::Generated => FileRole::Generated,
            Role::Main => FileRole::Main,
            Role::Test => FileRole::Test,
            Role::Tooling => FileRole::Tooling,
            Role::Vendored => FileRole::Vendored,
        }
    }
}

/// A dependency of one file on another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FileEdge {
    /// The file that depends.
    pub from: String,
    /// The file that it depends on.
    pub to: String,
    /// What causes it.
    pub kind: EdgeKind,
    /// How many distinct names `from` takes from `to`, at least 1.
    pub weight: u32,
    /// The line of `from` that causes it.
    pub line: u32,
    /// Whether nothing of it is left at run time.
    pub type_only: bool,
    /// Whether it runs later than the loading of `from`.
    pub lazy: bool,
}

/// What makes one file depend on another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EdgeKind {
    /// An import.
    Import,
    /// A name that needs no import.
    Reference,
    /// Only `mod x;`.
    Module,
    /// Only a framework, a bundler or a test runner ties the two, or the target is a data file.
    Dynamic,
}

impl FileEdge {
    pub(crate) fn new(map: &FileMap, edge: &Edge) -> FileEdge {
        FileEdge {
            from: map.path(edge.from).to_owned(),
            to: map.path(edge.to).to_owned(),
            kind: match edge.kind {
                codelore_lang::EdgeKind::Import => EdgeKind::Import,
                codelore_lang::EdgeKind::Reference => EdgeKind::Reference,
                codelore_lang::EdgeKind::Module => EdgeKind::Module,
                codelore_lang::EdgeKind::Dynamic => EdgeKind::Dynamic,
            },
            weight: edge.weight,
            line: edge.line,
            type_only: edge.is_type_only,
            lazy: edge.is_lazy,
        }
    }

    fn is_loose(&self) -> bool {
        self.type_only || self.lazy || self.kind == EdgeKind::Dynamic
    }
}

impl Codelore {
    /// The graph of all source files.
    pub fn graph(&self) -> Result<FileGraph, Error> {
        self.with_snapshot(|snapshot| snapshot.graph())
    }
}

impl Snapshot {
    /// See [`Codelore::graph`].
    pub fn graph(&self) -> Result<FileGraph, Error> {
        let map = self.file_map()?;
        let nodes = map.sources().map(|(file, source)| FileNode {
            path: map.path(file).to_owned(),
            language: source.language.name(),
            role: FileRole::of(source.role),
            lines: source.line_count,
        });
        let edges = map.edges().iter().map(|edge| FileEdge::new(map, edge));
        Ok(FileGraph { nodes: nodes.collect(), edges: edges.collect() })
    }
}

impl FileGraph {
    /// The graph for Graphviz. Type-only, lazy and dynamic edges are dashed.
    pub fn to_dot(&self) -> String {
        let quoted = |path: &str| printable(path).replace('\\', "\\\\").replace('"', "\\\"");
        self.render(
            "digraph files {\n  rankdir=LR;\n  node [shape=box];\n",
            |_, node| format!("  \"{}\";\n", quoted(&node.path)),
            |_, edge| {
                let style = if edge.is_loose() { ", style=dashed" } else { "" };
                format!(
                    "  \"{}\" -> \"{}\" [weight={}{style}];\n",
                    quoted(&edge.from),
                    quoted(&edge.to),
                    edge.weight
                )
            },
            "}\n",
        )
    }

    /// The graph as a Mermaid flowchart. Type-only, lazy and dynamic edges are dotted.
    pub fn to_mermaid(&self) -> String {
        self.render(
            "flowchart LR\n",
            |id, node| format!("  n{id}[{}]\n", mermaid_label(&node.path)),
            |(from, to), edge| {
                format!("  n{from} {} n{to}\n", if edge.is_loose() { "-.->" } else { "-->" })
            },
            "",
        )
    }

    /// The graph as GraphML, for Gephi, yEd and networkx.
    pub fn to_graphml(&self) -> String {
        let mut graphml = Graphml::default();
        graphml.add_files(self);
        graphml.finish()
    }

    fn render(
        &self,
        head: &str,
        node: impl Fn(usize, &FileNode) -> String,
        edge: impl Fn((usize, usize), &FileEdge) -> String,
        tail: &str,
    ) -> String {
        let ids: HashMap<&str, usize> =
            self.nodes.iter().map(|it| it.path.as_str()).zip(0..).collect();
        let ends = |it: &FileEdge| Some((*ids.get(it.from.as_str())?, *ids.get(it.to.as_str())?));
        let mut text = head.to_owned();
        text.extend(self.nodes.iter().enumerate().map(|(id, it)| node(id, it)));
        text.extend(self.edges.iter().filter_map(|it| Some(edge(ends(it)?, it))));
        text + tail
    }
}

/// XML has no way to write most control characters, and a terminal would obey them.
pub(crate) fn printable(text: &str) -> String {
    let is_unfit = |it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}');
    text.chars()
        .map(|it| if is_unfit(it) { it.escape_unicode().to_string() } else { it.to_string() })
        .collect()
}
