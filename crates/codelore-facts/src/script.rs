//! What a file does when it runs: its statements and their values, in one small tree.
//!
//! Terms say what type a thing has, and drop what a framework is told: joined strings, the items of
//! lists, the order and conditions of calls. A script keeps those. Few files ever need one, so it
//! is made on request and is no part of the facts. It binds no name itself: a node's offset leads
//! to the term that the collector noted there.

use crate::facts::Span;
use crate::term::{ParameterKind, ReferenceKind, TermIndex};

/// The text of a `Call` that lists the parts of a value, as Go's `T{a}` does where `T(a)` converts one.
pub const PARTS_IN_BRACES: &str = "{}";

/// What a node does with its children, which are listed in brackets, and with its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    /// Runs its children, and gives something that is not known.
    Unknown,
    Nothing,
    /// A string, with its value as the text.
    Text,
    /// A number or a truth value, as it is written.
    Constant,
    /// A variable, or else whatever the term at its offset names. A receiver with no parameter
    /// is called `this`.
    Name,
    /// The receiver, seen as its bases. To call it is to call their constructor.
    Super,
    /// `[of]`
    Member,
    /// `[of, key…]`
    Index,
    /// `[callee, argument…]`. It also makes a value of a type, with fields as keywords.
    Call,
    /// `[value]`: an argument with a name, or a field of a record.
    Keyword,
    /// `[key, value]`: a field of a record whose key is worked out.
    Entry,
    /// `[list or record]`
    Spread,
    List,
    /// Its children are `Keyword`, `Entry` and `Spread`.
    Record,
    /// A string made of its children.
    Join,
    /// `[left, right]`, which joins strings or lists.
    Add,
    /// Any of its children. A later one is what an earlier one falls back on.
    Either,
    /// Runs its children, and gives the last.
    Sequence,
    /// The same, with variables of its own.
    Block,
    /// `[pattern, value]`. A pattern is a `Name`, a `List` of patterns, a `Record` of `Keyword`s
    /// with patterns, or an `Either` of a pattern and its default. Anything else takes nothing.
    Declare,
    /// `[target, value]`, for variables that exist. A `Member` or an `Index` is a target too.
    Assign,
    /// `[test, then, otherwise?]`, which gives either.
    If,
    /// `[pattern, items, body]`, which gives the list of what the body gave. A record's items are its keys.
    Loop,
    /// `[value?]`. What a generator yields counts as returned.
    Return,
    /// Its `Decorator`s, `Parameter`s and result `Type`, and its body, in any order. With a text it
    /// is the definition of that name around its offset. It binds no variable.
    Function,
    /// Its `Decorator`s, its `Type`, a `Default`, and a pattern if it has no name.
    Parameter(ParameterKind),
    /// A type, a module or an `impl` block: its `Decorator`s and `Base`s, and its body.
    Class,
    /// A variable of a class or a module: its `Decorator`s, its `Type` and a `Default`.
    Field,
    /// The same, of which each instance has its own.
    InstanceField,
    /// `[name or call]`: a decorator, an annotation or an attribute. Any other child is kept as it is.
    Decorator,
    /// `[type]`, or a `Keyword` that the class is given.
    Base,
    /// `[value]`
    Default,
    /// A type as it is written. It has a child only where a type is a value too.
    Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

#[derive(Clone, Copy, Debug)]
pub struct ScriptNode {
    pub op: Op,
    pub span: Span,
    /// Where its name is, as the collector gave that to `Drafts::refer`.
    pub offset: u32,
    text: Span,
    children: Span,
}

#[derive(Default)]
pub struct Script {
    nodes: Vec<ScriptNode>,
    children: Vec<NodeId>,
    texts: String,
    /// The nodes that have no parent yet. In the end they are the file's statements.
    loose: Vec<NodeId>,
    /// Sorted by offset, with a call before other references at the same place.
    terms: Vec<(u32, ReferenceKind, TermIndex)>,
    is_wanted: bool,
}

/// Where the children of a node will start.
#[derive(Clone, Copy)]
pub struct Mark(usize);

