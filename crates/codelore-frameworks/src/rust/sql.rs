//! SQL that is handed to a driver.

use codelore_facts::paths;

use super::programs::package_of;
use super::syntax::is_among;
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Call, Run, Watch};

/// Each takes a statement.
const FUNCTIONS: &[&str] = paths! {
    "sqlx": "query" "query_as" "query_scalar" "query_with" "query_as_with" "query_scalar_with";
    "sqlx": "query_unchecked" "query_as_unchecked" "query_scalar_unchecked" "raw_sql";
    "sqlx": "query_file" "query_file_as" "query_file_scalar" "QueryBuilder";
    "diesel": "sql_query" "dsl.sql_query";
    "sea_orm.Statement": "from_string" "from_sql_and_values";
};

/// Their methods take one.
const CONNECTIONS: &[&str] = paths! {
    "rusqlite": "Connection" "Transaction";
    "tokio_postgres": "Client" "Transaction" "connect";
    "postgres": "Client" "Transaction";
    "deadpool_postgres": "Client" "Object" "Pool" "Transaction";
};

pub(super) const FUNCTION_RULE: Rule = Rule {
    watch: Watch {
        names: FUNCTIONS,
        telling: |path| {
            is_among(FUNCTIONS, path).then(|| if is_function(path) { &[0][..] } else { &[] })
        },
        ..Watch::NOTHING
    },
    apply: |run, _, found| read(run, is_function, found),
};

pub(super) const CONNECTION_RULE: Rule = Rule {
    watch: Watch {
        names: CONNECTIONS,
        telling: |path| {
            is_among(CONNECTIONS, path).then(|| if is_method(path) { &[0][..] } else { &[] })
        },
        ..Watch::NOTHING
    },
    apply: |run, _, found| read(run, is_method, found),
};

fn read(run: &Run<'_>, takes_sql: fn(&str) -> bool, found: &mut Findings) {
    for call in run.calls().filter(|call| !call.is_write() && takes_sql(&call.path())) {
        // A type or a backend may come before it.
        let Some(sql) = call.arguments().into_iter().take(2).find(|it| it.is_text()) else {
            continue;
        };
        let texts = match call.name().starts_with("query_file") {
            true => Vec::from_iter(sql.text().and_then(|path| read_file(run, call, &path))),
            false => sql.texts(),
        };
        found.statements.extend(texts.into_iter().map(|text| (text, call.place_of(sql))));
    }
}

fn is_function(path: &str) -> bool {
    FUNCTIONS.contains(&path.trim_end_matches(".new"))
}

/// A statement that is prepared has the same methods, and they take its parameters.
fn is_method(path: &str) -> bool {
    let Some((owner, name)) = path.rsplit_once('.') else { return false };
    let is_verb = ["query", "execute", "prepare"].iter().any(|start| name.starts_with(start))
        || matches!(name, "batch_execute" | "simple_query");
    is_verb && is_among(CONNECTIONS, path) && !owner.contains(".prepare")
}

/// sqlx starts from the folder of the crate's manifest.
fn read_file(run: &Run<'_>, call: Call<'_, '_>, path: &str) -> Option<String> {
    let project = run.codebase().project;
    let package = package_of(run.codebase(), call.place().file)?;
    let folder = paths::parent(project.path(package.manifest));
    project.read(project.file_at(&paths::join(folder, path)?)?)
}
