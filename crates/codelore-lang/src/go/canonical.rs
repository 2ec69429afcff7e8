//! Go without its layout.
//!
//! There is no tree, so only what is provably layout is dropped. What stands between two
//! semicolons, written or inserted, is a group, and that makes the semicolons themselves layout.

use std::ops::Range;

use super::lexer::TokenKind::{self, *};
use super::lexer::{self, Token};
use crate::canonical::{CanonicalBuilder, Context, plain_number};
use crate::facts::Span;

pub(super) fn canonicalize(code: &mut CanonicalBuilder<'_>) {
    let source = code.source();
    let report = |offset, _: &str| code.unparsed(Span::new(offset, offset));
    let (tokens, comments) = lexer::tokenize(source, report);
    let mut rules = Rules { code, tokens: &tokens };
    rules.push_tokens();
    rules.directives(&comments);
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

    /// The parts of `range` between its outermost semicolons.
    fn split(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let (mut start, end) = (range.start, range.end);
        let ends =
            self.outermost(range).filter(|&index| matches!(self.kind(index), Semicolon | End));
        let parts = ends.chain([end]).map(|end| std::mem::replace(&mut start, end + 1)..end);
        parts.filter(|part| !part.is_empty()).collect()
    }

    fn push_tokens(&mut self) {
        for (index, token) in self.tokens.iter().enumerate() {
            match token.kind {
                Semicolon | End => {}
                Comma if self.kind(index + 1).is_closer() => {}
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

    /// Adds the comments that the toolchain reads.
    fn directives(&mut self, comments: &[Span]) {
        // The token that follows an example's expected output.
        let mut after_output = None;
        for comment in comments {
            let text = comment.of(self.code.source()).trim_end();
            let next = self.tokens.partition_point(|token| token.span.start < comment.end);
            let words = text.trim_start_matches(['/', '*', ' ', '\t']);
            let opening = words.get(..17).unwrap_or(words).to_ascii_lowercase();
            if self.kind(next) == CloseBrace
                && (opening.starts_with("output:") || opening == "unordered output:")
            {
                after_output = Some(next);
            }
            let path = next + usize::from(self.kind(next) == Import);
            let path = path + usize::from(self.kind(path) == OpenParenthesis);
            let is_c_code = self.text(path) == "\"C\"";
            let starts_with = |starts: &[&str]| starts.iter().any(|start| text.starts_with(start));
            if starts_with(&["//go:build", "//go:generate", "// +build", "//line "]) {
                self.code.insert(comment.start, text);
            } else if starts_with(&["//go:", "//export ", "//extern "]) {
                // It bears on the next declaration even across blank lines.
                self.code.insert(self.span(next..next + 1).start, text);
            } else if is_c_code || after_output == Some(next) {
                self.code.insert(comment.start, text);
            }
        }
    }

    fn statements(&mut self, range: Range<usize>, is_top_level: bool) {
        let statements = self.split(range);
        let tokens = self.tokens;
        for run in
            statements.chunk_by(|first, next| tokens[first.start].kind == tokens[next.start].kind)
        {
            match self.kind(run[0].start) {
                Import => self.imports(run),
                _ => {
                    run.iter().for_each(|statement| self.statement(statement.clone(), is_top_level))
                }
            }
        }
    }

    fn statement(&mut self, mut statement: Range<usize>, is_top_level: bool) {
        let whole = self.span(statement.clone());
        // No semicolon parts a `case` or a label from the statement after it.
        let colon =
            self.outermost(statement.clone()).filter(|&index| self.kind(index) == Colon).last();
        statement.start = colon.map_or(statement.start, |colon| colon + 1);
        let keyword = statement.start;
        match (self.kind(keyword), self.listed(&statement)) {
            (Type | Var, Some(items)) => return self.spread_keyword(statement, &items),
            (Const, Some(items)) => self.constants(keyword, &items),
            // In a function, `var a = b` is `a := b`.
            (Var, None)
                if !is_top_level
                    && self.kind(keyword + 2) == Assign
                    && self.text(keyword + 1) != "_" =>
            {
                self.code.remove(self.tokens[keyword].span);
                self.code.replace(self.tokens[keyword + 2].span, ":=");
            }
            _ => {}
        }
        self.code.group(whole);
    }

    /// The items of a declaration that has them in parentheses.
    fn listed(&self, declaration: &Range<usize>) -> Option<Vec<Range<usize>>> {
        let opener = declaration.start + 1;
        let closer = self.closer(opener).filter(|&closer| closer + 1 == declaration.end)?;
        (self.kind(opener) == OpenParenthesis).then(|| self.split(opener + 1..closer))
    }

    /// Packages are initialized in an order of their own, whatever that of the imports.
    fn imports(&mut self, declarations: &[Range<usize>]) {
        let mut imports = Vec::new();
        for declaration in declarations {
            let keyword = declaration.start;
            match self.listed(declaration) {
                Some(items) => {
                    imports.extend(items.into_iter().map(|item| self.span(item)));
                    self.code.remove(self.tokens[keyword + 1].span);
                    self.code.remove(self.tokens[declaration.end - 1].span);
                }
                None => imports.push(self.span(keyword + 1..declaration.end)),
            }
        }
        imports.retain(|import| import.start < import.end);
        self.code.unordered(&imports);
    }

    /// Makes `var (a T; b U)` the same as `var a T; var b U`.
    fn spread_keyword(&mut self, statement: Range<usize>, items: &[Range<usize>]) {
        self.code.remove(self.span(statement.start..statement.start + 2));
        self.code.remove(self.tokens[statement.end - 1].span);
        for item in items {
            self.code.insert(self.tokens[item.start].span.start, self.text(statement.start));
        }
    }

    /// A constant with no value repeats the last type and value, and `iota` is its position.
    fn constants(&mut self, keyword: usize, items: &[Range<usize>]) {
        let (mut written_type, mut value, mut has_iota) = (Span::default(), Span::default(), false);
        for (position, item) in items.iter().enumerate() {
            let offset = self.tokens[item.start].span.start;
            self.code.insert(offset, "const");
            let equals = self.outermost(item.clone()).find(|&index| self.kind(index) == Assign);
            if let Some(equals) = equals {
                let mut last_name = item.start;
                while self.kind(last_name + 1) == Comma {
                    last_name += 2;
                }
                (written_type, value) =
                    (self.span(last_name + 1..equals), self.span(equals..item.end));
                has_iota = (equals..item.end).any(|index| self.text(index) == "iota");
            } else {
                self.code.context(Context::header(offset, written_type));
                self.code.context(Context::value(offset, value, 0));
            }
            if has_iota {
                self.code.context(Context::value(offset, self.tokens[keyword].span, position));
            }
        }
    }

    /// Whether these are parentheses that gofmt drops: directly inside others, or around a whole
    /// condition.
    fn is_idle(&self, opener: usize, closer: usize) -> bool {
        let (before, next) = (self.kind(opener.wrapping_sub(1)), self.kind(closer + 1));
        let is_one_operand = || {
            !self
                .outermost(opener + 1..closer)
                .any(|index| matches!(self.kind(index), Comma | Semicolon | OpenBrace))
        };
        match (before, next) {
            (OpenParenthesis, CloseParenthesis)
            | (If | For | SwitchOrSelect | Range, OpenBrace) => {
                opener + 1 < closer && is_one_operand()
            }
            _ => false,
        }
    }
}
