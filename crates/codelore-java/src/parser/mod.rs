//! A recursive descent over the whole grammar that notes definitions and drafts as it goes.
//!
//! It never backtracks: where the grammar is ambiguous, [`lookahead`] decides first, with no side
//! effects. It never stops either: an error is reported, and parsing goes on with what follows.

mod calls;
mod declarations;
mod expressions;
mod loads;
mod lookahead;
mod members;
mod script;
mod statements;
mod types;
mod unit;

use codelore_facts::{
    DefinitionIndex, Draft, DraftList, Drafts, FactsBuilder, Op, ReferenceKind, Scope, ScopeKind,
    Space, Span,
};
use smallvec::SmallVec;

use super::details::Details;
use super::lexer::{self, Lexeme, Token};
use super::primitives::Primitive;
use script::Begun;
use statements::PatternVariable;

type Values = SmallVec<[Draft; 4]>;

/// Far beyond what people write, and far below what the stack holds.
const MOST_NESTING: u32 = 400;

pub(super) fn collect(path: &str, facts: &mut FactsBuilder<'_>) {
    let source = facts.source();
    let tokens = lexer::tokenize(source);
    for &(offset, message) in &tokens.problems {
        facts.problem(offset, message);
    }
    let mut drafts = Drafts::default();
    let mut parser = Parser {
        source,
        facts,
        lexemes: tokens.lexemes,
        docs: tokens.docs,
        unclosed_braces: tokens.unclosed_braces,
        position: 0,
        depth: 0,
        last_error: None,
        from: None,
        classes: Vec::new(),
        primitives: Primitive::ALL.map(|primitive| drafts.standard(primitive.stub(), &[])),
        drafts,
        patterns: Vec::new(),
        result: Draft::UNKNOWN,
        untyped: None,
        postponed: Vec::new(),
        details: Details::default(),
    };
    parser.compilation_unit(path);
    parser.note_loads();
    parser.facts.set_details(&parser.details);
    parser.drafts.finish(parser.facts);
}

struct Parser<'builder, 'source> {
    source: &'source str,
    facts: &'builder mut FactsBuilder<'source>,
    lexemes: Vec<Lexeme>,
    docs: Vec<(usize, Span)>,
    /// The imbalance of braces that recovery has not yet explained.
    unclosed_braces: i32,
    position: usize,
    depth: u32,
    /// The position of the last error, whose echoes are not reported.
    last_error: Option<usize>,
    /// The innermost definition.
    from: Option<DefinitionIndex>,
    /// The classes whose bodies are open, outermost first.
    classes: Vec<OpenClass<'source>>,
    /// A value of each.
    primitives: [Draft; 8],
    drafts: Drafts<'source>,
    /// Those of the expressions that are being read.
    patterns: Vec<PatternVariable<'source>>,
    /// The result type of the innermost method, or the slot for what a lambda returns.
    result: Draft,
    /// The last lambda or call whose types depend on its place, and the slot for what that wants.
    untyped: Option<(Draft, Draft)>,
    /// The nodes of the script that end with the chain that is being read.
    postponed: Vec<(Begun, Op)>,
    details: Details,
}

#[derive(Clone, Copy)]
struct OpenClass<'source> {
    definition: DefinitionIndex,
    name: &'source str,
    /// What it extends, with its type arguments, and the simple name of that.
    superclass: Option<(Draft, &'source str)>,
    /// Those of a record, as parameters.
    components: DraftList,
}

