//! Writes GraphML, for Gephi, yEd and networkx.

use std::collections::HashMap;

use crate::FileGraph;
use crate::graph::printable;

const HEAD: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="path" for="node" attr.name="path" attr.type="string"/>
  <key id="language" for="node" attr.name="language" attr.type="string"/>
  <key id="role" for="node" attr.name="role" attr.type="string"/>
  <key id="title" for="node" attr.name="title" attr.type="string"/>
  <key id="kind" for="edge" attr.name="kind" attr.type="string"/>
  <key id="weight" for="edge" attr.name="weight" attr.type="int"/>
  <graph edgedefault="directed">
"#;

#[derive(Default)]
pub(crate) struct Graphml {
    ids: HashMap<String, usize>,
    nodes: String,
    edges: String,
}

impl Graphml {
    pub(crate) fn add_files(&mut self, files: &FileGraph) {
        for node in &files.nodes {
            self.node(&node.path, &[("language", node.language), ("role", &node.role.to_string())]);
        }
        for edge in &files.edges {
            self.edge(&edge.from, &edge.to, &edge.kind.to_string(), edge.weight);
        }
    }

    pub(crate) fn node(&mut self, path: &str, fields: &[(&str, &str)]) {
        let (id, fields) = (self.ids.len(), data(&[&[("path", path)], fields].concat()));
        self.ids.insert(path.to_owned(), id);
        self.nodes += &format!("    <node id=\"n{id}\">{fields}</node>\n");
    }

    /// An edge is left out unless both its ends are nodes.
    pub(crate) fn edge(&mut self, from: &str, to: &str, kind: &str, weight: u32) {
        if let Some((from, to)) = self.ids.get(from).zip(self.ids.get(to)) {
            let fields = data(&[("kind", kind), ("weight", &weight.to_string())]);
            self.edges +=
                &format!("    <edge source=\"n{from}\" target=\"n{to}\">{fields}</edge>\n");
        }
    }

    pub(crate) fn finish(self) -> String {
        [HEAD, &self.nodes, &self.edges, "  </graph>\n</graphml>\n"].concat()
    }
}

fn data(fields: &[(&str, &str)]) -> String {
    let element = |(key, value): &(&str, &str)| {
        let value =
            printable(value).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        format!("<data key=\"{key}\">{value}</data>")
    };
    fields.iter().map(element).collect()
}
