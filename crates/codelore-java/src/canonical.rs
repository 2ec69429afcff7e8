//! Java without its layout.
//!
//! There is no tree, so only what is provably layout is dropped. Brackets and semicolons all count,
//! and they say how the rest nests.

use std::ops::Range;

use codelore_facts::{CanonicalBuilder, Context, Span, plain_number};

use super::lexer::Token::{self, *};
use super::lexer::{self, Lexeme};

pub(super) fn canonicalize(code: &mut CanonicalBuilder<'_>) {
    let tokens = lexer::tokenize(code.source());
    tokens.problems.iter().for_each(|&(offset, _)| code.unparsed(Span::new(offset, offset)));
    let mut rules = Rules { code, lexemes: &tokens.lexemes };
    rules.push_tokens();
    rules.imports();
    for (index, lexeme) in tokens.lexemes.iter().enumerate() {
        match lexeme.token {
            OpenBrace | OpenBracket | OpenParenthesis if lexeme.partner == 0 => {
                rules.code.unparsed(lexeme.span);
            }
            OpenBrace => rules.declarators(index + 1..lexeme.partner as usize),
            Enum => rules.constants(index),
            _ => {}
        }
    }
    rules.declarators(0..tokens.lexemes.len());
}

struct Rules<'a, 'source> {
    code: &'a mut CanonicalBuilder<'source>,
    lexemes: &'a [Lexeme],
}

impl<'a, 'source> Rules<'a, 'source> {
    fn token(&self, index: usize) -> Token {
        self.lexemes.get(index).map_or(End, |lexeme| lexeme.token)
    }

