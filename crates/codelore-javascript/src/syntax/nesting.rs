//! Finds nesting that would exhaust the parser's stack or time, before the parser meets it.

use super::tokens::Tokens;

const MOST_BRACKETS: usize = 1000;
/// The parser may recurse once for each token of a chain, and the stack covers this many.
const MOST_CHAINED_TOKENS: usize = 60_000;
/// The parser tries each `(` and `<` in two ways, so its time grows with the square of their
/// depth. What goes beyond the usual depth is added up, and limited for the whole text.
const USUAL_DEPTH: usize = 64;
const MOST_BACKTRACKING: usize = 100_000;
/// A shorter text can neither exhaust the stack nor take long.
const SHORTEST_DEEP_TEXT: usize = 1024;

/// Where the text first nests more deeply than the parser can bear.
pub(super) fn too_deep(text: &str) -> Option<usize> {
    if text.len() < SHORTEST_DEEP_TEXT {
        return None;
    }
    // The counts of `inner` include those of `outer`.
    let (mut inner, mut outer, mut stack) = (Nesting::default(), Nesting::default(), Vec::new());
    let mut backtracking = 0;
    for token in Tokens::new(text) {
        inner.chain += 1;
        match token.text.as_bytes() {
            b"(" | b"[" | b"{" => stack.push(std::mem::replace(&mut outer, inner)),
            b")" | b"]" | b"}" => {
                inner = std::mem::replace(&mut outer, stack.pop().unwrap_or_default())
            }
            b"," => inner.chain = outer.chain,
            b";" | b"const" | b"var" | b"export" => {
                inner = Nesting { lasting: inner.lasting, ..outer }
            }
            b"else" => inner.lasting += 1,
            b"<" => (inner.lasting, inner.angles) = (inner.lasting + 1, inner.angles + 1),
            b">" => inner.angles = inner.angles.saturating_sub(1).max(outer.angles),
            _ => {}
        }
        let depth = stack.len() + inner.angles;
        if matches!(token.text, "(" | "<") {
            backtracking += depth.saturating_sub(USUAL_DEPTH);
        }
        if depth > MOST_BRACKETS
            || backtracking > MOST_BACKTRACKING
            || inner.chain + inner.lasting > MOST_CHAINED_TOKENS
        {
            return Some(token.start);
        }
    }
    None
}

/// What is open between one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Nesting {
    /// Tokens since the last separator.
    chain: usize,
    /// Tokens that can nest across a separator: `else`, and the `<` of an element.
    lasting: usize,
    /// What may be open lists of type arguments.
    angles: usize,
}
