//! The SQL that code hands to a driver.

use crate::findings::Findings;
use crate::javascript::shared::option;
use crate::rule::Rule;
use crate::run::{Run, Watch, below};

/// What makes a connection, and the types that one is declared with.
const CONNECTIONS: &[&str] = &[
    "pg.Pool",
    "pg.Client",
    "pg.PoolClient",
    "pg-promise",
    "postgres",
    "mysql.createPool",
    "mysql.createConnection",
    "mysql2.createPool",
    "mysql2.createConnection",
    "mysql2/promise",
    "better-sqlite3",
    "sqlite3.Database",
    "sqlite3.verbose().Database",
    "sqlite.open",
    "sqlite.DatabaseSync",
    "bun:sqlite.Database",
    "@libsql/client.createClient",
    "@neondatabase/serverless",
];
const FUNCTIONS: &[&str] = &[
    "@vercel/postgres.sql",
    "typeorm.DataSource().query",
    "typeorm.EntityManager().query",
    "sequelize().query",
    "sequelize.Sequelize().query",
];
const STARTS: &[&str] = &["select", "insert", "update", "delete", "with", "replace", "truncate"];

pub(in crate::javascript) const RULE: Rule = Rule {
    watch: Watch {
        objects: CONNECTIONS,
        names: FUNCTIONS,
        callbacks: &["begin"],
        telling: |path| is_drivers(path).then_some(&[0]),
        ..Watch::NOTHING
    },
    apply,
};

fn is_drivers(path: &str) -> bool {
    CONNECTIONS.iter().chain(FUNCTIONS).any(|top| below(top, path).is_some())
}

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    for call in run.calls().filter(|call| is_drivers(&call.path())) {
        let inner = ["text", "sql"].iter().find_map(|name| option(call.at(0), name));
        let Some(statement) = inner.or(call.at(0)).filter(|given| given.is_text()) else {
            continue;
        };
        let is_sql = |text: &String| {
            let first = text.split_whitespace().next().unwrap_or_default();
            STARTS.iter().any(|start| start.eq_ignore_ascii_case(first))
        };
        let texts = statement.texts().into_iter().filter(is_sql);
        found.statements.extend(texts.map(|text| (text, call.place_of(statement))));
    }
}
