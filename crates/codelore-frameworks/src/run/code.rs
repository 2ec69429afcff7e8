//! The scripts of the files that are run, each read when it is first needed.

use std::sync::OnceLock;

use codelore_facts::{
    DefinitionIndex, Facts, FileId, Frontend, LineIndex, NodeId, Op, Project, Script, Span,
};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub(super) struct Library<'a> {
    project: &'a Project<'a>,
    frontend: &'a Frontend,
    files: Vec<OnceLock<Box<Code>>>,
}

pub(super) struct Code {
    pub(super) script: Script,
    pub(super) source: String,
    pub(super) lines: LineIndex,
    /// Sorted by where they start, the longer first.
    definitions: Vec<(Span, DefinitionIndex)>,
    definition_of: FxHashMap<NodeId, DefinitionIndex>,
    node_of: FxHashMap<DefinitionIndex, NodeId>,
}

impl<'a> Library<'a> {
    pub(super) fn new(project: &'a Project<'a>, frontend: &'a Frontend) -> Library<'a> {
        Library { project, frontend, files: project.files().map(|_| OnceLock::new()).collect() }
    }

    pub(super) fn code(&self, file: FileId) -> &Code {
        self.files[file.index()].get_or_init(|| {
            let source = self.project.read(file).unwrap_or_default();
            let script = self.frontend.script_of(self.project.path(file), &source);
            Box::new(Code::new(script, source, self.project.facts(file)))
        })
    }

    pub(super) fn read_ahead(&self, files: &[FileId]) {
        files.par_iter().for_each(|&file| _ = self.code(file));
    }
}

impl Code {
    fn new(script: Script, source: String, facts: &Facts) -> Code {
        let mut definitions: Vec<_> = facts
            .indexed_definitions()
            .map(|(index, definition)| (definition.span, index))
            .collect();
        definitions.sort_by_key(|&(span, index)| (span.start, std::cmp::Reverse(span.end), index));
        let mut by_name: FxHashMap<&str, Vec<(Span, DefinitionIndex)>> = FxHashMap::default();
        for &(span, index) in &definitions {
            by_name
                .entry(facts.name(facts.definition(index).name))
                .or_default()
                .push((span, index));
        }
        let (mut definition_of, mut node_of) = (FxHashMap::default(), FxHashMap::default());
        for (id, node) in script.nodes() {
            if let Op::Function | Op::Class | Op::Field | Op::InstanceField = node.op
                && let Some(index) =
                    by_name.get(script.text(id)).and_then(|all| innermost(all, node.offset))
            {
                definition_of.insert(id, index);
                // A field comes after the function or class that is its value.
                node_of.entry(index).or_insert(id);
            }
        }
        Code { lines: LineIndex::new(&source), script, source, definitions, definition_of, node_of }
    }

    pub(super) fn definition_of(&self, node: NodeId) -> Option<DefinitionIndex> {
        self.definition_of.get(&node).copied()
    }

    pub(super) fn node_of(&self, definition: DefinitionIndex) -> Option<NodeId> {
        self.node_of.get(&definition).copied()
    }

    pub(super) fn definition_around(&self, offset: u32) -> Option<DefinitionIndex> {
        innermost(&self.definitions, offset)
    }

    /// The children of a node that do one thing.
    pub(super) fn parts(&self, node: NodeId, op: Op) -> impl Iterator<Item = NodeId> {
        let children = self.script.children(node).iter().copied();
        children.filter(move |&child| self.script.node(child).op == op)
    }
}

fn innermost(sorted: &[(Span, DefinitionIndex)], offset: u32) -> Option<DefinitionIndex> {
    let earlier = &sorted[..sorted.partition_point(|(span, _)| span.start <= offset)];
    earlier.iter().rev().find(|(span, _)| offset < span.end).map(|&(_, index)| index)
}
