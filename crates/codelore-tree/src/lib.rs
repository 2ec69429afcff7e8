//! Parses with a tree-sitter grammar, into a tree that is cheap to walk.
//!
//! Each step through tree-sitter's own nodes is a call into C that searches the parent again, so they
//! are copied once, in order, into one list.

mod node;

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::OnceLock;

use codelore_facts::{FactsBuilder, Span};
use tree_sitter::{Language, ParseOptions, ParseState, Parser};

pub use self::node::Node;

/// What lies deeper is one token, so that a walk may recurse.
const MOST_DEPTH: usize = 2000;
/// The parser reports after each hundred steps. Sound code takes about one step for each byte, and
/// recovery from errors can take far more.
const BYTES_FOR_A_REPORT: usize = 4;
const SPARE_REPORTS: usize = 1000;

pub struct Grammar {
    make: fn() -> Language,
    loaded: OnceLock<Loaded>,
}

struct Loaded {
    language: Language,
    /// By their ids.
    kinds: Vec<String>,
    fields: Vec<String>,
}

pub struct Tree<'source> {
    source: &'source str,
    grammar: &'static Loaded,
    /// Each before its children.
    entries: Vec<Entry>,
    /// What could not be parsed, and where a token is missing.
    errors: Vec<Span>,
}

struct Entry {
    span: Span,
    /// The position after its last descendant.
    end: u32,
    kind: u16,
    field: u16,
    is_named: bool,
}

impl Grammar {
    pub const fn new(make: fn() -> Language) -> Grammar {
        Grammar { make, loaded: OnceLock::new() }
    }

    /// A file that the parser gives up on has no nodes, and is all one error.
    pub fn parse<'source>(&'static self, source: &'source str) -> Tree<'source> {
        thread_local!(static PARSER: RefCell<Parser> = RefCell::new(Parser::new()));
        let grammar = self.loaded.get_or_init(|| Loaded::new((self.make)()));
        let mut reports = source.len() / BYTES_FOR_A_REPORT + SPARE_REPORTS;
        let mut go_on = |_: &ParseState| {
            reports = reports.saturating_sub(1);
            if reports > 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let parsed = PARSER.with_borrow_mut(|parser| {
            parser.reset();
            parser.set_language(&grammar.language).ok()?;
            let read = &mut |offset: usize, _| source.as_bytes().get(offset..).unwrap_or_default();
            parser.parse_with_options(
                read,
                None,
                Some(ParseOptions::new().progress_callback(&mut go_on)),
            )
        });
        let mut tree = Tree { source, grammar, entries: Vec::new(), errors: Vec::new() };
        match parsed {
            Some(parsed) => tree.copy(&parsed),
            None => tree.errors.push(Span::new(0, source.len() as u32)),
        }
        tree
    }
}

impl Loaded {
    fn new(language: Language) -> Loaded {
        let kinds = (0..language.node_kind_count() as u16).map(|id| language.node_kind_for_id(id));
        let fields = (0..=language.field_count() as u16).map(|id| language.field_name_for_id(id));
        let owned = |name: Option<&str>| name.unwrap_or_default().to_owned();
        let (kinds, fields) = (kinds.map(owned).collect(), fields.map(owned).collect());
        Loaded { language, kinds, fields }
    }
}

impl<'source> Tree<'source> {
    pub fn root(&self) -> Option<Node<'_, 'source>> {
        (!self.entries.is_empty()).then(|| Node::at(self, 0))
    }

    pub fn errors(&self) -> &[Span] {
        &self.errors
    }

    pub fn report_errors(&self, facts: &mut FactsBuilder<'_>) {
        self.errors.iter().for_each(|error| facts.problem(error.start, "this does not parse"));
    }

    fn copy(&mut self, parsed: &tree_sitter::Tree) {
        let (mut cursor, mut open) = (parsed.walk(), Vec::new());
        let has_errors = parsed.root_node().has_error();
        self.entries.reserve(parsed.root_node().descendant_count());
        loop {
            let (node, position) = (cursor.node(), self.entries.len());
            let span = Span::new(node.start_byte() as u32, node.end_byte() as u32);
            let is_too_deep = open.len() >= MOST_DEPTH;
            if is_too_deep || has_errors && (node.is_error() || node.is_missing()) {
                self.errors.push(span);
            }
            let field = cursor.field_id().map_or(0, |id| id.get());
            let (end, kind, is_named) = (position as u32 + 1, node.kind_id(), node.is_named());
            self.entries.push(Entry { span, end, kind, field, is_named });
            if !is_too_deep && cursor.goto_first_child() {
                open.push(position);
                continue;
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = open.pop().filter(|_| cursor.goto_parent()) else { return };
                self.entries[parent].end = self.entries.len() as u32;
            }
        }
    }
}