impl<'source> Parser<'_, 'source> {
    fn lexeme(&self, position: usize) -> Lexeme {
        self.lexemes[position.min(self.lexemes.len() - 1)]
    }

    fn token(&self, position: usize) -> Token {
        self.lexeme(position).token
    }

    fn text(&self, position: usize) -> &'source str {
        self.lexeme(position).span.of(self.source)
    }

    fn current(&self) -> Token {
        self.token(self.position)
    }

    fn peek(&self, ahead: usize) -> Token {
        self.token(self.position + ahead)
    }

    fn at(&self, token: Token) -> bool {
        self.current() == token
    }

    fn at_word(&self, word: &str) -> bool {
        self.text(self.position) == word
    }

    fn offset(&self) -> u32 {
        self.lexeme(self.position).span.start
    }

    /// From `start` to the end of the last token that was read.
    fn span_from(&self, start: u32) -> Span {
        Span::new(start, self.lexeme(self.position.saturating_sub(1)).span.end)
    }

    fn bump(&mut self) -> &'source str {
        let text = self.text(self.position);
        self.position = (self.position + 1).min(self.lexemes.len() - 1);
        text
    }

    fn eat(&mut self, token: Token) -> bool {
        let is_there = self.at(token);
        if is_there {
            self.position += 1;
        }
        is_there
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.at_word(word) && self.eat(Token::Name)
    }

    fn expect(&mut self, token: Token, what: &str) -> bool {
        let is_there = self.eat(token);
        if !is_there {
            self.expected(what);
        }
        is_there
    }

    fn expect_name(&mut self) -> Option<&'source str> {
        let text = self.text(self.position);
        self.expect(Token::Name, "a name").then_some(text)
    }

    fn semicolon(&mut self) {
        self.expect(Token::Semicolon, "`;`");
    }

    fn expected(&mut self, what: &str) {
        if self.last_error.is_none_or(|last| self.position > last + 2) {
            self.facts.problem(self.offset(), format!("expected {what}"));
        }
        self.last_error = Some(self.position);
    }

    /// Reads `( inside )`, and goes on after the `)` even if `inside` stops short of it.
    fn parenthesized<T: Default>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let partner = self.lexeme(self.position).partner as usize;
        if !self.expect(Token::OpenParenthesis, "`(`") {
            return T::default();
        }
        let result = inside(self);
        if !self.expect(Token::CloseParenthesis, "`)`") {
            self.position = self.position.max(partner + 1);
        }
        result
    }

    /// Reads one or more items with `separator` between them.
    fn separated(&mut self, separator: Token, mut item: impl FnMut(&mut Self)) {
        item(self);
        while self.eat(separator) {
            item(self);
        }
    }

    /// Reads `(a, b)` or `()`.
    fn parenthesized_list(&mut self, item: impl FnMut(&mut Self)) {
        self.parenthesized(|parser| {
            if !parser.at(Token::CloseParenthesis) {
                parser.separated(Token::Comma, item);
            }
        });
    }

    /// Runs a rule that may recurse, or skips what it would read if that lies too deep.
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= MOST_NESTING {
            self.facts.problem(self.offset(), "the code is nested too deeply to be read");
            self.position = self.position.max(self.lexeme(self.position).partner as usize);
            self.bump();
            self.last_error = Some(self.position);
            return None;
        }
        self.depth += 1;
        let result = rule(self);
        self.depth -= 1;
        Some(result)
    }

    /// Runs `rule` with `definition` as the innermost one.
    fn inside<T>(&mut self, definition: DefinitionIndex, rule: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.from.replace(definition);
        let result = self.scoped(rule);
        self.from = outer;
        result
    }

    /// Runs `rule`, and forgets the locals that it declares.
    fn scoped<T>(&mut self, rule: impl FnOnce(&mut Self) -> T) -> T {
        let count = self.patterns.len();
        self.drafts.scopes.enter(ScopeKind::Block);
        let result = rule(self);
        self.drafts.scopes.leave();
        self.patterns.truncate(count);
        result
    }

    fn declare(&mut self, name: &'source str, value: Draft) {
        self.drafts.scopes.bind(name, Space::Value, value);
    }

    /// A name that is no local's. Its scope is the innermost class, counted from 1.
    fn free_name(&mut self, name: &'source str, space: Space) -> Draft {
        let scope = self.classes.last().map_or(Scope::FILE, |class| Scope(class.definition.0 + 1));
        self.drafts.name(name, space, scope)
    }

    fn primitive(&self, primitive: Primitive) -> Draft {
        self.primitives[primitive as usize]
    }

    /// Notes that the token just read names `draft`.
    fn mention(&mut self, draft: Draft) -> Draft {
        let offset = self.lexeme(self.position.saturating_sub(1)).span.start;
        self.drafts.refer(self.from, draft, ReferenceKind::Mention, offset);
        draft
    }
}