/// A script is written from the leaves up. Unless one is wanted, none of this does anything.
impl Script {
    pub(crate) fn wanted() -> Script {
        Script { is_wanted: true, ..Script::default() }
    }

    #[inline]
    pub fn is_wanted(&self) -> bool {
        self.is_wanted
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark(self.loose.len())
    }

    /// Makes a node whose children are all that were finished since `mark`.
    #[inline]
    pub fn close(&mut self, mark: Mark, op: Op, span: Span) {
        self.close_named(mark, op, span, "", span.start);
    }

    /// The same with a text. If that is a name, `offset` is where it stands.
    #[inline]
    pub fn close_named(&mut self, mark: Mark, op: Op, span: Span, text: &str, offset: u32) {
        if self.is_wanted {
            self.add(mark, op, span, text, offset);
        }
    }

    #[inline]
    pub fn leaf(&mut self, op: Op, span: Span, text: &str) {
        self.close_named(self.mark(), op, span, text, span.start);
    }

    /// Drops all that was finished since `mark`.
    #[inline]
    pub fn discard(&mut self, mark: Mark) {
        self.loose.truncate(mark.0);
    }

    /// The nodes that were finished since `mark`, to look at or to put in another order.
    pub fn since(&mut self, mark: Mark) -> &mut [NodeId] {
        self.loose.get_mut(mark.0..).unwrap_or_default()
    }

    /// Gives a node one more parent, as an annotation has that is shared by several fields.
    pub fn repeat(&mut self, node: NodeId) {
        self.loose.push(node);
    }

    fn add(&mut self, mark: Mark, op: Op, span: Span, text: &str, offset: u32) {
        let starts = (self.texts.len() as u32, self.children.len() as u32);
        self.texts.push_str(text);
        self.children.extend(self.loose.drain(mark.0.min(self.loose.len())..));
        let text = Span::new(starts.0, self.texts.len() as u32);
        let children = Span::new(starts.1, self.children.len() as u32);
        self.loose.push(NodeId(self.nodes.len() as u32));
        self.nodes.push(ScriptNode { op, span, offset, text, children });
    }

    pub(crate) fn set_terms(&mut self, mut terms: Vec<(u32, ReferenceKind, TermIndex)>) {
        terms.sort_by_key(|&(offset, kind, _)| (offset, kind != ReferenceKind::Call));
        terms.dedup_by_key(|(offset, ..)| *offset);
        self.terms = terms;
    }
}

impl Script {
    pub fn statements(&self) -> &[NodeId] {
        &self.loose
    }

    pub fn node(&self, id: NodeId) -> &ScriptNode {
        &self.nodes[id.0 as usize]
    }

    /// Each node after its children. Some have been discarded.
    pub fn nodes(&self) -> impl Iterator<Item = (NodeId, &ScriptNode)> {
        (0..).map(NodeId).zip(&self.nodes)
    }

    pub fn text(&self, id: NodeId) -> &str {
        self.node(id).text.of(&self.texts)
    }

    pub fn children(&self, id: NodeId) -> &[NodeId] {
        let Span { start, end } = self.node(id).children;
        &self.children[start as usize..end as usize]
    }

    /// The references that are written inside a span, in order.
    pub fn terms_in(&self, span: Span) -> &[(u32, ReferenceKind, TermIndex)] {
        let from = &self.terms[self.terms.partition_point(|term| term.0 < span.start)..];
        &from[..from.partition_point(|term| term.0 < span.end)]
    }

    /// One node on each line, for looking into a language's script.
    pub fn outline(&self) -> String {
        let mut lines = String::new();
        let mut pending: Vec<_> = self.loose.iter().rev().map(|&id| (id, 0)).collect();
        while let Some((id, depth)) = pending.pop() {
            let line = format!("{}{:?} {}", "  ".repeat(depth), self.node(id).op, self.text(id));
            lines.extend([line.trim_end(), "\n"]);
            pending.extend(self.children(id).iter().rev().map(|&child| (child, depth + 1)));
        }
        lines
    }
}
