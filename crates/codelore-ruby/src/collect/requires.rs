//! `require` and its kin, and the strings that their paths are made of.

use codelore_facts::{Import, Takes, paths};

use super::{Collector, Node, arguments};

const LONGEST_PATH: usize = 256;

impl<'source> Collector<'_, '_, 'source> {
    pub(super) fn require(&mut self, call: Node<'_, 'source>, name: &str) {
        let written = match name {
            "require" | "require_relative" | "require_dependency" | "load" => {
                arguments(call).next()
            }
            "autoload" => arguments(call).nth(1),
            _ => None,
        };
        let Some(written) = written.filter(|it| it.text().len() <= LONGEST_PATH) else { return };
        let path = match self.text_of(written) {
            Some(path) if name == "require_relative" => expanded(&path, &self.folder()),
            path => path,
        };
        let specifier = self.facts.name(written.text().trim_matches(['"', '\'']));
        let is_lazy = name == "autoload" || self.at.result.is_some();
        self.facts
            .import(Import { is_lazy, ..Import::new(specifier, Takes::Nothing, call.span()) });
        self.details.required.push(path);
    }

    /// The root stands for the repository's.
    fn folder(&self) -> String {
        format!("/{}", paths::parent(self.path))
    }

    fn text_of(&self, node: Node<'_, 'source>) -> Option<String> {
        let joined =
            |node: Node<'_, 'source>| node.children().map(|part| self.text_of(part)).collect();
        match (node.kind(), node.text()) {
            ("string_content", text) => Some(text.to_owned()),
            (_, "__FILE__") => Some(format!("/{}", self.path)),
            (_, "__dir__") => Some(self.folder()),
            ("string" | "interpolation" | "parenthesized_statements", _) => joined(node),
            ("binary", _) if node.part("+").is_some() => joined(node),
            ("call", _) if node.field("receiver")?.text() == "File" => {
                let given: Vec<String> =
                    arguments(node).map(|it| self.text_of(it)).collect::<Option<_>>()?;
                match (node.field("method")?.text(), &given[..]) {
                    ("join", _) => Some(given.join("/")),
                    ("dirname", [path]) => expanded("..", path),
                    ("expand_path", [path]) => expanded(path, ""),
                    ("expand_path", [path, base]) => expanded(path, base),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

/// There is none that starts at the working folder, which is not known.
fn expanded(path: &str, base: &str) -> Option<String> {
    let whole = if path.starts_with('/') {
        path.to_owned()
    } else {
        format!("{}/{path}", Some(base).filter(|it| it.starts_with('/'))?)
    };
    Some(format!("/{}", paths::join("", whole.trim_start_matches('/'))?))
}
