//! Walks a file, and notes its imports, definitions and references.

mod declarations;
mod docs;
mod expressions;
mod includes;
mod statements;
mod types;

use codelore_facts::{
    DefinitionIndex, Draft, Drafts, FactsBuilder, ReferenceKind, Scope, ScopeKind, Space,
};
use rustc_hash::FxHashMap;

pub(crate) use self::declarations::{attributes, bare_name};
use crate::GRAMMAR;
use crate::details::{Details, Table};
use crate::script::Writer;

/// What all four ways to include a file are called, where a name is needed.
pub(crate) const INCLUDE: &str = "require";

pub(crate) type Node<'tree, 'source> = codelore_tree::Node<'tree, 'source>;

struct Collector<'facts, 'source> {
    facts: &'facts mut FactsBuilder<'source>,
    drafts: Drafts<'source>,
    details: Details,
    /// The namespace that names are looked up in.
    scope: Scope,
    /// The innermost definition.
    inside: Option<DefinitionIndex>,
    class: Option<Class<'source>>,
    /// The slot of what the innermost function returns.
    result: Option<Draft>,
}

struct Class<'source> {
    index: DefinitionIndex,
    is_test_case: bool,
    /// By name: the slot of what each of its properties holds.
    properties: FxHashMap<&'source str, Draft>,
}

pub(crate) fn collect(path: &str, facts: &mut FactsBuilder<'_>) {
    let tree = GRAMMAR.parse(facts.source());
    // Blade's own syntax is text to PHP, which takes an XML declaration there for code.
    if !path.ends_with(".blade.php") {
        tree.report_errors(facts);
    }
    let details = Details { namespaces: vec![String::new()], ..Details::default() };
    let (drafts, scope) = (Drafts::default(), Scope::FILE);
    let mut collector =
        Collector { facts, drafts, details, scope, inside: None, class: None, result: None };
    // A function sees the file's own scope, and must not see these variables.
    collector.drafts.scopes.enter(ScopeKind::Block);
    if let Some(root) = tree.root() {
        collector.file_doc(root);
        collector.top_level(root);
    }
    collector.drafts.scopes.leave();
    let Collector { facts, drafts, details, .. } = collector;
    facts.set_details(&details);
    if let Some(root) = tree.root().filter(|_| facts.script.is_wanted()) {
        Writer { script: &mut facts.script, path }.statements(root);
    }
    drafts.finish(facts);
}

impl<'source> Collector<'_, 'source> {
    /// A name as it is written, with any backslashes.
    fn global(&mut self, name: &'source str, table: Table) -> Draft {
        self.drafts.name(name, table.space(), self.scope)
    }

    fn refer(&mut self, draft: Draft, kind: ReferenceKind, at: Node<'_, 'source>) -> Draft {
        self.drafts.refer(self.inside, draft, kind, at.span().start);
        draft
    }

    fn mention(&mut self, draft: Draft, at: Node<'_, 'source>) -> Draft {
        self.refer(draft, ReferenceKind::Mention, at)
    }
}

impl Table {
    const SPACES: [(Table, Space); 3] = [
        (Table::Class, Space::Type),
        (Table::Function, Space::Value),
        (Table::Constant, Space::Field),
    ];

    pub(crate) fn space(self) -> Space {
        Table::SPACES[self as usize].1
    }

    pub(crate) fn of(space: Space) -> Option<Table> {
        Table::SPACES.iter().find(|it| it.1 == space).map(|it| it.0)
    }
}

pub(crate) fn is_name(node: Node<'_, '_>) -> bool {
    matches!(node.kind(), "name" | "qualified_name" | "relative_name")
}

/// The value of a string with no variable in it.
fn string_value<'source>(node: Node<'_, 'source>) -> Option<&'source str> {
    let is_plain =
        node.children().all(|part| matches!(part.kind(), "string_content" | "escape_sequence"));
    let text = Some(node.text())
        .filter(|_| is_plain && matches!(node.kind(), "string" | "encapsed_string"))?;
    text.get(1..text.len().checked_sub(1)?)
}
