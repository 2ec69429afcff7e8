//! Statements, and the declarations that may be listed in parentheses.

use std::ops::Range;

use codelore_facts::{Context, Span};

use super::Rules;
use crate::lexer::TokenKind::{
    Assign, Colon, Comma, Const, Import, OpenParenthesis, Semicolon, Type, Var,
};

impl Rules<'_, '_> {
    pub(super) fn statements(&mut self, range: Range<usize>, is_top_level: bool) {
        let statements = self.split(range, Semicolon);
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
        (self.kind(opener) == OpenParenthesis).then(|| self.split(opener + 1..closer, Semicolon))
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
                let next = self.iotas.partition_point(|&iota| iota < equals);
                has_iota = self.iotas.get(next).is_some_and(|&iota| iota < item.end);
            } else {
                self.code.context(Context::header(offset, written_type));
                self.code.context(Context::value(offset, value, 0));
            }
            if has_iota {
                self.code.context(Context::value(offset, self.tokens[keyword].span, position));
            }
        }
    }
}
