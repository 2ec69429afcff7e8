//! Which tables a statement reads and writes.

use std::collections::HashSet;

use super::lexer::Lexer;
use super::table_name;
use crate::tokens::{Cursor, Kind, Token};

#[derive(Debug)]
pub struct TableUse {
    /// It may have holes.
    pub table: String,
    pub is_write: bool,
}

/// The words that end a list of tables.
const CLAUSES: &str = "select where group order limit set values returning having window union \
    for conflict duplicate stdin";
/// In their brackets, `FROM` is followed by a value.
const FUNCTIONS: &str = "extract substring trim overlay";

pub fn uses(text: &str) -> Vec<TableUse> {
    let (mut lexer, mut all) = (Lexer::new(text, 1), Vec::new());
    while let Some(tokens) = lexer.statement() {
        if !tokens
            .first()
            .is_some_and(|first| first.is_among("create alter drop grant revoke show"))
        {
            let local = local_names(&tokens);
            let is_stored =
                |used: &TableUse| used.is_write || !local.contains(&used.table.to_lowercase());
            all.extend(of_statement(&tokens).into_iter().filter(is_stored));
        }
    }
    all
}

/// The names that `WITH` gives to queries.
fn local_names(tokens: &[Token]) -> HashSet<String> {
    let defines = |&at: &usize| {
        let mut rest = Cursor(&tokens[at + 1..]);
        if rest.eat("(") {
            while rest.peek().is_some_and(|next| next.kind != Kind::Symbol || next.is(",")) {
                rest.bump();
            }
            rest.eat(")");
        }
        ["as (", "as materialized", "as not materialized"].iter().any(|next| rest.is_at(next))
    };
    let starts = (1..tokens.len()).filter(|&at| tokens[at - 1].is_among("with recursive ,"));
    starts.filter(defines).map(|at| tokens[at].text.to_lowercase()).collect()
}

/// What is known of one level of brackets.
#[derive(Default)]
struct Level {
    is_function: bool,
    /// Whether a comma here is followed by a table.
    lists_tables: bool,
}

fn of_statement(tokens: &[Token]) -> Vec<TableUse> {
    let (mut found, mut level, mut outer) = (Vec::new(), Level::default(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        let follows =
            |words| at.checked_sub(1).is_some_and(|before| tokens[before].is_among(words));
        let mut rest = Cursor(&tokens[at + 1..]);
        let is_write = match token.nesting() {
            1 => {
                let inner = Level { is_function: follows(FUNCTIONS), lists_tables: false };
                outer.push(std::mem::replace(&mut level, inner));
                continue;
            }
            -1 => {
                level = outer.pop().unwrap_or_default();
                continue;
            }
            _ if follows(". :") => continue,
            _ if token.is("from") && !level.is_function && !follows("distinct") => {
                level.lists_tables = true;
                follows("delete") || tokens[0].is("delete") && outer.is_empty()
            }
            _ if token.is("join") || token.is(",") && level.lists_tables => {
                tokens[0].is("truncate")
            }
            _ if token.is("using") && tokens[0].is_among("delete merge") => false,
            _ if token.is("into") && follows("insert replace merge ignore") => true,
            _ if token.is("update") && !follows("for do key on") => {
                _ = rest.eat("or") && rest.bump().is_some();
                true
            }
            _ if at == 0 && token.is_among("truncate copy") => {
                level.lists_tables = token.is("truncate");
                rest.eat("table");
                level.lists_tables || rest.after("from").is_some()
            }
            _ => {
                level.lists_tables &= !token.is_among(CLAUSES);
                continue;
            }
        };
        _ = ["only", "lateral", "fetch", "ignore"].iter().any(|word| rest.eat(word));
        if rest.peek().is_some_and(|next| next.kind != Kind::Text && !next.is_among(CLAUSES))
            && let Some(table) = table_name(&mut rest)
            // What is read and has arguments is a function.
            && (is_write || !rest.is_at("(") || tokens[0].is("copy"))
        {
            found.push(TableUse { table, is_write });
        }
    }
    found
}
