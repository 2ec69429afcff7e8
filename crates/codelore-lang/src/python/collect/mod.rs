//! From the text of a Python file to its facts.
//!
//! What a name means can depend on code further down, so there are two steps. One walk over the
//! syntax tree notes bindings and reduces expressions to [`Node`]s. Then the nodes that a
//! reference or a definition needs are lowered to terms.

mod annotations;
mod assignments;
mod definitions;
mod expressions;
mod imports;
mod lowering;
mod nodes;
mod scopes;
mod search_path;
mod setup_script;
mod statements;
mod text;

use rustc_hash::FxHashMap;

use self::assignments::{OutsideAssignment, Variable};
use self::imports::ExportList;
use self::lowering::Lowering;
use self::nodes::{Node, NodeId, Nodes};
use self::scopes::{ScopeId, Scopes};
use self::search_path::SearchPath;
use super::details::Details;
use crate::builder::FactsBuilder;
use crate::facts::{DefinitionIndex, Visibility};
use crate::paths;
use crate::term::ReferenceKind;

pub(super) fn collect(path: &str, facts: &mut FactsBuilder<'_>) {
    let source = facts.source();
    let report = |offset, message| facts.problem(offset, message);
    let Some((parsed, _)) = super::syntax::parse(source, report) else { return };
    let module = parsed.into_syntax();
    if let Some(doc) = text::docstring(&module.body).filter(|doc| !text::is_licence(doc.of(source)))
    {
        facts.set_doc(doc);
    }
    let mut collector = Collector::new(path, facts);
    if paths::file_name(path) == "setup.py" {
        collector.details.setup = setup_script::read(&module.body).map(Box::new);
    }
    collector.statements(&module.body);
    collector.finish();
}

struct Collector<'a, 'source> {
    facts: &'a mut FactsBuilder<'source>,
    source: &'source str,
    /// The file's name without its extension.
    stem: &'a str,
    is_test_file: bool,
    context: Context,
    scopes: Scopes<'source>,
    nodes: Nodes<'source>,
    references: Vec<PendingReference>,
    variables: FxHashMap<DefinitionIndex, Variable>,
    outside_assignments: FxHashMap<ScopeId, Vec<OutsideAssignment<'source>>>,
    /// What the function that is being read gives back.
    exits: Exits,
    /// What each function, class and alias stands for.
    yields: Vec<(DefinitionIndex, NodeId)>,
    bases: Vec<(DefinitionIndex, NodeId)>,
    generic_bases: Vec<(DefinitionIndex, NodeId, NodeId)>,
    exports: ExportList<'source>,
    search_path: SearchPath,
    details: Details,
}

/// What is true of the code that is being read.
#[derive(Clone, Copy, Default)]
struct Context {
    /// The innermost definition.
    from: Option<DefinitionIndex>,
    is_type_only: bool,
    is_in_function: bool,
    is_in_main_guard: bool,
    /// The innermost class, whether directly or through its methods.
    class: Option<DefinitionIndex>,
}

#[derive(Default)]
struct Exits {
    returned: Vec<NodeId>,
    is_generator: bool,
}

struct PendingReference {
    from: Option<DefinitionIndex>,
    node: NodeId,
    kind: ReferenceKind,
    offset: u32,
}

impl<'a, 'source> Collector<'a, 'source> {
    fn new(path: &'a str, facts: &'a mut FactsBuilder<'source>) -> Self {
        let source = facts.source();
        let is_stub = paths::extension(path) == Some("pyi");
        Collector {
            facts,
            source,
            stem: paths::stem(path),
            is_test_file: super::is_test_file(path),
            context: Context { is_type_only: is_stub, ..Context::default() },
            scopes: Scopes::new(),
            nodes: Nodes::with_capacity(source.len() / 16),
            references: Vec::with_capacity(source.len() / 24),
            variables: FxHashMap::default(),
            outside_assignments: FxHashMap::default(),
            exits: Exits::default(),
            yields: Vec::new(),
            bases: Vec::new(),
            generic_bases: Vec::new(),
            exports: ExportList::default(),
            search_path: SearchPath::new(source),
            details: Details::default(),
        }
    }

    fn refer(&mut self, node: NodeId, kind: ReferenceKind, offset: u32) {
        self.references.push(PendingReference { from: self.context.from, node, kind, offset });
    }

    /// Runs `read` in a context, and then goes back to the present one.
    fn within<T>(&mut self, context: Context, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let result = read(self);
        self.context = outer;
        result
    }

    fn finish(mut self) {
        self.settle_outside_assignments(ScopeId::MODULE, None);
        self.settle_variables();
        self.details.lists_all_exports = self.exports.is_complete();
        let exports = std::mem::take(&mut self.exports).into_sorted();
        if self.details.lists_all_exports {
            self.hide_unlisted(&exports);
        }
        let mut at_the_end = |name| self.nodes.add(Node::Name(name, Scopes::END));
        let globals: Vec<_> =
            self.scopes.module_names().into_iter().map(|name| (name, at_the_end(name))).collect();
        let exports: Vec<_> =
            exports.into_iter().map(|(name, offset)| (name, offset, at_the_end(name))).collect();

        let has_star_import = !self.details.star_imports.is_empty();
        let mut lowering = Lowering::new(self.facts, &self.scopes, &self.nodes, has_star_import);
        for reference in &self.references {
            lowering.refer(reference);
        }
        for (name, offset, node) in exports {
            lowering.refer(&PendingReference {
                from: None,
                node,
                kind: ReferenceKind::Import,
                offset,
            });
            let (name, term) = (lowering.facts.name(name), lowering.term(node));
            lowering.facts.export(name, term);
        }
        for (definition, node) in self.yields {
            lowering.facts.definition_mut(definition).yields = lowering.term(node);
        }
        for (class, node) in self.bases {
            let base = lowering.term(node);
            lowering.facts.definition_mut(class).bases.push(base);
        }
        for (class, base, arguments) in self.generic_bases {
            self.details.generic_bases.push((class, lowering.term(base), lowering.term(arguments)));
        }
        for (name, node) in globals {
            self.details.globals.push((lowering.facts.name(name), lowering.term(node)));
        }
        self.details.custom_terms = lowering.into_custom_terms();
        self.details.added_roots = self.search_path.into_added();
        self.facts.set_details(&self.details);
    }

    /// What `__all__` leaves out is not meant for other packages.
    fn hide_unlisted(&mut self, exports: &[(&str, u32)]) {
        for index in (0..self.facts.facts().definitions.len() as u32).map(DefinitionIndex) {
            let definition = self.facts.facts().definition(index);
            let name = self.facts.facts().name(definition.name);
            if definition.parent.is_none()
                && definition.visibility == Visibility::Public
                && exports.binary_search_by_key(&name, |&(name, _)| name).is_err()
            {
                self.facts.definition_mut(index).visibility = Visibility::Internal;
            }
        }
    }
}
