//! Go without its layout.
//!
//! There is no tree, so only what is provably layout is dropped. What stands between two
//! semicolons, written or inserted, is a group, and that makes the semicolons themselves layout.

mod comments;
mod declarations;
mod functions;

use std::ops::Range;

use codelore_facts::{CanonicalBuilder, Span, plain_number};

use super::lexer::TokenKind::{self, *};
use super::lexer::{self, Token};

pub(super) fn canonicalize(code: &mut CanonicalBuilder<'_>) {
    let source = code.source();
    let report = |offset, _: &str| code.unparsed(Span::new(offset, offset));
    let (tokens, comments) = lexer::tokenize(source, report);
    let iotas =
        (0..tokens.len()).filter(|&index| tokens[index].span.of(source) == "iota").collect();
    let mut rules = Rules { code, tokens: &tokens, iotas };
    rules.push_tokens();
    rules.directives(&comments);
    rules.functions();
    rules.statements(0..tokens.len(), true);
    for (index, token) in
        tokens.iter().enumerate().filter(|(_, token)| token.kind.closer().is_some())
    {
        match rules.closer(index) {
            None => rules.code.unparsed(token.span),
            Some(closer) if token.kind == OpenParenthesis && rules.is_idle(index, closer) => {
                rules.code.remove(token.span);
                rules.code.remove(tokens[closer].span);
            }
            Some(closer) => rules.statements(index + 1..closer, false),
        }
    }
}

struct Rules<'a, 'source> {
    code: &'a mut CanonicalBuilder<'source>,
    tokens: &'a [Token],
    /// The position of each `iota` among the tokens.
    iotas: Vec<usize>,
}

impl<'source> Rules<'_, 'source> {
    fn kind(&self, index: usize) -> TokenKind {
        self.tokens.get(index).map_or(End, |token| token.kind)
    }

    fn text(&self, index: usize) -> &'source str {
        self.tokens.get(index).map_or("", |token| token.span.of(self.code.source()))
    }

    fn span(&self, range: Range<usize>) -> Span {
        let tokens = self.tokens.get(range).unwrap_or_default();
        let ends = tokens.first().zip(tokens.last());
        ends.map_or(Span::default(), |(first, last)| Span::new(first.span.start, last.span.end))
    }

    fn closer(&self, opener: usize) -> Option<usize> {
        let partner = self.tokens.get(opener)?.partner as usize;
        (self.kind(opener).closer() == Some(self.kind(partner))).then_some(partner)
    }

    /// The token after this one, or after the brackets that it opens.
    fn after(&self, index: usize) -> usize {
        self.closer(index).unwrap_or(index) + 1
    }

    /// The tokens of `range` that are in no brackets, and each outermost opening bracket.
    fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |&index| Some(self.after(index)))
            .take_while(move |&index| index < range.end)
    }

    /// The parts of `range` between its outermost semicolons or commas.
    fn split(&self, range: Range<usize>, separator: TokenKind) -> Vec<Range<usize>> {
        let (mut start, end) = (range.start, range.end);
        let ends =
            self.outermost(range).filter(|&index| [separator, End].contains(&self.kind(index)));
        let parts = ends.chain([end]).map(|end| std::mem::replace(&mut start, end + 1)..end);
        parts.filter(|part| !part.is_empty()).collect()
    }

    fn push_tokens(&mut self) {
        for (index, token) in self.tokens.iter().enumerate() {
            match token.kind {
                Semicolon | End => {}
                Comma if self.kind(index + 1).is_closer() && !self.ends_constraint(index) => {}
                Number => {
                    let number = plain_number(self.text(index));
                    let is_whole = number.bytes().all(|byte| byte.is_ascii_digit());
                    match number.strip_prefix('0').filter(|digits| is_whole && !digits.is_empty()) {
                        Some(digits) => self.code.push_as(token.span, &format!("0o{digits}")),
                        None => self.code.push_as(token.span, &number),
                    }
                }
                _ => self.code.push(token.span),
            }
        }
    }

    /// Only its comma keeps `type T[P *C,] U` from being an array.
    fn ends_constraint(&self, comma: usize) -> bool {
        let before = [4, 3, 2, 1].map(|distance| self.kind(comma.wrapping_sub(distance)));
        before == [OpenBracket, Identifier, Star, Identifier]
    }

    /// Whether these parentheses change no order: they hold a whole value or condition, or an
    /// operand that has no operator of its own.
    fn is_idle(&self, opener: usize, closer: usize) -> bool {
        let (before, next) = (self.kind(opener.wrapping_sub(1)), self.kind(closer + 1));
        let mut inside = self.outermost(opener + 1..closer).map(|index| self.kind(index));
        let starts_value = matches!(
            before,
            Assign
                | Define
                | Update
                | Return
                | Comma
                | Colon
                | OpenParenthesis
                | OpenBracket
                | OpenBrace
        );
        let is_value = starts_value && (next.is_closer() || matches!(next, Comma | Semicolon));
        let is_condition = matches!(before, If | For | SwitchOrSelect | Range) && next == OpenBrace;
        let is_operand = starts_value
            || matches!(
                before,
                If | For | Range | Semicolon | Not | Star | Sign | Bar | Arithmetic | Shift | Test
            );
        if is_value || is_condition {
            // Without them, the brace of a composite literal could open a block.
            opener + 1 < closer && !inside.any(|kind| matches!(kind, Comma | Semicolon | OpenBrace))
        } else {
            is_operand
                && matches!(inside.next(), Some(Identifier | Number | Quoted))
                && inside
                    .all(|kind| matches!(kind, Identifier | Dot | OpenParenthesis | OpenBracket))
        }
    }
}
