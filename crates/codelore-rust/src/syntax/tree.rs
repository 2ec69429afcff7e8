//! A syntax tree in one vector, with each node before its descendants.

use std::ops::Range;

use ra_ap_parser::{Input, Step, SyntaxKind, T, TopEntryPoint};

use super::tokens::{EDITION, Tokens};

pub(crate) struct Tree {
    slots: Vec<Slot>,
    /// The offset and cause of the first syntax error.
    pub(super) error: Option<(u32, String)>,
    /// For each syntax error, the token before it.
    pub(crate) broken_tokens: Vec<usize>,
}

struct Slot {
    kind: SyntaxKind,
    /// The number of slots that it fills with its descendants.
    size: u32,
    tokens: Range<u32>,
}

/// The 2015 edition lets a trait's method leave out the names of its parameters.
const ANONYMOUS_PARAMETER: &str = "missing type for function parameter";

impl Tree {
    /// The tree of `range`, if all of it is what `entry` expects.
    pub(crate) fn parse_exactly(
        tokens: &Tokens<'_>,
        range: Range<usize>,
        entry: TopEntryPoint,
    ) -> Option<Tree> {
        (!range.is_empty()).then(|| Tree::parse(tokens, range, entry)).filter(Tree::is_sound)
    }

    /// The tree of one item, whose final `;` may be missing.
    pub(crate) fn parse_item(tokens: &Tokens<'_>, range: Range<usize>) -> Option<Tree> {
        let mut input = input(tokens, range.clone(), None);
        if !matches!(tokens.kind(range.end - 1), T![;] | T!['}']) {
            input.push(T![;], EDITION);
        }
        Some(Tree::build(tokens, range, &input, TopEntryPoint::MacroItems)).filter(Tree::is_sound)
    }

    /// The expression that a group would be if it had other brackets: an array or a block.
    pub(crate) fn parse_group(
        tokens: &Tokens<'_>,
        opener: usize,
        brackets: [SyntaxKind; 2],
    ) -> Option<Tree> {
        let range = opener..tokens.after(opener);
        let input = input(tokens, range.clone(), Some(brackets));
        Some(Tree::build(tokens, range, &input, TopEntryPoint::Expr)).filter(Tree::is_sound)
    }

    pub(super) fn parse(tokens: &Tokens<'_>, range: Range<usize>, entry: TopEntryPoint) -> Tree {
        Tree::build(tokens, range.clone(), &input(tokens, range, None), entry)
    }

    pub(crate) fn root(&self) -> Node<'_> {
        Node(&self.slots)
    }

    fn is_sound(&self) -> bool {
        self.error.is_none() && self.root().kind() != SyntaxKind::ERROR
    }

    fn build(
        tokens: &Tokens<'_>,
        range: Range<usize>,
        input: &Input,
        entry: TopEntryPoint,
    ) -> Tree {
        // The parser has assertions that rare broken code trips.
        let Ok(output) = std::panic::catch_unwind(|| entry.parse(input)) else {
            let error = (tokens.span(range.start).start, "the parser gave up".to_owned());
            let root = Slot { kind: SyntaxKind::ERROR, size: 1, tokens: 0..0 };
            return Tree { slots: vec![root], error: Some(error), broken_tokens: range.collect() };
        };
        let mut tree = Tree {
            slots: Vec::with_capacity(range.len() * 3 / 2),
            error: None,
            broken_tokens: Vec::new(),
        };
        let mut open = Vec::new();
        let mut position = range.start as u32;
        for step in output.iter() {
            let (consumed, closed) = match step {
                Step::Token { n_input_tokens, .. } => (n_input_tokens, 0),
                Step::Exit => (0, 1),
                // In `pair.0.1` one token ends two field expressions.
                Step::FloatSplit { ends_in_dot } => (1, if ends_in_dot { 1 } else { 2 }),
                Step::Enter { kind } => {
                    open.push(tree.slots.len());
                    tree.slots.push(Slot { kind, size: 1, tokens: position..position });
                    continue;
                }
                Step::Error { msg: ANONYMOUS_PARAMETER } => continue,
                Step::Error { msg } => {
                    let before = position.saturating_sub(1) as usize;
                    tree.broken_tokens.push(before);
                    if tree.error.is_none() {
                        let offset = tokens.span(before).start;
                        let message = msg.lines().next().unwrap_or(msg);
                        tree.error = Some((offset, format!("syntax error: {message}")));
                    }
                    continue;
                }
            };
            for _ in 0..consumed {
                position = next_parsed(tokens, &range, position as usize).min(range.end) as u32;
            }
            for index in std::iter::from_fn(|| open.pop()).take(closed) {
                tree.slots[index].size = (tree.slots.len() - index) as u32;
                tree.slots[index].tokens.end = position;
            }
        }
        tree
    }
}

