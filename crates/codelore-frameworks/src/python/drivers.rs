//! SQL that is handed to a database's driver.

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
    "django",
    "sqlalchemy",
];

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        needs: PACKAGES,
        objects: &[
            "sqlite3.connect",
            "sqlite3.connect().cursor",
            "sqlite3.Connection",
            "sqlite3.Connection().cursor",
            "sqlite3.Cursor",
            "aiosqlite.connect",
            "aiosqlite.Connection",
            "psycopg.connect",
            "psycopg.connect().cursor",
            "psycopg.Connection",
            "psycopg.AsyncConnection",
            "psycopg.Cursor",
            "psycopg2.connect",
            "psycopg2.connect().cursor",
            "asyncpg.connect",
            "asyncpg.create_pool",
            "asyncpg.Connection",
            "asyncpg.Pool",
            "pymysql.connect",
            "pymysql.connect().cursor",
            "MySQLdb.connect",
            "mysql.connector.connect",
            "duckdb.connect",
            "pyodbc.connect",
        ],
        names: &[
            "django.db.connection",
            "django.db.connections",
            "sqlalchemy.text",
            "sqlalchemy.sql.text",
        ],
        telling: |path| {
            let name = super::classes::name_in(PACKAGES, path)
                .filter(|_| !path.starts_with("django") && !path.starts_with("sqlalchemy"))?;
            Some(if VERBS.contains(&name) { &[0] } else { &[] })
        },
        ..Watch::NOTHING
    },
    apply,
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

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    for call in run.calls() {
        if super::classes::name_in(PACKAGES, &call.path()).is_some_and(|name| VERBS.contains(&name))
            && let Some(statement) =
                call.argument(0, "query").filter(|statement| statement.is_text())
        {
            let place = call.place_of(statement);
            found.statements.extend(statement.texts().into_iter().map(|text| (text, place)));
        }
    }
}
