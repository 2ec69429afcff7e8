//! Who loads the files that are no nodes of the graph: templates, styles and other data.

use codelore_lang::{Edge, FileId};

use crate::FileMap;

impl FileMap {
    /// The edges from a source file to the files that it loads and that are no source, sorted.
    pub fn data_loaded_by(&self, file: FileId) -> &[Edge] {
        starting_at(&self.connections.data_edges, file)
    }

    /// The edges to a file that is no source from the source files that load it, sorted.
    ///
    /// Code can open a file by a path that it computes, so none is no proof that it is unused.
    pub fn loaders_of(&self, file: FileId) -> Vec<Edge> {
        self.connections.data_edges.iter().filter(|edge| edge.to == file).copied().collect()
    }
}

/// The part of sorted `edges` that starts at `file`.
pub(crate) fn starting_at(edges: &[Edge], file: FileId) -> &[Edge] {
    let edges = &edges[edges.partition_point(|edge| edge.from < file)..];
    &edges[..edges.partition_point(|edge| edge.from == file)]
}
