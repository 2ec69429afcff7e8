//! SQL that is handed to a driver.

use expect_test::expect;

use crate::check_entities;

#[test]
fn a_statement_is_an_access_of_its_table() {
    check_entities(
        r#"
//- schema.sql
CREATE TABLE cats (id INTEGER PRIMARY KEY);
//- store.py
import sqlite3
def run(statement):
    sqlite3.connect("shop.db").cursor().execute(statement)
def clear(): run("DELETE FROM cats")
def count(db: sqlite3.Connection, other):
    db.execute("SELECT count(*) FROM cats")
    other.execute("UPDATE cats SET id = 1")
"#,
        expect![[r#"
            cats in cats schema.sql:1
              id: INTEGER key
              read at store.py:6
              written at store.py:4
        "#]],
    );
}
