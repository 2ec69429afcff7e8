//! One walk over a file's tree writes down its facts.

mod attributes;
mod calls;
mod expressions;
mod imports;
mod items;
mod loads;
mod loose;
mod macros;
mod paths;
mod patterns;
mod script;
mod templates;
mod types;

use codelore_facts::{
    DefinitionIndex, Draft, Drafts, FactsBuilder, Name, ReferenceKind, Scope, ScopeKind, Space,
};
use ra_ap_parser::SyntaxKind::{self, *};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use templates::Template;

use super::details::{Declaration, Details, Entry, Reach};
use super::syntax::{self, Node, Parsed, Tokens};

/// A long chain of operators or calls makes a deep tree, although the parser reads it in a loop.
const MOST_DEPTH: u32 = 10_000;

type Values = SmallVec<[Draft; 4]>;

pub(super) fn collect(facts: &mut FactsBuilder<'_>) {
    let Parsed { tokens, tree, problems } = syntax::parse(facts.source());
    for (offset, message) in problems {
        facts.problem(offset, message);
    }
    let mut collector = Collector {
        facts,
        tokens: &tokens,
        details: Details::default(),
        drafts: Drafts::default(),
        templates: FxHashMap::default(),
        context: Context::FILE,
        macro_position: 0,
        depth: 0,
    };
    collector.file(tree.root());
    collector.note_loads();
    let Collector { details, drafts, .. } = collector;
    drafts.finish(facts);
    if facts.script.is_wanted() {
        script::write(tree.root(), &tokens, facts);
    }
    facts.set_details(&details);
}

struct Collector<'a, 'source> {
    facts: &'a mut FactsBuilder<'source>,
    tokens: &'a Tokens<'source>,
    details: Details,
    drafts: Drafts<'source>,
    /// The latest `macro_rules!` of each name.
    templates: FxHashMap<&'source str, Template>,
    context: Context,
    /// The number of entries up to the last one that may have changed which macros can be seen.
    macro_position: u32,
    depth: u32,
}

/// What surrounds the code that is being read.
#[derive(Clone, Copy)]
struct Context {
    definition: Option<DefinitionIndex>,
    scope: Scope,
    place: Place,
    /// A value of the type that `Self` stands for.
    self_type: Draft,
    /// The `impl Trait for Type` around it.
    implementation: Draft,
    is_conditional: bool,
    is_test: bool,
    /// Whether this is the body of a `macro_rules!`.
    is_template: bool,
    /// Whether the macro call around it adds `#[macro_export]` to its items.
    exports_macros: bool,
    /// The number of macro calls and their groups that were read again to get here.
    macro_depth: u8,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Module,
    Block,
    InherentImplementation,
    /// A trait or one of its implementations, whose members can be seen this far.
    Trait(Reach),
}

impl Context {
    const FILE: Context = Context {
        definition: None,
        scope: Scope::FILE,
        place: Place::Module,
        self_type: Draft::UNKNOWN,
        implementation: Draft::UNKNOWN,
        is_conditional: false,
        is_test: false,
        is_template: false,
        exports_macros: false,
        macro_depth: 0,
    };

    fn is_in_type(self) -> bool {
        !matches!(self.place, Place::Module | Place::Block)
    }
}

