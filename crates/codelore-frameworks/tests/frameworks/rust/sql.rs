//! SQL that is handed to sqlx, rusqlite and tokio-postgres.

use expect_test::expect;

use crate::check_entities;

fn shop(files: &str) -> String {
    super::package(&["sqlx", "rusqlite", "tokio-postgres"], files)
}

#[test]
fn statements_read_and_write_tables() {
    let fixture = shop(
        r#"
//- migrations/1_start.sql
CREATE TABLE carts (id INTEGER PRIMARY KEY);
//- queries/count.sql
SELECT count(*) FROM carts
//- src/lib.rs
const TABLE: &str = "carts";
async fn work(local: &rusqlite::Connection, remote: &tokio_postgres::Client) {
    sqlx::query_as!(Cart, "SELECT id FROM carts WHERE id = $1", 1 as i32);
    sqlx::query(&format!("DELETE FROM {TABLE}")).bind("SELECT id FROM carts");
    sqlx::query_file!("queries/count.sql");
    local.prepare("SELECT id FROM carts");
    remote.execute("UPDATE carts SET id = 2", &[]).await;
    println!("SELECT id FROM carts");
}
"#,
    );
    check_entities(
        &fixture,
        expect![[r#"
        carts in carts migrations/1_start.sql:1
          id: INTEGER key
          read at src/lib.rs:3, src/lib.rs:5, src/lib.rs:6
          written at src/lib.rs:4, src/lib.rs:7
    "#]],
    );
}
