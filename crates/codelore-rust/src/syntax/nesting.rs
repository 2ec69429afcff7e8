//! Drops the tokens that would make the parser recurse too deeply.

use codelore_facts::Span;
use ra_ap_parser::{SyntaxKind, T};

use super::tokens::{Token, closer_of, is_closer};

/// Far beyond written code, and well within both the stack and the parser's own limit of steps.
const MOST_LEVELS: u32 = 2000;
/// The same for levels that a comma seemed to end. The stack holds this many too.
const MOST_DOUBTFUL_LEVELS: u32 = 50_000;

/// An estimate of how deep the parser is inside one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Group {
    /// The levels of the groups around it.
    outer: u32,
    /// The constructs that the current statement or list element has opened.
    levels: u32,
    /// Generic arguments and closure parameters have commas but no brackets, and only the parser can
    /// tell them from operators. So once a `<` or `|` was seen, what a comma ends is counted here.
    doubtful_levels: u32,
    outer_doubtful_levels: u32,
    has_doubt: bool,
    open_angles: u32,
    in_closure_parameters: bool,
    follows_binary_operator: bool,
}

/// Returns the offset of the first token that was dropped. The brackets must match, and still do.
pub(super) fn limit(tokens: &mut Vec<Token>) -> Option<u32> {
    let mut first_dropped = None;
    let mut outer_groups = Vec::new();
    let mut group = Group::default();
    let mut previous = Token { kind: SyntaxKind::EOF, span: Span::default() };
    let mut dropped_groups = 0_u32;
    tokens.retain(|&Token { kind, span }| {
        let opens = closer_of(kind).is_some();
        let is_too_deep =
            group.outer + group.levels >= MOST_LEVELS || group.doubtful() >= MOST_DOUBTFUL_LEVELS;
        if dropped_groups > 0 || is_too_deep && !is_closer(kind) && kind != T![;] {
            dropped_groups = dropped_groups + u32::from(opens) - u32::from(is_closer(kind));
            first_dropped.get_or_insert(span.start);
            return false;
        }
        if is_closer(kind) {
            group = outer_groups.pop().unwrap_or_default();
        } else if opens {
            outer_groups.push(group);
            group = Group {
                outer: group.outer + group.levels + 1,
                outer_doubtful_levels: group.doubtful(),
                ..Group::default()
            };
        } else {
            group.advance(previous.kind, kind, previous.span.end == span.start);
        }
        previous = Token { kind, span };
        true
    });
    first_dropped
}

impl Group {
    fn doubtful(&self) -> u32 {
        self.outer_doubtful_levels + self.doubtful_levels
    }

    fn advance(&mut self, previous: SyntaxKind, kind: SyntaxKind, is_joint: bool) {
        let follows_operator = std::mem::take(&mut self.follows_binary_operator);
        let follows_operand = is_operand(previous) || is_closer(previous) || previous == T![?];
        let starts_statement = previous == T!['}']
            && !matches!(kind, T![else] | T![as] | T![in])
            && (kind == T![#] || kind == T![,] || !kind.is_punct());
        self.has_doubt |= matches!(kind, T![<] | T![|]);
        if kind == T![,] && self.has_doubt && (starts_statement || !self.in_closure_parameters) {
            self.doubtful_levels +=
                self.levels.saturating_sub(if starts_statement { 0 } else { self.open_angles });
        }
        let Group { outer, outer_doubtful_levels, doubtful_levels, has_doubt, .. } = *self;
        let fresh = Group { outer, outer_doubtful_levels, ..Group::default() };
        if starts_statement && kind == T![,] {
            *self = Group { doubtful_levels, has_doubt, ..fresh };
        } else if kind == T![;] || starts_statement {
            *self = fresh;
        }
        match kind {
            T![,] if !self.in_closure_parameters => self.levels = self.open_angles,
            // What looked like generic arguments was a comparison.
            T![&] | T![|]
                if previous == kind && self.open_angles > 0 && !self.in_closure_parameters =>
            {
                self.open_angles -= 1;
                self.levels += 1;
            }
            T![<] if previous == T![<] && self.open_angles > 0 => {
                // A shift opens no list of generic arguments.
                self.open_angles -= 1;
                self.levels += 1;
            }
            T![<] => {
                self.open_angles += 1;
                self.levels += 1;
            }
            T![>] if previous == T![-] => self.levels += 1,
            T![>] if previous == T![=] => self.levels = self.levels.saturating_sub(1),
            T![>] => self.open_angles = self.open_angles.saturating_sub(1),
            T![|] if self.in_closure_parameters => self.in_closure_parameters = false,
            T![|] | T![.] if follows_operand => self.follows_binary_operator = true,
            // The second half of `||` or `..`.
            T![|] | T![.] if follows_operator && is_joint => {}
            T![|] => {
                self.in_closure_parameters = true;
                self.levels += 1;
            }
            T![=] if previous == T![.] => {}
            T![=] | T![@] => self.levels += 1,
            T![,] | T![;] | T![:] | T![#] | T![?] | T![as] => {}
            _ if is_operand(kind) || follows_operand && kind.is_punct() => {}
            _ => self.levels += 1,
        }
    }
}

fn is_operand(kind: SyntaxKind) -> bool {
    kind.is_literal()
        || matches!(kind, T![ident] | T![self] | T![Self] | T![crate] | T![super] | T![await])
        || matches!(kind, T![true] | T![false] | T![_])
}
