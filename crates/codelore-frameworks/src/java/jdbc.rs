//! The SQL that is handed to JDBC, and to Spring's wrappers of it.

use crate::application::{Topic, UNKNOWN_PART};
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch, below};

const DRIVERS: &[&str] = &[
    "java.sql.Connection().createStatement",
    "java.sql.Connection().prepareCall",
    "java.sql.Connection().prepareStatement",
    "java.sql.Statement().addBatch",
    "java.sql.Statement().execute",
    "java.sql.Statement().executeQuery",
    "java.sql.Statement().executeUpdate",
    "org.springframework.jdbc.core.JdbcOperations",
    "org.springframework.jdbc.core.JdbcTemplate",
    "org.springframework.jdbc.core.namedparam.NamedParameterJdbcOperations",
    "org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate",
    "org.springframework.jdbc.core.simple.JdbcClient",
    "org.springframework.r2dbc.core.DatabaseClient",
];
/// How the names start of the methods whose first argument is SQL.
const TAKERS: [&str; 7] =
    ["addBatch", "batchUpdate", "execute", "prepare", "query", "sql", "update"];

pub(super) const RULE: Rule =
    Rule { watch: Watch { names: DRIVERS, telling, ..Watch::NOTHING }, apply };

fn telling(path: &str) -> Option<&'static [usize]> {
    let name =
        path.rsplit('.').next().filter(|_| DRIVERS.iter().any(|top| path.starts_with(top)))?;
    Some(if takes_sql(name) { &[0] } else { &[] })
}

fn takes_sql(name: &str) -> bool {
    TAKERS.iter().any(|start| name.starts_with(start))
}

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    for call in run.calls() {
        let path = call.path();
        if DRIVERS.iter().any(|top| below(top, &path).is_some()) && takes_sql(&call.name()) {
            note_statement(call, found);
        }
    }
}

/// The SQL is the call's first argument.
pub(super) fn note_statement(call: Call<'_, '_>, found: &mut Findings) {
    // A callback or a class may stand in its place.
    let Some(sql) = call.at(0).filter(|it| it.declaration().is_none() && it.class().is_none())
    else {
        return;
    };
    let (texts, place) = (query_texts(sql), call.place_of(sql));
    // Further down a chain, the same names take a mapper of rows.
    if texts.is_empty() && call.path().matches("()").count() == 1 {
        found.not_followed(Topic::Entities, "SQL that is not known", place);
    }
    found.statements.extend(texts.into_iter().map(|text| (text, place)));
}

/// What is known of a query, which may have been appended to a `StringBuilder` piece by piece.
pub(super) fn query_texts(query: Value<'_, '_>) -> Vec<String> {
    let mut texts =
        query.items().map_or_else(|| query.texts(), |pieces| vec![appended(&pieces, 4)]);
    texts.retain(|text| !text.is_empty() && text != UNKNOWN_PART);
    texts
}

fn appended(pieces: &[Value<'_, '_>], depth: u32) -> String {
    let text = |piece: &Value<'_, '_>| match piece.items() {
        Some(inner) if depth > 0 => appended(&inner, depth - 1),
        _ => piece.texts().swap_remove(0),
    };
    // A number at the start is the builder's capacity.
    let has_capacity =
        pieces.first().is_some_and(|first| !first.is_text() && first.text().is_some());
    pieces[usize::from(has_capacity)..].iter().map(text).collect()
}
