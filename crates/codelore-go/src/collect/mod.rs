//! A recursive descent over Go's grammar that writes facts as it goes, and builds no tree.
//!
//! Reading a type gives the draft of a value of that type.

mod comments;
mod cursor;
mod declarations;
mod expressions;
mod literals;
mod loads;
mod members;
mod script;
mod signatures;
mod statements;
mod types;

use codelore_facts::{
    DefinitionIndex, Draft, Drafts, FactsBuilder, ReferenceKind, Scope, ScopeId, ScopeKind, Space,
};
use rustc_hash::FxHashSet;

use crate::lexer::{self, Token};
use comments::Comments;

pub(super) fn collect(path: &str, facts: &mut FactsBuilder<'_>) {
    let source = facts.source();
    let (tokens, spans) = lexer::tokenize(source, |offset, message| facts.problem(offset, message));
    let mut parser = Parser {
        source,
        facts,
        drafts: Drafts::default(),
        tokens,
        position: 0,
        depth: 0,
        last_problem: None,
        comments: Comments { source, spans },
        is_test: super::is_test_file(path),
        generic_packages: FxHashSet::default(),
        context: Context::default(),
        references: Vec::new(),
        postponed: script::Postponed::default(),
    };
    parser.file(path);
    parser.note_loads();
    parser.script(Parser::write_initializers);
    parser.drafts.finish(parser.facts);
}

struct Parser<'a, 'source> {
    source: &'source str,
    facts: &'a mut FactsBuilder<'source>,
    drafts: Drafts<'source>,
    tokens: Vec<Token>,
    position: usize,
    depth: u32,
    /// Where the last problem was, so that one line reports only one.
    last_problem: Option<u32>,
    comments: Comments<'source>,
    is_test: bool,
    /// The file's names for the packages that may have generic functions, and for cgo.
    generic_packages: FxHashSet<&'source str>,
    context: Context,
    /// Those of the declaration that is being read.
    references: Vec<(Draft, ReferenceKind)>,
    postponed: script::Postponed,
}

/// What the code around a construct means for it.
#[derive(Clone, Copy, Default)]
struct Context {
    /// The innermost definition.
    from: Option<DefinitionIndex>,
    /// The definition whose children the members of a struct or interface become.
    owner: Option<DefinitionIndex>,
    /// Whether `{` after a name starts a statement's block, and not a literal.
    is_header: bool,
}

impl Context {
    fn inside(definition: Option<DefinitionIndex>) -> Context {
        Context { from: definition, owner: definition, is_header: false }
    }

    /// The context between brackets that hold expressions or statements.
    fn bracketed(self) -> Context {
        Context { from: self.from, ..Context::default() }
    }
}

impl Parser<'_, '_> {
    fn within<T>(&mut self, context: Context, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let result = read(self);
        self.context = outer;
        result
    }

    fn scoped(&mut self, read: impl FnOnce(&mut Self)) {
        self.drafts.scopes.enter(ScopeKind::Block);
        read(self);
        self.drafts.scopes.leave();
    }

    fn is_in_scope(&self) -> bool {
        self.drafts.scopes.current() != ScopeId::FILE
    }

    /// Types and values hide each other, so all are in one space.
    fn declare(&mut self, name: usize, meaning: Draft) {
        self.drafts.scopes.bind(self.text_at(name), Space::Value, meaning);
    }

    fn local(&self, name: usize) -> Option<Draft> {
        Some(self.drafts.scopes.latest(self.text_at(name), Space::Value)?.0)
    }

    /// A name that no local declaration hides.
    fn outer_name(&mut self, name: usize) -> Draft {
        self.drafts.name(self.text_at(name), Space::Any, Scope::FILE)
    }

    fn refer(&mut self, draft: Draft, kind: ReferenceKind, position: usize) {
        self.references.push((draft, kind));
        self.drafts.refer(self.context.from, draft, kind, self.tokens[position].span.start);
    }
}