    fn text(&self, index: usize) -> &'source str {
        self.lexemes[index].span.of(self.code.source())
    }

    /// From the start of one token up to that of another.
    fn span(&self, range: Range<usize>) -> Span {
        let start =
            |index: usize| self.lexemes.get(index).map_or(u32::MAX, |lexeme| lexeme.span.start);
        Span::new(start(range.start), start(range.end))
    }

    /// The tokens of `range` that are in no brackets, and each outermost opening bracket.
    fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> + use<'a> {
        let lexemes = self.lexemes;
        let after = move |&index: &usize| Some(index.max(lexemes.get(index)?.partner as usize) + 1);
        std::iter::successors(Some(range.start), after).take_while(move |&index| index < range.end)
    }

    fn push_tokens(&mut self) {
        let mut index = 0;
        while let Some(&Lexeme { token, span, .. }) = self.lexemes.get(index) {
            match token {
                Text => index = self.push_string(index),
                _ if is_modifier(token) => index = self.push_modifiers(index),
                Number => self.code.push_as(span, &plain_number(self.text(index))),
                Comma if matches!(self.token(index + 1), CloseBrace | Semicolon) => {}
                End => {}
                _ => self.code.push(span),
            }
            index += 1;
        }
    }

    /// Joins `"a" + "b"`, as a formatter splits a long string so. Returns the last token taken.
    fn push_string(&mut self, first: usize) -> usize {
        let (mut last, mut value) = (first, format!("\"{}", content(self.text(first))));
        while self.token(last + 2) == Text
            && self.text(last + 1) == "+"
            && !matches!(self.token(last + 3), Dot | DoubleColon)
            && !ends_in_open_escape(&value)
        {
            last += 2;
            value += &content(self.text(last));
        }
        self.code.push_as(self.lexemes[first].span, &value);
        last
    }

    /// Sorts a run of modifiers. Returns the last token taken.
    fn push_modifiers(&mut self, first: usize) -> usize {
        let run = (first..).take_while(|&index| is_modifier(self.token(index)));
        let mut words: Vec<&str> = run.map(|index| self.text(index)).collect();
        words.sort_unstable();
        for (lexeme, word) in self.lexemes[first..].iter().zip(&words) {
            self.code.push_as(lexeme.span, word);
        }
        first + words.len() - 1
    }

    fn imports(&mut self) {
        let mut imports = Vec::new();
        let Some(mut start) = self.lexemes.iter().position(|lexeme| lexeme.token == Import) else {
            return;
        };
        while self.token(start) == Import
            && let Some(end) =
                (start..self.lexemes.len()).find(|&index| self.token(index) == Semicolon)
        {
            imports.push(self.span(start..end + 1));
            start = end + 1;
        }
        self.code.unordered(&imports);
    }

    /// A constant's `ordinal()` is its position.
    fn constants(&mut self, keyword: usize) {
        let ends_header =
            |&index: &usize| matches!(self.token(index), OpenBrace | Semicolon | Enum);
        let Some(opener) = self.outermost(keyword + 1..self.lexemes.len()).find(ends_header) else {
            return;
        };
        let starts: Vec<(u32, Option<Span>)> = self
            .outermost(opener + 1..self.lexemes[opener].partner as usize)
            .take_while(|&index| self.token(index) != Semicolon)
            .filter(|&index| index == opener + 1 || self.token(index - 1) == Comma)
            .map(|index| (self.lexemes[index].span.start, None))
            .collect();
        self.code.count_members(self.lexemes[opener].span, starts);
    }

    /// In `static int a, b;` the span of `b` has neither the modifiers nor the type.
    fn declarators(&mut self, members: Range<usize>) {
        let (mut start, mut angles) = (members.start, 0);
        // What comes before the first name, once that has been passed.
        let mut header = None;
        for index in self.outermost(members) {
            match (self.token(index), header) {
                (Semicolon, _) | (OpenBrace, None) => {
                    start = index.max(self.lexemes[index].partner as usize) + 1;
                    (angles, header) = (0, None);
                }
                (Less, None) => angles += 1,
                (Greater, None) => angles -= 1,
                (Assign | Comma, None) if angles == 0 => {
                    let name = (start..index).rfind(|&name| self.token(name) == Name);
                    // Else it is a list of enum constants, or of types after `throws` or `implements`.
                    let has_type = |&name: &usize| {
                        name > start
                            && matches!(
                                self.token(name - 1),
                                Name | Primitive | Greater | CloseBracket
                            )
                    };
                    header = name.filter(has_type).map(|name| self.span(start..name));
                    if header.is_none() {
                        start = index + 1;
                    }
                }
                _ => {}
            }
            if let Some(header) = header
                && self.token(index) == Comma
                && self.token(index + 1) == Name
                && matches!(self.token(index + 2), Assign | Comma | Semicolon | OpenBracket)
            {
                self.code.context(Context::header(self.lexemes[index + 1].span.start, header));
            }
        }
    }
}

fn is_modifier(token: Token) -> bool {
    matches!(
        token,
        Public | Protected | Private | Static | Final | Modifier | Synchronized | Default
    )
}

/// Whether more digits would change the last escape, as they would `\1`.
fn ends_in_open_escape(text: &str) -> bool {
    let digits = text.bytes().rev().take(3).take_while(u8::is_ascii_digit).count();
    digits > 0 && text[..text.len() - digits].ends_with('\\')
}

/// What is between the quotes, with its escapes as they are written. A text block loses the white
/// space that the compiler strips.
fn content(literal: &str) -> String {
    const BLANKS: [char; 3] = [' ', '\t', '\x0c'];
    let Some(block) = literal.strip_prefix("\"\"\"").and_then(|rest| rest.strip_suffix("\"\"\""))
    else {
        return literal.get(1..literal.len() - 1).unwrap_or(literal).to_owned();
    };
    let Some((_, block)) = block.split_once('\n') else { return block.to_owned() };
    let lines: Vec<&str> = block.split('\n').collect();
    let indent_of = |line: &str| line.len() - line.trim_start_matches(BLANKS).len();
    let counts =
        |&(index, line): &(usize, &&str)| index + 1 == lines.len() || indent_of(line) < line.len();
    let indent = lines.iter().enumerate().filter(counts).map(|(_, line)| indent_of(line)).min();
    let stripped = lines
        .iter()
        .map(|line| line.get(indent.unwrap_or(0)..).unwrap_or_default().trim_end_matches(BLANKS));
    stripped.collect::<Vec<_>>().join("\n")
}
