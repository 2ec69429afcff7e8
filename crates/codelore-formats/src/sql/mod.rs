//! The tables that SQL makes and those that it uses.
//!
//! Only the words that say so are read, in any dialect. A full grammar would refuse a whole table
//! for one clause that it does not know, and a query for a part that the code works out.

mod columns;
mod lexer;
mod schema;
mod statements;
mod uses;

pub use schema::{Column, ForeignKey, Origin, Schema, Table};
pub use uses::{TableUse, uses};

use crate::tokens::{Cursor, Kind};

/// Stands in a statement for a part that is not known.
const HOLE: &str = "{?}";

/// A name with its schema, unless that is the one that databases take by default.
fn table_name(rest: &mut Cursor) -> Option<String> {
    let mut parts = vec![name(rest)?];
    while rest.eat(".") {
        parts.extend(name(rest));
    }
    let (last, before) = parts.split_last()?;
    let is_default = |schema: &str| {
        is_filled_in(schema) || ["public", "dbo", "main"].contains(&&*schema.to_lowercase())
    };
    Some(match before.last().filter(|schema| !is_default(schema)) {
        Some(schema) => format!("{schema}.{last}"),
        None => (*last).to_owned(),
    })
}

/// SQLite takes a string for a name too.
fn name<'a>(rest: &mut Cursor<'_, 'a>) -> Option<&'a str> {
    rest.peek().filter(|token| token.kind != Kind::Symbol)?;
    rest.bump().map(|token| token.text)
}

fn names(list: Cursor) -> Vec<String> {
    list.items().filter_map(|mut item| name(&mut item)).map(str::to_owned).collect()
}

/// Whether code or a template gives a part of a name.
pub fn is_filled_in(name: &str) -> bool {
    name.contains(['{', '%'])
}

/// The name of a table without its schema.
pub fn bare_name(table: &str) -> &str {
    table.rsplit('.').next().unwrap_or(table)
}

/// What is left of a table's name where its schema and its case are left aside.
pub fn key_of(table: &str) -> String {
    bare_name(table).to_lowercase()
}
