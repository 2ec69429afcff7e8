//! The statements that create, change and drop tables.

use super::lexer::Lexer;
use super::schema::{Column, Origin, Schema, Table};
use super::{names, table_name};
use crate::Problem;
use crate::tokens::{Cursor, Kind, Token};

const TABLE_MODIFIERS: &str =
    "or replace unlogged virtual foreign external cached memory transient";

impl Schema {
    /// Applies a script, and tells which of its statements could not be read.
    pub fn apply(&mut self, text: &str, script: usize) -> Vec<Problem> {
        self.apply_block(text, Origin { script, line: 1 }, true)
    }

    fn apply_block(&mut self, text: &str, start: Origin, is_outermost: bool) -> Vec<Problem> {
        let (mut lexer, mut problems) = (Lexer::new(text, start.line), Vec::new());
        while let Some(tokens) = lexer.statement() {
            let Some(first) = tokens.first() else { continue };
            if first.is("do") && is_outermost {
                for body in tokens.iter().filter(|token| token.kind == Kind::Text) {
                    let start = Origin { line: body.line, ..start };
                    problems.extend(self.apply_block(body.text, start, false));
                }
            } else if self.run(Cursor(&tokens), Origin { line: first.line, ..start }).is_none() {
                let cause =
                    format!("{} TABLE lacks a name or a bracket", first.text.to_uppercase());
                problems.push(Problem::new(first.line, cause));
            }
        }
        lexer.problems.into_iter().chain(problems).collect()
    }

    fn run(&mut self, mut rest: Cursor, origin: Origin) -> Option<()> {
        if rest.eat("create") {
            self.create(rest, origin)?;
        } else if rest.eat("alter table") {
            self.alter(rest, origin)?;
        } else if rest.eat("drop table") {
            rest.eat("if exists");
            for name in rest.items().filter_map(|mut item| table_name(&mut item)) {
                self.remove(&name);
            }
        } else if rest.eat("rename table") {
            for mut item in rest.items() {
                let old = table_name(&mut item)?;
                self.rename(&old, &table_name(&mut item.after("to")?)?);
            }
        }
        Some(())
    }

    fn create(&mut self, mut rest: Cursor, origin: Origin) -> Option<()> {
        while rest.peek().is_some_and(|word| word.is_among(TABLE_MODIFIERS)) {
            rest.bump();
        }
        // A temporary table has that word before `TABLE`, or a `#` before its name.
        if !rest.eat("table") || rest.is_at("#") {
            return Some(());
        }
        let keeps_old = rest.eat("if not exists");
        let mut table = Table::new(table_name(&mut rest)?, origin);
        let old = self.table(&table.name).filter(|old| old.name.eq_ignore_ascii_case(&table.name));
        if keeps_old && old.is_some() || rest.is_at("partition of") {
            return Some(());
        } else if rest.eat("using") || rest.eat("on cluster") {
            rest.bump();
        }
        if rest.is_at("(") {
            self.define_all(rest, &mut table)?;
        } else if let Some(query) = rest.after("as").and_then(|query| query.after("select")) {
            self.select_columns(query, &mut table);
        } else {
            self.copy_columns(rest.after("like").or(rest.after("as"))?, &mut table);
        }
        self.add(table);
        Some(())
    }

    fn define_all(&self, mut rest: Cursor, table: &mut Table) -> Option<()> {
        let definitions = rest.group("(")?;
        let parents = rest.after("inherits").and_then(|mut after| after.group("("));
        for parent in parents.into_iter().flat_map(Cursor::items) {
            self.copy_columns(parent, table);
        }
        for mut item in definitions.items() {
            match item.eat("like") {
                true => self.copy_columns(item, table),
                false => table.define(item, table.origin),
            }
        }
        // ClickHouse and Spanner name the key after the columns.
        if let Some(key) = rest.after("primary key").and_then(|mut after| after.group("(")) {
            table.set_key(&names(key));
        }
        Some(())
    }

    /// The columns that a query names. Their types are not known.
    fn select_columns(&self, mut query: Cursor, table: &mut Table) {
        _ = query.eat("distinct") && query.eat("on") && query.group("(").is_some();
        let source = query.after("from");
        let length = query.0.len() - source.map_or(0, |source| source.0.len() + 1);
        for item in Cursor(&query.0[..length]).items() {
            match (item.0, source) {
                ([star], Some(source)) if star.is("*") && source.after("join").is_none() => {
                    self.copy_columns(source, table)
                }
                ([.., last], _)
                    if last.kind != Kind::Symbol
                        && item
                            .0
                            .iter()
                            .nth_back(1)
                            .is_none_or(|before| before.is_among("as . )")) =>
                {
                    let origin = Origin { line: last.line, ..table.origin };
                    table.add_column(Column {
                        name: last.text.to_owned(),
                        type_name: None,
                        is_key: false,
                        origin,
                    });
                }
                _ => table.is_incomplete = true,
            }
        }
    }

    fn copy_columns(&self, mut source: Cursor, table: &mut Table) {
        source.eat("table");
        let model = table_name(&mut source).and_then(|name| self.table(&name));
        table.is_incomplete |= model.is_none_or(|model| model.is_incomplete);
        for column in model.iter().flat_map(|model| &model.columns) {
            table.add_column(column.clone());
        }
    }

    fn alter(&mut self, mut rest: Cursor, origin: Origin) -> Option<()> {
        rest.eat("if exists");
        rest.eat("only");
        let mut table = table_name(&mut rest)?;
        self.presuppose(&table);
        if rest.eat("on cluster") {
            rest.bump();
        }
        _ = rest.eat("with check") || rest.eat("with nocheck");
        (rest.0.iter().map(Token::nesting).sum::<isize>() == 0).then_some(())?;
        for mut action in rest.items() {
            if action.eat("attach partition") {
                self.remove(&table_name(&mut action)?);
            } else if action.eat("rename to")
                || action.eat("rename as")
                || action.after("to").is_none() && action.eat("rename")
            {
                let new = table_name(&mut action)?;
                self.rename(&table, &new);
                table = new;
            } else if let Some(table) = self.table_mut(&table) {
                table.change(action, origin);
            }
        }
        self.bind_keys(&table);
        Some(())
    }
}
