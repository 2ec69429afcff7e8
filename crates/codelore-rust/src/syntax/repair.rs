//! Keeps an open bracket, an open string or a merge conflict from swallowing the rest of a file.

use std::borrow::Cow;
use std::ops::Range;

use codelore_facts::Span;
use ra_ap_parser::{SyntaxKind, T};

use super::tokens::{Lexed, Token, closer_of, is_closer, lex};

/// Each attempt reads the whole file again.
const MOST_OPEN_STRINGS: usize = 4;

pub(super) fn is_balanced(tokens: &[Token]) -> bool {
    let mut expected = Vec::new();
    for token in tokens {
        expected.extend(closer_of(token.kind));
        if is_closer(token.kind) && expected.pop() != Some(token.kind) {
            return false;
        }
    }
    expected.is_empty()
}

/// Returns tokens whose brackets match.
pub(super) fn mend(text: &str, mut lexed: Lexed, problems: &mut Vec<(u32, String)>) -> Lexed {
    let mut text = Cow::Borrowed(text);
    for _ in 0..MOST_OPEN_STRINGS {
        let Some(last) = lexed.unterminated else { break };
        let start = runaway_string(&text, &lexed.tokens).map_or(last, |first| first.min(last));
        problems.push((start, "a string or comment is not closed".to_owned()));
        let start = start as usize;
        let end = text[start..].find('\n').map_or(text.len(), |length| start + length);
        text.to_mut().replace_range(start..end, &" ".repeat(end - start));
        lexed = lex(&text);
    }
    if !is_balanced(&lexed.tokens) {
        let mut balancer = Balancer::default();
        balancer.run(&text, &lexed.tokens);
        problems.extend(balancer.first_fault.map(|at| (at, "a bracket is not matched".to_owned())));
        lexed.tokens = balancer.output;
    }
    lexed
}

/// A lost quote turns all later strings inside out. The first of them spans the end of a block.
fn runaway_string(text: &str, tokens: &[Token]) -> Option<u32> {
    let strings = tokens.iter().filter(|token| token.kind == SyntaxKind::STRING);
    let mut plain = strings.map(|token| token.span).filter(|span| span.of(text).starts_with('"'));
    let is_code = |line: &str| line.trim() == "}" || line.ends_with(';');
    plain.find(|span| span.of(text).lines().rev().skip(1).any(is_code)).map(|span| span.start)
}

pub(super) fn conflict_markers(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    text.split_inclusive('\n').filter_map(move |line| {
        let start = end;
        end += line.len();
        let markers = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];
        let is_marker = markers.iter().any(|marker| line.starts_with(marker));
        is_marker.then(|| start..start + line.trim_end().len())
    })
}

/// The text with spaces in place of the markers, so that both sides of each conflict are read.
pub(super) fn without_conflict_markers(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    for marker in conflict_markers(text) {
        result.push_str(&text[result.len()..marker.start]);
        result.extend(marker.map(|_| ' '));
    }
    result.push_str(&text[result.len()..]);
    result
}

/// Closes open brackets where the indentation shows that their author meant them to be closed.
#[derive(Default)]
struct Balancer {
    output: Vec<Token>,
    open: Vec<Open>,
    first_fault: Option<u32>,
}

struct Open {
    closer: SyntaxKind,
    offset: u32,
    /// The indentation of the line that it is on.
    indent: usize,
}

impl Balancer {
    fn run(&mut self, text: &str, tokens: &[Token]) {
        let (mut indent, mut previous_end) = (0, 0);
        for &token in tokens {
            let gap = Span::new(previous_end, token.span.start).of(text);
            previous_end = token.span.end;
            if let Some((_, before)) = gap.rsplit_once('\n') {
                indent = before.len();
                if starts_item(token.kind) {
                    self.close_while(|open| open.indent >= indent);
                } else if token.kind == T!['}'] {
                    self.close_while(|open| open.indent > indent);
                }
            }
            if token.kind == T!['}'] {
                self.close_while(|open| open.closer != T!['}']);
            }
            if let Some(closer) = closer_of(token.kind) {
                self.open.push(Open { closer, offset: token.span.start, indent });
            } else if is_closer(token.kind)
                && self.open.pop_if(|open| open.closer == token.kind).is_none()
            {
                self.first_fault.get_or_insert(token.span.start);
                continue;
            }
            self.output.push(token);
        }
        self.close_while(|_| true);
    }

    fn close_while(&mut self, is_left_open: impl Fn(&Open) -> bool) {
        while let Some(open) = self.open.pop_if(|open| is_left_open(open)) {
            self.first_fault.get_or_insert(open.offset);
            let end = self.output.last().map_or(0, |token| token.span.end);
            self.output.push(Token { kind: open.closer, span: Span::new(end, end) });
        }
    }
}

fn starts_item(kind: SyntaxKind) -> bool {
    matches!(kind, T![#] | T![pub] | T![fn] | T![async] | T![mod] | T![use] | T![impl] | T![trait])
        || matches!(kind, T![struct] | T![enum] | T![type] | T![const] | T![static] | T![extern])
}
