//! The SQL that drivers are given.

use expect_test::expect;

use crate::check_entities;

#[test]
fn sqlx_pgx_and_sqlc_reach_a_table() {
    check_entities(
        r#"
//- go.mod
module shop
//- migrations/001_books.sql
create table books (id integer primary key);
//- sqlx.go
package shop
import ("context"; "github.com/jmoiron/sqlx")
func withSqlx(ctx context.Context, db *sqlx.DB, ids []int) {
    db.Select(&ids, "select id from books")
    db.GetContext(ctx, &ids, db.Rebind("select id from books where id = ?"), 1)
    db.NamedExec("insert into books (id) values (:id)", ids)
    db.MustBegin().MustExec("delete from books")
    sqlx.Get(db, &ids, "select id from books")
    query, arguments, _ := sqlx.In("select id from books where id in (?)", ids)
    db.Queryx(db.Rebind(query), arguments...)
}
//- pgx.go
package shop
import ("context"; "github.com/jackc/pgx/v5"; "github.com/jackc/pgx/v5/pgxpool")
func withPgx(ctx context.Context) {
    pool, _ := pgxpool.New(ctx, "")
    pool.QueryRow(ctx, "select id from books").Scan()
    tx, _ := pool.Begin(ctx)
    tx.Exec(ctx, "delete from books")
    batch := &pgx.Batch{}
    batch.Queue("insert into books (id) values ($1)", 1)
    pool.SendBatch(ctx, batch).Exec()
}
//- store.go
package shop
import "github.com/jackc/pgx/v5/pgxpool"
type Store struct { pool *pgxpool.Pool }
//- store_books.go
package shop
import "context"
func (s *Store) Clear(ctx context.Context) { s.pool.Exec(ctx, "delete from books") }
//- made/db.go
package made
import ("context"; "github.com/jackc/pgx/v5")
type DBTX interface { Query(context.Context, string, ...interface{}) (pgx.Rows, error) }
type Queries struct { db DBTX }
//- made/books.sql.go
package made
import "context"
const listBooks = `-- name: ListBooks :many
select id from books
`
func (q *Queries) ListBooks(ctx context.Context) { q.db.Query(ctx, listBooks) }
"#,
        expect![[r#"
            books in books migrations/001_books.sql:1
              id: integer key
              read at made/books.sql.go:6, pgx.go:5, sqlx.go:4, sqlx.go:5, sqlx.go:8, sqlx.go:10
              written at pgx.go:7, pgx.go:9, sqlx.go:6, sqlx.go:7, store_books.go:3
        "#]],
    );
}
