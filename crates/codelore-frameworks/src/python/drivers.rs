//! SQL that is handed to a database's driver.

use super::classes::{first_of, name_in};
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Run, Watch};

const PACKAGES: &[&str] = &[
    "sqlite3",
    "aiosqlite",
    "psycopg",
    "psycopg2",
    "asyncpg",
    "pymysql",
    "MySQLdb",
    "mysql",
    "duckdb",
    "pyodbc",
];

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        needs: PACKAGES,
        // A connection goes through all of a program, so it is known by its type and is not followed.
        names: &[
            "sqlite3.connect",
            "sqlite3.Connection",
            "sqlite3.Cursor",
            "aiosqlite.connect",
            "aiosqlite.Connection",
            "psycopg.connect",
            "psycopg.Connection",
            "psycopg.AsyncConnection",
            "psycopg.Cursor",
            "psycopg2.connect",
            "asyncpg.connect",
            "asyncpg.create_pool",
            "asyncpg.Connection",
            "asyncpg.Pool",
            "pymysql.connect",
            "MySQLdb.connect",
            "mysql.connector.connect",
            "duckdb.connect",
            "pyodbc.connect",
            // A file is looked at for the last name of a path.
            "sqlite3.Connection().execute",
            "sqlite3.Connection().executemany",
            "asyncpg.Connection().fetch",
            "asyncpg.Connection().fetchrow",
        ],
        telling: |path| first_of(PACKAGES, VERBS, path),
        ..Watch::NOTHING
    },
    apply: |run, _, found| read(run, PACKAGES, found),
};

const ORMS: &[&str] = &["django", "sqlalchemy"];

/// The ways around the ORMs.
pub(super) const RAW: Rule = Rule {
    watch: Watch {
        needs: ORMS,
        names: &["django.db.connection", "sqlalchemy.text", "sqlalchemy.sql.text"],
        telling: |path| first_of(&["django.db.connection", "sqlalchemy"], VERBS, path),
        ..Watch::NOTHING
    },
    apply: |run, _, found| read(run, ORMS, found),
};

const VERBS: &[&str] = &[
    "execute",
    "executemany",
    "executescript",
    "execute_fetchall",
    "fetch",
    "fetchrow",
    "fetchval",
    "sql",
    "text",
];

fn read(run: &Run<'_>, packages: &[&str], found: &mut Findings) {
    for call in run.calls() {
        if name_in(packages, &call.path()).is_some_and(|name| VERBS.contains(&name))
            && let Some(statement) =
                call.argument(0, "query").filter(|statement| statement.is_text())
        {
            let place = call.place_of(statement);
            found.statements.extend(statement.texts().into_iter().map(|text| (text, place)));
        }
    }
}
