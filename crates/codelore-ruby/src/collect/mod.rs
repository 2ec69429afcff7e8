//! Walks a file, and notes its imports, definitions and references.

mod calls;
mod declarations;
mod expressions;
mod requires;

use bumpalo::Bump;
use codelore_facts::{
    DefinitionIndex, Draft, Drafts, FactsBuilder, ReferenceKind, Scope, ScopeKind, Space, Term,
    Visibility,
};
use rustc_hash::FxHashMap;

use crate::GRAMMAR;
use crate::details::{Details, Part};

pub(crate) type Node<'tree, 'source> = codelore_tree::Node<'tree, 'source>;

struct Collector<'facts, 'file, 'source> {
    path: &'facts str,
    facts: &'facts mut FactsBuilder<'file>,
    /// Holds the names that the source does not spell, as a setter's.
    names: &'source Bump,
    drafts: Drafts<'source>,
    details: Details,
    at: Position<'source>,
    /// The slot of each instance variable, by its class and whether it is the class's own.
    variables: FxHashMap<(Scope, bool, &'source str), Draft>,
}

/// Where the walk is.
#[derive(Clone, Copy)]
struct Position<'source> {
    /// The innermost class or module.
    scope: Scope,
    /// The innermost definition.
    inside: Option<DefinitionIndex>,
    /// Whether `self` is the class, and not one of its instances.
    is_class_side: bool,
    /// Whether a `def` here makes a method of the class itself.
    defines_own: bool,
    /// That of the next `def`.
    visibility: Visibility,
    /// The name of the innermost method, and the slot of what it returns.
    method: Option<&'source str>,
    result: Option<Draft>,
}

pub(crate) fn collect(path: &str, facts: &mut FactsBuilder<'_>) {
    let tree = GRAMMAR.parse(facts.source());
    tree.report_errors(facts);
    let details = Details { parts: vec![Part::new("", Scope::FILE, None)], ..Details::default() };
    let at = Position {
        scope: Scope::FILE,
        inside: None,
        is_class_side: false,
        defines_own: false,
        visibility: Visibility::Public,
        method: None,
        result: None,
    };
    let names = &Bump::new();
    let (drafts, variables) = Default::default();
    let mut collector = Collector { path, facts, names, drafts, details, at, variables };
    // A method sees the file's own scope, and must not see these variables.
    collector.drafts.scopes.enter(ScopeKind::Block);
    tree.root().into_iter().for_each(|root| _ = collector.last_value(root));
    collector.drafts.scopes.leave();
    let Collector { facts, drafts, details, .. } = collector;
    facts.set_details(&details);
    if let Some(root) = tree.root().filter(|_| facts.script.is_wanted()) {
        crate::script::write(&mut facts.script, root);
    }
    drafts.finish(facts);
}

impl<'source> Collector<'_, '_, 'source> {
    fn refer(&mut self, draft: Draft, kind: ReferenceKind, at: Node<'_, 'source>) -> Draft {
        self.drafts.refer(self.at.inside, draft, kind, at.span().start);
        draft
    }

    /// Of `A::B::C`, only `C` is used.
    fn constant(&mut self, node: Node<'_, 'source>) -> Draft {
        let constant = self.drafts.name(node.text(), Space::Type, self.at.scope);
        self.refer(constant, ReferenceKind::Mention, node)
    }

    fn setter_name(&self, name: &str) -> &'source str {
        self.names.alloc_str(&format!("{name}="))
    }

    fn part(&mut self) -> &mut Part {
        &mut self.details.parts[self.at.scope.0 as usize]
    }

    /// An instance of the class around here.
    fn instance(&mut self) -> Option<Draft> {
        self.part().definition.map(|class| self.drafts.add(Term::SelfType(class)))
    }

    fn own_value(&mut self) -> Draft {
        match self.instance() {
            Some(instance) if self.at.is_class_side => self.drafts.add(Term::ClassOf(instance)),
            instance => instance.unwrap_or(Draft::UNKNOWN),
        }
    }

    fn within<T>(
        &mut self,
        at: Position<'source>,
        scope: ScopeKind,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.at, at);
        self.drafts.scopes.enter(scope);
        let result = work(self);
        self.drafts.scopes.leave();
        self.at = outer;
        result
    }
}

/// Whether it is only constants and `::`.
pub(crate) fn is_constant(node: Node<'_, '_>) -> bool {
    let outer = |it: &Node<'_, '_>| it.kind() == "scope_resolution";
    std::iter::successors(Some(node), |it| it.field("scope"))
        .all(|it| outer(&it) || it.kind() == "constant")
}

/// The value of a symbol, or of a string with nothing computed in it.
pub(crate) fn word<'source>(node: Node<'_, 'source>) -> Option<&'source str> {
    let mut parts = node.children();
    match (node.kind(), parts.next(), parts.next()) {
        ("simple_symbol" | "hash_key_symbol", ..) => Some(node.text().trim_start_matches(':')),
        ("string" | "delimited_symbol" | "bare_string" | "bare_symbol", Some(only), None) => {
            Some(only.text()).filter(|_| only.kind() == "string_content")
        }
        _ => None,
    }
}

pub(crate) fn arguments<'tree, 'source>(
    call: Node<'tree, 'source>,
) -> impl Iterator<Item = Node<'tree, 'source>> {
    call.field("arguments").into_iter().flat_map(Node::children)
}