/// The parser gets only the brackets of a macro call, as its arguments are parsed by themselves.
fn next_parsed(tokens: &Tokens<'_>, range: &Range<usize>, index: usize) -> usize {
    let opens_arguments = tokens.opens_group(index)
        && index >= range.start + 2
        && [tokens.kind(index - 2), tokens.kind(index - 1)] == [T![ident], T![!]];
    if opens_arguments { tokens.inside(index).end } else { index + 1 }
}

fn input(tokens: &Tokens<'_>, range: Range<usize>, brackets: Option<[SyntaxKind; 2]>) -> Input {
    let mut input = Input::with_capacity(range.len() + 1);
    let parsed =
        std::iter::successors(Some(range.start), |&index| Some(next_parsed(tokens, &range, index)));
    for index in parsed.take_while(|&index| index < range.end) {
        let kind = match brackets {
            Some([opener, _]) if index == range.start => opener,
            Some([_, closer]) if index + 1 == range.end => closer,
            _ => tokens.kind(index),
        };
        if kind == T![ident] {
            let keyword = SyntaxKind::from_contextual_keyword(tokens.word(index), EDITION);
            input.push_ident(keyword.unwrap_or(kind), EDITION);
            continue;
        }
        input.push(kind, EDITION);
        // The parser takes a joint number to be one with digits after its dot.
        let is_joint = match kind {
            SyntaxKind::FLOAT_NUMBER => !tokens.word(index).ends_with('.'),
            _ => tokens.is_joint(index),
        };
        if is_joint {
            input.was_joint();
        }
    }
    input
}

/// A node with its descendants.
#[derive(Clone, Copy)]
pub(crate) struct Node<'tree>(&'tree [Slot]);

impl<'tree> Node<'tree> {
    pub(crate) fn kind(self) -> SyntaxKind {
        self.0.first().map_or(SyntaxKind::ERROR, |slot| slot.kind)
    }

    pub(crate) fn tokens(self) -> Range<usize> {
        self.0.first().map_or(0..0, |slot| slot.tokens.start as usize..slot.tokens.end as usize)
    }

    /// The index of its first token.
    pub(crate) fn start(self) -> usize {
        self.tokens().start
    }

    /// Its children, except for attributes, which are read from the tokens.
    pub(crate) fn children(self) -> impl Iterator<Item = Node<'tree>> + Clone {
        let mut rest = self.0.get(1..).unwrap_or_default();
        let all = std::iter::from_fn(move || {
            let child;
            (child, rest) = rest.split_at_checked(rest.first()?.size as usize)?;
            Some(Node(child))
        });
        all.filter(|child| child.kind() != SyntaxKind::ATTR)
    }

    pub(crate) fn children_of(self, kind: SyntaxKind) -> impl Iterator<Item = Node<'tree>> {
        self.children().filter(move |child| child.kind() == kind)
    }

    pub(crate) fn child(self, kind: SyntaxKind) -> Option<Node<'tree>> {
        self.children_of(kind).next()
    }

    pub(crate) fn first_child(self) -> Option<Node<'tree>> {
        self.children().next()
    }
}