impl<'source> Collector<'_, 'source> {
    fn file(&mut self, root: Node<'_>) {
        let attributes = self.inner_attributes(0);
        if let Some(doc) = attributes.doc {
            self.facts.set_doc(doc);
        }
        self.details.is_test = attributes.is_test;
        self.details.keeps_macros = attributes.has_macro_use;
        self.context.is_test = attributes.is_test;
        self.with_locals(|this| this.walk(root));
    }

    /// Reads any node, and returns the value of an expression or a value of a type.
    fn walk(&mut self, node: Node<'_>) -> Draft {
        self.walk_as(node, Draft::UNKNOWN)
    }

    /// `wanted` is the type that the place of the node asks for.
    fn walk_as(&mut self, node: Node<'_>, wanted: Draft) -> Draft {
        if self.depth >= MOST_DEPTH {
            self.facts.problem(self.offset(node.start()), "the code is nested too deeply");
            return Draft::UNKNOWN;
        }
        self.depth += 1;
        let term = match node.kind() {
            CLOSURE_EXPR => self.with_locals(|this| this.closure(node, wanted)),
            CALL_EXPR => self.call(node, wanted),
            REF_EXPR => {
                node.first_child().map(|inner| self.walk_as(inner, wanted)).unwrap_or_default()
            }
            MACRO_CALL => self.macro_node(node, !matches!(self.context.place, Place::Block)),
            kind if is_item(kind) => {
                self.item(node);
                Draft::UNKNOWN
            }
            kind if types::is_type(kind) => self.type_(node),
            kind if patterns::is_pattern(kind) => {
                self.pattern(node, Draft::UNKNOWN);
                Draft::UNKNOWN
            }
            _ => self.expression(node),
        };
        self.depth -= 1;
        term
    }

    fn walk_optional(&mut self, node: Option<Node<'_>>) -> Draft {
        node.map_or(Draft::UNKNOWN, |node| self.walk(node))
    }

    /// Reads all children, and returns the value of the first.
    fn walk_children(&mut self, node: Node<'_>) -> Draft {
        let mut children = node.children();
        let first = self.walk_optional(children.next());
        for child in children {
            self.walk(child);
        }
        first
    }

    fn within<T>(&mut self, context: Context, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let result = read(self);
        self.context = outer;
        result
    }

    /// Forgets the variables that `read` declares.
    fn with_locals<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.drafts.scopes.enter(ScopeKind::Block);
        let result = read(self);
        self.drafts.scopes.leave();
        result
    }

    /// The value of a variable or a generic parameter.
    fn local(&self, name: &'source str, space: Space) -> Option<Draft> {
        self.drafts.scopes.latest(name, space).map(|(value, _)| value)
    }

    /// Reads the inside of the scope that the last entry opened.
    fn in_new_scope<T>(&mut self, context: Context, read: impl FnOnce(&mut Self) -> T) -> T {
        let scope = Scope(self.details.entries.len() as u32);
        let result = self.within(Context { scope, is_conditional: false, ..context }, read);
        self.declare(Declaration::End, Reach::Module);
        result
    }

    fn declare(&mut self, declaration: Declaration, reach: Reach) {
        if !matches!(declaration, Declaration::Item { .. } | Declaration::Use(_)) {
            self.macro_position = self.details.entries.len() as u32 + 1;
        }
        let Context { is_conditional, is_test, .. } = self.context;
        self.details.entries.push(Entry { declaration, reach, is_conditional, is_test });
    }

    fn refer(&mut self, term: Draft, kind: ReferenceKind, token: usize) {
        self.drafts.refer(self.context.definition, term, kind, self.offset(token));
    }

    /// Lets the script bind a name that is no reference, or whose reference is a narrower term.
    fn point_at(&mut self, offset: u32, term: Draft) {
        if self.facts.script.is_wanted() {
            self.drafts.point_at(offset, term);
        }
    }

    fn name_at(&mut self, token: usize) -> Name {
        self.facts.name(self.tokens.word(token))
    }

    fn offset(&self, token: usize) -> u32 {
        self.tokens.span(token).start
    }
}

fn is_item(kind: SyntaxKind) -> bool {
    matches!(kind, FN | STRUCT | UNION | ENUM | TRAIT | IMPL | TYPE_ALIAS | CONST | STATIC)
        || matches!(kind, MODULE | USE | EXTERN_CRATE | EXTERN_BLOCK | MACRO_RULES | MACRO_DEF)
}

/// By convention this sets types, variants and constants apart from variables and functions.
fn is_capitalized(name: &str) -> bool {
    name.trim_start_matches('_').starts_with(char::is_uppercase)
}
