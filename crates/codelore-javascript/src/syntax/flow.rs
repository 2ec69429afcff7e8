//! Rewrites the commonest syntax of Flow to TypeScript of the same length.

use std::ops::Range;

use super::push_blank;
use super::tokens::{Token, TokenKind, Tokens};

/// The end of a type is sought among this many tokens.
const LOOKAHEAD: usize = 64;

pub(super) fn respelled(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    let mut surplus = surplus(&Tokens::new(text).collect::<Vec<_>>());
    surplus.sort_by_key(|range| range.start);
    for range in surplus {
        let done = result.len();
        if range.start >= done {
            result.push_str(&text[done..range.start]);
            push_blank(&mut result, &text[range]);
        }
    }
    let done = result.len();
    result + &text[done..]
}

/// What an open bracket has held so far.
#[derive(Default)]
struct Group {
    /// Whether it may be `(value: Type)`, as a call, a list of parameters or a block cannot.
    may_be_cast: bool,
    /// Question marks that still await their colon.
    conditions: usize,
    /// Where the type of a cast starts.
    colon: Option<usize>,
}

/// The parts that TypeScript has no syntax for, and that name nothing which runs.
fn surplus(tokens: &[Token<'_>]) -> Vec<Range<usize>> {
    let text = |index: usize| tokens.get(index).map_or("", |token| token.text);
    let is_word = |index: usize| tokens.get(index).is_some_and(|it| it.kind == TokenKind::Word);
    let (mut ranges, mut groups) = (Vec::new(), Vec::<Group>::new());
    for (index, token) in tokens.iter().enumerate() {
        let previous = index.wrapping_sub(1);
        let (before, after) = (text(previous), text(index + 1));
        let own = token.start..token.end();
        let starts_member = matches!(before, "{" | "|" | "," | ";" | "static");
        let group = groups.last_mut();
        match token.text {
            "|" if before == "{" || after == "}" => ranges.push(own),
            "<" if is_word(index + 1) && text(index + 2) == ":" => {
                ranges.extend(closing_angle(&tokens[index..]).map(|end| token.start..end));
            }
            "opaque" if after == "type" => ranges.push(own),
            "typeof" if before == "import" => ranges.push(token.end() - 2..token.end()),
            "typeof"
                if starts_member
                    && is_word(index + 1)
                    && matches!(text(index + 2), "," | "}" | "as") =>
            {
                ranges.push(token.end() - 2..token.end());
            }
            "+" | "-"
                if starts_member
                    && (after == "["
                        || is_word(index + 1) && matches!(text(index + 2), ":" | "?")) =>
            {
                ranges.push(own);
            }
            // The dots of an inexact object type.
            "." if before == "."
                && text(index.wrapping_sub(2)) == "."
                && matches!(after, "}" | "|") =>
            {
                ranges.push(tokens[index - 2].start..token.end());
            }
            "?" if matches!(before, ":" | "<" | "=" | ">" | "(" | "," | "|")
                && after != "?"
                && after != "." =>
            {
                ranges.push(own);
            }
            "?" if let Some(group) = group => {
                group.conditions += usize::from(!matches!(after, "." | "?") && before != "?");
            }
            ":" if let Some(group) = group => match group.conditions.checked_sub(1) {
                Some(left) => group.conditions = left,
                None => group.colon = group.colon.or(Some(token.start)),
            },
            "(" | "[" | "{" => {
                let is_call = is_word(previous) && !matches!(before, "return" | "default" | "of")
                    || matches!(before, ")" | "]")
                    || before == ">" && text(index.wrapping_sub(2)) != "=";
                groups.push(Group {
                    may_be_cast: token.text == "(" && !is_call && after != "<",
                    ..Group::default()
                });
            }
            ")" | "]" | "}" => {
                let Group { may_be_cast, colon, .. } = groups.pop().unwrap_or_default();
                let is_in_cast = groups.last().is_some_and(|it| {
                    it.may_be_cast
                        && it.colon.is_none()
                        && it.conditions == 0
                        && after == ":"
                        && has_no_arrow(&tokens[index..])
                });
                if may_be_cast && (is_in_cast || !matches!(after, "=" | ":" | "{")) {
                    ranges.extend(colon.map(|colon| colon..token.start));
                }
            }
            _ => {}
        }
    }
    ranges
}

/// Tells the inner cast of `((value: any): Type)` from parameters with a result type.
fn has_no_arrow(tokens: &[Token<'_>]) -> bool {
    tokens
        .iter()
        .skip(1)
        .take(LOOKAHEAD)
        .take_while(|token| token.text != ")")
        .all(|token| token.text != "=")
}

/// The end of a list of type parameters, such as `<Item: Priced>`.
fn closing_angle(tokens: &[Token<'_>]) -> Option<usize> {
    let mut depth = 0;
    let closer = tokens.windows(2).take(LOOKAHEAD).find(|pair| {
        let closes = pair[1].text == ">" && pair[0].text != "=";
        depth += i32::from(pair[0].text == "<") - i32::from(closes);
        depth == 0
    });
    closer.map(|pair| pair[1].end())
}
