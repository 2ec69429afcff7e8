//! Diesel's tables, rows and queries.

use expect_test::expect;

use crate::check_entities;

fn shop(files: &str) -> String {
    super::package(&["diesel"], files)
}

#[test]
fn tables_have_columns_relations_rows_and_accesses() {
    let fixture = shop(
        r#"
//- src/lib.rs
mod models;
mod schema;
mod store;
//- src/schema.rs
diesel::table! {
    use diesel::sql_types::*;

    /// Those who buy.
    customers { id -> Int4, #[max_length = 80] name -> Nullable<Varchar>, }
}
diesel::table! {
    #[sql_name = "order_lines"]
    sales.lines (order_id, position) {
        order_id -> Int4,
        position -> Int4,
        #[sql_name = "type"]
        type_ -> Text,
    }
}
diesel::table! { orders (id) { id -> Int4, buyer -> Int4, } }
diesel::joinable!(lines -> orders (order_id));
//- src/models.rs
use diesel::prelude::*;
#[derive(Queryable, Identifiable)]
pub struct Customer { id: i32, name: Option<String> }
#[derive(Queryable, Associations)]
#[diesel(table_name = crate::schema::orders, belongs_to(Customer, foreign_key = buyer))]
pub struct Purchase { id: i32, buyer: i32 }
//- src/store.rs
use crate::schema::{lines, orders as sold};
use diesel::prelude::*;
fn work(connection: &mut PgConnection, known: Vec<u32>) {
    use crate::schema::customers::dsl::*;
    customers.filter(id.eq(1)).first(connection);
    sold::table.inner_join(lines::table).load(connection);
    diesel::insert_into(sold::table).values(1).execute(connection);
    diesel::delete(customers.find(2)).execute(connection);
    let orders = known;
    orders.first();
}
fn rename(customer: &crate::models::Customer) {
    diesel::update(customer).set(1);
    crate::models::Purchase::belonging_to(customer).load(1);
}
"#,
    );
    check_entities(
        &fixture,
        expect![[r#"
            Customer in customers src/models.rs:3
              id: Int4 key
              name: Nullable<Varchar>
              read at src/store.rs:5
              written at src/store.rs:8, src/store.rs:13
            Purchase in orders src/models.rs:6
              id: Int4 key
              buyer: Int4
              buyer -> Customer
              read at src/store.rs:6, src/store.rs:14
              written at src/store.rs:7
            lines in order_lines src/schema.rs:9
              order_id: Int4 key
              position: Int4 key
              type_: Text in type
              order_id -> Purchase
              read at src/store.rs:6
        "#]],
    );
}
