//! The clauses that define and change a table's columns and keys.

use super::schema::{Column, Origin, Table};
use super::{HOLE, key_of, name, names, table_name};
use crate::tokens::{Cursor, Kind};

/// The words that end a column's type.
const AFTER_TYPE: &str = "not null default primary unique references check constraint generated \
    auto_increment autoincrement identity collate comment as on first after using charset codec \
    materialized alias ttl go";

impl Table {
    /// Applies one action of `ALTER TABLE`. One that changes no column or key is passed over.
    pub(super) fn change(&mut self, mut action: Cursor, origin: Origin) -> Option<()> {
        let verb = action.bump()?.text.to_lowercase();
        let is_column = action.eat("column");
        _ = action.eat("if exists") || action.eat("if not exists");
        match verb.as_str() {
            "add" if action.is_at("(") => {
                action.group("(")?.items().for_each(|item| self.define(item, origin))
            }
            "add" if is_column => self.define_column(action, origin)?,
            "add" if action.is_at("partition") || action.is_at("projection") => {}
            "add" => self.define(action, origin),
            "drop" if is_column => self.drop_column(name(&mut action)?),
            "drop" if action.eat("primary key") => self.set_key(&[]),
            "drop" if action.eat("constraint") || action.eat("foreign key") => {
                action.eat("if exists");
                self.drop_constraint(name(&mut action)?);
            }
            "drop"
                if action.peek()?.is_among("index key check partition") && action.0.len() > 1 => {}
            "drop" => self.drop_column(name(&mut action)?),
            "rename" if !is_column && action.eat("constraint") => {
                self.rename_constraint(name(&mut action)?, name(&mut action.after("to")?)?);
            }
            "rename" => {
                let old = name(&mut action)?;
                action.eat("to").then_some(())?;
                self.rename_column(old, name(&mut action)?);
            }
            "change" => {
                self.rename_column(name(&mut action)?, action.peek()?.text);
                self.retype(name(&mut action)?, action)?;
            }
            "modify" => {
                action = action.group("(").unwrap_or(action);
                self.retype(name(&mut action)?, action)?;
            }
            "alter" => {
                let column = name(&mut action)?;
                if action.eat("rename to") {
                    self.rename_column(column, name(&mut action)?);
                } else if action.eat("type")
                    || action.eat("set data type")
                    || !action.peek()?.is_among("set drop add reset restart")
                {
                    self.retype(column, action)?;
                }
            }
            _ => {}
        }
        Some(())
    }

    fn retype(&mut self, column: &str, mut definition: Cursor) -> Option<()> {
        let column = self.column(column)?;
        column.type_name = type_name(&mut definition).or(column.type_name.take());
        column.is_key |= definition.after("primary key").is_some();
        Some(())
    }

    /// Adds a column or a constraint.
    pub(super) fn define(&mut self, mut item: Cursor, origin: Origin) {
        let is_constraint = item.eat("constraint");
        let has_name = is_constraint && !item.is_at("primary key") && !item.is_at("foreign key");
        _ = has_name && item.eat("if not exists");
        let constraint = has_name.then(|| name(&mut item)).flatten();
        let columns = |mut item: Cursor| {
            while !item.is_at("(") && item.bump().is_some() {}
            item.group("(").map(names).unwrap_or_default()
        };
        if item.is_at("primary key") {
            self.set_key(&columns(item));
            self.name_key(constraint);
        } else if item.is_at("foreign key") {
            if let Some(to) = referenced(item) {
                self.add_foreign_key(constraint, columns(item), to);
            }
        } else if !is_constraint && !is_index_or_check(item) {
            self.define_column(item, origin);
        }
    }

    fn define_column(&mut self, mut item: Cursor, origin: Origin) -> Option<()> {
        let origin = Origin { line: item.peek()?.line, ..origin };
        let column = name(&mut item)?.to_owned();
        self.is_incomplete |= column.contains(HOLE);
        // A virtual table has options among its columns.
        if item.is_at("=") || column.contains(HOLE) {
            return None;
        }
        let (type_name, is_key) = (type_name(&mut item), item.after("primary key").is_some());
        let constraint = item.after("constraint").and_then(|mut after| name(&mut after));
        if let Some(to) = referenced(item) {
            self.add_foreign_key(constraint, vec![column.clone()], to);
        }
        if is_key {
            self.name_key(constraint);
        }
        self.add_column(Column { name: column, type_name, is_key, origin });
        Some(())
    }

    fn name_key(&mut self, constraint: Option<&str>) {
        let by_default = || format!("{}_pkey", key_of(&self.name));
        self.key_constraint = Some(constraint.map_or_else(by_default, str::to_owned));
    }
}

fn referenced(definition: Cursor) -> Option<String> {
    table_name(&mut definition.after("references")?)
}

/// Outside of MySQL a column may be called `key` or `index`. Then a type follows, whose arguments
/// are numbers, and not a list of columns.
fn is_index_or_check(mut item: Cursor) -> bool {
    let Some(first) = item.bump() else { return false };
    if !first.is_among("key index exclude fulltext spatial") {
        return first.is_among("unique check default") || first.is("period") && item.is_at("for");
    } else if item.after("using").is_some() || item.after("granularity").is_some() {
        return true;
    }
    _ = item.eat("key") || item.eat("index");
    item.eat("if not exists");
    name(&mut item);
    let listed = item.group("(").and_then(|inside| inside.peek());
    listed.is_some_and(|first| !first.text.starts_with(char::is_numeric) && !first.is("max"))
}

/// The type that comes next, with plain spacing.
fn type_name(rest: &mut Cursor) -> Option<String> {
    let all = rest.0;
    while rest.peek().is_some_and(|next| !next.is_among(AFTER_TYPE)) && !rest.is_at("character set")
    {
        rest.skip();
    }
    let mut text = String::new();
    for token in &all[..all.len() - rest.0.len()] {
        if token.kind != Kind::Symbol && !text.is_empty() && !text.ends_with(['(', '[', '.', '<']) {
            text.push(' ');
        }
        let quote = if token.kind == Kind::Text { "'" } else { "" };
        text.extend([quote, token.text, quote]);
    }
    (!text.is_empty()).then_some(text)
}
