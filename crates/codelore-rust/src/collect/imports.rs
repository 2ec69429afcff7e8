//! `use`, `extern crate`, `mod x;` and `include!`.

use std::ops::Range;

use codelore_facts::{Import, ImportIndex, Name, ReferenceKind, Space, Takes, Term};
use ra_ap_parser::SyntaxKind::*;

use super::Collector;
use super::items::Header;
use crate::details::{Declaration, FileModule, Reach};
use crate::syntax::Node;

/// Every leaf of a `use` repeats the path before it, so a path without a limit could fill memory.
const LONGEST_PATH: usize = 1024;

impl<'source> Collector<'_, 'source> {
    pub(super) fn use_item(&mut self, node: Node<'_>, header: &Header) {
        if let Some(tree) = node.child(USE_TREE) {
            self.use_tree(tree, header, &mut String::new(), "");
        }
    }

    /// `path` is the text of the outer trees, each followed by `::`, and `outer` its last name.
    fn use_tree(
        &mut self,
        tree: Node<'_>,
        header: &Header,
        path: &mut String,
        outer: &'source str,
    ) {
        let outer_length = path.len();
        let (list, rename) = (tree.child(USE_TREE_LIST), tree.child(RENAME));
        let end = list.or(rename).map_or(tree.tokens().end, Node::start);
        path.extend((tree.start()..end).map(|token| self.tokens.word(token)));
        let mut words = (tree.start()..end).map(|token| self.tokens.word(token));
        let name = words.rfind(|word| !matches!(*word, ":" | "self")).unwrap_or(outer);
        if path.len() > LONGEST_PATH {
            self.facts.problem(self.offset(tree.start()), "the path is too long");
        } else if let Some(list) = list {
            for inner in list.children_of(USE_TREE) {
                self.use_tree(inner, header, path, name);
            }
        } else {
            self.use_leaf(tree, header, path, name);
        }
        path.truncate(outer_length);
    }

    fn use_leaf(&mut self, leaf: Node<'_>, header: &Header, path: &str, name: &'source str) {
        let (module, last) = path.rsplit_once("::").unwrap_or(("", path));
        let (specifier, takes) = match last {
            "" => return,
            "*" => (module, Takes::Everything),
            "self" if !module.is_empty() => (module, Takes::Module),
            _ if module.is_empty() => (path, Takes::Module),
            _ => (module, Takes::Name(self.facts.name(last))),
        };
        let name = self.local_name(leaf, name).filter(|_| takes != Takes::Everything);
        let local = name.map(|name| self.facts.name(name));
        let specifier = self.facts.name(specifier);
        let import = self.import(Import { local, ..self.statement(header, specifier, takes) });
        self.declare(Declaration::Use(import), header.reach);
        let term = self.drafts.add(Term::Import { import, space: Space::Any });
        self.refer(term, ReferenceKind::Import, leaf.start());
        if let Some(name) = name.filter(|_| header.reach == Reach::Everywhere)
            && self.context.definition.is_none()
        {
            self.drafts.export(name, term);
        }
    }

    pub(super) fn extern_crate(&mut self, node: Node<'_>, header: &Header) {
        let Some(name) = node.child(NAME_REF).map(Node::start) else { return };
        let specifier = self.name_at(name);
        let local = self.local_name(node, self.tokens.word(name)).map(|name| self.facts.name(name));
        let statement = self.statement(header, specifier, Takes::Module);
        let import = self.import(Import { local, ..statement });
        let takes_macros = header.attributes.has_macro_use;
        self.declare(Declaration::ExternCrate { import, takes_macros }, header.reach);
    }

    /// A module `is_possible` if it is only a macro's argument, which may be something else.
    pub(super) fn file_module(&mut self, header: &Header, name: Name, is_possible: bool) {
        let statement = self.statement(header, name, Takes::Module);
        let import = self.import(Import { local: Some(name), declares_module: true, ..statement });
        let module = FileModule {
            import,
            paths: header.attributes.paths.clone(),
            keeps_macros: header.attributes.has_macro_use,
            is_possible,
        };
        self.declare(Declaration::FileModule(module), header.reach);
    }

    /// A path that a build script's output is part of names no file of the repository.
    pub(super) fn include(&mut self, call: Range<usize>, arguments: Range<usize>) {
        let Some(path) = self.included_path(arguments) else { return self.declare_generated("*") };
        if !path.is_empty() {
            let specifier = self.facts.name(&path);
            let span = self.tokens.span_of(call);
            let import = self.import(Import::new(specifier, Takes::Everything, span));
            self.declare(Declaration::Include(import), Reach::Module);
        }
    }

    /// Notes that a macro may define `name` here. A `*` stands for any name.
    pub(super) fn declare_generated(&mut self, name: &str) {
        let name = self.facts.name(name);
        self.declare(Declaration::Generated(name), Reach::Everywhere);
    }

    /// The name after `as`, which may be `_` and so none, or else the name as it is.
    fn local_name(&self, node: Node<'_>, name: &'source str) -> Option<&'source str> {
        let Some(rename) = node.child(RENAME) else { return Some(name) };
        rename.child(NAME).map(|name| self.tokens.word(name.start()))
    }

    fn statement(&self, header: &Header, specifier: Name, takes: Takes) -> Import {
        Import::new(specifier, takes, self.tokens.span_of(header.attributes.end..header.tokens.end))
    }

    fn import(&mut self, import: Import) -> ImportIndex {
        self.facts.import(Import { scope: self.context.scope, ..import })
    }
}
